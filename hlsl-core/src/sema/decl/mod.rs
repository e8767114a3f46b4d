//! Declarations, wherever they stand: in the file, a namespace, a struct, a buffer or a function.

mod attribute;
mod body;
mod buffer;
mod enumeration;
mod function;
mod global;
mod namespace;
mod record;
mod redeclaration;
mod register;
mod specialized;
mod spelling;
mod variable;

pub use attribute::Target;
pub use function::{Body, Parameter, Signature};
pub use record::{Record, RecordState};

use super::flow::FirstUse;
use super::scope::{Entity, ScopeId, Want};
use super::table::Table;
use super::ty::Ty;
use super::{Frame, Sema, report};
use crate::base::hash::{FastMap, FastSet};
use crate::base::intern::Name;
use crate::base::pool::Pool;
use crate::base::source::Loc;
use crate::base::token::TokenKind;
use crate::hir::{ExprId, FunctionId, GlobalId};
use crate::syntax::Host;
use crate::syntax::ast::{Declarator, NodeId, NodeKind, Nodes, Specifiers};
use crate::syntax::names::{self, bit};
use crate::types::{Field, Type};

/// What sema knows of declarations beyond what the HIR holds, mostly by the same ids.
#[derive(Default)]
pub struct Declarations {
    pub locals: Vec<LocalInfo>,
    /// The initialiser of each global that is `const`.
    pub global_constants: Vec<Option<ExprId>>,
    pub functions: Vec<Signature>,
    pub parameters: Pool<Parameter>,
    /// From a function's name and a hash of its scope and parameters to one more than its id.
    signatures: Table,
    /// Where the functions are that have been reported to hide an intrinsic.
    pub hiding_intrinsics: FastSet<Loc>,
    /// Whether any struct has more than one base.
    pub has_multiple_bases: bool,
    pub has_spec_constants: bool,
    /// The static members that need a definition outside their struct, and have none so far.
    undefined_statics: Vec<GlobalId>,
    records: Vec<Option<Record>>,
    pub enum_scopes: Vec<ScopeId>,
    blocks: Vec<buffer::Block>,
    /// Kept from one attribute to the next, for its name and arguments.
    attribute_room: (String, Vec<NodeId>),
    /// The one of `blocks` that holds the loose globals.
    loose: Option<usize>,
    /// The integer that the latest bit-fields share, until it is full.
    open_word: Option<Field>,
    /// Methods whose bodies wait for the end of the outermost struct.
    waiting_methods: Vec<FunctionId>,
    /// Functions of templates that have been called.
    requested: Vec<FunctionId>,
    /// A hull shader, and the function that it names, which may be declared later.
    patch_functions: Vec<(FunctionId, ScopeId, Name, Loc)>,
    /// From a static member's declaration to its definition, which decides when it is initialised.
    defined_later: FastMap<GlobalId, GlobalId>,
}

#[derive(Clone, Copy)]
pub struct LocalInfo {
    pub is_const: bool,
    /// Its initialiser, if it is `const`.
    pub constant: Option<ExprId>,
    pub first_use: FirstUse,
    /// Whether anything but `+=` and its kin writes it.
    pub is_assigned: bool,
    /// Whether the head of a `for` declared it.
    pub is_of_loop: bool,
}

/// The types of effects and of ray-tracing subobjects, which describe state that no module holds.
const STATE_TYPES: &str = "BlendState DepthStencilState RasterizerState DepthStencilView \
    RenderTargetView VertexShader PixelShader GeometryShader HullShader DomainShader ComputeShader \
    vertexshader pixelshader texture Texture stateblock StateObjectConfig GlobalRootSignature \
    LocalRootSignature SubobjectToExportsAssociation RaytracingShaderConfig \
    RaytracingPipelineConfig RaytracingPipelineConfig1 TriangleHitGroup \
    ProceduralPrimitiveHitGroup";

impl Sema<'_, '_> {
    pub fn file(&mut self) {
        loop {
            self.declarations_to_brace();
            if self.stopped || !self.syntax.is(TokenKind::CloseBrace) {
                return self.redirect_static_members();
            }
            // Where the braces are balanced, it was recovery from an error that lost count.
            self.check_braces();
            if self.cx.reporter.error_count() == 0 {
                self.error(self.syntax.at.token.loc, "this `}` closes nothing");
            }
            self.syntax.advance();
        }
    }

    fn declarations_to_brace(&mut self) {
        while !matches!(self.syntax.at.token.kind, TokenKind::CloseBrace | TokenKind::End)
            && !self.stopped
        {
            let start = self.syntax.at.position;
            let first = self.scopes.mark();
            self.declaration(false);
            if self.syntax.failed() {
                self.scopes.spoil_last(first, false);
                self.syntax.recover(start);
            }
        }
    }

    /// From `{` to `}`.
    pub fn braced_declarations(&mut self, frame: Frame) {
        let open = self.syntax.at.token.loc;
        self.parser().expect(TokenKind::OpenBrace);
        self.nest();
        self.within(frame, Self::declarations_to_brace);
        self.nesting -= 1;
        self.parser().close_brace(open);
    }

    /// `in_template` is for what follows `template<…>`, once its parameters are bound.
    pub fn declaration(&mut self, in_template: bool) {
        let attributes = self.parser().attributes();
        if !self.special_declaration() {
            self.typed_declaration(attributes, in_template);
        }
    }

    #[inline(always)]
    pub fn declaration_after(&mut self, attributes: Nodes) {
        if !self.special_declaration() {
            self.typed_declaration(attributes, false);
        }
    }

    /// Checks the next declaration if it starts with no type.
    fn special_declaration(&mut self) -> bool {
        let token = self.syntax.at.token;
        let next = self.syntax.peek(1).kind;
        let at_top = matches!(self.frame, Frame { function: None, record: None, .. });
        match (token.name, next) {
            _ if matches!(token.kind, TokenKind::Semicolon) => self.syntax.advance(),
            (names::NAMESPACE, _) if at_top => self.namespace(),
            (names::USING, _) => self.using(),
            (names::TEMPLATE, _) if self.frame.function.is_none() => self.template(),
            (names::OPERATOR, _) if self.frame.record.is_some() => self.conversion_operator(),
            (names::C_STATIC_ASSERT | names::STATIC_ASSERT, TokenKind::OpenParen) => {
                self.static_assert(token.loc);
            }
            (names::PUBLIC | names::PRIVATE | names::PROTECTED, TokenKind::Colon) => {
                self.syntax.advance();
                self.syntax.advance();
            }
            (
                names::TECHNIQUE
                | names::CAPITAL_TECHNIQUE
                | names::TECHNIQUE10
                | names::TECHNIQUE11,
                _,
            ) if at_top && matches!(self.lookup(token.name, Want::Type), Entity::None) => {
                self.warn(report::EFFECT_SYNTAX, token.loc, "an effect's technique is ignored");
                self.parser().skip_technique();
            }
            _ => return false,
        }
        true
    }

    pub fn typed_declaration(&mut self, attributes: Nodes, in_template: bool) {
        let specifiers = self.parser().specifiers(attributes);
        let Some(base) = self.base_type(&specifiers) else { return };
        if self.syntax.eat(TokenKind::Semicolon) {
            self.warn(
                report::MISSING_DECLARATION,
                specifiers.loc,
                "this declares nothing, since it has no name",
            );
            return;
        }
        loop {
            let is_padding = self.syntax.is(TokenKind::Colon) && self.frame.record.is_some();
            let declarator = self.parser().declarator(in_template, is_padding);
            if specifiers.modifiers & bit(names::TYPEDEF) != 0 {
                self.typedef(&specifiers, base, &declarator);
            } else if !self.syntax.is(TokenKind::OpenParen)
                || self.frame.function.is_some() && !self.parser().at_parameters()
            {
                self.variable(&specifiers, base, &declarator);
            } else {
                let prototype = self.parser().prototype(specifiers, declarator);
                if self.function(&prototype, base, in_template) {
                    return;
                }
            }
            if !self.syntax.eat(TokenKind::Comma) {
                return self.parser().semicolon();
            }
        }
    }

    /// The type that the declarators share. `None` if the declaration has ended.
    pub fn base_type(&mut self, specifiers: &Specifiers) -> Option<Ty> {
        let node = self.syntax.node(specifiers.ty);
        let ty = match node.kind {
            NodeKind::Definition => self.definition(specifiers)?,
            NodeKind::Name(name) => match self.lookup(name, Want::Type) {
                Entity::Type(ty) if ty.id.is_numeric() => ty,
                Entity::None if name == names::AUTO => Ty::ERROR,
                Entity::None if self.skip_state_object(name, node.loc) => return None,
                Entity::Type(ty) if Some(ty.id) == self.frame.record => {
                    if self.syntax.is(TokenKind::OpenParen) {
                        self.parser().fail(node.loc, "HLSL has no constructors".to_owned());
                    }
                    ty
                }
                _ => self.shared_type(specifiers),
            },
            _ => self.shared_type(specifiers),
        };
        Some(self.modify(ty, specifiers.modifiers, specifiers.loc))
    }

    fn shared_type(&mut self, specifiers: &Specifiers) -> Ty {
        match specifiers.modifiers & bit(names::TYPEDEF) {
            0 => self.resolve_type(specifiers.ty),
            _ => self.name_type(specifiers.ty),
        }
    }

    fn definition(&mut self, specifiers: &Specifiers) -> Option<Ty> {
        if matches!(self.syntax.at.token.name, names::CBUFFER | names::TBUFFER) {
            self.buffer(specifiers);
            return None;
        }
        let head = self.parser().head();
        if !matches!(
            self.syntax.at.token.kind,
            TokenKind::OpenBrace | TokenKind::Colon | TokenKind::Semicolon
        ) {
            self.parser().expect(TokenKind::OpenBrace);
        }
        let ty = match head.keyword {
            names::ENUM => self.enumeration(&head),
            _ => self.record_definition(&head),
        };
        // With its semicolon missing, the next declaration would pass for a declarator.
        let next = self.syntax.peek(1).kind;
        let is_declarator = self.syntax.is(TokenKind::Identifier)
            && !names::is_reserved(self.syntax.at.token.name)
            && !matches!(next, TokenKind::Identifier | TokenKind::Less);
        self.annotate(
            [head.declarator.suffixes, Nodes::EMPTY],
            0,
            head.declarator.loc,
            Target::Type,
        );
        if !is_declarator {
            if specifiers.attributes.len != 0 {
                let loc = self.syntax.node(self.syntax.item(specifiers.attributes, 0)).loc;
                self.warn(
                    report::IGNORED_ATTRIBUTE,
                    loc,
                    "this attribute is ignored, since no variable is declared here",
                );
            }
            self.parser().semicolon();
            return None;
        }
        if head.declarator.name == Name::EMPTY {
            self.name_anonymous(ty, specifiers.modifiers & bit(names::TYPEDEF) != 0);
        }
        Some(ty)
    }

    /// Names a type after the declarator that follows it, for messages and generated code.
    fn name_anonymous(&mut self, ty: Ty, is_typedef: bool) {
        let text = self.text(self.syntax.at.token.name);
        let name = self.intern(&format!("{text}{}", if is_typedef { "" } else { "_type" }));
        let name = self.qualify(self.frame.scope, name);
        match self.cx.types.get(ty.id) {
            Type::Struct(id) => self.cx.types.rename_struct(id, name),
            Type::Enum(id) if is_typedef => self.cx.types.enumeration_mut(id).name = name,
            _ => {}
        }
    }

    fn skip_state_object(&mut self, name: Name, loc: Loc) -> bool {
        let text = self.text(name);
        if self.frame.function.is_some() || !STATE_TYPES.split(' ').any(|known| known == text) {
            return false;
        }
        self.warn(report::EFFECT_SYNTAX, loc, format!("a `{text}` is no part of a SPIR-V module"));
        self.parser().declarator(false, false);
        self.parser().skip_declaration();
        true
    }

    fn typedef(&mut self, specifiers: &Specifiers, base: Ty, declarator: &Declarator) {
        let ty = self.with_dimensions(base, declarator.dimensions);
        self.alias(
            declarator.name,
            declarator.loc,
            ty,
            [specifiers.attributes, declarator.suffixes],
        );
    }

    pub fn alias(&mut self, name: Name, loc: Loc, ty: Ty, attributes: [Nodes; 2]) {
        let ty = self.aliased(ty, attributes, loc);
        self.declare(name, Entity::Type(ty), loc);
    }

    pub fn aliased(&mut self, ty: Ty, attributes: [Nodes; 2], loc: Loc) -> Ty {
        let annotations = self.annotate(attributes, 0, loc, Target::Type).annotations;
        let ty = self.with_requirements(ty, &annotations.attributes);
        self.with_packing(ty)
    }

    fn static_assert(&mut self, loc: Loc) {
        let arguments = self.parser().static_assert();
        let (condition, message) = match *self.syntax.items(arguments) {
            [condition] => (condition, None),
            [condition, message] => (condition, Some(self.syntax.node(message).kind)),
            _ => return self.refuse(loc, "`static_assert` takes a condition and a message"),
        };
        if self.integer_constant(condition, "the condition of `static_assert`") == Some(0) {
            let message = match message {
                Some(NodeKind::String(text)) => format!(": {}", self.text(text).escape_debug()),
                _ => String::new(),
            };
            self.error(loc, format!("static assertion failed{message}"));
        }
    }
}
