//! `inout` arguments that lie in a buffer or in groupshared memory. They are passed by reference, so
//! that atomics reach the memory and unwritten parts are left alone, unless the callee could tell
//! that from a copy.
//!
//! Two uses have no meaning on a copy, and stay references even then: the place of an atomic, and
//! an array whose elements invocations write and then wait for.

use std::rc::Rc;

use spirv::StorageClass;

use super::Specializer;
use crate::base::hash::FastSet;
use crate::base::limits;
use crate::base::lists::CollectVec;
use crate::ir::{Barrier, FunctionId, GlobalId, Module, Op, ResourceId, Value, flag};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Memory {
    /// `None` may be any buffer: it is a parameter, a choice or a device address.
    Buffer(Option<ResourceId>),
    GroupShared(GlobalId),
}

impl Memory {
    fn may_be(self, other: Memory) -> bool {
        use Memory::Buffer;
        self == other
            || matches!((self, other), (Buffer(None), Buffer(_)) | (Buffer(_), Buffer(None)))
    }
}

/// What a function and its callees do with memory that others share.
#[derive(Default)]
pub(super) struct Reach {
    /// What they get at other than through a parameter.
    named: FastSet<Memory>,
    /// Whether invocations wait for each other.
    syncs: bool,
    /// The function's parameters that hold the place of an atomic.
    atomic: FastSet<Value>,
    /// Its parameters with an array that is written at a dynamic index.
    indexed: FastSet<Value>,
}

impl Specializer<'_, '_> {
    /// Maps to a copy each parameter of `callee` that needs one. Returns the copies with the places
    /// that they go back to.
    pub(super) fn copy_aliased_arguments(&mut self, callee: FunctionId) -> Vec<(Value, Value)> {
        let params = &self.functions[callee.0 as usize].params;
        let in_memory = |&param: &Value| {
            Some((param, memory_behind(self.b.module, self.map[param.0 as usize])?))
        };
        let passed = params.iter().filter_map(in_memory).collect_vec();
        let mut copies = Vec::new();
        if passed.is_empty() {
            return copies;
        }
        let reach = self.reach(callee);
        for &(param, memory) in &passed {
            let is_aliased = passed.iter().any(|it| it.0 != param && it.1.may_be(memory))
                || reach.named.iter().any(|named| named.may_be(memory));
            let is_reference = self.b.module.op(param) == (Op::Param { is_this: true })
                || reach.atomic.contains(&param)
                || (reach.syncs && reach.indexed.contains(&param));
            if is_aliased && !is_reference {
                let place = self.map[param.0 as usize];
                let ty = self.b.ty(param);
                let copy = self.declare(ty);
                let value = self.access_memory(Op::Load, ty, &mut [place]);
                self.store(copy, value);
                self.map[param.0 as usize] = copy;
                copies.push((copy, place));
            }
        }
        copies
    }

    fn reach(&mut self, function: FunctionId) -> Rc<Reach> {
        if let Some(known) = self.reaches.get(&function) {
            return known.clone();
        }
        // Recursion and too deep calls find this, and are refused when they are inlined.
        self.reaches.insert(function, Rc::default());
        let mut reach = Reach::default();
        let body = self.functions[function.0 as usize].body.as_slice();
        self.visited += body.len() / 8;
        self.depth += 1;
        for &value in body {
            reach.note(self.b.module, value);
            if self.b.module.op(value) == Op::Call
                && let Op::Callee(callee) = self.b.module.op(self.b.module.arg(value, 0))
                && self.depth <= limits::CALL_DEPTH
                && self.visited <= limits::INSTRUCTIONS
            {
                let inner = self.reach(callee);
                self.visited += inner.named.len() / 8;
                let params = &self.functions[callee.0 as usize].params;
                reach.note_call(self.b.module, value, params, &inner);
            }
        }
        self.depth -= 1;
        let reach = Rc::new(reach);
        self.reaches.insert(function, reach.clone());
        reach
    }
}

impl Reach {
    fn note(&mut self, module: &Module, value: Value) {
        let inst = module.inst(value);
        if matches!(inst.op, Op::Contents | Op::Address { .. }) && inst.flags & flag::READ_ONLY == 0
        {
            self.named.extend(memory_behind(module, value));
        }
        let globals =
            module.args(value).iter().filter(|&&arg| matches!(module.op(arg), Op::Global(_)));
        self.named.extend(globals.filter_map(|&global| memory_behind(module, global)));
        self.syncs |= matches!(inst.op, Op::Barrier(Barrier { syncs: true, .. }))
            || inst.op == Op::Spirv(spirv::Op::ControlBarrier as u32);
        let Some(&pointer) = module.args(value).first() else { return };
        if inst.op.is_atomic() {
            self.atomic.insert(module.root(pointer));
        } else if inst.op == Op::Store && has_dynamic_index(module, pointer) {
            self.indexed.insert(module.root(pointer));
        }
    }

    /// `inner` is of the function that `call` calls, which has these `params`.
    fn note_call(&mut self, module: &Module, call: Value, params: &[Value], inner: &Reach) {
        self.named.extend(inner.named.iter().copied());
        self.syncs |= inner.syncs;
        for (param, &arg) in params.iter().zip(&module.args(call)[1..]) {
            if inner.atomic.contains(param) {
                self.atomic.insert(module.root(arg));
            }
            if inner.indexed.contains(param) || has_dynamic_index(module, arg) {
                self.indexed.insert(module.root(arg));
            }
        }
    }
}

fn has_dynamic_index(module: &Module, pointer: Value) -> bool {
    let (Op::Access, &[base, index]) = (module.op(pointer), module.args(pointer)) else {
        return false;
    };
    (!module.has(index, flag::CONSTANT) && !module.ty(base).is_numeric())
        || has_dynamic_index(module, base)
}

fn memory_behind(module: &Module, pointer: Value) -> Option<Memory> {
    use StorageClass::{TaskPayloadWorkgroupEXT, Workgroup};
    match module.op(pointer) {
        Op::Contents => Some(Memory::Buffer(module.resource_of(module.arg(pointer, 0)))),
        Op::Address { .. } => Some(Memory::Buffer(None)),
        Op::Global(id) if matches!(module[id].class, Workgroup | TaskPayloadWorkgroupEXT) => {
            Some(Memory::GroupShared(id))
        }
        Op::Access | Op::Indexed => memory_behind(module, module.arg(pointer, 0)),
        Op::Parts | Op::Columns => {
            module.args(pointer).iter().find_map(|&part| memory_behind(module, part))
        }
        _ => None,
    }
}
