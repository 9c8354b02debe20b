//! `tobj` looks every corner up in hash tables as large as the corner's group, and keeps the
//! group's faces until it ends. Groups of a fixed size keep both in the cache, so a file is read
//! in such pieces, which are joined here.

use crate::data::vertex_data::renumber;

/// How many corners make a piece.
pub(super) const PIECE_CORNERS: usize = 1 << 14;

/// The mesh that `tobj` would make of one group. `corner_vertices` has the vertex of each corner
/// as the file numbers it.
pub(super) fn join(pieces: Vec<tobj::Model>, mut corner_vertices: Vec<u32>) -> tobj::Mesh {
    // Pieces share vertices, for a smoothing group goes by them.
    renumber(&mut corner_vertices);
    let mut whole = tobj::Mesh { indices: corner_vertices, ..Default::default() };
    let mut first_corner = 0;
    for tobj::Model { mesh: piece, .. } in pieces {
        for (&in_piece, &vertex) in piece.indices.iter().zip(&whole.indices[first_corner..]) {
            let is_first_use = vertex as usize == whole.positions.len() / 3;
            if is_first_use {
                let start = 3 * in_piece as usize;
                whole.positions.extend_from_slice(&piece.positions[start..start + 3]);
                whole.vertex_color.extend_from_slice(&piece.vertex_color[start..start + 3]);
            }
        }
        let (normals, uvs) = (whole.normals.len() / 3, whole.texcoords.len() / 2);
        append(&mut whole.normal_indices, first_corner, &piece.normal_indices, normals);
        append(&mut whole.texcoord_indices, first_corner, &piece.texcoord_indices, uvs);
        whole.normals.extend(piece.normals);
        whole.texcoords.extend(piece.texcoords);
        first_corner += piece.indices.len();
    }
    whole
}

/// A piece has no indices into a list that the file begins only later, so there may be a gap.
fn append(indices: &mut Vec<u32>, first_corner: usize, more: &[u32], offset: usize) {
    if !more.is_empty() {
        indices.resize(first_corner, 0);
        indices.extend(more.iter().map(|index| index + offset as u32));
    }
}
