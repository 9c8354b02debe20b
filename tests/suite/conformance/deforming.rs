//! What the device does to a mesh's vertices, against the same done beforehand.

use daybook::glam::{Mat4, Quat, Vec3, vec3};
use daybook::mesh::{self, Deformation, Elements, MorphTarget};
use daybook::{Color, Instances, Journal, Material, Posed, VertexArray};

use super::props::{area, front_view, noise_image, panel, shift, under};
use crate::support::Rig;

fn set_up(journal: &mut Journal) {
    journal.set_projection(front_view(journal.size()));
    journal.set_material(&Material::lit());
}

#[test]
fn skins_and_morph_targets_are_applied_on_the_device_in_one_draw_call() {
    let ball = mesh::sphere(16, 8)
        .scale(Vec3::splat(9.0))
        .skin(|it| [(0, 9.5 - it.position().y), (1, 9.5 + it.position().y)]);
    let vertices = mesh::VertexData::clone(&ball.bake().unwrap().data().unwrap());
    let target = |factors: Vec3| MorphTarget {
        positions: vertices.positions.iter().map(|it| it * factors).collect(),
        normals: Vec::new(),
    };
    let targets = [Vec3::X, Vec3::Y, Vec3::NEG_ONE].map(target).into();
    let array = VertexArray::from_vertices(vertices, Elements::Triangles, targets).unwrap();
    let poses = [
        ([shift(20.0, 30.0, 0.0), shift(26.0, 38.0, 0.0)], [0.5, 0.0, 0.0]),
        (
            [shift(70.0, 30.0, 0.0), shift(70.0, 30.0, 0.0) * Mat4::from_rotation_z(0.8)],
            [0.0, 1.0, -0.5],
        ),
    ];
    let deformations = poses.each_ref().map(|(joints, weights)| Deformation { joints, weights });
    let posed = |journal: &mut Journal| {
        set_up(journal);
        deformations.iter().for_each(|&it| {
            journal.draw_posed(Posed::from(&array).with_deformation(it), Color::CYAN);
        });
    };
    let mut rig = Rig::new();
    let expected = rig.render([96, 64], |journal| {
        set_up(journal);
        for deformation in deformations {
            let baked = VertexArray::from_vertices(
                array.deformed(deformation).unwrap(),
                Elements::Triangles,
                Vec::new(),
            );
            journal.draw_mesh(&baked.unwrap(), Color::CYAN);
        }
    });
    rig.render([96, 64], posed).assert_match_off_edges(&expected, 2);
    let mut journal = Journal::new([96, 64]);
    posed(&mut journal);
    assert_eq!(journal.batch(&Default::default()).unwrap().stats().draw_calls, 1);
}

#[test]
fn kept_instances_look_like_separate_draws_and_upload_nothing_again() {
    let place = |index: u16| {
        let (at, mirror) = (
            vec3(f32::from(index % 50), f32::from(index / 50), 0.0) * 6.0,
            if index.is_multiple_of(3) { -3.0 } else { 3.0 },
        );
        let matrix = Mat4::from_scale_rotation_translation(
            vec3(mirror, 2.0, 3.0),
            Quat::from_rotation_y(index.into()),
            at - 20.3,
        );
        (matrix, Color::hsv(f32::from(index) * 0.13 % 1.0, 0.8, 1.0))
    };
    let (cube, instances) = (mesh::cube().bake().unwrap(), Instances::new((0..2000).map(place)));
    let kept = |journal: &mut Journal| {
        set_up(journal);
        journal.draw_instances(&cube, &instances, Color::WHITE);
    };
    let mut rig = Rig::new();
    let expected = rig.render([96, 64], |journal| {
        set_up(journal);
        (0..2000).map(place).for_each(|(matrix, tint)| {
            under(journal, matrix, |journal| journal.draw_mesh(&cube, tint));
        });
    });
    rig.render([96, 64], kept).assert_match_off_edges(&expected, 2);
    rig.each([96, 64], |canvas| {
        let before = canvas.backend.stats().upload_bytes;
        kept(&mut canvas.journal);
        canvas.flush();
        assert!(canvas.backend.stats().upload_bytes - before < 2000 * 16);
    });
}

// A browser hands buffers back only between its own frames.
#[cfg(not(target_family = "wasm"))]
#[test]
fn updated_vertices_take_over_the_buffers_and_leave_earlier_draws_alone() {
    Rig::new().each([4, 1], |canvas| {
        let mut array = panel(area(0, 0, 1, 1)).bake().unwrap();
        let step = |array: &mut VertexArray| {
            array.update(|it| it.positions.iter_mut().for_each(|it| it.x += 1.0)).unwrap();
        };
        canvas.journal.draw_mesh(&array, Color::RED);
        step(&mut array);
        canvas.journal.draw_mesh(&array, Color::GREEN);
        canvas.journal.finish_frame(&mut *canvas.backend).unwrap();
        for _ in 0..3 {
            array.update(|_| ()).unwrap();
            canvas.journal.draw_mesh(&array, Color::GREEN);
            canvas.journal.finish_frame(&mut *canvas.backend).unwrap();
        }
        let before = canvas.backend.stats().objects_created;
        for color in [Color::BLUE, Color::WHITE] {
            step(&mut array);
            canvas.journal.draw_mesh(&array, color);
            canvas.journal.finish_frame(&mut *canvas.backend).unwrap();
        }
        assert_eq!(canvas.backend.stats().objects_created, before);
        canvas.read_back(None).assert_art(&["RGBW"]);
    });
}

#[test]
fn a_mesh_that_is_baked_again_does_not_upload_its_texture_again() {
    let textured = panel(area(0, 0, 4, 4)).texture(&noise_image([256, 256], 1));
    Rig::new().each([4, 4], |canvas| {
        for material in [
            Material::new(),
            Material::physical(&mesh::Pbr::default().unlit().with_double_sided(true)),
        ] {
            canvas.journal.set_material(&material);
            let [first, _, third] = [(); 3].map(|()| {
                let before = canvas.backend.stats().upload_bytes;
                canvas.journal.draw_mesh(&textured.bake().unwrap(), Color::WHITE);
                canvas.flush();
                canvas.backend.stats().upload_bytes - before
            });
            assert!(first >= 256 * 256 * 4 && third < 256 * 256, "{first}, then {third}");
        }
    });
}
