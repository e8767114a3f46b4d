//! Sampling, reading, writing and measuring textures.

use super::Writer;
use super::syntax::{Expr, LANES};
use crate::base::lists::CollectVec;
use crate::ir::{ImageAccess, ImageKind, ImageOp, Op, Value};
use crate::types::{Dimension, ImageShape, ObjectKind, Scalar, TypeId, eval};

impl Writer<'_> {
    /// Writes a store, and gives anything else as an expression.
    pub(super) fn image_operation(&mut self, value: Value, op: ImageOp) -> Option<Expr> {
        let access = self.module.image(value, op);
        Some(match op.kind {
            ImageKind::Sample => self.sample(&access),
            ImageKind::Gather { channel, .. } => self.gather(&access, channel),
            ImageKind::Fetch | ImageKind::Read => {
                let operands = self.texel_operands(&access);
                self.as_colour(&access, Expr::call("textureLoad", &operands))
            }
            ImageKind::Write => {
                let operands = self.texel_operands(&access);
                self.line(Expr::call("textureStore", &operands).text);
                return None;
            }
            ImageKind::Size => self.size(&access, self.module.ty(value)),
            ImageKind::Levels => Expr::call("textureNumLevels", &[self.handle(access.image)]),
            ImageKind::Samples => Expr::call("textureNumSamples", &[self.handle(access.image)]),
            ImageKind::LevelOfDetail => unreachable!("a target that writes WGSL lacks this"),
        })
    }

    fn shape(&self, image: Value) -> ImageShape {
        match self.cx.types.as_object(self.module.ty(image)).map(|object| object.kind) {
            Some(ObjectKind::Image(shape)) => shape,
            _ => unreachable!("the verifier has found an image here"),
        }
    }

    fn is_depth(&self, access: &ImageAccess) -> bool {
        self.module[self.declaration_of(access.image)].usage.compared
    }

    /// A depth texture gives one channel where others give four.
    fn as_colour(&mut self, access: &ImageAccess, texel: Expr) -> Expr {
        if !self.is_depth(access) || access.reference.is_some() {
            return texel;
        }
        let [zero, one] = ["0.0f", "1.0f"].map(Expr::primary);
        Expr::call("vec4f", &[texel, zero.clone(), zero, one])
    }

    /// The coordinates, and apart from them the layer, which is the nearest whole one.
    pub(super) fn push_position(&mut self, operands: &mut Vec<Expr>, image: Value, at: Value) {
        let shape = self.shape(image);
        if !shape.arrayed {
            return operands.push(self.operand(at));
        }
        self.pin(at);
        let position = self.run_time_operand(at);
        let axes = shape.axes() as usize;
        operands.push(position.clone().dot(&LANES[..axes]));
        let layer = position.lane(axes as u32);
        operands.push(match self.module.ty(at).element().is_float() {
            true => Expr::call("i32", &[Expr::call("round", &[layer])]),
            false => layer,
        });
    }

    fn texel_operands(&mut self, access: &ImageAccess) -> Vec<Expr> {
        let mut operands = vec![self.handle(access.image)];
        access.position.iter().for_each(|&at| self.push_position(&mut operands, access.image, at));
        for operand in [access.level, access.sample, access.texel].into_iter().flatten() {
            operands.push(self.operand(operand));
        }
        operands
    }

    /// The texture, the sampler, the position and the reference.
    fn sampled_operands(&mut self, access: &ImageAccess) -> Vec<Expr> {
        let halves = self.module.args(access.image);
        let mut operands = halves.iter().map(|&half| self.handle(half)).collect_vec();
        access.position.iter().for_each(|&at| self.push_position(&mut operands, access.image, at));
        operands.extend(access.reference.map(|reference| self.operand(reference)));
        operands
    }

    fn sample(&mut self, access: &ImageAccess) -> Expr {
        let is_linear = self.shape(access.image).dimension == Dimension::D1;
        if is_linear && access.offset.is_some() {
            self.pin(access.image);
        }
        let mut operands = self.sampled_operands(access);
        let variant = match *access {
            ImageAccess { reference: Some(_), level: Some(_), .. } => "CompareLevel",
            ImageAccess { reference: Some(_), .. } => "Compare",
            ImageAccess { level: Some(level), .. } if self.is_depth(access) => {
                // Nothing filters between a depth texture's levels.
                operands.push(match self.module.constant(level) {
                    Some(0) => Expr::primary("0i"),
                    _ => Expr::call("i32", &[Expr::call("round", &[self.run_time_operand(level)])]),
                });
                "Level"
            }
            ImageAccess { level: Some(level), .. } => {
                operands.push(self.operand(level));
                "Level"
            }
            ImageAccess { bias: Some(bias), .. } => {
                operands.push(self.operand(bias));
                "Bias"
            }
            ImageAccess { gradient_x: Some(x), gradient_y: Some(y), .. } => {
                operands.extend([self.operand(x), self.operand(y)]);
                "Grad"
            }
            _ => "",
        };
        match access.offset {
            // A texture of one dimension has one level.
            Some(offset) if is_linear => self.shift(&mut operands, offset),
            Some(offset) if self.is_near(offset) => operands.push(self.operand(offset)),
            Some(_) => return self.refuse("takes offsets only from -8 to 7"),
            None => {}
        }
        if access.is_implicit() {
            self.takes_derivatives();
        }
        self.as_colour(access, Expr::call(&format!("textureSample{variant}"), &operands))
    }

    fn gather(&mut self, access: &ImageAccess, channel: u8) -> Expr {
        let is_depth = self.is_depth(access);
        if is_depth && channel != 0 && access.reference.is_none() {
            return Expr::primary(if channel == 3 { "vec4f(1.0f)" } else { "vec4f()" });
        }
        if access.offset.is_some_and(|offset| !self.is_near(offset)) {
            self.pin(access.image);
        }
        let mut operands = self.sampled_operands(access);
        match access.offset {
            Some(offset) if self.is_near(offset) => operands.push(self.operand(offset)),
            Some(offset) => self.shift(&mut operands, offset),
            None => {}
        }
        if !is_depth {
            operands.insert(0, Expr::primary(channel.to_string()));
        }
        let name =
            if access.reference.is_some() { "textureGatherCompare" } else { "textureGather" };
        Expr::call(name, &operands)
    }

    /// Whether an offset is one that WGSL takes.
    fn is_near(&self, offset: Value) -> bool {
        let offset = self.module.unwrapped(offset);
        if self.module.op(offset) == Op::Composite {
            return self.module.args(offset).iter().all(|&lane| self.is_near(lane));
        }
        let bits = self.module.constant(offset);
        bits.is_some_and(|bits| (-8..8).contains(&eval::to_i64(Scalar::I32, bits)))
    }

    /// Moves the coordinates by `offset` texels of the first level.
    fn shift(&mut self, operands: &mut [Expr], offset: Value) {
        let ty = self.module.ty(offset).with_element(Scalar::F32);
        let size = Expr::call(&self.ty(ty), &[Expr::call("textureDimensions", &operands[..1])]);
        let distance = Expr::binary(self.operand_as(offset, ty), "/", &size);
        operands[2] = Expr::binary(operands[2].clone(), "+", &distance);
    }

    fn size(&mut self, access: &ImageAccess, ty: TypeId) -> Expr {
        let has_layers = self.shape(access.image).arrayed;
        if has_layers {
            self.pin(access.image);
        }
        let mut operands = vec![self.handle(access.image)];
        let level = access.level.filter(|&level| self.module.constant(level) != Some(0));
        operands.extend(level.map(|level| self.operand(level)));
        let extents = Expr::call("textureDimensions", &operands);
        if !has_layers {
            return extents;
        }
        Expr::call(&self.ty(ty), &[extents, Expr::call("textureNumLayers", &operands[..1])])
    }
}
