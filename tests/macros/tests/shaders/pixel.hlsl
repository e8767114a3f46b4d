cbuffer Shared { float4 tint; };

float4 main(float2 color : COLOR) : SV_Target { return color.xyxy * tint; }
