// hlslc -T ds_6_0
// A patch's control points are an array of inputs.
struct Knot { float height : HEIGHT; };
[domain("isoline")] float4 main(OutputPatch<Knot, 2> knots, float2 at : SV_DomainLocation) : SV_Position {
    return lerp(knots[0].height, knots[1].height, at.x);
}
