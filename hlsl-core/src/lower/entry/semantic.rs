//! What each semantic means at each point of the pipeline.

use spirv::{BuiltIn, Decoration, ExecutionMode};

use super::signature::{Element, Role, Signature, rows_of};
use super::{builtin, error, mesh, stage_name, warn};
use crate::base::options::Stage::{self, *};
use crate::base::source::Loc;
use crate::hir::Attribute;
use crate::lower::Lowerer;
use crate::target::Rewrite;
use crate::types::{Scalar, TypeId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    /// It has a location, by which the next stage or the host finds it.
    User,
    /// A render target, whose location is the semantic's index.
    Target,
    BuiltIn(BuiltIn),
    /// Some of the `ClipDistance` or `CullDistance` array.
    Distance(BuiltIn),
    /// Direct3D 9's `POSITION` output: the position, and to DXC an output like any other.
    LegacyPosition,
    /// Direct3D 9's `VFACE`: 1 or -1.
    LegacyFace,
    /// Nothing provides or receives it.
    Nothing,
}

impl Meaning {
    pub fn has_location(self) -> bool {
        matches!(self, Meaning::User | Meaning::Target | Meaning::LegacyPosition)
    }
}

#[derive(Clone, Copy)]
struct Point {
    stage: Stage,
    is_output: bool,
    role: Role,
    /// Whether what is written here goes to the rasteriser.
    is_last: bool,
}

impl Point {
    fn input(self, stage: Stage) -> bool {
        !self.is_output && self.stage == stage
    }

    fn output(self, stage: Stage) -> bool {
        self.is_output && self.stage == stage
    }

    /// Whether variables with locations can be here.
    fn has_locations(self) -> bool {
        match self.stage {
            Vertex | Pixel | Domain => true,
            Hull | Geometry | Mesh => self.role != Role::Invocation,
            _ => false,
        }
    }

    /// Whether it is a vertex on its way from the vertex or mesh shader to the rasteriser.
    fn is_vertex(self) -> bool {
        matches!(self.role, Role::Vertex(_) | Role::Stream(_))
            || self.output(Vertex)
            || self.output(Domain)
    }

    /// Whether it is the last word on a primitive.
    fn is_primitive(self) -> bool {
        matches!(self.role, Role::Primitive(_) | Role::Stream(_))
    }
}

/// Gives every element its meaning.
pub fn classify<'a>(l: &mut Lowerer, inputs: &mut Signature<'a>, outputs: &mut Signature<'a>) {
    let named = |element: &Element, names: &[&str]| {
        !element.semantic.is_empty() && names.contains(&l.b.cx.names.text(element.key.name))
    };
    let writes = |names: &[&str]| outputs.elements.iter().any(|element| named(element, names));
    // Each of these is something that DXC refuses, or that could not be drawn.
    let is_legacy = match l.stage {
        Pixel => writes(&["COLOR", "DEPTH"]),
        Vertex => !l.entry.feeds_vertices && !writes(&["SV_POSITION"]),
        _ => false,
    };
    for signature in [inputs, outputs] {
        for element in &mut signature.elements {
            let is_output = signature.is_output;
            let is_last = !l.entry.feeds_vertices;
            let point = Point { stage: l.stage, is_output, role: element.role, is_last };
            element.meaning = meaning(l, element, point, is_legacy);
        }
    }
}

fn meaning(l: &mut Lowerer, element: &Element, point: Point, is_legacy: bool) -> Meaning {
    let attribute = element.attribute(|attribute| match attribute {
        Attribute::Builtin(name) => Some(*name),
        _ => None,
    });
    let (loc, label, found) = match attribute {
        Some((name, loc)) => {
            let name = l.b.cx.names.text(name);
            let label = format!("`{name}`");
            let found = vulkan_builtin(name, point);
            if element.attribute(|it| matches!(it, Attribute::Location(_)).then_some(())).is_some()
            {
                error(l, loc, "`vk::builtin` and `vk::location` cannot be used together");
            }
            (loc, Some(label), found.map(Meaning::BuiltIn))
        }
        // Inline SPIR-V can make any variable a built-in.
        None if element.decoration(Decoration::BuiltIn).is_some() => return Meaning::User,
        None => (element.loc, None, by_semantic(l, element, point, is_legacy)),
    };
    let Some(found) = found else {
        let label = label.unwrap_or_else(|| element.label(l.b.cx));
        let direction = if point.is_output { "output" } else { "input" };
        let message = format!("{label} cannot be an {direction} of {} here", stage_name(l.stage));
        // glslang's own shaders do this. Using such an input is an error.
        let is_harmless = matches!(point.stage, Compute | Hull | Geometry) && attribute.is_none();
        if is_harmless {
            warn(l, loc, message)
        } else {
            error(l, loc, message)
        }
        return Meaning::Nothing;
    };
    match found {
        Meaning::BuiltIn(builtin) => check_builtin(l, element, builtin, attribute.map(|it| it.1)),
        Meaning::User
            if point.output(Pixel) && !element.semantic.is_empty() && !element.is_placed =>
        {
            let message = format!("{} is no output of a pixel shader", element.label(l.b.cx));
            warn(l, loc, message + ", so it is taken as the next free render target");
        }
        Meaning::Distance(_) if !is_float(l, element) => {
            let ty = l.b.cx.type_name(element.ty);
            error(l, loc, format!("a clip or cull distance cannot be a `{ty}`"));
        }
        Meaning::User if is_stray_system_value(l.b.cx.names.text(element.key.name), element) => {
            let message = format!("{} is no system value here", element.label(l.b.cx));
            warn(l, loc, message + ", so it takes a location like any other variable");
        }
        Meaning::User if element.semantic.is_empty() && !element.is_placed => {
            let message = format!("{} has no semantic", element.label(l.b.cx));
            warn(l, loc, message + ", so it takes the next free location");
        }
        _ => {}
    }
    found
}

fn is_float(l: &Lowerer, element: &Element) -> bool {
    let row = rows_of(&l.b.cx.types, element.ty).1;
    row.is_numeric() && row.element().is_float()
}

/// Whether it looks like a system value, but is none of those that Direct3D lets stages pass on.
fn is_stray_system_value(name: &str, element: &Element) -> bool {
    const PASSED_ON: &str = "POSITION CLIPDISTANCE CULLDISTANCE VERTEXID INSTANCEID PRIMITIVEID \
        ISFRONTFACE RENDERTARGETARRAYINDEX VIEWPORTARRAYINDEX SHADINGRATE CULLPRIMITIVE";
    let name = name.strip_prefix("SV_").filter(|_| !element.semantic.is_empty());
    name.is_some_and(|name| !element.is_placed && PASSED_ON.split(' ').all(|known| known != name))
}

fn by_semantic(
    l: &mut Lowerer,
    element: &Element,
    point: Point,
    is_legacy: bool,
) -> Option<Meaning> {
    let name = if element.semantic.is_empty() { "" } else { l.b.cx.names.text(element.key.name) };
    let is_position = element.key.index == 0 && element.ty == TypeId::vector(Scalar::F32, 4);
    let name = match name {
        "COLOR" if point.output(Pixel) => "SV_TARGET",
        "DEPTH" if point.output(Pixel) => "SV_DEPTH",
        "VPOS" if is_legacy && point.input(Pixel) => "SV_POSITION",
        "VFACE" if is_legacy && point.input(Pixel) => return Some(Meaning::LegacyFace),
        "POSITION" if is_legacy && is_position && point.output(Vertex) => {
            return Some(Meaning::LegacyPosition);
        }
        name => name,
    };
    let Some(name) = name.strip_prefix("SV_") else {
        return point.has_locations().then_some(Meaning::User);
    };
    let depth_mode = match name {
        "DEPTHGREATEREQUAL" => Some(ExecutionMode::DepthGreater),
        "DEPTHLESSEQUAL" => Some(ExecutionMode::DepthLess),
        _ => None,
    };
    let found = match name {
        "TARGET" if point.output(Pixel) => Some(Meaning::Target),
        "CLIPDISTANCE" | "CULLDISTANCE" if point.is_vertex() || point.input(Pixel) => {
            let is_clip = name == "CLIPDISTANCE";
            Some(Meaning::Distance(if is_clip {
                BuiltIn::ClipDistance
            } else {
                BuiltIn::CullDistance
            }))
        }
        "BARYCENTRICS" if point.input(Pixel) && element.qualifiers.no_perspective => {
            Some(Meaning::BuiltIn(BuiltIn::BaryCoordNoPerspKHR))
        }
        _ => match system_value(name, point) {
            Some(builtin) => Some(Meaning::BuiltIn(builtin)),
            None => point.has_locations().then_some(Meaning::User),
        },
    };

    if let (Some(mode), true) =
        (depth_mode, point.output(Pixel) && !l.b.cx.target.rewrites(Rewrite::NoDepthPromises))
    {
        l.entry.mode(mode, &[]);
    }
    found
}

/// `name` is in upper case, without `SV_`. Where this gives nothing, the value is passed on between
/// stages like any other.
fn system_value(name: &str, point: Point) -> Option<BuiltIn> {
    let Point { stage, is_output, role, is_last } = point;
    let has_threads = !is_output && matches!(stage, Compute | Mesh | Amplification);
    let is_in_pipeline = !is_output && stage <= Pixel;
    let picks_view =
        point.is_primitive() || (is_last && is_output && matches!(stage, Vertex | Domain));
    Some(match name {
        "POSITION" if point.input(Pixel) => BuiltIn::FragCoord,
        "POSITION" if point.is_vertex() => BuiltIn::Position,
        "VERTEXID" if point.input(Vertex) => BuiltIn::VertexIndex,
        "INSTANCEID" if point.input(Vertex) => BuiltIn::InstanceIndex,
        "STARTVERTEXLOCATION" if point.input(Vertex) => BuiltIn::BaseVertex,
        "STARTINSTANCELOCATION" if point.input(Vertex) => BuiltIn::BaseInstance,
        "DISPATCHTHREADID" if has_threads => BuiltIn::GlobalInvocationId,
        "GROUPID" if has_threads => BuiltIn::WorkgroupId,
        "GROUPTHREADID" if has_threads => BuiltIn::LocalInvocationId,
        "GROUPINDEX" if has_threads => BuiltIn::LocalInvocationIndex,
        "OUTPUTCONTROLPOINTID" if point.input(Hull) => BuiltIn::InvocationId,
        "GSINSTANCEID" if point.input(Geometry) => BuiltIn::InvocationId,
        "DOMAINLOCATION" if point.input(Domain) => BuiltIn::TessCoord,
        "TESSFACTOR" if role == Role::Patch => BuiltIn::TessLevelOuter,
        "INSIDETESSFACTOR" if role == Role::Patch => BuiltIn::TessLevelInner,
        "PRIMITIVEID" if point.is_primitive() => BuiltIn::PrimitiveId,
        "PRIMITIVEID" if !is_output && matches!(stage, Hull | Domain | Geometry | Pixel) => {
            BuiltIn::PrimitiveId
        }
        "VIEWID" if is_in_pipeline && stage != Amplification => BuiltIn::ViewIndex,
        "RENDERTARGETARRAYINDEX" if picks_view || point.input(Pixel) => BuiltIn::Layer,
        "VIEWPORTARRAYINDEX" if picks_view || point.input(Pixel) => BuiltIn::ViewportIndex,
        "SHADINGRATE" if point.input(Pixel) => BuiltIn::ShadingRateKHR,
        "SHADINGRATE" if picks_view && stage != Domain => BuiltIn::PrimitiveShadingRateKHR,
        "CULLPRIMITIVE" if matches!(role, Role::Primitive(_)) => BuiltIn::CullPrimitiveEXT,
        "ISFRONTFACE" if point.input(Pixel) => BuiltIn::FrontFacing,
        "SAMPLEINDEX" if point.input(Pixel) => BuiltIn::SampleId,
        "INNERCOVERAGE" if point.input(Pixel) => BuiltIn::FullyCoveredEXT,
        "BARYCENTRICS" if point.input(Pixel) => BuiltIn::BaryCoordKHR,
        "COVERAGE" if stage == Pixel => BuiltIn::SampleMask,
        "DEPTH" | "DEPTHGREATEREQUAL" | "DEPTHLESSEQUAL" if point.output(Pixel) => {
            BuiltIn::FragDepth
        }
        "STENCILREF" if point.output(Pixel) => BuiltIn::FragStencilRefEXT,
        _ => return None,
    })
}

/// The argument of `[[vk::builtin]]`.
fn vulkan_builtin(name: &str, point: Point) -> Option<BuiltIn> {
    let is_input = !point.is_output;
    Some(match name {
        "PointSize" if point.is_vertex() => BuiltIn::PointSize,
        "HelperInvocation" if point.input(Pixel) => BuiltIn::HelperInvocation,
        "BaseVertex" if point.input(Vertex) => BuiltIn::BaseVertex,
        "BaseInstance" if point.input(Vertex) => BuiltIn::BaseInstance,
        "DrawIndex" if is_input && matches!(point.stage, Vertex | Mesh | Amplification) => {
            BuiltIn::DrawIndex
        }
        "DeviceIndex" if is_input => BuiltIn::DeviceIndex,
        "ViewportMaskNV" if !is_input && (point.is_vertex() || point.is_primitive()) => {
            BuiltIn::ViewportMaskNV
        }
        "PointCoord" if point.input(Pixel) => BuiltIn::PointCoord,
        // The vertex shader's output struct is often the pixel shader's input, too.
        "PointSize" if point.input(Pixel) => BuiltIn::PointSize,
        _ => return None,
    })
}

/// `attribute` is where `[[vk::builtin]]` names it. A system value converts more freely.
fn check_builtin(l: &mut Lowerer, element: &Element, builtin: BuiltIn, attribute: Option<Loc>) {
    if matches!(builtin, BuiltIn::CullPrimitiveEXT | BuiltIn::PrimitiveShadingRateKHR)
        && l.stage == Mesh
        && mesh::uses_nv(l.b.cx.options)
    {
        let message = format!("{} needs SPV_EXT_mesh_shader and SPIR-V 1.4", element.label(l.b.cx));
        error(l, element.loc, message);
    }
    let ty = builtin::type_of(&mut l.b.cx.types, builtin);
    let types = &l.b.cx.types;
    let has = types.scalar_count(element.ty);
    let wanted = types.scalar_count(ty);
    let class = |ty| {
        let row = rows_of(types, ty).1;
        row.is_numeric().then(|| (row.element().is_bool(), row.element().is_float()))
    };
    let is_wrong = match builtin {
        _ if attribute.is_some() => has != wanted || class(element.ty) != class(ty),
        BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner if element.key.index > 0 => {
            if element.key.index as u64 + has > wanted {
                let message = format!("{} is past the last factor", element.label(l.b.cx));
                error(l, element.loc, message);
            }
            return;
        }
        // Direct3D has a mask where Vulkan has a `bool`.
        BuiltIn::FullyCoveredEXT => class(element.ty).is_none_or(|(_, is_float)| is_float),
        _ => false,
    };
    if is_wrong || has > wanted || (builtin == BuiltIn::Position && has < wanted) {
        let declared = l.b.cx.type_name(element.ty);
        let ty = l.b.cx.type_name(ty);
        let message = format!("the built-in `{builtin:?}` has the type `{ty}`, not `{declared}`");
        let report = if is_wrong { error } else { warn };
        report(l, attribute.unwrap_or(element.loc), message);
    }
}
