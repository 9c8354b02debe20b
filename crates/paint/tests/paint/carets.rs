//! From an index to a caret, and from a point back to an index.

use daybook_paint::Text;
use glam::vec2;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::style;

/// Every index that a caret can have.
fn stops(text: &Text) -> Vec<usize> {
    let step = |&index: &usize| Some(text.next_index(index)).filter(|&next| next > index);
    std::iter::successors(Some(0), step).collect()
}

fn caret_xs(text: &Text) -> Vec<f32> {
    stops(text).into_iter().map(|index| text.caret(index).min.x).collect()
}

#[test]
fn a_caret_steps_over_whole_characters() {
    let text = style(16.0).layout("e\u{301}👩\u{200d}🚀\r\nبَ");
    assert_eq!(stops(&text), [0, 3, 14, 16, 20]);
    assert_eq!(
        [0, 3, 14, 16, 20, 99].map(|index| text.previous_index(index)),
        [0, 0, 3, 14, 16, 16]
    );
    assert_eq!(text.caret(5), text.caret(3));
    assert_eq!(text.caret(usize::MAX), text.caret(20));
}

#[test]
fn carets_run_the_way_the_text_reads_also_within_ligatures() {
    let (latin, arabic) = (style(16.0).layout("office"), style(16.0).layout("سلام"));
    assert_eq!((stops(&latin).len(), stops(&arabic).len()), (7, 5));
    assert!(caret_xs(&latin).is_sorted_by(|a, b| a + 1.0 < *b));
    assert!(caret_xs(&arabic).is_sorted_by(|a, b| a - 1.0 > *b));
    assert!((caret_xs(&arabic)[0] - arabic.size().x).abs() < 0.01);
}

#[test]
fn a_point_outside_picks_the_nearest_end_of_the_nearest_line() {
    let text = style(16.0).with_max_width(60.0).layout("first second\n\nend");
    for (x, y, index) in [
        (-9.0, -99.0, 0),
        (1e30, 5.0, 5),
        (-9.0, 25.0, 6),
        (999.0, 25.0, 12),
        (30.0, 45.0, 13),
        (999.0, 999.0, 17),
    ] {
        assert_eq!(text.index_at(vec2(x, y)), index, "at {x}, {y}");
    }
}

#[test]
#[expect(clippy::reversed_empty_ranges, reason = "a selection may be dragged backwards")]
fn a_selection_has_a_rectangle_for_each_line_and_direction() {
    let text = style(16.0).layout("ab אבג cd\nef");
    let count = |range| text.selection(range).count();
    assert_eq!([count(1..1), count(0..2), count(0..5), count(10..15)], [0, 1, 2, 2]);
    let first_word = text.caret(0).union(text.caret(2));
    assert_eq!(Vec::from_iter(text.selection(2..0)), [first_word]);
}

fn strings(pieces: &'static [&str]) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(pieces), 0..16).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(6),
        cases: 128,
        ..Default::default()
    })]

    #[test]
    fn the_point_of_a_caret_leads_back_to_that_caret(
        string in strings(&["word", " ", "ffi", "e\u{301}", "\n", "\t", "אבג", "سلام", "12", "(", "漢"]),
        width in 1.0..200.0_f32,
    ) {
        let text = style(16.0).with_max_width(width).layout(&string);
        for index in stops(&text) {
            let caret = text.caret(index);
            prop_assert!(text.bounds().expanded(0.01).contains(caret.center()));
            let back = text.caret(text.index_at(caret.center()));
            prop_assert!(back.min.distance(caret.min) < 0.01, "{index}: {caret:?} {back:?}");
        }
    }

    #[test]
    fn any_string_has_its_carets_between_characters(
        string in prop::collection::vec(any::<char>(), 0..24).prop_map(String::from_iter),
        width in 0.0..100.0_f32,
    ) {
        let text = style(16.0).with_max_width(width).layout(&string);
        let stops = stops(&text);
        prop_assert_eq!(stops.last(), Some(&string.len()));
        prop_assert!(stops.iter().all(|&index| string.is_char_boundary(index)));
        prop_assert!(stops.contains(&text.index_at(text.size() / 2.0)));
    }
}
