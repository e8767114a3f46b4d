//! Tests of the library that need no tool but Rust.

mod architecture;
mod args;
mod diagnostics;
mod files;
mod interface;
mod limits;
mod linking;
mod preprocess;
mod rebuilding;
mod scaling;
mod shared;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io;
use std::path::Path;

use hlsl_core::{Compiled, Error, Files, Listing, Options, Phase, Source, split_args};

/// Paths and contents. The first is the main file.
struct Memory<'a, T>(&'a [(&'a str, T)]);

impl<T: AsRef<[u8]> + Sync> Files for Memory<'_, T> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let file = self.0.iter().find(|file| path.as_os_str() == file.0);
        file.map(|file| file.1.as_ref().to_vec()).ok_or(io::ErrorKind::NotFound.into())
    }

    fn list(&self, folder: &Path) -> Vec<OsString> {
        let inside = self.0.iter().filter_map(|file| Path::new(file.0).strip_prefix(folder).ok());
        let names: BTreeSet<_> = inside.filter_map(|path| path.iter().next()).collect();
        names.into_iter().map(OsString::from).collect()
    }
}

/// With the IR verifier on.
fn options(args: &str) -> Options {
    let mut options = Options::default();
    options.apply_args(&["-verify-ir"]).unwrap();
    options.apply_args(&split_args(args)).unwrap();
    options
}

fn preprocess<T: AsRef<[u8]> + Sync>(files: &[(&str, T)], args: &str) -> Result<Listing, Error> {
    let source = Source::file(files[0].0);
    hlsl_core::inspect(&source, &options(args), &Memory(files), Phase::Preprocessed)
}

fn compile<T: AsRef<[u8]> + Sync>(files: &[(&str, T)], args: &str) -> Result<Compiled, Error> {
    hlsl_core::compile(&Source::file(files[0].0), &options(args), &Memory(files))
}
