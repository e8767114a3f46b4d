//! Capabilities, extensions, entry points, and the module as a whole.

use spirv::{AddressingModel, Capability, MemoryModel, Op as Spv, StorageClass};

use super::section::{LONGEST_INSTRUCTION, Section, text_words};
use super::{Emitted, Emitter, Id, Key};
use crate::base::lists::{CollectVec, sort};

use crate::base::intern::Name;
use crate::ir::{EntryPoint, Need, capability};

const MATH: &str = "GLSL.std.450";
const PRINT: &str = "NonSemantic.DebugPrintf";

/// What Vulkan promises to take.
pub(super) const ID_LIMIT: u32 = 0x3F_FFFF;

impl Emitter<'_> {
    pub(super) fn capability(&mut self, wanted: Capability) {
        if self.raw_capability(wanted as u32)
            && let Some(name) = capability::extension(wanted, self.module.version)
        {
            // NVIDIA's extension has the same capabilities, and older drivers have only that.
            const DERIVATIVES: &str = "SPV_NV_compute_shader_derivatives";
            let older = name[8..] == DERIVATIVES[7..]
                && self.cx.options.extensions.iter().any(|listed| listed == DERIVATIVES);
            self.checked_extension(if older { DERIVATIVES } else { name });
        }
    }

    /// One that inline SPIR-V names. Only DXC's habit of adding this extension is kept.
    pub(super) fn inline_capability(&mut self, number: u32) {
        if number == Capability::PhysicalStorageBufferAddresses as u32 {
            self.capability(Capability::PhysicalStorageBufferAddresses);
        }
        self.raw_capability(number);
    }

    /// Returns whether it is new.
    fn raw_capability(&mut self, number: u32) -> bool {
        let is_new = !self.capabilities.contains(&number);
        if is_new {
            self.capabilities.push(number);
            if !self.target.has_capability(number) {
                let name = capability_name(number);
                let why = format!("cannot load a shader that needs SPIR-V's capability {name}");
                self.error(self.target.says(&why));
            }
        }
        is_new
    }

    pub(super) fn extension(&mut self, name: &str) {
        if self.extensions.iter().all(|known| known != name) {
            self.extensions.push(name.to_owned());
            if !self.target.has_extension(name) && self.errors.is_empty() {
                let why = format!("cannot load a shader that needs the extension {name}");
                self.error(self.target.says(&why));
            }
        }
    }

    /// An extension that the compiler chose, which `-fspv-extension` may forbid.
    pub(super) fn checked_extension(&mut self, name: &str) {
        let allowed = &self.cx.options.extensions;
        let covers = |listed: &String| {
            listed.eq_ignore_ascii_case(name) || (listed == "KHR" && name.starts_with("SPV_KHR_"))
        };
        if !allowed.is_empty() && !allowed.iter().any(covers) {
            self.error(format!(
                "the shader needs the extension {name}, which no -fspv-extension allows"
            ));
        }
        self.extension(name);
    }

    /// The id of an extended instruction set that inline SPIR-V names.
    pub(super) fn inline_import(&mut self, set: Name) -> Id {
        match self.cx.names.text(set) {
            MATH => self.math_import(),
            PRINT => self.print_import(),
            name => self.import(Key::Import(set), name),
        }
    }

    pub(super) fn math_import(&mut self) -> Id {
        self.import(Key::MathImport, MATH)
    }

    pub(super) fn print_import(&mut self) -> Id {
        self.import(Key::PrintImport, PRINT)
    }

    pub(super) fn import(&mut self, key: Key, name: &str) -> Id {
        self.once(key, &mut |e| {
            if name.starts_with("NonSemantic.") && e.module.version < 6 {
                e.extension("SPV_KHR_non_semantic_info");
            }
            let id = e.fresh();
            e.out.imports.put_text(Spv::ExtInstImport, &[id], name);
            id
        })
    }

    pub(super) fn declare_needs(&mut self, entry: &EntryPoint, function: Id) {
        for need in &entry.needs {
            match need {
                Need::Capability(wanted) => self.capability(*wanted),
                Need::RawCapability(number) => self.inline_capability(*number),
                Need::Extension(name) => self.extension(name),
                Need::Mode(mode, operands) => self.out.modes.put_parts(
                    Spv::ExecutionMode as u32,
                    &[function, *mode],
                    operands,
                ),
                Need::ModeId(mode, operands) => {
                    let operands = operands.iter().map(|&operand| self.id(operand)).collect_vec();
                    self.out.modes.put_parts(
                        Spv::ExecutionModeId as u32,
                        &[function, *mode],
                        &operands,
                    );
                }
                Need::Version(_) | Need::Feature(_) | Need::Error(_) => {}
            }
        }
    }

    /// Before SPIR-V 1.4 an entry point lists only its inputs and outputs.
    pub(super) fn declare_entry_point(&mut self, entry: &EntryPoint, function: Id) {
        let listed = |class| {
            self.module.version >= 4 || matches!(class, StorageClass::Input | StorageClass::Output)
        };
        let mut interface = self
            .function
            .interface
            .iter()
            .filter(|(_, class)| listed(**class))
            .map(|(id, _)| *id)
            .collect_vec();
        sort(&mut interface);
        let tail = [text_words(&entry.name), interface].concat();
        self.out.entry_points.put_parts(
            Spv::EntryPoint as u32,
            &[entry.model as u32, function],
            &tail,
        );
    }

    pub(super) fn declare_export(&mut self, entry: &EntryPoint, function: Id) {
        let operands = [text_words(&entry.name), vec![spirv::LinkageType::Export as u32]].concat();
        self.decorate(function, spirv::Decoration::LinkageAttributes, &operands);
    }

    pub(super) fn assemble(&mut self) -> Emitted {
        let mut first = Section::default();
        for &number in &self.capabilities {
            first.put(Spv::Capability, &[number]);
        }

        for name in &self.extensions {
            first.put_text(Spv::Extension, &[], name);
        }
        first.append(&self.out.imports);
        let has = |wanted: Capability| self.capabilities.contains(&(wanted as u32));
        let addressing = if has(Capability::PhysicalStorageBufferAddresses) {
            AddressingModel::PhysicalStorageBuffer64
        } else {
            AddressingModel::Logical
        };
        let memory = if has(Capability::VulkanMemoryModel) {
            MemoryModel::Vulkan
        } else {
            MemoryModel::GLSL450
        };
        first.put(Spv::MemoryModel, &[addressing as u32, memory as u32]);

        let out = &self.out;
        let sections = [
            &first,
            &out.entry_points,
            &out.modes,
            &out.strings,
            &out.names,
            &out.decorations,
            &out.globals,
            &out.functions,
        ];
        let mut words =
            Vec::with_capacity(5 + sections.iter().map(|section| section.words.len).sum::<usize>());
        words.extend([
            spirv::MAGIC_NUMBER,
            1 << 16 | (self.module.version as u32) << 8,
            0,
            self.next_id,
            0,
        ]);
        for section in sections {
            words.extend_from_slice(section.words.as_slice());
        }
        if sections.iter().any(|section| section.overflowed) {
            self.error(format!("an array, struct or switch passes SPIR-V's limit of {LONGEST_INSTRUCTION} words in one instruction"));
        }
        if self.next_id > ID_LIMIT {
            self.error(format!("the module passes SPIR-V's limit of {ID_LIMIT} ids"));
        }
        Emitted {
            words,
            capabilities: std::mem::take(&mut self.capabilities),
            extensions: std::mem::take(&mut self.extensions),
        }
    }
}

fn capability_name(number: u32) -> String {
    Capability::from_u32(number).map_or(number.to_string(), |known| format!("{known:?}"))
}
