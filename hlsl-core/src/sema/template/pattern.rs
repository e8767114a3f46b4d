//! Patterns: types and values that still hold template parameters, and how they are matched.

use super::{Argument, Kind, Subject, TemplateId};
use crate::base::intern::Name;
use crate::base::lists::CollectVec;
use crate::base::source::Loc;
use crate::builtins::TypeName;
use crate::sema::scope::{Entity, ScopeKind, Want};
use crate::sema::ty::{CONST, REFERENCE, Ty};
use crate::sema::{Frame, Sema};
use crate::syntax::ast::{NodeId, NodeKind, Nodes, Param};
use crate::types::{BufferKind, ObjectKind, Type, TypeId};

#[derive(Clone, PartialEq, Debug)]
pub enum Pattern {
    Param(u32),
    Fixed(Argument),
    Apply(Head, Vec<Pattern>),
    /// It depends on parameters in a way that tells nothing about them, as `typename T::type` does.
    Opaque,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Head {
    Vector,
    Matrix,
    /// Of an element and a length.
    Array,
    Const,
    Object(ObjectKind),
    Record(TemplateId),
    /// A parameter that is itself a template.
    Param(u32),
}

impl Head {
    /// As the argument of a parameter that is itself a template, and is given `count` arguments.
    fn template(self, count: usize) -> Option<Argument> {
        use ObjectKind::*;
        let generic = match (self, count) {
            (Head::Record(id), _) => return Some(Argument::Template(id)),
            (Head::Vector, 2) => TypeName::Vector,
            (Head::Matrix, 3) => TypeName::Matrix,
            (
                Head::Object(
                    Sampler
                    | ComparisonSampler
                    | AccelerationStructure
                    | Buffer(BufferKind::ByteAddress, _),
                ),
                _,
            ) => return None,
            (Head::Object(kind), _) => TypeName::Object(kind),
            _ => return None,
        };
        Some(Argument::Builtin(generic))
    }
}

impl Pattern {
    /// Whether it holds a parameter that is not bound.
    pub fn is_open(&self, bound: &[Option<Pattern>]) -> bool {
        let is_open = |index: &u32| bound.get(*index as usize) == Some(&None);
        match self {
            Pattern::Param(index) => is_open(index),
            Pattern::Apply(Head::Param(index), _) if is_open(index) => true,
            Pattern::Apply(_, parts) => parts.iter().any(|part| part.is_open(bound)),
            Pattern::Fixed(_) | Pattern::Opaque => false,
        }
    }

    fn is_like(&self, other: &Pattern) -> bool {
        match (self, other) {
            (Pattern::Fixed(a), Pattern::Fixed(b)) => a.plain() == b.plain(),
            _ => self == other,
        }
    }

    fn size(&self) -> usize {
        match self {
            Pattern::Apply(_, parts) => 1 + parts.iter().map(Pattern::size).sum::<usize>(),
            _ => 1,
        }
    }
}

/// The arguments that matching has found.
pub fn deduced(bound: &[Option<Pattern>]) -> Vec<Option<Argument>> {
    let argument = |pattern: &Option<Pattern>| match pattern {
        Some(Pattern::Fixed(argument)) => Some(*argument),
        _ => None,
    };
    bound.iter().map(argument).collect_vec()
}

impl Sema<'_, '_> {
    /// Whether a node mentions a parameter of a template that is being declared.
    pub fn is_dependent(&mut self, node: NodeId) -> bool {
        self.templates.pattern_count() > 0
            && self.mentions(node, &|sema, name| {
                matches!(
                    sema.lookup(name, Want::Any),
                    Entity::TypePattern(_) | Entity::ValuePattern(_)
                )
            })
    }

    /// As `is_dependent`, within an instance, where the parameters stand for their arguments.
    pub fn names_a_parameter(&mut self, node: NodeId) -> bool {
        self.mentions(node, &|sema, name| {
            let mut around = sema.scopes.outwards(sema.frame.scope);
            let nearest =
                around.find(|&scope| sema.scopes.own(scope, name, Want::Any) != Entity::None);
            nearest.is_some_and(|scope| matches!(sema.scopes.kind(scope), ScopeKind::Other))
        })
    }

    fn mentions(&mut self, node: NodeId, is_wanted: &dyn Fn(&mut Self, Name) -> bool) -> bool {
        let mut first = Some(node);
        let mut open = Vec::new();
        while let Some(node) = first.take().or_else(|| open.pop()) {
            use NodeKind::*;
            let kind = self.syntax.node(node).kind;
            if let Name(name) | Template(name, _) | Elaborated(name) = kind
                && is_wanted(self, name)
            {
                return true;
            }
            match kind {
                Template(_, list) | Braces(list) => open.extend(self.syntax.items(list)),
                Call(callee, list) => open.extend(self.syntax.items(list).iter().chain([&callee])),
                Scoped(scope, last) | MemberPath(scope, last) => {
                    open.push(scope);
                    if let Template(_, list) = self.syntax.node(last).kind {
                        open.extend(self.syntax.items(list));
                    }
                }
                Modified(inner, _)
                | Decltype(inner)
                | Prefix(_, inner)
                | Postfix(_, inner)
                | Member(inner, _)
                | SizeOf(inner) => open.push(inner),
                Binary(_, a, b) | Assign(_, a, b) | Cast(a, b) | Index(a, b) => open.extend([a, b]),
                Conditional(a, b, c) => open.extend([a, b, c]),
                _ => {}
            }
        }
        false
    }

    pub fn patterns_of(&mut self, nodes: Nodes) -> Vec<Pattern> {
        (0..nodes.len).map(|index| self.pattern(self.syntax.item(nodes, index))).collect_vec()
    }

    pub fn pattern(&mut self, id: NodeId) -> Pattern {
        let node = self.syntax.node(id);
        if let NodeKind::Missing = node.kind {
            return Pattern::Fixed(Argument::Value(0));
        }
        if !self.is_dependent(id) {
            return self.loose_argument(id).map_or(Pattern::Opaque, Pattern::Fixed);
        }
        match node.kind {
            NodeKind::Modified(inner, modifiers) if modifiers & CONST != 0 => {
                Pattern::Apply(Head::Const, vec![self.pattern(inner)])
            }
            NodeKind::Modified(inner, _) => self.pattern(inner),
            NodeKind::Index(..) if self.is_type(id) => {
                let mut element = id;
                let mut lengths = Vec::new();
                while let NodeKind::Index(inner, length) = self.syntax.node(element).kind {
                    lengths.push(length);
                    element = inner;
                }
                let element = self.pattern(element);
                self.array_pattern(element, lengths)
            }
            NodeKind::Scoped(scope, _) if self.is_dependent(scope) => Pattern::Opaque,
            NodeKind::Name(_) | NodeKind::Template(..) | NodeKind::Scoped(..) => {
                self.path_pattern(id)
            }
            _ => Pattern::Opaque,
        }
    }

    /// The innermost length comes first.
    fn array_pattern(&mut self, element: Pattern, lengths: Vec<NodeId>) -> Pattern {
        let wrap =
            |element, length| Pattern::Apply(Head::Array, vec![element, self.pattern(length)]);
        lengths.into_iter().take(crate::base::limits::NESTING).fold(element, wrap)
    }

    pub fn parameter_pattern(&mut self, param: &Param) -> Pattern {
        let lengths =
            self.syntax.items(param.declarator.dimensions).iter().rev().copied().collect_vec();
        if !self.is_dependent(param.specifiers.ty) && !lengths.iter().any(|&l| self.is_dependent(l))
        {
            return Pattern::Fixed(Argument::Type(Ty::new(self.parameter_type(param).id)));
        }
        let element = self.pattern(param.specifiers.ty);
        self.array_pattern(element, lengths)
    }

    fn path_pattern(&mut self, id: NodeId) -> Pattern {
        let found = self.find_path(id, Want::Any);
        let mut parts = found.arguments.map_or(Vec::new(), |nodes| self.patterns_of(nodes));
        let head = match found.entity {
            Entity::TypePattern(index) | Entity::ValuePattern(index) => {
                match (self.templates.pattern(index), found.arguments) {
                    (pattern, None) => return pattern,
                    (Pattern::Param(index), Some(_)) => Head::Param(index),
                    _ => return Pattern::Opaque,
                }
            }
            Entity::Generic(TypeName::Object(kind)) => Head::Object(kind),
            Entity::Generic(generic) => {
                let is_matrix = generic == TypeName::Matrix;
                parts.resize(2 + is_matrix as usize, Pattern::Fixed(Argument::Value(4)));
                if is_matrix { Head::Matrix } else { Head::Vector }
            }
            Entity::TypeTemplate(template) => match self.templates.get(template).kind {
                Kind::Alias(ty, _) => return self.alias_pattern(template, ty, parts, found.loc),
                _ => Head::Record(template),
            },
            Entity::Type(ty) => match self.templates.origin(ty.id) {
                Some((template, _)) => Head::Record(template),
                None => return Pattern::Opaque,
            },
            Entity::None => {
                self.undeclared(&found, "template", Want::Type);
                return Pattern::Opaque;
            }
            _ => return Pattern::Opaque,
        };
        Pattern::Apply(head, parts)
    }

    /// The pattern of what an alias stands for.
    fn alias_pattern(
        &mut self,
        id: TemplateId,
        ty: NodeId,
        parts: Vec<Pattern>,
        loc: Loc,
    ) -> Pattern {
        let frame = self.template_frame(id, Subject::Unnamed, loc);
        let params = self.templates.get(id).params.clone();
        self.count_instance(loc);
        if self.stopped
            || parts.iter().map(Pattern::size).sum::<usize>() > crate::base::limits::NESTING
        {
            return Pattern::Opaque;
        }
        self.within(Frame { quiet: Some(false), ..frame }, |sema| {
            let mut parts = parts.into_iter();
            for param in params.iter() {
                let part = parts.next().or_else(|| param.default.map(|node| sema.pattern(node)));
                sema.bind_pattern(param, part.unwrap_or(Pattern::Opaque), loc);
            }
            sema.pattern(ty)
        })
    }

    /// Whether `actual` can be what `pattern` stands for. Binds the pattern's parameters.
    pub fn unify(
        &mut self,
        pattern: &Pattern,
        actual: &Pattern,
        bound: &mut [Option<Pattern>],
    ) -> bool {
        let (head, parts) = match pattern {
            Pattern::Opaque => return true,
            Pattern::Fixed(_) => return pattern.is_like(actual),
            Pattern::Param(index) => {
                let slot = bound.get_mut(*index as usize);
                return slot.is_some_and(|slot| {
                    slot.get_or_insert_with(|| actual.clone()).is_like(actual)
                });
            }
            Pattern::Apply(head, parts) => (*head, parts),
        };
        let split = match actual {
            Pattern::Apply(head, parts) => Some((*head, parts.clone())),
            Pattern::Fixed(Argument::Type(ty)) => self.split(*ty, head),
            _ => None,
        };
        let Some((actual_head, actual_parts)) = split else { return false };
        let same_head = match (head, actual_head) {
            (Head::Param(index), _) if actual_head != head => {
                let template = actual_head.template(parts.len()).map(Pattern::Fixed);
                template
                    .is_some_and(|template| self.unify(&Pattern::Param(index), &template, bound))
            }
            _ => head == actual_head,
        };
        same_head
            && parts.iter().zip(&actual_parts).all(|(part, actual)| self.unify(part, actual, bound))
    }

    /// A type as a head and its parts. `wanted` picks among the ways to do that.
    fn split(&mut self, ty: Ty, wanted: Head) -> Option<(Head, Vec<Pattern>)> {
        let of = |id| Pattern::Fixed(Argument::Type(Ty::new(id)));
        let number = |count: u32| Pattern::Fixed(Argument::Value(count as i64));
        if ty.qualifiers & REFERENCE != 0 {
            return None;
        }
        if ty.is_const() {
            let plain = Ty { qualifiers: ty.qualifiers & !CONST, ..ty };
            return Some((Head::Const, vec![Pattern::Fixed(Argument::Type(plain))]));
        }
        Some(match self.cx.types.get(ty.id) {
            Type::Vector(scalar, count) => {
                (Head::Vector, vec![of(TypeId::scalar(scalar)), number(count)])
            }
            Type::Matrix(scalar, rows, columns) => {
                (Head::Matrix, vec![of(TypeId::scalar(scalar)), number(rows), number(columns)])
            }
            Type::Array(element, length) => (Head::Array, vec![of(element), number(length)]),
            Type::Object(object) => {
                let element = self.with_order(object.element, object.row_major);
                let mut parts = vec![Pattern::Fixed(Argument::Type(element)), number(object.count)];
                parts.drain(..(object.kind == ObjectKind::RayQuery) as usize);
                (Head::Object(object.kind), parts)
            }
            _ => match self.templates.origin(ty.id) {
                Some((id, arguments))
                    if matches!(wanted, Head::Param(_)) || wanted == Head::Record(id) =>
                {
                    (Head::Record(id), arguments.iter().copied().map(Pattern::Fixed).collect_vec())
                }
                _ => {
                    let base = self.cx.types.fields(ty.id).first().filter(|field| field.is_base)?;
                    return self.split(Ty::new(base.ty), wanted);
                }
            },
        })
    }

    /// Whether `other` accepts all that `one` does, and not the other way round.
    pub fn is_more_specialized(&mut self, one: TemplateId, other: TemplateId) -> bool {
        self.accepts(other, one) && !self.accepts(one, other)
    }

    fn accepts(&mut self, general: TemplateId, special: TemplateId) -> bool {
        let mut bound = vec![None; self.templates.get(general).params.len()];
        let patterns = self.templates.get(general).patterns.clone();
        let actuals = self.templates.get(special).patterns.clone();
        patterns.iter().zip(actuals.iter()).all(|(pattern, actual)| match (pattern, actual) {
            (Pattern::Opaque, _) => {
                *actual == Pattern::Opaque || matches!(actual, Pattern::Fixed(_))
            }
            _ => self.unify(pattern, actual, &mut bound),
        })
    }
}
