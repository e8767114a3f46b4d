//! Pipeline layouts and compute pipelines.

/// Declares what a shader's `host` calls to make them, in terms of the user's own `wgpu`.
#[doc(hidden)]
#[macro_export]
macro_rules! __wgpu_pipelines {
    (layout, $wgpu:ident) => {
        #[doc(hidden)]
        #[allow(dead_code)]
        pub fn __create_pipeline_layout(
            device: &$wgpu::Device,
            label: &str,
            groups: &[$wgpu::BindGroupLayout],
            immediate_size: u32,
            is_compute: bool,
        ) -> $wgpu::PipelineLayout {
            // Since wgpu 29 each is an `Option`.
            let groups: __Vec<_> = groups.iter().map(Into::into).collect();

            // wgpu 27 has ranges in place of a size, each for one kind of pass. Its type for them
            // hides this one.
            struct PushConstantRange {
                stages: $wgpu::ShaderStages,
                range: ::core::ops::Range<u32>,
            }
            let ranges = {
                #[allow(unused_imports)]
                use $wgpu::*;
                let stages = if is_compute { ShaderStages::COMPUTE } else { ShaderStages::VERTEX_FRAGMENT };
                [PushConstantRange { stages, range: 0..immediate_size }]
            };

            struct StandIn<'a, Range> {
                immediate_size: u32,
                push_constant_ranges: &'a [Range],
            }
            let mut stand_in = StandIn { immediate_size, push_constant_ranges: &ranges };
            let mut descriptor = $wgpu::PipelineLayoutDescriptor {
                label: Some(label),
                bind_group_layouts: &groups,
                ..Default::default()
            };
            if immediate_size > 0 {
                let new = $crate::__wgpu_since!($wgpu 28, &mut descriptor, &mut stand_in);
                new.immediate_size = immediate_size;
                let old = $crate::__wgpu_since!($wgpu 28, &mut stand_in, &mut descriptor);
                old.push_constant_ranges = &ranges;
            }
            device.create_pipeline_layout(&descriptor)
        }
    };

    (compute, $wgpu:ident) => {
        #[doc(hidden)]
        pub fn __create_compute_pipeline(
            device: &$wgpu::Device,
            label: &str,
            groups: &[$wgpu::BindGroupLayout],
            immediate_size: u32,
            module: &$wgpu::ShaderModule,
            entry_point: &str,
            constants: &[(&str, f64)],
        ) -> $wgpu::ComputePipeline {
            device.create_compute_pipeline(&$wgpu::ComputePipelineDescriptor {
                label: Some(&[label, entry_point].join(", ")),
                layout: Some(&__create_pipeline_layout(device, label, groups, immediate_size, true)),
                module,
                entry_point: Some(entry_point),
                compilation_options: $wgpu::PipelineCompilationOptions {
                    constants,
                    ..Default::default()
                },
                cache: None,
            })
        }
    };
}
