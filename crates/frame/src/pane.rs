//! A window within a window.

use std::time::Duration;

use daybook_base::Color;
use daybook_journal::{Journal, Msaa, RenderTarget, Texture};
use glam::UVec2;

use crate::error::Result;
use crate::input::Input;
use crate::{Env, Event, FrameError, Node, Response};

/// A tree of nodes that draws into a texture, and takes that for its window: it sees the texture's
/// size, and only the events that it is sent. An interface shows a picture in a panel with it.
#[derive(Debug)]
pub struct Pane {
    node: Node,
    background: Color,
    msaa: Msaa,
    target: Option<RenderTarget>,
    size_px: UVec2,
    input: Input,
    /// The time that it is held at, and that at which it was last drawn.
    held_time: Option<Duration>,
    drawn_time: Duration,
    is_current: bool,
}

impl Pane {
    /// A pane with a transparent background, and no anti-aliasing of meshes.
    pub fn new(node: impl Into<Node>) -> Self {
        let (target, input, held_time, drawn_time) = Default::default();
        Self {
            node: node.into(),
            background: Color::TRANSPARENT,
            msaa: Msaa::Off,
            target,
            size_px: UVec2::ONE,
            input,
            held_time,
            drawn_time,
            is_current: false,
        }
    }

    /// Replaces what it shows.
    pub fn set_node(&mut self, node: impl Into<Node>) {
        (self.node, self.is_current) = (node.into(), false);
    }

    /// Sets the colour that each picture starts with.
    pub fn set_background(&mut self, background: Color) {
        self.is_current &= self.background == background;
        self.background = background;
    }

    /// Sets the anti-aliasing of meshes and triangles.
    pub fn set_msaa(&mut self, msaa: Msaa) {
        self.target.take_if(|_| self.msaa != msaa);
        self.msaa = msaa;
    }

    /// Holds its clock at `time`, or lets it follow the window's. While it is held, the picture is
    /// drawn again only after an event or a change.
    pub fn hold_time(&mut self, time: Option<Duration>) {
        self.is_current &= self.held_time == time;
        self.held_time = time;
    }

    /// Sends it an event, whose positions are from its own top left corner.
    pub fn send(&mut self, env: &mut Env, event: &Event) -> Response {
        self.input.apply(event);
        self.is_current = false;
        self.enter(env, |node, env| node.handle_event(env, event))
    }

    /// Whether a key, a button or a finger that it was sent is still down.
    pub fn is_in_use(&self) -> bool {
        !(self.input.keys.is_empty()
            && self.input.buttons.is_empty()
            && self.input.touches.is_empty())
    }

    /// Draws it at this size, and returns the picture.
    pub fn draw(
        &mut self,
        env: &mut Env,
        journal: &mut Journal,
        size_px: UVec2,
    ) -> Result<&Texture, FrameError> {
        self.size_px = size_px.max(UVec2::ONE);
        let fits = |target: &RenderTarget| {
            (target.texture().size_px(), target.scale_factor()) == (self.size_px, env.scale_factor)
        };
        let target = match self.target.take().filter(fits) {
            Some(target) => target,
            None => {
                self.is_current = false;
                RenderTarget::multisampled(self.size_px, self.msaa)?
                    .with_scale_factor(env.scale_factor)
            }
        };
        // A key that is held may steer a camera.
        let is_still = self.held_time.is_some() && self.input.keys.is_empty();
        if !(self.is_current && is_still) {
            let (background, outer_redraw_at) = (self.background, env.redraw_at);
            let passed = self
                .held_time
                .filter(|_| is_still)
                .map(|time| time.saturating_sub(self.drawn_time));
            let result = self.enter(env, |node, env| {
                env.scope.delta = passed.unwrap_or(env.scope.delta);
                node.execute_into(&target, background, env, journal)
            });
            env.redraw_at = if is_still { outer_redraw_at } else { env.redraw_at };
            (self.is_current, self.drawn_time) = (true, self.held_time.unwrap_or_default());
            self.input.pressed.clear();
            result?;
        }
        Ok(self.target.insert(target).texture())
    }

    fn enter<T>(&mut self, env: &mut Env, body: impl FnOnce(&mut Node, &mut Env) -> T) -> T {
        self.input.system_modifiers = Some(env.modifiers());
        let mut exchange = |env: &mut Env| {
            std::mem::swap(&mut env.input, &mut self.input);
            std::mem::swap(&mut env.size_px, &mut self.size_px);
        };
        exchange(env);
        let result =
            env.at_time(self.held_time.unwrap_or(env.time()), |env| body(&mut self.node, env));
        exchange(env);
        result
    }
}
