//! The constructs that are open in the result, the edges that reach their ends, and the phis there.
//!
//! SPIR-V can leave only the innermost loop or switch. An exit that goes further leaves that one,
//! and is taken up again behind it, under a flag.

use super::{Cause, Specializer};
use crate::base::lists::{CollectVec, sort_by_key};
use crate::ir::{Header, Hint, Op, Pool, SlotId, Value, flag};
use crate::types::Type;

/// With more edges than this, and more variables that change, a join is wide.
const WIDE: usize = 64;

#[derive(Default)]
pub(super) struct Constructs {
    open: Vec<Construct>,
    /// Instructions that belong on an edge, with the place in the body that they go before.
    edge_code: Vec<(usize, Value)>,
}

struct Construct {
    marker: Value,
    /// The source's marker, which exits name; `NONE` for an `If`.
    source: Value,
    slot_count: usize,
    log_start: usize,
    edges: Vec<Edge>,
    /// The slots written on each edge, and their values.
    changes: Pool<(SlotId, Value)>,
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    position: usize,
    scope: Value,
    changes_end: usize,
    /// The outer construct that control is on its way out of, if any.
    onward: Value,
}

/// How the values on the edges become one.
#[derive(Clone, Copy)]
enum Join<'e> {
    Phi(Value, &'e [Edge]),
    /// Both arms of an `If` were empty.
    Select(Value),
}

impl Specializer<'_, '_> {
    pub(super) fn open(
        &mut self,
        op: fn(Header) -> Op,
        hint: Hint,
        args: &[Value],
        source: Value,
    ) -> Value {
        let marker = self.b.open(op, hint, args);
        let slot_count = self.variables.slots.len;
        let log_start = self.variables.undo_log.len;
        let construct = Construct {
            marker,
            source,
            slot_count,
            log_start,
            edges: Vec::new(),
            changes: Pool::default(),
        };
        self.constructs.open.push(construct);
        self.variables.outer_count = slot_count;
        marker
    }

    /// Notes that control goes from here to the end of the open construct at `index`.
    fn add_edge(&mut self, index: usize, onward: Value) {
        let construct = &mut self.constructs.open[index];
        let variables = &self.variables;
        let earlier = construct.changes.len;
        let mut at = construct.log_start;
        self.visited += (variables.undo_log.len - at) / 4;
        while at < variables.undo_log.len {
            let slot = variables.undo_log.items[at].0;
            if (slot.0 as usize) < construct.slot_count {
                construct.changes.push((slot, variables.slots.items[slot.0 as usize].value));
            }
            at += 1;
        }
        let position = self.b.body.insts.len;
        let scope = self.b.body.scope;
        construct.edges.push(Edge { position, scope, changes_end: construct.changes.len, onward });
        if construct.edges.len() > WIDE && construct.changes.len - earlier > WIDE {
            self.join_is_wide();
        }
    }

    /// Ends the walk if variables in memory would serve better.
    fn join_is_wide(&mut self) -> bool {
        let gives_up = self.strategy.promote && !self.strategy.joins_widely;
        if gives_up {
            self.give_up(Cause::WideJoin, String::new());
        }
        gives_up
    }

    /// Ends one arm of the innermost construct, and puts the variables back as they were before it.
    pub(super) fn end_arm(&mut self) {
        let index = self.constructs.open.len() - 1;
        if self.reachable {
            self.add_edge(index, Value::NONE);
        }
        let construct = &self.constructs.open[index];
        let variables = &mut self.variables;
        while variables.undo_log.len > construct.log_start {
            variables.undo_log.len -= 1;
            let (slot, old) = variables.undo_log.items[variables.undo_log.len];
            variables.slots.items[slot.0 as usize] = old;
        }
        variables.slots.len = construct.slot_count;
        self.frame.is_stale = true;
        self.reachable = self.abort.is_none();
    }

    pub(super) fn exit(&mut self, target: Value) -> Value {
        let open = &self.constructs.open;
        let Some(mut index) = open.iter().rposition(|construct| !construct.source.is_none()) else {
            return Value::NONE;
        };
        if open[index].source != target && self.b.module.region(open[index].marker).is_loop_body {
            index -= 1;
        }
        let marker = open[index].marker;
        let arrives = open[index].source == target;
        let runs_off_the_end =
            index + 1 == open.len() && !matches!(self.b.module.op(marker), Op::Loop(_));
        self.add_edge(index, if arrives { Value::NONE } else { target });
        if !runs_off_the_end {
            let exit = self.b.exit(marker);
            self.b.module.region_mut(marker).exits.push(exit);
        }
        self.reachable = false;
        Value::NONE
    }

    /// The test of the innermost construct, a loop.
    pub(super) fn exit_loop_unless(&mut self, condition: Value) {
        let index = self.constructs.open.len() - 1;
        let marker = self.constructs.open[index].marker;
        self.add_edge(index, Value::NONE);
        let exit = self.b.exit_unless(condition, marker);
        self.b.module.region_mut(marker).exits.push(exit);
    }

    pub(super) fn is_in_loop(&self) -> bool {
        let mut open = self.constructs.open.iter();
        open.any(|construct| matches!(self.b.module.op(construct.marker), Op::Loop(_)))
    }

    pub(super) fn innermost(&self) -> Op {
        self.constructs
            .open
            .last()
            .map_or(Op::Function, |construct| self.b.module.op(construct.marker))
    }

    /// Closes the innermost construct, after its last [`Self::end_arm`].
    pub(super) fn close(&mut self) {
        let last_arm = self.b.body.scope;
        let Some(construct) = self.pop_construct() else { return };
        self.reachable = !construct.edges.is_empty() && self.abort.is_none();
        let marker = *self.b.module.inst(construct.marker);
        let has_exits = !self.b.module.region(construct.marker).exits.is_empty();
        let mut join = Join::Phi(construct.marker, &construct.edges);
        let body = &mut self.b.body.insts;
        match marker.op {
            Op::Block(_) => self.b.module.region_mut(construct.marker).is_trivial = !has_exits,
            // Dropping it would let control run on into whatever follows.
            Op::Loop(_) if !has_exits => {
                self.b.module.inst_mut(construct.marker).flags |= flag::EFFECT
            }
            Op::If(_)
                if body.items[body.len - 3] == construct.marker && construct.edges.len() == 2 =>
            {
                body.len -= 3;
                join = Join::Select(self.b.module.arg(construct.marker, 0));
            }
            Op::If(_) => {
                let only_way_on = match construct.edges[..] {
                    [only] => Some(only.scope),
                    _ => None,
                };
                self.note_origins(construct.marker, last_arm, only_way_on);
            }
            _ => {}
        }
        if self.reachable {
            self.join_variables(&construct, join);
            self.resume_exits(&construct.edges, join);
        }
    }

    /// Forgets the innermost construct, a loop, which began at `start` in the body.
    pub(super) fn discard_loop(&mut self, start: usize) {
        self.pop_construct();
        self.b.body.insts.len = start;
        self.show_again();
        self.constructs.edge_code.retain(|&(position, _)| position <= start);
    }

    fn pop_construct(&mut self) -> Option<Construct> {
        let construct = self.constructs.open.pop()?;
        self.variables.outer_count =
            self.constructs.open.last().map_or(0, |outer| outer.slot_count);
        self.b.end();
        Some(construct)
    }

    fn join_variables(&mut self, construct: &Construct, join: Join) {
        let changes = construct.changes.as_slice();
        let count = construct.edges.len();
        if count == 1 || changes.is_empty() {
            return changes.iter().for_each(|&(slot, value)| self.set_slot(slot, value));
        }
        // A row of `count` values for each slot that any edge changes.
        let mut slots = Vec::new();
        let mut table = Vec::new();
        let mut at = 0;
        for (edge, Edge { changes_end, .. }) in construct.edges.iter().enumerate() {
            while at < *changes_end {
                let (index, value) = changes[at];
                let slot = &mut self.variables.slots.items[index.0 as usize];
                if slots.get(slot.column as usize) != Some(&index) {
                    slot.column = slots.len() as u32;
                    slots.push(index);
                    table.resize(table.len() + count, slot.value);
                    self.visited += count / 4;
                    if self.visited > crate::base::limits::INSTRUCTIONS
                        || (count > WIDE && slots.len() > WIDE && self.join_is_wide())
                    {
                        return;
                    }
                }
                let column = self.variables.slots.items[index.0 as usize].column as usize;
                table[column * count + edge] = value;
                at += 1;
            }
        }
        for (&slot, values) in slots.iter().zip(table.chunks(count)) {
            let value = self.join(values, join);
            self.set_slot(slot, value);
        }
    }

    fn resume_exits(&mut self, edges: &[Edge], join: Join) {
        let mut onward: Vec<(Value, Value)> = Vec::new();
        for edge in edges {
            if !edge.onward.is_none() && onward.iter().all(|&(target, _)| target != edge.onward) {
                let taken = edges
                    .iter()
                    .map(|other| self.b.bool(other.onward == edge.onward))
                    .collect_vec();
                onward.push((edge.onward, self.join(&taken, join)));
            }
        }
        for (target, taken) in onward {
            self.when(taken, &mut |s| {
                s.exit(target);
            });
        }
    }

    /// Runs `then` under a condition.
    pub(super) fn when(&mut self, condition: Value, then: &mut dyn FnMut(&mut Self)) {
        match self.b.module.constant(condition) {
            _ if !self.reachable => {}
            Some(0) => {}
            Some(_) => then(self),
            None => {
                self.open(Op::If, Hint::None, &[condition], Value::NONE);
                then(self);
                self.end_arm();
                self.b.begin_else();
                self.end_arm();
                self.close();
            }
        }
    }

    /// One value for each edge. Structs and arrays are joined part by part.
    fn join(&mut self, values: &[Value], join: Join) -> Value {
        let module = &*self.b.module;
        let mut first = Value::NONE;
        let mut same = true;
        let mut unset = false;
        let mut at = 0;
        while at < values.len() {
            match module.op(values[at]) {
                Op::Undefined => unset = true,
                _ if first.is_none() => first = values[at],
                _ => same &= values[at].0 == first.0,
            }
            at += 1;
        }
        if first.is_none() {
            return values[0];
        }
        let ty = module.ty(first);
        let has_handle = self.b.cx.types.has_handle(ty);
        // What was never set may as well be the other value, if that is visible here.
        let visible = |marker: Value| first.0 < marker.0 || module.has(first, flag::FIXED);
        if same
            && (!unset
                || (!has_handle && !matches!(join, Join::Phi(marker, _) if !visible(marker))))
        {
            return first;
        }
        if !ty.is_numeric() && self.splits(ty, values) {
            return self.join_parts(values, join);
        }
        if has_handle {
            return self
                .b
                .merge_handles(values, &mut |b, indices| Self::join_leaves(b, indices, join));
        }
        Self::join_leaves(&mut self.b, values, join)
    }

    /// Whether the values are merged part by part. Whole arrays of resources are not, among themselves.
    pub(super) fn splits(&self, ty: crate::types::TypeId, values: &[Value]) -> bool {
        let any = |test: fn(Op) -> bool| values.iter().any(|&value| test(self.b.module.op(value)));
        matches!(self.b.cx.types.get(ty), Type::Struct(_) | Type::Array(_, 1..))
            && (!any(|op| matches!(op, Op::Resource(_) | Op::Element | Op::Choice | Op::Conflict))
                || any(|op| matches!(op, Op::Construct | Op::Composite)))
    }

    fn join_leaves(b: &mut crate::ir::Builder, values: &[Value], join: Join) -> Value {
        match join {
            _ if values.iter().all(|value| value.0 == values[0].0) => values[0],
            Join::Select(condition) => b.select(condition, values[0], values[1]),
            Join::Phi(marker, _) => {
                let mut recent = b.module.region(marker).phis.iter().rev().take(8);
                if let Some(&equal) = recent.find(|&&phi| b.module.args(phi) == values) {
                    return equal;
                }
                let phi =
                    b.detached(Op::Phi(marker), b.precision_of(values), b.ty(values[0]), values);
                b.module.region_mut(marker).phis.push(phi);
                phi
            }
        }
    }

    fn join_parts(&mut self, values: &[Value], join: Join) -> Value {
        let ty = self.b.ty(values[0]);
        let mut parts = vec![Value::NONE; self.b.cx.types.part_count(ty) as usize];
        self.visited += parts.len() * values.len() / 4;
        if self.visited > crate::base::limits::INSTRUCTIONS {
            return values[0];
        }
        let mut column = values.to_vec();
        for (index, part) in (0..).zip(&mut parts) {
            let mut edge = 0;
            while edge < values.len() {
                column[edge] = self.extract_on_edge(values[edge], index, edge, join);
                edge += 1;
            }
            *part = self.join(&column, join);
        }
        self.b.construct(ty, &parts)
    }

    /// `whole` may be visible only on that edge, which lies earlier in the body.
    fn extract_on_edge(&mut self, whole: Value, index: u32, edge: usize, join: Join) -> Value {
        let (Join::Phi(_, edges), false) = (
            join,
            matches!(
                self.b.module.op(whole),
                Op::Construct | Op::Composite | Op::Zero | Op::Undefined
            ),
        ) else {
            return self.b.extract(whole, index);
        };
        let mut part = Value::NONE;
        let code = self.aside(edges[edge].scope, &mut |s| part = s.b.extract(whole, index));
        self.constructs
            .edge_code
            .extend(code.as_slice().iter().map(|&inst| (edges[edge].position, inst)));
        part
    }

    /// Moves the instructions that were made for edges into the body.
    pub(super) fn place_edge_code(&mut self) {
        let mut code = std::mem::take(&mut self.constructs.edge_code);
        if code.is_empty() {
            return;
        }
        sort_by_key(&mut code, |&(position, _)| position);
        let body = self.b.body.insts.as_slice();
        let mut all = Vec::with_capacity(body.len() + code.len());
        let mut copied = 0;
        for (position, inst) in code {
            all.extend_from_slice(&body[copied..position]);
            all.push(inst);
            copied = position;
        }
        all.extend_from_slice(&body[copied..]);
        self.b.body.insts = Pool { len: all.len(), items: all.into_boxed_slice() };
    }
}
