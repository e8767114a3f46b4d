//! How an interface is [stored](crate::base::stored).

use super::*;
use crate::base::stored::{Stored, Writer, stored_as, stored_enums, stored_structs};

stored_structs! {
    Interface {
        entry_points resources push_constants shader_records spec_constants structs enums constants
        declared_names raw_structs pointees sampler_pairs needs capabilities unknown_capabilities
        extensions spirv_minor_version
    }
    BitField { name ty offset width }
    Buffer { kind writable contents }
    Constant { name ty bits about }
    EntryPoint {
        name reserved_name stage workgroup_size inputs outputs subgroup_size shared_memory about
    }
    Enum { name scalar variants about }
    Image {
        dimension arrayed multisampled scalar storage readable writable atomic format compared
        sampled combined input_attachment format_is_guessed normalized
    }
    Member { name ty offset size is_base bit_fields initial about }
    Pointee { name ty }
    PushConstants { name contents stages slot about }
    Resource { name set binding kind count counter_binding stages about }
    SamplerPair { sampler image }
    ShaderRecord { name contents stages }
    SpecConstant { name id scalar default about }
    StageVariable {
        name parameter parameter_struct semantic location ty ignores_order about about_struct
    }
    Struct { name members size align about }
}

stored_enums! {
    BufferKind { Constant Texture Structured Append Consume ByteAddress Typed }
    Count { One Array(count) Unbounded }
    Dimension { D1 D2 D3 Cube Buffer Subpass }
    Need {
        EarlyDepthTest DualSourceBlending CoherentMemory VolatileMemory Subgroups
        SubgroupsInVertexStage DynamicHandleIndexing RelaxedBlockLayout ScalarBlockLayout
        SpecializedWorkgroupSize TextureAtomics PerVertexInputs Printf
    }
    ResourceKind { Buffer(buffer) Image(image) Sampler ComparisonSampler AccelerationStructure }
    Scalar { Bool I16 U16 I32 U32 I64 U64 F16 F32 F64 }
    Type {
        Scalar(scalar) Vector(scalar count) Matrix { scalar rows columns row_major stride }
        Array { element count stride } Struct(index) Enum(index) Pointer(name)
    }
}

stored_as! {
    Capability as u32: |&it| it as u32, Capability::from_u32;
    ImageFormat as u32: |&it| it as u32, ImageFormat::from_u32;
}

impl Stored for About {
    fn write(&self, out: &mut Writer) {
        let About { doc, hlsl_type, loc, place } = self;
        doc.write(out);
        hlsl_type.write(out);
        let Some(places) = &mut out.places else {
            loc.write(out);
            return place.write(out);
        };
        let next = places.len() as u32;
        place.clone().map(|place| *places.get_or_insert_with(place, || next)).write(out);
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        Some(About {
            doc: Stored::read(bytes)?,
            hlsl_type: Stored::read(bytes)?,
            loc: Stored::read(bytes)?,
            place: Stored::read(bytes)?,
        })
    }
}
