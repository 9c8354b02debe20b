//! Booleans of solids, and of their results, are closed, and their volumes add up. The solids lie
//! on a coarse grid, so that faces, edges and corners often meet exactly.

use std::f32::consts::FRAC_PI_4;

use daybook::Mesh;
use daybook::glam::{Quat, Vec3};
use daybook::mesh::{self, FaceCollection, Outline};

use super::dice::Dice;

/// A larger mesh is slow, not wrong.
const MAX_FACES: u64 = 600;

/// Works out the booleans that `bytes` stand for, and returns how many there were.
pub(crate) fn run(bytes: &[u8]) -> usize {
    let dice = &mut Dice(bytes);
    let (mut solids, mut count) = (vec![mesh::cube()], 0);
    while !dice.is_spent() && count < 24 {
        let pair = [dice.pick(&solids), primitive(dice)];
        let results =
            [mesh::union, mesh::intersection, mesh::difference].map(|cut| cut(pair.clone()));
        let ([a, b], [all, common, rest]) =
            (pair.each_ref().map(volume), results.each_ref().map(volume));
        assert!(
            (all + common - a - b).abs() < 1e-4 && (rest + common - a).abs() < 1e-4,
            "{a} {b} {all} {common} {rest}"
        );
        solids.extend(results.into_iter().filter(|it| it.face_count() <= MAX_FACES));
        count += 3;
    }
    count
}

fn volume(solid: &Mesh) -> f64 {
    assert!(solid.is_closed().unwrap());
    solid.volume().unwrap()
}

fn primitive(dice: &mut Dice<'_>) -> Mesh {
    let steps = |dice: &mut Dice<'_>| Vec3::from([(); 3].map(|()| dice.below(4) as f32));
    let shape = match dice.below(6) {
        0 => mesh::cylinder(0.5, 1.0, 8),
        1 => mesh::cone(0.5, 1.0, 4),
        2 => mesh::sphere(6, 4),
        3 => Outline::polygon([(); 5].map(|()| 0.5 * steps(dice).truncate())).extrude(1.0),
        _ => mesh::cuboid(0.5 + 0.5 * steps(dice)),
    };
    let turn = Quat::from_axis_angle(dice.pick(&Vec3::AXES), FRAC_PI_4 * dice.below(8) as f32);
    shape.rotate(turn).translate(0.25 * steps(dice))
}
