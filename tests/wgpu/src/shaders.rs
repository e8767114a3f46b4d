//! Every part of the wgpu glue. `tests/wgpu-27` builds this same file against an older wgpu.

use include_hlsl::include_hlsl;

include_hlsl!(
    /// Buffers, immediates, overrides and a storage image.
    pub mod compute, "compute.comp", host = wgpu,
    dynamic_offsets = [Scale, window], storage_formats = { image = Rgba8Unorm },
);

include_hlsl!(
    /// Vertex buffers, textures and samplers.
    pub mod render, "render.hlsl", vert = "vs", frag = "ps", host = wgpu,
    variants = { SHADOWED = [0, 1] }, unfilterable = [heights, nearest],
    vertex_formats = { color = Unorm8x4 }, per_instance = [Instance],
);

include_hlsl!(
    /// Arrays of textures.
    pub mod arrays, stage = frag, host = wgpu, source = "
        Texture2D pair[2];
        Texture2D many[];
        SamplerState smooth;
        [earlydepthstencil]
        float4 main() : SV_Target { return pair[1].Sample(smooth, 0) + many[2].Sample(smooth, 0); }
    "
);

include_hlsl!(
    /// Samplers that may not filter, an index that varies, and constants that not all variants use.
    pub mod gather, "gather.comp", host = wgpu, unfilterable = [heights],
    variants = { BIASED = [1, 0] },
);

include_hlsl!(
    /// A second source for blending, in a variant that is not the first.
    pub mod blend, stage = frag, host = wgpu, variants = { DUAL = [0, 1] }, source = "
        struct Sources {
            [[vk::location(0)]] float4 color : SV_Target0;
        #if DUAL
            [[vk::location(0), vk::index(1)]] float4 weight : SV_Target1;
        #endif
        };
        Sources main() { return (Sources)1; }
    "
);

include_hlsl!(
    /// Typed views and samplers, and a depth texture that is both compared and sampled.
    pub mod images, "images.comp", host = wgpu, output = wgsl,
);

include_hlsl!(
    /// One library in which members need different limits.
    pub mod greedy, host = wgpu, output = wgsl,
    mod kernel { "greedy.comp" },
    mod modest { stage = comp, source = "[numthreads(1, 1, 128)] void main() {}" },
);

include_hlsl!(
    /// Typed buffers, arrays of buffers and of storage images, and atomics on an image.
    pub mod beyond, "beyond.comp", host = wgpu, output = wgsl,
);

include_hlsl!(
    /// Variants whose vertex buffers differ.
    pub mod skins, "skins.hlsl", vert = "vs", frag = "ps", host = wgpu,
    variants = { FLAT, TINTED },
);

macro_rules! library {
    ($name:ident, $($output:tt)*) => {
        include_hlsl!(
            /// A shared group, several kernels, and push constants.
            pub mod $name, $($output)*, shared = ["shared.hlsli"],
            mod kernels { "kernels.hlsl", comp = ["Sum", "Count"] },
            mod blocks { "blocks.hlsl", vert = "vs", frag = "ps" },
        );
    };
}

library!(spirv, host = wgpu);
library!(wgsl, host = wgpu, output = wgsl);
library!(webgpu, host = webgpu);
