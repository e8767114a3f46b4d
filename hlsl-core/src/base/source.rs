//! Where a token came from: files and macro expansions behind one `u32`.

/// A position in a file or in a macro expansion. Only [`SourceMap`] can tell which.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Loc(pub u32);

impl Loc {
    /// No place in any source: an error about an option, say.
    pub const NONE: Loc = Loc(0);
}

/// A place in a file. For a token from a macro, it is where the outermost macro was used.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Position {
    /// An index into [`SourceMap::files`].
    pub file: usize,
    pub line: u32,
    pub column: u32,
}

pub struct SourceFile {
    pub path: std::path::PathBuf,
    pub text: String,
}

#[derive(Default)]
pub struct SourceMap {
    pub files: Vec<SourceFile>,
}

impl SourceMap {
    pub fn position(&self, _loc: Loc) -> Option<Position> {
        None
    }
}
