//! Opaque draws may swap, since the depth test sorts them, but never where their depths are equal
//! and that can be foreseen.

use daybook::glam::{Mat4, Vec3};
use daybook::{Color, Cull, Journal, Material, Mesh, Recording, Rect, mesh};

use super::props::{Form, area, cell, deep_pixels, panel, shift, under};
use crate::support::Rig;

/// Two opaque materials that cannot share a draw call.
fn looks() -> [Material; 2] {
    [Cull::None, Cull::Back].map(|cull| Material::opaque().with_cull(cull))
}

/// The third draw could join the first, but ties with the second. It is the one that must show.
fn draw_three(journal: &mut Journal, mut draw: impl FnMut(&mut Journal, usize, Color)) {
    let looks = looks();
    for (turn, color) in [Color::BLUE, Color::RED, Color::GREEN].into_iter().enumerate() {
        journal.set_material(&looks[turn % 2]);
        draw(journal, turn, color);
    }
}

#[test]
fn a_decal_in_the_plane_of_a_floor_stays_on_it() {
    let mut rig = Rig::new();
    for floor in [Form::Quad, Form::Triangles, Form::Mesh] {
        let pictures = rig.render_forms([3, 1], |journal, decal| {
            journal.set_projection(deep_pixels(journal.size()));
            journal.transform(shift(0.0, 0.0, -50.0));
            draw_three(journal, |journal, turn, color| match turn {
                1 => floor.draw(journal, area(1, 0, 2, 1), color),
                _ => decal.draw(journal, cell(turn as i32, 0), color),
            });
        });
        pictures.assert_art(&["BRG"]);
    }
}

#[test]
fn one_mesh_under_one_matrix_keeps_the_order_of_its_materials() {
    let cube = mesh::cube().bake().unwrap();
    let pictures = Rig::new().render([2, 1], |journal| {
        journal.set_projection(deep_pixels(journal.size()));
        draw_three(journal, |journal, turn, color| {
            let place = shift(turn.min(1) as f32 + 0.5, 0.5, -50.0)
                * Mat4::from_scale(Vec3::new(1.0, -1.0, 1.0));
            under(journal, place, |journal| journal.draw_mesh(&cube, color));
        });
    });
    pictures.assert_art(&["BG"]);
}

#[test]
fn a_recording_follows_the_exact_ties_of_the_journal_that_replays_it() {
    // The far panel makes each mesh thick, so that its tie cannot be foreseen.
    let thick = |rect: Rect| mesh::join([panel(rect), panel(rect).translate(Vec3::NEG_Z)]);
    let meshes = [thick(cell(0, 0)), thick(cell(0, 0))].map(|mesh: Mesh| mesh.bake().unwrap());
    let recording = Recording::new(|journal| {
        draw_three(journal, |journal, turn, color| {
            under(journal, shift(turn.min(1) as f32, 0.0, -50.0), |journal| {
                journal.draw_mesh(&meshes[turn % 2], color);
            });
        });
    });
    let recording = recording.unwrap();
    let pictures = Rig::new().render([2, 1], |journal| {
        let mut options = journal.options();
        options.exact_depth_ties = true;
        journal.set_options(options);
        journal.set_projection(deep_pixels(journal.size()));
        journal.draw_recording(&recording);
    });
    pictures.assert_art(&["BG"]);
}
