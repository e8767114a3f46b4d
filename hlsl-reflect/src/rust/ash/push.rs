//! Push constant ranges that Vulkan accepts.
//!
//! A layout may name a stage in one range only, and a push must name exactly the stages of the
//! ranges that it touches. So blocks that share a stage or a byte get one range.

use std::ops::Range;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::stage_flags;
use crate::rust::Library;
use crate::rust::bindings::PushBlock;
use crate::rust::module::Module;
use crate::rust::repeats::Constant;
use crate::rust::tokens::number;

#[derive(Debug)]
pub(super) struct PushRange {
    stages: u32,
    bytes: Range<u32>,
}

impl PushRange {
    fn meets(&self, other: &Self) -> bool {
        let overlaps = self.bytes.start < other.bytes.end && other.bytes.start < self.bytes.end;
        overlaps || self.stages & other.stages != 0
    }

    fn of(block: &PushBlock) -> Option<Self> {
        let stages = stage_flags(&block.block.stages);
        let bytes = block.range.clone();
        (stages != 0 && !bytes.is_empty()).then_some(PushRange { stages, bytes })
    }
}

impl ToTokens for PushRange {
    fn to_tokens(&self, out: &mut TokenStream) {
        let stages = number(self.stages);
        let offset = number(self.bytes.start);
        let size = number(self.bytes.len());
        out.extend(quote!(vulkan::PushRange { stages: #stages, offset: #offset, size: #size }));
    }
}

/// A bound set outlasts a change of pipeline only if the ranges are the same. So every member
/// without a block of its own has those of the shared headers.
pub(super) fn ranges(library: &Library, module: &Module) -> Vec<PushRange> {
    let shared = &library.root().push_blocks;
    let is_shared = |own: &PushBlock| {
        let is_it = |it: &PushBlock| {
            it.block.name == own.block.name && it.block.contents == own.block.contents
        };
        shared.iter().any(is_it)
    };
    let has_only_shared = module.inherits_host && module.push_blocks.iter().all(is_shared);
    let blocks = if has_only_shared { shared } else { &module.push_blocks };

    let mut ranges: Vec<PushRange> = Vec::new();
    for mut range in blocks.iter().filter_map(PushRange::of) {
        while let Some(position) = ranges.iter().position(|other| other.meets(&range)) {
            let PushRange { stages, bytes } = ranges.remove(position);
            range.stages |= stages;
            range.bytes = bytes.start.min(range.bytes.start)..bytes.end.max(range.bytes.end);
        }
        ranges.push(range);
    }
    ranges
}

/// `ranges` are the module's.
pub(super) fn items(module: &Module, shader: &TokenStream, ranges: &[PushRange]) -> TokenStream {
    let mut items = TokenStream::new();
    let mut types: Vec<String> = Vec::new();
    for block in &module.push_blocks {
        let Some(mut pushed) = PushRange::of(block) else { continue };
        let Some(range) = ranges.iter().find(|range| range.meets(&pushed)) else { continue };
        pushed.stages = range.stages;
        // Two blocks of one type have the same bytes, and so the same range.
        let ty = block.contents.ty(module.paths(1));
        let replacement = block.contents.record().and_then(|it| module.names.replacement(it));
        let key = replacement.map_or(ty.clone(), |path| module.paths(1).user(path)).to_string();
        if !types.contains(&key) {
            types.push(key);
            items.extend(quote! {
                impl vulkan::Pushes<#ty> for #shader {
                    const RANGE: vulkan::PushRange = #pushed;
                }
            });
        }
    }
    items
}

pub(super) fn constant(library: &Library, module: &Module) -> Constant<'static> {
    let ranges = ranges(library, module);
    Constant::new(module.inherits_host.then(|| format!("{ranges:?}")), move |_| {
        let count = number(ranges.len());
        quote! {
            /// The push constant ranges of the pipeline layout. No two share a stage or a byte.
            pub const PUSH_CONSTANT_RANGES: [vk::PushConstantRange; #count] = [#(__push_range(#ranges)),*];
        }
    })
}
