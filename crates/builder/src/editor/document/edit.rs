//! One step of editing, made of as many changes to the text as it takes. Nodes are known by their
//! names.

use std::collections::HashMap;
use std::rc::Rc;

use egui::{Pos2, Vec2};

use super::layout::{self, Places};
use super::{Card, Sketch, blank};
use crate::editor::text::{self, Change, Data, Source, Step, address, string, within};
use crate::wording::quoted;
use crate::{Kind, ParamType, Registry};

/// Why an edit cannot be made, for the user to read.
pub(crate) type Refusal = String;
pub(super) type Result<T = ()> = std::result::Result<T, Refusal>;

pub(crate) struct Edit {
    pub(super) registry: Rc<Registry>,
    pub(crate) sketch: Rc<Sketch>,
    pub(super) places: Places,
    /// Each renaming so far, from old names to new.
    renamings: Vec<HashMap<String, String>>,
}

impl Edit {
    pub(super) fn new(registry: Rc<Registry>, sketch: Rc<Sketch>, places: Places) -> Self {
        Self { registry, sketch, places, renamings: Vec::new() }
    }

    /// The name now of a node that had `name` at some time during this edit.
    pub(crate) fn follow(&self, name: &str) -> String {
        self.renamings
            .iter()
            .fold(name, |name, renamed| renamed.get(name).map_or(name, String::as_str))
            .to_owned()
    }

    pub(super) fn index(&self, name: &str) -> Result<usize> {
        self.sketch
            .find(&self.follow(name))
            .ok_or_else(|| format!("There is no node {}.", quoted(name)))
    }

    pub(super) fn card(&self, name: &str) -> Result<&Card> {
        Ok(&self.sketch.cards[self.index(name)?])
    }

    /// Replaces the whole text, with anything at all.
    pub(crate) fn replace(&mut self, text: &str) {
        self.sketch = Rc::new(Sketch::new(text.into(), &self.registry, &mut self.places));
    }

    fn rewrite(&mut self, rewrite: impl FnOnce(&str) -> String) -> Result {
        if let Some(error) = &self.sketch.syntax_error {
            return Err(format!("Mend the text first: {error}"));
        }
        self.replace(&rewrite(&self.sketch.text));
        self.sketch
            .syntax_error
            .as_ref()
            .map_or(Ok(()), |error| Err(format!("The file has no place for that: {error}")))
    }

    pub(super) fn apply(&mut self, changes: Vec<Change>) -> Result {
        if changes.is_empty() { Ok(()) } else { self.rewrite(|old| text::apply(old, changes)) }
    }

    /// Sets or removes any value of the file.
    pub(crate) fn write(&mut self, address: &[Step], value: Option<&Data>) -> Result {
        let mut changes = Vec::new();
        Data::compare(self.sketch.data.at(address), value, address, &mut changes);
        self.apply(changes)
    }

    /// Adds a node with the values that it cannot do without, and returns its name.
    pub(crate) fn add(&mut self, kind: &Kind, position: Pos2) -> Result<String> {
        let (name, mut fields) = (self.free_name(kind.name(), |_| false), Data::EMPTY);
        fields.put("kind", Some(kind.name().into()));
        for param in kind.params().iter().filter(|param| param.is_required()) {
            let is_link = matches!(param.param_type(), ParamType::Link(_) | ParamType::OrLink(..));
            fields.put(param.name(), (!is_link).then(|| blank(param.param_type())));
        }
        self.write(&address(["nodes", &name]), Some(&fields))?;
        self.place(HashMap::from([(name.clone(), position)]))?;
        Ok(name)
    }

    /// `wish` if no node has or had that name, or else the like with a number.
    pub(super) fn free_name(&self, wish: &str, is_taken: impl Fn(&str) -> bool) -> String {
        let stem = wish
            .rsplit_once('_')
            .filter(|(_, end)| end.parse::<u32>().is_ok())
            .map_or(wish, |(stem, _)| stem);
        let mut names = std::iter::once(wish.to_owned())
            .chain((2u64..).map(|number| format!("{stem}_{number}")));
        names
            .find(|name| {
                self.sketch.find(name).is_none() && !is_taken(name) && self.follow(name) == *name
            })
            .unwrap_or_default()
    }

    /// Puts some nodes in new places. The others get theirs written too, so that the file opens as
    /// it looks.
    pub(crate) fn place(&mut self, positions: HashMap<String, Pos2>) -> Result {
        let written: HashMap<_, _> = self
            .sketch
            .data
            .get("layout")
            .iter()
            .flat_map(|it| it.entries())
            .map(|(name, at)| (name, at))
            .collect();
        let mut changes = Vec::new();
        for Card { name, rect, .. } in &self.sketch.cards {
            if let Some(position) =
                positions.get(name).or((!written.contains_key(name)).then_some(&rect.min))
            {
                let position = Data::List(
                    [position.x, position.y].map(|it| Data::Number(it.round().into())).into(),
                );
                Data::compare(
                    written.get(name).copied(),
                    Some(&position),
                    &address(["layout", name]),
                    &mut changes,
                );
            }
        }
        self.apply(changes)
    }

    pub(crate) fn shift<'a>(
        &mut self,
        names: impl IntoIterator<Item = &'a String>,
        by: Vec2,
    ) -> Result {
        let cards = names.into_iter().filter_map(|name| self.card(name).ok());
        self.place(cards.map(|card| (card.name.clone(), card.rect.min + by)).collect())
    }

    pub(crate) fn arrange(&mut self) -> Result {
        let cards = &self.sketch.cards;
        self.place(cards.iter().map(|card| card.name.clone()).zip(layout::arrange(cards)).collect())
    }

    pub(crate) fn rename(&mut self, name: &str, new: &str) -> Result {
        match self.sketch.card(new) {
            _ if new.is_empty() => Err("A node needs a name.".to_owned()),
            Some(other) if other.name == self.follow(name) => Ok(()),
            Some(_) => Err(format!("There is a node {} already.", quoted(new))),
            None if self.card(name)?.is_in_place() => self.hoist_as(name, new),
            None => self.rename_all(HashMap::from([(self.follow(name), new.to_owned())])),
        }
    }

    /// Renames nodes that are not written in place, and all that refers to them.
    pub(super) fn rename_all(&mut self, names: HashMap<String, String>) -> Result {
        let (sketch, mut changes) = (Rc::clone(&self.sketch), Vec::new());
        for card in &sketch.cards {
            for socket in &card.sockets {
                let new = socket.link.as_ref().and_then(|link| names.get(link));
                changes.extend(new.map(|new| (card.address_of(socket), Some(string(new)))));
            }
        }
        let output = sketch.data.get("output").and_then(|name| names.get(name.as_text()?));
        changes.extend(output.map(|new| (address(["output"]), Some(string(new)))));
        let keys = names.iter().map(|(old, new)| (address(["nodes", old]), new.clone())).collect();
        self.change_names(names, changes, keys)
    }

    /// Gives a node that is written in place a line and a name of its own, as it needs to be linked
    /// to.
    pub(super) fn hoist(&mut self, name: &str) -> Result {
        let card = self.card(name)?;
        if card.is_in_place() {
            self.hoist_as(name, &self.free_name(card.kind_name(), |_| false))
        } else {
            Ok(())
        }
    }

    fn hoist_as(&mut self, name: &str, new: &str) -> Result {
        let card = self.card(name)?;
        let written = Source::new(&self.sketch.text).inline(&card.address);
        let changes = vec![
            (card.address.clone(), Some(string(new))),
            (address(["nodes", new]), Some(written)),
        ];
        self.change_names(
            HashMap::from([(card.name.clone(), new.to_owned())]),
            changes,
            HashMap::new(),
        )
    }

    /// Makes `changes` and renames `keys`. The nodes within those of `names` are named after them,
    /// and all keep their places.
    fn change_names(
        &mut self,
        mut names: HashMap<String, String>,
        mut changes: Vec<Change>,
        mut keys: HashMap<text::Address, String>,
    ) -> Result {
        for card in &self.sketch.cards {
            if let Some(owner) = card
                .users
                .first()
                .filter(|_| card.is_in_place())
                .map(|&user| &self.sketch.cards[user].name)
                && let Some((new, rest)) = names.get(owner).zip(card.name.strip_prefix(owner))
            {
                names.insert(card.name.clone(), format!("{new}{rest}"));
            }
            if let Some(new) = names.get(&card.name) {
                self.places.insert(new.clone(), card.rect.min);
                // A node that is long gone may have left its position behind.
                changes.push((address(["layout", new]), None));
                keys.insert(address(["layout", &card.name]), new.clone());
            }
        }
        self.renamings.push(names);
        self.rewrite(|old| text::rename_keys(&text::apply(old, changes), &keys))
    }

    pub(crate) fn set_output(&mut self, name: &str) -> Result {
        if !self.card(name)?.can_be_output() {
            return Err("The output must be a mesh, a frame node or a window.".to_owned());
        }
        self.hoist(name)?;
        self.write(&address(["output"]), Some(&Data::Text(self.follow(name))))
    }

    /// Keeps the file's output clear after an edit to the graph that was `before`. When the end of
    /// a chain is linked onwards, the output moves to the new end.
    pub(crate) fn settle_output(&mut self, before: &Sketch) -> Result {
        let (sketch, was) = (Rc::clone(&self.sketch), before.output());
        let is_end = |card: &&Card| card.users.is_empty() && card.can_be_output();
        let named = sketch.data.get("output");
        let kept = match named != before.data.get("output") {
            true => sketch.output(),
            false => was.and_then(|was| sketch.card(&self.follow(&was.name))),
        };
        let output = match kept {
            Some(kept)
                if was.is_some_and(|was| {
                    was.users.is_empty() && self.follow(&was.name) == kept.name
                }) =>
            {
                let is_downstream = sketch.downstream(self.index(&kept.name)?);
                sketch
                    .cards
                    .iter()
                    .zip(is_downstream)
                    .filter_map(|(card, is)| is.then_some(card))
                    .find(is_end)
                    .or(Some(kept))
            }
            Some(kept) => Some(kept),
            None => sketch.cards.iter().find(is_end),
        };
        match output.filter(|card| card.can_be_output()) {
            Some(card) if sketch.output().is_some_and(|now| now.name == card.name) => Ok(()),
            Some(card) => self.set_output(&card.name),
            None => self.write(&address(["output"]), None),
        }
    }

    /// Sets or removes a parameter of a node.
    pub(crate) fn set(&mut self, name: &str, param: &str, value: Option<&Data>) -> Result {
        self.write(&within(&self.card(name)?.address, param), value)
    }
}
