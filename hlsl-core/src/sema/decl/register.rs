//! `register(…)` and `packoffset(…)`.

use super::attribute::{Decorations, Use};
use super::spelling::STAGES;
use crate::hir::Attribute;
use crate::sema::Sema;
use crate::syntax::ast::{NodeId, NodeKind};

impl Sema<'_, '_> {
    /// `register([profile,] t3[offset] [, space1])`.
    pub fn register(&mut self, all: &mut Decorations, it: &Use) -> Option<Attribute> {
        self.arity(it, 1, usize::MAX)?;
        let mut slot = None;
        let mut space = None;
        for &argument in &it.arguments {
            let (name, offset) = match self.syntax.node(argument).kind {
                NodeKind::Index(name, offset) => (name, self.word_constant(offset)?),
                _ => (argument, 0),
            };
            let text = self.lower_case_name(name)?;
            let (word, number) =
                text.split_at(text.find(|c: char| c.is_ascii_digit()).unwrap_or(text.len()));
            match (word.as_bytes(), number.parse::<u32>().ok()) {
                (b"space", Some(number)) => space = Some(number),
                (&[class @ (b'b' | b't' | b's' | b'u' | b'c' | b'i')], number) => {
                    slot = Some((class, number.unwrap_or(0).saturating_add(offset)));
                }
                ([_, b's'] | [_, b's', b'_'], _) if self.is_target_profile(word) => {}
                ([_, b's'] | [_, b's', b'_'], _) => return None,
                _ => {
                    self.error(it.loc, format!("`{text}` is no register"))
                        .help("write one like `register(t0)` or `register(b1, space2)`");
                    return None;
                }
            }
        }
        if let Some((b'c' | b'i', number)) = slot {
            all.register_offset = Some(number.saturating_mul(16));
        }
        Some(Attribute::Register { slot, space })
    }

    fn is_target_profile(&self, profile: &str) -> bool {
        let letter = profile.as_bytes()[0];
        let stage = STAGES[..8].iter().find(|(name, _)| name.as_bytes()[0] == letter);
        let target = self.cx.options.entries.first().and_then(|entry| entry.stage);
        target.is_none() || stage.map(|(_, stage)| *stage) == target
    }

    fn lower_case_name(&mut self, node: NodeId) -> Option<String> {
        let node = self.syntax.node(node);
        match node.kind {
            NodeKind::Name(name) => return Some(self.text(name).to_ascii_lowercase()),
            NodeKind::Error => {}
            _ => self.refuse(node.loc, "expected a register"),
        }
        None
    }

    /// `packoffset(c3.y)`. The preprocessor gives `c3`, `.` and `y`.
    pub fn pack_offset(&mut self, it: &Use) -> Option<u32> {
        self.arity(it, 1, 1)?;
        let (register, lane) = match self.syntax.node(it.arguments[0]).kind {
            NodeKind::Member(register, lane) => (register, self.text(lane).to_owned()),
            _ => (it.arguments[0], "x".to_owned()),
        };
        let register = self.lower_case_name(register)?;
        let number = match register.strip_prefix('c') {
            Some("") => Some(0),
            digits => digits.and_then(|digits| digits.parse::<u16>().ok()),
        };
        let lane = "xyzwrgba".find(&lane).filter(|_| lane.len() == 1);
        let offset =
            number.zip(lane).map(|(number, lane)| number as u32 * 16 + lane as u32 % 4 * 4);
        if offset.is_none() {
            self.error(it.loc, "`packoffset` takes a constant register, like `c1` or `c1.y`");
        }
        offset
    }
}
