//! Texture coordinates, and the textures that they are for. The projections are scaled so that a
//! shape of size 1 about the origin shows the image once, as the generators do.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2};

use crate::data::block::Block;
use crate::error::Arguments;
use crate::generators::SIDES;
use crate::{Channels, Face, Filter, Forward, Image, Mesh, MeshError, Sampler, Surface, Wrap};

fn with_uv(channels: &mut Channels) {
    channels.uv = true;
}

fn project(position: Vec3, (right, down): (Vec3, Vec3)) -> Vec2 {
    vec2(position.dot(right), position.dot(down)) + 0.5
}

impl Mesh {
    /// Changes each texture coordinate to `map(uv)`. A mesh without any starts from zero.
    pub fn map_uvs(&self, map: impl Fn(Vec2) -> Vec2 + Send + Sync + 'static) -> Self {
        self.edit(with_uv, move |_, block| {
            block.vertices.uvs.iter_mut().for_each(|uv| *uv = map(*uv));
        })
    }

    /// Projects the image along one direction, with its middle on the origin. `right` and `down`
    /// are its axes; one of length 2 shows it twice in a unit.
    pub fn planar_uvs(&self, right: Vec3, down: Vec3) -> Self {
        let finite = right.is_finite() && down.is_finite();
        let projected = self.edit(with_uv, move |_, block| {
            let data = &mut block.vertices;
            for (uv, &position) in data.uvs.iter_mut().zip(&data.positions) {
                *uv = project(position, (right, down));
            }
        });
        projected.provided(Arguments("planar_uvs").require(finite, "the axes must be finite"))
    }

    /// Projects the image onto each face from the side of a [`cube`](crate::cube) that it is
    /// turned to.
    pub fn box_uvs(&self) -> Self {
        self.edit(with_uv, |_, block| {
            let mut uvs = Vec::with_capacity(block.vertices.indices.len());
            for face in block.faces(0) {
                let normal = face.normal();
                // The bias keeps rounding from scattering the faces of a diagonal among two sides.
                let axis = (normal.abs() * Vec3::new(1.0, 0.9998, 0.9999)).max_position();
                let side = SIDES[2 * axis + usize::from(normal[axis] < 0.0)];
                uvs.extend(face.positions().map(|position| project(position, side)));
            }
            block.vertices.uvs = block.split(&uvs);
        })
    }

    /// Wraps the image once around the y axis, from y = 0.5 down to y = -0.5.
    pub fn cylindrical_uvs(&self) -> Self {
        self.edit(with_uv, |_, block| wrap_around_y(block, |position| 0.5 - position.y))
    }

    /// Wraps the image around the origin as on a [`sphere`](crate::sphere): longitude and latitude.
    pub fn spherical_uvs(&self) -> Self {
        self.edit(with_uv, |_, block| wrap_around_y(block, |p| p.x.hypot(p.z).atan2(p.y) / PI))
    }

    /// Shows `image` on every face: opaque, repeating and with mipmaps.
    /// [`texture_faces`](Self::texture_faces) gives every other choice.
    pub fn texture(&self, image: &Image) -> Self {
        let sampler = Sampler::LINEAR.with_mipmaps(Filter::Linear);
        let sampler = sampler.with_wrap(Wrap::Repeat, Wrap::Repeat);
        let surface = Surface::default().with_texture(0).with_sampler(sampler);
        self.texture_faces([image.clone()], move |_| Some(surface))
    }

    /// Replaces the mesh's textures with `images`, and each face's surface with `surface(face)`,
    /// whose texture is an index into them.
    pub fn texture_faces(
        &self,
        images: impl IntoIterator<Item = Image>,
        surface: impl Fn(&Face) -> Option<Surface> + Send + Sync + 'static,
    ) -> Self {
        self.wrap(Textured { images: images.into_iter().collect(), surface })
    }
}

/// A face that crosses the seam goes on past 0 or 1, and does not run back through the image.
fn wrap_around_y(block: &mut Block, v: impl Fn(Vec3) -> f32) {
    let longitude = |point: Vec3| point.x.atan2(point.z) / TAU + 0.5;
    let on_axis = |point: Vec3| point.x.abs().max(point.z.abs()) <= 1e-6 * point.y.abs();
    let positions = block.vertices.positions.iter();
    let plain: Vec<_> = positions.map(|&p| ((!on_axis(p)).then(|| longitude(p)), v(p))).collect();
    let mut uvs = Vec::with_capacity(block.vertices.indices.len());
    for face in block.faces(0) {
        let middle = longitude(face.center());
        uvs.extend(face.vertices().iter().map(|&vertex| {
            let (u, v) = plain[vertex as usize];
            vec2(u.map_or(middle, |u| u + (middle - u).round()), v)
        }));
    }
    block.vertices.uvs = block.split(&uvs);
}

struct Textured<F> {
    images: Vec<Image>,
    surface: F,
}

impl<F: Fn(&Face) -> Option<Surface> + Send + Sync + 'static> Forward for Textured<F> {
    fn texture_count(&self, _: usize) -> usize {
        self.images.len()
    }

    fn texture_image(&self, index: usize) -> Result<Option<Image>, MeshError> {
        Ok(self.images.get(index).cloned())
    }

    fn surface(&self, face: &Face) -> Option<Surface> {
        (self.surface)(face)
    }
}
