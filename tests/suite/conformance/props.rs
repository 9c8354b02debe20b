//! What the scenes are built from.

use daybook::glam::camera::rh::proj::directx::orthographic;
use daybook::glam::{Mat4, UVec2, Vec2, Vec3, Vec4};
use daybook::paint::Path;
use daybook::{
    Color, Image, Journal, Mesh, Paint, PixelFormat, Projection, Recording, Rect, Sampler, Texture,
    Vertex, mesh,
};

use crate::support::{Pictures, Rig, color_of_letter};

/// A rectangle of whole units.
pub(super) fn area(x: i32, y: i32, width: i32, height: i32) -> Rect {
    Rect::new(x as f32, y as f32, width as f32, height as f32)
}

/// The square of one unit at `(x, y)`.
pub(super) fn cell(x: i32, y: i32) -> Rect {
    area(x, y, 1, 1)
}

pub(super) fn center_of(x: u32, y: u32) -> Vec2 {
    UVec2::new(x, y).as_vec2() + 0.5
}

pub(super) fn stored(color: Color) -> u32 {
    u32::from_be_bytes(color.premultiplied())
}

/// The channels of a stored value, from 0 to 1.
pub(super) fn unpack(rgba: u32) -> Vec4 {
    Vec4::from_array(rgba.to_be_bytes().map(f32::from)) / 255.0
}

pub(super) fn pack(channels: Vec4) -> u32 {
    u32::from_be_bytes(Color::from_vec4(channels).to_array())
}

/// A texture that stores exactly `rgba`, even if no straight colour premultiplies to it.
pub(super) fn texel(rgba: u32) -> Texture {
    Texture::new([1, 1], PixelFormat::Rgba8Premultiplied, &rgba.to_be_bytes()).unwrap()
}

/// RGBA bytes from the letters of [`Pictures::assert_art`].
pub(super) fn art_bytes(rows: &[&str]) -> Vec<u8> {
    rows.concat().chars().flat_map(|letter| color_of_letter(letter).to_be_bytes()).collect()
}

pub(super) fn art_image(rows: &[&str]) -> Image {
    Image::new(UVec2::new(rows[0].len() as u32, rows.len() as u32), art_bytes(rows)).unwrap()
}

/// An unfiltered texture from the letters of [`Pictures::assert_art`].
pub(super) fn art(rows: &[&str]) -> Texture {
    Texture::from_image(&art_image(rows)).unwrap().with_sampler(Sampler::NEAREST)
}

/// A filtered texture in which neighbours differ widely in every channel.
pub(super) fn noise(size_px: [u32; 2], seed: u32) -> Texture {
    Texture::from_image(&noise_image(size_px, seed)).unwrap()
}

pub(super) fn noise_image(size_px: [u32; 2], seed: u32) -> Image {
    let image = Image::from_fn(size_px.into(), |x, y| {
        let mixed = (x * 7919 + y * 104_729 + seed * 31 + 1).wrapping_mul(0x9e37_79b9);
        let [r, g, b, a] = (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b).to_be_bytes();
        Color::rgba(r, g, b, a | 0x80)
    });
    image.unwrap()
}

/// Top left, bottom left, bottom right and top right: counter-clockwise where y is down.
pub(super) fn corners(Rect { min, max }: Rect) -> [Vec2; 4] {
    [min, Vec2::new(min.x, max.y), max, Vec2::new(max.x, min.y)]
}

/// A mesh that looks like `rect` where y is down, and faces +z.
pub(super) fn panel(rect: Rect) -> Mesh {
    let [d, a, b, c] = corners(rect).map(|corner| corner.extend(0.0));
    mesh::quad(a, b, c, d).flip()
}

/// A [`panel`] without normals, to add channels to.
pub(super) fn panel_buffers(rect: Rect) -> mesh::Buffers {
    let mut buffers = mesh::Buffers::default();
    buffers.vertices.positions = corners(rect).map(|corner| corner.extend(0.0)).to_vec();
    buffers.vertices.uvs = corners(Rect::UNIT).to_vec();
    buffers.vertices.indices = vec![3, 2, 1, 0];
    buffers.corner_counts = vec![4];
    buffers
}

/// Pixels with y down as by default, but seen from the origin, with depth from 0 to 100 along -z.
pub(super) fn deep_pixels(size: Vec2) -> Projection {
    Projection::new(orthographic(0.0, size.x, size.y, 0.0, 0.0, 100.0), Mat4::IDENTITY)
}

/// A unit to the pixel with y up, the origin at the bottom left and the viewer far along +z.
pub(super) fn front_view(size: Vec2) -> Projection {
    let view = Mat4::from_translation(Vec3::Z * -1000.0);
    Projection::new(orthographic(0.0, size.x, 0.0, size.y, 900.0, 1100.0), view)
}

/// A path with a closed contour through each list of points.
pub(super) fn polygons(contours: &[&[Vec2]]) -> Path {
    let add = |path: Path, points: &&[Vec2]| {
        points.iter().copied().fold(path.move_to(points[0]), Path::line_to).close()
    };
    contours.iter().fold(Path::new(), add)
}

/// Runs `draw` under a further matrix.
pub(super) fn under(journal: &mut Journal, matrix: Mat4, draw: impl FnOnce(&mut Journal)) {
    journal.push_matrix();
    journal.transform(matrix);
    draw(journal);
    journal.pop_matrix();
}

pub(super) fn shift(x: f32, y: f32, z: f32) -> Mat4 {
    Mat4::from_translation(Vec3::new(x, y, z))
}

/// The ways to draw a rectangle. Each takes its own path through the journal and the shaders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Quad,
    Triangles,
    Mesh,
    Recorded,
}

impl Form {
    pub(super) const ALL: [Self; 4] = [Self::Quad, Self::Triangles, Self::Mesh, Self::Recorded];

    pub(super) fn draw<'a>(self, journal: &mut Journal, rect: Rect, paint: impl Into<Paint<'a>>) {
        match self {
            Self::Quad => journal.draw_rect(rect, paint),
            Self::Triangles => {
                let (positions, uvs) = (corners(rect), corners(Rect::UNIT));
                let vertices = [0, 1, 2, 3].map(|at| Vertex::from(positions[at]).with_uv(uvs[at]));
                journal.draw_indexed(&vertices, &[0, 1, 2, 0, 2, 3], paint);
            }
            Self::Mesh => journal.draw_mesh(&panel(rect).bake().unwrap(), paint),
            Self::Recorded => {
                let (material, paint) = (journal.material().clone(), paint.into());
                let recording = Recording::new(|recorder| {
                    recorder.set_material(&material);
                    recorder.draw_rect(rect, paint);
                });
                journal.draw_recording(&recording.unwrap());
            }
        }
    }
}

impl Rig {
    /// The pictures of `scene` in every [`Form`].
    pub(super) fn render_forms(
        &mut self,
        size_px: [u32; 2],
        scene: impl Fn(&mut Journal, Form),
    ) -> Pictures {
        let render = |form| {
            let pictures = self.render(size_px, |journal| scene(journal, form));
            pictures.into_iter().map(move |picture| picture.labelled(form))
        };
        Form::ALL.into_iter().flat_map(render).collect()
    }
}

/// The stored value of this much linear light.
pub(super) fn grey(light: f32) -> u32 {
    stored(Color::from_linear(Vec3::splat(light).extend(1.0)))
}
