//! Arithmetic over named values, as scene files write it in strings.
//!
//! There is one type. True is 1 and false is 0, and any number but 0 counts as true.

mod functions;
mod parse;

use std::sync::Arc;

use daybook::glam::Vec3;

use self::functions::Function;
pub(crate) use self::parse::is_name;
use crate::SceneErrorKind;

/// Why an expression has no value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Problem {
    pub(crate) kind: SceneErrorKind,
    pub(crate) message: String,
}

impl Problem {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { kind: SceneErrorKind::Expression, message: message.into() }
    }
}

#[derive(Debug, PartialEq)]
pub(crate) struct Expression {
    root: Term,
    /// Each name that it uses, once.
    pub(crate) names: Vec<String>,
}

#[derive(Debug, PartialEq)]
enum Term {
    Number(f64),
    /// A place in the expression's names.
    Name(usize),
    Negative(Box<Self>),
    Not(Box<Self>),
    /// Operators that are applied from left to right. As a list, a long sum takes no stack.
    Chain(Box<Self>, Vec<(Operator, Self)>),
    If(Box<[Self; 3]>),
    Call(Function, Vec<Self>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operator {
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

/// It allocates nothing, since a formula may fail at millions of points.
#[derive(Clone, Copy)]
enum Failure {
    DivisionByZero,
    Overflow,
    Undefined(&'static str),
}

impl Expression {
    /// Its value, where `values` has one for each of its names.
    pub(crate) fn evaluate(&self, values: &[f64]) -> Result<f64, Problem> {
        self.root.evaluate(&|name| values[name]).map_err(|failure| match failure {
            Failure::DivisionByZero => Problem::new("this is a division by zero"),
            Failure::Overflow => Problem::new("the result is too large for a number"),
            Failure::Undefined(name) => {
                Problem::new(format!("`{name}` has no value for these numbers"))
            }
        })
    }
}

impl Term {
    fn evaluate(&self, value_of: &impl Fn(usize) -> f64) -> Result<f64, Failure> {
        Ok(match self {
            Self::Number(number) => *number,
            Self::Name(name) => value_of(*name),
            Self::Negative(term) => 0.0 - term.evaluate(value_of)?,
            Self::Not(term) => f64::from(term.evaluate(value_of)? == 0.0),
            Self::Chain(first, rest) => {
                rest.iter().try_fold(first.evaluate(value_of)?, |left, (operator, right)| {
                    match operator {
                        // What is not needed is not worked out, so that a test can guard a
                        // division.
                        Operator::Or if left != 0.0 => Ok(1.0),
                        Operator::And if left == 0.0 => Ok(0.0),
                        _ => operator.apply(left, right.evaluate(value_of)?),
                    }
                })?
            }
            Self::If(terms) => {
                terms[if terms[0].evaluate(value_of)? != 0.0 { 1 } else { 2 }].evaluate(value_of)?
            }
            Self::Call(function, terms) => {
                function.apply(terms.iter().map(|term| term.evaluate(value_of)))?
            }
        })
    }
}

impl Operator {
    fn apply(self, left: f64, right: f64) -> Result<f64, Failure> {
        let result = match self {
            Self::Or | Self::And => f64::from(right != 0.0),
            Self::Equal => f64::from(left == right),
            Self::Unequal => f64::from(left != right),
            Self::Less => f64::from(left < right),
            Self::AtMost => f64::from(left <= right),
            Self::Greater => f64::from(left > right),
            Self::AtLeast => f64::from(left >= right),
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide | Self::Remainder if right == 0.0 => return Err(Failure::DivisionByZero),
            Self::Divide => left / right,
            Self::Remainder => left - right * (left / right).floor(),
            Self::Power if left == 0.0 && right < 0.0 => return Err(Failure::DivisionByZero),
            Self::Power => left.powf(right),
        };
        checked(result, "^")
    }
}

fn checked(result: f64, name: &'static str) -> Result<f64, Failure> {
    match result {
        _ if result.is_finite() => Ok(result),
        _ if result.is_nan() => Err(Failure::Undefined(name)),
        _ => Err(Failure::Overflow),
    }
}

/// An expression in `x`, `y` and `z`, in which the file's parameters have their values.
#[derive(Clone, Debug, PartialEq)]
pub struct Formula {
    expression: Arc<Expression>,
    slots: Arc<[Slot]>,
}

#[derive(Debug, PartialEq)]
enum Slot {
    Axis(usize),
    Fixed(f64),
}

impl Formula {
    pub(crate) fn new(
        expression: Expression,
        value_of: impl Fn(&str) -> Result<f64, Problem>,
    ) -> Result<Self, Problem> {
        let slot = |name: &String| match ["x", "y", "z"].iter().position(|axis| axis == name) {
            Some(axis) => Ok(Slot::Axis(axis)),
            None => value_of(name).map(Slot::Fixed),
        };
        let slots = expression.names.iter().map(slot).collect::<Result<_, _>>()?;
        Ok(Self { expression: Arc::new(expression), slots })
    }

    /// The values of the parameters that it uses.
    pub(crate) fn fixed(&self) -> impl Iterator<Item = f64> {
        self.slots
            .iter()
            .filter_map(|slot| if let Slot::Fixed(value) = slot { Some(*value) } else { None })
    }

    /// Its value at a point, or NaN where it has none.
    pub fn at(&self, point: Vec3) -> f32 {
        let value_of = |name: usize| match self.slots[name] {
            Slot::Axis(axis) => f64::from(point[axis]),
            Slot::Fixed(value) => value,
        };
        self.expression.root.evaluate(&value_of).map_or(f32::NAN, |value| value as f32)
    }
}
