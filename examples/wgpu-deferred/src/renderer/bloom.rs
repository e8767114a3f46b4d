//! The bloom's two chains of mip levels, and a dispatch for each level.

use super::Pipelines;
use super::shaders::bloom::{self, entry_points};
use super::shaders::host::BindGroup0;
use super::targets::{self, Hdr};

const MAX_LEVELS: u32 = 7;

pub struct Bloom {
    pub result: Hdr,
    steps: Vec<Step>,
}

struct Step {
    kernel: &'static str,
    group: bloom::host::BindGroup1,
    size: wgpu::Extent3d,
}

impl Bloom {
    pub fn new(device: &wgpu::Device, radiance: &Hdr) -> Self {
        let size_at = |level| {
            radiance.raw().texture().size().mip_level_size(level + 1, wgpu::TextureDimension::D2)
        };
        let levels = size_at(0).max_mips(wgpu::TextureDimension::D2).min(MAX_LEVELS);
        let [down, up] = ["bloom, down", "bloom, up"].map(|label| {
            let usage = wgpu::TextureUsages::STORAGE_BINDING;
            let texture = targets::texture(device, label, Hdr::FORMAT, size_at(0), levels, usage);
            Vec::from_iter((0..levels).map(|level| Hdr::mip(&texture, level)))
        });

        let mut steps = Vec::new();
        let mut source = radiance;
        for (level, result) in down.iter().enumerate() {
            let kernel = if level == 0 { entry_points::Prefilter } else { entry_points::Down };
            let group = bloom::host::Group1 { source, detail: source, result }.build(device);
            steps.push(Step { kernel, group, size: size_at(level as u32) });
            source = result;
        }
        for (level, (result, detail)) in up.iter().zip(&down).enumerate().rev().skip(1) {
            let group = bloom::host::Group1 { source, detail, result }.build(device);
            steps.push(Step { kernel: entry_points::Up, group, size: size_at(level as u32) });
            source = result;
        }
        Bloom { result: source.clone(), steps }
    }

    pub fn run(&self, pass: &mut wgpu::ComputePass, pipelines: &Pipelines, shared: &BindGroup0) {
        for step in &self.steps {
            pass.set_pipeline(&pipelines.bloom[step.kernel]);
            bloom::host::set_bind_groups(pass, shared, &step.group);
            targets::cover(pass, step.size, bloom::WORKGROUP_SIZE);
        }
    }
}
