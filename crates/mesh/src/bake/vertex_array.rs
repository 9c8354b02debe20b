//! A baked mesh. What the journal needs to batch it always stays; the vertices may be let go after
//! upload, because the lazy mesh can make them again.

use std::any::Any;
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, Mutex, Weak};

use crate::bake::assembly::Baked;
use crate::data::bounds::Extent;
use crate::graph::lock;
use crate::{BakeProgress, Bounds, Channels, Id, Image, Mesh, MeshError, Surface, VertexData};

/// A run of triangles that share a surface.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// The run, within [`VertexData::indices`].
    pub indices: Range<u32>,
    /// Its surface; `None` leaves everything to the material it is drawn with.
    pub surface: Option<Surface>,
    /// The surface's texture.
    pub image: Option<Image>,
}

/// Indexed triangles, ready to draw: the result of [`Mesh::bake`]. Cheap to clone.
#[derive(Clone)]
#[doc(alias = "VA")]
pub struct VertexArray(Arc<Shared>);

struct Shared {
    id: Id,
    extent: Extent,
    vertex_count: usize,
    triangle_count: usize,
    parts: Vec<Part>,
    channels: Channels,
    data: Mutex<Option<Arc<VertexData>>>,
    /// What to bake again; `None` when the data is kept.
    mesh: Option<Mesh>,
}

impl VertexArray {
    pub(super) fn new(Baked { data, parts, extent }: Baked, mesh: Option<Mesh>) -> Self {
        Self(Arc::new(Shared {
            id: Id::next(),
            extent,
            vertex_count: data.positions.len(),
            triangle_count: data.indices.len() / 3,
            parts,
            channels: data.channels(),
            data: Mutex::new(Some(Arc::new(data))),
            mesh,
        }))
    }

    /// The identity that clones share.
    #[inline]
    pub fn id(&self) -> Id {
        self.0.id
    }

    /// The box around the finite positions, at both ends of a morph; `None` if there are none.
    #[inline]
    pub fn bounds(&self) -> Option<Bounds> {
        self.0.extent.bounds
    }

    /// Whether every position is finite.
    #[inline]
    pub fn is_finite(&self) -> bool {
        !self.0.extent.any_not_finite
    }

    /// The number of vertices.
    #[inline]
    pub fn vertex_count(&self) -> usize {
        self.0.vertex_count
    }

    /// The number of triangles.
    #[inline]
    pub fn triangle_count(&self) -> usize {
        self.0.triangle_count
    }

    /// One run of triangles for each distinct surface, in order of first appearance.
    #[inline]
    pub fn parts(&self) -> &[Part] {
        &self.0.parts
    }

    /// The channels stored.
    #[inline]
    pub fn channels(&self) -> &Channels {
        &self.0.channels
    }

    /// The vertices and indices, baked again if they were [released](Self::release).
    ///
    /// # Errors
    ///
    /// Only after a release: memory has run out, or the mesh now answers differently.
    pub fn data(&self) -> Result<Arc<VertexData>, MeshError> {
        if let Some(data) = &*lock(&self.0.data) {
            return Ok(Arc::clone(data));
        }
        let mesh = self.0.mesh.as_ref().expect("data is released only when its mesh is kept");
        let baked = mesh.bake_faces(0..mesh.summary().topology.faces, &BakeProgress::default())?;
        if baked.data.positions.len() != self.vertex_count() || baked.parts != self.0.parts {
            let problem = "the mesh answered differently when it was baked again";
            return Err(MeshError::Inconsistent(problem.into()));
        }
        Ok(Arc::clone(lock(&self.0.data).get_or_insert(Arc::new(baked.data))))
    }

    /// Drops the CPU copy, unless it was baked to be kept. A backend calls this after uploading.
    pub fn release(&self) {
        if self.0.mesh.is_some() {
            lock(&self.0.data).take();
        }
    }

    /// A reference that dies with the last clone, which tells a backend when to free its copy.
    pub fn liveness(&self) -> Weak<dyn Any + Send + Sync> {
        Arc::<Shared>::downgrade(&self.0)
    }
}

impl fmt::Debug for VertexArray {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "VertexArray({} vertices, {} triangles)",
            self.vertex_count(),
            self.triangle_count()
        )
    }
}
