include_hlsl::include_hlsl! {
    mod shaders, host = wgpu, stage = frag,
    mod color { source = "Texture2D t; SamplerState s; float4 main() : SV_Target { return t.Sample(s, 0); }" },
    mod labels { source = "Texture2D<uint> t; SamplerState s; float4 main() : SV_Target { return t.Gather(s, 0); }" },
    mod shadow { source = "Texture2D t; SamplerComparisonState s; float main() : SV_Target { return t.SampleCmp(s, 0, 0); }" },
    mod skies { source = "TextureCube t[1]; SamplerState s; float4 main() : SV_Target { return t[0].Sample(s, 1); }" },
    mod storage { storage_formats = { t = Rgba16Float }, source = "RWTexture2D<float4> t; void main() { t[uint2(0, 0)] = 1; }" },
}

use include_hlsl::image::{D2, D3, R32Float, Rgba8Unorm};
use shaders::host::{ComparisonSampler, FilteringSampler, View};
use shaders::*;

fn wrong_dimension(t: &View<D3, Rgba8Unorm>, s: &wgpu::Sampler) {
    let _ = color::host::Group0 { t, s };
}

fn unfilterable(t: &View<D2, R32Float>, s: &wgpu::Sampler) {
    let _ = color::host::Group0 { t, s };
}

fn wrong_texel_depth_and_format(t: &View<D2, Rgba8Unorm>, s: &wgpu::Sampler) {
    let _ = labels::host::Group0 { t, s };
    let _ = shadow::host::Group0 { t, s };
    let _ = storage::host::Group0 { t };
}

fn wrong_in_an_array(t: &View<D2, Rgba8Unorm>, s: &wgpu::Sampler) {
    let _ = skies::host::Group0 { t: &[t], s };
}

fn wrong_behind_a_wrapper(t: &std::sync::Arc<View<D3, Rgba8Unorm>>, s: &wgpu::Sampler) {
    let _ = color::host::Group0 { t, s };
}

fn typed_for_plain<'a>(t: &'a View<D3, Rgba8Unorm>, s: &'a wgpu::Sampler) -> color::host::Group0<'a> {
    color::host::Group0 { t, s }
}

fn wrong_sampler(t: &wgpu::TextureView, filtering: &FilteringSampler, comparing: &ComparisonSampler) {
    let _ = shadow::host::Group0 { t, s: filtering };
    let _ = labels::host::Group0 { t, s: filtering };
    let _ = color::host::Group0 { t, s: comparing };
}

fn main() {}
