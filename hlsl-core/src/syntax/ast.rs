//! The untyped tree. Types, paths and expressions are all nodes, since the parser often cannot
//! tell them apart and need not.

use crate::base::intern::Name;
use crate::base::source::Loc;
use crate::base::token::TokenKind;

#[derive(Clone, Copy, Debug)]
pub struct NodeId(pub u32);

impl NodeId {
    /// Stands for whatever failed to parse.
    pub const ERROR: NodeId = NodeId(0);
}

/// A run of `Syntax::lists`.
#[derive(Clone, Copy, Debug)]
pub struct Nodes {
    pub start: u32,
    pub len: u32,
}

impl Nodes {
    pub const EMPTY: Nodes = Nodes { start: 0, len: 0 };
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub kind: NodeKind,
    pub loc: Loc,
}

#[derive(Clone, Copy, Debug)]
pub enum NodeKind {
    Error,
    /// What stands between the brackets of `T[]`.
    Missing,
    Number(Name),
    /// The text, with its escapes resolved.
    String(Name),
    Character(Name),
    Bool(bool),
    This,

    Name(Name),
    /// `name<arguments>`.
    Template(Name, Nodes),
    /// `scope::member`. The member is a `Name` or a `Template`.
    Scoped(NodeId, NodeId),
    /// The scope of `::member`.
    Root,
    /// A type with the low bits of its modifiers.
    Modified(NodeId, u32),
    Decltype(NodeId),
    /// `struct name`, which declares the struct if it is not known.
    Elaborated(Name),
    /// The cursor is at the keyword of a struct, enum or buffer that is being declared.
    Definition,

    Prefix(TokenKind, NodeId),
    Postfix(TokenKind, NodeId),
    /// Also `&&`, `||` and the comma.
    Binary(TokenKind, NodeId, NodeId),
    Assign(TokenKind, NodeId, NodeId),
    Conditional(NodeId, NodeId, NodeId),
    /// The type, then the operand.
    Cast(NodeId, NodeId),
    /// Also a constructor.
    Call(NodeId, Nodes),
    Member(NodeId, Name),
    /// `object.path`, where the path has a scope or template arguments.
    MemberPath(NodeId, NodeId),
    /// Also an array type.
    Index(NodeId, NodeId),
    SizeOf(NodeId),
    Braces(Nodes),

    /// `[name(…)]`, `[[namespace::name(…)]]`, `register(…)` or `packoffset(…)`, as an index for
    /// `Syntax::attributes`. An item of `layout(…)` has the namespace `layout`.
    Attribute(u32),
    Semantic(Name),
    BitWidth(NodeId),
    /// An index for `Syntax::params`.
    Param(u32),
}

#[derive(Clone, Copy, Debug)]
pub struct Attribute {
    pub namespace: Name,
    pub name: Name,
    pub arguments: Nodes,
}

/// What a declaration starts with.
#[derive(Clone, Copy, Debug)]
pub struct Specifiers {
    pub attributes: Nodes,
    /// A set of `names::bit`.
    pub modifiers: u64,
    pub ty: NodeId,
    pub loc: Loc,
}

/// One name that a declaration declares, up to its initialiser or parameters.
#[derive(Clone, Copy, Debug)]
pub struct Declarator {
    /// Empty if there is none.
    pub name: Name,
    pub loc: Loc,
    /// The `A::B` of `A::B::name`.
    pub scope: Option<NodeId>,
    pub template_arguments: Option<Nodes>,
    pub dimensions: Nodes,
    /// Attributes, semantics and bit widths.
    pub suffixes: Nodes,
}

#[derive(Clone, Copy, Debug)]
pub struct Param {
    pub specifiers: Specifiers,
    pub declarator: Declarator,
    pub default: Option<NodeId>,
}

/// A function up to its body.
#[derive(Clone, Copy, Debug)]
pub struct Prototype {
    pub specifiers: Specifiers,
    pub declarator: Declarator,
    pub params: Nodes,
    pub is_const: bool,
    pub suffixes: Nodes,
}

/// A struct, class, interface or enum up to its bases or body.
#[derive(Clone, Copy, Debug)]
pub struct Head {
    pub keyword: Name,
    /// Whether it is an `enum class`.
    pub scoped: bool,
    pub declarator: Declarator,
}

#[derive(Clone, Copy, Debug)]
pub struct TemplateParam {
    pub name: Name,
    pub kind: TemplateParamKind,
    pub default: Option<NodeId>,
}

#[derive(Clone, Copy, Debug)]
pub enum TemplateParamKind {
    Type,
    /// With its type.
    Value(NodeId),
    Template,
}

#[derive(Clone, Copy, Debug)]
pub enum Using {
    Namespace(NodeId),
    Member(NodeId),
    Alias { name: Name, loc: Loc, attributes: Nodes, ty: NodeId },
}

/// A statement up to whatever in it may declare a name.
#[derive(Clone, Copy, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub attributes: Nodes,
    pub loc: Loc,
}

#[derive(Clone, Copy, Debug)]
pub enum StatementKind {
    Empty,
    Expr(NodeId),
    /// Nothing of it has been read but its attributes.
    Declaration,
    /// The cursor is at the brace.
    Block,
    /// For these five, only the keyword has been read.
    If,
    Switch,
    While,
    For,
    Do,
    /// `None` is `default`.
    Case(Option<NodeId>),
    Break,
    Continue,
    Discard,
    Return(Option<NodeId>),
}
