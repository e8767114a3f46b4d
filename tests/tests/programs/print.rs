//! A program as HLSL.

use crate::tree::{
    Argument, DECLARATIONS, Expr, Function, LoopKind, Place, Program, Step, Stmt, Variable,
};

/// The same program with elements that it never indexes, which put its arrays into memory.
pub fn with_long_arrays(source: &str) -> String {
    let source = source.replace("Inners[2];", "Inners[5];").replace("Array[4];", "Array[6];");
    let flatten = |outer: &str| {
        let elements = [0, 1, 2, 3].map(|index| format!("{outer}.array[{index}]")).join(", ");
        format!("{outer}.a, {outer}.inners[0], {outer}.inners[1], {elements}, {outer}.m")
    };
    source.replace("{ outer, v0, v1,", &format!("{{ {}, v0, {},", flatten("outer"), flatten("v1")))
}

pub fn program(program: &Program) -> String {
    let statics: String =
        program.statics.iter().map(|variable| format!("static {};\n", declare(variable))).collect();
    let functions: String =
        program.functions.iter().enumerate().map(|(index, f)| function(index, f)).collect();
    // Only unrolling can resolve the buffer in every other program, so both ways get tested.
    let output = match program.variable_count % 2 {
        0 => "result[id] = all;",
        _ => {
            "[unroll] for (uint i = 0; i < 1; i++) { RWStructuredBuffer<All> target = result; if (i == 1) target = never; target[id] = all; }"
        }
    };
    format!(
        "{DECLARATIONS}{statics}static uint evaluations;
uint count(uint x) {{ evaluations++; return x; }}
{functions}
struct All {{ uint words[40]; }};
StructuredBuffer<uint> inputs;
RWStructuredBuffer<All> result, never;
[numthreads({}, 1, 1)] void main(uint id : SV_DispatchThreadID) {{
Outer outer = f{}(inputs[id]);
All all = {{ outer, v0, v1, evaluations }};
{output}
}}
",
        crate::INVOCATIONS,
        program.functions.len() - 1
    )
}

fn declare(variable: &Variable) -> String {
    format!("{} v{}", variable.ty.name(), variable.id)
}

fn function(index: usize, function: &Function) -> String {
    let param = |(variable, inout): &(Variable, bool)| {
        format!("{}{}", if *inout { "inout " } else { "" }, declare(variable))
    };
    let params: Vec<String> = function.params.iter().map(param).collect();
    format!(
        "{} f{index}({}) {}\n",
        function.result.name(),
        params.join(", "),
        block(&function.body)
    )
}

fn block(body: &[Stmt]) -> String {
    format!("{{\n{}}}", body.iter().map(|stmt| statement(stmt) + "\n").collect::<String>())
}

fn statement(stmt: &Stmt) -> String {
    let lanes =
        |lanes: &[usize; 2]| lanes.iter().map(|&lane| ['x', 'y', 'z'][lane]).collect::<String>();
    match stmt {
        Stmt::Let(variable, first) => {
            format!("{} = ({}){};", declare(variable), variable.ty.name(), expr(first))
        }
        Stmt::Update(target, op, value) => format!("{} {op}= {};", place(target), expr(value)),
        Stmt::Copy(target, source) => format!("{} = {};", place(target), place(source)),
        Stmt::Swizzle(target, written, source, read, addend) => {
            format!(
                "{}.{} = {}.{} + {};",
                place(target),
                lanes(written),
                place(source),
                lanes(read),
                expr(addend)
            )
        }
        Stmt::If(condition, then, otherwise) => {
            format!("if ({}) {} else {}", expr(condition), block(then), block(otherwise))
        }
        Stmt::Loop { kind, attribute, counter, bound, body } => {
            let (i, bound, body) =
                (format!("v{}", counter.id), format!("({} & 3u)", expr(bound)), block(body));
            // A bound can grow with the variable it reads, but never past three.
            match kind {
                LoopKind::For => {
                    format!("{attribute}for (uint {i} = 0; {i} < {bound}; {i}++) {body}")
                }
                LoopKind::While => {
                    format!("{{ uint {i} = ~0u; {attribute}while (++{i} < {bound}) {body} }}")
                }
                LoopKind::Do => {
                    format!("{{ uint {i} = 0; {attribute}do {body} while (++{i} < {bound}); }}")
                }
            }
        }
        Stmt::Switch(selector, cases) => {
            let case = |(label, body): &(Option<u32>, Vec<Stmt>)| {
                format!(
                    "{}: {}\n",
                    label.map_or("default".to_owned(), |label| format!("case {label}")),
                    block(body)
                )
            };
            format!(
                "switch ({} % 6u) {{\n{}}}",
                expr(selector),
                cases.iter().map(case).collect::<String>()
            )
        }
        Stmt::Break => "break;".to_owned(),
        Stmt::Continue => "continue;".to_owned(),
        Stmt::Return(value) => format!("return {};", place(value)),
        Stmt::Call(result, function, args) => {
            let args: Vec<String> =
                args.iter().map(|(Argument::In(arg) | Argument::InOut(arg))| place(arg)).collect();
            format!("{} = f{function}({});", declare(result), args.join(", "))
        }
    }
}

fn place(place: &Place) -> String {
    let step = |step: &Step| match step {
        Step::Member { name, .. } => format!(".{name}"),
        Step::Index { index, count, .. } => format!("[{} % {count}u]", expr(index)),
    };
    format!("v{}{}", place.variable.id, place.steps.iter().map(step).collect::<String>())
}

fn expr(value: &Expr) -> String {
    match value {
        Expr::Number(number) => format!("{number}u"),
        Expr::Read(source) => place(source),
        Expr::Binary(op, signed, operands) => {
            let ty = if *signed { "int" } else { "uint" };
            let [x, y] = [0, 1].map(|side| format!("{ty}({})", expr(&operands[side])));
            match *op {
                "min" | "max" => format!("uint({op}({x}, {y}))"),
                // Neither zero nor -1, which could overflow.
                "/" | "%" => format!("uint({x} {op} (({y} | 2) & ~1))"),
                _ => format!("uint({x} {op} {y})"),
            }
        }
        Expr::Choose(parts) => {
            format!("({} ? {} : {})", expr(&parts[0]), expr(&parts[1]), expr(&parts[2]))
        }
        Expr::FloatProduct(parts) => {
            format!("uint(float({} & 255u) * float({} & 255u))", expr(&parts[0]), expr(&parts[1]))
        }
        Expr::Count(inner) => format!("count({})", expr(inner)),
    }
}
