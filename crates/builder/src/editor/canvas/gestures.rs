//! What the pointer does on the canvas. It reads the events one by one, so a whole drag may fall
//! within one slow frame. The document changes only when a drag ends.

use std::collections::BTreeSet;
use std::rc::Rc;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Ui, Vec2};

use super::shapes::{Hit, hit, links_through};
use crate::editor::document::{Plug, Refusal};
use crate::editor::panels::{Dialog, Joint, Search};
use crate::editor::session::Session;

/// A press that moves less than this is a click.
const SLACK: f32 = 4.0;
/// The edge of the canvas belongs to the handles that resize it.
const MARGIN: f32 = 5.0;

pub(super) struct Drag {
    pub(super) held: Held,
    button: PointerButton,
    /// On the plane.
    pub(super) start: Pos2,
    /// On the screen.
    pub(super) pointer: Pos2,
    pub(super) has_moved: bool,
}

pub(super) enum Held {
    View,
    /// A box that adds to this selection.
    Box(BTreeSet<String>),
    /// The selection, by this card.
    Cards(String),
    /// A link from a node, which may have been lifted out of a socket.
    Link {
        from: String,
        lifted: Option<Plug>,
    },
    /// A link that has yet to find its source.
    Socket(Plug),
}

pub(super) fn follow(ui: &Ui, session: &mut Session) {
    for event in ui.input(|input| input.events.clone()) {
        match event {
            Event::PointerButton { pos, button, pressed: true, modifiers } => {
                // egui knows of a dialog for one frame after it has closed.
                let gone = ui.memory(|memory| memory.top_modal_layer());
                let layer = ui.ctx().layer_id_at(pos);
                let is_on_top = [None, gone, Some(ui.layer_id())].contains(&layer);
                if session.canvas.drag.is_none()
                    && session.canvas.rect.shrink(MARGIN).contains(pos)
                    && is_on_top
                {
                    ui.memory_mut(|memory| memory.stop_text_input());
                    press(session, pos, button, modifiers);
                }
            }
            Event::PointerMoved(pointer) => move_to(session, pointer),
            Event::PointerButton { pos, button, modifiers, .. } => {
                move_to(session, pos);
                if let Some(drag) = session.canvas.drag.take_if(|drag| drag.button == button) {
                    let is_double = ui
                        .input(|input| input.pointer.button_double_clicked(PointerButton::Primary));
                    release(session, drag, modifiers, is_double);
                    ui.ctx().request_repaint();
                }
            }
            Event::Key { key: Key::Escape, .. } => session.canvas.drag = None,
            _ => {}
        }
    }
}

fn press(session: &mut Session, pointer: Pos2, button: PointerButton, modifiers: Modifiers) {
    let (sketch, start) = (Rc::clone(&session.document.sketch), session.canvas.on_plane(pointer));
    let (hit, adds) =
        (hit(&sketch, start, session.canvas.view.scaling), modifiers.shift || modifiers.command);
    if let Hit::Card(name) = &hit
        && button != PointerButton::Middle
    {
        if adds && session.selection.remove(name) {
            session.active = None;
            return;
        }
        session.selection.retain({
            let keeps = adds || session.selection.contains(name);
            move |_| keeps
        });
        session.selection.insert(name.clone());
        session.active = Some(name.clone());
    }
    let held = match hit {
        _ if button != PointerButton::Primary || modifiers.alt => Held::View,
        Hit::Card(name) => Held::Cards(name),
        Hit::Output(from) => Held::Link { from, lifted: None },
        Hit::Socket(plug) => match sketch.socket(&plug).and_then(|socket| socket.source) {
            Some(source) => {
                Held::Link { from: sketch.cards[source].name.clone(), lifted: Some(plug) }
            }
            None => Held::Socket(plug),
        },
        Hit::Link(_) | Hit::Nothing => {
            Held::Box(if adds { session.selection.clone() } else { BTreeSet::new() })
        }
    };
    session.canvas.drag = Some(Drag { held, button, start, pointer, has_moved: false });
}

fn move_to(session: &mut Session, pointer: Pos2) {
    let canvas = &mut session.canvas;
    let Some(drag) = &mut canvas.drag else { return };
    drag.has_moved |= (canvas.view * drag.start).distance(pointer) > SLACK;
    drag.pointer = pointer;
    match &drag.held {
        Held::View => canvas.view.translation += pointer - canvas.view * drag.start,
        Held::Box(kept) => {
            let area = Rect::from_two_pos(drag.start, canvas.view.inverse() * pointer);
            let boxed = session
                .document
                .sketch
                .cards
                .iter()
                .filter(|card| drag.has_moved && card.rect.intersects(area));
            session.selection = kept.iter().chain(boxed.map(|card| &card.name)).cloned().collect();
        }
        _ => {}
    }
}

fn release(session: &mut Session, drag: Drag, modifiers: Modifiers, is_double: bool) {
    let (aim, target) = (drag.aim(session), drag.target(session));
    let search = |session: &mut Session, joint| {
        session.dialog = Some(Dialog::Search(Search::new(session, Some(drag.pointer), joint)));
    };
    let (by, is_on_canvas) = (drag.offset(session), session.canvas.rect.contains(drag.pointer));
    match (drag.held, target) {
        (Held::Box(_), _) if is_double => search(
            session,
            if let Hit::Link(plug) = aim { Joint::Between(plug) } else { Joint::None },
        ),
        (Held::Box(_), _) => session.select(session.selection.clone()),
        (Held::Cards(name), _) if !drag.has_moved && !modifiers.any() => session.select([name]),
        (Held::View, _) => {}
        _ if !drag.has_moved => {}
        (Held::Cards(name), Some(Ok((_, link)))) => {
            _ = session
                .rewire(|edit| edit.shift([&name], by).and_then(|()| edit.insert(&name, &link)));
        }
        (Held::Cards(_), _) => {
            let selection = session.selection.clone();
            session.edit(None, |edit| edit.shift(&selection, by));
        }
        (_, Some(Err(refusal))) => session.refuse(refusal),
        (Held::Link { lifted: Some(old), .. }, Some(Ok((_, new)))) => {
            _ = session.rewire(|edit| edit.move_link(&old, &new));
        }
        (_, Some(Ok((from, to)))) => _ = session.rewire(|edit| edit.link(&from, &to)),
        (Held::Link { lifted: Some(old), .. }, None) => {
            _ = session.rewire(|edit| edit.unlink(&old));
        }
        _ if !is_on_canvas => {}
        (Held::Link { from, .. }, None) => search(session, Joint::From(from)),
        (Held::Socket(plug), None) => search(session, Joint::To(plug)),
    }
}

impl Drag {
    /// How far it has come, on the plane.
    pub(super) fn offset(&self, session: &Session) -> Vec2 {
        if self.has_moved { session.canvas.on_plane(self.pointer) - self.start } else { Vec2::ZERO }
    }

    fn aim(&self, session: &Session) -> Hit {
        hit(
            &session.document.sketch,
            session.canvas.on_plane(self.pointer),
            session.canvas.view.scaling,
        )
    }

    /// The link that letting go now would make, from a node to a socket, or why it would make none.
    pub(super) fn target(&self, session: &Session) -> Option<Result<(String, Plug), Refusal>> {
        let sketch = &session.document.sketch;
        let (from, to) = match (&self.held, self.aim(session)) {
            (Held::Cards(name), _) => {
                return Some(Ok((name.clone(), self.link_under_card(name, session)?)));
            }
            (Held::Link { from, .. }, Hit::Socket(to)) => (from.clone(), to),
            (Held::Link { from, .. }, Hit::Card(node) | Hit::Output(node)) => {
                let (card, output) = (sketch.card(&node)?, session.type_of(sketch.card(from)?));
                let fitting = card
                    .free_socket(output)
                    .or_else(|| card.sockets.iter().position(|socket| socket.accepts(output)));
                let Some(socket) = fitting.or((!card.sockets.is_empty()).then_some(0)) else {
                    return Some(Err(format!("A `{}` takes no link.", card.kind_name())));
                };
                (from.clone(), Plug { node, socket })
            }
            (
                Held::Socket(to),
                Hit::Card(from) | Hit::Output(from) | Hit::Socket(Plug { node: from, .. }),
            ) => (from, to.clone()),
            _ => return None,
        };
        Some(
            sketch
                .check_link(&from, session.type_of(sketch.card(&from)?), &to)
                .map(|()| (from, to)),
        )
    }

    /// A single card with no links of its own can be dropped into a link that it fits.
    fn link_under_card(&self, name: &str, session: &Session) -> Option<Plug> {
        let sketch = &session.document.sketch;
        let card = sketch.card(name).filter(|card| {
            session.selection.len() == 1 && card.users.is_empty() && card.inputs().next().is_none()
        })?;
        let fits = |plug: &Plug| {
            sketch.socket(plug).is_some_and(|socket| {
                socket.wanted == card.output() && card.free_socket(socket.wanted).is_some()
            })
        };
        links_through(sketch, card.rect.translate(self.offset(session)).shrink2(Vec2::X * 30.0))
            .find(fits)
    }
}
