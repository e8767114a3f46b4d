//! The programs. Every value is a run of `uint`s, and no expression has an effect but `Count`.

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Type {
    Uint,
    Vector,
    Matrix,
    Array,
    Inner,
    Inners,
    Outer,
}

pub const DECLARATIONS: &str = "\
typedef uint Array[4];
struct Inner { uint x; uint3 v; };
typedef Inner Inners[2];
struct Outer { uint a; Inners inners; Array array; uint2x3 m; };
";

impl Type {
    pub const ALL: [Type; 7] = [
        Type::Uint,
        Type::Vector,
        Type::Matrix,
        Type::Array,
        Type::Inner,
        Type::Inners,
        Type::Outer,
    ];

    pub fn name(self) -> &'static str {
        ["uint", "uint3", "uint2x3", "Array", "Inner", "Inners", "Outer"][self as usize]
    }

    pub fn size(self) -> usize {
        [1, 3, 6, 4, 4, 8, 19][self as usize]
    }

    pub fn members(self) -> &'static [(&'static str, Type)] {
        match self {
            Type::Inner => &[("x", Type::Uint), ("v", Type::Vector)],
            Type::Outer => &[
                ("a", Type::Uint),
                ("inners", Type::Inners),
                ("array", Type::Array),
                ("m", Type::Matrix),
            ],
            _ => &[],
        }
    }

    pub fn element(self) -> Option<Type> {
        match self {
            Type::Vector | Type::Array => Some(Type::Uint),
            Type::Matrix => Some(Type::Vector),
            Type::Inners => Some(Type::Inner),
            _ => None,
        }
    }

    pub fn contains(self, part: Type) -> bool {
        self == part
            || self.element().is_some_and(|element| element.contains(part))
            || self.members().iter().any(|member| member.1.contains(part))
    }
}

/// Numbered across the whole program, since nothing recurses.
#[derive(Clone, Copy)]
pub struct Variable {
    pub id: usize,
    pub ty: Type,
    pub writable: bool,
}

pub struct Place {
    pub variable: Variable,
    pub steps: Vec<Step>,
    pub ty: Type,
}

pub enum Step {
    Member {
        name: &'static str,
        offset: usize,
    },
    /// The index is taken modulo `count`.
    Index {
        index: Expr,
        count: usize,
        stride: usize,
    },
}

pub enum Expr {
    Number(u32),
    Read(Box<Place>),
    /// The operator, whether it works on `int`s, and the operands.
    Binary(&'static str, bool, Box<[Expr; 2]>),
    Choose(Box<[Expr; 3]>),
    /// The product of the low bytes, computed in `float`.
    FloatProduct(Box<[Expr; 2]>),
    /// Yields its operand and counts that it was evaluated.
    Count(Box<Expr>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum LoopKind {
    For,
    While,
    Do,
}

pub enum Argument {
    In(Place),
    InOut(Place),
}

pub enum Stmt {
    /// Fills a new variable with one number.
    Let(Variable, Expr),
    /// An empty operator is plain assignment.
    Update(Place, &'static str, Expr),
    Copy(Place, Place),
    /// Two lanes of the first vector get two of the second plus a number.
    Swizzle(Place, [usize; 2], Place, [usize; 2], Expr),
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    /// Runs while the counter is below the bound's low two bits.
    Loop {
        kind: LoopKind,
        attribute: &'static str,
        counter: Variable,
        bound: Expr,
        body: Vec<Stmt>,
    },
    /// `None` is `default`. The selector is taken modulo 6.
    Switch(Expr, Vec<(Option<u32>, Vec<Stmt>)>),
    Break,
    Continue,
    Return(Place),
    Call(Variable, usize, Vec<Argument>),
}

pub struct Function {
    /// Each with whether it is `inout`.
    pub params: Vec<(Variable, bool)>,
    pub result: Type,
    /// Ends with a `Return`.
    pub body: Vec<Stmt>,
}

pub struct Program {
    pub statics: Vec<Variable>,
    /// The last takes the input and returns an `Outer`.
    pub functions: Vec<Function>,
    pub variable_count: usize,
}
