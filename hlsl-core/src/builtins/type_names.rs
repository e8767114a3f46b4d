//! The built-in types, recognised by their spelling.

use super::{Mismatch, TemplateArgument, TypeName};
use crate::base::source::Loc;
use crate::context::Context;
use crate::types::{
    Access, BufferKind, Dimension, Field, ImageShape, Norm, Object, ObjectKind, Scalar, Topology,
    Type, TypeId, Types,
};

/// The names worth suggesting.
pub const COMMON: &str = "bool int uint half float double int2 int3 int4 uint2 uint3 uint4 half2 \
    half3 half4 float2 float3 float4 float2x2 float3x3 float3x4 float4x3 float4x4 int64_t uint64_t \
    min16float vector matrix SamplerState SamplerComparisonState Texture1D Texture2D Texture3D \
    TextureCube Texture1DArray Texture2DArray TextureCubeArray Texture2DMS Texture2DMSArray \
    RWTexture1D RWTexture2D RWTexture3D RWTexture1DArray RWTexture2DArray Buffer RWBuffer \
    StructuredBuffer RWStructuredBuffer AppendStructuredBuffer ConsumeStructuredBuffer \
    ByteAddressBuffer RWByteAddressBuffer ConstantBuffer TextureBuffer SubpassInput InputPatch \
    OutputPatch PointStream LineStream TriangleStream RayDesc RayQuery \
    RaytracingAccelerationStructure BuiltInTriangleIntersectionAttributes";

pub const TRIANGLE_HIT: &str = "BuiltInTriangleIntersectionAttributes";

/// Any but the two structs. Names in the namespace `vk` are passed with their `vk::`.
pub fn type_name(types: &mut Types, name: &str, native_16bit: bool) -> Option<TypeName> {
    if let Some(ty) = numeric(name.as_bytes(), native_16bit) {
        return Some(TypeName::Complete(ty));
    }
    let ty = match name {
        "vector" => return Some(TypeName::Vector),
        "matrix" => return Some(TypeName::Matrix),
        "void" => TypeId::VOID,
        "string" => TypeId::STRING,
        "int8_t4_packed" | "uint8_t4_packed" => TypeId::UINT,
        "RAY_FLAG" | "RAYQUERY_FLAG" | "COMMITTED_STATUS" | "CANDIDATE_TYPE" => TypeId::UINT,
        "MEMORY_TYPE_FLAG" | "BARRIER_SEMANTIC_FLAG" => TypeId::UINT,
        _ => return object_name(types, name),
    };
    Some(TypeName::Complete(ty))
}

pub fn triangle_hit(cx: &mut Context) -> TypeId {
    record(cx, TRIANGLE_HIT, &[("barycentrics", TypeId::vector(Scalar::F32, 2))])
}

pub fn ray_description(cx: &mut Context) -> TypeId {
    let (float, float3) = (TypeId::FLOAT, TypeId::vector(Scalar::F32, 3));
    record(
        cx,
        "RayDesc",
        &[("Origin", float3), ("TMin", float), ("Direction", float3), ("TMax", float)],
    )
}

/// `float`, `uint3`, `min16float4x4`, `int64_t2`.
fn numeric(name: &[u8], native_16bit: bool) -> Option<TypeId> {
    let digit = |byte: &u8| (byte - b'0') as u32;
    Some(match name {
        [base @ .., rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
            TypeId::matrix(scalar(base, native_16bit)?, digit(rows), digit(columns))
        }
        [base @ .., count @ b'1'..=b'4'] => {
            TypeId::vector(scalar(base, native_16bit)?, digit(count))
        }
        _ => TypeId::scalar(scalar(name, native_16bit)?),
    })
}

fn scalar(name: &[u8], native_16bit: bool) -> Option<Scalar> {
    Some(match name {
        b"bool" => Scalar::Bool,
        b"int" | b"int32_t" => Scalar::I32,
        b"uint" | b"dword" | b"uint32_t" => Scalar::U32,
        b"int64_t" => Scalar::I64,
        b"uint64_t" => Scalar::U64,
        b"float" | b"float32_t" => Scalar::F32,
        b"double" | b"float64_t" => Scalar::F64,
        b"half" | b"float16_t" | b"min16float" | b"min10float" if native_16bit => Scalar::F16,
        b"int16_t" | b"min16int" | b"min12int" if native_16bit => Scalar::I16,
        b"uint16_t" | b"min16uint" if native_16bit => Scalar::U16,
        b"half" => Scalar::Half,
        b"min16float" => Scalar::Min16Float,
        b"min10float" => Scalar::Min10Float,
        b"min16int" => Scalar::Min16Int,
        b"min12int" => Scalar::Min12Int,
        b"min16uint" => Scalar::Min16Uint,
        _ => return None,
    })
}

/// A built-in struct, made on first use. It alone has its name and no location.
pub fn record(cx: &mut Context, name: &str, fields: &[(&str, TypeId)]) -> TypeId {
    let name = cx.names.intern(name);
    let known = (0..cx.types.count() as u32).rev().map(TypeId).find(|&ty| {
        matches!(cx.types.get(ty), Type::Struct(id)
            if cx.types.record(id).name == name && cx.types.record(id).loc == Loc::NONE)
    });
    known.unwrap_or_else(|| {
        let (_, owner) = cx.types.new_struct(name, Loc::NONE);
        for &(name, ty) in fields {
            cx.types.add_field(owner, Field::new(cx.names.intern(name), ty, Loc::NONE));
        }
        owner
    })
}

fn object_name(types: &mut Types, name: &str) -> Option<TypeName> {
    if !matches!(name.as_bytes().first(), Some(b'A'..=b'T' | b's' | b'v')) {
        return None;
    }
    let kind = object_kind(name)?;
    let element = match kind {
        ObjectKind::Sampler | ObjectKind::ComparisonSampler | ObjectKind::AccelerationStructure => {
            TypeId::VOID
        }
        ObjectKind::Buffer(BufferKind::ByteAddress, _) => TypeId::UINT,
        ObjectKind::Image(_) if name.starts_with("sampler") => {
            return Some(TypeName::Complete(types.object(Object::legacy_sampler(kind))));
        }
        _ => return Some(TypeName::Object(kind)),
    };
    Some(TypeName::Complete(types.object(Object::new(kind, element))))
}

fn object_kind(name: &str) -> Option<ObjectKind> {
    Some(match name {
        "SamplerState" | "sampler" => ObjectKind::Sampler,
        "SamplerComparisonState" => ObjectKind::ComparisonSampler,
        "sampler1D" => legacy_sampler(Dimension::D1),
        "sampler2D" => legacy_sampler(Dimension::D2),
        "sampler3D" => legacy_sampler(Dimension::D3),
        "samplerCUBE" => legacy_sampler(Dimension::Cube),
        "ConstantBuffer" => ObjectKind::Buffer(BufferKind::Constant, Access::Read),
        "TextureBuffer" => ObjectKind::Buffer(BufferKind::Texture, Access::Read),
        "AppendStructuredBuffer" => ObjectKind::Buffer(BufferKind::Append, Access::ReadWrite),
        "ConsumeStructuredBuffer" => ObjectKind::Buffer(BufferKind::Consume, Access::ReadWrite),
        "RaytracingAccelerationStructure" => ObjectKind::AccelerationStructure,
        "RayQuery" => ObjectKind::RayQuery,
        "InputPatch" => ObjectKind::InputPatch,
        "OutputPatch" => ObjectKind::OutputPatch,
        "PointStream" => ObjectKind::Stream(Topology::Point),
        "LineStream" => ObjectKind::Stream(Topology::Line),
        "TriangleStream" => ObjectKind::Stream(Topology::Triangle),
        "vk::BufferPointer" => ObjectKind::BufferPointer,
        _ => return prefixed_kind(name),
    })
}

/// Direct3D 9's `sampler2D` and its kin are textures that carry their sampler.
pub const fn legacy_sampler(dimension: Dimension) -> ObjectKind {
    let access = Access::Read;
    let arrayed = false;
    let multisampled = false;
    let combined = true;
    ObjectKind::Image(ImageShape { dimension, arrayed, multisampled, access, combined })
}

/// The resources whose name starts with their access.
fn prefixed_kind(name: &str) -> Option<ObjectKind> {
    use Dimension::*;
    let (name, access, combined) = if let Some(rest) = name.strip_prefix("RW") {
        (rest, Access::ReadWrite, false)
    } else if let Some(rest) = name.strip_prefix("RasterizerOrdered") {
        (rest, Access::RasterizerOrdered, false)
    } else if let Some(rest) = name.strip_prefix("vk::Sampled") {
        (rest, Access::Read, true)
    } else {
        (name, Access::Read, false)
    };
    let read_only = !access.writable();
    let (dimension, arrayed, multisampled) = match name {
        "Texture1D" => (D1, false, false),
        "Texture1DArray" => (D1, true, false),
        "Texture2D" => (D2, false, false),
        "Texture2DArray" => (D2, true, false),
        "Texture2DMS" => (D2, false, true),
        "Texture2DMSArray" => (D2, true, true),
        "Texture3D" => (D3, false, false),
        "TextureCube" | "TextureCUBE" if read_only => (Cube, false, false),
        "TextureCubeArray" | "TextureCUBEArray" if read_only => (Cube, true, false),
        _ if combined => return None,
        "Buffer" => (Buffer, false, false),
        "SubpassInput" if read_only => (Subpass, false, false),
        "SubpassInputMS" if read_only => (Subpass, false, true),
        "StructuredBuffer" => return Some(ObjectKind::Buffer(BufferKind::Structured, access)),
        "ByteAddressBuffer" => return Some(ObjectKind::Buffer(BufferKind::ByteAddress, access)),
        _ => return None,
    };
    Some(ObjectKind::Image(ImageShape { dimension, arrayed, multisampled, access, combined }))
}

const DEFAULT_TEXEL: TypeId = TypeId::vector(Scalar::F32, 4);

/// Applies defaults and checks the arguments. `norm` is that of the first.
pub fn instantiate(
    cx: &mut Context,
    kind: ObjectKind,
    arguments: &[TemplateArgument],
    norm: Norm,
) -> Result<TypeId, Mismatch> {
    use ObjectKind::*;
    use TemplateArgument::{Integer, Type};
    let is_patch = matches!(kind, InputPatch | OutputPatch);
    let takes_count =
        is_patch || matches!(kind, BufferPointer | Image(ImageShape { multisampled: true, .. }));
    let (element, row_major, count) = match (kind, arguments) {
        (RayQuery, &[Integer(flags)] | &[Integer(flags), Integer(_)]) => {
            (TypeId::VOID, false, flags)
        }
        (RayQuery, _) => return Err(expected(kind, "RAY_FLAG_NONE")),
        (Image(_), []) => (DEFAULT_TEXEL, false, 0),
        (_, &[Type(ty, row_major)]) if !is_patch => (ty, row_major, 0),
        (_, &[Type(ty, row_major), Integer(count)]) if takes_count => (ty, row_major, count),
        _ => return Err(expected(kind, if is_patch { "T, 3" } else { "T" })),
    };
    if element == TypeId::ERROR {
        return Ok(TypeId::ERROR);
    }
    if let Some(need) = element_fault(&cx.types, kind, element) {
        let name = kind.name();
        let element = cx.type_name(element);
        return Err(Mismatch::new(format!("`{name}` holds {need}, not `{element}`")).at(0));
    }
    let count = checked_count(kind, count)?;
    let is_image = matches!(kind, Image(_));
    let row_major = row_major && !is_image && cx.types.innermost(element).is_matrix();
    let norm = if is_image { norm } else { Norm::None };
    Ok(cx.types.object(Object { kind, element, count, row_major, norm }))
}

fn expected(kind: ObjectKind, arguments: &str) -> Mismatch {
    let name = kind.name();
    Mismatch::new(format!("wrong template arguments for `{name}`"))
        .help(format!("write `{name}<{arguments}>`"))
}

fn checked_count(kind: ObjectKind, count: i64) -> Result<u32, Mismatch> {
    let value = u32::try_from(count).ok();
    let (value, rule) = match kind {
        ObjectKind::InputPatch | ObjectKind::OutputPatch => {
            (value.filter(|n| (1..=32).contains(n)), "a patch has 1 to 32 control points")
        }
        ObjectKind::BufferPointer => {
            (value.filter(|&n| n == 0 || n.is_power_of_two()), "an alignment is a power of two")
        }
        _ => (value, "this template argument must fit a `uint`"),
    };
    value.ok_or_else(|| Mismatch::new(format!("{rule}; found {count}")))
}

/// What `kind` needs that `element` is not.
fn element_fault(types: &Types, kind: ObjectKind, element: TypeId) -> Option<&'static str> {
    let is_struct = matches!(types.get(element), Type::Struct(_));
    let is_data = !types.has_handle(element) && !matches!(element, TypeId::VOID | TypeId::STRING);
    let (fits, need) = match kind {
        ObjectKind::RayQuery => return None,
        ObjectKind::Image(ImageShape { dimension: Dimension::Subpass, .. }) => {
            (element.is_scalar() || element.is_vector(), "a scalar or vector")
        }
        ObjectKind::Image(_) => {
            let most = texel_scalar(types, element).map_or(0, |scalar| 128 / scalar.bits().max(32));
            let fits = (1..=most as u64).contains(&types.scalar_count(element));
            (fits, "up to four numbers of one type in 16 bytes")
        }
        ObjectKind::Buffer(BufferKind::Constant | BufferKind::Texture, _) => {
            (is_struct, "a struct")
        }
        _ => (is_data, "plain data"),
    };
    (!fits).then_some(need)
}

/// The one scalar type that an image's element is made of.
pub fn texel_scalar(types: &Types, element: TypeId) -> Option<Scalar> {
    let element = types.innermost(element);
    if element.is_numeric() {
        return Some(element.element());
    }
    let mut scalars = types.fields(element).iter().map(|field| {
        if field.bit_fields.is_empty() { texel_scalar(types, field.ty) } else { None }
    });
    let first = scalars.next()??;
    scalars.all(|other| other == Some(first)).then_some(first)
}
