// hlslc -T ps_6_0
// An array that is written at a dynamic index stays in memory.
float main(uint slot : SLOT) : SV_Target {
    float weights[2] = { 0.5, 2 };
    weights[slot] = 0;
    return weights[1];
}
