//! One input, from its file to everything that the command asks for.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use hlsl_core::reflection::Interface;
use hlsl_core::{Diagnostic, Error, Phase, Severity, Source, Subject};
use hlsl_reflect::RustOptions;

use crate::assembly::disassemble;
use crate::command::{Command, Emit};
use crate::input::Inputs;
use crate::{json, output};

/// What a job leaves to be printed, so that jobs in parallel do not mix their lines.
#[derive(Default)]
pub struct Outcome {
    pub succeeded: bool,
    pub messages: String,
    pub printed: Vec<u8>,
}

enum Failure {
    Shader(Error),
    Other(String),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Failure::Shader(error)
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Failure::Other(message)
    }
}

struct Job<'a> {
    command: &'a Command,
    input: &'a Path,
    output: Option<PathBuf>,
    outcome: Outcome,
}

pub fn run(command: &Command, input: &Path) -> Outcome {
    let output = command.output_for(input);
    let mut job = Job { command, input, output, outcome: Outcome::default() };
    for word in &command.stray_words {
        let mut warning = Diagnostic::error(format!("`{}` is no flag or file", word.display()));
        warning.severity = Severity::Warning;
        job.show(&[warning]);
    }
    match job.build() {
        Ok(()) => job.outcome.succeeded = true,
        Err(Failure::Shader(error)) => job.show(&error.diagnostics),
        Err(Failure::Other(message)) => job.show(&[Diagnostic::error(message)]),
    }
    job.outcome
}

impl Job<'_> {
    fn build(&mut self) -> Result<(), Failure> {
        let files =
            Inputs::new(self.command.piped_as.as_deref().filter(|name| *name == self.input))?;
        if self.input.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("spv")) {
            let described = self.describe_module(&files);
            return Ok(described.map_err(|why| format!("`{}`: {why}", self.input.display()))?);
        }
        let source = Source::file(self.input);
        let options = &self.command.options;
        if self.command.only_check {
            return self.check(&source, &files);
        }
        let phase = match self.command.emit {
            _ if self.command.only_dependencies => Phase::Preprocessed,
            Some(Emit::Preprocessed) => Phase::Preprocessed,
            Some(Emit::Ast) => Phase::Ast,
            Some(Emit::Lowered) => Phase::Lowered,
            Some(Emit::Ir) => Phase::Ir,
            _ => {
                let compiled = hlsl_core::compile(&source, options, &files)?;
                self.show(&compiled.warnings);
                for (phase, time) in &compiled.timings {
                    self.outcome.messages += &format!("time {phase}: {time:.1?}\n");
                }
                self.write_dependencies(&compiled.dependencies)?;
                if let (Some(text), Some(Emit::Wgsl)) = (&compiled.wgsl, self.command.emit) {
                    return Ok(self.write_main(text.as_bytes())?);
                }
                if compiled.wgsl.is_some() && self.command.emit == Some(Emit::Rust) {
                    let code = hlsl_reflect::rust_shader(&compiled, &self.rust_options());
                    return Ok(
                        self.write_main(code.map_err(|error| error.to_string())?.as_bytes())?
                    );
                }
                return Ok(self.write_module(&compiled.words, &compiled.interface)?);
            }
        };
        let listing = hlsl_core::inspect(&source, options, &files, phase)?;
        self.show(&listing.warnings);
        self.write_dependencies(&listing.dependencies)?;
        if !self.command.only_dependencies {
            self.write_main(listing.text.as_bytes())?;
        }
        Ok(())
    }

    /// A file without a `main`, or whose stage is unknown, is checked as far as that allows.
    fn check(&mut self, source: &Source, files: &Inputs) -> Result<(), Failure> {
        let mut error = match hlsl_core::compile(source, &self.command.options, files) {
            Ok(compiled) => {
                self.show(&compiled.warnings);
                return Ok(());
            }
            Err(error) => error,
        };
        let default_entry = Some(Subject::EntryPoint("main".into()));
        error.diagnostics.retain(|diagnostic| diagnostic.subject != default_entry);
        if error.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error) {
            return Err(error.into());
        }
        self.show(&error.diagnostics);
        Ok(())
    }

    fn describe_module(&mut self, files: &Inputs) -> Result<(), String> {
        let piped = files.piped(self.input).map(|bytes| Ok(bytes.to_vec()));
        let bytes = piped
            .unwrap_or_else(|| std::fs::read(self.input))
            .map_err(|error| error.to_string())?;
        let words = hlsl_reflect::spirv_words(&bytes).map_err(|error| error.to_string())?;
        let interface = match self.command.emit {
            Some(Emit::Preprocessed | Emit::Ast | Emit::Lowered | Emit::Ir | Emit::Wgsl) => {
                return Err("a module has no source; try `--emit asm`, `json` or `rust`".into());
            }
            Some(Emit::Json | Emit::Rust) => {
                hlsl_reflect::read_interface(&words).map_err(|error| error.to_string())?
            }
            _ => Interface::default(),
        };
        self.write_dependencies(&[self.input.to_owned()])?;
        self.write_module(&words, &interface)
    }

    fn rust_options(&self) -> RustOptions {
        let mut options = RustOptions::default();
        options.host = self.command.options.host;
        options.label = self.input.file_name().map(|name| name.to_string_lossy().into_owned());
        options
    }

    fn write_module(&mut self, words: &[u32], interface: &Interface) -> Result<(), String> {
        let command = self.command;
        let main = match command.emit {
            None => None,
            Some(Emit::Assembly) => Some(disassemble(words)?.into_bytes().into()),
            Some(Emit::Json) => Some(json::interface(interface).into_bytes().into()),
            Some(Emit::Rust) => {
                let code = hlsl_reflect::rust_module(words, interface, &self.rust_options());
                Some(code.map_err(|error| error.to_string())?.into_bytes().into())
            }
            Some(_) => Some(output::module_bytes(words)),
        };
        if let Some(path) = &command.assembly_file {
            output::write_file(path, disassemble(words)?.as_bytes())?;
        }
        if let Some(path) = &command.header_file {
            let entry = command.options.entries.first().map_or("main", |entry| &entry.name);
            let variable = command.header_variable.clone().unwrap_or(format!("g_{entry}"));
            output::write_file(path, output::c_header(&variable, words).as_bytes())?;
        }
        main.map_or(Ok(()), |bytes| self.write_main(&bytes))
    }

    fn write_main(&mut self, bytes: &[u8]) -> Result<(), String> {
        match &self.output {
            Some(path) if path.as_os_str() != "-" => return output::write_file(path, bytes),
            _ => self.outcome.printed = bytes.to_vec(),
        }
        Ok(())
    }

    fn write_dependencies(&mut self, dependencies: &[PathBuf]) -> Result<(), String> {
        let command = self.command;
        if command.list_includes && !command.json_messages {
            for path in dependencies {
                self.outcome.messages += &format!("read {}\n", path.display());
            }
        }
        let target = self.output.as_ref().or(command.header_file.as_ref());
        let target = target.or(command.assembly_file.as_ref()).map_or(self.input, PathBuf::as_path);
        let rule = || output::dependency_rule(target, dependencies).map(String::into_bytes);
        match command.dependency_file_for(target) {
            Some(path) => output::write_file(&path, &rule()?)?,
            None if command.only_dependencies => self.outcome.printed = rule()?,
            None => {}
        }
        Ok(())
    }

    fn show(&mut self, diagnostics: &[Diagnostic]) {
        let on_terminal = || {
            self.command.message_file.is_none()
                && std::io::stderr().is_terminal()
                && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
                && std::env::var_os("TERM").is_none_or(|value| value != "dumb")
        };
        for diagnostic in diagnostics {
            self.outcome.messages += &if self.command.json_messages {
                json::diagnostic(diagnostic)
            } else if self.command.color.unwrap_or_else(on_terminal) {
                diagnostic.colored() + "\n\n"
            } else {
                format!("{diagnostic}\n\n")
            };
        }
    }
}
