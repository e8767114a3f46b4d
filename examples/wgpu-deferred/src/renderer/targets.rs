//! The textures between the passes. Each view's type says where it may be bound.

use include_hlsl::image::{D2, Depth32Float, Format, Rgba8UnormSrgb, Rgba16Float};
use wgpu::TextureUsages;

use super::shaders::constants::SHADOW_SIZE;
use super::shaders::host::View;

pub type Color = View<D2, Rgba8UnormSrgb>;
pub type Hdr = View<D2, Rgba16Float>;
pub type Depth = View<D2, Depth32Float>;

pub struct Targets {
    pub shadow_map: Depth,
    pub color_roughness: Color,
    pub normal_glow: Hdr,
    pub depth: Depth,
    pub radiance: Hdr,
}

impl Targets {
    pub fn new(device: &wgpu::Device, size: [u32; 2]) -> Self {
        let drawn = TextureUsages::RENDER_ATTACHMENT;
        Targets {
            shadow_map: view(device, "shadow map", [SHADOW_SIZE; 2], drawn),
            color_roughness: view(device, "color and roughness", size, drawn),
            normal_glow: view(device, "normal and glow", size, drawn),
            depth: view(device, "depth", size, drawn),
            radiance: view(device, "radiance", size, TextureUsages::STORAGE_BINDING),
        }
    }
}

fn view<F: Format>(
    device: &wgpu::Device,
    label: &str,
    [width, height]: [u32; 2],
    usage: TextureUsages,
) -> View<D2, F> {
    let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
    View::new(&texture(device, label, View::<D2, F>::FORMAT, size, 1, usage))
}

pub fn texture(
    device: &wgpu::Device,
    label: &str,
    format: wgpu::TextureFormat,
    size: wgpu::Extent3d,
    mip_level_count: u32,
    usage: TextureUsages,
) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some(label),
        size,
        mip_level_count,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}

/// Begins a pass that clears all that it draws to.
pub fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    colors: &[&wgpu::TextureView],
    depth: Option<&Depth>,
) -> wgpu::RenderPass<'a> {
    let color = |&view| wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &Vec::from_iter(colors.iter().map(color).map(Some)),
        depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view: view.raw(),
            depth_ops: Some(wgpu::Operations {
                load: wgpu::LoadOp::Clear(1.0),
                ..Default::default()
            }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

/// Dispatches a thread for each texel.
pub fn cover(pass: &mut wgpu::ComputePass, size: wgpu::Extent3d, [x, y, _]: [u32; 3]) {
    pass.dispatch_workgroups(size.width.div_ceil(x), size.height.div_ceil(y), 1);
}
