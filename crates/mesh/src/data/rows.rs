//! The channels that can be mixed, as one row of numbers for each vertex, for code that treats them
//! all alike. Morphs, skins, tangents and integer attributes have no place in a row.

use glam::{Vec2, Vec3, Vec4};

use crate::{Channels, Color, VertexData};

/// Which channels a row holds. It starts with the position, and then has the normal.
#[derive(Clone)]
pub(crate) struct RowLayout(pub Channels);

impl RowLayout {
    pub(crate) fn of(all: &Channels) -> Self {
        let &Channels { color, uv, uv_layer, second_uv, .. } = all;
        let float_attributes = all.float_attributes.clone();
        Self(Channels {
            normal: true,
            color,
            uv,
            uv_layer,
            second_uv,
            float_attributes,
            ..Channels::default()
        })
    }

    pub(crate) fn width(&self) -> usize {
        let Channels { color, uv, uv_layer, second_uv, .. } = self.0;
        let counted = [(uv, 2), (second_uv, 2), (color, 4), (uv_layer, 1)]
            .map(|(has, width)| usize::from(has) * width);
        6 + counted.iter().sum::<usize>() + self.0.float_attributes.len()
    }

    /// `data` has exactly these channels.
    pub(crate) fn pack<T: From<f32>>(
        &self,
        data: &VertexData,
        vertices: impl ExactSizeIterator<Item = usize>,
    ) -> Vec<T> {
        let mut rows = Vec::with_capacity(vertices.len() * self.width());
        for vertex in vertices {
            let mut push =
                |numbers: &[f32]| rows.extend(numbers.iter().map(|&number| T::from(number)));
            push(data.positions[vertex].as_ref());
            push(data.normals[vertex].as_ref());
            data.uvs.get(vertex).inspect(|uv| push(uv.as_ref()));
            data.second_uvs.get(vertex).inspect(|uv| push(uv.as_ref()));
            data.colors.get(vertex).inspect(|color| push(color.to_vec4().as_ref()));
            data.uv_layers.get(vertex).inspect(|&&layer| push(&[layer]));
            data.float_attributes.iter().for_each(|(_, values)| push(&[values[vertex]]));
        }
        rows
    }

    pub(crate) fn unpack(&self, rows: &[f32]) -> VertexData {
        let (has, width, mut next) = (&self.0, self.width(), 0);
        let mut column = |is_there: bool, numbers: usize| {
            let (start, rows) = (next, if is_there { rows } else { &[] });
            next += usize::from(is_there) * numbers;
            rows.chunks_exact(width).map(move |row| &row[start..])
        };
        VertexData {
            positions: column(true, 3).map(Vec3::from_slice).collect(),
            normals: column(true, 3).map(|it| Vec3::from_slice(it).normalize_or(Vec3::Z)).collect(),
            uvs: column(has.uv, 2).map(Vec2::from_slice).collect(),
            second_uvs: column(has.second_uv, 2).map(Vec2::from_slice).collect(),
            colors: column(has.color, 4).map(|it| Color::from_vec4(Vec4::from_slice(it))).collect(),
            uv_layers: column(has.uv_layer, 1).map(|it| it[0]).collect(),
            float_attributes: has
                .float_attributes
                .iter()
                .map(|&id| (id, column(true, 1).map(|it| it[0]).collect()))
                .collect(),
            ..VertexData::default()
        }
    }
}
