// hlslc -T ps_6_0
// One instance for each list of arguments.
template <int N, typename T> T times(T x) { return x * N; }
float2 main(int i : I, float f : F) : SV_Target { return float2(times<2>(i), times<3>(f)); }
