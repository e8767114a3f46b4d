//! The grammar of each option.

use hlsl_core::reflection::FormatInfo;
use hlsl_core::{Layout, Output, Stage};
use hlsl_reflect::__private::{CollectVec, Mapped, Subject};
use hlsl_reflect::Math;
use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Error, Result, Token, token};

use super::values::{
    choice, list, name, peek_macro, position, replacement, string, table, unknown, until_comma,
    word,
};
use crate::ast::{EntryPoint, Numbering, Settings, Table, Text, Warnings};

#[rustfmt::skip]
const COMPILER_OPTIONS: &[&str] = &[
    "stage", "entry", "source", "defines", "include", "hlsl", "vulkan", "layout", "bindings",
    "host", "output", "storage_formats", "debug", "warnings", "args",
];

#[rustfmt::skip]
const MODULE_OPTIONS: &[&str] = &[
    "shared", "variants", "exclude", "types", "math", "dynamic_offsets", "unfilterable",
    "vertex_formats", "per_instance", "derive", "crates", "bindless", "immutable_samplers",
];

const CRATES: &[&str] = &["include_hlsl", "wgpu", "ash", "glam"];
const LAYOUTS: &[(&str, Layout)] = &[
    ("relaxed", Layout::Relaxed),
    ("std", Layout::Std),
    ("dx", Layout::Dx),
    ("scalar", Layout::Scalar),
];
const MATH_LIBRARIES: &[(&str, Math)] = &[("arrays", Math::Arrays), ("glam", Math::Glam)];
const NUMBERINGS: &[(&str, Numbering)] =
    &[("auto", Numbering::Auto), ("aliased", Numbering::Aliased)];
const OUTPUTS: &[(&str, Output)] = &[("spirv", Output::Spirv), ("wgsl", Output::Wgsl)];
const SWITCH: &[(&str, bool)] = &[("false", false), ("true", true)];
const WARNING_LEVELS: &[(&str, Warnings)] =
    &[("allow", Warnings::Allow), ("warn", Warnings::Warn), ("deny", Warnings::Deny)];

/// Where the options stand.
#[derive(Clone, Copy, PartialEq)]
pub enum Context {
    Expression,
    Module,
    Member,
}

/// Reads the path or one option.
pub fn read(settings: &mut Settings, input: ParseStream, context: Context) -> Result<()> {
    let is_named = input.peek(Ident::peek_any) && !peek_macro(input);
    if !is_named && settings.path.is_none() {
        settings.path = Some(string(input, "the shader's path")?);
        return Ok(());
    }
    let key = name(input, "an option, such as `stage = frag`")?;
    let mut all = COMPILER_OPTIONS.to_vec();
    all.extend_from_slice(MODULE_OPTIONS);
    all.append(&mut stage_names());
    let Some(&option) = all.iter().find(|&&option| option == key.value) else {
        return Err(unknown("option", &key, &all));
    };
    let misplaced = |problem: &str| Err(Error::new(key.span, format!("`{option}` {problem}")));
    if context == Context::Expression && MODULE_OPTIONS.contains(&option) {
        return misplaced("needs a module: `include_hlsl!(mod name, …)`");
    }
    if context == Context::Member && option == "shared" {
        return misplaced("belongs to the library, outside its members");
    }
    let mut reader = Reader { settings, option };
    let stage = Stage::from_name(option);
    // A ray-tracing stage may be repeated, in place of a list.
    if stage.is_none_or(|stage| stage < Stage::RayGeneration) {
        reader.note(&Text { value: String::new(), span: key.span })?;
    }
    input.parse::<Token![=]>()?;
    match stage {
        Some(stage) => reader.entry_points(input, stage),
        None if COMPILER_OPTIONS.contains(&option) => reader.compiler_option(input),
        None => reader.module_option(input),
    }
}

fn stage_names() -> Vec<&'static str> {
    Stage::ALL.mapped(|stage| stage.name())
}

/// Reads the value of one option.
struct Reader<'a> {
    settings: &'a mut Settings,
    option: &'static str,
}

impl Reader<'_> {
    fn compiler_option(&mut self, input: ParseStream) -> Result<()> {
        match self.option {
            "stage" => {
                self.settings.stage = Some(Stage::ALL[position(input, "stage", &stage_names())?]);
            }
            "entry" => self.settings.entry = Some(self.entry_name(input)?),
            "source" => self.settings.source = Some(string(input, "the shader's text")?),
            "defines" => {
                self.settings.defines = self.table(input, "TAPS = 8, SHADOWS", define_value)?;
            }
            "include" => {
                self.settings.include =
                    list(input, "\"shaders\"", &mut |it| string(it, "a folder"))?;
            }
            "hlsl" => self.settings.hlsl = Some(word(input)?),
            "vulkan" => self.settings.vulkan = Some(word(input)?),
            "layout" => self.settings.layout = Some(choice(input, "layout", LAYOUTS)?),
            "bindings" => self.settings.bindings = Some(choice(input, "numbering", NUMBERINGS)?),
            "host" => self.settings.host = Some(word(input)?),
            "output" => self.settings.output = Some(choice(input, "output", OUTPUTS)?),
            "debug" => self.settings.debug = Some(choice(input, "value", SWITCH)?),
            "storage_formats" => {
                self.settings.storage_formats =
                    self.table(input, "image = Rgba8Unorm", storage_format)?;
            }
            "warnings" => self.settings.warnings = Some(choice(input, "level", WARNING_LEVELS)?),
            _ => self.settings.args.push(string(input, "flags for `hlslc`")?),
        }
        Ok(())
    }

    fn module_option(&mut self, input: ParseStream) -> Result<()> {
        match self.option {
            "shared" => {
                let mut header = |input: ParseStream| string(input, "a header's path");
                self.settings.shared = list(input, "\"common.hlsli\"", &mut header)?;
            }
            "variants" => {
                self.settings.variants =
                    self.table(input, "SHADOWS, TAPS = [4, 16]", axis_values)?;
            }
            "exclude" => {
                self.settings.exclude = list(input, "{ SHADOWS, TAPS = 4 }", &mut exclusion)?
            }
            "types" => {
                let ty = |input: ParseStream| path(input, "a type", true);
                self.settings.types = self.table(input, "Light = crate::Light", ty)?;
            }
            "crates" => {
                let path = |input: ParseStream| path(input, "a path", false);
                self.settings.crates = self.table(input, "wgpu = eframe::wgpu", path)?;
                if let Some((name, _)) =
                    self.settings.crates.iter().find(|it| !CRATES.contains(&&*it.0.value))
                {
                    return Err(unknown("crate", name, CRATES));
                }
            }
            "derive" => {
                self.settings.derive = list(input, "Hash, serde::Serialize", &mut |input| {
                    let path = until_comma(input, "a trait", false)?;
                    let Some(TokenTree::Ident(last)) = path.last() else {
                        return Err(Error::new(input.cursor().prev_span(), "expected a trait"));
                    };
                    let name = Text { value: last.to_string(), span: last.span() };
                    self.note(&name).map(|()| (name, TokenStream::from_iter(path)))
                })?;
            }
            "math" => self.settings.math = Some(choice(input, "math library", MATH_LIBRARIES)?),
            "vertex_formats" => {
                self.settings.vertex_formats = self.table(input, "color = Unorm8x4", |input| {
                    input.parse::<Token![=]>()?;
                    Ok(name(input, "a vertex format")?.value)
                })?;
            }
            "dynamic_offsets" => self.settings.dynamic_offsets = self.names(input)?,
            "bindless" => self.settings.bindless = self.names(input)?,
            "immutable_samplers" => self.settings.immutable_samplers = self.names(input)?,
            "unfilterable" => self.settings.unfilterable = self.names(input)?,
            _ => self.settings.per_instance = self.names(input)?,
        }
        Ok(())
    }

    /// `"f"`, `"f" in "file"`, or a list of either, which `in "file"` may follow.
    fn entry_points(&mut self, input: ParseStream, stage: Stage) -> Result<()> {
        let mut one = |input: ParseStream| {
            let name = self.entry_name(input)?;
            Ok(EntryPoint { stage, name, file: entry_file(input)? })
        };
        let mut entries = match input.peek(token::Bracket) {
            true => list(input, "\"Down\", \"Up\"", &mut one)?,
            false => vec![one(input)?],
        };
        if entries.is_empty() {
            return Err(Error::new(input.cursor().prev_span(), "expected at least one name"));
        }
        let file = entry_file(input)?;
        for entry in entries.iter_mut().filter(|entry| entry.file.is_none()) {
            entry.file.clone_from(&file);
        }
        self.settings.entry_points.append(&mut entries);
        Ok(())
    }

    fn entry_name(&mut self, input: ParseStream) -> Result<Text> {
        let name = string(input, "the entry point's name")?;
        let subject = Subject { option: "entry", name: name.value.clone() };
        self.settings.spans.push((subject, name.span));
        Ok(name)
    }

    /// Remembers where the option, or a name within it, is written. Each may be written once.
    fn note(&mut self, name: &Text) -> Result<()> {
        if self.settings.span_of(self.option, &name.value).is_some() {
            let repeated = if name.value.is_empty() { self.option } else { &name.value };
            return Err(Error::new(name.span, format!("`{repeated}` is given twice")));
        }
        let subject = Subject { option: self.option, name: name.value.clone() };
        self.settings.spans.push((subject, name.span));
        Ok(())
    }

    fn key(&mut self, input: ParseStream) -> Result<Text> {
        let name = name(input, "a name")?;
        self.note(&name).map(|()| name)
    }

    fn names(&mut self, input: ParseStream) -> Result<Vec<Text>> {
        list(input, "a, b", &mut |input| self.key(input))
    }

    /// `value` reads what follows each name.
    fn table<T>(
        &mut self,
        input: ParseStream,
        example: &str,
        value: fn(ParseStream) -> Result<T>,
    ) -> Result<Table<T>> {
        table(input, example, &mut |input| Ok((self.key(input)?, value(input)?)))
    }
}

fn entry_file(input: ParseStream) -> Result<Option<Text>> {
    let keyword: Option<Token![in]> = input.parse()?;
    keyword.map(|_| string(input, "the entry point's file")).transpose()
}

/// `= value`, or nothing for 1.
fn define_value(input: ParseStream) -> Result<String> {
    match input.parse::<Option<Token![=]>>()? {
        Some(_) => Ok(replacement(input)?.value),
        None => Ok("1".to_owned()),
    }
}

fn storage_format(input: ParseStream) -> Result<&'static str> {
    input.parse::<Token![=]>()?;
    let formats = FormatInfo::all().iter().filter_map(|it| Some((it.texture_format?, it.hlsl)));
    choice(input, "format", &formats.collect_vec())
}

fn path(input: ParseStream, what: &str, is_type: bool) -> Result<TokenStream> {
    input.parse::<Token![=]>()?;
    Ok(TokenStream::from_iter(until_comma(input, what, is_type)?))
}

/// `= [a, b]`, or nothing for a macro that is undefined or 1.
fn axis_values(input: ParseStream) -> Result<Option<Vec<String>>> {
    if input.parse::<Option<Token![=]>>()?.is_none() {
        return Ok(None);
    }
    let span = input.span();
    let mut values: Vec<String> = Vec::new();
    for Text { value, span } in list(input, "0, 1", &mut replacement)? {
        if values.contains(&value) {
            return Err(Error::new(span, format!("`{value}` is given twice")));
        }
        values.push(value);
    }
    if values.is_empty() {
        return Err(Error::new(span, "expected at least one value"));
    }
    Ok(Some(values))
}

fn exclusion(input: ParseStream) -> Result<Table<String>> {
    table(input, "SHADOWS, TAPS = 4", &mut |input| {
        Ok((name(input, "a name")?, define_value(input)?))
    })
}
