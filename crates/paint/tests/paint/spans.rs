//! Spans of several styles, and text that is cut short.

use daybook_base::Color;
use daybook_journal::Rect;
use daybook_paint::{Span, Text};
use glam::vec2;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::style;

fn carets(text: &Text) -> Vec<Rect> {
    (0..=text.as_str().len()).map(|index| text.caret(index)).collect()
}

#[test]
fn kerning_ligatures_joining_and_wrapping_run_across_the_ends_of_spans() {
    let (style, parts) =
        (style(16.0).with_max_width(70.0), ["A", "VA of", "fice extra", "ordinary مر", "حبا"]);
    let colored =
        (0..).zip(parts).map(|(level, part)| Span::new(part).with_color(Color::rgb(level, 0, 0)));
    let plain = style.layout(&parts.concat());
    assert!(plain.line_count() > 2);
    assert_eq!(carets(&style.layout_spans(colored)), carets(&plain));
}

#[test]
fn each_line_is_as_high_as_its_largest_span() {
    let text = style(16.0).layout_spans([
        Span::new("a\nb"),
        Span::new("B").with_size(32.0),
        Span::new("\nc"),
    ]);
    assert_eq!([0, 2, 5].map(|index| text.caret(index).size().y.round()), [20.0, 40.0, 20.0]);
    assert_eq!([19.0, 21.0, 59.0, 61.0].map(|y| text.index_at(vec2(0.0, y))), [0, 2, 2, 5]);
}

#[test]
fn the_last_line_is_filled_by_characters_and_ends_in_an_ellipsis() {
    let style = style(16.0);
    let width_of = |string| style.layout(string).size().x;
    let narrow = style.with_max_width(width_of("one tw…") + 1.0);
    let one_line = narrow.with_max_lines(1).layout("one twentieth");
    assert_eq!((one_line.line_count(), one_line.size().x), (1, width_of("one tw…")));
    assert!(one_line.is_shortened() && one_line.as_str() == "one twentieth");
    assert_eq!(one_line.index_at(vec2(999.0, 0.0)), "one twentieth".len());

    assert_eq!(style.with_max_lines(2).layout("a\nbb \nc").size(), vec2(width_of("bb…"), 40.0));
    for fitting in ["one tw", "one\n"] {
        let text = narrow.with_max_lines(1).layout(fitting);
        assert_eq!((text.is_shortened(), text.size().x), (false, width_of(fitting.trim_end())));
    }
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(15),
        failure_persistence: None,
        cases: 96,
        ..Config::default()
    })]

    #[test]
    fn any_spans_keep_to_their_lines_and_width_and_have_a_caret_for_every_index(
        parts in prop::collection::vec(("[ab \n\u{ad}\u{301}אב😀直]{0,12}", 8.0..20.0_f32), 0..5),
        lines in 1..4_usize,
        width in 50.0..120.0_f32,
    ) {
        let spans =
            parts.iter().map(|(part, size)| Span::new(part).with_size(*size).with_underline(true));
        let text = style(16.0).with_max_width(width).with_max_lines(lines).layout_spans(spans);
        prop_assert!(text.line_count() <= lines);
        prop_assert!(!text.is_shortened() || text.size().x <= width + 0.01, "{text:?}");
        let room = text.bounds().expanded(0.01);
        prop_assert!(carets(&text).iter().all(|caret| room.union(*caret) == room));
    }
}
