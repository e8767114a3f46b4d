//! Typed texture views and samplers.

/// Declares the typed view, or the typed samplers, in terms of the user's own `wgpu`.
#[doc(hidden)]
#[macro_export]
macro_rules! __wgpu_texture {
    (views, $wgpu:ident) => {
        /// A view of the dimension `D` and the format `F`, both from `include_hlsl::image`.
        ///
        /// It binds only where it fits, in any shader's module. If it dereferenced to wgpu's view,
        /// it would bind anywhere.
        #[derive(Debug)]
        pub struct View<D, F>($crate::Typed<$crate::image::View<D, F>, $wgpu::TextureView>);

        impl<D: $crate::image::Dimension, F: $crate::image::Format> View<D, F> {
            /// `F`, for the texture's descriptor.
            pub const FORMAT: $wgpu::TextureFormat = texture_format(F::VULKAN);

            /// `D`.
            pub const DIMENSION: $wgpu::TextureViewDimension = match D::VULKAN {
                0 => $wgpu::TextureViewDimension::D1,
                1 => $wgpu::TextureViewDimension::D2,
                2 => $wgpu::TextureViewDimension::D3,
                3 => $wgpu::TextureViewDimension::Cube,
                5 => $wgpu::TextureViewDimension::D2Array,
                6 => $wgpu::TextureViewDimension::CubeArray,
                _ => ::core::panic!("wgpu has no arrays of one-dimensional textures"),
            };

            /// Views a whole texture. wgpu refuses one of another format or shape.
            #[track_caller]
            pub fn new(texture: &$wgpu::Texture) -> Self {
                Self::with(texture, &Default::default())
            }

            /// Views one mip level of a texture.
            #[track_caller]
            pub fn mip(texture: &$wgpu::Texture, level: u32) -> Self {
                let descriptor = $wgpu::TextureViewDescriptor {
                    base_mip_level: level,
                    mip_level_count: Some(1),
                    ..Default::default()
                };
                Self::with(texture, &descriptor)
            }

            /// Views what `descriptor` selects. `D` and `F` replace its dimension and format.
            #[track_caller]
            pub fn with(texture: &$wgpu::Texture, descriptor: &$wgpu::TextureViewDescriptor) -> Self {
                let name = ::core::any::type_name::<D>();
                let samples = texture.sample_count();
                ::core::assert!(
                    (samples > 1) == D::MULTISAMPLED,
                    "a texture whose sample count is {samples} has no view of the dimension `{name}`"
                );
                Self::from_raw(texture.create_view(&$wgpu::TextureViewDescriptor {
                    format: Self::FORMAT.aspect_specific_format(descriptor.aspect),
                    dimension: Some(Self::DIMENSION),
                    ..descriptor.clone()
                }))
            }
        }

        impl<D, F> View<D, F> {
            /// Adopts a view made elsewhere. Only wgpu checks it, when it is bound.
            pub fn from_raw(view: $wgpu::TextureView) -> Self {
                Self($crate::Typed::from_raw(view))
            }

            /// wgpu's view, for an attachment or to bind anywhere.
            pub fn raw(&self) -> &$wgpu::TextureView {
                self.0.raw()
            }
        }

        impl<D, F> Clone for View<D, F> {
            fn clone(&self) -> Self {
                Self(self.0.clone())
            }
        }

        $crate::__wgpu_texture!(@binds [D, F] View<D, F>, $crate::image::View<D, F>, $wgpu::TextureView);
        $crate::__formats!($crate::__wgpu_texture { @formats $wgpu });
    };

    (samplers, $wgpu:ident) => {
        $crate::__wgpu_texture!(@sampler $wgpu,
            /// A sampler that may interpolate, and does not compare.
            FilteringSampler(Filtering), |descriptor| descriptor.compare.is_none()
        );
        $crate::__wgpu_texture!(@sampler $wgpu,
            /// A sampler whose filters are all `Nearest`, and that does not compare.
            NonFilteringSampler(NonFiltering), |descriptor| descriptor.compare.is_none()
                && descriptor.mag_filter == $wgpu::FilterMode::Nearest
                && descriptor.min_filter == $wgpu::FilterMode::Nearest
                && descriptor.mipmap_filter == Default::default()
        );
        $crate::__wgpu_texture!(@sampler $wgpu,
            /// A sampler that compares, for a `SamplerComparisonState`.
            ComparisonSampler(Comparison), |descriptor| descriptor.compare.is_some()
        );
    };

    (@sampler $wgpu:ident, $(#[$doc:meta])* $name:ident($kind:ident), |$it:ident| $fits:expr) => {
        $(#[$doc])*
        #[derive(Clone, Debug)]
        pub struct $name($wgpu::Sampler);

        impl $name {
            /// Makes the sampler. It panics if the descriptor is of another kind.
            #[track_caller]
            pub fn new(device: &$wgpu::Device, $it: &$wgpu::SamplerDescriptor) -> Self {
                let name = ::core::stringify!($name);
                ::core::assert!($fits, "this describes no `{name}`: {:?}", $it);
                Self(device.create_sampler($it))
            }

            /// Adopts a sampler made elsewhere. Only wgpu checks it, when it is bound.
            pub fn from_raw(sampler: $wgpu::Sampler) -> Self {
                Self(sampler)
            }

            /// The sampler without its type, which binds anywhere.
            pub fn raw(&self) -> &$wgpu::Sampler {
                &self.0
            }
        }

        $crate::__wgpu_texture!(@binds [] $name, $crate::image::$kind, $wgpu::Sampler);
    };

    (@binds [$($parameter:ident),*] $name:ty, $kind:ty, $raw:ty) => {
        #[diagnostic::do_not_recommend]
        impl<B $(, $parameter)*> $crate::Binds<B, $raw> for $name
        where
            $kind: $crate::image::Fits<B>,
        {
            fn bound(&self) -> &$raw {
                self.raw()
            }
        }
    };

    (@formats $wgpu:ident $($name:ident $vulkan:literal $texel:ident,)*) => {
        const fn texture_format(vulkan: i32) -> $wgpu::TextureFormat {
            match vulkan {
                $($vulkan => $wgpu::TextureFormat::$name,)*
                _ => ::core::panic!("this is no format of `include_hlsl::image`"),
            }
        }
    };
}
