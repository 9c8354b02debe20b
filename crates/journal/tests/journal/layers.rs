//! What layers cost, in passes, draw calls and targets.

use std::collections::HashMap;

use daybook_base::Color;
use daybook_journal::glam::Vec2;
use daybook_journal::ir::Batches;
use daybook_journal::{BlendMode, DrawError, Effects, Journal, Limits, MaskMode, Rect};

fn cards(journal: &mut Journal, effects: &Effects) {
    for index in 0..200_u8 {
        let corner = Vec2::new((index % 20).into(), (index / 20).into()) * 64.0 + 16.0;
        journal.push_layer(effects);
        journal.draw_rect(Rect::from_min_size(corner, Vec2::splat(32.0)), Color::RED);
        journal.pop_layer();
    }
}

/// The area of each target, by its id.
fn targets(batches: &Batches) -> HashMap<daybook_base::Id, u32> {
    let targets = batches.passes().filter_map(|pass| pass.target.as_ref());
    targets.map(|target| (target.id(), target.size_px().element_product())).collect()
}

#[test]
fn independent_layers_share_their_passes_draw_calls_and_targets() {
    let faded = Effects::new().with_opacity(0.5);
    for (effects, passes, draw_calls) in [
        (faded.clone(), 2, 2),
        (faded.clone().with_shadow(Vec2::Y, 4.0, Color::BLACK), 4, 4),
        (faded.with_blend_mode(BlendMode::Multiply), 2, 2),
    ] {
        let mut journal = Journal::new([1280, 720]);
        let [first, second] = [(); 2].map(|()| {
            cards(&mut journal, &effects);
            let batches = journal.batch(&Limits::default()).unwrap();
            assert_eq!((batches.stats().passes, batches.stats().draw_calls), (passes, draw_calls));
            targets(batches)
        });
        assert_eq!(first, second);
    }
}

#[test]
fn a_wide_blur_takes_the_passes_of_a_narrow_one_and_fewer_pixels() {
    let [narrow, wide] = [2.0, 200.0].map(|deviation| {
        let mut journal = Journal::new([640, 480]);
        journal.push_layer(&Effects::new().with_blur(deviation));
        journal.draw_rect(Rect::new(0.0, 0.0, 640.0, 480.0), Color::RED);
        journal.pop_layer();
        let batches = journal.batch(&Limits::default()).unwrap();
        (batches.stats().passes, targets(batches).values().sum::<u32>())
    });
    assert!(wide.0 == narrow.0 && wide.1 < narrow.1, "{narrow:?}, {wide:?}");
}

#[test]
fn the_memory_of_many_large_layers_levels_off_even_within_another() {
    let [few, many] = [50, 500].map(|count| {
        let mut journal = Journal::new([1280, 720]);
        journal.push_layer(&Effects::new());
        for _ in 0..count {
            journal.push_layer(&Effects::new().with_opacity(0.5));
            journal.draw_rect(Rect::new(0.0, 0.0, 1280.0, 720.0), Color::RED);
            journal.pop_layer();
        }
        journal.pop_layer();
        targets(journal.batch(&Limits::default()).unwrap()).values().sum::<u32>()
    });
    assert!(many <= few + (1 << 22) && many < 1 << 25, "{few}, {many}");
}

#[test]
fn a_layer_that_is_empty_or_unseen_takes_no_pass() {
    let mut journal = Journal::new([1280, 720]);
    cards(&mut journal, &Effects::new().with_opacity(0.0));
    journal.translate(Vec2::splat(5000.0));
    cards(&mut journal, &Effects::new().with_blur(4.0));
    assert_eq!(journal.batch(&Limits::default()).unwrap().stats().passes, 0);
}

#[test]
fn mistakes_with_layers_are_named() {
    let error = |calls: fn(&mut Journal)| {
        let mut journal = Journal::new([2000, 2000]);
        calls(&mut journal);
        journal.batch(&Limits::default()).unwrap_err()
    };
    assert!(matches!(error(Journal::pop_layer), DrawError::UnbalancedPop("pop_layer")));
    assert!(matches!(error(|it| it.start_mask(MaskMode::Alpha)), DrawError::MaskOutsideLayer));
    let too_deep = error(|journal| (0..100).for_each(|_| journal.push_layer(&Effects::new())));
    assert!(too_deep.to_string().contains("the area of the layers"), "{too_deep}");
}
