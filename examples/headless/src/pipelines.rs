//! Pipelines with the plainest state. Their descriptors change with most releases of wgpu.

pub const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// The stages of a render pipeline, and what they read.
pub struct Shaders<'a> {
    pub module: &'a wgpu::ShaderModule,
    pub vertex: &'a str,
    pub fragment: &'a str,
    pub layout: &'a wgpu::BindGroupLayout,
    pub buffers: &'a [wgpu::VertexBufferLayout<'a>],
}

impl Shaders<'_> {
    /// Draws opaque triangles, against a depth buffer of the format [`DEPTH`] if `depth_test`.
    pub fn pipeline(
        &self,
        device: &wgpu::Device,
        color: wgpu::TextureFormat,
        depth_test: bool,
    ) -> wgpu::RenderPipeline {
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&pipeline_layout(device, std::slice::from_ref(self.layout), 0)),
            vertex: wgpu::VertexState {
                module: self.module,
                entry_point: Some(self.vertex),
                compilation_options: Default::default(),
                buffers: &self.buffers.iter().cloned().map(Some).collect::<Vec<_>>(),
            },
            fragment: Some(wgpu::FragmentState {
                module: self.module,
                entry_point: Some(self.fragment),
                compilation_options: Default::default(),
                targets: &[Some(color.into())],
            }),
            primitive: Default::default(),
            depth_stencil: depth_test.then(|| wgpu::DepthStencilState {
                format: DEPTH,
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

/// Runs the one compute shader of `module`.
pub fn compute_pipeline(
    device: &wgpu::Device,
    module: &wgpu::ShaderModule,
    layouts: &[wgpu::BindGroupLayout],
    immediate_size: u32,
    constants: &[(&str, f64)],
) -> wgpu::ComputePipeline {
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: Some(&pipeline_layout(device, layouts, immediate_size)),
        module,
        entry_point: None,
        compilation_options: wgpu::PipelineCompilationOptions { constants, ..Default::default() },
        cache: None,
    })
}

fn pipeline_layout(
    device: &wgpu::Device,
    layouts: &[wgpu::BindGroupLayout],
    immediate_size: u32,
) -> wgpu::PipelineLayout {
    device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: None,
        bind_group_layouts: &layouts.iter().map(Some).collect::<Vec<_>>(),
        immediate_size,
    })
}
