//! Shapes, paths and text as pixels, and the examples that are made of them.

mod examples;
mod glyph_cache;
mod paints;
mod rich_text;
mod shapes;
mod svg;
mod text;

use daybook::glam::{Vec2, vec2};

use crate::support::Picture;

fn center_of(x: u32, y: u32) -> Vec2 {
    vec2(x as f32, y as f32) + 0.5
}

fn alpha(picture: &Picture, x: u32, y: u32) -> f32 {
    (picture.pixel(x, y) & 0xff) as f32 / 255.0
}

/// The area that is covered, in pixels.
fn ink(picture: &Picture) -> f32 {
    picture.positions().map(|(x, y)| alpha(picture, x, y)).sum()
}
