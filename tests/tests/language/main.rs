//! The front end: what the language means, and what is said of a shader that is wrong.

mod declarations;
mod errors;
mod expressions;
mod limits;
mod overloads;
mod samplers;
mod specialized;
mod templates;
mod warnings;

use hlsl_tests::check_body as check_with;

#[track_caller]
fn check(declarations: &str, body: &str, expected: &[i32]) {
    check_with("", declarations, body, expected);
}

/// Holds diagnostics against the comments of their source: a line that ends in `// text` must have
/// one whose full form contains the text, and no other line may have any.
#[track_caller]
fn assert_marked(source: &str, diagnostics: &[hlsl_core::Diagnostic]) {
    let marks =
        source.lines().zip(1..).filter_map(|(text, line)| Some((line, text.split_once("// ")?.1)));
    let marks: Vec<(u32, &str)> = marks.collect();
    let line =
        |diagnostic: &hlsl_core::Diagnostic| diagnostic.location.as_ref().map_or(0, |at| at.line);
    let mut found: Vec<_> = diagnostics.iter().collect();
    found.sort_by_key(|diagnostic| line(diagnostic));
    let shown: String = found.iter().map(|diagnostic| format!("{diagnostic}\n")).collect();
    let lines: Vec<_> = found.iter().map(|diagnostic| line(diagnostic)).collect();
    assert_eq!(lines, marks.iter().map(|mark| mark.0).collect::<Vec<_>>(), "{shown}");
    for (diagnostic, (_, text)) in found.iter().zip(marks) {
        let without_source = diagnostic.to_string().replace(&format!("// {text}"), "");
        assert!(without_source.contains(text), "no `{text}` in:\n{diagnostic}");
    }
}
