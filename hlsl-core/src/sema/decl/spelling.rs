//! How attributes and modifiers are spelled, and where each may stand.

use super::Target;
use crate::base::intern::Name;
use crate::base::options::Stage;
use crate::hir::{Attribute, Primitive};
use crate::model::FormatInfo;
use crate::syntax::names;
use spirv::{ExecutionMode, ImageFormat};

pub const MODIFIERS: [(Name, Attribute); 18] = [
    (names::NOINTERPOLATION, Attribute::NoInterpolation),
    (names::NOPERSPECTIVE, Attribute::NoPerspective),
    (names::LINEAR, Attribute::Linear),
    (names::CENTROID, Attribute::Centroid),
    (names::SAMPLE, Attribute::Sample),
    (names::PRECISE, Attribute::Precise),
    (names::UNIFORM, Attribute::Uniform),
    (names::GLOBALLYCOHERENT, Attribute::GloballyCoherent),
    (names::VOLATILE, Attribute::Volatile),
    (names::POINT, Attribute::Primitive(Primitive::Point)),
    (names::LINE, Attribute::Primitive(Primitive::Line)),
    (names::TRIANGLE, Attribute::Primitive(Primitive::Triangle)),
    (names::LINEADJ, Attribute::Primitive(Primitive::LineAdjacency)),
    (names::TRIANGLEADJ, Attribute::Primitive(Primitive::TriangleAdjacency)),
    (names::VERTICES, Attribute::Vertices),
    (names::INDICES, Attribute::Indices),
    (names::PRIMITIVES, Attribute::Primitives),
    (names::PAYLOAD, Attribute::Payload),
];

/// The modifiers that become attributes: all that are also ordinary names, and these.
pub const RECORDED: u64 = !(names::bit(names::PRECISE) - 1)
    | names::bit(names::NOINTERPOLATION)
    | names::bit(names::UNIFORM)
    | names::bit(names::VOLATILE);

pub const STAGES: [(&str, Stage); 14] = [
    ("vertex", Stage::Vertex),
    ("hull", Stage::Hull),
    ("domain", Stage::Domain),
    ("geometry", Stage::Geometry),
    ("amplification", Stage::Amplification),
    ("mesh", Stage::Mesh),
    ("pixel", Stage::Pixel),
    ("compute", Stage::Compute),
    ("raygeneration", Stage::RayGeneration),
    ("intersection", Stage::Intersection),
    ("anyhit", Stage::AnyHit),
    ("closesthit", Stage::ClosestHit),
    ("miss", Stage::Miss),
    ("callable", Stage::Callable),
];

/// What only Direct3D or a driver's heuristics would use.
pub const MEANINGLESS: &str = "\
    rootsignature maxtessfactor raypayload read write vk::aliased_pointer \
    spv::nonwritable spv::nonreadable maybe_unused nodiscard";

/// For suggestions.
pub const COMMON: &str = "numthreads earlydepthstencil maxvertexcount instance domain partitioning \
    outputtopology outputcontrolpoints patchconstantfunc shader register packoffset vk::binding \
    vk::counter_binding vk::push_constant vk::constant_id vk::location vk::builtin vk::offset \
    vk::image_format vk::input_attachment_index vk::combinedimagesampler vk::shader_record_ext";

pub fn image_format(name: &str) -> Option<ImageFormat> {
    let name = name.replace('_', "").replace("r11fg11fb10f", "r11g11b10f");
    FormatInfo::named(&name).map(|info| info.format)
}

fn stencil_mode(name: &str) -> Option<ExecutionMode> {
    Some(match name.strip_prefix("vk::stencil_ref_")? {
        "unchanged_front" => ExecutionMode::StencilRefUnchangedFrontAMD,
        "greater_equal_front" => ExecutionMode::StencilRefGreaterFrontAMD,
        "less_equal_front" => ExecutionMode::StencilRefLessFrontAMD,
        "unchanged_back" => ExecutionMode::StencilRefUnchangedBackAMD,
        "greater_equal_back" => ExecutionMode::StencilRefGreaterBackAMD,
        "less_equal_back" => ExecutionMode::StencilRefLessBackAMD,
        _ => return None,
    })
}

/// An attribute that takes no arguments.
pub fn flag(name: &str) -> Option<Attribute> {
    Some(match name {
        "earlydepthstencil" => Attribute::EarlyDepthStencil,
        "waveopsincludehelperlanes" => Attribute::WaveOpsIncludeHelperLanes,
        "noinline" => Attribute::NoInline,
        "vk::push_constant" => Attribute::PushConstant,
        "vk::shader_record_nv" | "vk::shader_record_ext" => Attribute::ShaderRecord,
        "vk::combinedimagesampler" => Attribute::CombinedImageSampler,
        "vk::post_depth_coverage" => Attribute::PostDepthCoverage,
        "vk::early_and_late_tests" => Attribute::EarlyAndLateTests,
        "vk::depth_unchanged" => Attribute::DepthUnchanged,
        "vk::ext_reference" => Attribute::ExtReference,
        "vk::ext_literal" => Attribute::ExtLiteral,
        _ => match name
            .strip_prefix("spv::format_")
            .or(name.strip_prefix("vk::"))
            .and_then(image_format)
        {
            Some(format) => Attribute::ImageFormat(format),
            None => Attribute::StencilMode(stencil_mode(name)?),
        },
    })
}

/// An attribute that takes one number.
pub fn numbered(name: &str) -> Option<fn(u32) -> Attribute> {
    Some(match name {
        "maxvertexcount" => Attribute::MaxVertexCount,
        "instance" => Attribute::Instance,
        "outputcontrolpoints" => Attribute::OutputControlPoints,
        "vk::set" => Attribute::Set,
        "vk::counter_binding" => Attribute::CounterBinding,
        "vk::constant_id" => Attribute::ConstantId,
        "vk::input_attachment_index" => Attribute::InputAttachmentIndex,
        "vk::location" => Attribute::Location,
        "vk::index" => Attribute::Index,
        "vk::ext_capability" => Attribute::ExtCapability,
        "vk::ext_storage_class" => Attribute::ExtStorageClass,
        "vk::ext_builtin_input" => Attribute::ExtBuiltinInput,
        "vk::ext_builtin_output" => Attribute::ExtBuiltinOutput,
        _ => return None,
    })
}

pub fn applies_to(attribute: &Attribute, target: Target) -> bool {
    use Attribute::*;
    match attribute {
        ExtCapability(_)
        | ExtExtension(_)
        | ExtStorageClass(_)
        | ExtDecorate(..)
        | ExtDecorateId(..)
        | ExtDecorateString(..) => true,
        Location(_) | Index(_) | Builtin(_) => {
            matches!(target, Target::Function | Target::Param | Target::Field)
        }
        ExtReference | ExtLiteral => target == Target::Param,
        ImageFormat(_) | Register { .. } => target != Target::Function,
        Binding { .. } | Set(_) | CounterBinding(_) | InputAttachmentIndex(_) => {
            matches!(target, Target::Global | Target::Param)
        }
        PushConstant | ShaderRecord | ConstantId(_) | CombinedImageSampler | ExtBuiltinInput(_)
        | ExtBuiltinOutput(_) => target == Target::Global,
        _ => target == Target::Function,
    }
}
