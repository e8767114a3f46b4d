//! Version 1 of the JSON is stored by users. json/*-1.json are what release 0.1.0 wrote, and are
//! never made again.

use std::process::{Command, Output};

use serde_json::Value;

fn hlslc(args: &str) -> Output {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/json");
    let mut command = Command::new(env!("CARGO_BIN_EXE_hlslc"));
    command.current_dir(folder).arg("-verify-ir").args(args.split(' ')).output().unwrap()
}

/// Objects may have gained keys, and lists of names more names.
fn assert_holds(now: &Value, then: &Value, path: &str) {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            for (key, then) in then {
                let now = now.get(key).unwrap_or_else(|| panic!("{path}.{key} is lost"));
                assert_holds(now, then, &format!("{path}.{key}"));
            }
        }
        (Value::Array(now), Value::Array(then)) if path == ".capabilities" => {
            assert!(then.iter().all(|name| now.contains(name)), "{now:?}");
        }
        (Value::Array(now), Value::Array(then)) => {
            assert_eq!(now.len(), then.len(), "{path}");
            for (index, (now, then)) in now.iter().zip(then).enumerate() {
                assert_holds(now, then, &format!("{path}[{index}]"));
            }
        }
        _ => assert_eq!(now, then, "{path}"),
    }
}

fn parse(bytes: &[u8]) -> Value {
    serde_json::from_slice(bytes).unwrap()
}

#[test]
fn an_interface_has_every_key_and_value_of_version_1() {
    let now = hlslc("-T ps_6_0 -fspv-preserve-bindings everything.hlsl --emit json").stdout;
    assert_holds(&parse(&now), &parse(include_bytes!("json/interface-1.json")), "");
}

#[test]
fn a_diagnostic_has_every_key_of_version_1() {
    let now = parse(&hlslc("-T ps_6_0 wrong.hlsl --message-format json -Wno-everything").stderr);
    let mut then = parse(include_bytes!("json/diagnostic-1.json"));
    // The wording is free.
    for text in ["/message", "/rendered", "/notes/0/message"] {
        *then.pointer_mut(text).unwrap() = now.pointer(text).unwrap().as_str().unwrap().into();
    }
    assert_holds(&now, &then, "");
    assert_eq!(now["location"]["end_column"], 8);
}

#[test]
fn shader_records_are_listed() {
    let json = parse(&hlslc("-T lib_6_3 record.hlsl --emit json").stdout);
    let expected = serde_json::json!([{ "name": "record", "struct": 0, "stages": ["rmiss"] }]);
    assert_eq!(json["shader_records"], expected);
}
