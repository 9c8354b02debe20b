//! A bounding volume hierarchy. Each node halves its items along its longest side, so the tree is
//! balanced and needs no links: the children of node `n` are `2n + 1` and `2n + 2`.

use std::ops::Range;

use glam::Vec3;

use super::Ray;
use crate::Bounds;

const LEAF_ITEMS: usize = 8;

/// Finds what a ray meets first among many things, in time that is logarithmic in their number.
#[derive(Clone, Debug, Default)]
pub struct BoundsTree {
    nodes: Vec<Bounds>,
    /// The items' numbers, with those of each node together.
    items: Vec<u32>,
}

impl BoundsTree {
    /// A tree of items with these bounds, numbered from 0. One without bounds is never met.
    pub fn new(bounds: impl IntoIterator<Item = Option<Bounds>>) -> Self {
        let numbered = (0..).zip(bounds);
        let mut items: Vec<_> = numbered.filter_map(|(item, it)| Some((item, it?))).collect();
        let leaves = items.len().div_ceil(LEAF_ITEMS).next_power_of_two();
        let mut nodes = vec![Bounds::new(Vec3::ZERO, Vec3::ZERO); 2 * leaves - 1];
        build(&mut nodes, 0, &mut items);
        Self { nodes, items: items.into_iter().map(|(item, _)| item).collect() }
    }

    /// The nearest hit and its distance. `meet` says where the ray meets an item, and is asked only
    /// about those that could be nearest.
    pub fn nearest<T>(
        &self,
        ray: Ray,
        mut meet: impl FnMut(usize) -> Option<(f32, T)>,
    ) -> Option<(f32, T)> {
        let mut best = None;
        if !self.items.is_empty() && ray.distance_to_bounds(self.nodes[0]).is_some() {
            self.search(0, 0..self.items.len(), ray, &mut meet, &mut best);
        }
        best
    }

    fn search<T>(
        &self,
        node: usize,
        items: Range<usize>,
        ray: Ray,
        meet: &mut impl FnMut(usize) -> Option<(f32, T)>,
        best: &mut Option<(f32, T)>,
    ) {
        let beats = |best: &Option<(f32, T)>, at: f32| best.as_ref().is_none_or(|it| at < it.0);
        if items.len() <= LEAF_ITEMS {
            for hit in self.items[items].iter().filter_map(|&item| meet(item as usize)) {
                if beats(best, hit.0) {
                    *best = Some(hit);
                }
            }
            return;
        }
        let middle = items.start + items.len() / 2;
        let mut children = [(2 * node + 1, items.start..middle), (2 * node + 2, middle..items.end)]
            .map(|(child, items)| (ray.distance_to_bounds(self.nodes[child]), child, items));
        if children[1].0 < children[0].0 {
            children.swap(0, 1);
        }
        for (distance, child, items) in children {
            if distance.is_some_and(|distance| beats(best, distance)) {
                self.search(child, items, ray, meet, best);
            }
        }
    }
}

fn build(nodes: &mut [Bounds], node: usize, items: &mut [(u32, Bounds)]) {
    let Some(all) = items.iter().map(|(_, bounds)| *bounds).reduce(Bounds::union) else { return };
    // Rounding must not make a ray miss the box of a triangle that it grazes.
    let slack = 1e-6 * all.min.abs().max(all.max.abs()).max_element();
    nodes[node] = Bounds { min: all.min - slack, max: all.max + slack };
    if items.len() > LEAF_ITEMS {
        let (axis, middle) = (all.size().max_position(), items.len() / 2);
        let place = |(_, bounds): &(u32, Bounds)| bounds.center()[axis];
        items.select_nth_unstable_by(middle, |a, b| place(a).total_cmp(&place(b)));
        let (first, second) = items.split_at_mut(middle);
        build(nodes, 2 * node + 1, first);
        build(nodes, 2 * node + 2, second);
    }
}
