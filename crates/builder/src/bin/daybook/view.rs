//! `daybook view`: a live scene under the inspector.

use std::time::Duration;

use daybook::frame::{
    BackendKind, Env, Event, FrameError, Key, MainLoopItem, Node, Redraw, Response, Window, group,
    inspector, on_key, switch,
};
use daybook::glam::UVec2;
use daybook::paint::Fonts;
use daybook::{Batching, Journal};
use daybook_builder::LiveScene;

use crate::args::{Input, Look};
use crate::{Result, load_and_bake, render, tell, tell_warnings};

pub(crate) fn run(
    input: &Input,
    size: Option<UVec2>,
    look: &Look,
    time: Duration,
    backend: BackendKind,
    batching: Batching,
) -> Result {
    let file = &input.file;
    // The slow first load happens here, under a progress bar, and the loader remembers it.
    let mut options = look.options();
    options.plays_at_once = true;
    let mut loader = input.loader().with_view(options);
    let scene = load_and_bake(file, &mut loader)?;
    let window = Window::new(scene.title())
        .with_size(size.unwrap_or(scene.size()))
        .with_msaa(scene.msaa())
        .with_redraw(Redraw::OnDemand)
        .with_backend(backend);
    drop(scene);

    let name = file.display().to_string();
    let live = LiveScene::open(file, loader)?.on_reload(move |loaded| match loaded {
        Ok(scene) => {
            tell_warnings(scene);
            let (built, all) = (scene.built().count(), scene.graph().nodes().len());
            tell(format_args!("{name}: reloaded, building {built} of {all} nodes"));
        }
        Err(error) => tell(format_args!("error: {error}")),
    });
    let inspector = switch(Key::F3, [inspector(&Fonts::new()), Node::empty()]);
    let root = group([
        on_key(Key::Escape, Env::quit),
        Node::new(Ahead(Node::new(live), time)).overlay(inspector),
    ]);
    Ok(window.run(render::batched(root, batching))?)
}

/// A node whose clock is ahead by so much.
struct Ahead(Node, Duration);

impl MainLoopItem for Ahead {
    fn prepare(&mut self, env: &mut Env) -> std::result::Result<(), FrameError> {
        self.0.prepare(env)
    }

    fn execute(
        &mut self,
        env: &mut Env,
        journal: &mut Journal,
    ) -> std::result::Result<(), FrameError> {
        env.at_time(env.time().saturating_add(self.1), |env| self.0.execute(env, journal))
    }

    fn handle_event(&mut self, env: &mut Env, event: &Event) -> Response {
        env.at_time(env.time().saturating_add(self.1), |env| self.0.handle_event(env, event))
    }
}
