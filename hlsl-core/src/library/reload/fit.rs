//! Whether all that a program knows of a shader still holds for an edited one.
//!
//! The edited shader may use less, and may declare what the program never heard of, as long as the
//! host need not supply that.

use crate::base::options::{Options, Slot, Stage};
use crate::base::source::Loc;
use crate::link::Policy;
use crate::model::compare::{self, Comparison};
use crate::model::{
    About, EntryPoint, Enum, Interface, Resource, ResourceKind, StageVariable, Type,
};
use crate::target;

/// The bytes of `groupshared` memory that Vulkan and WebGPU promise.
const LEAST_SHARED_MEMORY: u32 = 16 << 10;

pub struct Misfit {
    /// In the edited shader.
    pub loc: Loc,
    pub problem: String,
}

type Verdict = Result<(), Misfit>;

fn misfit(about: &About, problem: String) -> Verdict {
    Err(Misfit { loc: about.loc, problem })
}

pub struct Fit<'a> {
    /// What the types of `built` index.
    table: &'a Interface,
    built: &'a Interface,
    edited: &'a Interface,
    options: &'a Options,
}

impl<'a> Fit<'a> {
    pub fn new(
        table: &'a Interface,
        built: &'a Interface,
        edited: &'a Interface,
        options: &'a Options,
    ) -> Self {
        Fit { table, built, edited, options }
    }

    /// `entry_points` are those of the same variant as it was built.
    pub fn module(&self, entry_points: &[EntryPoint], unfiltered: &[Slot]) -> Verdict {
        self.entry_points(entry_points)?;
        self.edited.resources.iter().try_for_each(|resource| self.resource(resource))?;
        self.filtering(unfiltered)?;
        self.blocks()?;
        self.spec_constants()?;
        self.unbound_structs()?;
        self.values()?;
        match target::further_feature(self.options, self.built, self.edited) {
            Some(feature) => misfit(
                self.edited.entry_points.first().map_or(&About::default(), |it| &it.about),
                format!("the shader now needs {feature}, which the device was not asked for"),
            ),
            None => Ok(()),
        }
    }

    /// The constants and enums.
    pub fn values(&self) -> Verdict {
        for edited in &self.edited.constants {
            let namesake = self.built.constants.iter().find(|it| it.name == edited.name);
            let Some(built) = namesake else { continue };
            if built.bits != edited.bits || self.compare().types(&built.ty, &edited.ty) == Ok(false)
            {
                let problem =
                    format!("`{}`, which is a constant in Rust too, has changed", edited.name);
                return misfit(&edited.about, problem);
            }
        }
        for edited in &self.edited.enums {
            // An enum without a name is known by its values.
            let is_namesake = |it: &&Enum| match edited.name.is_empty() {
                true => it.variants.iter().any(|a| edited.variants.iter().any(|b| a.0 == b.0)),
                false => it.name == edited.name,
            };
            let namesakes = self.table.enums.iter().filter(is_namesake);
            any_fits(&edited.about, namesakes.map(|built| compare::enums(built, edited)))?;
        }
        Ok(())
    }

    fn compare(&self) -> Comparison<'a> {
        Comparison::new(self.table, self.edited)
    }

    fn entry_points(&self, all: &[EntryPoint]) -> Verdict {
        let is_same = |a: &EntryPoint, b: &EntryPoint| a.name == b.name && a.stage == b.stage;
        for built in all {
            let Some(edited) = self.edited.entry_points.iter().find(|it| is_same(it, built)) else {
                let problem =
                    format!("the entry point `{}` is gone, or has another stage", built.name);
                return misfit(&About::default(), problem);
            };
            let name = &edited.name;
            let problem = match edited.stage {
                _ if edited.workgroup_size != built.workgroup_size => {
                    let [old, new] =
                        [built, edited].map(|it| it.workgroup_size.unwrap_or_default());
                    Some(format!("the `WORKGROUP_SIZE` of `{name}` is {new:?}, not {old:?}"))
                }
                _ if edited.subgroup_size != built.subgroup_size => {
                    Some(format!("`{name}` has another `WaveSize`"))
                }
                _ if edited.shared_memory > built.shared_memory.max(LEAST_SHARED_MEMORY) => {
                    Some(format!(
                        "`{name}` has {} bytes of `groupshared` memory, which the device was not asked for",
                        edited.shared_memory
                    ))
                }
                Stage::Vertex => vertex_inputs(&built.inputs, &edited.inputs),
                Stage::Pixel => render_targets(&built.outputs, &edited.outputs),
                _ => None,
            };
            problem.map_or(Ok(()), |problem| misfit(&edited.about, problem))?;
        }
        Ok(())
    }

    fn resource(&self, edited: &Resource) -> Verdict {
        let is_namesake = |it: &&Resource| it.name == edited.name && it.slot() == edited.slot();
        let namesakes = self.built.resources.iter().filter(is_namesake);
        if namesakes.clone().next().is_none() {
            return misfit(&edited.about, format!("`{}` is not in the layout", edited.name));
        }
        let fit = |built| self.compare().resources(built, edited).and(self.usage(built, edited));
        any_fits(&edited.about, namesakes.map(fit))
    }

    fn usage(&self, built: &Resource, edited: &Resource) -> Result<(), String> {
        let name = &edited.name;
        visibility(name, &built.stages, &edited.stages)?;
        if edited.counter_binding.is_some() && built.counter_binding.is_none() {
            return Err(format!("the counter of `{name}` is not in the layout"));
        }
        let (ResourceKind::Image(a), ResourceKind::Image(b)) = (&built.kind, &edited.kind) else {
            return Ok(());
        };
        let is_exact = Policy::of(self.options).matches_access_exactly;
        let change = match () {
            _ if !is_exact => return Ok(()),
            _ if a.compared && !b.compared => "no longer compared against",
            _ if b.compared && !a.compared => "now compared against",
            _ if a.atomic && !b.atomic => "no longer changed atomically",
            _ if b.atomic && !a.atomic => "now changed atomically",
            _ if a.readable != b.readable => "now read",
            _ if a.writable != b.writable => "now written",
            _ => return Ok(()),
        };
        Err(format!("`{name}` is {change}, and its layout entry says otherwise"))
    }

    fn filtering(&self, unfiltered: &[Slot]) -> Verdict {
        for pair in &self.edited.sampler_pairs {
            let at = |slot| self.edited.resources.iter().find(|it| it.slot() == slot);
            let (Some(sampler), Some(image)) = (at(pair.sampler), at(pair.image)) else { continue };
            let filters =
                sampler.kind == ResourceKind::Sampler && !unfiltered.contains(&pair.sampler);
            if filters
                && unfiltered.contains(&pair.image)
                && !self.built.sampler_pairs.contains(pair)
            {
                let problem = format!(
                    "`{}` now filters `{}`, whose layout entry does not allow that",
                    sampler.name, image.name
                );
                return misfit(&image.about, problem);
            }
        }
        Ok(())
    }

    fn blocks(&self) -> Verdict {
        let of = |interface: &'a Interface| {
            let pushed = interface.push_constants.iter();
            let pushed =
                pushed.map(|it| ("push constant block", &it.name, it.contents, &it.stages));
            let records = interface.shader_records.iter();
            pushed.chain(records.map(|it| ("shader record", &it.name, it.contents, &it.stages)))
        };
        for (kind, name, contents, stages) in of(self.edited) {
            let about = &self.edited.structs[contents].about;
            let namesakes = of(self.built).filter(|it| it.0 == kind && it.1 == name);
            if namesakes.clone().next().is_none() {
                return misfit(about, format!("the {kind} `{name}` is not in the layout"));
            }
            let fit = |(_, _, built, visible): (_, _, _, &Vec<Stage>)| {
                self.compare().structs(built, contents).and(visibility(name, visible, stages))
            };
            any_fits(about, namesakes.map(fit))?;
        }
        Ok(())
    }

    /// A new one keeps its default, unless the program sets its id.
    fn spec_constants(&self) -> Verdict {
        for edited in &self.edited.spec_constants {
            let all = &self.built.spec_constants;
            if !all.contains(edited)
                && all.iter().any(|it| it.id == edited.id || it.name == edited.name)
            {
                let problem = format!(
                    "the specialisation constant `{}` differs in its name, id, type or default",
                    edited.name
                );
                return misfit(&edited.about, problem);
            }
        }
        Ok(())
    }

    /// Those that no binding names are known by their own names.
    fn unbound_structs(&self) -> Verdict {
        let pointees = self.edited.pointees.iter().filter_map(|it| match *it.ty.innermost() {
            Type::Struct(index) => Some(index),
            _ => None,
        });
        for index in self.edited.raw_structs.iter().copied().chain(pointees) {
            let edited = &self.edited.structs[index];
            let namesakes = |&at: &usize| self.table.structs[at].name == edited.name;
            // The member's own raw struct is the one that the program writes, if it has one.
            let mut built: Vec<usize> =
                self.built.raw_structs.iter().copied().filter(namesakes).collect();
            if built.is_empty() || !self.edited.raw_structs.contains(&index) {
                built.extend((0..self.table.structs.len()).filter(namesakes));
            }
            any_fits(&edited.about, built.into_iter().map(|at| self.compare().structs(at, index)))?;
        }
        Ok(())
    }
}

/// Fails with the first problem if there are candidates, and each has one.
fn any_fits(about: &About, candidates: impl Iterator<Item = Result<(), String>>) -> Verdict {
    let problems: Option<Vec<String>> = candidates.map(Result::err).collect();
    problems.into_iter().flatten().next().map_or(Ok(()), |problem| misfit(about, problem))
}

fn visibility(name: &str, visible: &[Stage], using: &[Stage]) -> Result<(), String> {
    match using.iter().find(|stage| !visible.contains(stage)) {
        Some(stage) => Err(format!("`{name}` is not visible to the `{}` stage", stage.name())),
        None => Ok(()),
    }
}

fn vertex_inputs(built: &[StageVariable], edited: &[StageVariable]) -> Option<String> {
    let lacks = |all: &[StageVariable], one: &StageVariable| {
        !all.iter().any(|it| it.name == one.name && it.location == one.location && it.ty == one.ty)
    };
    if let Some(input) = edited.iter().find(|it| lacks(built, it)) {
        let is_known = built.iter().any(|it| it.name == input.name);
        let change = if is_known { "has another type or location" } else { "is new" };
        return Some(format!("the vertex input `{}` {change}", input.name));
    }
    let lost = built.iter().find(|it| lacks(edited, it))?;
    Some(format!("the vertex input `{}` is gone", lost.name))
}

fn render_targets(built: &[StageVariable], edited: &[StageVariable]) -> Option<String> {
    let lacks = |all: &[StageVariable], one: &&StageVariable| {
        !all.iter().any(|it| it.location == one.location && it.ty == one.ty)
    };
    let changed = edited.iter().find(|it| lacks(built, it));
    let changed = changed.or_else(|| built.iter().find(|it| lacks(edited, it)))?;
    Some(format!("render target {} is new, gone or of another type", changed.location))
}
