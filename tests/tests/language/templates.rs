//! Templates of functions, structs, aliases and variables.

use crate::check;

const TRAITS: &str = "
    template<typename A, typename B> struct is_same { static const bool value = false; };
    template<typename A> struct is_same<A, A> { static const bool value = true; };
    template<bool B, typename T = void> struct enable_if {};
    template<typename T> struct enable_if<true, T> { using type = T; };
    template<bool B, typename T = void> using enable_if_t = typename enable_if<B, T>::type;";

#[test]
fn arguments_are_deduced_through_vectors_arrays_and_instances() {
    let templates = "template<typename T, int N> int lanes(vector<T, N> v) { return N; }
        template<typename T, int R, int C> int lanes(matrix<T, R, C> m) { return 10 * R + C; }
        template<typename T, uint N> int count(T items[N]) { return N; }
        template<typename T> struct Box { T item; };
        template<typename T> using Boxed = Box<T>;
        template<typename T> T open(Boxed<T> box) { return box.item; }
        template<typename T> T first(RWStructuredBuffer<T> buffer) { return buffer[0]; }
        template<typename R, typename T> R sum(T a, T b) { return a + b; }";
    let body = "put(lanes(int3(1, 2, 3))); put(lanes((float2x4)0)); float a[5]; put(count(a));
        Box<Box<int>> nested = { 7 }; put(open(open(nested))); put(first(result));
        put(sum<int>(1.75f, 2));";
    check(templates, body, &[3, 24, 5, 7, 3, 3]);
}

#[test]
fn the_most_specialised_function_wins() {
    let templates = "template<typename T> int f(T x) { return 1; }
        template<typename T, int N> int f(vector<T, N> x) { return 2; }
        template<int N> int f(vector<uint, N> x) { return 3; }
        template<> int f<bool>(bool x) { return 4; }
        template<> int f(half x) { return 5; }
        int f(int x) { return 6; }
        template<typename T> T make() { return 7; }
        template<> uint make() { return 8; }";
    let body =
        "put(f(1.0f)); put(f(int2(1, 2))); put(f(uint2(1, 2))); put(f(true)); put(f((half)1));
        put(f(zero)); put(f<int>(zero)); put(make<int>()); put(make<uint>());";
    check(templates, body, &[1, 2, 3, 4, 5, 6, 1, 7, 8]);
}

#[test]
fn the_most_specialised_struct_wins() {
    let templates = "template<typename T, int N = 1> struct S { static const int v = 1; };
        template<typename T> struct S<T, 2> { static const int v = 2; };
        template<typename T, int M> struct S<vector<T, M>, 2> { static const int v = 10 * M; };
        template<typename T> struct S<const T> { static const int v = 4; };
        template<typename T, int M> struct S<T[M]> { static const int v = M; };
        template<> struct S<bool> { static const int v = 6; };
        template<int N> struct Factorial { enum { v = N * Factorial<N - 1>::v }; };
        template<> struct Factorial<0> { enum { v = 1 }; };";
    let body = "put(S<int>::v); put(S<int, 2>::v); put(S<float3, 2>::v); put(S<const int>::v);
        put(S<int[5]>::v); put(S<bool, 1>::v); put(Factorial<5>::v); put(S<int, (3 > 2) + 1>::v);";
    check(templates, body, &[1, 2, 30, 4, 5, 6, 120, 2]);
}

#[test]
fn a_failed_substitution_is_no_error() {
    let templates = format!(
        "{TRAITS}
        template<typename T> enable_if_t<is_same<T, int>::value, int> f(T x) {{ return 1; }}
        template<typename T> enable_if_t<!is_same<T, int>::value, int> f(T x) {{ return 2; }}
        template<typename T, enable_if_t<(sizeof(T) > 4), int> = 0> int g(T x) {{ return 3; }}
        template<typename T, enable_if_t<(sizeof(T) <= 4), int> = 0> int g(T x) {{ return 4; }}
        template<typename T> struct voider {{ using type = void; }};
        template<typename T, typename = void> struct has_item {{ static const int v = 0; }};
        template<typename T> struct has_item<T, typename voider<typename T::item>::type> {{
            static const int v = 1;
        }};
        struct With {{ typedef int item; }};"
    );
    let body = "put(f(zero)); put(f(1.0f)); put(g(int2(1, 2))); put(g(zero));
        put(has_item<With>::v); put(has_item<float>::v);";
    check(&templates, body, &[1, 2, 3, 4, 1, 0]);
}

#[test]
fn members_are_checked_only_when_called_and_may_be_defined_outside() {
    let templates = "template<typename T, int N> struct List {
            T items[N];
            T broken() { return items[0].no_such_member; }
            T sum();
            template<typename U> U get(int i) { return items[i]; }
            template<int I> T at();
            static List filled(T v) { List list = (List)v; return list; }
            static const T steps[2];
            struct Cursor { int index; T read(List list) { return list.items[index]; } };
        };
        template<typename V, int M> V List<V, M>::sum() {
            V total = steps[1];
            for (int i = 0; i < M; i++) total += items[i];
            return total;
        }
        template<typename T, int N> template<int I> T List<T, N>::at() { return items[I] + I; }
        template<typename T, int N> const T List<T, N>::steps[2] = { 0, 100 };
        template<> int List<int, 2>::sum() { return -1; }";
    let body = "List<float, 3> list = List<float, 3>::filled(1.5); put(list.sum());
        put(list.get<int>(0) * 2); put(list.template at<2>()); put(List<int, 2>::filled(4).sum());
        List<float, 3>::Cursor cursor = { 1 }; put(cursor.read(list) * 2);";
    check(templates, body, &[104, 2, 3, -1, 3]);
}

#[test]
fn a_template_may_be_declared_before_it_is_defined() {
    let templates = "template<typename T> T twice(T x, int extra = 0);
        template<typename T = int> struct Late;
        int early() { return twice(4); }
        template<typename U> U twice(U value, int more) { return 2 * value + more; }
        template<typename U> struct Late { U v; };";
    check(
        templates,
        "put(early()); put(twice(1.5f, 1)); Late<> late = { 6 }; put(late.v);",
        &[8, 4, 6],
    );
}

#[test]
fn a_template_calls_what_was_declared_before_it_or_with_its_argument() {
    let templates = "int g(float x) { return 1; }
        template<typename T> int call(T x) { return g(x); }
        int g(int x) { return 2; }
        namespace n { struct S { int x; }; int g(S s) { return 3; } }";
    check(templates, "n::S s = { 0 }; put(call(zero)); put(g(zero)); put(call(s));", &[1, 2, 3]);
}

#[test]
fn variables_aliases_and_templates_can_be_parameters_or_templates() {
    let templates = "template<int N> static const int triangle_of = N + triangle_of<N - 1>;
        template<> static const int triangle_of<0> = 0;
        template<typename T> using Pair = vector<T, 2>;
        template<typename T> struct Box { T item; };
        template<template<typename> class C, typename T> struct Wrap : C<T> { T get() { return this.item; } };
        enum class Mode { a, b };
        template<Mode M> int mode() { static int calls = 0; return 10 * (int)M + ++calls; }";
    let body = "put(triangle_of<4>); Pair<int> p = int2(1, 2); put(p.y); Wrap<Box, int> w = { 3 };
        put(w.get()); mode<Mode::a>(); put(mode<Mode::a>()); put(mode<Mode::b>());
        __decltype(p.x + 1u) u = 5; auto copy = p * 3; put(u + copy.y);";
    check(templates, body, &[10, 2, 3, 2, 11, 11]);
}

#[test]
fn an_instance_gets_its_members_only_when_they_are_needed() {
    let templates = "template<bool B, typename T, typename F> struct pick { using type = T; };
        template<typename T, typename F> struct pick<false, T, F> { using type = F; };
        struct End { static const int depth = 0; };
        template<int N> struct Chain {
            static const int depth = 1 + pick<(N > 1), Chain<N - 1>, End>::type::depth;
        };
        template<typename T> struct Table { static const T values[2]; };
        template<typename T> const T Table<T>::values[2] = { 4, 5 };
        template<typename T> T second(int i) { return Table<T>::values[i + 1]; }
        static int early = second<int>(zero);";
    check(templates, "put(Chain<3>::depth); put(early);", &[3, 5]);
}

#[test]
fn decltype_tells_constants_and_elements_and_evaluates_nothing() {
    let templates = format!(
        "{TRAITS}
        template<typename T> T declval();
        template<typename T> int broken(T x) {{ return x.missing; }}
        float change(inout int x);
        namespace n {{ struct Yes {{ static const int v = 1; }}; template<typename T> struct S; }}
        template<> struct ::n::S<int> : Yes {{}};"
    );
    let body = "const int fixed = 1; int list[2];
        put(is_same<decltype(fixed), const int>::value); put(is_same<decltype(list[0]), int>::value);
        put(is_same<decltype(change(declval<int>())), float>::value); put(sizeof(broken(1)));
        put(n::S<int>::v);";
    check(&templates, body, &[1, 0, 1, 4, 1]);
}

#[test]
fn a_template_may_wrap_an_intrinsic_that_is_overloaded_after_it() {
    let templates = "namespace n {
            template<typename T> T helper(T x) { return abs(x) + 1; }
            template<typename T> T abs(T x) { return helper(x); }
        }
        template<typename T> int sign_of(T x) { return sign(x); }
        struct S { int x; }; int sign(S s) { return 7; } int sign(int x) { return 8; }";
    check(
        templates,
        "S s = { 0 }; put(n::abs(zero - 3)); put(sign_of(s)); put(sign_of(-2));",
        &[4, 7, -1],
    );
}

#[test]
fn the_order_of_a_matrix_does_not_pick_a_specialisation() {
    let templates = format!(
        "{TRAITS} typedef row_major float2x2 Rows; typedef row_major int2x2 Ints;
        template<typename T> struct S {{ static const int v = 0; }};
        template<> struct S<float2x2> {{ static const int v = 1; }};
        template<> struct S<Ints> {{ static const int v = 2; }};
        template<typename T> int f(T m) {{ return 0; }}
        template<> int f<Rows>(Rows m) {{ return 3; }}"
    );
    let body = "put(is_same<Rows, float2x2>::value); put(S<Rows>::v); put(S<int2x2>::v);
        put(f((float2x2)0)); put(f<Rows>(0));";
    check(&templates, body, &[1, 1, 2, 3, 3]);
}

#[test]
fn a_member_named_as_a_method_template_can_be_compared() {
    let declarations = "struct S { int size; };
        struct T { template<int N> int size() { return N; } };";
    let body = "S s = { 1 }; T t; int a = 3; const int b = 2; put(s.size < a && a > (b));
        put(t.size<b && true>()); put(t.size<sizeof(a)>());";
    check(declarations, body, &[1, 1, 4]);
}

#[test]
fn a_dependent_base_hides_nothing() {
    let declarations = "static int x = 1; int f() { return 2; }
        struct Base { int x, y; int f() { return 20; } int abs(int v) { return 30; } };
        struct Plain { int y; };
        template<typename T> struct Same : T {};
        template<typename T> struct Both : Same<T>, Plain {
            int4 outer() { return int4(x, f(), abs(-3), y); }
            int own() { return this.x; }
        };
        template<typename T> struct Fixed : Base { int get() { return x + f(); } };
        template<typename T> struct Lenient : T { int get() { return y; } };";
    let body = "Both<Base> b = { 10, 40, 4 }; int4 v = b.outer();
        put(v.x); put(v.y); put(v.z); put(v.w); put(b.own());
        Fixed<int> fixed = { 5, 0 }; put(fixed.get()); Lenient<Base> l = { 0, 6 }; put(l.get());";
    check(declarations, body, &[1, 2, 3, 4, 10, 25, 6]);
}

#[test]
fn a_built_in_template_is_a_template_argument() {
    let declarations = "template<template<typename> class List, typename T>
        T first(List<T> list) { return list[0]; }
        template<template<typename> class List = RWStructuredBuffer> struct Holder { List<int> list; };
        template<template<typename, int> class Row, typename T, int N> int width(Row<T, N> row) { return N; }
        template<template<typename, int> class Row> int sum() { Row<int, 2> r = 4; return r.x + r.y; }
        template<typename T> int size() { return sizeof(T); }";
    let body = "put(5); put(first(result) + 1); put(first<RWStructuredBuffer, int>(result) + 2);
        Holder<> a = { result }; Holder<RWStructuredBuffer> b = a; put(b.list[2] + 1);
        put(width(zero.xxx)); put(sum<vector>()); put(size<matrix>());";
    check(declarations, body, &[5, 6, 7, 8, 3, 8, 64]);
}
