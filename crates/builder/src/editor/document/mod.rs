//! The scene that is being edited. Its text is the one truth: the graph is read from it, an edit
//! makes another text, and undoing brings back an earlier one.

mod clipboard;
mod edit;
mod file;
mod layout;
mod recovery;
mod sketch;
mod values;
mod wiring;

use std::collections::VecDeque;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

pub(crate) use self::edit::{Edit, Refusal};
pub(crate) use self::file::{SceneFile, relative_path};
use self::layout::Places;
pub(crate) use self::layout::{CARD_WIDTH, HEADER_HEIGHT, ROW_HEIGHT};
pub(crate) use self::recovery::{Recovery, Unsaved};
pub(crate) use self::sketch::{Card, Sketch, Socket};
pub(crate) use self::values::{blank, default_of};
pub(crate) use self::wiring::Plug;
use crate::Registry;

/// Past this, the oldest steps can no longer be undone.
const MAX_HISTORY_BYTES: usize = 1 << 28;

pub(crate) struct Document {
    pub(crate) registry: Rc<Registry>,
    pub(crate) sketch: Rc<Sketch>,
    places: Places,
    past: VecDeque<Arc<str>>,
    future: Vec<Arc<str>>,
    /// What the last edit was part of, such as a drag. Its edits are one step.
    gesture: Option<u64>,
}

impl Document {
    pub(crate) fn new(text: &str, registry: Rc<Registry>) -> Self {
        let mut places = Places::default();
        let sketch = Rc::new(Sketch::new(text.into(), &registry, &mut places));
        Self { registry, sketch, places, past: VecDeque::new(), future: Vec::new(), gesture: None }
    }

    pub(crate) fn text(&self) -> &Arc<str> {
        &self.sketch.text
    }

    /// Starts an edit, which has no effect unless it is committed.
    pub(crate) fn edit(&self) -> Edit {
        Edit::new(Rc::clone(&self.registry), Rc::clone(&self.sketch), self.places.clone())
    }

    pub(crate) fn commit(&mut self, edit: Edit, gesture: Option<u64>) {
        if edit.sketch.text != self.sketch.text {
            if gesture.is_none() || gesture != self.gesture {
                self.past.push_back(Arc::clone(self.text()));
            }
            self.gesture = gesture;
            self.future.clear();
            // A gesture that is back where it began is no step.
            if self.past.pop_back_if(|before| *before == edit.sketch.text).is_some() {
                self.gesture = None;
            }
            let mut bytes = 0;
            let kept = self.past.iter().rev().take_while(|text| {
                bytes += text.len();
                bytes <= MAX_HISTORY_BYTES
            });
            self.past.drain(..self.past.len() - kept.count());
        }
        (self.sketch, self.places) = (edit.sketch, edit.places);
    }

    pub(crate) fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub(crate) fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub(crate) fn undo(&mut self) {
        if let Some(text) = self.past.pop_back() {
            self.future.push(Arc::clone(self.text()));
            self.show(text);
        }
    }

    pub(crate) fn redo(&mut self) {
        if let Some(text) = self.future.pop() {
            self.past.push_back(Arc::clone(self.text()));
            self.show(text);
        }
    }

    fn show(&mut self, text: Arc<str>) {
        (self.sketch, self.gesture) =
            (Rc::new(Sketch::new(text, &self.registry, &mut self.places)), None);
    }

    /// The document as it would be in another folder: every step of it names the same files from
    /// there.
    pub(crate) fn moved(&self, from: &Path, to: &Path) -> Self {
        let moved = |text: &Arc<str>| match from == to {
            true => Arc::clone(text),
            false => Sketch::new(Arc::clone(text), &self.registry, &mut Places::default())
                .moved(from, to)
                .into(),
        };
        let mut places = self.places.clone();
        Self {
            registry: Rc::clone(&self.registry),
            sketch: Rc::new(Sketch::new(moved(self.text()), &self.registry, &mut places)),
            places,
            past: self.past.iter().map(moved).collect(),
            future: self.future.iter().map(moved).collect(),
            gesture: None,
        }
    }
}
