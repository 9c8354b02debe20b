//! Edits to the links. None loses a node: one that was written in a link that goes gets a line of
//! its own.

use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;

use super::edit::{Edit, Result};
use super::layout::GAP;
use super::{Card, Sketch, Socket, blank};
use crate::Type;
use crate::editor::text::{Data, address, string, within};

/// A socket of a node.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Plug {
    pub(crate) node: String,
    pub(crate) socket: usize,
}

impl Sketch {
    pub(crate) fn socket(&self, plug: &Plug) -> Option<&Socket> {
        self.card(&plug.node)?.sockets.get(plug.socket)
    }

    /// Why the node `from`, whose type is `output`, cannot be linked to `to`, if it cannot.
    pub(crate) fn check_link(&self, from: &str, output: Option<Type>, to: &Plug) -> Result {
        let ((from, user), socket) = self
            .find(from)
            .zip(self.find(&to.node))
            .zip(self.socket(to))
            .ok_or("That node is gone.")?;
        if let Some((wanted, output)) =
            socket.wanted.zip(output).filter(|_| !socket.accepts(output))
        {
            let advice = crate::graph::conversion(output, wanted);
            return Err(format!(
                "`{}` takes {}, and not {}{advice}.",
                socket.param,
                wanted.with_article(),
                output.with_article()
            ));
        }
        if self.downstream(user)[from] {
            Err("That link would make a cycle.".to_owned())
        } else {
            Ok(())
        }
    }

    /// What takes the place of a card when the `doomed` go: the nearest input of its own type that
    /// stays.
    fn bypass(&self, card: usize, doomed: &HashSet<usize>) -> Option<&Card> {
        let through = |&card: &usize| {
            let card = &self.cards[card];
            card.sockets
                .iter()
                .filter(|socket| socket.wanted.is_some() && socket.wanted == card.output())
                .find_map(|socket| socket.source)
        };
        let mut chain = std::iter::successors(Some(card), through).take(doomed.len() + 1);
        chain.find(|card| !doomed.contains(card)).map(|card| &self.cards[card])
    }
}

impl Edit {
    fn current(&self, plug: &Plug) -> Plug {
        Plug { node: self.follow(&plug.node), socket: plug.socket }
    }

    fn socket(&self, plug: &Plug) -> Result<&Socket> {
        Ok(self.sketch.socket(&self.current(plug)).ok_or("That socket is gone.")?)
    }

    pub(crate) fn link(&mut self, from: &str, to: &Plug) -> Result {
        self.sketch.check_link(&self.follow(from), self.card(from)?.output(), &self.current(to))?;
        let old = self.socket(to)?.link.clone();
        if old == Some(self.follow(from)) {
            return Ok(());
        }
        self.hoist(from)?;
        if let Some(old) = old.filter(|old| self.index(old).is_ok()) {
            self.hoist(&old)?;
        }
        self.relink(&to.node, &[(to.socket, Some(self.follow(from)))])
    }

    pub(crate) fn unlink(&mut self, plug: &Plug) -> Result {
        self.hoist_param(plug)?;
        self.relink(&plug.node, &[(plug.socket, None)])
    }

    /// Takes the link from one socket to another. Within a list, that changes the order.
    pub(crate) fn move_link(&mut self, from: &Plug, to: &Plug) -> Result {
        let (old, new) = (self.socket(from)?, self.socket(to)?);
        let Some(source) = old.link.clone().filter(|_| from != to) else { return Ok(()) };
        if !(from.node == to.node
            && old.is_listed
            && old.param == new.param
            && old.indices.len() == 1)
        {
            // The later socket goes first, since a change to a list renumbers those after it.
            if from.socket > to.socket {
                return self.unlink(from).and_then(|()| self.link(&source, to));
            }
            return self.link(&source, to).and_then(|()| self.unlink(from));
        }
        let (param, old, new) = (old.param.clone(), old.indices[0], new.indices[0]);
        self.hoist_param(from)?;
        let mut items =
            self.card(&from.node)?.fields.get(&param).map_or(&[][..], Data::items).to_vec();
        let item = items.remove(old);
        items.insert(new.min(items.len()), item);
        self.set(&from.node, &param, Some(&Data::List(items)))
    }

    /// Puts a node in the middle of the link at `plug`, and moves what follows out of its way.
    pub(crate) fn insert(&mut self, name: &str, plug: &Plug) -> Result {
        let link = self.socket(plug)?;
        let (source, card) =
            (link.link.clone().ok_or("There is no link there.")?, self.card(name)?);
        let socket =
            card.free_socket(link.wanted).ok_or("That node has no socket for the link.")?;
        self.link(&source, &Plug { node: name.to_owned(), socket })?;
        self.link(name, plug)?;

        let (sketch, user) = (Rc::clone(&self.sketch), self.index(&plug.node)?);
        let lack = self.card(name)?.rect.right() + GAP.x / 2.0 - sketch.cards[user].rect.left();
        let after =
            sketch.cards.iter().zip(sketch.downstream(user)).filter(|(_, is_after)| *is_after);
        if lack > 0.0 {
            self.shift(after.map(|(card, _)| &card.name), (lack + GAP.x / 2.0, 0.0).into())
        } else {
            Ok(())
        }
    }

    /// Removes nodes, and joins each chain across the gap where the types allow.
    pub(crate) fn delete(&mut self, names: &BTreeSet<String>) -> Result {
        let before = Rc::clone(&self.sketch);
        for card in names.iter().filter_map(|name| before.card(name)) {
            card.inputs().try_for_each(|input| self.hoist(&before.cards[input].name))?;
            for user in card.users.iter().map(|&user| &before.cards[user]) {
                let mut sockets = (0..user.sockets.len())
                    .filter(|&socket| user.sockets[socket].link.as_ref() == Some(&card.name));
                sockets.try_for_each(|socket| {
                    self.hoist_param(&Plug { node: user.name.clone(), socket })
                })?;
            }
        }
        let sketch = Rc::clone(&self.sketch);
        let doomed: HashSet<usize> =
            names.iter().filter_map(|name| self.index(name).ok()).collect();
        let mut changes = Vec::new();
        for (index, card) in sketch.cards.iter().enumerate() {
            if doomed.contains(&index) {
                changes
                    .extend(["nodes", "layout"].map(|table| (address([table, &card.name]), None)));
                continue;
            }
            let cut = card.sockets.iter().enumerate().filter_map(|(socket, it)| {
                Some((socket, it.source.filter(|it| doomed.contains(it))?))
            });
            let links = Vec::from_iter(cut.map(|(socket, source)| {
                (socket, sketch.bypass(source, &doomed).map(|it| it.name.clone()))
            }));
            card.relinking(&links, &mut changes);
        }
        let output = sketch
            .data
            .get("output")
            .and_then(|name| sketch.find(name.as_text()?))
            .filter(|it| doomed.contains(it));
        changes.extend(output.map(|output| {
            (address(["output"]), sketch.bypass(output, &doomed).map(|it| string(&it.name)))
        }));
        self.apply(changes)
    }

    /// A node that is written in place is named for its index in a list, so none may be left in one
    /// that changes.
    fn hoist_param(&mut self, plug: &Plug) -> Result {
        let param = &self.socket(plug)?.param;
        let sockets = self
            .card(&plug.node)?
            .sockets
            .iter()
            .filter(|it| it.param == *param && it.source.is_some());
        Vec::from_iter(sockets.filter_map(|it| it.link.clone()))
            .iter()
            .try_for_each(|name| self.hoist(name))
    }

    fn relink(&mut self, name: &str, links: &[(usize, Option<String>)]) -> Result {
        let mut changes = Vec::new();
        self.card(name)?.relinking(links, &mut changes);
        self.apply(changes)
    }
}

impl Card {
    /// The first socket without a link that takes this type.
    pub(crate) fn free_socket(&self, output: Option<Type>) -> Option<usize> {
        self.sockets.iter().position(|socket| socket.link.is_none() && socket.accepts(output))
    }

    /// Adds to `changes` those that give sockets, in rising order, other links.
    fn relinking(
        &self,
        links: &[(usize, Option<String>)],
        changes: &mut Vec<crate::editor::text::Change>,
    ) {
        for links in links.chunk_by(|a, b| self.sockets[a.0].param == self.sockets[b.0].param) {
            let param = &*self.sockets[links[0].0].param;
            let (old, declared) = (
                self.fields.get(param),
                self.kind.as_ref().and_then(|kind| kind.params().get(kind.position(param)?)),
            );
            let mut new = old.cloned();
            for (socket, link) in links.iter().rev() {
                let (socket, link) = (&self.sockets[*socket], link.as_deref().map(Data::from));
                if socket.indices.is_empty() {
                    new = link;
                    continue;
                }
                new = new
                    .filter(|it| matches!(it, Data::List(_)))
                    .or_else(|| Some(blank(declared?.param_type())));
                new.iter_mut()
                    .for_each(|list| put(list, &socket.indices, link.clone(), socket.is_listed));
            }
            Data::compare(old, new.as_ref(), &within(&self.address, param), changes);
        }
    }
}

fn put(list: &mut Data, indices: &[usize], link: Option<Data>, is_listed: bool) {
    let (Data::List(items), [index, deeper @ ..]) = (list, indices) else { return };
    match (items.get_mut(*index), link) {
        (Some(item), link) if !deeper.is_empty() => put(item, deeper, link, is_listed),
        (Some(_), None) if is_listed => drop(items.remove(*index)),
        (Some(item), link) => *item = link.unwrap_or("".into()),
        (None, link) => items.extend(link),
    }
}
