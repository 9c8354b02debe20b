//! What SVGs look like. Each is 4 by 1 units, and drawn a pixel to the unit unless it says
//! otherwise.

use daybook::paint::{Canvas, Svg, SvgReader};
use daybook::{Color, Image, Rect};

use super::ink;
use crate::support::{Pictures, Rig};

fn source(content: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 1">{content}</svg>"#)
}

fn render(rig: &mut Rig, svg: &Svg) -> Pictures {
    assert_eq!(svg.warnings(), [""; 0]);
    rig.render([4, 1], |journal| journal.draw_svg(svg, Rect::new(0.0, 0.0, 4.0, 1.0)))
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let mut rig = Rig::new();
    for (content, art) in cases {
        eprintln!("{content}");
        render(&mut rig, &Svg::from_bytes(source(content)).unwrap()).assert_art(&[art]);
    }
}

#[test]
fn shapes_strokes_markers_and_paints_are_drawn() {
    check(&[
        ("<path d='M0 0H4V1H0zM1 0H2V1H1z' fill='red' fill-rule='evenodd'/>", "R.RR"),
        ("<path d='M0 .5H4' stroke='blue' stroke-dasharray='1 0 0 0 0 0 0 0 1 1'/>", "BB.B"),
        (
            "<marker id='m' overflow='visible'><path d='M0-1h1v2H0z' fill='lime'/></marker><path d='M0 .5H2' marker-start='url(#m)' marker-end='url(#m)'/>",
            "G.G.",
        ),
        (
            "<linearGradient id='g' x2='.5' spreadMethod='reflect'><stop offset='.5' stop-color='red'/><stop offset='.5' stop-color='blue'/></linearGradient><rect width='4' height='1' fill='url(#g)'/>",
            "RBBR",
        ),
        (
            "<pattern id='p' width='.5' height='1'><rect width='1' height='1' fill='yellow'/></pattern><rect width='4' height='1' fill='url(#p)'/>",
            "Y.Y.",
        ),
        ("<rect x='.4' width='1.2' height='1' shape-rendering='crispEdges'/>", "KK.."),
    ]);
}

#[test]
fn clips_masks_blend_modes_and_filters_apply_to_groups() {
    let bar = "<rect width='4' height='1' fill='red'";
    let unit = "<rect width='1' height='1'";
    check(&[
        (&format!("<clipPath id='c'>{unit} x='1'/></clipPath>{bar} clip-path='url(#c)'/>"), ".R.."),
        (
            &format!(
                "<clipPath id='c'>{unit}/>{unit} x='2'/></clipPath>{bar} clip-path='url(#c)'/>"
            ),
            "R.R.",
        ),
        (
            &format!(
                "<mask id='m'>{unit} fill='white'/>{unit} x='1'/></mask>{bar} mask='url(#m)'/>"
            ),
            "R...",
        ),
        (&format!("{bar}/>{unit} fill='white' style='mix-blend-mode:difference'/>"), "CRRR"),
        (&format!("{bar} filter='invert(1)'/>"), "CCCC"),
        ("<rect width='2' height='1' filter='drop-shadow(1 0 0 blue)'/>", "KKB."),
        (
            &format!(
                "<filter id='f' width='4'><feOffset dx='2' result='moved'/><feFlood flood-color='lime'/><feComposite in2='moved' operator='in'/><feBlend in2='SourceGraphic'/></filter>{unit} filter='url(#f)'/>"
            ),
            "K.G.",
        ),
    ]);
}

#[test]
fn a_drawing_keeps_to_its_view_and_blends_with_nothing_behind_it() {
    let content =
        "<rect x='-9' width='99' height='1' fill='blue' style='mix-blend-mode:multiply'/>";
    let svg = Svg::from_bytes(source(content)).unwrap();
    let pictures = Rig::new().render([6, 1], |journal| {
        journal.clear(Color::RED);
        journal.draw_svg(&svg, Rect::new(0.0, 0.0, 6.0, 1.0));
    });
    pictures.assert_art(&["RBBBBR"]);
}

#[test]
fn an_icon_takes_the_colour_that_it_is_given() {
    let content = "<rect width='1' height='1'/><path d='M1 .5h1' stroke='currentColor'/><rect x='2' width='1' height='1' fill='red'/>";
    let icon = SvgReader::new().with_color(Color::GREEN).read(source(content)).unwrap();
    render(&mut Rig::new(), &icon).assert_art(&["GGR."]);
}

#[test]
fn embedded_images_are_drawn() {
    let png = Image::from_fn([2, 1].into(), |x, _| [Color::RED, Color::BLUE][x as usize])
        .unwrap()
        .encode_png()
        .unwrap();
    let inner = source("<rect width='2' height='1' fill='lime'/>");
    let [png, inner] = [&png[..], inner.as_bytes()]
        .map(|bytes| String::from_iter(bytes.iter().map(|byte| format!("%{byte:02x}"))));
    check(&[
        (&format!("<image x='1' width='2' height='1' href='data:image/png,{png}'/>"), ".RB."),
        (&format!("<image width='4' height='1' href='data:image/svg+xml,{inner}'/>"), "GG.."),
    ]);
}

#[test]
fn a_drawing_is_sharp_at_any_zoom_and_has_its_text() {
    let (mut rig, edge) = (Rig::new(), Svg::from_bytes(source("<circle cy='.5' r='2'/>")).unwrap());
    let vast = Rect::new(2.0 - 2e4, -5e3, 4e4, 1e4);
    rig.render([4, 1], |journal| journal.draw_svg(&edge, vast)).assert_art(&["KK.."]);

    let word = Svg::from_bytes(source("<text y='1' font-size='1'>Hill</text>")).unwrap();
    let path = daybook::paint::TextStyle::new(&daybook::paint::Fonts::new(), 32.0)
        .layout("Hill")
        .to_path();
    let expected = rig.render([128, 40], |journal| journal.fill(&path, Color::BLACK));
    let drawn =
        rig.render([128, 40], |journal| journal.draw_svg(&word, Rect::new(0.0, 0.0, 128.0, 40.0)));
    for (drawn, expected) in drawn.iter().zip(expected.iter()) {
        assert!((ink(drawn) / ink(expected) - 1.0).abs() < 0.01, "{drawn}");
    }
}
