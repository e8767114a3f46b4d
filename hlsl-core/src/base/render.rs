//! Diagnostics as text, in rustc's style. No control character of a shader reaches the terminal.

use std::fmt::{self, Write};

use super::diagnostic::{Diagnostic, Location, Note, Severity};
use crate::base::lists::CollectVec;

/// A source line, cut to fit a screen, with the token to mark.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Excerpt {
    text: String,
    indent: usize,
    width: usize,
}

/// The characters kept on each side of the mark.
const REACH: usize = 100;

impl Excerpt {
    pub fn new(line: &str, column: u32) -> Self {
        let split = line.char_indices().nth(column as usize - 1).map_or(line.len(), |(at, _)| at);
        let (before, rest) = line.split_at(split);
        let before = match before.char_indices().nth_back(REACH) {
            Some((at, _)) => format!("...{}", printable(&before[at..])),
            None => printable(before),
        };
        let rest = match rest.char_indices().nth(REACH) {
            Some((at, _)) => printable(&rest[..at]) + "...",
            None => printable(rest),
        };
        let width = token_width(&rest, 1) as usize;
        Excerpt { indent: before.chars().count(), text: before + rest.trim_end(), width }
    }
}

/// The characters of the token at a column of `line`; at least one.
pub fn token_width(line: &str, column: u32) -> u32 {
    let text = line.char_indices().nth(column as usize - 1).map_or("", |(at, _)| &line[at..]);
    let run = |keep: &dyn Fn(char) -> bool| text.chars().take_while(|&c| keep(c)).count();
    let width = match text.chars().next() {
        Some('"') => text.chars().skip(1).position(|c| c == '"').map_or(1, |length| length + 2),
        Some('0'..='9') => run(&|c| c.is_ascii_alphanumeric() || c == '.'),
        _ => run(&|c| c.is_alphanumeric() || c == '_'),
    };
    width.max(1) as u32
}

fn printable(text: &str) -> String {
    let mut rest = text.as_bytes();
    while let [b' '..=b'~', later @ ..] = rest {
        rest = later;
    }
    if rest.is_empty() {
        return text.to_owned();
    }
    let hidden =
        |c: char| c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    text.replace('\t', "    ").replace(hidden, "\u{FFFD}")
}

/// The escape sequences that start each colour, and the one that ends them.
struct Palette {
    severity: &'static str,
    note: &'static str,
    margin: &'static str,
    bold: &'static str,
    reset: &'static str,
}

const PLAIN: Palette = Palette { severity: "", note: "", margin: "", bold: "", reset: "" };

impl Diagnostic {
    /// What `Display` shows, with a terminal's colours.
    pub fn colored(&self) -> String {
        let severity = if self.severity == Severity::Error { "\x1b[1;91m" } else { "\x1b[1;33m" };
        let note = "\x1b[1;92m";
        let margin = "\x1b[1;94m";
        let bold = "\x1b[1m";
        let reset = "\x1b[0m";
        let mut text = format!("{severity}{}{reset}{bold}: ", self.severity);
        let _ = self.write_body(&mut text, &Palette { severity, note, margin, bold, reset });
        text
    }

    /// What `Display` shows after `error: ` or `warning: `, for a tool that adds its own label.
    pub fn body(&self) -> String {
        let mut text = String::new();
        let _ = self.write_body(&mut text, &PLAIN);
        text
    }

    fn write_body(&self, out: &mut dyn Write, palette: &Palette) -> fmt::Result {
        let Palette { severity, note, margin, bold, reset } = palette;
        write!(out, "{}", printable(&self.message))?;
        if let Some(name) = self.warning_name {
            write!(out, " [-W{name}]")?;
        }
        out.write_str(reset)?;
        let places = self.notes.iter().filter_map(|note| note.location.as_ref());
        let last_line = places.chain(&self.location).map(|place| place.line).max().unwrap_or(1);
        let gutter = last_line.to_string().len();
        if let Some(location) = &self.location {
            write_place(out, location, gutter, severity, palette)?;
        }
        let aside = |label| format!("\n{:gutter$} {margin}={reset} {bold}{label}{reset}: ", "");
        for Note { message, location } in &self.notes {
            let message = printable(message);
            match location {
                None => write!(out, "{}{message}", aside("note"))?,
                Some(place) if place.excerpt.is_none() => {
                    write!(out, "{}{message} {place}", aside("note"))?
                }
                Some(place) => {
                    write!(out, "\n{note}note{reset}: {message}")?;
                    write_place(out, place, gutter, note, palette)?;
                }
            }
        }
        let Some(help) = &self.help else { return Ok(()) };
        let lines = help.lines().map(printable).collect_vec();
        write!(out, "{}{}", aside("help"), lines.join(&format!("\n{:gutter$}         ", "")))
    }
}

fn write_place(
    out: &mut dyn Write,
    location: &Location,
    gutter: usize,
    color: &str,
    Palette { margin, reset, .. }: &Palette,
) -> fmt::Result {
    write!(out, "\n{:gutter$}{margin}-->{reset} {location}", "")?;
    let Some(Excerpt { text, indent, width }) = &location.excerpt else { return Ok(()) };
    write!(out, "\n{:gutter$} {margin}|{reset}", "")?;
    write!(out, "\n{margin}{:>gutter$} |{reset} {text}", location.line)?;
    write!(out, "\n{:gutter$} {margin}|{reset} {:indent$}{color}{:^<width$}{reset}", "", "", "")
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.severity)?;
        self.write_body(f, &PLAIN)
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Severity::Error { "error" } else { "warning" })
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", printable(&self.file.to_string_lossy()), self.line, self.column)
    }
}
