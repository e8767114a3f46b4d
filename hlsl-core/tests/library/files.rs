//! Files as people save them give the same module as clean ones.

use std::fs;
use std::path::Path;

use hlsl_core::{FileSystem, Source};

use crate::{compile, options};

const MAIN: &str = "#include \"lib/tint.h\"
// A comment.
float4 main(float4 place : SV_Position) : SV_Target { return TINT(place); }
";
const HEADER: &str = "#pragma once
#define TINT(color) \\
    (color * gain)
static const float gain = 0.5; // Another.
";

fn module(main: impl Into<Vec<u8>>, header: impl Into<Vec<u8>>) -> Vec<u32> {
    let files = [("a.frag", main.into()), ("lib/tint.h", header.into())];
    compile(&files, "").unwrap_or_else(|error| panic!("{error}")).words
}

#[track_caller]
fn same_when_saved(save: impl Fn(&str) -> Vec<u8>) {
    assert_eq!(module(save(MAIN), save(HEADER)), module(MAIN, HEADER));
}

#[track_caller]
fn same_when_written(clean: &str, changed: &str) {
    assert!(MAIN.contains(clean) || HEADER.contains(clean));
    same_when_saved(|text| text.replace(clean, changed).into());
}

#[test]
fn byte_order_mark() {
    same_when_saved(|text| format!("\u{FEFF}{text}").into());
}

#[test]
fn utf_16() {
    for mark in ["\u{FEFF}", ""] {
        for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            same_when_saved(|text| {
                format!("{mark}{text}").encode_utf16().flat_map(bytes).collect()
            });
        }
    }
}

#[test]
fn windows_1252_comments() {
    same_when_saved(|text| [b"/* \x93caf\xE9\x94 */ // \xA9 \x85 x\n", text.as_bytes()].concat());
}

#[test]
fn line_endings() {
    same_when_written("\n", "\r\n");
    same_when_written("\n", "\r");
    same_when_saved(|text| text.trim_end().into());
    same_when_saved(|text| format!("{text}\x1A").into());
}

#[test]
fn blanks_after_a_backslash() {
    same_when_written("\\\n", "\\ \t\r\n");
}

#[test]
fn no_break_spaces_pasted_from_a_page() {
    same_when_written("    (color * gain)", "\u{A0}(color\u{A0}* gain)");
}

#[test]
fn backslashes_and_letter_case_in_an_include() {
    same_when_written("lib/tint.h", r"lib\tint.h");
    same_when_written("lib/tint.h", r".\lib\\tint.h");
    same_when_written("\"lib/tint.h\"", r"<LIB\Tint.H>");
}

#[test]
fn letter_case_is_not_guessed_between_two_files() {
    let files = [("a.frag", MAIN), ("lib/Tint.h", HEADER), ("lib/TINT.h", HEADER)];
    let error = compile(&files, "").unwrap_err().to_string();
    assert!(error.contains("lib/Tint.h") && error.contains("lib/TINT.h"), "{error}");
}

#[test]
fn semantics_in_any_case() {
    same_when_written("SV_Position) : SV_Target", "sv_POSITION) : SV_TARGET");
}

#[test]
fn folders_with_spaces_and_accents() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("mes shaders é 光");
    fs::create_dir_all(folder.join("Lib")).unwrap();
    fs::write(folder.join("Lib/tint.h"), HEADER).unwrap();
    let again = "#include \"../mes shaders é 光/Lib/tint.h\"\n";
    fs::write(folder.join("a.frag"), [again, MAIN].concat()).unwrap();
    let source = Source::file(folder.join("a.frag"));
    let compiled = hlsl_core::compile(&source, &options(""), &FileSystem).unwrap();
    assert_eq!(compiled.words, module(MAIN, HEADER));
    assert_eq!(compiled.dependencies.len(), 2);
}
