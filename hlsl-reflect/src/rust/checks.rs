//! Holds the names in the options against what the library declares.

use hlsl_core::reflection::{Count, Image, ResourceKind};

use super::Library;
use super::bindings::Descriptor;
use super::module::Module;
use super::names::Scope;
use crate::lists::{CollectVec, Mapped, Strings};
use crate::options::lookup;
use crate::{Error, RustOptions};

/// An option that lists names.
struct NamingOption {
    option: &'static str,
    /// What it names, for messages.
    what: &'static str,
    given: fn(&RustOptions) -> Vec<&String>,
    choices: fn(&Module) -> Vec<String>,
}

const NAMING_OPTIONS: &[NamingOption] = &[
    NamingOption {
        option: "dynamic_offsets",
        what: "buffer",
        given: |options| options.dynamic_offsets.iter().collect_vec(),
        choices: |module| resources(module, |kind| matches!(kind, ResourceKind::Buffer(_))),
    },
    NamingOption {
        option: "unfilterable",
        what: "texture or sampler",
        given: |options| options.unfilterable.iter().collect_vec(),
        choices: |module| resources(module, can_filter),
    },
    NamingOption {
        option: "bindless",
        what: "array of resources",
        given: |options| options.bindless.iter().collect_vec(),
        choices: |module| idents(module, &|it| it.resource.count != Count::One),
    },
    NamingOption {
        option: "immutable_samplers",
        what: "sampler",
        given: |options| options.immutable_samplers.iter().collect_vec(),
        choices: |module| resources(module, has_sampler),
    },
    NamingOption {
        option: "vertex_formats",
        what: "vertex input",
        given: |options| options.vertex_formats.mapped(|(name, _)| name),
        choices: |module| {
            let mut inputs = Vec::new();
            for buffer in &module.vertex_buffers {
                inputs.append(&mut buffer.attributes.mapped(|it| it.input.clone()));
            }
            inputs
        },
    },
    NamingOption {
        option: "types",
        what: "struct",
        given: |options| options.types.mapped(|(name, _)| name),
        choices: |module| {
            let records = module.used_records.filtered(&|&it| Some(it) != module.spec_constants);
            records.mapped(|record| module.names.records[record].to_string())
        },
    },
    NamingOption {
        option: "per_instance",
        what: "vertex struct",
        given: |options| options.per_instance.iter().collect_vec(),
        choices: |module| {
            let mut names = Vec::new();
            for buffer in &module.vertex_buffers {
                names.append(&mut buffer.names(module));
            }
            names
        },
    },
];

fn resources(module: &Module, wanted: fn(&ResourceKind) -> bool) -> Vec<String> {
    idents(module, &|it| wanted(&it.resource.kind))
}

fn idents(module: &Module, wanted: &dyn Fn(&Descriptor) -> bool) -> Vec<String> {
    module.descriptors.filtered(wanted).mapped(|descriptor| descriptor.ident.to_string())
}

fn can_filter(kind: &ResourceKind) -> bool {
    matches!(kind, ResourceKind::Sampler | ResourceKind::Image(Image { storage: false, .. }))
}

fn has_sampler(kind: &ResourceKind) -> bool {
    use ResourceKind::{ComparisonSampler, Sampler};
    matches!(kind, Sampler | ComparisonSampler | ResourceKind::Image(Image { combined: true, .. }))
}

/// A name need only be somewhere in the library.
pub(super) fn check_options(library: &Library) -> Result<(), Error> {
    for naming in NAMING_OPTIONS {
        let mut choices = None;
        for module in &library.modules {
            for name in (naming.given)(module.options) {
                let choices = choices.get_or_insert_with(|| naming.choices_in(library));
                if !choices.contains(name) && !is_unused(library, name) {
                    return Err(naming.unknown(library, name, choices).in_member(module.member));
                }
            }
        }
    }
    for member in &library.modules[1..] {
        check_shared(library.root(), member)?;
    }
    Ok(())
}

/// Whether the source declares the name and no entry point uses it, as after an edit to a function.
fn is_unused(library: &Library, name: &str) -> bool {
    let is_spelled = |declared: &String| Scope::default().claim(declared).as_str() == name;
    let declares = |module: &Module| module.interface.declared_names.iter().any(is_spelled);
    let uses = |module: &Module| {
        module.descriptors.iter().any(|it| it.ident.as_str() == name)
            || module.names.records.entries().iter().any(|it| it.1.as_str() == name)
    };
    library.modules.iter().any(declares) && !library.modules.iter().any(uses)
}

impl NamingOption {
    fn choices_in(&self, library: &Library) -> Vec<String> {
        let mut seen = Strings::default();
        let mut all = Vec::new();
        for module in &library.modules {
            for choice in (self.choices)(module) {
                if seen.insert(&choice) {
                    all.push(choice);
                }
            }
        }
        all
    }

    fn unknown(&self, library: &Library, name: &str, choices: &[String]) -> Error {
        let whole = if library.root().shader.is_some() { "shader" } else { "library" };
        let choices = match choices {
            [] => "none".to_owned(),
            _ => format!("`{}`", choices.join("`, `")),
        };
        let message = format!("the {whole} has no {} named `{name}`; it has {choices}", self.what);
        Error::about(self.option, name, message)
    }
}

/// What is shared exists once, so one member's options cannot change it.
fn check_shared(root: &Module, member: &Module) -> Result<(), Error> {
    let refuse = |option, name: &str| {
        let message = format!("`{name}` is shared, so name it in the library's own `{option}`");
        Err(Error::about(option, name, message).in_member(member.member))
    };
    for (record, name) in member.names.records.entries() {
        let replacement =
            |module: &Module| lookup(&module.options.types, name.as_str()).map(str::to_owned);
        if root.names.records.contains_key(record) && replacement(member) != replacement(root) {
            return refuse("types", name.as_str());
        }
    }
    for descriptor in member.descriptors.iter().filter(|it| it.shared_as.is_some()) {
        let name = descriptor.ident.as_str();
        let lists = |names: &[String]| names.iter().any(|listed| listed == name);
        if lists(&member.options.dynamic_offsets) && !lists(&root.options.dynamic_offsets) {
            return refuse("dynamic_offsets", name);
        }
        if lists(&member.options.unfilterable) && !lists(&root.options.unfilterable) {
            return refuse("unfilterable", name);
        }
        if lists(&member.options.bindless) && !lists(&root.options.bindless) {
            return refuse("bindless", name);
        }
        if lists(&member.options.immutable_samplers) && !lists(&root.options.immutable_samplers) {
            return refuse("immutable_samplers", name);
        }
    }
    Ok(())
}
