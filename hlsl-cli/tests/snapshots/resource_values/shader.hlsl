// hlslc -T ps_6_0
// Resources pass through structs and parameters; merging two elements merges their indices.
struct Material { Texture2D albedo; };
Texture2D skins[4] : register(t0, space1);
float4 corner(Material material) { return material.albedo.Load(0); }
float4 main(bool front : SV_IsFrontFace) : SV_Target {
    Material material = { skins[0] };
    if (front) material.albedo = skins[3];
    return corner(material);
}
