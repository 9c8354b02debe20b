//! Translucent things are drawn from far to near, a part at a time. Two panes of one kind of glass
//! are one part after a bake, so this takes them apart again.

use rustc_hash::FxHashMap;

use crate::data::sets::Sets;
use crate::data::weld::weld_places;
use crate::{MeshError, Part, VertexArray, VertexData};

impl VertexArray {
    /// The same mesh, in which each part that `is_wanted` has become one part for each body in it,
    /// up to `most`. Triangles that meet at a corner are one body. Beyond `most`, bodies share
    /// parts.
    pub fn separated(
        &self,
        most: usize,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Result<Self, MeshError> {
        if self.triangle_count() < 2 || !(0..self.parts().len()).any(&is_wanted) {
            return Ok(self.clone());
        }
        let data = self.data()?;
        let (mut indices, mut parts) = (Vec::with_capacity(data.indices.len()), Vec::new());
        for (index, part) in self.parts().iter().enumerate() {
            let own = &data.indices[part.indices.start as usize..part.indices.end as usize];
            let groups =
                if is_wanted(index) { bodies(&data, own, most) } else { vec![own.to_vec()] };
            for group in groups {
                let start = indices.len() as u32;
                indices.extend(group);
                parts.push(Part { indices: start..indices.len() as u32, ..part.clone() });
            }
        }
        if parts.len() == self.parts().len() {
            return Ok(self.clone());
        }
        Ok(self.with_parts(VertexData { indices, ..VertexData::clone(&data) }, parts))
    }
}

/// The indices of each group of bodies, in order of first appearance.
fn bodies(data: &VertexData, indices: &[u32], most: usize) -> Vec<Vec<u32>> {
    let corners: Vec<_> = indices.iter().map(|&vertex| data.positions[vertex as usize]).collect();
    let mut sets = Sets::new(corners.len());
    for (corner, place) in (0..).zip(weld_places(&corners)) {
        sets.unite(corner, place);
        sets.unite(corner, corner - corner % 3);
    }
    let mut numbers = FxHashMap::default();
    let mut number_of = |corner: u32| {
        let next = numbers.len();
        *numbers.entry(sets.root(corner)).or_insert(next)
    };
    let body_of: Vec<usize> = (0..indices.len() as u32).step_by(3).map(&mut number_of).collect();
    let mut groups = vec![Vec::new(); numbers.len().min(most.max(1))];
    for (triangle, body) in indices.chunks(3).zip(body_of) {
        let group = body * groups.len() / numbers.len();
        groups[group].extend_from_slice(triangle);
    }
    groups
}
