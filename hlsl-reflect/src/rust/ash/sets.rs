//! One struct for each descriptor set, with a typed field for each binding.

use hlsl_core::Stage;
use hlsl_core::reflection::{Count, ResourceKind};

use super::super::Module;
use super::super::bindings::{Descriptor, image_kind, shared_binding_error};
use super::super::code::{Code, emit};
use super::super::names::{Scope, quoted, unraw};
use super::stage_flags;
use crate::Error;

/// One binding of a set layout.
#[derive(Clone)]
struct Slot {
    doc: String,
    ident: String,
    binding: u32,
    /// A constant of `vk::DescriptorType`.
    descriptor_type: &'static str,
    /// The marker in `include_hlsl::kind`.
    kind: String,
    count: Count,
    /// The number of descriptors, or the parameter that gives it.
    count_expression: String,
    stages: Vec<Stage>,
}

pub(super) fn write(
    code: &mut Code,
    module: &Module,
    sets: &[Vec<&Descriptor>],
) -> Result<(), Error> {
    let mut all = Vec::new();
    for (index, descriptors) in sets.iter().enumerate() {
        let slots = slots(module, descriptors)?;
        write_set(code, module, index, &slots);
        all.extend(slots);
    }
    write_pool_sizes(code, "one of each set", &all);
    Ok(())
}

fn slots(module: &Module, descriptors: &[&Descriptor]) -> Result<Vec<Slot>, Error> {
    let idents: Vec<&str> = descriptors.iter().map(|descriptor| unraw(&descriptor.ident)).collect();
    let mut scope = Scope::reserving(&idents);
    let mut slots = Vec::new();
    for sharing in descriptors.chunk_by(|a, b| a.resource.binding == b.resource.binding) {
        let mut slot = Slot::new(module, sharing[0]);
        for other in &sharing[1..] {
            slot = (slot.share(Slot::new(module, other)))
                .ok_or_else(|| shared_binding_error(sharing[0].resource, other.resource))?;
        }
        slots.push(slot);
        for descriptor in sharing {
            let Some(binding) = descriptor.resource.counter_binding else { continue };
            let name = quoted(&descriptor.resource.name);
            slots.push(Slot {
                doc: format!("/// The counter of {name}: binding {binding}."),
                ident: scope.claim(&format!("{}_counter", unraw(&descriptor.ident))),
                binding,
                descriptor_type: "STORAGE_BUFFER",
                kind: "Counter".to_owned(),
                ..Slot::new(module, descriptor)
            });
        }
    }
    Ok(slots)
}

impl Slot {
    fn new(module: &Module, descriptor: &Descriptor) -> Slot {
        let resource = descriptor.resource;
        let element = descriptor.element_type(&module.names);
        let (uniform, storage) = (format!("Uniform<{element}>"), format!("Storage<{element}>"));
        let (descriptor_type, kind) = match &resource.kind {
            ResourceKind::Buffer(_) => match (descriptor.is_uniform(), descriptor.dynamic_offset) {
                (true, false) => ("UNIFORM_BUFFER", &*uniform),
                (true, true) => ("UNIFORM_BUFFER_DYNAMIC", &*uniform),
                (false, false) => ("STORAGE_BUFFER", &*storage),
                (false, true) => ("STORAGE_BUFFER_DYNAMIC", &*storage),
            },
            ResourceKind::Image(image) => match image_kind(image) {
                kind @ "InputAttachment" => ("INPUT_ATTACHMENT", kind),
                kind @ "StorageTexelBuffer" => ("STORAGE_TEXEL_BUFFER", kind),
                kind @ "TexelBuffer" => ("UNIFORM_TEXEL_BUFFER", kind),
                kind @ "StorageImage" => ("STORAGE_IMAGE", kind),
                kind @ "CombinedImageSampler" => ("COMBINED_IMAGE_SAMPLER", kind),
                kind => ("SAMPLED_IMAGE", kind),
            },
            ResourceKind::AccelerationStructure => (ACCELERATION_STRUCTURE, ""),
            _ => ("SAMPLER", "Sampler"),
        };
        let fixed = if let Count::Array(count) = resource.count { count } else { 1 };
        Slot {
            doc: descriptor.doc(),
            ident: descriptor.ident.clone(),
            binding: resource.binding,
            descriptor_type,
            kind: kind.to_owned(),
            count: resource.count,
            count_expression: descriptor.count_parameter().unwrap_or(fixed.to_string()),
            stages: resource.stages.clone(),
        }
    }

    /// The one descriptor that serves both, if Vulkan has one. It is named after the image, and
    /// is as long as the longer.
    fn share(self, other: Slot) -> Option<Slot> {
        let is_image = |slot: &Slot| matches!(&*slot.kind, "Texture" | "CombinedImageSampler");
        let (mut kept, other) =
            if is_image(&other) && !is_image(&self) { (other, self) } else { (self, other) };
        if kept.descriptor_type != other.descriptor_type {
            if !is_image(&kept) || !(is_image(&other) || other.kind == "Sampler") {
                return None;
            }
            kept.descriptor_type = "COMBINED_IMAGE_SAMPLER";
            kept.kind = "CombinedImageSampler".to_owned();
        }
        let length = |count| match count {
            Count::Unbounded => u32::MAX,
            Count::Array(count) => count,
            _ => 1,
        };
        if length(other.count) > length(kept.count) {
            (kept.count, kept.count_expression) = (other.count, other.count_expression);
        }
        kept.stages.extend(other.stages);
        kept.stages.sort_unstable();
        kept.stages.dedup();
        Some(kept)
    }

    /// ash's type for one descriptor, and the setter of `WriteDescriptorSet` that takes it.
    fn info(&self) -> (&'static str, &'static str) {
        match self.descriptor_type {
            name if name.ends_with("TEXEL_BUFFER") => ("vk::BufferView", "texel_buffer_view"),
            name if name.contains("BUFFER") => ("vk::DescriptorBufferInfo", "buffer_info"),
            _ => ("vk::DescriptorImageInfo", "image_info"),
        }
    }

    fn field_type(&self, runtime: &str) -> String {
        let one = format!("{runtime}::Typed<{runtime}::kind::{}, {}>", self.kind, self.info().0);
        match self.count {
            _ if self.descriptor_type == ACCELERATION_STRUCTURE => {
                "vk::WriteDescriptorSetAccelerationStructureKHR<'a>".to_owned()
            }
            Count::Array(count) => format!("[{one}; {count}]"),
            Count::Unbounded => format!("&'a [{one}]"),
            _ => one,
        }
    }

    fn write_expression(&self, runtime: &str) -> String {
        let Slot { ident, binding, descriptor_type, .. } = self;
        let write = format!("write({binding}, vk::DescriptorType::{descriptor_type})");
        let descriptors = match self.count {
            // `push_next` would borrow the field mutably.
            _ if self.descriptor_type == ACCELERATION_STRUCTURE => {
                return format!(
                    "vk::WriteDescriptorSet {{ p_next: ::core::ptr::from_ref(&self.{ident}).cast(), \
                        descriptor_count: self.{ident}.acceleration_structure_count, ..{write} }}"
                );
            }
            Count::One => format!("::core::slice::from_ref(&self.{ident})"),
            _ => format!("&self.{ident}[..]"),
        };
        format!("{write}.{}({runtime}::Typed::raw_slice({descriptors}))", self.info().1)
    }
}

const ACCELERATION_STRUCTURE: &str = "ACCELERATION_STRUCTURE_KHR";

/// The parameters that size the unbounded arrays. A counter shares its buffer's.
fn count_parameters(slots: &[Slot]) -> String {
    let unbounded = slots.iter().filter(|slot| slot.count == Count::Unbounded);
    let mut names: Vec<String> = unbounded.map(|slot| slot.count_expression.clone()).collect();
    names.dedup();
    names.iter().map(|name| format!("{name}: u32, ")).collect()
}

fn write_set(code: &mut Code, module: &Module, index: usize, slots: &[Slot]) {
    let runtime = module.names.runtime(1);
    let types: Vec<String> = slots.iter().map(|slot| slot.field_type(&runtime)).collect();
    let borrows = types.iter().any(|ty| ty.contains("'a"));
    let (declared, elided) = if borrows { ("<'a>", "<'_>") } else { ("", "") };
    emit!(code, "\n/// What descriptor set {index} binds.\n#[derive(Clone, Copy)]");
    emit!(code, "pub struct Set{index}{declared} {{");
    for (slot, ty) in slots.iter().zip(types) {
        emit!(code, "{}\npub {}: {ty},", slot.doc, slot.ident);
    }
    let count = slots.len();
    emit!(
        code,
        "}}

        impl Set{index}{elided} {{
            /// The set's number.
            pub const INDEX: u32 = {index};

            /// The bindings of the set's layout.
            pub fn layout_bindings({}) -> [vk::DescriptorSetLayoutBinding<'static>; {count}] {{
                [",
        count_parameters(slots),
    );
    for Slot { binding, descriptor_type, count_expression, stages, .. } in slots {
        emit!(
            code,
            "vk::DescriptorSetLayoutBinding::default().binding({binding})\
                .descriptor_type(vk::DescriptorType::{descriptor_type})\
                .descriptor_count({count_expression}).stage_flags({}),",
            stage_flags(stages),
        );
    }
    code.lines("]\n}");
    write_pool_sizes(code, "one such set", slots);
    emit!(
        code,
        "
        /// The writes that put these descriptors into `set`.
        pub fn writes(&self, set: vk::DescriptorSet) -> [vk::WriteDescriptorSet<'_>; {count}] {{
            let write = |binding: u32, ty: vk::DescriptorType| {{
                vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding).descriptor_type(ty)
            }};
            ["
    );
    for slot in slots {
        emit!(code, "{},", slot.write_expression(&runtime));
    }
    code.lines("]\n}\n}");
}

fn write_pool_sizes(code: &mut Code, what: &str, slots: &[Slot]) {
    let mut types: Vec<&str> = slots.iter().map(|slot| slot.descriptor_type).collect();
    types.sort_unstable();
    types.dedup();
    emit!(
        code,
        "
        /// What a descriptor pool needs for {what}.
        pub const fn pool_sizes({}) -> [vk::DescriptorPoolSize; {}] {{
            [",
        count_parameters(slots),
        types.len(),
    );
    for ty in types {
        let of_type = slots.iter().filter(|slot| slot.descriptor_type == ty);
        let counts: Vec<&str> = of_type.map(|slot| &*slot.count_expression).collect();
        let sum = counts.join(" + ");
        emit!(
            code,
            "vk::DescriptorPoolSize {{ ty: vk::DescriptorType::{ty}, descriptor_count: {sum} }},"
        );
    }
    code.lines("]\n}");
}
