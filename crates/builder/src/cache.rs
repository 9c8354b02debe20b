//! Nodes that have been built, found by all that they were built from.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use daybook::Id;

use crate::registry::Product;
use crate::stamps::Stamps;
use crate::{GraphNode, Value};

#[derive(Debug)]
pub(crate) struct Built {
    pub(crate) id: Id,
    pub(crate) stamps: Stamps,
    pub(crate) warnings: Vec<String>,
    pub(crate) product: Product,
}

#[derive(Debug, Default)]
pub(crate) struct Cache {
    entries: HashMap<u64, Entry>,
    hasher: RandomState,
}

#[derive(Debug)]
struct Entry {
    values: Vec<Option<Value>>,
    built: Arc<Built>,
}

impl Cache {
    /// Files with different arguments share each node that those do not reach, unless it is a
    /// target, into which each draws something else.
    fn key(&self, node: &GraphNode, inputs: &[&Built], is_target: bool) -> u64 {
        let inputs = Vec::from_iter(inputs.iter().map(|input| input.id));
        self.hasher.hash_one((
            node.path(),
            node.name(),
            node.kind().name(),
            &node.values,
            inputs,
            is_target.then_some(node.variant),
        ))
    }

    pub(crate) fn get(&self, node: &GraphNode, inputs: &[&Built]) -> Option<Arc<Built>> {
        let entry = [false, true]
            .iter()
            .find_map(|&is_target| self.entries.get(&self.key(node, inputs, is_target)))?;
        (entry.values == node.values && entry.built.stamps.are_current())
            .then(|| Arc::clone(&entry.built))
    }

    pub(crate) fn insert(&mut self, node: &GraphNode, inputs: &[&Built], built: Arc<Built>) {
        let key = self.key(node, inputs, built.product.is_target());
        self.entries.insert(key, Entry { values: node.values.clone(), built });
    }

    pub(crate) fn retain(&mut self, is_wanted: impl Fn(Id) -> bool) {
        self.entries.retain(|_, entry| is_wanted(entry.built.id));
    }
}
