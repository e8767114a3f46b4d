//! Writes the finished IR as SPIR-V, straight into one buffer for each section of the module.
//!
//! Types, constants and globals are declared on first use, so nothing unused is written.

mod constants;
mod control;
mod cooperation;
mod debug;
mod functions;
mod globals;
mod header;
mod images;
mod key;
mod lanes;
mod layout;
mod length;
mod memory;
mod memory_model;
mod operators;
mod rays;
mod resources;
mod section;
mod texels;
mod types;
mod values;

use spirv::{Capability, Op as Spv, StorageClass};

use crate::base::hash::FastMap;
use crate::base::lists::CollectVec;
use crate::base::source::Loc;
use crate::context::Context;
use crate::ir::{FunctionId, Module, ResourceId, Value};
use crate::target::{Profile, Workaround};
use crate::types::TypeId;
use key::Key;
use section::Section;

/// An id of SPIR-V. 0 is none.
type Id = u32;

pub struct Emitted {
    pub words: Vec<u32>,
    pub capabilities: Vec<u32>,
    pub extensions: Vec<String>,
}

#[derive(Default)]
struct Sections {
    imports: Section,
    entry_points: Section,
    modes: Section,
    strings: Section,
    names: Section,
    decorations: Section,
    /// Types, constants and global variables.
    globals: Section,
    functions: Section,
}

/// The function that is being written.
#[derive(Default)]
struct Function {
    variables: Section,
    /// What must follow the variables, and precede all else.
    prologue: Section,
    code: Section,
    /// The label of the current block; 0 once it has its terminator.
    block: Id,
    constructs: Vec<control::Construct>,
    /// The global variables that it uses.
    interface: FastMap<Id, StorageClass>,
    /// Values that are made where they are used, with the id and the block of the last copy.
    copies: FastMap<(Value, u32), (Id, Id)>,
    spills: FastMap<Value, Id>,
    line: Option<(usize, u32, Id)>,
    said: debug::Said,
}

struct Emitter<'a> {
    cx: &'a Context<'a>,
    module: &'a Module,
    target: &'static Profile,
    /// Whether accesses are written for the Vulkan memory model, and not for GLSL's.
    has_vulkan_model: bool,
    /// Whether `Workaround::HideSpecConstants` applies to this module.
    hides_constants: bool,
    out: Sections,
    function: Function,
    next_id: Id,
    /// By `Value`.
    ids: Box<[Id]>,
    /// By `TypeId`, without a layout.
    type_ids: Box<[Id]>,
    declared: FastMap<Key, Id>,
    /// The types that have too many operands for `declared`.
    long_types: FastMap<Vec<u32>, Id>,
    /// The functions that calls name and that are not written yet, with their ids and results.
    callees: Vec<(FunctionId, Id, TypeId)>,
    /// The resources that every entry point declares, used or not.
    kept: Vec<ResourceId>,
    /// The indices of the access chain that is being built.
    chain: Vec<Id>,
    capabilities: Vec<u32>,

    extensions: Vec<String>,
    loc: Loc,
    errors: Vec<(Loc, String)>,
}

/// `None` if an error was reported.
pub fn emit(cx: &mut Context, module: &Module) -> Option<Emitted> {
    let mut emitter = write(cx, module, cx.options.vulkan_memory_model);
    // Any type or instruction of inline SPIR-V can ask for the model, which changes every access.
    if !emitter.has_vulkan_model
        && emitter.capabilities.contains(&(Capability::VulkanMemoryModel as u32))
    {
        emitter = write(cx, module, true);
    }
    let emitted = emitter.assemble();
    let errors = emitter.errors;
    let failed = !errors.is_empty();
    for (loc, message) in errors {
        cx.reporter.error(loc, message);
    }
    (!failed).then_some(emitted)
}

fn write<'a>(cx: &'a Context, module: &'a Module, has_vulkan_model: bool) -> Emitter<'a> {
    let mut emitter = Emitter {
        cx,
        module,
        target: cx.target,
        has_vulkan_model,
        hides_constants: cx.target.works_around(Workaround::HideSpecConstants)
            && (module.spec_constants.iter().any(|it| it.live)
                || !module.unread_spec_ids.is_empty()),
        out: Sections::default(),
        function: Function::default(),
        next_id: 1,
        ids: vec![0; module.next_value().0 as usize].into_boxed_slice(),
        type_ids: vec![0; cx.types.count()].into_boxed_slice(),
        declared: FastMap::default(),
        long_types: FastMap::default(),
        callees: Vec::new(),
        kept: (0..)
            .zip(&module.resources)
            .filter(|it| it.1.keep)
            .map(|it| ResourceId(it.0))
            .collect_vec(),
        chain: Vec::new(),
        capabilities: vec![Capability::Shader as u32],
        extensions: Vec::new(),
        loc: Loc::NONE,
        errors: Vec::new(),
    };
    emitter.source();
    let mut exports = module.exports.iter().peekable();
    for (index, entry) in module.entries.iter().enumerate() {
        emitter.entry_point(index, entry, exports.next_if(|export| export.entry == index));
    }
    emitter.unread_spec_constants();
    emitter.declare_memory_model();
    emitter
}

impl Emitter<'_> {
    #[inline(always)]
    fn fresh(&mut self) -> Id {
        self.next_id += 1;
        self.next_id - 1
    }

    fn error(&mut self, message: String) {
        if self.errors.iter().all(|(_, known)| *known != message) {
            self.errors.push((self.loc, message));
        }
    }

    /// The id that `key` stands for, from `declare` the first time.
    fn once(&mut self, key: Key, declare: &mut dyn FnMut(&mut Self) -> Id) -> Id {
        if let Some(&id) = self.declared.get(&key) {
            return id;
        }
        let id = declare(self);
        self.declared.insert(key, id);
        id
    }

    /// Writes an instruction that has a result into the current block.
    #[inline(always)]
    fn instruction(&mut self, op: Spv, ty: Id, operands: &[u32]) -> Id {
        let id = self.fresh();
        self.function.code.put_result(op as u32, ty, id, operands);
        id
    }
}
