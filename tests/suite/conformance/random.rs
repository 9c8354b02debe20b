//! Batching never changes the picture: seeded random scenes, against a flush after every call.

mod painter;
mod props;
mod scene;

use std::cell::RefCell;

use daybook::Batching;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use self::painter::Painter;
use self::props::{MATERIALS, Props};
use self::scene::{Placement, SIZE_PX, Scene};
use crate::support::{Canvas, Driver, Pictures};

/// The scenes for each driver. `DAYBOOK_SCENES` asks for another number, and `DAYBOOK_SEED` for
/// others.
const SCENES: u64 = 24;

#[derive(Clone, Copy, Debug)]
enum Manner {
    /// Each call is flushed before the next, and a recording's calls are made in its place.
    Reference,
    Batched {
        batching: Batching,
        reorder: bool,
    },
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().expect(name))
}

fn check_scenes(driver: Driver) {
    let backend = RefCell::new(driver.backend(daybook::Msaa::Off));
    let render = |props: &Props, scene: &Scene, manner| {
        let (batching, reorder) = match manner {
            Manner::Reference => (Batching::Unbatched, false),
            Manner::Batched { batching, reorder } => (batching, reorder),
        };
        let mut backend = backend.borrow_mut();
        let mut canvas = Canvas::new(SIZE_PX, driver, &mut **backend, batching);
        let mut options = canvas.journal.options();
        options.reorder = reorder;
        canvas.journal.set_options(options);
        canvas.journal.resize(SIZE_PX, scene.scale_factor);
        let flushes_to = matches!(manner, Manner::Reference).then_some(&mut *canvas.backend);
        Painter::new(props, flushes_to).draw_all(&mut canvas.journal, &scene.items);
        canvas.read_back(None)
    };

    type Check = fn(&Pictures, &Pictures);
    let kinds: [(Placement, bool, Check); 3] = [
        (Placement::OnPixels, false, |picture, reference| _ = picture.assert_match(reference, 1)),
        (Placement::OnPixels, true, |picture, reference| _ = picture.assert_match(reference, 2)),
        (Placement::Anywhere, true, |picture, reference| {
            _ = picture.assert_match_off_edges(reference, 2);
        }),
    ];
    // A round keeps to a few materials, or a software driver would forget and recompile their
    // programs.
    let others = MATERIALS - 1;
    let palettes = (0..others).map(|first| [first, (first + 3) % others].map(|other| other + 1));
    let rounds = Vec::from_iter(
        kinds.into_iter().flat_map(|kind| palettes.clone().map(move |palette| (kind, palette))),
    );
    let (props, count) = (Props::new(), rounds.len() as u64);
    for (seed, ((placement, is_filtered, assert_close), materials)) in
        (setting("DAYBOOK_SEED", 0) * count..).zip(rounds)
    {
        let props = props.for_scenes(placement, is_filtered);
        let config = Config {
            cases: setting("DAYBOOK_SCENES", SCENES).div_ceil(count) as u32,
            rng_seed: RngSeed::Fixed(seed),
            failure_persistence: None,
            max_shrink_iters: 2000,
            max_shrink_time: 30_000,
            ..Config::default()
        };
        let outcome =
            TestRunner::new(config).run(&scene::any_scene(placement, materials), |scene| {
                let batched = |batching, reorder| {
                    render(&props, &scene, Manner::Batched { batching, reorder })
                };
                let (reference, merged) =
                    (render(&props, &scene, Manner::Reference), batched(Batching::Merged, true));
                let in_order = batched(Batching::Merged, false);
                match placement {
                    Placement::OnPixels => merged.assert_match(&in_order, 0),
                    // Other groups get other programs, which can round a slanted hard edge the
                    // other way.
                    Placement::Anywhere => merged.assert_match_off_edges(&in_order, 0),
                };
                assert_close(&merged, &reference);
                assert_close(&batched(Batching::ThreeLevel, false), &reference);
                assert_close(&batched(Batching::Unbatched, false), &reference);
                Ok(())
            });
        outcome.unwrap_or_else(|failure| panic!("\n{placement:?}: {failure:?}"));
    }
}

#[test]
fn random_scenes_match_a_flush_after_every_call_on_desktop_gl() {
    check_scenes(Driver::Gl);
}

#[test]
fn random_scenes_match_a_flush_after_every_call_on_gles() {
    check_scenes(Driver::Gles);
}

#[test]
fn random_scenes_match_a_flush_after_every_call_on_wgpu() {
    check_scenes(Driver::Wgpu);
}
