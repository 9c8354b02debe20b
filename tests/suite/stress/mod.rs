//! Short, seeded runs of what `cargo xtask fuzz` and `cargo xtask soak` do at length.

mod booleans;
mod dice;
mod journal_calls;
mod lifetimes;
mod mesh_graphs;

#[path = "../../../examples/soak/churn.rs"]
mod churn;

use daybook::Msaa;

use crate::support::Driver;

/// The high bytes of Knuth's linear congruential generator.
fn seeded_bytes(mut state: u64, count: usize) -> Vec<u8> {
    let next = |_| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 56) as u8
    };
    (0..count).map(next).collect()
}

#[test]
fn any_journal_calls_give_sound_batches() {
    let mut draw_calls = 0;
    for seed in 0..600 {
        let count = |batches: &daybook::ir::Batches| draw_calls += batches.stats().draw_calls;
        journal_calls::run(&seeded_bytes(seed, 2000), &Default::default(), count);
    }
    assert!(draw_calls > 6000, "{draw_calls}");
}

#[test]
fn no_driver_objects_to_the_batches_of_any_journal_calls() {
    for driver in Driver::ALL {
        let mut backend = driver.backend(Msaa::Off);
        for seed in 0..6 {
            journal_calls::run(&seeded_bytes(seed, 2000), &backend.limits(), |batches| {
                let outcome = backend.draw(batches);
                assert!(outcome.is_ok(), "{driver:?}, seed {seed}: {outcome:?}\n{batches}");
            });
        }
        assert!(backend.stats().draw_calls > 50);
    }
}

#[test]
fn any_mesh_graph_bakes_or_is_refused() {
    let baked: usize = (0..200).map(|seed| mesh_graphs::run(&seeded_bytes(seed, 200))).sum();
    assert!(baked > 1000, "{baked}");
}

#[test]
fn any_booleans_of_solids_are_closed_and_add_up() {
    let count: usize = (0..30).map(|seed| booleans::run(&seeded_bytes(seed, 200))).sum();
    assert!(count > 500, "{count}");
}

#[test]
fn device_objects_level_off_while_handles_come_and_go() {
    for driver in Driver::ALL {
        let (mut churn, mut backend) = (churn::Churn::new(), driver.backend(Msaa::Off));
        let peaks = [(); 3].map(|()| {
            let frame = |_| churn.frame(&mut *backend).map(|()| churn::objects(&*backend)).unwrap();
            (0..150).map(frame).max().unwrap()
        });
        assert!(peaks[2] <= peaks[1], "{driver:?}: {peaks:?}");
    }
}
