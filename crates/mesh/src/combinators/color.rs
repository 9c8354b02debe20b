//! Colours at the corners. Each of these replaces what was there.

use glam::Vec3;

use crate::error::Arguments;
use crate::graph::carried::Carried;
use crate::{Channels, Color, Face, Mesh};

fn with_color(channels: &mut Channels) {
    channels.color = true;
}

impl Mesh {
    /// Gives the whole mesh one colour.
    pub fn color(&self, color: Color) -> Self {
        self.carry(Carried { color: Some(color), ..Carried::default() })
    }

    /// Gives each face one colour.
    pub fn color_faces(&self, color: impl Fn(&Face) -> Color + Send + Sync + 'static) -> Self {
        self.edit(with_color, move |first, block| {
            block.vertices.colors = block.split_by_face(first, &color);
        })
    }

    /// Shows each normal as a colour: -1..1 on x, y and z becomes 0..1 of red, green and blue.
    pub fn color_from_normals(&self) -> Self {
        self.edit(with_color, |_, block| {
            if block.vertices.normals.is_empty() {
                block.set_flat_normals();
            }
            let data = &mut block.vertices;
            for (color, &normal) in data.colors.iter_mut().zip(&data.normals) {
                *color = Color::from_vec4((normal * 0.5 + 0.5).extend(1.0));
            }
        })
    }

    /// Blends from one colour to another between two points. Beyond them the colours stay.
    pub fn color_gradient(&self, from: (Vec3, Color), to: (Vec3, Color)) -> Self {
        let step = (to.0 - from.0) / from.0.distance_squared(to.0);
        let problem = "the two points must be finite and differ";
        let checked = Arguments("color_gradient").require(step.is_finite(), problem);
        let colored = self.edit(with_color, move |_, block| {
            let data = &mut block.vertices;
            for (color, &position) in data.colors.iter_mut().zip(&data.positions) {
                *color = from.1.lerp(to.1, (position - from.0).dot(step).clamp(0.0, 1.0));
            }
        });
        colored.provided(checked)
    }

    /// Changes each colour to `map(color)`. A mesh without colours starts from white.
    pub fn map_colors(&self, map: impl Fn(Color) -> Color + Send + Sync + 'static) -> Self {
        self.edit(with_color, move |_, block| {
            block.vertices.colors.iter_mut().for_each(|color| *color = map(*color));
        })
    }
}
