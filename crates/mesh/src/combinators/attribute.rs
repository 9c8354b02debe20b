//! Numbers of your own at each corner, for a shader or an exporter to read.

use crate::data::vertex_data::set_attribute;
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
