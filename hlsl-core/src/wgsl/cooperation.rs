//! Barriers, wave operations, and the instructions of single stages.

use super::syntax::Expr;
use super::{Writer, add_once};
use crate::base::lists::CollectVec;
use crate::ir::{Barrier, Combine, Scan, Scope, StageOp, Terminator, Value, Wave};
use crate::target::{Feature, Workaround};
use crate::types::{ObjectKind, TypeId};

impl Writer<'_> {
    /// Each of WGSL's barriers orders one kind of memory, and makes the group wait.
    pub(super) fn barrier(&mut self, barrier: Barrier) {
        if barrier.group_shared || !barrier.resources {
            self.line("workgroupBarrier()".to_owned());
        }
        if !barrier.resources {
            return;
        }
        let coherent = self.module.resources.iter().find(|it| it.usage.live && it.is_coherent());
        if let Some(buffer) = coherent.filter(|_| barrier.scope == Scope::Device) {
            self.require(Feature::DeviceBarriers, self.cx.names.text(buffer.name));
        }
        self.line("storageBarrier()".to_owned());
        let mut resources = self.module.resources.iter();
        let is_image = |ty| {
            self.cx.types.as_object(ty).is_some_and(|it| matches!(it.kind, ObjectKind::Image(_)))
        };
        if resources.any(|it| it.usage.read && it.usage.written && is_image(it.ty)) {
            self.line("textureBarrier()".to_owned());
        }
    }

    pub(super) fn uses_subgroups(&mut self) {
        if self.function.is_vertex_shader {
            self.require(Feature::WavesInVertexShaders, "");
        }
        if !self.cx.target.works_around(Workaround::NoSubgroupsDirective) {
            self.enable("subgroups");
            // HLSL's wave operations concern whichever lanes are active.
            add_once(&mut self.out.silenced, "subgroup_uniformity");
        }
    }

    pub(super) fn wave(&mut self, op: Wave, args: &[Value]) -> Expr {
        self.uses_subgroups();
        let name = match op {
            Wave::Any => "Any",
            Wave::All => "All",
            Wave::Ballot => "Ballot",
            Wave::ReadFirst => "BroadcastFirst",
            Wave::Shuffle => "Shuffle",
            Wave::ShuffleXor => "ShuffleXor",
            Wave::Combine(Combine::Sum, Scan::Earlier) => "ExclusiveAdd",
            Wave::Combine(Combine::Product, Scan::Earlier) => "ExclusiveMul",
            Wave::Combine(Combine::Sum, Scan::All) => "Add",
            Wave::Combine(Combine::Product, Scan::All) => "Mul",
            Wave::Combine(Combine::Min, Scan::All) => "Min",
            Wave::Combine(Combine::Max, Scan::All) => "Max",
            Wave::Combine(Combine::And, Scan::All) => "And",
            Wave::Combine(Combine::Or, Scan::All) => "Or",
            Wave::Combine(Combine::Xor, Scan::All) => "Xor",
            _ => unreachable!("a target that writes WGSL rewrites or lacks {op:?}"),
        };
        let mut operands = vec![self.operand(args[0])];
        if let Some(&lane) = args.get(1) {
            let index = self.operand_as(lane, TypeId::UINT);
            operands.push(match self.module.constant(self.module.unwrapped(lane)) {
                Some(128..) => self.at_run_time(index, TypeId::UINT),
                _ => index,
            });
        }
        Expr::call(&format!("subgroup{name}"), &operands)
    }

    pub(super) fn stage_operation(&mut self, op: StageOp, args: &[Value]) {
        match op {
            StageOp::Demote => self.line("discard".to_owned()),
            StageOp::SetMeshOutputs => self.set_mesh_outputs(args[0], args[1]),
            _ => unreachable!("a target that writes WGSL lacks {op:?}"),
        }
    }

    pub(super) fn terminate(&mut self, how: Terminator, args: &[Value]) {
        if how != Terminator::DispatchMesh {
            self.refuse("takes no inline SPIR-V in WGSL");
            return;
        }
        let groups = args[..3].iter().map(|&count| self.operand(count)).collect_vec();
        self.line(format!("return {}", Expr::call("vec3u", &groups)));
    }
}
