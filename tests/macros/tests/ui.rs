//! What users see when something is wrong. `TRYBUILD=overwrite` renews the expectations.

#[test]
fn errors() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
