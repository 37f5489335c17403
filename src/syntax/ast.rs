//! A script as it was written.

use dashu_int::UBig;

use super::Span;
use crate::automata::Kind;

#[derive(Clone)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

pub enum StatementKind {
    Let(Pattern, Option<TypeForm>, Expression),
    Function(Name, Function),
    /// `alphabet`, `machine`, `presentation`, or `family` without indices: the keyword is the type.
    Declaration(Name, Name, Expression),
    Family {
        name: Name,
        function: Function,
        condition: Option<Expression>,
    },
    Print(Vec<Expression>),
    Check(Expression),
    Assume(Expression, Expression),
    Learn(Name, Box<Clauses>),
    Render(Expression, Expression),
    Save(Expression, Expression),
    For(Pattern, Expression, Expression),
    Use(Import),
    Expression(Expression),
}

pub enum Import {
    Library(String),
    File(String),
}

pub enum Pattern {
    Name(Name),
    Tuple(Vec<Pattern>, Span),
}

/// What follows `learn H` or `simulate`.
pub struct Clauses {
    /// After `from` or `on`.
    pub input: Expression,
    pub family: Option<Expression>,
    /// After `with`, or after `simulate`.
    pub subject: Option<Expression>,
    pub count: Option<Expression>,
}

pub struct Function {
    pub parameters: Vec<Parameter>,
    pub result: Option<TypeForm>,
    pub body: Box<Expression>,
}

pub struct Parameter {
    pub name: Name,
    pub form: Option<TypeForm>,
    pub default: Option<Expression>,
}

pub struct TypeForm {
    pub kind: TypeKind,
    pub span: Span,
}

pub enum TypeKind {
    Named(Name, Option<Box<TypeForm>>),
    /// `Bits*`.
    Words(Name),
    Tuple(Vec<TypeForm>),
    Optional(Box<TypeForm>),
    Function(Vec<TypeForm>, Box<TypeForm>),
}

pub struct Expression {
    pub kind: ExpressionKind,
    pub span: Span,
}

impl Drop for Expression {
    fn drop(&mut self) {
        crate::base::memory::with_stack(64 << 10, || self.kind = ExpressionKind::None);
    }
}

pub enum ExpressionKind {
    None,
    Bool(bool),
    Nat(UBig),
    Real(f64),
    Text(String),
    Name(Name),
    /// With one item, plain brackets.
    Tuple(Vec<Expression>),
    List(Vec<Expression>),
    Labelled(bool, Box<Expression>),
    Pair(Box<Expression>, Box<Expression>),
    Not(Box<Expression>),
    Binary(Operator, Box<Expression>, Box<Expression>),
    If(Box<Expression>, Box<Expression>, Option<Box<Expression>>),
    Call(Box<Expression>, Vec<Argument>),
    Index(Box<Expression>, Box<Expression>),
    Field(Box<Expression>, Name),
    AllWords(Box<Expression>),
    Function(Function),
    Block(Vec<Statement>),
    Builder(Name, TypeForm, Box<Expression>),
    Quantifier(Quantity, Name, TypeForm, Box<Expression>),
    Simulate(Box<Clauses>),
    Machine(Kind, Vec<Line>),
}

pub struct Argument {
    pub label: Option<Name>,
    pub value: Expression,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Quantity {
    Exists,
    Forall,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Operator {
    Logic(Logic),
    Compare(Comparison),
    Arithmetic(Arithmetic),
    In,
    Range,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Logic {
    And,
    Or,
    Implies,
}

/// The bits say whether it holds of greater, equal and less.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Comparison {
    Equal = 0b010,
    Unequal = 0b101,
    Less = 0b001,
    AtMost = 0b011,
    Greater = 0b100,
    AtLeast = 0b110,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

/// A line of a machine. The wildcard `*` is the empty text.
pub enum Line {
    Directive(Name, Vec<Name>),
    Transition {
        from: Name,
        reads: Vec<Name>,
        effect: Vec<Name>,
        to: Name,
    },
}

/// Each operator's spelling and how tightly it binds. `not` binds at 4.
const OPERATORS: [(Operator, &str, u8); 17] = [
    (Operator::Logic(Logic::Implies), "implies", 1),
    (Operator::Logic(Logic::Or), "or", 2),
    (Operator::Logic(Logic::And), "and", 3),
    (Operator::Compare(Comparison::Equal), "==", 5),
    (Operator::Compare(Comparison::Unequal), "!=", 5),
    (Operator::Compare(Comparison::Less), "<", 5),
    (Operator::Compare(Comparison::AtMost), "<=", 5),
    (Operator::Compare(Comparison::Greater), ">", 5),
    (Operator::Compare(Comparison::AtLeast), ">=", 5),
    (Operator::In, "in", 5),
    (Operator::Range, "..", 6),
    (Operator::Arithmetic(Arithmetic::Add), "+", 7),
    (Operator::Arithmetic(Arithmetic::Subtract), "-", 7),
    (Operator::Arithmetic(Arithmetic::Multiply), "*", 8),
    (Operator::Arithmetic(Arithmetic::Divide), "/", 8),
    (Operator::Arithmetic(Arithmetic::Remainder), "%", 8),
    (Operator::Arithmetic(Arithmetic::Power), "^", 9),
];

impl Operator {
    pub(super) fn parse(text: &str) -> Option<(Operator, u8)> {
        OPERATORS
            .iter()
            .find(|entry| entry.1 == text)
            .map(|entry| (entry.0, entry.2))
    }

    pub fn text(self) -> &'static str {
        OPERATORS
            .iter()
            .find(|entry| entry.0 == self)
            .map_or("", |entry| entry.1)
    }
}

impl Comparison {
    #[inline]
    pub fn holds(self, ordering: std::cmp::Ordering) -> bool {
        self as u8 >> (ordering as i8 + 1) & 1 == 1
    }

    /// The comparison that says the same with its sides exchanged.
    pub fn flipped(self) -> Comparison {
        use Comparison::*;
        match self {
            Less => Greater,
            AtMost => AtLeast,
            Greater => Less,
            AtLeast => AtMost,
            Equal | Unequal => self,
        }
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Comparison::Equal | Comparison::Unequal)
    }
}
