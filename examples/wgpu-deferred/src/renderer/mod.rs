//! The passes of a frame, and the groups that join them.

mod bloom;
mod culling;
mod meshes;
mod pipelines;
mod scene;
mod targets;

use headless::{Gpu, Picture, Result};
use include_hlsl::bytemuck::cast_slice;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

use super::shaders::host::{ComparisonSampler, FilteringSampler, StorageBuffer, UniformBuffer};
use super::shaders::{self, Batch, Frame, Viewer, gbuffer, lighting, shadow, tonemap};
use bloom::Bloom;
use culling::Culling;
pub use pipelines::Pipelines;
use scene::Scene;
use targets::Targets;

/// The scene is drawn this many times as wide and as high as it is shown, to smooth its edges.
const SUPERSAMPLING: u32 = 2;

pub struct Renderer {
    pub scene: Scene,
    grading: tonemap::Grading,
    pub camera: Culling,
    sun: Culling,
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    frame: UniformBuffer<Frame>,
    targets: Targets,
    bloom: Bloom,
    /// Every pipeline takes this one.
    shared: shaders::host::BindGroup0,
    shadow_group: shadow::host::BindGroup1,
    gbuffer_group: gbuffer::host::BindGroup1,
    lighting_group: lighting::host::BindGroup1,
    tonemap_group: tonemap::host::BindGroup1,
    shadow_push: shadow::host::PushConstants,
    gbuffer_push: gbuffer::host::PushConstants,
    tonemap_push: tonemap::host::PushConstants,
}

impl Renderer {
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Self {
        let Gpu { device, queue } = gpu;
        let scene = Scene::new();
        let targets = Targets::new(device, size.map(|side| side * SUPERSAMPLING));
        let bloom = Bloom::new(device, &targets.radiance);
        let camera = Culling::new(gpu, &scene, Viewer::Camera);
        let sun = Culling::new(gpu, &scene, Viewer::Sun);
        let frame = UniformBuffer::new(device, &Frame::default());
        let buffer = |contents, usage| {
            device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
        };
        let linear = wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        };
        let nearer =
            wgpu::SamplerDescriptor { compare: Some(wgpu::CompareFunction::Less), ..linear };

        let shared = shaders::host::Group0 {
            frame: &frame,
            instances: &StorageBuffer::new(device, &scene.instances),
            lights: &StorageBuffer::new(device, &scene.lights),
            bilinear: &FilteringSampler::new(device, &linear),
        };
        let lighting_group = lighting::host::Group1 {
            color_roughness: &targets.color_roughness,
            normal_glow: &targets.normal_glow,
            depth: &targets.depth,
            shadow_map: &targets.shadow_map,
            is_nearer: &ComparisonSampler::new(device, &nearer),
            radiance: &targets.radiance,
        };
        let tonemap_group =
            tonemap::host::Group1 { radiance: &targets.radiance, bloom: &bloom.result };
        Renderer {
            shared: shared.build(device),
            shadow_group: shadow::host::Group1 { visible: &sun.visible }.build(device),
            gbuffer_group: gbuffer::host::Group1 { visible: &camera.visible }.build(device),
            lighting_group: lighting_group.build(device),
            tonemap_group: tonemap_group.build(device),
            shadow_push: shadow::host::PushConstants::new(device, queue),
            gbuffer_push: gbuffer::host::PushConstants::new(device, queue),
            tonemap_push: tonemap::host::PushConstants::new(device, queue),
            vertices: buffer(cast_slice(&scene.meshes.vertices), wgpu::BufferUsages::VERTEX),
            indices: buffer(cast_slice(&scene.meshes.indices), wgpu::BufferUsages::INDEX),
            grading: tonemap::Grading { exposure: 0.9, bloom: 0.09 },
            scene,
            camera,
            sun,
            frame,
            targets,
            bloom,
        }
    }

    /// Draws one frame without a window.
    pub fn picture(&self, gpu: &Gpu, size: [u32; 2]) -> Result<Picture> {
        let format = wgpu::TextureFormat::Rgba8UnormSrgb;
        let target = gpu.texture(size, format, wgpu::TextureUsages::RENDER_ATTACHMENT);
        self.draw(gpu, &Pipelines::new(&gpu.device, format), &target);
        gpu.download(&target)
    }

    pub fn draw(&self, gpu: &Gpu, pipelines: &Pipelines, target: &wgpu::TextureView) {
        let size = target.texture().size();
        self.frame.write(&gpu.queue, &self.scene.frame(size.width as f32 / size.height as f32));
        let mut encoder = gpu.device.create_command_encoder(&Default::default());

        let mut pass = encoder.begin_compute_pass(&Default::default());
        for culling in [&self.camera, &self.sun] {
            culling.run(&gpu.queue, &mut pass, pipelines, &self.shared, &self.scene);
        }
        drop(pass);

        self.draw_shadow_map(&mut encoder, pipelines);
        self.draw_gbuffer(&mut encoder, pipelines);

        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipelines.lighting);
        lighting::host::set_bind_groups(&mut pass, &self.shared, &self.lighting_group);
        let size = self.targets.radiance.raw().texture().size();
        targets::cover(&mut pass, size, lighting::WORKGROUP_SIZE);
        self.bloom.run(&mut pass, pipelines, &self.shared);
        drop(pass);

        let mut pass = targets::begin_pass(&mut encoder, &[target], None);
        pass.set_pipeline(&pipelines.tonemap);
        tonemap::host::set_bind_groups(&mut pass, &self.shared, &self.tonemap_group);
        self.tonemap_push.set(&mut pass, &self.grading);
        pass.draw(0..3, 0..1);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }

    fn draw_shadow_map(&self, encoder: &mut wgpu::CommandEncoder, pipelines: &Pipelines) {
        let mut pass = targets::begin_pass(encoder, &[], Some(&self.targets.shadow_map));
        self.set_meshes(&mut pass);
        pass.set_pipeline(&pipelines.shadow);
        shadow::host::set_bind_groups(&mut pass, &self.shared, &self.shadow_group);
        for (batch, draw) in self.scene.draws.iter().enumerate() {
            self.shadow_push.set(&mut pass, &Batch::new(draw.list_start));
            self.sun.draw(&mut pass, batch);
        }
    }

    fn draw_gbuffer(&self, encoder: &mut wgpu::CommandEncoder, pipelines: &Pipelines) {
        let Targets { color_roughness, normal_glow, depth, .. } = &self.targets;
        let colors = [color_roughness.raw(), normal_glow.raw()];
        let mut pass = targets::begin_pass(encoder, &colors, Some(depth));
        self.set_meshes(&mut pass);
        gbuffer::host::set_bind_groups(&mut pass, &self.shared, &self.gbuffer_group);
        for (batch, draw) in self.scene.draws.iter().enumerate() {
            pass.set_pipeline(&pipelines.gbuffer[self.scene.materials[batch].index()]);
            self.gbuffer_push.set(&mut pass, &Batch::new(draw.list_start));
            self.camera.draw(&mut pass, batch);
        }
    }

    fn set_meshes(&self, pass: &mut wgpu::RenderPass) {
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
    }
}
