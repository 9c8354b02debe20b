//! Vertex and index buffers. None ever changes, so they need no place in the order of the draws.

use bytemuck::cast_slice;
use daybook_base::Id;
use daybook_journal::DrawError;
use daybook_journal::ir::{Cache, PackedMesh, Topology, quad_indices};
use daybook_mesh::VertexArray;
use wgpu::{Buffer, BufferUsages};

use crate::gpu::{Counted, Gpu};
use crate::stream::grown;

const QUAD_INDEX_BYTES: u64 = 6 * size_of::<u32>() as u64;
const FEWEST_QUADS: u64 = 1024;

#[derive(Debug, Default)]
pub(crate) struct Meshes {
    copies: Cache<Id, MeshCopy>,
    quad_indices: Option<Counted<Buffer>>,
}

#[derive(Debug)]
struct MeshCopy {
    vertices: Counted<Buffer>,
    indices: Counted<Buffer>,
    /// Made when the mesh is first drawn as a wireframe.
    edge_indices: Option<Counted<Buffer>>,
}

impl Meshes {
    pub(crate) fn sweep(&mut self) {
        self.copies.sweep(|_, _| ());
    }

    /// An index buffer for at least `count` quads.
    pub(crate) fn quad_indices(&mut self, gpu: &mut Gpu, count: u32) -> Result<Buffer, DrawError> {
        let count = u64::from(count);
        let buffer = match &mut self.quad_indices {
            Some(buffer) if buffer.size() >= count * QUAD_INDEX_BYTES => buffer,
            outgrown => {
                let limit = gpu.limits.max_buffer_bytes / QUAD_INDEX_BYTES;
                let indices = quad_indices(grown(count.max(FEWEST_QUADS), limit) as u32);
                outgrown.insert(create_indices(gpu, &indices)?)
            }
        };
        Ok(buffer.clone())
    }

    /// The vertex buffer and the index buffer that draw `array` with this topology.
    pub(crate) fn buffers(
        &mut self,
        gpu: &mut Gpu,
        array: &VertexArray,
        topology: Topology,
    ) -> Result<(Buffer, Buffer), DrawError> {
        let mut fetched = false;
        let mut fetch = || {
            fetched = true;
            PackedMesh::new(array)
        };
        let copy = self.copies.get_or_create(array.id(), || {
            let mesh = fetch()?;
            let vertices =
                gpu.create_filled_buffer("daybook mesh", BufferUsages::VERTEX, &mesh.vertices())?;
            let indices = create_indices(gpu, mesh.indices())?;
            Ok::<_, DrawError>((array.into(), MeshCopy { vertices, indices, edge_indices: None }))
        })?;
        let indices = match (topology, &mut copy.edge_indices) {
            (Topology::Lines, Some(edges)) => edges,
            (Topology::Lines, none) => none.insert(create_indices(gpu, &fetch()?.edge_indices())?),
            _ => &copy.indices,
        };
        if fetched {
            array.release();
        }
        Ok((copy.vertices.clone(), Buffer::clone(indices)))
    }
}

fn create_indices(gpu: &mut Gpu, indices: &[u32]) -> Result<Counted<Buffer>, DrawError> {
    gpu.create_filled_buffer("daybook indices", BufferUsages::INDEX, cast_slice(indices))
}
