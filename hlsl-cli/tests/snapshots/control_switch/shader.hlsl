// hlslc -T ps_6_0
// Labels that fall through share one case.
int main(int kind : KIND) : SV_Target {
    int cost = 0;
    switch (kind) {
    case 1: cost += 10;
    case 2: cost += 5; break;
    default: cost = -1;
    }
    return cost;
}
