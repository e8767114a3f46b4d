//! Numbers the elements that have locations, as DXC does.

use super::semantic::{Meaning, is_decorated_builtin};
use super::signature::{Element, Signature, locations_of};
use super::{error, warn};
use crate::base::options::Stage;
use crate::hir::Attribute;
use crate::lower::Lowerer;

/// The locations that one element takes.
struct Claim {
    first: u32,
    end: u32,
    /// The blend source, of which each has locations of its own.
    source: u32,
    element: usize,
}

pub fn assign(l: &mut Lowerer, signature: &mut Signature) {
    let (mut claims, mut implicit) = (Vec::new(), Vec::new());
    let mut explicit = None;
    for at in 0..signature.elements.len() {
        let element = &mut signature.elements[at];
        if !element.meaning.has_location() || is_placed_by_hand(element) {
            continue;
        }
        explicit = explicit.or(element.location.map(|_| element.loc));
        if element.meaning == Meaning::Target {
            element.location.get_or_insert(element.key.index);
        }
        match element.location {
            Some(first) => claim(l, signature, at, first, &mut claims),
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
        l.stage == if signature.is_output { Stage::Hull } else { Stage::Domain };
    if between_tessellation_stages || l.b.cx.options.alphabetical_locations {
        implicit.sort_by_key(|&at| signature.elements[at].semantic.as_str());
    }
    claims.sort_by_key(|claim| claim.first);
    let mut next = 0u32;
    for at in implicit {
        let width = locations_of(&l.b.cx.types, signature.elements[at].ty);
        for claim in &claims {
            if claim.first < next.saturating_add(width) && next < claim.end {
                next = claim.end;
            }
        }
        signature.elements[at].location = Some(next);
        next = next.saturating_add(width);
    }
}

/// Whether inline SPIR-V gives it a location, or makes it a built-in.
fn is_placed_by_hand(element: &Element) -> bool {
    const LOCATION: u32 = spirv::Decoration::Location as u32;
    let placed = |it: &Attribute| matches!(it, Attribute::ExtDecorate(LOCATION, _)).then_some(());
    element.attribute(placed).is_some() || is_decorated_builtin(element)
}

fn claim(l: &mut Lowerer, signature: &Signature, at: usize, first: u32, claims: &mut Vec<Claim>) {
    let element = &signature.elements[at];
    let source = blend_source(element);
    if let Some((source, loc)) = source {
        if l.stage != Stage::Pixel || !signature.is_output {
            error(l, loc, "`vk::index` is only for the outputs of a pixel shader");
        } else if source > 1 || first != 0 {
            error(l, loc, "dual-source blending takes location 0, and index 0 or 1");
        }
    }
    let source = source.map_or(0, |source| source.0);
    let end = first.saturating_add(locations_of(&l.b.cx.types, element.ty));
    let overlaps =
        |other: &&Claim| other.source == source && other.first < end && first < other.end;
    if let Some(other) = claims.iter().find(overlaps).filter(|_| !has_component(element)) {
        let (direction, location) = (signature.direction(), first.max(other.first));
        let other = signature.elements[other.element].loc;
        l.b.cx
            .reporter
            .error(element.loc, format!("{direction} location {location} is used twice"))
            .note(other, "it is first used here");
    }
    if element.meaning == Meaning::Target && end > 8 {
        warn(l, element.loc, "Direct3D has only eight render targets");
    }
    claims.push(Claim { first, end, source, element: at });
}

/// Whether there is a second source for blending.
pub fn blends_two_sources(l: &mut Lowerer, signature: &Signature) -> bool {
    let is_second = |element: &&Element| matches!(blend_source(element), Some((1, _)));
    let Some(second) = signature.elements.iter().find(is_second) else { return false };
    let mut targets = signature.elements.iter().filter(|element| element.meaning.has_location());
    let is_source = |element: &Element| element.location == Some(0) && element.ty == second.ty;
    let is_pair = targets.clone().count() == 2 && targets.all(is_source);
    if l.b.cx.options.for_wgpu() && !(is_pair && (second.ty.is_scalar() || second.ty.is_vector())) {
        error(l, second.loc, "wgpu blends exactly two sources of one type, and no other target");
    }
    true
}

pub fn blend_source(element: &Element) -> Option<(u32, crate::base::source::Loc)> {
    element.attribute(|attribute| match attribute {
        Attribute::Index(index) => Some(*index),
        _ => None,
    })
}

/// Such elements share a location on purpose.
fn has_component(element: &Element) -> bool {
    const COMPONENT: u32 = spirv::Decoration::Component as u32;
    element
        .attribute(|it| matches!(it, Attribute::ExtDecorate(COMPONENT, _)).then_some(()))
        .is_some()
}
