//! Reading, writing and measuring textures, typed buffers and subpass inputs. What needs a sampler
//! is in `sample`.

use spirv::{Capability, ImageOperands, Op};

use super::{Call, Lowerer, capable, sample, unless_wgpu};
use crate::base::options::HlslVersion;
use crate::builtins::operation::Image as Method;
use crate::builtins::{Param, extents, has_levels, record, texel_scalar};
use crate::ir::{Builder, Value};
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
        let given = |values: &[Value]| values.iter().filter(|value| !value.is_none()).count();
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
                Param::Gradient => &mut all.gradients[given(&all.gradients)],
                Param::Offset => &mut all.offsets[given(&all.offsets)],
                Param::Clamp => &mut all.clamp,
                _ => continue,
            } = value;
        }
        all
    }
}

/// The operands of an image instruction: its fixed ones, then a mask and those that it announces.
pub(super) struct Operands {
    values: Vec<Value>,
    fixed: usize,
    mask: ImageOperands,
}

impl Operands {
    pub fn new(fixed: &[Value]) -> Self {
        let values: Vec<_> = fixed.iter().copied().filter(|value| !value.is_none()).collect();
        Operands { fixed: values.len(), values, mask: ImageOperands::empty() }
    }

    /// Does nothing for `Value::NONE`. Calls must follow the order of the mask's bits.
    pub fn add(&mut self, kind: ImageOperands, value: Value) {
        if !value.is_none() {
            self.mask |= kind;
            self.values.push(value);
        }
    }

    fn finish(mut self, b: &mut Builder) -> Vec<Value> {
        if !self.mask.is_empty() {
            self.values.insert(self.fixed, b.literal(self.mask.bits()));
        }
        self.values
    }

    /// A texel of type `ty`, or with `sparse` a struct of its residency and it.
    pub fn read(self, b: &mut Builder, ops: [Op; 2], ty: TypeId, sparse: bool) -> Value {
        let (args, ty) = (self.finish(b), read_type(b, ty, sparse));
        let result = match ops[sparse as usize] {
            op @ (Op::ImageFetch | Op::ImageSampleExplicitLod) => b.pure(op, ty, &args),
            op => b.observe(op, ty, &args),
        };
        if !sparse {
            return result;
        }
        let result = capable(b, result, Capability::SparseResidency);
        unless_wgpu(b, result, "the `status` argument")
    }
}

pub(super) fn read_type(b: &mut Builder, texel: TypeId, sparse: bool) -> TypeId {
    if !sparse {
        return texel;
    }
    let name = format!("Sparse<{}>", b.cx.type_name(texel));
    record(b.cx, &name, &[("status", TypeId::UINT), ("texel", texel)])
}

pub(super) fn lower(l: &mut Lowerer, method: Method, call: &Call) -> Value {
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
    let (b, count) = (&mut l.b, image.shape.coordinates());
    if image.shape.dimension == Dimension::Subpass {
        if l.stage != crate::Stage::Pixel {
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
        // The instruction's own offset must be a constant, and wgpu ignores it.
        let offset = b.convert(args.offsets[0], b.ty(args.position).element());
        let layer = b.zero(TypeId::scalar(b.ty(offset).element()));
        let offset =
            b.construct(b.ty(args.position), &[offset, layer][..1 + image.shape.arrayed as usize]);
        args.position = b.add(args.position, offset);
    }
    fetch(b, image, args)
}

fn fetch(b: &mut Builder, image: Image, args: Arguments) -> Value {
    let mut operands = Operands::new(&[image.value, args.position]);
    operands.add(ImageOperands::LOD, args.level);
    operands.add(ImageOperands::SAMPLE, args.sample);
    let ops = if image.shape.access.writable() || image.shape.dimension == Dimension::Subpass {
        [Op::ImageRead, Op::ImageSparseRead]
    } else {
        [Op::ImageFetch, Op::ImageSparseFetch]
    };
    operands.read(b, ops, image.texel(), args.wants_status)
}

/// `image[position]`, as the image's element type. `level` is from `.mips` or `.sample`.
pub(in crate::lower) fn read_texel(
    l: &mut Lowerer,
    image: Value,
    position: Value,
    level: Option<Value>,
) -> Value {
    let image = Image::new(&mut l.b, image);
    let mut args = Arguments { position, ..Arguments::NONE };
    if has_levels(image.shape) {
        args.level = level.unwrap_or_else(|| l.b.uint(0));
    } else if image.shape.multisampled {
        args.sample = level.unwrap_or_else(|| l.b.uint(0));
    }
    let texel = fetch(&mut l.b, image, args);
    l.convert(texel, image.texel(), image.element)
}

pub(in crate::lower) fn write_texel(
    l: &mut Lowerer,
    image: Value,
    position: Value,
    level: Option<Value>,
    value: Value,
) {
    let image = Image::new(&mut l.b, image);
    // All four channels, since the view's format may have more than the element.
    let mut channels = Vec::new();
    l.flatten(value, image.element, &mut channels);
    let texel = if l.b.ty(value).is_vector() && channels.len() == 4 {
        l.b.convert(value, image.scalar)
    } else {
        l.assemble(image.texel(), &mut channels.into_iter())
    };
    let mut operands = Operands::new(&[image.value, position, texel]);
    if image.shape.multisampled {
        operands.add(ImageOperands::SAMPLE, level.unwrap_or_else(|| l.b.uint(0)));
    }
    let args = operands.finish(&mut l.b);
    l.b.effect(Op::ImageWrite, TypeId::VOID, &args);
}

fn query(b: &mut Builder, op: Op, ty: TypeId, args: &[Value]) -> Value {
    let answer = b.pure(op, ty, args);
    capable(b, answer, Capability::ImageQuery)
}

/// Writes the extents, and then the number of samples or levels.
fn dimensions(l: &mut Lowerer, image: Image, call: &Call) -> Value {
    let count = extents(image.shape);
    let ty = TypeId::lanes(Scalar::U32, count);
    let size = if has_levels(image.shape) {
        let level = if call.values[1].is_none() { l.b.uint(0) } else { call.values[1] };
        query(&mut l.b, Op::ImageQuerySizeLod, ty, &[image.value, level])
    } else {
        query(&mut l.b, Op::ImageQuerySize, ty, &[image.value])
    };
    for axis in 0..count {
        let mut extent = l.b.extract(size, axis);
        if image.shape.arrayed && axis == count - 1 {
            extent = unless_wgpu(&mut l.b, extent, "asking for the number of layers");
        }
        call.write(l, axis as usize, extent);
    }
    if call.places.len() > count as usize {
        let op =
            if image.shape.multisampled { Op::ImageQuerySamples } else { Op::ImageQueryLevels };
        let last = query(&mut l.b, op, TypeId::UINT, &[image.value]);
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
    let count = query(b, Op::ImageQuerySamples, TypeId::UINT, &[image.value]);
    let index = b.convert(index, Scalar::U32);
    let (exists, is_standard) = (b.binary(Lt, index, count), b.with_bits(Le, count, 16));
    let (is_known, entry, centre) =
        (b.binary(And, exists, is_standard), b.add(count, index), b.uint(0));
    let entry = b.select(is_known, entry, centre);
    b.index(table, entry)
}
