//! Typed buffers. They dereference to this crate's `Typed` and `Counted`, so that one binds through
//! any module.
//!
//! Offsets are aligned to 256 bytes, which is the most that a device may ask.

/// Declares one buffer type in terms of the user's own `wgpu`. `counted` needs `storage`.
#[doc(hidden)]
#[macro_export]
macro_rules! __wgpu_buffer {
    (uniform, $wgpu:ident) => {
        $crate::__wgpu_buffer!(@wrapper
            /// A uniform buffer of one `T`, or of several for a binding with a dynamic offset.
            UniformBuffer($crate::Typed<$crate::kind::Uniform<T>, $wgpu::Buffer>)
        );

        impl<T: $crate::bytemuck::Pod> UniformBuffer<T> {
            /// Makes a buffer that holds `value`.
            pub fn new(device: &$wgpu::Device, value: &T) -> Self {
                Self::from_slice(device, ::core::slice::from_ref(value))
            }

            /// Makes a buffer that holds each of `values` at its [`offset`](Self::offset).
            pub fn from_slice(device: &$wgpu::Device, values: &[T]) -> Self {
                let mut bytes = __Vec::new();
                for (index, value) in values.iter().enumerate() {
                    bytes.resize(Self::start(index), 0);
                    bytes.extend_from_slice($crate::bytemuck::bytes_of(value));
                }
                bytes.resize(bytes.len().next_multiple_of(16), 0);
                let usage = $wgpu::BufferUsages::UNIFORM | $wgpu::BufferUsages::COPY_DST;
                Self::from_raw($crate::__wgpu_buffer!(@create $wgpu, device, &bytes, usage))
            }

            /// Adopts a buffer made elsewhere. It needs the size of `T`, rounded up to 16 bytes.
            pub fn from_raw(buffer: $wgpu::Buffer) -> Self {
                Self($crate::Typed::from_raw(buffer))
            }

            /// The dynamic offset of the value `index`.
            pub fn offset(&self, index: usize) -> u32 {
                Self::start(index) as u32
            }

            /// The value `index` alone, to bind without a dynamic offset.
            pub fn at(&self, index: usize) -> $crate::Part<$crate::kind::Uniform<T>, $wgpu::Buffer> {
                let size = ::core::mem::size_of::<T>().next_multiple_of(16);
                $crate::Part::from_raw(self.raw().clone(), Self::start(index) as u64, size as u64)
            }

            /// Replaces the first value.
            pub fn write(&self, queue: &$wgpu::Queue, value: &T) {
                self.write_at(queue, 0, value);
            }

            /// Replaces the value `index`.
            pub fn write_at(&self, queue: &$wgpu::Queue, index: usize, value: &T) {
                let mut bytes = __Vec::from($crate::bytemuck::bytes_of(value));
                bytes.resize(bytes.len().next_multiple_of(4), 0);
                queue.write_buffer(self.raw(), Self::start(index) as u64, &bytes);
            }

            fn start(index: usize) -> usize {
                index * ::core::mem::size_of::<T>().next_multiple_of(256)
            }
        }
    };

    (storage, $wgpu:ident) => {
        $crate::__wgpu_buffer!(@wrapper
            /// A storage buffer of `T`s.
            StorageBuffer($crate::Typed<$crate::kind::Storage<T>, $wgpu::Buffer>, usize)
        );

        impl<T: $crate::bytemuck::Pod> StorageBuffer<T> {
            /// Makes a buffer that holds `elements`.
            pub fn new(device: &$wgpu::Device, elements: &[T]) -> Self {
                Self::with_usage(device, elements, $wgpu::BufferUsages::empty())
            }

            /// Makes a buffer that holds `elements` and has more uses, such as `INDIRECT`.
            pub fn with_usage(
                device: &$wgpu::Device,
                elements: &[T],
                usage: $wgpu::BufferUsages,
            ) -> Self {
                let placeholder = elements.is_empty().then(|| std::vec![0; Self::size(0) as usize]);
                let bytes = placeholder.as_deref().unwrap_or($crate::bytemuck::cast_slice(elements));
                let buffer = $crate::__wgpu_buffer!(@create $wgpu, device, bytes, Self::USAGE | usage);
                Self($crate::Typed::from_raw(buffer), elements.len())
            }

            /// Makes one buffer of several slices, and gives the range of each, which
            /// [`slice`](Self::slice) takes. An empty one becomes one element of zeros.
            pub fn from_slices(
                device: &$wgpu::Device,
                slices: &[&[T]],
            ) -> (Self, std::vec::Vec<::core::ops::Range<usize>>) {
                let mut elements = __Vec::new();
                let mut ranges = __Vec::new();
                for slice in slices {
                    let start = elements.len().next_multiple_of(Self::ALIGNMENT);
                    let end = start + slice.len().max(1);
                    elements.resize(end, $crate::bytemuck::Zeroable::zeroed());
                    elements[start..][..slice.len()].copy_from_slice(slice);
                    ranges.push(start..end);
                }
                (Self::new(device, &elements), ranges)
            }

            /// Makes a buffer of `len` elements that are all zeros.
            pub fn zeroed(device: &$wgpu::Device, len: usize) -> Self {
                let buffer = device.create_buffer(&$wgpu::BufferDescriptor {
                    label: Some(::core::any::type_name::<T>()),
                    size: Self::size(len),
                    usage: Self::USAGE,
                    mapped_at_creation: false,
                });
                Self($crate::Typed::from_raw(buffer), len)
            }

            /// Adopts a buffer made elsewhere.
            pub fn from_raw(buffer: $wgpu::Buffer) -> Self {
                let len = buffer.size().checked_div(::core::mem::size_of::<T>() as u64).unwrap_or(0);
                Self($crate::Typed::from_raw(buffer), len as usize)
            }

            /// The elements in `range` alone, to bind. It panics unless the range is within the
            /// buffer, is not empty, and starts at a multiple of [`ALIGNMENT`](Self::ALIGNMENT).
            #[track_caller]
            pub fn slice(
                &self,
                range: ::core::ops::Range<usize>,
            ) -> $crate::Part<$crate::kind::Storage<T>, $wgpu::Buffer> {
                ::core::assert!(
                    !range.is_empty() && range.end <= self.1 && range.start % Self::ALIGNMENT == 0,
                    "cannot bind {range:?} of {} elements: a part starts at a multiple of {}, \
                     and holds at least one",
                    self.1,
                    Self::ALIGNMENT,
                );
                let offset = range.start as u64 * ::core::mem::size_of::<T>() as u64;
                $crate::Part::from_raw(self.raw().clone(), offset, Self::size(range.len()))
            }

            /// A part of the buffer can start at each multiple of this many elements.
            pub const ALIGNMENT: usize = 256 >> (::core::mem::size_of::<T>() | 256).trailing_zeros();

            /// wgpu binds at least one element, and whole groups of four bytes.
            fn size(len: usize) -> u64 {
                (len.max(1) as u64 * ::core::mem::size_of::<T>() as u64).next_multiple_of(4)
            }

            const USAGE: $wgpu::BufferUsages = $wgpu::BufferUsages::STORAGE
                .union($wgpu::BufferUsages::COPY_SRC)
                .union($wgpu::BufferUsages::COPY_DST);

            $crate::__wgpu_buffer!(@elements $wgpu);
        }

        /// Submits a copy of `buffer`, whose bytes are decoded once the device has been polled.
        fn download<R: Send + 'static>(
            device: &$wgpu::Device,
            queue: &$wgpu::Queue,
            buffer: &$wgpu::Buffer,
            decode: impl FnOnce(&[u8]) -> R + Send + 'static,
        ) -> std::sync::mpsc::Receiver<R> {
            let (sender, receiver) = std::sync::mpsc::channel();
            let slice = buffer.slice(..);
            $wgpu::util::DownloadBuffer::read_buffer(device, queue, &slice, move |bytes| {
                // After a failure the sender is dropped, which the receiver reports.
                if let Ok(bytes) = bytes {
                    let _ = sender.send(decode(&bytes));
                }
            });
            receiver
        }
    };

    (counted, $wgpu:ident) => {
        $crate::__wgpu_buffer!(@wrapper
            /// A storage buffer of `T`s with its counter, as Append and Consume need.
            CountedBuffer($crate::Counted<T, $wgpu::Buffer>, usize)
        );

        impl<T: $crate::bytemuck::Pod> CountedBuffer<T> {
            /// Makes a full buffer: its counter is the number of `elements`.
            pub fn new(device: &$wgpu::Device, elements: &[T]) -> Self {
                Self::counting(device, StorageBuffer::new(device, elements), elements.len())
            }

            /// Makes an empty buffer with room for `capacity` elements.
            pub fn with_capacity(device: &$wgpu::Device, capacity: usize) -> Self {
                Self::counting(device, StorageBuffer::zeroed(device, capacity), 0)
            }

            /// Adopts buffers made elsewhere.
            pub fn from_raw(elements: $wgpu::Buffer, counter: $wgpu::Buffer) -> Self {
                Self::join(StorageBuffer::from_raw(elements), counter)
            }

            /// Zeroes the counter, in order with the encoder's passes.
            pub fn reset_counter(&self, encoder: &mut $wgpu::CommandEncoder) {
                encoder.clear_buffer(self.counter.raw(), 0, None);
            }

            /// Sets the counter before the next submission.
            pub fn write_counter(&self, queue: &$wgpu::Queue, count: u32) {
                queue.write_buffer(self.counter.raw(), 0, $crate::bytemuck::bytes_of(&count));
            }

            /// Copies the counter over the element `index` of `to`, for a later pass or an indirect
            /// draw to read.
            pub fn copy_counter(
                &self,
                encoder: &mut $wgpu::CommandEncoder,
                to: &$crate::Typed<$crate::kind::Storage<u32>, $wgpu::Buffer>,
                index: usize,
            ) {
                encoder.copy_buffer_to_buffer(self.counter.raw(), 0, to.raw(), index as u64 * 4, 4);
            }

            /// Starts to read the counter. It arrives once the device has been polled.
            pub fn read_counter(
                &self,
                device: &$wgpu::Device,
                queue: &$wgpu::Queue,
            ) -> std::sync::mpsc::Receiver<u32> {
                download(device, queue, self.counter.raw(), |bytes| {
                    $crate::bytemuck::pod_read_unaligned(&bytes[..4])
                })
            }

            fn counting(device: &$wgpu::Device, elements: StorageBuffer<T>, count: usize) -> Self {
                let counter = StorageBuffer::new(device, &[count as u32]);
                Self::join(elements, counter.0.into_raw())
            }

            fn join(StorageBuffer(elements, len): StorageBuffer<T>, counter: $wgpu::Buffer) -> Self {
                Self($crate::Counted { elements, counter: $crate::Typed::from_raw(counter) }, len)
            }

            $crate::__wgpu_buffer!(@elements $wgpu);
        }
    };

    // A buffer of elements also holds their number, since its size may be rounded up.
    (@wrapper $(#[$doc:meta])* $name:ident($shared:ty $(, $len:ty)?)) => {
        $(#[$doc])*
        ///
        /// It can be bound through any shader's module that has the same `T`.
        #[derive(Clone, Debug)]
        pub struct $name<T>($shared $(, $len)?);

        impl<T> ::core::ops::Deref for $name<T> {
            type Target = $shared;

            fn deref(&self) -> &Self::Target {
                &self.0
            }
        }
    };

    (@create $wgpu:ident, $device:expr, $bytes:expr, $usage:expr) => {
        $wgpu::util::DeviceExt::create_buffer_init(
            $device,
            &$wgpu::util::BufferInitDescriptor {
                label: Some(::core::any::type_name::<T>()),
                contents: $bytes,
                usage: $usage,
            },
        )
    };

    (@elements $wgpu:ident) => {
        /// How many elements there is room for.
        pub fn capacity(&self) -> usize {
            self.1
        }

        /// Replaces the elements from `first` on. They must start on a multiple of four bytes, and
        /// end on one or at the buffer's end.
        pub fn write(&self, queue: &$wgpu::Queue, first: usize, elements: &[T]) {
            let offset = first as u64 * ::core::mem::size_of::<T>() as u64;
            let mut bytes = std::borrow::Cow::from($crate::bytemuck::cast_slice::<T, u8>(elements));
            let whole_words = bytes.len().next_multiple_of(4);
            if first + elements.len() == self.1 && whole_words > bytes.len() {
                bytes.to_mut().resize(whole_words, 0);
            }
            queue.write_buffer(self.raw(), offset, &bytes);
        }

        /// Starts to read the whole buffer. It arrives once the device has been polled.
        pub fn read(
            &self,
            device: &$wgpu::Device,
            queue: &$wgpu::Queue,
        ) -> std::sync::mpsc::Receiver<std::vec::Vec<T>>
        where
            T: Send,
        {
            let len = self.1;
            download(device, queue, self.raw(), move |bytes| {
                let elements = bytes.chunks_exact(::core::mem::size_of::<T>()).take(len);
                elements.map($crate::bytemuck::pod_read_unaligned).collect()
            })
        }
    };
}
