//! Finds the files and folders that an invocation names, whatever the working directory is.

use std::path::{Path, PathBuf};

use proc_macro::Span;

use crate::tokens::{Result, Text, error};

/// These bound the search of a crate in which someone keeps a huge tree.
const MAX_FOLDERS: usize = 20_000;
const MAX_GUESSES: usize = 4;

pub fn file(path: &Text) -> Result<PathBuf> {
    find(path, "file", Path::is_file)
}

pub fn folder(path: &Text) -> Result<PathBuf> {
    find(path, "folder", Path::is_dir)
}

/// The Rust file that holds a token. rust-analyzer may not say.
pub fn rust_file(span: Span) -> Option<PathBuf> {
    span.local_file().filter(|file| file.is_file())
}

/// The folder of the crate's `Cargo.toml`.
pub fn crate_folder() -> Option<PathBuf> {
    let folder = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR")?);
    // rustc names its own files from its working directory, and shaders should read the same.
    let here = std::env::current_dir().ok().and_then(|here| folder.strip_prefix(here).ok());
    Some(here.map_or(folder.clone(), Path::to_owned))
}

fn find(path: &Text, what: &str, exists: fn(&Path) -> bool) -> Result<PathBuf> {
    let written = Path::new(&path.value);
    let rust_file = rust_file(path.span);
    let rust_folder = rust_file.as_deref().and_then(Path::parent);
    let places = [
        (rust_folder.map(|folder| folder.join(written)), "beside this file"),
        (crate_folder().map(|folder| folder.join(written)), "beside Cargo.toml"),
        (written.is_absolute().then(|| written.to_owned()), ""),
    ];
    if let Some(found) = places.iter().flat_map(|place| &place.0).find(|place| exists(place)) {
        return Ok(found.clone());
    }
    if rust_file.is_none()
        && let Some(folder) = likely_folder(&path.value, exists)
    {
        return Ok(folder.join(written));
    }
    let mut message = format!("cannot find the {what} `{}`", path.value);
    for (place, beside) in places.iter().filter(|_| written.is_relative()) {
        if let Some(place) = place {
            message += &format!("\nlooked {beside}: {}", place.display());
        }
    }
    error(path.span, message)
}

/// The folder that inline text is in, for an editor that hides it: the one that has its includes.
pub fn inline_folder(text: &str) -> PathBuf {
    let lines = text.lines().filter(|line| line.trim_start().starts_with('#'));
    let includes = lines.filter_map(|line| line.split_once("include")?.1.split('"').nth(1));
    let found = includes.take(MAX_GUESSES).find_map(|path| likely_folder(path, Path::is_file));
    found.or_else(crate_folder).unwrap_or_default()
}

/// Tries the path beside every Rust file of the crate, for an editor that hides which one is meant.
/// A file that mentions the path wins over one that does not.
fn likely_folder(path: &str, exists: fn(&Path) -> bool) -> Option<PathBuf> {
    let mut folders = vec![Path::new(".").join(crate_folder()?)];
    let mut fallback = None;
    for next in 0..MAX_FOLDERS {
        let Some(folder) = folders.get(next).cloned() else { break };
        let entries = std::fs::read_dir(&folder).into_iter().flatten().flatten();
        let mut entries: Vec<_> = entries.collect();
        entries.sort_by_key(std::fs::DirEntry::file_name);
        let has_path = exists(&folder.join(path));
        for entry in entries {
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
