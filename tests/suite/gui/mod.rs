//! egui as a node: what passes between it and the window.

mod picture;

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use daybook::frame::{Button, Cursor, Event, Headless, Key, Pane, Response, draw, group, on_event};
use daybook::glam::{Vec2, vec2};
use daybook::gui::{egui, gui};
use daybook::{Color, Msaa, Rect};

use crate::support::Driver;

const FRAME: Duration = Duration::from_millis(100);

fn click(app: &mut Headless, position: Vec2) -> Response {
    app.send(Event::PointerMoved { position });
    app.advance(FRAME).unwrap();
    let response = app.send(Event::PointerDown { button: Button::Left, position });
    app.send(Event::PointerUp { button: Button::Left, position });
    app.advance(FRAME).unwrap();
    response
}

fn shortcut(app: &mut Headless, key: Key) {
    let command = if cfg!(target_vendor = "apple") { Key::SuperLeft } else { Key::ControlLeft };
    for event in [
        Event::key_down(command),
        Event::key_down(key),
        Event::KeyUp { key },
        Event::KeyUp { key: command },
    ] {
        app.send(event);
    }
}

#[test]
fn a_text_field_has_the_cursor_the_input_method_and_the_clipboard() {
    let text = Rc::new(RefCell::new(String::new()));
    let edited = Rc::clone(&text);
    let root = gui(move |ui, _| {
        _ = egui::Panel::top("top")
            .show(ui, |ui| ui.text_edit_singleline(&mut *edited.borrow_mut()));
    });
    let mut app = Headless::new([800, 400], root).with_scale_factor(2.0);
    (0..3).for_each(|_| _ = app.advance(FRAME).unwrap());
    assert_eq!(app.env().next_redraw(), None);

    assert_eq!(click(&mut app, vec2(50.0, 10.0)), Response::Consumed);
    assert_eq!(app.env().cursor(), Cursor::Text);
    let composed = |text: &str| Event::Composition { text: text.into(), caret: None };
    for (event, expected) in
        [(composed("ka"), "ka"), (composed(""), ""), (Event::Text("か!".into()), "か!")]
    {
        assert_eq!(app.send(event), Response::Consumed);
        app.advance(FRAME).unwrap();
        assert_eq!(*text.borrow(), expected);
    }
    assert!(app.env().ime_caret().is_some_and(|caret| caret.max.y < 30.0));
    // All four come within one slow frame.
    [Key::A, Key::X, Key::V, Key::V].into_iter().for_each(|key| shortcut(&mut app, key));
    (0..4).for_each(|_| _ = app.advance(FRAME).unwrap());
    assert_eq!(*text.borrow(), "か!か!");

    assert_eq!(click(&mut app, vec2(50.0, 150.0)), Response::Ignored);
    app.advance(FRAME).unwrap();
    assert_eq!((app.env().cursor(), app.env().ime_caret()), (Cursor::Arrow, None));
}

#[test]
fn a_pane_is_a_window_to_its_nodes() {
    for driver in Driver::ALL {
        let presses = Rc::new(RefCell::new(Vec::new()));
        let log = Rc::clone(&presses);
        let listen = on_event(move |env, event| {
            log.borrow_mut().extend(event.aim().map(|aim| (aim, env.size())));
            Response::Ignored
        });
        let corner = draw(|env, journal| {
            journal.draw_rect(Rect { min: env.size() - 10.0, max: env.size() }, Color::RED);
        });
        let mut pane = Pane::new(group([corner, listen]));
        pane.set_background(Color::BLUE);
        let root = gui(move |ui, host| {
            egui::Panel::left("side").exact_size(60.0).resizable(false).show(ui, |_| ());
            egui::CentralPanel::no_frame().show(ui, |ui| host.pane(ui, &mut pane));
        });
        let mut app = Headless::new([400, 200], root)
            .with_scale_factor(2.0)
            .with_backend(driver.backend(Msaa::Off));
        app.advance(FRAME).unwrap();
        click(&mut app, vec2(20.0, 50.0));
        click(&mut app, vec2(90.0, 50.0));
        assert_eq!(*presses.borrow(), [(vec2(30.0, 50.0), vec2(140.0, 100.0))]);
        let pixels = app.read_back().unwrap();
        assert_eq!(
            [pixels.pixel(380, 180), pixels.pixel(379, 180)],
            [[255, 0, 0, 255], [0, 0, 255, 255]]
        );
    }
}

#[test]
fn what_is_typed_within_one_slow_frame_goes_to_the_right_fields() {
    let texts = Rc::new(RefCell::new([String::new(), String::new()]));
    let edited = Rc::clone(&texts);
    let mut app = Headless::new(
        [400, 200],
        gui(move |ui, _| {
            edited.borrow_mut().iter_mut().for_each(|text| _ = ui.text_edit_singleline(text));
        }),
    );
    app.advance(FRAME).unwrap();
    for text in ["one", "two"] {
        [Event::key_down(Key::Tab), Event::KeyUp { key: Key::Tab }, Event::Text(text.into())]
            .into_iter()
            .for_each(|event| _ = app.send(event));
    }
    while app.env().next_redraw() == Some(Duration::ZERO) {
        app.advance(FRAME).unwrap();
    }
    assert_eq!(*texts.borrow(), ["one", "two"]);
}
