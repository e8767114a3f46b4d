//! SPIR-V's types as HLSL's.
//!
//! HLSL compilers emit a row as SPIR-V's column, so `floatRxC` has R columns of C, and SPIR-V's
//! `ColMajor` is HLSL's `row_major`. Reading every module that way keeps the bytes right.

use std::collections::HashMap;

use hlsl_core::reflection::{Member, Scalar, Struct, Type};
use rspirv::spirv::{Decoration, Op};

use super::index::{Index, id, literal};
use super::malformed;
use crate::{Error, MAX_TYPE_DEPTH};

/// How the matrices in a member are stored.
#[derive(Clone, Copy)]
enum Packing {
    Decorated {
        row_major: bool,
        matrix_stride: Option<u32>,
    },
    /// A stage variable, which has no decorations.
    Tight,
}

pub(super) struct Types<'a> {
    index: &'a Index<'a>,
    structs: Vec<Struct>,
    by_id: HashMap<u32, usize>,
    by_value: HashMap<Struct, usize>,
}

impl<'a> Types<'a> {
    pub fn new(index: &'a Index<'a>) -> Self {
        Types { index, structs: Vec::new(), by_id: HashMap::new(), by_value: HashMap::new() }
    }

    pub fn finish(self) -> Vec<Struct> {
        self.structs
    }

    pub fn scalar(&self, ty: u32) -> Result<Scalar, Error> {
        let definition = self.index.definition(ty)?;
        let operand = |position| literal(definition, position).ok();
        Ok(match (definition.class.opcode, operand(0), operand(1)) {
            (Op::TypeBool, ..) => Scalar::Bool,
            (Op::TypePointer, ..) | (Op::TypeInt, Some(64), Some(0)) => Scalar::U64,
            (Op::TypeInt, Some(16), Some(0)) => Scalar::U16,
            (Op::TypeInt, Some(32), Some(0)) => Scalar::U32,
            (Op::TypeInt, Some(16), _) => Scalar::I16,
            (Op::TypeInt, Some(32), _) => Scalar::I32,
            (Op::TypeInt, Some(64), _) => Scalar::I64,
            (Op::TypeFloat, Some(16), _) => Scalar::F16,
            (Op::TypeFloat, Some(32), _) => Scalar::F32,
            (Op::TypeFloat, Some(64), _) => Scalar::F64,
            _ => return Err(Error::new(format!("HLSL has no counterpart of the type %{ty}"))),
        })
    }

    pub fn stage_type(&mut self, ty: u32) -> Result<Type, Error> {
        self.read(ty, Packing::Tight, 0)
    }

    /// The index of a struct that a buffer holds.
    pub fn block(&mut self, ty: u32) -> Result<usize, Error> {
        self.structure(ty, false, 0)
    }

    /// The type of one member of a struct that a buffer holds.
    pub fn member(&mut self, parent: u32, position: u32, depth: u32) -> Result<Type, Error> {
        let ty = id(self.index.definition(parent)?, position as usize)?;
        let packing = Packing::Decorated {
            row_major: !self.index.has(parent, Some(position), Decoration::RowMajor),
            matrix_stride: self.index.decoration(parent, Some(position), Decoration::MatrixStride),
        };
        self.read(ty, packing, depth)
    }

    fn read(&mut self, ty: u32, packing: Packing, depth: u32) -> Result<Type, Error> {
        if depth > MAX_TYPE_DEPTH {
            let limit = format!("the limit of {MAX_TYPE_DEPTH} levels");
            return Err(Error::new(format!("%{ty} is nested past {limit}")));
        }
        let definition = self.index.definition(ty)?;
        let missing = |what| malformed(format!("%{ty} has no {what}"));
        let components = || match literal(definition, 1)? {
            count @ 2..=4 => Ok(count),
            count => Err(Error::new(format!("HLSL has no vector or matrix of {count}"))),
        };
        Ok(match definition.class.opcode {
            Op::TypeVector => Type::Vector(self.scalar(id(definition, 0)?)?, components()?),
            Op::TypeMatrix => {
                let Type::Vector(scalar, columns) =
                    self.read(id(definition, 0)?, packing, depth + 1)?
                else {
                    return Err(missing("column type"));
                };
                let (row_major, stride) = match packing {
                    Packing::Tight => (true, columns * scalar.size()),
                    Packing::Decorated { row_major, matrix_stride } => {
                        (row_major, matrix_stride.ok_or_else(|| missing("MatrixStride"))?)
                    }
                };
                Type::Matrix { scalar, rows: components()?, columns, row_major, stride }
            }
            opcode @ (Op::TypeArray | Op::TypeRuntimeArray) => {
                let element = Box::new(self.read(id(definition, 0)?, packing, depth + 1)?);
                let count = (opcode == Op::TypeArray).then(|| self.index.length(definition));
                let stride = match packing {
                    Packing::Tight => self.size(&element)?,
                    _ => (self.index.decoration(ty, None, Decoration::ArrayStride))
                        .ok_or_else(|| missing("ArrayStride"))?,
                };
                Type::Array { element, count: count.transpose()?, stride }
            }
            Op::TypeStruct => {
                Type::Struct(self.structure(ty, matches!(packing, Packing::Tight), depth + 1)?)
            }
            _ => Type::Scalar(self.scalar(ty)?),
        })
    }

    fn structure(&mut self, ty: u32, tight: bool, depth: u32) -> Result<usize, Error> {
        if let Some(&known) = self.by_id.get(&ty) {
            return Ok(known);
        }
        let definition = self.index.definition(ty)?;
        if definition.class.opcode != Op::TypeStruct {
            return Err(malformed(format!("%{ty} is not a struct")));
        }
        let mut layout = Struct::default();
        layout.name = self.index.name(ty, None).map_or(format!("Struct{ty}"), struct_name);
        layout.align = 1;
        for position in 0..definition.operands.len() as u32 {
            let mut member = Member::default();
            let name = self.index.name(ty, Some(position));
            member.name = name.map_or(format!("member{position}"), str::to_owned);
            if tight {
                member.ty = self.read(id(definition, position as usize)?, Packing::Tight, depth)?;
                member.offset = layout.size;
            } else {
                member.ty = self.member(ty, position, depth)?;
                member.offset = (self.index.decoration(ty, Some(position), Decoration::Offset))
                    .ok_or_else(|| malformed(format!("a member of %{ty} has no Offset")))?;
            }
            member.size = self.size(&member.ty)?;
            layout.size = layout.size.max(checked(member.offset.checked_add(member.size))?);
            layout.align = layout.align.max(self.align(&member.ty));
            layout.members.push(member);
        }
        let next = self.structs.len();
        let position = *self.by_value.entry(layout.clone()).or_insert(next);
        if position == next {
            self.structs.push(layout);
        }
        self.by_id.insert(ty, position);
        Ok(position)
    }

    /// The bytes up to the end of the last scalar: a module does not say how much padding follows.
    fn size(&self, ty: &Type) -> Result<u32, Error> {
        let span = |count: u32, stride: u32, last: u32| {
            checked((count - 1).checked_mul(stride).and_then(|start| start.checked_add(last)))
        };
        match *ty {
            Type::Scalar(scalar) => Ok(scalar.size()),
            Type::Vector(scalar, count) => Ok(scalar.size() * count),
            Type::Matrix { scalar, rows, columns, row_major, stride } => {
                let (count, length) = if row_major { (rows, columns) } else { (columns, rows) };
                span(count, stride, scalar.size() * length)
            }
            Type::Array { ref element, count: Some(count), stride } => {
                span(count, stride, self.size(element)?)
            }
            Type::Struct(index) => Ok(self.structs[index].size),
            _ => Ok(0),
        }
    }

    /// The alignment that the type's scalars, vectors and strides suggest.
    fn align(&self, ty: &Type) -> u32 {
        match *ty {
            Type::Scalar(scalar) | Type::Vector(scalar, _) => scalar.size(),
            Type::Matrix { stride, .. } | Type::Array { stride, .. } => {
                1 << (stride | 16).trailing_zeros()
            }
            Type::Struct(index) => self.structs[index].align,
            _ => 1,
        }
    }
}

fn checked(size: Option<u32>) -> Result<u32, Error> {
    size.ok_or_else(|| malformed("a type is 4 GB or more"))
}

/// Drops what DXC puts before the name of a buffer's struct.
fn struct_name(name: &str) -> String {
    let name = name.strip_prefix("type.").unwrap_or(name);
    let wrappers = ["ConstantBuffer.", "TextureBuffer.", "PushConstant."];
    let inner =
        wrappers.iter().fold(name, |name, prefix| name.strip_prefix(prefix).unwrap_or(name));
    inner.to_owned()
}
