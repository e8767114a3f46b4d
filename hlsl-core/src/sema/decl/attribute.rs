//! Attributes, modifiers, semantics and registers.

use spirv::{ExecutionMode, ImageFormat};

use crate::base::intern::Name;
use crate::base::options::Stage;
use crate::base::source::Loc;
use crate::hir::{Annotations, Attribute, ExprId, ExprKind, Primitive, Semantic};
use crate::sema::{Sema, report};
use crate::syntax::ast::{self, NodeId, NodeKind, Nodes};
use crate::syntax::{Host, names};
use crate::types::{TypeId, eval};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Function,
    Param,
    Field,
    Global,
    Local,
    Type,
}

/// A declaration's annotations, and what its attributes say that the HIR holds elsewhere.
#[derive(Default)]
pub struct Decorations {
    pub annotations: Annotations,
    pub offset: Option<u32>,
    /// From `register(cN)`.
    pub register_offset: Option<u32>,
    pub bit_width: Option<u32>,
    /// glslang's `[[vk::global_cbuffer_binding]]`.
    pub globals_binding: Option<Attribute>,
    pub patch_function: Option<(Name, Loc)>,
    pub defines_type: Option<(u32, u32)>,
}

/// One use of an attribute.
struct Use {
    /// In lower case, with its namespace. `layout(name)` is `vk::name`.
    name: String,
    arguments: Vec<NodeId>,
    loc: Loc,
    target: Target,
}

const MODIFIERS: [(Name, Attribute); 18] = [
    (names::NOINTERPOLATION, Attribute::NoInterpolation),
    (names::NOPERSPECTIVE, Attribute::NoPerspective),
    (names::LINEAR, Attribute::Linear),
    (names::CENTROID, Attribute::Centroid),
    (names::SAMPLE, Attribute::Sample),
    (names::PRECISE, Attribute::Precise),
    (names::UNIFORM, Attribute::Uniform),
    (names::GLOBALLYCOHERENT, Attribute::GloballyCoherent),
    (names::VOLATILE, Attribute::Volatile),
    (names::POINT, Attribute::Primitive(Primitive::Point)),
    (names::LINE, Attribute::Primitive(Primitive::Line)),
    (names::TRIANGLE, Attribute::Primitive(Primitive::Triangle)),
    (names::LINEADJ, Attribute::Primitive(Primitive::LineAdjacency)),
    (names::TRIANGLEADJ, Attribute::Primitive(Primitive::TriangleAdjacency)),
    (names::VERTICES, Attribute::Vertices),
    (names::INDICES, Attribute::Indices),
    (names::PRIMITIVES, Attribute::Primitives),
    (names::PAYLOAD, Attribute::Payload),
];

/// The modifiers that become attributes: all that are also ordinary names, and these.
const RECORDED: u64 = !(names::bit(names::PRECISE) - 1)
    | names::bit(names::NOINTERPOLATION)
    | names::bit(names::UNIFORM)
    | names::bit(names::GLOBALLYCOHERENT)
    | names::bit(names::VOLATILE);

/// In the order of their numbers in SPIR-V.
const FORMATS: &str = "unknown rgba32f rgba16f r32f rgba8 rgba8snorm rg32f rg16f r11g11b10f r16f \
    rgba16 rgb10a2 rg16 rg8 r16 r8 rgba16snorm rg16snorm rg8snorm r16snorm r8snorm rgba32i rgba16i \
    rgba8i r32i rg32i rg16i rg8i r16i r8i rgba32ui rgba16ui rgba8ui r32ui rgb10a2ui rg32ui rg16ui \
    rg8ui r16ui r8ui r64ui r64i";

const STAGES: [(&str, Stage); 14] = [
    ("vertex", Stage::Vertex),
    ("hull", Stage::Hull),
    ("domain", Stage::Domain),
    ("geometry", Stage::Geometry),
    ("amplification", Stage::Amplification),
    ("mesh", Stage::Mesh),
    ("pixel", Stage::Pixel),
    ("compute", Stage::Compute),
    ("raygeneration", Stage::RayGeneration),
    ("intersection", Stage::Intersection),
    ("anyhit", Stage::AnyHit),
    ("closesthit", Stage::ClosestHit),
    ("miss", Stage::Miss),
    ("callable", Stage::Callable),
];

/// What only Direct3D or a driver's heuristics would use.
const MEANINGLESS: &str = "rootsignature maxtessfactor raypayload read write vk::aliased_pointer \
    spv::nonwritable spv::nonreadable maybe_unused nodiscard";

/// For suggestions.
const COMMON: &str = "numthreads earlydepthstencil maxvertexcount instance domain partitioning \
    outputtopology outputcontrolpoints patchconstantfunc shader register packoffset vk::binding \
    vk::counter_binding vk::push_constant vk::constant_id vk::location vk::builtin vk::offset \
    vk::image_format vk::input_attachment_index vk::combinedimagesampler vk::shader_record_ext";

fn image_format(name: &str) -> Option<ImageFormat> {
    let name = name.replace('_', "").replace("r11fg11fb10f", "r11g11b10f");
    ImageFormat::from_u32(FORMATS.split(' ').position(|known| known == name)? as u32)
}

fn stencil_mode(name: &str) -> Option<ExecutionMode> {
    Some(match name.strip_prefix("vk::stencil_ref_")? {
        "unchanged_front" => ExecutionMode::StencilRefUnchangedFrontAMD,
        "greater_equal_front" => ExecutionMode::StencilRefGreaterFrontAMD,
        "less_equal_front" => ExecutionMode::StencilRefLessFrontAMD,
        "unchanged_back" => ExecutionMode::StencilRefUnchangedBackAMD,
        "greater_equal_back" => ExecutionMode::StencilRefGreaterBackAMD,
        "less_equal_back" => ExecutionMode::StencilRefLessBackAMD,
        _ => return None,
    })
}

/// An attribute that takes no arguments.
fn flag(name: &str) -> Option<Attribute> {
    Some(match name {
        "earlydepthstencil" => Attribute::EarlyDepthStencil,
        "waveopsincludehelperlanes" => Attribute::WaveOpsIncludeHelperLanes,
        "noinline" => Attribute::NoInline,
        "vk::push_constant" => Attribute::PushConstant,
        "vk::shader_record_nv" | "vk::shader_record_ext" => Attribute::ShaderRecord,
        "vk::combinedimagesampler" => Attribute::CombinedImageSampler,
        "vk::post_depth_coverage" => Attribute::PostDepthCoverage,
        "vk::early_and_late_tests" => Attribute::EarlyAndLateTests,
        "vk::depth_unchanged" => Attribute::DepthUnchanged,
        "vk::ext_reference" => Attribute::ExtReference,
        "vk::ext_literal" => Attribute::ExtLiteral,
        _ => match name
            .strip_prefix("spv::format_")
            .or(name.strip_prefix("vk::"))
            .and_then(image_format)
        {
            Some(format) => Attribute::ImageFormat(format),
            None => Attribute::StencilMode(stencil_mode(name)?),
        },
    })
}

/// An attribute that takes one number.
fn numbered(name: &str) -> Option<fn(u32) -> Attribute> {
    Some(match name {
        "maxvertexcount" => Attribute::MaxVertexCount,
        "instance" => Attribute::Instance,
        "outputcontrolpoints" => Attribute::OutputControlPoints,
        "vk::set" => Attribute::Set,
        "vk::counter_binding" => Attribute::CounterBinding,
        "vk::constant_id" => Attribute::ConstantId,
        "vk::input_attachment_index" => Attribute::InputAttachmentIndex,
        "vk::location" => Attribute::Location,
        "vk::index" => Attribute::Index,
        "vk::ext_capability" => Attribute::ExtCapability,
        "vk::ext_storage_class" => Attribute::ExtStorageClass,
        "vk::ext_builtin_input" => Attribute::ExtBuiltinInput,
        "vk::ext_builtin_output" => Attribute::ExtBuiltinOutput,
        _ => return None,
    })
}

fn applies_to(attribute: &Attribute, target: Target) -> bool {
    use Attribute::*;
    match attribute {
        ExtCapability(_)
        | ExtExtension(_)
        | ExtStorageClass(_)
        | ExtDecorate(..)
        | ExtDecorateId(..)
        | ExtDecorateString(..) => true,
        Location(_) | Index(_) | Builtin(_) => {
            matches!(target, Target::Function | Target::Param | Target::Field)
        }
        ExtReference | ExtLiteral => target == Target::Param,
        ImageFormat(_) | Register { .. } => target != Target::Function,
        Binding { .. } | Set(_) | CounterBinding(_) | InputAttachmentIndex(_) => {
            matches!(target, Target::Global | Target::Param)
        }
        PushConstant | ShaderRecord | ConstantId(_) | CombinedImageSampler | ExtBuiltinInput(_)
        | ExtBuiltinOutput(_) => target == Target::Global,
        _ => target == Target::Function,
    }
}

impl Sema<'_, '_> {
    #[inline(always)]
    pub(in crate::sema) fn annotate(
        &mut self,
        lists: [Nodes; 2],
        modifiers: u64,
        loc: Loc,
        target: Target,
    ) -> Decorations {
        let mut all = Decorations::default();
        if lists[0].len != 0 {
            self.add_attributes(&mut all, lists[0], target);
        }
        if modifiers & RECORDED != 0 {
            let present =
                MODIFIERS.into_iter().filter(|(name, _)| modifiers & names::bit(*name) != 0);
            all.annotations.attributes.extend(present.map(|(_, attribute)| (attribute, loc)));
        }
        if lists[1].len != 0 {
            self.add_attributes(&mut all, lists[1], target);
        }
        all
    }

    fn add_attributes(&mut self, all: &mut Decorations, list: Nodes, target: Target) {
        for index in 0..list.len {
            let ast::Node { kind, loc } = self.syntax.node(self.syntax.item(list, index));
            match kind {
                NodeKind::Semantic(text) => {
                    all.annotations.semantic.get_or_insert(Semantic { text, loc });
                }
                NodeKind::BitWidth(width) if target == Target::Field => {
                    all.bit_width = self.word_constant(width).or(Some(1));
                }
                NodeKind::BitWidth(_) => self.refuse(loc, "expected a semantic or a register"),
                NodeKind::Attribute(index) => {
                    let ast::Attribute { namespace, name, arguments } =
                        self.syntax.attributes[index as usize];
                    let mut name = match namespace {
                        Name::EMPTY => self.text(name).to_owned(),
                        names::LAYOUT => format!("vk::{}", self.text(name)),
                        _ => format!("{}::{}", self.text(namespace), self.text(name)),
                    };
                    name.make_ascii_lowercase();
                    let arguments = self.syntax.items(arguments).to_vec();
                    self.add_attribute(all, &Use { name, arguments, loc, target });
                }
                _ => {}
            }
        }
    }

    fn add_attribute(&mut self, all: &mut Decorations, it: &Use) {
        match self.attribute(all, it) {
            Some(attribute) if applies_to(&attribute, it.target) => {
                all.annotations.attributes.push((attribute, it.loc));
            }
            Some(_) => {
                let message = format!("`{}` means nothing on this declaration", it.name);
                if it.name.starts_with("vk::") {
                    self.error(it.loc, message);
                } else {
                    self.warn(report::IGNORED_ATTRIBUTE, it.loc, message);
                }
            }
            None => {}
        }
    }

    /// `None` after an error, and for what goes into `all` by another way.
    fn attribute(&mut self, all: &mut Decorations, it: &Use) -> Option<Attribute> {
        match it.name.as_str() {
            "register" => return self.register(all, it),
            "numthreads" => return self.thread_counts(it),
            "vk::binding" => return self.binding(it),
            "packoffset" => {
                all.offset = self.pack_offset(it).filter(|_| it.target == Target::Global)
            }
            "vk::offset" => all.offset = Some(self.words(it, 1, 1)?[0]),
            "vk::global_cbuffer_binding" => all.globals_binding = self.binding(it),
            "patchconstantfunc" => all.patch_function = Some((self.only_string(it)?, it.loc)),
            "vk::ext_type_def" => all.defines_type = self.words(it, 2, 2).map(|w| (w[0], w[1])),
            "wavesize" => {
                let sizes = self.words(it, 1, 3)?;
                return Some(Attribute::WaveSize(*sizes.get(2).unwrap_or(&sizes[0])));
            }
            "shader" | "domain" | "partitioning" | "outputtopology" | "vk::image_format" => {
                return self.keyword_attribute(it);
            }
            "vk::builtin" => return self.only_string(it).map(Attribute::Builtin),
            "vk::ext_extension" => return self.only_string(it).map(Attribute::ExtExtension),
            "clipplanes" | "vk::row_major" | "vk::column_major" | "vk::align" => {
                self.error(it.loc, format!("`{}` is not supported", it.name.replace("vk::", "")));
            }
            name => {
                if let Some(make) = numbered(name) {
                    return Some(make(self.words(it, 1, 1)?[0]));
                }
                if let Some(attribute) = flag(name) {
                    return self.arity(it, 0, 0).map(|()| attribute);
                }
                return self.spirv_attribute(it);
            }
        }
        None
    }

    fn spirv_attribute(&mut self, it: &Use) -> Option<Attribute> {
        let rest = it.arguments.get(1..).unwrap_or(&[]);
        Some(match it.name.as_str() {
            "vk::ext_decorate" => {
                let words = self.words(it, 1, usize::MAX)?;
                Attribute::ExtDecorate(words[0], words[1..].to_vec())
            }
            "vk::spvexecutionmode" | "vk::ext_execution_mode" => {
                let words = self.words(it, 1, usize::MAX)?;
                Attribute::ExtExecutionMode(words[0], words[1..].to_vec())
            }
            "vk::ext_instruction" => {
                let opcode = self.first_word(it, 2)?;
                let set = rest.first().and_then(|&set| self.string(set));
                Attribute::ExtInstruction { opcode, set: set.filter(|&set| set != Name::EMPTY) }
            }
            "vk::ext_decorate_string" => {
                let strings = rest.iter().map(|&node| self.string(node)).collect::<Option<_>>()?;
                Attribute::ExtDecorateString(self.first_word(it, usize::MAX)?, strings)
            }
            "vk::ext_decorate_id" => {
                let mut operands: Vec<_> = rest.iter().map(|&node| self.expr(node)).collect();
                operands.iter_mut().for_each(|operand| *operand = self.with_own_type(*operand));
                Attribute::ExtDecorateId(self.first_word(it, usize::MAX)?, operands)
            }
            name => {
                if !MEANINGLESS.split(' ').any(|known| known == name) {
                    let near = report::nearest(name, COMMON.split(' '));
                    self.warn(
                        report::IGNORED_ATTRIBUTE,
                        it.loc,
                        format!("unknown attribute `{name}`"),
                    )
                    .help = near.map(|near| format!("did you mean `{near}`?"));
                }
                return None;
            }
        })
    }

    fn arity(&mut self, it: &Use, least: usize, most: usize) -> Option<()> {
        if (least..=most).contains(&it.arguments.len()) {
            return Some(());
        }
        let count = match most {
            _ if least == most => least.to_string(),
            usize::MAX => format!("at least {least}"),
            _ => format!("{least} to {most}"),
        };
        let plural = if least == 1 && matches!(most, 1 | usize::MAX) { "" } else { "s" };
        self.error(it.loc, format!("`{}` takes {count} argument{plural}", it.name));
        None
    }

    fn words(&mut self, it: &Use, least: usize, most: usize) -> Option<Vec<u32>> {
        self.arity(it, least, most)?;
        it.arguments.iter().map(|&node| self.word_constant(node)).collect()
    }

    fn first_word(&mut self, it: &Use, most: usize) -> Option<u32> {
        self.arity(it, 1, most)?;
        self.word_constant(it.arguments[0])
    }

    fn string(&mut self, node: NodeId) -> Option<Name> {
        let value = self.expr(node);
        match self.get(value).kind {
            ExprKind::String(text) => return Some(text),
            ExprKind::Error => {}
            _ => self.refuse(self.syntax.node(node).loc, "expected a string"),
        }
        None
    }

    fn only_string(&mut self, it: &Use) -> Option<Name> {
        self.arity(it, 1, 1)?;
        self.string(it.arguments[0])
    }

    /// An attribute that takes one of a few strings.
    fn keyword_attribute(&mut self, it: &Use) -> Option<Attribute> {
        let text = self.only_string(it)?;
        let text = self.text(text).to_ascii_lowercase();
        let stages = STAGES.map(|(name, _)| name).join(" ");
        let choices = match it.name.as_str() {
            "shader" => &stages,
            "domain" => "tri quad isoline",
            "partitioning" => "integer pow2 fractional_even fractional_odd",
            "outputtopology" => "point line triangle triangle_cw triangle_ccw",
            _ => FORMATS,
        };
        let Some(index) = choices.split(' ').position(|choice| choice == text) else {
            self.error(it.loc, format!("`{}` does not take \"{}\"", it.name, text.escape_debug()))
                .help(format!("the choices are: {}", choices.replace(' ', ", ")));
            return None;
        };
        Some(match it.name.as_str() {
            "shader" => Attribute::Shader(STAGES[index].1),
            "domain" => Attribute::Domain(self.intern(&text)),
            "partitioning" => Attribute::Partitioning(self.intern(&text)),
            "outputtopology" => Attribute::OutputTopology(self.intern(&text)),
            _ => Attribute::ImageFormat(image_format(&text)?),
        })
    }

    fn binding(&mut self, it: &Use) -> Option<Attribute> {
        let words = self.words(it, 1, 2)?;
        Some(Attribute::Binding { binding: words[0], set: words.get(1).copied() })
    }

    /// glslang lets the last counts be left out.
    fn thread_counts(&mut self, it: &Use) -> Option<Attribute> {
        self.arity(it, 1, 3)?;
        let mut counts = [ExprId::ERROR; 3];
        for (index, count) in counts.iter_mut().enumerate() {
            *count = match it.arguments.get(index) {
                Some(&node) => self.initializer(node, TypeId::UINT),
                None => self.push(ExprKind::Constant(1), TypeId::UINT, it.loc),
            };
            if let Some((scalar, bits)) = self.scalar_constant(*count) {
                let bits = eval::convert(scalar, TypeId::UINT.element(), bits);
                *count = self.push(ExprKind::Constant(bits), TypeId::UINT, self.get(*count).loc);
            }
        }
        (!counts.contains(&ExprId::ERROR)).then_some(Attribute::NumThreads(counts))
    }

    /// `register([profile,] t3[offset] [, space1])`.
    fn register(&mut self, all: &mut Decorations, it: &Use) -> Option<Attribute> {
        let (mut slot, mut space) = (None, None);
        for &argument in &it.arguments {
            let (name, offset) = match self.syntax.node(argument).kind {
                NodeKind::Index(name, offset) => (name, self.word_constant(offset)?),
                _ => (argument, 0),
            };
            let text = self.lower_case_name(name)?;
            let (word, number) =
                text.split_at(text.find(|c: char| c.is_ascii_digit()).unwrap_or(text.len()));
            match (word.as_bytes(), number.parse::<u32>().ok()) {
                (b"space", Some(number)) => space = Some(number),
                (&[class @ (b'b' | b't' | b's' | b'u' | b'c' | b'i')], number) => {
                    slot = Some((class, number.unwrap_or(0).saturating_add(offset)));
                }
                ([_, b's'] | [_, b's', b'_'], _) if self.is_target_profile(word) => {}
                ([_, b's'] | [_, b's', b'_'], _) => return None,
                _ => {
                    self.error(it.loc, format!("`{text}` is no register"))
                        .help("write one like `register(t0)` or `register(b1, space2)`");
                    return None;
                }
            }
        }
        if let Some((b'c' | b'i', number)) = slot {
            all.register_offset = Some(number.saturating_mul(16));
        }
        Some(Attribute::Register { slot, space })
    }

    fn is_target_profile(&self, profile: &str) -> bool {
        let letter = profile.as_bytes()[0];
        let stage = STAGES[..8].iter().find(|(name, _)| name.as_bytes()[0] == letter);
        let target = self.cx.options.entries.first().and_then(|entry| entry.stage);
        target.is_none() || stage.map(|(_, stage)| *stage) == target
    }

    fn lower_case_name(&mut self, node: NodeId) -> Option<String> {
        let node = self.syntax.node(node);
        match node.kind {
            NodeKind::Name(name) => return Some(self.text(name).to_ascii_lowercase()),
            NodeKind::Error => {}
            _ => self.refuse(node.loc, "expected a register"),
        }
        None
    }

    /// `packoffset(c3.y)`. The preprocessor gives `c3`, `.` and `y`.
    fn pack_offset(&mut self, it: &Use) -> Option<u32> {
        self.arity(it, 1, 1)?;
        let (register, lane) = match self.syntax.node(it.arguments[0]).kind {
            NodeKind::Member(register, lane) => (register, self.text(lane).to_owned()),
            _ => (it.arguments[0], "x".to_owned()),
        };
        let register = self.lower_case_name(register)?;
        let number = match register.strip_prefix('c') {
            Some("") => Some(0),
            digits => digits.and_then(|digits| digits.parse::<u16>().ok()),
        };
        let lane = "xyzwrgba".find(&lane).filter(|_| lane.len() == 1);
        let offset =
            number.zip(lane).map(|(number, lane)| number as u32 * 16 + lane as u32 % 4 * 4);
        if offset.is_none() {
            self.error(it.loc, "`packoffset` takes a constant register, like `c1` or `c1.y`");
        }
        offset
    }
}
