//! A snapshot shows that a module is what it was. This shows that it is valid.

use std::fs;

use hlsl_tests::compile;

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../hlsl-cli/tests/snapshots");

#[test]
fn every_snapshot_is_of_a_valid_module() {
    let entries = fs::read_dir(CASES).unwrap().map(|entry| entry.unwrap().path());
    let folders: Vec<_> = entries.filter(|path| path.is_dir()).collect();
    assert!(!folders.is_empty());
    for folder in folders {
        println!("validating {}", folder.display());
        let source = fs::read_to_string(folder.join("shader.hlsl")).unwrap();
        let flags = source.lines().next().unwrap().strip_prefix("// hlslc ").unwrap();
        compile(&source, flags);
    }
}
