//! A module as text.

use rspirv::binary::{Consumer, Disassemble, ParseAction, parse_words};
use rspirv::dr::{Instruction, Loader, ModuleHeader};
use rspirv::spirv::Op;

pub fn disassemble(words: &[u32]) -> Result<String, String> {
    let mut reader = Reader::default();
    parse_words(words, &mut reader)
        .map_err(|error| format!("cannot disassemble the module: {error}"))?;
    let mut module = reader.loader.module();
    module.types_global_values.extend(reader.debug_info);
    Ok(module.disassemble() + "\n")
}

/// rspirv's loader refuses extended instructions outside functions, which debug information has.
#[derive(Default)]
struct Reader {
    loader: Loader,
    debug_info: Vec<Instruction>,
    is_past_globals: bool,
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
        self.is_past_globals |= instruction.class.opcode == Op::Function;
        if self.is_past_globals || instruction.class.opcode != Op::ExtInst {
            return self.loader.consume_instruction(instruction);
        }
        self.debug_info.push(instruction);
        ParseAction::Continue
    }
}
