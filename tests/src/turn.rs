//! One test's turn at the device: a command buffer, and objects that live until the turn ends.

use std::sync::{Mutex, MutexGuard, PoisonError};

use ash::vk;

use crate::gpu::{COMPLAINTS, Gpu};

type Cleanup = Box<dyn FnOnce(&ash::Device)>;

/// Holds the device. Tests take turns, so that a validation error fails the test that caused it.
pub struct Turn {
    pub gpu: &'static Gpu,
    /// Always recording.
    pub commands: vk::CommandBuffer,
    cleanups: Vec<Cleanup>,
    _lock: MutexGuard<'static, ()>,
}

/// A mapped buffer with every usage. It is valid while its turn lasts.
#[derive(Clone, Copy)]
pub struct Buffer {
    pub handle: vk::Buffer,
    /// A multiple of 256.
    pub address: vk::DeviceAddress,
    pub size: usize,
    mapped: *mut u8,
}

impl Turn {
    /// Waits for the device.
    pub fn start() -> Turn {
        Turn::on(Gpu::get)
    }

    /// The same on another device, whose making is validated too. It needs `synchronization2` and
    /// `buffer_device_address`.
    pub fn on(gpu: impl FnOnce() -> &'static Gpu) -> Turn {
        static TURN: Mutex<()> = Mutex::new(());
        let _lock = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        COMPLAINTS.lock().unwrap().clear();
        let gpu = gpu();
        let info = vk::CommandPoolCreateInfo::default()
            .flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER)
            .queue_family_index(gpu.queue_family);
        unsafe {
            let pool = gpu.device.create_command_pool(&info, None).unwrap();
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool);
            let commands = gpu.device.allocate_command_buffers(&info.command_buffer_count(1));
            let commands = commands.unwrap()[0];
            gpu.device.begin_command_buffer(commands, &Default::default()).unwrap();
            let mut turn = Turn { gpu, commands, cleanups: Vec::new(), _lock };
            turn.defer(move |device| device.destroy_command_pool(pool, None));
            turn
        }
    }

    /// Runs `cleanup` when the turn ends, before those deferred earlier.
    pub fn defer(&mut self, cleanup: impl FnOnce(&ash::Device) + 'static) {
        self.cleanups.push(Box::new(cleanup));
    }

    /// Makes a buffer that holds `bytes`.
    pub fn buffer(&mut self, bytes: &[u8]) -> Buffer {
        use vk::BufferUsageFlags as Usage;
        let device = &self.gpu.device;
        // The core usages, from TRANSFER_SRC to INDIRECT_BUFFER.
        let mut usage = Usage::from_raw(0x1ff) | Usage::SHADER_DEVICE_ADDRESS;
        if self.gpu.has(ash::khr::ray_tracing_pipeline::NAME) {
            usage |= Usage::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR
                | Usage::ACCELERATION_STRUCTURE_STORAGE_KHR
                | Usage::SHADER_BINDING_TABLE_KHR;
        }
        let info = vk::BufferCreateInfo::default().size(bytes.len().max(4) as u64).usage(usage);
        let visible =
            vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        unsafe {
            let handle = device.create_buffer(&info, None).unwrap();
            let memory = self.allocate(device.get_buffer_memory_requirements(handle), visible);
            self.defer(move |device| device.destroy_buffer(handle, None));
            device.bind_buffer_memory(handle, memory, 0).unwrap();
            let mapped = device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default());
            let mapped = mapped.unwrap().cast::<u8>();
            mapped.copy_from(bytes.as_ptr(), bytes.len());
            let info = vk::BufferDeviceAddressInfo::default().buffer(handle);
            let address = device.get_buffer_device_address(&info);
            Buffer { handle, address, size: bytes.len(), mapped }
        }
    }

    /// What one of this turn's buffers holds now.
    pub fn read(&self, buffer: Buffer) -> Vec<u8> {
        // SAFETY: the mapping lasts as long as the turn, and the queue is idle between calls.
        unsafe { std::slice::from_raw_parts(buffer.mapped, buffer.size).to_vec() }
    }

    pub(crate) fn allocate(
        &mut self,
        needs: vk::MemoryRequirements,
        flags: vk::MemoryPropertyFlags,
    ) -> vk::DeviceMemory {
        let gpu = self.gpu;
        let offered = unsafe { gpu.instance.get_physical_device_memory_properties(gpu.physical) };
        let suits = |&index: &u32| {
            needs.memory_type_bits >> index & 1 == 1
                && offered.memory_types[index as usize].property_flags.contains(flags)
        };
        let suitable = (0..offered.memory_type_count).filter(suits);
        // A kernel that is timed should not be waiting for the bus.
        let is_remote = |&index: &u32| {
            let flags = offered.memory_types[index as usize].property_flags;
            !flags.contains(vk::MemoryPropertyFlags::DEVICE_LOCAL)
        };
        let mut addressable =
            vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let info = vk::MemoryAllocateInfo::default()
            .allocation_size(needs.size)
            .memory_type_index(suitable.min_by_key(is_remote).unwrap())
            .push_next(&mut addressable);
        let memory = unsafe { gpu.device.allocate_memory(&info, None).unwrap() };
        self.defer(move |device| unsafe { device.free_memory(memory, None) });
        memory
    }

    /// Makes all that was recorded visible to all that follows, the host included.
    pub fn barrier(&self) {
        let barriers = [vk::MemoryBarrier2::default()
            .src_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .src_access_mask(vk::AccessFlags2::MEMORY_WRITE)
            .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS | vk::PipelineStageFlags2::HOST)
            .dst_access_mask(vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE)];
        let dependency = vk::DependencyInfo::default().memory_barriers(&barriers);
        unsafe { self.gpu.device.cmd_pipeline_barrier2(self.commands, &dependency) };
    }

    /// Runs what was recorded, waits for it, and fails on any validation error.
    pub fn flush(&self) {
        let (device, commands) = (&self.gpu.device, [self.commands]);
        self.barrier();
        self.check();
        unsafe {
            device.end_command_buffer(self.commands).unwrap();
            let submit = vk::SubmitInfo::default().command_buffers(&commands);
            device.queue_submit(self.gpu.queue, &[submit], vk::Fence::null()).unwrap();
            device.queue_wait_idle(self.gpu.queue).unwrap();
            device.begin_command_buffer(self.commands, &Default::default()).unwrap();
        }
        self.check();
    }

    /// Fails if the validation layers have reported an error.
    pub fn check(&self) {
        let complaints = std::mem::take(&mut *COMPLAINTS.lock().unwrap());
        assert!(complaints.is_empty(), "the validation layers say:\n{}", complaints.join("\n"));
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        self.cleanups.drain(..).rev().for_each(|cleanup| cleanup(&self.gpu.device));
    }
}

/// Without the layers every other test would still pass, and prove less.
#[test]
fn the_validation_layers_report_a_misuse() {
    let mut turn = Turn::start();
    let info = vk::SamplerCreateInfo::default().min_lod(2.0).max_lod(1.0);
    let sampler = unsafe { turn.gpu.device.create_sampler(&info, None) }.unwrap();
    turn.defer(move |device| unsafe { device.destroy_sampler(sampler, None) });
    let complaints = COMPLAINTS.lock().unwrap().join("\n");
    assert!(complaints.contains("maxLod"), "the layers did not load. {}", crate::INSTALL);
}
