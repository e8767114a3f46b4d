use include_hlsl::include_hlsl;

include_hlsl!(mod a, "missing.frag");
include_hlsl!(mod b, "broken.frag", stage = pixel);
include_hlsl!(mod c, "broken.frag", define = { A });
include_hlsl!(mod d, "broken.frag", hlsl = 2018, hlsl = 2021);
include_hlsl!(mod e, "broken.frag", include = ["missing"]);
include_hlsl!(mod f, "broken.frag", stage = frag, vert = "main");
include_hlsl!(mod g, "broken.frag", args = "-fvk-no-such-flag");
include_hlsl!(mod h, "broken.frag", defines = ["A"]);
include_hlsl!(mod i, "broken.frag", variants = { A = [1, 2, 1] });
include_hlsl!(mod j, "broken.frag", entry = main);
include_hlsl!(mod k, "broken.frag", source = "");
include_hlsl!(mod l, stage = frag);
include_hlsl!(mod m, "broken.frag", crates = { gpu = wgpu });
include_hlsl!(pub n, "broken.frag");
include_hlsl!(mod o, "broken.frag", hlsl = 2020);
include_hlsl!(mod p, "broken.frag", vulkan = "1.9");
include_hlsl!(mod q, "broken.frag", host =);

const WORDS: &[u32] = include_hlsl!("broken.frag", math = glam);

fn main() {
    let _ = (WORDS, a::Light::default());
}
