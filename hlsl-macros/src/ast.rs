//! One call of the macro as it is written, with the span of everything that an error may be about.

use hlsl_core::{Layout, Output, Stage};
use hlsl_reflect::__private::Subject;
use hlsl_reflect::Math;
use proc_macro2::{Ident, Span, TokenStream};

/// What follows a module's header, or the whole of an expression.
#[derive(Default)]
pub struct Call {
    pub settings: Settings,
    pub members: Vec<Member>,
}

/// `#[attributes] pub mod name`.
pub struct Header {
    /// The attributes, and the visibility.
    pub prefix: TokenStream,
    pub has_doc: bool,
    pub has_cfg: bool,
    pub has_visibility: bool,
    pub name: Ident,
}

/// `mod name { … }` in a library.
pub struct Member {
    pub header: Header,
    pub settings: Settings,
}

/// A name, a string or a macro's replacement text.
#[derive(Clone)]
pub struct Text {
    pub value: String,
    pub span: Span,
}

/// `{ name = value, … }`.
pub type Table<T> = Vec<(Text, T)>;

/// `frag = "name" in "file"`.
#[derive(Clone)]
pub struct EntryPoint {
    pub stage: Stage,
    pub name: Text,
    pub file: Option<Text>,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Numbering {
    Auto,
    Aliased,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Warnings {
    Allow,
    Warn,
    Deny,
}

/// The options of a call or of a member. Each field is the option of its name.
#[derive(Clone, Default)]
pub struct Settings {
    pub path: Option<Text>,
    pub source: Option<Text>,
    pub stage: Option<Stage>,
    pub entry: Option<Text>,
    pub entry_points: Vec<EntryPoint>,
    pub defines: Table<String>,
    pub include: Vec<Text>,
    pub hlsl: Option<Text>,
    pub vulkan: Option<Text>,
    pub layout: Option<Layout>,
    pub bindings: Option<Numbering>,
    pub host: Option<Text>,
    pub output: Option<Output>,
    pub debug: Option<bool>,
    /// With the spellings of `vk::image_format`.
    pub storage_formats: Table<&'static str>,
    pub warnings: Option<Warnings>,
    /// In the order in which they apply.
    pub args: Vec<Text>,
    pub shared: Vec<Text>,
    /// A bare name has no values.
    pub variants: Table<Option<Vec<String>>>,
    pub exclude: Vec<Table<String>>,
    pub types: Table<TokenStream>,
    pub math: Option<Math>,
    pub dynamic_offsets: Vec<Text>,
    pub unfilterable: Vec<Text>,
    pub bindless: Vec<Text>,
    pub immutable_samplers: Vec<Text>,
    pub vertex_formats: Table<String>,
    pub per_instance: Vec<Text>,
    pub crates: Table<TokenStream>,
    /// Each path under its last segment.
    pub derive: Table<TokenStream>,
    /// Where each option, and each name within one, is written.
    pub spans: Vec<(Subject, Span)>,
}

impl Settings {
    /// Where `name` is written in `option`. An empty name asks for the option itself.
    pub fn span_of(&self, option: &str, name: &str) -> Option<Span> {
        let is_it = |subject: &Subject| subject.option == option && subject.name == name;
        self.spans.iter().find(|(subject, _)| is_it(subject)).map(|(_, span)| *span)
    }

    /// A member's options under those of its library: its own win, and lists add up.
    pub fn within(mut self, outer: &Settings) -> Settings {
        let outer = outer.clone();
        if self.path.is_none() && self.source.is_none() && !self.names_every_file() {
            self.path = outer.path;
            self.source = outer.source;
        }
        // The two ways to name entry points exclude each other.
        let has_own_entry = self.stage.is_some() || self.entry.is_some();
        if self.entry_points.is_empty() {
            self.stage = self.stage.or(outer.stage);
            self.entry = self.entry.or(outer.entry);
        }
        if !has_own_entry {
            add_up(&mut self.entry_points, outer.entry_points, |a, b| a.stage == b.stage);
        }
        self.hlsl = self.hlsl.or(outer.hlsl);
        self.vulkan = self.vulkan.or(outer.vulkan);
        self.layout = self.layout.or(outer.layout);
        self.bindings = self.bindings.or(outer.bindings);
        self.host = self.host.or(outer.host);
        self.output = self.output.or(outer.output);
        self.debug = self.debug.or(outer.debug);
        self.warnings = self.warnings.or(outer.warnings);
        self.math = self.math.or(outer.math);

        // A macro is a define or an axis, and the member says which.
        let mut defines = outer.defines;
        let mut variants = outer.variants;
        defines.retain(|(name, _)| self.span_of("variants", &name.value).is_none());
        variants.retain(|(name, _)| self.span_of("defines", &name.value).is_none());
        add_up(&mut self.defines, defines, same_key);
        add_up(&mut self.variants, variants, same_key);
        add_up(&mut self.storage_formats, outer.storage_formats, same_key);
        add_up(&mut self.types, outer.types, same_key);
        add_up(&mut self.vertex_formats, outer.vertex_formats, same_key);
        add_up(&mut self.crates, outer.crates, same_key);
        add_up(&mut self.derive, outer.derive, same_key);
        self.args.splice(0..0, outer.args);
        self.include.extend(outer.include);
        self.exclude.extend(outer.exclude);
        self.dynamic_offsets.extend(outer.dynamic_offsets);
        self.unfilterable.extend(outer.unfilterable);
        self.bindless.extend(outer.bindless);
        self.immutable_samplers.extend(outer.immutable_samplers);
        self.per_instance.extend(outer.per_instance);
        self.spans.extend(outer.spans);
        self
    }

    pub fn wants_wgsl(&self) -> bool {
        self.output == Some(Output::Wgsl)
            || self.host.as_ref().is_some_and(|it| it.value == "webgpu")
    }

    /// Whether there are entry points, and each has `in`.
    pub fn names_every_file(&self) -> bool {
        !self.entry_points.is_empty() && self.entry_points.iter().all(|it| it.file.is_some())
    }
}

fn same_key<T>(a: &(Text, T), b: &(Text, T)) -> bool {
    a.0.value == b.0.value
}

/// Puts the outer items first, less those that an own one replaces.
fn add_up<T>(own: &mut Vec<T>, mut outer: Vec<T>, replaces: fn(&T, &T) -> bool) {
    outer.retain(|item| !own.iter().any(|own| replaces(own, item)));
    own.splice(0..0, outer);
}
