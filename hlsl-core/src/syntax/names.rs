//! The names whose ids are known at compile time.
//!
//! Order matters: the reserved words form one run, and the modifiers another that overlaps it, so
//! each is told by a comparison and a modifier's bit is its distance from the first.

use crate::base::intern::{Known, Name};

/// A word that means nothing to the compiler, though it must be told, has no constant.
macro_rules! known {
    ($($($constant:ident)? $text:literal)*) => {
        $($(pub const $constant: Name = position($text);)?)*
        /// `TEXTS[i]` is `Name(i)`.
        const TEXTS: &[&str] = &[$($text),*];
        pub static KNOWN: Known = Known::new(TEXTS);
    };
}

const fn position(text: &str) -> Name {
    let text = text.as_bytes();
    let mut index = 0;
    let mut same = 0;
    while same < text.len() || TEXTS[index].len() != text.len() {
        let known = TEXTS[index].as_bytes();
        if known.len() == text.len() && known[same] == text[same] {
            same += 1;
        } else {
            index = index + 1;
            same = 0;
        }
    }
    Name(index as u32)
}

known! {
    NONE ""
    // Reserved words.
    IF "if" ELSE "else" FOR "for" WHILE "while" DO "do" SWITCH "switch" CASE "case"
    DEFAULT "default" BREAK "break" CONTINUE "continue" RETURN "return" DISCARD "discard"
    TRUE "true" FALSE "false" THIS "this" SIZEOF "sizeof" NAMESPACE "namespace" USING "using"
    TEMPLATE "template" OPERATOR "operator" C_STATIC_ASSERT "_Static_assert"
    STRUCT "struct" CLASS "class" ENUM "enum" TYPENAME "typename"
    // Reserved modifiers.
    CONST "const" ROW_MAJOR "row_major" COLUMN_MAJOR "column_major" UNORM "unorm" SNORM "snorm"
    UNSIGNED "unsigned"  STATIC "static" "extern"
    UNIFORM "uniform" VOLATILE "volatile" "inline" GROUPSHARED "groupshared" IN "in"
    OUT "out" INOUT "inout" NOINTERPOLATION "nointerpolation" TYPEDEF "typedef"
    // Modifiers that are also ordinary names.
    PRECISE "precise" GLOBALLYCOHERENT "globallycoherent"
    EXPORT "export" "shared" LINEAR "linear" CENTROID "centroid"
    NOPERSPECTIVE "noperspective" SAMPLE "sample" "center" POINT "point" LINE "line"
    TRIANGLE "triangle" LINEADJ "lineadj" TRIANGLEADJ "triangleadj" VERTICES "vertices"
    INDICES "indices" PRIMITIVES "primitives" PAYLOAD "payload" "signed"
    CONSTEXPR "constexpr" REORDERCOHERENT "reordercoherent"
    // Names that mean something in some places.
    CBUFFER "cbuffer" TBUFFER "tbuffer" INTERFACE "interface" STATIC_ASSERT "static_assert"
    LAYOUT "layout" SAMPLER_STATE "sampler_state"
    TECHNIQUE "technique" CAPITAL_TECHNIQUE "Technique" TECHNIQUE10 "technique10" TECHNIQUE11 "technique11" PUBLIC "public"
    PRIVATE "private" PROTECTED "protected" STATIC_CAST "static_cast"
    C_DECLTYPE "__decltype" DECLTYPE "decltype"
    AUTO "auto" VOID "void" INT "int" VK "vk" MIPS "mips" GET "Get" LENGTH "Length"
    LOAD "Load" STORE "Store" ROOT_SIGNATURE "RootSignature"
}

/// Whether a token with this spelling can be nothing but a keyword.
#[inline(always)]
pub const fn is_reserved(name: Name) -> bool {
    name.0 > NONE.0 && name.0 <= TYPEDEF.0
}

#[inline(always)]
pub const fn is_modifier(name: Name) -> bool {
    name.0 >= CONST.0 && name.0 <= REORDERCOHERENT.0
}

#[inline(always)]
pub const fn starts_statement(name: Name) -> bool {
    name.0 >= IF.0 && name.0 <= DISCARD.0
}

/// Whether this is a keyword that only a type or declaration starts with.
#[inline(always)]
pub const fn starts_type(name: Name) -> bool {
    name.0 >= STRUCT.0 && name.0 <= TYPEDEF.0
}

/// A modifier's bit in a set of them. Those that belong to a type have the low 32.
#[inline(always)]
pub const fn bit(modifier: Name) -> u64 {
    1 << (modifier.0 - CONST.0)
}

/// The first modifier of a set that is not empty.
pub const fn first_modifier(modifiers: u64) -> Name {
    Name(CONST.0 + modifiers.trailing_zeros())
}
