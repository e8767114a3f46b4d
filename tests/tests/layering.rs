//! Holds the code to the layering that ARCHITECTURE.md describes.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// The layer that describes the hosts, and the option that selects one.
const KNOW_HOSTS: [&str; 3] = ["target", "base/args.rs", "base/options.rs"];

#[test]
fn a_module_imports_only_from_those_above_it() {
    let layers = layers();
    let rank = |module: &str| layers.iter().position(|layer| layer == module);
    let mut faults = Vec::new();
    for (path, tokens) in sources() {
        let module = path.iter().next().map(Path::new).and_then(Path::file_stem).unwrap();
        let module = module.to_str().unwrap();
        if module == "lib" {
            continue;
        }
        let Some(own) = rank(module) else {
            faults.push(format!("ARCHITECTURE.md's table of modules lacks `{module}`"));
            continue;
        };
        let depth = path.iter().count() - usize::from(path.ends_with("mod.rs"));
        for import in imports(tokens, depth) {
            if rank(&import).is_none_or(|other| other > own) {
                faults.push(format!("{} imports `{import}`", path.display()));
            }
        }
    }
    assert_none(faults);
}

#[test]
fn only_the_target_layer_knows_a_host() {
    let mut faults = Vec::new();
    for (path, tokens) in sources() {
        if !KNOW_HOSTS.iter().any(|allowed| path.starts_with(allowed)) {
            let mentions = host_mentions(tokens).into_iter();
            faults.extend(mentions.map(|mention| format!("{} has `{mention}`", path.display())));
        }
    }
    assert_none(faults);
}

#[test]
fn a_user_of_the_macro_builds_no_other_shader_tool_and_no_formatter() {
    let output = Command::new(env!("CARGO"))
        .args(["tree", "--package=include-hlsl", "--all-features", "--edges=normal,build"])
        .arg("--prefix=none")
        .current_dir(ROOT)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let tree = String::from_utf8(output.stdout).unwrap();
    let packages: Vec<_> = tree.lines().filter_map(|line| line.split(' ').next()).collect();
    assert!(packages.contains(&"hlsl-core"), "{tree}");
    for unwanted in ["naga", "prettyplease", "rspirv"] {
        assert!(!packages.contains(&unwanted), "the macro depends on {unwanted}:\n{tree}");
    }
}

#[test]
fn each_spelling_of_an_import_or_a_host_is_seen() {
    let code =
        "use crate::{a::{x, y}, b}; pub(crate) fn f() { super::near(); super::super::c::g() }
        mod inner { use super::super::near; use super::super::super::d; }
        #[cfg(test)] mod tests { use crate::e; }";
    assert_eq!(imports(code.parse().unwrap(), 2), ["a", "b", "c", "d"]);
    let code = r#"/// For wgpu.
        fn f() { if for_naga || options.host == Some(Host::Ash) || name == "wgpu" { host() } }"#;
    assert_eq!(host_mentions(code.parse().unwrap()), ["for_naga", ".host", "Host::", "\"wgpu\""]);
}

#[track_caller]
fn assert_none(mut faults: Vec<String>) {
    faults.sort();
    faults.dedup();
    assert!(faults.is_empty(), "in hlsl-core/src:\n{}", faults.join("\n"));
}

/// The first column of the table of modules, from the top.
fn layers() -> Vec<String> {
    let text = fs::read_to_string(Path::new(ROOT).join("ARCHITECTURE.md")).unwrap();
    let table = text.lines().skip_while(|line| !line.starts_with("| Module |"));
    let rows = table.take_while(|line| line.starts_with('|'));
    let cells = rows.filter_map(|row| row.split('|').nth(1));
    let names = cells.flat_map(|cell| cell.split('`').skip(1).step_by(2));
    names.map(|name| name.trim_end_matches(".rs").trim_end_matches('/').to_owned()).collect()
}

/// Every file of hlsl-core, by its path under `src/`.
fn sources() -> Vec<(PathBuf, TokenStream)> {
    let top = Path::new(ROOT).join("hlsl-core/src");
    let mut sources = Vec::new();
    let mut pending = vec![top.clone()];
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let tokens = fs::read_to_string(&path).unwrap().parse().unwrap();
            sources.push((path.strip_prefix(&top).unwrap().to_owned(), tokens));
        }
    }
    sources
}

/// One level of tokens, less each item that is only for unit tests.
fn product_tokens(tokens: TokenStream) -> Vec<TokenTree> {
    let mut kept = Vec::new();
    let mut tokens = tokens.into_iter();
    while let Some(token) = tokens.next() {
        match &token {
            TokenTree::Group(group) if group.stream().to_string() == "cfg (test)" => {
                tokens.find(|token| match token {
                    TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
                    token => is(token, ";"),
                });
            }
            _ => kept.push(token),
        }
    }
    kept
}

fn is(token: &TokenTree, text: &str) -> bool {
    !matches!(token, TokenTree::Group(_)) && token.to_string() == text
}

/// What paths name at the crate's root, in a module that is `depth` levels below the root.
fn imports(tokens: TokenStream, depth: usize) -> Vec<String> {
    let tokens = product_tokens(tokens);
    let mut found = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let supers = tokens[at..].iter().step_by(3).take_while(|token| is(token, "super")).count();
        let root_length = match token {
            TokenTree::Group(group) => {
                let is_module = at >= 2 && is(&tokens[at - 2], "mod");
                found.extend(imports(group.stream(), depth + usize::from(is_module)));
                continue;
            }
            _ if is(token, "crate") => 3,
            _ if supers >= depth => 3 * supers,
            _ => continue,
        };
        match tokens.get(at + root_length) {
            Some(TokenTree::Group(list)) => {
                let list: Vec<_> = list.stream().into_iter().collect();
                let paths = list.split(|token| is(token, ","));
                found.extend(paths.filter_map(<[_]>::first).map(TokenTree::to_string));
            }
            name => found.extend(name.map(TokenTree::to_string)),
        }
    }
    found
}

/// Comments and messages may speak of a host. Code may not name one, or ask which it is.
fn host_mentions(tokens: TokenStream) -> Vec<String> {
    let tokens = product_tokens(tokens);
    let mut found = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let precedes = |text| tokens.get(at + 1).is_some_and(|next| is(next, text));
        match token {
            TokenTree::Group(group) => found.extend(host_mentions(group.stream())),
            _ if is(token, ".") && precedes("host") => found.push(".host".into()),
            _ if is(token, "Host") && precedes(":") => found.push("Host::".into()),
            _ if is(token, "\"wgpu\"") => found.push(token.to_string()),
            TokenTree::Ident(name) => {
                let lowercase = name.to_string().to_lowercase();
                if lowercase.contains("wgpu") || lowercase.contains("naga") {
                    found.push(name.to_string());
                }
            }
            _ => {}
        }
    }
    found
}
