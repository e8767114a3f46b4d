//! A module: its instructions, and the declarations that they refer to.

use std::borrow::Cow;

use spirv::{Capability, ExecutionModel, ImageFormat, StorageClass};

use super::{Inst, Op, Pool, Value, flag};
use crate::base::hash::FastMap;
use crate::base::intern::Name;
use crate::base::options::{Options, Slot, Stage};
use crate::base::source::Loc;
use crate::model::Count;
use crate::types::layout::Rule;
use crate::types::{BufferKind, ObjectKind, StructId, TypeId, Types};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct FunctionId(pub u32);

pub struct Module {
    pub insts: Pool<Inst>,
    pub operands: Pool<Value>,
    /// An open-addressed table of the fixed and pure instructions, and how many it holds.
    pub(super) merged: (Box<[Value]>, usize),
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
    /// Read after the body has run to its end.
    pub result: Value,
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
    pub globals: Vec<u32>,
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

/// What a module or entry point must declare. A capability brings its extension and SPIR-V version.
#[derive(Clone, PartialEq, Debug)]
pub enum Need {
    Capability(Capability),
    /// One that the `spirv` crate may not know, from inline SPIR-V. It brings nothing along.
    RawCapability(u32),
    Extension(Cow<'static, str>),
    /// At least SPIR-V 1.x.
    Version(u8),
    /// An execution mode with literal operands.
    Mode(u32, Vec<u32>),
    /// An execution mode whose operands are constants or specialisation constants.
    ModeId(u32, Vec<Value>),
    /// Something that cannot be done here. It is reported at the instruction or global.
    Error(String),
}

#[derive(Clone, PartialEq, Debug)]
pub enum Decoration {
    Literals(u32, Vec<u32>),
    Ids(u32, Vec<Value>),
    Strings(u32, Vec<Name>),
}

impl Decoration {
    pub fn new(kind: spirv::Decoration, operands: &[u32]) -> Self {
        Decoration::Literals(kind as u32, operands.to_vec())
    }
}

/// A variable without a layout: a stage input or output, a payload, or groupshared memory.
/// `finish` may add private ones.
pub struct Global {
    pub name: Name,
    /// Emitted as it is, so a `bool` stays a `bool`.
    pub ty: TypeId,
    pub class: StorageClass,
    pub loc: Loc,
    pub decorations: Vec<Decoration>,
    pub needs: Vec<Need>,
    /// Makes it a block with this layout, rather than a plain variable. Only for a struct.
    pub rule: Option<Rule>,
    /// Negates lane 1 of each `float4` stored to it.
    pub invert_y: bool,
    /// Set by `finish`: `GetAttributeAtVertex` reads it, so it is emitted as an array of three.
    pub per_vertex: bool,
    /// Set by `finish` for wgpu, which cannot do that: an atomic changes a lane of a vector in it.
    pub has_atomic_lanes: bool,
}

impl Global {
    pub fn new(name: Name, ty: TypeId, class: StorageClass, loc: Loc) -> Self {
        let (decorations, needs) = (Vec::new(), Vec::new());
        Global {
            name,
            ty,
            class,
            loc,
            decorations,
            needs,
            rule: None,
            invert_y: false,
            per_vertex: false,
            has_atomic_lanes: false,
        }
    }
}

pub struct SpecConstant {
    pub name: Name,
    pub id: u32,
    /// A `Constant`.
    pub default: Value,
    /// Set by `finish`.
    pub live: bool,
}

/// One variable that the host binds.
pub struct Resource {
    pub name: Name,
    /// An object type.
    pub ty: TypeId,
    pub count: Count,
    pub class: ResourceClass,
    pub loc: Loc,
    /// Assigned after `finish`, which tells what is used.
    pub slot: Slot,
    /// Assigned with `slot`. A counter is emitted if it has one and is used or kept.
    pub counter_slot: Option<Slot>,
    /// Of an image, as it is emitted.
    pub format: ImageFormat,
    /// An image whose variable also holds its sampler.
    pub combined: bool,
    /// The set and binding that it asks for, if it may be half of a combined image sampler.
    pub pairing: Option<(u32, Option<u32>)>,
    /// `Coherent`, `InputAttachmentIndex` and the like; not the set, binding or access.
    pub decorations: Vec<Decoration>,
    /// Emit it even if it is not live.
    pub keep: bool,
    pub usage: Usage,
    /// What a buffer holds instead of its HLSL type, to suit wgpu. It has explicit offsets, and is
    /// laid out by `Rule::Scalar`.
    pub physical: Option<TypeId>,
    /// Set by `finish`: a buffer's struct, or the unsized array of its elements.
    pub contents: TypeId,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ResourceClass {
    Descriptor,
    PushConstant,
    ShaderRecord,
}

/// What live code does with a resource. Filled by `finish`.
#[derive(Clone, Copy, Default, Debug)]
pub struct Usage {
    pub live: bool,
    pub counter: bool,
    pub long_words: bool,
    /// An array of them has an index that is no constant.
    pub indexed_dynamically: bool,
    /// These five are of images.
    pub atomic: bool,
    pub read: bool,
    pub written: bool,
    pub sampled: bool,
    pub compared: bool,
}

impl Resource {
    pub fn new(name: Name, ty: TypeId, count: Count, loc: Loc) -> Self {
        Resource {
            name,
            ty,
            count,
            class: ResourceClass::Descriptor,
            loc,
            slot: Slot { set: 0, binding: 0 },
            counter_slot: None,
            format: ImageFormat::Unknown,
            combined: false,
            pairing: None,
            decorations: Vec::new(),
            keep: false,
            usage: Usage::default(),
            physical: None,
            contents: TypeId::VOID,
        }
    }

    pub fn is_emitted(&self) -> bool {
        self.usage.live || self.usage.counter || self.keep
    }

    /// Whether the module lets a storage image be read. wgpu wants this said; most of its formats
    /// can only be written.
    pub fn is_readable(&self, options: &Options) -> bool {
        self.usage.read || !options.for_wgpu()
    }

    /// Whether the module lets a storage image be written.
    pub fn is_writable(&self, options: &Options) -> bool {
        self.usage.written || !self.usage.read || !options.for_wgpu()
    }

    /// The layout rule of a buffer.
    pub fn rule(&self, types: &Types, options: &Options) -> Rule {
        match (self.class, types.as_object(self.ty).map(|object| object.kind)) {
            (ResourceClass::Descriptor, Some(ObjectKind::Buffer(BufferKind::Constant, _))) => {
                Rule::uniform(options.layout)
            }
            (_, Some(ObjectKind::Buffer(BufferKind::Texture, _))) => {
                Rule::texture_buffer(options.layout)
            }
            _ => Rule::storage(options.layout),
        }
    }
}

impl Default for Module {
    fn default() -> Self {
        let mut insts = Pool::default();
        // `Value::NONE`, which is also the scope of the fixed values.
        insts.push(Inst {
            op: Op::Undefined,
            flags: flag::FIXED | flag::OPEN,
            ty: TypeId::VOID,
            imm: 0,
            start: 0,
            len: 0,
            scope: Value::NONE,
            loc: Loc::NONE,
        });
        Module {
            insts,
            operands: Pool::default(),
            merged: (Box::new([Value::NONE; 512]), 0),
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
        let resource = |&value: &Value| Some(&self.resources[self.resource_of(value)? as usize]);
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

    pub fn args(&self, value: Value) -> &[Value] {
        let inst = self.inst(value);
        if inst.len == 0 {
            return &[];
        }
        &self.operands.items[inst.start as usize..(inst.start + inst.len) as usize]
    }

    /// The bits of a scalar constant.
    #[inline(always)]
    pub fn constant(&self, value: Value) -> Option<u64> {
        let inst = self.inst(value);
        match inst.op {
            Op::Constant => Some(inst.imm as u64 | (inst.start as u64) << 32),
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

    /// The value within any instructions that only yield their operand.
    pub fn unwrapped(&self, mut value: Value) -> Value {
        while let Op::Copy | Op::NonUniform | Op::Precise | Op::Need = self.op(value) {
            value = self.arg(value, 0);
        }
        value
    }

    /// The declaration behind a resource value.
    pub fn resource_of(&self, handle: Value) -> Option<u32> {
        match self.op(handle) {
            Op::Resource => Some(self.inst(handle).imm),
            Op::Element | Op::SampledImage | Op::Copy | Op::Need => {
                self.resource_of(self.arg(handle, 0))
            }
            _ => None,
        }
    }

    pub fn region(&self, marker: Value) -> &Region {
        &self.regions[self.inst(marker).imm as usize]
    }

    pub fn region_mut(&mut self, marker: Value) -> &mut Region {
        let index = self.inst(marker).imm as usize;
        &mut self.regions[index]
    }

    /// A function with an empty body, to be defined later.
    pub fn declare_function(&mut self, name: Name) -> FunctionId {
        self.functions.push(Function {
            name,
            params: Vec::new(),
            body: Pool::default(),
            result: Value::NONE,
        });
        FunctionId(self.functions.len() as u32 - 1)
    }
}
