//! A baked mesh. What the journal needs to batch it always stays; the vertices may be let go after
//! upload, because the lazy mesh can make them again.

use std::any::Any;
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, Weak};

use glam::{Vec2, Vec3};

use crate::bake::assembly::Baked;
use crate::bake::deform::Extents;
use crate::custom::buffers::check_vertices;
use crate::data::bounds::Extent;
use crate::graph::lock;
use crate::{
    BakeProgress, Bounds, BoundsTree, Channels, Color, Id, Image, Mesh, MeshError, MorphTarget,
    Ray, Surface, TriangleHit, VertexData, picking,
};

/// What the indices of a [`VertexArray`] make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Elements {
    /// One pixel from each.
    Points = 1,
    /// A line one pixel wide from each two.
    Lines,
    /// A triangle from each three.
    Triangles,
}

/// The vertices of a mesh while they are [updated](VertexArray::update). A channel that the mesh
/// lacks is empty.
#[derive(Debug)]
#[non_exhaustive]
pub struct VerticesMut<'a> {
    /// Where they are.
    pub positions: &'a mut [Vec3],
    /// Their unit normals.
    pub normals: &'a mut [Vec3],
    /// Their colours.
    pub colors: &'a mut [Color],
    /// Their texture coordinates.
    pub uvs: &'a mut [Vec2],
    /// The vertex of each corner.
    pub indices: &'a [u32],
}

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
    lineage: Id,
    elements: Elements,
    extent: Extent,
    extents: Extents,
    targets: Arc<[MorphTarget]>,
    /// Made for the first ray.
    tree: OnceLock<BoundsTree>,
    vertex_count: usize,
    index_count: usize,
    parts: Vec<Part>,
    channels: Channels,
    data: Mutex<Option<Arc<VertexData>>>,
    /// What to bake again; `None` when the data is kept.
    mesh: Option<Mesh>,
}

impl Shared {
    fn new(
        Baked { data, parts, extent }: Baked,
        elements: Elements,
        targets: Arc<[MorphTarget]>,
    ) -> Self {
        let id = Id::next();
        Self {
            id,
            lineage: id,
            elements,
            extent,
            extents: Extents::new(&data, &targets),
            targets,
            tree: OnceLock::new(),
            vertex_count: data.positions.len(),
            index_count: data.indices.len(),
            parts,
            channels: data.channels(),
            data: Mutex::new(Some(Arc::new(data))),
            mesh: None,
        }
    }
}

impl VertexArray {
    /// The most morph targets in one mesh.
    pub const MAX_MORPH_TARGETS: usize = 1024;

    pub(super) fn new(baked: Baked, mesh: Option<Mesh>) -> Self {
        Self(Arc::new(Shared { mesh, ..Shared::new(baked, Elements::Triangles, Arc::default()) }))
    }

    /// Takes vertices as they are, for what a bake cannot give: lines, points and morph targets.
    pub fn from_vertices(
        mut data: VertexData,
        elements: Elements,
        targets: Vec<MorphTarget>,
    ) -> Result<Self, MeshError> {
        check_vertices(&mut data)?;
        let (count, indices) = (data.positions.len(), data.indices.len());
        let most = Self::MAX_MORPH_TARGETS as u64;
        crate::error::check_limit("morph targets", targets.len() as u64, most)?;
        let fits = |it: &MorphTarget| {
            it.positions.len() == count && [0, count].contains(&it.normals.len())
        };
        if !targets.iter().all(fits) {
            return Err(MeshError::Inconsistent(format!("a morph target lacks {count} vertices")));
        }
        if !indices.is_multiple_of(elements as usize) {
            return Err(MeshError::Inconsistent(format!("{indices} indices make no {elements:?}")));
        }
        data.end_normals.truncate(data.normals.len().min(data.end_positions.len()));
        if data.end_normals.is_empty() && !data.end_positions.is_empty() {
            data.end_normals.clone_from(&data.normals);
        }
        let whole = Part { indices: 0..indices as u32, surface: None, image: None };
        let parts = Vec::from_iter((indices > 0).then_some(whole));
        let baked = Baked { extent: Extent::of(&data), data, parts };
        Ok(Self(Arc::new(Shared::new(baked, elements, targets.into()))))
    }

    /// The same vertices, with their indices in other parts.
    pub(super) fn with_parts(&self, data: VertexData, parts: Vec<Part>) -> Self {
        let baked = Baked { data, parts, extent: self.0.extent };
        Self(Arc::new(Shared::new(baked, self.elements(), Arc::clone(&self.0.targets))))
    }

    /// Changes the vertices, and keeps the indices. Clones, and draws that are already logged, keep
    /// the old ones. If there are none, this copies nothing, and a backend writes the new vertices
    /// over the old.
    ///
    /// # Errors
    ///
    /// Those of [`data`](Self::data).
    pub fn update(&mut self, edit: impl FnOnce(VerticesMut<'_>)) -> Result<(), MeshError> {
        let shared = self.data()?;
        let (lineage, elements, parts) = (self.lineage(), self.elements(), self.0.parts.clone());
        let targets = Arc::clone(&self.0.targets);
        // Letting go of the old array first leaves its data to us alone.
        *self = Self::new(
            Baked { data: VertexData::default(), parts: Vec::new(), extent: Extent::default() },
            None,
        );
        let mut data = Arc::unwrap_or_clone(shared);
        let VertexData { positions, normals, colors, uvs, indices, .. } = &mut data;
        edit(VerticesMut { positions, normals, colors, uvs, indices });
        let baked = Baked { extent: Extent::of(&data), data, parts };
        self.0 = Arc::new(Shared { lineage, ..Shared::new(baked, elements, targets) });
        Ok(())
    }

    /// The nearest triangle that `ray` meets, from either side. The first call sorts the triangles
    /// into a tree, and later ones take time that is logarithmic in their number.
    ///
    /// # Errors
    ///
    /// Those of [`data`](Self::data).
    pub fn cast(&self, ray: Ray) -> Result<Option<TriangleHit>, MeshError> {
        if self.triangle_count() == 0 {
            return Ok(None);
        }
        let data = self.data()?;
        Ok(picking::cast(&data, self.0.tree.get_or_init(|| picking::tree_of_triangles(&data)), ray))
    }

    /// The identity that it keeps through [updates](Self::update), which leave its indices and the
    /// size of its vertices alone.
    pub fn lineage(&self) -> Id {
        self.0.lineage
    }

    /// What its indices make. A baked mesh has triangles.
    #[inline]
    pub fn elements(&self) -> Elements {
        self.0.elements
    }

    /// Its morph targets, whose weights a [`Deformation`](crate::Deformation) gives.
    #[inline]
    pub fn morph_targets(&self) -> &[MorphTarget] {
        &self.0.targets
    }

    #[inline]
    pub(super) fn extents(&self) -> &Extents {
        &self.0.extents
    }

    /// The number of indices.
    #[inline]
    pub fn index_count(&self) -> usize {
        self.0.index_count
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
        if self.elements() == Elements::Triangles { self.index_count() / 3 } else { 0 }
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
