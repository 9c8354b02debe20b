//! A user: someone who reads the screen, and has a pointer and keys.

use std::cell::{Ref, RefCell};
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use daybook::Journal;
use daybook::frame::{Button, Env, Event, FrameError, Headless, Key, MainLoopItem, Node, Response};
use daybook::glam::{Vec2, vec2};
use egui::{self, Pos2, Shape};

use crate::editor::canvas::{output_position, socket_position};
use crate::editor::session::Session;
use crate::{Editor, Loader};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(120);
pub(super) const COMMAND: Key =
    if cfg!(target_vendor = "apple") { Key::SuperLeft } else { Key::ControlLeft };

pub(super) struct User {
    pub(super) app: Headless,
    editor: Rc<RefCell<Editor>>,
    words: Words,
}

/// Each text of the last frame, with its middle.
#[derive(Clone, Default)]
struct Words(Arc<Mutex<Vec<(String, Pos2)>>>);

impl egui::Plugin for Words {
    fn debug_name(&self) -> &'static str {
        "words"
    }

    fn output_hook(&mut self, _: &egui::Context, output: &mut egui::FullOutput) {
        let texts = output
            .shapes
            .iter()
            .filter_map(|it| if let Shape::Text(text) = &it.shape { Some(text) } else { None });
        *self.0.lock().unwrap() = texts
            .map(|text| (text.galley.text().to_owned(), text.visual_bounding_rect().center()))
            .collect();
    }
}

struct Shared(Rc<RefCell<Editor>>);

impl MainLoopItem for Shared {
    fn execute(&mut self, env: &mut Env, journal: &mut Journal) -> Result<(), FrameError> {
        self.0.borrow_mut().execute(env, journal)
    }

    fn handle_event(&mut self, env: &mut Env, event: &Event) -> Response {
        self.0.borrow_mut().handle_event(env, event)
    }
}

pub(super) fn scene_in(folder: &Path, nodes: &str) -> PathBuf {
    let path = folder.join("scene.toml");
    fs::write(&path, format!("version = 1\n[nodes]\n{nodes}\n")).unwrap();
    path
}

impl User {
    pub(super) fn open(path: &Path) -> Self {
        Self::of(Editor::open(path, Loader::default()).unwrap(), path.parent().unwrap(), |app| app)
    }

    pub(super) fn of(
        editor: Editor,
        folder: &Path,
        equip: impl FnOnce(Headless) -> Headless,
    ) -> Self {
        let (editor, words) =
            (editor.with_recovery_folder(folder.join("unsaved")), Words::default());
        editor.gui.context().add_plugin(words.clone());
        let editor = Rc::new(RefCell::new(editor));
        let app = equip(Headless::new([1400, 900], Node::new(Shared(Rc::clone(&editor)))));
        let mut user = Self { app, editor, words };
        user.wait();
        user
    }

    pub(super) fn session(&self) -> Ref<'_, Session> {
        Ref::map(self.editor.borrow(), |editor| &editor.session)
    }

    pub(super) fn text(&self) -> String {
        self.session().document.text().to_string()
    }

    /// The file's nodes, each on a line, without `kind` and the punctuation.
    pub(super) fn nodes(&self) -> Vec<String> {
        let session = self.session();
        let nodes = session.document.sketch.data.get("nodes").unwrap().entries().iter();
        nodes
            .map(|(name, fields)| {
                format!("{name} {fields}")
                    .replace("kind = ", "")
                    .replace(" =", "")
                    .replace(['"', ','], "")
                    .replace("{ ", "")
                    .replace(" }", "")
            })
            .collect()
    }

    pub(super) fn send(&mut self, event: Event) {
        self.app.send(event);
        self.app.advance(Duration::from_millis(50)).unwrap();
    }

    pub(super) fn wait_until(&mut self, holds: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !holds(self) {
            assert!(start.elapsed() < PATIENCE, "{:?}\n{}", self.words(), self.text());
            std::thread::sleep(Duration::from_millis(2));
            self.send(Event::Wake);
        }
    }

    /// Waits for builds and exports, and for the screen to show them.
    pub(super) fn wait(&mut self) {
        for _ in 0..3 {
            self.app.advance(Duration::from_millis(400)).unwrap();
            self.wait_until(|user| {
                user.session().builds.busy_for().is_none() && !user.session().exports.is_busy()
            });
        }
    }

    pub(super) fn words(&self) -> Vec<String> {
        self.words.0.lock().unwrap().iter().map(|word| word.0.clone()).collect()
    }

    pub(super) fn sees(&self, part: &str) -> bool {
        self.words().iter().any(|word| word.contains(part))
    }

    /// Where this text is drawn last, and so on top.
    #[track_caller]
    pub(super) fn find(&self, text: &str) -> Vec2 {
        let found = self
            .words
            .0
            .lock()
            .unwrap()
            .iter()
            .rfind(|word| word.0 == text)
            .map(|word| vec2(word.1.x, word.1.y));
        found.unwrap_or_else(|| panic!("no {text:?} in {:?}", self.words()))
    }

    /// The field to the right of a label in the panel.
    #[track_caller]
    pub(super) fn field(&self, label: &str) -> Vec2 {
        let left = self.session().canvas.rect.right();
        let found = self
            .words
            .0
            .lock()
            .unwrap()
            .iter()
            .rfind(|word| word.0 == label && word.1.x > left)
            .map(|word| word.1.y);
        vec2(left + 135.0, found.unwrap_or_else(|| panic!("no {label:?} in {:?}", self.words())))
    }

    fn on_card(&self, name: &str, point: impl FnOnce(egui::Rect) -> Pos2) -> Vec2 {
        let session = self.session();
        let at = session.canvas.view
            * point(session.document.sketch.card(name).unwrap_or_else(|| panic!("no {name}")).rect);
        vec2(at.x, at.y)
    }

    pub(super) fn card(&self, name: &str) -> Vec2 {
        self.on_card(name, |card| card.center())
    }

    pub(super) fn output(&self, name: &str) -> Vec2 {
        self.on_card(name, output_position)
    }

    pub(super) fn socket(&self, name: &str, index: usize) -> Vec2 {
        self.on_card(name, |card| socket_position(card, index))
    }

    /// A point of the canvas, in shares of its size.
    pub(super) fn canvas(&self, x: f32, y: f32) -> Vec2 {
        let at = self.session().canvas.rect.lerp_inside([x, y]);
        vec2(at.x, at.y)
    }

    pub(super) fn point(&mut self, position: Vec2) {
        self.send(Event::PointerMoved { position });
    }

    pub(super) fn drag(&mut self, from: Vec2, to: Vec2) {
        self.point(from);
        self.send(Event::PointerDown { button: Button::Left, position: from });
        (1..=4)
            .filter(|_| from != to)
            .for_each(|step| self.point(from.lerp(to, step as f32 / 4.0)));
        self.send(Event::PointerUp { button: Button::Left, position: to });
        self.wait();
    }

    pub(super) fn click(&mut self, at: Vec2) {
        self.drag(at, at);
    }

    #[track_caller]
    pub(super) fn click_on(&mut self, text: &str) {
        self.click(self.find(text));
    }

    pub(super) fn select(&mut self, name: &str) {
        self.click(self.card(name));
    }

    pub(super) fn press(&mut self, keys: &[Key]) {
        keys.iter().for_each(|&key| self.send(Event::key_down(key)));
        keys.iter().rev().for_each(|&key| self.send(Event::KeyUp { key }));
        self.wait();
    }

    pub(super) fn enter(&mut self, text: &str) {
        self.send(Event::Text(text.to_owned()));
        self.press(&[Key::Enter]);
    }

    pub(super) fn add(&mut self, search: &str, at: Vec2) {
        self.point(at);
        self.press(&[Key::ShiftLeft, Key::A]);
        self.enter(search);
    }
}
