//! A logged draw keeps what it was logged with, and reaches the driver only in the flush.

use daybook::glam::{Mat4, Vec2, Vec3};
use daybook::{
    Batching, Blend, Color, Cull, Depth, Fog, Journal, Layer, Material, Rect, Sdf, Vertex,
};

use super::props::{Form, area, art, cell, corners, panel, shift, under};
use crate::support::Rig;

#[test]
fn changes_of_state_between_quads_and_meshes_need_only_one_flush() {
    Rig::new().each([6, 4], |canvas| {
        let before = canvas.backend.stats();
        let plain = Material::new();
        let rows = [
            (plain.clone(), Color::RED),
            (plain.with_depth(Depth::READ_WRITE), Color::GREEN),
            (plain.with_fog(Fog::linear(Color::BLUE, -2.0, -1.0)), Color::RED),
            (plain.with_cull(Cull::Front), Color::RED),
            (plain.with_layers([Layer::new(&art(&["Y"]))]), Color::WHITE),
            (plain, Color::CYAN),
        ];
        for (x, (material, color)) in (0..).zip(rows) {
            canvas.journal.set_material(&material);
            (0..)
                .zip(Form::ALL)
                .for_each(|(y, form)| form.draw(&mut canvas.journal, cell(x, y), color));
        }
        let stats = canvas.flush();
        assert_eq!(stats.passes, 1);
        assert_eq!(canvas.backend.stats().draw_calls - before.draw_calls, stats.draw_calls as u64);
        canvas.read_back(None).assert_art(&["RGB.YC"; 4]);
    });
}

#[test]
fn three_levels_split_by_layout_then_material_then_matrix() {
    let [a, b] =
        ["R", "G"].map(|letter| Material::new().with_layers([Layer::new(&art(&[letter]))]));
    let c = Material::new().with_layers(["C", "M"].map(|letter| Layer::new(&art(&[letter]))));
    let (m, n) = (shift(0.0, 0.0, 0.0), shift(0.0, 1.0, 0.0));
    Rig::new().each([7, 2], |canvas| {
        for (x, (material, matrix)) in
            (0..).zip([(&a, m), (&a, m), (&a, n), (&b, n), (&b, n), (&c, n), (&a, m)])
        {
            canvas.journal.set_material(material);
            canvas.journal.set_matrix(matrix);
            canvas.journal.draw_rect(cell(x, 0), Color::WHITE);
        }
        let stats = canvas.flush();
        if canvas.journal.options().batching == Batching::ThreeLevel {
            assert_eq!((stats.layout_batches, stats.material_batches, stats.draw_calls), (3, 4, 5));
        }
        canvas.read_back(None).assert_art(&["RR....R", "..RGGB."]);
    });
}

#[test]
fn a_texture_or_material_that_is_replaced_or_dropped_is_still_drawn() {
    let pictures = Rig::new().render_forms([4, 1], |journal, form| {
        form.draw(journal, cell(0, 0), &art(&["G"]));
        form.draw(journal, cell(1, 0), &art(&["B"]));
        for (x, letter) in [(2, "R"), (3, "B")] {
            journal.set_material(&journal.material().with_layers([Layer::new(&art(&[letter]))]));
            form.draw(journal, cell(x, 0), Color::WHITE);
        }
    });
    pictures.assert_art(&["GBRB"]);
}

#[test]
fn overlapping_translucent_draws_keep_their_order() {
    // The second material draws like the first, but cannot share a draw call with it.
    let materials = [Material::new(), Material::new().with_cull(Cull::Back)];
    let pictures = Rig::new().render_forms([3, 1], |journal, form| {
        journal.clear(Color::BLACK);
        for (x, color) in (0..).zip([Color::RED, Color::GREEN, Color::BLUE]) {
            journal.set_material(&materials[x as usize % 2]);
            form.draw(journal, area(x, 0, 3, 1), color.with_alpha(0.5));
        }
    });
    pictures.assert_pixels(&[0x800000ff, 0x408000ff, 0x204080ff]);
}

#[test]
fn a_shape_that_is_not_finite_is_skipped_and_counted() {
    let mesh = panel(Rect::UNIT).bake().unwrap();
    type Shape<'a> = &'a dyn Fn(&mut Journal, f32);
    let bad_shapes: [Shape<'_>; 6] = [
        &|journal, bad| {
            journal.draw_rect(Rect { min: Vec2::ZERO, max: Vec2::new(bad, 1.0) }, Color::RED);
        },
        &|journal, bad| journal.draw_sdf(Sdf::ellipse(Rect::new(0.0, bad, 3.0, 3.0)), Color::RED),
        &|journal, bad| {
            journal.draw_triangles(
                &corners(Rect::new(0.0, 0.0, 3.0, bad)).map(Vertex::from)[..3],
                Color::RED,
            );
        },
        &|journal, bad| {
            journal
                .draw_lines(&[Vec3::ZERO, Vec3::new(3.0, 1.0, bad)].map(Vertex::new), Color::RED);
        },
        &|journal, bad| {
            under(journal, shift(bad, 0.0, 0.0), |journal| {
                journal.draw_rect(Rect::UNIT, Color::RED);
            });
        },
        &|journal, bad| {
            under(journal, shift(0.0, bad, 0.0), |journal| journal.draw_mesh(&mesh, Color::RED));
        },
    ];
    Rig::new().each([3, 1], |canvas| {
        for (index, draw_bad) in bad_shapes.iter().enumerate() {
            for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
                canvas.journal.clear(Color::TRANSPARENT);
                canvas.journal.draw_rect(cell(0, 0), Color::GREEN);
                draw_bad(&mut canvas.journal, bad);
                canvas.journal.draw_rect(cell(2, 0), Color::BLUE);
                assert_eq!(canvas.flush().skipped, 1, "shape {index} with {bad}");
                canvas.read_back(None).assert_art(&["G.B"]);
            }
        }
    });
}

#[test]
fn what_is_out_of_view_is_dropped_but_not_what_reaches_in() {
    Rig::new().each([2, 2], |canvas| {
        for form in Form::ALL {
            canvas.journal.clear(Color::TRANSPARENT);
            form.draw(&mut canvas.journal, area(9, 0, 9, 9), Color::RED);
            form.draw(&mut canvas.journal, Rect::new(-9.0, -9.0, 9.6, 9.6), Color::GREEN);
            let turn = shift(5.0, 1.0, 0.0) * Mat4::from_rotation_z(std::f32::consts::PI);
            under(&mut canvas.journal, turn, |journal| {
                form.draw(journal, area(0, -1, 4, 1), Color::BLUE);
            });
            let culled = canvas.flush().culled;
            assert!(
                culled == 1 || canvas.journal.options().batching != Batching::Merged,
                "{form:?}"
            );
            canvas.read_back(None).assert_art(&["G.", ".B"]);
        }
    });
}

#[test]
fn one_material_works_in_two_journals_that_share_a_backend() {
    let material = Material::new().with_blend(Blend::ADD).with_layers([Layer::new(&art(&["RG"]))]);
    Rig::new().each([4, 1], |canvas| {
        let mut other = Journal::new([4, 1]);
        other.set_options(canvas.journal.options());
        other.clear(Color::TRANSPARENT);
        // The two journals meet the textures in a different order.
        other.draw_rect(area(2, 0, 2, 1), &art(&["B"]));
        for (x, journal) in [(0, &mut canvas.journal), (2, &mut other)] {
            journal.set_material(&material);
            journal.draw_rect(area(x, 0, 2, 1), Color::WHITE);
        }
        canvas.read_back(None).assert_art(&["RG.."]);
        other.flush(canvas.backend).unwrap();
        canvas.journal.draw_rect(area(0, 0, 2, 1), Color::WHITE);
        canvas.read_back(None).assert_art(&["RGMC"]);
    });
}
