//! Warns of a `//` comment that takes in the next line, since its own ends with a backslash.
//!
//! That is easy to miss: blanks may follow the backslash, and in Shift-JIS it is also the second
//! byte of some letters.

use super::{Preprocessor, scan};
use crate::base::limits;
use crate::base::report::Warning;
use crate::base::search::find;
use crate::base::source::Loc;

/// DXC has it only where blanks follow the backslash, and only in active regions.
const CONTINUED: Warning = Warning { name: "backslash-newline-escape", shared_with_dxc: false };

/// Whether the backslash at `at` brings anything but another comment into its line.
fn joins_code(bytes: &[u8], at: usize) -> bool {
    scan::splice(bytes, at).is_some_and(|next| {
        let line = bytes[next..].split(|&byte| byte == b'\n').next().unwrap_or_default();
        !matches!(line.trim_ascii(), [] | [b'\\'] | [b'/', b'/', ..])
    })
}

/// Whether any line with `//` ends in a backslash. Few files do, and the others need no closer look.
fn has_suspect(text: &str) -> bool {
    let bytes = text.as_bytes();
    let mut after_splice = 0;
    let mut backslash = find(bytes, 0, b'\\');
    while bytes[backslash] == b'\\' {
        if let Some(next) = scan::splice(bytes, backslash) {
            if bytes[after_splice..backslash].contains(&b'/') {
                let line = text[after_splice..backslash].rsplit('\n').next().unwrap_or_default();
                if line.as_bytes().contains(&b'/') && line.contains("//") {
                    return true;
                }
            }
            after_splice = next;
        }
        backslash = find(bytes, backslash + 1, b'\\');
    }
    false
}

/// The first backslash of each `//` comment that joins code to it.
fn continued_comments(text: &str) -> Vec<usize> {
    let bytes = text.as_bytes();
    let mut found = Vec::new();
    let mut at = 0;
    while at < bytes.len() {
        let comment = scan::code_end(bytes, at);
        let end = scan::line_end(bytes, comment);
        if bytes[comment..end].contains(&b'\n') {
            found.extend((comment..end).find(|&at| bytes[at] == b'\\' && joins_code(bytes, at)));
        }
        at = end + 1;
    }
    found
}

impl Preprocessor<'_, '_> {
    /// `base` is the location of the text's first byte.
    pub(super) fn check_comments(&mut self, text: &str, base: u32) {
        if !has_suspect(text) {
            return;
        }
        for at in continued_comments(text).into_iter().take(limits::ERRORS) {
            let message = "this backslash makes the next line a part of the comment";
            self.cx
                .reporter
                .warning(CONTINUED, Loc(base + at as u32), message)
                .help("remove it, or write something after it");
        }
    }
}
