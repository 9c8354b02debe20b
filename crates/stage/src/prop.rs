//! A baked mesh, with what it takes to place its parts in the order of drawing.

use std::sync::Arc;

use daybook_mesh::{
    AlphaMode, Bounds, MeshError, MeshSource, Part, Surface, VertexArray, VertexData,
};
use glam::Vec3;

/// A translucent part is sorted as at most this many bodies, each of which is a draw call.
const MAX_BODIES: usize = 16;

/// A mesh that is ready for a [`Stage`](crate::Stage). It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Prop(Arc<Sorted>);

#[derive(Debug)]
struct Sorted {
    mesh: VertexArray,
    /// The same, with a part for each translucent body.
    drawn: VertexArray,
    parts: Vec<PartFacts>,
    is_opaque: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct PartFacts {
    pub(crate) center: Vec3,
    /// Whether it has alpha of its own that counts.
    pub(crate) is_translucent: bool,
    /// Whether that alpha is 1 anywhere.
    pub(crate) has_solid_spots: bool,
}

impl Prop {
    /// Bakes `mesh` if it is lazy, and looks at which of its parts are translucent.
    pub fn new(mesh: impl Into<MeshSource>) -> Result<Self, MeshError> {
        Self::of(mesh.into().bake()?, false)
    }

    /// With `is_see_through`, its material is known to make all of it so.
    pub(crate) fn of(mesh: VertexArray, is_see_through: bool) -> Result<Self, MeshError> {
        let parts = facts_of(&mesh)?;
        let drawn =
            mesh.separated(MAX_BODIES, |part| is_see_through || parts[part].is_translucent)?;
        let parts = if drawn.id() == mesh.id() { parts } else { facts_of(&drawn)? };
        let is_opaque = !parts.iter().any(|part| part.is_translucent);
        Ok(Self(Arc::new(Sorted { mesh, drawn, parts, is_opaque })))
    }

    /// The baked mesh.
    pub fn mesh(&self) -> &VertexArray {
        &self.0.mesh
    }

    pub(crate) fn drawn(&self) -> &VertexArray {
        &self.0.drawn
    }

    pub(crate) fn parts(&self) -> &[PartFacts] {
        &self.0.parts
    }

    /// Whether a material has a say in which sides of a part are drawn.
    pub(crate) fn can_cull(&self, part: usize) -> bool {
        let is_its_own_affair = |it: Surface| it.double_sided || it.hides_back;
        self.drawn().triangle_count() > 0
            && !self.drawn().parts()[part].surface.is_some_and(is_its_own_affair)
    }

    pub(crate) fn is_opaque(&self) -> bool {
        self.0.is_opaque
    }
}

fn facts_of(mesh: &VertexArray) -> Result<Vec<PartFacts>, MeshError> {
    // The common case needs no look at the vertices, which may have been released.
    if let ([part], false) = (mesh.parts(), mesh.channels().color) {
        return Ok(vec![PartFacts::new(part, mesh.bounds(), std::iter::once(255))]);
    }
    let data = mesh.data()?;
    Ok(mesh.parts().iter().map(|part| PartFacts::of_vertices(part, &data)).collect())
}

impl PartFacts {
    fn of_vertices(part: &Part, data: &VertexData) -> Self {
        let indices = &data.indices[part.indices.start as usize..part.indices.end as usize];
        let vertices = indices.iter().map(|&index| index as usize);
        let bounds = Bounds::from_points(vertices.clone().map(|vertex| data.positions[vertex]));
        Self::new(
            part,
            bounds,
            vertices.map(|vertex| data.colors.get(vertex).map_or(255, |it| it.a)),
        )
    }

    fn new(
        part: &Part,
        bounds: Option<Bounds>,
        mut alphas: impl Iterator<Item = u8> + Clone,
    ) -> Self {
        let is_translucent = match part.surface {
            Some(surface) => surface.alpha_mode == AlphaMode::Blend,
            None => alphas.clone().any(|alpha| alpha < 255),
        };
        let has_solid_texel =
            |image: &daybook_base::Image| image.rgba().chunks(4).any(|it| it[3] == 255);
        let has_solid_spots = !is_translucent
            || (alphas.any(|alpha| alpha == 255)
                && part.image.as_ref().is_none_or(has_solid_texel));
        Self { center: bounds.map_or(Vec3::ZERO, Bounds::center), is_translucent, has_solid_spots }
    }
}
