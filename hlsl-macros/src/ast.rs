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

#[derive(Clone, Copy, PartialEq)]
pub enum Numbering {
    Auto,
    Aliased,
}

#[derive(Clone, Copy, PartialEq)]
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
        find(&self.spans, option, name)
    }

    /// A member's options under those of its library: its own win, and lists add up.
    pub fn within(mut self, outer: &Settings) -> Settings {
        let mut outer = outer.clone();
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
            let is_replaced =
                |it: &EntryPoint| self.entry_points.iter().any(|own| own.stage == it.stage);
            self.entry_points = added_up(&outer.entry_points, &is_replaced, &self.entry_points);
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
        let spans = &self.spans;
        let has = |option, name: &Text| find(spans, option, &name.value).is_some();
        let (defines, variants) = (&outer.defines, &outer.variants);
        add_table(&mut self.defines, defines, &|name| has("variants", name));
        add_table(&mut self.variants, variants, &|name| has("defines", name));
        add_table(&mut self.storage_formats, &outer.storage_formats, &|_| false);
        add_table(&mut self.types, &outer.types, &|_| false);
        add_table(&mut self.vertex_formats, &outer.vertex_formats, &|_| false);
        add_table(&mut self.crates, &outer.crates, &|_| false);
        add_table(&mut self.derive, &outer.derive, &|_| false);
        self.args = added_up(&outer.args, &|_| false, &self.args);
        self.include.append(&mut outer.include);
        self.exclude.append(&mut outer.exclude);
        self.dynamic_offsets.append(&mut outer.dynamic_offsets);
        self.unfilterable.append(&mut outer.unfilterable);
        self.bindless.append(&mut outer.bindless);
        self.immutable_samplers.append(&mut outer.immutable_samplers);
        self.per_instance.append(&mut outer.per_instance);
        self.spans.append(&mut outer.spans);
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

fn find(spans: &[(Subject, Span)], option: &str, name: &str) -> Option<Span> {
    Some(spans.iter().find(|(it, _)| it.option == option && it.name == name)?.1)
}

/// Adds the outer entries whose names are not there, nor `is_taken`.
fn add_table<T: Clone>(own: &mut Table<T>, outer: &Table<T>, is_taken: &dyn Fn(&Text) -> bool) {
    let is_own = |name: &Text| own.iter().any(|it| it.0.value == name.value);
    *own = added_up(outer, &|(name, _)| is_taken(name) || is_own(name), own);
}

/// The outer items that are not replaced, then the own ones.
fn added_up<T: Clone>(outer: &[T], is_replaced: &dyn Fn(&T) -> bool, own: &[T]) -> Vec<T> {
    let mut all = Vec::new();
    for item in outer {
        if !is_replaced(item) {
            all.push(item.clone());
        }
    }
    for item in own {
        all.push(item.clone());
    }
    all
}
