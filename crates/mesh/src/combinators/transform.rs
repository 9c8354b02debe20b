//! Moving a mesh. Normals follow, and faces keep facing outward under a mirror.

use glam::{DAffine3, DMat3, DVec3, Mat4, Quat, Vec3, Vec4};

use crate::error::Arguments;
use crate::graph::carried::Carried;
use crate::graph::node::Prepared;
use crate::{Bounds, Mesh};

/// The matrix, if it is finite and has no perspective. An inverse's last row is not always exact.
pub(super) fn affine(matrix: Mat4) -> Option<DAffine3> {
    let last_row = matrix.row(3);
    let affine = matrix.is_finite() && last_row.truncate() == Vec3::ZERO && last_row.w != 0.0;
    affine.then(|| DAffine3::from_mat4(matrix.as_dmat4() / f64::from(last_row.w)))
}

impl Mesh {
    pub(crate) fn carry(&self, carried: Carried) -> Self {
        self.derive(move |input, _| Ok(Prepared::carry(input, carried)))
    }

    fn moved(&self, name: &'static str, matrix: DAffine3) -> Self {
        let checked = Arguments(name).require(matrix.is_finite(), "the argument must be finite");
        self.carry(Carried::transform(matrix)).provided(checked)
    }

    /// Moves the mesh by `offset`.
    pub fn translate(&self, offset: Vec3) -> Self {
        self.moved("translate", DAffine3::from_translation(offset.as_dvec3()))
    }

    /// Turns the mesh about the origin.
    pub fn rotate(&self, rotation: Quat) -> Self {
        let unit = Vec4::from(rotation).as_dvec4().try_normalize().map(glam::DQuat::from_vec4);
        let checked =
            Arguments("rotate").require(unit.is_some(), "the rotation is zero or not finite");
        self.moved("rotate", DAffine3::from_quat(unit.unwrap_or_default())).provided(checked)
    }

    /// Scales the mesh about the origin, by one factor for each axis.
    pub fn scale(&self, factors: Vec3) -> Self {
        self.moved("scale", DAffine3::from_scale(factors.as_dvec3()))
    }

    /// Reflects the mesh in the plane through the origin that has this normal.
    pub fn mirror(&self, normal: Vec3) -> Self {
        let unit = normal.as_dvec3().try_normalize();
        let checked =
            Arguments("mirror").require(unit.is_some(), "the normal is zero or not finite");
        let [x, y, z] = DVec3::AXES.map(|axis| axis.reflect(unit.unwrap_or(DVec3::X)));
        self.moved("mirror", DAffine3::from_mat3(DMat3::from_cols(x, y, z))).provided(checked)
    }

    /// Applies any matrix, with the perspective divide if it has one.
    #[doc(alias = "matrix")]
    pub fn transform(&self, matrix: Mat4) -> Self {
        if let Some(affine) = affine(matrix) {
            return self.moved("transform", affine);
        }
        let checked =
            Arguments("transform").require(matrix.is_finite(), "the matrix must be finite");
        let mirrors = matrix.determinant() < 0.0;
        let for_planes = matrix.try_inverse().unwrap_or_default().transpose();
        let projected = self.edit(
            |_| {},
            move |_, block| {
                let data = &mut block.vertices;
                let starts = data.normals.iter_mut().zip(&data.positions);
                let ends = data.end_normals.iter_mut().zip(&data.end_positions);
                for (normal, position) in starts.chain(ends) {
                    let tangent_plane = normal.extend(-normal.dot(*position));
                    *normal = (for_planes * tangent_plane).truncate().normalize_or(*normal);
                }
                for point in data.all_positions() {
                    *point = matrix.project_point3(*point);
                }
                if mirrors {
                    block.reverse_winding();
                }
            },
        );
        projected.provided(checked)
    }

    /// Centres the mesh in `target` and scales it, equally on all axes, to just fit inside.
    pub fn fit(&self, target: Bounds) -> Self {
        self.derive(move |input, progress| {
            let valid = target.size().is_finite() && target.size().min_element() >= 0.0;
            Arguments("fit").require(valid, "the box must be finite, with min at most max")?;
            let own = input.measure_bounds(progress)?.unwrap_or(target);
            let ratios = (target.size().as_dvec3() / own.size().as_dvec3()).to_array();
            // An axis on which the mesh is flat sets no limit.
            let scale =
                ratios.into_iter().filter(|r| r.is_finite()).reduce(f64::min).unwrap_or(1.0);
            let matrix = DAffine3 {
                matrix3: DMat3::IDENTITY * scale,
                translation: target.center().as_dvec3() - own.center().as_dvec3() * scale,
            };
            Ok(Prepared::carry(input, Carried::transform(matrix)))
        })
    }

    /// Turns every face, and its normals, to face the other way.
    pub fn flip(&self) -> Self {
        self.carry(Carried { reversed: true, ..Carried::default() })
    }

    /// Moves each position, and each morph target, to `map(position)`.
    ///
    /// Normals stay as they were: follow with [`smooth_normals`](Self::smooth_normals) or
    /// [`flat_normals`](Self::flat_normals) if the shape changes.
    pub fn map_positions(&self, map: impl Fn(Vec3) -> Vec3 + Send + Sync + 'static) -> Self {
        self.edit(
            |_| {},
            move |_, block| {
                let data = &mut block.vertices;
                data.all_positions().for_each(|p| *p = map(*p));
                block.convex = false;
            },
        )
    }
}
