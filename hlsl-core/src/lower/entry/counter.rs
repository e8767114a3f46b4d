//! Which `RWStructuredBuffer`s get a binding for a counter.
//!
//! DXC sets one aside when a counter is used, and also when the buffer is copied, in case the
//! copy's is. The counters and heaps that come later are numbered accordingly.

use crate::base::lists::sort;
use crate::ir::{Module, Op, Value};
use crate::lower::Lowerer;
use crate::types::{BufferKind, ObjectKind, TypeId};

/// Appends them in order of use, perhaps more than once. `first` is where the entry point's
/// instructions and functions start.
pub fn record(l: &Lowerer, first: (Value, usize), order: &mut Vec<u32>) {
    let module = &*l.b.module;
    let types = &l.b.cx.types;
    let may_count = |ty: TypeId| {
        matches!(types.as_object(ty).map(|object| object.kind),
            Some(ObjectKind::Buffer(BufferKind::Structured, access)) if access.writable())
    };
    // This only saves time, so it must not take longer than the rest.
    let are_few = module.resources.len() < (module.next_value().0 - first.0.0) as usize;
    if are_few && !module.resources.iter().any(|resource| may_count(resource.ty)) {
        return;
    }
    let mut note = |value: Value| {
        if let Op::Resource(_) | Op::Element = module.op(value) {
            let resource = module.resource_of(value);
            order.extend(resource.filter(|&it| may_count(module[it].ty)).map(|it| it.0));
        }
    };
    let functions = &module.functions[first.1..];
    functions.iter().for_each(|function| note(function.result));
    copies(module, first.0, &mut note);
    // A local that is never assigned again is no instruction.
    let value = |local: u32| l.shared.locals[local as usize].0;
    let mut locals = l.shared.set_locals.clone();
    locals.retain(|&local| matches!(module.op(value(local)), Op::Resource(_) | Op::Element));
    sort(&mut locals);
    locals.into_iter().for_each(|local| note(value(local)));
}

fn copies(module: &Module, first: Value, note: &mut dyn FnMut(Value)) {
    let mut value = first;
    while value.0 < module.next_value().0 {
        if let Op::Counter | Op::Call | Op::Store | Op::Construct | Op::Composite | Op::Select =
            module.op(value)
        {
            module.args(value).iter().for_each(|&operand| note(operand));
        }
        value.0 += 1;
    }
}
