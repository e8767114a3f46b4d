//! Two ponds in a browser. A compute pass writes ripples to a texture, and a draw for each pond
//! samples it. index.html calls `Ponds.open` once, and `draw` for each frame.
//!
//! To see it, run `cargo run -p serve` in this crate's folder.

#![cfg(target_family = "wasm")]

use include_hlsl::image::{D2, Rgba8Unorm};
use include_hlsl::include_hlsl;
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

include_hlsl!(mod ripples, "ripples.comp", host = webgpu);
include_hlsl!(mod pond, "pond.hlsl", vert = "vs_main", frag = "ps_main", host = webgpu);

use pond::host::{FilteringSampler, View};
use ripples::constants::SIZE;

#[wasm_bindgen]
pub struct Ponds {
    device: wgpu::Device,
    queue: wgpu::Queue,
    surface: wgpu::Surface<'static>,
    ripples_pipeline: wgpu::ComputePipeline,
    ripples_group: ripples::host::BindGroup0,
    ripples_push: ripples::host::PushConstants,
    pond_pipeline: wgpu::RenderPipeline,
    pond_group: pond::host::BindGroup0,
    pond_push: pond::host::PushConstants,
}

#[wasm_bindgen]
impl Ponds {
    pub async fn open(canvas: HtmlCanvasElement) -> Result<Ponds, JsError> {
        console_error_panic_hook::set_once();
        let instance = wgpu::Instance::default();
        let adapter = instance.request_adapter(&Default::default()).await?;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: ripples::host::required_features() | pond::host::required_features(),
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&descriptor).await?;

        let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas.clone()))?;
        let config = surface
            .get_default_config(&adapter, canvas.width(), canvas.height())
            .ok_or_else(|| JsError::new("the adapter cannot draw to a canvas"))?;
        surface.configure(&device, &config);

        let heights = create_heights(&device);
        let bilinear = wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        };
        let bilinear = FilteringSampler::new(&device, &bilinear);
        Ok(Ponds {
            ripples_pipeline: ripples::host::create_compute_pipeline(&device),
            ripples_group: ripples::host::Group0 { heights: &heights }.build(&device),
            ripples_push: ripples::host::PushConstants::new(&device, &queue),
            pond_pipeline: create_pond_pipeline(&device, config.format),
            pond_group: pond::host::Group0 { heights: &heights, bilinear: &bilinear }
                .build(&device),
            pond_push: pond::host::PushConstants::new(&device, &queue),
            device,
            queue,
            surface,
        })
    }

    pub fn draw(&self, seconds: f32) -> Result<(), JsError> {
        let wgpu::CurrentSurfaceTexture::Success(frame) = self.surface.get_current_texture() else {
            return Err(JsError::new("the canvas has no texture to draw to"));
        };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.compute_ripples(&mut encoder, seconds);
        self.draw_ponds(&mut encoder, &frame.texture.create_view(&Default::default()));
        self.queue.submit([encoder.finish()]);
        self.queue.present(frame);
        Ok(())
    }

    fn compute_ripples(&self, encoder: &mut wgpu::CommandEncoder, seconds: f32) {
        let phase = (4.0 * seconds) % std::f32::consts::TAU;
        let [width, height, _] = ripples::WORKGROUP_SIZE;
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.ripples_pipeline);
        self.ripples_group.set(&mut pass);
        self.ripples_push.set(&mut pass, &ripples::Ripples::new([0.35, 0.42], phase));
        pass.dispatch_workgroups(SIZE / width, SIZE / height, 1);
    }

    fn draw_ponds(&self, encoder: &mut wgpu::CommandEncoder, view: &wgpu::TextureView) {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            ..Default::default()
        });
        pass.set_pipeline(&self.pond_pipeline);
        self.pond_group.set(&mut pass);
        for (color, left) in [([0.2, 0.7, 1.0], -1.0), ([1.0, 0.6, 0.2], 0.0)] {
            self.pond_push.set(&mut pass, &pond::Pond::new(color, left));
            pass.draw(0..4, 0..1);
        }
    }
}

fn create_heights(device: &wgpu::Device) -> View<D2, Rgba8Unorm> {
    View::new(&device.create_texture(&wgpu::TextureDescriptor {
        label: Some("heights"),
        size: wgpu::Extent3d { width: SIZE, height: SIZE, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }))
}

fn create_pond_pipeline(
    device: &wgpu::Device,
    format: wgpu::TextureFormat,
) -> wgpu::RenderPipeline {
    let module = pond::host::create_shader_module(device);
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("pond"),
        layout: Some(&pond::host::create_pipeline_layout(device)),
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: Some(pond::entry_points::vs_main),
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: Some(pond::entry_points::ps_main),
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
