//! The module's words and entry points.

use super::Module;
use super::code::{Code, emit};
use super::names::{Scope, quoted};

pub(super) fn write(code: &mut Code, module: &Module) {
    let which = if module.names.variant.is_some() { " of the default variant" } else { "" };
    emit!(code, "/// The SPIR-V{which}.");
    write_slice(code, module, module.words[0], "pub const SPIRV: &[u32] = ", ";");

    let entries = &module.interface.entry_points;
    if let [entry] = &entries[..] {
        code.gap();
        emit!(code, "/// The entry point's name.\npub const ENTRY_POINT: &str = {:?};", entry.name);
    }
    let sizes: Vec<[u32; 3]> = entries.iter().filter_map(|entry| entry.workgroup_size).collect();
    let agreed = sizes.first().filter(|first| sizes.iter().all(|size| size == *first));
    if let Some(size) = agreed {
        code.gap();
        emit!(code, "/// `numthreads`.\npub const WORKGROUP_SIZE: [u32; 3] = {size:?};");
    }

    code.gap();
    code.lines("/// The names of the entry points.\npub mod entry_points {");
    // Stages from different files may all be called `main`.
    let mut names: Vec<&str> = entries.iter().map(|entry| &*entry.name).collect();
    names.sort_unstable();
    names.dedup();
    let mut scope = Scope::default();
    for (name, ident) in names.iter().zip(scope.claim_all(&names)) {
        emit!(code, "/// The entry point {}.\npub const {ident}: &str = {name:?};", quoted(name));
    }
    for entry in entries.iter().filter(|_| agreed.is_none()) {
        if let Some(size) = entry.workgroup_size {
            let ident = scope.claim(&format!("{}_WORKGROUP_SIZE", entry.name));
            emit!(code, "/// The `numthreads` of {}.", quoted(&entry.name));
            emit!(code, "pub const {ident}: [u32; 3] = {size:?};");
        }
    }
    code.lines("}");
}

/// Writes `before`, a constant `&[u32]`, and `after`.
pub(super) fn write_slice(
    code: &mut Code,
    module: &Module,
    words: &[u32],
    before: &str,
    after: &str,
) {
    if module.words_as_bytes {
        emit!(code, "{before}&{}::__private::words::<{}>(", module.names.runtime(0), words.len());
        code.word_bytes(words);
        emit!(code, "){after}");
    } else {
        emit!(code, "{before}&[");
        code.words(words);
        emit!(code, "]{after}");
    }
}
