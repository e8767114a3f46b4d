//! Structs, enums, namespaces, functions and buffers.

use hlsl_tests::{compile, disassemble};

use crate::check;

#[test]
fn methods_see_members_declared_after_them_and_those_of_bases() {
    let types = "interface Shape { int area(); };
        struct Base { int twice() { return 2 * x; } int name() { return 1; } int x; };
        class Square : Base, Shape {
            int area() { return x * x + later(); }
            int name() { return 10 + Base::name(); }
            int later();
            static int sides() { return count; }
            static const int count = 4;
        };
        int Square::later() { return this.x; }
        void grow(inout Base base) { base.x++; }";
    let body = "Square s; s.x = 2 + zero; grow(s); put(s.twice()); put(s.area()); put(s.name());
        put(s.Base::name()); put(Square::sides() + s.count); ((Base)s).x = 9; put(s.x);";
    check(types, body, &[6, 12, 11, 1, 8, 9]);
}

#[test]
fn a_static_member_is_initialised_where_it_is_defined() {
    let types =
        "struct S { static const int2 v; static int total; static int y() { return v.y; } };
        static int2 earlier = int2(3, 4) + zero; const int2 S::v = earlier * 2; int S::total = 5;";
    check(types, "put(S::y()); S::total += S::v.x; put(S::total);", &[8, 11]);
}

#[test]
fn operators_can_be_overloaded() {
    let types = "struct V {
            int x;
            V operator+(V other) { V sum = { x + other.x }; return sum; }
            V operator-() { V negated = { -x }; return negated; }
            bool operator<(V other) { return x < other.x; }
            int operator[](int i) { return x * i; }
            int operator()(int a, int b = 2) { return x + a * b; }
            operator float() { return x + 0.5; }
        };
        V operator*(int factor, V v) { v.x *= factor; return v; }";
    let body = "V a = { 2 }, b = { 3 }; put((a + -b).x); put(a < b); put(b[4]); put(a(5));
        put((7 * a).x); put((float)a * 2);";
    check(types, body, &[-1, 1, 12, 12, 14, 5]);
}

#[test]
fn namespaces_nest_reopen_and_can_be_used() {
    let spaces = "int f(float x) { return 1; }
        namespace a { static const int n = 2; namespace b { int f(int x) { return n; } } }
        namespace a::b { int g(); struct S { int x; }; int h(S s) { return s.x; } }
        int a::b::g() { return f(0.5) + ::f(0.5); }
        namespace c = a::b;";
    let body = "put(c::g()); c::S s = { 4 }; put(h(s)); put(f(1));
        { using namespace a::b; put(f(1)); put(f(1.0)); } { using a::n; put(n); } put(f(1));";
    check(spaces, body, &[3, 4, 1, 2, 1, 2, 1]);
}

#[test]
fn enums_convert_to_integers() {
    let enums = "enum Flags { a = 1, b = a << 1, c }; enum class Mode : uint { x = 5, y = x + 2 };
        enum { big = 0x80000000 }; int pick(Flags f) { return 1; } int pick(int i) { return 2; }";
    let body = "Flags f = a | b; put(f == c); put((int)Mode::y); put(pick(a)); put(pick(1));
        put(big < 0); Mode m = (Mode)(5 + zero); put(m == Mode::x); put(abs(b));";
    check(enums, body, &[1, 7, 1, 2, 1, 1, 2]);
}

#[test]
fn bit_fields_share_words_of_one_type() {
    let types = "struct B { uint a : 4; uint : 4; int b : 8; uint c : 20; uint : 0; uint d : 1; };";
    let body =
        "B v = { 17 + zero, -2, 3, 1 }; put(v.a); put(v.b); v.c += 4; put(v.c); put(sizeof(B));";
    check(types, body, &[1, -2, 7, 16]);
}

#[test]
fn a_struct_in_a_function_sees_its_types_and_constants() {
    let body = "typedef int2 Pair; const int n = 3;
        typedef struct { Pair p[n]; int last() { Pair it = p[n - 1]; return it.y; } } Local;
        Local v = { 1, 2, 3, 4, 5, 6 }; put(v.last());";
    check("", body, &[6]);
}

#[test]
fn defaults_come_from_any_declaration_and_are_evaluated_at_each_call() {
    let functions = "static int counter; int next() { return ++counter; }
        int f(int a, int b = next()); int f(int x, int y) { return 10 * x + y; }
        int pair(int v)[2] { int both[2] = { v, v + 1 }; return both; }";
    check(functions, "put(f(1)); put(f(2)); put(f(3, 0)); put(pair(4)[1]);", &[11, 22, 30, 5]);
}

#[test]
fn modifiers_and_type_names_are_also_ordinary_names() {
    let types =
        "struct point { int sample, line; }; int linear(point center) { return center.line; }";
    let body = "point payload = { 1, 2 }; int indices[1] = { 3 }; float half = 4, vector = 5;
        unsigned int2 shared = 6; put(linear(payload)); put(indices[0]); put((half) * vector);
        put(shared.y);";
    check(types, body, &[2, 3, 20, 6]);
}

/// The decorations of members, in order, as `RowMajor` or `Offset 16`.
fn member_decorations(declarations: &str, value: &str, flags: &str, wanted: &str) -> Vec<String> {
    let source = format!("{declarations} float4 main() : SV_Target {{ return {value}; }}");
    let text = disassemble(&compile(&source, &format!("-T ps_6_0 {flags}")).words);
    let lines =
        text.lines().filter(|line| line.contains("OpMemberDecorate") && line.contains(wanted));
    lines.map(|line| line.split_whitespace().skip(3).collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn matrix_order_follows_typedefs_templates_and_pragmas() {
    let declarations = "typedef row_major float2x3 Rows;
        template<typename T> struct Holder { T m; };
        #pragma pack_matrix(row_major)
        typedef float2x3 Packed;
        #pragma pack_matrix(column_major)
        cbuffer C { Rows a; Packed b; float2x3 c; column_major Rows d; Holder<Rows> e; };";
    // SPIR-V's rows are HLSL's columns.
    let mut orders = member_decorations(declarations, "a._11 + e.m._11", "-Zpr", "Major");
    orders.sort();
    assert_eq!(orders, ["ColMajor", "ColMajor", "ColMajor", "RowMajor", "RowMajor"]);
}

#[test]
fn loose_globals_without_a_register_follow_those_with_one() {
    let declarations = "float a; float4 b : register(c2); float c; float d : register(c0);";
    let mut offsets = member_decorations(declarations, "a + b + c + d", "", "Offset");
    offsets.sort();
    assert_eq!(offsets, ["Offset 0", "Offset 32", "Offset 48", "Offset 52"]);
}

#[test]
fn the_syntax_of_effects_is_skipped() {
    let source = r#"
        float4 tint < string name = "Tint"; float2 range = { 0, 1 }; >;
        Texture2D image; BlendState blend { BlendEnable[0] = TRUE; };
        SamplerState near { Filter = MIN_MAG_MIP_POINT; };
        sampler far = sampler_state { Texture = <image>; };
        float4 main(float2 uv : UV) : SV_Target { return tint * image.Sample(near, uv); }
        technique11 Draw { pass First { SetPixelShader(CompileShader(ps_5_0, main())); } }"#;
    let warnings = compile(source, "-T ps_6_0").warnings;
    let names: Vec<_> = warnings.iter().map(|warning| warning.warning_name).collect();
    assert_eq!(names, [Some("effects-syntax"); 4]);
}

#[test]
fn a_parameter_may_declare_its_struct() {
    let functions = "int first(struct Pair pair); struct Pair { int a, b; };
        int first(struct Pair pair) { return pair.a; }";
    check(functions, "struct Pair pair = { 3, 4 }; put(first(pair));", &[3]);
}

#[test]
fn a_call_defines_an_ext_type_that_was_named_before() {
    let source = "[[vk::ext_type_def(7, 23)]]
        void define([[vk::ext_reference]] float element, [[vk::ext_literal]] uint count);
        [[vk::ext_instruction(124)]] vk::ext_type<7> wrap(uint2 bits);
        [[vk::ext_instruction(148)]] float product(vk::ext_type<7> a, vk::ext_type<7> b);";
    let body = "float element = 0; define(element, 2);
        put(product(wrap(asuint(float2(2, 3)) + zero), wrap(asuint(float2(4, 5)) + zero)));";
    check(source, body, &[23]);
}

#[test]
fn a_local_can_be_initialised_in_parentheses() {
    let body = "int2 pair(zero + 1, 2); int later(int); put(pair.x + pair.y);
        uint64_t address = zero; Pointer null(address); Pointer other(address + 16);
        if (null) put(1); else put(2); if (other) put(3);";
    check("typedef vk::BufferPointer<int> Pointer;", body, &[3, 2, 3]);
}

#[test]
fn a_vulkan_offset_overrules_packoffset() {
    let source = "cbuffer C { [[vk::offset(32)]] float a : packoffset(c1); }
        float main() : SV_Target { return a; }";
    assert!(
        hlsl_tests::disassemble(&hlsl_tests::compile(source, "-T ps_6_0").words)
            .contains("Offset 32")
    );
}

#[test]
fn a_local_lies_in_the_storage_class_that_it_names() {
    let body = "for (int i = 0; i < 2; i++) { [[vk::ext_storage_class(4)]] int x = 3; put(x++); }";
    check("", body, &[3, 3]);
    let source =
        "[numthreads(1, 1, 1)] void main() { [[vk::ext_storage_class(4)]] int x = 3; x++; }";
    assert!(
        hlsl_tests::disassemble(&hlsl_tests::compile(source, "-T cs_6_0 -Od").words)
            .contains("Workgroup")
    );
}

#[test]
fn a_directive_hides_nothing_nearer_than_the_namespace_around_both() {
    let declarations = "namespace a { static const int x = 1, y = 2; }
        namespace b {
            static const int x = 3;
            int f() { using namespace a; return x * 10 + y; }
            namespace c { using namespace a; int f() { return x; } }
            namespace d { static const int y = 4; }
            int g() { using namespace a; using namespace d; return y; }
        }
        struct S { int x; int f() { using namespace a; return x; } };";
    check(
        declarations,
        "put(b::f()); put(b::c::f()); put(b::g()); S s = { 5 }; put(s.f());",
        &[32, 3, 4, 5],
    );
}

#[test]
fn a_nearer_function_hides_those_of_a_directive() {
    let declarations = "namespace a { int f(float x) { return 1; } int h(float x) { return 3; } }
        int h(int x) { return 4; }
        namespace b {
            int f(int x) { return 2; }
            void g() { using namespace a; put(f(1.0f)); put(h(1.0f)); put(h(1)); }
        }";
    check(declarations, "b::g();", &[2, 3, 4]);
}

#[test]
fn a_name_that_is_found_twice_need_not_be_ambiguous() {
    let declarations = "struct A { int x; }; struct B : A { int x; }; struct C : B {};
        namespace m { static int n = 3; typedef int T; static int k = 0; }
        namespace o { using m::n; typedef int T; }
        namespace near { static int k = 4; using namespace m; }
        namespace all { using namespace near; }
        namespace p { static int j = 0; } static int j = 6;
        template<typename U> U before() { return j; }
        using namespace m; using namespace o; using namespace p;
        template<typename U> U early() { return k; }
        static int k = 5;";
    let body = "C c = { 1, 2 }; put(c.x); T t = n; put(t); put(all::k); put(early<int>());
        put(before<int>());";
    check(declarations, body, &[2, 3, 4, 0, 6]);
}

#[test]
fn a_constant_initialiser_runs_before_all_others() {
    let declarations = "int peek(); static int early = peek(); static int late = 7;
        static int copy = late++; int peek() { return late; }";
    check(declarations, "put(early); put(copy); put(late);", &[7, 7, 8]);
}

/// Runs with a constant buffer `Data` whose words are their own indices.
fn read_constants(declarations: &str, values: &str, flags: &str) -> Vec<i32> {
    let source = format!(
        "{declarations} RWStructuredBuffer<int3> result;
         [numthreads(1, 1, 1)] void main() {{ result[0] = int3({values}); }}"
    );
    let shader = hlsl_tests::compile(&source, &format!("-T cs_6_0 {flags}"));
    let data = shader.interface.resources.iter().find(|it| it.name.ends_with("Data")).unwrap();
    let words: Vec<i32> = (0..32).collect();
    let job = hlsl_tests::Job::new(&shader).buffer(&data.name, &words).buffer("result", &[0; 4]);
    job.dispatch([1, 1, 1]).buffer::<i32>("result")[..3].to_vec()
}

#[test]
fn a_struct_without_data_starts_a_register() {
    let declarations = "struct Nothing {}; struct Inner { int a; Nothing gap; int b; };
        cbuffer Data { int first; Nothing none; int second; Inner inner; };";
    let values = "second, inner.a, inner.b";
    assert_eq!(read_constants(declarations, values, ""), [4, 8, 12]);
    assert_eq!(read_constants(declarations, values, "-fvk-use-dx-layout"), [4, 8, 12]);
    assert_eq!(read_constants(declarations, values, "--host wgpu"), [4, 8, 12]);
    assert_eq!(read_constants(declarations, values, "-fvk-use-scalar-layout"), [1, 2, 3]);
}

#[test]
fn a_groupshared_member_keeps_its_room_in_a_cbuffer() {
    let declarations = "cbuffer Data { int a; groupshared int tile; static int own = 9; int b; };";
    assert_eq!(read_constants(declarations, "b, (tile = 7, tile), own", ""), [2, 7, 9]);
    let declarations = "cbuffer Data { int a; [[vk::constant_id(0)]] const int size = 5; int b; };";
    assert_eq!(read_constants(declarations, "a, b, size", ""), [0, 2, 5]);
}

#[test]
fn a_global_without_data_is_no_part_of_the_loose_globals() {
    let source = "struct Tools { int two() { return 2; } };
        Tools tools, more[2]; Buffer<int> list[3]; int a; Tools between; int b; RWBuffer<int> output;
        [numthreads(1, 1, 1)] void main() { output[a] = b + list[1][0] + tools.two(); }";
    let interface = hlsl_tests::compile(source, "-T cs_6_0").interface;
    let bindings: Vec<_> = interface.resources.iter().map(|it| (&*it.name, it.binding)).collect();
    assert_eq!(bindings, [("list", 0), ("$Globals", 3), ("output", 4)]);
    let globals = interface.structs.iter().find(|it| it.name == "$Globals").unwrap();
    assert_eq!(globals.members.iter().map(|it| it.offset).collect::<Vec<_>>(), [0, 4]);
}

#[test]
fn a_cbuffer_in_a_namespace_is_also_at_file_scope() {
    let declarations = "namespace a { namespace b { cbuffer Data { int pad, length, tick; int now() { return tick; } } } }
        namespace c { int get() { return ::tick + now(); } }";
    assert_eq!(read_constants(declarations, "length, a::b::tick, c::get()", ""), [1, 2, 4]);
    let source = "namespace a { cbuffer A { int x; } } namespace b { cbuffer B { int x; } }
        int f() { return a::x + x; }";
    let error = hlsl_tests::compile_error(source, "-T cs_6_0").to_string();
    assert!(error.contains("`x` is ambiguous") && error.contains("`b::x`"), "{error}");
}

#[test]
fn globallycoherent_is_a_name_where_no_type_follows() {
    let declarations = "globallycoherent RWByteAddressBuffer a; RWBuffer<int> globallycoherent b;
        struct S { int globallycoherent; };";
    let body = "S globallycoherent = { zero }; globallycoherent.globallycoherent += 3;
        put(globallycoherent.globallycoherent);";
    check(declarations, body, &[3]);
}
