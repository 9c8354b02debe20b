//! The functions that expressions can call. Angles are in degrees, as everywhere in a scene.

use super::{Failure, Operator, Problem, checked};
use crate::wording::{quoted, suggestion};

#[derive(Clone, Copy)]
enum Body {
    One(fn(f64) -> f64),
    Two(fn(f64, f64) -> f64),
    Three(fn(f64, f64, f64) -> f64),
    Operator(Operator),
    /// Folds two or more numbers.
    Many(fn(f64, f64) -> f64),
}

const FUNCTIONS: &[(&str, Body)] = &[
    ("abs", Body::One(f64::abs)),
    ("sign", Body::One(|x| if x == 0.0 { 0.0 } else { x.signum() })),
    ("floor", Body::One(f64::floor)),
    ("ceil", Body::One(f64::ceil)),
    ("round", Body::One(f64::round)),
    ("sqrt", Body::One(f64::sqrt)),
    ("exp", Body::One(f64::exp)),
    ("log", Body::One(|x| if x == 0.0 { f64::NAN } else { x.ln() })),
    ("pow", Body::Operator(Operator::Power)),
    ("mod", Body::Operator(Operator::Remainder)),
    ("min", Body::Many(f64::min)),
    ("max", Body::Many(f64::max)),
    ("hypot", Body::Many(f64::hypot)),
    ("clamp", Body::Three(|x, least, most| x.max(least).min(most))),
    ("mix", Body::Three(|from, to, share| from + share * (to - from))),
    ("sin", Body::One(sine)),
    ("cos", Body::One(|x| sine(x + 90.0))),
    ("tan", Body::One(|x| sine(x) / sine(x + 90.0))),
    ("asin", Body::One(|x| x.asin().to_degrees())),
    ("acos", Body::One(|x| x.acos().to_degrees())),
    ("atan", Body::One(|x| x.atan().to_degrees())),
    ("atan2", Body::Two(|y, x| y.atan2(x).to_degrees())),
    ("degrees", Body::One(f64::to_degrees)),
    ("radians", Body::One(f64::to_radians)),
];

/// It is exact at right angles, so that what is placed by it lies in the plane that was meant.
fn sine(degrees: f64) -> f64 {
    if degrees % 180.0 == 0.0 { 0.0 } else { (degrees % 360.0).to_radians().sin() }
}

/// A row of the table of functions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Function(usize);

impl Function {
    /// The function of this name, if it takes `count` numbers.
    pub(super) fn find(name: &str, count: usize) -> Result<Self, Problem> {
        let Some(row) = FUNCTIONS.iter().position(|row| row.0 == name) else {
            let advice = suggestion(name, FUNCTIONS.iter().map(|row| row.0).chain(["if"]));
            return Err(Problem::new(format!("there is no function {}{advice}", quoted(name))));
        };
        let (fits, wanted) = match FUNCTIONS[row].1 {
            Body::One(_) => (count == 1, "one number"),
            Body::Two(_) | Body::Operator(_) => (count == 2, "two numbers"),
            Body::Three(_) => (count == 3, "three numbers"),
            Body::Many(_) => (count >= 2, "two numbers or more"),
        };
        fits.then_some(Self(row))
            .ok_or_else(|| Problem::new(format!("`{name}` takes {wanted}, but has {count}")))
    }

    pub(super) fn apply(
        self,
        mut numbers: impl Iterator<Item = Result<f64, Failure>>,
    ) -> Result<f64, Failure> {
        let (name, body) = FUNCTIONS[self.0];
        let mut next = || numbers.next().expect("the parser has counted them");
        let first = next()?;
        let result = match body {
            Body::One(apply) => apply(first),
            Body::Two(apply) => apply(first, next()?),
            Body::Three(apply) => apply(first, next()?, next()?),
            Body::Operator(operator) => operator.apply(first, next()?)?,
            Body::Many(fold) => numbers.try_fold(first, |all, number| Ok(fold(all, number?)))?,
        };
        checked(result, name)
    }
}
