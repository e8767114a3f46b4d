//! The stages and shader groups of a ray-tracing pipeline.

#[doc(hidden)]
#[macro_export]
macro_rules! __ash_rays {
    () => {
        /// Gathers a ray-tracing pipeline from the constants of `host::stage`, of any shaders.
        #[derive(Clone, Default)]
        pub struct ShaderGroups<'a> {
            /// The entry points that the groups name.
            pub stages: Vec<vk::PipelineShaderStageCreateInfo<'a>>,
            /// In the order in which they were added, which is that of their handles.
            pub groups: Vec<vk::RayTracingShaderGroupCreateInfoKHR<'a>>,
        }

        impl<'a> ShaderGroups<'a> {
            /// Adds the group of a ray generation, miss or callable shader, and gives its index.
            pub fn general<P: VulkanShader>(
                &mut self,
                module: vk::ShaderModule,
                entry: vulkan::Entry<P, vulkan::role::General>,
            ) -> u32 {
                let index = self.add_group(vk::RayTracingShaderGroupTypeKHR::GENERAL);
                self.groups[index].general_shader = self.add_stage(module, entry.info());
                index as u32
            }

            /// Adds a hit group, as yet without shaders.
            pub fn hit(&mut self) -> HitGroup<'_, 'a> {
                let index = self.add_group(vk::RayTracingShaderGroupTypeKHR::TRIANGLES_HIT_GROUP);
                HitGroup { all: self, index }
            }

            /// Describes the pipeline, but for its layout and its depth of recursion.
            pub fn create_info(&self) -> vk::RayTracingPipelineCreateInfoKHR<'_> {
                vk::RayTracingPipelineCreateInfoKHR::default()
                    .stages(&self.stages)
                    .groups(&self.groups)
            }

            fn add_group(&mut self, ty: vk::RayTracingShaderGroupTypeKHR) -> usize {
                let group = vk::RayTracingShaderGroupCreateInfoKHR::default()
                    .ty(ty)
                    .general_shader(vk::SHADER_UNUSED_KHR)
                    .closest_hit_shader(vk::SHADER_UNUSED_KHR)
                    .any_hit_shader(vk::SHADER_UNUSED_KHR)
                    .intersection_shader(vk::SHADER_UNUSED_KHR);
                self.groups.push(group);
                self.groups.len() - 1
            }

            fn add_stage(&mut self, module: vk::ShaderModule, stage: &vulkan::StageInfo) -> u32 {
                let new = describe_stage(module, stage);
                let mut known = self.stages.iter();
                let known = known.position(|it| {
                    (it.module, it.stage, it.p_name) == (module, new.stage, new.p_name)
                });
                let index = known.unwrap_or(self.stages.len());
                self.stages.extend(known.is_none().then_some(new));
                index as u32
            }
        }

        /// The hit group that [`ShaderGroups::hit`] has added.
        pub struct HitGroup<'g, 'a> {
            all: &'g mut ShaderGroups<'a>,
            index: usize,
        }

        impl HitGroup<'_, '_> {
            /// Gives it a closest-hit shader.
            pub fn closest_hit<P: VulkanShader>(
                self,
                module: vk::ShaderModule,
                entry: vulkan::Entry<P, vulkan::role::ClosestHit>,
            ) -> Self {
                self.all.groups[self.index].closest_hit_shader =
                    self.all.add_stage(module, entry.info());
                self
            }

            /// Gives it an any-hit shader.
            pub fn any_hit<P: VulkanShader>(
                self,
                module: vk::ShaderModule,
                entry: vulkan::Entry<P, vulkan::role::AnyHit>,
            ) -> Self {
                self.all.groups[self.index].any_hit_shader =
                    self.all.add_stage(module, entry.info());
                self
            }

            /// Gives it an intersection shader, which makes it a group for procedural geometry.
            pub fn intersection<P: VulkanShader>(
                self,
                module: vk::ShaderModule,
                entry: vulkan::Entry<P, vulkan::role::Intersection>,
            ) -> Self {
                self.all.groups[self.index].intersection_shader =
                    self.all.add_stage(module, entry.info());
                self.all.groups[self.index].ty =
                    vk::RayTracingShaderGroupTypeKHR::PROCEDURAL_HIT_GROUP;
                self
            }

            /// Its index among the groups.
            pub fn index(self) -> u32 {
                self.index as u32
            }
        }
    };
}
