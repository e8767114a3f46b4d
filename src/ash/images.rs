//! Views and samplers that carry their types into their descriptors.

#[doc(hidden)]
#[macro_export]
macro_rules! __ash_images {
    () => {
        /// An image view of the dimension `D` and the format `F`, from `include_hlsl::image`.
        #[derive(Debug)]
        pub struct View<D, F>(vk::ImageView, PhantomData<fn() -> (D, F)>);

        impl<D, F> Clone for View<D, F> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<D, F> Copy for View<D, F> {}

        impl<D: image::Dimension, F: image::Format> View<D, F> {
            /// The format to make its image with.
            pub const FORMAT: vk::Format = vk::Format::from_raw(F::VULKAN);

            /// Makes a view of every level and layer.
            ///
            /// # Safety
            ///
            /// As for `vkCreateImageView`.
            pub unsafe fn new(device: &Device, image: vk::Image) -> VkResult<Self> {
                let aspect = match Self::FORMAT {
                    vk::Format::S8_UINT => vk::ImageAspectFlags::STENCIL,
                    format
                        if vk::Format::D16_UNORM <= format
                            && format <= vk::Format::D32_SFLOAT_S8_UINT =>
                    {
                        vk::ImageAspectFlags::DEPTH
                    }
                    _ => vk::ImageAspectFlags::COLOR,
                };
                let whole = vk::ImageSubresourceRange::default()
                    .aspect_mask(aspect)
                    .level_count(vk::REMAINING_MIP_LEVELS)
                    .layer_count(vk::REMAINING_ARRAY_LAYERS);
                unsafe { Self::with_range(device, image, whole) }
            }

            /// Makes a view of some levels and layers.
            ///
            /// # Safety
            ///
            /// As for `vkCreateImageView`.
            pub unsafe fn with_range(
                device: &Device,
                image: vk::Image,
                range: vk::ImageSubresourceRange,
            ) -> VkResult<Self> {
                let info = vk::ImageViewCreateInfo::default()
                    .image(image)
                    .view_type(vk::ImageViewType::from_raw(D::VULKAN))
                    .format(Self::FORMAT)
                    .subresource_range(range);
                unsafe { device.create_image_view(&info, None) }.map(Self::from_raw)
            }

            /// Tags a view made elsewhere. Nothing checks its dimension or format.
            pub const fn from_raw(view: vk::ImageView) -> Self {
                View(view, PhantomData)
            }

            /// The handle, which is yours to destroy.
            pub const fn raw(self) -> vk::ImageView {
                self.0
            }

            /// Describes it as a texture.
            pub const fn texture(
                self,
                layout: vk::ImageLayout,
            ) -> Typed<vulkan::TextureOf<image::View<D, F>>, vk::DescriptorImageInfo> {
                image_descriptor(self.0, layout, vk::Sampler::null())
            }

            /// Describes it as a storage image, which is in the `GENERAL` layout.
            pub const fn storage_image(
                self,
            ) -> Typed<vulkan::StorageImageOf<image::View<D, F>>, vk::DescriptorImageInfo> {
                image_descriptor(self.0, vk::ImageLayout::GENERAL, vk::Sampler::null())
            }

            /// Describes it and a sampler that share a binding.
            pub const fn combined_image_sampler<S>(
                self,
                layout: vk::ImageLayout,
                sampler: Sampler<S>,
            ) -> Typed<vulkan::CombinedOf<image::View<D, F>, S>, vk::DescriptorImageInfo> {
                image_descriptor(self.0, layout, sampler.0)
            }
        }

        /// A sampler that is `Filtering` or `Comparison`, from `include_hlsl::image`.
        #[derive(Debug)]
        pub struct Sampler<S>(vk::Sampler, PhantomData<S>);

        impl<S> Clone for Sampler<S> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<S> Copy for Sampler<S> {}

        impl Sampler<image::Filtering> {
            /// Makes a sampler for a `SamplerState`, with any filter.
            ///
            /// # Safety
            ///
            /// As for `vkCreateSampler`.
            pub unsafe fn filtering(
                device: &Device,
                info: &vk::SamplerCreateInfo<'_>,
            ) -> VkResult<Self> {
                unsafe { device.create_sampler(&info.compare_enable(false), None) }
                    .map(Self::from_raw)
            }
        }

        impl Sampler<image::Comparison> {
            /// Makes a sampler for a `SamplerComparisonState`.
            ///
            /// # Safety
            ///
            /// As for `vkCreateSampler`.
            pub unsafe fn comparison(
                device: &Device,
                info: &vk::SamplerCreateInfo<'_>,
                compare: vk::CompareOp,
            ) -> VkResult<Self> {
                let info = info.compare_enable(true).compare_op(compare);
                unsafe { device.create_sampler(&info, None) }.map(Self::from_raw)
            }
        }

        impl<S> Sampler<S> {
            /// Tags a sampler made elsewhere. Nothing checks whether it compares.
            pub const fn from_raw(sampler: vk::Sampler) -> Self {
                Sampler(sampler, PhantomData)
            }

            /// The handle, which is yours to destroy.
            pub const fn raw(self) -> vk::Sampler {
                self.0
            }

            /// Describes it.
            pub const fn descriptor(self) -> Typed<S, vk::DescriptorImageInfo> {
                image_descriptor(vk::ImageView::null(), vk::ImageLayout::UNDEFINED, self.0)
            }
        }
    };
}
