enum Mode { Off, Slow = 4, Fast };
enum class Side : uint16_t { Left, Right };
enum { ANONYMOUS = 7 };

static const float GOLDEN = 1.618;
static const int2 ORIGIN = int2(-3, 5);
static const bool ENABLED = true;
static const Mode USUAL = Slow;
namespace limits { static const uint64_t HUGE = 1ull << 40; }

struct Base { float base; };
struct Derived : Base { float extra; };
struct Small { float2 a; };

struct Bits {
    uint low : 3;
    int middle : 5;
    Mode mode : 4;
    float after;
};

cbuffer Mixed {
    float weights[3];
    float tucked;
    float3x3 rotation;
    row_major float2x3 wide;
    Small small;
    bool2 flags;
    float4 color;
    float4x4 transform;
};

cbuffer Placed {
    float late : packoffset(c2.y);
    float2 early : packoffset(c0.z);
};

struct Widths {
    float16_t h;
    double d;
    int16_t3 s;
    Side side;
    uint64_t big;
};

float loose;
StructuredBuffer<Bits> bits;
StructuredBuffer<Derived> derived;
StructuredBuffer<Small> smalls;
StructuredBuffer<Widths> widths;
StructuredBuffer<float3> points;
RWStructuredBuffer<float> result;

[numthreads(1, 1, 1)]
void main() {
    Widths w = widths[1];
    float values[] = {
        weights, tucked, rotation[0][2], wide[1][0], small.a.y, flags, color.w, transform[1][3],
        late, early.y, loose,
        bits[1].low, bits[1].middle, (int)bits[1].mode, bits[1].after,
        derived[1].base, derived[1].extra, smalls[1].a.x, points[1].z,
        w.h, (float)w.d, w.s.z, (int)w.side, (float)(w.big >> 40),
    };
    for (int i = 0; i < 27; i++)
        result[i] = values[i];
}
