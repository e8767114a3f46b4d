//! Which `RWStructuredBuffer`s get a binding for a counter.
//!
//! DXC sets one aside when a counter is used, and also when the buffer is copied, in case the
//! copy's is. The counters and heaps that come later are numbered accordingly.

use crate::ir::{Module, Op, Value};
use crate::lower::Lowerer;
use crate::types::{BufferKind, ObjectKind, TypeId};

/// Appends them in order of use, perhaps more than once. `first` is where the entry point's
/// instructions and functions start.
pub fn record(l: &Lowerer, first: (usize, usize), order: &mut Vec<u32>) {
    let (module, types) = (&*l.b.module, &l.b.cx.types);
    let may_count = |ty: TypeId| {
        matches!(types.as_object(ty).map(|object| object.kind),
            Some(ObjectKind::Buffer(BufferKind::Structured, access)) if access.writable())
    };
    if !module.resources.iter().any(|resource| may_count(resource.ty)) {
        return;
    }
    let mut note = |value: Value| {
        if let Op::Resource | Op::Element = module.op(value) {
            let resource = module.resource_of(value);
            order.extend(resource.filter(|&it| may_count(module.resources[it as usize].ty)));
        }
    };
    let functions = &module.functions[first.1..];
    functions.iter().for_each(|function| note(function.result));
    copies(module, first.0, &mut note);
    // A local that is never assigned again is no instruction.
    l.locals.iter().for_each(|local| note(local.0));
}

fn copies(module: &Module, first: usize, note: &mut dyn FnMut(Value)) {
    let mut at = first;
    while at < module.insts.len {
        if let Op::Counter | Op::Call | Op::Store | Op::Construct | Op::Composite | Op::Select =
            module.insts.items[at].op
        {
            module.args(Value(at as u32)).iter().for_each(|&operand| note(operand));
        }
        at += 1;
    }
}
