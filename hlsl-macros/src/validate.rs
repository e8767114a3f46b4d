//! Turns a call into the values that the compiler and the generator take: finds its files, and
//! settles what depends on several options.

use std::path::Path;

use hlsl_core::reflection::{Resource, ResourceKind};
use hlsl_core::{Axis, CompiledLibrary, Entry, Host, Library, Options, Output, Shader, Source};
use hlsl_reflect::__private::{CollectVec, Mapped, MemberModule};
use hlsl_reflect::{Math, RustOptions};
use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::{Error, Result};

use crate::ast::{Call, Header, Numbering, Settings, Table, Text, Warnings};
use crate::imports::Imports;
use crate::parse::unknown;
use crate::paths;

const STANDARD_TRAITS: &[&str] =
    &["Clone", "Copy", "Debug", "Default", "PartialEq", "Eq", "PartialOrd", "Ord", "Hash"];

pub struct Request {
    pub library: Library,
    pub rust: RustOptions,
    pub imports: Imports,
    /// Those of a library's members.
    pub headers: Vec<Header>,
    /// Unlike a module of one shader, or an expression.
    is_library: bool,
    /// Where to report what concerns the whole call.
    root: Place,
    /// The same for each of the library's members.
    members: Vec<Place>,
}

struct Place {
    /// For what is about no option.
    span: Span,
    settings: Settings,
}

pub fn request(call: Call) -> Result<Request> {
    let Call { settings, members } = call;
    let mut imports = Imports::default();
    let is_library = !members.is_empty() || settings.span_of("shared", "").is_some();
    if !is_library {
        let (shader, span) = shader(String::new(), &settings, Span::call_site())?;
        return Ok(Request {
            rust: rust_options(&settings, &shader.options, &mut imports),
            library: Library::new(vec![shader]),
            imports,
            headers: Vec::new(),
            is_library,
            root: Place { span, settings },
            members: Vec::new(),
        });
    }
    let mut library = Library::default();
    library.options = compiler_options(&settings)?;
    library.shared = settings.shared.try_mapped(paths::file)?;
    let mut rust = rust_options(&settings, &library.options, &mut imports);
    if let Some(shader) = settings.path.as_ref().or(settings.source.as_ref())
        && members.is_empty()
    {
        let message = "a shader beside `shared` needs a member: `mod name { … }`";
        return Err(Error::new(shader.span, message));
    }

    let mut headers = Vec::new();
    let mut places = Vec::new();
    for member in members {
        let own = member.settings.within(&settings);
        let name = member.header.name.unraw().to_string();
        let (shader, span) = shader(name.clone(), &own, member.header.name.span())?;
        rust.members.push((name, rust_options(&own, &shader.options, &mut imports)));
        library.members.push(shader);
        headers.push(member.header);
        places.push(Place { span, settings: own });
    }
    let span = settings.shared.first().map_or_else(Span::call_site, |header| header.span);
    let root = Place { span, settings };
    Ok(Request { library, rust, imports, headers, is_library, root, members: places })
}

impl Request {
    /// The Rust modules of a library's members.
    pub fn modules(&self) -> Option<Vec<MemberModule>> {
        let module =
            |it: &Header| MemberModule { ident: it.name.to_string(), is_conditional: it.has_cfg };
        self.is_library.then(|| self.headers.mapped(module))
    }

    fn place(&self, member: Option<usize>) -> &Place {
        member.and_then(|member| self.members.get(member)).unwrap_or(&self.root)
    }

    /// The token that one of the compiler's diagnostics is about.
    pub fn span_of_diagnostic(&self, diagnostic: &hlsl_core::Diagnostic) -> Span {
        use hlsl_core::Subject;
        let Place { span, settings } = self.place(diagnostic.member);
        let written = match &diagnostic.subject {
            Some(Subject::EntryPoint(name)) => settings.span_of("entry", name),
            Some(Subject::StorageImage(name)) => settings.span_of("storage_formats", name),
            Some(Subject::ImageFormat(_)) => settings.span_of("storage_formats", ""),
            Some(Subject::Variants) => settings.span_of("variants", ""),
            Some(Subject::Axis(name)) => settings.span_of("variants", name),
            Some(Subject::File(path)) => {
                let position = self.library.shared.iter().position(|shared| shared == path);
                position.map(|position| self.root.settings.shared[position].span)
            }
            _ => None,
        };
        written.unwrap_or(*span)
    }

    /// DXC gives a `unorm` or `snorm` image a float format, which no normalised image can have. Only
    /// the user knows the right one.
    pub fn check_image_formats(&self, library: &CompiledLibrary) -> Result<()> {
        for (member, shader) in library.members.iter().enumerate() {
            for resource in &shader.interface.resources {
                if let ResourceKind::Image(image) = &resource.kind
                    && image.normalized
                    && image.format_is_guessed
                    && image.format.is_some()
                {
                    let Resource { name, about, .. } = resource;
                    let message = format!(
                        "`{} {name}` is normalised, and needs its format: write \
                         `storage_formats = {{ {name} = Rgba8Unorm }}`, or `[[vk::image_format(\"rgba8\")]]` \
                         in the shader, with the format of the image that you bind",
                        about.hlsl_type
                    );
                    return Err(Error::new(self.place(Some(member)).span, message));
                }
            }
        }
        Ok(())
    }

    /// The token that one of the generator's errors is about.
    pub fn span_of_error(&self, error: &hlsl_reflect::Error) -> Span {
        let blame = hlsl_reflect::__private::blame(error);
        let Place { span, settings } = self.place(blame.member);
        let subject = blame.subject.as_ref();
        subject.and_then(|it| settings.span_of(it.option, &it.name)).unwrap_or(*span)
    }
}

/// Also gives the token at which the shader's own errors are reported.
fn shader(name: String, settings: &Settings, whole: Span) -> Result<(Shader, Span)> {
    let mut options = compiler_options(settings)?;
    let (source, span) = match (&settings.path, &settings.source) {
        (Some(_), Some(text)) => {
            return Err(Error::new(text.span, "give a path or `source`, not both"));
        }
        (Some(path), None) => (Source::file(paths::file(path)?), path.span),
        (None, Some(text)) => {
            options.include_dirs.append(&mut paths::crate_folders(text.span));
            // The whole literal would make rustc print the shader again under each error.
            (paths::inline_source(text), paths::start(text.span))
        }
        (None, None) => match (&settings.entry_points[..], settings.names_every_file()) {
            ([first, ..], true) => {
                let span = first.file.as_ref().map_or(whole, |file| file.span);
                (Source::file(options.entries[0].file.take().unwrap_or_default()), span)
            }
            _ => return Err(Error::new(whole, "expected the shader's path, or `source = r\"…\"`")),
        },
    };
    let mut shader = Shader::new(name, source, options);
    shader.axes = axes(settings)?;
    shader.excluded = settings.exclude.try_mapped(|table| exclusion(table, &shader.axes))?;
    Ok((shader, span))
}

/// `args` come last, so that they win.
fn compiler_options(settings: &Settings) -> Result<Options> {
    let mut options = Options::default();
    options.entries = entries(settings)?;
    options.defines = pairs(&settings.defines);
    options.include_dirs = settings.include.try_mapped(paths::folder)?;
    options.layout = settings.layout.unwrap_or_default();
    options.auto_bindings = settings.bindings == Some(Numbering::Auto);
    options.deny_binding_collisions = settings.bindings != Some(Numbering::Aliased);
    options.debug_variables = settings.debug.unwrap_or_default();
    options.ordered_vertex_matrices = settings.math == Some(Math::Glam);
    options.image_formats = pairs(&settings.storage_formats);
    apply_choice(&mut options, &settings.hlsl, "HLSL version", "-HV", "")?;
    apply_choice(&mut options, &settings.vulkan, "Vulkan version", "-fspv-target-env", "vulkan")?;
    apply_choice(&mut options, &settings.host, "host", "--host", "")?;

    let mut flags = match settings.warnings {
        Some(Warnings::Allow) => vec!["-w"],
        Some(Warnings::Deny) => vec!["-Werror"],
        _ => Vec::new(),
    };
    if settings.bindings == Some(Numbering::Aliased) {
        flags.push("-Wno-binding-collision");
    }
    options.apply_args(&flags[..]).map_err(|problem| Error::new(Span::call_site(), problem))?;
    for Text { value, span } in &settings.args {
        let named = options.include_dirs.len();
        let flags = hlsl_core::split_args(value);
        options
            .apply_args(&flags.mapped(String::as_str))
            .map_err(|problem| Error::new(*span, problem))?;
        for folder in &mut options.include_dirs[named..] {
            *folder = paths::folder(&Text { value: folder.to_string_lossy().into(), span: *span })?;
        }
    }
    options.output = output(settings, options.host)?;
    Ok(options)
}

fn output(settings: &Settings, host: Option<Host>) -> Result<Output> {
    let problem = match (settings.output, host) {
        (None | Some(Output::Wgsl), Some(Host::WebGpu)) => return Ok(Output::Wgsl),
        (Some(_), Some(Host::WebGpu)) => "`host = webgpu` takes only WGSL",
        (Some(Output::Wgsl), None | Some(Host::Ash)) => {
            "`output = wgsl` needs `host = wgpu` or `host = webgpu`"
        }
        (output, _) => return Ok(output.unwrap_or_default()),
    };
    Err(Error::new(settings.span_of("output", "").unwrap_or_else(Span::call_site), problem))
}

/// Applies an option that is one of the compiler's flags, whose values start with `prefix`.
fn apply_choice(
    options: &mut Options,
    given: &Option<Text>,
    what: &str,
    flag: &str,
    prefix: &str,
) -> Result<()> {
    let Some(given) = given else { return Ok(()) };
    options.apply_args(&[flag, &format!("{prefix}{}", given.value)]).map_err(|problem| {
        let choices = problem.choices().iter().filter_map(|value| value.strip_prefix(prefix));
        unknown(what, given, &choices.collect_vec())
    })
}

fn entries(settings: &Settings) -> Result<Vec<Entry>> {
    if settings.stage.is_none() && settings.entry.is_none() {
        return settings.entry_points.try_mapped(|written| {
            let mut entry = Entry::new(&written.name.value, Some(written.stage));
            entry.file = written.file.as_ref().map(paths::file).transpose()?;
            Ok(entry)
        });
    }
    if !settings.entry_points.is_empty() {
        let span = settings.span_of("stage", "").or(settings.span_of("entry", ""));
        let message = "give `stage` and `entry`, or an entry point for each stage, not both";
        return Err(Error::new(span.unwrap_or_else(Span::call_site), message));
    }
    let name = settings.entry.as_ref().map_or("main", |name| &name.value);
    Ok(vec![Entry::new(name, settings.stage)])
}

fn axes(settings: &Settings) -> Result<Vec<Axis>> {
    let axis = |(Text { value: name, span }, values): &(Text, Option<Vec<String>>)| {
        if settings.defines.iter().any(|(define, _)| define.value == *name) {
            return Err(Error::new(*span, format!("`{name}` is in both `defines` and `variants`")));
        }
        Ok(values.clone().map_or_else(|| Axis::flag(name), |values| Axis::new(name, values)))
    };
    settings.variants.try_mapped(axis)
}

/// A macro that is a `bool` in the key takes `false` and `true` here, however its axis spells them.
fn exclusion(table: &Table<String>, axes: &[Axis]) -> Result<Vec<(String, String)>> {
    let setting = |(name, value): &(Text, String)| {
        let Some(axis) = axes.iter().find(|axis| axis.name == name.value) else {
            let message = format!("`{}` is not in `variants`", name.value);
            return Err(Error::new(name.span, message));
        };
        let synonym = match &**value {
            "0" => "false",
            "1" => "true",
            "false" => "0",
            "true" => "1",
            other => other,
        };
        let values = axis.values.mapped(String::as_str);
        let found = if values.contains(&&**value) { value } else { synonym };
        let found = values.contains(&found).then_some(found);
        let given = Text { value: value.clone(), span: name.span };
        let found = found.ok_or_else(|| unknown("value", &given, &values))?;
        Ok((axis.name.clone(), found.to_owned()))
    };
    table.try_mapped(setting)
}

fn rust_options(settings: &Settings, options: &Options, imports: &mut Imports) -> RustOptions {
    let names = |list: &[Text]| list.mapped(|name| name.value.clone());
    let mut rust = RustOptions::default();
    rust.host = options.host;
    rust.reload = cfg!(feature = "reload");
    rust.label = label(settings);
    rust.math = settings.math.unwrap_or_default();
    for (name, ty) in &settings.types {
        rust.types.push((name.value.clone(), imports.add_type(ty)));
    }
    for (name, path) in &settings.crates {
        rust.crates.push((name.value.clone(), imports.add_path(path)));
    }
    for (name, path) in &settings.derive {
        // The generator knows the standard library's, which may be out of scope here.
        let is_standard = STANDARD_TRAITS.contains(&&*name.value);
        let path = if is_standard { name.value.clone() } else { imports.add_path(path) };
        rust.derive.push((name.value.clone(), path));
    }
    rust.dynamic_offsets = names(&settings.dynamic_offsets);
    rust.bindless = names(&settings.bindless);
    rust.immutable_samplers = names(&settings.immutable_samplers);
    rust.unfilterable = names(&settings.unfilterable);
    rust.vertex_formats = pairs(&settings.vertex_formats);
    rust.per_instance = names(&settings.per_instance);
    rust
}

/// The names of the files, without the folders of the machine that builds them.
fn label(settings: &Settings) -> Option<String> {
    let mut files = settings.shared.iter().collect_vec();
    if files.is_empty() {
        files = settings.path.as_slice().iter().collect_vec();
        for entry in &settings.entry_points {
            if let Some(file) = &entry.file {
                files.push(file);
            }
        }
    }
    let mut names = Vec::new();
    for file in files {
        if let Some(name) = Path::new(&file.value).file_name().and_then(|it| it.to_str())
            && names.last() != Some(&name)
        {
            names.push(name);
        }
    }
    (!names.is_empty()).then(|| names.join(", "))
}

fn pairs(table: &Table<impl ToString>) -> Vec<(String, String)> {
    table.mapped(|(name, value)| (name.value.clone(), value.to_string()))
}
