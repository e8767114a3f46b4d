//! A shader's implementation of `include_hlsl::Shader`, for code that takes any shader.

use hlsl_core::reflection::Interface;
use proc_macro2::TokenStream;
use quote::quote;

use super::input::Shader;
use super::module::Module;
use super::tokens::ident;
use super::words;

pub(super) fn items(module: &Module, shader: &Shader) -> TokenStream {
    let runtime = module.paths(0).runtime();
    let name = &module.names.shader;
    let entry_points = |interface: &Interface| {
        let entries = interface.entry_points.iter().map(|entry| {
            let name = &entry.name;
            let stage = ident(&format!("{:?}", entry.stage));
            let size = words::workgroup_size(entry.workgroup_size.unwrap_or_default());
            quote!(#runtime::EntryPoint::__new(#name, #runtime::Stage::#stage, #size))
        });
        quote!(&[#(#entries),*])
    };
    let code = match (shader.is_wgsl(), &module.names.variant) {
        (false, None) => quote!(SPIRV),
        (false, Some(_)) => quote!(self.spirv()),
        (true, None) => quote!(WGSL),
        (true, Some(_)) => quote!(self.wgsl()),
    };
    let code = super::reload::latest_of_self(module, code);
    let code = if shader.is_wgsl() { quote!(Wgsl(#code)) } else { quote!(Spirv(#code)) };
    let Some(key) = &module.names.variant else {
        let entry_points = entry_points(module.interface);
        return quote! {
            /// This shader, for code that is generic over `include_hlsl::Shader`.
            #[derive(Clone, Copy, Debug)]
            pub struct #name;

            impl #runtime::Shader for #name {
                const NAME: &'static str = ::core::module_path!();
                const ALL: &'static [Self] = &[Self];

                fn code(self) -> #runtime::Code {
                    #runtime::Code::#code
                }

                fn entry_points(self) -> &'static [#runtime::EntryPoint] {
                    const { #entry_points }
                }
            }
        };
    };
    let by_variant = shader.variants.iter().map(|variant| entry_points(variant.interface));
    quote! {
        /// This shader, for code that is generic over `include_hlsl::Shader`.
        pub type #name = #key;

        impl #runtime::Shader for #key {
            const NAME: &'static str = ::core::module_path!();
            const ALL: &'static [Self] = &Self::ALL;

            fn code(self) -> #runtime::Code {
                #runtime::Code::#code
            }

            fn entry_points(self) -> &'static [#runtime::EntryPoint] {
                const __ALL: &[&[#runtime::EntryPoint]] = &[#(#by_variant),*];
                __ALL[self.index()]
            }
        }
    }
}
