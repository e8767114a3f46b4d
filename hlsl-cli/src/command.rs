//! The command line: `hlslc`'s inputs and outputs. All other flags go to [`Options`].

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use hlsl_core::{Host, Options, Output, split_args};

pub enum Request {
    Compile(Box<Command>),
    Print(&'static str),
    /// The command line is right, but we cannot do what it asks.
    Unsupported(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Emit {
    Spirv,
    Wgsl,
    Preprocessed,
    Ast,
    Lowered,
    Ir,
    Assembly,
    Json,
    Rust,
}

/// The names that `--emit` takes, which are also the extensions of files written into a folder.
const EMIT: &[(&str, Emit)] = &[
    ("spv", Emit::Spirv),
    ("wgsl", Emit::Wgsl),
    ("pp", Emit::Preprocessed),
    ("ast", Emit::Ast),
    ("lowered", Emit::Lowered),
    ("ir", Emit::Ir),
    ("asm", Emit::Assembly),
    ("json", Emit::Json),
    ("rust", Emit::Rust),
];

#[derive(Default)]
pub struct Command {
    pub options: Options,
    pub inputs: Vec<PathBuf>,
    /// Arguments that are neither flags nor files, and are passed over with a warning.
    pub stray_words: Vec<PathBuf>,
    /// What goes to `output`, or to standard output without one. `None` prints nothing.
    pub emit: Option<Emit>,
    output: Option<PathBuf>,
    pub assembly_file: Option<PathBuf>,
    pub header_file: Option<PathBuf>,
    pub header_variable: Option<String>,
    /// `--check`: only diagnostics, and no entry point is needed.
    pub only_check: bool,
    /// `--stdin-name`, which `-` among the inputs is replaced by. `None` if there is no `-`.
    pub piped_as: Option<PathBuf>,
    /// `-M`: print the dependencies and stop.
    pub only_dependencies: bool,
    /// `-MD`.
    write_dependencies: bool,
    dependency_file: Option<PathBuf>,
    /// `-H`.
    pub list_includes: bool,
    pub message_file: Option<PathBuf>,
    pub json_messages: bool,
    /// `None` leaves it to the terminal.
    pub color: Option<bool>,
    pub jobs: Option<NonZero<usize>>,
    /// For `-P`: how many inputs came before it.
    preprocess_at: Option<usize>,
    preprocessed_file: Option<PathBuf>,
    unsupported: Option<String>,
}

pub fn parse(args: impl Iterator<Item = OsString>) -> Result<Request, String> {
    let mut expanded = Vec::with_capacity(args.size_hint().0);
    for arg in args {
        let arg = arg.into_string().map_err(|arg| format!("the argument {arg:?} is not UTF-8"))?;
        expand_response_file(arg, 0, &mut expanded)?;
    }
    let args: Vec<&str> = expanded.iter().map(String::as_str).collect();
    let mut command = Box::<Command>::default();
    let mut rest = &args[..];
    while let [first, following @ ..] = rest {
        let taken = match *first {
            "--help" | "-help" | "-h" | "-?" | "/?" => {
                return Ok(Request::Print(include_str!("help.txt")));
            }
            "--version" | "-version" => {
                return Ok(Request::Print(concat!("hlslc ", env!("CARGO_PKG_VERSION"), "\n")));
            }
            "--" => {
                command.inputs.extend(following.iter().map(PathBuf::from));
                break;
            }
            "" => 1,
            _ => command.argument(rest)?,
        };
        rest = &rest[taken..];
    }
    if let Some(message) = command.unsupported {
        return Ok(Request::Unsupported(message));
    }
    command.settle_outputs()?;
    Ok(Request::Compile(command))
}

fn expand_response_file(arg: String, depth: usize, args: &mut Vec<String>) -> Result<(), String> {
    const DEEPEST: usize = 8;
    let Some(path) = arg.strip_prefix('@') else {
        args.push(arg);
        return Ok(());
    };
    if depth == DEEPEST {
        return Err(format!("`@{path}`: response files nest deeper than the limit of {DEEPEST}"));
    }
    let bytes = fs::read(path).map_err(|error| format!("cannot read `{path}`: {error}"))?;
    let text = match &bytes[..] {
        // Windows PowerShell and MSBuild write UTF-16.
        [0xFF, 0xFE, rest @ ..] => {
            let units = rest.chunks_exact(2).map(|pair| u16::from_le_bytes([pair[0], pair[1]]));
            String::from_utf16_lossy(&units.collect::<Vec<_>>())
        }
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => String::from_utf8_lossy(rest).into_owned(),
    };
    let lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
    lines.flat_map(split_args).try_for_each(|arg| expand_response_file(arg, depth + 1, args))
}

impl Command {
    /// Reads one input or flag, and returns how many arguments it took.
    fn argument(&mut self, args: &[&str]) -> Result<usize, String> {
        let first = args[0];
        let slashed = matches!(first.as_bytes(), [b'/', ..]);
        if matches!(first.as_bytes(), [b'-', _, ..]) || slashed && !Path::new(first).exists() {
            if let Some(taken) = self.own_flag(args)? {
                return Ok(taken);
            }
            match self.options.apply_flag(args) {
                Ok(taken) => return Ok(taken),
                // Likelier a missing file than a flag.
                Err(_) if slashed && first.contains('.') => {}
                Err(error) if error.is_unsupported() => {
                    self.unsupported = Some(error.to_string());
                    return Ok(args.len());
                }
                Err(error) => return Err(error.to_string()),
            }
        }
        self.inputs.push(first.into());
        Ok(1)
    }

    fn own_flag(&mut self, args: &[&str]) -> Result<Option<usize>, String> {
        let flag = args[0];
        let body = flag.strip_prefix("--").unwrap_or(&flag[1..]);
        let (name, joined) = match body.as_bytes() {
            [b'F', b'o' | b'c' | b'h' | b'e' | b'i', _, ..]
            | [b'V', b'n', _, ..]
            | [b'M', b'F', _, ..] => (&body[..2], Some(body[2..].trim_start())),
            _ if flag.starts_with("--") => {
                body.split_once('=').map_or((body, None), |(name, value)| (name, Some(value)))
            }
            _ => (body, None),
        };
        let mut taken = 1;
        let mut value = || {
            taken += joined.is_none() as usize;
            joined.or(args.get(1).copied()).ok_or_else(|| format!("`{flag}` needs a value"))
        };
        match name {
            "Fo" | "o" => self.output = Some(value()?.into()),
            "Fc" => self.assembly_file = Some(value()?.into()),
            "Fh" => self.header_file = Some(value()?.into()),
            "Fe" => self.message_file = Some(value()?.into()),
            "Fi" => self.preprocessed_file = Some(value()?.into()),
            "MF" => self.dependency_file = Some(value()?.into()),
            "Vn" => self.header_variable = Some(value()?.into()),
            "check" => self.only_check = true,
            "stdin-name" => self.piped_as = Some(value()?.into()),
            "M" => self.only_dependencies = true,
            "MD" => self.write_dependencies = true,
            "P" => self.preprocess_at = Some(self.inputs.len()),
            "H" | "Vi" => self.list_includes = true,
            "emit" => self.emit = Some(choose(name, value()?, EMIT)?),
            "message-format" => {
                self.json_messages = choose(name, value()?, &[("human", false), ("json", true)])?
            }
            "color" => {
                let choices = [("auto", None), ("always", Some(true)), ("never", Some(false))];
                self.color = choose(name, value()?, &choices)?;
            }
            "jobs" | "j" => {
                let wrong = |_| format!("`{flag}` needs a number above 0");
                self.jobs = Some(value()?.parse().map_err(wrong)?);
            }
            // They only decorate DXC's listings.
            "Cc" | "Ni" | "No" | "Lx" => {}
            _ => return Ok(None),
        }
        Ok(Some(taken))
    }

    fn settle_outputs(&mut self) -> Result<(), String> {
        if self.inputs.is_empty() {
            return Err("no input file".into());
        }
        self.settle_standard_input()?;
        let writes = [&self.output, &self.assembly_file, &self.header_file];
        let asks_for_output = writes.iter().any(|it| it.is_some()) || self.emit.is_some();
        if self.only_check && (asks_for_output || self.preprocess_at.is_some()) {
            return Err("`--check` writes nothing but diagnostics".into());
        }
        if let Some(position) = self.preprocess_at {
            self.settle_preprocessing(position)?;
        }
        let has_files = self.assembly_file.is_some() || self.header_file.is_some();
        if self.emit == Some(Emit::Wgsl) || self.options.host == Some(Host::WebGpu) {
            self.options.output = Output::Wgsl;
        }
        let is_wgsl = self.options.output == Output::Wgsl;
        match self.emit {
            _ if is_wgsl && has_files => return Err("`-Fc` and `-Fh` need SPIR-V, not WGSL".into()),
            Some(Emit::Spirv | Emit::Assembly) if is_wgsl => {
                return Err("this host takes only WGSL; try `--emit wgsl`".into());
            }
            None if is_wgsl => self.emit = Some(Emit::Wgsl),
            None if self.output.is_some() => self.emit = Some(Emit::Spirv),
            None if !has_files => self.emit = Some(Emit::Assembly),
            Some(Emit::Preprocessed | Emit::Ast | Emit::Lowered | Emit::Ir) if has_files => {
                return Err(
                    "`-Fc` and `-Fh` need a module, and this command stops before one".into()
                );
            }
            _ => {}
        }
        if self.inputs.len() > 1 && self.output.as_deref().is_some_and(|path| !is_folder(path)) {
            self.drop_stray_words();
        }
        if self.inputs.len() > 1 {
            self.check_several(has_files)?;
        }
        let named = [&self.output, &self.assembly_file, &self.header_file, &self.message_file];
        let mut outputs = named.into_iter().chain([&self.dependency_file]).flatten();
        match outputs.find(|path| self.inputs.contains(path)) {
            Some(path) => Err(format!("`{}` is both an input and an output", path.display())),
            None => Ok(()),
        }
    }

    fn settle_standard_input(&mut self) -> Result<(), String> {
        let mut dashes = self.inputs.iter_mut().filter(|input| input.as_os_str() == "-");
        match (dashes.next(), dashes.next()) {
            (Some(_), Some(_)) => return Err("standard input can be read only once".into()),
            (Some(dash), None) => dash.clone_from(self.piped_as.get_or_insert("<stdin>".into())),
            _ if self.piped_as.is_some() => return Err("`--stdin-name` needs the input `-`".into()),
            _ => {}
        }
        Ok(())
    }

    fn settle_preprocessing(&mut self, position: usize) -> Result<(), String> {
        self.emit = Some(Emit::Preprocessed);
        if let Some(file) = self.preprocessed_file.take() {
            self.output = Some(file);
        } else if self.output.is_none() && self.inputs.len() == 2 && position < 2 {
            // DXC's older form, `-P OUTPUT`. It must not cost anyone a shader.
            let file = self.inputs.remove(position);
            if fs::read(&file).is_ok_and(|old| !old.is_empty() && !old.starts_with(b"#line ")) {
                return Err(format!("`-P` would overwrite `{}`; use `-Fi`", file.display()));
            }
            self.output = Some(file);
        } else if let (None, [input]) = (&self.output, &self.inputs[..]) {
            self.output = Some(input.with_extension("i"));
        }
        Ok(())
    }

    /// DXC compiles its last input and passes over the rest, so scripts carry stray words.
    fn drop_stray_words(&mut self) {
        let earlier = ..self.inputs.len() - 1;
        if !self.inputs[earlier].iter().any(|input| input.is_file()) {
            self.stray_words = self.inputs.drain(earlier).collect();
        }
    }

    fn check_several(&self, has_files: bool) -> Result<(), String> {
        if has_files || self.dependency_file.is_some() {
            return Err("`-Fc`, `-Fh` and `-MF` take one input".into());
        }
        if self.output.as_deref().is_some_and(|path| !is_folder(path)) {
            return Err("with several inputs, `-Fo` must name a folder: end it with `/`".into());
        }
        let mut seen = BTreeSet::new();
        let mut outputs = self.inputs.iter().filter_map(|input| self.output_for(input));
        match outputs.find(|path| !seen.insert(path.clone())) {
            Some(path) => Err(format!("two inputs would be written to `{}`", path.display())),
            None => Ok(()),
        }
    }

    /// In a folder, `x.frag` becomes `x.frag.spv` and `x.hlsl` becomes `x.spv`.
    pub fn output_for(&self, input: &Path) -> Option<PathBuf> {
        let output = self.output.as_deref()?;
        if !is_folder(output) {
            return Some(output.to_owned());
        }
        let extension = match self.emit {
            Some(Emit::Rust) => "rs",
            _ => EMIT.iter().find(|kind| Some(kind.1) == self.emit)?.0,
        };
        let name = input.file_name().unwrap_or_default().to_string_lossy();
        Some(output.join(format!("{}.{extension}", name.strip_suffix(".hlsl").unwrap_or(&name))))
    }

    /// `target` is what the rule makes.
    pub fn dependency_file_for(&self, target: &Path) -> Option<PathBuf> {
        let beside = || self.write_dependencies.then(|| target.with_extension("d"));
        self.dependency_file.clone().or_else(beside)
    }
}

fn is_folder(path: &Path) -> bool {
    let last = path.as_os_str().as_encoded_bytes().last();
    last.is_some_and(|&byte| std::path::is_separator(byte as char)) || path.is_dir()
}

fn choose<T: Copy>(flag: &str, value: &str, choices: &[(&str, T)]) -> Result<T, String> {
    choices.iter().find(|choice| choice.0 == value).map(|choice| choice.1).ok_or_else(|| {
        let names: Vec<&str> = choices.iter().map(|choice| choice.0).collect();
        format!("`--{flag}` takes one of {}, not `{value}`", names.join(", "))
    })
}
