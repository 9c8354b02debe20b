//! Vertex arrays: one for each way that a mesh is read, and one that all streamed draws share.

use std::rc::Rc;

use daybook_base::Id;
use daybook_journal::DrawError;
use daybook_journal::ir::{
    self, AttributeFormat, Cache, PackedMesh, Pipeline, Topology, VertexLayout,
};
use daybook_mesh::VertexArray;
use glow::HasContext;
use rustc_hash::FxHashMap;

use crate::device::{Device, unknown};
use crate::objects::{self, Object};
use crate::settings::Setting;

pub(crate) struct Meshes {
    copies: Cache<Id, MeshCopy>,
    /// By lineage, the copies of meshes that went before this flush, for their updates to take
    /// over.
    spares: FxHashMap<Id, MeshCopy>,
    /// Has no attributes, only `quad_indices`.
    streamed: Object<objects::VertexArray>,
    quad_indices: Option<Object<objects::Buffer>>,
    quad_capacity: u32,
}

struct MeshCopy {
    lineage: Id,
    arrays: Vec<(Reading, Object<objects::VertexArray>)>,
    vertices: Object<objects::Buffer>,
    /// Of triangles and of edges. Each is uploaded when a draw first needs it.
    indices: [Option<Object<objects::Buffer>>; 2],
}

#[derive(Clone, Copy, PartialEq)]
struct Reading {
    layout: VertexLayout,
    as_edges: bool,
}

impl Meshes {
    pub(crate) fn new(gl: &Rc<Device>) -> Result<Self, DrawError> {
        let streamed = Object::new(gl)?;
        Ok(Self {
            copies: Cache::default(),
            spares: FxHashMap::default(),
            streamed,
            quad_indices: None,
            quad_capacity: 0,
        })
    }

    /// Makes sure that there are indices for this many quads.
    pub(crate) fn reserve_quads(&mut self, gl: &Rc<Device>, count: u32) -> Result<(), DrawError> {
        gl.check_vertex_count(u64::from(count) * 4)?;
        if count > self.quad_capacity {
            let capacity = count + count / 2;
            // A failed upload leaves the vertex array without indices.
            self.quad_capacity = 0;
            self.bind_streamed(gl);
            self.quad_indices = Some(upload_indices(gl, &ir::quad_indices(capacity))?);
            self.quad_capacity = capacity;
        }
        Ok(())
    }

    pub(crate) fn bind_streamed(&self, gl: &Device) {
        gl.set(Setting::VertexArray(Some(self.streamed.name())));
    }

    pub(crate) fn has(&self, mesh: &VertexArray, topology: Topology) -> bool {
        let as_edges = usize::from(topology == Topology::Lines);
        self.copies.get(&mesh.id()).is_some_and(|copy| copy.indices[as_edges].is_some())
    }

    pub(crate) fn upload(&mut self, gl: &Rc<Device>, mesh: &PackedMesh) -> Result<(), DrawError> {
        let array = mesh.array();
        if let Some(spare) = self.spares.remove(&array.lineage()) {
            gl.set(Setting::Buffer(glow::ARRAY_BUFFER, Some(spare.vertices.name())));
            fill(gl, glow::ARRAY_BUFFER, &mesh.vertices(), glow::DYNAMIC_DRAW);
            self.copies.insert(array.id(), array.into(), spare);
        }
        if self.has(array, mesh.topology()) {
            return Ok(());
        }
        gl.check_vertex_count(array.vertex_count() as u64)?;
        // An index buffer is filled through a vertex array, and this one is soon dropped.
        let scratch = Object::<objects::VertexArray>::new(gl)?;
        gl.set(Setting::VertexArray(Some(scratch.name())));
        let copy = self.copies.get_or_create(array.id(), || {
            let vertices = upload_vertices(gl, &mesh.vertices())?;
            Ok::<_, DrawError>((
                array.into(),
                MeshCopy {
                    lineage: array.lineage(),
                    arrays: Vec::new(),
                    vertices,
                    indices: [None, None],
                },
            ))
        })?;
        copy.indices[usize::from(mesh.topology() == Topology::Lines)] =
            Some(upload_indices(gl, &mesh.indices())?);
        Ok(())
    }

    /// Binds `mesh` as `pipeline` reads it.
    pub(crate) fn bind(
        &mut self,
        gl: &Rc<Device>,
        mesh: &VertexArray,
        pipeline: &Pipeline,
    ) -> Result<(), DrawError> {
        // A mesh is missing only if its upload failed, which has been noted.
        let copy = self.copies.get_mut(&mesh.id()).ok_or(DrawError::ContentsLost)?;
        let as_edges = pipeline.topology == Topology::Lines;
        let reading = Reading { layout: pipeline.vertex_layout, as_edges };
        match copy.arrays.iter().find(|(known, _)| *known == reading) {
            Some((_, array)) => gl.set(Setting::VertexArray(Some(array.name()))),
            None => copy.bind_new_array(gl, reading)?,
        }
        Ok(())
    }

    pub(crate) fn sweep(&mut self) {
        self.copies.sweep(|_, copy| _ = self.spares.insert(copy.lineage, copy));
    }

    pub(crate) fn drop_spares(&mut self) {
        self.spares.clear();
    }
}

impl MeshCopy {
    #[cold]
    fn bind_new_array(&mut self, gl: &Rc<Device>, reading: Reading) -> Result<(), DrawError> {
        let indices =
            self.indices[usize::from(reading.as_edges)].as_ref().ok_or(DrawError::ContentsLost)?;
        let array = Object::<objects::VertexArray>::new(gl)?;
        gl.set(Setting::VertexArray(Some(array.name())));
        gl.set(Setting::Buffer(glow::ARRAY_BUFFER, Some(self.vertices.name())));
        point_at_attributes(gl, &reading.layout)?;
        bind_indices(gl, indices);
        self.arrays.push((reading, array));
        Ok(())
    }
}

fn point_at_attributes(gl: &Device, layout: &VertexLayout) -> Result<(), DrawError> {
    let stride = layout.stride_bytes() as i32;
    for attribute in layout.attributes() {
        let (size, scalar) = match attribute.format {
            AttributeFormat::Float32 => (1, glow::FLOAT),
            AttributeFormat::Float32x2 => (2, glow::FLOAT),
            AttributeFormat::Float32x3 => (3, glow::FLOAT),
            AttributeFormat::Float32x4 => (4, glow::FLOAT),
            AttributeFormat::Uint16x4 => (4, glow::UNSIGNED_SHORT),
            AttributeFormat::Unorm8x4 => (4, glow::UNSIGNED_BYTE),
            AttributeFormat::Sint32 => (1, glow::INT),
            other => return Err(unknown(other)),
        };
        let (location, offset) = (attribute.location, attribute.offset_bytes as i32);
        // SAFETY: the context is current, and a vertex buffer is bound, so `offset` is no pointer.
        unsafe {
            gl.enable_vertex_attrib_array(location);
            if matches!(scalar, glow::INT | glow::UNSIGNED_SHORT) {
                gl.vertex_attrib_pointer_i32(location, size, scalar, stride, offset);
            } else {
                let normalized = scalar == glow::UNSIGNED_BYTE;
                gl.vertex_attrib_pointer_f32(location, size, scalar, normalized, stride, offset);
            }
        }
    }
    Ok(())
}

/// Makes a vertex buffer and leaves it bound.
fn upload_vertices(gl: &Rc<Device>, vertices: &[u8]) -> Result<Object<objects::Buffer>, DrawError> {
    let buffer = Object::<objects::Buffer>::new(gl)?;
    gl.set(Setting::Buffer(glow::ARRAY_BUFFER, Some(buffer.name())));
    fill(gl, glow::ARRAY_BUFFER, vertices, glow::STATIC_DRAW);
    gl.check().map(|()| buffer)
}

/// Makes an index buffer and gives it to the bound vertex array.
fn upload_indices(gl: &Rc<Device>, indices: &[u32]) -> Result<Object<objects::Buffer>, DrawError> {
    let buffer = Object::<objects::Buffer>::new(gl)?;
    bind_indices(gl, &buffer);
    fill(gl, glow::ELEMENT_ARRAY_BUFFER, bytemuck::cast_slice(indices), glow::STATIC_DRAW);
    gl.check().map(|()| buffer)
}

fn bind_indices(gl: &Device, buffer: &Object<objects::Buffer>) {
    // SAFETY: the context is current. The binding is state of a vertex array of our own.
    unsafe { gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(buffer.name())) };
}

fn fill(gl: &Device, target: u32, bytes: &[u8], usage: u32) {
    // SAFETY: the context is current, and the length is the slice's own.
    unsafe { gl.buffer_data_u8_slice(target, bytes, usage) };
    gl.count_upload(bytes);
}
