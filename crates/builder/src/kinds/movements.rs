//! Kinds that say where things are, as time goes by.

use std::f32::consts::TAU;
use std::time::Duration;

use daybook::frame::{Easing, Repeat, Timeline};
use daybook::glam::{EulerRot, Mat4, Quat, Vec3};

use crate::registry::{Copies, Scale};
use crate::{BuildError, Kind, Movement, kinds};

pub(super) fn kinds() -> Vec<Kind> {
    Vec::from(kinds! {
        /// Scales, then turns, then moves.
        pose(
            /// The factor.
            scale: Scale = 1,
            /// Degrees about x, then y, then z.
            #[unit("°")]
            rotate: Vec3 = [0, 0, 0],
            /// How far along x, y and z.
            translate: Vec3 = [0, 0, 0],
        ) -> Movement {
            Movement::fixed(pose(scale.0, rotate, translate))
        }

        /// Any matrix.
        matrix(
            /// Its rows. The last column is the translation.
            rows: Mat4,
        ) -> Movement {
            Movement::fixed(rows)
        }

        /// Goes from no change to a pose, over time.
        tween(
            /// The factor at the end.
            scale: Scale = 1,
            /// Degrees about x, then y, then z, at the end.
            #[unit("°")]
            rotate: Vec3 = [0, 0, 0],
            /// How far along x, y and z at the end.
            translate: Vec3 = [0, 0, 0],
            /// How long it takes.
            seconds: Duration = 1,
            /// How long it waits first.
            delay: Duration = 0,
            /// Its pace.
            easing: Easing = "linear",
            /// What follows the end.
            repeat: Repeat = "once",
        ) -> Movement {
            let timeline = Timeline::new(seconds).with_delay(delay).with_easing(easing);
            let between = move |t| pose(Vec3::ONE.lerp(scale.0, t), rotate * t, translate * t);
            Movement::timed(timeline.with_repeat(repeat), between)
        }

        /// Turns for ever about an axis through the origin.
        spin(
            /// The axis. The turn is counter-clockwise as seen from its tip.
            axis: Vec3 = [0, 1, 0],
            /// How long one turn takes.
            seconds: Duration = 8,
        ) -> Movement {
            let axis = axis.try_normalize().ok_or("`axis` must not be zero")?;
            let timeline = Timeline::new(seconds).with_repeat(Repeat::Loop);
            Movement::timed(timeline, move |t| Mat4::from_axis_angle(axis, t * TAU))
        }

        /// Several movements, each applied to the result of those before.
        chain(
            /// The movements.
            movements: Vec<Movement>,
        ) -> Movement {
            movements.iter().fold(Movement::default(), Movement::then)
        }
    })
}

pub(super) fn rotation(degrees: Vec3) -> Quat {
    let radians = degrees.map(f32::to_radians);
    Quat::from_euler(EulerRot::ZYX, radians.z, radians.y, radians.x)
}

fn pose(scale: Vec3, degrees: Vec3, translation: Vec3) -> Mat4 {
    Mat4::from_scale_rotation_translation(scale, rotation(degrees), translation)
}

/// The first powers of `step`, multiplied in double precision so that a long row stays straight.
pub(super) fn steps(step: &Movement, Copies(count): Copies) -> Result<Vec<Mat4>, BuildError> {
    let step = step.at(Duration::ZERO).as_dmat4();
    let powers = std::iter::successors(Some(Mat4::IDENTITY.as_dmat4()), |last| Some(step * *last));
    let matrices: Vec<_> = powers.take(count as usize).map(|power| power.as_mat4()).collect();
    match matrices.iter().position(|matrix| !matrix.is_finite()) {
        Some(copy) => Err(format!("after {copy} steps the numbers are too large").into()),
        None => Ok(matrices),
    }
}
