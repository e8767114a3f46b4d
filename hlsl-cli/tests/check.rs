//! `hlslc --check`, as an editor runs it.

use std::io::Write;
use std::process::{Command, Stdio};

/// The exit status and the messages. Nothing else may be printed.
fn check(args: &str, text: &[u8]) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hlslc"));
    command
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .args(["--check", "-verify-ir"])
        .args(args.split(' '));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    // A wrong command line ends it before it reads.
    let _ = child.stdin.take().unwrap().write_all(text);
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.stdout, b"");
    (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_file_needs_no_entry_point_and_no_stage() {
    for args in ["-", "-T ps_6_0 -"] {
        assert_eq!(check(args, b"float twice(float x) { return x * 2; }"), (0, String::new()));
        assert_eq!(check(args, b"float4 main() : SV_Target { return 1; }"), (0, String::new()));
        let (status, messages) = check(args, b"float twice(float x) { return y; }");
        assert_eq!(status, 1);
        assert!(messages.contains("<stdin>:1:31"), "{messages}");
    }
    let (status, messages) = check("-", b"float2 narrow(float3 x) { return x; }");
    assert!(status == 0 && messages.starts_with("warning"), "{messages}");
}

#[test]
fn an_entry_point_is_checked_to_the_end() {
    let (status, messages) =
        check("-T ps_6_0 -", b"groupshared int a; int main() : SV_Target { return a; }");
    assert!(status == 1 && messages.contains("`groupshared` memory"), "{messages}");
    assert_eq!(check("-E absent -", b"void other() {}").0, 1);
}

#[test]
fn unsaved_text_stands_in_for_its_file_in_any_encoding() {
    let text = "\u{FEFF}#include \"record.hlsl\"\r\nColour first() { return second; }";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        let (status, messages) = check("--stdin-name tests/json/wrong.hlsl -", bytes);
        assert_eq!(status, 1);
        assert_eq!(messages.matches("error").count(), 1, "{messages}");
        assert!(messages.contains("tests/json/wrong.hlsl:2:25"), "{messages}");
    }
    assert_eq!(check("- -", b"").0, 2);
    assert_eq!(check("- -Fo a.spv", b"").0, 2);
}
