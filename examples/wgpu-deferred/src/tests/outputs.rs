//! The renderer's code, unchanged, on the shaders in WGSL.

use headless::{Gpu, Picture};

const SIZE: [u32; 2] = [256, 128];

macro_rules! renderer_with {
    ($name:ident, $($output:tt)*) => {
        #[path = ".."]
        #[allow(dead_code, clippy::duplicate_mod)]
        mod $name {
            mod renderer;

            include_hlsl::include_hlsl! {
                mod shaders, $($output)*, math = glam, shared = ["../shaders/common.hlsli"],
                mod cull { "../shaders/cull.hlsl", comp = "main" },
                mod shadow { "../shaders/shadow.hlsl", vert = "vs_main" },
                mod gbuffer {
                    "../shaders/gbuffer.hlsl", vert = "vs_main", frag = "ps_main",
                    variants = { TILED, GLOWING }, exclude = [{ TILED, GLOWING }],
                },
                mod lighting { "../shaders/lighting.hlsl", comp = "main" },
                mod bloom { "../shaders/bloom.hlsl", comp = ["Prefilter", "Down", "Up"] },
                mod tonemap { "../shaders/tonemap.hlsl", vert = "vs_main", frag = "ps_main" },
            }

            pub fn picture() -> super::Picture {
                let features = shaders::host::required_features();
                let gpu = super::Gpu::with_limits(features, shaders::host::required_limits()).unwrap();
                renderer::Renderer::new(&gpu, super::SIZE).picture(&gpu, super::SIZE).unwrap()
            }
        }
    };
}

renderer_with!(wgsl, host = wgpu, output = wgsl);
renderer_with!(webgpu, host = webgpu);

#[test]
fn all_three_outputs_draw_the_same_picture() {
    let gpu = super::gpu();
    let spirv = super::Renderer::new(&gpu, SIZE).picture(&gpu, SIZE).unwrap();
    assert_eq!(super::difference(&spirv, &wgsl::picture()), 0);
    assert_eq!(super::difference(&spirv, &webgpu::picture()), 0);
}
