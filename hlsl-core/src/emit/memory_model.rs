//! What the Vulkan memory model adds to accesses and barriers.
//!
//! That model has no `Coherent` or `Volatile` variables. Each access says whether other invocations
//! may take part in it, and each barrier that it makes writes available and visible.

use spirv::{
    Capability, Decoration as Kind, ExecutionModel, ImageOperands, MemoryAccess, MemorySemantics,
    Op as Spv, Scope, StorageClass,
};

use super::{Emitter, Id};
use crate::ir::{self, Decoration, Op, Value};

/// What holds for a variable, and so for every pointer or image that comes from it.
#[derive(Clone, Copy, Default)]
struct Memory {
    /// Whether barriers order its accesses.
    is_shared: bool,
    is_coherent: bool,
    is_volatile: bool,
}

impl Memory {
    fn new(class: StorageClass, decorations: &[Decoration]) -> Self {
        use StorageClass::{PhysicalStorageBuffer, StorageBuffer, Uniform, Workgroup};
        Memory {
            is_shared: matches!(class, Workgroup | Uniform | StorageBuffer | PhysicalStorageBuffer),
            is_coherent: decorations.iter().any(|it| it.is(Kind::Coherent)),
            is_volatile: decorations.iter().any(|it| it.is(Kind::Volatile)),
        }
    }
}

impl Emitter<'_> {
    pub(super) fn declare_memory_model(&mut self) {
        if self.has_vulkan_model {
            self.capability(Capability::VulkanMemoryModel);
            if self.module.version < 5 {
                self.extension("SPV_KHR_vulkan_memory_model");
            }
        }
    }

    /// Of a pointer or a resource.
    fn memory_of(&self, subject: Value) -> Memory {
        let module = self.module;
        let subject = module.root(module.unwrapped(subject));
        let behind =
            || module.args(subject).first().map_or(Memory::default(), |&it| self.memory_of(it));
        match module.op(subject) {
            Op::Global(id) => Memory::new(module[id].class, &module[id].decorations),
            Op::Resource(id) => Memory::new(self.resource_class(id), &module[id].decorations),
            Op::Element | Op::Contents | Op::LongWords => behind(),
            Op::Counter => Memory::new(StorageClass::StorageBuffer, &[]),
            Op::Address { .. } => Memory::new(StorageClass::PhysicalStorageBuffer, &[]),
            Op::Spirv(opcode) => match Spv::from_u32(opcode) {
                Some(Spv::AccessChain | Spv::CopyObject) => behind(),
                Some(Spv::ConvertUToPtr) => Memory::new(StorageClass::PhysicalStorageBuffer, &[]),
                _ => Memory::default(),
            },
            _ => Memory::default(),
        }
    }

    /// Adds to the operands of a load, a store, or a read or write of an image. `mask` is where
    /// their mask is or would be.
    pub(super) fn describe_access(
        &mut self,
        op: Spv,
        subject: Value,
        operands: &mut Vec<u32>,
        mask: usize,
    ) {
        let memory = self.memory_of(subject);
        let (non_private, coherent, volatile) = match op {
            Spv::Load | Spv::Store => {
                let coherent = match op {
                    Spv::Load => MemoryAccess::MAKE_POINTER_VISIBLE,
                    _ => MemoryAccess::MAKE_POINTER_AVAILABLE,
                };
                let shared = |access: MemoryAccess| access.bits() * memory.is_shared as u32;
                let volatile = MemoryAccess::VOLATILE.bits();
                (shared(MemoryAccess::NON_PRIVATE_POINTER), shared(coherent), volatile)
            }
            _ => {
                let coherent = match op {
                    Spv::ImageWrite => ImageOperands::MAKE_TEXEL_AVAILABLE,
                    _ => ImageOperands::MAKE_TEXEL_VISIBLE,
                };
                let volatile = ImageOperands::VOLATILE_TEXEL.bits();
                (ImageOperands::NON_PRIVATE_TEXEL.bits(), coherent.bits(), volatile)
            }
        };
        let coherent = coherent * memory.is_coherent as u32;
        let added = non_private | coherent | (volatile * memory.is_volatile as u32);
        // Inline SPIR-V may have said all this itself.
        if added == 0 || operands.get(mask).is_some_and(|given| given & non_private != 0) {
            return;
        }
        operands.resize(operands.len().max(mask + 1), 0);
        operands[mask] |= added;
        if coherent != 0 {
            operands.push(self.uint(Scope::QueueFamily as u32));
        }
    }

    /// The scope and the semantics of a barrier's memory, under either model.
    pub(super) fn barrier_operands(
        &mut self,
        syncs: bool,
        mut scope: Scope,
        mut semantics: MemorySemantics,
    ) -> [Id; 2] {
        if self.has_vulkan_model {
            // A hull shader's barrier orders its outputs only if it says so.
            let is_hull =
                |entry: &ir::EntryPoint| entry.model == ExecutionModel::TessellationControl;
            if semantics.is_empty() && syncs && self.module.entries.iter().any(is_hull) {
                semantics = MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::OUTPUT_MEMORY;
                scope = Scope::Workgroup;
            }
            if semantics.contains(MemorySemantics::ACQUIRE_RELEASE) {
                semantics |= MemorySemantics::MAKE_AVAILABLE | MemorySemantics::MAKE_VISIBLE;
            }
        }
        [self.memory_scope(scope), self.uint(semantics.bits())]
    }

    pub(super) fn memory_scope(&mut self, scope: Scope) -> Id {
        if self.has_vulkan_model && scope == Scope::Device {
            self.capability(Capability::VulkanMemoryModelDeviceScope);
        }
        self.uint(scope as u32)
    }

    /// As [`Self::memory_scope`], for a scope that the shader gives.
    pub(super) fn allow_scope(&mut self, scope: Value) {
        if self.has_vulkan_model && self.module.constant(scope) == Some(Scope::Device as u64) {
            self.capability(Capability::VulkanMemoryModelDeviceScope);
        }
    }

    /// Treats an instruction of inline SPIR-V as the compiler's own. `operands` are the ids of `args`.
    pub(super) fn restate_inline(&mut self, op: Spv, args: &[Value], operands: &mut Vec<u32>) {
        let word = |value| self.module.constant(value).map(|bits| bits as u32);
        match (op, args) {
            (Spv::Load, &[subject, ..]) => self.describe_access(op, subject, operands, 1),
            (Spv::Store | Spv::ImageRead | Spv::ImageSparseRead, &[subject, _, ..]) => {
                self.describe_access(op, subject, operands, 2)
            }
            (Spv::ImageWrite, &[subject, _, _, ..]) => {
                self.describe_access(op, subject, operands, 3)
            }
            (Spv::ControlBarrier, &[_, scope, semantics])
            | (Spv::MemoryBarrier, &[scope, semantics]) => {
                let Some((known, bits)) =
                    word(scope).and_then(Scope::from_u32).zip(word(semantics))
                else {
                    return self.allow_scope(scope);
                };
                let semantics = MemorySemantics::from_bits_retain(bits);
                operands.truncate(args.len() - 2);
                operands.extend(self.barrier_operands(op == Spv::ControlBarrier, known, semantics));
            }
            (Spv::ReadClockKHR, &[scope]) => self.allow_scope(scope),
            (_, &[_, scope, ..]) if ir::is_atomic(op) => self.allow_scope(scope),
            _ => {}
        }
    }
}
