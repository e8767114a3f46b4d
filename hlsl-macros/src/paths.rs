//! Finds the files and folders that a call names, whatever the working directory is.

use std::path::{Path, PathBuf};

use hlsl_core::Source;
use hlsl_reflect::__private::{CollectVec, Mapped};
use proc_macro2::Span;
use syn::{Error, Result};

use crate::ast::Text;

/// These bound the search of a crate in which someone keeps a huge tree.
const MAX_FOLDERS: usize = 20_000;
const MAX_GUESSES: usize = 4;

/// The name of inline text whose place in its Rust file is unknown.
const INLINE: &str = "<source>";

pub fn file(path: &Text) -> Result<PathBuf> {
    find(path, "file", Path::is_file)
}

pub fn folder(path: &Text) -> Result<PathBuf> {
    find(path, "folder", Path::is_dir)
}

/// rustc's own span, which knows its place. Unit tests run without rustc.
fn located(span: Span) -> Option<proc_macro::Span> {
    proc_macro::is_available().then(|| span.unwrap())
}

/// The point at which a token starts.
pub fn start(span: Span) -> Span {
    located(span).map_or(span, |span| span.start().into())
}

/// The Rust file that holds a token. rust-analyzer may not say.
fn rust_file(span: Span) -> Option<PathBuf> {
    located(span)?.local_file().filter(|file| file.is_file())
}

/// The folder of the `Cargo.toml` of the crate that is being built.
fn crate_folder() -> Option<PathBuf> {
    let folder = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR")?);
    // rustc names its own files from its working directory, and shaders should read the same.
    let here = std::env::current_dir().ok().and_then(|here| folder.strip_prefix(here).ok());
    Some(here.map_or(folder.clone(), Path::to_owned))
}

/// The folder of the package that holds a token, then that of the crate that is being built. They
/// differ for a token from another crate's `macro_rules!`.
pub fn crate_folders(span: Span) -> Vec<PathBuf> {
    let absolute = |path: &Path| std::path::absolute(Path::new(".").join(path)).ok();
    let building = crate_folder();
    // What a build script wrote belongs to its crate, wherever the target folder is.
    let is_generated = |file: &PathBuf| {
        let output = std::env::var_os("OUT_DIR");
        output.zip(absolute(file)).is_some_and(|(output, file)| file.starts_with(output))
    };
    let holder = rust_file(span).filter(|file| !is_generated(file)).and_then(|file| {
        file.ancestors().find(|folder| folder.join("Cargo.toml").is_file()).map(Path::to_owned)
    });
    let holder = holder.filter(|it| absolute(it) != building.as_deref().and_then(absolute));
    holder.into_iter().chain(building).collect_vec()
}

fn find(path: &Text, what: &str, exists: fn(&Path) -> bool) -> Result<PathBuf> {
    let written = Path::new(&path.value);
    if written.is_absolute() && exists(written) {
        return Ok(written.to_owned());
    }
    let rust_file = rust_file(path.span);
    let rust_folder = rust_file.as_deref().and_then(Path::parent);
    let mut places = crate_folders(path.span).mapped(|it| (it.join(written), "Cargo.toml"));
    if let Some(folder) = rust_folder {
        places.insert(0, (folder.join(written), "this file"));
    }
    if let Some((found, _)) = places.iter().find(|(place, _)| exists(place)) {
        return Ok(found.clone());
    }
    if rust_file.is_none()
        && let Some(folder) = likely_folder(&path.value, exists)
    {
        return Ok(folder.join(written));
    }
    let mut message = format!("cannot find the {what} `{}`", path.value);
    for (place, beside) in places.iter().filter(|_| written.is_relative()) {
        message += &format!("\nlooked beside {beside}: {}", place.display());
    }
    Err(Error::new(path.span, message))
}

/// Inline text is named after its Rust file and moved to its place there, so that diagnostics give
/// that file's lines and columns. Escapes would shift them, and then the text counts from its start.
pub fn inline_source(text: &Text) -> Source {
    let Some((file, span)) = rust_file(text.span).zip(located(text.span)) else {
        return Source::text(inline_folder(&text.value).join(INLINE), &*text.value);
    };
    let written = span.source_text().unwrap_or_default().replace("\r\n", "\n");
    match written.split_once('"') {
        Some((opening, rest)) if rest.starts_with(&text.value) => {
            let lines = "\n".repeat(span.line().saturating_sub(1));
            let columns = " ".repeat(span.column() + opening.len());
            Source::text(file, lines + &columns + &text.value)
        }
        _ => Source::text(file.with_file_name(INLINE), &*text.value),
    }
}

/// The folder that inline text is in, for an editor that hides it: the one that has its includes.
fn inline_folder(text: &str) -> PathBuf {
    let mut guesses = 0;
    for line in text.lines() {
        if line.trim_start().starts_with('#')
            && let Some((_, rest)) = line.split_once("include")
            && let Some(path) = rest.split('"').nth(1)
            && guesses < MAX_GUESSES
        {
            guesses += 1;
            if let Some(folder) = likely_folder(path, Path::is_file) {
                return folder;
            }
        }
    }
    crate_folder().unwrap_or_default()
}

/// Tries the path beside every Rust file of the crate, for an editor that hides which one is meant.
/// A file that mentions the path wins over one that does not.
fn likely_folder(path: &str, exists: fn(&Path) -> bool) -> Option<PathBuf> {
    let mut folders = vec![Path::new(".").join(crate_folder()?)];
    let mut fallback = None;
    for next in 0..MAX_FOLDERS {
        let Some(folder) = folders.get(next).cloned() else { break };
        let Ok(entries) = std::fs::read_dir(&folder) else { continue };
        let entries = entries.filter_map(std::io::Result::ok).collect_vec();
        let has_path = exists(&folder.join(path));
        for entry in entries.sorted(&|a, b| a.file_name().cmp(&b.file_name())) {
            let name = entry.file_name().to_string_lossy().into_owned();
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                if !name.starts_with('.') && name != "target" {
                    folders.push(entry.path());
                }
            } else if has_path && name.ends_with(".rs") {
                let text = std::fs::read_to_string(entry.path()).unwrap_or_default();
                if text.contains(&format!("\"{path}")) {
                    return Some(folder);
                }
                fallback.get_or_insert_with(|| folder.clone());
            }
        }
    }
    fallback
}
