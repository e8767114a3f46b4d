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
    let vulkan = Vulkan::open()?;
    println!("validation layers: {}", if vulkan.is_validated { "on" } else { "not installed" });
    let pixels: Vec<u8> = run(vulkan)?.into_iter().flat_map(shade).collect();
    let mut encoder = png::Encoder::new(File::create("attractor.png")?, SIZE, SIZE);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(&pixels)?;
    println!("wrote attractor.png");
    Ok(())
}

fn run(mut vulkan: Vulkan) -> Result<Vec<u32>> {
    let (hits, totals) = (vulkan.zeroed::<u32>(CELLS)?, vulkan.zeroed::<attractor::Totals>(1)?);
    let set = host::Set0 {
        hits: host::storage_buffer(hits.handle, 0, CELLS),
        totals: host::storage_buffer(totals.handle, 0, 1),
    };
    let constants = attractor::SpecConstants { STEPS: 250 };
    // SAFETY: the buffers are this device's, and are as large as the descriptors say.
    unsafe { plot(&vulkan, &set, &constants, &attractor::Shape::new(-1.4, 1.6, 1.0, 0.7))? };

    // Without atomics, threads that land in one cell would lose counts.
    let (hits, totals) = (vulkan.read(&hits)?, vulkan.read(&totals)?[0]);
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
    let (device, compute) = (&vulkan.device, vk::PipelineBindPoint::COMPUTE);
    unsafe {
        let bindings = host::Set0::layout_bindings();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        let set_layouts = [device.create_descriptor_set_layout(&info, None)?];
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&set_layouts)
            .push_constant_ranges(&host::PUSH_CONSTANT_RANGES);
        let layout = device.create_pipeline_layout(&info, None)?;

        let module = device.create_shader_module(&host::shader_module_create_info(), None)?;
        let [stage] = host::stages(module);
        let specialization = host::specialization_info(constants);
        let info = vk::ComputePipelineCreateInfo::default()
            .layout(layout)
            .stage(stage.specialization_info(&specialization));
        let pipelines = device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
        let pipeline = pipelines.map_err(|(_, error)| error)?[0];

        let sizes = host::pool_sizes();
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        let pool = device.create_descriptor_pool(&info, None)?;
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool);
        let sets = device.allocate_descriptor_sets(&info.set_layouts(&set_layouts))?;
        device.update_descriptor_sets(&descriptors.writes(sets[0]), &[]);

        vulkan.submit(|commands| {
            let (block, stages) = (attractor::bindings::shape, vk::ShaderStageFlags::COMPUTE);
            device.cmd_bind_pipeline(commands, compute, pipeline);
            device.cmd_bind_descriptor_sets(commands, compute, layout, 0, &sets, &[]);
            device.cmd_push_constants(commands, layout, stages, block.offset, block.bytes(shape));
            device.cmd_dispatch(commands, ORBITS / attractor::WORKGROUP_SIZE[0], 1, 1);
        })?;

        device.destroy_descriptor_pool(pool, None);
        device.destroy_pipeline(pipeline, None);
        device.destroy_shader_module(module, None);
        device.destroy_pipeline_layout(layout, None);
        device.destroy_descriptor_set_layout(set_layouts[0], None);
    }
    Ok(())
}

#[test]
fn no_point_is_lost_and_the_layers_are_silent() {
    let vulkan = Vulkan::open().unwrap();
    assert!(
        vulkan.is_validated,
        "the validation layers did not load; `scripts/test` installs them"
    );
    run(vulkan).unwrap();
}
