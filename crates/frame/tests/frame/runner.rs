//! The life of a tree: preparing, failing, resizing, and what it asks of the window.

use std::time::Duration;

use daybook_base::Color;
use daybook_frame::{
    BackendKind, Cursor, Env, Event, FrameError, Headless, Key, MainLoopItem, Node, Response, draw,
    group, on_event, on_key, switch,
};
use daybook_journal::{DrawError, Journal, Rect};
use glam::{UVec2, vec2};

use crate::support::{Log, ms, start, step, tap};

struct Phases(Log<&'static str>, Result<(), &'static str>);

impl MainLoopItem for Phases {
    fn prepare(&mut self, _: &mut Env) -> Result<(), FrameError> {
        self.0.push("prepare");
        self.1.map_err(FrameError::other)
    }

    fn execute(&mut self, _: &mut Env, _: &mut Journal) -> Result<(), FrameError> {
        self.0.push("execute");
        Ok(())
    }

    fn handle_event(&mut self, _: &mut Env, _: &Event) -> Response {
        self.0.push("event");
        Response::Ignored
    }
}

#[test]
fn a_node_is_prepared_once_and_first_even_if_it_is_hidden() {
    let log = Log::new();
    let mut app = start(switch(Key::Tab, [Node::empty(), Phases(log.clone(), Ok(())).into()]));
    assert_eq!(log.take(), ["prepare"]);
    tap(&mut app, Key::Tab);
    step(&mut app, 1);
    assert_eq!(log.take(), ["event", "execute"]);
}

#[test]
fn a_node_that_cannot_be_prepared_is_never_run_and_its_error_comes_out() {
    let log = Log::new();
    let mut app = Headless::new([8, 8], Phases(log.clone(), Err("no such level")));
    app.send(Event::Wake);
    assert_eq!(app.advance(ms(1)).unwrap_err().to_string(), "no such level");
    assert_eq!(log.take(), ["prepare", "prepare"]);
}

#[test]
fn frames_are_skipped_while_the_window_is_empty() {
    let log = Log::new();
    let mut app = start(log.watch(|env, journal| (journal.size(), env.delta())));
    for size in [[0, 0], [800, 0], [400, 300]] {
        app.send(Event::Resized { size_px: size.into() });
        step(&mut app, 10);
    }
    app.send(Event::ScaleChanged(2.0));
    app.send(Event::ScaleChanged(f32::NAN));
    step(&mut app, 10);
    assert_eq!(log.take()[1..], [(vec2(400.0, 300.0), ms(0)), (vec2(200.0, 150.0), ms(10))]);
}

#[test]
fn a_screen_that_starts_empty_or_is_too_large_is_a_typed_error() {
    let error = |size: UVec2| Headless::new(size, Node::empty()).advance(ms(0)).unwrap_err();
    assert!(matches!(error(UVec2::X), FrameError::Draw(DrawError::ZeroSize { .. })));
    assert!(matches!(error(UVec2::MAX), FrameError::Draw(DrawError::LimitExceeded { .. })));
}

fn mistake() -> Node {
    draw(|_, journal| {
        journal.pop_clip();
        journal.draw_rect(Rect::UNIT, Color::RED);
    })
}

#[test]
fn a_drawing_mistake_is_an_error_unless_a_node_takes_it() {
    let error = Headless::new([8, 8], mistake()).advance(ms(0)).unwrap_err();
    assert!(matches!(error, FrameError::Draw(DrawError::UnbalancedPop(_))));

    let takes_it = on_event(move |_, event| {
        Response::consumed_if(*event == Event::DrawFailed(error.to_string()))
    });
    let mut app = start(group([mistake(), takes_it]));
    assert_eq!(step(&mut app, 1).entries, 1);
    assert_eq!(app.env().next_redraw(), None);
}

#[test]
fn what_a_frame_leaves_pushed_does_not_reach_the_next() {
    let log = Log::new();
    let mut app = start(log.watch(|_, journal| {
        let is_visible = journal.is_visible(Rect::UNIT);
        journal.push_clip(Rect::new(50.0, 50.0, 1.0, 1.0));
        is_visible
    }));
    step(&mut app, 1);
    assert_eq!(log.take(), [true, true]);
}

#[test]
fn a_test_can_read_what_was_asked_of_the_window() {
    let mut app = start(on_key(Key::Enter, |env| {
        env.set_title("Level 2");
        env.set_cursor(Cursor::Text);
        env.set_pointer_grabbed(true);
        env.set_ime_caret(Some(Rect::UNIT));
        env.set_fullscreen(true);
    }));
    tap(&mut app, Key::Enter);
    let env = app.env();
    assert_eq!(
        (env.title(), env.cursor(), env.ime_caret()),
        ("Level 2", Cursor::Text, Some(Rect::UNIT))
    );
    assert!(env.is_pointer_grabbed() && env.is_fullscreen());
}

#[test]
fn the_earliest_request_for_a_frame_wins_and_an_event_is_one() {
    let mut app = start(draw(|env, _| {
        [ms(50), ms(20), Duration::MAX].into_iter().for_each(|wait| env.request_redraw_after(wait));
    }));
    assert_eq!(app.env().next_redraw(), Some(ms(20)));
    app.send(Event::PointerLeft);
    assert_eq!(app.env().next_redraw(), Some(Duration::ZERO));
}

#[test]
fn pixels_need_a_backend() {
    assert!(start(Node::empty()).read_back().unwrap_err().to_string().contains("with_backend"));
}

#[test]
fn names_parse_in_any_case_and_a_wrong_one_lists_the_right_ones() {
    assert_eq!("WGPU".parse::<BackendKind>().unwrap(), BackendKind::Wgpu);
    assert!(Key::ALL.iter().all(|&key| key.to_string().to_lowercase().parse().ok() == Some(key)));
    let error = "metal".parse::<BackendKind>().unwrap_err();
    assert_eq!(error.to_string(), "unknown backend \"metal\"; expected one of: gl, wgpu");
}

#[test]
fn a_tree_that_is_built_in_a_loop_runs_or_is_refused_and_never_overflows_the_stack() {
    let draws = std::rc::Rc::new(std::cell::Cell::new(0));
    let leaf = || {
        let draws = draws.clone();
        draw(move |_, _| draws.update(|count| count + 1))
    };
    let run = |count: u32, add: &dyn Fn(Node) -> Node| {
        let root = (0..count).fold(leaf(), |tree, _| add(tree));
        Headless::new([8, 8], root).advance(Duration::ZERO).map(|_| draws.take())
    };
    assert_eq!(run(100_000, &|tree| tree.overlay(leaf())).unwrap(), 100_001);
    assert_eq!(run(100_000, &|tree| group([leaf(), tree, leaf()])).unwrap(), 200_001);
    assert_eq!(
        run(Node::MAX_DEPTH - 1, &|tree| tree.clip(daybook_journal::Rect::UNIT)).unwrap(),
        1
    );
    assert!(matches!(run(100_000, &|tree| leaf().overlay(tree)), Err(FrameError::TooDeep)));
}
