//! What one viewer sees: lists of instances, and the indirect draws that count them.

use headless::Gpu;

use super::shaders::host::{BindGroup0, StorageBuffer};
use super::shaders::{Draw, Viewer, cull};
use super::{Pipelines, Scene};

pub struct Culling {
    pub draws: StorageBuffer<Draw>,
    pub visible: StorageBuffer<u32>,
    viewer: Viewer,
    group: cull::host::BindGroup1,
    push: cull::host::PushConstants,
}

impl Culling {
    pub fn new(Gpu { device, queue }: &Gpu, scene: &Scene, viewer: Viewer) -> Self {
        let draws = StorageBuffer::with_usage(device, &scene.draws, wgpu::BufferUsages::INDIRECT);
        let visible = StorageBuffer::zeroed(device, scene.instances.len());
        let group = cull::host::Group1 { draws: &draws, visible: &visible }.build(device);
        let push = cull::host::PushConstants::new(device, queue);
        Culling { draws, visible, viewer, group, push }
    }

    pub fn run(
        &self,
        queue: &wgpu::Queue,
        pass: &mut wgpu::ComputePass,
        pipelines: &Pipelines,
        shared: &BindGroup0,
        scene: &Scene,
    ) {
        // The scene's draws have no instances.
        self.draws.write(queue, 0, &scene.draws);
        pass.set_pipeline(&pipelines.cull);
        cull::host::set_bind_groups(pass, shared, &self.group);
        self.push.set(pass, &cull::Culling { viewer: self.viewer });
        let instances = scene.instances.len() as u32;
        pass.dispatch_workgroups(instances.div_ceil(cull::WORKGROUP_SIZE[0]), 1, 1);
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, batch: usize) {
        pass.draw_indexed_indirect(self.draws.raw(), (batch * size_of::<Draw>()) as u64);
    }
}
