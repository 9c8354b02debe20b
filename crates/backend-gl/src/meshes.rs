//! Vertex arrays: one for each way that a mesh is read, and one that all streamed draws share.

use std::rc::Rc;

use daybook_base::Id;
use daybook_journal::DrawError;
use daybook_journal::ir::{
    self, AttributeFormat, Cache, PackedMesh, Pipeline, Topology, VertexLayout,
};
use daybook_mesh::VertexArray;
use glow::HasContext;

use crate::device::{Device, unknown};
use crate::objects::{self, Object};
use crate::settings::Setting;

pub(crate) struct Meshes {
    copies: Cache<Id, MeshCopy>,
    /// Has no attributes, only `quad_indices`.
    streamed: Object<objects::VertexArray>,
    quad_indices: Option<Object<objects::Buffer>>,
    quad_capacity: u32,
}

/// Each buffer is uploaded when a draw first needs it.
#[derive(Default)]
struct MeshCopy {
    arrays: Vec<(Reading, Object<objects::VertexArray>)>,
    vertices: Option<Object<objects::Buffer>>,
    triangles: Option<Object<objects::Buffer>>,
    edges: Option<Object<objects::Buffer>>,
}

#[derive(Clone, Copy, PartialEq)]
struct Reading {
    layout: VertexLayout,
    as_edges: bool,
}

impl Meshes {
    pub(crate) fn new(gl: &Rc<Device>) -> Result<Self, DrawError> {
        let streamed = Object::new(gl)?;
        Ok(Self { copies: Cache::default(), streamed, quad_indices: None, quad_capacity: 0 })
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

    /// Binds `mesh` as `pipeline` reads it.
    pub(crate) fn bind(
        &mut self,
        gl: &Rc<Device>,
        mesh: &VertexArray,
        pipeline: &Pipeline,
    ) -> Result<(), DrawError> {
        let create = || Ok::<_, DrawError>((mesh.into(), MeshCopy::default()));
        let copy = self.copies.get_or_create(mesh.id(), create)?;
        let as_edges = pipeline.topology == Topology::Lines;
        let reading = Reading { layout: pipeline.vertex_layout, as_edges };
        match copy.arrays.iter().find(|(known, _)| *known == reading) {
            Some((_, array)) => gl.set(Setting::VertexArray(Some(array.name()))),
            None => copy.bind_new_array(gl, mesh, reading)?,
        }
        Ok(())
    }

    pub(crate) fn sweep(&mut self) {
        self.copies.sweep(|_, _| {});
    }
}

impl MeshCopy {
    #[cold]
    fn bind_new_array(
        &mut self,
        gl: &Rc<Device>,
        mesh: &VertexArray,
        reading: Reading,
    ) -> Result<(), DrawError> {
        gl.check_vertex_count(mesh.vertex_count() as u64)?;
        let array = Object::<objects::VertexArray>::new(gl)?;
        gl.set(Setting::VertexArray(Some(array.name())));
        match &self.vertices {
            Some(buffer) => gl.set(Setting::Buffer(glow::ARRAY_BUFFER, Some(buffer.name()))),
            None => self.vertices = Some(upload_vertices(gl, &PackedMesh::new(mesh)?.vertices())?),
        }
        point_at_attributes(gl, &reading.layout)?;
        match if reading.as_edges { &self.edges } else { &self.triangles } {
            Some(buffer) => bind_indices(gl, buffer),
            None if reading.as_edges => {
                self.edges = Some(upload_indices(gl, &PackedMesh::new(mesh)?.edge_indices())?);
            }
            None => self.triangles = Some(upload_indices(gl, PackedMesh::new(mesh)?.indices())?),
        }
        mesh.release();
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
            AttributeFormat::Unorm8x4 => (4, glow::UNSIGNED_BYTE),
            AttributeFormat::Sint32 => (1, glow::INT),
            other => return Err(unknown(other)),
        };
        let (location, offset) = (attribute.location, attribute.offset_bytes as i32);
        // SAFETY: the context is current, and a vertex buffer is bound, so `offset` is no pointer.
        unsafe {
            gl.enable_vertex_attrib_array(location);
            if scalar == glow::INT {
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
    fill(gl, glow::ARRAY_BUFFER, vertices).map(|()| buffer)
}

/// Makes an index buffer and gives it to the bound vertex array.
fn upload_indices(gl: &Rc<Device>, indices: &[u32]) -> Result<Object<objects::Buffer>, DrawError> {
    let buffer = Object::<objects::Buffer>::new(gl)?;
    bind_indices(gl, &buffer);
    fill(gl, glow::ELEMENT_ARRAY_BUFFER, bytemuck::cast_slice(indices)).map(|()| buffer)
}

fn bind_indices(gl: &Device, buffer: &Object<objects::Buffer>) {
    // SAFETY: the context is current. The binding is state of a vertex array of our own.
    unsafe { gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(buffer.name())) };
}

fn fill(gl: &Device, target: u32, bytes: &[u8]) -> Result<(), DrawError> {
    // SAFETY: the context is current, and the length is the slice's own.
    unsafe { gl.buffer_data_u8_slice(target, bytes, glow::STATIC_DRAW) };
    gl.count_upload(bytes);
    gl.check()
}
