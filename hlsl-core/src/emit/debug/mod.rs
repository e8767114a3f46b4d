//! Names, and under `-Zi` the source text and line numbers. `info` has all that a debugger needs.

mod info;
mod types;

pub(super) use info::{DebugKey, Said};

use spirv::{Op as Spv, SourceLanguage};

use super::section::LONGEST_INSTRUCTION;
use super::{Emitter, Id, Key};
use crate::ir::{Op, Value};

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

    fn debug_name(&mut self, name: &str) -> Id {
        self.string(prefix(name, LONGEST_NAME))
    }

    pub(super) fn has_lines(&self) -> bool {
        self.cx.options.debug_info || self.cx.options.debug_variables
    }

    pub(super) fn source(&mut self) {
        if self.has_lines() && self.module.debug.is_none() {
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

    /// Says where the next instruction comes from. That lasts until the end of its block.
    pub(super) fn locate_in_source(&mut self, value: Value) {
        let inst = self.module.inst(value);
        if self.module.debug.is_some() {
            self.enter_site_of(value);
        }
        let Some(position) = self.cx.sources.position(inst.loc) else { return };
        let here = Some((position.file, position.line, self.function.block));
        if self.function.line == here || matches!(inst.op, Op::Describe(_)) {
            return;
        }
        self.function.line = here;
        if self.module.debug.is_some() {
            return self.debug_line(inst.loc);
        }
        let file = self.file(position.file);
        self.function.code.put(Spv::Line, &[file, position.line, position.column]);
    }
}
