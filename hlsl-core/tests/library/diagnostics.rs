//! How errors and warnings are shown, silenced and denied.

use hlsl_core::Severity;

use crate::preprocess;

#[test]
fn an_error_shows_its_line_and_its_trail() {
    let files = [
        ("a.hlsl", "\n#include \"b.h\""),
        ("b.h", "#define HALF 0.5\n#define SCALE HALF\n\t#if /* é */ SCALE\n#endif"),
    ];
    let expected = "\
error: a condition takes only integers of up to 64 bits
 --> b.h:3:14
  |
3 |     #if /* é */ SCALE
  |                 ^^^^^
note: in the macro `SCALE`
 --> b.h:2:15
  |
2 | #define SCALE HALF
  |               ^^^^
note: in the macro `HALF`
 --> b.h:1:14
  |
1 | #define HALF 0.5
  |              ^^^
  = note: included from a.hlsl:2:10";
    assert_eq!(preprocess(&files, "").unwrap_err().to_string(), expected);
}

#[test]
fn line_directives_rename_the_place_but_not_the_text() {
    let error = preprocess(&[("a.hlsl", "#line 70 \"gen.fx\"\n\n#error x")], "").unwrap_err();
    assert!(error.to_string().contains("--> gen.fx:71:1\n   |\n71 | #error x"), "{error}");
}

#[test]
fn a_shader_cannot_write_to_the_terminal_or_flood_it() {
    let source = format!("/*{}*/ #error \x1b[2J", "x".repeat(100_000));
    let shown = preprocess(&[("a.hlsl", source)], "").unwrap_err().to_string();
    assert!(!shown.contains('\x1b') && shown.len() < 400, "{shown}");
    let many: String = (0..5000).map(|i| format!("#error {i}\n")).collect();
    assert_eq!(preprocess(&[("a.hlsl", many)], "").unwrap_err().diagnostics.len(), 101);
}

fn severities(source: &str, args: &str) -> Vec<Severity> {
    let files = [("a.hlsl", source), ("b.h", "#define X 9")];
    let found = preprocess(&files, args).map_or_else(|error| error.diagnostics, |ok| ok.warnings);
    found.iter().map(|diagnostic| diagnostic.severity).collect()
}

#[test]
fn flags_silence_or_deny_warnings() {
    use Severity::{Error, Warning};
    // DXC has the first warning, and not the second.
    let source = "#define X 1\n#define X 2\n#define P .##x\nP";
    assert_eq!(severities(source, ""), [Warning, Warning]);
    assert_eq!(severities(source, "-WX"), [Error, Warning]);
    assert_eq!(severities(source, "-Werror"), [Error, Error]);
    assert_eq!(severities(source, "-Werror -Wno-error=macro-redefined"), [Warning, Error]);
    assert_eq!(severities(source, "-Werror=invalid-token-paste"), [Warning, Error]);
    assert_eq!(severities(source, "-WX -Wno-macro-redefined"), [Warning]);
    assert_eq!(severities(source, "-WX -no-warnings"), []);
}

#[test]
fn pragmas_hold_from_their_place_and_into_includes() {
    let source = "#define X 1
        #pragma dxc diagnostic push
        #pragma dxc diagnostic ignored \"-Wmacro-redefined\"
        #define X 2
        #include \"b.h\"
        #pragma clang diagnostic error \"-Wmacro-redefined\"
        #define X 3
        #pragma dxc diagnostic pop
        #define X 4";
    assert_eq!(severities(source, ""), [Severity::Error, Severity::Warning]);
}
