//! Passes `//` comments, and warns of one that takes in the next line, since its own ends with a
//! backslash.
//!
//! That is easy to miss: blanks may follow the backslash, and in Shift-JIS it is also the second
//! byte of some letters.

use super::{Preprocessor, scan};
use crate::base::limits;
use crate::base::report::Warning;
use crate::base::search::find_in_line;

/// DXC has it only where blanks follow the backslash, and only in active regions.
const CONTINUED: Warning = Warning { name: "backslash-newline-escape", shared_with_dxc: false };

/// What has been seen of a text's `//` comments. Of those in inactive regions, that is the ones
/// that may hide a directive.
#[derive(Default)]
pub struct Comments {
    /// The first backslash of each that joins code to it.
    continued: Vec<usize>,
    has_docs: bool,
}

impl Comments {
    /// The newline that ends the comment at `at`.
    #[inline(never)]
    pub fn pass(&mut self, bytes: &[u8], at: usize) -> usize {
        self.has_docs |= bytes[at + 2] == b'/' && bytes[at + 3] != b'/';
        let newline = find_in_line(bytes, at, b'\n');
        if scan::is_spliced(bytes, newline) { self.pass_continued(bytes, at) } else { newline }
    }

    #[cold]
    fn pass_continued(&mut self, bytes: &[u8], start: usize) -> usize {
        let end = scan::line_end(bytes, start);
        self.continued.extend((start..end).find(|&at| bytes[at] == b'\\' && joins_code(bytes, at)));
        end
    }
}

/// Whether the backslash at `at` brings anything but another comment into its line.
fn joins_code(bytes: &[u8], at: usize) -> bool {
    scan::splice(bytes, at).is_some_and(|next| {
        let line = &bytes[next..=find_in_line(bytes, next, b'\n')];
        !matches!(line.trim_ascii(), [] | [b'\\'] | [b'/', b'/', ..])
    })
}

impl Preprocessor<'_, '_> {
    /// After an error that nothing can follow, which a comment may have caused.
    #[cold]
    pub(super) fn check_open_files(&mut self) {
        self.check_comments();
        while let Some(includer) = self.includers.pop() {
            self.frame = includer;
            self.check_comments();
        }
    }

    /// At the end of a file.
    pub(super) fn check_comments(&mut self) {
        let Comments { continued, has_docs } = &self.frame.comments;
        self.cx.sources.files[self.frame.file].has_doc_comments |= has_docs;
        for &at in continued.iter().take(limits::ERRORS) {
            if !self.continued_comments.insert((self.frame.file, at)) {
                continue;
            }
            let message = "this backslash makes the next line a part of the comment";
            let report = self.cx.reporter.warning(CONTINUED, self.frame.loc(at), message);
            report.help("remove it, or write something after it");
        }
    }
}
