// hlslc -T ps_6_0
// A struct's template with an operator, and a specialisation.
template <typename T> struct Sum { T total; T operator()(T x) { return total + x; } };
template <> struct Sum<bool> { static const int kind = 4; };
float main(float x : X) : SV_Target {
    Sum<float> sum = { Sum<bool>::kind };
    return sum(x);
}
