// hlslc -T gs_6_0
// A stream's Append stores the outputs.
struct Vertex { float4 place : SV_Position; };
[maxvertexcount(2)] void main(point Vertex dots[1], inout LineStream<Vertex> lines) {
    Vertex end = dots[0];
    lines.Append(end);
    end.place.y += 1;
    lines.Append(end);
}
