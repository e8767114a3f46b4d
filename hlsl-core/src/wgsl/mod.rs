//! Writes the finished IR as WGSL.
//!
//! Each entry point's body becomes a `tree`. `uses` finds out which values can be written where they
//! are used, which need a `let`, and which a `var` because they outlive their braces. `uniformity`
//! applies WGSL's rule for barriers. Then one walk writes the statements, and declares types and
//! variables as it meets them.
//!
//! - Every identifier comes from `names`, and every string from `print::quoted`, so nothing
//!   that a shader says can become code.
//! - No operation has only constant operands. WGSL would evaluate it when the module is made, and
//!   make an error of an overflow or a NaN, even in a branch that never runs.

mod atomics;
mod control;
mod cooperation;
mod images;
mod literals;
mod memory;
mod mesh;
mod names;
mod ordering;
mod print;
mod rays;
mod resources;
mod stages;
mod syntax;
mod types;
mod uses;
mod values;
mod words;

use spirv::Capability;

use crate::base::hash::{FastMap, FastSet};
use crate::base::lists::{CollectVec, sort, sort_by_key};
use crate::base::options::Stage;
use crate::base::source::Loc;
use crate::context::Context;
use crate::finish::uniformity;
use crate::ir::tree;
use crate::ir::{EntryPoint, GlobalId, Module, ResourceId, Value, ValueMap};
use crate::model::{self, Interface, Need};
use crate::target::Feature;
use crate::types::TypeId;
use syntax::{Expr, Statement};

/// What is at module scope, in the order in which it is written.
#[derive(Default)]
struct Sections {
    extensions: Vec<&'static str>,
    /// The rules of WGSL's uniformity analysis that HLSL does not have.
    silenced: Vec<&'static str>,
    structs: String,
    constants: String,
    variables: String,
    helpers: String,
    functions: String,
}

/// What is known of a value that has been computed.
struct Known {
    expr: Expr,
    /// It has no name yet, and is to be evaluated at its one use.
    is_pending: bool,
    /// It is pending, and its result depends on when it is evaluated.
    is_timed: bool,
}

/// The entry point that is being written.
#[derive(Default)]
struct Function {
    uses: uses::Uses,
    /// The loads of groupshared memory that a barrier's being reached depends on.
    uniform_loads: FastSet<Value>,
    has_barriers: bool,
    is_vertex_shader: bool,
    known: ValueMap<Known>,
    /// Whether the expression that is being built has taken in one that `is_timed`.
    is_timed: bool,
    /// The declarations at the top.
    prologue: Vec<Statement>,
    /// The statements so far within the innermost braces.
    block: Vec<Statement>,
    /// The statement that leaves a `Block`, where that is not `break`.
    exits: FastMap<Value, String>,
    /// The statement that ends the function.
    ending: String,
    /// The variable that holds a mesh shader's outputs.
    mesh: String,
    /// The variable that holds the ray of each query.
    rays: FastMap<Value, String>,
    depth: u32,
}

struct Writer<'a> {
    cx: &'a Context<'a>,
    module: &'a Module,
    names: names::Names,
    out: Sections,
    function: Function,
    atomics: atomics::Atomics,
    type_names: FastMap<(TypeId, types::Form), String>,
    members: FastMap<TypeId, Vec<String>>,
    /// The name of each declaration at module scope that equal ones share, by what makes them equal.
    shared: FastMap<String, String>,
    resources: FastMap<(ResourceId, resources::Part), String>,
    globals: FastMap<GlobalId, stages::Variable>,
    tables: FastMap<Value, String>,
    /// The functions for `min`, if true, and `max`.
    extremes: FastMap<(bool, TypeId), String>,
    overrides: Vec<String>,
    capabilities: Vec<Capability>,
    needs: Vec<Need>,
    loc: Loc,
    errors: Vec<(Loc, String)>,
}

/// Also tells `interface` what the text needs of a device, and what it calls the entry points.
/// `None` if an error was reported.
pub fn write(cx: &mut Context, module: &Module, interface: &mut Interface) -> Option<String> {
    let trees = module.entries.iter().map(|entry| tree::build(module, entry)).collect_vec();
    let check = |(entry, tree)| {
        uniformity::applies(cx, module, entry).then(|| uniformity::check(cx, module, tree))
    };
    let mut uniform_loads = module.entries.iter().zip(&trees).map(check).collect_vec();
    let mut writer = Writer::new(cx, module);
    let names = module.entries.iter().map(|it| writer.names.global(&it.name)).collect_vec();
    writer.declare_overrides();
    writer.declare_resources();
    for (index, entry) in module.entries.iter().enumerate() {
        let size = module[entry.function].body.len;
        writer.function = Function {
            uses: uses::Uses::of(module, &trees[index], size),
            known: ValueMap::with_room(module.next_value(), size),
            is_vertex_shader: entry.stage == Stage::Vertex,
            has_barriers: uniform_loads[index].is_some(),
            uniform_loads: uniform_loads[index].take().unwrap_or_default(),
            ..Function::default()
        };
        let described = interface.entry_points.iter().find(|it| describes(it, entry));
        writer.entry_point(entry, &names[index], described, &trees[index]);
        writer.names.forget_locals();
    }
    for described in &mut interface.entry_points {
        if let Some(index) = module.entries.iter().position(|it| describes(described, it)) {
            let own = std::mem::replace(&mut described.name, names[index].clone());
            described.reserved_name = (own != described.name).then_some(own);
        }
    }
    let Writer { out, errors, capabilities, needs, .. } = writer;
    interface.capabilities = capabilities;
    interface.needs.retain(|it| !matches!(it, Need::EarlyDepthTest | Need::CoherentMemory));
    interface.needs.extend(needs);
    sort(&mut interface.needs);
    interface.needs.dedup();
    for (loc, message) in errors {
        cx.reporter.error(loc, message);
    }
    (cx.reporter.error_count() == 0).then(|| out.assemble())
}

fn describes(described: &model::EntryPoint, entry: &EntryPoint) -> bool {
    described.name == entry.name && described.stage == entry.stage
}

impl Sections {
    fn assemble(mut self) -> String {
        // A host whose WGSL has subgroups without the directive finds it in the first line.
        sort_by_key(&mut self.extensions, |&name| (name != "subgroups", name));
        let mut directives = String::new();
        for extension in self.extensions {
            directives += &format!("enable {extension};\n");
        }
        for rule in self.silenced {
            directives += &format!("diagnostic(off, {rule});\n");
        }
        let sections = [
            directives,
            self.structs,
            self.constants,
            self.variables,
            self.helpers,
            self.functions,
        ];
        let mut text = String::with_capacity(sections.iter().map(|it| it.len() + 2).sum());
        for section in sections.iter().filter(|it| !it.is_empty()) {
            text.push_str(section.trim_end());
            text.push_str("\n\n");
        }
        text.pop();
        text
    }
}

fn add_once<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}

impl<'a> Writer<'a> {
    fn new(cx: &'a Context<'a>, module: &'a Module) -> Self {
        Writer {
            cx,
            module,
            names: names::Names::default(),
            out: Sections::default(),
            function: Function::default(),
            atomics: atomics::Atomics::of(cx, module),
            type_names: FastMap::default(),
            members: FastMap::default(),
            shared: FastMap::default(),
            resources: FastMap::default(),
            globals: FastMap::default(),
            tables: FastMap::default(),
            extremes: FastMap::default(),
            overrides: Vec::new(),
            capabilities: Vec::new(),
            needs: Vec::new(),
            loc: Loc::NONE,
            errors: Vec::new(),
        }
    }

    fn error(&mut self, message: String) {
        if self.errors.iter().all(|(_, known)| *known != message) {
            self.errors.push((self.loc, message));
        }
    }

    /// For what no WGSL can say. `predicate` follows the target's name.
    fn refuse(&mut self, predicate: &str) -> Expr {
        self.error(self.cx.target.says(predicate));
        Expr::primary("0")
    }

    /// Refuses the shader if the target lacks `feature`.
    fn require(&mut self, feature: Feature, subject: &str) {
        if let Some(message) = self.cx.target.refusal(feature, subject) {
            self.error(message);
        }
    }

    fn enable(&mut self, extension: &'static str) {
        add_once(&mut self.out.extensions, extension);
    }

    fn capability(&mut self, capability: Capability) {
        add_once(&mut self.capabilities, capability);
    }

    fn line(&mut self, text: String) {
        self.function.block.push(Statement::Line(text));
    }

    /// The name of the declaration that `key` stands for, and whether it is yet to be written.
    fn share(&mut self, key: String, wanted: &str) -> (String, bool) {
        if let Some(name) = self.shared.get(&key) {
            return (name.clone(), false);
        }
        let name = self.names.global(wanted);
        self.shared.insert(key, name.clone());
        (name, true)
    }
}
