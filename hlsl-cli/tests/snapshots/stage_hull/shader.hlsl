// hlslc -T hs_6_0
// One invocation runs the patch constant function.
struct Knot { float height : HEIGHT; };
void factors(out float edges[2] : SV_TessFactor) { edges[0] = 1; edges[1] = 8; }
[domain("isoline")] [partitioning("integer")] [outputtopology("line")]
[outputcontrolpoints(2)] [patchconstantfunc("factors")]
Knot main(InputPatch<Knot, 2> knots, uint which : SV_OutputControlPointID) { return knots[which]; }
