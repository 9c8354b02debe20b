//! Frame nodes that draw another as a layer.

use std::time::Duration;

use daybook::frame::Timeline;
use daybook::glam::Vec2;
use daybook::{BlendMode, Color, ColorMatrix, Effects, MaskMode};

use crate::blueprint::{Plan, Role};
use crate::registry::choices;
use crate::{Blueprint, Kind, kinds};

choices!(BlendMode);
choices!(MaskMode: "alpha" => MaskMode::Alpha, "luminance" => MaskMode::Luminance);

pub(super) fn kinds() -> Vec<Kind> {
    Vec::from(kinds! {
        /// Draws a node as one picture, and changes that. Lengths are in local units, so around
        /// meshes, put their `camera` inside this node.
        effects(
            /// The node.
            node: Blueprint,
            /// How much of it shows, from 0 to 1.
            #[range(0.0..=1.0)]
            opacity: f32 = 1,
            /// How long it takes to reach that from nothing.
            fade_in: Duration = 0,
            /// How its colours mix with those behind it.
            blend: BlendMode = "normal",
            /// The standard deviation of a blur.
            blur: f32 = 0,
            /// The same, of a blur of what is behind it within the clip.
            backdrop_blur: f32 = 0,
            /// The colour of its shadow, if it has one.
            shadow: Option<Color>,
            /// How far the shadow is moved.
            shadow_offset: Vec2 = [0, 4],
            /// The standard deviation of the shadow's blur.
            shadow_blur: f32 = 4,
            /// 0 is grey, and more than 1 is more vivid.
            saturation: f32 = 1,
            /// A row each for red, green, blue and alpha: the weights of those four, and a
            /// constant.
            color_matrix: Option<[[f32; 5]; 4]>,
        ) -> Blueprint {
            let saturated = (saturation != 1.0).then(|| ColorMatrix::saturation(saturation));
            let matrices = saturated.into_iter().chain(color_matrix.map(ColorMatrix::new));
            let effects = Effects::new()
                .with_blend_mode(blend)
                .with_blur(blur)
                .with_backdrop_blur(backdrop_blur)
                .with_shadow(shadow_offset, shadow_blur, shadow.unwrap_or(Color::TRANSPARENT))
                .with_color_matrix(matrices.fold(ColorMatrix::IDENTITY, ColorMatrix::then));
            node.wrap(move |node| {
                let (effects, fade) = (effects.clone(), Timeline::new(fade_in));
                node.effects_with(move |env| effects.clone().with_opacity(opacity * fade.play(env)))
            })
        }

        /// Shows of one node only what another covers.
        mask(
            /// The node that shows.
            node: Blueprint,
            /// The node that says where.
            mask: Blueprint,
            /// What of that counts.
            mode: MaskMode = "alpha",
        ) -> Blueprint {
            let make = move |mut nodes: Vec<daybook::frame::Node>| {
                let mask = nodes.remove(1);
                nodes.remove(0).masked(mask, mode)
            };
            Plan::of(vec![node, mask], make).in_role(Role::First).into()
        }
    })
}
