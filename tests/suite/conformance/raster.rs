//! Which fragments are drawn: edges, the alpha test, depth, culling, lines and points. And fog.

use daybook::glam::{Mat4, Vec2, Vec3};
use daybook::{
    Blend, Color, Compare, Cull, Depth, Fog, Journal, Material, PixelFormat, PolygonMode, Rect,
    RenderTarget, Sampler, Sdf, Texture, Vertex, Winding, mesh,
};

use super::props::{
    Form, area, cell, center_of, corners, deep_pixels, front_view, pack, panel, shift, under,
    unpack,
};
use crate::support::{Pictures, Rig};

/// Each comparison, and whether it passes a smaller, an equal and a greater value.
const COMPARISONS: [(Compare, [bool; 3]); 8] = [
    (Compare::Never, [false, false, false]),
    (Compare::Less, [true, false, false]),
    (Compare::Equal, [false, true, false]),
    (Compare::LessEqual, [true, true, false]),
    (Compare::Greater, [false, false, true]),
    (Compare::NotEqual, [true, false, true]),
    (Compare::GreaterEqual, [false, true, true]),
    (Compare::Always, [true, true, true]),
];

fn passes(x: u32, y: u32) -> bool {
    COMPARISONS[x as usize].1[y as usize]
}

/// The pictures of `scene` on the screen, and in a target.
fn on_screen_and_in_a_target(
    rig: &mut Rig,
    size_px: [u32; 2],
    scene: impl Fn(&mut Journal),
) -> Pictures {
    let mut pictures = Vec::new();
    rig.each(size_px, |canvas| {
        let target = RenderTarget::new(size_px).unwrap();
        canvas.journal.push_target(&target);
        scene(&mut canvas.journal);
        canvas.journal.reset();
        scene(&mut canvas.journal);
        pictures.extend(canvas.read_back(None));
        pictures
            .extend(canvas.read_back(Some(&target)).into_iter().map(|one| one.labelled("target")));
    });
    pictures.into_iter().collect()
}

fn at_distance(distance: f32) -> Mat4 {
    shift(0.0, 0.0, -distance)
}

#[test]
fn an_edge_through_pixel_centres_keeps_the_top_and_left_ones() {
    let mut rig = Rig::new();
    let rect = Rect::new(1.5, 10.5, 2.0, 3.0);
    for form in Form::ALL {
        let pictures = on_screen_and_in_a_target(&mut rig, [5, 17], |journal| {
            form.draw(journal, rect, Color::RED);
        });
        pictures.assert_each(|x, y| if rect.contains(center_of(x, y)) { 0xff0000ff } else { 0 });
    }
}

#[test]
fn the_alpha_test_drops_what_is_almost_opaque() {
    let texture =
        Texture::new([2, 1], PixelFormat::Rgba8Premultiplied, &[255, 0, 0, 255, 0, 250, 0, 250]);
    let texture = texture.unwrap().with_sampler(Sampler::NEAREST);
    let pictures = Rig::new().render_forms([4, 1], |journal, form| {
        journal.clear(Color::BLUE);
        journal
            .set_material(&Material::new().with_alpha_test(Compare::GreaterEqual, 254.0 / 255.0));
        form.draw(journal, area(0, 0, 4, 1), &texture);
    });
    pictures.assert_art(&["RRBB"]);
}

#[test]
fn the_alpha_test_has_every_comparison() {
    const ALPHAS: [u8; 3] = [76, 77, 78];
    let pictures = Rig::new().render([8, 3], |journal| {
        for (x, (compare, _)) in (0..).zip(COMPARISONS) {
            journal.set_material(&Material::new().with_alpha_test(compare, 77.0 / 255.0));
            for (y, alpha) in (0..).zip(ALPHAS) {
                journal.draw_rect(cell(x, y), Color::rgba(0, 0, 0, alpha));
            }
        }
    });
    pictures.assert_each(|x, y| if passes(x, y) { ALPHAS[y as usize].into() } else { 0 });
}

#[test]
fn the_depth_test_has_every_comparison() {
    let pictures = Rig::new().render_forms([8, 3], |journal, form| {
        journal.set_projection(deep_pixels(journal.size()));
        journal.set_material(&Material::new().with_depth(Depth::new(Compare::Always, true)));
        under(journal, at_distance(70.0), |journal| {
            form.draw(journal, area(0, 0, 8, 3), Color::GREEN);
        });
        for (x, (compare, _)) in (0..).zip(COMPARISONS) {
            journal.set_material(&Material::new().with_depth(Depth::new(compare, true)));
            for (y, distance) in (0..).zip([20.0, 70.0, 90.0]) {
                under(journal, at_distance(distance), |journal| {
                    form.draw(journal, cell(x, y), Color::BLUE);
                });
            }
        }
    });
    pictures.assert_each(|x, y| if passes(x, y) { 0x0000ffff } else { 0x00ff00ff });
}

#[test]
fn depth_that_is_not_written_or_is_cleared_hides_nothing() {
    let pictures = Rig::new().render_forms([4, 1], |journal, form| {
        let draw = |journal: &mut Journal, depth, z, rect, color| {
            journal.set_material(&Material::opaque().with_depth(depth));
            under(journal, shift(0.0, 0.0, z), |journal| form.draw(journal, rect, color));
        };
        draw(journal, Depth::READ_ONLY, 70.0, cell(0, 0), Color::GREEN);
        draw(journal, Depth::READ_WRITE, 70.0, area(1, 0, 3, 1), Color::GREEN);
        journal.push_clip(cell(2, 0));
        journal.clear_depth();
        journal.pop_clip();
        draw(journal, Depth::READ_WRITE, 20.0, area(0, 0, 4, 1), Color::BLUE);
        draw(journal, Depth::OFF, -20.0, cell(3, 0), Color::RED);
    });
    pictures.assert_art(&["BGBR"]);
}

#[test]
fn depth_lasts_from_one_flush_to_the_next() {
    Rig::new().each([2, 1], |canvas| {
        canvas.journal.set_material(&Material::opaque());
        under(&mut canvas.journal, shift(0.0, 0.0, 5.0), |journal| {
            journal.draw_rect(cell(0, 0), Color::GREEN);
        });
        canvas.flush();
        canvas.journal.draw_rect(area(0, 0, 2, 1), Color::BLUE);
        canvas.read_back(None).assert_art(&["GB"]);
        canvas.journal.clear_depth();
        canvas.journal.draw_rect(area(0, 0, 2, 1), Color::RED);
        canvas.read_back(None).assert_art(&["RR"]);
    });
}

#[test]
fn exact_depth_ties_go_to_the_later_draw_when_asked() {
    let [left, right] = [0, 1].map(|_| panel(Rect::UNIT).bake().unwrap());
    let pictures = Rig::new().render([1, 1], |journal| {
        let mut options = journal.options();
        options.exact_depth_ties = true;
        journal.set_options(options);
        journal.set_material(&Material::opaque());
        for (mesh, color) in [(&left, Color::RED), (&right, Color::GREEN), (&left, Color::BLUE)] {
            journal.draw_mesh(mesh, color);
        }
    });
    pictures.assert_art(&["B"]);
}

#[test]
fn culling_and_winding_are_the_same_on_the_screen_and_in_a_target() {
    let pictures = on_screen_and_in_a_target(&mut Rig::new(), [6, 3], |journal| {
        let windings = [Winding::CounterClockwise, Winding::Clockwise];
        let settings = windings
            .into_iter()
            .flat_map(|one| [Cull::None, Cull::Front, Cull::Back].map(|cull| (one, cull)));
        for (x, (winding, cull)) in (0..).zip(settings) {
            journal.set_material(&Material::new().with_front_face(winding).with_cull(cull));
            journal.draw_rect(cell(x, 0), Color::RED);
            for (y, order) in [(1, [0, 1, 2, 0, 2, 3]), (2, [2, 1, 0, 3, 2, 0])] {
                journal.draw_indexed(&corners(cell(x, y)).map(Vertex::from), &order, Color::GREEN);
            }
        }
    });
    pictures.assert_art(&["R.RRR.", "G.GGG.", "GG.G.G"]);
}

#[test]
fn a_mirrored_mesh_faces_outward_among_unmirrored_ones() {
    let front_is_green =
        |face: &mesh::Face<'_>| if face.normal().z > 0.5 { Color::GREEN } else { Color::RED };
    let cube = mesh::cube().color_faces(front_is_green).bake().unwrap();
    let pictures = on_screen_and_in_a_target(&mut Rig::new(), [5, 1], |journal| {
        journal.set_projection(front_view(journal.size()));
        journal.set_material(&Material::opaque());
        for (x, [x_sign, y_sign]) in (0..).zip([[1, 1], [-1, 1], [1, 1], [1, -1], [-1, -1]]) {
            let mirror = Mat4::from_scale(Vec3::new(x_sign as f32, y_sign as f32, 1.0));
            under(journal, shift(x as f32 + 0.5, 0.5, 0.0) * mirror, |journal| {
                journal.draw_mesh(&cube, Color::WHITE);
            });
        }
    });
    pictures.assert_art(&["GGGGG"]);
}

#[test]
fn fog_follows_its_formulas() {
    const DISTANCES: [f32; 4] = [5.0, 20.0, 30.0, 80.0];
    type Formula = fn(f32) -> f32;
    let curves: [(Fog, Formula); 3] = [
        (Fog::linear(Color::BLUE, 10.0, 50.0), |d| ((50.0 - d) / 40.0).clamp(0.0, 1.0)),
        (Fog::exp(Color::BLUE, 0.03), |d| (-0.03 * d).exp()),
        (Fog::exp2(Color::BLUE, 0.03), |d| (-(0.03 * d).powi(2)).exp()),
    ];
    let pictures = Rig::new().render_forms([4, 3], |journal, form| {
        journal.set_projection(deep_pixels(journal.size()));
        for (y, (fog, _)) in (0..).zip(curves) {
            journal.set_material(&Material::new().with_fog(fog));
            for (x, distance) in (0..).zip(DISTANCES) {
                // Fog changes no alpha, so the last row stays translucent.
                let red = if y == 2 { Color::rgba(255, 0, 0, 102) } else { Color::RED };
                under(journal, at_distance(distance), |journal| {
                    form.draw(journal, cell(x, y), red);
                });
            }
        }
    });
    pictures.assert_pixel(2, 0, 0x800080ff).assert_each(|x, y| {
        let left = curves[y as usize].1(DISTANCES[x as usize]);
        pack(unpack(0x0000ffff).lerp(unpack(0xff0000ff), left) * if y == 2 { 0.4 } else { 1.0 })
    });
}

#[test]
fn vertex_colours_blend_premultiplied_and_multiply_the_paint() {
    let ends = [Color::rgba(0, 255, 0, 0), Color::WHITE];
    let vertices =
        corners(area(0, 0, 4, 1)).map(|at| Vertex::from(at).with_color(ends[at.x as usize / 4]));
    let pictures = Rig::new().render([4, 1], |journal| {
        journal.draw_triangles(&[0, 1, 2, 0, 2, 3].map(|at| vertices[at]), Color::YELLOW);
    });
    pictures.assert_each(|x, y| pack(unpack(0xffff00ff) * center_of(x, y).x / 4.0));
}

#[test]
fn lines_and_points_are_one_pixel_wide_at_any_scale() {
    let at = |x: f32, y: f32| Vertex::from(Vec2::new(x, y) / 4.0);
    let pictures = on_screen_and_in_a_target(&mut Rig::new(), [7, 5], |journal| {
        journal.scale(Vec2::splat(4.0));
        // Drivers differ on an end that is exactly on a pixel's border.
        journal.draw_lines(&[at(0.2, 0.5), at(5.2, 0.5), at(6.5, 1.2), at(6.5, 5.2)], Color::RED);
        journal.draw_points(&[at(0.5, 2.5), at(3.3, 4.8).with_color(Color::GREEN)], Color::CYAN);
    });
    pictures.assert_art(&["RRRRR..", "......R", "C.....R", "......R", "...G..R"]);
}

#[test]
fn a_wireframe_shows_the_edges_of_triangles_and_points_their_corners() {
    let mut rig = Rig::new();
    let mut render = |mode| {
        rig.render_forms([11, 11], |journal, form| {
            journal.set_material(&Material::new().with_cull(Cull::Front).with_polygon_mode(mode));
            form.draw(journal, Rect::new(1.5, 0.5, 8.0, 8.0), Color::RED);
        })
    };
    let red_if = |is_drawn| if is_drawn { 0xff0000ff } else { 0 };
    let sides = |x, y| [x == 1 || x == 9, y == 0 || y == 8];
    render(PolygonMode::Points).assert_each(|x, y| red_if(sides(x, y) == [true; 2]));
    // Either diagonal may split the rectangle, and drivers differ at the ends of a line.
    render(PolygonMode::Wireframe).assert_pixel(5, 4, 0xff0000ff).assert_where(|x, y| {
        let is_within = (1..=9).contains(&x) && y <= 8;
        (x != y + 1 && x + y != 9).then(|| red_if(is_within && sides(x, y).contains(&true)))
    });
}

#[test]
fn anti_aliased_shapes_cover_their_area_at_any_scale() {
    use std::f32::consts::PI;
    let frame = Rect::new(2.3, 3.1, 20.0, 12.0);
    let mut rig = Rig::new();
    for (shape, expected) in [
        (Sdf::rounded_rect(frame, 4.0), 240.0 - 16.0 * (4.0 - PI)),
        (Sdf::rounded_rect(frame, 4.0).stroked(2.0), (32.0 + 8.0 * PI) * 2.0),
        (Sdf::ellipse(frame), 60.0 * PI),
        (Sdf::pie(Vec2::splat(12.0), 10.0, 0.3, PI), 50.0 * PI),
        (Sdf::arc(Vec2::splat(12.0), 9.0, 0.3, PI, 4.0), 40.0 * PI),
    ] {
        for scale in [1.0, 2.5] {
            let pictures = rig.render([64, 64], |journal| {
                journal.set_material(&Material::new().with_blend(Blend::ADD));
                journal.scale(Vec2::splat(scale));
                journal.draw_sdf(shape, Color::WHITE);
            });
            pictures.assert_match(&pictures.first(), 1);
            let picture = pictures.iter().next().unwrap();
            let covered: f32 =
                picture.positions().map(|(x, y)| unpack(picture.pixel(x, y)).w).sum();
            assert!(
                (covered / scale.powi(2) / expected - 1.0).abs() < 0.01,
                "{shape:?}: {covered}"
            );
        }
    }
}
