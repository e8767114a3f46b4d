//! The front end: what the language means, and what is said of a shader that is wrong.

mod declarations;
mod errors;
mod expressions;
mod limits;
mod templates;
mod warnings;

/// Runs `body` once. `zero` is 0 but unknown to the compiler, and `put` appends to the result.
#[track_caller]
fn check_with(flags: &str, declarations: &str, body: &str, expected: &[i32]) {
    let source = format!(
        "RWStructuredBuffer<int> result;
         static uint written;
         static int zero = result[0];
         void put(int value) {{ result[written++] = value; }}
         {declarations}
         [numthreads(1, 1, 1)] void main() {{ {body} }}"
    );
    let flags = format!("-T cs_6_2 {flags}");
    assert_eq!(hlsl_tests::evaluate::<i32>(&source, &flags, expected.len()), expected);
}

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
