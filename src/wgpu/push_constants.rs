//! The two ways in which push constants reach a shader.

/// Declares what a shader's `PushConstants` holds, in terms of the user's own `wgpu`.
#[doc(hidden)]
#[macro_export]
macro_rules! __wgpu_push_constants {
    (immediates, $wgpu:ident) => {
        #[doc(hidden)]
        #[derive(Debug)]
        pub struct __Immediates;

        impl __Immediates {
            pub fn set(&self, pass: &mut impl Pass, block: &[u8], range: ::core::ops::Range<usize>) {
                pass.__push(range.start as u32, &block[range]);
            }
        }
    };

    // Each value goes to a place in a buffer that is never written again, so it holds however
    // passes and submissions are ordered. A full buffer lives on for as long as commands use it.
    (uniform, $wgpu:ident) => {
        #[doc(hidden)]
        #[derive(Debug)]
        pub struct __PushBuffer {
            device: $wgpu::Device,
            queue: $wgpu::Queue,
            label: &'static str,
            index: u32,
            state: std::sync::Mutex<PushState>,
        }

        #[derive(Debug)]
        struct PushState {
            /// Every block's latest value.
            bytes: __Vec<u8>,
            /// The buffer that is being filled, its group, and its first free byte.
            chunk: Option<($wgpu::Buffer, $wgpu::BindGroup, u64)>,
        }

        impl __PushBuffer {
            const VALUES_PER_CHUNK: u64 = 256;

            pub fn new(
                device: &$wgpu::Device,
                queue: &$wgpu::Queue,
                label: &'static str,
                index: u32,
                size: usize,
            ) -> Self {
                let state = PushState { bytes: std::vec![0; size], chunk: None }.into();
                Self { device: device.clone(), queue: queue.clone(), label, index, state }
            }

            pub fn layout(device: &$wgpu::Device, label: &str, size: u64) -> $wgpu::BindGroupLayout {
                let stages = $wgpu::ShaderStages::VERTEX_FRAGMENT | $wgpu::ShaderStages::COMPUTE;
                let ty = __buffer_type($wgpu::BufferBindingType::Uniform, true, size);
                __create_layout(device, label, &[__layout_entry(0, stages, ty, 0)])
            }

            pub fn set(&self, pass: &mut impl Pass, block: &[u8], range: ::core::ops::Range<usize>) {
                let mut state = self.state.lock().unwrap_or_else(|error| error.into_inner());
                let PushState { bytes, chunk } = &mut *state;
                bytes[range.clone()].copy_from_slice(&block[range]);
                let size = bytes.len() as u64;
                chunk.take_if(|(buffer, _, free)| *free == buffer.size());
                let (buffer, group, free) = chunk.get_or_insert_with(|| self.new_chunk(size));
                self.queue.write_buffer(buffer, *free, bytes);
                pass.__set_group(self.index, group, &[*free as u32]);
                *free += size.next_multiple_of(256);
            }

            fn new_chunk(&self, size: u64) -> ($wgpu::Buffer, $wgpu::BindGroup, u64) {
                let buffer = self.device.create_buffer(&$wgpu::BufferDescriptor {
                    label: Some(self.label),
                    size: size.next_multiple_of(256) * Self::VALUES_PER_CHUNK,
                    usage: $wgpu::BufferUsages::UNIFORM | $wgpu::BufferUsages::COPY_DST,
                    mapped_at_creation: false,
                });
                let whole = $crate::Typed::<(), _>::from_raw(buffer);
                let resources = [(0, $wgpu::BindingResource::Buffer(__buffer(&whole, size)))];
                let layout = Self::layout(&self.device, self.label, size);
                let group = __create_group(&self.device, self.label, &layout, &resources);
                (whole.into_raw(), group, 0)
            }
        }
    };
}
