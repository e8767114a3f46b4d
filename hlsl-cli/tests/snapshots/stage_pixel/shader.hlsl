// hlslc -T ps_6_0
// Interpolation modes, a derivative, discard and depth.
float4 main(centroid float edge : EDGE, nointerpolation uint id : ID, out float depth : SV_Depth) : SV_Target {
    if (edge < 0) discard;
    depth = ddx(edge);
    return id;
}
