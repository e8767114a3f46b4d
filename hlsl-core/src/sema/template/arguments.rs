//! Template arguments: evaluating them, filling in defaults and binding them to parameters.

use super::{Argument, Subject, TemplateId};
use crate::base::intern::Name;
use crate::base::lists::CollectVec;
use crate::base::source::Loc;
use crate::builtins::TypeName;
use crate::sema::scope::{Entity, ScopeId, Want};
use crate::sema::ty::Ty;
use crate::sema::{Frame, Sema};
use crate::syntax::Meaning;
use crate::syntax::ast::{NodeId, NodeKind, Nodes, TemplateParam, TemplateParamKind};
use crate::types::{ObjectKind, eval};

impl Sema<'_, '_> {
    /// An argument of whichever kind it is, whatever its parameter. `Texture2D` and `vector` are
    /// types here, with their default arguments.
    pub fn loose_argument(&mut self, node: NodeId) -> Option<Argument> {
        match self.open_argument(node)? {
            Argument::Builtin(
                generic @ (TypeName::Vector
                | TypeName::Matrix
                | TypeName::Object(ObjectKind::Image(_))),
            ) => self.with_defaults(generic, self.syntax.node(node).loc).map(Argument::Type),
            argument => Some(argument),
        }
    }

    fn with_defaults(&mut self, generic: TypeName, loc: Loc) -> Option<Ty> {
        Some(self.generic_type(generic, Nodes::EMPTY, loc)).filter(|ty| !ty.is_error())
    }

    /// For `bind`, which knows whether a built-in template stands for itself or for a type.
    pub fn open_arguments(&mut self, nodes: Nodes) -> Option<Vec<Argument>> {
        self.arguments_by(nodes, Self::open_argument)
    }

    fn arguments_by(
        &mut self,
        nodes: Nodes,
        read: fn(&mut Self, NodeId) -> Option<Argument>,
    ) -> Option<Vec<Argument>> {
        let mut all = Vec::with_capacity(nodes.len as usize);
        for index in 0..nodes.len {
            all.push(read(self, self.syntax.item(nodes, index))?);
        }
        Some(all)
    }

    fn open_argument(&mut self, node: NodeId) -> Option<Argument> {
        let is_path = matches!(
            self.syntax.node(node).kind,
            NodeKind::Name(_) | NodeKind::Scoped(..) | NodeKind::Template(..)
        );
        let ty = if is_path && !matches!(self.meaning_of(node), Meaning::Value | Meaning::Callable)
        {
            let found = self.find_path(node, Want::Any);
            match found.entity {
                Entity::TypeTemplate(id) if found.arguments.is_none() => {
                    return Some(Argument::Template(id));
                }
                Entity::Generic(generic) if found.arguments.is_none() => {
                    return Some(Argument::Builtin(generic));
                }
                Entity::None => {
                    self.undeclared(&found, "name", Want::Any);
                    return None;
                }
                _ => self.type_named(&found),
            }
        } else if !is_path && self.is_type(node) {
            self.name_type(node)
        } else {
            return self.integer_constant(node, "a template argument").map(Argument::Value);
        };
        (!ty.is_error()).then_some(Argument::Type(ty))
    }

    pub fn loose_arguments(&mut self, nodes: Nodes) -> Option<Vec<Argument>> {
        self.arguments_by(nodes, Self::loose_argument)
    }

    /// A frame for the text of a template, in which its parameters are not bound yet.
    pub fn template_frame(&mut self, id: TemplateId, subject: Subject, loc: Loc) -> Frame {
        let outer = self.templates.get(id).scope;
        let horizon = self.templates.get(id).end;
        let scope = self.scopes.add_unnamed(outer);
        let instantiation = self.instantiation(subject, loc);
        Frame { lazy: true, horizon, instantiation, ..self.frame_in(scope) }
    }

    /// Runs `work` in another frame, as quietly as here, and keeps note of a failure.
    pub fn substituting<T>(&mut self, frame: Frame, work: impl FnOnce(&mut Self) -> T) -> T {
        let (result, quiet) = self.within(Frame { quiet: self.frame.quiet, ..frame }, |sema| {
            (work(sema), sema.frame.quiet)
        });
        self.frame.quiet = quiet;
        result
    }

    /// Binds a template's parameters in the scope of a `template_frame`, and returns all of its
    /// arguments. Those that are not given must have defaults.
    pub fn bind(
        &mut self,
        id: TemplateId,
        frame: Frame,
        given: &[Option<Argument>],
        loc: Loc,
    ) -> Option<Vec<Argument>> {
        let name = self.templates.get(id).name;
        let count = self.templates.get(id).params.len();
        if given.len() > count {
            let message =
                format!("`{}` takes at most {} template arguments", self.text(name), count);
            self.error(loc, message);
            return None;
        }
        let later = self.templates.definition(id);
        let mut all = Vec::new();
        for index in 0..count {
            let param = self.templates.get(id).params[index];
            let again = later.map(|later| self.templates.get(later).params[index]);
            let argument = match (given.get(index), param.default.or(again.and_then(|p| p.default)))
            {
                _ if self.stopped => return None,
                (Some(&Some(argument)), _) => argument,
                (_, Some(default)) => {
                    self.substituting(frame, |sema| sema.open_argument(default))?
                }
                (_, None) => {
                    let message = format!("`{}` needs more template arguments", self.text(name));
                    self.error(loc, message);
                    return None;
                }
            };
            let (argument, entity) = self.accept(&param, argument, frame, loc)?;
            self.bind_name(frame.scope, param.name, entity);
            let params = &self.templates.get(id).params;
            if let Some(again) = again.filter(|again| params.iter().all(|p| p.name != again.name)) {
                self.bind_name(frame.scope, again.name, entity);
            }
            all.push(argument);
        }
        Some(all)
    }

    fn bind_name(&mut self, scope: ScopeId, name: Name, entity: Entity) {
        if name != Name::EMPTY {
            self.scopes.bind(scope, name, entity, Loc::NONE, 0);
        }
    }

    /// An argument as its parameter holds it, and what the parameter's name then stands for.
    fn accept(
        &mut self,
        param: &TemplateParam,
        argument: Argument,
        frame: Frame,
        loc: Loc,
    ) -> Option<(Argument, Entity)> {
        let wanted = match (param.kind, argument) {
            (TemplateParamKind::Type, Argument::Type(ty)) => {
                return Some((argument, Entity::Type(ty)));
            }
            (TemplateParamKind::Template, Argument::Template(id)) => {
                return Some((argument, Entity::TypeTemplate(id)));
            }
            (TemplateParamKind::Template, Argument::Builtin(generic)) => {
                return Some((argument, Entity::Generic(generic)));
            }
            (TemplateParamKind::Type, Argument::Builtin(generic)) => {
                let ty = self.with_defaults(generic, loc)?;
                return Some((Argument::Type(ty), Entity::Type(ty)));
            }
            (TemplateParamKind::Value(ty), Argument::Value(value)) => {
                let ty = self.substituting(frame, |sema| sema.resolve_type(ty));
                let Some(scalar) = self.scalar_of(ty.id).filter(|scalar| !scalar.is_float()) else {
                    if !ty.is_error() {
                        self.error(
                            loc,
                            "a template's value parameter must be an integer, `bool` or enum",
                        );
                    }
                    return None;
                };
                let bits = eval::from_i64(scalar, value);
                return Some((
                    Argument::Value(eval::to_i64(scalar, bits)),
                    Entity::Constant(ty.id, bits),
                ));
            }
            (TemplateParamKind::Type, _) => "a type",
            (TemplateParamKind::Value(_), _) => "a value",
            (TemplateParamKind::Template, _) => "a template",
        };
        self.error(
            loc,
            format!("the template parameter `{}` takes {wanted}", self.text(param.name)),
        );
        None
    }
}

pub fn all_given(arguments: &[Argument]) -> Vec<Option<Argument>> {
    arguments.iter().copied().map(Some).collect_vec()
}
