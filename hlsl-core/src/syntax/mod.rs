//! The parser. Sema pulls one piece at a time from it, and answers what a name means.
//!
//! A syntax error is reported once and moves the cursor to the end of the input, so every loop ends
//! and no caller needs to check. Sema then calls one of the functions of `recover` to go on.

pub mod ast;
mod attribute;
mod braces;
mod decl;
mod expr;
pub mod literal;
pub mod names;
mod path;
mod recover;
mod stmt;

use crate::base::hash::FastSet;
use crate::base::intern::Name;
use crate::base::limits;
use crate::base::pool::Pool;
use crate::base::report::Report;
use crate::base::source::Loc;
use crate::base::token::{Token, TokenKind};
use crate::context::Context;
use ast::{Attribute, Node, NodeId, NodeKind, Nodes, Param};

pub use braces::BraceFault;

/// What a path names, as far as parsing depends on it.
#[derive(Clone, Copy, Debug)]
pub enum Meaning {
    /// A type, or a template of types.
    Type,
    /// A function or a variable template: what may take template arguments.
    Callable,
    Value,
    Unknown,
}

/// Whoever drives the parser.
pub trait Host {
    fn syntax(&mut self) -> &mut Syntax;
    fn context(&self) -> &Context<'_>;
    fn intern(&mut self, text: &str) -> Name;
    fn report(&mut self, loc: Loc, message: String) -> &mut Report;
    fn meaning(&mut self, path: NodeId) -> Meaning;
    /// Whether a name is that of a local that can change.
    fn is_variable(&mut self, name: Name) -> bool;
}

/// Where the parser is. Copy it to come back later.
#[derive(Clone, Copy)]
pub struct Cursor {
    /// The next token. Of `>>`, it may be only the second half.
    pub token: Token,
    pub position: usize,
    /// Where the syntax error is that has not been recovered from.
    pub failure: Option<usize>,
    /// Whether `>` closes template arguments here.
    in_arguments: bool,
    /// The height of the last expression's tree.
    height: usize,
}

/// The tokens, and all that has been parsed from them.
pub struct Syntax {
    tokens: Box<[Token]>,
    end: usize,
    pub at: Cursor,
    nodes: Pool<Node>,
    lists: Pool<NodeId>,
    /// The items of the lists that are still open.
    pending: Pool<NodeId>,
    pub attributes: Vec<Attribute>,
    pub params: Vec<Param>,
    /// The names that `object.name<` may give template arguments to.
    pub method_templates: FastSet<Name>,
    /// The names in the text that recovery has skipped, whose declarations may be lost.
    pub skipped_names: FastSet<Name>,
    /// Whether any `operator` has been seen.
    pub declares_operators: bool,
    nesting: usize,
    /// How many assignments and conditionals are open.
    chain: usize,
}

/// The most tokens that `peek` may look past the end.
const LOOKAHEAD: usize = 3;

impl Syntax {
    /// `tokens` must hold no pragma.
    pub fn new(mut tokens: Vec<Token>) -> Self {
        let loc = tokens.last().map_or(Loc::NONE, |token| token.loc);
        let last = Token { kind: TokenKind::End, flags: 0, name: Name::EMPTY, loc };
        let end = tokens.len().saturating_sub(1);
        tokens.resize(end + 1 + LOOKAHEAD, last);
        let at =
            Cursor { token: tokens[0], position: 0, failure: None, in_arguments: false, height: 0 };
        Syntax {
            tokens: tokens.into_boxed_slice(),
            end,
            at,
            nodes: Pool::of(Node { kind: NodeKind::Error, loc: Loc::NONE }, (end / 4).min(2048)),
            lists: Pool::default(),
            pending: Pool::default(),
            attributes: Vec::new(),
            params: Vec::with_capacity(end / 16),
            method_templates: FastSet::default(),
            skipped_names: FastSet::default(),
            declares_operators: false,
            nesting: 0,
            chain: 0,
        }
    }

    pub fn loc_of(&self, position: usize) -> Loc {
        self.tokens[position].loc
    }

    pub fn token_count(&self) -> usize {
        self.end
    }

    /// How much has been parsed, for `forget_since`.
    pub fn mark(&self) -> (usize, usize) {
        (self.nodes.len, self.lists.len)
    }

    /// Frees the newer nodes, so that the next ones reuse memory that is in the cache.
    pub fn forget_since(&mut self, (nodes, lists): (usize, usize)) {
        self.nodes.truncate(nodes);
        self.lists.truncate(lists);
    }

    #[inline(always)]
    pub fn node(&self, id: NodeId) -> Node {
        assert!((id.0 as usize) < self.nodes.len, "it has been forgotten");
        self.nodes.items[id.0 as usize]
    }

    #[inline(always)]
    pub fn item(&self, list: Nodes, index: u32) -> NodeId {
        self.lists[(list.start + index) as usize]
    }

    pub fn items(&self, list: Nodes) -> &[NodeId] {
        &self.lists.as_slice()[list.start as usize..(list.start + list.len) as usize]
    }

    /// An item of `Prototype::params`.
    pub fn param(&self, list: Nodes, index: u32) -> Param {
        match self.node(self.item(list, index)).kind {
            NodeKind::Param(index) => self.params[index as usize],
            _ => unreachable!("a parameter list holds only parameters"),
        }
    }

    #[inline(always)]
    pub fn is(&self, kind: TokenKind) -> bool {
        self.at.token.kind as u8 == kind as u8
    }

    #[inline(always)]
    pub fn peek(&self, distance: usize) -> &Token {
        &self.tokens[self.at.position + distance]
    }

    #[inline(always)]
    pub fn failed(&self) -> bool {
        matches!(self.at, Cursor { failure: Some(_), .. })
    }

    #[inline(always)]
    pub fn advance(&mut self) {
        if self.at.position < self.end {
            self.step();
        }
    }

    /// As `advance`, from a token that is known not to be `End`.
    #[inline(always)]
    fn step(&mut self) {
        self.at.position += 1;
        self.at.token = self.tokens[self.at.position];
    }

    #[inline(always)]
    pub fn eat(&mut self, kind: TokenKind) -> bool {
        let found = self.is(kind);
        if found {
            self.step();
        }
        found
    }

    #[inline(always)]
    pub fn eat_word(&mut self, word: Name) -> bool {
        let found = self.at.token.name.0 == word.0;
        if found {
            self.advance();
        }
        found
    }

    /// Goes to a token, and forgets any syntax error.
    pub fn seek(&mut self, position: usize) {
        let token = self.tokens[position];
        self.at = Cursor { token, position, failure: None, in_arguments: false, height: 0 };
    }

    /// Gives up on what is being parsed, as after a syntax error.
    pub fn abandon(&mut self) {
        let failure = self.at.failure.or(Some(self.at.position));
        self.seek(self.end);
        self.at.failure = failure;
    }

    #[inline(always)]
    fn push(&mut self, kind: NodeKind, loc: Loc) -> NodeId {
        let id = NodeId(self.nodes.len as u32);
        self.nodes.push_another(Node { kind, loc });
        id
    }

    /// Makes a list of what has been pending since there were `mark` items.
    fn close_list(&mut self, mark: usize) -> Nodes {
        let len = (self.pending.len - mark) as u32;
        if len == 0 {
            return Nodes::EMPTY;
        }
        let start = self.lists.len as u32;
        self.lists.take_from(&mut self.pending, mark);
        Nodes { start, len }
    }
}

pub struct Parser<'h, H: Host>(pub &'h mut H);

impl<H: Host> Parser<'_, H> {
    #[inline(always)]
    fn s(&mut self) -> &mut Syntax {
        self.0.syntax()
    }

    #[inline(always)]
    pub fn expect(&mut self, kind: TokenKind) {
        if !self.s().eat(kind) {
            self.missing(kind);
        }
    }

    /// A name that is no keyword; empty after an error.
    pub fn identifier(&mut self) -> Name {
        let token = self.s().at.token;
        if !matches!(token.kind, TokenKind::Identifier) || names::is_reserved(token.name) {
            self.expected("a name");
            return Name::EMPTY;
        }
        self.s().advance();
        token.name
    }

    /// Enters brackets of any kind. Pass the result to `leave`.
    #[inline(always)]
    fn enter(&mut self, in_arguments: bool) -> bool {
        let syntax = self.s();
        let outer = syntax.at.in_arguments;
        syntax.at.in_arguments = in_arguments;
        syntax.nesting += 1;
        if syntax.nesting > limits::NESTING {
            self.past_limit("the nesting of an expression or type", limits::NESTING);
        }
        outer
    }

    #[inline(always)]
    fn leave(&mut self, outer: bool) {
        let syntax = self.s();
        syntax.at.in_arguments = outer;
        syntax.nesting -= 1;
    }

    /// Makes a node over the last expression and another one of height `other`.
    #[inline(always)]
    fn join(&mut self, kind: NodeKind, loc: Loc, other: usize) -> NodeId {
        let syntax = self.s();
        let height = if other > syntax.at.height { other } else { syntax.at.height };
        syntax.at.height = height + 1;
        if height > limits::CHAIN {
            self.past_limit("the length of a chain of operators", limits::CHAIN);
            return NodeId::ERROR;
        }
        syntax.push(kind, loc)
    }
}
