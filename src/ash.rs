//! The part of the ash glue that is the same for every shader.

/// Declares the functions that make typed descriptors, in terms of the user's own `ash::vk`.
#[doc(hidden)]
#[macro_export]
macro_rules! __ash_descriptors {
    ($vk:ident) => {
        /// Describes a `T` at `offset` in a uniform buffer.
        pub const fn uniform_buffer<T>(
            buffer: $vk::Buffer,
            offset: u64,
        ) -> $crate::Typed<$crate::kind::Uniform<T>, $vk::DescriptorBufferInfo> {
            buffer_descriptor(buffer, offset, ::core::mem::size_of::<T>())
        }

        /// Describes `len` elements from `offset` in a storage buffer.
        pub const fn storage_buffer<T>(
            buffer: $vk::Buffer,
            offset: u64,
            len: usize,
        ) -> $crate::Typed<$crate::kind::Storage<T>, $vk::DescriptorBufferInfo> {
            buffer_descriptor(buffer, offset, len * ::core::mem::size_of::<T>())
        }

        /// Describes the `u32` at `offset` in a storage buffer, as another buffer's counter.
        pub const fn counter(
            buffer: $vk::Buffer,
            offset: u64,
        ) -> $crate::Typed<$crate::kind::Counter, $vk::DescriptorBufferInfo> {
            buffer_descriptor(buffer, offset, 4)
        }

        /// Describes a texture.
        pub const fn texture(
            view: $vk::ImageView,
            layout: $vk::ImageLayout,
        ) -> $crate::Typed<$crate::kind::Texture, $vk::DescriptorImageInfo> {
            image_descriptor(view, layout, $vk::Sampler::null())
        }

        /// Describes a storage image, which is in the `GENERAL` layout.
        pub const fn storage_image(
            view: $vk::ImageView,
        ) -> $crate::Typed<$crate::kind::StorageImage, $vk::DescriptorImageInfo> {
            image_descriptor(view, $vk::ImageLayout::GENERAL, $vk::Sampler::null())
        }

        /// Describes a subpass input.
        pub const fn input_attachment(
            view: $vk::ImageView,
            layout: $vk::ImageLayout,
        ) -> $crate::Typed<$crate::kind::InputAttachment, $vk::DescriptorImageInfo> {
            image_descriptor(view, layout, $vk::Sampler::null())
        }

        /// Describes a sampler, with or without comparison.
        pub const fn sampler(
            sampler: $vk::Sampler,
        ) -> $crate::Typed<$crate::kind::Sampler, $vk::DescriptorImageInfo> {
            image_descriptor($vk::ImageView::null(), $vk::ImageLayout::UNDEFINED, sampler)
        }

        /// Describes a texture and a sampler that share a binding.
        pub const fn combined_image_sampler(
            view: $vk::ImageView,
            layout: $vk::ImageLayout,
            sampler: $vk::Sampler,
        ) -> $crate::Typed<$crate::kind::CombinedImageSampler, $vk::DescriptorImageInfo> {
            image_descriptor(view, layout, sampler)
        }

        /// Describes a `Buffer<T>`.
        pub const fn texel_buffer(
            view: $vk::BufferView,
        ) -> $crate::Typed<$crate::kind::TexelBuffer, $vk::BufferView> {
            $crate::Typed::from_raw(view)
        }

        /// Describes a `RWBuffer<T>`.
        pub const fn storage_texel_buffer(
            view: $vk::BufferView,
        ) -> $crate::Typed<$crate::kind::StorageTexelBuffer, $vk::BufferView> {
            $crate::Typed::from_raw(view)
        }

        const fn buffer_descriptor<K>(
            buffer: $vk::Buffer,
            offset: u64,
            size: usize,
        ) -> $crate::Typed<K, $vk::DescriptorBufferInfo> {
            $crate::Typed::from_raw($vk::DescriptorBufferInfo {
                buffer,
                offset,
                range: size as u64,
            })
        }

        const fn image_descriptor<K>(
            image_view: $vk::ImageView,
            image_layout: $vk::ImageLayout,
            sampler: $vk::Sampler,
        ) -> $crate::Typed<K, $vk::DescriptorImageInfo> {
            $crate::Typed::from_raw($vk::DescriptorImageInfo { sampler, image_view, image_layout })
        }
    };
}
