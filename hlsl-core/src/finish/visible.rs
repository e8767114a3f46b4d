//! Under `-Od`, a debugger should see even the variables that no output depends on. This finds the
//! descriptions whose values can be computed without changing what the module binds or needs.

use crate::base::hash::{FastMap, FastSet};
use crate::base::lists::CollectVec;
use crate::context::Context;
use crate::ir::{ImageKind, Intrinsic, Mark, Module, Op, Value, flag};
use crate::types::TypeId;

/// `stores` has those to each local that is not live yet.
pub(super) fn harmless(
    cx: &Context,
    module: &Module,
    descriptions: &[Value],
    stores: &FastMap<Value, Vec<Value>>,
) -> Vec<Value> {
    // The graph of all that the descriptions would bring to life.
    let mut users: FastMap<Value, Vec<Value>> = FastMap::default();
    let mut work = descriptions.to_vec();
    let mut harmful = Vec::new();
    while let Some(value) = work.pop() {
        if !is_harmless(cx, module, value) {
            harmful.push(value);
            continue;
        }
        for source in sources(module, value, stores) {
            if !source.is_none() && !module.is(source, Mark::Live) {
                let known = users.get_or_default(source);
                work.extend(known.is_empty().then_some(source));
                known.push(value);
            }
        }
    }
    let mut spoilt = FastSet::default();
    while let Some(value) = harmful.pop() {
        spoilt.insert(value);
        harmful.extend(users.remove(&value).unwrap_or_default());
    }
    descriptions.iter().copied().filter(|it| !spoilt.contains(it)).collect_vec()
}

/// What is live if `value` is.
fn sources(module: &Module, value: Value, stores: &FastMap<Value, Vec<Value>>) -> Vec<Value> {
    let inst = module.inst(value);
    let mut all = module.args(value).to_vec();
    match inst.op {
        Op::Phi(marker) => all.push(marker),
        Op::Variable { .. } => all.extend(stores.get(&value).into_iter().flatten()),
        Op::Block(_) | Op::Switch(_) | Op::Loop(_) => all.extend(&module.region(value).exits),
        _ => {}
    }
    if !inst.op.is_pointer() {
        all.push(inst.scope);
    }
    all
}

fn is_harmless(cx: &Context, module: &Module, value: Value) -> bool {
    use Op::*;
    let ty = module.ty(value);
    match module.op(value) {
        Describe(_) | Store | Access | Contents | SampledImage => true,
        Function | If(_) | Else | Block(_) | Switch(_) | Case | Loop(_) | Exit(_)
        | ExitUnless(_) => true,
        _ if !is_plain(cx, ty) => false,
        Global(id) => {
            let is_builtin =
                module[id].decorations.iter().any(|it| it.is(spirv::Decoration::BuiltIn));
            is_builtin && module[id].needs.is_empty() && module.has(value, flag::READ_ONLY)
        }
        Image(op) => {
            matches!(op.kind, ImageKind::Sample | ImageKind::Gather { .. } | ImageKind::Fetch)
                && module.image(value, op).reference.is_none()
        }
        Intrinsic(op) => !matches!(op, self::Intrinsic::DotBytes | self::Intrinsic::IsResident),
        Constant(_) | Composite | Zero | Undefined | Variable { .. } | Spill | Load | Phi(_) => {
            true
        }
        Unary(_) | Binary(_) | Convert | Bitcast | Select | Math(_) | Derivative(_) => true,
        Lanes(_) | Construct | Extract(_) | Index | Copy | Precise | ArrayLength => true,
        _ => false,
    }
}

/// Whether a type needs no capability: it is made of `bool`s and 32-bit numbers.
fn is_plain(cx: &Context, ty: TypeId) -> bool {
    let types = &cx.types;
    let ty = types.machine(types.innermost(ty));
    match types.get(ty) {
        crate::types::Type::Struct(_) => types.fields(ty).iter().all(|it| is_plain(cx, it.ty)),
        _ => ty.is_numeric() && (ty.element().is_bool() || ty.element().bits() == 32),
    }
}
