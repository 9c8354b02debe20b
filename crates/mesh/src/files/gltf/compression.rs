//! meshopt packs buffer views, and Draco whole primitives. Their libraries decode them; this checks
//! what those take on trust.

use bytemuck::cast_slice_mut;
use draco_core::decode_limits::DecodeLimits;
use draco_core::{DecoderBuffer, MeshDecoder};
use optimesh::{indexcodec, vertexcodec, vertexfilter};

use super::schema::Meshopt;
use crate::files::error::{Result, malformed};

/// meshopt needs a byte for at most about a thousand, so a view that claims more is damaged.
const MAX_MESHOPT_RATIO: u64 = 2048;

pub(super) fn decode_view(view: &Meshopt, packed: &[u8]) -> Option<Vec<u8>> {
    let (count, stride) = (usize::try_from(view.count).ok()?, view.byte_stride);
    let length = count.checked_mul(stride)?;
    if length as u64 > MAX_MESHOPT_RATIO * packed.len() as u64 {
        return None;
    }
    if view.mode == "ATTRIBUTES" {
        return decode_attributes(view, count, packed);
    }
    let mut indices = [2, 4].contains(&stride).then(|| vec![0u32; count])?;
    match view.mode.as_str() {
        "TRIANGLES" if count.is_multiple_of(3) => {
            indexcodec::decode_index_buffer(&mut indices, packed).ok()?;
        }
        "INDICES" => indexcodec::decode_index_sequence(&mut indices, packed).ok()?,
        _ => return None,
    }
    Some(indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect())
}

fn decode_attributes(view: &Meshopt, count: usize, packed: &[u8]) -> Option<Vec<u8>> {
    let stride =
        Some(view.byte_stride).filter(|it| (4..=256).contains(it) && it.is_multiple_of(4))?;
    let mut words = vec![0u32; count * stride / 4];
    vertexcodec::decode_vertex_buffer(cast_slice_mut(&mut words), count, stride, packed).ok()?;
    match (view.filter.as_deref().unwrap_or("NONE"), stride) {
        ("NONE", _) => {}
        ("OCTAHEDRAL", 4) => vertexfilter::decode_filter_oct8(cast_slice_mut(&mut words)),
        ("OCTAHEDRAL", 8) => vertexfilter::decode_filter_oct16(cast_slice_mut(&mut words)),
        ("QUATERNION", 8) => vertexfilter::decode_filter_quat(cast_slice_mut(&mut words)),
        ("EXPONENTIAL", _) => vertexfilter::decode_filter_exp(&mut words),
        ("COLOR", 4) => vertexfilter::decode_filter_color8(cast_slice_mut(&mut words)),
        ("COLOR", 8) => vertexfilter::decode_filter_color16(cast_slice_mut(&mut words)),
        _ => return None,
    }
    Some(bytemuck::cast_slice(&words).to_vec())
}

/// A Draco mesh of at most this many triangles.
pub(super) fn decode_draco(packed: &[u8], triangles: u64) -> Result<draco_core::Mesh> {
    let limits = DecodeLimits::default().with_max_faces(triangles);
    let limits = limits.with_max_decoded_bytes(1024 * (triangles + 1));
    let (mut buffer, mut mesh) =
        (DecoderBuffer::new(packed).with_limits(limits), draco_core::Mesh::new());
    let decoded = MeshDecoder::new().decode(&mut buffer, &mut mesh);
    decoded.map_err(|cause| malformed(format!("the Draco data cannot be read: {cause}")))?;
    if mesh.num_points() as u64 > 3 * triangles {
        return Err(malformed("the Draco data has more vertices than its triangles can use"));
    }
    Ok(mesh)
}
