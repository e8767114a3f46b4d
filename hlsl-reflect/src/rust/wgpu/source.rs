//! A shader's code as wgpu takes it.

use hlsl_core::Host;
use proc_macro2::TokenStream;
use quote::quote;

use crate::rust::module::Module;
use crate::rust::{code, reload};

/// A `wgpu::ShaderSource`, in `host`. With variants, `variant` must be in scope.
pub(super) fn source(module: &Module) -> TokenStream {
    let is_wgsl = module.shader.is_some_and(|shader| shader.is_wgsl());
    let (constant, method) = code::names(is_wgsl);
    let code = match module.names.variant {
        None => quote!(super::#constant),
        Some(_) => quote!(variant.#method()),
    };
    let code = reload::latest(module, code);
    if !is_wgsl {
        return quote!(wgpu::ShaderSource::SpirV(#code.into()));
    }
    if module.options.host != Some(Host::WebGpu) {
        return quote!(wgpu::ShaderSource::Wgsl(#code.into()));
    }
    let runtime = module.paths(1).runtime();
    quote!(wgpu::ShaderSource::Wgsl(#runtime::__private::wgsl_for_wgpu(#code).into()))
}
