//! Operations on images. An instruction stores only the operands that it has; [`ImageAccess`] has
//! them all by name.

use super::{Builder, Module, Op, Value};
use crate::types::TypeId;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct ImageOp {
    pub kind: ImageKind,
    /// The result is a struct of the residency status and the texel.
    pub sparse: bool,
    /// A bit for each operand that it has, in the order of `ImageAccess::slots`.
    present: u16,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ImageKind {
    /// Without a level or gradients it takes derivatives. With a reference it compares.
    Sample,
    /// One channel of four texels, or with a reference four comparisons.
    Gather {
        channel: u8,
        offsets: GatherOffsets,
    },
    /// Reads a texture or a `Buffer`.
    Fetch,
    /// Reads a storage image or a subpass input.
    Read,
    Write,
    /// The extents, and then the number of layers.
    Size,
    Levels,
    Samples,
    /// The clamped and the unclamped level that a sample would read.
    LevelOfDetail,
}

/// What a gather's `offset` is, if it has one.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum GatherOffsets {
    Constant,
    Variable,
}

#[derive(Clone, Copy)]
pub struct ImageAccess {
    /// An `Op::SampledImage` for the kinds that use a sampler.
    pub image: Value,
    /// With the layer as its last lane.
    pub position: Option<Value>,
    pub reference: Option<Value>,
    /// What is written: always four channels.
    pub texel: Option<Value>,
    pub bias: Option<Value>,
    pub level: Option<Value>,
    pub gradient_x: Option<Value>,
    pub gradient_y: Option<Value>,
    pub offset: Option<Value>,
    pub sample: Option<Value>,
    /// The least level.
    pub clamp: Option<Value>,
}

impl ImageAccess {
    pub const fn new(image: Value) -> Self {
        ImageAccess {
            image,
            position: None,
            reference: None,
            texel: None,
            bias: None,
            level: None,
            gradient_x: None,
            gradient_y: None,
            offset: None,
            sample: None,
            clamp: None,
        }
    }

    /// Whether a sample's level comes from derivatives of the position.
    pub fn is_implicit(&self) -> bool {
        self.level.is_none() && self.gradient_x.is_none()
    }

    /// The operation and its operands, as an instruction stores them.
    pub fn pack(mut self, kind: ImageKind, sparse: bool) -> (ImageOp, Vec<Value>) {
        let mut args = vec![self.image];
        let mut present = 0;
        for (slot, operand) in self.slots().into_iter().enumerate() {
            if let Some(operand) = *operand {
                args.push(operand);
                present |= 1 << slot;
            }
        }
        (ImageOp { kind, sparse, present }, args)
    }

    fn slots(&mut self) -> [&mut Option<Value>; 10] {
        [
            &mut self.position,
            &mut self.reference,
            &mut self.texel,
            &mut self.bias,
            &mut self.level,
            &mut self.gradient_x,
            &mut self.gradient_y,
            &mut self.offset,
            &mut self.sample,
            &mut self.clamp,
        ]
    }
}

impl ImageOp {
    /// Its operands by name.
    pub fn access(self, args: &[Value]) -> ImageAccess {
        let mut access = ImageAccess::new(args[0]);
        let slots = access.slots();
        let mut next = 1;
        let mut left = self.present;
        while left != 0 {
            *slots[left.trailing_zeros() as usize] = Some(args[next]);
            next += 1;
            left &= left - 1;
        }
        access
    }

    /// The names of the operands after the image.
    #[cfg(feature = "inspect")]
    pub(super) fn operand_names(self) -> impl Iterator<Item = &'static str> {
        const NAMES: [&str; 10] = [
            "at",
            "reference",
            "texel",
            "bias",
            "level",
            "ddx",
            "ddy",
            "offset",
            "sample",
            "clamp",
        ];
        (0..NAMES.len()).filter(move |slot| self.present >> slot & 1 != 0).map(|slot| NAMES[slot])
    }
}

impl Module {
    /// The operands of `value`, whose operation is `op`.
    pub fn image(&self, value: Value, op: ImageOp) -> ImageAccess {
        op.access(self.args(value))
    }
}

impl Builder<'_, '_> {
    /// `ty` is the result's type, which under `sparse` is the struct.
    pub fn image(
        &mut self,
        kind: ImageKind,
        access: ImageAccess,
        ty: TypeId,
        sparse: bool,
    ) -> Value {
        let (op, args) = access.pack(kind, sparse);
        let op = Op::Image(op);
        let is_plain = !sparse && access.reference.is_none();
        match kind {
            ImageKind::Write => self.effect(op, ty, &args),
            ImageKind::Size | ImageKind::Levels | ImageKind::Samples => self.pure(op, ty, &args),
            ImageKind::Fetch if is_plain => self.pure(op, ty, &args),
            ImageKind::Sample if is_plain && !access.is_implicit() => self.pure(op, ty, &args),
            // As `observe`, but a texel may have minimum precision.
            _ => self.append(op, self.precision(ty), self.machine(ty), &args),
        }
    }
}
