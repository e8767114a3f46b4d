//! Bind groups: the trait over them, the typed group, and what generated groups call.

/// Declares these in terms of the user's own `wgpu`.
#[doc(hidden)]
#[macro_export]
macro_rules! __wgpu_groups {
    ($wgpu:ident) => {
        /// `Group0`, `Group1` and so on, for generic code.
        pub trait Group {
            /// The group's index.
            const INDEX: u32;
            /// Its file and its resources.
            const LABEL: &'static str;
            /// An array of one `u32` for each buffer that has a dynamic offset.
            type Offsets: AsRef<[u32]>;
            /// This type without its borrows.
            type Static: Group<Offsets = Self::Offsets>;

            /// Makes its layout, in which each unbounded array has the length that it has here.
            fn layout(&self, device: &$wgpu::Device) -> $wgpu::BindGroupLayout;

            /// Makes the bind group with a layout of your own.
            fn create(
                &self,
                device: &$wgpu::Device,
                layout: &$wgpu::BindGroupLayout,
            ) -> $wgpu::BindGroup;

            /// Makes the bind group, with its type.
            fn build(&self, device: &$wgpu::Device) -> BuiltGroup<Self::Static> {
                BuiltGroup::from_raw(self.create(device, &self.layout(device)))
            }
        }

        /// A bind group that was made from a `G`.
        pub struct BuiltGroup<G>($crate::Typed<G, $wgpu::BindGroup>);

        impl<G: Group> BuiltGroup<G> {
            /// Adopts a bind group made elsewhere.
            pub fn from_raw(group: $wgpu::BindGroup) -> Self {
                Self($crate::Typed::from_raw(group))
            }

            /// wgpu's bind group.
            pub fn raw(&self) -> &$wgpu::BindGroup {
                self.0.raw()
            }

            /// Sets it at its own index.
            pub fn set(&self, pass: &mut impl Pass)
            where
                G: Group<Offsets = [u32; 0]>,
            {
                self.set_with_offsets(pass, []);
            }

            /// Sets it at its own index, with its dynamic offsets in the order of its fields.
            pub fn set_with_offsets(&self, pass: &mut impl Pass, offsets: G::Offsets) {
                pass.__set_group(G::INDEX, self.raw(), offsets.as_ref());
            }
        }

        impl<G> Clone for BuiltGroup<G> {
            fn clone(&self) -> Self {
                Self(self.0.clone())
            }
        }

        impl<G> ::core::fmt::Debug for BuiltGroup<G> {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::fmt::Debug::fmt(self.0.raw(), f)
            }
        }

        /// A compute pass, a render pass or a render bundle encoder.
        pub trait Pass {
            #[doc(hidden)]
            fn __set_group(&mut self, index: u32, group: &$wgpu::BindGroup, offsets: &[u32]);
            #[doc(hidden)]
            fn __push(&mut self, offset: u32, bytes: &[u8]);
        }

        $crate::__wgpu_groups!(@pass $wgpu, ComputePass);
        $crate::__wgpu_groups!(@pass $wgpu, RenderPass, $wgpu::ShaderStages::VERTEX_FRAGMENT);
        $crate::__wgpu_groups!(@pass $wgpu, RenderBundleEncoder, $wgpu::ShaderStages::VERTEX_FRAGMENT);

        /// A `count` of zero is no array.
        #[doc(hidden)]
        pub const fn __layout_entry(
            binding: u32,
            visibility: $wgpu::ShaderStages,
            ty: $wgpu::BindingType,
            count: u32,
        ) -> $wgpu::BindGroupLayoutEntry {
            let count = ::core::num::NonZeroU32::new(count);
            $wgpu::BindGroupLayoutEntry { binding, visibility, ty, count }
        }

        #[doc(hidden)]
        pub const fn __buffer_type(
            ty: $wgpu::BufferBindingType,
            has_dynamic_offset: bool,
            min_size: u64,
        ) -> $wgpu::BindingType {
            let min_binding_size = ::core::num::NonZeroU64::new(min_size);
            $wgpu::BindingType::Buffer { ty, has_dynamic_offset, min_binding_size }
        }

        /// A `size` of zero is all that `buffer` offers.
        #[doc(hidden)]
        pub fn __buffer<K>(buffer: &$crate::Span<K, $wgpu::Buffer>, size: u64) -> $wgpu::BufferBinding<'_> {
            let (offset, offered) = buffer.extent();
            let size = if size == 0 { offered.unwrap_or(0) } else { size };
            let size = ::core::num::NonZeroU64::new(size).map(Into::into);
            $wgpu::BufferBinding { buffer: buffer.raw(), offset, size }
        }

        #[doc(hidden)]
        pub fn __create_layout(
            device: &$wgpu::Device,
            label: &str,
            entries: &[$wgpu::BindGroupLayoutEntry],
        ) -> $wgpu::BindGroupLayout {
            let label = Some(label);
            device.create_bind_group_layout(&$wgpu::BindGroupLayoutDescriptor { label, entries })
        }

        #[doc(hidden)]
        pub fn __create_group(
            device: &$wgpu::Device,
            label: &str,
            layout: &$wgpu::BindGroupLayout,
            resources: &[(u32, $wgpu::BindingResource)],
        ) -> $wgpu::BindGroup {
            let entry = |(binding, resource)| $wgpu::BindGroupEntry { binding, resource };
            let entries: &__Vec<_> = &resources.iter().cloned().map(entry).collect();
            device.create_bind_group(&$wgpu::BindGroupDescriptor { label: Some(label), layout, entries })
        }
    };

    // Of the trait's methods, each release hides the one that it has.
    (@pass $wgpu:ident, $pass:ident $(, $stages:expr)?) => {
        impl Pass for $wgpu::$pass<'_> {
            fn __set_group(&mut self, index: u32, group: &$wgpu::BindGroup, offsets: &[u32]) {
                self.set_bind_group(index, group, offsets);
            }

            #[allow(dead_code, non_local_definitions)]
            fn __push(&mut self, offset: u32, bytes: &[u8]) {
                trait Renamed {
                    fn set_immediates(&mut self, offset: u32, bytes: &[u8]);

                    fn set_push_constants(
                        &mut self,
                        $(_: $crate::__wgpu_groups!(@stages $wgpu, $stages),)?
                        _: u32,
                        _: &[u8],
                    ) {
                        ::core::unreachable!("only a wgpu without `set_immediates` comes here")
                    }
                }
                impl Renamed for $wgpu::$pass<'_> {
                    fn set_immediates(&mut self, offset: u32, bytes: &[u8]) {
                        self.set_push_constants($($stages,)? offset, bytes);
                    }
                }
                self.set_immediates(offset, bytes);
            }
        }
    };

    (@stages $wgpu:ident, $stages:expr) => { $wgpu::ShaderStages };
}
