//! A node that writes down what happens to it, and a runner that counts in milliseconds.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use daybook_frame::{Button, Env, Event, FrameError, Headless, Key, MainLoopItem, Node, Response};
use daybook_journal::{Journal, Stats};
use glam::Vec2;

pub(crate) const SIZE: Vec2 = Vec2::new(800.0, 600.0);

pub(crate) const fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

/// A list that the tree writes and the test reads.
pub(crate) struct Log<T>(Rc<RefCell<Vec<T>>>);

impl<T> Log<T> {
    pub(crate) fn new() -> Self {
        Self(Rc::default())
    }

    pub(crate) fn push(&self, entry: T) {
        self.0.borrow_mut().push(entry);
    }

    pub(crate) fn take(&self) -> Vec<T> {
        self.0.take()
    }
}

impl<T> Clone for Log<T> {
    fn clone(&self) -> Self {
        Self(Rc::clone(&self.0))
    }
}

impl<T: 'static> Log<T> {
    /// A node that logs what `look` sees in each frame.
    pub(crate) fn watch(&self, look: impl Fn(&mut Env, &mut Journal) -> T + 'static) -> Node {
        let log = self.clone();
        daybook_frame::draw(move |env, journal| log.push(look(env, journal)))
    }

    /// A node that logs what `look` makes of each event, and consumes none.
    pub(crate) fn listen(&self, look: impl Fn(&mut Env, &Event) -> T + 'static) -> Node {
        let log = self.clone();
        daybook_frame::on_event(move |env, event| {
            log.push(look(env, event));
            Response::Ignored
        })
    }
}

/// Logs its name at each event, and gives a fixed answer.
pub(crate) struct Listener(pub(crate) Log<char>, pub(crate) char, pub(crate) Response);

impl MainLoopItem for Listener {
    fn execute(&mut self, _: &mut Env, _: &mut Journal) -> Result<(), FrameError> {
        Ok(())
    }

    fn handle_event(&mut self, _: &mut Env, _: &Event) -> Response {
        self.0.push(self.1);
        self.2
    }
}

/// A runner that has drawn its first frame.
pub(crate) fn start(root: Node) -> Headless {
    let mut app = Headless::new(SIZE.as_uvec2(), root);
    step(&mut app, 0);
    app
}

#[track_caller]
pub(crate) fn step(app: &mut Headless, milliseconds: u64) -> Stats {
    app.advance(ms(milliseconds)).expect("the frame is drawn")
}

pub(crate) fn tap(app: &mut Headless, key: Key) -> Response {
    let response = app.send(Event::key_down(key));
    app.send(Event::KeyUp { key });
    response
}

pub(crate) fn press_at(x: f32, y: f32) -> Event {
    Event::PointerDown { button: Button::Left, position: Vec2::new(x, y) }
}

pub(crate) fn drag(app: &mut Headless, button: Button, from: Vec2, to: Vec2) {
    app.send(Event::PointerDown { button, position: from });
    app.send(Event::PointerMoved { position: to });
    app.send(Event::PointerUp { button, position: to });
}
