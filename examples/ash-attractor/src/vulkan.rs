//! The least Vulkan that runs a compute job.

use std::error::Error;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicBool, Ordering};

use ash::ext::debug_utils;
use ash::vk;
use include_hlsl::bytemuck::Pod;

use crate::attractor::host::DeviceSetup;

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

static LAYERS_COMPLAINED: AtomicBool = AtomicBool::new(false);

pub struct Vulkan {
    pub device: ash::Device,
    /// Whether the validation layers are on.
    pub is_validated: bool,
    entry: ash::Entry,
    instance: ash::Instance,
    messenger: vk::DebugUtilsMessengerEXT,
    physical: vk::PhysicalDevice,
    queue_family: u32,
    buffers: Vec<(vk::Buffer, vk::DeviceMemory)>,
}

/// A storage buffer of `T`s that the host can map.
pub struct Buffer<T> {
    pub handle: vk::Buffer,
    memory: vk::DeviceMemory,
    len: usize,
    element: PhantomData<T>,
}

impl Vulkan {
    /// Opens the first device, under the validation layers if they are installed.
    pub fn open(mut setup: DeviceSetup) -> Result<Vulkan> {
        use vk::DebugUtilsMessageSeverityFlagsEXT as Severity;
        const NO_DRIVER: &str = "no Vulkan driver; without a GPU, install mesa-vulkan-drivers";
        let application = vk::ApplicationInfo::default().api_version(setup.api_version());
        let extensions = [debug_utils::NAME.as_ptr()];
        let layers = [c"VK_LAYER_KHRONOS_validation".as_ptr()];
        let info = vk::InstanceCreateInfo::default()
            .application_info(&application)
            .enabled_extension_names(&extensions);
        let messenger = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
            .pfn_user_callback(Some(complain));
        unsafe {
            let entry = ash::Entry::load().map_err(|_| NO_DRIVER)?;
            let validated = entry.create_instance(&info.enabled_layer_names(&layers), None);
            let is_validated = validated.is_ok();
            let instance = validated.or_else(|_| entry.create_instance(&info, None));
            let instance = instance.map_err(|_| NO_DRIVER)?;
            let debug = debug_utils::Instance::new(&entry, &instance);
            let messenger = debug.create_debug_utils_messenger(&messenger, None)?;

            let physical = *instance.enumerate_physical_devices()?.first().ok_or(NO_DRIVER)?;
            let missing = setup.missing(&instance, physical)?;
            if !missing.is_empty() {
                return Err(format!("the device lacks {}", missing.join(", ")).into());
            }
            let families = instance.get_physical_device_queue_family_properties(physical);
            let family =
                families.iter().position(|f| f.queue_flags.contains(vk::QueueFlags::COMPUTE));
            let queue_family = family.ok_or("the device cannot compute")? as u32;
            let queue = vk::DeviceQueueCreateInfo::default().queue_family_index(queue_family);
            let queues = [queue.queue_priorities(&[1.0])];
            let info = setup.create_info().queue_create_infos(&queues);
            let device = instance.create_device(physical, &info, None)?;
            Ok(Vulkan {
                device,
                is_validated,
                entry,
                instance,
                messenger,
                physical,
                queue_family,
                buffers: Vec::new(),
            })
        }
    }

    pub fn zeroed<T: Pod>(&mut self, len: usize) -> Result<Buffer<T>> {
        let device = &self.device;
        let info = vk::BufferCreateInfo::default()
            .size((len * size_of::<T>()) as u64)
            .usage(vk::BufferUsageFlags::STORAGE_BUFFER);
        let visible =
            vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        unsafe {
            let handle = device.create_buffer(&info, None)?;
            let needs = device.get_buffer_memory_requirements(handle);
            let offered = self.instance.get_physical_device_memory_properties(self.physical);
            let suitable = (0..offered.memory_type_count).find(|&index| {
                needs.memory_type_bits >> index & 1 == 1
                    && offered.memory_types[index as usize].property_flags.contains(visible)
            });
            let info = vk::MemoryAllocateInfo::default()
                .allocation_size(needs.size)
                .memory_type_index(suitable.ok_or("no memory that the host can map")?);
            let memory = device.allocate_memory(&info, None)?;
            self.buffers.push((handle, memory));
            device.bind_buffer_memory(handle, memory, 0)?;
            let mapped = device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?;
            mapped.cast::<T>().write_bytes(0, len);
            device.unmap_memory(memory);
            Ok(Buffer { handle, memory, len, element: PhantomData })
        }
    }

    pub fn read<T: Pod>(&self, buffer: &Buffer<T>) -> Result<Vec<T>> {
        unsafe {
            let mapped =
                self.device.map_memory(buffer.memory, 0, vk::WHOLE_SIZE, Default::default())?;
            let elements = std::slice::from_raw_parts(mapped.cast(), buffer.len).to_vec();
            self.device.unmap_memory(buffer.memory);
            Ok(elements)
        }
    }

    /// Records compute work, runs it, and waits until the host can read what it wrote.
    pub fn submit(&self, record: impl FnOnce(vk::CommandBuffer)) -> Result<()> {
        use vk::PipelineStageFlags as Stage;
        let device = &self.device;
        let barriers = [vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::SHADER_WRITE)
            .dst_access_mask(vk::AccessFlags::HOST_READ)];
        unsafe {
            let info = vk::CommandPoolCreateInfo::default().queue_family_index(self.queue_family);
            let pool = device.create_command_pool(&info, None)?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool);
            let commands = device.allocate_command_buffers(&info.command_buffer_count(1))?;
            device.begin_command_buffer(commands[0], &Default::default())?;
            record(commands[0]);
            device.cmd_pipeline_barrier(
                commands[0],
                Stage::COMPUTE_SHADER,
                Stage::HOST,
                Default::default(),
                &barriers,
                &[],
                &[],
            );
            device.end_command_buffer(commands[0])?;

            let queue = device.get_device_queue(self.queue_family, 0);
            let submit = vk::SubmitInfo::default().command_buffers(&commands);
            device.queue_submit(queue, &[submit], vk::Fence::null())?;
            device.queue_wait_idle(queue)?;
            device.destroy_command_pool(pool, None);
        }
        Ok(())
    }

    /// Destroys everything, and fails if the validation layers reported anything.
    pub fn close(self) -> Result<()> {
        unsafe {
            for (buffer, memory) in self.buffers {
                self.device.destroy_buffer(buffer, None);
                self.device.free_memory(memory, None);
            }
            self.device.destroy_device(None);
            let debug = debug_utils::Instance::new(&self.entry, &self.instance);
            debug.destroy_debug_utils_messenger(self.messenger, None);
            self.instance.destroy_instance(None);
        }
        match LAYERS_COMPLAINED.load(Ordering::Relaxed) {
            true => Err("the validation layers reported a problem".into()),
            false => Ok(()),
        }
    }
}

unsafe extern "system" fn complain(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT,
    _: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data.
    let message = unsafe { (*data).message_as_c_str() }.unwrap_or_default();
    eprintln!("{}", message.to_string_lossy());
    LAYERS_COMPLAINED.store(true, Ordering::Relaxed);
    vk::FALSE
}
