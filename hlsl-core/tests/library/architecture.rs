//! The listings in ARCHITECTURE.md are the compiler's own.

use hlsl_core::{FileSystem, Phase, Source};

use crate::options;

#[test]
fn the_listings_are_current() {
    let page = std::fs::read_to_string("../ARCHITECTURE.md").unwrap().replace('\r', "");
    let block = |label: &str| {
        let (_, rest) = page.split_once(&format!("```{label}\n")).unwrap();
        rest.split_once("```").unwrap().0
    };
    let source = Source::text("gain.comp", block("hlsl"));
    for (label, phase) in
        [("text ast", Phase::Ast), ("text lowered", Phase::Lowered), ("text ir", Phase::Ir)]
    {
        let listing = hlsl_core::inspect(&source, &options(""), &FileSystem, phase).unwrap();
        assert!(listing.text.contains(block(label)), "{label} is now:\n{}", listing.text);
    }
}
