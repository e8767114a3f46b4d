struct Vertex {
#ifdef FLAT
    float2 position : POSITION;
#else
    float3 position : POSITION;
#endif
    float red : RED;
};

float4 vs(Vertex v,
#ifdef TINTED
    float green : GREEN,
#endif
    out float4 color : COLOR
) : SV_Position {
    color = float4(v.red, 0, 0, 1);
#ifdef TINTED
    color.g = green;
#endif
    return float4(v.position.xy, 0, 1);
}

float4 ps(float4 color : COLOR) : SV_Target { return color; }
