//! Kinds that make a texture from numbers.

use daybook::glam::{UVec2, Vec2};
use daybook::{Color, Filter, Image, Msaa, RenderTarget, Sampler, Wrap};

use super::along;
use crate::registry::{Resolution, choices};
use crate::{Kind, kinds};

/// Finer detail than this is below a pixel of any texture.
const MAX_OCTAVES: u32 = 16;

enum Direction {
    Down,
    Right,
    Out,
}

choices!(Direction: "down" => Direction::Down, "right" => Direction::Right, "out" => Direction::Out);
choices!(Filter: "linear" => Filter::Linear, "nearest" => Filter::Nearest);
choices!(Wrap: "repeat" => Wrap::Repeat, "clamp" => Wrap::Clamp, "mirror" => Wrap::Mirror);

pub(super) fn kinds() -> Vec<Kind> {
    Vec::from(kinds! {
        /// A chessboard.
        checker(
            /// The colour of the top left square, and of its neighbours.
            colors: [Color; 2] = ["#ffffff", "#808080"],
            /// Squares across and down.
            cells: UVec2 = [8, 8],
            /// Width and height in pixels.
            size: Resolution = [256, 256],
        ) -> Image {
            let square = |uv: Vec2| (uv * cells.as_vec2()).as_u64vec2().element_sum();
            picture(size, |uv| colors[(square(uv) % 2) as usize])?
        }

        /// A run of colours.
        gradient(
            /// The colours, evenly spaced.
            colors: Vec<Color> = ["#000000", "#ffffff"],
            /// Which way they run; `out` is from the middle to the edge.
            direction: Direction = "down",
            /// Width and height in pixels.
            size: Resolution = [256, 256],
        ) -> Image {
            picture(size, |uv| match direction {
                Direction::Down => along(&colors, uv.y),
                Direction::Right => along(&colors, uv.x),
                Direction::Out => along(&colors, (2.0 * uv - 1.0).length()),
            })?
        }

        /// Smooth random hills, which tile. The same numbers always give the same picture.
        noise(
            /// The colours from low to high, evenly spaced.
            colors: Vec<Color> = ["#000000", "#ffffff"],
            /// Hills across and down.
            cells: UVec2 = [4, 4],
            /// Levels of detail, each twice as fine as the last: from 1 to 16.
            octaves: u32 = 4,
            /// Another seed gives other hills.
            seed: u32 = 0,
            /// How much the heights sink towards the edge, from 0 to 1, to make an island.
            falloff: f32 = 0,
            /// Width and height in pixels.
            size: Resolution = [256, 256],
        ) -> Image {
            if !(1..=MAX_OCTAVES).contains(&octaves) || cells.min_element() == 0 {
                let problem =
                    format!("`octaves` must be from 1 to {MAX_OCTAVES}, and `cells` not 0");
                return Err(problem.into());
            }
            picture(size, |uv| {
                let sink = falloff * smooth((2.0 * uv - 1.0).length().min(1.0));
                along(&colors, fractal(uv, cells, octaves, seed) * (1.0 - sink))
            })?
        }

        /// A texture for `render_to` to draw into.
        target(
            /// Width and height in pixels.
            size: Resolution = [512, 512],
            /// Whether the edges of meshes are smoothed.
            antialias: bool = true,
        ) -> RenderTarget {
            RenderTarget::multisampled(size.0, msaa(antialias))?
        }
    })
}

pub(super) fn msaa(antialias: bool) -> Msaa {
    if antialias { Msaa::X4 } else { Msaa::Off }
}

pub(super) fn sampler(filter: Filter, wrap: Wrap, has_mipmaps: bool) -> Sampler {
    let sampler = Sampler::LINEAR.with_filters(filter, filter).with_wrap(wrap, wrap);
    if has_mipmaps { sampler.with_mipmaps(Filter::Linear) } else { sampler }
}

/// `color` is given the middle of each pixel, from 0 to 1 across and down.
fn picture(
    Resolution(size_px): Resolution,
    color: impl Fn(Vec2) -> Color,
) -> Result<Image, daybook::mesh::ImageError> {
    Image::from_fn(size_px, |x, y| color((UVec2::new(x, y).as_vec2() + 0.5) / size_px.as_vec2()))
}

/// Octaves of value noise, each half as strong as the one before. From 0 to 1.
fn fractal(uv: Vec2, cells: UVec2, octaves: u32, seed: u32) -> f32 {
    let (mut sum, mut total, mut strength, mut cells) = (0.0, 0.0, 1.0, cells);
    for octave in 0..octaves {
        sum += strength * value_noise(uv, cells, scramble(seed).wrapping_add(octave));
        total += strength;
        strength /= 2.0;
        cells = cells.saturating_mul(UVec2::splat(2));
    }
    sum / total
}

/// Random heights at the corners of the cells, blended smoothly in between.
fn value_noise(uv: Vec2, cells: UVec2, seed: u32) -> f32 {
    let point = uv * cells.as_vec2();
    let (cell, blend) = (point.as_uvec2(), point.fract().map(smooth));
    let corner = |right, down| {
        let at = cell.wrapping_add(UVec2::new(right, down)) % cells;
        scramble(scramble(scramble(seed) ^ at.x) ^ at.y) as f32 / u32::MAX as f32
    };
    let row = |down| corner(0, down) * (1.0 - blend.x) + corner(1, down) * blend.x;
    row(0) * (1.0 - blend.y) + row(1) * blend.y
}

fn smooth(t: f32) -> f32 {
    t * t * (3.0 - 2.0 * t)
}

/// MurmurHash3's finaliser, offset so that zero does not stay zero.
fn scramble(value: u32) -> u32 {
    let value = value.wrapping_add(0x9e37_79b9);
    let value = (value ^ value >> 16).wrapping_mul(0x85eb_ca6b);
    let value = (value ^ value >> 13).wrapping_mul(0xc2b2_ae35);
    value ^ value >> 16
}
