//! The execution model, execution modes and capabilities of each stage.

use spirv::{BuiltIn, Capability, ExecutionMode as Mode, ExecutionModel as Model, StorageClass};

use super::{builtin, error, geometry, hull, mesh, ray, require, resource, stage_name, warn};
use crate::base::options::{Stage, Target};
use crate::base::source::Loc;
use crate::hir::{Attribute, ExprId, Function};
use crate::ir::{self, Need, Op, Ray, StageOp, Value};
use crate::lower::Lowerer;
use crate::target::{Chooser, Feature};
use crate::types::TypeId;

const EARLY_AND_LATE_TESTS: &str = "SPV_AMD_shader_early_and_late_fragment_tests";

pub fn declare(l: &mut Lowerer, function: &Function) -> Model {
    if let Some(refusal) = l.b.cx.target.stage_refusal(l.stage, stage_name(l.stage)) {
        error(l, function.loc, refusal);
    }
    any_stage(l, function);
    if let Stage::Compute | Stage::Mesh | Stage::Amplification = l.stage {
        workgroup_size(l, function);
    }
    match l.stage {
        Stage::Vertex => Model::Vertex,
        Stage::Pixel => pixel(l, function),
        Stage::Compute => Model::GLCompute,
        Stage::Hull | Stage::Domain => hull::modes(l, function),
        Stage::Geometry => geometry::modes(l, function),
        Stage::Mesh | Stage::Amplification => mesh::modes(l, function),
        _ => ray::model(l),
    }
}

fn any_stage(l: &mut Lowerer, function: &Function) {
    let options = l.b.cx.options;
    for need in l.inline_needs(&function.annotations) {
        l.entry.require(need);
    }
    let helper_lanes = function.annotations.has(&Attribute::WaveOpsIncludeHelperLanes);
    if helper_lanes || options.maximal_reconvergence || options.preserve_denormals.is_some() {
        require(l, Feature::LaneControl, function.loc);
    }
    if options.pack_signatures {
        require(l, Feature::PackedSignatures, function.loc);
    }
    wave_size(l, function);
    // What follows is about such control.
    if l.b.cx.target.lacks(Feature::LaneControl) {
        return;
    }
    if helper_lanes && l.stage == Stage::Pixel {
        l.entry.capability(Capability::QuadControlKHR);
        l.entry.mode(Mode::RequireFullQuadsKHR, &[]);
    }
    if options.vulkan_memory_model {
        l.entry.capability(Capability::VulkanMemoryModel);
    }
    if let Some(preserve) = options.preserve_denormals {
        let (capability, mode) = match preserve {
            true => (Capability::DenormPreserve, Mode::DenormPreserve),
            false => (Capability::DenormFlushToZero, Mode::DenormFlushToZero),
        };
        l.entry.capability(capability);
        l.entry.mode(mode, &[32]);
    }
}

/// No module can ask for a wave's size, so this warns unless the glue will.
fn wave_size(l: &mut Lowerer, function: &Function) {
    for (attribute, loc) in &function.annotations.attributes {
        let Attribute::WaveSize(least, most) = *attribute else { continue };
        let target = l.b.cx.target;
        let message = match target.wave_size {
            Chooser::Glue if least == most => continue,
            Chooser::Glue => {
                "the glue picks no size from a range: name one, or ask for it in the pipeline"
                    .into()
            }
            Chooser::Host => {
                "SPIR-V has no `WaveSize`: the host must ask for it in the pipeline".into()
            }
            Chooser::Device => target.says("cannot ask for a `WaveSize`: the device chooses"),
        };
        warn(l, *loc, message);
    }
}

/// `first` is the entry point's first instruction. Vulkan forbids the mode in a shader that calls
/// another, after which the subgroup may be a new one.
pub fn reconvergence(l: &mut Lowerer, function: &Function, first: Value) {
    use spirv::Op::{
        ExecuteCallableKHR, ExecuteCallableNV, ReportIntersectionKHR, TraceNV, TraceRayKHR,
    };
    let module = &*l.b.module;
    let inline =
        [TraceRayKHR, TraceNV, ExecuteCallableKHR, ExecuteCallableNV, ReportIntersectionKHR];
    let is_call = |value| match module.op(value) {
        Op::Ray(op) => !matches!(op, Ray::IgnoreHitNv | Ray::AcceptHitNv),
        Op::Spirv(opcode) => inline.iter().any(|&op| op as u32 == opcode),
        _ => false,
    };
    let is_wanted = l.b.cx.options.maximal_reconvergence
        || function.annotations.has(&Attribute::WaveOpsIncludeHelperLanes);
    if is_wanted && !module.values_from(first).any(is_call) {
        l.entry.require(Need::Extension("SPV_KHR_maximal_reconvergence".into()));
        l.entry.mode(Mode::MaximallyReconvergesKHR, &[]);
    }
}

fn pixel(l: &mut Lowerer, function: &Function) -> Model {
    l.entry.mode(Mode::OriginUpperLeft, &[]);
    for (attribute, loc) in &function.annotations.attributes {
        let (mode, capability, is_amd) = match *attribute {
            Attribute::EarlyDepthStencil => (Mode::EarlyFragmentTests, None, false),
            Attribute::DepthUnchanged => (Mode::DepthUnchanged, None, false),
            Attribute::PostDepthCoverage => {
                l.entry.mode(Mode::EarlyFragmentTests, &[]);
                (Mode::PostDepthCoverage, Some(Capability::SampleMaskPostDepthCoverage), false)
            }
            Attribute::EarlyAndLateTests => (Mode::EarlyAndLateFragmentTestsAMD, None, true),
            Attribute::StencilMode(mode) => (mode, Some(Capability::StencilExportEXT), true),
            _ => continue,
        };
        if is_amd || capability.is_some() {
            require(l, Feature::FragmentTestControl, *loc);
        }
        l.entry.mode(mode, &[]);
        if let Some(capability) = capability {
            l.entry.capability(capability);
        }
        if is_amd {
            l.entry.require(Need::Extension(EARLY_AND_LATE_TESTS.into()));
        }
    }
    Model::Fragment
}

fn workgroup_size(l: &mut Lowerer, function: &Function) {
    let given = function.annotations.attributes.iter().find_map(|it| match it {
        (Attribute::NumThreads(sizes), loc) => Some((*sizes, *loc)),
        _ => None,
    });
    l.entry.workgroup_size = [1; 3];
    if let Some((sizes, loc)) = given {
        return given_size(l, sizes, loc);
    }
    // glslang, which takes one thread, has neither the other stages nor libraries.
    if l.stage == Stage::Compute && !l.b.cx.options.library {
        warn(l, function.loc, "there is no `[numthreads]`, so each group has one thread");
    } else {
        error(l, function.loc, format!("{} needs `[numthreads(x, y, z)]`", stage_name(l.stage)));
    }
    l.entry.mode(Mode::LocalSize, &[1; 3]);
}

fn given_size(l: &mut Lowerer, sizes: [ExprId; 3], loc: Loc) {
    let mut values = sizes.map(|size| l.value(size));
    let mut is_constant = true;
    for (axis, value) in values.iter_mut().enumerate() {
        // A signed specialisation constant serves as it is.
        if let Op::Convert | Op::Bitcast = l.b.module.op(*value)
            && l.b.ty(l.b.module.arg(*value, 0)) == TypeId::INT
        {
            *value = l.b.module.arg(*value, 0);
        }
        let module = &l.b.module;
        let mut default = *value;
        if let Op::SpecConstant(id) = module.op(default) {
            default = module[id].default;
            is_constant = false;
        }
        match module.constant(default) {
            Some(size @ 1..=0x7fff_ffff) => l.entry.workgroup_size[axis] = size as u32,
            Some(_) => return error(l, loc, "the numbers of threads must be positive"),
            None => {
                return error(l, loc, "each size must be a constant or a specialisation constant");
            }
        }
    }
    if is_constant {
        let size = l.entry.workgroup_size;
        return l.entry.mode(Mode::LocalSize, &size);
    }
    require(l, Feature::SpecializedGroupSize, loc);
    if l.b.cx.options.target.is_some_and(|target| target < Target::Vulkan1_3) {
        error(l, loc, "specialisation constants in `numthreads` need Vulkan 1.3");
    }
    l.entry.require(Need::Version(6));
    l.entry.require(Need::ModeId(Mode::LocalSizeId as u32, values.to_vec()));
}

/// Puts a pixel shader that uses rasterizer-ordered views into a critical section. Vulkan allows
/// only one, entered exactly once, so it spans the whole shader. Returns the new root function.
pub fn interlock(l: &mut Lowerer, root: ir::FunctionId, first: Value) -> ir::FunctionId {
    let module = &*l.b.module;
    let types = &l.b.cx.types;
    let is_ordered = |ty: TypeId| types.as_object(ty).is_some_and(resource::is_ordered);
    if l.stage != Stage::Pixel || !module.resources.iter().any(|resource| is_ordered(resource.ty)) {
        return root;
    }
    let mut operands = module.values_from(first).flat_map(|value| module.args(value));
    if !operands.any(|&operand| is_ordered(module.ty(operand))) {
        return root;
    }
    let reads = |builtin| builtin::find(l, builtin, StorageClass::Input).is_some();
    let (capability, mode) = if reads(BuiltIn::SampleId) {
        (Capability::FragmentShaderSampleInterlockEXT, Mode::SampleInterlockOrderedEXT)
    } else if reads(BuiltIn::ShadingRateKHR) {
        (Capability::FragmentShaderShadingRateInterlockEXT, Mode::ShadingRateInterlockOrderedEXT)
    } else {
        (Capability::FragmentShaderPixelInterlockEXT, Mode::PixelInterlockOrderedEXT)
    };
    l.entry.capability(capability);
    l.entry.mode(mode, &[]);
    let locked = l.b.module.declare_function(Default::default());
    let outer = l.b.begin_function();
    l.b.effect(Op::Stage(StageOp::BeginInterlock), TypeId::VOID, &[]);
    l.b.call(root, TypeId::VOID, &[]);
    l.b.effect(Op::Stage(StageOp::EndInterlock), TypeId::VOID, &[]);
    l.b.end_function(locked, Value::NONE, outer);
    locked
}
