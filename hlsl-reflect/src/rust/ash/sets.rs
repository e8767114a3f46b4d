//! One struct for each descriptor set, with a typed field for each binding.
//!
//! A field for an image or a sampler has a type parameter, whose bound says what the shader asks.
//! So a descriptor from a typed view is checked, and one from a raw handle, the default, still fits.
//! The inherent items belong to the defaults alone, so that naming one settles any open parameter.

use hlsl_core::reflection::Count;
use proc_macro2::TokenStream;
use quote::quote;

use super::c_string;
use super::kinds::{common_image_binding, image_binding, info_struct, raw_kind};
use super::layouts::Layout;
use super::slots::{DescriptorType, Slot, is_heap};
use super::tables::{binding_info, layout_bindings, offsets, pool_sizes};
use crate::lists::{CollectVec, Mapped};
use crate::rust::module::Module;
use crate::rust::names::{Name, Scope, quoted};
use crate::rust::repeats::Constant;
use crate::rust::tokens::{Push, doc, ident, number};

/// The sets that members have alike: those that the top defines, and the empty ones.
pub(super) fn add_constants<'s>(
    module: &'s Module,
    layouts: &'s [Layout],
    constants: &mut Vec<Constant<'s>>,
) {
    for layout in layouts {
        if layout.is_imported {
            constants.push(Constant::new(Some(format!("set {}", layout.index)), |paths| {
                let (root, name) = (paths.root(), layout.name());
                quote!(pub use #root host::#name;)
            }));
        } else if layout.slots.is_empty() {
            let key = module.inherits_host.then(|| format!("empty set {}", layout.index));
            constants.push(Constant::new(key, |_| definition(module, layout)));
        }
    }
}

pub(super) fn items(module: &Module, layouts: &[Layout]) -> TokenStream {
    let runtime = module.paths(1).runtime();
    let mut items = quote!(use #runtime::Typed;);
    for layout in layouts {
        if !layout.is_imported && !layout.slots.is_empty() {
            items.push(definition(module, layout));
        }
    }
    if module.shader.is_some() {
        items.push(pool_sizes(
            "one of each set that it declares",
            &layouts.filtered(&|it| it.is_declared),
        ));
    }
    items
}

/// The parts of a set's struct.
#[derive(Default)]
struct Fields {
    declarations: Vec<TokenStream>,
    /// An expression for each field's `vulkan::Descriptors`.
    descriptors: Vec<TokenStream>,
    parameters: Vec<Name>,
    bounds: Vec<TokenStream>,
    defaults: Vec<TokenStream>,
}

fn definition(module: &Module, layout: &Layout) -> TokenStream {
    let name = layout.name();
    let index = number(layout.index);
    let summary = doc(&format!("What descriptor set {index} binds."));
    let mut fields = Fields::default();
    for slot in layout.slots.filtered(&Slot::has_field) {
        fields.add(module, slot);
    }
    let Fields { declarations, descriptors, parameters, bounds, defaults } = fields;
    let borrows = layout.borrows();
    let lifetime = borrows.then(|| quote!('a,));
    let elided = borrows.then(|| quote!('_,));
    let plain = layout.ty();
    let generics = quote!(<#(#parameters: #bounds),*>);
    let ty = quote!(#name<#elided #(#parameters),*>);

    let slots: Vec<&Slot> = layout.slots.iter().collect_vec();
    let names: Vec<&str> = slots.mapped(|slot| slot.ident.as_str());
    let label = c_string(&match names[..] {
        [] => format!("empty set {index}"),
        _ => format!("{}, set {index} ({})", module.label(), names.join(", ")),
    });
    let bindings = slots.mapped(|slot| binding_info(slot));
    let offsets = offsets(&slots);
    let field = (!descriptors.is_empty()).then(|| {
        quote! {
            fn __field(&self, position: usize) -> Descriptors<'_> {
                [#(#descriptors),*][position]
            }
        }
    });
    let arrays = array_constants(module, &plain, &slots);
    let layout_bindings = layout_bindings(&slots);
    let pool_sizes = pool_sizes("one such set", &[layout]);
    let writes = number(declarations.len());
    quote! {
        #summary
        pub struct #name<#lifetime #(#parameters: #bounds = #defaults),*> {
            #(#declarations,)*
        }

        impl #generics Copy for #ty {}

        impl #generics Clone for #ty {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl #name<#elided> {
            /// The set's number.
            pub const INDEX: u32 = #index;
            /// Its label and bindings.
            pub const INFO: &'static SetInfo = <Self as Set>::INFO;
            #arrays
            #layout_bindings
            #pool_sizes

            /// The writes that put these descriptors into `set`.
            pub fn writes(&self, set: vk::DescriptorSet) -> [vk::WriteDescriptorSet<'_>; #writes] {
                __writes(self, set)
            }
        }

        impl #generics Set for #ty {
            const INFO: &'static SetInfo = &SetInfo::__new(#index, #label, &[#(#bindings),*]);
            type Layout = #plain;
            type Offsets = #offsets;
            #field
        }
    }
}

impl Fields {
    fn add(&mut self, module: &Module, slot: &Slot) {
        let first = slot.sharers[0];
        let name = &slot.ident;
        let doc = if slot.is_counter {
            doc(&format!(
                "The counter of {}: binding {}.",
                quoted(&first.resource.name),
                slot.binding
            ))
        } else {
            first.doc()
        };
        if slot.descriptor_type() == DescriptorType::AccelerationStructure {
            let ty = quote!(vk::WriteDescriptorSetAccelerationStructureKHR<'a>);
            self.declarations.push(quote!(#doc pub #name: #ty));
            let count = quote!(self.#name.acceleration_structure_count);
            return self.descriptors.push(quote!(Descriptors::new(&self.#name, #count)));
        }

        let mut kind = raw_kind(module, slot, first);
        if let Some(binding) = common_image_binding(slot) {
            let parameter = ident(&format!("T{}", self.parameters.len()));
            self.defaults.push(std::mem::replace(&mut kind, quote!(#parameter)));
            self.bounds.push(quote!(image::Fits<#binding>));
            self.parameters.push(parameter);
        }
        let info = info_struct(slot.descriptor_type());
        let one = quote!(Typed<#kind, vk::#info>);
        let (ty, descriptors) = match slot.count {
            Count::Array(count) => {
                let count = number(count);
                (quote!([#one; #count]), quote!(Descriptors::many(&self.#name)))
            }
            Count::Unbounded => (quote!(&'a [#one]), quote!(Descriptors::many(self.#name))),
            _ => (one, quote!(self.#name.__one())),
        };
        self.declarations.push(quote!(#doc pub #name: #ty));
        self.descriptors.push(descriptors);
    }
}

/// A `vulkan::Slot` for each array, and one for all the types of a heap.
fn array_constants(module: &Module, set: &TokenStream, slots: &[&Slot]) -> TokenStream {
    if slots.iter().all(|slot| slot.count == Count::One) {
        return TokenStream::new();
    }
    let mut scope = Scope::reserving(&["INDEX", "INFO", "layout_bindings", "pool_sizes", "writes"]);
    let mut items = TokenStream::new();
    for (position, slot) in slots.iter().enumerate() {
        if slot.count == Count::One || !slot.is_writable() {
            continue;
        }
        for (order, sharer) in slot.sharers.iter().enumerate() {
            let is_heap = is_heap(sharer.resource) && !slot.is_counter;
            let is_absorbed = DescriptorType::of(sharer) == DescriptorType::Sampler
                && !slot.types.contains(&DescriptorType::Sampler);
            let mut earlier = slot.sharers[..order].iter();
            if is_absorbed || earlier.any(|it| it.resource.name == sharer.resource.name) {
                continue;
            }
            let binding = match is_heap {
                true => quote!(vulkan::AnyDescriptor),
                false => {
                    image_binding(slot, sharer).unwrap_or_else(|| raw_kind(module, slot, sharer))
                }
            };
            let name = scope.claim(if order == 0 { &slot.ident } else { &sharer.ident }.as_str());
            let doc = doc(&format!("Names the array `{name}`, to write some of its elements."));
            let position = number(position);
            items.push(quote! {
                #doc
                pub const #name: vulkan::Slot<#set, #binding> = vulkan::Slot::__new(#position);
            });
        }
    }
    items
}
