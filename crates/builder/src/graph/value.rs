//! A parameter's value, and the check that turns a piece of TOML into one.

use std::path::PathBuf;

use daybook::Color;
use toml::Spanned;
use toml::de::DeValue;

use crate::ParamType;
use crate::wording::{quoted, suggestion};

/// About 30 years, so that sums of times stay far from overflowing.
const MAX_SECONDS: f64 = 1e9;

/// The value of a parameter, checked against its [`ParamType`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// `true` or `false`.
    Bool(bool),
    /// A number, a count or seconds.
    Number(f64),
    /// Text, or a choice as the registry spells it.
    Text(String),
    /// A colour.
    Color(Color),
    /// A path, relative to the node's file unless it is absolute.
    File(PathBuf),
    /// The name of a node in the same file.
    Link(String),
    /// An array or a list. A scale is always three numbers.
    List(Vec<Self>),
}

/// Why the TOML at a byte offset has not the right type. It reads as "must be ...".
pub(super) struct Mismatch {
    pub(super) offset: usize,
    pub(super) problem: String,
}

impl Value {
    pub(crate) fn parse(text: &str, wanted: &ParamType) -> Result<Self, String> {
        let toml =
            DeValue::parse(text).map_err(|error| format!("is not TOML: {}", error.message()))?;
        Self::read(&toml, wanted, &mut |_, _| ()).map_err(|mismatch| mismatch.problem)
    }

    /// Calls `on_link` with each name that is linked to, and its offset.
    pub(super) fn read(
        toml: &Spanned<DeValue<'_>>,
        wanted: &ParamType,
        on_link: &mut dyn FnMut(&str, usize),
    ) -> Result<Self, Mismatch> {
        let offset = toml.span().start;
        let mut items = |items: &[_], item_type: &ParamType| {
            let items = items.iter().map(|item| Self::read(item, item_type, on_link));
            items.collect::<Result<_, _>>().map(Self::List)
        };
        let value = match (wanted, toml.get_ref()) {
            (ParamType::List(item), DeValue::Array(list)) => Some(items(list, item)?),
            (ParamType::Array(item, len), DeValue::Array(list)) if list.len() == *len => {
                Some(items(list, item)?)
            }
            (ParamType::Scale, DeValue::Array(list)) if list.len() == 3 => {
                Some(items(list, &ParamType::Number)?)
            }
            (ParamType::Link(_), DeValue::String(name)) => {
                on_link(name, offset);
                Some(Self::Link(name.to_string()))
            }
            (ParamType::Bool, DeValue::Boolean(value)) => Some(Self::Bool(*value)),
            (_, DeValue::String(text)) => Self::from_text(text, wanted),
            (_, other) => number(other).and_then(|number| Self::from_number(number, wanted)),
        };
        value.ok_or_else(|| {
            let (found, words) = (toml.get_ref(), wanted.choices().iter().map(String::as_str));
            let advice = found.as_str().map(|word| suggestion(word, words)).unwrap_or_default();
            let problem = format!("must be {}, but is {}{advice}", expected(wanted), shown(found));
            Mismatch { offset, problem }
        })
    }

    fn from_text(text: &str, wanted: &ParamType) -> Option<Self> {
        match wanted {
            ParamType::Text => Some(Self::Text(text.to_owned())),
            ParamType::Color => text.parse().ok().map(Self::Color),
            // A scene that was written on Windows opens everywhere.
            ParamType::File if !text.is_empty() => Some(Self::File(text.replace('\\', "/").into())),
            ParamType::Choice(words) => {
                words.iter().find(|word| word.eq_ignore_ascii_case(text)).cloned().map(Self::Text)
            }
            _ => None,
        }
    }

    fn from_number(number: f64, wanted: &ParamType) -> Option<Self> {
        let fits = match wanted {
            ParamType::Number | ParamType::Scale => (number as f32).is_finite(),
            ParamType::Count => f64::from(number as u32) == number,
            ParamType::Seconds => (0.0..=MAX_SECONDS).contains(&number),
            _ => false,
        };
        let value = fits.then_some(Self::Number(number))?;
        Some(if *wanted == ParamType::Scale { Self::List(vec![value; 3]) } else { value })
    }

    /// The items of a list. Any other value has none.
    pub(crate) fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }
}

/// `1` and `1.0` are the same number.
pub(super) fn number(toml: &DeValue<'_>) -> Option<f64> {
    match toml {
        DeValue::Float(float) => float.as_str().parse().ok(),
        DeValue::Integer(whole) if whole.radix() == 10 => whole.as_str().parse().ok(),
        DeValue::Integer(whole) => {
            u64::from_str_radix(whole.as_str(), whole.radix()).ok().map(|whole| whole as f64)
        }
        _ => None,
    }
}

fn expected(wanted: &ParamType) -> String {
    match wanted {
        ParamType::Bool => "true or false".into(),
        ParamType::Number => "a finite number".into(),
        ParamType::Count => format!("a whole number from 0 to {}", u32::MAX),
        ParamType::Seconds => format!("a number of seconds from 0 to {MAX_SECONDS}"),
        ParamType::Scale => "one number, or a list of three".into(),
        ParamType::Text => "text in quotes".into(),
        ParamType::Color => "a colour such as \"#ff8000\"".into(),
        ParamType::File => "a path in quotes".into(),
        ParamType::Choice(_) => "one of its choices".into(),
        ParamType::Link(linked) => format!("the name of a {linked}"),
        ParamType::Array(_, len) => format!("a list of {len} (`{wanted}`)"),
        ParamType::List(_) => format!("a list in brackets (`{wanted}`)"),
    }
}

/// What was written, for a message.
pub(super) fn shown(toml: &DeValue<'_>) -> String {
    match toml {
        DeValue::String(text) => format!("the text {}", quoted(text)),
        DeValue::Integer(whole) => quoted(&whole.to_string()),
        DeValue::Float(float) => quoted(float.as_str()),
        DeValue::Boolean(value) => format!("`{value}`"),
        DeValue::Datetime(_) => "a date or time".into(),
        DeValue::Array(items) => format!("a list of {}", items.len()),
        DeValue::Table(_) => "a table".into(),
    }
}
