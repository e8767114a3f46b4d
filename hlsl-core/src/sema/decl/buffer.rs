//! Constant data that the host provides: `cbuffer`, `tbuffer`, push constants and loose globals.

use super::Target;
use super::variable::Variable;
use crate::base::intern::Name;
use crate::base::source::Loc;
use crate::hir::{Annotations, Attribute, ExprId, GlobalId, Storage};
use crate::sema::scope::Entity;
use crate::sema::ty::Ty;
use crate::sema::{Frame, Sema, report};
use crate::syntax::ast::Specifiers;
use crate::syntax::{Host, names};
use crate::types::layout::Rule;
use crate::types::{Access, BufferKind, Field, Object, ObjectKind, StructId, Type, TypeId};

/// A buffer whose members are still being declared.
pub struct Block {
    global: GlobalId,
    record: (StructId, TypeId),
    /// The matrix order that the buffer's own modifiers give.
    modifiers: u64,
    fields: Vec<Field>,
}

impl Sema<'_, '_> {
    fn buffer_type(&mut self, kind: BufferKind, contents: TypeId) -> TypeId {
        self.cx.types.object(Object::new(ObjectKind::Buffer(kind, Access::Read), contents))
    }

    fn open_buffer(&mut self, kind: BufferKind, name: Name, loc: Loc, notes: Annotations) -> usize {
        let record = self.cx.types.new_struct(name, loc);
        let ty = Ty::new(self.buffer_type(kind, record.1));
        let global = self.push_global(name, ty, loc, Storage::Resource, None, notes);
        self.declarations.blocks.push(Block { global, record, modifiers: 0, fields: Vec::new() });
        self.declarations.blocks.len() - 1
    }

    pub fn buffer(&mut self, specifiers: &Specifiers) {
        let is_constant = self.syntax.at.token.name == names::CBUFFER;
        if self.frame.function.is_some() || self.frame.record.is_some() {
            let message = "a buffer must be declared outside functions and structs";
            return self.parser().fail(specifiers.loc, message.to_owned());
        }
        let head = self.parser().buffer_head();
        let attributes = [specifiers.attributes, head.suffixes];
        let annotations = self.annotate(attributes, 0, head.loc, Target::Global).annotations;
        for (attribute, loc) in &annotations.attributes {
            use Attribute::*;
            if matches!(
                attribute,
                CounterBinding(_)
                    | ConstantId(_)
                    | InputAttachmentIndex(_)
                    | CombinedImageSampler
                    | ImageFormat(_)
            ) {
                self.error(*loc, "this attribute means nothing on a `cbuffer` or `tbuffer`")
                    .note(head.loc, "declared here");
            }
        }
        let name = match head.name {
            Name::EMPTY => self.intern(&format!("Buffer{}", self.declarations.blocks.len())),
            name => name,
        };
        let is_constant = is_constant || annotations.has(&Attribute::PushConstant);
        let kind = if is_constant { BufferKind::Constant } else { BufferKind::Texture };
        let name = self.qualify(self.frame.scope, name);
        let block = self.open_buffer(kind, name, head.loc, annotations);
        self.declarations.blocks[block].modifiers =
            specifiers.modifiers & (names::bit(names::ROW_MAJOR) | names::bit(names::COLUMN_MAJOR));
        self.braced_declarations(Frame { buffer: Some(block), ..self.frame });
        self.close_buffer(block);
    }

    /// The buffer whose members are being declared.
    pub fn open_block_global(&self) -> Option<GlobalId> {
        self.frame.buffer.map(|index| self.declarations.blocks[index].global)
    }

    fn close_buffer(&mut self, block: usize) {
        let block = &mut self.declarations.blocks[block];
        let ty = block.record.1;
        let global = block.global;
        for field in std::mem::take(&mut block.fields) {
            self.cx.types.add_field(ty, field);
        }
        self.check_size(ty, self.program.global(global).loc);
    }

    fn loose_globals(&mut self, loc: Loc) -> usize {
        self.declarations.loose.unwrap_or_else(|| {
            let name = self.intern("$Globals");
            let block = self.open_buffer(BufferKind::Constant, name, loc, Annotations::default());
            *self.declarations.loose.insert(block)
        })
    }

    /// Returns its index. `register` is the offset that a `register(c#)` gives.
    fn add_buffer_field(
        &mut self,
        block: usize,
        variable: &Variable,
        register: Option<u32>,
    ) -> u32 {
        let Variable { name, loc, ty, .. } = *variable;
        let order = self.modify(Ty::new(ty.id), self.declarations.blocks[block].modifiers, loc);
        let ty = self.modify(order, ty.qualifiers as u64, loc);
        let row_major = self.is_row_major(ty);
        let offset = variable.decorations.offset.or(register);
        let fields = &mut self.declarations.blocks[block].fields;
        fields.push(Field { row_major, offset, ..Field::new(name, ty.id, loc) });
        fields.len() as u32 - 1
    }

    /// DXC lays out a `groupshared` variable or a specialisation constant in a `cbuffer` as any
    /// other member, so hosts leave room for it. `kind` says which this is.
    pub fn keep_place_in_buffer(&mut self, variable: &Variable, kind: &str) {
        let is_static = variable.modifiers & names::bit(names::STATIC) != 0;
        if let Some(block) =
            self.frame.buffer.filter(|_| !is_static && !self.cx.types.has_handle(variable.ty.id))
        {
            self.add_buffer_field(block, variable, None);
            let message =
                format!("`{}` is {kind}, but takes room in this buffer", self.text(variable.name));
            self.warn(report::UNREAD_MEMBER, variable.loc, message)
                .help("the shader never reads that room; declare it outside the buffer");
        }
    }

    pub fn buffer_member(&mut self, variable: Variable) -> Entity {
        let (index, register) = match self.frame.buffer {
            Some(index) => (index, None),
            None => (self.loose_globals(variable.loc), variable.decorations.register_offset),
        };
        let position = self.add_buffer_field(index, &variable, register);
        let Block { global, record: (record, _), .. } = self.declarations.blocks[index];
        let Variable { name, loc, ty, decorations, init, .. } = variable;
        let mut annotations = decorations.annotations;
        annotations
            .attributes
            .retain(|(attribute, _)| !matches!(attribute, Attribute::Register { .. }));
        if annotations.semantic.is_some() || !annotations.attributes.is_empty() {
            self.program.field_annotations.insert((record, position), annotations);
        }
        if let Some(init) = init.filter(|&init| init != ExprId::ERROR) {
            if !(self.record_initializer(name, loc, init) && self.cx.options.exports_initializers) {
                let text = self.text(name);
                let message = format!("the host provides `{text}`, so its initialiser is ignored");
                self.warn(report::IGNORED_INITIALIZER, loc, message)
                    .help("declare it `static const` to make it a constant of the shader");
            }
            if ty.is_const() {
                self.constants.members.insert((global, position), init);
            }
        }
        Entity::Member(global, position, ty.id)
    }

    /// As in DXC, the globals without a `register(c#)` follow the last of those with one.
    pub fn finish_loose_globals(&mut self) {
        let Some(block) = self.declarations.loose else { return };
        let fields = &mut self.declarations.blocks[block].fields;
        let last_placed = fields.iter().filter(|f| f.offset.is_some()).max_by_key(|f| f.offset);
        if let Some(last_placed) = last_placed.filter(|_| fields.iter().any(|f| f.offset.is_none()))
        {
            let types = &mut self.cx.types;
            let (_, ordered) = types.new_struct(Name::EMPTY, Loc::NONE);
            for field in
                [last_placed].into_iter().chain(fields.iter().filter(|f| f.offset.is_none()))
            {
                types.add_field(ordered, field.clone());
            }
            let offsets = types.offsets(ordered, Rule::uniform(self.cx.options.layout));
            let unplaced = fields.iter_mut().filter(|field| field.offset.is_none());
            unplaced.zip(&offsets[1..]).for_each(|(field, &offset)| field.offset = Some(offset));
        }
        self.close_buffer(block);
    }

    /// A push constant or a shader record.
    pub fn unbound_block(&mut self, mut variable: Variable) -> Entity {
        let attributes = &variable.decorations.annotations.attributes;
        let is_block = |(one, _): &&(Attribute, Loc)| {
            matches!(one, Attribute::PushConstant | Attribute::ShaderRecord)
        };
        let loc = attributes.iter().find(is_block).map_or(variable.loc, |(_, loc)| *loc);
        if attributes.iter().any(|(one, _)| matches!(one, Attribute::Binding { .. })) {
            self.error(loc, "a push constant or shader record cannot have a binding");
        }
        let annotations = &variable.decorations.annotations;
        if annotations.has(&Attribute::PushConstant) && annotations.has(&Attribute::ShaderRecord) {
            self.error(loc, "a variable cannot be both a push constant and a shader record");
        }
        match self.cx.types.get(variable.ty.id) {
            Type::Struct(_) if !self.cx.types.has_handle(variable.ty.id) => {
                variable.ty.id = self.buffer_type(BufferKind::Constant, variable.ty.id);
                variable.init = None;
                Entity::Contents(self.add_global(variable, Storage::Resource))
            }
            Type::Object(Object { kind: ObjectKind::Buffer(BufferKind::Constant, _), .. }) => {
                variable.init = None;
                Entity::Global(self.add_global(variable, Storage::Resource))
            }
            _ => {
                let ty = self.show(variable.ty.id);
                let message = format!("a push constant or shader record cannot be a `{ty}`");
                self.error(loc, message).help("it must be a struct without resources");
                Entity::Error
            }
        }
    }
}
