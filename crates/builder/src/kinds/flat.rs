//! Frame nodes that draw in 2D.

use daybook::frame::{self, Node};
use daybook::glam::{Mat4, Vec2};
use daybook::paint::{Canvas, Fonts, Shape, TextStyle};
use daybook::{Color, Journal, Material, Paint, Projection, Rect, Texture};

use crate::{Blueprint, Kind, kinds};

pub(super) fn kinds() -> Vec<Kind> {
    Vec::from(kinds! {
        /// Fills the picture with a texture, for a sky. Draw it first.
        backdrop(
            /// The texture, which is stretched to fit.
            texture: Texture,
        ) -> Blueprint {
            Blueprint::new(move || {
                let texture = texture.clone();
                Node::empty().overlay(frame::draw(move |_, journal| {
                    journal.draw_rect(Rect::from_min_size(Vec2::ZERO, journal.size()), &texture);
                }))
            })
        }

        /// A rectangle in 2D.
        rectangle(
            /// Left, top, width and height.
            rect: Rect,
            /// The radius of its corners.
            radius: f32 = 0,
            /// A radius for each corner instead, clockwise from the top left one.
            radii: Option<[f32; 4]>,
            /// Its colour, which multiplies the texture.
            color: Color = "#ffffff",
            /// A texture that spans it.
            texture: Option<Texture>,
        ) -> Blueprint {
            Blueprint::new(move || {
                let texture = texture.clone();
                frame::draw(move |_, journal| {
                    let paint = texture.as_ref().map_or(color.into(), Paint::from);
                    journal.fill(
                        Shape::rounded_corners(rect, radii.unwrap_or([radius; 4])),
                        paint.with_color(color),
                    );
                })
            })
        }

        /// Text in 2D. Under a `camera` it is a label on the picture, which follows its place if it
        /// has one; placed with y turned downward, it lies in the world.
        text[inputs](
            /// What it says.
            text: String,
            /// The point of the text that lies on the same point of the picture: `[0, 0]` is the
            /// top left of both, and `[1, 1]` the bottom right.
            anchor: Vec2 = [0, 0],
            /// How far it is moved from there.
            offset: Vec2 = [0, 0],
            /// The size of the font.
            size: f32 = 24,
            /// Its colour.
            color: Color = "#ffffff",
            /// Whether it is bold.
            bold: bool = false,
            /// Whether all letters have one width.
            monospace: bool = false,
            /// The width at which lines wrap.
            width: Option<f32>,
            /// The most lines. If there is more, the last ends in an ellipsis.
            lines: Option<u32>,
        ) -> Blueprint {
            let style = TextStyle::new(inputs.fonts(), size)
                .with_anchor(anchor)
                .with_max_lines(lines.map_or(usize::MAX, |lines| lines as usize))
                .with_weight(if bold { 700 } else { 400 })
                .with_family(if monospace { Fonts::MONO } else { Fonts::SANS });
            let text = width
                .into_iter()
                .fold(style, |style, width| style.with_max_width(width))
                .layout(&text);
            Blueprint::new(move || {
                let text = text.clone();
                frame::draw(move |_, journal| {
                    if let Some(origin) = label_origin(journal, anchor) {
                        journal.draw_text(&text, origin + offset, color);
                    }
                })
            })
        }

        /// The frame time, the draw calls and why batches ended, at the top right.
        inspector[inputs]() -> Blueprint {
            let fonts = inputs.fonts().clone();
            Blueprint::new(move || frame::inspector(&fonts))
        }
    })
}

/// Where text with this anchor goes, unless that is behind the camera. In a world whose y points
/// up it would be upside down and face away, so there the journal is first set to plain 2D.
fn label_origin(journal: &mut Journal, anchor: Vec2) -> Option<Vec2> {
    let (matrix, on_picture) = (journal.matrix(), anchor * journal.size());
    let is_turned_over = matrix.determinant() < 0.0 || matrix.y_axis.y < 0.0;
    let camera = journal.projection().matrices().filter(|_| !is_turned_over);
    let Some((clip_from_view, view_from_world)) = camera else { return Some(on_picture) };
    journal.set_projection(Projection::PIXELS);
    journal.set_matrix(Mat4::IDENTITY);
    journal.set_material(&Material::default());
    if matrix == Mat4::IDENTITY {
        return Some(on_picture);
    }
    let clip = clip_from_view * view_from_world * matrix.w_axis;
    let across = Vec2::new(clip.x, -clip.y) / clip.w * 0.5 + 0.5;
    (clip.w > 0.0).then(|| across * journal.size())
}
