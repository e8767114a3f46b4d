//! The macro's options: one function reads each.

use std::path::PathBuf;

use hlsl_core::{Entry, Layout, Options, Stage};
use hlsl_reflect::__private::{Axis, Subject};
use hlsl_reflect::{Math, RustOptions};
use proc_macro::Delimiter::{Brace, Bracket};
use proc_macro::{Span, TokenTree};

use crate::invocation::Import;
use crate::paths;
use crate::tokens::{Cursor, Result, Text, error, unknown};

/// Each variant is a whole module in the binary.
const MAX_VARIANTS: usize = 4096;

#[rustfmt::skip]
const COMPILER_OPTIONS: &[&str] = &[
    "stage", "entry", "source", "defines", "include", "hlsl", "vulkan", "layout", "bindings",
    "host", "storage_formats", "warnings", "args",
];

#[rustfmt::skip]
const MODULE_OPTIONS: &[&str] = &[
    "variants", "types", "math", "dynamic_offsets", "unfilterable", "vertex_formats",
    "per_instance", "crates",
];

/// wgpu's names for storage formats, with those of `vk::image_format`.
#[rustfmt::skip]
const STORAGE_FORMATS: &[(&str, &str)] = &[
    ("R8Unorm", "r8"), ("R8Snorm", "r8snorm"), ("R8Uint", "r8ui"), ("R8Sint", "r8i"),
    ("Rg8Unorm", "rg8"), ("Rg8Snorm", "rg8snorm"), ("Rg8Uint", "rg8ui"), ("Rg8Sint", "rg8i"),
    ("Rgba8Unorm", "rgba8"), ("Rgba8Snorm", "rgba8snorm"), ("Rgba8Uint", "rgba8ui"),
    ("Rgba8Sint", "rgba8i"),
    ("R16Unorm", "r16"), ("R16Snorm", "r16snorm"), ("R16Uint", "r16ui"), ("R16Sint", "r16i"),
    ("R16Float", "r16f"),
    ("Rg16Unorm", "rg16"), ("Rg16Snorm", "rg16snorm"), ("Rg16Uint", "rg16ui"),
    ("Rg16Sint", "rg16i"), ("Rg16Float", "rg16f"),
    ("Rgba16Unorm", "rgba16"), ("Rgba16Snorm", "rgba16snorm"), ("Rgba16Uint", "rgba16ui"),
    ("Rgba16Sint", "rgba16i"), ("Rgba16Float", "rgba16f"),
    ("R32Uint", "r32ui"), ("R32Sint", "r32i"), ("R32Float", "r32f"),
    ("Rg32Uint", "rg32ui"), ("Rg32Sint", "rg32i"), ("Rg32Float", "rg32f"),
    ("Rgba32Uint", "rgba32ui"), ("Rgba32Sint", "rgba32i"), ("Rgba32Float", "rgba32f"),
    ("Rgb10a2Unorm", "rgb10a2"), ("Rgb10a2Uint", "rgb10a2ui"), ("Rg11b10Ufloat", "r11g11b10f"),
    ("R64Uint", "r64ui"),
];

/// The arguments read so far.
#[derive(Default)]
pub struct Arguments {
    pub path: Option<Text>,
    pub source: Option<Text>,
    pub first_entry_file: Option<Text>,
    /// Searched for includes after every folder that the user names.
    pub fallback_include: Option<PathBuf>,
    pub options: Options,
    pub axes: Vec<Axis>,
    pub rust: RustOptions,
    pub imports: Vec<Import>,
    pub subjects: Vec<(Subject, Span)>,
    stage: Option<Stage>,
    entry: Option<String>,
    aliased: bool,
    warning_flag: Option<&'static str>,
    args: Option<Text>,
}

impl Arguments {
    /// Reads the path or one option.
    pub fn read(&mut self, cursor: &mut Cursor, is_module: bool) -> Result<()> {
        let is_named = matches!(cursor.peek(0), Some(TokenTree::Ident(_))) && !cursor.sees(1, "!");
        if !is_named && self.path.is_none() {
            self.path = Some(cursor.string("the shader's path")?);
            return Ok(());
        }
        let key = cursor.name("an option, such as `stage = frag`")?;
        if let Some(stage) = Stage::from_name(&key.value) {
            cursor.expect("=")?;
            return self.stage_entry(cursor, stage, &key);
        }
        let mut known = COMPILER_OPTIONS.iter().chain(MODULE_OPTIONS);
        let Some(&option) = known.find(|&&option| option == key.value) else {
            let stages = Stage::ALL.iter().map(|stage| stage.name()).collect::<Vec<_>>();
            let choices = [COMPILER_OPTIONS, MODULE_OPTIONS, &stages].concat();
            return error(key.span, unknown("option", &key.value, &choices));
        };
        self.note(option, &Text { value: String::new(), span: key.span })?;
        cursor.expect("=")?;
        if COMPILER_OPTIONS.contains(&option) {
            self.compiler_option(cursor, option)
        } else if is_module {
            self.module_option(cursor, option)
        } else {
            error(key.span, format!("`{option}` needs a module: `include_hlsl!(mod name, …)`"))
        }
    }

    /// Remembers where an option, or a name within it, is written. Each may be written once.
    fn note(&mut self, option: &'static str, name: &Text) -> Result<()> {
        let subject = Subject { option, name: name.value.clone() };
        if self.subjects.iter().any(|(known, _)| *known == subject) {
            let repeated = if name.value.is_empty() { option } else { &name.value };
            return error(name.span, format!("`{repeated}` is given twice"));
        }
        self.subjects.push((subject, name.span));
        Ok(())
    }

    fn span_of(&self, option: &str) -> Option<Span> {
        self.subjects.iter().find(|(subject, _)| subject.option == option).map(|(_, span)| *span)
    }

    /// Reads a name within `option`.
    fn key(&mut self, cursor: &mut Cursor, option: &'static str) -> Result<String> {
        let name = cursor.name("a name")?;
        self.note(option, &name)?;
        Ok(name.value)
    }

    /// Reads `{ name = value, … }`.
    fn table<T>(
        &mut self,
        cursor: &mut Cursor,
        option: &'static str,
        example: &str,
        value: fn(&mut Cursor) -> Result<T>,
    ) -> Result<Vec<(String, T)>> {
        cursor.list(Brace, &format!("a table, such as `{{ {example} }}`"), |cursor| {
            let name = self.key(cursor, option)?;
            cursor.expect("=")?;
            Ok((name, value(cursor)?))
        })
    }

    fn names(&mut self, cursor: &mut Cursor, option: &'static str) -> Result<Vec<String>> {
        cursor.list(Bracket, "a list of names, such as `[a, b]`", |cursor| self.key(cursor, option))
    }

    fn entry_name(&mut self, cursor: &mut Cursor, option: &'static str) -> Result<String> {
        let Text { value, span } = cursor.string("the entry point's name")?;
        self.subjects.push((Subject { option, name: value.clone() }, span));
        Ok(value)
    }

    fn stage_entry(&mut self, cursor: &mut Cursor, stage: Stage, key: &Text) -> Result<()> {
        // A ray-tracing pipeline may have several shaders of one stage.
        if stage < Stage::RayGeneration {
            self.note(stage.name(), &Text { value: String::new(), span: key.span })?;
        }
        let mut entry = Entry::new(self.entry_name(cursor, stage.name())?, Some(stage));
        if cursor.eat("in") {
            let path = cursor.string("the entry point's file")?;
            entry.file = Some(paths::file(&path)?);
            self.first_entry_file.get_or_insert(path);
        }
        self.options.entries.push(entry);
        Ok(())
    }

    fn compiler_option(&mut self, cursor: &mut Cursor, option: &'static str) -> Result<()> {
        match option {
            "stage" => {
                let stages: Vec<_> =
                    Stage::ALL.iter().map(|&stage| (stage.name(), stage)).collect();
                self.stage = Some(cursor.choice("stage", &stages)?);
            }
            "entry" => self.entry = Some(self.entry_name(cursor, option)?),
            "source" => self.source = Some(cursor.string("the shader's text")?),
            "defines" => {
                let example = "a table, such as `{ TAPS = 8, SHADOWS }`";
                self.options.defines = cursor.list(Brace, example, |cursor| {
                    let name = self.key(cursor, option)?;
                    let value =
                        if cursor.eat("=") { cursor.replacement()?.value } else { "1".into() };
                    Ok((name, value))
                })?;
            }
            "include" => {
                let example = "a list of folders, such as `[\"shaders\"]`";
                self.options.include_dirs = cursor
                    .list(Bracket, example, |cursor| paths::folder(&cursor.string("a folder")?))?;
            }
            "hlsl" => self.flag(cursor, "HLSL version", "-HV", "")?,
            "vulkan" => self.flag(cursor, "Vulkan version", "-fspv-target-env", "vulkan")?,
            "layout" => self.options.layout = cursor.choice("layout", LAYOUTS)?,
            "bindings" => {
                self.aliased = cursor.choice("numbering", &[("auto", false), ("aliased", true)])?;
                self.options.auto_bindings = !self.aliased;
            }
            "host" => self.flag(cursor, "host", "--host", "")?,
            "storage_formats" => {
                let format =
                    |cursor: &mut Cursor| Ok(cursor.choice("format", STORAGE_FORMATS)?.into());
                self.options.image_formats =
                    self.table(cursor, option, "image = Rgba8Unorm", format)?;
            }
            "warnings" => self.warning_flag = cursor.choice("level", WARNING_LEVELS)?,
            _ => self.args = Some(cursor.string("flags for `hlslc`")?),
        }
        Ok(())
    }

    /// Reads an option that is one of the compiler's flags, whose values start with `prefix`.
    fn flag(&mut self, cursor: &mut Cursor, what: &str, flag: &str, prefix: &str) -> Result<()> {
        let given = cursor.word();
        self.options.apply_args(&[flag, &format!("{prefix}{}", given.value)]).or_else(|problem| {
            let choices: Vec<&str> =
                problem.choices().iter().filter_map(|value| value.strip_prefix(prefix)).collect();
            error(given.span, unknown(what, &given.value, &choices))
        })
    }

    fn module_option(&mut self, cursor: &mut Cursor, option: &'static str) -> Result<()> {
        match option {
            "variants" => {
                let table = self.table(cursor, option, "SHADOWS = [0, 1]", variant_values)?;
                self.axes = table.into_iter().map(|(name, values)| Axis { name, values }).collect();
            }
            "types" => {
                let path = |cursor: &mut Cursor| cursor.until_comma("a type", true);
                let table = self.table(cursor, option, "Light = crate::Light", path)?;
                self.rust.types = self.import(table, true);
            }
            "crates" => {
                let path = |cursor: &mut Cursor| cursor.until_comma("a path", false);
                let table = self.table(cursor, option, "wgpu = eframe::wgpu", path)?;
                let mut names =
                    self.subjects.iter().filter(|(subject, _)| subject.option == option).skip(1);
                if let Some((subject, span)) =
                    names.find(|(subject, _)| !CRATES.contains(&&*subject.name))
                {
                    return error(*span, unknown("crate", &subject.name, CRATES));
                }
                self.rust.crates = self.import(table, false);
            }
            "math" => {
                let libraries = [("arrays", Math::Arrays), ("glam", Math::Glam)];
                self.rust.math = cursor.choice("math library", &libraries)?;
            }
            "vertex_formats" => {
                let format = |cursor: &mut Cursor| Ok(cursor.name("a vertex format")?.value);
                self.rust.vertex_formats =
                    self.table(cursor, option, "color = Unorm8x4", format)?;
            }
            "dynamic_offsets" => self.rust.dynamic_offsets = self.names(cursor, option)?,
            "unfilterable" => self.rust.unfilterable = self.names(cursor, option)?,
            _ => self.rust.per_instance = self.names(cursor, option)?,
        }
        Ok(())
    }

    /// Gives each path an alias for the generator to name. The user's own tokens define it, so
    /// `$crate` works and a wrong path is reported where it is written.
    fn import(
        &mut self,
        table: Vec<(String, Vec<TokenTree>)>,
        is_type: bool,
    ) -> Vec<(String, String)> {
        let mut aliases = Vec::new();
        for (name, path) in table {
            let alias = format!("Outer{}", self.imports.len());
            aliases.push((name, format!("self::__outer::{alias}")));
            self.imports.push(Import { alias, is_type, path });
        }
        aliases
    }

    /// Settles what depends on several options. `args` come last, so that they win.
    pub fn finish(&mut self) -> Result<()> {
        if let Some(span) = self.span_of("stage").or(self.span_of("entry")) {
            if !self.options.entries.is_empty() {
                return error(
                    span,
                    "give `stage` and `entry`, or an entry point for each stage, not both",
                );
            }
            let name = self.entry.as_deref().unwrap_or("main");
            self.options.entries.push(Entry::new(name, self.stage));
        }
        self.check_variants()?;
        self.options.deny_binding_collisions = !self.aliased;

        let args =
            self.args.take().unwrap_or(Text { value: String::new(), span: Span::call_site() });
        let mut flags: Vec<String> =
            self.warning_flag.iter().map(|&flag| flag.to_owned()).collect();
        flags.extend(self.aliased.then(|| "-Wno-binding-collision".to_owned()));
        flags.extend(hlsl_core::split_args(&args.value));
        let named = self.options.include_dirs.len();
        self.options.apply_args(&flags).or_else(|problem| error(args.span, problem.to_string()))?;
        for folder in &mut self.options.include_dirs[named..] {
            *folder =
                paths::folder(&Text { value: folder.to_string_lossy().into(), span: args.span })?;
        }
        self.options.include_dirs.extend(self.fallback_include.take());
        self.rust.host = self.options.host;
        Ok(())
    }

    fn check_variants(&self) -> Result<()> {
        let Some(span) = self.span_of("variants") else { return Ok(()) };
        let count =
            self.axes.iter().fold(1usize, |count, axis| count.saturating_mul(axis.values.len()));
        if count > MAX_VARIANTS {
            return error(
                span,
                format!("{count} variants are more than the limit of {MAX_VARIANTS}"),
            );
        }
        let is_defined =
            |axis: &&Axis| self.options.defines.iter().any(|(name, _)| *name == axis.name);
        match self.axes.iter().find(is_defined) {
            Some(axis) => {
                error(span, format!("`{}` is in both `defines` and `variants`", axis.name))
            }
            None => Ok(()),
        }
    }
}

fn variant_values(cursor: &mut Cursor) -> Result<Vec<String>> {
    let span = cursor.span();
    let mut values: Vec<String> = Vec::new();
    for Text { value, span } in
        cursor.list(Bracket, "a list, such as `[0, 1]`", Cursor::replacement)?
    {
        if values.contains(&value) {
            return error(span, format!("`{value}` is given twice"));
        }
        values.push(value);
    }
    if values.is_empty() { error(span, "expected at least one value") } else { Ok(values) }
}

const CRATES: &[&str] = &["include_hlsl", "wgpu", "ash", "glam"];
const WARNING_LEVELS: &[(&str, Option<&str>)] =
    &[("allow", Some("-w")), ("warn", None), ("deny", Some("-Werror"))];
const LAYOUTS: &[(&str, Layout)] = &[
    ("relaxed", Layout::Relaxed),
    ("std", Layout::Std),
    ("dx", Layout::Dx),
    ("scalar", Layout::Scalar),
];
