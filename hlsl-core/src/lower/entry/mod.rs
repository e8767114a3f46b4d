//! Entry points: their resources, stage variables and wrappers.
//!
//! A wrapper is ordinary IR. It reads the stage's inputs, calls the shader's function and writes
//! the outputs. Entry points are lowered in pipeline order, so that a stage which is compiled
//! together with an earlier one can take its locations and types from it.

mod builtin;
mod counter;
mod distance;
mod format;
mod geometry;
mod heap;
mod hull;
mod link;
mod location;
mod mesh;
mod modes;
mod port;
mod ray;
mod resource;
mod select;
mod semantic;
mod signature;
mod variable;
mod wrapper;

pub(super) use builtin::{builtin_input, inline_input, make_builtin};
pub(super) use geometry::{emit_vertex, end_primitive};
pub(super) use heap::heap_resource;
pub(super) use mesh::{dispatch_mesh, set_mesh_output_counts};
pub(super) use ray::uses_nv_ray_tracing;

use spirv::{BuiltIn, StorageClass};

use super::{Lowerer, Shared};
use crate::base::lists::{CollectVec, sort_by_key};
use crate::base::options::{Entry, Stage};
use crate::base::report::Warning;
use crate::base::source::Loc;
use crate::context::Context;
use crate::hir;
use crate::interface::{Declared, Uninterpolated};
use crate::ir::{self, Need, Value};
use crate::model;
use crate::target::{Feature, Rewrite};
use crate::types::TypeId;
use link::{Exports, Link};

/// For what glslang accepts and DXC refuses, where it is likely a mistake.
const LENIENT: Warning = Warning { name: "stage-interface", shared_with_dxc: false };

/// A checked program, and the entry point that is wanted of it.
pub struct Unit<'a> {
    pub program: &'a hir::Program,
    /// `None` for the default `main`, or for all the entry points of a library.
    pub entry: Option<&'a Entry>,
}

/// What an entry point's wrapper leaves for built-ins, and what they declare as they go.
#[derive(Default)]
pub struct State {
    /// The entry point's function.
    pub function: Option<hir::FunctionId>,
    /// With the default values of specialisation constants; zero in a stage without one.
    pub workgroup_size: [u32; 3],
    needs: Vec<Need>,
    /// The globals that are declared even if unused.
    kept: Vec<ir::GlobalId>,
    builtins: Vec<(BuiltIn, StorageClass, Value)>,
    /// By the type of their elements.
    heaps: Vec<(TypeId, Value)>,
    uninterpolated: Vec<Uninterpolated>,
    /// What an amplification shader passes on.
    payload: Option<Value>,
    /// Whether a later stage of this module processes the vertices before they are rasterised.
    feeds_vertices: bool,
}

/// Declares every resource and lowers every entry point.
pub fn lower_all(cx: &mut Context, module: &mut ir::Module, units: &[Unit]) -> Declared {
    let mut chosen = Vec::new();
    for (index, unit) in units.iter().enumerate() {
        chosen.extend(select::entry_points(cx, unit).into_iter().map(|entry| (index, entry)));
    }
    let linked = units.len() > 1;
    if linked {
        sort_by_key(&mut chosen, |(_, entry)| entry.stage);
    }
    let mut declared = Declared::default();
    let mut shared = units.iter().map(|_| Shared::default()).collect_vec();
    let mut earlier: Vec<Exports> = Vec::new();
    for (at, (index, entry)) in chosen.iter().enumerate() {
        let program = units[*index].program;
        let stage = entry.stage;
        let mut l = Lowerer::new(cx, module, program, stage, &mut shared[*index]);
        resource::declare_globals(&mut l, &mut declared);
        let mut later = chosen[at..].iter().map(|(_, entry)| entry.stage);
        l.entry.feeds_vertices =
            linked && later.any(|next| next > stage && next <= Stage::Geometry);
        let previous = earlier.iter().rev().find(|exports| link::feeds(exports.stage, stage));
        let is_followed = || chosen[at..].iter().any(|(_, next)| link::feeds(stage, next.stage));
        let siblings = earlier.last().filter(|exports| exports.stage == stage && is_followed());
        let link = Link { linked, previous, siblings };
        let mut exports = lower_entry(&mut l, entry, link, &mut declared);
        siblings.into_iter().for_each(|siblings| exports.adopt(siblings));
        earlier.extend(linked.then_some(exports));
    }
    for (unit, shared) in units.iter().zip(&mut shared) {
        for function in select::exports(cx, unit) {
            let mut l = Lowerer::new(cx, module, unit.program, Stage::Compute, shared);
            resource::declare_globals(&mut l, &mut declared);
            let first = (l.b.module.next_value(), l.b.module.functions.len());
            l.export(function);
            record_uses(&l, first, &mut declared);
        }
    }
    declared
}

fn lower_entry(
    l: &mut Lowerer,
    entry: &select::Chosen,
    link: Link,
    declared: &mut Declared,
) -> Exports {
    let function = l.hir.function(entry.function);

    let first = (l.b.module.next_value(), l.b.module.functions.len());
    l.entry.function = Some(entry.function);
    l.describe_entry(entry.function);
    l.b.loc = function.loc;

    let wrapper = l.b.module.declare_function(function.name);
    let outer = l.b.begin_function();
    let model = modes::declare(l, function);
    let (inputs, outputs) = wrapper::build(l, entry.function, link, declared);
    l.b.end_function(wrapper, Value::NONE, outer);
    let (root, statics) = l.finish(wrapper);
    record_uses(l, first, declared);
    modes::reconvergence(l, function, first.0);
    let root = modes::interlock(l, root, first.0);

    let mut described = model::EntryPoint::new(&entry.name, l.stage);
    described.workgroup_size = Some(l.entry.workgroup_size).filter(|size| size[0] != 0);
    described.inputs = inputs.describe(l.b.cx);
    described.outputs = outputs.describe(l.b.cx);
    declared.entry_points.push(described);
    declared.uninterpolated.append(&mut l.entry.uninterpolated);
    l.b.module.entries.push(ir::EntryPoint {
        name: entry.name.clone(),
        stage: l.stage,
        model,
        loc: function.loc,
        function: root,
        statics,
        needs: std::mem::take(&mut l.entry.needs),
        globals: std::mem::take(&mut l.entry.kept),
        resources: Vec::new(),
    });
    outputs.exports
}

/// Notes what needs a binding because the code that was just lowered uses it.
fn record_uses(l: &Lowerer, first: (Value, usize), declared: &mut Declared) {
    counter::record(l, first, &mut declared.counters);
    declared
        .heaps
        .extend(l.entry.heaps.iter().filter_map(|heap| Some(l.b.module.resource_of(heap.1)?.0)));
}

/// As prose names it: "a pixel shader".
fn stage_name(stage: Stage) -> &'static str {
    match stage {
        Stage::Vertex => "a vertex shader",
        Stage::Hull => "a hull shader",
        Stage::Domain => "a domain shader",
        Stage::Geometry => "a geometry shader",
        Stage::Amplification => "an amplification shader",
        Stage::Mesh => "a mesh shader",
        Stage::Pixel => "a pixel shader",
        Stage::Compute => "a compute shader",
        Stage::RayGeneration => "a ray generation shader",
        Stage::Intersection => "an intersection shader",
        Stage::AnyHit => "an any-hit shader",
        Stage::ClosestHit => "a closest-hit shader",
        Stage::Miss => "a miss shader",
        Stage::Callable => "a callable shader",
    }
}

impl State {
    fn require(&mut self, need: Need) {
        if !self.needs.contains(&need) {
            self.needs.push(need);
        }
    }

    fn capability(&mut self, capability: spirv::Capability) {
        self.require(Need::Capability(capability));
    }

    fn mode(&mut self, mode: spirv::ExecutionMode, operands: &[u32]) {
        self.require(Need::Mode(mode as u32, operands.to_vec()));
    }
}

fn error(l: &mut Lowerer, loc: Loc, message: impl Into<String>) {
    l.b.cx.reporter.error(loc, message);
}

/// Refuses a declaration that needs what the target lacks.
fn require(l: &mut Lowerer, feature: Feature, loc: Loc) {
    l.b.cx.target.require(feature, loc, &mut l.b.cx.reporter);
}

fn rewrites(l: &Lowerer, rewrite: Rewrite) -> bool {
    l.b.cx.target.rewrites(rewrite)
}

fn warn(l: &mut Lowerer, loc: Loc, message: impl Into<String>) {
    l.b.cx.reporter.warning(LENIENT, loc, message);
}

/// Has the entry point declare a global even if nothing uses it.
fn keep(l: &mut Lowerer, pointer: Value) {
    l.entry.kept.push(global_id(l, pointer));
}

fn global_id(l: &Lowerer, pointer: Value) -> ir::GlobalId {
    l.b.module.global_of(pointer).expect("a stage variable is a global")
}

/// The declaration behind an `Op::Global`.
pub(super) fn global_mut<'l>(l: &'l mut Lowerer, pointer: Value) -> &'l mut ir::Global {
    let id = global_id(l, pointer);
    &mut l.b.module[id]
}

/// Leaves out what the global has already.
fn add_to_global(
    l: &mut Lowerer,
    pointer: Value,
    mut decorations: Vec<ir::Decoration>,
    mut needs: Vec<Need>,
) {
    let global = global_mut(l, pointer);
    decorations.retain(|new| !global.decorations.contains(new));
    needs.retain(|new| !global.needs.contains(new));
    global.decorations.extend(decorations);
    global.needs.extend(needs);
}

fn decoration(kind: spirv::Decoration) -> ir::Decoration {
    ir::Decoration::new(kind, &[])
}
