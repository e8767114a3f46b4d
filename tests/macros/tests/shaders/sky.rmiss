struct Ray { float3 light; };
[shader("miss")] void main(inout Ray ray) { ray.light = 0.5; }
