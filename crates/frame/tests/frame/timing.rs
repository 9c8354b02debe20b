//! What each node does to the clock, and when it wants its next frame.

use std::time::Duration;

use daybook_frame::{
    Easing, Event, FixedStep, Key, Node, Repeat, Timeline, fixed_step, group, sequence, switch,
};
use glam::{Mat4, Vec3};

use crate::support::{Log, ms, start, step, tap};

/// A node's name, and its time and delta in milliseconds.
type Reading = (char, u128, u128);

fn clock(log: &Log<Reading>, name: char) -> Node {
    log.watch(move |env, _| (name, env.time().as_millis(), env.delta().as_millis()))
}

/// The readings of the first frame, and of one after each of `steps`.
fn readings(root: impl FnOnce(&Log<Reading>) -> Node, steps: &[u64]) -> Vec<Reading> {
    let log = Log::new();
    let mut app = start(root(&log));
    steps.iter().for_each(|&milliseconds| _ = step(&mut app, milliseconds));
    log.take()
}

fn a_then_b(repeat: Repeat) -> impl FnOnce(&Log<Reading>) -> Node {
    move |log| sequence([(ms(100), clock(log, 'a')), (ms(50), clock(log, 'b'))], repeat)
}

#[test]
fn a_sequence_gives_each_step_its_own_clock_and_stays_on_the_last() {
    assert_eq!(
        readings(a_then_b(Repeat::Once), &[99, 1, 20, 500]),
        [('a', 0, 0), ('a', 99, 99), ('b', 0, 0), ('b', 20, 20), ('b', 520, 500)]
    );
}

#[test]
fn a_sequence_loops_or_runs_back() {
    assert_eq!(
        readings(a_then_b(Repeat::Loop), &[150, 110, 50]),
        [('a', 0, 0), ('a', 0, 0), ('b', 10, 10), ('a', 10, 10)]
    );
    assert_eq!(
        readings(a_then_b(Repeat::PingPong), &[160, 60]),
        [('a', 0, 0), ('b', 40, 40), ('a', 80, 60)]
    );
}

#[test]
fn empty_and_instant_sequences_and_switches_ask_for_nothing() {
    for &repeat in Repeat::ALL {
        let instant = sequence([(Duration::ZERO, Node::empty())], repeat);
        let mut app = start(group([sequence([], repeat), instant, switch(Key::A, [])]));
        tap(&mut app, Key::A);
        step(&mut app, 10);
        assert_eq!(app.env().next_redraw(), None);
    }
}

#[test]
fn a_sequence_asks_for_a_frame_when_its_next_step_starts() {
    let mut app = start(a_then_b(Repeat::Once)(&Log::new()));
    step(&mut app, 30);
    assert_eq!(app.env().next_redraw(), Some(ms(70)));
    step(&mut app, 70);
    assert_eq!(app.env().next_redraw(), None);
}

#[test]
fn a_switch_restarts_the_clock_at_each_press_and_wraps_around() {
    let log = Log::new();
    let mut app = start(switch(Key::Tab, [clock(&log, 'a'), clock(&log, 'b')]));
    for _ in 0..2 {
        step(&mut app, 100);
        tap(&mut app, Key::Tab);
        app.send(Event::KeyDown { key: Key::Tab, character: None, repeat: true });
        step(&mut app, 10);
    }
    let expected = [('a', 0, 0), ('a', 100, 100), ('b', 10, 10), ('b', 110, 100), ('a', 10, 10)];
    assert_eq!(log.take(), expected);
}

#[test]
fn a_trigger_holds_the_clock_and_asks_for_no_frames_until_its_key() {
    let log = Log::new();
    let moving = clock(&log, 'a').animate(Timeline::new(ms(50)), |_| Mat4::IDENTITY);
    let mut app = start(moving.trigger(Key::Space));
    step(&mut app, 100);
    assert_eq!(app.env().next_redraw(), None);
    tap(&mut app, Key::Space);
    step(&mut app, 30);
    assert_eq!(app.env().next_redraw(), Some(Duration::ZERO));
    tap(&mut app, Key::Space);
    step(&mut app, 5);
    assert_eq!(log.take(), [('a', 0, 0), ('a', 0, 0), ('a', 30, 30), ('a', 5, 5)]);
}

#[test]
fn a_scripted_key_starts_the_clock_at_its_own_time_between_frames() {
    let log = Log::new();
    let script = [(ms(70), Event::key_down(Key::Space))];
    step(&mut start(clock(&log, 'a').trigger(Key::Space)).with_script(script), 100);
    assert_eq!(log.take(), [('a', 0, 0), ('a', 30, 30)]);
}

#[test]
fn the_clock_of_a_hidden_node_goes_on() {
    let shown_later = |log: &_| clock(log, 'a').show_when(|env| env.time() >= ms(20));
    assert_eq!(readings(shown_later, &[10, 10]), [('a', 20, 10)]);
}

#[test]
fn time_passes_once_for_all_instances() {
    let twice = |log: &_| clock(log, 'a').instances([Mat4::IDENTITY; 2]);
    assert_eq!(readings(twice, &[10])[2..], [('a', 10, 10), ('a', 10, 0)]);
}

#[test]
fn an_animation_waits_moves_and_then_lets_the_window_rest() {
    let log = Log::new();
    let timeline = Timeline::new(ms(100)).with_delay(ms(40)).with_easing(Easing::In);
    let x = log.watch(|_, journal| journal.matrix().w_axis.x);
    let mut app = start(x.animate(timeline, |t| Mat4::from_translation(Vec3::X * 8.0 * t)));
    let wanted = [10, 80, 50].map(|milliseconds| {
        step(&mut app, milliseconds);
        app.env().next_redraw()
    });
    assert_eq!(log.take(), [0.0, 0.0, 1.0, 8.0]);
    assert_eq!(wanted, [Some(ms(30)), Some(Duration::ZERO), None]);
}

#[test]
fn a_loop_is_as_exact_after_a_year() {
    let timeline = Timeline::new(ms(1000)).with_repeat(Repeat::Loop);
    assert_eq!(timeline.progress(Duration::from_secs(365 * 86_400) + ms(250)), 0.25);
    assert_eq!(Timeline::new(Duration::ZERO).with_repeat(Repeat::Loop).progress(ms(1)), 1.0);
}

#[test]
fn every_easing_goes_from_0_to_1_without_a_jump() {
    for &easing in Easing::ALL {
        let values: Vec<_> = (0..=1000).map(|step| easing.apply(step as f32 / 1000.0)).collect();
        assert_eq!([values[0], values[1000]], [0.0, 1.0], "{easing}");
        assert!(values.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.01), "{easing}");
        assert_eq!(easing.to_string().parse::<Easing>().unwrap(), easing);
    }
}

fn every(interval: Duration) -> impl FnOnce(&Log<Reading>) -> Node {
    move |log| {
        let log = log.clone();
        fixed_step(interval, move |env| {
            log.push(('a', env.time().as_millis(), env.delta().as_millis()));
        })
    }
}

#[test]
fn fixed_steps_are_the_same_at_any_frame_rate() {
    let expected = [10, 20, 30, 40].map(|time| ('a', time, 10));
    for frames in [&[45][..], &[3, 4, 25, 13], &[1; 45]] {
        assert_eq!(readings(every(ms(10)), frames), expected);
    }
}

#[test]
fn fixed_steps_make_up_for_only_so_much() {
    assert_eq!(readings(every(ms(10)), &[60_000]).len(), 25);
    assert_eq!(readings(every(ms(2000)), &[2000, 2000]).len(), 2);
    assert_eq!(readings(every(Duration::ZERO), &[1]).len(), 100);
}

#[test]
fn a_fixed_step_tells_how_far_the_next_one_is() {
    let (log, mut clock) = (Log::new(), FixedStep::new(ms(8)));
    let fractions = log.clone();
    let mut app = start(daybook_frame::draw(move |env, _| {
        clock.run(env, |_| ());
        fractions.push(clock.fraction());
    }));
    step(&mut app, 10);
    assert_eq!(log.take(), [0.0, 0.25]);
    assert_eq!(app.env().next_redraw(), Some(ms(6)));
}

#[cfg(feature = "text")]
#[test]
fn the_inspector_asks_for_one_more_frame_after_a_change_and_then_rests() {
    let mut app = start(daybook_frame::inspector(&daybook_paint::Fonts::new()));
    for _ in 0..2 {
        assert_eq!(app.env().next_redraw(), Some(Duration::ZERO));
        assert_eq!(step(&mut app, 16).draw_calls, 1);
        assert_eq!(app.env().next_redraw(), None);
        assert!(!tap(&mut app, Key::A).is_consumed());
        step(&mut app, 16);
    }
}
