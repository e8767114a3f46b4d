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
