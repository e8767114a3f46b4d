// hlslc -T ps_6_0
// Registers of 16 bytes: a padded array, a bool as a word, and a matrix by rows.
cbuffer Look { float steps[2]; bool flip; row_major float2x3 mix; };
float3 main() : SV_Target { return flip ? mix[1] : steps[1]; }
