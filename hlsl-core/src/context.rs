//! The state that one compilation's phases share.

use crate::base::intern::Interner;
use crate::base::options::Options;
use crate::base::report::Reporter;
use crate::base::source::SourceMap;
use crate::types::{TypeId, Types};

pub struct Context<'a> {
    pub options: &'a Options,
    pub names: Interner,
    pub sources: SourceMap,
    pub types: Types,
    pub reporter: Reporter,
}

impl Context<'_> {
    pub fn type_name(&self, ty: TypeId) -> String {
        self.types.display(ty, &self.names)
    }
}
