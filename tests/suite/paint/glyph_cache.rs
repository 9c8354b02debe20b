//! Glyphs that are logged stay right, whatever happens to their caches before the flush.

use daybook::glam::{Vec2, vec2};
use daybook::paint::{Canvas, Fonts, TextStyle};
use daybook::{Color, Journal, Rect};

use super::ink;
use crate::support::Rig;

const SIZE_PX: [u32; 2] = [96, 48];
const LAST_PIXEL: Rect = Rect::new(95.0, 47.0, 1.0, 1.0);

/// Two labels, and between them draws that are clipped to the last pixel and then covered.
fn labels(journal: &mut Journal, style: &TextStyle, between: impl Fn(&mut Journal)) {
    journal.draw_text(&style.layout("Before"), vec2(2.0, 2.0), Color::WHITE);
    journal.push_clip(LAST_PIXEL);
    between(journal);
    journal.draw_rect(LAST_PIXEL, Color::BLUE);
    journal.pop_clip();
    journal.draw_text(&style.layout("Before, after"), vec2(2.0, 24.0), Color::YELLOW);
}

/// Draws the largest glyphs that are bitmaps over the last pixel: more than an atlas page of them.
fn flood(journal: &mut Journal, style: &TextStyle) {
    for size in (100..=160).step_by(2) {
        let style = style.with_size(size as f32).with_weight(700).with_anchor(Vec2::splat(0.5));
        for letter in "ABCDGHKMNOQRUVWXYZ@%&#ÆŒЖШЩЮ".chars() {
            journal.draw_text(&style.layout(&letter.to_string()), LAST_PIXEL.min, Color::RED);
        }
    }
}

#[test]
fn the_atlas_grows_in_the_middle_of_a_frame() {
    let (mut rig, style) = (Rig::new(), TextStyle::new(&Fonts::new(), 14.0));
    let calm = rig.render(SIZE_PX, |journal| labels(journal, &style, |_| ())).first();
    assert!(calm.iter().all(|picture| ink(picture) > 200.0));
    rig.each(SIZE_PX, |canvas| {
        // The first frame leaves a small page on the backend, which the second outgrows.
        labels(&mut canvas.journal, &style, |_| ());
        canvas.flush();
        canvas.journal.clear(Color::TRANSPARENT);
        labels(&mut canvas.journal, &style, |journal| flood(journal, &style));
        canvas.read_back(None).assert_match(&calm, 1);
    });
    assert!(style.fonts().stats().glyph_bytes > 2048 * 2048);
}

#[test]
fn glyphs_are_evicted_in_the_middle_of_a_frame() {
    const LIMIT: usize = 16 << 10;
    let (mut rig, style) = (Rig::new(), TextStyle::new(&Fonts::new(), 14.0));
    let calm = rig.render(SIZE_PX, |journal| labels(journal, &style, |_| ())).first();
    style.fonts().set_cache_limit(LIMIT);
    let rasterized = || style.fonts().stats().glyphs_rasterized;
    rig.each(SIZE_PX, |canvas| {
        // Later frames reuse the places in the atlas that evicted glyphs had.
        for _ in 0..3 {
            canvas.journal.clear(Color::TRANSPARENT);
            labels(&mut canvas.journal, &style, |journal| {
                for size in 20..50 {
                    let text =
                        style.with_size(size as f32).with_anchor(Vec2::splat(0.5)).layout("W");
                    journal.draw_text(&text, LAST_PIXEL.min, Color::RED);
                }
                let before = rasterized();
                journal.draw_text(&style.layout("B"), vec2(90.0, 40.0), Color::RED);
                assert_eq!(rasterized(), before + 1, "the first label's glyphs are evicted");
            });
            canvas.read_back(None).assert_match(&calm, 1);
            assert!(style.fonts().stats().glyph_bytes <= LIMIT);
        }
    });
}
