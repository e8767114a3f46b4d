//! How many channels a write to an image gives.

use super::Specializer;
use crate::ir::{ImageOp, Value};
use crate::model::FormatInfo;
use crate::target::Rewrite;

impl Specializer<'_, '_> {
    /// Lowering pads every texel to four channels, since it cannot know the image's format. Each
    /// costs the driver a register, so those go that neither the format nor the element has.
    pub(super) fn trim_texel(&mut self, write: ImageOp, args: &mut [Value]) {
        let mut access = write.access(args);
        let (Some(texel), Some(image)) = (access.texel, self.b.module.resource_of(access.image))
        else {
            return;
        };
        let channels = FormatInfo::of(self.b.module[image].format).channels;
        if channels == 0 || self.b.cx.target.rewrites(Rewrite::WholeTexels) {
            return;
        }
        let types = &self.b.cx.types;
        let Some(object) = types.as_object(self.b.ty(access.image)) else { return };
        let given = types.scalar_count(object.element) as u32;
        access.texel = Some(self.b.truncate(texel, channels.max(given).min(4)));
        args.copy_from_slice(&access.pack(write.kind, write.sparse).1);
    }
}
