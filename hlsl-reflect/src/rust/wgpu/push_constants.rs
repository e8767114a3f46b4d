//! The type that sets a shader's push constants: as immediates, or for WebGPU through a buffer.

use std::ops::Range;

use hlsl_core::Stage;
use proc_macro2::TokenStream;
use quote::quote;

use crate::lists::{Mapped, SortedMap};
use crate::rust::bindings::PushBlock;
use crate::rust::module::Module;
use crate::rust::tokens::number;

/// The uniform buffer that stands in for push constants.
pub(super) struct Buffer {
    pub set: u32,
    pub size: u32,
    pub label: String,
}

fn size(module: &Module) -> u32 {
    let mut size = 0;
    for block in &module.push_blocks {
        size = block.contents.size().max(size);
    }
    size
}

pub(super) fn buffer(module: &Module) -> Option<Buffer> {
    let set = module.push_blocks.first()?.block.slot?.set;
    let label = format!("{}, push constants", module.label());
    Some(Buffer { set, size: size(module).next_multiple_of(16), label })
}

pub(super) fn immediate_size(module: &Module) -> u32 {
    if buffer(module).is_some() { 0 } else { size(module) }
}

pub(super) fn items(module: &Module) -> Option<TokenStream> {
    let runtime = module.paths(1).runtime();
    let (ty, new) = match buffer(module) {
        Some(Buffer { set, size, label }) => {
            let [set, size] = [set, size].map(number);
            (quote!(__PushBuffer), quote!(__PushBuffer::new(device, queue, #label, #set, #size)))
        }
        None => (
            quote!(__Immediates),
            quote!({
                let _ = (device, queue);
                __Immediates
            }),
        ),
    };
    let blocks = distinct_blocks(module);
    let types: Vec<_> = blocks.mapped(|it| it.contents.ty(module.paths(1)));
    let ranges = blocks.mapped(|block| {
        let range = written(module, block);
        let (start, end) = (number(range.start), number(range.end));
        quote!(#start..#end)
    });

    let mut generics = None;
    let mut value = types.first()?.clone();
    let mut range = ranges[0].clone();
    let mut block_trait = None;
    if blocks.len() > 1 {
        generics = Some(quote!(<T: PushBlock>));
        value = quote!(T);
        range = quote!(T::BYTES);
        block_trait = Some(quote! {
            /// The types of the shader's blocks of push constants.
            #[diagnostic::on_unimplemented(message = "this shader has no push constants of the type `{Self}`")]
            pub trait PushBlock: #runtime::bytemuck::Pod {
                /// Those that setting it replaces.
                const BYTES: ::core::ops::Range<usize>;
            }

            #(impl PushBlock for #types { const BYTES: ::core::ops::Range<usize> = #ranges; })*
        });
    }
    Some(quote! {
        #block_trait

        /// Sets the shader's push constants. Make one, and keep it.
        #[derive(Debug)]
        pub struct PushConstants(#ty);

        impl PushConstants {
            /// With `host = webgpu`, it fills uniform buffers through `queue`.
            pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
                Self(#new)
            }

            /// Sets a block, once the pass has one of the shader's pipelines.
            pub fn set #generics(&self, pass: &mut impl Pass, value: &#value) {
                self.0.set(pass, #runtime::bytemuck::bytes_of(value), #range);
            }
        }
    })
}

/// One block for each Rust type.
fn distinct_blocks<'m>(module: &'m Module) -> Vec<&'m PushBlock<'m>> {
    let paths = module.paths(1);
    let spelling = |block: &PushBlock| {
        let own = block.contents.record().and_then(|record| module.names.replacement(record));
        own.map_or_else(|| block.contents.ty(paths), |path| paths.user(path))
    };
    let mut by_type = SortedMap::default();
    for block in &module.push_blocks {
        by_type.or_insert(spelling(block).to_string(), block);
    }
    by_type.entries().mapped(|entry| entry.1)
}

/// wgpu wants a block's padding set too, but not over the members of another stage of its pipeline.
fn written(module: &Module, block: &PushBlock) -> Range<u32> {
    let draws = |it: &PushBlock| it.block.stages.iter().any(|stage| *stage != Stage::Compute);
    let shares_pipeline = |other: &&PushBlock| {
        let other_stages = &other.block.stages;
        draws(block)
            && draws(other)
            && !block.block.stages.iter().any(|it| other_stages.contains(it))
    };
    let mut range = 0..block.contents.size();
    for other in module.push_blocks.iter().filter(shares_pipeline) {
        if other.range.end <= block.range.start {
            range.start = range.start.max(other.range.end);
        } else if other.range.start >= block.range.end {
            range.end = range.end.min(other.range.start);
        }
    }
    range
}
