//! A shader's code as wgpu takes it.

use hlsl_core::Host;

use crate::rust::module::Module;
use crate::rust::reload;
use crate::template::Tokens;

/// A `wgpu::ShaderSource`, in `host`. With variants, `variant` must be in scope.
pub(super) fn source(module: &Module) -> Tokens {
    let is_wgsl = module.shader.is_some_and(|shader| shader.is_wgsl());
    let code = match (is_wgsl, &module.names.variant) {
        (false, None) => rust!(super::SPIRV),
        (false, Some(_)) => rust!(variant.spirv()),
        (true, None) => rust!(super::WGSL),
        (true, Some(_)) => rust!(variant.wgsl()),
    };
    let code = reload::latest(module, code);
    if !is_wgsl {
        return rust!(wgpu::ShaderSource::SpirV(#code.into()));
    }
    if module.options.host != Some(Host::WebGpu) {
        return rust!(wgpu::ShaderSource::Wgsl(#code.into()));
    }
    let runtime = module.paths(1).runtime();
    rust!(wgpu::ShaderSource::Wgsl(#runtime::__private::wgsl_for_wgpu(#code).into()))
}
