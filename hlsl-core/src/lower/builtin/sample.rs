//! The texture methods that use a sampler.

use spirv::{Capability, GlslStd450Op as Glsl, ImageOperands, Op};

use super::image::{Arguments, Image, Operands, read_type};
use super::{Call, Lowerer, branch, capable, for_wgpu, math, stage, unless_wgpu, vulkan};
use crate::base::options::HlslVersion;
use crate::base::report::Warning;
use crate::builtins::operation::Legacy;
use crate::ir::{Builder, Value};
use crate::types::eval::BinaryOp;
use crate::types::{Dimension, Scalar, TypeId};

const IMPLICIT_LOD: Warning = Warning { name: "implicit-lod", shared_with_dxc: false };

/// The image with its sampler, and the position in it.
fn locate(b: &mut Builder, image: Image, args: &Arguments) -> (Value, Value) {
    let sampled = b.sampled_image(image.value, (!args.sampler.is_none()).then_some(args.sampler));
    let mut position = args.position;
    if image.shape.arrayed && for_wgpu(b) {
        // wgpu truncates the layer.
        let layer = b.extract(position, image.shape.axes());
        let layer = math::glsl(b, Glsl::RoundEven, &[layer]);
        position = b.insert(position, image.shape.axes(), layer);
    }
    (sampled, position)
}

/// Any of the `Sample` methods. The result is as for `Operands::read`.
pub(super) fn sample(l: &mut Lowerer, image: Image, mut args: Arguments, name: &str) -> Value {
    let mut is_implicit = args.level.is_none() && args.gradients[0].is_none();
    if is_implicit && !stage::has_derivatives(l) && l.b.cx.options.hlsl <= HlslVersion::V2018 {
        // As glslang does.
        let message = format!("`{name}` has no derivatives in this stage, so it reads level 0");
        l.b.cx.reporter.warning(IMPLICIT_LOD, l.b.loc, message).help("give the level explicitly");
        args.level = l.b.zero(TypeId::FLOAT);
        for adjustment in [&mut args.bias, &mut args.clamp] {
            *adjustment = Value::NONE;
        }
        is_implicit = false;
    }
    if is_implicit && !stage::has_derivatives(l) {
        // As in DXC, even if the result is unused.
        l.b.need(stage::no_derivatives(name));
    }
    let b = &mut l.b;
    let (sampled, position) = locate(b, image, &args);
    let mut operands = Operands::new(&[sampled, position, args.reference]);
    operands.add(ImageOperands::BIAS, args.bias);
    operands.add(ImageOperands::LOD, args.level);
    operands.add(ImageOperands::GRAD, args.gradients[0]);
    operands.add(ImageOperands::GRAD, args.gradients[1]);
    if let Some(offset) = nonzero(b, args.offsets[0]) {
        let message = "the offset of a sample must be a constant; `[unroll]` may make it one";
        operands.add(ImageOperands::CONST_OFFSET, b.require_constant(offset, message));
    }
    operands.add(ImageOperands::MIN_LOD, args.clamp);

    let compares = !args.reference.is_none();
    let ops = match (compares, is_implicit) {
        (false, true) => [Op::ImageSampleImplicitLod, Op::ImageSparseSampleImplicitLod],
        (false, false) => [Op::ImageSampleExplicitLod, Op::ImageSparseSampleExplicitLod],
        (true, true) => [Op::ImageSampleDrefImplicitLod, Op::ImageSparseSampleDrefImplicitLod],
        (true, false) => [Op::ImageSampleDrefExplicitLod, Op::ImageSparseSampleDrefExplicitLod],
    };
    let ty = if compares { TypeId::scalar(image.scalar) } else { image.texel() };
    let mut result = operands.read(b, ops, ty, args.wants_status);
    if !args.clamp.is_none() {
        result = capable(b, result, Capability::MinLod);
    }
    if for_wgpu(b)
        && let Some(feature) = missing_in_wgpu(b, image, &args)
    {
        result = unless_wgpu(b, result, feature);
    }
    if is_implicit { stage::with_derivatives(l, result, name) } else { result }
}

fn nonzero(b: &Builder, value: Value) -> Option<Value> {
    (!value.is_none() && b.constant_splat(value) != Some(0)).then_some(value)
}

fn missing_in_wgpu(b: &Builder, image: Image, args: &Arguments) -> Option<&'static str> {
    let is_steered = !args.bias.is_none() || !args.gradients[0].is_none();
    if !args.clamp.is_none() {
        Some("a clamp on the level of detail")
    } else if !image.scalar.is_float() {
        Some("sampling a texture of integers")
    } else if !args.reference.is_none() && (is_steered || nonzero(b, args.level).is_some()) {
        Some("a comparison with a bias, gradients or a level other than 0")
    } else if image.shape.dimension == Dimension::D1 && (is_steered || !args.reference.is_none()) {
        Some("a bias, gradients or a comparison on a `Texture1D`")
    } else {
        None
    }
}

pub(super) fn legacy_arguments(
    b: &mut Builder,
    image: Image,
    variant: Legacy,
    call: &Call,
) -> Arguments {
    let [_, given, x, y, ..] = call.values;
    let position = b.truncate(given, image.shape.axes());
    let mut args = Arguments { position, gradients: [x, y], ..Arguments::NONE };
    match variant {
        Legacy::Plain => {}
        Legacy::Bias => args.bias = b.extract(given, 3),
        Legacy::Level => args.level = b.extract(given, 3),
        Legacy::Projected => {
            let w = b.extract(given, 3);
            args.position = b.binary(BinaryOp::Div, position, w);
        }
    }
    args
}

/// Any of the `Gather` methods. The result is as for `Operands::read`.
pub(super) fn gather(b: &mut Builder, image: Image, args: Arguments, channel: u32) -> Value {
    let ty = read_type(b, image.texel(), args.wants_status);
    let gather = Gather { image, args, channel };
    match args.offsets {
        [Value::NONE, ..] => gather.once(b, ImageOperands::empty(), Value::NONE),
        [offset, Value::NONE, ..] => {
            let is_constant = b.is_constant(offset);
            branch(b, is_constant, ty, &mut |b, is_constant| gather.at(b, offset, is_constant))
        }
        offsets => {
            let are_constant = offsets.iter().fold(b.bool(true), |so_far, &offset| {
                let is_constant = b.is_constant(offset);
                b.binary(BinaryOp::And, so_far, is_constant)
            });
            branch(b, are_constant, ty, &mut |b, are_constant| gather.at_four(b, ty, are_constant))
        }
    }
}

struct Gather {
    image: Image,
    args: Arguments,
    channel: u32,
}

impl Gather {
    fn once(&self, b: &mut Builder, offset_kind: ImageOperands, offset: Value) -> Value {
        let (sampled, position) = locate(b, self.image, &self.args);
        let (ops, selector) = match self.args.reference {
            Value::NONE => ([Op::ImageGather, Op::ImageSparseGather], b.int(self.channel as i32)),
            reference => ([Op::ImageDrefGather, Op::ImageSparseDrefGather], reference),
        };
        let mut operands = Operands::new(&[sampled, position, selector]);
        operands.add(offset_kind, offset);
        let mut texels = operands.read(b, ops, self.image.texel(), self.args.wants_status);
        if !self.args.reference.is_none() && !self.image.scalar.is_float() {
            texels = unless_wgpu(b, texels, "comparing a texture of integers");
        }
        if offset_kind.intersects(ImageOperands::OFFSET | ImageOperands::CONST_OFFSETS) {
            let texels = capable(b, texels, Capability::ImageGatherExtended);
            return unless_wgpu(b, texels, "a gather whose offset is not a constant");
        }
        texels
    }

    fn at(&self, b: &mut Builder, offset: Value, is_constant: bool) -> Value {
        let kind = if is_constant { ImageOperands::CONST_OFFSET } else { ImageOperands::OFFSET };
        self.once(b, kind, offset)
    }

    /// As in DXC, constant offsets each give the first texel of their footprint, which is lane 3 of
    /// a gather there, and other offsets each give their own lane.
    fn at_four(&self, b: &mut Builder, ty: TypeId, are_constant: bool) -> Value {
        let offsets = self.args.offsets;
        if are_constant && !for_wgpu(b) {
            let array = b.cx.types.array(b.ty(offsets[0]), 4);
            let array = b.construct(array, &offsets);
            return self.once(b, ImageOperands::CONST_OFFSETS, array);
        }
        let results = offsets.map(|offset| self.at(b, offset, are_constant));
        let lanes = [0, 1, 2, 3].map(|lane| {
            let result = results[lane as usize];
            let texels = if self.args.wants_status { b.extract(result, 1) } else { result };
            (texels, if are_constant { 3 } else { lane })
        });
        let texels = b.gather(&lanes);
        if !self.args.wants_status {
            return texels;
        }
        let [first, rest @ ..] = results.map(|result| b.extract(result, 0));
        let worst = rest.iter().fold(first, |worst, &next| {
            let is_mapped = vulkan::is_mapped(b, worst);
            b.select(is_mapped, next, worst)
        });
        b.construct(ty, &[worst, texels])
    }
}

pub(super) fn level_of_detail(
    l: &mut Lowerer,
    image: Image,
    args: Arguments,
    clamped: bool,
    name: &str,
) -> Value {
    let b = &mut l.b;
    let sampled = b.sampled_image(image.value, (!args.sampler.is_none()).then_some(args.sampler));
    let both =
        b.observe(Op::ImageQueryLod, TypeId::vector(Scalar::F32, 2), &[sampled, args.position]);
    let level = b.extract(both, !clamped as u32);
    let level = capable(b, level, Capability::ImageQuery);
    let level = unless_wgpu(b, level, "`CalculateLevelOfDetail`");
    stage::with_derivatives(l, level, name)
}
