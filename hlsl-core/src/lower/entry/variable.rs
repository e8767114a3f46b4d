//! Declares the variables behind a signature's elements.

use spirv::{BuiltIn, Capability, Decoration as Kind, StorageClass};

use super::link::{Export, Link};
use super::port::Port;
use super::semantic::Meaning;
use super::signature::{Element, Key, Qualifiers, Role, Signature, locations_of, rows_of};
use super::{
    add_to_global, builtin, decoration, distance, error, global_id, global_mut, keep, location,
    rewrites,
};
use crate::base::lists::CollectVec;
use crate::base::options::Stage;
use crate::context::Context;
use crate::hir::Attribute;
use crate::interface::Uninterpolated;
use crate::ir::{self, Decoration, Need, Value};
use crate::lower::Lowerer;
use crate::target::{Feature, Rewrite};
use crate::types::{Scalar, Type, TypeId};

pub fn declare(l: &mut Lowerer, signature: &mut Signature, link: Link) {
    if let Some(siblings) = link.siblings.filter(|_| signature.is_output) {
        siblings.align(l, signature);
    }
    location::assign(l, signature);
    let position = Meaning::BuiltIn(BuiltIn::Position);
    signature.exports.has_position = signature.elements.iter().any(|it| it.meaning == position);
    distance::declare(l, signature, link);
    let class = if signature.is_output { StorageClass::Output } else { StorageClass::Input };
    let blends_two = location::blends_two_sources(l, signature);
    let exports = &mut signature.exports.rows;
    let mut declarer = Declarer { class, link, blends_two, exports, read: Vec::new() };
    for element in &mut signature.elements {
        l.b.loc = element.loc;
        element.port = match element.meaning {
            Meaning::User | Meaning::Target => declarer.located(l, element),
            Meaning::BuiltIn(builtin) => declarer.builtin(l, element, builtin),
            Meaning::LegacyFace => declarer.builtin(l, element, BuiltIn::FrontFacing),
            Meaning::LegacyPosition => {
                let position = declarer.builtin(l, element, BuiltIn::Position);
                Port::Both(Box::new([declarer.located(l, element), position]))
            }
            Meaning::Distance(_) | Meaning::Nothing => continue,
        };
    }
}

struct Declarer<'a> {
    class: StorageClass,
    link: Link<'a>,
    /// Whether there is a second source for blending. Both then get an index.
    blends_two: bool,
    exports: &'a mut Vec<Export>,
    /// The previous stage's outputs that have an input.
    read: Vec<Value>,
}

/// The part of an element that is declared next.
struct Cursor {
    key: Key,
    location: Option<u32>,
    /// The location that the first part was really given.
    first: Option<u32>,
}

impl Declarer<'_> {
    fn is_output(&self) -> bool {
        self.class == StorageClass::Output
    }

    fn builtin(&self, l: &mut Lowerer, element: &Element, builtin: BuiltIn) -> Port {
        // No pixel shader can read a point's size.
        if builtin == BuiltIn::PointSize
            && (rewrites(l, Rewrite::PlainBuiltIns) || l.stage == Stage::Pixel)
        {
            return Port::Absent;
        }
        if let Some(previous) = self.link.previous
            && (builtin, self.class) == (BuiltIn::Position, StorageClass::Input)
            && !previous.has_position
        {
            previous.report_unwritten(l, element);
        }
        let is_per_vertex = matches!(builtin, BuiltIn::Position | BuiltIn::PointSize);
        let count = element.role.count().filter(|_| is_per_vertex || self.is_output());
        let is_new = builtin::find(l, builtin, self.class).is_none();
        let mut ty = builtin::type_of(&mut l.b.cx.types, builtin);
        if ty == TypeId::UINT && element.ty == TypeId::INT && self.is_output() {
            ty = TypeId::INT;
        }
        if let Some(count) = count {
            ty = l.b.cx.types.array(ty, count);
        }
        let pointer = builtin::declared(l, builtin, self.class, ty);
        let Qualifiers { centroid, sample, precise, .. } = element.qualifiers;
        let is_barycentric =
            matches!(builtin, BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR);
        if is_new {
            if (is_barycentric || builtin == BuiltIn::FragCoord)
                && !rewrites(l, Rewrite::PlainBuiltIns)
            {
                interpolate(l, pointer, Qualifiers { centroid, sample, ..Default::default() })
            } else if builtin == BuiltIn::Position && precise && self.is_output() {
                global_mut(l, pointer).decorations.push(decoration(Kind::Invariant))
            }
            annotate(l, pointer, element);
        } else if is_barycentric {
            error(l, element.loc, "of two `SV_Barycentrics`, exactly one must be `noperspective`");
        }
        // The factors can be declared one by one, as `SV_TessFactor0` and so on.
        let types = &l.b.cx.types;
        let start = element.key.index;
        if matches!(builtin, BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner)
            && start as u64 + types.scalar_count(element.ty) <= types.scalar_count(ty)
        {
            return Port::Floats { pointer, arrayed: false, start };
        }
        Port::Variable { pointer, arrayed: count.is_some() }
    }

    fn located(&mut self, l: &mut Lowerer, element: &mut Element) -> Port {
        let mut cursor = Cursor { key: element.key, location: element.location, first: None };
        let port = self.part(l, element, element.ty, &mut cursor);
        element.location = cursor.first;
        port
    }

    /// Arrays and matrices are split where the target needs it, where a linked stage may take their rows
    /// one by one, and where other variables may lie between those.
    fn part(&mut self, l: &mut Lowerer, element: &Element, ty: TypeId, at: &mut Cursor) -> Port {
        let types = &l.b.cx.types;
        let options = l.b.cx.options;
        let splits = self.link.linked
            || rewrites(l, Rewrite::SplitStageVariables)
            || options.pack_signatures;
        // What inline SPIR-V makes a built-in has no location, and stays whole.
        let splits = splits && at.location.is_some();
        if splits && rows_of(types, ty).1 != ty {
            let count = types.part_count(ty);
            let part = types.part(ty, 0);
            return Port::Rows((0..count).map(|_| self.part(l, element, part, at)).collect_vec());
        }
        let key = at.key;
        let mut location = at.location;
        let width = locations_of(types, ty);
        at.key.index = key.index.wrapping_add(1);
        at.location = location.map(|location| location.saturating_add(width));

        let mut ty = passed_as(l.b.cx, ty);
        let is_widened = element.meaning == Meaning::Target
            && rewrites(l, Rewrite::WholeTargets)
            && ty.is_numeric()
            && ty.columns() < 4;
        if is_widened {
            ty = TypeId::vector(ty.element(), 4);
        }
        let mut source = None;
        let mut component = element.component;
        let is_linked = !self.is_output() && location.is_some();
        if let Some(previous) = self.link.previous.filter(|_| is_linked) {
            let Some(output) = previous.resolve(l, element, key, location, ty, &mut self.read)
            else {
                return Port::Absent;
            };
            source = Some(output);
            location = Some(output.location);
            ty = output.ty;
            component = output.component;
        }
        at.first = at.first.or(location);
        let pointer = self.variable(l, element, ty, location);
        if component != 0 {
            global_mut(l, pointer).decorations.push(Decoration::new(Kind::Component, &[component]));
        }
        self.decorate(l, pointer, element, source);
        if let (Some(location), true) = (location, self.is_output()) {
            let Element { role, loc, .. } = *element;
            let row = key.index.wrapping_sub(element.key.index);
            self.exports.push(Export { key, row, role, location, component, ty, pointer, loc });
        }
        if is_widened {
            return Port::WholeTarget(pointer);
        }
        Port::Variable { pointer, arrayed: element.role.count().is_some() }
    }

    fn variable(
        &self,
        l: &mut Lowerer,
        element: &Element,
        ty: TypeId,
        location: Option<u32>,
    ) -> Value {
        let cx = &mut *l.b.cx;
        let options = cx.options;
        let row = rows_of(&cx.types, ty).1;
        // Hosts that reflect DXC's modules look for these names.
        let own = match element.semantic.as_str() {
            "" => cx.names.text(element.name).to_owned(),
            semantic => semantic.to_ascii_uppercase(),
        };
        let name = [if self.is_output() { "out.var." } else { "in.var." }, &own].concat();
        let ty = element.role.count().map_or(ty, |count| cx.types.array(ty, count));
        let mut global = ir::Global::new(cx.names.intern(&name), ty, self.class, element.loc);
        global.decorations.extend(location.map(|at| Decoration::new(Kind::Location, &[at])));
        if self.blends_two && location == Some(0) {
            let source = location::blend_source(element).map_or(0, |source| source.0);
            global.decorations.push(Decoration::new(Kind::Index, &[source]));
        }
        match if row.is_numeric() { row.element() } else { Scalar::F32 } {
            scalar if scalar.bits() == 64 && cx.target.lacks(Feature::LongStageVariables) => {
                let refusal = cx.target.refusal(Feature::LongStageVariables, scalar.name());
                global.needs.extend(refusal.map(Need::Error));
            }
            scalar if scalar.bits() == 64 && element.meaning == Meaning::Target => {
                error(l, element.loc, "a render target cannot have 64-bit channels")
            }
            _ => {}
        }
        let pointer = l.b.add_global(global);
        // Declaring a `sample` input is enough to run the shader for each sample.
        if self.is_output() || options.preserve_interface || element.qualifiers.sample {
            keep(l, pointer);
        }
        pointer
    }

    fn decorate(&self, l: &mut Lowerer, pointer: Value, element: &Element, source: Option<Export>) {
        let row = rows_of(&l.b.cx.types, element.ty).1;
        let must_match = rewrites(l, Rewrite::MatchingInterpolation);
        let mut qualifiers = element.qualifiers;
        qualifiers.flat |= row.is_numeric() && !matches!(row.element(), Scalar::F16 | Scalar::F32);
        // Vulkan goes by the pixel shader alone.
        let is_pixel_input = l.stage == Stage::Pixel && !self.is_output();
        let feeds_pixels = matches!(l.stage, Stage::Vertex | Stage::Mesh) && self.is_output();
        if is_pixel_input || (must_match && feeds_pixels) {
            interpolate(l, pointer, qualifiers);
        }
        if is_pixel_input
            && element.qualifiers.flat
            && !matches!(source, Some(Export { role: Role::Primitive(_), .. }))
        {
            let is_own = element.annotations.is_some_and(|it| it.has(&Attribute::NoInterpolation));
            let is_float = row.is_numeric() && row.element() == Scalar::F32;
            l.entry.uninterpolated.push(Uninterpolated {
                entry: l.b.module.entries.len(),
                global: global_id(l, pointer).0,
                inherited: is_float && !is_own,
            });
        }
        if let Some(output) = source.filter(|_| must_match) {
            let rows = self.link.previous.iter().flat_map(|previous| &previous.rows);
            let place = |row: &Export| (row.location, row.component);
            for row in rows.filter(|row| place(row) == place(&output)) {
                interpolate(l, row.pointer, qualifiers);
            }
        }
        if let Some(Export { role: Role::Primitive(_), .. }) = source {
            let capability = super::mesh::capability(l.b.cx.options);
            let global = global_mut(l, pointer);
            global.decorations.push(decoration(Kind::PerPrimitiveEXT));
            global.needs.push(Need::Capability(capability));
        }
        match element.role {
            Role::Patch => global_mut(l, pointer).decorations.push(decoration(Kind::Patch)),
            Role::Stream(stream @ 1..) => {
                global_mut(l, pointer).decorations.push(Decoration::new(Kind::Stream, &[stream]))
            }
            _ => {}
        }
        annotate(l, pointer, element);
    }
}

/// Replaces the decorations that say how a variable is interpolated.
fn interpolate(l: &mut Lowerer, pointer: Value, how: Qualifiers) {
    let smooth = !how.flat;
    let wanted = [
        (Kind::Flat, how.flat),
        (Kind::NoPerspective, smooth && how.no_perspective),
        (Kind::Centroid, smooth && how.centroid && !how.sample),
        (Kind::Sample, smooth && how.sample),
    ];
    let global = global_mut(l, pointer);
    for (kind, is_wanted) in wanted {
        global.decorations.retain(|it| !it.is(kind));
        global.decorations.extend(is_wanted.then(|| decoration(kind)));
    }
    if smooth && how.sample {
        global.needs.push(Need::Capability(Capability::SampleRateShading));
    }
}

/// Adds what built-ins and other variables have alike.
fn annotate(l: &mut Lowerer, pointer: Value, element: &Element) {
    let mut decorations = Vec::new();
    let mut needs = Vec::new();
    if let Some(annotations) = element.annotations {
        decorations = l.inline_decorations(annotations);
        // These have been assigned, since each row needs its own.
        const PLACES: [u32; 2] = [Kind::Location as u32, Kind::Component as u32];
        decorations
            .retain(|it| !matches!(it, Decoration::Literals(kind, _) if PLACES.contains(kind)));
        needs = l.inline_needs(annotations);
        // On a result, these are the function's own.
        needs.retain(|need| !matches!(need, Need::Mode(..)));
    }
    if let Role::Primitive(_) = element.role {
        decorations.push(decoration(Kind::PerPrimitiveEXT));
    }
    if l.b.cx.options.reflect
        && !rewrites(l, Rewrite::NoToolDecorations)
        && !element.semantic.is_empty()
    {
        let semantic = l.b.cx.names.intern(&element.semantic);
        decorations.push(Decoration::Strings(Kind::UserSemantic as u32, vec![semantic]));
        needs.push(Need::Extension("SPV_GOOGLE_hlsl_functionality1".into()));
    }
    add_to_global(l, pointer, decorations, needs);
}

/// A `bool` passes between stages as a `uint`, and for some targets a 16-bit number as a 32-bit one.
fn passed_as(cx: &mut Context, ty: TypeId) -> TypeId {
    match cx.types.get(ty) {
        Type::Array(element, length) => {
            let element = passed_as(cx, element);
            cx.types.array(element, length)
        }
        _ if !ty.is_numeric() => ty,
        _ => {
            ty.with_element(match (ty.element(), cx.target.rewrites(Rewrite::WideStageVariables)) {
                (Scalar::Bool, _) | (Scalar::U16, true) => Scalar::U32,
                (Scalar::I16, true) => Scalar::I32,
                (Scalar::F16, true) => Scalar::F32,
                (other, _) => other,
            })
        }
    }
}
