//! The texture methods that use a sampler.

use spirv::{Capability, GlslStd450Op as Glsl};

use super::image::{Arguments, Image, given, read, read_type};
use super::{Call, Lowerer, branch, capable, math, stage, vulkan};
use crate::base::options::HlslVersion;
use crate::base::report::Warning;
use crate::builtins::operation::Legacy;
use crate::ir::{Builder, GatherOffsets, ImageAccess, ImageKind, Value};
use crate::target::Workaround;
use crate::types::eval::BinaryOp;
use crate::types::{Scalar, TypeId};

const IMPLICIT_LOD: Warning = Warning { name: "implicit-lod", shared_with_dxc: false };

/// The image with its sampler, the position in it, and what is compared against.
fn locate(b: &mut Builder, image: Image, args: &Arguments) -> ImageAccess {
    let sampled = b.sampled_image(image.value, given(args.sampler));
    let mut position = args.position;
    if image.shape.arrayed && b.cx.target.works_around(Workaround::RoundLayers) {
        let layer = b.extract(position, image.shape.axes());
        let layer = math::glsl(b, Glsl::RoundEven, &[layer]);
        position = b.insert(position, image.shape.axes(), layer);
    }
    ImageAccess {
        position: Some(position),
        reference: given(args.reference),
        ..ImageAccess::new(sampled)
    }
}

/// Any of the `Sample` methods. The result is as for `image::read`.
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
    let mut access = ImageAccess {
        bias: given(args.bias),
        level: given(args.level),
        gradient_x: given(args.gradients[0]),
        gradient_y: given(args.gradients[1]),
        clamp: given(args.clamp),
        ..locate(b, image, &args)
    };
    if let Some(offset) = given(args.offsets[0]).filter(|&it| b.constant_splat(it) != Some(0)) {
        let message = "the offset of a sample must be a constant; `[unroll]` may make it one";
        access.offset = Some(b.require_constant(offset, message));
    }
    let ty = if access.reference.is_some() { TypeId::scalar(image.scalar) } else { image.texel() };
    let mut result = read(b, ImageKind::Sample, access, ty, args.wants_status);
    if !args.clamp.is_none() {
        result = capable(b, result, Capability::MinLod);
    }
    if is_implicit { stage::with_derivatives(l, result, name) } else { result }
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

/// Any of the `Gather` methods. The result is as for `image::read`.
pub(super) fn gather(b: &mut Builder, image: Image, args: Arguments, channel: u32) -> Value {
    let ty = read_type(b, image.texel(), args.wants_status);
    let gather = Gather { image, args, channel };
    match args.offsets {
        [Value::NONE, ..] => gather.once(b, GatherOffsets::Constant, None),
        [offset, Value::NONE, ..] => gather.at(b, ty, offset),
        _ => gather.at_four(b, ty),
    }
}

struct Gather {
    image: Image,
    args: Arguments,
    channel: u32,
}

impl Gather {
    fn once(&self, b: &mut Builder, offsets: GatherOffsets, offset: Option<Value>) -> Value {
        let access = ImageAccess { offset, ..locate(b, self.image, &self.args) };
        let kind = ImageKind::Gather { channel: self.channel as u8, offsets };
        let texels = read(b, kind, access, self.image.texel(), self.args.wants_status);
        if offsets == GatherOffsets::Constant {
            return texels;
        }
        capable(b, texels, Capability::ImageGatherExtended)
    }

    fn at(&self, b: &mut Builder, ty: TypeId, offset: Value) -> Value {
        let is_constant = b.is_constant(offset);
        branch(b, is_constant, ty, &mut |b, is_constant| {
            let kind = if is_constant { GatherOffsets::Constant } else { GatherOffsets::Variable };
            self.once(b, kind, Some(offset))
        })
    }

    /// As in Direct3D, lane `i` is that lane of the gather at offset `i`. SPIR-V's `ConstOffsets`
    /// would take lane 3 of each.
    fn at_four(&self, b: &mut Builder, ty: TypeId) -> Value {
        let results = self.args.offsets.map(|offset| self.at(b, ty, offset));
        let lanes = [0, 1, 2, 3].map(|lane| {
            let result = results[lane as usize];
            (if self.args.wants_status { b.extract(result, 1) } else { result }, lane)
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
    let sampled = b.sampled_image(image.value, given(args.sampler));
    let access = ImageAccess { position: Some(args.position), ..ImageAccess::new(sampled) };
    let both = b.image(ImageKind::LevelOfDetail, access, TypeId::vector(Scalar::F32, 2), false);
    let level = b.extract(both, !clamped as u32);
    let level = capable(b, level, Capability::ImageQuery);

    stage::with_derivatives(l, level, name)
}
