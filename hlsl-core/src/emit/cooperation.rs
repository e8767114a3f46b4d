//! Atomics, barriers, wave operations, and the instructions of single stages.

use spirv::{GroupOperation, MemorySemantics, Op as Spv};

use super::{Emitter, Id};
use crate::ir::{Atomic, AtomicOp, Barrier, Combine, Scan, Scope, StageOp, Value, Wave, flag};
use crate::target::Workaround;
use crate::types::{Scalar, TypeId};

fn scope_of(scope: Scope) -> spirv::Scope {
    match scope {
        Scope::Invocation => spirv::Scope::Invocation,
        Scope::Group => spirv::Scope::Workgroup,
        Scope::Device => spirv::Scope::Device,
    }
}

impl Emitter<'_> {
    pub(super) fn atomic(&mut self, atomic: Atomic, args: &[Value], ty: TypeId) -> Id {
        let op = match atomic.op {
            AtomicOp::Add => Spv::AtomicIAdd,
            AtomicOp::Subtract => Spv::AtomicISub,
            AtomicOp::And => Spv::AtomicAnd,
            AtomicOp::Or => Spv::AtomicOr,
            AtomicOp::Xor => Spv::AtomicXor,
            AtomicOp::SignedMin => Spv::AtomicSMin,
            AtomicOp::UnsignedMin => Spv::AtomicUMin,
            AtomicOp::SignedMax => Spv::AtomicSMax,
            AtomicOp::UnsignedMax => Spv::AtomicUMax,
            AtomicOp::Exchange => Spv::AtomicExchange,
            AtomicOp::CompareExchange => Spv::AtomicCompareExchange,
        };
        let mut operands = vec![self.id(args[0]), self.memory_scope(scope_of(atomic.scope))];
        // An exchange that compares has a second order, for when it fails.
        for _ in 1..args.len() {
            operands.push(self.uint(MemorySemantics::RELAXED.bits()));
        }
        for &arg in &args[1..] {
            operands.push(self.atomic_operand(arg));
        }
        self.finished(op, &operands, ty)
    }

    pub(super) fn atomic_operand(&mut self, arg: Value) -> Id {
        self.nearby_operand(arg, Workaround::CopyAtomicOperands)
    }

    /// Under `fault`, a copy that is made in the current block.
    fn nearby_operand(&mut self, arg: Value, fault: Workaround) -> Id {
        let id = self.id(arg);
        let is_plain = self.module.has(arg, flag::FIXED) || self.module.op(arg).is_pointer();
        if is_plain || !self.target.works_around(fault) {
            return id;
        }
        self.finished(Spv::CopyObject, &[id], self.module.ty(arg))
    }

    pub(super) fn barrier(&mut self, barrier: Barrier) -> Id {
        let resources = MemorySemantics::UNIFORM_MEMORY | MemorySemantics::IMAGE_MEMORY;
        let mut semantics = MemorySemantics::empty();
        semantics.set(resources, barrier.resources);
        semantics.set(MemorySemantics::WORKGROUP_MEMORY, barrier.group_shared);
        semantics.set(MemorySemantics::ACQUIRE_RELEASE, !semantics.is_empty());
        let mut operands = Vec::new();
        if barrier.syncs {
            operands.push(self.uint(spirv::Scope::Workgroup as u32));
        }
        operands.extend(self.barrier_operands(barrier.syncs, scope_of(barrier.scope), semantics));
        let op = if barrier.syncs { Spv::ControlBarrier } else { Spv::MemoryBarrier };
        self.finished(op, &operands, TypeId::VOID)
    }

    pub(super) fn wave(&mut self, op: Wave, args: &[Value], ty: TypeId) -> Id {
        let opcode = match op {
            Wave::Elect => Spv::GroupNonUniformElect,
            Wave::Any => Spv::GroupNonUniformAny,
            Wave::All => Spv::GroupNonUniformAll,
            Wave::AllEqual => Spv::GroupNonUniformAllEqual,
            Wave::Ballot => Spv::GroupNonUniformBallot,
            Wave::CountBits(_) => Spv::GroupNonUniformBallotBitCount,
            Wave::ReadFirst => Spv::GroupNonUniformBroadcastFirst,
            Wave::Shuffle => Spv::GroupNonUniformShuffle,
            Wave::ShuffleXor => Spv::GroupNonUniformShuffleXor,
            Wave::QuadSwap(_) => Spv::GroupNonUniformQuadSwap,
            Wave::QuadBroadcast => Spv::GroupNonUniformQuadBroadcast,
            Wave::Combine(how, _) => combination(how, ty.element()),
            Wave::Partition => {
                return self.with_operands(Spv::GroupNonUniformPartitionEXT as u32, &[], args, ty);
            }
        };
        let mut operands = vec![self.uint(spirv::Scope::Subgroup as u32)];
        if let Wave::CountBits(scan) | Wave::Combine(_, scan) = op {
            operands.push(match scan {
                Scan::All => GroupOperation::Reduce,
                Scan::Earlier => GroupOperation::ExclusiveScan,
                Scan::EarlierInPartition => GroupOperation::PartitionedExclusiveScanEXT,
            } as u32);
        }
        for &arg in args {
            operands.push(self.nearby_operand(arg, Workaround::CopyWaveOperands));
        }
        if let Wave::QuadSwap(bits) = op {
            operands.push(self.uint(bits as u32 - 1));
        }
        self.finished(opcode, &operands, ty)
    }
}

fn combination(how: Combine, scalar: Scalar) -> Spv {
    match (how, scalar.is_float(), scalar.is_signed()) {
        (Combine::Sum, true, _) => Spv::GroupNonUniformFAdd,
        (Combine::Sum | Combine::CountBits, ..) => Spv::GroupNonUniformIAdd,
        (Combine::Product, true, _) => Spv::GroupNonUniformFMul,
        (Combine::Product, ..) => Spv::GroupNonUniformIMul,
        (Combine::Min, true, _) => Spv::GroupNonUniformFMin,
        (Combine::Min, _, true) => Spv::GroupNonUniformSMin,
        (Combine::Min, ..) => Spv::GroupNonUniformUMin,
        (Combine::Max, true, _) => Spv::GroupNonUniformFMax,
        (Combine::Max, _, true) => Spv::GroupNonUniformSMax,
        (Combine::Max, ..) => Spv::GroupNonUniformUMax,
        (Combine::And, ..) => Spv::GroupNonUniformBitwiseAnd,
        (Combine::Or, ..) => Spv::GroupNonUniformBitwiseOr,
        (Combine::Xor, ..) => Spv::GroupNonUniformBitwiseXor,
    }
}

pub(super) fn stage_opcode(op: StageOp, has_operands: bool) -> Spv {
    match op {
        StageOp::Demote => Spv::DemoteToHelperInvocation,
        StageOp::IsHelper => Spv::IsHelperInvocationEXT,
        StageOp::BeginInterlock => Spv::BeginInvocationInterlockEXT,
        StageOp::EndInterlock => Spv::EndInvocationInterlockEXT,
        StageOp::EmitVertex if has_operands => Spv::EmitStreamVertex,
        StageOp::EmitVertex => Spv::EmitVertex,
        StageOp::EndPrimitive if has_operands => Spv::EndStreamPrimitive,
        StageOp::EndPrimitive => Spv::EndPrimitive,
        StageOp::SetMeshOutputs => Spv::SetMeshOutputsEXT,
    }
}
