//! Each error is reported once, at its line, and causes no other.

use hlsl_core::Severity;
use hlsl_tests::compile_error;

#[track_caller]
fn check(source: &str) {
    let source = format!("{source}\n[numthreads(1, 1, 1)] void main() {{}}");
    let mut diagnostics = compile_error(&source, "-T cs_6_6").diagnostics;
    diagnostics.retain(|diagnostic| diagnostic.severity == Severity::Error);
    crate::assert_marked(&source, &diagnostics);
}

#[test]
fn parsing_goes_on_after_a_syntax_error() {
    check(
        "struct A { int x; } // expected `;`
        struct B { int y // expected `;`
            int z; };
        enum E { one two, three }; // expected `,` or `}`
        float f(float a float b) { // expected `)`
            float c = (a + ; // expected an expression
            float d = c * 2 // expected `;`
            if (d > ) { // expected an expression
                d = undefined; // unknown name
            } else { d = 1; }
            for (int i = 0; i < 3 i++) d += i; // expected `;`
            else d = 2; // has no `if`
            d = max(d, c; // expected `)`
            B v; v.z = three;
            return d + v.y;
        }
        int 3x; // expected a name
        static int table[] = { 1, 2 3 }, other = 4; // expected `}`
        int g() { return table[other] + 09; } // invalid digit",
    );
}

#[test]
fn indentation_tells_which_brace_has_no_partner() {
    check(
        "
        int f(int x) {
            x = earlier; // unknown name
            if (x > 0) { // never closed
                x--;
            return x;
        }
        int g() { return f(1); }",
    );
    check(
        "
        int f(int x) {
            for (int i = 0; i < 2; i++)
                x += i;
                x -= i;
            } // closes nothing
            return x;
        }",
    );
}

#[test]
fn what_a_syntax_error_cut_short_causes_no_error() {
    check(
        "cbuffer Frame register(b0) { float scale; }; // expected `{`
        static float weights 3]; // expected `;`
        float f(float a float b) { return a * b * scale * weights[1]; } // expected `)`
        float g() { return f(1, 2); }",
    );
}

#[test]
fn unknown_names_get_suggestions_and_are_reported_once() {
    check(
        "struct Light { float3 color; }; Texture2D image; namespace n { static int count; }
        void f(Light light, SamplerState near) {
            float3 c = lihgt.color; // did you mean `light`?
            c = lihgt.color * 2;
            c = light.colour; // did you mean `color`?
            Ligth other; // did you mean `Light`?
            c = other.color;
            c = normalise(c); // did you mean `normalize`?
            c = image.Sampel(near, 0); // did you mean `Sample`?
            c.x = n::cuont; // did you mean `count`?
            c.x = c.w; // up to four of `xyz`
            float16_t h; // -enable-16bit-types
        }",
    );
}

#[test]
fn a_failed_call_lists_the_candidates() {
    check(
        "struct S { int x; };
        void f(float3 v) {} void f(int a, int b) {}
        void g(int a, float b) {} void g(float a, int b) {}
        void h(out float x) { x = 1; }
        void k(S s, const float c) {
            f(s); // `f(float3)` cannot take `S` as argument 1
            f(); // `f(int, int)` takes more arguments
            g(s.x, s.x); // is ambiguous
            h(c); // it is `const`
            h(c + 1); // computed value
            s(1); // cannot be called
        }",
    );
}

#[test]
fn types_must_convert() {
    check(
        "struct S { int x; }; struct T { int x; }; enum class E { a };
        void f(S s, float3 v, float3x3 m, bool2 b) {
            float4 w = v; // expected `float4`, found `float3`
            T t = s; // a cast would convert it
            int i = E::a; // expected `int`, found `E`
            w = (float4)s; // cannot cast
            w = float4(v, 1, 2); // needs 4 elements, but 5 are given
            int a[2] = { 1, 2, 3 }; // needs 2 elements
            v = m * v; // `mul` is the matrix product
            i = v.x & 1; // `&` cannot take
            if (b) {} // `any` or `all`
            b = b && b; // use `and(a, b)`
            v.xy = b ? 1 : 0; // use `select
            i = v[3]; // outside `float3`
            return 1; // returns no value
        }",
    );
}

#[test]
fn only_variables_can_be_written() {
    check(
        "float loose; static const int one = 1; StructuredBuffer<int> input; Texture2D a, b;
        void f(float3 v) {
            loose = 1; // constant buffer
            one++; // it is a constant
            input[0] = 1; // read-only
            v.xx = 1; // names an element twice
            a = b; // the host binds it
            v + v = 1; // computed value
        }",
    );
}

#[test]
fn declarations_must_be_consistent() {
    check(
        "void f() {}
        void f() {} // defined twice
        int g(int x);
        float g(int x); // was declared to return `int`
        struct S { S inner; }; // within its own definition
        struct Later;
        static Later later; // declared but not defined
        static int n = 2;
        static float a[n]; // must be a constant
        static float b[0]; // cannot have 0 elements
        struct B { float x : 3; }; // must be an integer
        struct U { float3 : NORMAL; }; // needs a name
        struct Open { int rest[]; }; static int size = sizeof(Open); // has no size
        struct C { C() {} }; // no constructors
        void h(int a = 1, int b) {} // needs one too
        out float global; // only a parameter
        _Static_assert(sizeof(int) == 8, \"too small\"); // too small
        void k() {
            int x;
            float x; // declared twice
            break; // outside any loop
            switch (1) { case 1: case 1: ; } // same label twice
        }",
    );
}

#[test]
fn attributes_are_checked() {
    check(
        "[numthreads(1, 1, 1, 1)] void a() {} // takes 1 to 3 arguments
        [domain(\"cube\")] void b() {} // the choices are: tri, quad, isoline
        [patchconstantfunc(\"missing\")] void c() {} // is not defined
        [[vk::binding(-1)]] Texture2D d; // out of range
        Texture2D e : register(q1); // is no register
        [[vk::constant_id(0)]] const float2 f = 1; // must be a scalar
        [[vk::push_constant]] float g; // must be a struct
        [[vk::binding(1)]] float loose; // only a resource
        [[vk::counter_binding(1)]] Texture2D uncounted; // has a counter
        [[vk::ext_builtin_input(24)]] static uint3 groups; // `static const`
        [[vk::spvexecutionmode(999)]] void odd() {} // is unknown
        typedef vk::SpirvType<20, 4, 3> Odd; // power of two
        struct S { [[vk::binding(0)]] float h; }; // means nothing",
    );
}

#[test]
fn an_error_in_a_template_names_the_instances_that_led_to_it() {
    check(
        "template<typename T> int inner(T v) { return v.missing; } // in `outer<float2>`, instantiated here
        template<typename T> int outer(T v) { return inner(v); }
        template<typename T> struct Box { typename T::type item; }; // in `Box<int>`
        template<typename T> T pair(T a, T b) { return a; }
        void f(float2 v) {
            outer(v);
            Box<int> box;
            Box<1> number; // takes a type
            pair(v, v.x); // no arguments of this template fit
        }",
    );
}

#[test]
fn a_name_that_is_out_of_reach_is_traced() {
    check(
        "namespace n { static int count; } enum class E { first };
        void f() {
            later(); // must come before the use
            for (int i = 0; i < 2; i++) { int inner; }
            i = 1; // `-HV 2018`
            inner = 1; // ends with its block
            count = 1; // did you mean `n::count`?
            E e = first; // did you mean `E::first`?
        }
        void later() {}",
    );
}

#[test]
fn habits_of_other_languages_get_help() {
    check(
        "Texture2D image; SamplerState near;
        void f(float& x) { // no references
            vec3 v; // `float3`
            x = mix(x, 1, 0.5); // `lerp`
            float* p; // no references or pointers
            x = image.sample(near, 0).x; // did you mean `Sample`?
            goto end; // HLSL has no `goto`
        }",
    );
}

#[test]
fn an_open_brace_does_not_make_every_later_function_an_error() {
    check(
        "void f(int x) { if (x) { x = 1; } // never closed
        void g() {}
        void h() {}",
    );
}

#[test]
fn what_would_be_dropped_is_refused() {
    check(
        "struct S { int x; void f() const { x = 1; } }; // this method is `const`
        void g([[vk::offset(4)]] int x) {} // can have an offset
        [[vk::input_attachment_index(0)]] static SubpassInput input; // cannot be `static`
        [[vk::counter_binding(0)]] cbuffer C { int c; } // means nothing on a `cbuffer`
        struct [[vk::binding(0)]] T { int t; }; // means nothing
        [[vk::combinedImageSampler]] StructuredBuffer<int> list; // can be combined
        [[vk::constant_id(0)]] groupshared int count = 1; // must be a global
        [[vk::push_constant]] [[vk::shader_record_ext]] S both; // cannot be both
        void h([[vk::binding(0)]] int x) {} // only a resource
        string format; void k() { printf(format); } // has no value",
    );
}

#[test]
fn an_unknown_base_may_have_any_member() {
    check(
        "struct D : Missing { int f() { return own; } }; // unknown type
        struct E : D {};
        int g(E e) { return e.inherited + e.method(); }",
    );
}

#[test]
fn an_element_of_a_heap_takes_no_format() {
    check(
        "[[vk::image_format(\"rgba8\")]] RWTexture2D<float4> bound;
        void f() {
            [[vk::image_format(\"rgba8\")]] RWTexture2D<float4> a = bound;
            [[vk::image_format(\"rgba8\")]] RWTexture2D<float4> b = ResourceDescriptorHeap[0]; // cannot be given a format
        }",
);
}

#[test]
fn a_name_of_two_bases_or_used_namespaces_is_ambiguous() {
    check(
        "struct A { int x; typedef int T; }; struct B { float x; typedef float T; };
        struct C : A, B { int get() { return x; } }; // it could be `B::x`
        int f(C c) { return c.x; } // `x` is ambiguous
        C::T t; // `T` is ambiguous
        namespace m { static int n; static int k; struct S {}; }
        namespace o { static int n; struct S {}; }
        static int k;
        using namespace m; using namespace o;
        int g() { return n; } // it could be `o::n`
        int h() { return k; } // it could be `::k`
        void i() { S s; } // `S` is ambiguous",
    );
}
