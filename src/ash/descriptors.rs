//! Descriptors made from raw handles.

#[doc(hidden)]
#[macro_export]
macro_rules! __ash_descriptors {
    () => {
        /// Describes a `T` at `offset` in a uniform buffer.
        pub const fn uniform_buffer<T>(
            buffer: vk::Buffer,
            offset: u64,
        ) -> Typed<kind::Uniform<T>, vk::DescriptorBufferInfo> {
            buffer_descriptor(buffer, offset, ::core::mem::size_of::<T>())
        }

        /// Describes `len` elements from `offset` in a storage buffer.
        pub const fn storage_buffer<T>(
            buffer: vk::Buffer,
            offset: u64,
            len: usize,
        ) -> Typed<kind::Storage<T>, vk::DescriptorBufferInfo> {
            buffer_descriptor(buffer, offset, len * ::core::mem::size_of::<T>())
        }

        /// Describes the `u32` at `offset` in a storage buffer, as another buffer's counter.
        pub const fn counter(
            buffer: vk::Buffer,
            offset: u64,
        ) -> Typed<kind::Counter, vk::DescriptorBufferInfo> {
            buffer_descriptor(buffer, offset, 4)
        }

        /// Describes a texture.
        pub const fn texture(
            view: vk::ImageView,
            layout: vk::ImageLayout,
        ) -> Typed<kind::Texture, vk::DescriptorImageInfo> {
            image_descriptor(view, layout, vk::Sampler::null())
        }

        /// Describes a storage image, which is in the `GENERAL` layout.
        pub const fn storage_image(
            view: vk::ImageView,
        ) -> Typed<kind::StorageImage, vk::DescriptorImageInfo> {
            image_descriptor(view, vk::ImageLayout::GENERAL, vk::Sampler::null())
        }

        /// Describes a subpass input.
        pub const fn input_attachment(
            view: vk::ImageView,
            layout: vk::ImageLayout,
        ) -> Typed<kind::InputAttachment, vk::DescriptorImageInfo> {
            image_descriptor(view, layout, vk::Sampler::null())
        }

        /// Describes a sampler, with or without comparison.
        pub const fn sampler(
            sampler: vk::Sampler,
        ) -> Typed<kind::Sampler, vk::DescriptorImageInfo> {
            image_descriptor(vk::ImageView::null(), vk::ImageLayout::UNDEFINED, sampler)
        }

        /// Describes a texture and a sampler that share a binding.
        pub const fn combined_image_sampler(
            view: vk::ImageView,
            layout: vk::ImageLayout,
            sampler: vk::Sampler,
        ) -> Typed<kind::CombinedImageSampler, vk::DescriptorImageInfo> {
            image_descriptor(view, layout, sampler)
        }

        /// Describes a `Buffer<T>`.
        pub const fn texel_buffer(
            view: vk::BufferView,
        ) -> Typed<kind::TexelBuffer, vk::BufferView> {
            Typed::from_raw(view)
        }

        /// Describes a `RWBuffer<T>`.
        pub const fn storage_texel_buffer(
            view: vk::BufferView,
        ) -> Typed<kind::StorageTexelBuffer, vk::BufferView> {
            Typed::from_raw(view)
        }

        /// Describes one element of an array or a heap of acceleration structures.
        pub const fn acceleration_structure(
            handle: vk::AccelerationStructureKHR,
        ) -> Typed<kind::AccelerationStructure, vk::AccelerationStructureKHR> {
            Typed::from_raw(handle)
        }

        /// Starts to lay bindings out in one buffer, as tightly as a device allows.
        pub fn buffer_plan(limits: &vk::PhysicalDeviceLimits) -> BufferPlan {
            BufferPlan::new(
                limits.min_uniform_buffer_offset_alignment,
                limits.min_storage_buffer_offset_alignment,
            )
        }

        /// Describes a part of a planned buffer. Of several uniform values, it is the first.
        pub const fn part<K>(
            buffer: vk::Buffer,
            part: vulkan::Part<K>,
        ) -> Typed<K, vk::DescriptorBufferInfo> {
            let range = part.__bound_size();
            Typed::from_raw(vk::DescriptorBufferInfo { buffer, offset: part.offset(), range })
        }

        const fn buffer_descriptor<K>(
            buffer: vk::Buffer,
            offset: u64,
            size: usize,
        ) -> Typed<K, vk::DescriptorBufferInfo> {
            Typed::from_raw(vk::DescriptorBufferInfo { buffer, offset, range: size as u64 })
        }

        const fn image_descriptor<K>(
            image_view: vk::ImageView,
            image_layout: vk::ImageLayout,
            sampler: vk::Sampler,
        ) -> Typed<K, vk::DescriptorImageInfo> {
            Typed::from_raw(vk::DescriptorImageInfo { sampler, image_view, image_layout })
        }
    };
}
