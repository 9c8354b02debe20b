//! The calls that draw baked meshes.

use daybook_mesh::{Deformation, VertexArray};

use super::Journal;
use crate::recorder::MeshDraw;
use crate::{DrawError, Instances, Paint};

/// A baked mesh, or one of its parts, in some shape. It converts from a `&VertexArray`.
#[derive(Clone, Copy, Debug)]
pub struct Posed<'a> {
    mesh: &'a VertexArray,
    part: Option<usize>,
    morph: f32,
    deformation: Deformation<'a>,
}

impl<'a> From<&'a VertexArray> for Posed<'a> {
    #[inline]
    fn from(mesh: &'a VertexArray) -> Self {
        Self { mesh, part: None, morph: 0.0, deformation: Deformation::default() }
    }
}

impl<'a> Posed<'a> {
    /// Only one of the mesh's [parts](VertexArray::parts), so that translucent ones can be sorted.
    #[must_use]
    pub fn with_part(self, part: usize) -> Self {
        Self { part: Some(part), ..self }
    }

    /// Moves it this far from its positions (0) towards its end positions (1).
    #[must_use]
    pub fn with_morph(self, morph: f32) -> Self {
        Self { morph, ..self }
    }

    /// Applies its morph targets and its skin. That happens on the device, and draws of one mesh in
    /// different poses share a draw call.
    #[must_use]
    pub fn with_deformation(self, deformation: Deformation<'a>) -> Self {
        Self { deformation, ..self }
    }

    #[inline]
    fn checked(self) -> Result<MeshDraw<'a>, DrawError> {
        let (Self { mesh: array, part, morph, deformation }, count) =
            (self, self.mesh.parts().len());
        if let Some(part) = part.filter(|&part| part >= count) {
            let index = u32::try_from(part).unwrap_or(u32::MAX);
            return Err(DrawError::IndexOutOfRange { what: "parts", index, count });
        }
        Ok(MeshDraw {
            array,
            parts: part.map_or(0..count, |part| part..part + 1),
            morph,
            deformation,
        })
    }
}

impl Journal {
    /// Draws a baked mesh with its own colours and surfaces, times the paint's colour.
    #[doc(alias = "render_vertex_array")]
    pub fn draw_mesh<'a>(&mut self, mesh: &VertexArray, paint: impl Into<Paint<'a>>) {
        self.draw_posed(mesh.into(), paint);
    }

    /// Draws a mesh this far from its positions (0) towards its end positions (1).
    pub fn draw_morph<'a>(&mut self, mesh: &VertexArray, weight: f32, paint: impl Into<Paint<'a>>) {
        self.draw_posed(Posed::from(mesh).with_morph(weight), paint);
    }

    /// Draws a mesh, or a part of one, morphed and skinned.
    #[inline]
    pub fn draw_posed<'a>(&mut self, mesh: Posed<'_>, paint: impl Into<Paint<'a>>) {
        if let Some(draw) = self.recorder.log.accept(mesh.checked()) {
            self.recorder.mesh(&self.state, &draw, &paint.into());
        }
    }

    /// Draws a mesh at each of `instances`, under the current matrix.
    ///
    /// If they are many and opaque, this uploads nothing for them after the first time, and takes
    /// the same time however many they are. Otherwise it draws them one by one, in their order.
    pub fn draw_instances<'a, 'b>(
        &mut self,
        mesh: impl Into<Posed<'b>>,
        instances: &Instances,
        paint: impl Into<Paint<'a>>,
    ) {
        let (Some(draw), paint) = (self.recorder.log.accept(mesh.into().checked()), paint.into())
        else {
            return;
        };
        let blends = |part: &daybook_mesh::Part| {
            part.surface.is_some_and(|it| it.alpha_mode == daybook_mesh::AlphaMode::Blend)
        };
        let is_order_free = self.state.materials.traits().is_order_free
            && !self.state.options.exact_depth_ties
            && instances.is_opaque()
            && !draw.array.parts()[draw.parts.clone()].iter().any(blends);
        // In the projection of pixels, flat meshes all have one depth, and so their order shows.
        if let Some(groups) =
            instances.groups().filter(|_| is_order_free && self.projection().matrices().is_some())
        {
            return groups
                .iter()
                .for_each(|copies| self.recorder.mesh_copies(&self.state, &draw, copies, &paint));
        }
        let outer = self.matrix();
        for instance in instances.as_slice() {
            self.set_matrix(outer * instance.matrix);
            self.recorder.mesh(&self.state, &draw, &paint.with_color(paint.color * instance.tint));
        }
        self.set_matrix(outer);
    }
}
