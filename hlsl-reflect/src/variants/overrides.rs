//! Lets every variant take the same overrides: wgpu refuses one that its module does not declare.

use hlsl_core::reflection::SpecConstant;

use crate::instructions::{DECORATE, FUNCTION, ID_BOUND, walk};

const TYPE_VOID: u32 = 19;
const TYPE_BOOL: u32 = 20;
const TYPE_FUNCTION: u32 = 33;
const SPEC_CONSTANT_FALSE: u32 = 49;
const SPEC_ID: u32 = 1;

/// Declares those of `constants` that the module lacks. They are never read, and each is a `bool`,
/// which takes any value and needs no capability.
pub(super) fn declare_missing(words: &mut Vec<u32>, constants: &[SpecConstant]) {
    let mut missing: Vec<u32> = constants.iter().map(|constant| constant.id).collect();
    let (mut bool_type, mut types, mut functions) = (None, None, None);
    walk(words, &mut |opcode, operands, at| {
        match (opcode, operands) {
            (DECORATE, [_, SPEC_ID, id]) => missing.retain(|other| other != id),
            (TYPE_BOOL, &[id]) => bool_type = Some(id),
            (FUNCTION, _) => functions = functions.or(Some(at - 1)),
            _ => {}
        }
        types = types.or((TYPE_VOID..=TYPE_FUNCTION).contains(&opcode).then_some(at - 1));
    });
    let (Some(types), Some(functions)) = (types, functions) else { return };
    let mut new_id = || {
        words[ID_BOUND] += 1;
        words[ID_BOUND] - 1
    };
    let (mut decorations, mut declarations) = (Vec::new(), Vec::new());
    for spec_id in missing {
        let bool_type = *bool_type.get_or_insert_with(|| {
            declarations.extend([2 << 16 | TYPE_BOOL, new_id()]);
            declarations[1]
        });
        let id = new_id();
        decorations.extend([4 << 16 | DECORATE, id, SPEC_ID, spec_id]);
        declarations.extend([3 << 16 | SPEC_CONSTANT_FALSE, bool_type, id]);
    }
    words.splice(functions..functions, declarations);
    words.splice(types..types, decorations);
}
