//! Reading, writing and measuring textures, typed buffers and subpass inputs. What needs a sampler
//! is in `sample`.

use spirv::Capability;

use super::{Call, Lowerer, buffer, capable, sample, typed_buffer, using};
use crate::base::options::{HlslVersion, Stage};
use crate::builtins::operation::Image as Method;
use crate::builtins::{Param, extents, has_levels, record, texel_scalar};
use crate::ir::{Builder, ImageAccess, ImageKind, Value};
use crate::target::{Feature, Workaround};
use crate::types::eval::BinaryOp::*;
use crate::types::{Dimension, ImageShape, Object, ObjectKind, Scalar, TypeId};

/// An image value, with what its type says.
#[derive(Clone, Copy)]
pub(super) struct Image {
    pub value: Value,
    pub shape: ImageShape,
    pub element: TypeId,
    /// The scalar that its instructions give and take.
    pub scalar: Scalar,
}

impl Image {
    fn new(b: &mut Builder, value: Value) -> Image {
        match b.cx.types.as_object(b.ty(value)) {
            Some(Object { kind: ObjectKind::Image(shape), element, .. }) => {
                if texel_scalar(&b.cx.types, element) == Some(Scalar::F64) {
                    b.fail(TypeId::VOID, "Vulkan has no texels of `double`");
                }
                Image { value, shape, element, scalar: b.cx.types.texel_scalar(element) }
            }
            _ => unreachable!("only images have these methods"),
        }
    }

    pub fn texel(self) -> TypeId {
        TypeId::vector(self.scalar, 4)
    }
}

/// The arguments of a method by their meaning, each `Value::NONE` if it is not given.
#[derive(Clone, Copy)]
pub(super) struct Arguments {
    pub sampler: Value,
    pub position: Value,
    pub sample: Value,
    pub reference: Value,
    pub bias: Value,
    pub level: Value,
    pub gradients: [Value; 2],
    pub offsets: [Value; 4],
    pub clamp: Value,
    pub wants_status: bool,
}

impl Arguments {
    pub const NONE: Arguments = Arguments {
        sampler: Value::NONE,
        position: Value::NONE,
        sample: Value::NONE,
        reference: Value::NONE,
        bias: Value::NONE,
        level: Value::NONE,
        gradients: [Value::NONE; 2],
        offsets: [Value::NONE; 4],
        clamp: Value::NONE,
        wants_status: false,
    };

    fn of(b: &Builder, call: &Call) -> Arguments {
        let mut all = Arguments { wants_status: !call.places.is_empty(), ..Arguments::NONE };
        let params = call.builtin.params(&b.cx.types, b.ty(call.values[0]));
        let count = |values: &[Value]| values.iter().filter(|value| !value.is_none()).count();
        for (param, &value) in params.iter().zip(call.operands()) {
            *match param {
                Param::Sampler | Param::ComparisonSampler | Param::EitherSampler => {
                    &mut all.sampler
                }
                Param::Position | Param::Direction | Param::Location => &mut all.position,
                Param::SampleIndex => &mut all.sample,
                Param::Reference => &mut all.reference,
                Param::Bias => &mut all.bias,
                Param::Level => &mut all.level,
                Param::Gradient => &mut all.gradients[count(&all.gradients)],
                Param::Offset => &mut all.offsets[count(&all.offsets)],
                Param::Clamp => &mut all.clamp,
                _ => continue,
            } = value;
        }
        all
    }
}

/// `None` for `Value::NONE`.
pub(super) fn given(value: Value) -> Option<Value> {
    (!value.is_none()).then_some(value)
}

/// A texel of type `ty`, or with `sparse` a struct of its residency and it.
pub(super) fn read(
    b: &mut Builder,
    kind: ImageKind,
    access: ImageAccess,
    ty: TypeId,
    sparse: bool,
) -> Value {
    let ty = read_type(b, ty, sparse);
    let result = b.image(kind, access, ty, sparse);
    if sparse { capable(b, result, Capability::SparseResidency) } else { result }
}

pub(super) fn read_type(b: &mut Builder, texel: TypeId, sparse: bool) -> TypeId {
    if !sparse {
        return texel;
    }
    let name = format!("Sparse<{}>", b.cx.type_name(texel));
    record(b.cx, &name, &[("status", TypeId::UINT), ("texel", texel)])
}

pub(super) fn lower(l: &mut Lowerer, method: Method, call: &Call) -> Value {
    if typed_buffer::is_in_storage(&l.b, call.values[0]) {
        return typed_buffer::lower(l, method, call);
    }
    let image = Image::new(&mut l.b, call.values[0]);
    let mut args = Arguments::of(&l.b, call);
    let name = call.builtin.name();
    let mut result = match method {
        Method::Sample => sample::sample(l, image, args, name),
        Method::SampleLevelZero => {
            args.level = l.b.zero(TypeId::FLOAT);
            sample::sample(l, image, args, name)
        }
        Method::Legacy(variant) => {
            let args = sample::legacy_arguments(&mut l.b, image, variant, call);
            sample::sample(l, image, args, name)
        }
        Method::Gather(channel) => sample::gather(&mut l.b, image, args, channel),
        Method::Load => load(l, image, args),
        Method::LevelOfDetail { clamped } => {
            return sample::level_of_detail(l, image, args, clamped, name);
        }
        Method::Dimensions => return dimensions(l, image, call),
        Method::SamplePosition => return sample_position(&mut l.b, image, call.values[1]),
    };
    if args.wants_status {
        let status = l.b.extract(result, 0);
        call.write(l, 0, status);
        result = l.b.extract(result, 1);
    }
    l.convert(result, l.b.ty(result), call.ty)
}

fn load(l: &mut Lowerer, image: Image, mut args: Arguments) -> Value {
    let b = &mut l.b;
    let count = image.shape.coordinates();
    if image.shape.dimension == Dimension::Subpass {
        if l.stage != Stage::Pixel {
            b.fail(TypeId::VOID, "`SubpassLoad` is only for pixel shaders");
        }
        args.position = b.zero(TypeId::vector(Scalar::I32, 2));
    } else if has_levels(image.shape) {
        args.level = b.extract(args.position, count);
        args.position = b.truncate(args.position, count);
    }
    if !args.offsets[0].is_none() {
        let options = b.cx.options;
        if options.hlsl > HlslVersion::V2018
            && options.shader_model.is_some_and(|model| model < (6, 7))
        {
            let message = "before Shader Model 6.7 the offset of a `Load` must be a constant";
            args.offsets[0] = b.require_constant(args.offsets[0], message);
        }
        // The instruction's own offset must be a constant, and some translators ignore it.
        let offset = b.convert(args.offsets[0], b.ty(args.position).element());
        let layer = b.zero(TypeId::scalar(b.ty(offset).element()));
        let offset =
            b.construct(b.ty(args.position), &[offset, layer][..1 + image.shape.arrayed as usize]);
        args.position = b.add(args.position, offset);
    }
    fetch(b, image, args)
}

fn fetch(b: &mut Builder, image: Image, mut args: Arguments) -> Value {
    if b.cx.target.works_around(Workaround::SignedTexelCoordinates) {
        for number in [&mut args.position, &mut args.level, &mut args.sample] {
            *number = given(*number).map_or(Value::NONE, |it| b.convert(it, Scalar::I32));
        }
    }
    let access = ImageAccess {
        position: Some(args.position),
        level: given(args.level),
        sample: given(args.sample),
        ..ImageAccess::new(image.value)
    };
    let changes = image.shape.access.writable() || image.shape.dimension == Dimension::Subpass;
    let kind = if changes { ImageKind::Read } else { ImageKind::Fetch };
    read(b, kind, access, image.texel(), args.wants_status)
}

/// `image[position]`, as the image's element type. `level` is from `.mips` or `.sample`.
pub(in crate::lower) fn read_texel(
    l: &mut Lowerer,
    image: Value,
    position: Value,
    level: Option<Value>,
) -> Value {
    if typed_buffer::is_in_storage(&l.b, image) {
        return typed_buffer::read(&mut l.b, image, position);
    }
    let image = Image::new(&mut l.b, image);
    let mut args = Arguments { position, ..Arguments::NONE };
    if has_levels(image.shape) {
        args.level = level.unwrap_or_else(|| l.b.uint(0));
    } else if image.shape.multisampled {
        args.sample = level.unwrap_or_else(|| l.b.uint(0));
    }
    l.b.relax_for(image.element);
    let texel = fetch(&mut l.b, image, args);
    l.b.relaxed = false;
    l.convert(texel, image.texel(), image.element)
}

pub(in crate::lower) fn write_texel(
    l: &mut Lowerer,
    image: Value,
    position: Value,
    level: Option<Value>,
    value: Value,
) {
    if typed_buffer::is_in_storage(&l.b, image) {
        let pointer = buffer::element(&mut l.b, image, position);
        return l.b.store(pointer, value);
    }
    let image = Image::new(&mut l.b, image);
    // All four channels, since the format may have more than the element.
    let mut channels = Vec::new();
    l.flatten(value, image.element, &mut channels);
    let texel = if l.b.ty(value).is_vector() && channels.len() == 4 {
        l.b.convert(value, image.scalar)
    } else {
        l.assemble(image.texel(), &mut channels.into_iter())
    };
    let access = ImageAccess {
        position: Some(position),
        texel: Some(texel),
        sample: image.shape.multisampled.then(|| level.unwrap_or_else(|| l.b.uint(0))),
        ..ImageAccess::new(image.value)
    };
    l.b.image(ImageKind::Write, access, TypeId::VOID, false);
}

fn query(
    b: &mut Builder,
    kind: ImageKind,
    ty: TypeId,
    image: Image,
    level: Option<Value>,
) -> Value {
    let answer = b.image(kind, ImageAccess { level, ..ImageAccess::new(image.value) }, ty, false);
    capable(b, answer, Capability::ImageQuery)
}

/// Writes the extents, and then the number of samples or levels.
fn dimensions(l: &mut Lowerer, image: Image, call: &Call) -> Value {
    let count = extents(image.shape);
    let ty = TypeId::lanes(Scalar::U32, count);
    let level =
        has_levels(image.shape).then(|| given(call.values[1]).unwrap_or_else(|| l.b.uint(0)));
    let size = query(&mut l.b, ImageKind::Size, ty, image, level);
    for axis in 0..count {
        let mut extent = l.b.extract(size, axis);
        if image.shape.arrayed && axis == count - 1 {
            extent = using(&mut l.b, extent, Feature::LayerCount);
        }
        call.write(l, axis as usize, extent);
    }
    if call.places.len() > count as usize {
        let kind = if image.shape.multisampled { ImageKind::Samples } else { ImageKind::Levels };
        let last = query(&mut l.b, kind, TypeId::UINT, image, None);
        call.write(l, count as usize, last);
    }
    Value::NONE
}

/// The standard positions, in sixteenths of a pixel. Those of `n` samples start at index `n`.
#[rustfmt::skip]
const SAMPLE_POSITIONS: [[i8; 2]; 32] = [
    [0, 0], [0, 0],
    [4, 4], [-4, -4],
    [-2, -6], [6, -2], [-6, 2], [2, 6],
    [1, -3], [-1, 3], [5, 1], [-3, -5], [-5, 5], [-7, -1], [3, 7], [7, -7],
    [1, 1], [-1, -3], [-3, 2], [4, -1], [-5, -2], [2, 5], [5, 3], [3, -5],
    [-2, 6], [0, -7], [-4, -6], [-6, 4], [-8, 0], [7, -4], [6, 7], [-7, -8],
];

fn sample_position(b: &mut Builder, image: Image, index: Value) -> Value {
    let pair = TypeId::vector(Scalar::F32, 2);
    let table = b.cx.types.array(pair, SAMPLE_POSITIONS.len() as u32);
    let table = b.map_parts(table, &mut |b, at| {
        let lanes = SAMPLE_POSITIONS[at as usize].map(|n| b.number(TypeId::FLOAT, n as f64 / 16.0));
        b.construct(pair, &lanes)
    });
    let count = query(b, ImageKind::Samples, TypeId::UINT, image, None);
    let index = b.convert(index, Scalar::U32);
    let exists = b.binary(Lt, index, count);
    let is_standard = b.with_bits(Le, count, 16);
    let is_known = b.binary(And, exists, is_standard);
    let entry = b.add(count, index);
    let centre = b.uint(0);
    let entry = b.select(is_known, entry, centre);
    b.index(table, entry)
}
