//! Checks the IR's rules, so that a broken one is an internal error here and not a wrong module.
//!
//! It runs under `-verify-ir`, which the tests and the fuzzer pass. This file checks structure and
//! visibility, and `types` what each operation takes and gives.

#[cfg(test)]
mod tests;
mod types;

use super::{Function, Mark, Module, Op, Value, flag};
use crate::base::hash::{FastMap, FastSet};
use crate::base::lists::CollectVec;
use crate::context::Context;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Form {
    /// Every function, as `lower` leaves it.
    Lowered,
    /// The live code of each entry point, as a back end gets it.
    Specialized,
}

type Check = Result<(), &'static str>;

fn ensure(holds: bool, otherwise: &'static str) -> Check {
    if holds { Ok(()) } else { Err(otherwise) }
}

/// Reports the first broken rule, at the source of its instruction.
pub fn verify(cx: &mut Context, module: &Module, form: Form) {
    let functions: Vec<&Function> = match form {
        Form::Lowered => module.functions.iter().collect_vec(),
        Form::Specialized => {
            let all = module.entries.iter().flat_map(|entry| module.with_callees(entry.function));
            all.map(|function| &module[function]).collect_vec()
        }
    };
    for function in functions {
        if let Err((value, rule)) = Verifier::new(cx, module, form).function(function) {
            let inst = module.inst(value);
            let message =
                format!("internal compiler error: in the {form:?} IR, {:?} {rule}", inst.op);
            cx.reporter.error(inst.loc, message);
            return;
        }
    }
}

/// A definition, in the tree in which each one's parent is the last that surely ran before it.
#[derive(Clone, Copy)]
struct Node {
    parent: usize,
    depth: usize,
    value: Value,
}

struct Construct {
    marker: Value,
    /// The definition before it.
    start: usize,
    /// How many edges reach its end, and the last definition that all of them have passed.
    edges: u32,
    common: Option<usize>,
    /// Whether its last arm, the `Else` or the default, has begun.
    is_complete: bool,
}

struct Verifier<'a> {
    cx: &'a Context<'a>,
    module: &'a Module,
    form: Form,
    nodes: Vec<Node>,
    current: usize,
    /// The values of `current` and its ancestors.
    visible: FastSet<Value>,
    /// What is in no body and was found sound, with the definition at which it last was.
    checked: FastMap<Value, usize>,
    open: Vec<Construct>,
    reachable: bool,
}

impl<'a> Verifier<'a> {
    fn new(cx: &'a Context, module: &'a Module, form: Form) -> Self {
        Verifier {
            cx,
            module,
            form,
            nodes: vec![Node { parent: 0, depth: 0, value: Value::NONE }],
            current: 0,
            visible: FastSet::default(),
            checked: FastMap::default(),
            open: Vec::new(),
            reachable: true,
        }
    }

    fn function(&mut self, function: &Function) -> Result<(), (Value, &'static str)> {
        function.params.iter().for_each(|&param| self.define(param));
        for &value in function.body.as_slice() {
            self.instruction(value).map_err(|rule| (value, rule))?;
        }
        if let Some(construct) = self.open.last() {
            return Err((construct.marker, "has no `End`"));
        }
        if !function.result.is_none() {
            self.operand(function.result).map_err(|rule| (function.result, rule))?;
        }
        Ok(())
    }

    fn instruction(&mut self, value: Value) -> Check {
        let op = self.module.op(value);
        ensure(self.allows(op), "does not belong in this form")?;
        if op.ends_arm() {
            return self.end_arm(op, value);
        }
        ensure(self.reachable || self.form == Form::Lowered, "can never run")?;
        ensure(!self.visible.contains(&value), "is in the body twice")?;
        self.operands(value)?;
        types::check(&self.cx.types, self.module, self.form, value)?;
        match op {
            _ if op.opens_construct() => self.begin(value)?,
            Op::Exit(target) => {
                self.exit(target)?;
                self.reachable = false;
            }
            Op::ExitUnless(target) => {
                let innermost = self.open.last().map(|construct| construct.marker);
                ensure(innermost == Some(target), "is not directly in its loop")?;
                self.exit(target)?;
            }
            Op::Terminate(_) => self.reachable = false,
            _ => self.define(value),
        }
        Ok(())
    }

    fn allows(&self, op: Op) -> bool {
        use Op::*;
        match op {
            Phi(_) | Slot(_) | Conflict | Choice | Function | Param { .. } => false,
            Copy | Spill | NewQuery => self.form == Form::Specialized,
            Static(_) | IsConstant | RequireConstant(_) | Parts | Columns | Indexed | Hole(_) => {
                self.form == Form::Lowered
            }
            _ => true,
        }
    }

    fn operands(&mut self, value: Value) -> Check {
        let mut args = self.module.args(value);
        if self.module.op(value) == Op::SampledImage && self.module.is_combined(value) {
            args = &args[..1];
        }
        if let Op::Describe(_) = self.module.op(value)
            && self.form == Form::Specialized
        {
            let subject = self.module.unwrapped(args[0]);
            return if self.module.is(subject, Mark::Live) {
                self.operand(subject)
            } else {
                Ok(())
            };
        }
        args.iter().try_for_each(|&arg| self.operand(arg))
    }

    fn operand(&mut self, value: Value) -> Check {
        ensure(!value.is_none(), "has an operand that is no value")?;
        if self.visible.contains(&value) || self.checked.get(&value) == Some(&self.current) {
            return Ok(());
        }
        let inst = self.module.inst(value);
        let is_made_at_use = inst.op.is_pointer()
            || matches!(inst.op, Op::Copy | Op::NonUniform | Op::Precise | Op::Need(_))
            || matches!(inst.op, Op::Element | Op::SampledImage | Op::NewQuery);
        ensure(
            inst.flags & flag::FIXED != 0 || (self.form == Form::Specialized && is_made_at_use),
            "uses a value whose definition may not have run",
        )?;
        ensure(self.allows(inst.op), "has an operand that does not belong in this form")?;
        if inst.flags & flag::CONSTANT == 0 {
            self.operands(value)?;
            types::check(&self.cx.types, self.module, self.form, value)?;
            self.checked.insert(value, self.current);
        }
        Ok(())
    }

    fn define(&mut self, value: Value) {
        let depth = self.nodes[self.current].depth + 1;
        self.nodes.push(Node { parent: self.current, depth, value });
        self.current = self.nodes.len() - 1;
        self.visible.insert(value);
    }

    fn common_ancestor(&self, mut one: usize, mut other: usize) -> usize {
        while one != other {
            if self.nodes[one].depth < self.nodes[other].depth {
                std::mem::swap(&mut one, &mut other);
            }
            one = self.nodes[one].parent;
        }
        one
    }

    fn go_to(&mut self, target: usize) {
        let common = self.common_ancestor(self.current, target);
        while self.current != common {
            self.visible.remove(&self.nodes[self.current].value);
            self.current = self.nodes[self.current].parent;
        }
        let mut node = target;
        while node != common {
            self.visible.insert(self.nodes[node].value);
            node = self.nodes[node].parent;
        }
        self.current = target;
    }

    /// The live phis at the top of a loop, or at the end of a construct.
    fn phis(&self, marker: Value, at_top: bool) -> Vec<Value> {
        if self.form == Form::Lowered {
            return Vec::new();
        }
        let region = self.module.region(marker);
        let all = if at_top { &region.loop_phis } else { &region.phis };
        all.iter().copied().filter(|&phi| self.module.is(phi, Mark::Live)).collect_vec()
    }

    fn feed(&mut self, phis: &[Value], edge: u32) -> Check {
        for &phi in phis {
            ensure(edge < self.module.inst(phi).len, "has a phi with too few operands")?;
            let value = self.module.arg(phi, edge);
            ensure(self.module.ty(value) == self.module.ty(phi), "feeds a phi another type")?;
            self.operand(value)?;
        }
        Ok(())
    }

    fn begin(&mut self, marker: Value) -> Check {
        let start = self.current;
        self.open.push(Construct { marker, start, edges: 0, common: None, is_complete: false });
        match self.module.op(marker) {
            Op::Loop(_) => {
                let phis = self.phis(marker, true);
                self.feed(&phis, 0)?;
                phis.into_iter().for_each(|phi| self.define(phi));
            }
            Op::Switch(_) => self.reachable = false,
            _ => {}
        }
        Ok(())
    }

    fn exit(&mut self, target: Value) -> Check {
        let can_be_left = |it: &Construct| !matches!(self.module.op(it.marker), Op::If(_));
        let index = self.open.iter().rposition(|it| it.marker == target && can_be_left(it));
        let index = index.ok_or("leaves no construct that it is in")?;
        let is_passable =
            |it: &Construct| !can_be_left(it) || self.module.region(it.marker).is_loop_body;
        let is_direct =
            self.form == Form::Lowered || self.open[index + 1..].iter().all(is_passable);
        ensure(is_direct, "leaves several constructs")?;
        self.edge(index)
    }

    /// Control goes from here to the end of the open construct at `index`.
    fn edge(&mut self, index: usize) -> Check {
        let Construct { marker, edges, common, .. } = self.open[index];
        self.feed(&self.phis(marker, false), edges)?;
        let common = self.common_ancestor(common.unwrap_or(self.current), self.current);
        self.open[index].edges += 1;
        self.open[index].common = Some(common);
        Ok(())
    }

    fn end_arm(&mut self, op: Op, value: Value) -> Check {
        let index = self.open.len().checked_sub(1).ok_or("is in no construct")?;
        let Construct { marker, start, is_complete, .. } = self.open[index];
        ensure(self.module.inst(value).scope == marker, "belongs to another construct")?;
        let kind = self.module.op(marker);
        match kind {
            _ if !self.reachable => {}
            Op::Loop(_) => self.feed(&self.phis(marker, true), 1)?,
            _ => self.edge(index)?,
        }
        match (op, kind) {
            (Op::Else, Op::If(_)) | (Op::Case, Op::Switch(_)) => {
                ensure(!is_complete, "follows the last arm")?;
                let labels = self.module.args(value);
                let ty = self.module.ty(self.module.arg(marker, 0));
                let fits =
                    |&it: &Value| self.module.constant(it).is_some() && self.module.ty(it) == ty;
                ensure(labels.iter().all(fits), "has a label that does not fit the selector")?;
                self.open[index].is_complete = labels.is_empty();
                self.go_to(start);
                self.reachable = true;
                Ok(())
            }
            (Op::End, Op::Switch(_)) if !is_complete => Err("ends a switch without a default"),
            (Op::End, Op::If(_)) if !is_complete && self.form == Form::Specialized => {
                Err("ends an `If` without an `Else`")
            }
            (Op::End, _) => self.end(),
            _ => Err("is in the wrong kind of construct"),
        }
    }

    fn end(&mut self) -> Check {
        let construct = self.open.pop().ok_or("is in no construct")?;
        let common = construct.common.filter(|_| self.form == Form::Specialized);
        self.go_to(common.unwrap_or(construct.start));
        self.reachable = construct.edges > 0;
        for phi in self.phis(construct.marker, false) {
            ensure(self.module.inst(phi).len == construct.edges, "has a phi with spare operands")?;
            self.define(phi);
        }
        Ok(())
    }
}
