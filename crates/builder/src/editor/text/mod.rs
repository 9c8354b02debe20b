//! TOML that is edited in place. A change replaces only the bytes that it is about, so comments,
//! order and spelling stay. Nothing here knows what a scene is.

mod data;
mod source;
mod splice;

use std::rc::Rc;

pub(crate) use self::data::Data;
pub(crate) use self::source::Source;
pub(crate) use self::splice::{Change, apply, rename_keys};

/// One step down into a table or a list.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    Key(Rc<str>),
    Index(usize),
}

impl From<&str> for Step {
    fn from(key: &str) -> Self {
        Self::Key(key.into())
    }
}

impl From<usize> for Step {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// The way from the top of a file to a value.
pub(crate) type Address = Vec<Step>;

pub(crate) fn address<const N: usize>(keys: [&str; N]) -> Address {
    keys.map(Step::from).into()
}

pub(crate) fn within(address: &[Step], step: impl Into<Step>) -> Address {
    address.iter().cloned().chain([step.into()]).collect()
}

/// A key as TOML writes it.
pub(crate) fn key(name: &str) -> String {
    toml_writer::ToTomlKey::to_toml_key(name)
}

/// A string as TOML writes it, on one line.
pub(crate) fn string(text: &str) -> String {
    toml_writer::ToTomlValue::to_toml_value(&toml_writer::TomlStringBuilder::new(text).as_basic())
}

fn inline_table<'a>(entries: impl Iterator<Item = (&'a str, String)>) -> String {
    let entries = Vec::from_iter(entries.map(|(name, value)| format!("{} = {value}", key(name))));
    if entries.is_empty() { "{}".to_owned() } else { format!("{{ {} }}", entries.join(", ")) }
}

fn inline_list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(", "))
}
