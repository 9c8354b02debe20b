//! Numbers of your own at each corner, for a shader or an exporter to read.

use glam::Vec2;

use crate::data::vertex_data::{set_attribute, strongest_joints};
use crate::{Corner, Mesh};

impl Mesh {
    /// Sets the float attribute `id` of each corner to `value(corner)`.
    pub fn float_attribute(
        &self,
        id: u32,
        value: impl Fn(&Corner) -> f32 + Send + Sync + 'static,
    ) -> Self {
        self.edit(
            move |channels| channels.float_attributes.push(id),
            move |first, block| {
                let values = block.split(&block.per_corner(first, &value));
                set_attribute(&mut block.vertices.float_attributes, id, values);
            },
        )
    }

    /// Sets the integer attribute `id` of each corner to `value(corner)`.
    pub fn int_attribute(
        &self,
        id: u32,
        value: impl Fn(&Corner) -> i32 + Send + Sync + 'static,
    ) -> Self {
        self.edit(
            move |channels| channels.int_attributes.push(id),
            move |first, block| {
                let values = block.split(&block.per_corner(first, &value));
                set_attribute(&mut block.vertices.int_attributes, id, values);
            },
        )
    }

    /// Sets the second texture coordinates of each corner to `uv(corner)`.
    pub fn second_uvs(&self, uv: impl Fn(&Corner) -> Vec2 + Send + Sync + 'static) -> Self {
        self.edit(
            |channels| channels.second_uv = true,
            move |first, block| {
                block.vertices.second_uvs = block.split(&block.per_corner(first, &uv));
            },
        )
    }

    /// Has each corner follow the joints that `joints(corner)` lists, each with its weight. The
    /// four strongest count, in proportion.
    pub fn skin<const N: usize>(
        &self,
        joints: impl Fn(&Corner) -> [(u16, f32); N] + Send + Sync + 'static,
    ) -> Self {
        self.edit(
            |channels| channels.joints = true,
            move |first, block| {
                let all = block.split(&block.per_corner(first, |at| strongest_joints(joints(at))));
                (block.vertices.joints, block.vertices.weights) = all.into_iter().unzip();
            },
        )
    }

    /// Sets the third texture coordinate of each corner, an array layer, to `layer(corner)`.
    pub fn uv_layer(&self, layer: impl Fn(&Corner) -> f32 + Send + Sync + 'static) -> Self {
        self.edit(
            |channels| channels.uv_layer = true,
            move |first, block| {
                block.vertices.uv_layers = block.split(&block.per_corner(first, &layer));
            },
        )
    }
}
