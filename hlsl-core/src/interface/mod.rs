//! What a host sees of a module: its bindings, and the model of all that it binds, feeds or reads.

mod about;
mod bindings;
mod describe;
mod descriptors;
mod formats;
mod header;
mod initial;
mod layout;
mod modes;
mod needs;
mod per_vertex;
mod pipelines;
mod restrictions;
mod taken;
mod twins;
mod unbound;

pub use about::{about, about_type};
pub use describe::build;
pub use descriptors::{Access, Descriptor, Descriptors, Owner};
pub use formats::{apply_formats, storage_images_named};
pub use header::{declared_structs, keep_everything};
pub use layout::packed_type;
pub use per_vertex::Uninterpolated;

use crate::base::intern::Name;
use crate::base::source::Loc;
use crate::context::Context;
use crate::hir::{Annotations, Attribute};
use crate::ir::Module;
use crate::model::{self, Count};

/// Settles what depends on which code is live.
pub fn complete(cx: &mut Context, module: &mut Module, declared: &Declared) {
    module.entries.iter().for_each(|entry| modes::check(cx, entry));
    if !cx.options.library {
        pipelines::name_apart(&mut module.entries);
        pipelines::check_push_constants(cx, module);
    }
    per_vertex::spread(module, declared);
    bindings::assign(cx, module, declared);
}

/// What lowering learns of the interface.
#[derive(Default)]
pub struct Declared {
    /// Of descriptors, in source order.
    pub declarations: Vec<Declaration>,
    /// Whether a global is a struct of resources, even one that holds none.
    pub has_structs: bool,
    /// The resources that are descriptor heaps, perhaps more than once.
    pub heaps: Vec<u32>,
    /// The `RWStructuredBuffer`s that get a binding for a counter, in order, perhaps more than
    /// once.
    pub counters: Vec<u32>,
    /// Variables of inline SPIR-V that need a binding: a resource that stands in for each while
    /// bindings are assigned, and the global.
    pub inline_globals: Vec<(u32, u32)>,
    pub uninterpolated: Vec<Uninterpolated>,
    /// In the order of `Module::entries`.
    pub entry_points: Vec<model::EntryPoint>,
}

/// A variable that the host binds, and where it asks to be bound.
pub struct Declaration {
    name: Name,
    pub loc: Loc,
    /// From `[[vk::binding]]`.
    binding: Option<u32>,
    /// Its class and number.
    register: Option<(u8, u32)>,
    /// The register's, even if `[[vk::binding]]` gives another set.
    space: Option<u32>,
    set: Option<u32>,
    counter_binding: Option<u32>,
    combined: bool,
    has_format: bool,
    is_struct: bool,
    /// Each resource that it is made of, and how many descriptors come before that.
    pub parts: Vec<(u32, u32)>,
    descriptors: u32,
}

impl Declaration {
    pub fn new(name: Name, loc: Loc, annotations: &Annotations, is_struct: bool) -> Self {
        let mut binding = None;
        let mut register = None;
        let mut counter_binding = None;
        let mut set = None;
        let mut space = None;
        for (attribute, _) in &annotations.attributes {
            match *attribute {
                Attribute::Binding { binding: number, set: given } => {
                    (binding, set) = (Some(number), given.or(set))
                }
                Attribute::Set(given) => set = Some(given),
                Attribute::Register { slot, space: given } => {
                    (register, space) = (register.or(slot), space.or(given))
                }
                Attribute::CounterBinding(number) => counter_binding = Some(number),
                _ => {}
            }
        }
        Declaration {
            name,
            loc,
            binding,
            register,
            space,
            set: if binding.is_some() { set } else { set.or(space) },
            counter_binding,
            combined: annotations.has(&Attribute::CombinedImageSampler),
            has_format: annotations
                .attributes
                .iter()
                .any(|it| matches!(it.0, Attribute::ImageFormat(_))),
            is_struct,
            parts: Vec::new(),
            descriptors: 0,
        }
    }

    /// What a texture and a sampler have in common if they are one combined image sampler.
    pub fn pairing(&self, default_set: u32) -> Option<(u32, Option<u32>)> {
        let number = self.binding.or(self.register.map(|register| register.1));
        (self.combined || self.binding.is_some())
            .then_some((self.set.unwrap_or(default_set), number))
    }

    pub fn add_part(&mut self, resource: u32, count: Count) {
        self.parts.push((resource, self.descriptors));
        let count = if let Count::Array(count) = count { count } else { 1 };
        self.descriptors = self.descriptors.saturating_add(count);
    }
}
