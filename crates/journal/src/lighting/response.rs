//! How much of an even light a surface reflects, by the angle of view and the roughness. With an
//! environment's blurs, this table gives a whole reflection in two look-ups: Karis's split sum.

use std::f32::consts::{PI, TAU};
use std::sync::LazyLock;

use glam::{Vec3, Vec3A};

pub(super) const SIDE: usize = 32;
const SAMPLES: u32 = 128;

/// The cosine of the view's angle runs across, and the roughness down, each from 0 to 1 between the
/// centres of the outer cells. A cell has the factor on the reflectance head on, the factor on that
/// at a grazing angle, and the reflectance of sheen.
pub(super) static TABLE: LazyLock<Vec<Vec3A>> = LazyLock::new(|| {
    let at = |step: usize| step as f32 / (SIDE - 1) as f32;
    (0..SIDE * SIDE).map(|cell| integrate(at(cell % SIDE).max(0.01), at(cell / SIDE))).collect()
});

fn integrate(n_v: f32, roughness: f32) -> Vec3A {
    let eye = Vec3::new((1.0 - n_v * n_v).sqrt(), 0.0, n_v);
    let on_sphere = |cosine: f32, turn: f32| {
        (glam::Vec2::from_angle(turn * TAU) * (1.0 - cosine * cosine).sqrt()).extend(cosine)
    };
    let (alpha_squared, mut sum) = (roughness.powi(4), Vec3A::ZERO);
    for sample in 0..SAMPLES {
        // Hammersley's points cover the square evenly.
        let (u, turn) =
            ((sample as f32 + 0.5) / SAMPLES as f32, sample.reverse_bits() as f32 / 2f32.powi(32));
        let half = on_sphere(((1.0 - u) / (1.0 + (alpha_squared - 1.0) * u)).min(1.0).sqrt(), turn);
        let (v_h, n_l) = (eye.dot(half), (-eye).reflect(half).z);
        if n_l > 0.0 {
            let masking =
                |a: f32, b: f32| a * (b * b * (1.0 - alpha_squared) + alpha_squared).sqrt();
            let weight = 2.0 * n_l * v_h / (half.z * (masking(n_l, n_v) + masking(n_v, n_l)));
            let grazing = (1.0 - v_h).powi(5);
            sum += Vec3A::new(1.0 - grazing, grazing, 0.0) * weight;
        }
        sum.z += sheen(eye, on_sphere(u, turn), roughness) * u * TAU;
    }
    sum / SAMPLES as f32
}

/// As `db_sheen` in `reflection.wgsl`.
fn sheen(eye: Vec3, light: Vec3, roughness: f32) -> f32 {
    let (power, n_h) = (roughness.max(0.07).powi(-2), (eye + light).normalize().z);
    let fibres = (2.0 + power) * (1.0 - n_h * n_h).max(0.0).powf(0.5 * power) / (2.0 * PI);
    fibres / (4.0 * (light.z + eye.z - light.z * eye.z))
}
