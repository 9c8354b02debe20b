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
    /// Of triangles and of edges. Each is made when a draw first needs it.
    indices: [Option<Counted<Buffer>>; 2],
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

    pub(crate) fn has(&self, mesh: &VertexArray, topology: Topology) -> bool {
        self.buffers(mesh, topology).is_some()
    }

    pub(crate) fn upload(&mut self, gpu: &mut Gpu, mesh: &PackedMesh) -> Result<(), DrawError> {
        let copy = self.copies.get_or_create(mesh.array().id(), || {
            let vertices =
                gpu.create_filled_buffer("daybook mesh", BufferUsages::VERTEX, &mesh.vertices())?;
            Ok::<_, DrawError>((mesh.array().into(), MeshCopy { vertices, indices: [None, None] }))
        })?;
        let indices = &mut copy.indices[usize::from(mesh.topology() == Topology::Lines)];
        if indices.is_none() {
            *indices = Some(create_indices(gpu, &mesh.indices())?);
        }
        Ok(())
    }

    /// The vertex buffer and the index buffer that draw `mesh` with this topology.
    pub(crate) fn buffers(
        &self,
        mesh: &VertexArray,
        topology: Topology,
    ) -> Option<(&Buffer, &Buffer)> {
        let copy = self.copies.get(&mesh.id())?;
        Some((&copy.vertices, copy.indices[usize::from(topology == Topology::Lines)].as_ref()?))
    }
}

fn create_indices(gpu: &mut Gpu, indices: &[u32]) -> Result<Counted<Buffer>, DrawError> {
    gpu.create_filled_buffer("daybook indices", BufferUsages::INDEX, cast_slice(indices))
}
