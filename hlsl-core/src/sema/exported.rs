//! Values that only the host is told of: the initialisers of uniforms, and macros that are numbers.

use super::Sema;
use crate::base::intern::Name;
use crate::base::lists::CollectVec;
use crate::base::source::Loc;
use crate::base::token::{Token, TokenKind};
use crate::context::Context;
use crate::hir::ExprId;
use crate::syntax::Syntax;
use crate::types::{Scalar, TypeId, eval};

impl Sema<'_, '_> {
    /// Returns whether the initialiser is a constant.
    pub fn record_initializer(&mut self, name: Name, loc: Loc, init: ExprId) -> bool {
        let value = self.evaluate(init);
        let bits =
            value.map(|value| value.elements().iter().map(|element| element.1).collect_vec());
        self.program.initializers.get_or_insert_with((name, loc), || bits).is_some()
    }
}

/// The type and bits of `tokens`, if they are a constant number that names no declaration. An
/// unsuffixed integer is unsigned unless it is negative, since most are sizes and indices.
pub fn number(cx: &mut Context, tokens: Vec<Token>) -> Option<(TypeId, u64)> {
    let reported = cx.reporter.reports.len();
    let errors = cx.reporter.error_count();
    let mut sema = Sema::new(cx, Syntax::new(tokens), Vec::new());
    // Nobody sees an error, so none is worth a suggestion.
    sema.frame.quiet = Some(false);
    let node = sema.parser().conditional();
    let is_whole = sema.syntax.is(TokenKind::End) && !sema.syntax.failed();
    let value = is_whole.then(|| sema.expr(node)).filter(|&it| sema.type_of(it).is_scalar());
    let element = value.and_then(|value| sema.scalar_constant(value));
    let is_sound = sema.frame.quiet == Some(false) && cx.reporter.error_count() == errors;
    cx.reporter.truncate(reported);
    let (from, bits) = element.filter(|_| is_sound)?;
    let to = match from {
        Scalar::LiteralFloat => Scalar::F32,
        Scalar::LiteralInt => match bits as i64 {
            0..=0xFFFF_FFFF => Scalar::U32,
            -0x8000_0000..0 => Scalar::I32,
            0x1_0000_0000.. => Scalar::U64,
            _ => Scalar::I64,
        },
        other => other,
    };
    Some((TypeId::scalar(to), eval::convert(from, to, bits)))
}
