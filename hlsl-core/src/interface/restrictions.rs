//! What a host could not bind: two resources in one place, formats that do not fit, and the kinds
//! that the target lacks.

use spirv::{ImageFormat, StorageClass};

use super::Declared;
use super::twins::Twins;
use crate::base::hash::{FastMap, FastSet};
use crate::base::lists::{CollectVec, sort};
use crate::base::options::{Slot, Stage};
use crate::base::report::Warning;
use crate::context::Context;
use crate::ir::{Module, Resource, ResourceClass};
use crate::model::{Count, FormatInfo, FormatKind};
use crate::target::Feature;
use crate::types::{Access, BufferKind, Dimension, Norm, Object, ObjectKind};

const COLLISION: Warning = Warning { name: "binding-collision", shared_with_dxc: false };

pub fn check(cx: &mut Context, module: &Module, declared: &Declared, twins: &Twins) {
    for entry in &module.entries {
        one_block(cx, module, &entry.resources, ResourceClass::PushConstant, "push constant block");
        one_block(cx, module, &entry.resources, ResourceClass::ShaderRecord, "shader record");
        let mut used = entry.resources.iter().map(|&it| &module.resources[it as usize]);
        if let Some(record) = used.find(|it| it.class == ResourceClass::ShaderRecord)
            && entry.stage < Stage::RayGeneration
        {
            cx.reporter.error(record.loc, "only a ray-tracing shader has a shader record");
        }
        let mut globals = entry.globals.iter().map(|&it| &module[it]);
        if !matches!(entry.stage, Stage::Compute | Stage::Mesh | Stage::Amplification)
            && let Some(shared) = globals.find(|it| it.class == StorageClass::Workgroup)
        {
            let message = "only compute, mesh and amplification shaders have `groupshared` memory";
            cx.reporter.error(shared.loc, message).note(entry.loc, "this entry point uses it");
        }
    }
    module.resources.iter().filter(|it| it.is_emitted()).for_each(|it| image_format(cx, it));
    // Unbounded arrays that name one binding are how bindless shaders alias it.
    let placed = declared.declarations.iter().filter(|it| it.binding.is_some());
    let is_unbounded = |&it: &u32| module.resources[it as usize].count == Count::Unbounded;
    let mut aliases: FastSet<u32> = placed.map(|it| it.parts[0].0).filter(is_unbounded).collect();
    aliases.extend(declared.heaps.iter().copied());
    // A library's entry points need not share a pipeline.
    for pipeline in module.entries.chunks(if cx.options.library { 1 } else { usize::MAX }) {
        let live = pipeline.iter().flat_map(|entry| &entry.resources);
        let mut live = live.map(|&it| twins.original_of[it as usize]).collect_vec();
        sort(&mut live);
        live.dedup();
        collisions(cx, module, &live, &aliases);
    }
    for (index, resource) in (0..).zip(&module.resources).filter(|it| it.1.usage.live) {
        let features = features_of(cx, resource, declared.heaps.contains(&index));
        if let Some(&feature) = features.iter().find(|&&feature| cx.target.lacks(feature)) {
            refuse(cx, resource, feature);
        } else if resource.slot.set > cx.target.limits.last_set {
            let last = cx.target.limits.last_set;
            let why = format!("does not support a set or register space above {last}");
            cx.reporter.error(resource.loc, cx.target.says(&why));
        }
    }
}

fn image_format(cx: &mut Context, resource: &Resource) {
    let Some(object) = cx.types.as_object(resource.ty) else { return };
    use ImageFormat::{R32f, R32i, R32ui, R64i, R64ui};
    if resource.usage.atomic && !matches!(resource.format, R32f | R32i | R32ui | R64i | R64ui) {
        let report = cx.reporter.error(resource.loc, "atomic operations need another image format");
        report.help("give it `[[vk::image_format]]` with r32ui, r32i, r32f, r64ui or r64i");
    }
    if resource.format == ImageFormat::Unknown {
        return;
    }
    let info = FormatInfo::of(resource.format);
    let texel = cx.types.texel_scalar(object.element);
    let fits = match info.kind {
        // Only an access must have the format's sign.
        FormatKind::Sint => texel.is_integer() && (texel.is_signed() || !resource.usage.live),
        FormatKind::Uint => texel.is_integer() && (!texel.is_signed() || !resource.usage.live),
        _ => !texel.is_integer(),
    };
    if !fits || (info.bits == 64) != (texel.bits() == 64) {
        let format = info.hlsl;
        let element = cx.type_name(object.element);
        cx.reporter
            .error(resource.loc, format!("the format `{format}` cannot hold `{element}` texels"));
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

#[derive(Clone, Copy)]
struct Occupant<'a> {
    resource: &'a Resource,
    is_counter: bool,
    /// Whether it may share its binding with others that may.
    is_alias: bool,
}

fn collisions(cx: &mut Context, module: &Module, live: &[usize], aliases: &FastSet<u32>) {
    // The first sampler, the first texture and the first of anything else on each binding.
    let mut seen: FastMap<(u32, u32), [Option<Occupant>; 3]> = FastMap::default();
    for &index in live {
        let resource = &module.resources[index];
        if resource.class != ResourceClass::Descriptor {
            continue;
        }
        let class = match cx.types.as_object(resource.ty).map(|object| object.kind) {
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
            let others = seen.get_or_default((slot.set, slot.binding));
            // A texture and a sampler are one combined image sampler.
            let rivals = (0..3).filter(|other| other + class != 1);
            let new =
                Occupant { resource, is_counter, is_alias: aliases.contains(&(index as u32)) };
            match rivals.filter_map(|other| others[other]).find(|it| !(it.is_alias && new.is_alias))
            {
                Some(other) => report_collision(cx, slot, other, new),
                None => others[class] = Some(new),
            }
        }
    }
}

fn report_collision(cx: &mut Context, slot: Slot, first: Occupant, second: Occupant) {
    let [a, b] = [first, second].map(|Occupant { resource, is_counter, .. }| {
        format!("`{}{}`", cx.names.text(resource.name), if is_counter { "@count" } else { "" })
    });
    let message = format!("{a} and {b} are both at set {}, binding {}", slot.set, slot.binding);
    let report = match cx.options.deny_binding_collisions {
        true => cx.reporter.error(second.resource.loc, message),
        false => cx.reporter.warning(COLLISION, second.resource.loc, message),
    };
    report.note(first.resource.loc, format!("{a} is declared here")).help(
        "Vulkan has one range of numbers for b, t, s and u registers: renumber one, give it \
         `[[vk::binding(n)]]`, or use `bindings = auto` or `-fvk-t-shift` and its kin",
    );
}

/// Whether a typed buffer says that its memory has other bytes than its elements.
fn converts(cx: &Context, resource: &Resource, buffer: Object) -> bool {
    let info = FormatInfo::of(resource.format);
    let element = cx.types.machine(buffer.element);
    let is_plain = element.is_numeric()
        && (info.channels, info.bits) == (element.components(), element.element().bits())
        && !matches!(info.kind, FormatKind::Unorm | FormatKind::Snorm);
    buffer.norm != Norm::None || (resource.format != ImageFormat::Unknown && !is_plain)
}

fn refuse(cx: &mut Context, resource: &Resource, feature: Feature) {
    let Some(message) = cx.target.refusal(feature, "") else { return };
    let report = cx.reporter.error(resource.loc, message);
    let arrays = [
        Feature::BufferArrays,
        Feature::ConstantBufferArrays,
        Feature::StorageImageArrays,
        Feature::HandleArrays,
    ];
    if arrays.contains(&feature) && matches!(resource.count, Count::Array(_)) {
        report.help("`-fspv-flatten-resource-arrays` gives each element a binding of its own");
    }
}

/// What a resource asks of the target, the most telling first.
fn features_of(cx: &Context, resource: &Resource, is_heap: bool) -> Vec<Feature> {
    let Some(object) = cx.types.as_object(resource.ty) else { return Vec::new() };
    let is_array = resource.count != Count::One;
    let mut all = Vec::new();
    let mut add = |features: &[(bool, Feature)]| {
        for &(_, feature) in features.iter().filter(|it| it.0) {
            all.push(feature);
        }
    };
    add(&[(is_heap, Feature::DescriptorHeaps)]);
    match object.kind {
        ObjectKind::AccelerationStructure => add(&[(true, Feature::AccelerationStructures)]),
        ObjectKind::Buffer(kind, access) => add(&[
            (kind == BufferKind::Typed && converts(cx, resource, object), Feature::BufferFormats),
            (is_array && kind == BufferKind::Constant, Feature::ConstantBufferArrays),
            (is_array, Feature::BufferArrays),
            (access == Access::RasterizerOrdered, Feature::OrderedViews),
        ]),
        ObjectKind::Image(shape) => {
            let is_storage = shape.access.writable();
            add(&[
                (shape.access == Access::RasterizerOrdered, Feature::OrderedViews),
                (shape.combined, Feature::CombinedSamplerTypes),
                (shape.dimension == Dimension::Subpass, Feature::SubpassInputs),
                (shape.dimension == Dimension::D1 && shape.arrayed, Feature::LayeredLinearTextures),
                (shape.multisampled && shape.arrayed, Feature::LayeredMultisampling),
                (shape.multisampled && is_storage, Feature::MultisampledStorage),
                (is_storage && is_array, Feature::StorageImageArrays),
                (resource.is_coherent(), Feature::CoherentImages),
                (cx.types.texel_scalar(object.element).bits() == 64, Feature::LongTexels),
                (is_storage && resource.format == ImageFormat::Unknown, Feature::FormatlessImages),
            ])
        }
        _ => {}
    }
    add(&[(is_array, Feature::HandleArrays)]);
    all
}
