//! What instructions refer to: globals, resources, specialisation constants and needs.

use std::borrow::Cow;

use spirv::{Capability, ImageFormat, StorageClass};

use super::Length;
use super::Value;
use crate::base::intern::Name;
use crate::base::options::{Options, Slot};
use crate::base::source::Loc;
use crate::model::Count;
use crate::target::{Feature, Profile, Rewrite};
use crate::types::layout::Rule;
use crate::types::{BufferKind, ObjectKind, TypeId, Types};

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
    /// A feature that code uses, where no one operation shows that.
    Feature(Feature),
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

    /// Whatever its operands are.
    pub fn is(&self, kind: spirv::Decoration) -> bool {
        matches!(self, Decoration::Literals(own, _) if *own == kind as u32)
    }
}

/// A variable without a layout: a stage input or output, a payload, or groupshared memory.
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
    /// Set by `finish` under `Rewrite::ScalarAtomics`: an atomic changes a lane of a vector in it.
    pub has_atomic_lanes: bool,
    /// Of the outer dimensions that `ty` leaves unsized. A `Private` one starts as zero.
    pub lengths: Vec<Length>,
}

impl Global {
    pub fn builtin(&self) -> Option<spirv::BuiltIn> {
        match self.decorations.iter().find(|it| it.is(spirv::Decoration::BuiltIn))? {
            Decoration::Literals(_, operands) => spirv::BuiltIn::from_u32(*operands.first()?),
            _ => None,
        }
    }

    pub fn new(name: Name, ty: TypeId, class: StorageClass, loc: Loc) -> Self {
        let decorations = Vec::new();
        let needs = Vec::new();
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
            lengths: Vec::new(),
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
    /// Of an array that is `Count::Unbounded` to the host, since that chooses its length.
    pub length: Option<Length>,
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
    /// What a buffer holds instead of its HLSL type, if that cannot be declared. It has explicit offsets, and is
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
            length: None,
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

    pub fn is_coherent(&self) -> bool {
        self.decorations.iter().any(|it| it.is(spirv::Decoration::Coherent))
    }

    pub fn is_emitted(&self) -> bool {
        self.usage.live || self.usage.counter || self.keep
    }

    /// Whether the module lets a storage image be read.
    pub fn is_readable(&self, target: &Profile) -> bool {
        self.usage.read || !target.rewrites(Rewrite::ExactImageAccess)
    }

    /// Whether the module lets a storage image be written.
    pub fn is_writable(&self, target: &Profile) -> bool {
        self.usage.written || !self.usage.read || !target.rewrites(Rewrite::ExactImageAccess)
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
            (_, Some(ObjectKind::Buffer(BufferKind::Typed, _))) => Rule::Scalar,
            _ => Rule::storage(options.layout),
        }
    }
}
