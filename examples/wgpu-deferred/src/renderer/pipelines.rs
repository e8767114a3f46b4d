//! Every pipeline. Nothing else depends on the shaders' code, so they can be replaced at any time.

use std::collections::HashMap;

use include_hlsl::{Shader, Stage};

use super::shaders::{bloom, cull, gbuffer, lighting, shadow, tonemap};
use super::targets::{Color, Depth, Hdr};

pub struct Pipelines {
    pub cull: wgpu::ComputePipeline,
    pub shadow: wgpu::RenderPipeline,
    /// By variant.
    pub gbuffer: Vec<wgpu::RenderPipeline>,
    pub lighting: wgpu::ComputePipeline,
    /// By entry point.
    pub bloom: HashMap<&'static str, wgpu::ComputePipeline>,
    pub tonemap: wgpu::RenderPipeline,
}

/// What the render pipelines differ in.
struct Drawing<'a> {
    module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
    buffers: &'a [wgpu::VertexBufferLayout<'a>],
    colors: &'a [wgpu::TextureFormat],
    has_depth: bool,
}

impl Pipelines {
    /// `format` is that of the final picture.
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let shadow = Drawing {
            module: shadow::host::create_shader_module(device),
            layout: shadow::host::create_pipeline_layout(device),
            buffers: &shadow::host::VERTEX_BUFFERS,
            colors: &[],
            has_depth: true,
        };
        let gbuffer = |variant| Drawing {
            module: gbuffer::host::create_shader_module(device, variant),
            layout: gbuffer::host::create_pipeline_layout(device),
            buffers: &gbuffer::host::VERTEX_BUFFERS,
            colors: &[Color::FORMAT, Hdr::FORMAT],
            has_depth: true,
        };
        let tonemap = Drawing {
            module: tonemap::host::create_shader_module(device),
            layout: tonemap::host::create_pipeline_layout(device),
            buffers: &[],
            colors: &[format],
            has_depth: false,
        };
        let kernels = bloom::Shader.entry_points().iter().map(|entry| entry.name());
        Pipelines {
            cull: cull::host::create_compute_pipeline(device),
            shadow: shadow.pipeline(device, shadow::Shader),
            gbuffer: gbuffer::Variant::ALL.map(|it| gbuffer(it).pipeline(device, it)).into(),
            lighting: lighting::host::create_compute_pipeline(device),
            bloom: kernels
                .map(|it| (it, bloom::host::create_compute_pipeline(device, it)))
                .collect(),
            tonemap: tonemap.pipeline(device, tonemap::Shader),
        }
    }
}

impl Drawing<'_> {
    fn pipeline<S: Shader>(&self, device: &wgpu::Device, shader: S) -> wgpu::RenderPipeline {
        let has_pixel_shader = shader.entry_points().iter().any(|it| it.stage() == Stage::Pixel);
        let targets = Vec::from_iter(self.colors.iter().map(|&format| Some(format.into())));
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(S::NAME),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &Vec::from_iter(self.buffers.iter().cloned().map(Some)),
            },
            fragment: has_pixel_shader.then(|| wgpu::FragmentState {
                module: &self.module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &targets,
            }),
            primitive: Default::default(),
            depth_stencil: self.has_depth.then(|| wgpu::DepthStencilState {
                format: Depth::FORMAT,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Less),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}
