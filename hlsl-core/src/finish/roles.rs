//! Decides what each `sampler` or `sampler2D` is, by what live code does with it: a texture with its
//! own sampler if `tex2D` or its kin read it, and a sampler alone if it samples another texture.
//! One that is unused stays as it was declared.

use super::live::Live;
use crate::base::source::Loc;
use crate::context::Context;
use crate::ir::{Module, Op, Resource, ResourceId};
use crate::types::{Object, ObjectKind, TypeId};

/// A use of a resource as a sampler or as a combined image.
pub(super) struct Role {
    resource: ResourceId,
    /// The image's type; `None` for a sampler alone.
    image: Option<TypeId>,
    loc: Loc,
}

fn kind(cx: &Context, ty: TypeId) -> Option<ObjectKind> {
    cx.types.as_object(ty).map(|object| object.kind)
}

impl Role {
    fn kind(&self, cx: &Context) -> Option<ObjectKind> {
        self.image.map_or(Some(ObjectKind::Sampler), |ty| kind(cx, ty))
    }

    fn describe(&self, cx: &Context) -> String {
        match self.image {
            Some(ty) => format!("as a `{}` with a texture of its own", cx.type_name(ty)),
            None => "as the sampler of another texture".to_owned(),
        }
    }
}

pub(super) fn find(cx: &mut Context, module: &Module, live: &Live, roles: &mut Vec<Role>) {
    for &value in &live.uses {
        let Op::Image(_) = module.op(value) else { continue };
        let handle = module.unwrapped(module.arg(value, 0));
        let loc = module.inst(value).loc;
        let (used, image) = match (module.op(handle), module.args(handle)) {
            (Op::SampledImage, &[_, sampler]) => (sampler, None),
            (Op::SampledImage, _) => (handle, Some(module.ty(handle))),
            _ if kind(cx, module.ty(handle)) == Some(ObjectKind::Sampler) => {
                cx.reporter.error(loc, "the texture of a `sampler` can only be sampled");
                continue;
            }
            _ => continue,
        };
        let Some(resource) = module.resource_of(used) else { continue };
        if kind(cx, module[resource].ty) != Some(ObjectKind::ComparisonSampler) {
            roles.push(Role { resource, image, loc });
        }
    }
}

/// Runs once for all entry points, since those that declare one resource must agree on it.
pub(super) fn settle(cx: &mut Context, module: &mut Module, roles: &[Role]) {
    for role in roles {
        let Resource { name, ty: declared, loc, .. } = module[role.resource];
        if role.kind(cx) == kind(cx, declared) {
            continue;
        }
        let is_twin = |it: &Resource| it.name == name && it.ty == declared;
        let clashes = |it: &&Role| is_twin(&module[it.resource]) && it.kind(cx) != role.kind(cx);
        if let Some(other) = roles.iter().find(clashes) {
            let message = format!("`{}` is used {}", cx.names.text(name), role.describe(cx));
            let note = format!("and here {}", other.describe(cx));
            cx.reporter
                .error(role.loc, message)
                .note(other.loc, note)
                .note(loc, "declare one for each use");
            return;
        }
        let sampler = Object::new(ObjectKind::Sampler, TypeId::VOID);
        let ty = role.image.unwrap_or_else(|| cx.types.object(sampler));
        for resource in module.resources.iter_mut().filter(|it| is_twin(it)) {
            resource.ty = ty;
            resource.combined = role.image.is_some();
        }
    }
}
