//! A shader's implementation of `include_hlsl::Shader`, for code that takes any shader.

use hlsl_core::reflection::Interface;
use proc_macro2::TokenStream;
use quote::quote;

use super::input::Shader;
use super::module::Module;
use super::tokens::{copy, ident};
use super::{code, entry_points};
use crate::lists::Mapped;

pub(super) fn items(module: &Module, shader: &Shader) -> TokenStream {
    let runtime = module.paths(0).runtime();
    let name = module.names.shader.as_ref().expect("a shader has a type");
    let entry_points = |interface: &Interface| {
        let entries = interface.entry_points.mapped(|entry| {
            let name = &entry.name;
            let stage = ident(&format!("{:?}", entry.stage));
            let size = entry_points::workgroup_size(entry.workgroup_size.unwrap_or_default());
            quote!(#runtime::EntryPoint::__new(#name, #runtime::Stage::#stage, #size))
        });
        quote!(&[#(#entries),*])
    };
    let (constant, method) = code::names(shader.is_wgsl());
    let language = if shader.is_wgsl() { quote!(Wgsl) } else { quote!(Spirv) };
    let key = module.names.variant.as_ref();
    let own_code = (key.is_some() || module.reloads).then(|| {
        let built = if key.is_some() { quote!(self.#method()) } else { quote!(#constant) };
        let code = super::reload::latest_of_self(module, built);
        quote! {
            fn code(self) -> #runtime::Code {
                #runtime::Code::#language(#code)
            }
        }
    });
    let first = entry_points(shader.variants[0].interface);
    let default = quote! {
        const __DEFAULT: #runtime::__private::ShaderData = #runtime::__private::ShaderData {
            name: ::core::module_path!(),
            code: #runtime::Code::#language(#constant),
            entry_points: #first,
        };
    };
    let Some(key) = key else {
        let copy = copy(name);
        let text = name.as_str();
        return quote! {
            /// This shader, for code that is generic over `include_hlsl::Shader`.
            pub struct #name;

            #copy

            impl ::core::fmt::Debug for #name {
                #[inline]
                fn fmt(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    __f.write_str(#text)
                }
            }

            impl #runtime::Shader for #name {
                const ALL: &'static [Self] = &[Self];
                #default
                #own_code
            }
        };
    };
    let by_variant = shader.variants.mapped(|variant| entry_points(variant.interface));
    quote! {
        /// This shader, for code that is generic over `include_hlsl::Shader`.
        pub type #name = #key;

        impl #runtime::Shader for #key {
            const ALL: &'static [Self] = &Self::ALL;
            #default
            #own_code

            fn entry_points(self) -> &'static [#runtime::EntryPoint] {
                const __ALL: &[&[#runtime::EntryPoint]] = &[#(#by_variant),*];
                __ALL[self.index()]
            }
        }
    }
}
