//! Which vertex buffers each entry point reads in each variant.

use hlsl_core::Stage;
use hlsl_core::reflection::{EntryPoint, StageVariable};

use super::entry_points::source_name;
use super::input::{Part, Shader};
use super::names::Scope;
use super::plan::Plan;
use super::vertex::{self, VertexBuffer};
use crate::Error;
use crate::lists::{CollectVec, Mapped};

/// The buffers of one vertex entry point, or of all if they agree, as indices into the module's.
pub(super) struct VertexInputs {
    /// Starts the names of its items: empty, or the entry point's name and `_`.
    pub prefix: String,
    /// Those that serve every variant, unless two variants put different inputs in one place.
    pub common: Option<Vec<usize>>,
    /// Exactly those of each variant. Empty without variants.
    pub by_variant: Vec<Vec<usize>>,
}

impl VertexInputs {
    /// The distinct lists among `by_variant`, and each variant's position there.
    pub fn distinct(&self) -> (Vec<&[usize]>, Vec<usize>) {
        let mut lists = Vec::new();
        let positions = self.by_variant.mapped(|list| intern(&mut lists, &list[..]));
        (lists, positions)
    }
}

pub(super) fn plan(
    plan: &mut Plan,
    part: &Part,
) -> Result<(Vec<VertexBuffer>, Vec<VertexInputs>), Error> {
    let mut buffers = Vec::new();
    let mut all: Vec<VertexInputs> = Vec::new();
    let Some(shader) = &part.shader else { return Ok((buffers, all)) };
    let mut scope = Scope::default();
    for entry in part.interface.entry_points.iter().filter(|entry| entry.stage == Stage::Vertex) {
        let first_record = plan.records.len();
        let mut add = |plan: &mut Plan, inputs: &[StageVariable]| {
            let mut list = Vec::new();
            for buffer in vertex::plan_buffers(plan, inputs, part.options)? {
                list.push(intern(&mut buffers, buffer));
            }
            Ok::<_, Error>(list)
        };
        let own = inputs_by_variant(shader, entry);
        let agree =
            own.iter().all(|inputs| inputs.iter().all(|input| entry.inputs.contains(input)));
        let common = agree.then(|| add(plan, &entry.inputs)).transpose()?;
        let by_variant = own.try_mapped(|inputs| add(plan, inputs))?;

        let name = scope.claim(source_name(entry));
        let inputs = VertexInputs { prefix: format!("{name}_"), common, by_variant };
        for record in first_record..plan.records.len() {
            let reads = |list: &Vec<usize>| list.iter().any(|&at| buffers[at].record == record);
            let entry = if all.is_empty() { String::new() } else { format!("_{name}") };
            let qualifier = entry + &settings(shader, &inputs.by_variant.mapped(reads));
            plan.records[record].qualifier = (!qualifier.is_empty()).then_some(qualifier);
        }
        all.push(inputs);
    }
    if all.iter().all(|it| it.common == all[0].common && it.by_variant == all[0].by_variant) {
        all.truncate(1);
        if let [only] = &mut all[..] {
            only.prefix.clear();
        }
    }
    Ok((buffers, all))
}

fn inputs_by_variant(shader: &Shader, entry: &EntryPoint) -> Vec<Vec<StageVariable>> {
    let variants = if shader.axes.is_empty() { &[] } else { &shader.variants[..] };
    variants.mapped(|variant| {
        let mut entries = variant.interface.entry_points.iter();
        let own = entries.find(|own| own.stage == entry.stage && own.name == entry.name);
        let mut inputs = own.map(|own| own.inputs.clone()).unwrap_or_default();
        // Only the merged interface places structs as the library's table does.
        for input in &mut inputs {
            let mut merged = entry.inputs.iter();
            if let Some(merged) = merged.find(|it| it.parameter_struct == input.parameter_struct) {
                input.about_struct = merged.about_struct.clone();
            }
        }
        inputs
    })
}

/// What sets the `chosen` variants apart, as in `_SKINNED_1`.
fn settings(shader: &Shader, chosen: &[bool]) -> String {
    let mut text = String::new();
    for (index, axis) in shader.axes.iter().enumerate() {
        let positions = shader.variants.mapped(|variant| variant.positions[index]);
        let own =
            (0..chosen.len()).filter(|&at| chosen[at]).collect_vec().mapped(|&at| positions[at]);
        let are_all = |list: &[usize], first: usize| list.iter().all(|&at| at == first);
        if let Some(&first) = own.first()
            && are_all(&own, first)
            && !are_all(&positions, first)
        {
            text += &format!("_{}_{}", axis.name, axis.values[first].replace('-', "minus_"));
        }
    }
    text
}

/// The position of `item` in `list`, which gains it if need be.
fn intern<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}
