//! Finding, entering and leaving files.
//!
//! `"name"` is sought beside the including file, beside each file that led to it, then in the
//! include folders. `<name>` tries the include folders first. Only if all that fails is letter
//! case ignored.

use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use super::comment::Comments;
use super::{Frame, Preprocessor, scan};
use crate::base::files::{Source, decode, normalize, tidy};
use crate::base::intern::Name;
use crate::base::limits;
use crate::base::lists::sort;
use crate::base::source::Loc;
use crate::base::token::{Token, TokenKind};

/// All the text that one entry point may read, counting a file each time that it is entered.
const TOTAL_BYTES: usize = 4 * limits::FILE_BYTES;
/// What an `#include` counts for even if it reads nothing, since the search takes time too.
const INCLUDE_BYTES: usize = 1024;

/// Whether a file is read when it is included again.
#[derive(Clone, Copy)]
pub enum Reentry {
    Always,
    /// It is all within `#ifndef` of this macro.
    Unless(Name),
    /// `#pragma once`.
    Never,
}

struct Header {
    name: String,
    angled: bool,
}

impl Preprocessor<'_, '_> {
    pub(super) fn open_main(&mut self, source: &Source) -> Option<usize> {
        let path = &source.path;
        let file = match &source.text {
            Some(text) if self.check_size(path, text.len(), Loc::NONE) => {
                Some(self.add_file(path, tidy(text.clone()), false))
            }
            Some(_) => None,
            None => self.load(path, Loc::NONE),
        };
        if file.is_none() {
            self.stop(Loc::NONE, format!("cannot find the file `{}`", path.display()));
        }
        file
    }

    pub(super) fn enter(&mut self, file: usize, from: Loc) {
        let text = self.cx.sources.files[file].text.clone();
        self.bytes_read += text.len();
        let fits = self.bytes_read <= TOTAL_BYTES;
        let Some(inclusion) = self.cx.sources.include(file, from).filter(|_| fits) else {
            return self.too_much_text(from);
        };
        self.reentry.resize(self.cx.sources.files.len(), Reentry::Always);
        let mut comments = Comments::default();
        let at = scan::skip_blank_lines(text.as_bytes(), 0, &mut comments);
        let frame = Frame {
            text,
            at,
            base: self.cx.sources.inclusions[inclusion].start,
            file,
            inclusion,
            first_token: at,
            line_start: true,
            comments,
            outer_conditionals: self.conditionals.len(),
        };
        let includer = std::mem::replace(&mut self.frame, frame);
        if from != Loc::NONE {
            self.includers.push(includer);
        }
        self.record_pragma_state();
    }

    fn too_much_text(&mut self, loc: Loc) {
        let limit = TOTAL_BYTES >> 20;
        self.stop(loc, format!("the includes add up to more than the limit of {limit} MB"));
    }

    /// Returns to the including file, if there is one.
    pub(super) fn leave(&mut self) -> bool {
        self.check_comments();
        if self.out.len > limits::TOKENS {
            self.too_many_tokens(self.frame.loc(self.frame.at));
        }
        if let Some(open) = self.conditionals[self.frame.outer_conditionals..].last() {
            self.stop(open.loc, "this `#if` has no `#endif`".into());
        }
        let Some(includer) = self.includers.pop() else { return false };
        self.frame = includer;
        self.record_pragma_state();
        true
    }

    pub(super) fn include(&mut self) {
        let start = scan::skip_blanks(self.frame.text.as_bytes(), self.frame.at);
        let loc = self.frame.loc(start);
        let header = self.literal_header(start).or_else(|| {
            let tokens = self.expanded_line();
            self.header(&tokens, loc)
        });
        self.finish_line();
        let Some(header) = header else {
            self.stopped = true;
            return;
        };
        let Some(file) = self.search(&header, loc) else { return self.not_found(&header, loc) };
        match self.reentry.get(file) {
            Some(Reentry::Never) => {}
            Some(&Reentry::Unless(guard)) if self.macros.find(guard) != 0 => {}
            _ if self.includers.len() == limits::INCLUDE_DEPTH => {
                let limit = limits::INCLUDE_DEPTH;
                let message = format!("includes nest deeper than the limit of {limit}");
                let help = "if a file includes itself, add `#pragma once` to it";
                self.cx.reporter.error(loc, message).help(help);
                self.stopped = true;
            }
            _ => self.enter(file, loc),
        }
    }

    pub(super) fn has_include(&mut self, operand: &[Token], loc: Loc) -> Option<bool> {
        let header = self.header(operand, loc)?;
        Some(self.search(&header, loc).is_some())
    }

    /// Reads `"name"` or `<name>`, in which a backslash is no escape and `//` no comment.
    fn literal_header(&mut self, start: usize) -> Option<Header> {
        let rest = &self.frame.text.as_bytes()[start..];
        let close = match rest[0] {
            b'"' => b'"',
            b'<' => b'>',
            _ => return None,
        };
        let end = 1 + rest[1..].iter().position(|&byte| byte == close || byte == b'\n')?;
        if rest[end] != close {
            return None;
        }
        self.frame.at = start + end + 1;
        let name = self.frame.text[start + 1..start + end].to_owned();
        Some(Header { name, angled: close == b'>' })
    }

    fn header(&mut self, tokens: &[Token], loc: Loc) -> Option<Header> {
        let kinds = (tokens.first().map(|t| t.kind), tokens.last().map(|t| t.kind));
        let angled = match kinds {
            (Some(TokenKind::String), _) if tokens.len() == 1 => false,
            (Some(TokenKind::Less), Some(TokenKind::Greater)) => true,
            _ => {
                self.error(loc, "expected a file name as `\"name\"` or `<name>`");
                return None;
            }
        };
        let mut name = self.spell(tokens);
        name.remove(0);
        name.pop();
        Some(Header { name, angled })
    }

    /// The folder to search at a step, until the steps run out.
    fn folder(&self, angled: bool, step: usize) -> Option<&Path> {
        let given = &self.cx.options.include_dirs;
        let beside = self.includers.len() + 1;
        let step = match angled {
            true if step < given.len() => step + beside,
            true if step < given.len() + beside => step - given.len(),
            _ => step,
        };
        if step >= beside {
            return given.get(step - beside).map(PathBuf::as_path);
        }
        let frame = self.includers.get(beside - 1 - step).unwrap_or(&self.frame);
        Some(self.cx.sources.files[frame.file].path.parent().unwrap_or(Path::new("")))
    }

    fn search(&mut self, header: &Header, loc: Loc) -> Option<usize> {
        let name = header.name.replace('\\', "/");
        let name = name.trim_start_matches("./");
        for exact in [true, false] {
            let mut step = 0;
            let mut previous = None;
            while let Some(folder) = self.folder(header.angled, step).filter(|_| !self.stopped) {
                step += 1;
                let path = folder.join(name);
                if previous.as_ref().is_some_and(|p: &PathBuf| p.as_os_str() == path.as_os_str()) {
                    continue;
                }
                let found = match exact {
                    true => self.load(&path, loc),
                    false => self.load_in_any_case(folder.to_owned(), name, loc),
                };
                self.bytes_read += if exact { INCLUDE_BYTES } else { 16 * INCLUDE_BYTES };
                if self.bytes_read > TOTAL_BYTES {
                    self.too_much_text(loc);
                }
                if found.is_some() {
                    return found;
                }
                previous = Some(path);
            }
        }
        None
    }

    /// Also resolves `..` by spelling, as Windows does and as files in memory need.
    fn load_in_any_case(&mut self, mut path: PathBuf, name: &str, loc: Loc) -> Option<usize> {
        let normal = normalize(&path.join(name));
        if let Some(file) = self.load(&normal, loc) {
            return Some(file);
        }
        for component in Path::new(name).components() {
            let Component::Normal(wanted) = component else {
                path.push(component);
                continue;
            };
            let lower = wanted.to_string_lossy().to_lowercase();
            let mut matches = self.files.list(&path);
            matches.retain(|entry| entry.to_string_lossy().to_lowercase() == lower);
            sort(&mut matches);
            match &matches[..] {
                _ if matches.iter().any(|entry| entry == wanted) => path.push(wanted),
                [] => return None,
                [only] => path.push(only),
                [a, b, ..] => {
                    let a = path.join(a);
                    let b = path.join(b);
                    let a = a.display();
                    let b = b.display();
                    self.stop(loc, format!("`{name}` could mean `{a}` or `{b}`: mend its case"));
                    return None;
                }
            }
        }
        self.load(&path, loc)
    }

    fn load(&mut self, path: &Path, loc: Loc) -> Option<usize> {
        if let Some(&known) = self.cx.sources.lookups.get(path.as_os_str()) {
            return known;
        }
        let file = match self.files.read(path) {
            Ok(bytes) if self.check_size(path, bytes.len(), loc) => {
                Some(self.add_file(path, decode(bytes), true))
            }
            Ok(_) => return None,
            Err(error) => match error.kind() {
                ErrorKind::NotFound | ErrorKind::NotADirectory => None,
                ErrorKind::IsADirectory if loc != Loc::NONE => None,
                _ => {
                    self.stop(loc, format!("cannot read `{}`: {error}", path.display()));
                    return None;
                }
            },
        };
        self.cx.sources.lookups.insert(path.into(), file);
        file
    }

    fn check_size(&mut self, path: &Path, bytes: usize, loc: Loc) -> bool {
        if bytes > limits::FILE_BYTES {
            let path = path.display();
            let limit = limits::FILE_BYTES >> 20;
            self.stop(loc, format!("`{path}` is larger than the limit of {limit} MB"));
        } else if self.cx.sources.files.len() > limits::FILES {
            self.stop(
                loc,
                format!("the shader has more than the limit of {} files", limits::FILES),
            );
        }
        !self.stopped
    }

    /// One file keeps one index, however its path is spelled.
    fn add_file(&mut self, path: &Path, text: String, was_read: bool) -> usize {
        let sources = &mut self.cx.sources;
        let index = sources.add_file(path.to_owned(), text, was_read);
        let earlier = &sources.files[..index];
        let new = &sources.files[index];
        let same = earlier.iter().position(|file| {
            file.text == new.text && {
                self.bytes_read += INCLUDE_BYTES;
                file.path == path || self.files.same_file(&file.path, path)
            }
        });
        if same.is_some() {
            sources.files.pop();
        }
        same.unwrap_or(index)
    }

    fn not_found(&mut self, header: &Header, loc: Loc) {
        if std::mem::replace(&mut self.stopped, true) {
            return;
        }
        let mut places = Vec::new();
        for folder in (0..).map_while(|step| self.folder(header.angled, step)) {
            let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
            let place = format!("`{}`", folder.display());
            if !places.contains(&place) {
                places.push(place);
            }
        }
        let report = self.cx.reporter.error(loc, format!("cannot find `{}`", header.name));
        report.note(Loc::NONE, format!("searched {}", places.join(", ")));
        report.help("add its folder with `-I`, or with `include = [...]` in the macro");
    }
}
