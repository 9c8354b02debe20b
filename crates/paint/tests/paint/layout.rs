//! Measuring, wrapping, aligning and choosing fonts.

use daybook_base::Color;
use daybook_journal::{Journal, Rect};
use daybook_paint::{Align, Canvas, FontError, Fonts, Text, TextStyle};
use glam::{Vec2, vec2};

use crate::{frame, style};

/// The advance of every glyph of DejaVu Sans Mono, in em.
const MONO_ADVANCE: f32 = 1233.0 / 2048.0;

/// A style in which each character is 10 wide.
fn mono() -> TextStyle {
    style(10.0 / MONO_ADVANCE).with_family(Fonts::MONO)
}

/// The string of each line.
fn lines(text: &Text) -> Vec<String> {
    let mut lines = vec![String::new(); text.line_count()];
    for (index, character) in text.as_str().char_indices() {
        let caret = text.caret(index);
        lines[(caret.center().y / caret.size().y) as usize].push(character);
    }
    lines
}

#[track_caller]
fn assert_near(actual: f32, expected: f32) {
    assert!((actual - expected).abs() < 0.01, "{actual} is not {expected}");
}

#[test]
fn size_is_the_longest_line_by_all_lines() {
    let text = mono().with_line_height(MONO_ADVANCE * 3.0).layout("ab\nabcde \nc");
    assert_near(text.size().x, 60.0);
    assert_near(text.size().y, 90.0);
    assert_eq!(style(16.0).layout("").size(), vec2(0.0, 20.0));
}

#[test]
fn lines_wrap_between_words_or_within_one_that_is_too_long() {
    for (string, expected) in [
        ("one two three", &["one two ", "three"][..]),
        ("well-known fact", &["well-", "known ", "fact"]),
        ("abcdefghijklmnop", &["abcdefg", "hijklmn", "op"]),
        ("a no\u{a0}gaps", &["a ", "no\u{a0}gaps"]),
    ] {
        let text = mono().with_max_width(75.0).layout(string);
        assert_eq!(lines(&text), expected);
        assert!(text.size().x <= 75.0);
    }
}

#[test]
fn text_fits_its_own_measured_width() {
    let (style, string) = (style(13.7), "The quick brown fox, مرحبا بالعالم, jumps over it");
    for end in (1..=string.len()).filter(|&end| string.is_char_boundary(end)) {
        let width = style.layout(&string[..end]).size().x;
        assert_eq!(style.with_max_width(width).layout(&string[..end]).line_count(), 1, "{end}");
    }
}

#[test]
fn every_kind_of_line_break_and_a_byte_order_mark_read_like_clean_text() {
    let style = style(16.0);
    let clean = style.layout("abc\nאבג\n");
    assert_eq!(clean.line_count(), 3);
    for ending in ["\r\n", "\r", "\x0c", "\x1c", "\u{85}", "\u{2028}", "\u{2029}"] {
        assert_eq!(style.layout(&format!("\u{feff}abc{ending}אבג{ending}")).size(), clean.size());
    }
}

#[test]
fn short_lines_align_within_the_longest() {
    for (align, left_to_right, right_to_left) in [
        (Align::Start, 0.0, 40.0),
        (Align::End, 40.0, 0.0),
        (Align::Left, 0.0, 0.0),
        (Align::Center, 20.0, 20.0),
        (Align::Right, 40.0, 40.0),
    ] {
        let text = mono().with_align(align).layout("ab\nدر\nabcdef");
        assert_near(text.selection(0..2).next().unwrap().min.x, left_to_right);
        assert_near(text.selection(3..7).next().unwrap().min.x, right_to_left);
    }
}

#[test]
fn justified_lines_fill_the_width_but_for_the_last() {
    let text = mono().with_max_width(75.0).with_align(Align::Justify).layout("ab cd efg h");
    assert_near(text.caret(5).min.x, 75.0);
    assert_near(text.caret(11).min.x, 50.0);
}

#[test]
fn the_anchor_moves_bounds_and_carets_alike() {
    let text = style(16.0).with_anchor(vec2(1.0, 0.5)).layout("anchored");
    assert_eq!(text.bounds(), Rect { min: vec2(-text.size().x, -10.0), max: vec2(0.0, 10.0) });
    assert_eq!(text.caret(0).min, text.bounds().min);
    assert_eq!(text.index_at(Vec2::ZERO), 8);
}

#[test]
fn letters_are_kerned_joined_and_marked() {
    let width = |string: &str| style(100.0).layout(string).size().x;
    assert!(width("AV") < width("A") + width("V") - 2.0);
    assert_eq!(width("x\u{301}\u{323}"), width("x"));
    assert!(width("ببب") < 3.0 * width("ب") * 0.7, "joined forms are narrower");
    assert_eq!(width("بَبِبُ"), width("ببب"));
}

#[test]
fn a_character_that_the_family_lacks_comes_from_another() {
    let hebrew = |style: TextStyle| style.layout("שלום").size().x;
    assert_eq!(hebrew(style(16.0).with_family(Fonts::MONO)), hebrew(style(16.0)));
}

#[test]
fn a_missing_family_or_weight_gives_the_nearest() {
    let width = |style: TextStyle| style.layout("Will").size().x;
    assert_eq!(width(style(16.0).with_family("No Such Family")), width(style(16.0)));
    assert_eq!(width(style(16.0).with_weight(900)), width(style(16.0).with_weight(700)));
    assert!(width(style(16.0).with_weight(700)) > width(style(16.0)));
    assert_near(width(mono().with_weight(700).with_italic(true)), 40.0);
}

#[test]
fn a_loaded_font_is_used_even_for_text_that_was_laid_out_before() {
    let fonts = Fonts::from_bytes(dejavu::sans_mono::regular()).unwrap();
    let serif = TextStyle::new(&fonts, 10.0 / MONO_ADVANCE).with_family("DejaVu Serif");
    assert_near(serif.layout("iiii").size().x, 40.0);
    assert_eq!(fonts.load(dejavu::serif::regular().to_vec()).unwrap(), "DejaVu Serif");
    assert!(serif.layout("iiii").size().x < 30.0);
    assert_eq!(fonts.families(), [Fonts::MONO, "DejaVu Serif"]);
}

#[test]
fn system_fonts_join_the_built_in_ones() {
    let style = style(16.0);
    let before = style.layout("The same").size();
    style.fonts().load_system();
    assert!(style.fonts().families().iter().any(|family| family == Fonts::SANS));
    assert_eq!(style.layout("The same").size(), before);
}

#[test]
fn what_is_not_a_font_is_refused_and_changes_nothing() {
    let (fonts, serif) = (Fonts::new(), dejavu::serif::regular());
    for data in [&b""[..], b"<html>", b"ttcf\0\x01\0\0\xff\xff\xff\xff", &serif[..serif.len() / 2]]
    {
        assert_eq!(fonts.load(data), Err(FontError::Invalid));
    }
    assert_eq!(Fonts::from_bytes(b"wOF2\0\x01\0\0").unwrap_err(), FontError::WebFont);
    assert_eq!(fonts.families(), [Fonts::SANS, Fonts::MONO]);
}

#[test]
fn extreme_styles_and_scales_give_finite_layouts_and_no_panic() {
    let extremes = [0.0, -1.0, 1e-30, 16.0, 1e30, f32::INFINITY, f32::NAN];
    let style = style(16.0).with_align(Align::Justify);
    let mut journal = Journal::new([100, 100]);
    for (a, b) in extremes.into_iter().flat_map(|a| extremes.map(|b| (a, b))) {
        let text = style.with_size(a).with_max_width(b).with_line_height(b).layout("a\tb אב c\nd");
        assert!(text.size().is_finite(), "{a} {b}");
        assert!(text.caret(text.index_at(vec2(a, b))).size().is_finite(), "{a} {b}");
        frame(&mut journal, |journal| {
            journal.reset();
            journal.scale(Vec2::splat(b));
            journal.draw_text(&text, Vec2::ZERO, Color::WHITE);
        });
    }
}

#[test]
fn text_at_a_position_that_is_not_finite_is_skipped_and_counted() {
    let text = style(16.0).layout("lost");
    let draw = |journal: &mut Journal| journal.draw_text(&text, Vec2::NAN, Color::WHITE);
    let stats = frame(&mut Journal::new([100, 100]), draw);
    assert_eq!((stats.skipped, stats.draw_calls), (1, 0));
}

#[test]
fn the_space_at_a_wrap_has_no_width_and_upsets_no_alignment() {
    let text = mono().with_max_width(45.0).with_align(Align::Right).layout("ab   wxyz");
    assert!((text.size().x - 40.0).abs() < 0.01, "{}", text.size());
    assert!((text.caret(0).min.x - 20.0).abs() < 0.01, "{:?}", text.caret(0));
}

#[test]
fn a_soft_hyphen_shows_only_where_the_line_breaks() {
    let [whole, broken] =
        [100.0, 55.0].map(|width| mono().with_max_width(width).layout("abcd\u{ad}efg"));
    let widths = [&whole, &broken].map(|text| text.size().x.round());
    assert_eq!((widths, broken.line_count()), ([70.0, 50.0], 2));
    let drawn = frame(&mut Journal::new([200, 200]), |journal| {
        journal.draw_text(&broken, Vec2::ONE, Color::WHITE);
    });
    assert_eq!(drawn.entries, 8);
}
