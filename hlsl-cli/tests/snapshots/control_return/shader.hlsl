// hlslc -T ps_6_0
// A return from inside a loop, in a function that is inlined.
uint lowest_bit(uint bits) {
    for (uint i = 0; i < 32; i++)
        if (bits >> i & 1) return i;
    return 32;
}
uint main(uint bits : BITS) : SV_Target { return lowest_bit(bits) + 1; }
