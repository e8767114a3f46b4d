//! `inout` arguments in shared memory are copied in and out wherever a callee could tell.

use hlsl_tests::{check_body, evaluate};

#[test]
fn a_barrier_makes_no_reference() {
    let declarations = "
        groupshared int cell, row[2];
        void sync() { GroupMemoryBarrierWithGroupSync(); }
        void scalar(inout int v) { v = 30; sync(); v -= cell; }
        void array(inout int v[2]) { v[0] = 30; sync(); v[0] -= row[0]; }
        void both(inout int x, inout int y) { x += 1; sync(); y *= 2; }";
    let body = "cell = 4; scalar(cell); put(cell);
        row[0] = 5; array(row); put(row[0]);
        both(row[zero], row[0]); put(row[0]);";
    check_body("", declarations, body, &[26, 25, 50]);
}

#[test]
fn only_the_place_of_an_atomic_is_a_reference() {
    let declarations = "
        groupshared int cell, total;
        void count(inout int n) { InterlockedAdd(n, 1); }
        void work(inout int v, inout int n) { count(n); v = 30; v -= cell + total; }";
    let body = "cell = 4; total = 1; work(cell, total); put(cell); put(total);";
    check_body("", declarations, body, &[24, 2]);
}

#[test]
fn threads_cooperate_through_an_array_argument() {
    let source = "
        RWStructuredBuffer<uint> result; groupshared uint rows[2][4];
        void mirror(inout uint from[4], inout uint to[4], uint i) {
            from[i] = i + 1;
            GroupMemoryBarrierWithGroupSync();
            to[i] = from[3 - i];
        }
        [numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
            mirror(rows[0], rows[1], i);
            result[i] = rows[1][i];
        }";
    assert_eq!(evaluate::<u32>(source, "-T cs_6_0", 4), [4, 3, 2, 1]);
}
