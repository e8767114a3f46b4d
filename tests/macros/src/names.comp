enum Kind { type, self };
enum names { one };
enum __it { two };
namespace a { struct b { float x; }; }
struct a_b { float y; };
template<typename T, int N> struct Pair { T items[N]; };
struct f32 { float f32; };
struct Option { float None; float Some; };
struct bindings { float host; };
struct Globals { float mine; };

struct Self {
    float match;
    float self;
    float self_;
    float crate;
    float _;
    float _pad28;
    float SPIRV;
    Kind Kind;
    float __i0;
    float3 fn;
};

struct All {
    a::b first;
    a_b second;
    Pair<int, 2> pair;
    f32 third;
    Option fourth;
    bindings fifth;
    Globals sixth;
};

float loose;
RWStructuredBuffer<Self> loop;
RWStructuredBuffer<All> super;
AppendStructuredBuffer<float> list;
RWStructuredBuffer<float> list_counter;

[numthreads(1, 1, 1)]
void main() {
    loop[0].match = super[0].first.x + loose;
    list.Append(list_counter[0]);
}
