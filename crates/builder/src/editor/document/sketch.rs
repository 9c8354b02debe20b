//! The graph as it is written, sound or not. A node with a mistake, or of a kind that this program
//! lacks, is a card like any other.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use egui::Rect;

use super::layout::{self, Places};
use crate::editor::text::{Address, Data, Step, address, within};
use crate::{Kind, ParamType, Registry, Type};

pub(crate) struct Sketch {
    pub(crate) text: Arc<str>,
    /// Why the text is not TOML. It then has no data and no cards.
    pub(crate) syntax_error: Option<String>,
    pub(crate) data: Data,
    /// Each node comes before those that are written within it.
    pub(crate) cards: Vec<Card>,
    by_name: HashMap<String, usize>,
}

pub(crate) struct Card {
    pub(crate) name: String,
    pub(crate) address: Address,
    /// Its table.
    pub(crate) fields: Data,
    pub(crate) kind: Option<Kind>,
    pub(crate) sockets: Vec<Socket>,
    /// The cards that link to it, once for each link.
    pub(crate) users: Vec<usize>,
    /// A line for each of the first few values that are written out.
    pub(crate) summary: Vec<String>,
    pub(crate) rect: Rect,
}

/// A place for a link. A list has one for each item, and one to add another.
pub(crate) struct Socket {
    pub(crate) param: String,
    /// The way into the parameter's lists.
    pub(crate) indices: Vec<usize>,
    /// Whether it is in a list of any length.
    pub(crate) is_listed: bool,
    pub(crate) wanted: Option<Type>,
    /// The name that it links to, even if no node has it.
    pub(crate) link: Option<String>,
    pub(crate) source: Option<usize>,
}

impl Sketch {
    pub(super) fn new(text: Arc<str>, registry: &Registry, places: &mut Places) -> Self {
        let (data, syntax_error) =
            Data::parse(&text).map_or_else(|error| (Data::EMPTY, Some(error)), |data| (data, None));
        let nodes = data.get("nodes").map_or(&[][..], Data::entries);
        let names: HashSet<&str> = nodes.iter().map(|node| &*node.0).collect();
        let mut pending = Vec::from_iter(
            nodes
                .iter()
                .rev()
                .map(|(name, fields)| (name.clone(), address(["nodes", name]), fields)),
        );
        let mut cards = Vec::new();
        while let Some((name, address, fields)) = pending.pop() {
            let card = Card::new(name, address, fields, registry, &names);
            for socket in card.sockets.iter().rev() {
                let address = card.address_of(socket);
                let written = fields
                    .at(&address[card.address.len()..])
                    .filter(|it| matches!(it, Data::Table(_)));
                pending.extend(
                    socket.link.clone().zip(written).map(|(name, fields)| (name, address, fields)),
                );
            }
            cards.push(card);
        }
        let by_name: HashMap<_, _> = cards.iter().map(|card| card.name.clone()).zip(0..).collect();
        for user in 0..cards.len() {
            for socket in 0..cards[user].sockets.len() {
                let socket = &mut cards[user].sockets[socket];
                socket.source = socket.link.as_ref().and_then(|name| by_name.get(name).copied());
                socket.source.inspect(|&source| cards[source].users.push(user));
            }
        }
        layout::place(&mut cards, data.get("layout"), places);
        Self { text, syntax_error, data, cards, by_name }
    }

    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    pub(crate) fn card(&self, name: &str) -> Option<&Card> {
        self.find(name).map(|index| &self.cards[index])
    }

    /// The node that the file names as its output, or else the only one that nothing links to.
    pub(crate) fn output(&self) -> Option<&Card> {
        let mut roots = self.cards.iter().filter(|card| card.users.is_empty());
        match self.data.get("output") {
            Some(name) => self.card(name.as_text()?),
            None => roots.next().filter(|_| roots.next().is_none()),
        }
    }

    /// For each card, whether it is made from the one at `start`, or is that one.
    pub(crate) fn downstream(&self, start: usize) -> Vec<bool> {
        let (mut is_reached, mut pending) = (vec![false; self.cards.len()], vec![start]);
        while let Some(card) = pending.pop() {
            if !is_reached[card] {
                is_reached[card] = true;
                pending.extend(&self.cards[card].users);
            }
        }
        is_reached
    }
}

impl Card {
    const SUMMARY_LINES: usize = 3;

    fn new(
        name: String,
        address: Address,
        fields: &Data,
        registry: &Registry,
        names: &HashSet<&str>,
    ) -> Self {
        let kind_name = fields.get("kind").and_then(Data::as_text);
        let kind = registry.kinds().iter().find(|kind| Some(kind.name()) == kind_name).cloned();
        let (sockets, users, summary) = Default::default();
        let mut card = Self {
            name,
            address,
            fields: fields.clone(),
            kind: kind.clone(),
            sockets,
            users,
            summary,
            rect: Rect::ZERO,
        };
        for param in
            kind.iter().flat_map(Kind::params).filter(|param| param.param_type().linked().is_some())
        {
            card.add_sockets(
                param.name(),
                Vec::new(),
                param.param_type(),
                fields.get(param.name()),
                false,
            );
        }
        let values = || fields.entries().iter().filter(|entry| entry.0 != "kind");
        for (param, value) in values().filter(|_| kind.is_none()) {
            card.guess_sockets(param, value, names);
        }
        let is_linked = |param: &str| {
            card.sockets.iter().any(|it| it.param == param && (it.link.is_some() || it.is_listed))
        };
        let lines = values().filter(|entry| !is_linked(&entry.0)).take(Self::SUMMARY_LINES);
        let summary = lines
            .map(|(param, value)| {
                format!("{param}  {value}").chars().filter(|&it| it != '"').take(60).collect()
            })
            .collect();
        Self { summary, ..card }
    }

    fn add_sockets(
        &mut self,
        param: &str,
        indices: Vec<usize>,
        param_type: &ParamType,
        value: Option<&Data>,
        is_listed: bool,
    ) {
        let items = value.map_or(&[][..], Data::items);
        let (item, count, is_listed) = match param_type {
            ParamType::Array(item, count) => (item, *count, false),
            ParamType::List(item) => {
                (item, items.len() + usize::from(matches!(**item, ParamType::Link(_))), true)
            }
            _ => return self.add_socket(param, indices, param_type.linked(), value, is_listed),
        };
        for index in 0..count {
            self.add_sockets(
                param,
                [&indices[..], &[index]].concat(),
                item,
                items.get(index),
                is_listed,
            );
        }
    }

    /// Without its kind, whatever names a node or looks like one is taken for a link.
    fn guess_sockets(&mut self, param: &str, value: &Data, names: &HashSet<&str>) {
        let is_link = |it: &Data| {
            it.get("kind").is_some() || it.as_text().is_some_and(|name| names.contains(name))
        };
        if is_link(value) {
            self.add_socket(param, Vec::new(), None, Some(value), false);
        }
        for (index, item) in value.items().iter().enumerate().filter(|(_, item)| is_link(item)) {
            self.add_socket(param, vec![index], None, Some(item), true);
        }
    }

    fn add_socket(
        &mut self,
        param: &str,
        indices: Vec<usize>,
        wanted: Option<Type>,
        value: Option<&Data>,
        is_listed: bool,
    ) {
        let link = match value {
            Some(Data::Text(name)) if !name.is_empty() => Some(name.clone()),
            // The loader has the same name for it.
            Some(Data::Table(_)) => {
                Some(indices.iter().fold(format!("{}.{param}", self.name), |name, index| {
                    format!("{name}[{index}]")
                }))
            }
            _ => None,
        };
        self.sockets.push(Socket {
            param: param.to_owned(),
            indices,
            is_listed,
            wanted,
            link,
            source: None,
        });
    }

    pub(crate) fn kind_name(&self) -> &str {
        self.fields.get("kind").and_then(Data::as_text).unwrap_or("?")
    }

    /// What it is called on the screen.
    pub(crate) fn title(&self) -> &str {
        if self.is_in_place() { self.kind_name() } else { &self.name }
    }

    /// The type that its kind declares. An import has none.
    pub(crate) fn output(&self) -> Option<Type> {
        self.kind.as_ref()?.output()
    }

    /// Whether it could be the output of a scene.
    pub(crate) fn can_be_output(&self) -> bool {
        matches!(self.output(), None | Some(Type::Mesh | Type::Frame | Type::Window))
    }

    /// Whether it is written within another node.
    pub(crate) fn is_in_place(&self) -> bool {
        self.address.len() > 2
    }

    pub(crate) fn address_of(&self, socket: &Socket) -> Address {
        let mut address = within(&self.address, &*socket.param);
        address.extend(socket.indices.iter().copied().map(Step::Index));
        address
    }

    pub(crate) fn inputs(&self) -> impl Iterator<Item = usize> {
        self.sockets.iter().filter_map(|socket| socket.source)
    }
}

impl Socket {
    /// Whether a node of this type may be linked here. What is unknown is allowed.
    pub(crate) fn accepts(&self, output: Option<Type>) -> bool {
        self.wanted.zip(output).is_none_or(|(wanted, output)| wanted == output)
    }
}
