use std::fmt;

use super::{Kind, Unit};
use crate::table::Unreadable;

/// Why an operation has no result. It is a few plain words wide, as DMN turns most of them into null.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// The fact in a slot cannot be read.
    Fact(usize, Unreadable),
    Operands(&'static str, Kind, Kind),
    Operand(&'static str, Kind),
    Incomparable(Kind, Kind),
    /// A value is not of the type that its input declares.
    Declared(&'static str, Kind),
    /// Text is not the date, time or duration that DMN declares it to be.
    NotIso(Unit),
    DivisionByZero,
    Overflow,
    TooLarge,
}

impl Fault {
    /// Whether DMN makes null of it. What has a value in the standard, but is not computed here, stays an error.
    pub fn is_null_in_dmn(self) -> bool {
        !matches!(self, Self::Fact(..) | Self::TooLarge) && !self.is_time_arithmetic()
    }

    fn is_time_arithmetic(self) -> bool {
        let is_length = |kind| matches!(kind, Kind::Temporal(Unit::Duration | Unit::Months));
        let is_moment = |kind| matches!(kind, Kind::Temporal(_)) && !is_length(kind);
        let moves = |moment, length| is_length(length) && (is_moment(moment) || moment == length);
        let scales = |length, factor| is_length(length) && factor == Kind::Number;
        match self {
            Self::Operands("+", left, right) => moves(left, right) || moves(right, left),
            Self::Operands("-", left, right) => moves(left, right) || is_moment(left) && left == right,
            Self::Operands("*", left, right) => scales(left, right) || scales(right, left),
            Self::Operands("/", left, right) => scales(left, right) || is_length(left) && left == right,
            Self::Operand("-", kind) => is_length(kind),
            _ => false,
        }
    }

    pub fn code(self) -> &'static str {
        match self {
            Self::Fact(_, Unreadable::Missing) => "missing-fact",
            Self::Fact(..) | Self::NotIso(_) => "bad-fact",
            Self::Operands(..) | Self::Operand(..) | Self::Incomparable(..) | Self::Declared(..) => "wrong-type",
            Self::DivisionByZero => "division-by-zero",
            Self::Overflow => "out-of-range",
            Self::TooLarge => "too-large",
        }
    }

    pub fn help(self) -> &'static str {
        match self {
            Self::Fact(_, Unreadable::Missing) => "add it to the facts, as null if it has no value",
            Self::Fact(..) | Self::NotIso(_) => "correct the fact",
            _ if self.is_time_arithmetic() => "compute it beforehand, and pass the result as a fact",
            Self::Incomparable(Kind::Null, _) => "test for it first, with the cell null or with x != null",
            Self::Operands(..) | Self::Operand(..) | Self::Incomparable(..) | Self::Declared(..) => {
                "nothing is converted, so correct the fact or the table"
            }
            Self::DivisionByZero => "rule out a zero divisor before evaluating",
            Self::Overflow | Self::TooLarge => "use smaller values",
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fact(_, why) => f.write_str(why.predicate()),
            Self::Operands(operator, left, right) => write!(f, "cannot apply {operator} to {left} and {right}"),
            Self::Operand(operator, kind) => write!(f, "cannot apply {operator} to {kind}"),
            Self::Incomparable(left, right) => write!(f, "cannot compare {left} with {right}"),
            Self::Declared(declared, kind) => write!(f, "the type is {declared}, but the value is {kind}"),
            Self::NotIso(unit) => write!(f, "the text is not {} in ISO 8601", Kind::Temporal(*unit)),
            Self::DivisionByZero => f.write_str("division by zero"),
            Self::Overflow => f.write_str("the result is out of range"),
            Self::TooLarge => f.write_str("the result is too large to hold"),
        }
    }
}
