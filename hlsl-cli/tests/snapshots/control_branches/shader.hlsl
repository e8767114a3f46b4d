// hlslc -T ps_6_0
// Variables become phis, and && skips its right side.
float main(float x : X) : SV_Target {
    float y = 1;
    if (x > 0 && (y = sqrt(x)) < 2) y *= 3;
    return y;
}
