include_hlsl::include_hlsl!(mod shader, stage = comp, host = wgpu, source = r#"
    Texture2D<float4> color;
    Texture2D<uint> labels;
    Texture2D<float> shadow;
    TextureCube<float4> skies[1];
    SamplerState smooth;
    SamplerState nearest;
    SamplerComparisonState compare;
    [[vk::image_format("rgba16f")]] RWTexture2D<float4> result;
    [numthreads(1, 1, 1)] void main() {
        result[uint2(0, 0)] = color.SampleLevel(smooth, 0, 0) + labels.Gather(nearest, 0)
            + shadow.SampleCmpLevelZero(compare, 0, 0) + skies[0].SampleLevel(smooth, 1, 0);
    }
"#);

use include_hlsl::image::{D2, D3, R32Float, Rgba8Unorm};
use shader::host::{ComparisonSampler, FilteringSampler, Group0, View};

fn wrong_dimension(volume: &View<D3, Rgba8Unorm>, right: Group0) {
    let _ = Group0 { color: volume, ..right };
}

fn unfilterable(heights: &View<D2, R32Float>, right: Group0) {
    let _ = Group0 { color: heights, ..right };
}

fn wrong_texel_depth_and_format(plain: &View<D2, Rgba8Unorm>, right: Group0) {
    let _ = Group0 { labels: plain, ..right };
    let _ = Group0 { shadow: plain, ..right };
    let _ = Group0 { result: plain, ..right };
}

fn wrong_in_an_array(plain: &View<D2, Rgba8Unorm>, right: Group0) {
    let Group0 { color, labels, shadow, smooth, nearest, compare, result, .. } = right;
    let _ = Group0 { skies: &[plain], color, labels, shadow, smooth, nearest, compare, result };
}

fn wrong_sampler(filtering: &FilteringSampler, comparing: &ComparisonSampler, right: Group0) {
    let _ = Group0 { compare: filtering, ..right };
    let _ = Group0 { nearest: filtering, ..right };
    let _ = Group0 { smooth: comparing, ..right };
}

fn main() {}
