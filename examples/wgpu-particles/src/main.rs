//! A fountain. Each step consumes the living particles and appends the survivors to a second
//! buffer, whose counter then drives an indirect draw.

use headless::{Gpu, Picture, Result};
use include_hlsl::include_hlsl;

include_hlsl!(mod simulate, "simulate.comp", host = wgpu);
include_hlsl!(
    mod draw, "draw.hlsl", vert = "vs_main", frag = "ps_main", host = wgpu,
    types = { Particle = simulate::Particle },
);

use simulate::constants::{BIRTHS_PER_STEP, LIFETIME};
use simulate::host::{CountedBuffer, StorageBuffer, UniformBuffer};

const CAPACITY: u32 = BIRTHS_PER_STEP * LIFETIME;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

struct Fountain {
    particles: CountedBuffer<simulate::Particle>,
    draw_arguments: StorageBuffer<u32>,
}

fn main() -> Result<()> {
    run()?.save("particles.png")
}

fn run() -> Result<Picture> {
    let gpu = Gpu::open(simulate::host::required_features() | draw::host::required_features())?;
    let fountain = simulate(&gpu, LIFETIME + 30);

    // Births and deaths balance by now, and each age has one step's births.
    let alive = gpu.wait(fountain.particles.read_counter(&gpu.device, &gpu.queue))?;
    assert_eq!(alive, CAPACITY);
    let particles = gpu.wait(fountain.particles.read(&gpu.device, &gpu.queue))?;
    let oldest = particles.iter().filter(|particle| particle.age == LIFETIME - 1);
    assert_eq!(oldest.count(), BIRTHS_PER_STEP as usize);

    let picture = draw(&gpu, &fountain)?;
    assert_eq!(picture.pixel(256, 465), [255; 4], "the nozzle glows white");
    assert!(picture.pixel(4, 4)[0] < 32, "the corner is dark");
    Ok(picture)
}

fn simulate(Gpu { device, queue }: &Gpu, steps: u32) -> Fountain {
    let layout = simulate::host::Group0::create_layout(device);
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&layout)],
            ..Default::default()
        })),
        module: &simulate::host::create_shader_module(device),
        entry_point: Some(simulate::ENTRY_POINT),
        compilation_options: Default::default(),
        cache: None,
    });

    let step = UniformBuffer::new(device, &simulate::Step::default());
    let draw_arguments =
        StorageBuffer::with_usage(device, &[4, 0, 0, 0], wgpu::BufferUsages::INDIRECT);
    let mut previous = CountedBuffer::with_capacity(device, CAPACITY as usize);
    let mut next = CountedBuffer::with_capacity(device, CAPACITY as usize);
    for index in 0..steps {
        step.write(queue, &simulate::Step::new([0.0, -2.9], 1.0 / 60.0, index));
        let group = simulate::host::Group0 {
            Step: &step,
            draw_arguments: &draw_arguments,
            previous: &previous,
            next: &next,
        };

        let mut encoder = device.create_command_encoder(&Default::default());
        next.reset_counter(&mut encoder);
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group.create(device, &layout), &[]);
        pass.dispatch_workgroups(CAPACITY.div_ceil(simulate::WORKGROUP_SIZE[0]), 1, 1);
        drop(pass);
        next.copy_counter(&mut encoder, &draw_arguments, 1);
        queue.submit([encoder.finish()]);
        std::mem::swap(&mut previous, &mut next);
    }
    Fountain { particles: previous, draw_arguments }
}

fn draw(gpu: &Gpu, fountain: &Fountain) -> Result<Picture> {
    let device = &gpu.device;
    let layout = draw::host::Group0::create_layout(device);
    let module = draw::host::create_shader_module(device);
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&layout)],
            ..Default::default()
        })),
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: Some(draw::entry_points::vs_main),
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: Some(draw::entry_points::ps_main),
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState {
                blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                ..FORMAT.into()
            })],
        }),
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });

    // The simulation's buffer fits here because both shaders use one `Particle`.
    let group = draw::host::Group0 { particles: &fountain.particles };
    let target = gpu.texture([512, 512], FORMAT, wgpu::TextureUsages::RENDER_ATTACHMENT);
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = headless::render_pass(&mut encoder, &target, [0.002, 0.003, 0.008], None);
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group.create(device, &layout), &[]);
    pass.draw_indirect(fountain.draw_arguments.raw(), 0);
    drop(pass);
    gpu.queue.submit([encoder.finish()]);
    gpu.download(&target)
}

#[test]
fn the_fountain_is_right() {
    run().unwrap();
}
