//! What the code does with each variable, where no decoration says.

use std::collections::{HashMap, HashSet};

use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Op, StorageClass};

use super::index::Index;

#[derive(Default)]
pub(super) struct Usage {
    /// The ids that each function mentions.
    mentions: HashMap<u32, Vec<u32>>,
    /// The variables of images and samplers that meet in a sample.
    pub sampled: HashSet<u32>,
    /// Those among them that meet in a depth comparison.
    pub compared: HashSet<u32>,
    /// For each `OpSampledImage`, what its sampler and its image may have come from.
    pub meetings: Vec<(HashSet<u32>, HashSet<u32>)>,
    /// Whether an array of handles has an index that is no constant.
    pub indexes_handles: bool,
}

impl Usage {
    pub fn new(module: &Module, index: &Index) -> Self {
        let mut usage = Usage::default();
        // The values that each handle may have come from.
        let mut sources: HashMap<u32, Vec<u32>> = HashMap::new();
        let mut parameters = HashMap::new();
        parameters.extend(module.functions.iter().map(|f| (f.def_id(), &f.parameters)));
        let mut sampled = Vec::new();
        let mut compared = Vec::new();
        let mut meetings = Vec::new();
        for function in &module.functions {
            let mentions = usage.mentions.entry(function.def_id().unwrap_or(0)).or_default();
            for instruction in function.blocks.iter().flat_map(|block| &block.instructions) {
                let ids = ids(instruction);
                match (instruction.class.opcode, &ids[..]) {
                    (Op::SampledImage, &[image, sampler]) => meetings.push((sampler, image)),
                    (Op::AccessChain, [base, indices @ ..]) => {
                        usage.indexes_handles |=
                            matches!(index.variable(*base), Ok((StorageClass::UniformConstant, _)))
                                && !indices.iter().all(|&id| is_constant(id, index));
                    }
                    _ => {}
                }
                match (instruction.class.opcode, &ids[..]) {
                    (Op::FunctionCall, [callee, arguments @ ..]) => {
                        let declared =
                            parameters.get(&Some(*callee)).into_iter().copied().flatten();
                        for (parameter, argument) in declared.zip(arguments) {
                            let id = parameter.result_id.unwrap_or(0);
                            sources.entry(id).or_default().push(*argument);
                        }
                    }
                    (Op::Store, [to, from, ..]) => sources.entry(*to).or_default().push(*from),
                    (_, [handle, ..]) if samples(instruction) => {
                        sampled.push(*handle);
                        compared
                            .extend(instruction.class.opname.contains("Dref").then_some(*handle));
                    }
                    _ if yields_handle(instruction, index) => {
                        sources.entry(instruction.result_id.unwrap_or(0)).or_default().extend(&ids);
                    }
                    _ => {}
                }
                mentions.extend(ids);
            }
        }
        usage.sampled = closure(sampled, &sources);
        usage.compared = closure(compared, &sources);
        let origins = |id| closure(vec![id], &sources);
        usage.meetings.extend(meetings.iter().map(|it| (origins(it.0), origins(it.1))));
        usage
    }

    /// Every id that a function or its callees mention.
    pub fn reached_from(&self, function: u32) -> HashSet<u32> {
        closure(vec![function], &self.mentions)
    }
}

fn ids(instruction: &Instruction) -> Vec<u32> {
    instruction.operands.iter().filter_map(Operand::id_ref_any).collect()
}

fn is_constant(id: u32, index: &Index) -> bool {
    index.definition(id).is_ok_and(|definition| definition.class.opcode == Op::Constant)
}

fn samples(instruction: &Instruction) -> bool {
    let name = instruction.class.opname;
    name.starts_with("Image")
        && ["Sample", "Gather", "QueryLod"].iter().any(|op| name.contains(op))
        && name != "ImageQuerySamples"
}

fn yields_handle(instruction: &Instruction, index: &Index) -> bool {
    let ty = instruction.result_type.and_then(|ty| index.definition(ty).ok());
    ty.is_some_and(|ty| {
        use Op::{TypeImage, TypePointer, TypeSampledImage, TypeSampler};
        matches!(ty.class.opcode, TypeImage | TypeSampler | TypeSampledImage | TypePointer)
    })
}

fn closure(mut pending: Vec<u32>, edges: &HashMap<u32, Vec<u32>>) -> HashSet<u32> {
    let mut seen = HashSet::new();
    while let Some(id) = pending.pop() {
        if seen.insert(id) {
            pending.extend(edges.get(&id).into_iter().flatten());
        }
    }
    seen
}
