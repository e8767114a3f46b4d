//! One struct for each bind group, with a typed field for each binding.
//!
//! Whatever binds as a buffer dereferences to one type, which is the field's. wgpu's own views and
//! samplers dereference to nothing, so their fields have a type parameter, and so have the elements
//! of arrays. Each defaults to the plain type.

use hlsl_core::reflection::Count;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::entries::{Entry, element_size, holds_elements, unsupported, visibility};
use crate::Error;
use crate::lists::{CollectVec, Mapped};
use crate::rust::bindings::{Descriptor, Set, shared_binding_error};
use crate::rust::module::Module;
use crate::rust::names::{Name, Scope, quoted};
use crate::rust::tokens::{Push, doc, ident, number};

/// wgpu has no more on any device.
const MAX_GROUPS: u32 = 8;

#[derive(Default)]
struct Group {
    /// Declarations, with their comments.
    fields: Vec<TokenStream>,
    /// One for each view, sampler and array.
    parameters: Vec<Parameter>,
    /// A `BindGroupLayoutEntry` for each binding.
    layout_entries: Vec<TokenStream>,
    /// Each binding's number and `BindingResource`.
    resources: Vec<TokenStream>,
}

/// The type of a field or of its elements.
struct Parameter {
    name: Name,
    /// A second parameter, for `Binds`.
    via: Name,
    bound: TokenStream,
    default: TokenStream,
}

pub(super) fn items(module: &Module, sets: &[Set]) -> Result<TokenStream, Error> {
    let mut resources = module.interface.resources.iter();
    if let Some(resource) = resources.find(|resource| resource.set >= MAX_GROUPS) {
        let place = format!("in set {}, past its limit of {MAX_GROUPS} groups", resource.set);
        return Err(unsupported(resource, &place));
    }
    let mut items = TokenStream::new();
    for set in sets {
        items.push(if set.is_imported {
            let root = module.paths(1).root();
            let (name, built) = (type_name(set), built_name(set));
            quote!(pub use #root host::{#name, #built};)
        } else {
            Group::new(module, &set.descriptors)?.definition(module, set)
        });
    }
    Ok(items)
}

pub(super) fn type_name(set: &Set) -> Name {
    ident(&format!("Group{}", set.index))
}

pub(super) fn built_name(set: &Set) -> Name {
    ident(&format!("BindGroup{}", set.index))
}

/// The lengths of the unbounded arrays, which the user gives.
pub(super) fn counts(set: &Set) -> Vec<Name> {
    set.descriptors.iter().filter_map(|descriptor| descriptor.count_parameter()).collect_vec()
}

pub(super) fn dynamic_offsets(set: &Set) -> usize {
    set.descriptors.filtered(&|it| it.dynamic_offset).len()
}

impl Group {
    fn new(module: &Module, descriptors: &[&Descriptor]) -> Result<Self, Error> {
        check_group(descriptors)?;
        let mut scope = Scope::reserving(&descriptors.mapped(|it| it.ident.as_str()));
        let mut group = Group::default();
        for descriptor in descriptors {
            let entry = Entry::new(module, descriptor)?;
            let parameter = group.add_field(module, descriptor, &entry);
            let size = group.bound_size(descriptor, &mut scope);
            group.add_binding(descriptor, &entry, parameter, &size);
            if let Some(binding) = descriptor.resource.counter_binding {
                group.add_counter(descriptor, binding);
            }
        }
        Ok(group)
    }

    /// Returns the field's type parameter, if it has one.
    fn add_field(
        &mut self,
        module: &Module,
        descriptor: &Descriptor,
        entry: &Entry,
    ) -> Option<Name> {
        let Descriptor { resource, ident: field, .. } = descriptor;
        let runtime = module.paths(1).runtime();
        let plain = &entry.plain;
        let is_one_buffer = descriptor.element.is_some() && resource.count == Count::One;
        let mut parameter = None;
        let element = match &entry.kind {
            _ if resource.counter_binding.is_some() => {
                let element = descriptor.element_type(module.paths(1));
                quote!(#runtime::Counted<#element, wgpu::Buffer>)
            }
            Some(kind) if !is_one_buffer => {
                let name = ident(&format!("T{}", self.parameters.len()));
                let via = ident(&format!("V{}", self.parameters.len()));
                let element = quote!(#runtime::Field<#name, #via>);
                let bound = quote!(?Sized + #runtime::Binds<#kind, #plain, #via>);
                parameter = Some(name.clone());
                self.parameters.push(Parameter { name, via, bound, default: plain.clone() });
                element
            }
            _ => plain.clone(),
        };
        let ty = match resource.count {
            Count::One => element,
            Count::Array(count) => {
                let count = number(count);
                quote!([&'a #element; #count])
            }
            _ => quote!([&'a #element]),
        };
        let doc = descriptor.doc();
        self.fields.push(quote!(#doc pub #field: &'a #ty));
        parameter
    }

    /// How many bytes of a buffer are bound; zero is all. It may need a field.
    fn bound_size(&mut self, descriptor: &Descriptor, scope: &mut Scope) -> TokenStream {
        let size = number(element_size(descriptor));
        if descriptor.dynamic_offset && holds_elements(descriptor) {
            let len = scope.claim(&format!("{}_len", descriptor.ident));
            let name = quoted(&descriptor.resource.name);
            let doc = doc(&format!("The elements of {name} from each offset."));
            self.fields.push(quote!(#doc pub #len: u64));
            quote!(#size * self.#len)
        } else if descriptor.dynamic_offset || descriptor.is_uniform() {
            quote!(#size)
        } else {
            quote!(0)
        }
    }

    fn add_binding(
        &mut self,
        descriptor: &Descriptor,
        entry: &Entry,
        parameter: Option<Name>,
        size: &TokenStream,
    ) {
        let resource = descriptor.resource;
        let Entry { ty, resource: variant, .. } = entry;
        let value = binding_resource(descriptor, variant, |mut value| {
            if let Some(parameter) = parameter {
                value = quote!(#parameter::bound(#value));
            }
            if descriptor.element.is_some() { quote!(__buffer(#value, #size)) } else { value }
        });
        let count = count(descriptor);
        let binding = number(resource.binding);
        let visibility = visibility(resource);
        self.layout_entries.push(quote!(__layout_entry(#binding, #visibility, #ty, #count)));
        self.resources.push(quote!((#binding, #value)));
    }

    fn add_counter(&mut self, descriptor: &Descriptor, binding: u32) {
        let count = count(descriptor);
        let value =
            binding_resource(descriptor, &ident("Buffer"), |it| quote!(__buffer(&#it.counter, 0)));
        let binding = number(binding);
        let visibility = visibility(descriptor.resource);
        let ty =
            quote!(__buffer_type(wgpu::BufferBindingType::Storage { read_only: false }, false, 4));
        self.layout_entries.push(quote!(__layout_entry(#binding, #visibility, #ty, #count)));
        self.resources.push(quote!((#binding, #value)));
    }

    fn definition(&self, module: &Module, set: &Set) -> TokenStream {
        let Group { fields, parameters, layout_entries, resources } = self;
        let name = type_name(set);
        let built = built_name(set);
        let index = number(set.index);
        let summary = doc(&format!("What bind group {index} binds."));
        let built_summary = doc(&format!("What [`{name}::build`] makes."));
        let label = label(module, set);
        let counts = counts(set);
        let unbounded = set.descriptors.filtered(&|it| it.count_parameter().is_some());
        let unbounded = unbounded.mapped(|it| &it.ident);
        let offsets = number(dynamic_offsets(set));
        let len = number(resources.len());

        let names: Vec<&Name> = parameters.mapped(|it| &it.name);
        let vias: Vec<&Name> = parameters.mapped(|it| &it.via);
        let bounds: Vec<_> = parameters.mapped(|it| &it.bound);
        let defaults = parameters.mapped(|it| &it.default);
        let borrows = !fields.is_empty();
        let declared =
            borrows.then(|| quote!(<'a #(, #names: #bounds = #defaults)* #(, #vias = ())*>));
        let generics = quote!(<#(#names: #bounds,)* #(#vias),*>);
        let any = borrows.then(|| quote!(<'_ #(, #names)* #(, #vias)*>));
        // These items exist for the defaults alone, so `Group0::create_layout` needs no type named.
        let plain = borrows.then(|| quote!(<'_>));
        let unborrowed = borrows.then(|| quote!(<'static>));
        quote! {
            #summary
            pub struct #name #declared {
                #(#fields,)*
            }

            #built_summary
            pub type #built = BuiltGroup<#name #unborrowed>;

            impl #name #plain {
                /// The group's index, for `set_bind_group`.
                pub const INDEX: u32 = #index;

                /// Its file and its resources.
                pub const LABEL: &'static str = #label;

                /// The entries of the group's layout.
                pub const fn layout_entries(#(#counts: u32),*) -> [wgpu::BindGroupLayoutEntry; #len] {
                    [#(#layout_entries),*]
                }

                /// Makes the group's layout.
                pub fn create_layout(device: &wgpu::Device #(, #counts: u32)*) -> wgpu::BindGroupLayout {
                    __create_layout(device, Self::LABEL, &Self::layout_entries(#(#counts),*))
                }
            }

            impl #generics #name #any {
                /// Makes the bind group, with its type.
                pub fn build(&self, device: &wgpu::Device) -> #built {
                    Group::build(self, device)
                }

                /// Makes the bind group with a layout of your own.
                pub fn create(&self, device: &wgpu::Device, layout: &wgpu::BindGroupLayout) -> wgpu::BindGroup {
                    Group::create(self, device, layout)
                }
            }

            impl #generics Group for #name #any {
                const INDEX: u32 = #index;
                const LABEL: &'static str = #name::LABEL;
                type Offsets = [u32; #offsets];
                type Static = #name #unborrowed;

                fn layout(&self, device: &wgpu::Device) -> wgpu::BindGroupLayout {
                    #name::create_layout(device #(, self.#unbounded.len() as u32)*)
                }

                fn create(&self, device: &wgpu::Device, layout: &wgpu::BindGroupLayout) -> wgpu::BindGroup {
                    __create_group(device, #name::LABEL, layout, &[#(#resources),*])
                }
            }

            impl #generics Copy for #name #any {}

            impl #generics Clone for #name #any {
                fn clone(&self) -> Self {
                    *self
                }
            }
        }
    }
}

/// The `BindingResource` of a field. `raw` turns the field, or an element, into what `variant` holds.
fn binding_resource(
    descriptor: &Descriptor,
    variant: &Name,
    raw: impl FnOnce(TokenStream) -> TokenStream,
) -> TokenStream {
    let field = &descriptor.ident;
    if descriptor.resource.count == Count::One {
        let raw = raw(quote!(self.#field));
        return quote!(wgpu::BindingResource::#variant(#raw));
    }
    let variant = ident(&format!("{variant}Array"));
    let raw = raw(quote!(it));
    quote!(wgpu::BindingResource::#variant(&__Vec::from_iter(self.#field.iter().map(|&it| #raw))))
}

/// The length of an array, for a layout entry; zero is no array.
fn count(descriptor: &Descriptor) -> TokenStream {
    match descriptor.resource.count {
        Count::Array(count) => number(count).into_token_stream(),
        _ => descriptor.count_parameter().map_or(quote!(0), Name::into_token_stream),
    }
}

/// wgpu's messages give a binding's number, so the label says which resource has it.
fn label(module: &Module, set: &Set) -> String {
    let names =
        set.descriptors.mapped(|it| format!("{}: {}", it.resource.binding, it.resource.name));
    format!("{}, group {} ({})", module.label(), set.index, names.join(", "))
}

fn check_group(descriptors: &[&Descriptor]) -> Result<(), Error> {
    for pair in descriptors.windows(2) {
        if pair[0].resource.binding == pair[1].resource.binding {
            return Err(shared_binding_error(pair[0].resource, pair[1].resource));
        }
    }
    let array = descriptors.iter().find(|it| it.resource.count != Count::One);
    let buffer = descriptors.iter().find(|it| it.is_uniform() || it.dynamic_offset);
    let Some((array, buffer)) = array.zip(buffer) else { return Ok(()) };
    if buffer.resource.count != Count::One {
        let what = "an array of uniform buffers, or of buffers with dynamic offsets";
        return Err(unsupported(buffer.resource, what));
    }
    let what = if buffer.is_uniform() { "is a uniform buffer" } else { "has a dynamic offset" };
    Err(Error::new(format!(
        "wgpu cannot have the array {} in one group with {}, which {what}; \
         move one of them to another register space",
        quoted(&array.resource.name),
        quoted(&buffer.resource.name),
    )))
}
