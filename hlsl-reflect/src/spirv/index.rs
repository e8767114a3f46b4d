//! A module's definitions, names and decorations by id.

use std::collections::HashMap;

use rspirv::dr::{Instruction, Module, Operand};
use rspirv::grammar::reflect::is_block_terminator;
use rspirv::spirv::{BuiltIn, Decoration, Op, StorageClass};

use super::malformed;
use crate::Error;

/// An id, or one of its members.
type Target = (u32, Option<u32>);

pub(super) struct Index<'a> {
    pub module: &'a Module,
    definitions: HashMap<u32, &'a Instruction>,
    names: HashMap<Target, &'a str>,
    /// The first literal of each decoration, or zero.
    decorations: HashMap<(Target, Decoration), u32>,
    /// Buffers with their counters, where the module says so.
    pub counters: HashMap<u32, u32>,
    modes: HashMap<u32, Vec<&'a [Operand]>>,
    workgroup_size: Option<u32>,
}

/// Parses a module, having first checked what rspirv takes on trust.
pub(super) fn load(words: &[u32]) -> Result<Module, Error> {
    let mut rest = words.get(5..).ok_or_else(|| malformed("the header is cut short"))?;
    let mut kept = words[..5].to_vec();
    let mut is_in_block = false;
    while let [first, ..] = rest {
        let length = *first as usize >> 16;
        let (instruction, after) = (rest.split_at_checked(length).filter(|_| length > 0))
            .ok_or_else(|| malformed("an instruction has a wrong length"))?;
        let op = Op::from_u32(first & 0xffff);
        is_in_block =
            op == Some(Op::Label) || (is_in_block && !op.is_some_and(is_block_terminator));
        match op {
            // rspirv panics on some operands of these two, and neither is part of an interface.
            Some(Op::SpecConstantOp) => {}
            Some(Op::Switch) => kept.push(1 << 16 | Op::Unreachable as u32),
            // Debug information, which it refuses outside a block.
            Some(Op::ExtInst | Op::ExtInstWithForwardRefsKHR) if !is_in_block => {}
            _ => kept.extend(instruction),
        }
        rest = after;
    }
    rspirv::dr::load_words(kept).map_err(malformed)
}

/// The operand `position`, which must be an id.
pub(super) fn id(instruction: &Instruction, position: usize) -> Result<u32, Error> {
    let id = instruction.operands.get(position).and_then(Operand::id_ref_any);
    id.ok_or_else(|| malformed(format!("Op{} lacks an id", instruction.class.opname)))
}

/// The operand `position`, which must be a number.
pub(super) fn literal(instruction: &Instruction, position: usize) -> Result<u32, Error> {
    match instruction.operands.get(position) {
        Some(&Operand::LiteralBit32(value)) => Ok(value),
        _ => Err(malformed(format!("Op{} lacks a number", instruction.class.opname))),
    }
}

impl<'a> Index<'a> {
    pub fn new(module: &'a Module) -> Self {
        let definitions = module.all_inst_iter().filter_map(|each| Some((each.result_id?, each)));
        let mut index = Index {
            module,
            definitions: definitions.collect(),
            names: HashMap::new(),
            decorations: HashMap::new(),
            counters: HashMap::new(),
            modes: HashMap::new(),
            workgroup_size: None,
        };
        let notes = module.debug_names.iter().chain(&module.annotations);
        for instruction in notes.chain(&module.execution_modes) {
            match &instruction.operands[..] {
                [Operand::IdRef(id), Operand::LiteralBit32(member), rest @ ..] => {
                    index.note((*id, Some(*member)), rest);
                }
                [Operand::IdRef(id), rest @ ..] => index.note((*id, None), rest),
                _ => {}
            }
        }
        index
    }

    fn note(&mut self, target: Target, operands: &'a [Operand]) {
        match operands {
            [Operand::LiteralString(name)] if !name.is_empty() => {
                self.names.insert(target, name);
            }
            [Operand::ExecutionMode(_), ..] => {
                self.modes.entry(target.0).or_default().push(operands)
            }
            [_, Operand::BuiltIn(BuiltIn::WorkgroupSize)] => self.workgroup_size = Some(target.0),
            [Operand::Decoration(Decoration::CounterBuffer), Operand::IdRef(counter)] => {
                self.counters.insert(target.0, *counter);
            }
            [Operand::Decoration(decoration), rest @ ..] => {
                let value = if let [Operand::LiteralBit32(value), ..] = rest { *value } else { 0 };
                self.decorations.insert((target, *decoration), value);
            }
            _ => {}
        }
    }

    pub fn definition(&self, id: u32) -> Result<&'a Instruction, Error> {
        self.definitions.get(&id).copied().ok_or_else(|| malformed(format!("%{id} is not defined")))
    }

    pub fn name(&self, id: u32, member: Option<u32>) -> Option<&'a str> {
        self.names.get(&(id, member)).copied()
    }

    pub fn decoration(&self, id: u32, member: Option<u32>, which: Decoration) -> Option<u32> {
        self.decorations.get(&((id, member), which)).copied()
    }

    pub fn has(&self, id: u32, member: Option<u32>, which: Decoration) -> bool {
        self.decoration(id, member, which).is_some()
    }

    pub fn modes(&self, function: u32) -> &[&'a [Operand]] {
        self.modes.get(&function).map_or(&[], Vec::as_slice)
    }

    pub fn workgroup_size_constant(&self) -> Option<&'a Instruction> {
        self.definition(self.workgroup_size?).ok()
    }

    /// A variable's storage class and the type that it holds.
    pub fn variable(&self, id: u32) -> Result<(StorageClass, u32), Error> {
        let pointer = self.definition(self.definition(id)?.result_type.unwrap_or(0))?;
        match pointer.operands[..] {
            [Operand::StorageClass(class), Operand::IdRef(pointee)] => Ok((class, pointee)),
            _ => Err(malformed(format!("%{id} is not a variable"))),
        }
    }

    /// The bits of a scalar constant, or the default of a specialisation constant.
    pub fn constant(&self, id: u32) -> Option<u64> {
        let constant = self.definition(id).ok()?;
        match (constant.class.opcode, &constant.operands[..]) {
            (Op::ConstantTrue | Op::SpecConstantTrue, _) => Some(1),
            (Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull, _) => Some(0),
            (Op::Constant | Op::SpecConstant, &[Operand::LiteralBit32(bits)]) => Some(bits.into()),
            (Op::Constant | Op::SpecConstant, &[Operand::LiteralBit64(bits)]) => Some(bits),
            _ => None,
        }
    }

    /// The length of an `OpTypeArray`.
    pub fn length(&self, array: &Instruction) -> Result<u32, Error> {
        let length = self.constant(id(array, 1)?).and_then(|length| u32::try_from(length).ok());
        let length = length.filter(|&length| length > 0);
        length.ok_or_else(|| Error::new("an array's length is not a plain, positive constant"))
    }
}
