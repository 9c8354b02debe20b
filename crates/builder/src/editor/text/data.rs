//! What a piece of TOML says, however it is spelled. Widgets edit a copy, and the difference is
//! written back.

use std::fmt;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Change, Step, inline_list, inline_table, string, within};
use crate::Value;
use crate::graph::number;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Data {
    Bool(bool),
    Number(f64),
    Text(String),
    List(Vec<Self>),
    /// In the order of the file.
    Table(Vec<(String, Self)>),
    /// What no scene has a use for, such as a date, as it is written.
    Other(String),
}

impl Data {
    pub(crate) const EMPTY: Self = Self::Table(Vec::new());
    pub(crate) const NOTHING: &Self = &Self::EMPTY;

    /// The error says on which line the text stops being TOML.
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let table = DeTable::parse(text).map_err(|error| {
            let before = &text.as_bytes()[..error.span().map_or(0, |span| span.start)];
            format!("line {}: {}", before.split(|&byte| byte == b'\n').count(), error.message())
        })?;
        Ok(Self::of_table(table.get_ref(), text))
    }

    fn of_table(table: &DeTable<'_>, text: &str) -> Self {
        let mut entries = Vec::from_iter(table.iter());
        entries.sort_by_key(|(key, _)| key.span().start);
        Self::Table(
            entries
                .iter()
                .map(|(key, value)| (key.get_ref().to_string(), Self::of(value, text)))
                .collect(),
        )
    }

    fn of(toml: &Spanned<DeValue<'_>>, text: &str) -> Self {
        match toml.get_ref() {
            DeValue::Boolean(value) => Self::Bool(*value),
            DeValue::String(string) => Self::Text(string.to_string()),
            DeValue::Array(items) => {
                Self::List(items.iter().map(|item| Self::of(item, text)).collect())
            }
            DeValue::Table(table) => Self::of_table(table, text),
            other => number(other)
                .filter(|it| it.is_finite())
                .map_or_else(|| Self::Other(text[toml.span()].to_owned()), Self::Number),
        }
    }

    pub(crate) fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub(crate) fn as_number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// The items of a list. Anything else has none.
    pub(crate) fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    /// The entries of a table. Anything else has none.
    pub(crate) fn entries(&self) -> &[(String, Self)] {
        if let Self::Table(entries) = self { entries } else { &[] }
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        self.entries().iter().find(|entry| entry.0 == key).map(|entry| &entry.1)
    }

    pub(crate) fn at(&self, address: &[Step]) -> Option<&Self> {
        address.iter().try_fold(self, |data, step| match step {
            Step::Key(key) => data.get(key),
            Step::Index(index) => data.items().get(*index),
        })
    }

    /// Sets or removes an entry of a table.
    pub(crate) fn put(&mut self, key: &str, value: Option<Self>) {
        let Self::Table(entries) = self else { return };
        match (entries.iter().position(|entry| entry.0 == key), value) {
            (Some(index), Some(value)) => entries[index].1 = value,
            (Some(index), None) => drop(entries.remove(index)),
            (None, value) => entries.extend(value.map(|value| (key.to_owned(), value))),
        }
    }

    /// Calls `visit` with each string in it, at any depth.
    pub(crate) fn each_text<'a>(&'a self, visit: &mut impl FnMut(&'a str)) {
        self.as_text().map(&mut *visit);
        self.items()
            .iter()
            .chain(self.entries().iter().map(|entry| &entry.1))
            .for_each(|it| it.each_text(visit));
    }

    /// Adds to `changes` the few that turn `old`, which is at `address`, into `new`.
    pub(crate) fn compare(
        old: Option<&Self>,
        new: Option<&Self>,
        address: &[Step],
        changes: &mut Vec<Change>,
    ) {
        match (old, new) {
            _ if old == new => {}
            (Some(Self::List(old)), Some(Self::List(new))) => {
                let mut old = Vec::from_iter(old);
                while old.len() > new.len() {
                    let gone = old.iter().zip(new).take_while(|(old, new)| **old == *new).count();
                    old.remove(gone);
                    changes.push((within(address, gone), None));
                }
                for (index, item) in new.iter().enumerate() {
                    Self::compare(
                        old.get(index).copied(),
                        Some(item),
                        &within(address, index),
                        changes,
                    );
                }
            }
            (Some(old @ Self::Table(_)), Some(new @ Self::Table(_))) => {
                let gone = old.entries().iter().filter(|entry| new.get(&entry.0).is_none());
                for (key, _) in new.entries().iter().chain(gone) {
                    Self::compare(old.get(key), new.get(key), &within(address, &**key), changes);
                }
            }
            _ => changes.push((address.to_vec(), new.map(Self::to_string))),
        }
    }
}

impl From<&str> for Data {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<&Value> for Data {
    fn from(value: &Value) -> Self {
        match value {
            Value::Bool(value) => Self::Bool(*value),
            Value::Number(number) => Self::Number(*number),
            Value::Text(text) | Value::Link(text) => Self::Text(text.clone()),
            Value::Color(color) if color.a == u8::MAX => color.to_string()[..7].into(),
            Value::Color(color) => Self::Text(color.to_string()),
            Value::File(path) => Self::Text(path.display().to_string()),
            Value::List(items) => Self::List(items.iter().map(Self::from).collect()),
            Value::Formula(_) | Value::Settings(_) => Self::EMPTY,
        }
    }
}

/// As TOML, on one line.
impl fmt::Display for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => write!(f, "{value}"),
            // TOML's whole numbers have only 64 bits.
            Self::Number(number) if number.abs() >= 1e15 => write!(f, "{number:e}"),
            Self::Number(number) => write!(f, "{}", number + 0.0),
            Self::Text(text) => f.write_str(&string(text)),
            Self::List(items) => f.write_str(&inline_list(items.iter().map(Self::to_string))),
            Self::Table(entries) => f.write_str(&inline_table(
                entries.iter().map(|(key, value)| (&**key, value.to_string())),
            )),
            Self::Other(written) => f.write_str(written),
        }
    }
}
