//! Pipeline layouts, stages and compute pipelines, made from the tables of [`crate::vulkan`].

#[doc(hidden)]
#[macro_export]
macro_rules! __ash_pipelines {
    () => {
        /// The pipeline layout of the shader `P`. Only its own sets and push constants go with it.
        pub struct PipelineLayout<P> {
            raw: vk::PipelineLayout,
            /// Its own copies. Vulkan matches set layouts by their definitions.
            sets: Vec<vk::DescriptorSetLayout>,
            labels: Option<debug_utils::Device>,
            shader: PhantomData<fn() -> P>,
        }

        impl<P: VulkanShader> PipelineLayout<P> {
            /// Makes the layout. It takes the sets of each `SetLayout` with the same `options`.
            ///
            /// # Panics
            ///
            /// If `options` lacks a length or a sampler that it needs.
            ///
            /// # Safety
            ///
            /// As for `vkCreatePipelineLayout`.
            #[track_caller]
            pub unsafe fn new(device: &Device, options: &LayoutOptions) -> VkResult<Self> {
                let mut layout = Self::from_raw(vk::PipelineLayout::null());
                layout.labels.clone_from(&options.labels);
                let made =
                    unsafe { create_pipeline_layout(device, options, P::INFO, &mut layout.sets) };
                layout.raw = made.inspect_err(|_| unsafe { layout.destroy(device) })?;
                Ok(layout)
            }

            /// Destroys it, with the set layouts that it made for itself.
            ///
            /// # Safety
            ///
            /// As for `vkDestroyPipelineLayout`.
            pub unsafe fn destroy(&self, device: &Device) {
                unsafe { device.destroy_pipeline_layout(self.raw, None) };
                for &set in &self.sets {
                    unsafe { device.destroy_descriptor_set_layout(set, None) };
                }
            }

            /// Tags a layout made elsewhere. Nothing checks its sets or ranges.
            pub const fn from_raw(raw: vk::PipelineLayout) -> Self {
                PipelineLayout { raw, sets: Vec::new(), labels: None, shader: PhantomData }
            }

            /// The handle.
            pub const fn raw(&self) -> vk::PipelineLayout {
                self.raw
            }

            /// Pushes the block that holds a `T`.
            ///
            /// # Safety
            ///
            /// As for `vkCmdPushConstants`.
            pub unsafe fn set_push_constants<T: $crate::bytemuck::Pod>(
                &self,
                device: &Device,
                commands: vk::CommandBuffer,
                value: &T,
            ) where
                P: vulkan::Pushes<T>,
            {
                let vulkan::PushRange { stages, offset, size } = P::RANGE;
                let bytes = &$crate::bytemuck::bytes_of(value)[offset as usize..][..size as usize];
                let stages = vk::ShaderStageFlags::from_raw(stages);
                unsafe { device.cmd_push_constants(commands, self.raw, stages, offset, bytes) };
            }

            /// Makes the pipeline of a kernel, which is a constant of `host::stage`.
            ///
            /// # Safety
            ///
            /// As for `vkCreateComputePipelines`.
            pub unsafe fn create_compute_pipeline(
                &self,
                device: &Device,
                cache: vk::PipelineCache,
                kernel: vulkan::Entry<P, vulkan::role::Compute>,
                specialization: Option<&vk::SpecializationInfo<'_>>,
            ) -> VkResult<vk::Pipeline> {
                let info = __module_info(kernel.shader());
                let module = unsafe { device.create_shader_module(&info, None) }?;
                let mut stage = stage_info(module, kernel);
                if let Some(specialization) = specialization {
                    stage = stage.specialization_info(specialization);
                }
                let info = vk::ComputePipelineCreateInfo::default().layout(self.raw).stage(stage);
                let made = unsafe { device.create_compute_pipelines(cache, &[info], None) };
                unsafe { device.destroy_shader_module(module, None) };
                let pipeline = made.map_err(|(_, error)| error)?[0];

                let name =
                    [P::INFO.label.to_bytes(), b", ", kernel.info().name.to_bytes_with_nul()]
                        .concat();
                unsafe {
                    label(
                        &self.labels,
                        pipeline,
                        CStr::from_bytes_until_nul(&name).unwrap_or_default(),
                    )
                };
                Ok(pipeline)
            }

            fn bind_points(&self) -> impl Iterator<Item = vk::PipelineBindPoint> {
                use vk::{PipelineBindPoint as Point, ShaderStageFlags as Stages};
                let stages = P::INFO.stages.iter().fold(0, |all, it| all | it.stage);
                let stages = Stages::from_raw(stages);
                let graphics = Stages::ALL_GRAPHICS | Stages::TASK_EXT | Stages::MESH_EXT;
                let points = [
                    (Point::GRAPHICS, graphics),
                    (Point::COMPUTE, Stages::COMPUTE),
                    (Point::RAY_TRACING_KHR, !(graphics | Stages::COMPUTE)),
                ];
                points.into_iter().filter(move |it| stages.intersects(it.1)).map(|it| it.0)
            }
        }

        /// Adds each set layout to `sets` as soon as it exists, so that a failure leaks none.
        #[track_caller]
        unsafe fn create_pipeline_layout(
            device: &Device,
            options: &LayoutOptions,
            shader: &vulkan::ShaderInfo,
            sets: &mut Vec<vk::DescriptorSetLayout>,
        ) -> VkResult<vk::PipelineLayout> {
            for set in shader.sets {
                sets.push(unsafe { options.create(device, set) }?);
            }
            let ranges: Vec<_> = shader.push_ranges.iter().map(|&it| __push_range(it)).collect();
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(sets);
            let info = info.push_constant_ranges(&ranges);
            let layout = unsafe { device.create_pipeline_layout(&info, None) }?;
            unsafe { label(&options.labels, layout, shader.label) };
            Ok(layout)
        }

        /// Describes one entry point of a module, which is a constant of `host::stage`.
        pub fn stage_info<P: VulkanShader, Role>(
            module: vk::ShaderModule,
            entry: vulkan::Entry<P, Role>,
        ) -> vk::PipelineShaderStageCreateInfo<'static> {
            describe_stage(module, entry.info())
        }

        fn describe_stage(
            module: vk::ShaderModule,
            stage: &vulkan::StageInfo,
        ) -> vk::PipelineShaderStageCreateInfo<'static> {
            type Size = vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo<'static>;
            const fn size(required_subgroup_size: u32) -> Size {
                let s_type = <Size as vk::TaggedStructure>::STRUCTURE_TYPE;
                Size {
                    s_type,
                    p_next: ::core::ptr::null_mut(),
                    required_subgroup_size,
                    _marker: PhantomData,
                }
            }
            // All that `[WaveSize]` takes. The stage points to one, so they must outlive it.
            const SIZES: &[Size] = &[size(4), size(8), size(16), size(32), size(64), size(128)];

            let mut info = vk::PipelineShaderStageCreateInfo::default()
                .module(module)
                .stage(vk::ShaderStageFlags::from_raw(stage.stage))
                .name(stage.name);
            if let Some(size) =
                SIZES.iter().find(|it| Some(it.required_subgroup_size) == stage.subgroup_size)
            {
                info.p_next = ::core::ptr::from_ref(size).cast();
            }
            info
        }

        #[doc(hidden)]
        pub fn __module_info(shader: impl VulkanShader) -> vk::ShaderModuleCreateInfo<'static> {
            vk::ShaderModuleCreateInfo::default().code(shader.module_code())
        }

        #[doc(hidden)]
        pub fn __stages<const N: usize>(
            module: vk::ShaderModule,
            shader: &vulkan::ShaderInfo,
        ) -> [vk::PipelineShaderStageCreateInfo<'static>; N] {
            ::core::array::from_fn(|index| describe_stage(module, &shader.stages[index]))
        }

        #[doc(hidden)]
        pub const fn __push_range(range: vulkan::PushRange) -> vk::PushConstantRange {
            let stage_flags = vk::ShaderStageFlags::from_raw(range.stages);
            vk::PushConstantRange { stage_flags, offset: range.offset, size: range.size }
        }
    };
}
