struct Probe { uint is_open; };
[shader("miss")] void main(inout Probe probe) { probe.is_open = 1; }
