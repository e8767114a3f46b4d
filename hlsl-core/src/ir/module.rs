//! A module: its instructions, functions and entry points.

use spirv::ExecutionModel;

use super::numbering::Table;
use super::{
    DebugInfo, Decoration, FunctionId, Global, GlobalId, Inst, Need, Op, Pool, RegionId, Resource,
    ResourceId, SpecConstant, Value, ValueMap, flag,
};
use crate::base::hash::{FastMap, FastSet};
use crate::base::intern::Name;
use crate::base::options::Stage;
use crate::base::source::Loc;
use crate::types::{StructId, TypeId};

pub struct Module {
    pub(super) insts: Pool<Inst>,
    pub(super) operands: Pool<Value>,
    pub(super) numbered: Table,
    /// By value: a bit for each `Mark`. It may be shorter than `insts`.
    pub(super) marks: Box<[u8]>,
    pub(super) names: ValueMap<Name>,
    /// Set by `finish` for some phis: a bit for each edge from which a use can be reached.
    pub read_edges: FastMap<Value, u64>,
    /// Whether anyone will read the names of variables. Keeping them costs time.
    pub keeps_names: bool,
    /// Set before lowering, if a debugger is to see the variables.
    pub debug: Option<Box<DebugInfo>>,
    pub regions: Vec<Region>,
    pub functions: Vec<Function>,
    pub entries: Vec<EntryPoint>,
    pub exports: Vec<Export>,
    pub globals: Vec<Global>,
    pub resources: Vec<Resource>,
    pub spec_constants: Vec<SpecConstant>,
    /// By name, id and default: stages that are compiled together each declare the same ones.
    pub spec_constant_indices: FastMap<(Name, u32, Value), usize>,
    /// Set by linking: the ids of specialisation constants that are declared and never read.
    pub unread_spec_ids: Vec<u32>,
    /// Set by `finish`: each sampler with each image that it samples, as resources. May repeat.
    pub sampler_pairs: Vec<(u32, u32)>,
    pub needs: Vec<Need>,
    /// From inline SPIR-V, by struct and field.
    pub member_decorations: Vec<(StructId, u32, Decoration)>,
    /// How many `Op::Static`s there are.
    pub static_count: u32,
    /// Whether any `Op::Choice` was made.
    pub has_choices: bool,
    /// The minor version of SPIR-V, which `finish` raises as live code needs.
    pub version: u8,
}

pub struct Function {
    pub name: Name,
    pub params: Vec<Value>,
    pub body: Pool<Value>,
    /// Read after the body has run to its end. After `specialize`, a `Return` gives it instead.
    pub result: Value,
    pub is_noinline: bool,
}

impl Function {
    pub fn new(name: Name) -> Self {
        Function {
            name,
            params: Vec::new(),
            body: Pool::default(),
            result: Value::NONE,
            is_noinline: false,
        }
    }
}

/// What `specialize` knows of an `If`, `Block`, `Switch` or `Loop`.
#[derive(Default)]
pub struct Region {
    /// The instructions that exit it.
    pub exits: Vec<Value>,
    /// At its end. Their operands follow the order in which the edges occur in the body.
    pub phis: Vec<Value>,
    /// At the top of a loop. Their operands are the first value and the next.
    pub loop_phis: Vec<Value>,
    /// A `Block` that is only left by running off its end, and so needs no construct.
    pub is_trivial: bool,
    /// A `Block` that only its loop's step follows. An exit from the loop passes through it.
    pub is_loop_body: bool,
    /// A `Loop` that holds the iterations which lay past the limit of unrolling.
    pub is_remainder: bool,
    /// What later branches on its phis show.
    pub origins: Vec<Origin>,
}

/// Code that control reaches only if it came to a construct's end by certain edges.
pub struct Origin {
    /// The code is what follows `after` in the region `scope`.
    pub scope: Value,
    pub after: Value,
    /// A bit for each edge.
    pub edges: u64,
}

pub struct EntryPoint {
    /// Its name in the module.
    pub name: String,
    pub stage: Stage,
    pub model: ExecutionModel,
    pub loc: Loc,
    /// Has no parameters and no result. `specialize` replaces it.
    pub function: FunctionId,
    /// The `Op::Static`s that it uses.
    pub statics: Vec<Value>,
    /// Its execution modes and capabilities. `finish` adds those of live code and live globals.
    pub needs: Vec<Need>,
    /// The globals that it declares even if unused. `finish` adds the live ones.
    pub globals: Vec<GlobalId>,
    /// Filled by `finish`: the live resources.
    pub resources: Vec<u32>,
}

/// Makes one of the entries a function for a linker, rather than an entry point.
pub struct Export {
    pub entry: usize,
    /// Each an `Op::Argument`.
    pub params: Vec<Value>,
    pub result: TypeId,
}

impl Default for Module {
    fn default() -> Self {
        // `Value::NONE`, which is also the scope of the fixed values.
        let none = Inst {
            op: Op::Undefined,
            flags: flag::FIXED,
            ty: TypeId::VOID,
            start: 0,
            len: 0,
            scope: Value::NONE,
            loc: Loc::NONE,
        };
        Module {
            insts: Pool::of(none, 2048),
            operands: Pool::with_room(Value::NONE, 2048),
            numbered: Table::default(),
            marks: Box::default(),
            names: ValueMap::default(),
            read_edges: FastMap::default(),
            keeps_names: false,
            debug: None,
            regions: Vec::new(),
            functions: Vec::new(),
            entries: Vec::new(),
            exports: Vec::new(),
            globals: Vec::new(),
            resources: Vec::new(),
            spec_constants: Vec::new(),
            spec_constant_indices: FastMap::default(),
            unread_spec_ids: Vec::new(),
            sampler_pairs: Vec::new(),
            needs: Vec::new(),
            member_decorations: Vec::new(),
            static_count: 0,
            has_choices: false,
            version: 0,
        }
    }
}

impl Module {
    /// Whether an `Op::SampledImage` is its image's variable as it is, so that no sampler is live.
    pub fn is_combined(&self, sampled: Value) -> bool {
        let resource = |&value: &Value| Some(&self[self.resource_of(value)?]);
        let mut halves = self.args(sampled).iter().map(resource);
        let Some(image) = halves.next().flatten().filter(|image| image.combined) else {
            return false;
        };
        halves.all(|sampler| sampler.is_some_and(|it| it.pairing == image.pairing))
    }

    #[inline(always)]
    pub fn inst(&self, value: Value) -> &Inst {
        &self.insts.items[value.0 as usize]
    }

    #[inline(always)]
    pub fn inst_mut(&mut self, value: Value) -> &mut Inst {
        &mut self.insts.items[value.0 as usize]
    }

    #[inline(always)]
    pub fn op(&self, value: Value) -> Op {
        self.insts.items[value.0 as usize].op
    }

    #[inline(always)]
    pub fn ty(&self, value: Value) -> TypeId {
        self.insts.items[value.0 as usize].ty
    }

    #[inline(always)]
    pub fn has(&self, value: Value, flags: u16) -> bool {
        self.insts.items[value.0 as usize].flags & flags != 0
    }

    #[inline(always)]
    pub fn arg(&self, value: Value, index: u32) -> Value {
        self.operands.items[(self.insts.items[value.0 as usize].start + index) as usize]
    }

    /// As [`Self::arg`], where the instruction is at hand.
    #[inline(always)]
    pub fn operand(&self, inst: &Inst, index: u32) -> Value {
        self.operands.items[(inst.start + index) as usize]
    }

    pub fn set_arg(&mut self, value: Value, index: u32, arg: Value) {
        let place = self.inst(value).start + index;
        self.operands.items[place as usize] = arg;
    }

    /// What the next instruction will be.
    #[inline(always)]
    pub fn next_value(&self) -> Value {
        Value(self.insts.len as u32)
    }

    /// Every instruction from `first` on, whatever function it is in.
    pub fn values_from(&self, first: Value) -> impl Iterator<Item = Value> + use<> {
        (first.0..self.next_value().0).map(Value)
    }

    /// Whether the operation of any instruction, in a body or not, passes `test`.
    pub fn has_any(&self, test: fn(&Op) -> bool) -> bool {
        let mut rest = self.insts.as_slice();
        while let [inst, later @ ..] = rest {
            if test(&inst.op) {
                return true;
            }
            rest = later;
        }
        false
    }

    /// Of all instructions together.
    #[inline(always)]
    pub fn operand_count(&self) -> usize {
        self.operands.len
    }

    pub fn args(&self, value: Value) -> &[Value] {
        let inst = self.inst(value);
        &self.operands.items[inst.start as usize..(inst.start + inst.len) as usize]
    }

    /// The bits of a scalar constant.
    #[inline(always)]
    pub fn constant(&self, value: Value) -> Option<u64> {
        match self.inst(value).op {
            Op::Constant(bits) => Some(bits.low as u64 | (bits.high as u64) << 32),
            _ => None,
        }
    }

    /// What a chain of `Access`es starts from.
    pub fn root(&self, mut pointer: Value) -> Value {
        while let Op::Access = self.op(pointer) {
            pointer = self.arg(pointer, 0);
        }
        pointer
    }

    /// The markers of the regions around `value`, the innermost first.
    pub fn enclosing(&self, value: Value) -> impl Iterator<Item = Value> {
        let parent = |&value: &Value| Some(self.inst(value).scope).filter(|scope| !scope.is_none());
        std::iter::successors(parent(&value), parent)
    }

    /// The value within any instructions that only yield their operand.
    pub fn unwrapped(&self, mut value: Value) -> Value {
        while let Op::Copy | Op::NonUniform | Op::Precise | Op::Need(_) = self.op(value) {
            value = self.arg(value, 0);
        }
        value
    }

    /// The declaration behind a resource value.
    pub fn resource_of(&self, handle: Value) -> Option<ResourceId> {
        match self.op(handle) {
            Op::Resource(id) => Some(id),
            Op::Element | Op::SampledImage | Op::Copy | Op::Need(_) => {
                self.resource_of(self.arg(handle, 0))
            }
            _ => None,
        }
    }

    /// The global that a pointer leads into.
    pub fn global_of(&self, pointer: Value) -> Option<GlobalId> {
        match self.op(self.root(pointer)) {
            Op::Global(id) => Some(id),
            _ => None,
        }
    }

    fn region_of(&self, marker: Value) -> RegionId {
        match self.op(marker) {
            Op::If(header) | Op::Block(header) | Op::Switch(header) | Op::Loop(header) => {
                header.region
            }
            op => unreachable!("{op:?} opens no construct"),
        }
    }

    pub fn region(&self, marker: Value) -> &Region {
        &self[self.region_of(marker)]
    }

    pub fn region_mut(&mut self, marker: Value) -> &mut Region {
        let region = self.region_of(marker);
        &mut self[region]
    }

    /// A finished function, and then each that it calls, directly or not.
    pub fn with_callees(&self, function: FunctionId) -> Vec<FunctionId> {
        let mut all = vec![function];
        let mut seen = FastSet::default();
        let mut next = 0;
        while next < all.len() {
            all.extend(self.callees(all[next]).filter(|&callee| seen.insert(callee)));
            next += 1;
        }
        all
    }

    /// The function of each call in a body.
    pub fn callees(&self, function: FunctionId) -> impl Iterator<Item = FunctionId> {
        let calls = self[function].body.as_slice().iter().filter(|&&it| self.op(it) == Op::Call);
        calls.filter_map(|&call| match self.op(self.arg(call, 0)) {
            Op::Callee(callee) => Some(callee),
            _ => None,
        })
    }

    /// A function with an empty body, to be defined later.
    pub fn declare_function(&mut self, name: Name) -> FunctionId {
        self.functions.push(Function::new(name));
        FunctionId(self.functions.len() as u32 - 1)
    }
}
