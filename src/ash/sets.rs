//! Set layouts and descriptor sets, made and written from the tables of [`crate::vulkan`].

#[doc(hidden)]
#[macro_export]
macro_rules! __ash_sets {
    () => {
        /// What layouts need beyond the shader. Layouts made with one value fit each other.
        #[derive(Clone, Default)]
        pub struct LayoutOptions {
            counts: Vec<(String, u32)>,
            samplers: Vec<(String, Vec<vk::Sampler>)>,
            labels: Option<debug_utils::Device>,
        }

        impl LayoutOptions {
            /// Gives each unbounded array, or heap, of this name its length.
            pub fn count(mut self, array: &str, count: u32) -> Self {
                self.counts.push((array.into(), count));
                self
            }

            /// Gives a name in `immutable_samplers` its sampler, or one for each of its elements.
            pub fn immutable_samplers(mut self, binding: &str, samplers: &[vk::Sampler]) -> Self {
                self.samplers.push((binding.into(), samplers.to_vec()));
                self
            }

            /// Names the layouts, and the sets and pipelines made through them, for debuggers.
            pub fn labels(mut self, debug: &debug_utils::Device) -> Self {
                self.labels = Some(debug.clone());
                self
            }

            #[track_caller]
            fn samplers_of(
                &self,
                set: &vulkan::SetInfo,
                binding: &vulkan::BindingInfo,
            ) -> &[vk::Sampler] {
                let given = self
                    .samplers
                    .iter()
                    .rfind(|it| it.0 == binding.key)
                    .map_or(&[][..], |it| &it.1);
                let count = binding.count.map_or(given.len().max(1), |count| count as usize);
                assert!(
                    given.len() == count,
                    "{:?}: `{}` needs {count} from `LayoutOptions::immutable_samplers`, and has {}",
                    set.label,
                    binding.key,
                    given.len(),
                );
                given
            }

            #[track_caller]
            fn count_of(&self, set: &vulkan::SetInfo, binding: &vulkan::BindingInfo) -> u32 {
                if binding.is_immutable {
                    return self.samplers_of(set, binding).len() as u32;
                }
                let given = self.counts.iter().rfind(|it| it.0 == binding.key).map(|it| it.1);
                let Some(count) = binding.count.or(given) else {
                    panic!(
                        "{:?}: `{}` needs a length from `LayoutOptions::count`",
                        set.label, binding.key
                    )
                };
                count
            }

            /// Calls `create` with the description of a set's layout, flags and all.
            ///
            /// # Panics
            ///
            /// If the set needs a length or a sampler that it has not been given.
            #[track_caller]
            pub fn describe<R>(
                &self,
                set: &vulkan::SetInfo,
                create: impl FnOnce(vk::DescriptorSetLayoutCreateInfo<'_>) -> R,
            ) -> R {
                use vk::DescriptorBindingFlags as Flags;
                let bindless = Flags::PARTIALLY_BOUND
                    | Flags::UPDATE_AFTER_BIND
                    | Flags::UPDATE_UNUSED_WHILE_PENDING;
                let mut bindings = Vec::new();
                let mut flags = Vec::new();
                let mut lists = Vec::new();
                for binding in set.bindings {
                    let mut described = layout_binding(binding, self.count_of(set, binding));
                    if binding.is_immutable {
                        described = described.immutable_samplers(self.samplers_of(set, binding));
                    }
                    bindings.push(described);
                    flags.push(if binding.is_bindless { bindless } else { Flags::empty() });
                    let mut list = vk::MutableDescriptorTypeListEXT::default();
                    if binding.types.len() > 1 {
                        list.descriptor_type_count = binding.types.len() as u32;
                        // Both are Vulkan's 32-bit number.
                        list.p_descriptor_types = binding.types.as_ptr().cast();
                    }
                    lists.push(list);
                }
                if let Some(position) = set.variable_binding() {
                    flags[position] |= Flags::VARIABLE_DESCRIPTOR_COUNT;
                }

                let mut flags =
                    vk::DescriptorSetLayoutBindingFlagsCreateInfo::default().binding_flags(&flags);
                let mut mutable = vk::MutableDescriptorTypeCreateInfoEXT::default()
                    .mutable_descriptor_type_lists(&lists);
                let mut info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
                if set.is_bindless() {
                    info.flags = vk::DescriptorSetLayoutCreateFlags::UPDATE_AFTER_BIND_POOL;
                    info = info.push_next(&mut flags);
                }
                if lists.iter().any(|list| list.descriptor_type_count > 0) {
                    info = info.push_next(&mut mutable);
                }
                create(info)
            }

            #[track_caller]
            unsafe fn create(
                &self,
                device: &Device,
                set: &vulkan::SetInfo,
            ) -> VkResult<vk::DescriptorSetLayout> {
                let layout = self.describe(set, |info| unsafe {
                    device.create_descriptor_set_layout(&info, None)
                })?;
                unsafe { label(&self.labels, layout, set.label) };
                Ok(layout)
            }
        }

        /// A label only helps debugging, so its failure is not its object's.
        unsafe fn label(debug: &Option<debug_utils::Device>, object: impl vk::Handle, name: &CStr) {
            if let Some(debug) = debug {
                let info = vk::DebugUtilsObjectNameInfoEXT::default()
                    .object_handle(object)
                    .object_name(name);
                let _ = unsafe { debug.set_debug_utils_object_name(&info) };
            }
        }

        /// The descriptor set layout of `S`, which is a `SetN`.
        pub struct SetLayout<S> {
            raw: vk::DescriptorSetLayout,
            /// Of each binding.
            counts: Vec<u32>,
            labels: Option<debug_utils::Device>,
            set: PhantomData<fn() -> S>,
        }

        impl<S: Set> SetLayout<S> {
            /// Makes the layout.
            ///
            /// # Panics
            ///
            /// If `options` lacks a length or a sampler that it needs.
            ///
            /// # Safety
            ///
            /// As for `vkCreateDescriptorSetLayout`.
            #[track_caller]
            pub unsafe fn new(device: &Device, options: &LayoutOptions) -> VkResult<Self> {
                let raw = unsafe { options.create(device, S::INFO) }?;
                let counts =
                    S::INFO.bindings.iter().map(|it| options.count_of(S::INFO, it)).collect();
                Ok(SetLayout { raw, counts, labels: options.labels.clone(), set: PhantomData })
            }

            /// Destroys it.
            ///
            /// # Safety
            ///
            /// As for `vkDestroyDescriptorSetLayout`.
            pub unsafe fn destroy(&self, device: &Device) {
                unsafe { device.destroy_descriptor_set_layout(self.raw, None) };
            }

            /// The handle.
            pub fn raw(&self) -> vk::DescriptorSetLayout {
                self.raw
            }

            /// What `sets` such sets take from a pool. A type may be listed more than once.
            pub fn pool_sizes(&self, sets: u32) -> Vec<vk::DescriptorPoolSize> {
                let sizes = S::INFO.bindings.iter().zip(&self.counts).map(|(binding, count)| {
                    let ty = vk::DescriptorType::from_raw(binding.descriptor_type() as i32);
                    vk::DescriptorPoolSize { ty, descriptor_count: count.saturating_mul(sets) }
                });
                sizes.filter(|size| size.descriptor_count > 0).collect()
            }

            /// The flags that its pool must have.
            pub fn pool_flags(&self) -> vk::DescriptorPoolCreateFlags {
                match S::INFO.is_bindless() {
                    true => vk::DescriptorPoolCreateFlags::UPDATE_AFTER_BIND,
                    false => vk::DescriptorPoolCreateFlags::empty(),
                }
            }

            /// Makes a pool for `sets` such sets.
            ///
            /// # Safety
            ///
            /// As for `vkCreateDescriptorPool`.
            pub unsafe fn create_pool(
                &self,
                device: &Device,
                sets: u32,
            ) -> VkResult<vk::DescriptorPool> {
                let sizes = self.pool_sizes(sets);
                let info = vk::DescriptorPoolCreateInfo::default().flags(self.pool_flags());
                unsafe {
                    device.create_descriptor_pool(&info.max_sets(sets).pool_sizes(&sizes), None)
                }
            }

            /// Allocates a set, whose arrays have their full lengths.
            ///
            /// # Safety
            ///
            /// As for `vkAllocateDescriptorSets`.
            pub unsafe fn allocate(
                &self,
                device: &Device,
                pool: vk::DescriptorPool,
            ) -> VkResult<DescriptorSet<S>> {
                let count = S::INFO.variable_binding().map(|position| self.counts[position]);
                unsafe { self.allocate_set(device, pool, count) }
            }

            /// Allocates a set whose highest binding has only `count` descriptors.
            ///
            /// # Safety
            ///
            /// As for `vkAllocateDescriptorSets`.
            ///
            /// # Panics
            ///
            /// Unless that binding is an unbounded, bindless array.
            #[track_caller]
            pub unsafe fn allocate_with_count(
                &self,
                device: &Device,
                pool: vk::DescriptorPool,
                count: u32,
            ) -> VkResult<DescriptorSet<S>> {
                let is_variable = S::INFO.variable_binding().is_some();
                assert!(
                    is_variable,
                    "{:?} does not end with an unbounded, bindless array",
                    S::INFO.label
                );
                unsafe { self.allocate_set(device, pool, Some(count)) }
            }

            unsafe fn allocate_set(
                &self,
                device: &Device,
                pool: vk::DescriptorPool,
                count: Option<u32>,
            ) -> VkResult<DescriptorSet<S>> {
                let mut variable = vk::DescriptorSetVariableDescriptorCountAllocateInfo::default()
                    .descriptor_counts(count.as_slice());
                let mut info = vk::DescriptorSetAllocateInfo::default()
                    .descriptor_pool(pool)
                    .set_layouts(::core::slice::from_ref(&self.raw));
                if count.is_some() {
                    info = info.push_next(&mut variable);
                }
                let set = unsafe { device.allocate_descriptor_sets(&info) }?[0];
                unsafe { label(&self.labels, set, S::INFO.label) };
                Ok(DescriptorSet::from_raw(set))
            }
        }

        /// A descriptor set with the layout of `S`, which is a `SetN`.
        pub struct DescriptorSet<S>(vk::DescriptorSet, PhantomData<fn() -> S>);

        impl<S> Clone for DescriptorSet<S> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<S> Copy for DescriptorSet<S> {}

        impl<S: Set> DescriptorSet<S> {
            /// Tags a set allocated elsewhere. Nothing checks its layout.
            pub const fn from_raw(set: vk::DescriptorSet) -> Self {
                DescriptorSet(set, PhantomData)
            }

            /// The handle.
            pub const fn raw(self) -> vk::DescriptorSet {
                self.0
            }

            /// Writes every binding that has a field.
            ///
            /// # Safety
            ///
            /// As for `vkUpdateDescriptorSets`.
            pub unsafe fn update(self, device: &Device, descriptors: &impl Set<Layout = S>) {
                let writes =
                    writes_of(descriptors, self.0).filter(|write| write.descriptor_count > 0);
                unsafe { device.update_descriptor_sets(&writes.collect::<Vec<_>>(), &[]) };
            }

            /// Writes elements of an array or a heap, from the index `first` on.
            ///
            /// # Panics
            ///
            /// If it is a heap from which no shader reads such a descriptor.
            ///
            /// # Safety
            ///
            /// As for `vkUpdateDescriptorSets`.
            #[track_caller]
            pub unsafe fn write<B, K: image::Fits<B> + vulkan::Descriptor, Raw>(
                self,
                device: &Device,
                array: vulkan::Slot<S, B>,
                first: u32,
                descriptors: &[Typed<K, Raw>],
            ) {
                let binding = array.info();
                let Some(&ty) = binding.types.iter().find(|ty| ty.without_offset() == K::TYPE)
                else {
                    panic!(
                        "{:?}: no shader reads a {:?} from `{}`",
                        S::INFO.label,
                        K::TYPE,
                        binding.name
                    )
                };
                let mut descriptors = vulkan::Descriptors::many(descriptors);
                let mut structures = vk::WriteDescriptorSetAccelerationStructureKHR::default();
                if ty == vulkan::DescriptorType::AccelerationStructure {
                    structures.acceleration_structure_count = descriptors.count;
                    structures.p_acceleration_structures = descriptors.first.cast();
                    descriptors = vulkan::Descriptors::new(&structures, descriptors.count);
                }
                if descriptors.count > 0 {
                    let write = descriptor_write(self.0, binding.binding, ty, descriptors);
                    unsafe {
                        device.update_descriptor_sets(&[write.dst_array_element(first)], &[])
                    };
                }
            }

            /// Binds it at its own index, for the kinds of pipeline that the shader has stages of.
            ///
            /// # Safety
            ///
            /// As for `vkCmdBindDescriptorSets`.
            pub unsafe fn bind<P: VulkanShader + vulkan::Uses<S>>(
                self,
                device: &Device,
                commands: vk::CommandBuffer,
                layout: &PipelineLayout<P>,
            ) where
                S: Set<Offsets = [u32; 0]>,
            {
                unsafe { self.bind_with_offsets(device, commands, layout, []) }
            }

            /// The same for a set with `dynamic_offsets`, which are in the order of their bindings.
            ///
            /// # Safety
            ///
            /// As for `vkCmdBindDescriptorSets`.
            pub unsafe fn bind_with_offsets<P: VulkanShader + vulkan::Uses<S>>(
                self,
                device: &Device,
                commands: vk::CommandBuffer,
                layout: &PipelineLayout<P>,
                offsets: S::Offsets,
            ) {
                let index = S::INFO.index;
                for point in layout.bind_points() {
                    unsafe {
                        device.cmd_bind_descriptor_sets(
                            commands,
                            point,
                            layout.raw,
                            index,
                            &[self.0],
                            offsets.as_ref(),
                        )
                    };
                }
            }
        }

        /// Those of a set with an unbounded array of dynamic buffers.
        #[doc(hidden)]
        pub type __Offsets = Vec<u32>;

        #[doc(hidden)]
        pub type __NoOffsets = [u32; 0];

        /// Gives `writes` to a `SetN` that holds typed views or samplers.
        pub trait Writes: Set + Sized {
            /// The writes that put these descriptors into `set`.
            fn writes(&self, set: vk::DescriptorSet) -> Vec<vk::WriteDescriptorSet<'_>> {
                writes_of(self, set).collect()
            }
        }

        impl<S: Set> Writes for S {}

        fn layout_binding(
            binding: &vulkan::BindingInfo,
            count: u32,
        ) -> vk::DescriptorSetLayoutBinding<'static> {
            vk::DescriptorSetLayoutBinding::default()
                .binding(binding.binding)
                .descriptor_type(vk::DescriptorType::from_raw(binding.descriptor_type() as i32))
                .descriptor_count(count)
                .stage_flags(vk::ShaderStageFlags::from_raw(binding.stages))
        }

        fn descriptor_write(
            set: vk::DescriptorSet,
            binding: u32,
            ty: vulkan::DescriptorType,
            descriptors: vulkan::Descriptors<'_>,
        ) -> vk::WriteDescriptorSet<'_> {
            let mut write = vk::WriteDescriptorSet::default()
                .dst_set(set)
                .dst_binding(binding)
                .descriptor_type(vk::DescriptorType::from_raw(ty as i32))
                .descriptor_count(descriptors.count);
            match ty.without_offset() {
                Type::AccelerationStructure => write.p_next = descriptors.first,
                Type::UniformBuffer | Type::StorageBuffer => {
                    write.p_buffer_info = descriptors.first.cast()
                }
                Type::UniformTexelBuffer | Type::StorageTexelBuffer => {
                    write.p_texel_buffer_view = descriptors.first.cast();
                }
                _ => write.p_image_info = descriptors.first.cast(),
            }
            write
        }

        fn writes_of<S: Set>(
            fields: &S,
            set: vk::DescriptorSet,
        ) -> impl Iterator<Item = vk::WriteDescriptorSet<'_>> {
            let bindings = S::INFO.bindings.iter().filter(|binding| binding.has_field());
            bindings.enumerate().map(move |(position, binding)| {
                let descriptors = fields.__field(position);
                descriptor_write(set, binding.binding, binding.descriptor_type(), descriptors)
            })
        }

        #[doc(hidden)]
        pub fn __writes<const N: usize>(
            fields: &impl Set,
            set: vk::DescriptorSet,
        ) -> [vk::WriteDescriptorSet<'_>; N] {
            let mut writes = writes_of(fields, set);
            ::core::array::from_fn(|_| writes.next().unwrap_or_default())
        }

        /// `lengths` are those of the unbounded arrays.
        #[doc(hidden)]
        pub fn __layout_bindings<const N: usize, const L: usize>(
            set: &vulkan::SetInfo,
            lengths: [u32; L],
        ) -> [vk::DescriptorSetLayoutBinding<'static>; N] {
            let mut lengths = lengths.iter().copied();
            ::core::array::from_fn(|position| {
                let binding = &set.bindings[position];
                layout_binding(binding, binding.count.or_else(|| lengths.next()).unwrap_or(0))
            })
        }

        #[doc(hidden)]
        pub const fn __pool_sizes<const N: usize, const S: usize, const L: usize>(
            sets: [&vulkan::SetInfo; S],
            lengths: [u32; L],
        ) -> [vk::DescriptorPoolSize; N] {
            let counts = $crate::__private::pool_sizes::<N>(&sets, &lengths);
            let ty = vk::DescriptorType::SAMPLER;
            let mut sizes = [vk::DescriptorPoolSize { ty, descriptor_count: 0 }; N];
            let mut index = 0;
            while index < N {
                sizes[index].ty = vk::DescriptorType::from_raw(counts[index].0 as i32);
                sizes[index].descriptor_count = counts[index].1;
                index += 1;
            }
            sizes
        }
    };
}
