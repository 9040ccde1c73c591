//! The syntax tree.

use std::cmp::Ordering;

/// A range of bytes in the text that was parsed.
pub type Span = std::ops::Range<usize>;

/// An expression and where it stands.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Expression {
    /// What it is.
    pub form: Form,
    /// Its text, with the parentheses around it if there are any.
    pub span: Span,
}

/// The kinds of [`Expression`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Form {
    /// `null`.
    Null,
    /// `true` or `false`.
    Boolean(bool),
    /// Digits as written, without a sign: `7`, `2.50`, `.5`, `007`.
    Number(String),
    /// A string, with its escapes decoded.
    Text(String),
    /// A name or a dot path; never empty.
    Path(Vec<String>),
    /// `all(a, b)` or `topic.p("billing")`: the path before the parenthesis, and the arguments.
    Call(Vec<String>, Vec<Expression>),
    /// `[a, b]`.
    List(Vec<Expression>),
    /// `[a..b)`.
    Range(Box<Interval>),
    /// `-a`.
    Negate(Box<Expression>),
    /// `not(a)`.
    Not(Box<Expression>),
    /// Operators of one precedence, applied from the left: `a - b + c`.
    Arithmetic(Box<Expression>, Vec<(Operator, Expression)>),
    /// `a < b`.
    Compare(Box<Expression>, Comparison, Box<Expression>),
    /// `a in b`.
    In(Box<Expression>, Box<Expression>),
    /// `a and b and c`.
    And(Vec<Expression>),
    /// `a or b or c`.
    Or(Vec<Expression>),
}

/// The ends of a range.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Interval {
    /// The lower end.
    pub low: Expression,
    /// Whether the lower end is in the range.
    pub low_closed: bool,
    /// The upper end.
    pub high: Expression,
    /// Whether the upper end is in the range.
    pub high_closed: bool,
}

/// An arithmetic operator.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    /// `+`
    Add,
    /// `-`
    Subtract,
    /// `*`
    Multiply,
    /// `/`
    Divide,
    /// `**`, in DMN only.
    Power,
}

impl Operator {
    /// As it is written.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Power => "**",
        }
    }
}

/// A comparison operator.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
    /// `=`
    Equal,
    /// `!=`
    NotEqual,
    /// `<`
    Less,
    /// `<=`
    LessOrEqual,
    /// `>`
    Greater,
    /// `>=`
    GreaterOrEqual,
}

impl Comparison {
    /// Whether it holds of two values that stand in `order`.
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterOrEqual => order.is_ge(),
        }
    }
}

/// A table cell, or a part of one, and where it stands.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UnaryTest {
    /// What it is.
    pub form: TestForm,
    /// Its text.
    pub span: Span,
}

/// The kinds of [`UnaryTest`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum TestForm {
    /// `-`.
    Anything,
    /// `>= 5`.
    Compare(Comparison, Expression),
    /// A value, a list or a range with no operator before it.
    Bare(Expression),
    /// `not(test)`.
    Not(Box<UnaryTest>),
    /// `< 18, >= 60`, in DMN only.
    AnyOf(Vec<UnaryTest>),
}
