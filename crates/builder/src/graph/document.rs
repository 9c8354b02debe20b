//! One file by itself: its version, and each node's kind and values. Links are still only names.

use daybook::mesh::ModelFormat;
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::Mistakes;
use super::param_table::Given;
use super::params::{Params, SceneParam};
use super::value::{Mismatch, Site, number, shown};
use crate::SceneErrorKind::{
    MissingParam, Syntax, TooLarge, UnknownKind, UnknownParam, Version, WrongType,
};
use crate::error::{Place, Result};
use crate::wording::{quoted, suggestion};
use crate::{Kind, Param, Registry, SceneError, Unit, Value};

const KEYS: [&str; 6] = ["version", "output", "unit", "params", "nodes", "layout"];
/// A node that is written in place repeats the name of the one around it, so that has to be short.
const MAX_PATH_BYTES: usize = 1024;

#[derive(Default)]
pub(super) struct Document {
    /// In the order of the file.
    pub(super) nodes: Vec<Declaration>,
    /// The names of the nodes that have a mistake.
    pub(super) broken: Vec<String>,
    pub(super) output: Option<(String, Place)>,
    pub(super) params: Vec<SceneParam>,
    pub(super) unit: Option<Unit>,
}

pub(super) struct Declaration {
    pub(super) name: String,
    pub(super) place: Place,
    pub(super) kind: Kind,
    /// One for each of the kind's parameters.
    pub(super) values: Vec<Option<Value>>,
    /// The line of each value that is written out.
    pub(super) lines: Vec<Option<usize>>,
    pub(super) links: Vec<Link>,
    pub(super) is_in_place: bool,
}

pub(super) struct Link {
    pub(super) name: String,
    pub(super) is_in_place: bool,
    pub(super) param: usize,
    pub(super) place: Place,
}

impl Document {
    /// A model file is a scene of one `model` node, and an SVG of one `svg` node.
    pub(super) fn of_asset(file: &Place, registry: &Registry) -> Option<Self> {
        let ending = file.path.extension()?.to_ascii_lowercase();
        let is_svg = ending == "svg" || ending == "svgz";
        let name =
            if is_svg { "svg" } else { ModelFormat::from_path(&file.path).map(|_| "model")? };
        let kind = registry.kind(name).ok()?.clone();
        let mut values: Vec<_> = kind.params().iter().map(|p| p.default_value().cloned()).collect();
        values[kind.position("file")?] = Some(Value::File(file.path.file_name()?.into()));
        let (name, place, lines) = (name.to_owned(), file.clone(), vec![None; values.len()]);
        let node =
            Declaration { name, place, kind, values, lines, links: Vec::new(), is_in_place: false };
        Some(Self { nodes: vec![node], ..Self::default() })
    }

    pub(super) fn parse(
        bytes: &[u8],
        file: &Place,
        registry: &Registry,
        given: Given<'_>,
        mistakes: &mut Mistakes,
    ) -> Result<Self> {
        let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
        let line_ends = text.match_indices('\n').map(|(offset, _)| offset).collect();
        let parser = Parser { text: &text, line_ends, file, registry };
        if is_damaged {
            let place = parser.at(text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0));
            let message = "this is not UTF-8 text; save a scene as UTF-8, and end a model's name \
                           in .obj, .stl, .ply, .gltf or .glb";
            return Err(place.error(Syntax, message));
        }
        parser.document(given, mistakes)
    }
}

pub(super) struct Parser<'a> {
    text: &'a str,
    line_ends: Vec<usize>,
    pub(super) file: &'a Place,
    registry: &'a Registry,
}

pub(super) type Entry<'a> = (&'a Spanned<DeString<'a>>, &'a Spanned<DeValue<'a>>);

/// So that the mistake that is reported is the first in the file.
pub(super) fn in_file_order<'a>(table: &'a DeTable<'a>) -> Vec<Entry<'a>> {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    entries
}

impl Parser<'_> {
    fn line(&self, offset: usize) -> usize {
        1 + self.line_ends.partition_point(|&end| end < offset)
    }

    pub(super) fn at(&self, offset: usize) -> Place {
        self.file.at_line(self.line(offset))
    }

    pub(super) fn wrong_type(
        &self,
        what: &str,
        wanted: &str,
        found: &Spanned<DeValue<'_>>,
    ) -> SceneError {
        let message = format!("{what} must be {wanted}, but is {}", shown(found.get_ref()));
        self.at(found.span().start).error(WrongType, message)
    }

    fn document(&self, given: Given<'_>, mistakes: &mut Mistakes) -> Result<Document> {
        let top =
            DeTable::parse(self.text).map_err(|error| self.syntax_error(&error))?.into_inner();
        // Whatever else is wrong with a later version's file, this is the cause.
        self.check_version(top.get("version"))?;
        let mut document = Document::default();
        for entry in in_file_order(&top) {
            mistakes.keep(None, self.top_level(entry, &mut document))?;
        }
        let empty = DeTable::default();
        let table = |key| top.get(key).and_then(|it| it.get_ref().as_table()).unwrap_or(&empty);
        let params;
        (params, document.params) = self.params(table("params"), given, mistakes)?;

        let named = in_file_order(table("nodes")).into_iter().rev();
        let mut pending = Vec::from_iter(named.map(|(key, toml)| Written {
            name: key.get_ref().to_string(),
            offset: key.span().start,
            toml,
            is_in_place: false,
        }));
        while let Some(written) = pending.pop() {
            let (name, older) = (written.name.clone(), pending.len());
            match mistakes.keep(Some(&name), self.node(written, &params, &mut pending))? {
                Some(node) => document.nodes.push(node),
                None => document.broken.push(name),
            }
            pending[older..].reverse();
        }
        Ok(document)
    }

    fn top_level(&self, (key, value): Entry<'_>, document: &mut Document) -> Result {
        let place = self.at(key.span().start);
        match (&**key.get_ref(), value.get_ref()) {
            // Where the editor draws each node means nothing to the scene.
            ("version", _) | ("params" | "nodes" | "layout", DeValue::Table(_)) => {}
            (key @ ("params" | "nodes" | "layout"), _) => {
                return Err(self.wrong_type(&quoted(key), &format!("a table, `[{key}]`"), value));
            }
            ("output", DeValue::String(name)) => document.output = Some((name.to_string(), place)),
            ("output", _) => return Err(self.wrong_type("`output`", "a node's name", value)),
            ("unit", word) => {
                let unit = word.as_str().and_then(|word| word.parse().ok());
                document.unit = Some(unit.ok_or_else(|| {
                    self.wrong_type("`unit`", "\"mm\", \"cm\", \"m\" or \"in\"", value)
                })?);
            }
            (key, value) => {
                let advice = match value.get("kind") {
                    Some(_) => "; a node goes under `[nodes]`, or in `[nodes.NAME]`".to_owned(),
                    None => suggestion(key, KEYS),
                };
                return Err(place
                    .error(UnknownParam, format!("a scene has no key {}{advice}", quoted(key))));
            }
        }
        Ok(())
    }

    fn syntax_error(&self, error: &toml::de::Error) -> SceneError {
        let Some(span) = error.span() else { return self.file.error(Syntax, error.message()) };
        // A mistake at the very end belongs to the last line that has anything on it.
        let line = self.line(span.start.min(self.text.trim_end().len()));
        let source = self.text.split('\n').nth(line - 1).unwrap_or_default().trim_ascii();
        self.file.at_line(line).error(Syntax, format!("{}, in {}", error.message(), quoted(source)))
    }

    fn check_version(&self, version: Option<&Spanned<DeValue<'_>>>) -> Result {
        let Some(version) = version else {
            return Err(self.at(0).error(Version, "a scene must begin with `version = 1`"));
        };
        if number(version.get_ref()) == Some(1.0) {
            return Ok(());
        }
        let found = shown(version.get_ref());
        let message = format!("the version is {found}, but this release reads only `version = 1`");
        Err(self.at(version.span().start).error(Version, message))
    }

    /// Adds the nodes that are written within this one to `pending`, even if it has a mistake.
    fn node<'toml>(
        &self,
        written: Written<'toml>,
        params: &Params,
        pending: &mut Vec<Written<'toml>>,
    ) -> Result<Declaration> {
        let Written { name, offset, toml: value, is_in_place } = written;
        let place = self.at(offset);
        let Some(table) = value.get_ref().as_table() else {
            let wanted = match &*name {
                "output" | "unit" => "written above `[nodes]`",
                _ => "a node, such as `{ kind = \"cube\" }`",
            };
            return Err(self.wrong_type(&quoted(&name), wanted, value));
        };
        let Some(kind) = table.get("kind") else {
            return Err(place.error(MissingParam, format!("{} needs a `kind`", quoted(&name))));
        };
        let kind = self.kind(kind)?;
        let values: Vec<_> = kind.params().iter().map(|p| p.default_value().cloned()).collect();
        let lines = vec![None; values.len()];
        let mut node =
            Declaration { name, place, kind, values, lines, links: Vec::new(), is_in_place };
        let mut outcome = Ok(());
        for entry in in_file_order(table).into_iter().filter(|(key, _)| key.get_ref() != "kind") {
            outcome = outcome.and(self.param(entry, &mut node, params, pending));
        }
        outcome?;
        let mut given = node.kind.params().iter().zip(&node.values);
        if let Some((param, _)) =
            given.find(|(param, value)| param.is_required() && value.is_none())
        {
            let (name, kind) = (quoted(&node.name), node.kind.name());
            let (param, wanted) = (param.name(), param.param_type());
            let message = format!("{name} is a `{kind}`, which needs `{param}` ({wanted})");
            return Err(node.place.error(MissingParam, message));
        }
        Ok(node)
    }

    fn kind(&self, kind: &Spanned<DeValue<'_>>) -> Result<Kind> {
        let name = kind.get_ref().as_str();
        let name = name.ok_or_else(|| self.wrong_type("`kind`", "a name in quotes", kind))?;
        let found = self.registry.kind(name).cloned();
        found.map_err(|error| self.at(kind.span().start).error(UnknownKind, error.to_string()))
    }

    fn param<'toml>(
        &self,
        (key, toml): Entry<'toml>,
        node: &mut Declaration,
        params: &Params,
        pending: &mut Vec<Written<'toml>>,
    ) -> Result {
        let (name, known) = (key.get_ref(), node.kind.params());
        let Some(param) = node.kind.position(name) else {
            let advice = suggestion(name, known.iter().map(Param::name));
            let message =
                format!("`{}` has no parameter {}{advice}", node.kind.name(), quoted(name));
            return Err(self.at(key.span().start).error(UnknownParam, message));
        };
        let around = &node.name[..node.name.floor_char_boundary(MAX_PATH_BYTES)];
        let mut site = Site { params, path: format!("{around}.{name}"), links: Vec::new() };
        let value = Value::read(toml, known[param].param_type(), &mut site);
        for (name, toml) in site.links {
            let (offset, is_in_place) = (toml.span().start, toml.get_ref().is_table());
            if is_in_place && name.len() > MAX_PATH_BYTES {
                let problem = format!(
                    "the names around this node have over {MAX_PATH_BYTES} bytes, which is the limit"
                );
                return Err(self.at(offset).error(TooLarge, problem));
            }
            pending.extend(is_in_place.then(|| Written {
                name: name.clone(),
                offset,
                toml,
                is_in_place,
            }));
            node.links.push(Link { name, is_in_place, param, place: self.at(offset) });
        }
        node.values[param] = Some(value.map_err(|Mismatch { offset, problem }| {
            let item = if offset == toml.span().start { "" } else { "an item in " };
            let message = format!("{item}`{name}` of {} {}", quoted(&node.name), problem.message);
            self.at(offset).error(problem.kind, message)
        })?);
        node.lines[param] = Some(self.line(key.span().start));
        Ok(())
    }
}

/// A node that has yet to be read.
struct Written<'toml> {
    name: String,
    offset: usize,
    toml: &'toml Spanned<DeValue<'toml>>,
    is_in_place: bool,
}
