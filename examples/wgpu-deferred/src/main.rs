//! A deferred renderer: culling on the GPU, a shadow map, a G-buffer, lighting, bloom and tone
//! mapping. It writes `deferred.png`; with `--features window`, it shows the scene and reloads the
//! shaders as you edit them, unless it is given `--save`.

mod renderer;
#[cfg(test)]
mod tests;
#[cfg(feature = "window")]
mod window;

use headless::{Gpu, Result};

include_hlsl::include_hlsl! {
    mod shaders, host = wgpu, math = glam, shared = ["shaders/common.hlsli"],
    mod cull { "shaders/cull.hlsl", comp = "main" },
    mod shadow { "shaders/shadow.hlsl", vert = "vs_main" },
    mod gbuffer {
        "shaders/gbuffer.hlsl", vert = "vs_main", frag = "ps_main",
        variants = { TILED, GLOWING }, exclude = [{ TILED, GLOWING }],
    },
    mod lighting { "shaders/lighting.hlsl", comp = "main" },
    mod bloom { "shaders/bloom.hlsl", comp = ["Prefilter", "Down", "Up"] },
    mod tonemap { "shaders/tonemap.hlsl", vert = "vs_main", frag = "ps_main" },
}

const SIZE: [u32; 2] = [896, 448];

fn main() -> Result<()> {
    #[cfg(feature = "window")]
    if !std::env::args().any(|argument| argument == "--save") {
        return window::run();
    }
    let features = shaders::host::required_features();
    let gpu = Gpu::with_limits(features, shaders::host::required_limits())?;
    renderer::Renderer::new(&gpu, SIZE).picture(&gpu, SIZE)?.save("deferred.png")
}
