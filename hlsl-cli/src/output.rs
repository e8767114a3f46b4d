//! Writing results: whole files or none, C headers and make's dependency rules.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

pub fn print(bytes: &[u8]) -> Result<(), String> {
    if bytes.is_empty() {
        return Ok(());
    }
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(format!("cannot print: {error}"))
        }
        _ => Ok(()),
    }
}

/// A reader sees the old file or the whole new one, never a part.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), String> {
    replace(path, bytes).map_err(|error| format!("cannot write `{}`: {error}", path.display()))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Ok(old) if old.is_symlink() && path.is_file() => {
            return replace(&fs::canonicalize(path)?, bytes);
        }
        // A device or a pipe must not be renamed over.
        Ok(old) if !old.is_file() => return fs::write(path, bytes),
        _ => {}
    }
    let mut temporary = path.as_os_str().to_owned();
    temporary.push(format!(".{}.tmp", std::process::id()));
    let written = fs::write(&temporary, bytes).or_else(|error| match path.parent() {
        Some(folder) if error.kind() == ErrorKind::NotFound => {
            fs::create_dir_all(folder).and_then(|()| fs::write(&temporary, bytes))
        }
        _ => Err(error),
    });
    written.and_then(|()| fs::rename(&temporary, path)).inspect_err(|_| {
        let _ = fs::remove_file(&temporary);
    })
}

pub fn module_bytes(words: &[u32]) -> Cow<'_, [u8]> {
    match cfg!(target_endian = "little") {
        true => Cow::Borrowed(bytemuck::cast_slice(words)),
        false => words.iter().flat_map(|word| word.to_le_bytes()).collect(),
    }
}

/// The array that DXC's `-Fh` declares.
pub fn c_header(variable: &str, words: &[u32]) -> String {
    let mut text = format!("const unsigned char {variable}[] = {{");
    for (index, byte) in module_bytes(words).iter().enumerate() {
        let _ = write!(text, "{}0x{byte:02x},", if index % 12 == 0 { "\n  " } else { " " });
    }
    text + "\n};\n"
}

pub fn dependency_rule(target: &Path, dependencies: &[PathBuf]) -> Result<String, String> {
    let mut rule = escape_for_make(target)? + ":";
    for (index, path) in dependencies.iter().enumerate() {
        rule += if index == 0 { " " } else { " \\\n  " };
        rule += &escape_for_make(path)?;
    }
    Ok(rule + "\n")
}

/// A shader chooses these names, so none may add a rule or a recipe.
fn escape_for_make(path: &Path) -> Result<String, String> {
    let text = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let mut escaped = String::new();
    for (at, character) in text.char_indices() {
        match character {
            '$' => escaped.push('$'),
            ':' if at == 1 && cfg!(windows) => {}
            ' ' | '#' | ':' => escaped.push('\\'),
            _ if character.is_control() || matches!(character, ';' | '\\' | '|' | '=') => {
                return Err(format!("a dependency file cannot name {path:?}"));
            }
            _ => {}
        }
        escaped.push(character);
    }
    Ok(escaped)
}
