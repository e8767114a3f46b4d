//! Copies the shaders to where the tests may edit them.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let copies = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it")).join("shaders");
    fs::create_dir_all(&copies)?;
    for entry in fs::read_dir("shaders")? {
        let entry = entry?;
        fs::copy(entry.path(), copies.join(entry.file_name()))?;
    }
    // A test that was killed leaves its edits behind.
    println!("cargo::rerun-if-changed={}", copies.display());
    println!("cargo::rerun-if-changed=shaders");
    Ok(())
}
