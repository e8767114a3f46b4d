//! Entry points with their inputs and outputs, and groupshared memory.
//!
//! Each input is a parameter of its own: in a struct, a built-in that is the same for the whole group
//! would no longer count as uniform. The outputs are the members of one variable, which is returned.

use spirv::{BuiltIn, Decoration as Kind, ExecutionMode as Mode, StorageClass};

use super::Writer;
use super::atomics::Way;
use super::memory::Shape;
use super::names::Names;
use super::syntax::{Expr, Statement};
use super::tree::Arm;
use super::types::Form;
use crate::base::lists::CollectVec;
use crate::base::options::Stage;
use crate::ir::{Decoration, EntryPoint, Global, GlobalId, Need, Op, StageOp};
use crate::model::{self, StageVariable};
use crate::target::Feature;
use crate::types::TypeId;

const MOST_PARAMETERS: usize = 255;

/// How a global is reached.
#[derive(Clone)]
pub(super) struct Variable {
    pub expr: Expr,
    pub shape: Shape,
}

/// The first operand of a decoration.
pub(super) fn decoration(global: &Global, kind: Kind) -> Option<u32> {
    global.decorations.iter().find_map(|it| match it {
        Decoration::Literals(own, operands) if *own == kind as u32 => {
            Some(operands.first().copied().unwrap_or(0))
        }
        _ => None,
    })
}

pub(super) fn builtin(global: &Global) -> Option<BuiltIn> {
    BuiltIn::from_u32(decoration(global, Kind::BuiltIn)?)
}

impl Writer<'_> {
    pub(super) fn entry_point(
        &mut self,
        entry: &EntryPoint,
        name: &str,
        described: Option<&model::EntryPoint>,
        body: &Arm,
    ) {
        self.loc = entry.loc;
        let mut attributes = self.modes(entry);
        if let Some(writable) =
            self.writable_resource(entry).filter(|_| entry.stage == Stage::Vertex)
        {
            self.loc = writable.loc;
            self.require(Feature::WritableInVertexShaders, self.cx.names.text(writable.name));
        }
        let inputs = described.map_or(&[][..], |it| &it.inputs);
        let outputs = described.map_or(&[][..], |it| &it.outputs);
        for &id in &entry.globals {
            if !matches!(self.module[id].class, StorageClass::Input | StorageClass::Output) {
                self.declare_global(id, &mut attributes);
            }
        }
        let mut parameters = String::new();
        let ports = self.globals_in(entry, StorageClass::Input);
        if ports.len() > MOST_PARAMETERS {
            self.refuse(&format!("takes at most {MOST_PARAMETERS} inputs"));
        }
        for id in ports {
            parameters += &format!("\n    {},", self.parameter(entry, id, inputs));
        }
        if !parameters.is_empty() {
            parameters.push('\n');
        }
        self.function.ending = "return".to_owned();
        let (stage, result) = match entry.stage {
            Stage::Vertex => ("@vertex".to_owned(), self.result(entry, name, outputs)),
            Stage::Pixel => ("@fragment".to_owned(), self.result(entry, name, outputs)),
            Stage::Mesh => (self.mesh_outputs(entry, name, outputs), String::new()),
            Stage::Amplification => ("@task".to_owned(), self.task_result(entry)),
            _ => ("@compute".to_owned(), String::new()),
        };
        let mut body = self.body(body);
        body.splice(..0, std::mem::take(&mut self.function.prologue));
        let head = format!("{stage}{attributes}\nfn {name}({parameters}){result}");
        self.out.functions += &format!("{}\n", Statement::Braces(head, body));
    }

    pub(super) fn globals_in(&self, entry: &EntryPoint, class: StorageClass) -> Vec<GlobalId> {
        entry.globals.iter().copied().filter(|&id| self.module[id].class == class).collect_vec()
    }

    pub(super) fn global(&self, id: GlobalId) -> Variable {
        self.globals[&id].clone()
    }

    /// The attributes that follow the stage's own, each behind a space.
    fn modes(&mut self, entry: &EntryPoint) -> String {
        let mut attributes = String::new();
        for need in &entry.needs {
            match need {
                Need::Capability(capability) => self.capability(*capability),
                Need::Mode(mode, operands) => match Mode::from_u32(*mode) {
                    Some(Mode::LocalSize) => {
                        let sizes = operands.iter().map(u32::to_string).collect_vec();
                        attributes += &format!(" @workgroup_size({})", sizes.join(", "));
                    }
                    Some(Mode::EarlyFragmentTests) if self.shows_early_tests(entry) => {
                        self.require(Feature::EarlyDepthTest, "");
                        self.needs.push(model::Need::EarlyDepthTest);
                        attributes += " @early_depth_test(force)";
                    }
                    _ => {}
                },
                Need::ModeId(_, sizes) => {
                    let size = |&size| match self.module.op(size) {
                        Op::SpecConstant(id) => format!("u32({})", self.overrides[id.0 as usize]),
                        _ => self.module.constant(size).unwrap_or(1).to_string(),
                    };
                    let sizes = sizes.iter().map(size).collect_vec();
                    attributes += &format!(" @workgroup_size({})", sizes.join(", "));
                }
                Need::RawCapability(_) => _ = self.refuse("takes no inline SPIR-V in WGSL"),
                _ => {}
            }
        }
        attributes
    }

    /// Whether it makes a difference that the depth test precedes the shader.
    fn shows_early_tests(&self, entry: &EntryPoint) -> bool {
        let module = self.module;
        let is_tested = |&id: &GlobalId| {
            matches!(builtin(&module[id]), Some(BuiltIn::FragDepth | BuiltIn::SampleMask))
        };
        let mut body = module[entry.function].body.as_slice().iter();
        !self.cx.target.lacks(Feature::EarlyDepthTest)
            || entry.globals.iter().any(is_tested)
            || self.writable_resource(entry).is_some()
            || body.any(|&it| module.op(it) == Op::Stage(StageOp::Demote))
    }

    fn declare_global(&mut self, id: GlobalId, attributes: &mut String) {
        let global = &self.module[id];
        self.loc = global.loc;
        let wanted = self.cx.names.text(global.name);
        let form = Form { is_in_buffer: false, atomic: self.atomics.find(Way::Global(id)) };
        let ty = self.ty_in(global.ty, form);
        let name = self.names.global(if wanted.is_empty() { "payload" } else { wanted });
        let space = match global.class {
            StorageClass::Workgroup => "workgroup",
            StorageClass::Private => "private",
            StorageClass::TaskPayloadWorkgroupEXT => {
                *attributes += &format!(" @payload({name})");
                "task_payload"
            }
            _ => &self.refuse("takes no inline SPIR-V in WGSL").text,
        };
        self.out.variables += &format!("var<{space}> {name}: {ty};\n");
        self.globals.insert(id, Variable { expr: Expr::primary(name), shape: Shape::Plain });
    }

    fn parameter(
        &mut self,
        entry: &EntryPoint,
        id: GlobalId,
        described: &[StageVariable],
    ) -> String {
        let module = self.module;
        let global = &module[id];
        let mut loads = module[entry.function].body.as_slice().iter().filter(|&&value| {
            module.op(value) == Op::Load && module.op(module.arg(value, 0)) == Op::Global(id)
        });
        let own = builtin(global).and_then(|_| module.name_of(*loads.next()?));
        let name = match own {
            Some(own) => self.names.local(self.cx.names.text(own)),
            None => self.names.local(&self.port_name(global, described)),
        };
        let (ty, shape) = unboxed(global);
        let mut ty = self.ty(ty);
        if global.per_vertex {
            ty = format!("array<{ty}, 3>");
        }
        self.globals.insert(id, Variable { expr: Expr::primary(&name), shape });
        format!("{} {name}: {ty}", self.port_attributes(global))
    }

    /// What follows the parameters.
    fn result(&mut self, entry: &EntryPoint, name: &str, described: &[StageVariable]) -> String {
        let outputs = self.globals_in(entry, StorageClass::Output);
        if outputs.is_empty() {
            return String::new();
        }
        let variable = Expr::primary(self.names.local("output"));
        let mut siblings = Names::default();
        let mut members = Vec::new();
        for id in outputs {
            let global = &self.module[id];
            let member = siblings.member(&self.port_name(global, described));
            let (ty, shape) = unboxed(global);
            members.push(format!("{} {member}: {}", self.port_attributes(global), self.ty(ty)));
            self.globals.insert(id, Variable { expr: variable.clone().dot(&member), shape });
        }
        let ty = self.record(&format!("{name}_output"), &members);
        self.function.prologue.push(Statement::Line(format!("var {variable}: {ty}")));
        self.function.ending = format!("return {variable}");
        format!(" -> {ty}")
    }

    /// The parameter's or member's own name, or else the semantic.
    pub(super) fn port_name(&self, global: &Global, described: &[StageVariable]) -> String {
        if let Some((name, _)) = builtin(global).and_then(builtin_name) {
            return name.to_owned();
        }
        let location = decoration(global, Kind::Location).unwrap_or(0);
        let earlier = described.iter().filter(|it| it.location <= location);
        match earlier.max_by_key(|it| it.location) {
            Some(it) if !it.name.is_empty() => it.name.clone(),
            _ => self.cx.names.text(global.name).rsplit('.').next().unwrap_or("").to_lowercase(),
        }
    }

    pub(super) fn port_attributes(&mut self, global: &Global) -> String {
        self.loc = global.loc;
        let has = |kind| decoration(global, kind).is_some();
        if has(Kind::BuiltIn) {
            let Some((name, extension)) = builtin(global).and_then(builtin_name) else {
                return self.refuse("has no WGSL for this built-in").text;
            };
            match extension {
                Some("subgroups") => self.uses_subgroups(),
                Some(extension) => self.enable(extension),
                None => {}
            }
            return format!(
                "@builtin({name}){}",
                if has(Kind::Invariant) { " @invariant" } else { "" }
            );
        }
        if has(Kind::Component) {
            self.refuse("gives each variable a whole location");
        }
        let mut text = format!("@location({})", decoration(global, Kind::Location).unwrap_or(0));
        if let Some(source) = decoration(global, Kind::Index) {
            self.enable("dual_source_blending");
            text += &format!(" @blend_src({source})");
        }
        if has(Kind::PerPrimitiveEXT) {
            self.enable("wgpu_mesh_shader");
            text += " @per_primitive";
        }
        let kind = if has(Kind::NoPerspective) { "linear" } else { "perspective" };
        if global.per_vertex {
            self.enable("wgpu_per_vertex");
            self.needs.push(model::Need::PerVertexInputs);
            text += " @interpolate(per_vertex)";
        } else if has(Kind::Flat) {
            text += " @interpolate(flat)";
        } else if has(Kind::Sample) {
            text += &format!(" @interpolate({kind}, sample)");
        } else if has(Kind::Centroid) {
            text += &format!(" @interpolate({kind}, centroid)");
        } else if has(Kind::NoPerspective) {
            text += " @interpolate(linear)";
        }
        text
    }
}

/// WGSL's mask of samples is a word, and the IR's an array of one.
fn unboxed(global: &Global) -> (TypeId, Shape) {
    match builtin(global) {
        Some(BuiltIn::SampleMask) => (TypeId::UINT, Shape::Unboxed),
        _ => (global.ty, Shape::Plain),
    }
}

/// With the extension that it needs.
fn builtin_name(builtin: BuiltIn) -> Option<(&'static str, Option<&'static str>)> {
    use BuiltIn::*;
    Some(match builtin {
        Position | FragCoord => ("position", None),
        VertexIndex => ("vertex_index", None),
        InstanceIndex => ("instance_index", None),
        ViewIndex => ("view_index", None),
        DrawIndex => ("draw_index", Some("draw_index")),
        ClipDistance => ("clip_distances", Some("clip_distances")),
        FrontFacing => ("front_facing", None),
        FragDepth => ("frag_depth", None),
        PrimitiveId => ("primitive_index", Some("primitive_index")),
        BaryCoordKHR => ("barycentric", None),
        BaryCoordNoPerspKHR => ("barycentric_no_perspective", None),
        SampleId => ("sample_index", None),
        SampleMask => ("sample_mask", None),
        GlobalInvocationId => ("global_invocation_id", None),
        LocalInvocationId => ("local_invocation_id", None),
        LocalInvocationIndex => ("local_invocation_index", None),
        WorkgroupId => ("workgroup_id", None),
        NumWorkgroups => ("num_workgroups", None),
        NumSubgroups => ("num_subgroups", Some("subgroups")),
        SubgroupId => ("subgroup_id", Some("subgroups")),
        SubgroupSize => ("subgroup_size", Some("subgroups")),
        SubgroupLocalInvocationId => ("subgroup_invocation_id", Some("subgroups")),
        CullPrimitiveEXT => ("cull_primitive", None),
        PrimitivePointIndicesEXT => ("point_index", None),
        PrimitiveLineIndicesEXT => ("line_indices", None),
        PrimitiveTriangleIndicesEXT => ("triangle_indices", None),
        _ => return None,
    })
}
