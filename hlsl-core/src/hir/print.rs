//! The typed tree as text, for `--emit ast`: one node a line, after its line number.

use std::fmt::Write;

use super::{
    Annotations, Attribute, ExprId, ExprKind, Function, Global, Program, StmtId, StmtKind,
};
use crate::base::intern::Name;
use crate::base::limits;
use crate::base::lists::CollectVec;
use crate::base::source::Loc;
use crate::context::Context;
use crate::types::layout::Rule;
use crate::types::{BufferKind, ObjectKind, Scalar, Type, TypeId, eval};

pub fn print(cx: &Context, program: &Program) -> String {
    let mut printer = Printer { cx, program, text: String::new() };
    program.globals.iter().for_each(|global| printer.global(global));
    let is_shown = |function: &&Function| function.body.is_some() || function.is_free;
    program.functions.iter().filter(is_shown).for_each(|function| printer.function(function));
    printer.text
}

struct Printer<'a> {
    cx: &'a Context<'a>,
    program: &'a Program,
    text: String,
}

impl Printer<'_> {
    fn line(&mut self, loc: Loc, depth: usize, text: &str) {
        let number = self.cx.sources.position(loc).map_or(String::new(), |at| at.line.to_string());
        let indent = 2 * depth.min(limits::NESTING);
        _ = writeln!(self.text, "{number:>5}  {:indent$}{text}", "");
    }

    fn name(&self, name: Name) -> &str {
        self.cx.names.text(name)
    }

    fn typed(&self, name: Name, ty: TypeId) -> String {
        format!("{}: {}", self.name(name), self.cx.type_name(ty))
    }

    fn annotations(&self, annotations: &Annotations) -> String {
        let semantic =
            annotations.semantic.map(|semantic| format!(" : {}", self.name(semantic.text)));
        let attributes =
            annotations.attributes.iter().map(|(one, _)| format!(" [{}]", self.attribute(one)));
        semantic.into_iter().chain(attributes).collect()
    }

    fn attribute(&self, attribute: &Attribute) -> String {
        use Attribute::*;
        let debug = format!("{attribute:?}");
        let argument = match attribute {
            Domain(name) | Partitioning(name) | OutputTopology(name) | Builtin(name)
            | ExtExtension(name) => {
                format!("{:?}", self.name(*name))
            }
            PatchConstantFunction(id) => self.name(self.program.function(*id).name).to_owned(),
            NumThreads(counts) => counts.map(|count| self.label(count)).join(", "),
            Register { slot, space } => {
                let slot = slot.map(|(class, number)| format!("{}{number}", class as char));
                let space = space.map(|space| format!("space{space}"));
                slot.into_iter().chain(space).collect_vec().join(", ")
            }
            Binding { binding, set } => format!("{binding}, {}", set.unwrap_or(0)),
            _ => return debug,
        };
        format!("{}({argument})", debug.split(['(', ' ']).next().unwrap_or(""))
    }

    fn global(&mut self, global: &Global) {
        let typed = self.typed(global.name, global.ty);
        let annotations = self.annotations(&global.annotations);
        self.line(global.loc, 0, &format!("global {typed} ({:?}){annotations}", global.storage));
        let types = &self.cx.types;
        let layout = self.cx.options.layout;
        let is_pushed = [Attribute::PushConstant, Attribute::ShaderRecord]
            .iter()
            .any(|one| global.annotations.has(one));
        if let Some(object) = types.as_object(types.innermost(global.ty))
            && let ObjectKind::Buffer(kind, _) = object.kind
        {
            let rule = match kind {
                BufferKind::Constant if !is_pushed => Rule::uniform(layout),
                BufferKind::Texture => Rule::texture_buffer(layout),
                _ => Rule::storage(layout),
            };
            let size = types.layout(object.element, rule, object.row_major).size;
            self.line(Loc::NONE, 1, &format!("layout {rule:?}, size {size}"));
            self.members(object.element, rule, 2);
        }
        global.init.into_iter().for_each(|init| self.expr(init, 1));
    }

    fn members(&mut self, ty: TypeId, rule: Rule, depth: usize) {
        let types = &self.cx.types;
        for (field, offset) in types.fields(ty).iter().zip(types.offsets(ty, rule)) {
            let layout = types.layout(field.ty, rule, field.row_major);
            let inner = types.innermost(field.ty);
            let mut text = format!(
                "{}, offset {offset}, size {}",
                self.typed(field.name, field.ty),
                layout.size
            );
            if inner != field.ty || inner.is_matrix() {
                _ = write!(text, ", stride {}", layout.stride);
            }
            if inner.is_matrix() {
                text += if field.row_major { ", row_major" } else { ", column_major" };
            }
            self.line(field.loc, depth, &text);
            self.members(inner, rule, depth + 1);
        }
    }

    fn function(&mut self, function: &Function) {
        let owner = function.this.map_or(String::new(), |this| self.cx.type_name(this) + "::");
        let typed = self.typed(function.name, function.result);
        let annotations = self.annotations(&function.annotations);
        self.line(function.loc, 0, &format!("function {owner}{typed}{annotations}"));
        for param in self.program.params(function) {
            let local = self.program.local(param.local);
            let direction = ["in", "out", "inout"][param.direction as usize];
            let text = format!(
                "{direction} {}{}",
                self.typed(local.name, local.ty),
                self.annotations(&param.annotations)
            );
            self.line(local.loc, 1, &text);
        }
        function.body.into_iter().for_each(|body| self.stmt(body, 1));
    }

    fn stmt(&mut self, id: StmtId, depth: usize) {
        let program = self.program;
        let stmt = *self.program.stmt(id);
        let (label, exprs, stmts) = match stmt.kind {
            StmtKind::Expr(value) => return self.expr(value, depth),
            StmtKind::Let(local, init) => {
                let local = program.local(local);
                (format!("let {}", self.typed(local.name, local.ty)), [init, None], Vec::new())
            }
            StmtKind::Static(id) => {
                (format!("static {}", self.name(program.global(id).name)), [None; 2], Vec::new())
            }
            StmtKind::Block(list) => {
                ("block".to_owned(), [None; 2], program.stmt_list(list).to_vec())
            }
            StmtKind::If { condition, then, otherwise, .. } => (
                "if".to_owned(),
                [Some(condition), None],
                [then].into_iter().chain(otherwise).collect_vec(),
            ),
            StmtKind::Loop(inner) => {
                let label = if inner.test_first { "loop" } else { "do loop" };
                (label.to_owned(), [inner.condition, inner.step], vec![inner.body])
            }
            StmtKind::Switch { selector, body, .. } => {
                ("switch".to_owned(), [Some(selector), None], program.stmt_list(body).to_vec())
            }
            StmtKind::Case(Some(value)) => (format!("case {value}"), [None; 2], Vec::new()),
            StmtKind::Case(None) => ("default".to_owned(), [None; 2], Vec::new()),
            StmtKind::Return(value) => ("return".to_owned(), [value, None], Vec::new()),
            other => (format!("{other:?}").to_lowercase(), [None; 2], Vec::new()),
        };
        self.line(stmt.loc, depth, &label);
        exprs.into_iter().flatten().for_each(|value| self.expr(value, depth + 1));
        stmts.into_iter().for_each(|inner| self.stmt(inner, depth + 1));
    }

    fn expr(&mut self, id: ExprId, depth: usize) {
        use ExprKind::*;
        // Default arguments are shared, so the tree can be far larger than the program.
        if self.text.len() > 4 * limits::FILE_BYTES {
            return;
        }
        let expr = *self.program.expr(id);
        self.line(expr.loc, depth, &format!("{}: {}", self.label(id), self.cx.type_name(expr.ty)));
        let operands = match expr.kind {
            Error | Constant(_) | String(_) | Local(_) | Global(_) | This => Vec::new(),
            Contents(a)
            | Field(a, _)
            | Heap(a)
            | Unary(_, a)
            | Convert(a)
            | Bits { word: a, .. }
            | Swizzle { base: a, .. } => vec![a],
            Index(a, b)
            | Binary(_, a, b)
            | Comma(a, b)
            | Assign { place: a, value: b }
            | Update { place: a, value: b, .. } => vec![a, b],
            Conditional(a, b, c) | Select(a, b, c) | Sample { image: a, level: b, position: c } => {
                vec![a, b, c]
            }
            Construct(list) | Call(_, list) | Builtin(_, list) => {
                self.program.expr_list(list).to_vec()
            }
        };
        operands.into_iter().for_each(|operand| self.expr(operand, depth + 1));
    }

    fn label(&self, id: ExprId) -> String {
        let program = self.program;
        let expr = self.program.expr(id);
        match expr.kind {
            ExprKind::Constant(bits) => self.constant(expr.ty, bits),
            ExprKind::String(text) => format!("{:?}", self.name(text)),
            ExprKind::Local(id) => self.name(program.local(id).name).to_owned(),
            ExprKind::Global(id) => format!("global {}", self.name(program.global(id).name)),
            ExprKind::Field(base, index) => {
                let field = self.cx.types.fields(program.expr(base).ty).get(index as usize);
                format!(".{}", field.map_or("", |field| self.name(field.name)))
            }
            ExprKind::Bits { offset, width, .. } => format!("bits {offset}..{}", offset + width),
            ExprKind::Swizzle { elements, count, .. } => {
                format!("swizzle {:?}", &elements[..count as usize])
            }
            ExprKind::Unary(op, _) => format!("{op:?}").to_lowercase(),
            ExprKind::Binary(op, ..) => op.symbol().to_owned(),
            ExprKind::Update { op, postfix, .. } => {
                format!("{}={}", op.symbol(), if postfix { " postfix" } else { "" })
            }
            ExprKind::Call(id, _) => format!("call {}", self.name(program.function(id).name)),
            ExprKind::Builtin(builtin, _) => format!("builtin {}", builtin.name()),
            other => format!("{other:?}").split(['(', ' ']).next().unwrap_or("").to_lowercase(),
        }
    }

    fn constant(&self, ty: TypeId, bits: u64) -> String {
        let scalar = match self.cx.types.get(ty) {
            Type::Enum(id) => self.cx.types.enumeration(id).scalar,
            _ => ty.element(),
        };
        match scalar {
            Scalar::Bool => (bits != 0).to_string(),
            Scalar::F64 => format!("{:?}", f64::from_bits(bits)),
            _ if scalar.is_float() => format!("{:?}", eval::to_f64(scalar, bits) as f32),
            _ if scalar.is_signed() => eval::to_i64(scalar, bits).to_string(),
            _ => bits.to_string(),
        }
    }
}
