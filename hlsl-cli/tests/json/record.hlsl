struct Colour { float3 value; };
[[vk::shader_record_ext]] ConstantBuffer<Colour> record;
[shader("miss")] void main(inout Colour payload) { payload.value = record.value; }
