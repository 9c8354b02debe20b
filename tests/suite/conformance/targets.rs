//! Render targets, multisampling, viewports and scale factors.

use daybook::glam::Vec2;
use daybook::{
    Color, DrawError, Filter, Journal, Layer, Material, Msaa, Rect, RenderTarget, Sampler, Vertex,
};

use super::props::{Form, area, art, cell, center_of, front_view, shift, under, unpack};
use crate::support::{Pictures, Rig};

fn draw_into(journal: &mut Journal, target: &RenderTarget, draw: impl FnOnce(&mut Journal)) {
    journal.push_target(target);
    draw(journal);
    journal.pop_target();
}

#[test]
fn the_top_left_stays_there_through_any_number_of_targets() {
    const MARK: [&str; 2] = ["RG.", "B.."];
    Rig::new().each([3, 2], |canvas| {
        let mut source = art(&MARK);
        for _ in 0..3 {
            canvas.journal.clear(Color::TRANSPARENT);
            canvas.journal.draw_rect(area(0, 0, 3, 2), &source);
            canvas.read_back(None).assert_art(&MARK);
            let target = RenderTarget::new([3, 2]).unwrap();
            draw_into(&mut canvas.journal, &target, |journal| {
                journal.draw_rect(area(0, 0, 3, 2), &source);
            });
            canvas.read_back(Some(&target)).assert_art(&MARK);
            source = target.texture().clone();
        }
    });
}

#[test]
fn a_target_of_odd_width_reads_back_with_everything_logged_so_far() {
    Rig::new().each([1, 1], |canvas| {
        let target = RenderTarget::new([65, 3]).unwrap();
        canvas.journal.push_target(&target);
        for rows in 1..=3 {
            for x in 0..65 {
                canvas
                    .journal
                    .draw_rect(cell(x, rows - 1), Color::rgb(x as u8 * 3, rows as u8 * 50, 0));
            }
            let drawn = |x: u32, y: u32| (x * 3) << 24 | ((y + 1) * 50) << 16 | 0xff;
            canvas
                .read_back(Some(&target))
                .assert_each(|x, y| if y < rows as u32 { drawn(x, y) } else { 0 });
        }
    });
}

#[test]
fn a_target_that_was_never_drawn_into_is_transparent() {
    Rig::new().each([1, 1], |canvas| {
        let [sampled, read] = [0, 1].map(|_| RenderTarget::new([2, 1]).unwrap());
        canvas.journal.clear(Color::GREEN);
        canvas.journal.draw_rect(cell(0, 0), sampled.texture());
        canvas.read_back(None).assert_art(&["G"]);
        canvas.read_back(Some(&read)).assert_art(&[".."]);
    });
}

#[test]
fn each_draw_sees_a_target_as_it_was_when_logged() {
    let pictures = Rig::new().render_forms([8, 1], |journal, form| {
        let [a, b] = [0, 1].map(|_| RenderTarget::new([2, 1]).unwrap());
        draw_into(journal, &a, |journal| journal.clear(Color::RED));
        form.draw(journal, area(0, 0, 2, 1), a.texture());
        draw_into(journal, &b, |journal| {
            form.draw(journal, area(0, 0, 2, 1), a.texture());
            draw_into(journal, &a, |journal| journal.draw_rect(cell(0, 0), Color::GREEN));
            form.draw(journal, area(1, 0, 2, 1), a.texture());
        });
        form.draw(journal, area(2, 0, 2, 1), a.texture());
        draw_into(journal, &a, |journal| {
            form.draw(journal, area(0, 0, 2, 1), b.texture());
            journal.draw_rect(cell(0, 0), Color::BLUE);
        });
        form.draw(journal, area(4, 0, 2, 1), a.texture());
        form.draw(journal, area(6, 0, 2, 1), b.texture());
    });
    pictures.assert_art(&["RRGRBGRG"]);
}

#[test]
fn a_target_has_its_own_matrix_clip_and_depth() {
    let pictures = Rig::new().render([4, 1], |journal| {
        let target = RenderTarget::new([2, 1]).unwrap();
        journal.set_material(&Material::opaque());
        journal.transform(shift(1.0, 0.0, 0.0));
        journal.push_clip(area(0, 0, 3, 1));
        under(journal, shift(0.0, 0.0, 9.0), |journal| {
            journal.draw_rect(area(-1, 0, 2, 1), Color::RED);
        });
        for (rect, z, color) in
            [(cell(0, 0), 5.0, Color::GREEN), (area(0, 0, 2, 1), 1.0, Color::BLUE)]
        {
            draw_into(journal, &target, |journal| {
                journal.transform(shift(0.0, 0.0, z));
                journal.draw_rect(rect, color);
            });
            journal.draw_rect(area(-1, 0, 4, 1), Color::WHITE);
            journal.draw_rect(area(1, 0, 2, 1), target.texture());
        }
    });
    pictures.assert_art(&[".RGB"]);
}

#[test]
fn sampling_the_target_being_drawn_is_an_error_and_the_rest_is_drawn() {
    Rig::new().each([1, 1], |canvas| {
        let target = RenderTarget::new([2, 1]).unwrap();
        canvas.journal.push_target(&target);
        for material in [
            Material::new().with_layers([Layer::new(target.texture())]),
            Material::new().with_layers([Layer::default(), Layer::new(target.texture())]),
        ] {
            for form in Form::ALL {
                canvas.journal.set_material(&Material::new());
                canvas.journal.draw_rect(cell(0, 0), Color::GREEN);
                canvas.journal.set_material(&material);
                form.draw(&mut canvas.journal, cell(1, 0), Color::WHITE);
                let outcome = canvas.journal.flush(canvas.backend);
                assert!(matches!(outcome, Err(DrawError::TargetFeedback)), "{form:?}: {outcome:?}");
                canvas.read_back(Some(&target)).assert_art(&["G."]);
            }
        }
    });
}

#[test]
fn a_target_or_screen_of_no_size_or_beyond_the_limit_is_an_error() {
    assert!(matches!(RenderTarget::new([4, 0]), Err(DrawError::ZeroSize { .. })));
    Rig::new().each([1, 1], |canvas| {
        let too_wide = [canvas.backend.limits().max_texture_side_px + 1, 1];
        let outcome = RenderTarget::new(too_wide).and_then(|target| {
            draw_into(&mut canvas.journal, &target, |journal| journal.clear(Color::RED));
            canvas.journal.flush(canvas.backend)
        });
        assert!(matches!(outcome, Err(DrawError::LimitExceeded { .. })), "{outcome:?}");

        let mut draw_at = |size_px: [u32; 2]| {
            canvas.journal.resize(size_px, 1.0);
            canvas.journal.clear(Color::BLUE);
            canvas.journal.draw_rect(cell(0, 0), Color::GREEN);
            canvas.journal.flush(canvas.backend)
        };
        draw_at([800, 600]).unwrap();
        assert!(matches!(draw_at([0, 0]), Err(DrawError::ZeroSize { .. })));
        assert!(matches!(draw_at([800, 0]), Err(DrawError::ZeroSize { .. })));
        assert!(matches!(draw_at(too_wide), Err(DrawError::LimitExceeded { .. })));
        draw_at([3, 2]).unwrap();
        canvas.read_back(None).assert_art(&["GBB", "BBB"]);
    });
}

#[test]
fn the_mipmaps_of_a_target_follow_what_is_drawn_into_it() {
    let pictures = Rig::new().render([2, 1], |journal| {
        let target = RenderTarget::new([8, 8]).unwrap();
        let mipmapped = target.texture().with_sampler(Sampler::LINEAR.with_mipmaps(Filter::Linear));
        for x in 0..2 {
            draw_into(journal, &target, |journal| {
                journal.draw_rect(area(x * 6, 0, 2, 8), Color::RED);
            });
            journal.draw_rect(cell(x, 0), &mipmapped);
        }
    });
    pictures.assert_pixels(&[0x40000040, 0x80000080]);
}

/// Rectangles that end halfway across a pixel, and one that covers samples but no centre.
fn half_pixels(journal: &mut Journal) {
    journal.draw_rect(Rect::new(0.0, 0.0, 1.5, 1.0), Color::RED);
    journal.draw_rect(Rect::new(2.0, 0.0, 1.0, 1.5), Color::GREEN);
    journal.draw_rect(Rect::new(0.0, 1.0, 0.25, 1.0), Color::BLUE);
    // Nothing crosses the clip's left side, where Mesa 22's software scissor leaks half a pixel.
    journal.push_clip(Rect::new(2.6, 0.0, 1.0, 1.4));
    journal.draw_rect(area(3, 0, 9, 9), Color::WHITE);
    journal.pop_clip();
}

const HALF_PIXELS: [u32; 8] =
    [0xff0000ff, 0x80000080, 0x00ff00ff, !0, 0x00004040, 0, 0x00800080, 0];

#[test]
fn a_multisampled_screen_or_target_shades_edges_by_coverage() {
    let mut rig = Rig::multisampled(Msaa::X4);
    rig.render([4, 2], half_pixels).assert_pixels(&HALF_PIXELS);
    rig.each([4, 2], |canvas| {
        let target = RenderTarget::multisampled([4, 2], Msaa::X4).unwrap();
        draw_into(&mut canvas.journal, &target, half_pixels);
        canvas.journal.draw_rect(area(0, 0, 4, 2), target.texture());
        canvas.read_back(None).assert_pixels(&HALF_PIXELS);
        // The samples outlast the flush, so the two halves of this pixel leave no seam.
        let other_half = Rect::new(1.5, 0.0, 0.5, 1.0);
        draw_into(&mut canvas.journal, &target, |journal| {
            journal.draw_rect(other_half, Color::BLUE);
        });
        canvas.read_back(Some(&target)).assert_pixel(1, 0, 0x800080ff);
    });
}

#[test]
fn multisampling_smooths_slopes_and_shows_no_neighbour_in_the_atlas() {
    let slope = [Vec2::ZERO, Vec2::new(0.0, 12.0), Vec2::new(31.0, 12.0)];
    let mut rig = Rig::multisampled(Msaa::X4);
    let drawn = rig
        .render([32, 12], |journal| journal.draw_triangles(&slope.map(Vertex::from), Color::RED));
    let abutting = rig.render([32, 12], |journal| {
        let neighbours = ["G", "R", "G"].map(|letter| art(&[letter]).with_sampler(Sampler::LINEAR));
        neighbours.iter().for_each(|texture| journal.draw_rect(cell(0, 11), texture));

        journal.draw_rect(Rect::new(0.0, 0.0, 9.7, 12.0), &neighbours[1]);
        journal.draw_rect(Rect::new(9.7, 0.0, 30.0, 12.0), &neighbours[1]);
    });
    abutting.assert_each(|_, _| 0xff0000ff);
    for picture in drawn.iter() {
        for (x, y) in picture.positions() {
            // The share of the pixel below the slope. One sample would be off by up to a half.
            let below =
                |step: u8| y as f32 + 1.0 - (x as f32 + f32::from(step) / 99.0) * 12.0 / 31.0;
            let share = (0..100).map(|step| below(step).clamp(0.0, 1.0)).sum::<f32>() / 100.0;
            let alpha = unpack(picture.pixel(x, y)).w;
            assert!((alpha - share).abs() < 0.25, "{picture}: {alpha} at {x}, {y}");
        }
    }
}

#[test]
fn viewports_nest_move_the_origin_and_clip() {
    let pictures = Rig::new().render_forms([6, 4], |journal, form| {
        journal.push_viewport(area(1, 1, 4, 2));
        journal.clear(Color::BLUE);
        form.draw(journal, area(-1, -1, 2, 2), Color::RED);
        journal.push_viewport(area(2, 1, 9, 9));
        form.draw(journal, area(0, 0, 9, 9), Color::GREEN);
        journal.pop_viewport();
        journal.pop_viewport();
        form.draw(journal, cell(0, 0), Color::WHITE);
    });
    pictures.assert_art(&["W.....", ".RBBB.", ".BBGG.", "......"]);
}

#[test]
fn a_projection_fills_its_viewport_even_where_that_leaves_the_screen() {
    let pictures = Rig::new().render_forms([6, 3], |journal, form| {
        journal.set_projection(front_view(Vec2::splat(2.0)));
        for viewport in [area(0, 0, 4, 2), area(4, -1, 4, 4)] {
            journal.push_viewport(viewport);
            form.draw(journal, area(-1, -1, 2, 2), Color::RED);
            form.draw(journal, area(1, 1, 2, 2), Color::GREEN);
            journal.pop_viewport();
        }
    });
    pictures.assert_art(&["..GG..", "RR..RR", "....RR"]);
}

#[track_caller]
fn assert_red_within(pictures: &Pictures, pixels: Rect) {
    pictures.assert_each(|x, y| if pixels.contains(center_of(x, y)) { 0xff0000ff } else { 0 });
}

#[test]
fn the_screen_and_each_target_clip_by_their_own_scale_factor() {
    let scene = |journal: &mut Journal| {
        journal.push_clip(area(1, 2, 4, 3));
        journal.draw_rect(area(0, 0, 4, 9), Color::RED);
        journal.pop_clip();
    };
    Rig::new().each([12, 12], |canvas| {
        canvas.journal.resize([12, 12], 1.5);
        canvas.journal.clear(Color::TRANSPARENT);
        let targets =
            [1.0, 2.0].map(|scale| RenderTarget::new([12, 12]).unwrap().with_scale_factor(scale));
        targets.iter().for_each(|target| draw_into(&mut canvas.journal, target, scene));
        scene(&mut canvas.journal);
        assert_red_within(&canvas.read_back(None), area(1, 3, 5, 4));
        assert_red_within(&canvas.read_back(Some(&targets[0])), area(1, 2, 3, 3));
        assert_red_within(&canvas.read_back(Some(&targets[1])), area(2, 4, 6, 6));

        canvas.journal.clear(Color::TRANSPARENT);
        canvas.journal.push_viewport(area(2, 4, 4, 2));
        canvas.journal.draw_rect(area(-9, -9, 11, 99), Color::RED);
        assert_red_within(&canvas.read_back(None), area(3, 6, 3, 3));
    });
}

#[test]
fn looking_at_the_batches_does_not_use_up_a_targets_first_clear() {
    Rig::new().each([2, 1], |canvas| {
        let target = RenderTarget::new([2, 1]).unwrap();
        let scene = |journal: &mut daybook::Journal| {
            journal.clear(Color::BLUE);
            journal.push_target(&target);
            journal.draw_rect(cell(0, 0), Color::RED);
            journal.pop_target();
            journal.draw_rect(area(0, 0, 2, 1), target.texture());
        };
        scene(&mut canvas.journal);
        canvas.journal.batch(&canvas.backend.limits()).unwrap();
        scene(&mut canvas.journal);
        canvas.read_back(None).assert_art(&["RB"]);
    });
}
