//! Batching never changes the picture: seeded random scenes, against one draw call for each entry.

mod scene;
mod strategies;

use std::cell::RefCell;

use daybook::Batching;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use self::scene::{Item, Painter, Props, SIZE_PX};
use self::strategies::Placement;
use crate::support::{Canvas, Pictures, Rig};

/// `PROPTEST_CASES` asks for more.
const SCENES: u32 = 24;

/// The pictures of `items` on each driver.
fn render(
    rig: &mut Rig,
    props: &Props,
    items: &[Item],
    batching: Batching,
    reorder: bool,
) -> Pictures {
    let draw = |(driver, backend)| {
        let mut canvas = Canvas::new(SIZE_PX, driver, backend, batching);
        let mut options = canvas.journal.options();
        options.reorder = reorder;
        canvas.journal.set_options(options);
        Painter::new(props).draw_all(&mut canvas.journal, items);
        canvas.read_back(None)
    };
    rig.backends().flat_map(draw).collect()
}

#[test]
fn random_scenes_look_the_same_under_every_strategy() {
    let rig = RefCell::new(Rig::new());
    type Check = fn(&Pictures, &Pictures);
    let kinds: [(Placement, bool, Check); 3] = [
        (Placement::OnPixels, false, |picture, oracle| _ = picture.assert_match(oracle, 1)),
        (Placement::OnPixels, true, |picture, oracle| _ = picture.assert_match(oracle, 2)),
        (Placement::Anywhere, true, |picture, oracle| {
            _ = picture.assert_match_off_edges(oracle, 2);
        }),
    ];
    let props = Props::new();
    for (seed, (placement, is_filtered, assert_close)) in (1..).zip(kinds) {
        let props = props.with_filtering(is_filtered);
        let cases = std::env::var("PROPTEST_CASES").map_or(SCENES, |cases| cases.parse().unwrap());
        let config = Config {
            cases,
            rng_seed: RngSeed::Fixed(seed),
            failure_persistence: None,
            max_shrink_iters: 400,
            ..Config::default()
        };
        let outcome = TestRunner::new(config).run(&strategies::scene(placement), |items| {
            let render = |batching, reorder| {
                render(&mut rig.borrow_mut(), &props, &items, batching, reorder)
            };
            let (oracle, merged) =
                (render(Batching::Unbatched, false), render(Batching::Merged, true));
            merged.assert_match(&render(Batching::Merged, false), 0);
            assert_close(&merged, &oracle);
            assert_close(&render(Batching::ThreeLevel, false), &oracle);
            Ok(())
        });
        outcome.unwrap_or_else(|failure| panic!("{placement:?}: {failure}"));
    }
}
