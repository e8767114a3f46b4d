//! The variables of SPIR-V's built-ins. An entry point has one of each, whoever asks for it.

use spirv::BuiltIn::{self, *};
use spirv::{Capability, Decoration as Kind, ExecutionMode, StorageClass};

use super::{add_to_global, decoration, keep, port};
use crate::base::options::{Options, Stage, Target};
use crate::hir;
use crate::ir::{self, Decoration, Need, Value};
use crate::lower::{Lowerer, Place};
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

/// A `vk::ext_builtin_input`, which shares its variable with semantics and intrinsics. `None` for
/// any other global, and for a built-in that we do not know.
pub fn inline_input(l: &mut Lowerer, global: &hir::Global) -> Option<Place> {
    let builtin = global.annotations.find(|attribute| match attribute {
        hir::Attribute::ExtBuiltinInput(number) => BuiltIn::from_u32(*number),
        _ => None,
    })?;
    // Intrinsics expect their built-ins unsigned, if they come to ask for this one later.
    let ty = l.b.machine(global.ty);
    let is_signed = ty.is_numeric() && ty.element() == Scalar::I32;
    let pointer =
        builtin_input(l, builtin, if is_signed { ty.with_element(Scalar::U32) } else { ty });
    let decorations = l.inline_decorations(&global.annotations);
    let needs = l.inline_needs(&global.annotations);
    add_to_global(l, pointer, decorations, needs);
    if l.b.ty(pointer) == ty {
        return Some(Place::Pointer(pointer));
    }
    let value = l.b.load(pointer);
    Some(Place::Value(port::adapt(l, value, ty)))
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
    let options = l.b.cx.options;
    let is_output = class == StorageClass::Output;
    let name = l.b.cx.names.intern(&format!("{builtin:?}"));
    let mut global = ir::Global::new(name, ty, class, l.b.loc);
    make_builtin(l, &mut global, builtin as u32, !is_output);
    // Only the stage before the rasteriser may turn the picture over.
    global.invert_y = builtin == Position
        && is_output
        && options.invert_y
        && l.stage != Stage::Hull
        && !l.entry.feeds_vertices;
    let pointer = l.b.add_global(global);
    if is_output {
        keep(l, pointer);
    }
    l.entry.builtins.push((builtin, class, pointer));
    pointer
}

/// Gives a variable all that Vulkan asks of a built-in. Inline SPIR-V may name an unknown one.
pub fn make_builtin(l: &Lowerer, global: &mut ir::Global, number: u32, is_input: bool) {
    let types = &l.b.cx.types;
    let options = l.b.cx.options;
    global.class = if is_input { StorageClass::Input } else { StorageClass::Output };
    global.decorations.push(Decoration::new(Kind::BuiltIn, &[number]));
    let element = types.machine(types.innermost(global.ty));
    if l.stage == Stage::Pixel && is_input && element.is_numeric() && element.element().is_integer()
    {
        global.decorations.push(decoration(Kind::Flat));
    }
    let Some(builtin) = BuiltIn::from_u32(number) else { return };
    if let TessLevelOuter | TessLevelInner = builtin {
        global.decorations.push(decoration(Kind::Patch));
    }
    if is_volatile(builtin, l.stage, options) {
        global.decorations.push(decoration(Kind::Volatile));
    }
    global.needs.extend(capability(builtin, l.stage, options).map(Need::Capability));
    let mode = match builtin {
        FragDepth => Some(ExecutionMode::DepthReplacing),
        FragStencilRefEXT => Some(ExecutionMode::StencilRefReplacingEXT),
        _ => None,
    };
    global.needs.extend(mode.map(|mode| Need::Mode(mode as u32, Vec::new())));
    global.needs.extend(l.b.cx.target.builtin_refusal(builtin, !is_input).map(Need::Error));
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

fn capability(builtin: BuiltIn, stage: Stage, options: &Options) -> Option<Capability> {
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
        SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask => {
            Capability::GroupNonUniformBallot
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
