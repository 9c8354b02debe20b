//! Kinds that make and combine flat regions, for `extrude` and `lathe`.

use std::path::PathBuf;

use daybook::Mesh;
use daybook::glam::{Affine2, Vec2};
use daybook::mesh::{Corners, MeshError, Outline};
use daybook::paint::{Fonts, TextStyle};

use crate::registry::{Copies, choices};
use crate::{Kind, kinds};

/// Text is laid out at this size and then scaled, so that a size in millimetres or metres makes no
/// difference.
const LAYOUT_SIZE: f32 = 100.0;

choices!(Corners: "round" => Corners::Round, "sharp" => Corners::Sharp);

/// So that a mistake is blamed on the node that has it.
pub(super) fn checked(outline: Outline) -> Result<Outline, MeshError> {
    outline.rings()?;
    Ok(outline)
}

fn placing(translate: Vec2, degrees: f32, scale: Vec2) -> Affine2 {
    Affine2::from_scale_angle_translation(scale, degrees.to_radians(), translate)
}

pub(super) fn kinds() -> Vec<Kind> {
    Vec::from(kinds! {
        /// A circle about the origin.
        circle(
            /// Its radius.
            radius: f32 = 0.5,
            /// Sides around.
            segments: u32 = 48,
        ) -> Outline {
            checked(Outline::circle(radius, segments))?
        }

        /// A rectangle about the origin, with round corners.
        rounded_rect(
            /// Its width and height.
            size: Vec2 = [1, 1],
            /// The radius of its corners, which may be zero.
            radius: f32 = 0.1,
            /// Sides in each corner.
            segments: u32 = 8,
        ) -> Outline {
            checked(Outline::rounded_rect(size, radius, segments))?
        }

        /// A polygon, as an outline.
        outline(
            /// Its corners.
            points: Vec<Vec2> = [[0, 0], [1, 0], [0, 1]],
        ) -> Outline {
            checked(Outline::polygon(points))?
        }

        /// The shapes of some letters.
        text_outline[inputs](
            /// What it says.
            text: String = "Text",
            /// The size of the font.
            size: f32 = 1,
            /// The point of the text that lies on the origin: `[0, 0]` is the top left, and
            /// `[1, 1]` the bottom right.
            anchor: Vec2 = [0.5, 0.5],
            /// Whether it is bold.
            bold: bool = false,
            /// Whether all letters have one width.
            monospace: bool = false,
            /// A TrueType or OpenType file, in place of the built-in fonts.
            #[endings("ttf", "otf", "ttc")]
            font: Option<PathBuf>,
        ) -> Outline {
            let fonts = match font {
                Some(file) => Fonts::from_bytes(daybook::read_file(file)?)?,
                None => inputs.fonts().clone(),
            };
            let style = TextStyle::new(&fonts, LAYOUT_SIZE)
                .with_anchor(anchor)
                .with_weight(if bold { 700 } else { 400 })
                .with_family(if monospace { Fonts::MONO } else { Fonts::SANS });
            let letters = style.layout(&text).to_path().to_outline(LAYOUT_SIZE / 500.0);
            checked(letters.transform(Affine2::from_scale(Vec2::splat(size / LAYOUT_SIZE))))?
        }

        /// What lies in any of some outlines.
        outline_union(
            /// The outlines.
            outlines: Vec<Outline>,
        ) -> Outline {
            checked(Outline::union_of(outlines))?
        }

        /// The first of some outlines, with the others cut out of it.
        outline_difference(
            /// The outlines.
            outlines: Vec<Outline>,
        ) -> Outline {
            let mut outlines = outlines.into_iter();
            checked(outlines.next().unwrap_or_default().difference(outlines))?
        }

        /// What some outlines have in common.
        outline_intersection(
            /// The outlines.
            outlines: Vec<Outline>,
        ) -> Outline {
            let mut outlines = outlines.into_iter();
            checked(outlines.next().unwrap_or_default().intersection(outlines))?
        }

        /// Grows or shrinks an outline.
        outline_offset(
            /// The outline.
            outline: Outline,
            /// How far its edge moves outward. It may be negative.
            by: f32 = 0.1,
            /// What becomes of the corners that the edge moves away from.
            corners: Corners = "round",
        ) -> Outline {
            checked(outline.offset(by, corners))?
        }

        /// Scales an outline, then turns it, and then moves it.
        outline_place(
            /// The outline.
            outline: Outline,
            /// How far along x and y.
            translate: Vec2 = [0, 0],
            /// Degrees counter-clockwise about the origin.
            #[unit("°")]
            rotate: f32 = 0,
            /// The factors on x and y.
            scale: Vec2 = [1, 1],
        ) -> Outline {
            checked(outline.transform(placing(translate, rotate, scale)))?
        }

        /// Copies of an outline, each one step on from the last: a row or a ring.
        outline_repeat(
            /// The outline.
            outline: Outline,
            /// How many, the first of which is not moved.
            count: Copies = 2,
            /// How far each step goes along x and y.
            translate: Vec2 = [0, 0],
            /// Degrees that each step turns about the origin.
            #[unit("°")]
            rotate: f32 = 0,
        ) -> Outline {
            let step =
                |copy: u32| placing(translate * copy as f32, rotate * copy as f32, Vec2::ONE);
            checked(Outline::union_of((0..count.0).map(|copy| outline.transform(step(copy)))))?
        }

        /// An outline as flat faces, in the xy plane and facing +z.
        fill(
            /// The outline.
            outline: Outline,
        ) -> Mesh {
            outline.fill()
        }
    })
}
