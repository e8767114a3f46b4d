//! Instructions that sample, read, write and measure images.

use spirv::{ImageOperands, Op as Spv};

use super::{Emitter, Id};
use crate::ir::{GatherOffsets, ImageAccess, ImageKind, ImageOp, Value};
use crate::types::Scalar;

impl Emitter<'_> {
    pub(super) fn image_operation(&mut self, value: Value, op: ImageOp) -> Id {
        let access = self.module.image(value, op);
        let opcode = opcode(op, &access);
        let mut operands = Vec::with_capacity(8);
        operands.push(self.id(access.image));
        for operand in [access.position, access.reference, access.texel].into_iter().flatten() {
            operands.push(self.id(operand));
        }
        match (op.kind, access.reference, access.level) {
            (ImageKind::Gather { channel, .. }, None, _) => {
                operands.push(self.scalar_constant(Scalar::I32, channel as u64));
                self.optional_operands(op, &access, &mut operands);
            }
            (ImageKind::Size, _, Some(level)) => operands.push(self.id(level)),
            (ImageKind::Read | ImageKind::Write, ..) if self.has_vulkan_model => {
                let mask = operands.len();
                self.optional_operands(op, &access, &mut operands);
                self.describe_access(opcode, access.image, &mut operands, mask);
            }
            _ => self.optional_operands(op, &access, &mut operands),
        }
        self.finished(opcode, &operands, self.module.ty(value))
    }

    /// A mask, if there are any, and those that it announces, in the order of its bits.
    fn optional_operands(&mut self, op: ImageOp, access: &ImageAccess, operands: &mut Vec<u32>) {
        let offset = match op.kind {
            ImageKind::Gather { offsets: GatherOffsets::Variable, .. } => ImageOperands::OFFSET,
            _ => ImageOperands::CONST_OFFSET,
        };
        let mask = operands.len();
        for (kind, operand) in [
            (ImageOperands::BIAS, access.bias),
            (ImageOperands::LOD, access.level),
            (ImageOperands::GRAD, access.gradient_x),
            (ImageOperands::GRAD, access.gradient_y),
            (offset, access.offset),
            (ImageOperands::SAMPLE, access.sample),
            (ImageOperands::MIN_LOD, access.clamp),
        ] {
            let Some(operand) = operand else { continue };
            if operands.len() == mask {
                operands.push(0);
            }
            operands[mask] |= kind.bits();
            operands.push(self.id(operand));
        }
    }
}

fn opcode(op: ImageOp, access: &ImageAccess) -> Spv {
    use Spv::*;
    let compares = access.reference.is_some();
    let [plain, sparse] = match op.kind {
        ImageKind::Sample => match (compares, access.is_implicit()) {
            (false, true) => [ImageSampleImplicitLod, ImageSparseSampleImplicitLod],
            (false, false) => [ImageSampleExplicitLod, ImageSparseSampleExplicitLod],
            (true, true) => [ImageSampleDrefImplicitLod, ImageSparseSampleDrefImplicitLod],
            (true, false) => [ImageSampleDrefExplicitLod, ImageSparseSampleDrefExplicitLod],
        },
        ImageKind::Gather { .. } if compares => [ImageDrefGather, ImageSparseDrefGather],
        ImageKind::Gather { .. } => [ImageGather, ImageSparseGather],
        ImageKind::Fetch => [ImageFetch, ImageSparseFetch],
        ImageKind::Read => [ImageRead, ImageSparseRead],
        ImageKind::Write => return ImageWrite,
        ImageKind::Size if access.level.is_some() => return ImageQuerySizeLod,
        ImageKind::Size => return ImageQuerySize,
        ImageKind::Levels => return ImageQueryLevels,
        ImageKind::Samples => return ImageQuerySamples,
        ImageKind::LevelOfDetail => return ImageQueryLod,
    };
    if op.sparse { sparse } else { plain }
}
