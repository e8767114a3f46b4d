//! Value numbering: fixed instructions, and pure ones that are still visible, exist only once.

use super::{Builder, Mark, Op, Pool, Value, flag};
use crate::base::hash::mix;
use crate::types::TypeId;

/// An open-addressed hash table of instructions.
pub(super) struct Table {
    slots: Box<[Value]>,
    count: usize,
}

static FIRST_SLOTS: [Value; 512] = [Value::NONE; 512];

impl Default for Table {
    fn default() -> Self {
        Table { slots: Box::new(FIRST_SLOTS), count: 0 }
    }
}

impl Builder<'_, '_> {
    /// A pure instruction: an equal one that is still visible, or else a new one.
    pub fn numbered(&mut self, op: Op, flags: u16, ty: TypeId, args: &[Value]) -> Value {
        if !self.specializing {
            return self.append(op, flags | flag::PURE, ty, args);
        }
        let (slot, found) = self.find(&op, ty, args);
        if !found.is_none() && !self.module.is(self.module.inst(found).scope, Mark::Closed) {
            // Full precision serves a use that wanted less, but not the other way round.
            self.module.inst_mut(found).flags &= flags | !flag::RELAXED;
            return found;
        }
        let value = self.detached(op, flags | flag::PURE, ty, args);
        if !op.is_pointer() {
            self.body.insts.push(value);
        }
        self.remember(slot, value);
        value
    }

    /// The module's one instruction of this form.
    pub fn fixed(&mut self, op: Op, flags: u16, ty: TypeId, args: &[Value]) -> Value {
        let (slot, found) = self.find(&op, ty, args);
        if !found.is_none() {
            return found;
        }
        let value = self.detached(op, flags | flag::FIXED, ty, args);
        self.remember(slot, value);
        value
    }

    /// The slot of the table that holds such an instruction, or that would.
    fn find(&self, op: &Op, ty: TypeId, args: &[Value]) -> (usize, Value) {
        let module = &*self.module;
        let slots = &*module.numbered.slots;
        let mut slot = hash(op, ty, args);
        loop {
            slot &= slots.len() - 1;
            let value = slots[slot];
            if value.is_none() {
                return (slot, value);
            }
            let inst = module.inst(value);
            if inst.ty.0 == ty.0 && inst.len as usize == args.len() {
                let mut at = 0;
                while at < args.len() && module.operand(inst, at as u32).0 == args[at].0 {
                    at += 1;
                }
                if at == args.len() && same(&inst.op, op) {
                    return (slot, value);
                }
            }
            slot += 1;
        }
    }

    fn remember(&mut self, slot: usize, value: Value) {
        let table = &mut self.module.numbered;
        table.count += table.slots[slot].is_none() as usize;
        table.slots[slot] = value;
        if table.count * 2 > table.slots.len() {
            self.rehash();
        }
    }

    /// Also forgets what is no longer visible.
    fn rehash(&mut self) {
        let module = &*self.module;
        let old = &*module.numbered.slots;
        let mut visible = Pool::default();
        let mut at = 0;
        while at < old.len() {
            if !old[at].is_none() && !module.is(module.inst(old[at]).scope, Mark::Closed) {
                visible.push(old[at]);
            }
            at += 1;
        }
        let size = (visible.len * 8).next_power_of_two().max(old.len());
        let mut slots = FIRST_SLOTS.repeat(size / FIRST_SLOTS.len()).into_boxed_slice();
        for &value in visible.as_slice() {
            let inst = module.inst(value);
            let mut slot = hash(&inst.op, inst.ty, module.args(value)) & (size - 1);
            while !slots[slot].is_none() {
                slot = (slot + 1) & (size - 1);
            }
            slots[slot] = value;
        }
        self.module.numbered = Table { slots, count: visible.len };
    }
}

/// `==`, which unoptimised is slow, with a short way for the commonest lookup.
#[inline(always)]
fn same(one: &Op, other: &Op) -> bool {
    match (one, other) {
        (Op::Constant(one), Op::Constant(other)) => one.low == other.low && one.high == other.high,
        _ => one == other,
    }
}

/// Few operations share both their type and their operands, so only those that often do are told
/// apart here.
#[inline(always)]
fn hash(op: &Op, ty: TypeId, args: &[Value]) -> usize {
    let detail = match *op {
        Op::Constant(bits) => bits.low ^ bits.high,
        Op::Binary(op) => op as u32,
        Op::Lanes(picks) => picks.0,
        Op::String(name) => name.0,
        Op::SpecConstant(id) => id.0,
        Op::Global(id) => id.0,
        Op::Resource(id) => id.0,
        Op::Callee(id) => id.0,
        Op::Extract(n) | Op::Literal(n) | Op::Static(n) | Op::Argument(n) => n,
        _ => 0,
    };
    let mut hash = mix(ty.0 as u64, detail as u64);
    let mut at = 0;
    while at < args.len() {
        hash = mix(hash, args[at].0 as u64);
        at += 1;
    }
    (hash >> 32) as usize
}
