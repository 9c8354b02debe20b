//! Deformations along the y axis, from the bottom of a mesh to its top. They move only the corners
//! that there are, so a long face needs subdividing first.

use glam::{DMat3, DQuat, DVec3};

use crate::Mesh;
use crate::error::Arguments;

impl Mesh {
    /// Turns its top this far about the y axis, and leaves its bottom where it is.
    pub fn twist(&self, radians: f32) -> Self {
        self.warp("twist", radians, |point, angle, bottom, height| {
            DQuat::from_rotation_y(angle * (point.y - bottom) / height) * point
        })
    }

    /// Bends the y axis into an arc of this angle, towards +x, starting at its bottom.
    pub fn bend(&self, radians: f32) -> Self {
        self.warp("bend", radians, |point, angle, bottom, height| {
            let (length, half) = (point.y - bottom, 0.5 * angle * (point.y - bottom) / height);
            let chord = if half == 0.0 { length } else { length * half.sin() / half };
            let on_arc = DVec3::new(chord * half.sin(), bottom + chord * half.cos(), 0.0);
            on_arc + DQuat::from_rotation_z(-2.0 * half) * point.with_y(0.0)
        })
    }

    /// Scales its top by `factor` about the y axis, and leaves its bottom as it is.
    pub fn taper(&self, factor: f32) -> Self {
        let checked = Arguments("taper").require(factor >= 0.0, "the factor must be zero or more");
        let tapered = self.warp("taper", factor, |point, factor, bottom, height| {
            (point * (1.0 + (factor - 1.0) * (point.y - bottom) / height)).with_y(point.y)
        });
        tapered.provided(checked)
    }

    /// `map` is given a point, the amount, and the mesh's bottom and height. Normals follow its
    /// slopes.
    fn warp(
        &self,
        name: &'static str,
        amount: f32,
        map: fn(DVec3, f64, f64, f64) -> DVec3,
    ) -> Self {
        Self::computed(vec![self.clone()], move |inputs, progress| {
            Arguments(name).require(amount.is_finite(), "the argument must be finite")?;
            let Some(bounds) = inputs[0].measure_bounds(progress)?.filter(|it| it.size().y > 0.0)
            else {
                return Ok(inputs[0].clone());
            };
            let (bottom, height) =
                (f64::from(bounds.min.y), f64::from(bounds.max.y) - f64::from(bounds.min.y));
            let map = move |point| map(point, amount.into(), bottom, height);
            Ok(inputs[0].edit(
                |channels| channels.tangent = false,
                move |_, block| {
                    let data = &mut block.vertices;
                    let ends = data.end_normals.iter_mut().zip(&data.end_positions);
                    for (normal, point) in data.normals.iter_mut().zip(&data.positions).chain(ends)
                    {
                        let [x, y, z] = DVec3::AXES.map(|axis| {
                            map(point.as_dvec3() + 1e-6 * height * axis) - map(point.as_dvec3())
                        });
                        let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
                        *normal = (cofactors * normal.as_dvec3())
                            .normalize_or(normal.as_dvec3())
                            .as_vec3();
                    }
                    data.all_positions().for_each(|point| *point = map(point.as_dvec3()).as_vec3());
                    block.convex = false;
                },
            ))
        })
    }
}
