//! The built-in kinds. Each has the name of the Rust function that it calls, where there is one.
//!
//! Scene files outlive releases: a kind or parameter is never renamed or removed, and a default
//! never changes.

mod combinators;
mod files;
mod flat;
mod frames;
mod generators;
mod layers;
mod materials;
mod movements;
mod outlines;
mod physical;
mod solids;
mod staging;
mod textures;

use daybook::Color;

#[cfg(feature = "editor")]
pub(crate) use self::frames::placed;
use crate::Kind;

pub(crate) fn built_in() -> impl Iterator<Item = Kind> {
    let modules = [
        generators::kinds,
        files::kinds,
        combinators::kinds,
        solids::kinds,
        outlines::kinds,
        textures::kinds,
        materials::kinds,
        physical::kinds,
        movements::kinds,
        frames::kinds,
        staging::kinds,
        flat::kinds,
        layers::kinds,
    ];
    modules.into_iter().flat_map(|kinds| kinds())
}

/// The colour at `t`, from 0 to 1, along evenly spaced `colors`. Without any it is white.
fn along(colors: &[Color], t: f32) -> Color {
    let Some(last) = colors.len().checked_sub(1) else { return Color::WHITE };
    let position = t.clamp(0.0, 1.0) * last as f32;
    let index = (position as usize).min(last);
    colors[index].lerp(colors[(index + 1).min(last)], position - index as f32)
}
