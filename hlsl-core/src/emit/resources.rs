//! The variables that a host binds, and loading a resource where it is used.

use spirv::{Capability, Decoration, Op as Spv, StorageClass};

use super::layout::Stored;
use super::{Emitter, Id, Key};
use crate::base::options::Slot;
use crate::ir::{Op, Resource, ResourceClass, ResourceId, Value, flag};
use crate::model::Count;
use crate::target::{Rewrite, Workaround};
use crate::types::layout::Rule;
use crate::types::{BufferKind, Dimension, Object, ObjectKind, Type, TypeId};

impl<'a> Emitter<'a> {
    pub(super) fn resource(&self, index: ResourceId) -> (&'a Resource, Object) {
        let resource = &self.module[index];
        (
            resource,
            self.cx
                .types
                .as_object(resource.ty)
                .unwrap_or(Object::new(ObjectKind::Sampler, TypeId::VOID)),
        )
    }

    /// Declares what `-fspv-preserve-bindings` keeps.
    pub(super) fn keep_resources(&mut self) {
        for index in self.kept.clone() {
            let resource = &self.module[index];
            self.loc = resource.loc;
            self.resource_variable(index);
            if resource.counter_slot.is_some() {
                self.counter_variable(index);
            }
        }
    }

    fn storage_buffer_class(&self) -> StorageClass {
        if self.module.version >= 3 { StorageClass::StorageBuffer } else { StorageClass::Uniform }
    }

    pub(super) fn resource_class(&self, index: ResourceId) -> StorageClass {
        let (resource, object) = self.resource(index);
        match (resource.class, object.kind) {
            (ResourceClass::PushConstant, _) => StorageClass::PushConstant,
            (ResourceClass::ShaderRecord, _) => StorageClass::ShaderRecordBufferKHR,
            (_, ObjectKind::Buffer(BufferKind::Constant, _)) => StorageClass::Uniform,
            (_, ObjectKind::Buffer(..)) => self.storage_buffer_class(),
            _ => StorageClass::UniformConstant,
        }
    }

    fn is_storage_buffer(&self, index: ResourceId) -> bool {
        matches!(self.resource(index).1.kind, ObjectKind::Buffer(kind, _) if kind != BufferKind::Constant)
    }

    fn is_read_only_buffer(&self, index: ResourceId) -> bool {
        use BufferKind::{ByteAddress, Structured, Texture, Typed};
        matches!(self.resource(index).1.kind, ObjectKind::Buffer(Texture | Structured | ByteAddress | Typed, access) if !access.writable())
    }

    /// What a buffer holds, and whether its block wraps that as its only member.
    pub(super) fn buffer_contents(&self, index: ResourceId) -> (Stored, bool) {
        let (resource, object) = self.resource(index);
        let stored = match resource.physical {
            Some(ty) => Stored { ty, rule: Rule::Scalar, row_major: false },
            None => Stored {
                ty: resource.contents,
                rule: resource.rule(&self.cx.types, self.cx.options),
                row_major: object.row_major,
            },
        };
        (stored, !matches!(self.cx.types.get(stored.ty), Type::Struct(_)))
    }

    /// The type of one descriptor.
    fn descriptor_type(&mut self, index: ResourceId) -> Id {
        self.once(Key::DescriptorType(index), &mut |e| match e.resource(index).1.kind {
            ObjectKind::Buffer(..) => e.block_type(index),
            ObjectKind::Image(_) if e.resource(index).0.combined => e.sampled_image_type(index),
            ObjectKind::Image(_) => e.bare_image_type(index),
            ObjectKind::AccelerationStructure => e.acceleration_structure_type(),
            _ => e.simple_type(Spv::TypeSampler, &[]),
        })
    }

    pub(super) fn acceleration_structure_type(&mut self) -> Id {
        let provides = [Capability::RayTracingKHR, Capability::RayTracingNV];
        if !provides.iter().any(|&capability| self.capabilities.contains(&(capability as u32))) {
            self.capability(Capability::RayQueryKHR);
        }
        self.simple_type(Spv::TypeAccelerationStructureKHR, &[])
    }

    fn block_type(&mut self, index: ResourceId) -> Id {
        let (stored, wrapped) = self.buffer_contents(index);
        let class = self.resource_class(index);
        let is_storage = self.is_storage_buffer(index);
        let id = if wrapped {
            self.wrapper("@data", stored)
        } else {
            self.stored_struct(
                stored.ty,
                stored.rule,
                is_storage && !self.target.rewrites(Rewrite::NaturalLayouts),
            )
        };
        self.name(id, &format!("type.{}", self.cx.names.text(self.resource(index).0.name)));
        self.decorate_block(id, is_storage);
        if self.is_read_only_buffer(index) {
            for member in 0..if wrapped { 1 } else { self.cx.types.part_count(stored.ty) } {
                self.decorate_member(id, member, Decoration::NonWritable, &[]);
            }
        }
        if self.has_16_bits(stored.ty) {
            self.capability(match class {
                StorageClass::PushConstant => Capability::StoragePushConstant16,
                StorageClass::Uniform if !is_storage => {
                    Capability::UniformAndStorageBuffer16BitAccess
                }
                _ => Capability::StorageBuffer16BitAccess,
            });
        }
        id
    }

    fn decorate_block(&mut self, id: Id, is_storage: bool) {
        let old_style = is_storage && self.storage_buffer_class() == StorageClass::Uniform;
        self.decorate(id, if old_style { Decoration::BufferBlock } else { Decoration::Block }, &[]);
    }

    fn bound_variable(
        &mut self,
        resource: &Resource,
        class: StorageClass,
        descriptor: Id,
        slot: Slot,
    ) -> Id {
        let ty = match (resource.count, &resource.length) {
            (_, Some(length)) => self.specialized_array(descriptor, length),
            (Count::One, _) => descriptor,
            (Count::Array(count), _) => self.array_type(descriptor, count, 0),
            (Count::Unbounded, _) => {
                self.capability(Capability::RuntimeDescriptorArray);
                self.array_type(descriptor, 0, 0)
            }
        };
        let id = self.new_global(class, ty, None);
        if resource.class == ResourceClass::Descriptor {
            self.decorate(id, Decoration::DescriptorSet, &[slot.set]);
            self.decorate(id, Decoration::Binding, &[slot.binding]);
        }
        id
    }

    pub(super) fn resource_variable(&mut self, index: ResourceId) -> Id {
        let class = self.resource_class(index);
        let id = self.once(Key::Resource(index), &mut |e| {
            let (resource, object) = e.resource(index);
            let descriptor = e.descriptor_type(index);
            // Reflection tools are told of the counter, which SPIR-V then wants declared first.
            let has_counter =
                resource.counter_slot.is_some() && (resource.usage.counter || resource.keep);
            let counter = (has_counter
                && e.cx.options.reflect
                && !e.target.rewrites(Rewrite::NoToolDecorations))
            .then(|| e.counter_variable(index).0);
            let id = e.bound_variable(resource, class, descriptor, resource.slot);
            if let Some(counter) = counter {
                e.associate_counter(id, counter);
            }
            e.name(id, e.cx.names.text(resource.name));
            resource.decorations.iter().for_each(|decoration| e.apply(id, decoration));
            if resource.usage.long_words {
                e.decorate(id, Decoration::Aliased, &[]);
            }
            let is_storage_image =
                matches!(object.kind, ObjectKind::Image(shape) if shape.access.writable());
            if is_storage_image && !resource.is_readable(e.target) {
                e.decorate(id, Decoration::NonReadable, &[]);
            }

            if (is_storage_image && !resource.is_writable(e.target))
                || (e.target.works_around(Workaround::NonWritableVariables)
                    && e.is_read_only_buffer(index))
            {
                e.decorate(id, Decoration::NonWritable, &[]);
            }
            id
        });
        self.function.interface.insert(id, class);
        id
    }

    /// A second variable on the binding of a byte-address buffer.
    pub(super) fn long_words_variable(&mut self, index: ResourceId, stored: Stored) -> Id {
        let resource = self.resource(index).0;
        let class = self.resource_class(index);
        let id = self.once(Key::LongWords(index), &mut |e| {
            let block = e.wrapper("@data", stored);
            e.decorate_block(block, true);
            let id = e.bound_variable(resource, class, block, resource.slot);
            e.name(id, &format!("{}@64", e.cx.names.text(resource.name)));
            e.decorate(id, Decoration::Aliased, &[]);
            id
        });
        self.function.interface.insert(id, class);
        id
    }

    pub(super) fn counter_variable(&mut self, index: ResourceId) -> (Id, StorageClass) {
        let resource = self.resource(index).0;
        let class = self.storage_buffer_class();
        let id = self.once(Key::Counter(index), &mut |e| {
            let block = e.once(Key::CounterBlock, &mut |e| {
                let block = e.wrapper(
                    "@count",
                    Stored { ty: TypeId::UINT, rule: Rule::Scalar, row_major: false },
                );
                e.name(block, "type.@count");
                e.decorate_block(block, true);
                block
            });
            let name = e.cx.names.text(resource.name);
            if resource.counter_slot.is_none() {
                e.error(format!("`{name}` has no counter"));
            }
            let id = e.bound_variable(
                resource,
                class,
                block,
                resource.counter_slot.unwrap_or(resource.slot),
            );
            e.name(id, &format!("{name}@count"));
            id
        });
        self.function.interface.insert(id, class);
        (id, class)
    }

    fn associate_counter(&mut self, buffer: Id, counter: Id) {
        if self.module.version < 4 {
            self.extension("SPV_GOOGLE_hlsl_functionality1");
        }
        self.out
            .decorations
            .put(Spv::DecorateId, &[buffer, Decoration::CounterBuffer as u32, counter]);
    }

    fn declaration(&self, handle: Value) -> ResourceId {
        self.module.resource_of(handle).expect("`finish` refuses a resource that is not known")
    }

    /// The declaration of a resource value, and the index into it if it is an array.
    pub(super) fn split_handle(&mut self, handle: Value) -> (ResourceId, Option<Id>) {
        let handle = self.module.unwrapped(handle);
        let index = self.declaration(handle);
        let element = (self.module.op(handle) == Op::Element).then(|| self.module.arg(handle, 1));
        let is_dynamic =
            element.is_some_and(|it| !self.module.has(self.module.unwrapped(it), flag::FIXED));
        if !self.target.works_around(Workaround::NoIndexingCapabilities) {
            self.indexing_capabilities(
                index,
                is_dynamic,
                self.module.has(handle, flag::NON_UNIFORM),
            );
        }
        (index, element.map(|element| self.id(element)))
    }

    fn indexing_capabilities(&mut self, index: ResourceId, is_dynamic: bool, is_non_uniform: bool) {
        use Capability::*;
        if is_non_uniform {
            self.capability(ShaderNonUniform);
        }
        let sampled = [SampledImageArrayDynamicIndexing, SampledImageArrayNonUniformIndexing];
        let [dynamic, non_uniform] = match self.resource(index).1.kind {
            ObjectKind::Buffer(BufferKind::Constant, _) => {
                [UniformBufferArrayDynamicIndexing, UniformBufferArrayNonUniformIndexing]
            }
            ObjectKind::Buffer(..) => {
                [StorageBufferArrayDynamicIndexing, StorageBufferArrayNonUniformIndexing]
            }
            ObjectKind::Image(shape) => match (shape.dimension, shape.access.writable()) {
                (Dimension::Subpass, _) => {
                    [InputAttachmentArrayDynamicIndexing, InputAttachmentArrayNonUniformIndexing]
                }
                (Dimension::Buffer, false) => [
                    UniformTexelBufferArrayDynamicIndexing,
                    UniformTexelBufferArrayNonUniformIndexing,
                ],
                (Dimension::Buffer, true) => [
                    StorageTexelBufferArrayDynamicIndexing,
                    StorageTexelBufferArrayNonUniformIndexing,
                ],
                (_, false) => sampled,
                (_, true) => {
                    [StorageImageArrayDynamicIndexing, StorageImageArrayNonUniformIndexing]
                }
            },
            ObjectKind::AccelerationStructure => return,
            _ => sampled,
        };
        if is_dynamic {
            self.capability(dynamic);
        }
        if is_non_uniform {
            self.capability(non_uniform);
        }
    }

    /// An instruction that is marked non-uniform if `source` is.
    pub(super) fn derived(&mut self, source: Value, op: Spv, ty: Id, operands: &[Id]) -> Id {
        let id = self.instruction(op, ty, operands);
        if self.module.has(source, flag::NON_UNIFORM)
            && !self.target.works_around(Workaround::NoIndexingCapabilities)
        {
            self.decorate(id, Decoration::NonUniform, &[]);
        }
        id
    }

    /// A pointer to one descriptor, and its type.
    pub(super) fn descriptor_pointer(&mut self, handle: Value) -> (Id, Id) {
        let (index, element) = self.split_handle(handle);
        let variable = self.resource_variable(index);
        let ty = self.descriptor_type(index);
        let Some(element) = element else { return (variable, ty) };
        let pointer = self.pointer_type(self.resource_class(index), ty);
        (self.derived(handle, Spv::AccessChain, pointer, &[variable, element]), ty)
    }

    fn load_descriptor(&mut self, handle: Value) -> Id {
        self.visible_copy(handle, 0, &mut |e| {
            let (pointer, ty) = e.descriptor_pointer(handle);
            e.derived(handle, Spv::Load, ty, &[pointer])
        })
    }

    /// A `Resource` or an `Element` as an operand.
    pub(super) fn handle(&mut self, handle: Value) -> Id {
        let index = self.declaration(handle);
        if matches!(self.resource(index).1.kind, ObjectKind::Buffer(..)) {
            return self.descriptor_pointer(handle).0;
        }
        let loaded = self.load_descriptor(handle);
        if !self.resource(index).0.combined {
            return loaded;
        }
        let image = self.bare_image_type(index);
        self.derived(handle, Spv::Image, image, &[loaded])
    }

    /// SPIR-V wants this in the block that uses it.
    pub(super) fn sampled_image(&mut self, value: Value) -> Id {
        let image = self.module.arg(value, 0);
        let index = self.declaration(value);
        self.copy_in_block(value, 1, &mut |e| match *e.module.args(value) {
            [_, sampler] if !e.module.is_combined(value) => {
                let ty = e.sampled_image_type(index);
                let operands = [e.handle(image), e.id(sampler)];
                e.derived(value, Spv::SampledImage, ty, &operands)
            }
            _ => {
                let (pointer, ty) = e.descriptor_pointer(image);
                e.derived(image, Spv::Load, ty, &[pointer])
            }
        })
    }
}
