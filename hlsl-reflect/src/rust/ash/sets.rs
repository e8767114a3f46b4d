//! One struct for each descriptor set, with a typed field for each binding.
//!
//! A field for an image or a sampler has a type parameter, whose bound says what the shader asks.
//! So a descriptor from a typed view is checked, and one from a raw handle, the default, still fits.
//! The inherent items belong to the defaults alone, so that naming one settles any open parameter.

use std::rc::Rc;

use hlsl_core::reflection::{Count, Image, ResourceKind};
use proc_macro2::TokenStream;
use quote::quote;

use super::slots::{self, DescriptorType, Slot, is_heap};
use super::{c_string, heaps};
use crate::Error;
use crate::lists::{CollectVec, Mapped, insert_sorted};
use crate::rust::bindings::{self, Descriptor};
use crate::rust::module::Module;
use crate::rust::names::{Name, Scope, quoted};
use crate::rust::repeats::Constant;
use crate::rust::tokens::{Push, doc, ident, number};
use crate::rust::{Library, markers};

/// One set of a module's `host`.
#[derive(Clone)]
pub(super) struct Layout<'a> {
    pub index: u32,
    pub slots: Rc<Vec<Slot<'a>>>,
    /// Whether the top defines its type.
    is_imported: bool,
    /// Whether the module has a resource in it.
    is_declared: bool,
}

impl<'a> Layout<'a> {
    fn new(index: u32, slots: Vec<Slot<'a>>) -> Self {
        Layout { index, is_declared: !slots.is_empty(), slots: slots.into(), is_imported: false }
    }

    pub fn name(&self) -> Name {
        ident(&format!("Set{}", self.index))
    }

    /// Whether its struct has a lifetime.
    fn borrows(&self) -> bool {
        let borrows = |slot: &Slot| {
            slot.count == Count::Unbounded || slot.types == [DescriptorType::AccelerationStructure]
        };
        self.slots.iter().any(|slot| slot.has_field() && borrows(slot))
    }

    /// The type that names the layout.
    pub fn ty(&self) -> TokenStream {
        let name = self.name();
        let lifetime = self.borrows().then(|| quote!(<'static>));
        quote!(#name #lifetime)
    }
}

/// At a library's top, the shared sets. For a shader, all from set 0. A member has each shared set
/// whose number it does not use itself, so that such a set binds to every pipeline. `shared` are the
/// top's.
pub(super) fn layouts<'s>(
    library: &'s Library,
    module: &'s Module,
    shared: &[Layout<'s>],
) -> Result<Vec<Layout<'s>>, Error> {
    let mut all = Vec::new();
    for set in bindings::sets(module)? {
        all.push(Layout::new(set.index, slots::of_set(&set.descriptors, module.options)?));
    }
    if module.shader.is_none() {
        for (index, slots) in heaps::shared_sets(library)? {
            all.push(Layout::new(index, slots));
        }
    }
    if !module.inherits_host {
        return Ok(all);
    }
    let root = library.root();
    for shared in shared {
        let index = shared.index;
        for gap in all.len() as u32..=index {
            all.push(Layout::new(gap, Vec::new()));
        }
        let own = &mut all[index as usize];
        let is_heap = !root.shared_sets.contains(&index);
        if is_heap || !own.is_declared || module.shared_sets.contains(&index) {
            *own = Layout { is_imported: true, is_declared: own.is_declared, ..shared.clone() };
        }
    }
    Ok(all)
}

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

/// ash's type for one descriptor.
fn info_struct(ty: DescriptorType) -> Name {
    use DescriptorType::*;
    ident(match ty {
        UniformTexelBuffer | StorageTexelBuffer => "BufferView",
        UniformBuffer | UniformBufferDynamic | StorageBuffer | StorageBufferDynamic => {
            "DescriptorBufferInfo"
        }
        _ => "DescriptorImageInfo",
    })
}

/// The type that a slot has for one of the resources that share it.
fn type_for(slot: &Slot, sharer: &Descriptor) -> DescriptorType {
    let own = DescriptorType::of(sharer);
    if slot.types.contains(&own) { own } else { DescriptorType::CombinedImageSampler }
}

/// The marker of the descriptors that raw handles give.
fn raw_kind(module: &Module, slot: &Slot, sharer: &Descriptor) -> TokenStream {
    use DescriptorType::*;
    if slot.is_counter {
        return quote!(kind::Counter);
    }
    let name = ident(match type_for(slot, sharer) {
        UniformBuffer | UniformBufferDynamic => "Uniform",
        StorageBuffer | StorageBufferDynamic => "Storage",
        SampledImage => "Texture",
        StorageImage => "StorageImage",
        CombinedImageSampler => "CombinedImageSampler",
        UniformTexelBuffer => "TexelBuffer",
        StorageTexelBuffer => "StorageTexelBuffer",
        InputAttachment => "InputAttachment",
        AccelerationStructure => "AccelerationStructure",
        Sampler | Mutable => "Sampler",
    });
    let element = sharer.element.as_slice().mapped(|element| element.ty(module.paths(1)));
    quote!(kind::#name #(<#element>)*)
}

/// What one of a slot's resources asks of a view or a sampler, in `include_hlsl::image`'s markers.
fn image_binding(slot: &Slot, sharer: &Descriptor) -> Option<TokenStream> {
    let sampler =
        |compares| if compares { quote!(image::Comparison) } else { quote!(image::Filtering) };
    let compares = |it: &Descriptor| match it.resource.kind {
        ResourceKind::Sampler => Some(false),
        ResourceKind::ComparisonSampler => Some(true),
        _ => None,
    };
    let ty = type_for(slot, sharer);
    let ResourceKind::Image(image) = &sharer.resource.kind else {
        return compares(sharer).filter(|_| ty == DescriptorType::Sampler).map(sampler);
    };
    let dimension = markers::dimension(image)?;
    let texel = markers::texel(image);
    let is_usual = (dimension, texel) == ("D2", "Float");
    let dimension = ident(dimension);
    let texel = ident(texel);
    let sampled = if is_usual {
        quote!(Texture2D)
    } else {
        quote!(image::Sampled<image::#dimension, image::#texel>)
    };
    Some(match (image, markers::format(image).map(ident)) {
        (Image { storage: true, .. }, Some(format)) => {
            quote!(image::Storage<image::#dimension, image::#format>)
        }
        (Image { storage: true, .. }, None) if is_usual => quote!(RWTexture2D),
        (Image { storage: true, .. }, None) => {
            quote!(vulkan::AnyFormat<image::#dimension, image::#texel>)
        }
        _ if ty == DescriptorType::CombinedImageSampler => {
            let declared = slot.sharers.iter().find_map(|it| compares(it));
            let sampler = sampler(declared.unwrap_or(image.compared));
            quote!(vulkan::Combined<#sampled, #sampler>)
        }
        _ => sampled,
    })
}

/// The same for a whole slot. Resources that ask for different views take raw descriptors only.
fn common_image_binding(slot: &Slot) -> Option<TokenStream> {
    let mut common: Option<TokenStream> = None;
    for sharer in &slot.sharers {
        match (&common, image_binding(slot, sharer)) {
            (None, own) => common = own,
            (Some(common), Some(own)) if common.to_string() != own.to_string() => return None,
            _ => {}
        }
    }
    common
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

fn descriptor_type(ty: DescriptorType) -> TokenStream {
    let name = ident(&format!("{ty:?}"));
    quote!(Type::#name)
}

fn binding_info(slot: &Slot) -> TokenStream {
    let name = slot.ident.as_str();
    let binding = number(slot.binding);
    let ty = descriptor_type(slot.descriptor_type());
    let types = slot.types.mapped(|&ty| descriptor_type(ty));
    let mutable = (slot.types.len() > 1).then(|| quote!(.__mutable(&[#(#types),*])));
    let count = match slot.count {
        Count::Unbounded => Some(quote!(.__unbounded())),
        Count::Array(count) => {
            let count = number(count);
            Some(quote!(.__array(#count)))
        }
        _ => None,
    };
    let stages = number(slot.stages);
    let key = (*slot.key != slot.ident).then(|| slot.key.as_str()).into_iter();
    let bindless = slot.is_bindless.then(|| quote!(.__bindless()));
    let immutable = slot.is_immutable.then(|| quote!(.__immutable()));
    quote! {
        #ty.__at(#binding, #name, #stages)
            #count #mutable #(.__key(#key))* #bindless #immutable
    }
}

/// The parameter that sizes each unbounded array.
fn lengths<'s>(slots: &[&'s Slot]) -> Vec<&'s Name> {
    slots.iter().filter_map(|slot| slot.count_parameter.as_ref()).collect_vec()
}

/// The type of a set's dynamic offsets.
fn offsets(slots: &[&Slot]) -> TokenStream {
    let mut count = 0;
    for slot in slots.filtered(&|slot| slot.descriptor_type().is_dynamic()) {
        let Some(length) = slot.fixed_length() else { return quote!(__Offsets) };
        count += u64::from(length);
    }
    if count == 0 {
        return quote!(__NoOffsets);
    }
    let count = number(count);
    quote!([u32; #count])
}

/// The parameters that size the unbounded arrays. A counter shares its buffer's.
fn count_parameters<'s>(slots: &[&'s Slot]) -> Vec<&'s Name> {
    let mut names = Vec::new();
    for name in lengths(slots) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

/// Left out where the bindings alone would give a wrong layout.
fn layout_bindings(slots: &[&Slot]) -> Option<TokenStream> {
    if slots.iter().any(|slot| slot.is_bindless || slot.is_immutable) {
        return None;
    }
    let parameters = count_parameters(slots);
    let lengths = lengths(slots);
    let len = number(slots.len());
    Some(quote! {
        /// The bindings of the set's layout.
        pub fn layout_bindings(#(#parameters: u32),*) -> [vk::DescriptorSetLayoutBinding<'static>; #len] {
            __layout_bindings(Self::INFO, [#(#lengths),*])
        }
    })
}

fn pool_sizes(what: &str, layouts: &[&Layout]) -> TokenStream {
    let mut slots = Vec::new();
    let mut types = Vec::new();
    for layout in layouts {
        for slot in &*layout.slots {
            slots.push(slot);
            insert_sorted(&mut types, slot.descriptor_type());
        }
    }
    let doc = doc(&format!("What a descriptor pool needs for {what}."));
    let parameters = count_parameters(&slots);
    let len = number(types.len());
    let sets = layouts.mapped(|layout| layout.name());
    let lengths = lengths(&slots);
    quote! {
        #doc
        pub const fn pool_sizes(#(#parameters: u32),*) -> [vk::DescriptorPoolSize; #len] {
            __pool_sizes([#(#sets::INFO),*], [#(#lengths),*])
        }
    }
}
