//! Draws one mesh with each variant of one shader, side by side.

mod knot;

use glam::{Mat4, Vec3, vec3};
use headless::{DEPTH, Gpu, Picture, Result, Shaders};
use include_hlsl::bytemuck::cast_slice;
use include_hlsl::include_hlsl;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

include_hlsl!(
    mod lit, "lit.hlsl", vert = "vs_main", frag = "ps_main", host = wgpu, math = glam,
    variants = { TEXTURED = [0, 1], SHININESS = [0, 48] },
);

const TILE: u32 = 256;
const COLOR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

fn main() -> Result<()> {
    let picture = render()?;
    check(&picture);
    picture.save("mesh.png")
}

fn scene() -> lit::Scene {
    let eye = vec3(0.0, 0.0, 6.0);
    lit::Scene {
        view_projection: glam::camera::rh::proj::directx::perspective(0.62, 1.0, 0.1, 20.0)
            * Mat4::from_translation(-eye),
        model: Mat4::from_rotation_x(-0.45) * Mat4::from_rotation_z(0.5),
        eye,
        lights: [
            lit::Light::new(vec3(-0.5, 0.8, 0.7).normalize(), vec3(1.0, 0.95, 0.85)),
            lit::Light::new(Vec3::X, vec3(0.1, 0.2, 0.5)),
        ],
        ..Default::default()
    }
}

fn render() -> Result<Picture> {
    let gpu = Gpu::open(lit::host::required_features())?;
    let device = &gpu.device;

    let (vertices, indices) = knot::mesh();
    let buffer = |contents, usage| {
        device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    };
    let vertex_buffer = buffer(cast_slice(&vertices), wgpu::BufferUsages::VERTEX);
    let index_buffer = buffer(cast_slice(&indices), wgpu::BufferUsages::INDEX);
    let albedo = gpu.texture([32, 32], COLOR, wgpu::TextureUsages::TEXTURE_BINDING);
    gpu.upload(&albedo, &knot::stripes(32));

    // All the variants share one layout, so they share the bind group too.
    let layout = lit::host::Group0::create_layout(device);
    let group = lit::host::Group0 {
        Scene: &lit::host::UniformBuffer::new(device, &scene()),
        albedo: &albedo,
        smooth: &device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::Repeat,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        }),
    };

    let size = [TILE * lit::Variant::ALL.len() as u32, TILE];
    let target = gpu.texture(size, COLOR, wgpu::TextureUsages::RENDER_ATTACHMENT);
    let depth = gpu.texture(size, DEPTH, wgpu::TextureUsages::RENDER_ATTACHMENT);
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = headless::render_pass(&mut encoder, &target, [0.01, 0.012, 0.02], Some(&depth));
    pass.set_bind_group(0, &group.create(device, &layout), &[]);
    pass.set_vertex_buffer(0, vertex_buffer.slice(..));
    pass.set_index_buffer(index_buffer.slice(..), wgpu::IndexFormat::Uint32);
    for variant in lit::Variant::ALL {
        let tile = TILE as f32;
        pass.set_viewport(tile * variant.index() as f32, 0.0, tile, tile, 0.0, 1.0);
        let shaders = Shaders {
            module: &lit::host::create_shader_module(device, variant),
            vertex: lit::entry_points::vs_main,
            fragment: lit::entry_points::ps_main,
            layout: &layout,
            buffers: &lit::host::VERTEX_BUFFERS,
        };
        pass.set_pipeline(&shaders.pipeline(device, COLOR, true));
        pass.draw_indexed(0..indices.len() as u32, 0, 0..1);
    }
    drop(pass);
    gpu.queue.submit([encoder.finish()]);
    gpu.download(&target)
}

/// Only the textured variants show orange, and only the shiny ones reach white.
fn check(picture: &Picture) {
    for variant in lit::Variant::ALL {
        let left = TILE * variant.index() as u32;
        let mut tile = (0..TILE * TILE).map(|at| picture.pixel(left + at % TILE, at / TILE));
        let orange = tile.clone().any(|[red, green, ..]| red > 200 && green < 100);
        let white = tile.any(|[red, ..]| red == 255);
        let shiny = variant.SHININESS == lit::variants::SHININESS::_48;
        assert_eq!((orange, white), (variant.TEXTURED, shiny), "{variant:?}");
    }
}

#[test]
fn each_variant_looks_as_it_should() {
    check(&render().unwrap());
}
