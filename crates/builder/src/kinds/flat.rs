//! Frame nodes that draw in 2D.

use daybook::frame::{self, Node};
use daybook::glam::Vec2;
use daybook::paint::{Canvas, Fonts, Shape, TextStyle};
use daybook::{Color, Paint, Rect, Texture};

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
            /// Its colour, which multiplies the texture.
            color: Color = "#ffffff",
            /// A texture that spans it.
            texture: Option<Texture>,
        ) -> Blueprint {
            Blueprint::new(move || {
                let texture = texture.clone();
                frame::draw(move |_, journal| {
                    let paint = texture.as_ref().map_or(color.into(), Paint::from);
                    journal.fill(Shape::rounded_rect(rect, radius), paint.with_color(color));
                })
            })
        }

        /// Text in 2D.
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
        ) -> Blueprint {
            let style = TextStyle::new(inputs.fonts(), size)
                .with_anchor(anchor)
                .with_weight(if bold { 700 } else { 400 })
                .with_family(if monospace { Fonts::MONO } else { Fonts::SANS });
            let text = width.into_iter().fold(style, |style, width| style.with_max_width(width)).layout(&text);
            Blueprint::new(move || {
                let text = text.clone();
                frame::draw(move |_, journal| {
                    journal.draw_text(&text, anchor * journal.size() + offset, color);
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
