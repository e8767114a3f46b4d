//! The variables of SPIR-V's built-ins. An entry point has one of each, whoever asks for it.

use spirv::BuiltIn::{self, *};
use spirv::{Capability, Decoration as Kind, ExecutionMode, StorageClass};

use super::{decoration, keep};
use crate::base::options::{Options, Stage, Target};
use crate::ir::{self, Decoration, Need, Value};
use crate::lower::Lowerer;
use crate::types::{Scalar, TypeId, Types};

/// The type of a built-in that a parameter can be.
pub fn type_of(types: &mut Types, builtin: BuiltIn) -> TypeId {
    match builtin {
        Position | FragCoord => TypeId::vector(Scalar::F32, 4),
        TessCoord | BaryCoordKHR | BaryCoordNoPerspKHR => TypeId::vector(Scalar::F32, 3),
        PointCoord => TypeId::vector(Scalar::F32, 2),
        PointSize | FragDepth => TypeId::FLOAT,
        GlobalInvocationId | WorkgroupId | LocalInvocationId => TypeId::vector(Scalar::U32, 3),
        FrontFacing | HelperInvocation | FullyCoveredEXT | CullPrimitiveEXT => TypeId::BOOL,
        TessLevelOuter => types.array(TypeId::FLOAT, 4),
        TessLevelInner => types.array(TypeId::FLOAT, 2),
        SampleMask => types.array(TypeId::UINT, 1),
        ViewportMaskNV => types.array(TypeId::INT, 1),
        _ => TypeId::UINT,
    }
}

/// A pointer to a built-in input.
pub fn builtin_input(l: &mut Lowerer, builtin: BuiltIn, ty: TypeId) -> Value {
    variable(l, builtin, StorageClass::Input, ty)
}

pub fn find(l: &Lowerer, builtin: BuiltIn, class: StorageClass) -> Option<Value> {
    let known = l.entry.builtins.iter().find(|known| known.0 == builtin && known.1 == class);
    known.map(|known| known.2)
}

/// A pointer to a built-in. `ty` counts only the first time.
pub fn variable(l: &mut Lowerer, builtin: BuiltIn, class: StorageClass, ty: TypeId) -> Value {
    if let Some(known) = find(l, builtin, class) {
        return known;
    }
    let (options, is_output) = (l.b.cx.options, class == StorageClass::Output);
    let name = l.b.cx.names.intern(&format!("{builtin:?}"));
    let mut global = ir::Global::new(name, ty, class, l.b.loc);
    global.decorations.push(Decoration::new(Kind::BuiltIn, &[builtin as u32]));
    let element = l.b.machine(l.b.cx.types.innermost(ty));
    if l.stage == Stage::Pixel
        && !is_output
        && element.is_numeric()
        && element.element().is_integer()
    {
        global.decorations.push(decoration(Kind::Flat));
    }
    if let TessLevelOuter | TessLevelInner = builtin {
        global.decorations.push(decoration(Kind::Patch));
    }
    if is_volatile(builtin, l.stage, options) {
        global.decorations.push(decoration(Kind::Volatile));
    }
    global.needs.extend(builtin_capability(builtin, l.stage, options).map(Need::Capability));
    if options.for_wgpu()
        && let Some(what) = refused_by_wgpu(builtin, is_output)
    {
        global.needs.push(Need::Error(format!("wgpu does not support {what}")));
    }
    // Only the stage before the rasteriser may turn the picture over.
    global.invert_y = builtin == Position
        && is_output
        && options.invert_y
        && l.stage != Stage::Hull
        && !l.entry.feeds_vertices;
    match builtin {
        FragDepth => l.entry.mode(ExecutionMode::DepthReplacing, &[]),
        FragStencilRefEXT => l.entry.mode(ExecutionMode::StencilRefReplacingEXT, &[]),
        _ => {}
    }
    let pointer = l.b.add_global(global);
    if is_output {
        keep(l, pointer);
    }
    l.entry.builtins.push((builtin, class, pointer));
    pointer
}

/// A pointer to a built-in that the entry point's signature has.
pub fn declared(l: &mut Lowerer, builtin: BuiltIn, class: StorageClass, ty: TypeId) -> Value {
    let is_new = find(l, builtin, class).is_none();
    let pointer = variable(l, builtin, class, ty);
    // Declaring a sample's index is enough to run the shader for each sample.
    let stays = l.b.cx.options.preserve_interface || builtin == SampleId;
    if is_new && class == StorageClass::Input && stays {
        keep(l, pointer);
    }
    pointer
}

fn is_volatile(builtin: BuiltIn, stage: Stage, options: &Options) -> bool {
    match builtin {
        HelperInvocation => options.target >= Some(Target::Vulkan1_3),
        RayTmaxKHR => stage == Stage::Intersection,
        // These stages can move to another subgroup.
        SubgroupSize
        | SubgroupLocalInvocationId
        | SubgroupEqMask
        | SubgroupGeMask
        | SubgroupGtMask
        | SubgroupLeMask
        | SubgroupLtMask => stage >= Stage::RayGeneration && stage != Stage::AnyHit,
        _ => false,
    }
}

pub fn builtin_capability(builtin: BuiltIn, stage: Stage, options: &Options) -> Option<Capability> {
    let is_early = matches!(stage, Stage::Vertex | Stage::Domain);
    let is_core = options.target >= Some(Target::Vulkan1_2);
    Some(match builtin {
        ClipDistance => Capability::ClipDistance,
        CullDistance => Capability::CullDistance,
        BaseVertex | BaseInstance | DrawIndex => Capability::DrawParameters,
        DeviceIndex => Capability::DeviceGroup,
        ViewIndex => Capability::MultiView,
        SampleId | SamplePosition => Capability::SampleRateShading,
        SubgroupSize | SubgroupLocalInvocationId | NumSubgroups | SubgroupId => {
            Capability::GroupNonUniform
        }
        Layer if is_early && is_core => Capability::ShaderLayer,
        ViewportIndex if is_early && is_core => Capability::ShaderViewportIndex,
        Layer | ViewportIndex if is_early => Capability::ShaderViewportIndexLayerEXT,
        Layer | PrimitiveId if stage == Stage::Pixel => Capability::Geometry,
        ViewportIndex if stage != Stage::Mesh => Capability::MultiViewport,
        ViewportMaskNV => Capability::ShaderViewportMaskNV,
        FragStencilRefEXT => Capability::StencilExportEXT,
        FullyCoveredEXT => Capability::FragmentFullyCoveredEXT,
        BaryCoordKHR | BaryCoordNoPerspKHR => Capability::FragmentBarycentricKHR,
        ShadingRateKHR | PrimitiveShadingRateKHR => Capability::FragmentShadingRateKHR,
        _ => return None,
    })
}

fn refused_by_wgpu(builtin: BuiltIn, is_output: bool) -> Option<&'static str> {
    Some(match builtin {
        Layer => "`SV_RenderTargetArrayIndex`",
        ViewportIndex | ViewportMaskNV => "choosing a viewport",
        BaseInstance => "reading the first instance's number",
        BaseVertex => "reading the first vertex's number",
        DrawIndex => "`DrawIndex`",
        DeviceIndex => "`DeviceIndex`",
        HelperInvocation => "`HelperInvocation`",
        PointCoord => "`PointCoord`",
        SampleMask => "`SV_Coverage`",
        FullyCoveredEXT => "`SV_InnerCoverage`",
        ClipDistance if !is_output => "`SV_ClipDistance` as an input",
        CullDistance => "`SV_CullDistance`",
        FragStencilRefEXT => "`SV_StencilRef`",
        ShadingRateKHR | PrimitiveShadingRateKHR => "`SV_ShadingRate`",
        _ => return None,
    })
}
