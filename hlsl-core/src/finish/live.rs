//! Finds the instructions that have an effect or feed one, and drops the rest.
//!
//! A live instruction makes its operands and its region live. A live construct makes its exits live.

use spirv::StorageClass;

use crate::base::hash::{FastMap, FastSet};
use crate::base::limits;
use crate::base::lists::sort_by_key;
use crate::base::source::Loc;
use crate::context::Context;
use crate::ir::{FunctionId, Mark, Module, Need, NeedId, Op, Pool, Value, flag};

/// Something live that cannot be emitted.
pub(super) struct Fault {
    pub loc: Loc,
    pub message: String,
    pub notes: Vec<(Loc, String)>,
    pub remedy: Remedy,
}

/// What another walk might remove a fault by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Remedy {
    None,
    Unrolling,
    /// Unrolling, or else a branch at each use.
    Choosing,
}

impl Remedy {
    /// For code in the region `scope`, which is harmless if it never runs.
    pub fn within(module: &Module, scope: Value) -> Remedy {
        if module.op(scope) == Op::Function { Remedy::None } else { Remedy::Unrolling }
    }
}

#[derive(Default)]
pub(super) struct Live {
    /// The live fixed values, each with the place of one use.
    pub fixed: Vec<(Value, Loc)>,
    /// The live instructions that tell how a resource or input is used, or that declare a need.
    pub uses: Vec<Value>,
    pub precise: Vec<Value>,
    /// Each live instruction that takes a phi, with that phi.
    pub phi_uses: Vec<(Value, Value)>,
    pub has_non_uniform: bool,
    pub faults: Vec<Fault>,
}

struct Marker<'a> {
    cx: &'a Context<'a>,
    module: &'a mut Module,
    work: Pool<Value>,
    /// The stores to each local in memory or groupshared variable, which matter only if it is read.
    stores: FastMap<Value, Vec<Value>>,
    drops_shared_stores: bool,
    live: Live,
}

/// Also of the functions that it calls, if `has_calls`.
pub(super) fn mark(
    cx: &Context,
    module: &mut Module,
    function: FunctionId,
    has_calls: bool,
) -> Live {
    let mut marker = Marker {
        cx,
        module,
        work: Pool::default(),
        stores: FastMap::default(),
        drops_shared_stores: !has_calls && !cx.options.disable_optimization,
        live: Live::default(),
    };
    let mut functions = vec![function];
    let mut seen = FastSet::default();
    while let Some(function) = functions.pop() {
        marker.function(function);
        if has_calls {
            functions.extend(marker.module.callees(function).filter(|&it| seen.insert(it)));
        }
    }
    let live = marker.live;
    // Fixed values are shared with other entry points, which must find them anew.
    for &(value, _) in &live.fixed {
        module.unmark(value, Mark::Live);
    }
    live
}

impl Live {
    /// Into source order, each once.
    pub fn sort_faults(&mut self) {
        sort_by_key(&mut self.faults, |fault| fault.loc.0);
        self.faults.dedup_by(|a, b| a.loc == b.loc && a.message == b.message);
    }
}

impl Marker<'_> {
    fn function(&mut self, function: FunctionId) {
        let mut body = std::mem::take(&mut self.module[function].body);
        let mut at = 0;
        while at < body.len {
            let value = body.items[at];
            let inst = self.module.inst(value);
            if let Op::Store = inst.op {
                self.store(value);
            } else if inst.flags & flag::EFFECT != 0 {
                self.reach(value, inst.loc);
            }
            at += 1;
        }
        self.drain();
        if self.module.debug.is_some() {
            self.keep_descriptions(body.as_slice());
        }
        self.compact(&mut body);
        self.module[function].body = body;
    }

    fn store(&mut self, store: Value) {
        let module = &*self.module;
        let root = module.root(module.arg(store, 0));
        let may_be_unread = match module.op(root) {
            Op::Global(id) if self.drops_shared_stores && !module.is(root, Mark::Live) => {
                module[id].class == StorageClass::Workgroup && module[id].decorations.is_empty()
            }
            _ => !module.has(store, flag::EFFECT),
        };
        if may_be_unread {
            self.stores.get_or_default(root).push(store);
        } else {
            self.reach(store, module.inst(store).loc);
        }
    }

    fn reach_stores(&mut self, variable: Value, from: Loc) {
        for store in self.stores.remove(&variable).unwrap_or_default() {
            self.reach(store, from);
        }
    }

    #[inline(always)]
    fn reach(&mut self, value: Value, from: Loc) {
        if !self.module.is(value, Mark::Live) {
            self.module.mark(value, Mark::Live);
            if self.module.has(value, flag::FIXED) {
                self.reach_fixed(value, from);
            } else {
                self.work.push(value);
            }
        }
    }

    fn drain(&mut self) {
        while self.work.len > 0 {
            self.work.len -= 1;
            self.visit(self.work.items[self.work.len]);
        }
    }

    /// A description stays if its region does. Only under `-Od` does it keep its value.
    fn keep_descriptions(&mut self, body: &[Value]) {
        let mut descriptions = body.to_vec();
        descriptions.retain(|&value| matches!(self.module.op(value), Op::Describe(_)));
        if self.cx.options.disable_optimization {
            for value in super::visible::harmless(self.cx, self.module, &descriptions, &self.stores)
            {
                self.reach(value, self.module.inst(value).loc);
            }
            self.drain();
        }
        for value in descriptions {
            if self.module.is(self.module.inst(value).scope, Mark::Live) {
                self.module.mark(value, Mark::Live);
            }
        }
    }

    fn reach_fixed(&mut self, value: Value, from: Loc) {
        self.live.fixed.push((value, from));
        let inst = *self.module.inst(value);
        if matches!(inst.op, Op::Undefined | Op::Zero) && self.cx.types.has_handle(inst.ty) {
            self.fault(
                from,
                "this resource is used before it is assigned".to_owned(),
                Remedy::Unrolling,
            );
        }
        if let Op::Global(_) = inst.op {
            self.reach_stores(value, from);
        } else if inst.flags & flag::CONSTANT == 0 {
            for index in 0..inst.len {
                self.reach(self.module.arg(value, index), from);
            }
        }
    }

    fn visit(&mut self, value: Value) {
        let inst = *self.module.inst(value);
        let mut at = 0;
        let mut end = inst.len;
        match inst.op {
            // A combined image needs no sampler beside it.
            Op::SampledImage if self.module.is_combined(value) => end = 1,
            Op::Image(_)
            | Op::Counter
            | Op::LongWords
            | Op::Texel
            | Op::Interpolate(_)
            | Op::Atomic(_)
            | Op::Query(_)
            | Op::Ray(_)
            | Op::Spirv(_)
            | Op::Address { .. } => self.live.uses.push(value),
            Op::Need(need) | Op::RequireConstant(need) => self.need(value, need),
            Op::Precise => self.live.precise.push(value),
            Op::NonUniform => self.live.has_non_uniform = true,
            Op::Conflict | Op::Choice => return self.conflict(value),
            Op::Phi(marker) => self.reach(marker, inst.loc),
            Op::Spill => self.spill(self.module.arg(value, 0)),
            Op::Variable { .. } => self.reach_stores(value, inst.loc),
            Op::Block(_) | Op::Switch(_) | Op::Loop(_) => {
                for index in 0..self.module.region(value).exits.len() {
                    self.reach(self.module.region(value).exits[index], inst.loc);
                }
            }
            _ => {}
        }
        while at < end {
            let operand = self.module.operand(&inst, at);
            match self.module.op(operand) {
                Op::Conflict | Op::Choice => self.module.inst_mut(operand).loc = inst.loc,
                Op::Phi(_) => self.live.phi_uses.push((value, operand)),
                _ => {}
            }
            self.reach(operand, inst.loc);
            at += 1;
        }
        // A pointer is built where it is used, wherever it was made.
        if !inst.op.is_pointer() && !inst.scope.is_none() {
            self.reach(inst.scope, inst.loc);
        }
    }

    fn spill(&mut self, value: Value) {
        let value = self.module.unwrapped(value);
        self.module.mark(value, Mark::Spilled);
    }

    fn need(&mut self, value: Value, need: NeedId) {
        let inst = *self.module.inst(value);
        match &self.module[need] {
            Need::Error(message) if matches!(inst.op, Op::RequireConstant(_)) => {
                let message = self.past_unrolling(inst.scope).unwrap_or_else(|| message.clone());
                self.fault(inst.loc, message, Remedy::Unrolling);
            }
            Need::Error(message) => {
                self.fault(inst.loc, message.clone(), Remedy::within(self.module, inst.scope));
            }
            _ => self.live.uses.push(value),
        }
    }

    /// Why a value in `scope` is no constant, if the reason is the limit of unrolling.
    fn past_unrolling(&self, mut scope: Value) -> Option<String> {
        while !scope.is_none() {
            if matches!(self.module.op(scope), Op::Loop(_))
                && self.module.region(scope).is_remainder
            {
                return Some(format!(
                    "this needs a constant, but its loop passes the limit of {} unrolled iterations",
                    limits::UNROLLED_ITERATIONS
                ));
            }
            scope = self.module.inst(scope).scope;
        }
        None
    }

    fn conflict(&mut self, value: Value) {
        let sides = |value| {
            let count = self.module.inst(value).len;
            [self.module.arg(value, count - 2), self.module.arg(value, count - 1)]
        };
        let mut both = sides(value);
        while let Some(&inner) =
            both.iter().find(|&&side| matches!(self.module.op(side), Op::Conflict | Op::Choice))
        {
            both = sides(inner);
        }
        let declarations =
            both.map(|side| self.module.resource_of(side).map(|id| &self.module[id]));
        let mut fault = Fault {
            loc: self.module.inst(value).loc,
            message: "which object this is must be known at compile time".to_owned(),
            notes: Vec::new(),
            remedy: Remedy::Choosing,
        };
        if let [Some(first), Some(second)] = declarations {
            let [one, other] = [first, second].map(|resource| self.cx.names.text(resource.name));
            fault.message = format!(
                "this resource is either `{one}` or `{other}`, which this use must know at compile time"
            );
            fault.notes = vec![
                (first.loc, format!("`{one}` is declared here")),
                (second.loc, format!("`{other}` is declared here")),
            ];
        }
        self.live.faults.push(fault);
    }

    fn fault(&mut self, loc: Loc, message: String, remedy: Remedy) {
        self.live.faults.push(Fault { loc, message, notes: Vec::new(), remedy });
    }

    /// Keeps what a back end writes in place.
    fn compact(&mut self, body: &mut Pool<Value>) {
        let mut at = 0;
        let mut kept = 0;
        let mut depth = 0;
        while at < body.len {
            let value = body.items[at];
            at += 1;
            let inst = self.module.inst(value);
            let owner = if inst.op.ends_arm() { inst.scope } else { value };
            if !self.module.is(owner, Mark::Live)
                || (matches!(self.module.op(owner), Op::Block(_))
                    && self.module.region(owner).is_trivial)
            {
                continue;
            }
            match inst.op {
                Op::NonUniform | Op::Precise | Op::Need(_) | Op::Element | Op::SampledImage => {
                    continue;
                }
                Op::If(_) | Op::Block(_) | Op::Switch(_) | Op::Loop(_) => {
                    depth += 1;
                    if depth == limits::CONTROL_DEPTH {
                        let message = format!(
                            "branches and loops nest deeper than SPIR-V's limit of {depth}"
                        );
                        self.fault(inst.loc, message, Remedy::None);
                    }
                }
                Op::End => depth -= 1,
                _ => {}
            }
            body.items[kept] = value;
            kept += 1;
        }
        body.len = kept;
    }
}
