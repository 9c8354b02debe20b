//! A parameter's value, and the check that turns a piece of TOML into one.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::path::PathBuf;

use daybook::Color;
use toml::Spanned;
use toml::de::DeValue;

use super::params::{Params, Setting};
use crate::SceneErrorKind::WrongType;
use crate::expression::Problem;
use crate::wording::{quoted, suggestion};
use crate::{Formula, ParamType};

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
    /// A function of a point.
    Formula(Formula),
    /// What an `import` sets the other file's parameters to.
    Settings(BTreeMap<String, Setting>),
}

/// Why the TOML at a byte offset has no value of the right type. It reads as "must be ..." or "is
/// ...".
pub(super) struct Mismatch {
    pub(super) offset: usize,
    pub(super) problem: Problem,
}

/// What reading one parameter of a node needs, and finds besides its value.
pub(super) struct Site<'a, 'toml> {
    pub(super) params: &'a Params,
    /// What a node that is written here is called: `lid.meshes[1]`.
    pub(super) path: String,
    /// The name of each node that is linked to, and the name or the table that links to it.
    pub(super) links: Vec<(String, &'toml Spanned<DeValue<'toml>>)>,
}

impl Value {
    pub(crate) fn parse(text: &str, wanted: &ParamType) -> Result<Self, String> {
        let toml =
            DeValue::parse(text).map_err(|error| format!("is not TOML: {}", error.message()))?;
        let mut site = Site { params: &Params::default(), path: String::new(), links: Vec::new() };
        Self::read(&toml, wanted, &mut site).map_err(|mismatch| mismatch.problem.message)
    }

    pub(super) fn read<'toml>(
        toml: &'toml Spanned<DeValue<'toml>>,
        wanted: &ParamType,
        site: &mut Site<'_, 'toml>,
    ) -> Result<Self, Mismatch> {
        let offset = toml.span().start;
        let value = match (wanted, toml.get_ref()) {
            (ParamType::List(item), DeValue::Array(list)) => {
                Some(Self::read_items(list, item, site)?)
            }
            (ParamType::Array(item, len), DeValue::Array(list)) if list.len() == *len => {
                Some(Self::read_items(list, item, site)?)
            }
            (ParamType::Scale, DeValue::Array(list)) if list.len() == 3 => {
                Some(Self::read_items(list, &ParamType::Number, site)?)
            }
            (
                ParamType::Link(_) | ParamType::OrLink(..),
                found @ (DeValue::String(_) | DeValue::Table(_)),
            ) => {
                let name = found.as_str().unwrap_or(&site.path).to_owned();
                site.links.push((name.clone(), toml));
                Some(Self::Link(name))
            }
            (ParamType::OrLink(written, _), DeValue::Array(_)) => {
                Some(Self::read(toml, written, site)?)
            }
            (ParamType::Settings, DeValue::Table(table)) => {
                let settings = table.iter().map(|(name, toml)| {
                    Ok((name.get_ref().to_string(), setting(toml, site.params)?))
                });
                Some(Self::Settings(settings.collect::<Result<_, _>>()?))
            }
            (ParamType::Bool, DeValue::Boolean(value)) => Some(Self::Bool(*value)),
            (_, DeValue::String(text)) => {
                Self::from_string(text, wanted, site.params).map_err(in_string(text, offset))?
            }
            (_, other) => number(other).and_then(|number| Self::from_number(number, wanted)),
        };
        value.ok_or_else(|| {
            let (found, words) = (toml.get_ref(), wanted.choices().iter().map(String::as_str));
            let advice = found.as_str().map(|word| suggestion(word, words)).unwrap_or_default();
            wrong_type(&expected(wanted), toml, &advice)
        })
    }

    fn read_items<'toml>(
        items: &'toml [Spanned<DeValue<'toml>>],
        wanted: &ParamType,
        site: &mut Site<'_, 'toml>,
    ) -> Result<Self, Mismatch> {
        let (length, has_links) = (site.path.len(), wanted.linked().is_some());
        let values = items.iter().enumerate().map(|(index, item)| {
            site.path.extend(has_links.then(|| format!("[{index}]")));
            let value = Self::read(item, wanted, site);
            site.path.truncate(length);
            value
        });
        values.collect::<Result<_, _>>().map(Self::List)
    }

    fn from_string(
        text: &str,
        wanted: &ParamType,
        params: &Params,
    ) -> Result<Option<Self>, Problem> {
        match wanted {
            ParamType::Formula => Ok(Some(Self::Formula(params.formula(text)?))),
            ParamType::Bool => Ok(Some(Self::Bool(params.calculate(text)? != 0.0))),
            ParamType::Number | ParamType::Scale | ParamType::Count | ParamType::Seconds => {
                let exact = params.calculate(text)?;
                // In binary, 0.3 / 0.1 just misses 3.
                let is_whole = *wanted == ParamType::Count && (exact - exact.round()).abs() < 1e-9;
                let value = Self::from_number(if is_whole { exact.round() } else { exact }, wanted);
                value.map(Some).ok_or_else(|| Problem {
                    kind: WrongType,
                    message: format!("that is {exact:?}, and it must be {}", expected(wanted)),
                })
            }
            _ => Ok(Self::from_text(&params.fill_in(text)?, wanted)),
        }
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

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let bits = |number: f64| (number + 0.0).to_bits();
        match self {
            Self::Bool(value) => value.hash(state),
            Self::Number(number) => bits(*number).hash(state),
            Self::Text(text) | Self::Link(text) => text.hash(state),
            Self::Color(color) => color.hash(state),
            Self::File(path) => path.hash(state),
            Self::List(items) => items.hash(state),
            Self::Formula(formula) => formula.fixed().for_each(|number| bits(number).hash(state)),
            Self::Settings(settings) => {
                for (name, Setting { text, number }) in settings {
                    (
                        name,
                        text,
                        number.as_ref().and_then(|it| it.as_ref().ok()).copied().map(bits),
                    )
                        .hash(state);
                }
            }
        }
    }
}

fn setting(toml: &Spanned<DeValue<'_>>, params: &Params) -> Result<Setting, Mismatch> {
    match toml.get_ref() {
        DeValue::Boolean(value) => Ok((*value).into()),
        DeValue::String(text) => params.pass(text).map_err(in_string(text, toml.span().start)),
        other => number(other)
            .map(Setting::from)
            .ok_or_else(|| wrong_type("a number, a string, true or false", toml, "")),
    }
}

fn in_string(text: &str, offset: usize) -> impl FnOnce(Problem) -> Mismatch {
    move |problem| Mismatch {
        offset,
        problem: Problem {
            message: format!("is {}, but {}", quoted(text), problem.message),
            ..problem
        },
    }
}

fn wrong_type(wanted: &str, found: &Spanned<DeValue<'_>>, advice: &str) -> Mismatch {
    let message = format!("must be {wanted}, but is {}{advice}", shown(found.get_ref()));
    Mismatch { offset: found.span().start, problem: Problem { kind: WrongType, message } }
}

/// `1` and `1.0` are the same number.
pub(crate) fn number(toml: &DeValue<'_>) -> Option<f64> {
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
        ParamType::Link(linked) => format!("the name of {}", linked.with_article()),
        ParamType::OrLink(written, linked) => {
            format!("{}, or the name of {}", expected(written), linked.with_article())
        }
        ParamType::Formula => "an expression in quotes".into(),
        ParamType::Settings => "a table such as `{ width = 40 }`".into(),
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
