//! What the source says of a declaration: its `///` comment, and its type as HLSL spells it.

use crate::base::source::Loc;
use crate::context::Context;
use crate::model::About;

/// How far from a name its comment is sought, so that one long line of declarations takes linear time.
const REACH: usize = 16 << 10;

pub fn about(cx: &Context, loc: Loc, hlsl_type: String) -> About {
    let doc = cx.sources.locate(loc).map(|(inclusion, at)| {
        let text = &cx.sources.files[inclusion.file].text;
        let (before, after) = text.split_at_checked((at.0 - inclusion.start) as usize)?;
        let start =
            (before.len().saturating_sub(REACH)..).find(|&at| before.is_char_boundary(at))?;
        let end = (after.len().min(REACH)..).find(|&at| after.is_char_boundary(at))?;
        let before = &before[start..];
        let after = &after[..end];
        comment_above(before).or_else(|| comment_after(after))
    });
    About { doc: doc.flatten().unwrap_or_default(), hlsl_type, loc, place: None }
}

/// For a type, which a library knows by its place.
pub fn about_type(cx: &Context, loc: Loc) -> About {
    About { place: cx.sources.place(loc), ..about(cx, loc, String::new()) }
}

/// `before` ends at a declaration's name.
fn comment_above(before: &str) -> Option<String> {
    let mut lines = before.rsplit('\n').map(str::trim);
    // What follows a brace or another declaration does not start its line.
    if lines.next()?.rfind(['{', '}', ';']).is_some() {
        return None;
    }
    let is_prefix = |line: &&str| {
        (line.starts_with('[') && line.ends_with(']'))
            || (line.starts_with("template") && line.ends_with('>'))
    };
    let comments = lines.skip_while(is_prefix).take_while(|line| !line.starts_with("///<"));
    let mut text: Vec<&str> = comments.map_while(doc_line).collect();
    text.reverse();
    (!text.is_empty()).then(|| text.join("\n"))
}

/// `after` starts at a declaration's name: `x; ///< Text`.
fn comment_after(after: &str) -> Option<String> {
    let line = after.split('\n').next()?;
    let (declarator, rest) = line.split_once(';')?;
    doc_line(rest.trim()).filter(|_| !declarator.contains('{')).map(str::to_owned)
}

/// A row of slashes is a ruler, not a comment.
fn doc_line(line: &str) -> Option<&str> {
    let text = line.strip_prefix("///").filter(|text| !text.starts_with('/'))?;
    let text = text.strip_prefix('<').unwrap_or(text);
    Some(text.strip_prefix(' ').unwrap_or(text))
}
