//! What the source says of a declaration: its `///` comment, and its type as HLSL spells it.

use crate::base::source::Loc;
use crate::context::Context;
use crate::model::About;

/// How far from a name its comment is sought, so that one long line of declarations takes linear time.
const REACH: usize = 16 << 10;

pub fn about(cx: &Context, loc: Loc, hlsl_type: String) -> About {
    About { doc: comment(cx, loc).unwrap_or_default(), hlsl_type, loc, place: None }
}

fn comment(cx: &Context, loc: Loc) -> Option<String> {
    let (inclusion, at) = cx.sources.locate(loc)?;
    let file = &cx.sources.files[inclusion.file];
    if !file.has_doc_comments {
        return None;
    }
    let (before, after) = file.text.split_at_checked((at.0 - inclusion.start) as usize)?;
    let mut start = before.len().saturating_sub(REACH);
    while !before.is_char_boundary(start) {
        start += 1;
    }
    let mut end = after.len().min(REACH);
    while !after.is_char_boundary(end) {
        end += 1;
    }
    comment_above(&before[start..]).or_else(|| comment_after(&after[..end]))
}

/// For a type, which a library knows by its place.
pub fn about_type(cx: &Context, loc: Loc) -> About {
    About { place: cx.sources.place(loc), ..about(cx, loc, String::new()) }
}

/// `before` ends at a declaration's name.
fn comment_above(before: &str) -> Option<String> {
    let bytes = before.as_bytes();
    let mut start = bytes.len();
    while start > 0 && bytes[start - 1] != b'\n' {
        start -= 1;
        // What follows a brace or another declaration does not start its line.
        if matches!(bytes[start], b'{' | b'}' | b';') {
            return None;
        }
    }
    let above = &before[..start.checked_sub(1)?];
    let lines = above.rsplit('\n').map(str::trim);
    let is_prefix = |line: &&str| {
        (line.starts_with('[') && line.ends_with(']'))
            || (line.starts_with("template") && line.ends_with('>'))
    };
    let comments = lines.skip_while(is_prefix).take_while(|line| !line.starts_with("///<"));
    let mut comments = comments.map_while(doc_line);
    let mut text = vec![comments.next()?];
    text.extend(comments);
    text.reverse();
    Some(text.join("\n"))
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
