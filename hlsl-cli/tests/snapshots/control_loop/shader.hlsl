// hlslc -T ps_6_0
// continue exits a block around the body, and break exits the loop.
uint main(uint n : N) : SV_Target {
    uint sum = 0;
    for (uint i = 0; i < n; i++) {
        if (i == 3) continue;
        if (sum > 99) break;
        sum += i;
    }
    return sum;
}
