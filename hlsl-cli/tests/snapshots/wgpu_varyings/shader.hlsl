// hlslc -T vs_6_0 --host wgpu
// A matrix input is a vector at each location.
float4 main(float2x2 spin : SPIN, float2 place : POSITION) : SV_Position {
    return float4(mul(spin, place), 0, 1);
}
