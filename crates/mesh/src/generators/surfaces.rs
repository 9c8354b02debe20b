//! Sheets shaped by a function or an image. Normals come from differences between nearby points.

use glam::{Vec2, Vec3, vec2};

use super::lattice::Lattice;
use crate::data::block::Vertex;
use crate::error::Arguments;

use crate::{Image, Mesh};

/// The surface `position(uv)`, sampled as `columns` by `rows` quads.
///
/// `uv` is the texture coordinate, and stays within 0..=1: the front is the side from which u runs
/// to the right and v runs down.
///
/// ```
/// use daybook_mesh::{glam::Vec3, parametric};
///
/// let ramp = parametric(64, 4, |uv| {
///     let (sin, cos) = (uv.x * 12.0).sin_cos();
///     Vec3::new(sin, 0.0, cos) * (1.0 + uv.y) + Vec3::Y * uv.x * 3.0
/// });
/// assert_eq!(ramp.bake()?.triangle_count(), 512);
/// # Ok::<(), daybook_mesh::MeshError>(())
/// ```
pub fn parametric(
    columns: u32,
    rows: u32,
    position: impl Fn(Vec2) -> Vec3 + Send + Sync + 'static,
) -> Mesh {
    sampled("parametric", columns, rows, position)
}

/// A square of side 1 in the xz plane, centred on the origin and raised to y = `height(uv)`.
/// u runs along x and v along z, each within 0..=1.
#[doc(alias = "terrain")]
pub fn height_field(
    columns: u32,
    rows: u32,
    height: impl Fn(Vec2) -> f32 + Send + Sync + 'static,
) -> Mesh {
    sampled("height_field", columns, rows, move |uv| raised(uv, height(uv)))
}

/// A [`height_field`] with a vertex for each pixel: black is 0 and white is 1.
pub fn height_field_from_image(image: &Image) -> Mesh {
    let image = image.clone();
    Mesh::leaf(move || {
        let (image, cells) = (image.clone(), (image.size_px() - 1).max(glam::UVec2::ONE));
        let point = move |x: u32, y: u32| {
            let (x, y) = (x.min(cells.x), y.min(cells.y));
            let height = image.level(x, y);
            raised(vec2(x as f32, y as f32) / cells.as_vec2(), height)
        };
        Lattice { convex: false, ..Lattice::new(cells.x, cells.y) }.prepare(
            |x| x as u32,
            |y| y,
            move |x, y| {
                let right = point(x + 1, y) - point(x.saturating_sub(1), y);
                let down = point(x, y + 1) - point(x, y.saturating_sub(1));
                let uv = vec2(x as f32, y as f32) / cells.as_vec2();
                Vertex {
                    position: point(x, y),
                    normal: down.cross(right).normalize_or(Vec3::Y),
                    uv,
                }
            },
        )
    })
}

fn raised(uv: Vec2, height: f32) -> Vec3 {
    Vec3::new(uv.x - 0.5, height, uv.y - 0.5)
}

fn sampled(
    name: &'static str,
    columns: u32,
    rows: u32,
    position: impl Fn(Vec2) -> Vec3 + Send + Sync + 'static,
) -> Mesh {
    let position = std::sync::Arc::new(position);
    Mesh::leaf(move || {
        Arguments(name).at_least("columns", columns, 1)?.at_least("rows", rows, 1)?;
        // Small enough to follow the surface, and large enough for single precision.
        let step = (0.5 / vec2(columns as f32, rows as f32)).map(|half| half.clamp(2.5e-4, 4e-3));
        let position = std::sync::Arc::clone(&position);
        Lattice { convex: false, ..Lattice::new(columns, rows) }.prepare_by_uv(move |uv| Vertex {
            position: position(uv),
            normal: normal_at(&*position, uv, step),
            uv,
        })
    })
}

fn normal_at(position: &impl Fn(Vec2) -> Vec3, uv: Vec2, step: Vec2) -> Vec3 {
    let tangents = |uv: Vec2| {
        let right = slope(|u| position(uv.with_x(u)), uv.x, step.x);
        let down = slope(|v| position(uv.with_y(v)), uv.y, step.y);
        (right.as_dvec3(), down.as_dvec3())
    };
    let (mut right, mut down) = tangents(uv);
    // At a pole one tangent vanishes, and the normal is that of a point just beside it.
    if down.cross(right).length() <= 1e-4 * right.length_squared().max(down.length_squared()) {
        (right, down) = tangents(uv + (0.5 - uv).signum() * step);
    }
    down.cross(right).normalize_or(glam::DVec3::Z).as_vec3()
}

/// The derivative at `t` of the parabola through three points of `curve` that are within 0..=1.
fn slope(curve: impl Fn(f32) -> Vec3, t: f32, step: f32) -> Vec3 {
    let middle = t.clamp(step, 1.0 - step);
    let (before, after) = (curve(middle - step), curve((middle + step).min(1.0)));
    let mut slope = (after - before) / (2.0 * step);
    if middle != t {
        let at_middle = curve(middle);
        slope += ((after - at_middle) - (at_middle - before)) * ((t - middle) / (step * step));
    }
    slope
}
