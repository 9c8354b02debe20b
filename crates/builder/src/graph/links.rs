//! Finds the node that each link of a file names, and an order to build them in.

use std::collections::{BTreeMap, HashSet};

use super::Mistakes;
use super::document::{Declaration, Document};
use super::order::{Cycle, inputs_first};
use crate::SceneErrorKind::{self, MissingLink, Output, Syntax};
use crate::error::{Place, Result};
use crate::wording::{listed, quoted, suggestion};

/// All numbers are places among a document's nodes.
pub(super) struct Links {
    /// What each node links to.
    pub(super) inputs: Vec<Vec<usize>>,
    /// The nodes whose links all lead to a node, each after its inputs.
    pub(super) order: Vec<usize>,
}

impl Links {
    pub(super) fn of(document: &Document, mistakes: &mut Mistakes) -> Result<Self> {
        let nodes = &document.nodes;
        let broken: HashSet<&str> = document.broken.iter().map(String::as_str).collect();
        let (mut named, mut in_place) = (BTreeMap::new(), BTreeMap::new());
        for (position, node) in nodes.iter().enumerate() {
            if named.contains_key(&*node.name) || in_place.contains_key(&*node.name) {
                let message = format!(
                    "{} is also the name of a node that is written in place",
                    quoted(&node.name)
                );
                mistakes.note(Some(&node.name), node.place.error(Syntax, message))?;
            }
            if node.is_in_place { &mut in_place } else { &mut named }.insert(&*node.name, position);
        }
        let (mut inputs, mut is_whole) = (vec![Vec::new(); nodes.len()], vec![true; nodes.len()]);
        for (position, node) in nodes.iter().enumerate() {
            let sound = node.links.iter().filter(|link| !broken.contains(&*link.name));
            let found = sound.map(|link| {
                find(if link.is_in_place { &in_place } else { &named }, &link.name, &link.place)
            });
            inputs[position] =
                mistakes.keep(Some(&node.name), found.collect())?.unwrap_or_default();
            is_whole[position] = inputs[position].len() == node.links.len();
        }
        loop {
            match inputs_first(&inputs) {
                Ok(order) => {
                    return Ok(Self {
                        inputs,
                        order: order.into_iter().filter(|&node| is_whole[node]).collect(),
                    });
                }
                Err(Cycle(cycle)) => {
                    let last = cycle[cycle.len() - 1];
                    mistakes.note(Some(&nodes[last].name), cycle_error(&cycle, nodes))?;
                    (inputs[last], is_whole[last]) = (Vec::new(), false);
                }
            }
        }
    }

    /// The one node that nothing links to.
    pub(super) fn only_root(&self, nodes: &[Declaration], file: &Place) -> Result<usize> {
        let mut is_root = vec![true; nodes.len()];
        self.inputs.iter().flatten().for_each(|&input| is_root[input] = false);
        let roots: Vec<_> = (0..nodes.len()).filter(|&node| is_root[node]).collect();
        match roots[..] {
            [root] => Ok(root),
            [] => Err(file
                .at_line(1)
                .error(Output, "the scene has no nodes; they go under `[nodes]`")),
            [first, ..] => {
                let names = listed(roots.iter().map(|&node| &*nodes[node].name), ", ");
                let advice = "choose one with `output = \"NAME\"` at the top of the file";
                Err(nodes[first].place.error(Output, format!("nothing links to {names}; {advice}")))
            }
        }
    }
}

pub(super) fn find<K>(nodes: &BTreeMap<K, usize>, name: &str, place: &Place) -> Result<usize>
where
    K: Ord + std::borrow::Borrow<str>,
{
    nodes.get(name).copied().ok_or_else(|| {
        let advice = suggestion(name, nodes.keys().map(K::borrow));
        place.error(MissingLink, format!("there is no node {}{advice}", quoted(name)))
    })
}

fn cycle_error(cycle: &[usize], nodes: &[Declaration]) -> crate::SceneError {
    let (first, last) = (&nodes[cycle[0]], &nodes[cycle[cycle.len() - 1]]);
    let names = cycle.iter().map(|&node| &*nodes[node].name).chain([&*first.name]);
    let closing = last.links.iter().find(|link| link.name == first.name);
    let message = format!("the links form a cycle: {}", listed(names, " -> "));
    closing.map_or(&last.place, |link| &link.place).error(SceneErrorKind::Cycle, message)
}
