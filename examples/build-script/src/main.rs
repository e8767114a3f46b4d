//! Runs a shader that build.rs compiled.

use headless::{Gpu, Picture, Result};

mod mandelbrot {
    include!(concat!(env!("OUT_DIR"), "/mandelbrot.rs"));
}

const SIZE: u32 = 512;

fn main() -> Result<()> {
    run()?.save("mandelbrot.png")
}

fn run() -> Result<Picture> {
    let gpu = Gpu::open(mandelbrot::host::required_features())?;
    let device = &gpu.device;
    let layouts = mandelbrot::host::create_bind_group_layouts(device);
    let module = mandelbrot::host::create_shader_module(device);
    let pipeline = headless::compute_pipeline(device, &module, &layouts, 0, &[]);

    let view = mandelbrot::View::new([-0.75, 0.0], 3.0 / SIZE as f32);
    let format = wgpu::TextureFormat::Rgba8Unorm;
    let target = gpu.texture([SIZE, SIZE], format, wgpu::TextureUsages::STORAGE_BINDING);
    let group = mandelbrot::host::Group0 {
        View: &mandelbrot::host::UniformBuffer::new(device, &view),
        picture: &target,
    };

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group.create(device, &layouts[0]), &[]);
    let [x, y, _] = mandelbrot::WORKGROUP_SIZE;
    pass.dispatch_workgroups(SIZE / x, SIZE / y, 1);
    drop(pass);
    gpu.queue.submit([encoder.finish()]);

    let picture = gpu.download(&target)?;
    let inside = picture.pixels.iter().filter(|&&pixel| pixel == [0, 0, 0, 255]).count();
    let area = inside as f32 * view.pixel_size.powi(2);
    assert!((area - 1.51).abs() < 0.03, "the set's area is about 1.51, not {area}");
    Ok(picture)
}

#[test]
fn the_set_has_its_known_area() {
    run().unwrap();
}
