//! Something for rays to hit.

use ash::khr::acceleration_structure;
use ash::vk;

use crate::turn::{Buffer, Turn};

fn address(buffer: Buffer) -> vk::DeviceOrHostAddressConstKHR {
    vk::DeviceOrHostAddressConstKHR { device_address: buffer.address }
}

/// The instance 10, with hit group 0, has a triangle at z = 2 over x from 0 to 2, and another behind
/// it at z = 3. The instance 20, with hit group 1, has a box over x from 4 to 6.
pub fn build_scene(turn: &mut Turn) -> vk::AccelerationStructureKHR {
    use vk::{AccelerationStructureGeometryDataKHR as Data, GeometryTypeKHR as Kind};
    let corners = [2f32, 3.0].map(|z| [[0.0, 0.0, z], [2.0, 0.0, z], [0.0, 2.0, z]]);
    let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
        .vertex_format(vk::Format::R32G32B32_SFLOAT)
        .vertex_data(address(turn.buffer(bytemuck::bytes_of(&corners))))
        .vertex_stride(12)
        .max_vertex(5)
        .index_type(vk::IndexType::NONE_KHR);
    let bounds = turn.buffer(bytemuck::bytes_of(&[4f32, 0.0, 1.0, 6.0, 1.0, 2.0]));
    let aabbs =
        vk::AccelerationStructureGeometryAabbsDataKHR::default().data(address(bounds)).stride(24);
    let bottoms = [
        build(turn, Kind::TRIANGLES, Data { triangles }, 2).1,
        build(turn, Kind::AABBS, Data { aabbs }, 1).1,
    ];

    let mut words: Vec<u32> = Vec::new();
    for (index, bottom) in (0..).zip(bottoms) {
        words.extend((0..12).map(|at| if at % 5 == 0 { 1f32.to_bits() } else { 0 }));
        let (id, mask, hit_group) = (10 * (index + 1), 0xff << 24, index);
        words.extend([id | mask, hit_group, bottom as u32, (bottom >> 32) as u32]);
    }
    let instances = vk::AccelerationStructureGeometryInstancesDataKHR::default()
        .data(address(turn.buffer(bytemuck::cast_slice(&words))));
    build(turn, Kind::INSTANCES, Data { instances }, 2).0
}

/// Returns the structure and its address.
fn build(
    turn: &mut Turn,
    kind: vk::GeometryTypeKHR,
    data: vk::AccelerationStructureGeometryDataKHR,
    count: u32,
) -> (vk::AccelerationStructureKHR, u64) {
    let api = acceleration_structure::Device::new(&turn.gpu.instance, &turn.gpu.device);
    let level = match kind {
        vk::GeometryTypeKHR::INSTANCES => vk::AccelerationStructureTypeKHR::TOP_LEVEL,
        _ => vk::AccelerationStructureTypeKHR::BOTTOM_LEVEL,
    };
    let geometries =
        [vk::AccelerationStructureGeometryKHR::default().geometry_type(kind).geometry(data)];
    let info =
        vk::AccelerationStructureBuildGeometryInfoKHR::default().ty(level).geometries(&geometries);
    let mut sizes = vk::AccelerationStructureBuildSizesInfoKHR::default();
    unsafe {
        let on_device = vk::AccelerationStructureBuildTypeKHR::DEVICE;
        api.get_acceleration_structure_build_sizes(on_device, &info, &[count], &mut sizes);
        let storage = turn.buffer(&vec![0; sizes.acceleration_structure_size as usize]);
        let scratch = turn.buffer(&vec![0; sizes.build_scratch_size as usize]);
        let create = vk::AccelerationStructureCreateInfoKHR::default()
            .ty(level)
            .buffer(storage.handle)
            .size(sizes.acceleration_structure_size);
        let handle = api.create_acceleration_structure(&create, None).unwrap();
        let info = info
            .dst_acceleration_structure(handle)
            .scratch_data(vk::DeviceOrHostAddressKHR { device_address: scratch.address });
        let range = vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(count);
        api.cmd_build_acceleration_structures(turn.commands, &[info], &[&[range]]);
        turn.flush();
        let query = vk::AccelerationStructureDeviceAddressInfoKHR::default();
        let address =
            api.get_acceleration_structure_device_address(&query.acceleration_structure(handle));
        turn.defer(move |_| api.destroy_acceleration_structure(handle, None));
        (handle, address)
    }
}
