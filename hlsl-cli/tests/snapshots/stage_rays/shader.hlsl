// hlslc -T lib_6_3 -fspv-target-env=vulkan1.2
// A library of two entry points that share a payload.
struct Hit { float distance; };
RaytracingAccelerationStructure world;
[shader("raygeneration")] void cast() {
    RayDesc ray = { 0, 0, 0, 0.5, 0, 0, 1, 100 };
    Hit hit = { 0 };
    TraceRay(world, RAY_FLAG_NONE, 0xff, 0, 1, 0, ray, hit);
}
[shader("miss")] void sky(inout Hit hit) { hit.distance = RayTCurrent(); }
