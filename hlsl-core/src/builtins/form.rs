//! The language in which signatures are written. One [`Form`] stands for a whole family of
//! overloads: `T` is whatever the arguments unify to, and the rest follows from the object.

use super::Direction;
use super::operation::Operation;
use crate::types::{Access, BufferKind, Dimension, ImageShape, ObjectKind, Scalar, TypeId};

pub struct Form {
    pub name: &'static str,
    pub receiver: Receiver,
    pub elements: Elements,
    pub params: &'static [Param],
    pub result: Param,
    pub operation: Operation,
}

/// The object included. No form has more, but for those that end in `Rest`.
pub const MAX_PARAMS: usize = 10;

impl Form {
    #[inline(always)]
    pub fn is_method(&self) -> bool {
        !matches!(self.receiver, Receiver::None)
    }

    /// The parameter for each argument of a call on `object`. The object's own is `Given`.
    pub fn arrange(&self, object: Option<ObjectKind>) -> [Param; MAX_PARAMS] {
        let mut arranged = [Param::Given; MAX_PARAMS];
        let mut from = 0;
        let mut to = self.is_method() as usize;
        while from < self.params.len() {
            if self.params[from].is_present(object) {
                arranged[to] = self.params[from];
                to += 1;
            }
            from += 1;
        }
        if to > 0 && matches!(arranged[to - 1], Param::Rest(_)) {
            let rest = arranged[to - 1];
            arranged[to..].fill(rest);
        }
        arranged
    }
}

/// The elements that `T` may have. Arguments with others are converted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Elements {
    Any,
    /// All but `bool`.
    Number,
    Integer,
    /// 32-bit integers.
    Word,
    /// 64-bit integers.
    Long,
    /// Floats of at most 32 bits.
    Float,
    AnyFloat,
    Bits16,
    Bits32,
    /// Those of the first argument, which is changed in place and so cannot be converted.
    IntegerPlace,
    NumberPlace,
    FloatPlace,
    Only(Scalar),
}

#[derive(Clone, Copy, Debug)]
pub enum Param {
    /// The unified element and shape.
    T,
    /// As `T`, where that must be a scalar or vector.
    Vector,
    /// The shape of `T` with this element.
    Shaped(Scalar),
    /// So many of the elements of `T`.
    Lanes(u32),
    Fixed(TypeId),
    /// Whatever the argument is.
    Given,
    /// The template argument; else the type of the argument, or `uint` for a result.
    Data,
    RayDesc,
    Object(ObjectKind),
    /// The template argument of the object.
    Element,
    /// Four of the scalars of the object's element.
    FourTexels,

    Out(&'static Param),
    InOut(&'static Param),
    /// Takes no argument. Those after it may be left out.
    Optional,
    /// Takes any number of arguments.
    Rest(&'static Param),

    // Of image methods. Each is absent where the image's shape has no use for it.
    Sampler,
    ComparisonSampler,
    EitherSampler,
    Position,
    /// A position without its layer.
    Direction,
    /// An integer position, followed by the level if the image has levels.
    Location,
    SampleIndex,
    Reference,
    Bias,
    Level,
    Gradient,
    Offset,
    Clamp,
    Status,
    /// The `out` parameter for this axis of the size.
    Extent(u32),
    SampleCount,
}

/// The objects that have a method.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Receiver {
    /// It is a function.
    None,
    Mipmapped,
    Comparable,
    Gatherable,
    Loadable,
    Multisampled,
    Subpass,
    Sized,
    Structured,
    Indexed,
    Counted,
    Append,
    Consume,
    Raw,
    WritableRaw,
    Stream,
    RayQuery,
}

impl Receiver {
    pub fn accepts(self, object: Option<ObjectKind>) -> bool {
        match object {
            None => matches!(self, Receiver::None),
            Some(ObjectKind::Image(shape)) => self.accepts_image(shape),
            Some(ObjectKind::Buffer(kind, access)) => self.accepts_buffer(kind, access),
            Some(ObjectKind::Stream(_)) => self == Receiver::Stream,
            Some(ObjectKind::RayQuery) => self == Receiver::RayQuery,
            Some(_) => false,
        }
    }

    fn accepts_image(self, shape: ImageShape) -> bool {
        use Dimension::*;
        match self {
            Receiver::Mipmapped => has_levels(shape),
            Receiver::Comparable => has_levels(shape) && shape.dimension != D3,
            Receiver::Gatherable => has_levels(shape) && matches!(shape.dimension, D2 | Cube),
            Receiver::Loadable => !matches!(shape.dimension, Cube | Subpass),
            Receiver::Multisampled => shape.multisampled && shape.dimension != Subpass,
            Receiver::Subpass => shape.dimension == Subpass,
            Receiver::Sized => shape.dimension != Subpass,
            _ => false,
        }
    }

    fn accepts_buffer(self, kind: BufferKind, access: Access) -> bool {
        use BufferKind::*;
        match self {
            Receiver::Structured => matches!(kind, Structured | Append | Consume),
            Receiver::Indexed => kind == Structured,
            Receiver::Counted => kind == Structured && access.writable(),
            Receiver::Append => kind == Append,
            Receiver::Consume => kind == Consume,
            Receiver::Raw => kind == ByteAddress,
            Receiver::WritableRaw => kind == ByteAddress && access.writable(),
            _ => false,
        }
    }
}

/// Whether the image has mip levels, which are also the images that a sampler can filter.
pub fn has_levels(shape: ImageShape) -> bool {
    !shape.access.writable()
        && !shape.multisampled
        && !matches!(shape.dimension, Dimension::Buffer | Dimension::Subpass)
}

/// How many numbers give the image's size, its layers included.
pub fn extents(shape: ImageShape) -> u32 {
    shape.coordinates() - (shape.dimension == Dimension::Cube) as u32
}

impl Param {
    /// Whether it takes an argument in a call on `object`.
    pub(super) fn is_present(self, object: Option<ObjectKind>) -> bool {
        let Some(ObjectKind::Image(shape)) = object else {
            return !matches!(self, Param::Optional);
        };
        match self {
            Param::Optional => false,
            Param::Sampler | Param::ComparisonSampler | Param::EitherSampler => !shape.combined,
            Param::SampleIndex | Param::SampleCount => shape.multisampled,
            Param::Offset => {
                !shape.access.writable()
                    && !matches!(shape.dimension, Dimension::Cube | Dimension::Buffer)
            }
            Param::Extent(axis) => axis < extents(shape),
            _ => true,
        }
    }

    #[inline(always)]
    pub fn direction(self) -> Direction {
        match self {
            Param::Out(_) | Param::Status | Param::Extent(_) | Param::SampleCount => Direction::Out,
            Param::InOut(_) => Direction::InOut,
            _ => Direction::In,
        }
    }
}

pub const VOID: Param = Param::Fixed(TypeId::VOID);
pub const BOOL: Param = Param::Fixed(TypeId::BOOL);
pub const INT: Param = Param::Fixed(TypeId::INT);
pub const UINT: Param = Param::Fixed(TypeId::UINT);
pub const UINT64: Param = Param::Fixed(TypeId::UINT64);
pub const FLOAT: Param = Param::Fixed(TypeId::FLOAT);
pub const FLOAT2: Param = vector(Scalar::F32, 2);
pub const FLOAT3: Param = vector(Scalar::F32, 3);
pub const FLOAT4: Param = vector(Scalar::F32, 4);
pub const UINT2: Param = vector(Scalar::U32, 2);
pub const UINT3: Param = vector(Scalar::U32, 3);
pub const UINT4: Param = vector(Scalar::U32, 4);
pub const FLOAT3X4: Param = Param::Fixed(TypeId::matrix(Scalar::F32, 3, 4));
pub const FLOAT4X3: Param = Param::Fixed(TypeId::matrix(Scalar::F32, 4, 3));
pub const SCENE: Param = Param::Object(ObjectKind::AccelerationStructure);

pub const fn vector(scalar: Scalar, count: u32) -> Param {
    Param::Fixed(TypeId::vector(scalar, count))
}
