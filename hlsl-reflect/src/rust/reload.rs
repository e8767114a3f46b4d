//! `reload()` and `watch()`, and what they need in the binary.

use proc_macro2::TokenStream;
use quote::quote;

use super::Library;
use super::input::Input;
use super::module::Module;
use super::tokens::number;
use crate::Error;

/// A shader's `reload()`, and each module's `watch()`.
pub(super) fn items(module: &Module) -> Option<TokenStream> {
    if !module.reloads {
        return None;
    }
    let runtime = module.paths(0).runtime();
    let import = module.member.map(|_| {
        quote!(
            use super::__RELOAD;
        )
    });
    let member = number(module.member.unwrap_or(0));
    let key = module.names.variant.as_ref();
    let parameter = key.map(|key| quote!(variant: #key));
    let variant = variant_index(module);
    let reload = module.shader.map(|_| {
        quote! {
            /// Compiles the shader from its files as they now are, with the same binding numbers.
            ///
            /// # Errors
            ///
            /// The shader has one, or no longer fits this module's types, bindings and constants.
            pub fn reload(#parameter) -> ::core::result::Result<#runtime::Reloaded, #runtime::ReloadError> {
                __RELOAD.reload(#member, #variant)
            }
        }
    });
    let watched = match module.shader {
        Some(_) => quote!(Some(#member)),
        None => quote!(None),
    };
    Some(quote! {
        #import
        #reload

        /// Follows the files of this module's shaders, and has `host` use their last good code.
        ///
        /// # Errors
        ///
        /// The system cannot watch them.
        pub fn watch() -> ::core::result::Result<#runtime::Watcher, #runtime::ReloadError> {
            __RELOAD.watch(::core::option::Option::#watched)
        }
    })
}

/// For a function of `host` whose key, if there is one, is `variant`: the code that a watcher has put
/// in the place of `built`, which is a `&'static [u32]` or a `&'static str`.
pub(super) fn latest(module: &Module, built: TokenStream) -> TokenStream {
    latest_through(module, quote!(super::__RELOAD), variant_index(module), built)
}

/// The same for a method of the shader's own type.
pub(super) fn latest_of_self(module: &Module, built: TokenStream) -> TokenStream {
    let variant = if module.names.variant.is_some() { quote!(self.index()) } else { quote!(0) };
    latest_through(module, quote!(__RELOAD), variant, built)
}

fn latest_through(
    module: &Module,
    embedded: TokenStream,
    variant: TokenStream,
    built: TokenStream,
) -> TokenStream {
    let member = number(module.member.unwrap_or(0));
    if module.reloads { quote!(#embedded.latest(#member, #variant, #built)) } else { built }
}

fn variant_index(module: &Module) -> TokenStream {
    if module.names.variant.is_some() { quote!(variant.index()) } else { quote!(0) }
}

/// The root's record of how the library was compiled, and of what its code knows.
#[cfg(feature = "reload")]
pub(super) fn embedded(input: &Input, library: &Library) -> Result<Option<TokenStream>, Error> {
    let Some(compiled) = input.reloadable else { return Ok(None) };
    let mut reloader = hlsl_core::reload::Reloader::new(compiled);
    for (member, module) in library.shaders_of(library.root()).iter().enumerate() {
        for slot in unfiltered(module) {
            reloader.mark_unfiltered(member, slot);
        }
    }
    let bytes = reloader.to_bytes().map_err(|error| Error::new(error.diagnostics[0].body()))?;
    let bytes = proc_macro2::Literal::byte_string(&bytes);
    let runtime = library.root().paths(0).runtime();
    Ok(Some(quote! {
        static __RELOAD: #runtime::__private::Embedded = #runtime::__private::Embedded::new(#bytes);
    }))
}

/// Where a wgpu layout has a texture that may not be filtered, or a sampler that does not filter.
#[cfg(feature = "reload")]
fn unfiltered(module: &Module) -> Vec<hlsl_core::reflection::Slot> {
    use hlsl_core::reflection::ResourceKind;
    let is_unfiltered = |it: &&super::bindings::Descriptor| match &it.resource.kind {
        ResourceKind::Image(image) if !image.sampled || image.compared => true,
        ResourceKind::Image(_) | ResourceKind::Sampler => {
            !super::wgpu::entries::filters(module, it)
        }
        _ => false,
    };
    let has_wgpu_layout = module.options.host.is_some_and(|host| host != hlsl_core::Host::Ash);
    let descriptors = module.descriptors.iter().filter(|_| has_wgpu_layout);
    descriptors.filter(is_unfiltered).map(|it| it.resource.slot()).collect()
}

#[cfg(not(feature = "reload"))]
pub(super) fn embedded(input: &Input, _: &Library) -> Result<Option<TokenStream>, Error> {
    match input.reloadable {
        Some(_) => Err(Error::new("`reload` needs the Cargo feature `reload` of hlsl-reflect")),
        None => Ok(None),
    }
}
