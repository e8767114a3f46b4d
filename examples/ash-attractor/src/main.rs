//! Counts with atomics where millions of points land, and draws the counts.

mod vulkan;

use std::fs::File;

use ash::vk;
use include_hlsl::include_hlsl;

use vulkan::{Result, Vulkan};

include_hlsl!(mod attractor, "attractor.comp", host = ash);

use attractor::constants::SIZE;
use attractor::host;

const ORBITS: u32 = 16_384;
const CELLS: usize = (SIZE * SIZE) as usize;

fn main() -> Result<()> {
    let shade = |hits: u32| {
        let glow = 1.0 - (hits as f32 / -70.0).exp();
        [glow.powf(0.45), glow.powf(0.8), glow.powf(1.6) * 0.8 + 0.06].map(|c| (c * 255.0) as u8)
    };
    let vulkan = Vulkan::open(host::DeviceSetup::new(host::REQUIREMENTS))?;
    println!("validation layers: {}", if vulkan.is_validated { "on" } else { "not installed" });
    let pixels: Vec<u8> = run(vulkan)?.into_iter().flat_map(shade).collect();
    let mut encoder = png::Encoder::new(File::create("attractor.png")?, SIZE, SIZE);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(&pixels)?;
    println!("wrote attractor.png");
    Ok(())
}

fn run(mut vulkan: Vulkan) -> Result<Vec<u32>> {
    let hits = vulkan.zeroed::<u32>(CELLS)?;
    let totals = vulkan.zeroed::<attractor::Totals>(1)?;
    let set = host::Set0 {
        hits: host::storage_buffer(hits.handle, 0, CELLS),
        totals: host::storage_buffer(totals.handle, 0, 1),
    };
    let constants = attractor::SpecConstants { STEPS: 250 };
    // SAFETY: the buffers are this device's, and are as large as the descriptors say.
    unsafe { plot(&vulkan, &set, &constants, &attractor::Shape::new(-1.4, 1.6, 1.0, 0.7))? };

    // Without atomics, threads that land in one cell would lose counts.
    let hits = vulkan.read(&hits)?;
    let totals = vulkan.read(&totals)?[0];
    assert_eq!(totals.points, ORBITS * constants.STEPS);
    assert_eq!(totals.points, hits.iter().sum());
    assert_eq!(Some(&totals.peak), hits.iter().max());
    vulkan.close()?;
    Ok(hits)
}

unsafe fn plot(
    vulkan: &Vulkan,
    descriptors: &host::Set0,
    constants: &attractor::SpecConstants,
    shape: &attractor::Shape,
) -> Result<()> {
    let device = &vulkan.device;
    let options = host::LayoutOptions::default();
    let specialization = host::specialization_info(constants);
    unsafe {
        let layout = host::Layout::new(device, &options)?;
        let cache = vk::PipelineCache::null();
        let pipeline = layout.create_compute_pipeline(
            device,
            cache,
            host::stage::main,
            Some(&specialization),
        )?;

        let set_layout = host::SetLayout::new(device, &options)?;
        let pool = set_layout.create_pool(device, 1)?;
        let set = set_layout.allocate(device, pool)?;
        set.update(device, descriptors);

        vulkan.submit(|commands| {
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, pipeline);
            set.bind(device, commands, &layout);
            layout.set_push_constants(device, commands, shape);
            device.cmd_dispatch(commands, ORBITS / attractor::WORKGROUP_SIZE[0], 1, 1);
        })?;

        device.destroy_descriptor_pool(pool, None);
        set_layout.destroy(device);
        device.destroy_pipeline(pipeline, None);
        layout.destroy(device);
    }
    Ok(())
}

#[test]
fn no_point_is_lost_and_the_layers_are_silent() {
    let vulkan = Vulkan::open(host::DeviceSetup::new(host::REQUIREMENTS)).unwrap();
    assert!(
        vulkan.is_validated,
        "the validation layers did not load; `scripts/test` installs them"
    );
    run(vulkan).unwrap();
}
