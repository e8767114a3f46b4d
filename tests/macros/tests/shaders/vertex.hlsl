cbuffer Shared { float4 tint; };

float4 main(float2 position : POSITION, out float4 color : COLOR) : SV_Position {
    color = tint;
    return float4(position, 0, 1);
}
