//! Vertex and index buffers. A new one is filled at once. An updated mesh takes over the buffers of
//! the one before it, and then its vertices are written in the order of the draws.

use std::sync::Arc;

use bytemuck::cast_slice;
use daybook_base::Id;
use daybook_journal::DrawError;
use daybook_journal::ir::{Cache, PackedMesh, Topology, quad_indices};
use daybook_mesh::VertexArray;
use rustc_hash::FxHashMap;
use wgpu::{Buffer, BufferUsages};

use crate::gpu::{Counted, Gpu};
use crate::receipt::Writes;
use crate::staging::Transfer;
use crate::stream::grown;

const QUAD_INDEX_BYTES: u64 = 6 * size_of::<u32>() as u64;
const FEWEST_QUADS: u64 = 1024;

#[derive(Debug, Default)]
pub(crate) struct Meshes {
    copies: Cache<Id, MeshCopy>,
    /// By lineage, the copies of meshes that went before this flush.
    spares: FxHashMap<Id, MeshCopy>,
    quad_indices: Option<Counted<Buffer>>,
}

#[derive(Debug)]
struct MeshCopy {
    lineage: Id,
    vertices: Arc<Counted<Buffer>>,
    writes: Writes,
    /// Of triangles and of edges. Each is made when a draw first needs it.
    indices: [Option<Counted<Buffer>>; 2],
}

impl Meshes {
    pub(crate) fn sweep(&mut self) {
        self.copies.sweep(|_, copy| _ = self.spares.insert(copy.lineage, copy));
    }

    pub(crate) fn drop_spares(&mut self) {
        self.spares.clear();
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

    pub(crate) fn upload(
        &mut self,
        transfer: &mut Transfer,
        mesh: &PackedMesh,
    ) -> Result<(), DrawError> {
        let array = mesh.array();
        if self.copies.get(&array.id()).is_none_or(|copy| copy.writes.have_gap()) {
            let copy = match self
                .spares
                .remove(&array.lineage())
                .filter(|it| Arc::strong_count(&it.vertices) == 1)
            {
                Some(spare) => spare.rewritten(transfer, mesh)?,
                None => MeshCopy::new(transfer.gpu, mesh)?,
            };
            self.copies.insert(array.id(), array.into(), copy);
        }
        let copy = self.copies.get_mut(&array.id()).expect("it was found or inserted above");
        let indices = &mut copy.indices[usize::from(mesh.topology() == Topology::Lines)];
        if indices.is_none() {
            *indices = Some(create_indices(transfer.gpu, &mesh.indices())?);
        }
        Ok(())
    }

    /// The vertex buffer and the index buffer that draw `mesh` with this topology.
    pub(crate) fn buffers(
        &self,
        mesh: &VertexArray,
        topology: Topology,
    ) -> Option<(&Arc<Counted<Buffer>>, &Buffer)> {
        let copy = self.copies.get(&mesh.id()).filter(|copy| !copy.writes.have_gap())?;
        Some((&copy.vertices, copy.indices[usize::from(topology == Topology::Lines)].as_ref()?))
    }
}

impl MeshCopy {
    fn new(gpu: &mut Gpu, mesh: &PackedMesh) -> Result<Self, DrawError> {
        let vertices = Arc::new(gpu.create_filled_buffer(
            "daybook mesh",
            BufferUsages::VERTEX,
            &mesh.vertices(),
        )?);
        Ok(Self {
            lineage: mesh.array().lineage(),
            vertices,
            writes: Writes::default(),
            indices: [None, None],
        })
    }

    fn rewritten(self, transfer: &mut Transfer, mesh: &PackedMesh) -> Result<Self, DrawError> {
        transfer.write_buffer(&self.vertices, &mesh.vertices())?;
        let mut writes = Writes::default();
        writes.add(&transfer.receipt);
        Ok(Self { writes, ..self })
    }
}

fn create_indices(gpu: &mut Gpu, indices: &[u32]) -> Result<Counted<Buffer>, DrawError> {
    gpu.create_filled_buffer("daybook indices", BufferUsages::INDEX, cast_slice(indices))
}
