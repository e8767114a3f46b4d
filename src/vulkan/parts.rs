//! Lays several bindings out in one buffer, each at an offset that the device accepts.

use core::marker::PhantomData;
use core::ops::Range;

use bytemuck::Pod;

use crate::kind;

/// Hands out the parts of one buffer, which is made afterwards with the plan's [`size`](Self::size).
#[derive(Clone, Debug)]
pub struct BufferPlan {
    uniform_alignment: u64,
    storage_alignment: u64,
    size: u64,
}

/// No device asks for more than 256 bytes.
impl Default for BufferPlan {
    fn default() -> Self {
        Self::new(256, 256)
    }
}

impl BufferPlan {
    /// Takes a device's `minUniformBufferOffsetAlignment` and `minStorageBufferOffsetAlignment`.
    pub fn new(uniform_alignment: u64, storage_alignment: u64) -> Self {
        // A device address into a part is then aligned for any vector.
        let at_least = |alignment: u64| alignment.max(16);
        BufferPlan {
            uniform_alignment: at_least(uniform_alignment),
            storage_alignment: at_least(storage_alignment),
            size: 0,
        }
    }

    /// The bytes that the parts so far take.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// A uniform buffer of one `T`.
    pub fn uniform<T>(&mut self) -> Part<kind::Uniform<T>> {
        self.uniforms(1)
    }

    /// `len` uniform buffers of one `T` each.
    pub fn uniforms<T>(&mut self, len: usize) -> Part<kind::Uniform<T>> {
        let stride = (size_of::<T>() as u64).next_multiple_of(self.uniform_alignment);
        Part { bound_size: size_of::<T>() as u64, ..self.take(self.uniform_alignment, stride, len) }
    }

    /// A storage buffer of `len` elements.
    pub fn storage<T>(&mut self, len: usize) -> Part<kind::Storage<T>> {
        self.take(self.storage_alignment, size_of::<T>() as u64, len)
    }

    /// A storage buffer's counter.
    pub fn counter(&mut self) -> Part<kind::Counter> {
        self.take(self.storage_alignment, 4, 1)
    }

    fn take<K>(&mut self, alignment: u64, stride: u64, len: usize) -> Part<K> {
        let offset = self.size.next_multiple_of(alignment);
        // Vulkan has no empty descriptor, and a spare element would show in `GetDimensions`.
        assert!(len > 0, "a part of a buffer needs at least one element");
        let end = stride.checked_mul(len as u64).and_then(|size| size.checked_add(offset));
        self.size = end.expect("the buffer is too large");
        Part { offset, stride, len, bound_size: self.size - offset, kind: PhantomData }
    }
}

/// Where a binding of the kind `K` lies in a buffer. `host::part` makes its descriptor.
#[derive(Debug)]
pub struct Part<K> {
    offset: u64,
    stride: u64,
    len: usize,
    /// The bytes that one descriptor covers.
    bound_size: u64,
    kind: PhantomData<fn() -> K>,
}

impl<K> Clone for Part<K> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K> Copy for Part<K> {}

impl<K> Part<K> {
    /// Its first byte.
    pub const fn offset(self) -> u64 {
        self.offset
    }

    /// Its size in bytes.
    pub const fn size(self) -> u64 {
        self.stride * self.len as u64
    }

    #[doc(hidden)]
    pub const fn __bound_size(self) -> u64 {
        self.bound_size
    }

    /// Its bytes.
    pub const fn range(self) -> Range<usize> {
        self.offset as usize..(self.offset + self.size()) as usize
    }
}

impl<T> Part<kind::Uniform<T>> {
    /// The value `index` alone.
    #[track_caller]
    pub fn at(self, index: usize) -> Self {
        Part { offset: self.offset + u64::from(self.dynamic_offset(index)), len: 1, ..self }
    }

    /// What selects the value `index` when the set is bound.
    #[track_caller]
    pub fn dynamic_offset(self, index: usize) -> u32 {
        assert!(index < self.len, "value {index} of {}", self.len);
        u32::try_from(self.stride * index as u64).expect("a dynamic offset has 32 bits")
    }
}

impl<K: kind::Buffer<Element: Pod>> Part<K> {
    /// Puts its first elements into the mapped bytes of the whole buffer.
    #[track_caller]
    pub fn write(self, buffer: &mut [u8], elements: &[K::Element]) {
        assert!(
            elements.len() <= self.len,
            "{} elements in a part of {}",
            elements.len(),
            self.len
        );
        let places = buffer[self.range()].chunks_mut(self.stride as usize);
        for (place, element) in places.zip(elements) {
            place[..size_of_val(element)].copy_from_slice(bytemuck::bytes_of(element));
        }
    }

    /// Its elements, from the mapped bytes of the whole buffer.
    #[track_caller]
    pub fn read(self, buffer: &[u8]) -> impl ExactSizeIterator<Item = K::Element> {
        let places = buffer[self.range()].chunks(self.stride as usize);
        places.map(|place| bytemuck::pod_read_unaligned(&place[..size_of::<K::Element>()]))
    }
}
