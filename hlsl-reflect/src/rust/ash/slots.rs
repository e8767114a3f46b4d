//! The bindings of a set's layout. Resources that share a binding become one slot.

use hlsl_core::reflection::{Count, Resource, ResourceKind};

use super::stage_flags;
use crate::lists::{Mapped, insert_sorted};
use crate::rust::bindings::{Descriptor, image_kind, shared_binding_error};
use crate::rust::names::{Name, Scope, quoted};
use crate::{Error, RustOptions};

/// `include_hlsl::vulkan::DescriptorType`, with the same names.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(super) enum DescriptorType {
    AccelerationStructure,
    CombinedImageSampler,
    InputAttachment,
    Mutable,
    SampledImage,
    Sampler,
    StorageBuffer,
    StorageBufferDynamic,
    StorageImage,
    StorageTexelBuffer,
    UniformBuffer,
    UniformBufferDynamic,
    UniformTexelBuffer,
}

/// One binding of a set layout.
pub(super) struct Slot<'a> {
    /// The resources that it is, or the one whose elements it counts. It is named after the first.
    pub sharers: Vec<&'a Descriptor<'a>>,
    pub is_counter: bool,
    pub ident: Name,
    /// The resource whose name gives it a length or samplers at run time.
    pub key: &'a Name,
    pub binding: u32,
    /// Sorted. Several make it mutable.
    pub types: Vec<DescriptorType>,
    pub count: Count,
    /// The parameter that gives the length of an unbounded array.
    pub count_parameter: Option<Name>,
    pub stages: u32,
    pub is_bindless: bool,
    pub is_immutable: bool,
}

/// `descriptors` are sorted by binding.
pub(super) fn of_set<'a>(
    descriptors: &[&'a Descriptor<'a>],
    options: &RustOptions,
) -> Result<Vec<Slot<'a>>, Error> {
    let mut scope = Scope::reserving(&descriptors.mapped(|it| it.ident.as_str()));
    let mut slots: Vec<Slot> = Vec::new();
    for sharing in descriptors.chunk_by(|a, b| a.resource.binding == b.resource.binding) {
        let slot = Slot::new(sharing, options)?;
        let Slot { is_bindless, key, .. } = slot;
        slots.push(slot);
        for &descriptor in sharing {
            let Some(binding) = descriptor.resource.counter_binding else { continue };
            let stages = stage_flags(&descriptor.resource.stages);
            // Every type that is read from a heap has its counters in one array.
            if let Some(known) = slots.iter_mut().find(|it| it.is_counter && it.binding == binding)
            {
                known.stages |= stages;
                continue;
            }
            let name =
                if is_heap(descriptor.resource) { &sharing[0].ident } else { &descriptor.ident };
            slots.push(Slot {
                sharers: vec![descriptor],
                is_counter: true,
                key,
                ident: scope.claim(&format!("{name}_counter")),
                binding,
                types: vec![DescriptorType::StorageBuffer],
                count: descriptor.resource.count,
                count_parameter: descriptor.count_parameter(),
                stages,
                is_bindless,
                is_immutable: false,
            });
        }
    }
    check_bindless(&slots)?;
    Ok(slots)
}

/// Whether it is one of the types that a descriptor heap is read as, or a heap's counters.
pub(super) fn is_heap(resource: &Resource) -> bool {
    let name = resource.name.strip_suffix("@count").unwrap_or(&resource.name);
    matches!(name, "ResourceDescriptorHeap" | "SamplerDescriptorHeap")
}

fn check_bindless(slots: &[Slot]) -> Result<(), Error> {
    for bindless in slots.iter().filter(|slot| slot.is_bindless) {
        let name = bindless.ident.as_str();
        if bindless.types.contains(&DescriptorType::InputAttachment) {
            let message = format!("`{name}` holds subpass inputs, which cannot be bindless");
            return Err(Error::about("bindless", name, message));
        }
        if let Some(dynamic) = slots.iter().find(|slot| slot.descriptor_type().is_dynamic()) {
            let message = format!(
                "set {} holds the bindless {}, so Vulkan allows `{}` no dynamic offset; \
                 put them in different sets",
                bindless.sharers[0].resource.set,
                quoted(&bindless.sharers[0].resource.name),
                dynamic.ident
            );
            return Err(Error::about("dynamic_offsets", dynamic.ident.as_str(), message));
        }
    }
    Ok(())
}

impl<'a> Slot<'a> {
    /// It is named after its image if it has one, and is as long as the longest.
    fn new(sharing: &[&'a Descriptor<'a>], options: &RustOptions) -> Result<Self, Error> {
        use DescriptorType::{CombinedImageSampler, SampledImage, Sampler};
        let is_texture = |ty| matches!(ty, SampledImage | CombinedImageSampler);
        let mut sharers = sharing.to_vec();
        let own = sharers.mapped(|it| DescriptorType::of(it));
        let texture = own.iter().position(|&ty| is_texture(ty));
        let texture =
            texture.filter(|_| own.contains(&Sampler) || own.contains(&CombinedImageSampler));
        if let Some(texture) = texture {
            let texture = sharers.remove(texture);
            sharers.insert(0, texture);
        }
        let mut types = Vec::new();
        for &ty in &own {
            let is_combined = texture.is_some() && (ty == Sampler || is_texture(ty));
            insert_sorted(&mut types, if is_combined { CombinedImageSampler } else { ty });
        }

        let first = sharers[0];
        let is_mutable = types.len() > 1;
        if is_mutable && sharers.iter().any(|it| it.resource.count != Count::Unbounded) {
            let differs = |it: &&&Descriptor| DescriptorType::of(it) != DescriptorType::of(first);
            let other = sharers.iter().rfind(differs).unwrap_or(&first);
            return Err(shared_binding_error(first.resource, other.resource));
        }
        if let Some(dynamic) = sharers.iter().find(|it| is_mutable && it.dynamic_offset) {
            let name = dynamic.ident.as_str();
            let message = format!("`{name}` is in a mutable binding, which has no dynamic offset");
            return Err(Error::about("dynamic_offsets", name, message));
        }
        let named_in = |names: &[String]| {
            sharers.iter().find(|it| names.iter().any(|name| name == it.ident.as_str()))
        };
        let immutable = named_in(&options.immutable_samplers);
        if let Some(sampler) = immutable.filter(|_| is_mutable) {
            let name = sampler.ident.as_str();
            let message = format!("`{name}` is in a mutable binding, so it cannot be immutable");
            return Err(Error::about("immutable_samplers", name, message));
        }
        let mut longest = first;
        let mut stages = 0;
        for &sharer in &sharers {
            stages |= stage_flags(&sharer.resource.stages);
            if length(sharer.resource.count) > length(longest.resource.count) {
                longest = sharer;
            }
        }
        // In a library a name may be an array in one member, and something else in another.
        let is_bindless =
            named_in(&options.bindless).is_some() && longest.resource.count != Count::One;
        let has_sampler = matches!(types[0], Sampler | CombinedImageSampler);
        Ok(Slot {
            is_counter: false,
            ident: first.ident.clone(),
            key: &immutable.unwrap_or(&longest).ident,
            binding: first.resource.binding,
            count: longest.resource.count,
            count_parameter: longest.count_parameter(),
            stages,
            is_bindless: is_bindless || is_mutable,
            is_immutable: immutable.is_some() && has_sampler,
            types,
            sharers,
        })
    }

    /// The type that the layout gives it.
    pub fn descriptor_type(&self) -> DescriptorType {
        if let [only] = self.types[..] { only } else { DescriptorType::Mutable }
    }

    /// Whether Vulkan lets its descriptors be written at all.
    pub fn is_writable(&self) -> bool {
        !(self.is_immutable && self.descriptor_type() == DescriptorType::Sampler)
    }

    /// As `BindingInfo::has_field`.
    pub fn has_field(&self) -> bool {
        self.is_writable() && !self.is_bindless
    }

    /// The number of descriptors, unless the host chooses it.
    pub fn fixed_length(&self) -> Option<u32> {
        (self.count != Count::Unbounded).then(|| length(self.count))
    }
}

fn length(count: Count) -> u32 {
    match count {
        Count::Unbounded => u32::MAX,
        Count::Array(count) => count,
        _ => 1,
    }
}

impl DescriptorType {
    pub fn of(descriptor: &Descriptor) -> Self {
        match &descriptor.resource.kind {
            ResourceKind::Buffer(_) => match (descriptor.is_uniform(), descriptor.dynamic_offset) {
                (true, false) => Self::UniformBuffer,
                (true, true) => Self::UniformBufferDynamic,
                (false, false) => Self::StorageBuffer,
                (false, true) => Self::StorageBufferDynamic,
            },
            ResourceKind::Image(image) => match image_kind(image) {
                "InputAttachment" => Self::InputAttachment,
                "StorageTexelBuffer" => Self::StorageTexelBuffer,
                "TexelBuffer" => Self::UniformTexelBuffer,
                "StorageImage" => Self::StorageImage,
                "CombinedImageSampler" => Self::CombinedImageSampler,
                _ => Self::SampledImage,
            },
            ResourceKind::AccelerationStructure => Self::AccelerationStructure,
            _ => Self::Sampler,
        }
    }

    pub fn is_dynamic(self) -> bool {
        matches!(self, Self::UniformBufferDynamic | Self::StorageBufferDynamic)
    }
}
