//! A module as text.

use std::iter::once;

use rspirv::binary::{Consumer, Disassemble, ParseAction, parse_words};
use rspirv::dr::{Instruction, Loader, ModuleHeader};
use rspirv::grammar::reflect::is_block_terminator;
use rspirv::spirv::Op;

pub fn disassemble(words: &[u32]) -> Result<String, String> {
    let mut reader =
        Reader { loader: Loader::new(), debug_info: vec![Vec::new()], is_in_block: false };
    parse_words(words, &mut reader)
        .map_err(|error| format!("cannot disassemble the module: {error}"))?;
    let mut module = reader.loader.module();
    let blocks = module.functions.iter_mut().flat_map(|function| &mut function.blocks);
    let places = once(&mut module.types_global_values).chain(blocks.map(|it| &mut it.instructions));
    for (place, debug_info) in places.zip(reader.debug_info) {
        place.extend(debug_info);
    }
    Ok(module.disassemble() + "\n")
}

/// rspirv's loader refuses extended instructions outside blocks, which debug information has.
struct Reader {
    loader: Loader,
    /// Those that follow the globals, then those that follow each block.
    debug_info: Vec<Vec<Instruction>>,
    is_in_block: bool,
}

impl Consumer for Reader {
    fn initialize(&mut self) -> ParseAction {
        self.loader.initialize()
    }

    fn finalize(&mut self) -> ParseAction {
        self.loader.finalize()
    }

    fn consume_header(&mut self, header: ModuleHeader) -> ParseAction {
        self.loader.consume_header(header)
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        match instruction.class.opcode {
            Op::Label => {
                self.is_in_block = true;
                self.debug_info.push(Vec::new());
            }
            op if is_block_terminator(op) => self.is_in_block = false,
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR if !self.is_in_block => {
                let last = self.debug_info.len() - 1;
                self.debug_info[last].push(instruction);
                return ParseAction::Continue;
            }
            _ => {}
        }
        self.loader.consume_instruction(instruction)
    }
}
