//! The limits. A few lines can ask for any amount of work, since links multiply; so every node is
//! weighed from its inputs' weights, in time that follows the nodes and not the work.

use crate::SceneErrorKind::TooLarge;
use crate::error::Result;
use crate::{GraphNode, Scene, Type};

/// What the parameters of a node ask for.
#[derive(Clone, Copy, Debug)]
#[expect(unnameable_types, reason = "only the built-in arguments make demands")]
pub struct Demand {
    /// By how much the work of the inputs is multiplied.
    growth: u64,
    copies: u64,
    pixels: u64,
}

impl Demand {
    pub(crate) const NONE: Self = Self { growth: 1, copies: 0, pixels: 0 };

    pub(crate) fn growth(growth: u64) -> Self {
        Self { growth, ..Self::NONE }
    }

    pub(crate) fn copies(copies: u64) -> Self {
        // The inputs are built even if no copy is made.
        Self { growth: copies.max(1), copies, pixels: 0 }
    }

    /// The node's mesh counts its own faces.
    pub(crate) fn copies_of_one(copies: u64) -> Self {
        Self { copies, ..Self::NONE }
    }

    pub(crate) fn pixels(pixels: u64) -> Self {
        Self { pixels, ..Self::NONE }
    }

    fn of(node: &GraphNode) -> Self {
        let given = node.kind().params().iter().zip(&node.values);
        given
            .filter_map(|(param, value)| value.as_ref().map(param.demand))
            .fold(Self::NONE, Self::and)
    }

    fn and(self, other: Self) -> Self {
        Self {
            growth: self.growth.saturating_mul(other.growth),
            copies: self.copies.saturating_add(other.copies),
            pixels: self.pixels.saturating_add(other.pixels),
        }
    }
}

/// Checks the memory that building `nodes` takes before any face is made.
pub(crate) fn check_totals<'a>(nodes: impl IntoIterator<Item = &'a GraphNode>) -> Result {
    let mut total = Demand::NONE;
    for node in nodes {
        total = total.and(Demand::of(node));
        check(node, "copies in the scene", total.copies, Scene::MAX_COPIES)?;
        check(node, "pixels of generated textures", total.pixels, Scene::MAX_PIXELS)?;
    }
    Ok(())
}

/// The work of a node, with an input counted once for each time that it is used.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Weight {
    faces: u64,
    /// Frame nodes and movements that run in each frame.
    calls: u64,
    /// How deeply those are nested, which takes stack.
    depth: u64,
}

impl Weight {
    pub(crate) fn of(node: &GraphNode, inputs: impl IntoIterator<Item = Self>) -> Result<Self> {
        // The steps of a movement nest, where the children of a frame node stand side by side.
        let nest = if node.output() == Type::Movement { u64::saturating_add } else { u64::max };
        let sum = inputs.into_iter().fold(Self::default(), |sum, input| Self {
            faces: sum.faces.saturating_add(input.faces),
            calls: sum.calls.saturating_add(input.calls),
            depth: nest(sum.depth, input.depth),
        });
        let growth = Demand::of(node).growth;
        let mut weight = Self::of_faces(node, sum.faces.saturating_mul(growth))?;
        if matches!(node.output(), Type::Frame | Type::Movement) {
            weight.calls = sum.calls.saturating_mul(growth).saturating_add(1);
            weight.depth = sum.depth + 1;
            check(node, "node runs in each frame", weight.calls, Scene::MAX_RUNS)?;
            check(node, "levels of nesting", weight.depth, Scene::MAX_DEPTH)?;
        }
        Ok(weight)
    }

    pub(crate) fn of_faces(node: &GraphNode, faces: u64) -> Result<Self> {
        check(node, "faces", faces, Scene::MAX_FACES)?;
        Ok(Self { faces, ..Self::default() })
    }
}

fn check(node: &GraphNode, what: &str, count: u64, limit: u64) -> Result {
    if count <= limit {
        return Ok(());
    }
    Err(node.error(TooLarge, format!("this asks for {count} {what}, and the limit is {limit}")))
}
