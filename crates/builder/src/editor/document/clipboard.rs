//! Nodes as a piece of a scene file, to copy and paste.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use egui::{Pos2, pos2};

use super::edit::Result;
use super::{Document, Edit};
use crate::editor::text::{self, Data, Source, address};

impl Edit {
    /// A scene of these nodes, their positions, and the `[params]` that they use. Links to other
    /// nodes stay names.
    pub(crate) fn copy(mut self, names: &BTreeSet<String>) -> Result<String> {
        let before = Rc::clone(&self.sketch);
        for card in names.iter().filter_map(|name| before.card(name)) {
            if card.users.iter().all(|&user| !names.contains(&before.cards[user].name)) {
                self.hoist(&card.name)?;
            }
        }
        let names: HashSet<String> = names.iter().map(|name| self.follow(name)).collect();
        let (sketch, mut is_copied) = (&self.sketch, Vec::<bool>::new());
        for card in &sketch.cards {
            let owner = card.users.first().filter(|_| card.is_in_place());
            is_copied.push(
                owner.map_or(names.contains(&card.name), |&owner| {
                    is_copied.get(owner) == Some(&true)
                }),
            );
        }
        let cards = Vec::from_iter(
            sketch
                .cards
                .iter()
                .zip(is_copied)
                .filter_map(|(card, is_copied)| is_copied.then_some(card)),
        );
        let params = used_params(
            cards.iter().map(|card| &card.fields).collect(),
            sketch.data.get("params").unwrap_or(Data::NOTHING),
        );

        let source = Source::new(&sketch.text);
        let named =
            cards.iter().filter(|card| !card.is_in_place()).map(|card| card.address.clone());
        let addresses = params.into_iter().map(|name| address(["params", name])).chain(named);
        let values = addresses.map(|address| (address.clone(), Some(source.inline(&address))));
        let positions = cards.iter().map(|card| {
            (
                address(["layout", &card.name]),
                Some(format!("[{:.0}, {:.0}]", card.rect.min.x, card.rect.min.y)),
            )
        });
        Ok(text::apply("version = 1\n", values.chain(positions).collect()))
    }

    /// Adds the nodes of a scene, or of some lines of one, with their top left at `corner`, and
    /// returns their names.
    pub(crate) fn paste(&mut self, text: &str, corner: Pos2) -> Result<BTreeSet<String>> {
        let read = |text: &str| Document::new(text, Rc::clone(&self.registry)).edit();
        let has_nodes =
            |edit: &Edit| edit.sketch.cards.iter().any(|card| card.fields.get("kind").is_some());
        let mut pasted = Some(read(text))
            .filter(has_nodes)
            .or_else(|| Some(read(&format!("[nodes]\n{text}"))).filter(has_nodes))
            .ok_or("The clipboard holds no nodes.")?;

        let (mut renamed, mut taken) = (
            HashMap::new(),
            HashSet::<String>::from_iter(pasted.sketch.cards.iter().map(|card| card.name.clone())),
        );
        for card in pasted
            .sketch
            .cards
            .iter()
            .filter(|card| !card.is_in_place() && self.sketch.find(&card.name).is_some())
        {
            let name = self.free_name(&card.name, |name| taken.contains(name));
            taken.insert(name.clone());
            renamed.insert(card.name.clone(), name);
        }
        pasted.rename_all(renamed)?;

        let (sketch, source) = (&pasted.sketch, Source::new(&pasted.sketch.text));
        let params = sketch
            .data
            .get("params")
            .map_or(&[][..], Data::entries)
            .iter()
            .map(|(name, _)| address(["params", name]));
        let nodes =
            sketch.cards.iter().filter(|card| !card.is_in_place()).map(|card| card.address.clone());
        let new = params.filter(|param| self.sketch.data.at(param).is_none()).chain(nodes);
        self.apply(new.map(|address| (address.clone(), Some(source.inline(&address)))).collect())?;
        let first =
            sketch.cards.iter().map(|card| card.rect.min).fold(pos2(f32::MAX, f32::MAX), Pos2::min);
        self.place(
            sketch
                .cards
                .iter()
                .map(|card| (card.name.clone(), corner + (card.rect.min - first)))
                .collect(),
        )?;
        Ok(sketch.cards.iter().map(|card| card.name.clone()).collect())
    }
}

/// The parameters that a string in `pending` has as a word, and those that they use in turn.
fn used_params<'a>(mut pending: Vec<&'a Data>, params: &'a Data) -> Vec<&'a str> {
    let mut unused: HashMap<&str, &Data> =
        params.entries().iter().map(|(name, value)| (&**name, value)).collect();
    while let Some(data) = pending.pop() {
        data.each_text(&mut |text| {
            pending.extend(
                text.split(|it: char| !it.is_alphanumeric() && it != '_')
                    .filter_map(|word| unused.remove(word)),
            );
        });
    }
    params
        .entries()
        .iter()
        .map(|entry| &*entry.0)
        .filter(|name| !unused.contains_key(name))
        .collect()
}
