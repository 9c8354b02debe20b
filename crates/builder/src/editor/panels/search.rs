//! Adds a node: the user types a few letters, and picks from the kinds that fit.

use egui::{Button, Id, Key, Modifiers, Pos2, RichText, ScrollArea, TextEdit, Ui, Vec2, vec2};

use super::Purpose;
use crate::editor::canvas::color_of;
use crate::editor::document::{CARD_WIDTH, HEADER_HEIGHT, Plug};
use crate::editor::session::Session;
use crate::{Kind, ParamType, Type};

/// What the new node is to be linked to.
pub(crate) enum Joint {
    None,
    /// It takes this node.
    From(String),
    /// It goes into this socket.
    To(Plug),
    /// It goes into the middle of the link that ends there.
    Between(Plug),
}

pub(crate) struct Search {
    /// On the screen.
    pub(super) corner: Pos2,
    /// Where the node goes, on the plane.
    position: Pos2,
    joint: Joint,
    kinds: Vec<Kind>,
    text: String,
    chosen: usize,
}

impl Search {
    pub(crate) fn new(session: &Session, pointer: Option<Pos2>, joint: Joint) -> Self {
        let (sketch, canvas) = (&session.document.sketch, &session.canvas);
        let corner = pointer.filter(|&at| canvas.rect.contains(at)).unwrap_or(canvas.rect.center());
        let wanted = |plug| sketch.socket(plug).and_then(|socket| socket.wanted);
        let takes = |kind: &Kind, given: Option<Type>| {
            kind.params()
                .iter()
                .filter_map(|it| it.param_type().linked())
                .any(|it| given.is_none_or(|given| given == it))
        };
        let fits = |kind: &&Kind| match &joint {
            Joint::None => true,
            Joint::From(name) => {
                takes(kind, sketch.card(name).and_then(|card| session.type_of(card)))
            }
            Joint::To(plug) => {
                kind.output().zip(wanted(plug)).is_none_or(|(output, wanted)| output == wanted)
            }
            Joint::Between(plug) => kind.output() == wanted(plug) && takes(kind, wanted(plug)),
        };
        let kinds = session.document.registry.kinds().iter().filter(fits).cloned().collect();
        let position = match joint {
            Joint::To(_) => canvas.free_place(
                sketch,
                Some(corner - vec2(CARD_WIDTH, HEADER_HEIGHT / 2.0) * canvas.view.scaling),
            ),
            Joint::Between(_) => canvas.on_plane(corner) - Vec2::Y * HEADER_HEIGHT,
            _ => canvas.free_place(sketch, Some(corner)),
        };
        Self { corner, position, joint, kinds, text: String::new(), chosen: 0 }
    }

    /// Those whose name has the words come before those whose help has them.
    fn matches(&self) -> Vec<Kind> {
        let query = self.text.trim().to_lowercase().replace('_', " ");
        let rank = |kind: &Kind| {
            let name = kind.name().to_lowercase().replace('_', " ");
            let has_all = |text: &str| query.split_whitespace().all(|word| text.contains(word));
            let about = format!(
                "{name} {} {}",
                kind.output().map(|it| it.to_string()).unwrap_or_default(),
                kind.help().to_lowercase()
            );
            [name == query, name.starts_with(&query), has_all(&name), has_all(&about)]
                .iter()
                .position(|&holds| holds)
        };
        let mut ranked =
            Vec::from_iter(self.kinds.iter().filter_map(|kind| Some((rank(kind)?, kind.clone()))));
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().map(|(_, kind)| kind).collect()
    }

    /// Returns whether it is done.
    pub(super) fn show(&mut self, ui: &mut Ui, session: &mut Session) -> bool {
        ui.set_width(300.0);
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
        let id = Id::unique("search");
        ui.memory_mut(|memory| memory.request_focus(id));
        let is_changed = ui
            .add(
                TextEdit::singleline(&mut self.text)
                    .id(id)
                    .hint_text("Search for a kind of node")
                    .desired_width(f32::INFINITY),
            )
            .changed();
        let kinds = self.matches();
        self.chosen = (if is_changed { 0 } else { self.chosen } + down)
            .saturating_sub(up)
            .min(kinds.len().saturating_sub(1));
        let mut is_picked = enter > 0;
        ScrollArea::vertical()
            .min_scrolled_height(200.0)
            .max_height(200.0)
            .auto_shrink(false)
            .show(ui, |ui| {
                for (index, kind) in kinds.iter().enumerate() {
                    let output =
                        RichText::new(kind.output().map_or("any".to_owned(), |it| it.to_string()))
                            .color(color_of(kind.output()));
                    let response = ui.add(
                        Button::selectable(index == self.chosen, kind.name())
                            .right_text(output)
                            .min_size(Vec2::X * ui.available_width()),
                    );
                    if response.clicked()
                        || (response.hovered()
                            && ui.input(|input| input.pointer.delta() != Vec2::ZERO))
                    {
                        (self.chosen, is_picked) = (index, is_picked || response.clicked());
                    }
                    if index == self.chosen && (is_changed || up + down > 0) {
                        response.scroll_to_me(None);
                    }
                }
            });
        ui.separator();
        ScrollArea::vertical()
            .id_salt("help")
            .min_scrolled_height(60.0)
            .max_height(60.0)
            .auto_shrink(false)
            .show(ui, |ui| {
                ui.label(
                    kinds.get(self.chosen).map_or("No kind that fits has these words.", Kind::help),
                );
            });
        kinds.get(self.chosen).filter(|_| is_picked).map(|kind| self.add(kind, session)).is_some()
    }

    fn add(&self, kind: &Kind, session: &mut Session) {
        let given = if let Joint::From(name) = &self.joint {
            session.document.sketch.card(name).and_then(|card| session.type_of(card))
        } else {
            None
        };
        let Some(name) = session.rewire(|edit| {
            let node = edit.add(kind, self.position)?;
            match &self.joint {
                Joint::None => {}
                Joint::From(from) => {
                    let socket = edit.sketch.card(&node).and_then(|card| card.free_socket(given));
                    socket
                        .map(|socket| edit.link(from, &Plug { node: node.clone(), socket }))
                        .transpose()?;
                }
                Joint::To(plug) => edit.link(&node, plug)?,
                Joint::Between(plug) => edit.insert(&node, plug)?,
            }
            Ok(node)
        }) else {
            return;
        };
        session.select([name.clone()]);
        if let Some(param) = kind
            .params()
            .iter()
            .find(|param| param.is_required() && *param.param_type() == ParamType::File)
        {
            session.choose(Purpose::Param(name, param.clone()));
        }
    }
}
