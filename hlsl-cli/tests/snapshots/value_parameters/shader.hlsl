// hlslc -T ps_6_0
// inout parameters, a static and a struct leave no memory behind.
struct Span { float low, high; };
static float margin = 0.25;
void widen(inout Span span) { span.low -= margin; span.high += margin; }
float main(float x : X) : SV_Target {
    Span span = { x, 1 };
    widen(span);
    return span.high - span.low;
}
