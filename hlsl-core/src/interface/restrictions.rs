//! What a host could not bind: two resources in one place, and the kinds that wgpu lacks.

use super::Declared;
use super::model::Count;
use crate::base::hash::{FastMap, FastSet};
use crate::base::options::Slot;
use crate::base::report::Warning;
use crate::context::Context;
use crate::ir::{Module, Resource, ResourceClass};
use crate::types::{Access, Dimension, ObjectKind};

const COLLISION: Warning = Warning { name: "binding-collision", shared_with_dxc: false };

pub fn check(cx: &mut Context, module: &Module, declared: &Declared) {
    for entry in &module.entries {
        one_block(cx, module, &entry.resources, ResourceClass::PushConstant, "push constant block");
        one_block(cx, module, &entry.resources, ResourceClass::ShaderRecord, "shader record");
    }
    // A library's entry points need not share a pipeline.
    if cx.options.library {
        module.entries.iter().for_each(|entry| collisions(cx, module, declared, &entry.resources));
    } else {
        let mut all: Vec<u32> = (0..module.resources.len() as u32).collect();
        all.retain(|&it| module.resources[it as usize].usage.live);
        collisions(cx, module, declared, &all);
    }
    if cx.options.for_wgpu() {
        for (index, resource) in (0..).zip(&module.resources).filter(|it| it.1.usage.live) {
            let is_heap = declared.heaps.contains(&index);
            let what =
                if is_heap { Some("descriptor heaps") } else { refused_by_wgpu(cx, resource) };
            if let Some(what) = what {
                cx.reporter.error(resource.loc, format!("wgpu does not support {what}"));
            }
        }
    }
}

fn one_block(cx: &mut Context, module: &Module, live: &[u32], class: ResourceClass, what: &str) {
    let mut blocks =
        live.iter().map(|&it| &module.resources[it as usize]).filter(|it| it.class == class);
    if let (Some(first), Some(second)) = (blocks.next(), blocks.next()) {
        let message = format!("an entry point can use only one {what}");
        cx.reporter.error(second.loc, message).note(first.loc, "it also uses this one");
    }
}

fn kind_of(cx: &Context, resource: &Resource) -> Option<ObjectKind> {
    cx.types.as_object(resource.ty).map(|object| object.kind)
}

fn collisions(cx: &mut Context, module: &Module, declared: &Declared, live: &[u32]) {
    // The first sampler, the first texture and the first of anything else on each binding.
    let mut seen: FastMap<(u32, u32), [Option<(&Resource, bool)>; 3]> = FastMap::default();
    let mut aliases = FastSet::default();
    for declaration in declared.declarations.iter().filter(|it| it.binding.is_some()) {
        // Unbounded arrays that name one binding are how bindless shaders alias it.
        let first = declaration.parts[0].0;
        aliases
            .extend((module.resources[first as usize].count == Count::Unbounded).then_some(first));
    }
    aliases.extend(declared.heaps.iter().copied());
    for &index in live.iter().filter(|it| !aliases.contains(it)) {
        let resource = &module.resources[index as usize];
        if resource.class != ResourceClass::Descriptor {
            continue;
        }
        let class = match kind_of(cx, resource) {
            Some(ObjectKind::Sampler | ObjectKind::ComparisonSampler) => 0,
            Some(ObjectKind::Image(shape)) if shape.access == Access::Read => {
                if matches!(shape.dimension, Dimension::Buffer | Dimension::Subpass) {
                    2
                } else {
                    1
                }
            }
            _ => 2,
        };
        let counter = resource.counter_slot.filter(|_| resource.usage.counter);
        for (slot, is_counter) in [(Some(resource.slot), false), (counter, true)] {
            let Some(slot) = slot else { continue };
            let others = seen.entry((slot.set, slot.binding)).or_default();
            // A texture and a sampler are one combined image sampler, and twins are one resource.
            let clashes = |(at, other): (usize, &Option<_>)| {
                other.filter(|other: &(&Resource, bool)| {
                    at + class != 1 && (other.0.name, other.1) != (resource.name, is_counter)
                })
            };
            match others.iter().enumerate().find_map(clashes) {
                Some(other) => report_collision(cx, slot, other, (resource, is_counter)),
                None => others[class] = Some((resource, is_counter)),
            }
        }
    }
}

fn report_collision(
    cx: &mut Context,
    slot: Slot,
    first: (&Resource, bool),
    second: (&Resource, bool),
) {
    let [a, b] = [first, second].map(|(resource, is_counter)| {
        format!("`{}{}`", cx.names.text(resource.name), if is_counter { "@count" } else { "" })
    });
    let message = format!("{a} and {b} are both at set {}, binding {}", slot.set, slot.binding);
    let report = match cx.options.deny_binding_collisions {
        true => cx.reporter.error(second.0.loc, message),
        false => cx.reporter.warning(COLLISION, second.0.loc, message),
    };
    report.note(first.0.loc, format!("{a} is declared here")).help(
        "Vulkan has one range of numbers for b, t, s and u registers: renumber one, give it \
         `[[vk::binding(n)]]`, or use `bindings = auto` or `-fvk-t-shift` and its kin",
    );
}

fn refused_by_wgpu(cx: &Context, resource: &Resource) -> Option<&'static str> {
    Some(match kind_of(cx, resource)? {
        _ if resource.class == ResourceClass::ShaderRecord => "shader records",
        ObjectKind::AccelerationStructure => "acceleration structures in SPIR-V",
        ObjectKind::Buffer(..) if resource.count != Count::One => "arrays of buffers",
        ObjectKind::Buffer(_, Access::RasterizerOrdered) => "rasterizer-ordered views",
        ObjectKind::Image(shape) => match shape.dimension {
            _ if shape.access == Access::RasterizerOrdered => "rasterizer-ordered views",
            _ if shape.combined => "combined image samplers",
            Dimension::Buffer => "`Buffer` and `RWBuffer`; use a structured buffer",
            Dimension::Subpass => "subpass inputs",
            Dimension::D1 if shape.arrayed => "arrays of one-dimensional textures",
            _ if shape.multisampled && shape.arrayed => "arrays of multisampled textures",
            _ if shape.multisampled && shape.access.writable() => "multisampled storage images",
            _ if shape.access.writable() && resource.format == spirv::ImageFormat::Unknown => {
                "a storage image without a format"
            }
            _ => return None,
        },
        _ => return None,
    })
}
