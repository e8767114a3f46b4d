use include_hlsl::include_hlsl;

include_hlsl!(mod a, "plain.hlsl", types = { Lamp = u32 });
include_hlsl!(mod b, "plain.hlsl", dynamic_offsets = [Scene, Frame]);
include_hlsl!(mod c, "plain.hlsl", vert = "vs", vertex_formats = { position = Uint8x4 });
include_hlsl!(mod d, "plain.hlsl", vert = "vs", per_instance = [Instance]);
include_hlsl!(mod no_entry, "plain.hlsl", frag = "pixel");
include_hlsl!(mod no_image, "plain.hlsl", storage_formats = { image = R8Unorm }, variants = { A = [0, 1] });

fn main() {}
