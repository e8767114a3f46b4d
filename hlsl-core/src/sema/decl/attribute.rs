//! Attributes, modifiers, semantics and registers.

use spirv::ExecutionMode;

use super::spelling::{
    COMMON, MEANINGLESS, MODIFIERS, RECORDED, STAGES, applies_to, flag, image_format, numbered,
};
use crate::base::lists::CollectVec;

use crate::base::intern::Name;
use crate::base::source::Loc;
use crate::hir::{Annotations, Attribute, ExprId, ExprKind, Semantic};
use crate::model::FormatInfo;
use crate::sema::{Sema, report, suggest};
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
pub struct Decorations {
    pub annotations: Annotations,
    pub offset: Option<u32>,
    /// From `register(cN)`.
    pub register_offset: Option<u32>,
    pub bit_width: Option<u32>,

    pub patch_function: Option<(Name, Loc)>,
    pub defines_type: Option<(u32, u32)>,
}

impl Decorations {
    const NONE: Decorations = Decorations {
        annotations: Annotations { semantic: None, attributes: Vec::new() },
        offset: None,
        register_offset: None,
        bit_width: None,
        patch_function: None,
        defines_type: None,
    };
}

/// One use of an attribute.
pub struct Use {
    /// In lower case, with its namespace. `layout(name)` is `vk::name`.
    name: String,
    pub arguments: Vec<NodeId>,
    pub loc: Loc,
    target: Target,
}

impl Sema<'_, '_> {
    #[inline(always)]
    pub fn annotate(
        &mut self,
        lists: [Nodes; 2],
        modifiers: u64,
        loc: Loc,
        target: Target,
    ) -> Decorations {
        let mut all = Decorations::NONE;
        if lists[0].len != 0 {
            self.add_attributes(&mut all, lists[0], target, loc);
        }
        if modifiers & RECORDED != 0 {
            let present =
                MODIFIERS.into_iter().filter(|(name, _)| modifiers & names::bit(*name) != 0);
            all.annotations.attributes.extend(present.map(|(_, attribute)| (attribute, loc)));
        }
        if lists[1].len != 0 {
            self.add_attributes(&mut all, lists[1], target, loc);
        }
        all
    }

    fn add_attributes(&mut self, all: &mut Decorations, list: Nodes, target: Target, subject: Loc) {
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
                    let (mut text, mut nodes) =
                        std::mem::take(&mut self.declarations.attribute_room);
                    text.clear();
                    if namespace != Name::EMPTY {
                        text.push_str(if namespace == names::LAYOUT {
                            "vk"
                        } else {
                            self.text(namespace)
                        });
                        text.push_str("::");
                    }
                    text.push_str(self.text(name));
                    text.make_ascii_lowercase();
                    nodes.clear();
                    nodes.extend_from_slice(self.syntax.items(arguments));
                    let it = Use { name: text, arguments: nodes, loc, target };
                    self.add_attribute(all, &it, subject);
                    self.declarations.attribute_room = (it.name, it.arguments);
                }
                _ => {}
            }
        }
    }

    fn add_attribute(&mut self, all: &mut Decorations, it: &Use, subject: Loc) {
        match self.attribute(all, it) {
            Some(attribute) if applies_to(&attribute, it.target) => {
                all.annotations.attributes.push((attribute, it.loc));
            }
            Some(_) => {
                let message = format!("`{}` means nothing on this declaration", it.name);
                if it.name.starts_with("vk::") {
                    self.error(it.loc, message).note(subject, "declared here");
                } else {
                    self.warn(report::IGNORED_ATTRIBUTE, it.loc, message);
                }
            }
            None => {}
        }
    }

    /// `None` after an error, and for what goes into `all` by another way.
    pub fn attribute(&mut self, all: &mut Decorations, it: &Use) -> Option<Attribute> {
        match it.name.as_str() {
            "register" => return self.register(all, it),
            "numthreads" => return self.thread_counts(it),
            "vk::binding" => return self.binding(it),
            "packoffset" if it.target == Target::Global => {
                all.offset = all.offset.or(self.pack_offset(it))
            }
            "packoffset" => {
                self.pack_offset(it)?;
                self.warn(
                    report::IGNORED_ATTRIBUTE,
                    it.loc,
                    "`packoffset` is ignored outside a `cbuffer`",
                )
                .help("`[[vk::offset(bytes)]]` places a member of a struct");
            }
            "vk::offset" if !matches!(it.target, Target::Field | Target::Global) => {
                self.refuse(it.loc, "only a member of a struct or buffer can have an offset")
            }
            "vk::offset" => {
                self.has_offsets = true;
                all.offset = Some(self.words(it, 1, 1)?[0]);
            }
            "vk::global_cbuffer_binding" => {
                self.warn(
                    report::IGNORED_ATTRIBUTE,
                    it.loc,
                    "as in DXC, this attribute is ignored",
                )
                .help("use the option `-fvk-bind-globals`");
            }
            "patchconstantfunc" => all.patch_function = Some((self.only_string(it)?, it.loc)),
            "vk::ext_type_def" => all.defines_type = self.words(it, 2, 2).map(|w| (w[0], w[1])),
            "wavesize" => {
                let sizes = self.words(it, 1, 3)?;
                return Some(Attribute::WaveSize(sizes[0], *sizes.get(1).unwrap_or(&sizes[0])));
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
                if ExecutionMode::from_u32(words[0]).is_none() {
                    self.error(it.loc, format!("the execution mode {} is unknown", words[0]))
                        .help("the function `vk::ext_execution_mode` takes any mode");
                    return None;
                }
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
                let mut operands = rest.iter().map(|&node| self.expr(node)).collect_vec();
                operands.iter_mut().for_each(|operand| *operand = self.with_own_type(*operand));
                Attribute::ExtDecorateId(self.first_word(it, usize::MAX)?, operands)
            }
            name => {
                if !MEANINGLESS.split(' ').any(|known| known == name) {
                    let near = suggest::nearest(name, COMMON.split(' '));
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

    pub fn arity(&mut self, it: &Use, least: usize, most: usize) -> Option<()> {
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
            _ => &FormatInfo::all().iter().map(|it| it.hlsl).collect_vec().join(" "),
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

    pub fn binding(&mut self, it: &Use) -> Option<Attribute> {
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
}
