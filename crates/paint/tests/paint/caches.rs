//! Unchanged text costs no shaping or rasterising, and changing text no unbounded memory.

use daybook_base::Color;
use daybook_journal::Journal;
use daybook_paint::{Canvas, Fonts, Text, TextStyle};
use glam::{Vec2, vec2};

use crate::{frame, style};

#[test]
fn fifty_thousand_unchanged_glyphs_do_no_work_on_the_second_frame() {
    let style = style(8.0);
    let mut journal = Journal::new([2000, 2000]);
    let draw = |journal: &mut Journal, scroll: f32| {
        for label in 0..2000 {
            let position = vec2((label % 12) as f32 * 160.0, (label / 12) as f32 * 11.0) + scroll;
            let text = style.layout(&format!("Label_{label:04}_has_25_glyphs_"));
            journal.draw_text(&text, position, Color::hsv(scroll, 1.0, 1.0));
        }
    };
    let first = frame(&mut journal, |journal| draw(journal, 0.0));
    let work = style.fonts().stats();
    assert_eq!((first.entries, first.draw_calls, work.layouts_shaped), (50_000, 1, 2000));

    let second = frame(&mut journal, |journal| draw(journal, 3.37));
    assert_eq!((second.entries, second.draw_calls), (50_000, 1));
    assert_eq!(style.fonts().stats(), work);
}

#[test]
fn turning_text_makes_no_new_glyphs_and_a_new_scale_no_new_layout() {
    let style = style(16.0);
    let mut journal = Journal::new([400, 400]);
    let mut draw = |radians: f32, scale: f32| {
        frame(&mut journal, |journal| {
            journal.reset();
            journal.translate(Vec2::splat(200.0));
            journal.rotate(radians);
            journal.scale(Vec2::splat(scale));
            journal.draw_text(&style.layout("Turning"), Vec2::ZERO, Color::WHITE);
        });
        style.fonts().stats()
    };
    let upright = draw(0.0, 1.0);
    assert!((1..60).all(|step| draw(step as f32 / 10.0, 1.0) == upright));
    let zoomed = draw(0.0, 2.0);
    assert!(zoomed.glyphs_rasterized > upright.glyphs_rasterized);
    assert_eq!(zoomed.layouts_shaped, 1);
}

#[test]
fn both_caches_stay_within_their_limit_and_keep_what_is_in_use() {
    const LIMIT: usize = 64 << 10;
    let style = style(12.0);
    let (fonts, mut journal) = (style.fonts(), Journal::new([800, 400]));
    fonts.set_cache_limit(LIMIT);
    let mut draw = |text: Text| {
        frame(&mut journal, |journal| journal.draw_text(&text, Vec2::ZERO, Color::WHITE));
        fonts.stats()
    };
    draw(style.layout("steady"));
    for step in 0..300 {
        let churned = draw(style.with_size(8.0 + step as f32 * 0.6).layout(&format!("{step}")));
        assert!(churned.layout_bytes <= LIMIT && churned.glyph_bytes <= LIMIT, "{churned:?}");
        assert!(churned.layout_bytes > 0 && churned.glyph_bytes > 0);
        if step < 100 {
            assert_eq!(draw(style.layout("steady")), churned, "step {step}");
        }
    }
    fonts.set_cache_limit(0);
    assert_eq!((fonts.stats().layout_bytes, fonts.stats().glyph_bytes), (0, 0));
}

#[test]
fn a_huge_glyph_takes_little_memory() {
    let style = style(100_000.0).with_anchor(Vec2::splat(0.5));
    let draw =
        |journal: &mut Journal| journal.draw_text(&style.layout("8"), Vec2::ZERO, Color::RED);
    assert_eq!(frame(&mut Journal::new([100, 100]), draw).draw_calls, 1);
    assert!((1..1 << 20).contains(&style.fonts().stats().glyph_bytes));
}

#[test]
fn only_the_lines_near_the_view_are_logged() {
    let text = style(16.0).layout(&"x\n".repeat(2000));
    let draw = |journal: &mut Journal| journal.draw_text(&text, vec2(0.0, -20_000.0), Color::RED);
    assert!((5..=10).contains(&frame(&mut Journal::new([100, 100]), draw).entries));
}

#[test]
fn fonts_styles_and_text_can_be_shared_between_threads() {
    let fonts = Fonts::new();
    let style = TextStyle::new(&fonts, 16.0);
    let text = std::thread::scope(|scope| scope.spawn(|| style.layout("shared")).join().unwrap());
    assert_eq!(style.layout("shared").size(), text.size());
    assert_eq!(fonts.stats().layouts_shaped, 1);
}
