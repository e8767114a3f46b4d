//! Regions as SPIR-V's blocks and merge instructions.
//!
//! The edges into a construct's end are met in the order that `specialize` met them, which is the
//! order of a phi's operands.

use spirv::{LoopControl, Op as Spv, SelectionControl};

use super::constants::literal_words;
use super::{Emitter, Id};
use crate::base::lists::CollectVec;
use crate::ir::{Hint, Inst, Mark, Op, Terminator, Value};
use crate::target::Workaround;
use crate::types::TypeId;

pub(super) struct Construct {
    marker: Value,
    /// The label that began the current arm. What was made since dominates the rest of the arm.
    pub arm: Id,
    /// The block with the merge instruction.
    header: Id,
    merge: Id,
    /// The blocks that branch to `merge`.
    edges: Vec<Id>,
    /// The labels of the arms to come, last first. Of a loop, its continue target, until that
    /// is taken as the end of its body.
    next: Vec<Id>,
    /// Where each live phi of a loop awaits its next value.
    awaited: Vec<(Value, usize)>,
}

impl Emitter<'_> {
    pub(super) fn body(&mut self, body: &[Value]) {
        let mut at = 0;
        let lines = self.has_lines();
        while at < body.len() {
            let value = body[at];
            let rest = &body[at + 1..];
            let inst = self.module.inst(value);
            self.loc = inst.loc;
            if lines && !inst.op.ends_arm() {
                self.locate_in_source(value);
            }
            match inst.op {
                Op::If(header) => at += self.begin_if(value, header.hint, rest),
                Op::Block(_) if self.module.region(value).is_loop_body => {
                    self.begin_loop_body(value)
                }
                Op::Block(header) | Op::Switch(header) => {
                    self.begin_switch(value, inst, header.hint, rest)
                }
                Op::Loop(header) => self.begin_loop(value, header.hint),
                Op::Else | Op::Case => self.next_arm(),
                Op::End => self.end(),
                Op::Exit(target) => self.exit(target),
                Op::ExitUnless(target) => self.exit_on(self.module.arg(value, 0), false, target),
                Op::Terminate(how) => self.terminate(how, self.module.args(value)),
                Op::Describe(variable) => self.describe(variable, self.module.args(value)),
                _ => self.value(value, inst),
            }
            at += 1;
        }
    }

    fn terminate(&mut self, how: Terminator, args: &[Value]) {
        let op = match how {
            Terminator::Kill => Spv::Kill,
            Terminator::Return if args.is_empty() => Spv::Return,
            Terminator::Return => Spv::ReturnValue,
            Terminator::IgnoreHit => Spv::IgnoreIntersectionKHR,
            Terminator::AcceptHit => Spv::TerminateRayKHR,
            Terminator::DispatchMesh => Spv::EmitMeshTasksEXT,
            Terminator::Spirv(op) => op,
        };
        self.with_operands(op as u32, &[], args, TypeId::VOID);
        self.function.block = 0;
    }

    fn label(&mut self, label: Id) {
        self.function.code.put(Spv::Label, &[label]);
        self.function.block = label;
    }

    fn branch(&mut self, target: Id) {
        self.function.code.put(Spv::Branch, &[target]);
        self.function.block = 0;
    }

    fn push(&mut self, marker: Value, merge: Id, next: Vec<Id>) {
        let header = self.function.block;
        self.function.constructs.push(Construct {
            marker,
            arm: 0,
            header,
            merge,
            edges: Vec::new(),
            next,
            awaited: Vec::new(),
        });
        self.function.block = 0;
    }

    fn selection_merge(&mut self, hint: Hint) -> Id {
        let control = match hint {
            Hint::Expand => SelectionControl::FLATTEN,
            Hint::Keep => SelectionControl::DONT_FLATTEN,
            Hint::None => SelectionControl::NONE,
        };
        let merge = self.fresh();
        self.function.code.put(Spv::SelectionMerge, &[merge, control.bits()]);
        merge
    }

    /// The places in `rest` of the markers that go on with or end the construct just opened.
    fn arms(&self, marker: Value, rest: &[Value]) -> Vec<usize> {
        let mut places = Vec::new();
        let mut at = 0;
        loop {
            let inst = self.module.inst(rest[at]);
            if inst.scope.0 == marker.0 && inst.op.ends_arm() {
                places.push(at);
                if let Op::End = inst.op {
                    return places;
                }
            }
            at += 1;
        }
    }

    /// Returns how many of the following instructions it took care of.
    fn begin_if(&mut self, marker: Value, hint: Hint, rest: &[Value]) -> usize {
        let condition = self.module.arg(marker, 0);
        let module = self.module;
        let ops = [0, 1, 2].map(|at| rest.get(at).map(|&value| module.op(value)));
        if let [Some(Op::Exit(target)), Some(Op::Else), Some(Op::End)] = ops
            && !self.target.works_around(Workaround::NoBareExit)
            // A driver repeats the moves for the phis on each edge that has no block of its own.
            && !module.region(target).phis.iter().any(|&phi| module.is(phi, Mark::Live))
        {
            self.exit_on(condition, true, target);
            return 3;
        }
        let arms = self.arms(marker, rest);
        let condition = self.id(condition);
        let merge = self.selection_merge(hint);
        // An empty arm needs no block, but two edges cannot both come from the header.
        let otherwise = if arms[1] == arms[0] + 1 { merge } else { self.fresh() };
        let then = if arms[0] == 0 && otherwise != merge { merge } else { self.fresh() };
        self.function.code.put(Spv::BranchConditional, &[condition, then, otherwise]);
        self.push(marker, merge, vec![otherwise, then]);
        self.next_arm();
        0
    }

    /// A `Block` is a switch with only a default.
    fn begin_switch(&mut self, marker: Value, inst: &Inst, hint: Hint, rest: &[Value]) {
        let selector =
            if inst.len == 0 { self.uint(0) } else { self.id(self.module.arg(marker, 0)) };
        let mut labels = Vec::new();
        let mut targets = Vec::new();
        let cases = if inst.len == 0 { Vec::new() } else { self.arms(marker, rest) };
        for &at in cases.iter().filter(|&&at| self.module.op(rest[at]) == Op::Case).collect_vec() {
            labels.push(self.fresh());
            for &constant in self.module.args(rest[at]) {
                let scalar = self.module.ty(constant).element();
                let words = literal_words(scalar, self.module.constant(constant).unwrap_or(0));
                targets.extend_from_slice(&words[..scalar.bits().div_ceil(32) as usize]);
                targets.extend(labels.last());
            }
        }
        const MOST_CASES: usize = 16_383;
        if targets.len() / 2 > MOST_CASES {
            self.error(format!("a switch passes SPIR-V's limit of {MOST_CASES} cases"));
        }
        if labels.is_empty() {
            labels.push(self.fresh());
        }
        labels.reverse();
        let merge = self.selection_merge(hint);
        self.function.code.put_parts(Spv::Switch as u32, &[selector, labels[0]], &targets);
        self.push(marker, merge, labels);
        if inst.len == 0 {
            self.next_arm();
        }
    }

    fn next_arm(&mut self) {
        self.fall_to_merge();
        let Some(construct) = self.function.constructs.last_mut() else { return };
        construct.arm = construct.next.pop().expect("each arm has a label");
        if construct.arm == construct.merge {
            construct.edges.push(construct.header);
        } else {
            let label = construct.arm;
            self.label(label);
        }
    }

    fn fall_to_merge(&mut self) {
        if self.function.block != 0
            && let Some(construct) = self.function.constructs.last()
        {
            self.exit(construct.marker);
        }
    }

    /// Notes an edge from the current block, and returns where it goes.
    fn edge_to(&mut self, target: Value) -> Id {
        let block = self.function.block;
        let construct =
            self.function.constructs.iter_mut().rfind(|construct| construct.marker.0 == target.0);
        let construct = construct.expect("an exit is inside its target");
        construct.edges.push(block);
        construct.merge
    }

    fn exit(&mut self, target: Value) {
        let merge = self.edge_to(target);
        self.branch(merge);
    }

    /// Leaving a loop or switch needs no selection around it.
    fn exit_on(&mut self, condition: Value, when: bool, target: Value) {
        let condition = self.id(condition);
        let merge = self.edge_to(target);
        let next = self.fresh();
        let operands = if when { [condition, merge, next] } else { [condition, next, merge] };
        self.function.code.put(Spv::BranchConditional, &operands);
        self.label(next);
    }

    fn phi(&mut self, phi: Value, edges: &[Id]) {
        let inst = self.module.inst(phi);
        assert_eq!(inst.len as usize, edges.len(), "a phi has an operand for each edge");
        let read = self.module.read_edges.get(&phi);
        let mut operands = Vec::with_capacity(2 * edges.len());
        for (at, &edge) in (0..).zip(edges) {
            operands.push(match read {
                Some(read) if read >> at & 1 == 0 => self.undefined(inst.ty),
                _ => self.id(self.module.arg(phi, at)),
            });
            operands.push(edge);
        }
        let id = self.finished(Spv::Phi, &operands, inst.ty);
        self.ids[phi.0 as usize] = id;
        self.relax(inst, id);
    }

    fn live_phis(&self, phis: &[Value]) -> Vec<Value> {
        phis.iter().copied().filter(|&phi| self.module.is(phi, Mark::Live)).collect_vec()
    }

    fn begin_loop(&mut self, marker: Value, hint: Hint) {
        let before = self.function.block;
        let [header, first, continuing, merge] = [(); 4].map(|()| self.fresh());
        self.branch(header);
        self.label(header);
        let mut awaited = Vec::new();
        for phi in self.live_phis(&self.module.region(marker).loop_phis) {
            let operands = [self.id(self.module.arg(phi, 0)), before, 0, 0];
            let ty = self.ty(self.module.ty(phi));
            self.ids[phi.0 as usize] = self.instruction(Spv::Phi, ty, &operands);
            awaited.push((phi, self.function.code.words.len - 2));
        }
        let control = match hint {
            Hint::Expand => LoopControl::UNROLL,
            Hint::Keep => LoopControl::DONT_UNROLL,
            Hint::None => LoopControl::NONE,
        };
        self.function.code.put(Spv::LoopMerge, &[merge, continuing, control.bits()]);
        self.branch(first);
        self.label(first);
        self.spill_phis(&self.module.region(marker).loop_phis);
        let next = vec![continuing];
        self.function.constructs.push(Construct {
            marker,
            arm: first,
            header,
            merge,
            edges: Vec::new(),
            next,
            awaited,
        });
    }

    /// Its end is the loop's continue target, so it needs no merge instruction.
    fn begin_loop_body(&mut self, marker: Value) {
        let around = self.function.constructs.last_mut().and_then(|around| around.next.pop());
        let first = self.fresh();
        self.branch(first);
        self.push(marker, around.expect("a loop is around its body"), vec![first]);
        self.next_arm();
    }

    fn spill_phis(&mut self, phis: &[Value]) {
        for &phi in phis.iter().filter(|&&phi| self.module.is(phi, Mark::Spilled)) {
            self.store_spill(phi);
        }
    }

    fn end(&mut self) {
        let is_loop = self
            .function
            .constructs
            .last()
            .is_some_and(|construct| matches!(self.module.op(construct.marker), Op::Loop(_)));
        if !is_loop {
            self.fall_to_merge();
        }
        let Some(construct) = self.function.constructs.pop() else { return };
        if is_loop {
            if let Some(&continuing) = construct.next.first() {
                if self.function.block != 0 {
                    self.branch(continuing);
                }
                self.label(continuing);
            }
            let last = self.function.block;
            self.branch(construct.header);
            for &(phi, place) in &construct.awaited {
                self.function.code.words.items[place] = self.id(self.module.arg(phi, 1));
                self.function.code.words.items[place + 1] = last;
            }
        }
        self.label(construct.merge);
        if construct.edges.is_empty() {
            let returns = self.target.works_around(Workaround::NoUnreachable);
            self.function.code.put(if returns { Spv::Return } else { Spv::Unreachable }, &[]);
            self.function.block = 0;
        }
        let phis = &self.module.region(construct.marker).phis;
        for phi in self.live_phis(phis) {
            self.phi(phi, &construct.edges);
        }
        self.spill_phis(phis);
    }
}
