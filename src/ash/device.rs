//! Turns [`Requirements`](crate::vulkan::Requirements) into the description of a device.

/// A [`Feature`](crate::vulkan::Feature), by ash's names.
#[doc(hidden)]
#[macro_export]
macro_rules! __ash_feature {
    ($vk:ident::PhysicalDeviceFeatures, $field:ident) => {
        $crate::__ash_feature!($vk::PhysicalDeviceFeatures, $field, ::core::option::Option::None)
    };
    ($vk:ident::$structure:ident, $field:ident) => {
        $crate::__ash_feature!(
            $vk::$structure,
            $field,
            ::core::option::Option::Some(
                <$vk::$structure as $vk::TaggedStructure>::STRUCTURE_TYPE.as_raw()
            )
        )
    };
    ($vk:ident::$structure:ident, $field:ident, $structure_type:expr) => {
        $crate::vulkan::Feature::__new(
            ::core::concat!(::core::stringify!($structure), "::", ::core::stringify!($field)),
            $structure_type,
            ::core::mem::size_of::<$vk::$structure>(),
            ::core::mem::offset_of!($vk::$structure, $field),
        )
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __ash_device {
    () => {
        /// The extensions and features to make a device with: those of shaders, and your own.
        #[derive(Default)]
        pub struct DeviceSetup {
            required: Vec<&'static vulkan::Requirements>,
            extensions: Vec<&'static CStr>,
            extension_pointers: Vec<*const ::core::ffi::c_char>,
            /// Each struct of features by its type, in words so that it is aligned.
            structures: Vec<(Option<i32>, Vec<u64>)>,
        }

        impl DeviceSetup {
            /// Starts with a shader's or a library's `REQUIREMENTS`.
            pub fn new(requirements: &'static vulkan::Requirements) -> Self {
                let mut setup = Self::default();
                setup.require(requirements);
                setup
            }

            /// Adds those of another.
            pub fn require(&mut self, requirements: &'static vulkan::Requirements) {
                self.required.push(requirements);
                requirements.extensions.iter().for_each(|name| self.extension(name));
                requirements.features.iter().for_each(|feature| *self.flag(feature) = vk::TRUE);
            }

            /// Adds an extension of your own.
            pub fn extension(&mut self, name: &'static CStr) {
                if !self.extensions.contains(&name) {
                    self.extensions.push(name);
                    self.extension_pointers.push(name.as_ptr());
                }
            }

            /// The features of Vulkan 1.0, in which to turn on your own.
            pub fn core_features(&mut self) -> &mut vk::PhysicalDeviceFeatures {
                let words = self.structure(None, size_of::<vk::PhysicalDeviceFeatures>());
                // SAFETY: it is large enough, and any bits are valid in it.
                unsafe { &mut *words.as_mut_ptr().cast() }
            }

            /// Any later struct of features, such as `vk::PhysicalDeviceVulkan13Features`.
            pub fn features<T>(&mut self) -> &mut T
            where
                T: vk::TaggedStructure
                    + vk::ExtendsPhysicalDeviceFeatures2
                    + vk::ExtendsDeviceCreateInfo,
            {
                let words = self.structure(Some(T::STRUCTURE_TYPE.as_raw()), size_of::<T>());
                // SAFETY: it is large enough, and such a struct is its header and 32-bit flags.
                unsafe { &mut *words.as_mut_ptr().cast() }
            }

            /// The least `api_version` of the instance and the device, for the shaders.
            pub fn api_version(&self) -> u32 {
                self.required.iter().map(|it| it.api_version).max().unwrap_or(vk::API_VERSION_1_0)
            }

            /// Describes the device, but for its queues.
            pub fn create_info(&mut self) -> vk::DeviceCreateInfo<'_> {
                let mut info = vk::DeviceCreateInfo::default();
                info.p_next = self.chain();
                info.p_enabled_features = ::core::ptr::from_mut(self.core_features());
                info.enabled_extension_names(&self.extension_pointers)
            }

            /// What a device lacks of the extensions, and of the shaders' other needs. Without the
            /// version or an extension, features are not looked at.
            ///
            /// # Safety
            ///
            /// The device is this instance's, which was made with [`Self::api_version`] or later.
            pub unsafe fn missing(
                &self,
                instance: &ash::Instance,
                physical: vk::PhysicalDevice,
            ) -> VkResult<Vec<String>> {
                let mut missing = Vec::new();
                if unsafe { instance.get_physical_device_properties(physical) }.api_version
                    < self.api_version()
                {
                    missing.push(format!("Vulkan 1.{}", vk::api_version_minor(self.api_version())));
                }
                let offered = unsafe { instance.enumerate_device_extension_properties(physical) }?;
                for &name in &self.extensions {
                    if !offered.iter().any(|it| it.extension_name_as_c_str() == Ok(name)) {
                        missing.push(name.to_string_lossy().into_owned());
                    }
                }
                if missing.is_empty() {
                    unsafe { self.add_missing_features(instance, physical, &mut missing) };
                    unsafe { self.add_missing_subgroups(instance, physical, &mut missing) };
                    missing.sort_unstable();
                    missing.dedup();
                }
                Ok(missing)
            }

            unsafe fn add_missing_features(
                &self,
                instance: &ash::Instance,
                physical: vk::PhysicalDevice,
                missing: &mut Vec<String>,
            ) {
                let wanted = self.required.iter().flat_map(|it| it.features);
                let mut offered = Self::default();
                wanted.clone().for_each(|feature| *offered.flag(feature) = vk::FALSE);
                *offered.core_features() =
                    unsafe { instance.get_physical_device_features(physical) };
                let mut query = vk::PhysicalDeviceFeatures2::default();
                query.p_next = offered.chain();
                if !query.p_next.is_null() {
                    unsafe { instance.get_physical_device_features2(physical, &mut query) };
                }
                let lacking = wanted.filter(|feature| *offered.flag(feature) == vk::FALSE);
                missing.extend(lacking.map(|feature| String::from(feature.name())));
            }

            unsafe fn add_missing_subgroups(
                &self,
                instance: &ash::Instance,
                physical: vk::PhysicalDevice,
                missing: &mut Vec<String>,
            ) {
                for required in
                    self.required.iter().filter(|it| it.api_version >= vk::API_VERSION_1_1)
                {
                    let mut subgroups = vk::PhysicalDeviceSubgroupProperties::default();
                    let mut sizes = vk::PhysicalDeviceSubgroupSizeControlProperties::default();
                    let mut query =
                        vk::PhysicalDeviceProperties2::default().push_next(&mut subgroups);
                    if !required.subgroup_sizes.is_empty() {
                        query = query.push_next(&mut sizes);
                    }
                    unsafe { instance.get_physical_device_properties2(physical, &mut query) };
                    let operations =
                        required.__operations_beyond(subgroups.supported_operations.as_raw());
                    missing.extend(operations.map(|name| format!("subgroup operations {name}")));
                    let offered = sizes.min_subgroup_size..=sizes.max_subgroup_size;
                    let can_choose =
                        sizes.required_subgroup_size_stages.contains(vk::ShaderStageFlags::COMPUTE);
                    let lacking = required
                        .subgroup_sizes
                        .iter()
                        .filter(|size| !(can_choose && offered.contains(size)));
                    missing.extend(lacking.map(|size| format!("subgroup size {size}")));
                }
            }

            /// A struct starts with all its features off.
            fn structure(&mut self, structure_type: Option<i32>, size: usize) -> &mut [u64] {
                let known = self.structures.iter().position(|it| it.0 == structure_type);
                let position = known.unwrap_or(self.structures.len());
                self.structures.extend(known.is_none().then(|| (structure_type, Vec::new())));
                let words = &mut self.structures[position].1;
                words.resize(words.len().max(size.div_ceil(8)), 0);
                if let Some(structure_type) = structure_type {
                    $crate::bytemuck::cast_slice_mut(words)[0] = structure_type;
                }
                words
            }

            fn flag(&mut self, feature: &vulkan::Feature) -> &mut vk::Bool32 {
                let (structure_type, size, offset) = feature.__place();
                &mut $crate::bytemuck::cast_slice_mut(self.structure(structure_type, size))
                    [offset / 4]
            }

            /// Links the structs that have a header, and gives the first.
            fn chain(&mut self) -> *mut ::core::ffi::c_void {
                let mut first = ::core::ptr::null_mut::<vk::BaseOutStructure<'_>>();
                for (_, words) in self.structures.iter_mut().filter(|it| it.0.is_some()) {
                    let header = words.as_mut_ptr().cast::<vk::BaseOutStructure<'_>>();
                    // SAFETY: each struct that has a type starts with this header.
                    unsafe { (*header).p_next = first };
                    first = header;
                }
                first.cast()
            }
        }
    };
}
