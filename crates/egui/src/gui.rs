//! Runs egui once a frame.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use daybook_frame::{Env, Event, FrameError, MainLoopItem, Node, Response};
use daybook_journal::Journal;
use egui::{Context, Order, Pos2, RawInput, Rect, Ui, ViewportId};

use crate::input::{Input, PASTE};
use crate::output::Requests;
use crate::{Host, Painter};

/// The font atlas is as wide as egui is told that a texture can be, and past this it would not
/// batch.
const MAX_TEXTURE_SIDE_PX: u32 = 8192;

/// A node that calls `show` with all of the window in each frame. It consumes the events that egui
/// uses, so put it over a scene with [`Node::overlay`].
pub fn gui(show: impl FnMut(&mut Ui, &mut Host<'_>) + 'static) -> Node {
    Node::new(GuiNode(Gui::new(), show))
}

struct GuiNode<F>(Gui, F);

impl<F: FnMut(&mut Ui, &mut Host<'_>)> MainLoopItem for GuiNode<F> {
    fn execute(&mut self, env: &mut Env, journal: &mut Journal) -> Result<(), FrameError> {
        self.0.run(env, journal, &mut self.1)
    }

    fn handle_event(&mut self, env: &mut Env, event: &Event) -> Response {
        self.0.handle_event(env, event)
    }
}

/// An egui context with its input and its textures, for a [`MainLoopItem`] of your own to hold.
#[derive(Debug, Default)]
pub struct Gui {
    context: Context,
    input: Input,
    events: Vec<Event>,
    requests: Requests,
    painter: Painter,
    /// What the panels left of the window in the last frame.
    free: Option<Rect>,
    /// A request for a frame from any other time has to wake the window.
    is_running: Arc<AtomicBool>,
}

impl Gui {
    /// egui with its default style and fonts.
    pub fn new() -> Self {
        Self::default()
    }

    /// The context, to change its style or to ask for a frame from another thread.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// Keeps `event` for the next frame, and says whether it is egui's.
    pub fn handle_event(&mut self, env: &mut Env, event: &Event) -> Response {
        let (context, zoom) = (&self.context, self.context.zoom_factor());
        self.input.add(env, event, zoom);
        self.events.push(event.clone());
        Response::consumed_if(match event {
            _ if let Some(aim) = event.aim() => {
                let at = Pos2::new(aim.x, aim.y) / zoom;
                self.free.is_some_and(|free| !free.contains(at))
                    || context.layer_id_at(at).is_some_and(|layer| layer.order != Order::Background)
            }
            Event::KeyDown { .. } | Event::Text(_) | Event::Composition { .. } => {
                context.egui_wants_keyboard_input()
            }
            _ => false,
        })
    }

    /// Calls `show` with all of the window, and draws the result.
    pub fn run(
        &mut self,
        env: &mut Env,
        journal: &mut Journal,
        mut show: impl FnMut(&mut Ui, &mut Host<'_>),
    ) -> Result<(), FrameError> {
        if self.free.is_none() {
            let (waker, is_running) = (env.waker(), Arc::clone(&self.is_running));
            self.context.set_request_repaint_callback(move |_| {
                if !is_running.load(Ordering::Acquire) {
                    waker.wake_by_ref();
                }
            });
        }
        let input = self.take_input(env, journal);
        let mut host =
            Host { env, journal, painter: &mut self.painter, events: &self.events, error: None };
        self.is_running.store(true, Ordering::Release);
        let mut output = self.context.run_ui(input, |ui| {
            show(ui, &mut host);
            // egui may make a second pass, which has no input.
            (self.free, host.events) = (Some(ui.available_rect_before_wrap()), &[]);
        });
        self.is_running.store(false, Ordering::Release);
        let error = host.error;
        self.events.clear();

        let viewport = output.viewport_output.get(&ViewportId::ROOT);
        self.requests.pass_on(env, &output.platform_output, viewport, self.context.zoom_factor());
        if viewport.is_some_and(|it| it.commands.contains(&egui::ViewportCommand::RequestPaste)) {
            self.input.events.push(PASTE);
        }
        if !self.input.events.is_empty() {
            env.request_redraw();
        }
        let primitives = self.context.tessellate(output.shapes, output.pixels_per_point);
        self.painter.paint(
            journal,
            &primitives,
            &mut output.textures_delta,
            output.pixels_per_point,
        )?;
        error.map_or(Ok(()), Err)
    }

    fn take_input(&mut self, env: &mut Env, journal: &Journal) -> RawInput {
        self.input.follow_modifiers(env);
        let size = journal.size() / self.context.zoom_factor();
        let mut input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, egui::vec2(size.x, size.y))),
            max_texture_side: Some(
                env.limits().max_texture_side_px.min(MAX_TEXTURE_SIDE_PX) as usize
            ),
            time: Some(env.time().as_secs_f64()),
            events: self.input.take_step(env, self.context.egui_wants_keyboard_input()),
            focused: !self.input.is_unfocused,
            ..RawInput::default()
        };
        input.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point =
            Some(journal.scale_factor());
        input
    }
}
