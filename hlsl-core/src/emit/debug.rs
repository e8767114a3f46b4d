//! Names, and under `-Zi` the source text and line numbers.

use spirv::{Op as Spv, SourceLanguage};

use super::section::LONGEST_INSTRUCTION;
use super::{Emitter, Id, Key};
use crate::base::source::Loc;

/// Of a name. Tools only show it, so a longer one is cut.
const LONGEST_NAME: usize = 1024;
const SOURCE_CHUNK: usize = (LONGEST_INSTRUCTION - 8) * 4;

/// The longest start of `text` that has at most `bytes`.
fn prefix(text: &str, mut bytes: usize) -> &str {
    while bytes < text.len() && !text.is_char_boundary(bytes) {
        bytes -= 1;
    }
    &text[..bytes.min(text.len())]
}

impl Emitter<'_> {
    pub(super) fn name(&mut self, id: Id, name: &str) {
        if !name.is_empty() {
            self.out.names.put_text(Spv::Name, &[id], prefix(name, LONGEST_NAME));
        }
    }

    pub(super) fn member_name(&mut self, owner: Id, index: u32, name: &str) {
        self.out.names.put_text(Spv::MemberName, &[owner, index], prefix(name, LONGEST_NAME));
    }

    pub(super) fn string(&mut self, text: &str) -> Id {
        let id = self.fresh();
        self.out.strings.put_text(Spv::String, &[id], text);
        id
    }

    pub(super) fn source(&mut self) {
        if self.cx.options.debug_info {
            self.file(0);
        } else {
            let language = self.language();
            self.out.strings.put(Spv::Source, &language);
        }
    }

    fn language(&self) -> [u32; 2] {
        let (major, minor) = self.cx.options.shader_model.unwrap_or((6, 0));
        [SourceLanguage::HLSL as u32, major as u32 * 100 + minor as u32 * 10]
    }

    /// The `OpString` of a file's path. Its text is embedded on first use.
    fn file(&mut self, index: usize) -> Id {
        self.once(Key::File(index), &mut |e| {
            let file = &e.cx.sources.files[index];
            let path = e.string(&file.path.to_string_lossy());
            let [language, version] = e.language();
            let mut chunk = prefix(&file.text, SOURCE_CHUNK);
            let mut rest = &file.text[chunk.len()..];
            e.out.strings.put_text(Spv::Source, &[language, version, path], chunk);
            while !rest.is_empty() {
                chunk = prefix(rest, SOURCE_CHUNK);
                rest = &rest[chunk.len()..];
                e.out.strings.put_text(Spv::SourceContinued, &[], chunk);
            }
            path
        })
    }

    /// An `OpLine` lasts until the end of its block.
    pub(super) fn line(&mut self, loc: Loc) {
        let Some(position) = self.cx.sources.position(loc) else { return };
        let here = Some((position.file, position.line, self.function.block));
        if self.function.line != here && self.function.block != 0 {
            self.function.line = here;
            let file = self.file(position.file);
            self.function.code.put(Spv::Line, &[file, position.line, position.column]);
        }
    }
}
