//! The types of inline SPIR-V.

use super::Sema;
use super::ty::Ty;
use crate::base::source::Loc;
use crate::hir::{Attribute, ExprId, FunctionId};
use crate::syntax::ast::{NodeId, Nodes};
use crate::types::{SpirvOperand, SpirvType, Type, TypeId, eval};

/// A template in the namespace `vk`.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Generic {
    Type,
    OpaqueType,
    IntegralConstant,
    Literal,
    ExtType,
    ResultId,
}

/// No type instruction has these opcodes. The first marks a type that only wraps an operand of
/// another, and the second a `vk::ext_type` that is not defined yet.
const OPERAND: u32 = 0;
const UNDEFINED: u32 = 1;

impl Generic {
    pub fn named(name: &str) -> Option<Generic> {
        Some(match name.strip_prefix("vk::")? {
            "SpirvType" => Generic::Type,
            "SpirvOpaqueType" => Generic::OpaqueType,
            "integral_constant" => Generic::IntegralConstant,
            "Literal" => Generic::Literal,
            "ext_type" => Generic::ExtType,
            "ext_result_id" => Generic::ResultId,
            _ => return None,
        })
    }
}

fn instruction(opcode: u32, layout: Option<(u32, u32)>, operands: Vec<SpirvOperand>) -> SpirvType {
    SpirvType { opcode, layout, operands, capabilities: Vec::new(), extensions: Vec::new() }
}

impl Sema<'_, '_> {
    pub fn spirv_type(&mut self, generic: Generic, arguments: Nodes, loc: Loc) -> Ty {
        let arguments = self.syntax.items(arguments).to_vec();
        let known = self.cx.types.count();
        let declaration = match (generic, &arguments[..]) {
            (Generic::ResultId, &[ty]) => return self.resolve_type(ty),
            (Generic::ExtType, &[id]) => {
                return self.word_constant(id).map_or(Ty::ERROR, |id| Ty::new(self.ext_type(id)));
            }
            (Generic::IntegralConstant, &[ty, value]) => self.integral_constant(ty, value),
            (Generic::Literal, &[constant]) => self.literal_operand(constant),
            (Generic::OpaqueType, [opcode, operands @ ..]) => {
                self.type_instruction(*opcode, None, operands)
            }
            (Generic::Type, [opcode, size, alignment, operands @ ..]) => {
                self.type_instruction(*opcode, Some((*size, *alignment)), operands)
            }
            _ => {
                self.error(loc, "this type has the wrong number of template arguments");
                None
            }
        };
        let ty = declaration.map_or(TypeId::ERROR, |one| self.cx.types.spirv_type(one));
        if ty.0 as usize >= known {
            self.count_instance(loc);
        }
        Ty::new(ty)
    }

    fn integral_constant(&mut self, ty: NodeId, value: NodeId) -> Option<SpirvType> {
        let loc = self.syntax.node(ty).loc;
        let ty = self.resolve_type(ty);
        let value = self.integer_constant(value, "this argument").filter(|_| !ty.is_error())?;
        let Some(scalar) = self.scalar_of(ty.id).filter(|scalar| !scalar.is_float()) else {
            self.error(loc, "`vk::integral_constant` takes an integer, `bool` or enum type");
            return None;
        };
        let operand = SpirvOperand::Constant(scalar, eval::from_i64(scalar, value));
        Some(instruction(OPERAND, None, vec![operand]))
    }

    fn literal_operand(&mut self, constant: NodeId) -> Option<SpirvType> {
        let SpirvOperand::Constant(_, bits) = self.spirv_operand(constant)? else {
            self.error(self.syntax.node(constant).loc, "expected a `vk::integral_constant`");
            return None;
        };
        Some(instruction(OPERAND, None, vec![SpirvOperand::Literal(bits as u32)]))
    }

    fn type_instruction(
        &mut self,
        opcode: NodeId,
        layout: Option<(NodeId, NodeId)>,
        operands: &[NodeId],
    ) -> Option<SpirvType> {
        let opcode = self.word_constant(opcode)?;
        let layout = match layout {
            Some((size, align)) => Some((self.word_constant(size)?, self.alignment(align)?)),
            None => None,
        };
        let operands = operands.iter().map(|&node| self.spirv_operand(node)).collect::<Option<_>>();
        Some(instruction(opcode, layout, operands?))
    }

    fn alignment(&mut self, node: NodeId) -> Option<u32> {
        let alignment = self.word_constant(node)?;
        if !alignment.is_power_of_two() {
            self.error(self.syntax.node(node).loc, "an alignment must be a power of two");
            return None;
        }
        Some(alignment)
    }

    fn spirv_operand(&mut self, node: NodeId) -> Option<SpirvOperand> {
        let ty = self.resolve_type(node).id;
        match self.cx.types.get(ty) {
            Type::Error => None,
            Type::Spirv(index) if self.cx.types.spirv(index).opcode == OPERAND => {
                self.cx.types.spirv(index).operands.first().copied()
            }
            _ => Some(SpirvOperand::Type(ty)),
        }
    }

    /// The type with the capabilities and extensions that an alias of it names.
    pub fn with_requirements(&mut self, ty: Ty, attributes: &[(Attribute, Loc)]) -> Ty {
        let Type::Spirv(index) = self.cx.types.get(ty.id) else { return ty };
        let mut declaration = self.cx.types.spirv(index).clone();
        for (attribute, _) in attributes {
            match *attribute {
                Attribute::ExtCapability(capability) => declaration.capabilities.push(capability),
                Attribute::ExtExtension(name) => declaration.extensions.push(name),
                _ => {}
            }
        }
        *self.cx.types.spirv_mut(index) = declaration;
        ty
    }

    fn ext_type(&mut self, id: u32) -> TypeId {
        let placeholder = instruction(UNDEFINED, None, vec![SpirvOperand::Literal(id)]);
        *self.spirv_types.get_or_insert_with(id, || self.cx.types.spirv_type(placeholder))
    }

    /// A call of a function with `[[vk::ext_type_def(id, opcode)]]` gives that type its operands.
    pub fn define_ext_type(&mut self, function: FunctionId, arguments: &[ExprId]) {
        let Some((id, opcode)) = self.declarations.functions[function.0 as usize].defines_type
        else {
            return;
        };
        let mut operands = Vec::new();
        for (index, &argument) in arguments.iter().enumerate() {
            let annotations = &self.program.param(function, index).annotations;
            let is_reference = annotations.has(&Attribute::ExtReference);
            let is_literal = annotations.has(&Attribute::ExtLiteral);
            operands.push(match self.scalar_constant(argument) {
                _ if is_reference => SpirvOperand::Type(self.type_of(argument)),
                Some((_, bits)) if is_literal => SpirvOperand::Literal(bits as u32),
                Some((scalar, bits)) => SpirvOperand::Constant(scalar, bits),
                None => {
                    self.error(self.get(argument).loc, "an operand of a type must be a constant");
                    return;
                }
            });
        }
        let ty = self.ext_type(id);
        if let Type::Spirv(index) = self.cx.types.get(ty) {
            *self.cx.types.spirv_mut(index) = instruction(opcode, None, operands);
        }
        self.with_requirements(
            Ty::new(ty),
            &self.program.function(function).annotations.attributes.clone(),
        );
    }
}
