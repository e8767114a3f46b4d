//! Where a token came from: files and macro expansions behind one `u32`.
//!
//! Each inclusion of a file takes a range of locations, one for each byte. Each macro expansion
//! takes a range in the upper half, which mirrors the macro's definition. A macro's arguments keep
//! the locations where they were written. The order of two locations means nothing.

use std::cell::{Cell, OnceCell, RefCell};
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use super::hash::FastMap;
use super::intern::Name;
use super::search;
use super::warnings::PragmaRules;
use crate::base::lists::CollectVec;

/// A position in a file or in a macro expansion. Only [`SourceMap`] can tell which.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Loc(pub u32);

impl Loc {
    /// No place in any source: an error about an option, say.
    pub const NONE: Loc = Loc(0);
}

const FIRST_EXPANDED: u32 = 1 << 31;

/// A file and a byte within it, which can be compared between programs. `None` is no source.
pub type Place = Option<(PathBuf, u32)>;

/// A place in a file. For a token from a macro, it is where the outermost macro was used.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Position {
    /// An index into [`SourceMap::files`].
    pub file: usize,
    pub line: u32,
    pub column: u32,
}

pub struct SourceFile {
    pub path: PathBuf,
    /// Ends with a newline that no backslash precedes.
    pub text: Arc<String>,
    /// Whether it came through `Files`, and so is a dependency.
    pub was_read: bool,
    /// Whether the preprocessor has met a `///` in it.
    pub has_doc_comments: bool,
    /// Those that have been sought so far.
    line_starts: RefCell<Vec<u32>>,
    /// Where each byte is that continues a character, and so takes no column.
    continuations: OnceCell<Vec<u32>>,
}

impl SourceFile {
    /// The line that holds a byte, counted from 1, and where it starts.
    fn line_at(&self, offset: u32) -> (u32, u32) {
        let mut starts = self.line_starts.borrow_mut();
        if starts.is_empty() {
            starts.push(0);
        }
        let mut start = starts[starts.len() - 1];
        while start <= offset {
            start = search::find(self.text.as_bytes(), start as usize, b'\n') as u32 + 1;
            starts.push(start);
        }
        let line = starts.partition_point(|&start| start <= offset);
        (line as u32, starts[line - 1])
    }

    /// How many characters start in a range of bytes. Only a long one is worth a table.
    fn characters(&self, start: u32, end: u32) -> u32 {
        let continues = |&at: &u32| !self.text.is_char_boundary(at as usize);
        if end - start <= 256 && self.text.as_bytes()[start as usize..end as usize].is_ascii() {
            return end - start;
        }
        let continuations = self.continuations.get_or_init(|| {
            let searched = if self.text.is_ascii() { 0 } else { self.text.len() as u32 };
            (0..searched).filter(continues).collect_vec()
        });
        let before = |end: u32| end - continuations.partition_point(|&at| at < end) as u32;
        before(end) - before(start)
    }

    /// The text of the line of a [`Position`], without its ending.
    pub fn line(&self, line: u32) -> &str {
        let starts = self.line_starts.borrow();
        let start = starts[line as usize - 1];
        let end = starts[line as usize];
        self.text[start as usize..end as usize].trim_end_matches(['\n', '\r'])
    }
}

/// One reading of a file.
pub struct Inclusion {
    /// The location of the file's first byte.
    pub start: u32,
    pub file: usize,
    /// The `#include`, or none for a main file.
    pub from: Loc,
    /// In the order of their lines.
    pub line_directives: Vec<LineDirective>,
    /// Where the state of the `diagnostic` pragmas changes, and to what; in order.
    pub pragma_states: Vec<(Loc, u32)>,
}

/// The effect of `#line`.
pub struct LineDirective {
    /// The first line of the file that it renumbers.
    pub actual: u32,
    pub claimed: u32,
    pub path: PathBuf,
}

/// One use of a macro.
pub struct Expansion {
    start: u32,
    /// What `start` mirrors.
    definition: Loc,
    pub call: Loc,
    pub name: Name,
    /// `call`, or a call that led to it. [`SourceMap::locate`] moves it out to the file, so that a
    /// long trail is followed only once.
    outer: Cell<Loc>,
}

#[derive(Default)]
pub struct SourceMap {
    pub files: Vec<SourceFile>,
    /// Every path that was tried, and the file found there.
    pub lookups: FastMap<OsString, Option<usize>>,
    pub inclusions: Vec<Inclusion>,
    pub pragma_rules: PragmaRules,
    expansions: Vec<Expansion>,
    file_bytes: u32,
    expanded_bytes: u32,
}

impl SourceMap {
    pub fn add_file(&mut self, path: PathBuf, mut text: String, was_read: bool) -> usize {
        if !text.ends_with('\n') {
            text.push('\n');
        }
        if text[..text.len() - 1].trim_end_matches([' ', '\t', '\r']).ends_with('\\') {
            text.push('\n');
        }
        self.files.push(SourceFile {
            path,
            text: Arc::new(text),
            was_read,
            has_doc_comments: false,
            line_starts: RefCell::default(),
            continuations: OnceCell::new(),
        });
        self.files.len() - 1
    }

    /// Gives a file a fresh range of locations and returns the index of the [`Inclusion`], unless
    /// locations have run out.
    pub fn include(&mut self, file: usize, from: Loc) -> Option<usize> {
        let start = self.file_bytes + 1;
        let end = self.file_bytes as usize + self.files[file].text.len();
        self.file_bytes = u32::try_from(end).ok().filter(|&end| end < FIRST_EXPANDED)?;
        let line_directives = Vec::new();
        let pragma_states = Vec::new();
        self.inclusions.push(Inclusion { start, file, from, line_directives, pragma_states });
        Some(self.inclusions.len() - 1)
    }

    /// Records a use of the macro whose definition spans `length` bytes from `definition`. Returns
    /// what to add to a location in the definition, unless locations have run out.
    #[inline]
    pub fn expand(&mut self, name: Name, call: Loc, definition: Loc, length: u32) -> Option<u32> {
        if length >= FIRST_EXPANDED - self.expanded_bytes {
            return None;
        }
        let start = FIRST_EXPANDED + self.expanded_bytes;
        self.expanded_bytes += length;
        self.expansions.push(Expansion { start, definition, call, name, outer: Cell::new(call) });
        Some(start - definition.0)
    }

    /// The expansion that made a token, and the token's place in the macro's definition.
    pub fn expansion(&self, loc: Loc) -> Option<(&Expansion, Loc)> {
        if loc.0 < FIRST_EXPANDED {
            return None;
        }
        let expansion = &self.expansions[self.expansions.partition_point(|e| e.start <= loc.0) - 1];
        Some((expansion, Loc(expansion.definition.0 + (loc.0 - expansion.start))))
    }

    /// The place in a file that stands for `loc`, with the reading of that file.
    pub fn locate(&self, mut loc: Loc) -> Option<(&Inclusion, Loc)> {
        let mut inner = loc;
        while let Some((expansion, _)) = self.expansion(loc) {
            loc = expansion.outer.get();
        }
        while let Some((expansion, _)) = self.expansion(inner) {
            inner = expansion.outer.replace(loc);
        }
        let index = self.inclusions.partition_point(|i| i.start <= loc.0).checked_sub(1)?;
        Some((&self.inclusions[index], loc))
    }

    /// The file of `loc`, and the byte within it.
    pub fn place(&self, loc: Loc) -> Place {
        let (inclusion, loc) = self.locate(loc)?;
        Some((self.files[inclusion.file].path.clone(), loc.0 - inclusion.start))
    }

    /// Where `loc` truly is, whatever `#line` says.
    pub fn position(&self, loc: Loc) -> Option<Position> {
        let (inclusion, loc) = self.locate(loc)?;
        let file = &self.files[inclusion.file];
        let offset = (loc.0 - inclusion.start).min(file.text.len() as u32 - 1);
        let (line, start) = file.line_at(offset);
        Some(Position { file: inclusion.file, line, column: 1 + file.characters(start, offset) })
    }

    /// The file and line of `loc` as `#line` has renamed them.
    pub fn claimed_line(&self, loc: Loc) -> Option<(&PathBuf, u32)> {
        let (inclusion, loc) = self.locate(loc)?;
        let line = self.position(loc)?.line;
        let directives = &inclusion.line_directives;
        Some(match directives[..directives.partition_point(|d| d.actual <= line)].last() {
            Some(last) => (&last.path, last.claimed.saturating_add(line - last.actual)),
            None => (&self.files[inclusion.file].path, line),
        })
    }

    /// The state of the `diagnostic` pragmas at `loc`, for [`PragmaRules::levels`].
    pub fn pragma_state(&self, loc: Loc) -> u32 {
        let Some((inclusion, loc)) = self.locate(loc) else { return 0 };
        let states = &inclusion.pragma_states;
        states[..states.partition_point(|state| state.0.0 <= loc.0)].last().map_or(0, |s| s.1)
    }

    /// The files that were read, in order.
    pub fn dependencies(&self) -> Vec<PathBuf> {
        self.files.iter().filter(|file| file.was_read).map(|file| file.path.clone()).collect_vec()
    }
}
