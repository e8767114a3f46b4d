//! Rewrites a finished module for the Vulkan memory model.
//!
//! That model has no `Coherent` or `Volatile` variables. Each access says whether other invocations
//! may take part in it, and each barrier that it makes writes available and visible. Few modules
//! ask for this, so the rest of the emitter writes GLSL's model alone.

use spirv::{
    Capability, Decoration, ExecutionModel, ImageOperands, MemoryAccess, MemorySemantics,
    Op as Spv, Scope, StorageClass,
};

use super::section::Section;
use super::{Emitter, Id};
use crate::base::hash::FastMap;

/// What holds for a variable, and so for every pointer or image that comes from it.
#[derive(Clone, Copy, Default)]
struct Memory {
    /// Whether barriers order its accesses.
    is_shared: bool,
    is_coherent: bool,
    is_volatile: bool,
}

#[derive(Default)]
struct Facts {
    memory: FastMap<Id, Memory>,
    constants: FastMap<Id, u32>,
}

/// The opcode and operands of each instruction.
fn instructions(section: &Section) -> impl Iterator<Item = (u32, &[u32])> {
    let mut rest = section.words.as_slice();
    std::iter::from_fn(move || {
        let (instruction, after) = rest.split_at_checked((*rest.first()? as usize >> 16).max(1))?;
        rest = after;
        Some((instruction[0] & 0xFFFF, &instruction[1..]))
    })
}

impl Emitter<'_> {
    /// Does nothing unless a flag or inline SPIR-V asks for the model.
    pub(super) fn adopt_vulkan_memory_model(&mut self) {
        let wanted = Capability::VulkanMemoryModel;
        let is_wanted =
            self.cx.options.vulkan_memory_model || self.capabilities.contains(&(wanted as u32));
        if !is_wanted || self.out.functions.overflowed || self.out.decorations.overflowed {
            return;
        }
        self.capability(wanted);
        if self.module.version < 5 {
            self.extension("SPV_KHR_vulkan_memory_model");
        }
        let mut facts = Facts::default();
        self.take_decorations(&mut facts);
        for instruction in instructions(&self.out.globals) {
            match (Spv::from_u32(instruction.0), instruction.1) {
                (Some(Spv::Constant), &[_, id, value]) => drop(facts.constants.insert(id, value)),
                (Some(Spv::Variable), &[_, id, class, ..]) => {
                    use StorageClass::{StorageBuffer, Uniform, Workgroup};
                    let class = StorageClass::from_u32(class);
                    facts.memory.entry(id).or_default().is_shared =
                        matches!(class, Some(Workgroup | Uniform | StorageBuffer));
                }
                _ => {}
            }
        }
        let old = std::mem::take(&mut self.out.functions);
        for (opcode, operands) in instructions(&old) {
            let mut operands = operands.to_vec();
            if let Some(op) = Spv::from_u32(opcode) {
                self.restate(op, &mut operands, &mut facts);
            }
            self.out.functions.put_parts(opcode, &[], &operands);
        }
    }

    fn take_decorations(&mut self, facts: &mut Facts) {
        const COHERENT: u32 = Decoration::Coherent as u32;
        const VOLATILE: u32 = Decoration::Volatile as u32;
        let old = std::mem::take(&mut self.out.decorations);
        for (opcode, operands) in instructions(&old) {
            match (opcode == Spv::Decorate as u32, operands) {
                (true, &[id, COHERENT]) => facts.memory.entry(id).or_default().is_coherent = true,
                (true, &[id, VOLATILE]) => facts.memory.entry(id).or_default().is_volatile = true,
                _ => self.out.decorations.put_parts(opcode, &[], operands),
            }
        }
    }

    fn restate(&mut self, op: Spv, operands: &mut Vec<u32>, facts: &mut Facts) {
        // Where the pointer or image is, and where the mask of further operands.
        let (subject, mask) = match op {
            Spv::Load | Spv::AccessChain | Spv::CopyObject => (2, 3),
            Spv::Store => (0, 2),
            Spv::ImageRead | Spv::ImageSparseRead => (2, 4),
            Spv::ImageWrite => (0, 3),
            Spv::ConvertUToPtr if operands.len() == 3 => {
                facts.memory.insert(operands[1], Memory { is_shared: true, ..Memory::default() });
                return;
            }
            Spv::ControlBarrier => return self.restate_barrier(operands, 1, facts),
            Spv::MemoryBarrier => return self.restate_barrier(operands, 0, facts),
            Spv::AtomicStore => return self.allow_scope(operands.get(1), facts),
            Spv::ReadClockKHR => return self.allow_scope(operands.get(2), facts),
            _ if crate::ir::is_atomic(op) => return self.allow_scope(operands.get(3), facts),
            _ => return,
        };
        let known = operands.get(subject).and_then(|id| facts.memory.get(id));
        let memory = known.copied().unwrap_or_default();
        // A load of what is not shared may give an image, which is as coherent as its variable.
        let derives = op == Spv::Load && !memory.is_shared;
        if known.is_some() && (derives || matches!(op, Spv::AccessChain | Spv::CopyObject)) {
            facts.memory.insert(operands[1], memory);
        }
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
            Spv::ImageRead | Spv::ImageSparseRead | Spv::ImageWrite => {
                let coherent = match op {
                    Spv::ImageWrite => ImageOperands::MAKE_TEXEL_AVAILABLE,
                    _ => ImageOperands::MAKE_TEXEL_VISIBLE,
                };
                let volatile = ImageOperands::VOLATILE_TEXEL.bits();
                (ImageOperands::NON_PRIVATE_TEXEL.bits(), coherent.bits(), volatile)
            }
            _ => return,
        };
        let (coherent, given) = (coherent * memory.is_coherent as u32, operands.get(mask));
        let added = non_private | coherent | (volatile * memory.is_volatile as u32);
        // Inline SPIR-V may have said all this itself.
        if added == 0 || given.is_some_and(|given| given & non_private != 0) {
            return;
        }
        operands.resize(operands.len().max(mask + 1), 0);
        operands[mask] |= added;
        if coherent != 0 {
            operands.push(self.uint(Scope::QueueFamily as u32));
        }
    }

    /// `scope` is where the memory's scope is among the operands; the semantics follow it.
    fn restate_barrier(&mut self, operands: &mut [u32], scope: usize, facts: &Facts) {
        self.allow_scope(operands.get(scope), facts);
        let given = operands.get(scope + 1).and_then(|id| facts.constants.get(id));
        let Some(mut semantics) = given.map(|&bits| MemorySemantics::from_bits_retain(bits)) else {
            return;
        };
        // A hull shader's barrier orders its outputs only if it says so.
        let is_hull =
            |entry: &crate::ir::EntryPoint| entry.model == ExecutionModel::TessellationControl;
        if semantics.is_empty() && scope == 1 && self.module.entries.iter().any(is_hull) {
            semantics = MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::OUTPUT_MEMORY;
            operands[scope] = self.uint(Scope::Workgroup as u32);
        }
        if semantics.contains(MemorySemantics::ACQUIRE_RELEASE) {
            semantics |= MemorySemantics::MAKE_AVAILABLE | MemorySemantics::MAKE_VISIBLE;
            operands[scope + 1] = self.uint(semantics.bits());
        }
    }

    fn allow_scope(&mut self, scope: Option<&Id>, facts: &Facts) {
        if scope.and_then(|id| facts.constants.get(id)) == Some(&(Scope::Device as u32)) {
            self.capability(Capability::VulkanMemoryModelDeviceScope);
        }
    }
}
