//! A file's `[params]`: named values, which may be set from outside and worked out from each other.

use std::collections::BTreeMap;
use std::f64::consts::{PI, TAU};

use super::Value;
use crate::expression::{Expression, Formula, Problem};
use crate::wording::{quoted, suggestion};

const CONSTANTS: [(&str, f64); 4] = [("pi", PI), ("tau", TAU), ("true", 1.0), ("false", 0.0)];

/// One of a scene's `[params]`, with the value that it has come to.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SceneParam {
    /// What expressions call it.
    pub name: String,
    /// A number, a bool or text.
    pub value: Value,
    /// The least that it may be.
    pub min: Option<f64>,
    /// The most that it may be.
    pub max: Option<f64>,
    /// What it means, or nothing.
    pub help: String,
}

/// A value for one of a scene's `[params]`. It converts from a number, a bool, or a string, which
/// is an expression unless the parameter is text.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    pub(super) text: String,
    /// What the text came to where it was written. Without this, it is worked out in the file that
    /// gets it.
    pub(super) number: Option<Result<f64, Problem>>,
}

impl From<f64> for Setting {
    fn from(number: f64) -> Self {
        let checked = Some(number)
            .filter(|it| it.is_finite())
            .ok_or_else(|| Problem::new("it is not finite"));
        Self { text: number.to_string(), number: Some(checked) }
    }
}

impl From<i32> for Setting {
    fn from(number: i32) -> Self {
        f64::from(number).into()
    }
}

impl From<bool> for Setting {
    fn from(value: bool) -> Self {
        Self { text: value.to_string(), number: Some(Ok(value.into())) }
    }
}

impl From<&str> for Setting {
    fn from(text: &str) -> Self {
        Self { text: text.to_owned(), number: None }
    }
}

pub(crate) type Settings = BTreeMap<String, Setting>;

/// The values that a file's strings can use. A parameter with a mistake, or that is not worked out
/// yet, has none.
#[derive(Default)]
pub(super) struct Params(pub(super) BTreeMap<String, Option<Value>>);

impl Params {
    fn number(&self, name: &str) -> Result<f64, Problem> {
        let constant = CONSTANTS.iter().find(|constant| constant.0 == name);
        let problem = match (self.0.get(name), constant) {
            (Some(Some(Value::Number(number))), _) | (None, Some((_, number))) => {
                return Ok(*number);
            }
            (Some(Some(Value::Bool(value))), _) => return Ok(f64::from(*value)),
            (Some(Some(_)), _) => format!("{} is text, and not a number", quoted(name)),
            (Some(None), _) => format!("{} has a mistake", quoted(name)),
            (None, None) => {
                format!(
                    "there is no {} in `[params]`{}",
                    quoted(name),
                    suggestion(name, self.0.keys().map(String::as_str))
                )
            }
        };
        Err(Problem::new(problem))
    }

    pub(super) fn evaluate(&self, expression: &Expression) -> Result<f64, Problem> {
        let values: Result<Vec<_>, _> =
            expression.names.iter().map(|name| self.number(name)).collect();
        expression.evaluate(&values?)
    }

    pub(super) fn calculate(&self, text: &str) -> Result<f64, Problem> {
        self.evaluate(&Expression::parse(text)?)
    }

    pub(super) fn formula(&self, text: &str) -> Result<Formula, Problem> {
        Formula::new(Expression::parse(text)?, |name| self.number(name))
    }

    /// `text` with each `{name}` of a parameter replaced. Any other braces are text.
    pub(super) fn fill_in(&self, text: &str) -> Result<String, Problem> {
        let mut pieces = text.split('{');
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let named = piece
                .split_once('}')
                .and_then(|(name, rest)| Some((self.0.get(name)?.as_ref()?, rest)));
            match named {
                Some((Value::Text(value), rest)) => filled.extend([value, rest]),
                Some((Value::Number(number), rest)) => {
                    filled.extend([&(*number as f32).to_string(), rest]);
                }
                Some((Value::Bool(value), rest)) => filled.extend([&value.to_string(), rest]),
                _ => filled.extend(["{", piece]),
            }
            let limit = crate::Scene::MAX_EXPRESSION_BYTES;
            if filled.len() > text.len() + limit {
                let message =
                    format!("the parameters add over {limit} bytes to it, which is the limit");
                return Err(Problem { kind: crate::SceneErrorKind::TooLarge, message });
            }
        }
        Ok(filled)
    }

    /// A string that an `import` passes on. Whether it is text is for the other file to say.
    pub(super) fn pass(&self, text: &str) -> Result<Setting, Problem> {
        let named = match self.0.get(text) {
            Some(Some(Value::Text(value))) => value.clone(),
            _ => self.fill_in(text)?,
        };
        Ok(Setting { text: named, number: Some(self.calculate(text)) })
    }
}
