//! A mistake is a typed error at the flush, and everything else is still drawn.

use daybook_base::Color;
use daybook_journal::glam::{Mat4, Vec2, Vec3};
use daybook_journal::{
    Batching, DrawError, Journal, Light, Lights, Projection, Recording, Rect, RenderTarget, Sdf,
    Vertex,
};

use crate::{Spy, cell, cube, flush, journal, texture};

type Calls<'a> = &'a dyn Fn(&mut Journal);

#[test]
fn each_mistake_names_its_cause_and_spares_the_draws_around_it() {
    let target = RenderTarget::new([4, 4]).unwrap();
    let in_target = |journal: &mut Journal, target: &RenderTarget, paint| {
        journal.push_target(target);
        journal.draw_rect(cell(0), &paint);
        journal.pop_target();
    };
    let nest = |journal: &mut Journal| {
        (0..256).for_each(|_| journal.push_clip_sdf(Sdf::ellipse(cell(0))));
        (0..256).for_each(|_| journal.pop_clip());
    };
    let sun = Light::directional(Vec3::X, Color::WHITE);
    let cases: [(Calls<'_>, &str); _] = [
        (&Journal::pop_matrix, "pop_matrix was called with nothing to pop"),
        (&Journal::pop_clip, "pop_clip was called"),
        (&Journal::pop_viewport, "pop_viewport was called"),
        (&Journal::pop_target, "pop_target was called"),
        (
            &|it| it.draw_indexed(&[Vertex::new(Vec3::X)], &[0, 0, 7], Color::RED),
            "index 7 is out of range for 1 vertices",
        ),
        (
            &|it| it.draw_posed(daybook_journal::Posed::from(&cube()).with_part(1), Color::RED),
            "index 1 is out of range for 1 parts",
        ),
        (&|it| it.draw_rect(cell(0), &texture(2049)), "is 2049, above the limit of 2048"),
        (&|it| in_target(it, &RenderTarget::new([4096, 1]).unwrap(), texture(1)), "is 4096, above"),
        (
            &|it| in_target(it, &target, target.texture().clone()),
            "sampled while it was being drawn into",
        ),
        (
            &|it| {
                it.set_lights(
                    (0..9).fold(Lights::ambient(Color::RED), |all, _| all.with_light(sun)),
                );
            },
            "lights is 9",
        ),
        (&|it| it.resize([640, 480], f32::NAN), "scale factor must be positive"),
        (&nest, "shaped clips is 256"),
    ];
    for &batching in Batching::ALL {
        for (mistake, message) in cases {
            let (mut journal, mut spy) = (journal(batching), Spy::default());
            journal.draw_rect(cell(1), Color::GREEN);
            mistake(&mut journal);
            journal.draw_rect(cell(2), Color::BLUE);
            let error = journal.flush(&mut spy).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
            let colors = crate::order::colors_in_order(&spy.flushes[0]);
            assert!(
                [Color::GREEN, Color::BLUE].iter().all(|color| colors.contains(color)),
                "{message}"
            );
            assert_eq!(flush(&mut journal).entries, 0);
        }
    }
}

#[test]
fn an_empty_or_oversized_screen_is_refused_and_drawing_resumes() {
    let mut journal = journal(Batching::Merged);
    for (size_px, is_empty) in [([0, 0], true), ([800, 0], true), ([9000, 9], false)] {
        journal.resize(size_px, 1.0);
        journal.draw_rect(cell(0), Color::RED);
        match journal.flush(&mut Spy::default()) {
            Err(DrawError::ZeroSize { .. }) => assert!(is_empty),
            Err(DrawError::LimitExceeded { actual: 9000, .. }) => assert!(!is_empty),
            other => panic!("{other:?}"),
        }
    }
    journal.resize([800, 600], 1.0);
    journal.draw_rect(cell(0), Color::RED);
    assert_eq!(flush(&mut journal).entries, 1);
}

#[test]
fn a_recording_refuses_what_belongs_to_its_replay() {
    let target = RenderTarget::new([1, 1]).unwrap();
    let cases: [Calls<'_>; _] = [
        &|it| it.clear(Color::RED),
        &|it| it.push_viewport(cell(0)),
        &|it| it.push_target(&target),
        &|it| it.resize([1, 1], 1.0),
        &|it| it.set_lights(Lights::ambient(Color::RED)),
        &|it| it.set_projection(Projection::new(Mat4::IDENTITY, Mat4::IDENTITY)),
        &|it| drop(it.flush(&mut Spy::default())),
    ];
    for calls in cases {
        assert!(matches!(Recording::new(calls), Err(DrawError::NotRecordable(_))));
    }
}

#[test]
fn only_the_bad_triangle_of_a_list_is_skipped() {
    let good = [Vec2::ZERO, Vec2::X, Vec2::Y];
    for &batching in Batching::ALL {
        let mut journal = journal(batching);
        let list =
            [good, [Vec2::ZERO, Vec2::NAN, Vec2::Y], good].map(|corners| corners.map(Vertex::from));
        journal.draw_triangles(list.as_flattened(), Color::RED);
        let stats = flush(&mut journal);
        assert_eq!((stats.skipped, stats.stream_bytes), (1, 64));
    }
}

#[test]
fn a_rectangle_is_skipped_whichever_side_is_not_finite() {
    for (side, bad) in (0..4).flat_map(|side| [(side, f32::NAN), (side, f32::INFINITY)]) {
        let mut sides = [10.0, 10.0, 20.0, 20.0];
        sides[side] = bad;
        let [min, max] = [0, 2].map(|first| Vec2::from_slice(&sides[first..]));
        let mut journal = journal(Batching::Merged);
        journal.draw_rect(cell(1), Color::RED);
        journal.draw_rect(Rect { min, max }, Color::RED);
        let stats = flush(&mut journal);
        assert_eq!((stats.skipped, stats.stream_bytes), (1, 32), "{sides:?}");
    }
}

#[test]
fn odd_clips_keep_everything_or_nothing() {
    let all = Rect { min: Vec2::NEG_INFINITY, max: Vec2::INFINITY };
    let hiding = [
        Rect::new(9.0, 9.0, -9.0, -9.0),
        Rect::default(),
        Rect::new(900.0, 0.0, 9.0, 9.0),
        Rect::new(f32::NAN, 0.0, 9.0, 9.0),
    ];
    let cases = [(all, 0), (Rect::new(-1e20, -1e20, 3e20, 3e20), 0)]
        .into_iter()
        .chain(hiding.map(|rect| (rect, 1)));
    for (clip, culled) in cases {
        for angle in [0.0, 0.1] {
            let mut journal = journal(Batching::Merged);
            journal.rotate(angle);
            journal.push_clip(clip);
            journal.draw_rect(cell(1), Color::RED);
            assert_eq!(flush(&mut journal).culled, culled, "{clip:?} at {angle}");
        }
    }
}

#[test]
fn an_extra_pop_in_a_target_is_reported_and_leaves_the_screens_matrix_alone() {
    let mut journal = journal(Batching::Merged);
    journal.push_matrix();
    journal.translate(Vec2::X);
    journal.push_target(&RenderTarget::new([4, 4]).unwrap());
    journal.pop_matrix();
    journal.pop_target();
    assert_eq!(journal.matrix(), Mat4::from_translation(Vec3::X));
    assert!(matches!(
        journal.flush(&mut Spy::default()),
        Err(DrawError::UnbalancedPop("pop_matrix"))
    ));
}

#[test]
fn pixels_that_no_image_could_hold_are_refused() {
    let outcome = daybook_journal::Pixels::new([32_768; 2].into(), Vec::new());
    assert!(matches!(outcome, Err(DrawError::LimitExceeded { .. })), "{outcome:?}");
}

#[test]
fn a_log_that_no_flush_could_take_stops_growing_and_the_next_frame_is_drawn() {
    let mut journal = journal(Batching::Merged);
    let source = "struct Uniforms { a: mat4x4f, b: mat4x4f, c: mat4x4f, d: vec4f }
        fn fragment(f: Fragment) -> vec4f { return uniforms.d; }";
    let shader = daybook_journal::Shader::new(source).unwrap();
    journal.set_material(&daybook_journal::Material::new().with_shader(&shader));
    let mut draws = 0_u32;
    while journal.is_visible(cell(0)) {
        draws += 1;
        assert!(draws < 1 << 22, "the log is still growing");
        journal
            .set_uniform(&shader, "d", daybook_journal::glam::Vec4::splat(draws as f32))
            .unwrap();
        journal.draw_points(&[Vertex::from(Vec2::ONE)], Color::RED);
    }
    assert!(matches!(journal.flush(&mut Spy::default()), Err(DrawError::LimitExceeded { .. })));
    journal.draw_rect(cell(0), Color::RED);
    assert_eq!(flush(&mut journal).draw_calls, 1);
}
