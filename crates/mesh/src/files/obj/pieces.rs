//! `tobj` looks every corner up in hash tables as large as the corner's group, and keeps the
//! group's faces until it ends. Groups of a fixed size keep both in the cache, so a file is read
//! in such pieces, which are joined here.

/// How many corners make a piece.
pub(super) const PIECE_CORNERS: usize = 1 << 14;

/// The mesh that `tobj` would make of one group. `corner_vertices` has the vertex of each corner
/// as the file numbers it, from 0 and below `vertex_count`.
pub(super) fn join(
    pieces: Vec<tobj::Model>,
    corner_vertices: &[u32],
    vertex_count: usize,
) -> tobj::Mesh {
    const UNSEEN: u32 = u32::MAX;
    let mut whole = tobj::Mesh::default();
    let mut renumbered = vec![UNSEEN; vertex_count];
    for tobj::Model { mesh: piece, .. } in pieces {
        let first_corner = whole.indices.len();
        // Pieces share vertices, for a smoothing group goes by them.
        for (&in_piece, &in_file) in piece.indices.iter().zip(&corner_vertices[first_corner..]) {
            let vertex = &mut renumbered[in_file as usize];
            if *vertex == UNSEEN {
                *vertex = (whole.positions.len() / 3) as u32;
                let start = 3 * in_piece as usize;
                whole.positions.extend_from_slice(&piece.positions[start..start + 3]);
                whole.vertex_color.extend_from_slice(&piece.vertex_color[start..start + 3]);
            }
            whole.indices.push(*vertex);
        }
        let (normals, uvs) = (whole.normals.len() / 3, whole.texcoords.len() / 2);
        append(&mut whole.normal_indices, first_corner, &piece.normal_indices, normals);
        append(&mut whole.texcoord_indices, first_corner, &piece.texcoord_indices, uvs);
        whole.normals.extend(piece.normals);
        whole.texcoords.extend(piece.texcoords);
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
