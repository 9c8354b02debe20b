//! What text looks like: at any scale and size, in any script, and from a recording.

use daybook::glam::{Vec2, vec2};
use daybook::paint::{Canvas, Fonts, Shape, Text, TextStyle};
use daybook::{Color, Journal, Recording, Rect};

use super::{alpha, center_of, ink};
use crate::support::{Picture, Pictures, Rig};

fn style(size: f32) -> TextStyle {
    TextStyle::new(&Fonts::new(), size)
}

fn render(rig: &mut Rig, text: &Text) -> Pictures {
    rig.render([120, 60], |journal| journal.draw_text(text, vec2(10.0, 5.0), Color::WHITE))
}

/// The box around the pixels that are more than faintly inked.
fn ink_bounds(picture: &Picture) -> Rect {
    let inked = picture.positions().filter(|&(x, y)| alpha(picture, x, y) > 0.25);
    let pixels = inked.map(|(x, y)| Rect::new(x as f32, y as f32, 1.0, 1.0));
    pixels.reduce(Rect::union).expect("something is drawn")
}

#[test]
fn text_at_any_scale_factor_has_the_pixels_of_larger_text() {
    let mut rig = Rig::new();
    for scale in [1.0, 1.1, 1.25, 1.5, 2.0] {
        let larger = render(&mut rig, &style(14.0 * scale).layout("Crisp")).first();
        assert!(larger.iter().all(|picture| ink(picture) > 60.0));
        let text = style(14.0).layout("Crisp");
        let scaled = rig.render([120, 60], |journal| {
            journal.resize([120, 60], scale);
            journal.translate(vec2(0.7, 0.3));
            journal.draw_text(&text, vec2(10.3, 4.8) / scale - vec2(0.7, 0.3), Color::WHITE);
        });
        scaled.assert_match(&larger, 1);
    }
}

#[test]
fn text_of_600_pixels_has_the_outline_of_its_font() {
    // The stems and bar of DejaVu Sans's H, in 2048ths of an em, upwards from the baseline.
    let parts = [(201, 0, 202, 1493), (1137, 0, 202, 1493), (201, 711, 1138, 170)]
        .map(|(x, y, w, h)| Rect::new(x as f32, y as f32, w as f32, h as f32));
    let units_per_px = 2048.0 / 600.0;
    let text = style(600.0).layout("H");
    let position = vec2(-50.0, 450.0 - text.baseline());
    let pictures =
        Rig::new().render([360, 460], |journal| journal.draw_text(&text, position, Color::RED));
    pictures.assert_where(|x, y| {
        let at = (center_of(x, y) - vec2(-50.0, 450.0)) * vec2(1.0, -1.0) * units_per_px;
        let is_within =
            |px: f32| parts.iter().any(|part| part.expanded(px * units_per_px).contains(at));
        if is_within(-1.5) { Some(0xff0000ff) } else { (!is_within(1.5)).then_some(0) }
    });
    let area = (2.0 * 202.0 * 1493.0 + 734.0 * 170.0) / units_per_px.powi(2);
    for picture in pictures.iter() {
        assert!((ink(picture) / area - 1.0).abs() < 0.002, "{picture}: {}", ink(picture));
    }
}

#[test]
fn arabic_is_joined_and_runs_from_right_to_left() {
    let (mut rig, style) = (Rig::new(), style(32.0));
    let word = render(&mut rig, &style.layout("بيت"));
    // The final, medial and initial forms, forced from left to right.
    word.assert_match(&render(&mut rig, &style.layout("\u{202d}\u{fe96}\u{fef4}\u{fe91}")), 1);
    for picture in word.iter() {
        let Rect { min, max } = ink_bounds(picture);
        let has_ink = |x| (0..60).any(|y| alpha(picture, x, y) > 0.25);
        assert!(max.x - min.x > 30.0 && (min.x as u32..max.x as u32).all(has_ink), "{picture}");
    }
}

#[test]
fn combining_marks_sit_on_their_letters() {
    let (mut rig, style) = (Rig::new(), style(32.0));
    let mut render = |string| render(&mut rig, &style.layout(string));
    render("e\u{301}").assert_match(&render("é"), 0);
    // Neither of these has a precomposed form.
    for (bare, marked) in [("x", "x\u{301}\u{323}"), ("س", "سَِ")] {
        for (bare, marked) in render(bare).iter().zip(render(marked).iter()) {
            let (letter, whole) = (ink_bounds(bare), ink_bounds(marked));
            assert_eq!((whole.min.x, whole.max.x), (letter.min.x, letter.max.x), "{marked}");
            assert!(whole.min.y < letter.min.y && whole.max.y > letter.max.y, "{marked}");
        }
    }
}

#[test]
fn a_recording_with_clips_and_text_equals_its_calls_when_turned_clipped_and_churned() {
    let style = style(15.0);
    let widget = |journal: &mut Journal| {
        let panel = Shape::rounded_rect(Rect::new(0.0, 0.0, 90.0, 48.0), 14.0);
        journal.push_clip_shape(panel);
        journal.draw_rect(Rect::new(0.0, 0.0, 90.0, 48.0), Color::hex(0x304060));
        journal.draw_text(&style.layout("Cut at the corner"), vec2(0.4, -2.0), Color::WHITE);
        journal.push_clip(Rect::new(8.0, 22.0, 60.0, 12.0));
        journal.draw_text(&style.layout("مرحبا clipped"), vec2(2.0, 20.0), Color::YELLOW);
        journal.pop_clip();
        journal.pop_clip();
    };
    let mut rig = Rig::new();
    for scale in [1.0, 1.1] {
        // Made once, and drawn by one backend after another.
        let recording = Recording::with_scale_factor(scale, widget).unwrap();
        rig.each([128, 96], |canvas| {
            let [replayed, direct] = [true, false].map(|is_replay| {
                canvas.journal.resize([128, 96], scale);
                // This drops every glyph that the recording was made from.
                style.fonts().set_cache_limit(0);
                let churn = style.with_size(40.0).layout("Churn");
                canvas.journal.draw_text(&churn, Vec2::ZERO, Color::RED);
                canvas.flush();

                let journal = &mut canvas.journal;
                journal.clear(Color::BLACK);
                journal.push_clip(Rect::new(20.4, 8.0, 80.0, 60.3));
                journal.push_matrix();
                journal.translate(vec2(30.0, 2.0));
                journal.rotate(0.5);
                if is_replay {
                    journal.draw_recording(&recording);
                } else {
                    widget(journal);
                }
                journal.pop_matrix();
                journal.pop_clip();
                canvas.read_back(None)
            });
            replayed.assert_match_off_edges(&direct, 2);
            for picture in replayed.iter() {
                let is_text = |&(x, y): &(u32, u32)| picture.pixel(x, y) >> 24 > 0x80;
                assert!(picture.positions().filter(is_text).count() > 150);
            }
        });
    }
}

#[test]
fn text_turned_by_a_right_angle_is_as_sharp_as_upright_text() {
    let (mut rig, text) = (Rig::new(), style(14.0).layout("Turn"));
    let mut turned = |quarters: f32, origin| {
        rig.render([48, 48], |journal| {
            journal.translate(origin);
            journal.rotate(quarters * std::f32::consts::FRAC_PI_2);
            journal.draw_text(&text, vec2(3.3, 4.4), Color::WHITE);
        })
    };
    let upright = turned(0.0, Vec2::ZERO).into_iter().next().unwrap();
    assert!(ink(&upright) > 40.0);
    turned(1.0, vec2(48.0, 0.0)).assert_each(|x, y| upright.pixel(y, 47 - x));
    turned(2.0, vec2(48.0, 48.0)).assert_each(|x, y| upright.pixel(47 - x, 47 - y));
}

#[test]
fn zooming_text_moves_as_smoothly_as_its_zoom() {
    let (mut backend, text) =
        (crate::support::Driver::Gl.backend(daybook::Msaa::Off), style(14.0).layout("Zoom"));
    let strays = Vec::from_iter((0..60_u8).map(|step| {
        let (mut journal, zoom) = (Journal::new([120, 80]), 1.0 + f32::from(step) * 0.005);
        journal.clear(Color::TRANSPARENT);
        journal.scale(Vec2::splat(zoom));
        journal.draw_text(&text, vec2(40.0, 30.0), Color::WHITE);
        let picture = Picture::new("zoom", journal.read_back(&mut *backend, None).unwrap());
        let moment: Vec2 =
            picture.positions().map(|(x, y)| center_of(x, y) * alpha(&picture, x, y)).sum();
        moment / ink(&picture) / zoom
    }));
    assert!(strays.array_windows().all(|[a, b]| (a - b).abs().max_element() < 0.4), "{strays:?}");
}
