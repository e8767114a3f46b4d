//! Image types, and the capabilities that they need.

use spirv::{Capability, Dim, ImageFormat, Op as Spv};

use super::{Emitter, Id};
use crate::ir::{Resource, ResourceId};
use crate::target::Workaround;
use crate::types::{Dimension, ImageShape, Object, ObjectKind, Scalar, TypeId};

impl Emitter<'_> {
    pub(super) fn bare_image_type(&mut self, index: ResourceId) -> Id {
        let (resource, Object { kind: ObjectKind::Image(shape), element, .. }) =
            self.resource(index)
        else {
            self.error("this must be a texture".to_owned());
            return 0;
        };
        let scalar = self.cx.types.texel_scalar(element);
        self.image_capabilities(resource, shape, scalar.bits());
        let dimension = match shape.dimension {
            Dimension::D1 => Dim::Dim1D,
            Dimension::D2 => Dim::Dim2D,
            Dimension::D3 => Dim::Dim3D,
            Dimension::Cube => Dim::DimCube,
            Dimension::Buffer => Dim::DimBuffer,
            Dimension::Subpass => Dim::DimSubpassData,
        };
        let sampled =
            if shape.access.writable() || shape.dimension == Dimension::Subpass { 2 } else { 1 };
        let texel = self.ty(TypeId::scalar(scalar));
        let depth = resource.usage.compared as u32;
        if self.target.works_around(Workaround::DeclareCoordinateTypes) && shape.arrayed {
            for scalar in [Scalar::I32, Scalar::U32, Scalar::F32] {
                self.ty(TypeId::lanes(scalar, shape.axes()));
            }
        }
        self.image_type([
            texel,
            dimension as u32,
            depth,
            shape.arrayed as u32,
            shape.multisampled as u32,
            sampled,
            resource.format as u32,
        ])
    }

    pub(super) fn sampled_image_type(&mut self, index: ResourceId) -> Id {
        let image = self.bare_image_type(index);
        self.simple_type(Spv::TypeSampledImage, &[image])
    }

    fn image_capabilities(&mut self, resource: &Resource, shape: ImageShape, bits: u32) {
        use ImageFormat::*;
        let storage = shape.access.writable();
        let basic_format = matches!(
            resource.format,
            Unknown
                | Rgba32f
                | Rgba16f
                | R32f
                | Rgba8
                | Rgba8Snorm
                | Rgba32i
                | Rgba16i
                | Rgba8i
                | R32i
                | Rgba32ui
                | Rgba16ui
                | Rgba8ui
                | R32ui
                | R64i
                | R64ui
        );
        let formatless = storage && resource.format == Unknown;
        let wanted = [
            (
                shape.dimension == Dimension::D1,
                if storage { Capability::Image1D } else { Capability::Sampled1D },
            ),
            (
                shape.dimension == Dimension::Buffer,
                if storage { Capability::ImageBuffer } else { Capability::SampledBuffer },
            ),
            (shape.dimension == Dimension::Cube && shape.arrayed, Capability::SampledCubeArray),
            (shape.dimension == Dimension::Subpass, Capability::InputAttachment),
            (storage && shape.multisampled, Capability::StorageImageMultisample),
            (storage && shape.multisampled && shape.arrayed, Capability::ImageMSArray),
            (!basic_format, Capability::StorageImageExtendedFormats),
            (bits == 64 || matches!(resource.format, R64i | R64ui), Capability::Int64ImageEXT),
            (formatless && resource.usage.read, Capability::StorageImageReadWithoutFormat),
            (formatless && resource.usage.written, Capability::StorageImageWriteWithoutFormat),
        ];
        for (_, capability) in wanted.into_iter().filter(|&(needed, _)| needed) {
            self.capability(capability);
        }
    }
}
