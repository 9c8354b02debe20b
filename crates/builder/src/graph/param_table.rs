//! Reads `[params]`, and works each out after those that it uses.

use std::collections::BTreeMap;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::document::{Entry, Parser, in_file_order};
use super::order::{Cycle, inputs_first};
use super::params::{Params, SceneParam, Settings};
use super::value::number;
use super::{Mistakes, Value};
use crate::SceneErrorKind::{self, MissingParam, OutOfRange, Syntax, UnknownParam};
use crate::error::{Place, Result};
use crate::expression::{Expression, Problem, is_name};
use crate::wording::{listed, quoted, suggestion};

const KEYS: [&str; 5] = ["value", "text", "min", "max", "help"];

/// What is set from outside, and the line that sets it, if a file does.
#[derive(Clone, Copy)]
pub(super) struct Given<'a> {
    pub(super) settings: &'a Settings,
    pub(super) place: Option<&'a Place>,
}

struct Definition {
    /// Its value is of the right type, and is final if it is text.
    param: SceneParam,
    /// The value, the least and the most.
    sources: [Option<Source>; 3],
    /// Where the value comes from.
    place: Place,
}

enum Source {
    Number(f64),
    Expression(String, Expression),
}

impl Source {
    fn parse(text: &str) -> Result<Self, Problem> {
        Ok(Self::Expression(text.to_owned(), Expression::parse(text)?))
    }
}

impl Parser<'_> {
    pub(super) fn params(
        &self,
        table: &DeTable<'_>,
        given: Given<'_>,
        mistakes: &mut Mistakes,
    ) -> Result<(Params, Vec<SceneParam>)> {
        let mut params =
            Params(table.keys().map(|key| (key.get_ref().to_string(), None)).collect());
        if let Some(name) = given.settings.keys().find(|&name| !params.0.contains_key(name)) {
            let advice = suggestion(name, params.0.keys().map(String::as_str));
            let file = given.place.map_or("the file".to_owned(), |_| self.file.to_string());
            let message = format!("{file} has no {} in `[params]`{advice}", quoted(name));
            mistakes.note(None, given.place.unwrap_or(self.file).error(UnknownParam, message))?;
        }
        let mut definitions = Vec::new();
        for entry in in_file_order(table) {
            definitions.extend(mistakes.keep(None, self.definition(entry, given))?);
        }
        let Some(order) = mistakes.keep(None, in_order(&definitions))? else {
            return Ok((params, Vec::new()));
        };
        for index in order {
            let definition = &mut definitions[index];
            if mistakes.keep(None, definition.work_out(&params))?.is_some() {
                params
                    .0
                    .insert(definition.param.name.clone(), Some(definition.param.value.clone()));
            }
        }
        Ok((params, definitions.into_iter().map(|definition| definition.param).collect()))
    }

    fn definition(&self, (key, toml): Entry<'_>, given: Given<'_>) -> Result<Definition> {
        let (name, place) = (key.get_ref().to_string(), self.at(key.span().start));
        if !is_name(&name) {
            let rule = "use letters, digits and `_`, and start with no digit";
            return Err(place
                .error(Syntax, format!("{} cannot be a parameter's name; {rule}", quoted(&name))));
        }
        let keys = toml.get_ref().as_table().into_iter().flat_map(DeTable::keys);
        if let Some(key) = keys.map(Spanned::get_ref).find(|key| !KEYS.contains(&&***key)) {
            let message =
                format!("a parameter has no key {}{}", quoted(key), suggestion(key, KEYS));
            return Err(place.error(UnknownParam, message));
        }
        let field = |key| toml.get_ref().get(key);
        let text_of = |key| {
            let text = |toml: &Spanned<DeValue<'_>>| {
                let wrong = || {
                    self.wrong_type(
                        &format!("`{key}` of {}", quoted(&name)),
                        "text in quotes",
                        toml,
                    )
                };
                toml.get_ref().as_str().map(str::to_owned).ok_or_else(wrong)
            };
            field(key).map(text).transpose()
        };
        let (written, setting) = (
            if toml.get_ref().is_table() { field("value") } else { Some(toml) },
            given.settings.get(&name),
        );
        let value = match (written, text_of("text")?) {
            (None, Some(text)) => Value::Text(setting.map_or(text, |setting| setting.text.clone())),
            (Some(toml), None) if toml.get_ref().is_bool() => Value::Bool(false),
            (Some(_), None) => Value::Number(0.0),
            _ => {
                return Err(place.error(
                    MissingParam,
                    format!("{} needs either a `value` or a `text`", quoted(&name)),
                ));
            }
        };
        let [own, min, max] = [written, field("min"), field("max")]
            .map(|toml| toml.map(|toml| self.source(&name, toml)).transpose());
        let (mut own, place) = (own?, setting.and(given.place).cloned().unwrap_or(place));
        if let Some((own, setting)) = own.as_mut().zip(setting) {
            let set = setting
                .number
                .clone()
                .map_or_else(|| Source::parse(&setting.text), |number| number.map(Source::Number));
            *own = set.map_err(|problem| blame(&place, &name, &setting.text, &problem))?;
        }
        let help = text_of("help")?.unwrap_or_default();
        Ok(Definition {
            param: SceneParam { name, value, min: None, max: None, help },
            sources: [own, min?, max?],
            place,
        })
    }

    fn source(&self, name: &str, toml: &Spanned<DeValue<'_>>) -> Result<Source> {
        match toml.get_ref() {
            DeValue::Boolean(value) => Ok(Source::Number(f64::from(*value))),
            DeValue::String(text) => Source::parse(text)
                .map_err(|problem| blame(&self.at(toml.span().start), name, text, &problem)),
            other => {
                let wanted = "a finite number, an expression in quotes, true or false";
                let number = number(other).filter(|number| number.is_finite());
                number
                    .map(Source::Number)
                    .ok_or_else(|| self.wrong_type(&quoted(name), wanted, toml))
            }
        }
    }
}

impl Definition {
    fn work_out(&mut self, params: &Params) -> Result {
        let Self { param, sources, place } = self;
        let evaluate = |source: &Source| match source {
            Source::Number(number) => Ok(*number),
            Source::Expression(text, expression) => params
                .evaluate(expression)
                .map_err(|problem| blame(place, &param.name, text, &problem)),
        };
        let [value, min, max] =
            sources.each_ref().map(|source| source.as_ref().map(evaluate).transpose());
        let Some(value) = value? else { return Ok(()) };
        (param.min, param.max) = (min?, max?);
        param.value = if matches!(param.value, Value::Bool(_)) {
            Value::Bool(value != 0.0)
        } else {
            Value::Number(value)
        };
        let bound = match (param.min, param.max) {
            (Some(min), _) if value < min => format!("at least {min}"),
            (_, Some(max)) if value > max => format!("at most {max}"),
            _ => return Ok(()),
        };
        Err(place
            .error(OutOfRange, format!("{} must be {bound}, but is {value}", quoted(&param.name))))
    }
}

fn blame(place: &Place, name: &str, text: &str, problem: &Problem) -> crate::SceneError {
    let advice =
        if text.starts_with('#') { "; a colour is written `{ text = \"#ff8000\" }`" } else { "" };
    place.error(
        problem.kind,
        format!("{} is {}, but {}{advice}", quoted(name), quoted(text), problem.message),
    )
}

fn in_order(definitions: &[Definition]) -> Result<Vec<usize>> {
    let positions: BTreeMap<_, _> = definitions.iter().map(|it| &it.param.name).zip(0..).collect();
    let used_by = |definition: &Definition| {
        let names = definition.sources.iter().flat_map(|source| match source {
            Some(Source::Expression(_, expression)) => &expression.names[..],
            _ => &[],
        });
        names.filter_map(|name| positions.get(name).copied()).collect()
    };
    inputs_first(&Vec::from_iter(definitions.iter().map(used_by))).map_err(|Cycle(cycle)| {
        let names = cycle.iter().chain(&cycle[..1]).map(|&index| &*definitions[index].param.name);
        let message = format!("the parameters form a cycle: {}", listed(names, " -> "));
        definitions[cycle[0]].place.error(SceneErrorKind::Cycle, message)
    })
}
