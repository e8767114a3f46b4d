//! The C preprocessor: source files in, tokens out.
//!
//! Tokens go straight from the lexer to the output until one names a macro. Its replacement then
//! waits on a stack, above a marker that enables the macro again, and is read before the file is.
//! Every token and byte is charged to a budget, so that no input takes long.

mod comment;
mod condition;
mod constants;
mod define;
mod directive;
mod expand;
mod include;
mod lexer;
mod output;
mod pragma;
mod predefined;
#[cfg(feature = "inspect")]
mod print;
mod scan;

use std::sync::Arc;

use self::comment::Comments;
pub use self::constants::Replacement;
use self::define::Macros;
use self::directive::Conditional;
use self::expand::Argument;
use self::include::Reentry;
use self::lexer::{Lexer, OPEN_COMMENT, SPACED};
use self::output::Output;
use self::pragma::PragmaState;
#[cfg(feature = "inspect")]
pub use self::print::preprocess_to_text;
use crate::base::files::{Files, Source};
use crate::base::hash::FastSet;
use crate::base::intern::Name;
use crate::base::limits;
use crate::base::options::Stage;
use crate::base::pool::Pool;
use crate::base::report::Warning;
use crate::base::source::Loc;
use crate::base::token::{Token, TokenKind};
use crate::context::Context;

/// Ends with `TokenKind::End`, which is all there is after an error that leaves the text
/// incomplete. `stage` decides the predefined macros.
pub fn preprocess(
    cx: &mut Context,
    source: &Source,
    stage: Option<Stage>,
    files: &dyn Files,
) -> Vec<Token> {
    Preprocessor::new(cx, files, false).run(source, stage)
}

/// As [`preprocess`], with the macros that may be numbers.
pub fn preprocess_header(
    cx: &mut Context,
    source: &Source,
    files: &dyn Files,
) -> (Vec<Token>, Vec<Replacement>) {
    let mut preprocessor = Preprocessor::new(cx, files, false);
    let tokens = preprocessor.run(source, None);
    (tokens, if preprocessor.stopped { Vec::new() } else { preprocessor.replacements() })
}

const END: Token = Token { kind: TokenKind::End, flags: 0, name: Name::EMPTY, loc: Loc::NONE };

/// A warning that DXC gives too, under the same name.
const fn warning(name: &'static str) -> Warning {
    Warning { name, shared_with_dxc: true }
}

/// A file that is being read.
#[derive(Default)]
struct Frame {
    text: Arc<String>,
    at: usize,
    /// The location of the first byte.
    base: u32,
    file: usize,
    inclusion: usize,
    /// Where the first token is: only there can an include guard open.
    first_token: usize,
    /// Whether no token of the current line has been read.
    line_start: bool,
    /// How many conditionals were open when the file was entered.
    outer_conditionals: usize,
    comments: Comments,
}

impl Frame {
    fn loc(&self, at: usize) -> Loc {
        Loc(self.base + at as u32)
    }

    /// Where the next token starts, or else the last newline.
    fn next_token(&mut self) -> usize {
        scan::skip_blank_lines(self.text.as_bytes(), self.at, &mut self.comments)
    }
}

struct Preprocessor<'a, 'c> {
    cx: &'a mut Context<'c>,
    files: &'a dyn Files,
    /// Whether every pragma is passed on, and not only those that the parser acts on.
    keep_pragmas: bool,
    /// The result. Expansions borrow its end as scratch space.
    out: Output,
    frame: Frame,
    includers: Vec<Frame>,
    /// By file.
    reentry: Vec<Reentry>,
    /// The file and place of each that has been warned of.
    continued_comments: FastSet<(usize, usize)>,
    conditionals: Vec<Conditional>,
    macros: Macros,
    /// What is read before the file, last first.
    pending: Pool<Token>,
    /// The arguments of the macro calls in progress, and their tokens.
    arguments: Vec<Argument>,
    argument_tokens: Vec<Token>,
    /// How many arguments are being expanded, one inside another.
    depth: usize,
    pragmas: PragmaState,
    counter: u32,
    /// Tokens made by macros or read in directives.
    tokens_spent: usize,
    bytes_read: usize,
    /// Set by an error that nothing can follow.
    stopped: bool,
}

impl<'a, 'c> Preprocessor<'a, 'c> {
    fn new(cx: &'a mut Context<'c>, files: &'a dyn Files, keep_pragmas: bool) -> Self {
        Preprocessor {
            macros: Macros::new(&mut cx.names),
            cx,
            files,
            keep_pragmas,
            out: Output::default(),
            frame: Frame::default(),
            includers: Vec::new(),
            reentry: Vec::new(),
            continued_comments: FastSet::default(),
            conditionals: Vec::new(),
            pending: Pool::default(),
            arguments: Vec::new(),
            argument_tokens: Vec::new(),
            depth: 0,
            pragmas: PragmaState::default(),
            counter: 0,
            tokens_spent: 0,
            bytes_read: 0,
            stopped: false,
        }
    }

    fn run(&mut self, source: &Source, stage: Option<Stage>) -> Vec<Token> {
        let mut end = END;
        if let Some(main) = self.open_main(source) {
            self.predefine(stage);
            self.read_file(main);
            if self.stopped {
                self.check_open_files();
            }
        }
        if self.stopped {
            self.out.len = 0;
        } else if let Some(last) = self.out.last() {
            end.loc = last.loc;
        }
        self.out.push(end);
        self.out.take()
    }

    /// Reads a file that nothing includes, and all that it includes.
    fn read_file(&mut self, file: usize) {
        self.enter(file, Loc::NONE);
        while !self.stopped {
            let token = self.copy_plain_tokens();
            match token.kind {
                TokenKind::Identifier => self.expand_from_file(token),
                TokenKind::Hash => self.directive(token.loc),
                _ if self.leave() => {}
                _ => return,
            }
            if self.out.len > limits::TOKENS {
                self.too_many_tokens(token.loc);
            }
        }
    }

    /// Copies tokens to the output up to a macro's name, a directive's `#` or the end of the file,
    /// which it returns.
    fn copy_plain_tokens(&mut self) -> Token {
        let text: &str = &self.frame.text;
        let mut lexer = Lexer::new(text, self.frame.at, self.frame.base);
        let names = &mut self.cx.names;
        let comments = &mut self.frame.comments;
        let mut count = self.out.len;
        let mut out = self.out.with_room();
        let macro_ids = &*self.macros.by_name;
        let last = text.len() - 1;
        // The length that the output had when the current line began.
        let mut line_first = if self.frame.line_start { count } else { usize::MAX };
        let token = loop {
            let token = lexer.next_inline(names, comments);
            match token.kind {
                TokenKind::End if lexer.at == last => break token,
                TokenKind::End => {
                    lexer.at += 1;
                    line_first = count;
                }
                TokenKind::Identifier
                    if (token.name.0 as usize) < macro_ids.len()
                        && macro_ids[token.name.0 as usize] != 0 =>
                {
                    break token;
                }
                TokenKind::Hash if line_first == count => break token,
                _ if count < out.len() => {
                    out[count] = token;
                    count += 1;
                }
                _ => {
                    self.out.len = count;
                    self.out.push(token);
                    count += 1;
                    out = self.out.with_room();
                }
            }
        };
        self.out.len = count;
        self.frame.at = lexer.at;
        self.frame.line_start = false;
        self.check_comment(token);
        token
    }

    /// The next token of the file's current line, or `End`.
    fn next_in_line(&mut self) -> Token {
        let mut lexer = Lexer::new(&self.frame.text, self.frame.at, self.frame.base);
        let token = lexer.next(&mut self.cx.names, &mut self.frame.comments);
        self.frame.at = lexer.at;
        self.check_comment(token);
        token
    }

    /// The next token of the file, after acting on any directives before it. `End` at its end.
    fn next_in_file(&mut self) -> Token {
        while !self.stopped {
            let mut token = self.next_in_line();
            let line_start = std::mem::take(&mut self.frame.line_start);
            match token.kind {
                TokenKind::End if self.frame.at + 1 == self.frame.text.len() => return token,
                TokenKind::End => {
                    self.frame.at += 1;
                    self.frame.line_start = true;
                }
                TokenKind::Hash if line_start => self.directive(token.loc),
                _ => {
                    token.flags |= if line_start { SPACED } else { 0 };
                    return token;
                }
            }
        }
        END
    }

    #[inline(always)]
    fn check_comment(&mut self, token: Token) {
        if token.flags == OPEN_COMMENT {
            self.stop(token.loc, "this comment is never closed".into());
        }
    }

    fn error(&mut self, loc: Loc, message: &str) {
        if !self.stopped {
            self.cx.reporter.error(loc, message);
            self.stopped = self.cx.reporter.error_count() > limits::ERRORS;
        }
    }

    #[cold]
    fn stop(&mut self, loc: Loc, message: String) {
        self.error(loc, &message);
        self.stopped = true;
    }

    #[inline(always)]
    fn spend(&mut self, tokens: usize, loc: Loc) {
        self.tokens_spent += tokens;
        if self.tokens_spent > limits::MACRO_TOKENS {
            self.too_much_work(loc);
        }
    }

    #[cold]
    fn too_much_work(&mut self, loc: Loc) {
        let limit = limits::MACRO_TOKENS;
        self.stop(loc, format!("macros handle more than the limit of {limit} tokens"));
    }

    #[cold]
    fn too_many_tokens(&mut self, loc: Loc) {
        let limit = limits::TOKENS;
        self.stop(loc, format!("preprocessing makes more than the limit of {limit} tokens"));
    }

    /// The tokens as text, with a space wherever blanks parted them.
    fn spell(&self, tokens: &[Token]) -> String {
        let mut text = String::new();
        for token in tokens {
            if token.flags & SPACED != 0 && !text.is_empty() {
                text.push(' ');
            }
            text.push_str(token.text(&self.cx.names));
            if text.len() > limits::FILE_BYTES {
                break;
            }
        }
        text
    }
}
