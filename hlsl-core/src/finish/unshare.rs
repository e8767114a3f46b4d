//! Finds the `groupshared` arrays of which each thread touches only its own element, and gives
//! each thread that element as a private variable.
//!
//! naga makes invalid SPIR-V of any array in workgroup memory (gfx-rs/wgpu#7696), and this is the
//! one kind that can do without at no cost. An element larger than a vector stays, since its author
//! may have moved it out of registers on purpose.

use spirv::{BuiltIn, ExecutionMode, StorageClass};

use crate::context::Context;
use crate::ir::{Builder, Decoration, FunctionId, Global, Module, Need, Op, Value};
use crate::types::Type;

/// The axes of a workgroup that an index tells apart, a bit each.
type Axes = u8;
const ALL_AXES: Axes = 0b111;

/// How one array is used.
struct Uses {
    array: u32,
    /// What indexes each dimension, if that is the same thread's id at every use.
    indices: Option<Vec<Axes>>,
    /// The places in `Module::operands` that hold a pointer to the thread's element.
    places: Vec<u32>,
}

pub(super) fn run(cx: &mut Context, module: &mut Module, entry: usize, function: FunctionId) {
    let Some(wide) = wide_axes(&module.entries[entry].needs) else { return };
    if !module.globals.iter().any(|global| is_candidate(cx, global)) {
        return;
    }
    for Uses { array, indices, places } in find_uses(cx, module, function) {
        let told_apart = indices.map(|indices| indices.iter().fold(0, |all, axes| all | axes));
        if told_apart.is_some_and(|axes| wide & !axes == 0) {
            let Global { name, ty, loc, .. } = module.globals[array as usize];
            let own = Global::new(name, cx.types.innermost(ty), StorageClass::Private, loc);
            let own = Builder::new(cx, module).add_global(own);
            places.into_iter().for_each(|place| module.operands.items[place as usize] = own);
        }
    }
}

/// The axes along which the workgroup has more than one thread.
fn wide_axes(needs: &[Need]) -> Option<Axes> {
    needs.iter().find_map(|need| match need {
        Need::Mode(mode, size) if *mode == ExecutionMode::LocalSize as u32 => {
            Some((0..).zip(size).map(|(axis, &threads)| ((threads > 1) as Axes) << axis).sum())
        }
        _ => None,
    })
}

fn is_candidate(cx: &Context, global: &Global) -> bool {
    let element = cx.types.innermost(global.ty);
    global.class == StorageClass::Workgroup
        && global.decorations.is_empty()
        && global.needs.is_empty()
        && matches!(cx.types.get(global.ty), Type::Array(..))
        && (element.is_scalar() || element.is_vector())
}

fn find_uses(cx: &Context, module: &Module, function: FunctionId) -> Vec<Uses> {
    let mut found: Vec<Uses> = Vec::new();
    for &value in module.functions[function.0 as usize].body.as_slice() {
        let inst = module.inst(value);
        for mut place in inst.start..inst.start + inst.len {
            let mut pointer = module.operands.items[place as usize];
            let root = module.inst(module.root(pointer));
            if root.op != Op::Global || !is_candidate(cx, &module.globals[root.imm as usize]) {
                continue;
            }
            if module.op(pointer) == Op::Access && module.ty(module.arg(pointer, 0)).is_vector() {
                (place, pointer) = (module.inst(pointer).start, module.arg(pointer, 0));
            }
            let is_plain =
                matches!(inst.op, Op::Load | Op::Store) && module.ty(pointer).is_numeric();
            let indices = if is_plain { thread_indices(module, pointer) } else { None };
            match found.iter_mut().find(|uses| uses.array == root.imm) {
                Some(uses) if uses.indices == indices => uses.places.push(place),
                Some(uses) => uses.indices = None,
                None => found.push(Uses { array: root.imm, indices, places: vec![place] }),
            }
        }
    }
    found
}

/// `None` unless every index on the way to `pointer` is an id of the thread within its group.
fn thread_indices(module: &Module, mut pointer: Value) -> Option<Vec<Axes>> {
    let mut indices = Vec::new();
    while module.op(pointer) == Op::Access {
        indices.push(axes_of(module, module.arg(pointer, 1))?);
        pointer = module.arg(pointer, 0);
    }
    Some(indices)
}

fn axes_of(module: &Module, index: Value) -> Option<Axes> {
    let inst = module.inst(index);
    match inst.op {
        Op::Bitcast => axes_of(module, module.arg(index, 0)),
        Op::Extract => {
            reads(module, module.arg(index, 0), BuiltIn::LocalInvocationId).then(|| 1 << inst.imm)
        }
        _ => reads(module, index, BuiltIn::LocalInvocationIndex).then_some(ALL_AXES),
    }
}

fn reads(module: &Module, value: Value, builtin: BuiltIn) -> bool {
    match module.op(value) {
        Op::Bitcast => reads(module, module.arg(value, 0), builtin),
        Op::Load => {
            let source = module.inst(module.arg(value, 0));
            let marker = Decoration::new(spirv::Decoration::BuiltIn, &[builtin as u32]);
            source.op == Op::Global
                && module.globals[source.imm as usize].decorations.contains(&marker)
        }
        _ => false,
    }
}
