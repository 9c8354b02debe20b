//! The calls that draw what is not a baked mesh.

use super::Journal;
use crate::record::Record;
use crate::recorder::ListOf;
use crate::{Coverage, DrawError, Paint, PremultipliedVertex, Rect, Sdf, Texture, Vertex};

impl Journal {
    /// Draws a rectangle in a colour, a texture or any other [`Paint`].
    #[inline]
    pub fn draw_rect<'a>(&mut self, rect: Rect, paint: impl Into<Paint<'a>>) {
        self.recorder.rect(&self.state, rect, &paint.into());
    }

    /// Draws many rectangles, each given as its place and its part of the paint's texture.
    pub fn draw_rects<'a>(
        &mut self,
        rects: impl IntoIterator<Item = (Rect, Rect)>,
        paint: impl Into<Paint<'a>>,
    ) {
        let paint = paint.into();
        for (rect, uv) in rects {
            self.recorder.rect(&self.state, rect, &paint.with_uv(uv));
        }
    }

    /// Draws an anti-aliased shape. A texture spans the shape's rectangle.
    #[inline]
    pub fn draw_sdf<'a>(&mut self, shape: Sdf, paint: impl Into<Paint<'a>>) {
        self.recorder.sdf(&self.state, &shape, &paint.into());
    }

    /// Draws a shape of any form, by the share of each pixel that it covers.
    pub fn draw_coverage<'a>(&mut self, shape: &dyn Coverage, paint: impl Into<Paint<'a>>) {
        match self.tape {
            Some(_) => self.record_coverage(shape, &paint.into()),
            None => self.recorder.coverage(&self.state, shape, &paint.into()),
        }
    }

    /// Draws a triangle for each three vertices.
    pub fn draw_triangles<'a>(&mut self, vertices: &[Vertex], paint: impl Into<Paint<'a>>) {
        let triangles = vertices.as_chunks().0.iter().map(|&corners| Record::wind(corners));
        self.recorder.list(&self.state, ListOf::Triangles, triangles, &paint.into());
    }

    /// Draws a triangle for each three indices.
    pub fn draw_indexed<'a>(
        &mut self,
        vertices: &[Vertex],
        indices: &[u32],
        paint: impl Into<Paint<'a>>,
    ) {
        if !self.check_indices(indices, vertices.len()) {
            return;
        }
        let corners =
            |&indices: &[u32; 3]| Record::wind(indices).map(|index| vertices[index as usize]);
        let triangles = indices.as_chunks().0.iter().map(corners);
        self.recorder.list(&self.state, ListOf::Triangles, triangles, &paint.into());
    }

    /// Draws the triangles of an interface library, such as egui. One whose texture coordinates are
    /// all zero has no texture.
    pub fn draw_premultiplied(
        &mut self,
        vertices: &[PremultipliedVertex],
        indices: &[u32],
        texture: &Texture,
    ) {
        if self.check_indices(indices, vertices.len()) {
            self.recorder.premultiplied(&self.state, vertices, indices, texture);
        }
    }

    fn check_indices(&mut self, indices: &[u32], count: usize) -> bool {
        let index = indices.iter().fold(0, |most, &index| most.max(index));
        let are_sound = indices.is_empty() || (index as usize) < count;
        if !are_sound {
            self.recorder.log.fail(DrawError::IndexOutOfRange { what: "vertices", index, count });
        }
        are_sound
    }

    /// Draws a line, one pixel wide at any scale, for each two vertices.
    pub fn draw_lines<'a>(&mut self, vertices: &[Vertex], paint: impl Into<Paint<'a>>) {
        let lines = vertices.as_chunks().0.iter().map(|&[start, end]| [start, end, start]);
        self.recorder.list(&self.state, ListOf::Lines, lines, &paint.into());
    }

    /// Draws one pixel for each vertex.
    pub fn draw_points<'a>(&mut self, vertices: &[Vertex], paint: impl Into<Paint<'a>>) {
        let points = vertices.iter().map(|&vertex| [vertex; 3]);
        self.recorder.list(&self.state, ListOf::Points, points, &paint.into());
    }
}
