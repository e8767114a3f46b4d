//! The one Vulkan device of a test process, with every feature that it offers.

use std::ffi::{CStr, c_void};
use std::sync::{Mutex, OnceLock};

use ash::{ext, khr, vk};

use crate::INSTALL;

/// What the validation layers have reported since a turn last looked.
pub(crate) static COMPLAINTS: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// A device with one queue for graphics and compute.
pub struct Gpu {
    /// Keeps the loader open.
    pub entry: ash::Entry,
    pub instance: ash::Instance,
    pub physical: vk::PhysicalDevice,
    pub device: ash::Device,
    pub queue: vk::Queue,
    pub queue_family: u32,
    pub name: String,
    extensions: Vec<&'static CStr>,
}

impl Gpu {
    /// The loader's first device. `VK_DRIVER_FILES` chooses the driver.
    pub fn get() -> &'static Gpu {
        static GPU: OnceLock<Result<Gpu, String>> = OnceLock::new();
        // SAFETY: the calls follow Vulkan's rules, and nothing that they make is ever destroyed.
        let gpu = GPU.get_or_init(|| unsafe { Gpu::open() });
        gpu.as_ref().unwrap_or_else(|problem| panic!("no Vulkan 1.3 driver: {problem}. {INSTALL}"))
    }

    /// Another device on the same GPU, with only the extensions and features of `info`.
    ///
    /// # Safety
    ///
    /// `info` is valid once it has queues, and the names of its extensions live for ever.
    pub unsafe fn with_device(info: vk::DeviceCreateInfo) -> &'static Gpu {
        let Gpu { entry, instance, physical, queue_family, name, .. } = Gpu::get();
        let queue = vk::DeviceQueueCreateInfo::default().queue_family_index(*queue_family);
        let queues = [queue.queue_priorities(&[1.0])];
        unsafe {
            let names = 0..info.enabled_extension_count as usize;
            let names = names.map(|at| CStr::from_ptr(*info.pp_enabled_extension_names.add(at)));
            let device = instance.create_device(*physical, &info.queue_create_infos(&queues), None);
            let device = device.unwrap();
            Box::leak(Box::new(Gpu {
                entry: entry.clone(),
                instance: instance.clone(),
                physical: *physical,
                queue: device.get_device_queue(*queue_family, 0),
                device,
                queue_family: *queue_family,
                name: name.clone(),
                extensions: names.collect(),
            }))
        }
    }

    /// Whether the device has this extension, one of those that `create_device` asks for.
    pub fn has(&self, extension: &CStr) -> bool {
        self.extensions.contains(&extension)
    }

    /// Fails the test unless the device [has](Self::has) this extension.
    #[track_caller]
    pub fn require(&self, extension: &CStr) {
        assert!(self.has(extension), "{} lacks {extension:?}. {INSTALL}", self.name);
    }

    unsafe fn open() -> Result<Gpu, String> {
        unsafe {
            let entry = ash::Entry::load().map_err(|error| error.to_string())?;
            let instance = create_instance(&entry).map_err(|error| error.to_string())?;
            let devices = instance.enumerate_physical_devices().unwrap_or_default();
            let properties = |device| instance.get_physical_device_properties(device);
            let mut recent = devices.into_iter();
            let physical = recent.find(|&each| properties(each).api_version >= vk::API_VERSION_1_3);
            let physical = physical.ok_or("the loader lists no such device")?;
            let name =
                properties(physical).device_name_as_c_str().unwrap().to_string_lossy().into();
            let wanted = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
            let families = instance.get_physical_device_queue_family_properties(physical);
            let family = families.iter().position(|family| family.queue_flags.contains(wanted));
            let queue_family = family.ok_or("the device cannot draw")? as u32;
            let (device, extensions) = create_device(&instance, physical, queue_family)
                .map_err(|error| error.to_string())?;
            let queue = device.get_device_queue(queue_family, 0);
            Ok(Gpu { entry, instance, physical, device, queue, queue_family, name, extensions })
        }
    }
}

/// Turns the validation layers on where they are installed.
unsafe fn create_instance(entry: &ash::Entry) -> Result<ash::Instance, vk::Result> {
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
    let plain = vk::InstanceCreateInfo::default().application_info(&application);
    let layers = [c"VK_LAYER_KHRONOS_validation".as_ptr()];
    let extensions = [ext::debug_utils::NAME.as_ptr()];
    let validated = plain.enabled_layer_names(&layers).enabled_extension_names(&extensions);
    let messenger = vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(vk::DebugUtilsMessageSeverityFlagsEXT::ERROR)
        .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
        .pfn_user_callback(Some(record_complaint));
    unsafe {
        let Ok(instance) = entry.create_instance(&validated, None) else {
            return entry.create_instance(&plain, None);
        };
        let debug = ext::debug_utils::Instance::new(entry, &instance);
        debug.create_debug_utils_messenger(&messenger, None)?;
        Ok(instance)
    }
}

unsafe extern "system" fn record_complaint(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT,
    _: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data.
    let message = unsafe { (*data).message_as_c_str() }.unwrap_or_default();
    COMPLAINTS.lock().unwrap().push(message.to_string_lossy().into_owned());
    vk::FALSE
}

unsafe fn create_device(
    instance: &ash::Instance,
    physical: vk::PhysicalDevice,
    queue_family: u32,
) -> Result<(ash::Device, Vec<&'static CStr>), vk::Result> {
    let offered = unsafe { instance.enumerate_device_extension_properties(physical)? };
    let offers =
        |name: &CStr| offered.iter().any(|each| each.extension_name_as_c_str() == Ok(name));
    let mut extensions =
        vec![khr::deferred_host_operations::NAME, ext::shader_stencil_export::NAME];
    extensions.retain(|name| offers(name));

    let mut vulkan_1_1 = vk::PhysicalDeviceVulkan11Features::default();
    let mut vulkan_1_2 = vk::PhysicalDeviceVulkan12Features::default();
    let mut vulkan_1_3 = vk::PhysicalDeviceVulkan13Features::default();
    let mut features = vk::PhysicalDeviceFeatures2::default()
        .push_next(&mut vulkan_1_1)
        .push_next(&mut vulkan_1_2)
        .push_next(&mut vulkan_1_3);
    macro_rules! optional {
        ($($vendor:ident::$name:ident: $features:ident,)*) => {$(
            let mut $name = vk::$features::default();
            if offers(ash::$vendor::$name::NAME) {
                extensions.push(ash::$vendor::$name::NAME);
                features = features.push_next(&mut $name);
            }
        )*};
    }
    optional! {
        ext::fragment_shader_interlock: PhysicalDeviceFragmentShaderInterlockFeaturesEXT,
        ext::mesh_shader: PhysicalDeviceMeshShaderFeaturesEXT,
        ext::shader_atomic_float: PhysicalDeviceShaderAtomicFloatFeaturesEXT,
        ext::shader_image_atomic_int64: PhysicalDeviceShaderImageAtomicInt64FeaturesEXT,
        khr::acceleration_structure: PhysicalDeviceAccelerationStructureFeaturesKHR,
        khr::fragment_shader_barycentric: PhysicalDeviceFragmentShaderBarycentricFeaturesKHR,
        khr::fragment_shading_rate: PhysicalDeviceFragmentShadingRateFeaturesKHR,
        khr::ray_query: PhysicalDeviceRayQueryFeaturesKHR,
        khr::ray_tracing_pipeline: PhysicalDeviceRayTracingPipelineFeaturesKHR,
        khr::shader_clock: PhysicalDeviceShaderClockFeaturesKHR,
        khr::shader_maximal_reconvergence: PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR,
        khr::shader_quad_control: PhysicalDeviceShaderQuadControlFeaturesKHR,
    }
    unsafe { instance.get_physical_device_features2(physical, &mut features) };

    let queue = vk::DeviceQueueCreateInfo::default().queue_family_index(queue_family);
    let queues = [queue.queue_priorities(&[1.0])];
    let names: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
    let info = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_extension_names(&names)
        .push_next(&mut features);
    Ok((unsafe { instance.create_device(physical, &info, None)? }, extensions))
}
