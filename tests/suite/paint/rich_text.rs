//! Spans, lines under and around text, and the choice of fonts that stand in.

use daybook::glam::{Vec2, vec2};
use daybook::paint::{Canvas, Fonts, Span, Text, TextStyle};
use daybook::{Color, Rect};

use super::{center_of, ink};
use crate::support::{Picture, Pictures, Rig};

fn style(size: f32) -> TextStyle {
    TextStyle::new(&Fonts::new(), size)
}

/// With the fonts of the machine, which `cargo xtask test` installs.
fn system_style() -> TextStyle {
    let style = style(32.0);
    style.fonts().load_system();
    style
}

fn render(rig: &mut Rig, text: &Text) -> Pictures {
    rig.render([160, 64], |journal| journal.draw_text(text, Vec2::splat(4.0), Color::WHITE))
}

/// Around the pixels of exactly this colour.
fn bounds_of(picture: &Picture, rgba: u32) -> Rect {
    let found = picture.positions().filter(|&(x, y)| picture.pixel(x, y) == rgba);
    let pixels = found.map(|(x, y)| Rect::from_center_size(center_of(x, y), Vec2::ONE));
    pixels.reduce(Rect::union).expect("the colour is drawn")
}

#[test]
fn spans_of_one_style_look_like_plain_text() {
    let (mut rig, body) = (Rig::new(), style(13.0).with_max_width(90.0));
    let plain = render(&mut rig, &body.with_weight(700).with_size(16.0).layout("AVA office مرحبا"));
    let spans =
        ["A", "VA of", "fice مر", "حبا"].map(|it| Span::new(it).with_weight(700).with_size(16.0));
    render(&mut rig, &body.layout_spans(spans)).assert_match(&plain, 0);
}

#[test]
fn spans_have_their_own_colours_sizes_and_rules_on_one_baseline() {
    let text = style(20.0).layout_spans([
        Span::new("H").with_color(Color::RED),
        Span::new("H").with_size(40.0),
        Span::new("   ").with_color(Color::GREEN).with_underline(true),
        Span::new("   ").with_color(Color::BLUE).with_strikethrough(true),
    ]);
    for picture in render(&mut Rig::new(), &text).iter() {
        let [small, large, under, through] =
            [0xff0000ff, 0xffffffff, 0x00ff00ff, 0x0000ffff].map(|it| bounds_of(picture, it));
        let baseline = 4.0 + text.baseline().round();
        assert_eq!([small.max.y, large.max.y], [baseline; 2], "{picture}");
        assert!((large.size().y - 2.0 * small.size().y).abs() <= 2.0);
        assert!(under.min.y >= baseline && (small.min.y..baseline).contains(&through.max.y));
        assert_eq!([under.size(), through.size()], [vec2(19.0, 1.0); 2]);
    }
}

#[test]
fn text_as_a_path_has_the_ink_of_the_text_and_an_outline_lies_behind_it() {
    let (mut rig, large) = (Rig::new(), style(40.0));
    let (text, path) = (large.layout("Wig"), large.layout("Wig").to_path());
    let drawn = ink(render(&mut rig, &text).iter().next().unwrap());
    for picture in rig.render([160, 64], |journal| journal.fill(&path, Color::WHITE)).iter() {
        assert!((ink(picture) / drawn - 1.0).abs() < 0.05, "{picture}");
    }
    for picture in render(&mut rig, &large.with_outline(3.0, Color::RED).layout("H")).iter() {
        let [letter, border] = [0xffffffff, 0xff0000ff].map(|rgba| bounds_of(picture, rgba));
        assert!(
            border.min.abs_diff_eq(letter.min - 3.0, 1.0)
                && border.max.abs_diff_eq(letter.max + 3.0, 1.0)
        );
    }
}

#[cfg(not(target_family = "wasm"))]
#[test]
fn emoji_are_in_colour_where_a_colour_font_is_loaded_and_digits_are_not() {
    let (mut rig, style) = (Rig::new(), system_style());
    let mut is_colored = |string: &str| {
        let is_vivid = |[r, g, b, _]: [u8; 4]| r.max(g).max(b) - r.min(g).min(b) > 40;
        let pictures = render(&mut rig, &style.layout(string));
        pictures.iter().all(|it| {
            it.positions().filter(|&(x, y)| is_vivid(it.pixel(x, y).to_be_bytes())).count() > 100
        })
    };
    assert!(["😀", "a😂b", "❤\u{fe0f}", "⚡"].into_iter().all(&mut is_colored));
    assert!(!["1#", "😀\u{fe0e}"].into_iter().any(is_colored));
}

#[cfg(not(target_family = "wasm"))]
#[test]
fn chinese_characters_take_the_forms_of_the_language() {
    let (mut rig, style) = (Rig::new(), system_style());
    let mut first_character = |style: &TextStyle, string: &str| {
        let picture = render(&mut rig, &style.layout(string)).into_iter().next().unwrap();
        Vec::from_iter(
            picture.positions().filter(|&(x, _)| x < 35).map(|(x, y)| picture.pixel(x, y)),
        )
    };
    let [japanese, chinese] =
        ["ja", "zh-Hans"].map(|tag| first_character(&style.with_language(tag), "直"));
    assert_ne!(japanese, chinese);
    assert_eq!(first_character(&style, "直す"), japanese);
    assert_eq!(first_character(&style, "直接"), chinese);
}
