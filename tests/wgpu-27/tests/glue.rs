//! This wgpu only validates and so builds quickly. The glue's compile errors are pinned here too.

#[path = "../../wgpu/src/shaders.rs"]
mod shaders;

#[test]
fn a_renamed_feature_is_found_by_its_old_name() {
    let features = shaders::compute::host::required_features();
    assert_eq!(features, wgpu::Features::PUSH_CONSTANTS);
}

/// Pipeline layouts, push constants and limits are spelled otherwise in this release.
macro_rules! pipeline_tests {
    ($($library:ident)*) => {$(
        #[test]
        fn $library() {
            use shaders::$library::{Gain, host, kernels};
            let (device, queue) = &wgpu::Device::noop(&wgpu::DeviceDescriptor {
                required_features: host::required_features(),
                required_limits: host::required_limits(),
                ..Default::default()
            });
            let gain = &host::UniformBuffer::new(device, &Gain::default());
            let [input, output] = &[0, 1].map(|len| host::StorageBuffer::zeroed(device, len));
            let shared = host::Group0 { gain, input }.build(device);
            let own = kernels::host::Group1 { output }.build(device);

            // wgpu panics at whatever it refuses, a push that the layout lacks included.
            let mut encoder = device.create_command_encoder(&Default::default());
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&kernels::host::create_compute_pipeline(device, kernels::entry_points::Sum));
            kernels::host::set_bind_groups(&mut pass, &shared, &own);
            kernels::host::PushConstants::new(device, queue).set(&mut pass, &kernels::Target::new(0));
            pass.dispatch_workgroups(1, 1, 1);
            drop(pass);
            queue.submit([encoder.finish()]);
        }
    )*};
}

pipeline_tests!(spirv webgpu);

#[test]
fn a_draw_has_the_push_constants_of_both_stages() {
    use shaders::spirv::blocks::{Green, Red, host};
    assert_eq!(host::required_limits().max_push_constant_size, 20);
    let (device, queue) = &wgpu::Device::noop(&wgpu::DeviceDescriptor {
        required_features: host::required_features(),
        required_limits: host::required_limits(),
        ..Default::default()
    });
    let module = &host::create_shader_module(device);
    let format = wgpu::TextureFormat::Rgba8Unorm;
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&host::create_pipeline_layout(device)),
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview: None,
        cache: None,
    });
    let mut bundle = device.create_render_bundle_encoder(&wgpu::RenderBundleEncoderDescriptor {
        color_formats: &[Some(format)],
        sample_count: 1,
        ..Default::default()
    });
    bundle.set_pipeline(&pipeline);
    let push = host::PushConstants::new(device, queue);
    push.set(&mut bundle, &Red::new(1.0));
    push.set(&mut bundle, &Green::new(1.0));
    bundle.draw(0..3, 0..1);
    bundle.finish(&Default::default());
}

#[test]
fn a_wrong_binding_does_not_compile() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
