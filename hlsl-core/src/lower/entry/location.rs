//! Numbers the elements that have locations, as DXC does.

use spirv::Decoration as Kind;

use super::semantic::Meaning;
use super::signature::{Element, LOCATIONS, Signature, locations_of, rows_of};
use super::{error, warn};
use crate::base::lists::sort_by_key;
use crate::base::options::Stage;
use crate::base::source::Loc;
use crate::hir::Attribute;
use crate::lower::Lowerer;
use crate::target::Feature;
use crate::types::{TypeId, Types};

/// How many 32-bit components a location has.
const COMPONENTS: u32 = 4;

/// The locations that one element takes.
struct Claim {
    first: u32,
    end: u32,
    /// A bit for each component.
    components: u32,
    /// The blend source, of which each has locations of its own.
    source: u32,
    loc: Loc,
}

pub fn assign(l: &mut Lowerer, signature: &mut Signature) {
    let mut claims = Vec::new();
    let mut implicit = Vec::new();
    let mut explicit = None;
    let mut next = 0;
    let is_output = signature.is_output;
    for (at, element) in signature.elements.iter_mut().enumerate() {
        next = element.location.take().unwrap_or(next);
        if !element.meaning.has_location() || element.decoration(Kind::BuiltIn).is_some() {
            continue;
        }
        element.component = element.decoration(Kind::Component).unwrap_or(0);
        if element.is_placed {
            explicit = explicit.or(Some(element.loc));
            element.location = Some(next);
            next = next.saturating_add(locations_of(&l.b.cx.types, element.ty));
        } else if element.meaning == Meaning::Target {
            element.location = Some(element.key.index);
        }
        check_blend_source(l, element, is_output);
        match element.location {
            Some(first) => claim(l, element, first, is_output, &mut claims),
            None => implicit.push(at),
        }
    }
    if let (Some(other), Some(&at)) = (explicit, implicit.first()) {
        let element = &signature.elements[at];
        let message = format!("{} has no `vk::location`, unlike others", element.label(l.b.cx));
        l.b.cx.reporter.warning(super::LENIENT, element.loc, message).note(other, "such as this");
    }
    // The hull shader's outputs come from two functions, and the domain shader may take them in
    // either order.
    let between_tessellation_stages =
        l.stage == if is_output { Stage::Hull } else { Stage::Domain };
    if between_tessellation_stages || l.b.cx.options.alphabetical_locations {
        sort_by_key(&mut implicit, |&at| signature.elements[at].semantic.as_str());
    }
    sort_by_key(&mut claims, |claim| claim.first);
    fill_gaps(l, signature, &implicit, &claims);
}

/// Gives each of the `implicit` elements the next free locations, or under `-pack-optimized` the
/// first free components.
fn fill_gaps(l: &mut Lowerer, signature: &mut Signature, implicit: &[usize], claims: &[Claim]) {
    let faces_host = l.stage == if signature.is_output { Stage::Pixel } else { Stage::Vertex };
    let packs = l.b.cx.options.pack_signatures;
    // By location: the first component that is still free.
    let mut used: Vec<u32> = Vec::new();
    for &at in implicit {
        let element = &mut signature.elements[at];
        let width = locations_of(&l.b.cx.types, element.ty) as usize;
        let (size, align) = components_of(&l.b.cx.types, element.ty);
        let may_share = packs && element.component == 0;
        let shared =
            used.windows(width).enumerate().take_while(|_| may_share).find_map(|(at, run)| {
                let component = run.iter().max()?.next_multiple_of(align);
                (component + size <= COMPONENTS).then_some((at, component))
            });
        if shared.is_some() && faces_host {
            let message = format!("`-pack-optimized` would pack {}", element.label(l.b.cx));
            let report = l.b.cx.reporter.error(element.loc, message + ", which the host binds");
            report.help("give each vertex input and render target a `[[vk::location(n)]]`");
        }
        let (first, component) = shared.unwrap_or_else(|| {
            let mut first = used.len();
            for claim in claims {
                if (claim.first as usize) < first + width && first < claim.end as usize {
                    first = claim.end as usize;
                }
            }
            used.resize(first + width, COMPONENTS);
            (first, element.component)
        });
        used[first..first + width].fill(component.saturating_add(size).min(COMPONENTS));
        element.location = Some(first as u32);
        element.component = component;
    }
}

/// How many components of each of its locations a type takes, and their alignment.
fn components_of(types: &Types, ty: TypeId) -> (u32, u32) {
    let row = rows_of(types, ty).1;
    if !row.is_numeric() {
        return (COMPONENTS, 1);
    }
    let each = row.element().bits().div_ceil(32);
    ((each * row.columns()).min(COMPONENTS), each)
}

fn claim(l: &mut Lowerer, element: &Element, first: u32, is_output: bool, claims: &mut Vec<Claim>) {
    let types = &l.b.cx.types;
    let reporter = &mut l.b.cx.reporter;
    let direction = if is_output { "output" } else { "input" };
    let given = element.attribute(|it| matches!(it, Attribute::Location(_)).then_some(()));
    let loc = given.map_or(element.loc, |given| given.1);
    let end = first.saturating_add(locations_of(types, element.ty));
    let (size, align) = components_of(types, element.ty);
    let component = element.component;
    if end > LOCATIONS {
        let message = format!("{direction} location {first} is past the limit of {LOCATIONS}");
        return error(l, loc, message);
    } else if component > COMPONENTS - size || !component.is_multiple_of(align) {
        return error(l, loc, format!("this cannot start at component {component} of a location"));
    }
    let components = ((1 << size) - 1) << component;
    let source = blend_source(element).map_or(0, |source| source.0);
    let overlaps = |it: &&Claim| {
        it.source == source && it.components & components != 0 && it.first < end && first < it.end
    };
    if let Some(other) = claims.iter().find(overlaps) {
        let message = format!("{direction} location {} is used twice", first.max(other.first));
        reporter.error(loc, message).note(other.loc, "it is first used here");
    }
    if element.meaning == Meaning::Target && end > 8 {
        warn(l, loc, "Direct3D has only eight render targets");
    }
    claims.push(Claim { first, end, components, source, loc });
}

fn check_blend_source(l: &mut Lowerer, element: &Element, is_output: bool) {
    let Some((source, loc)) = blend_source(element) else { return };
    if l.stage != Stage::Pixel || !is_output {
        error(l, loc, "`vk::index` is only for the outputs of a pixel shader");
    } else if source > 1 || element.location != Some(0) {
        error(l, loc, "dual-source blending takes location 0, and index 0 or 1");
    }
}

/// Whether there is a second source for blending.
pub fn blends_two_sources(l: &mut Lowerer, signature: &Signature) -> bool {
    let is_second = |element: &&Element| matches!(blend_source(element), Some((1, _)));
    let Some(second) = signature.elements.iter().find(is_second) else { return false };
    let mut targets = signature.elements.iter().filter(|element| element.meaning.has_location());
    let is_source = |element: &Element| element.location == Some(0) && element.ty == second.ty;
    let is_pair = targets.clone().count() == 2 && targets.all(is_source);
    if !(is_pair && (second.ty.is_scalar() || second.ty.is_vector())) {
        super::require(l, Feature::FreeDualSources, second.loc);
    }
    true
}

pub fn blend_source(element: &Element) -> Option<(u32, Loc)> {
    element.attribute(|attribute| match attribute {
        Attribute::Index(index) => Some(*index),
        _ => None,
    })
}
