//! Which nodes hear an event, and in what order.

use daybook_base::Color;
use daybook_frame::Response::{Consumed, Ignored};
use daybook_frame::{
    Button, Camera, Event, Key, Node, Repeat, Response, Timeline, TouchPhase, group, on_key,
    sequence, switch,
};
use daybook_journal::{Lights, Material, Rect, RenderTarget};
use glam::{Mat4, UVec2, Vec2, Vec3, vec2};

use crate::support::{Listener, Log, ms, press_at, start, step, tap};

type Maker<'a> = &'a dyn Fn(char, Response) -> Node;

/// The names of the listeners that `event` reaches, in order, and the tree's answer.
fn route(event: Event, root: impl FnOnce(Maker<'_>) -> Node) -> (String, Response) {
    let log = Log::new();
    let mut app = start(root(&|name, response| Listener(log.clone(), name, response).into()));
    let response = app.send(event);
    (log.take().into_iter().collect(), response)
}

const KEY: Event = Event::key_down(Key::K);

fn inputs() -> Vec<Event> {
    let (position, button) = (Vec2::ONE, Button::Right);
    vec![
        KEY,
        Event::KeyUp { key: Key::K },
        Event::Text("é".into()),
        Event::Composition { text: "に".into(), caret: Some(0..3) },
        Event::PointerMoved { position },
        Event::PointerDown { button, position },
        Event::PointerUp { button, position },
        Event::PointerLeft,
        Event::RawMotion { delta: Vec2::X },
        Event::Wheel { delta: Vec2::Y, position },
        Event::Touch { id: 7, phase: TouchPhase::Started, position },
        Event::FileDropped("a.obj".into()),
        Event::CloseRequested,
    ]
}

fn broadcasts() -> Vec<Event> {
    let resized = Event::Resized { size_px: UVec2::new(3, 2) };
    let (scaled, unfocused) = (Event::ScaleChanged(2.0), Event::Focused(false));
    vec![resized, scaled, unfocused, Event::Wake, Event::Suspended, Event::Resumed]
}

#[test]
fn input_goes_from_the_topmost_node_down_until_one_consumes_it() {
    let tree = |node: Maker<'_>| {
        group([node('a', Ignored), group([node('b', Consumed), node('c', Ignored)])])
            .overlay(node('d', Ignored))
    };
    for event in inputs() {
        assert_eq!(route(event, tree), ("dcb".into(), Consumed));
    }
    for event in broadcasts() {
        assert_eq!(route(event, tree), ("dcba".into(), Ignored));
    }
}

#[test]
fn every_wrapper_passes_on_every_event_once_and_returns_the_answer() {
    let wrappers: [fn(Node) -> Node; 15] = [
        |node| node.material(Material::lit()),
        |node| node.lights(Lights::default()),
        |node| node.transform(Mat4::from_translation(Vec3::X)),
        |node| node.animate(Timeline::new(ms(1)), |_| Mat4::IDENTITY),
        |node| node.morph(Timeline::new(ms(1))),
        |node| node.tint(Color::RED),
        |node| node.instances([Mat4::IDENTITY; 3]),
        |node| node.clip(Rect::new(0.0, 0.0, 9.0, 9.0)),
        |node| node.render_to(&RenderTarget::new([4, 4]).unwrap(), Color::BLACK),
        |node| node.overlay(Node::empty()),
        |node| node.trigger(Key::Space),
        |node| node.show_when(|_| true),
        |node| node.camera(Camera::default()),
        Node::pan_zoom,
        Node::back_to_front,
    ];
    for (index, wrap) in wrappers.into_iter().enumerate() {
        for event in inputs().into_iter().chain(broadcasts()) {
            let expected = ("a".into(), Response::consumed_if(!event.is_broadcast()));
            let routed = route(event.clone(), |node| wrap(node('a', Consumed)));
            assert_eq!(routed, expected, "wrapper {index}, {event:?}");
        }
    }
}

#[test]
fn hidden_nodes_hear_broadcasts_alone() {
    let tree = |node: Maker<'_>| {
        group([
            sequence([(ms(9), node('a', Ignored)), (ms(9), node('b', Ignored))], Repeat::Loop),
            switch(Key::Tab, [node('c', Ignored), node('d', Ignored)]),
            node('e', Ignored).show_when(|_| false),
        ])
    };
    assert_eq!(route(KEY, tree).0, "ca");
    assert_eq!(route(Event::Wake, tree).0, "edcba");
}

#[test]
fn a_key_that_the_shown_node_consumes_does_not_switch() {
    let log = Log::new();
    let nodes = [('a', Ignored), ('b', Consumed), ('c', Consumed)];
    let nodes = nodes.map(|(name, response)| Listener(log.clone(), name, response).into());
    let mut app = start(switch(Key::K, nodes));
    assert_eq!([KEY; 3].map(|event| app.send(event)), [Consumed; 3]);
    assert_eq!(log.take(), ['a', 'b', 'b']);
}

#[test]
fn on_key_takes_first_presses_of_its_key_alone() {
    let log = Log::new();
    let presses = log.clone();
    let mut app = start(on_key(Key::K, move |_| presses.push(())));
    let repeat = Event::KeyDown { key: Key::K, character: None, repeat: true };
    let events = [KEY, repeat, Event::KeyUp { key: Key::K }, Event::key_down(Key::J)];
    assert_eq!(events.map(|event| app.send(event)), [Consumed, Ignored, Ignored, Ignored]);
    assert_eq!(log.take().len(), 1);
}

#[test]
fn a_clip_keeps_out_presses_beyond_it_but_not_the_rest_of_a_drag() {
    let clipped = |node: Maker<'_>| {
        let place = Mat4::from_translation(Vec3::X * 100.0) * Mat4::from_scale(Vec3::splat(2.0));
        node('a', Consumed).clip(Rect::new(0.0, 0.0, 10.0, 10.0)).transform(place)
    };
    let position = vec2(5.0, 5.0);
    for (event, expected) in [
        (press_at(100.0, 0.0), Consumed),
        (press_at(119.0, 19.0), Consumed),
        (press_at(120.0, 19.0), Ignored),
        (Event::Wheel { delta: Vec2::Y, position }, Ignored),
        (Event::Touch { id: 0, phase: TouchPhase::Started, position }, Ignored),
        (Event::PointerMoved { position }, Consumed),
        (Event::PointerUp { button: Button::Left, position }, Consumed),
    ] {
        assert_eq!(route(event.clone(), clipped).1, expected, "{event:?}");
    }
}

#[test]
fn a_clip_is_aimed_at_in_logical_pixels() {
    let node = Node::new(Listener(Log::new(), 'a', Consumed));
    let mut app = start(node.clip(Rect::new(10.0, 0.0, 10.0, 10.0))).with_scale_factor(2.0);
    step(&mut app, 0);
    assert_eq!([12.0, 22.0].map(|x| app.send(press_at(x, 1.0))), [Consumed, Ignored]);
}

#[test]
fn a_press_between_two_frames_is_seen_by_polling_in_the_next_alone() {
    let log = Log::new();
    let keys = log.watch(|env, _| (env.is_key_down(Key::K), env.was_key_pressed(Key::K)));
    let mut app = start(keys.overlay(Listener(Log::new(), 'a', Consumed)));
    tap(&mut app, Key::K);
    step(&mut app, 1);
    step(&mut app, 1);
    app.send(KEY);
    step(&mut app, 1);
    step(&mut app, 1);
    assert_eq!(log.take()[1..], [(false, true), (false, false), (true, true), (true, false)]);
}

#[test]
fn losing_the_focus_releases_what_was_held() {
    let log = Log::new();
    let mut app = start(log.listen(|_, event| event.clone()));
    app.send(Event::key_down(Key::ShiftRight));
    app.send(press_at(3.0, 4.0));
    assert!(app.env().modifiers().shift && app.env().is_button_down(Button::Left));
    app.send(Event::Focused(false));
    let up = Event::PointerUp { button: Button::Left, position: vec2(3.0, 4.0) };
    assert_eq!(log.take()[2..], [Event::KeyUp { key: Key::ShiftRight }, up, Event::Focused(false)]);
    assert!(!app.env().modifiers().shift && !app.env().is_button_down(Button::Left));
}

#[test]
fn a_close_request_quits_unless_it_is_consumed() {
    for response in [Ignored, Consumed] {
        let mut app = start(Listener(Log::new(), 'a', response).into());
        app.send(Event::CloseRequested);
        assert_eq!(app.env().is_quitting(), response == Ignored);
    }
}

#[test]
fn a_script_loses_no_event_and_keeps_the_order_of_equal_times() {
    let log = Log::new();
    let text = |index: u64| Event::Text(index.to_string());
    let script = (0..10_000).map(|index| (ms(10 - index % 2), text(index)));
    let mut app = start(log.listen(|_, event| event.clone())).with_script(script);
    step(&mut app, 8);
    assert_eq!(log.take(), []);
    step(&mut app, 8);
    let odd_then_even = (1..10_000).step_by(2).chain((0..10_000).step_by(2));
    assert!(log.take().into_iter().eq(odd_then_even.map(text)));
}

#[test]
fn wake_ups_from_another_thread_merge_until_they_are_seen() {
    let log = Log::new();
    let mut app = start(log.listen(|_, event| event.clone()));
    for _ in 0..2 {
        let waker = app.env().waker();
        std::thread::spawn(move || (0..100).for_each(|_| waker.wake_by_ref())).join().unwrap();
        step(&mut app, 1);
        step(&mut app, 1);
        assert_eq!(log.take(), [Event::Wake]);
    }
}
