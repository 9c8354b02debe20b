//! A scene that follows its files. Loading and baking happen on a thread of their own, so frames go
//! on meanwhile, and the tree is replaced only by one that is known to draw.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::task::Waker;

use daybook::frame::{Env, Event, FrameError, MainLoopItem, Node, Response};
use daybook::glam::Vec2;
use daybook::paint::{Canvas, Fonts, TextStyle};
use daybook::{Color, Journal, Rect};

use crate::cameras::Cameras;
use crate::error::Result;
use crate::watch::{KeepWatching, Wake, Watch};
use crate::{Loader, Scene, SceneError, SceneErrorKind};

type Observer = dyn FnMut(Result<&Scene, &SceneError>);

/// A frame node that shows a scene's [view](Scene::view), background and title, and loads it again
/// when any file that it uses is saved.
///
/// While the files have a mistake, the last good scene stays, with the message over it. A camera
/// that the user has moved keeps its place.
///
/// ```no_run
/// use daybook::frame::Window;
/// use daybook_builder::{LiveScene, Loader};
///
/// let live = LiveScene::open("garden.toml", Loader::default())?;
/// Window::new("Garden").with_size(live.scene().size()).run(live)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct LiveScene {
    scene: Scene,
    root: Node,
    cameras: Cameras,
    error: Option<SceneError>,
    observer: Box<Observer>,
    style: TextStyle,
    /// It starts once there is a runner to wake.
    reloader: Option<Reloader>,
    loads: Receiver<Result<Scene>>,
    _watching: KeepWatching,
}

impl LiveScene {
    /// Loads the scene for the first time. It builds nothing that `loader` remembers.
    ///
    /// # Errors
    ///
    /// The scene has a mistake, so there is no good one to show.
    pub fn open(path: impl AsRef<Path>, mut loader: Loader) -> Result<Self, SceneError> {
        let path = path.as_ref().to_owned();
        let scene = loader.load(&path)?;
        scene.check()?;
        let mut cameras = Cameras::default();
        let root = scene.view_with(&mut cameras)?;
        let (watch, _watching) = Watch::new();
        let (sender, loads) = channel();
        let mut reloader = Reloader { path, loader, watch, loads: sender };
        reloader.follow();
        Ok(Self {
            scene,
            root,
            cameras,
            error: None,
            observer: Box::new(|_| ()),
            style: TextStyle::new(&Fonts::new(), 15.0).with_family(Fonts::MONO),
            reloader: Some(reloader),
            loads,
            _watching,
        })
    }

    /// Calls `observer` with each new scene or mistake, just before it is shown.
    #[must_use]
    pub fn on_reload(self, observer: impl FnMut(Result<&Scene, &SceneError>) + 'static) -> Self {
        Self { observer: Box::new(observer), ..self }
    }

    /// The last good scene.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    fn show(&mut self, env: &mut Env, loaded: Result<Scene>) -> Result {
        let (scene, mut cameras) = (loaded?, self.cameras.successor());
        self.root = scene.view_with(&mut cameras)?;
        env.set_title(&scene.title());
        (self.observer)(Ok(&scene));
        (self.scene, self.cameras, self.error) = (scene, cameras, None);
        Ok(())
    }

    fn fail(&mut self, env: &mut Env, error: SceneError) {
        // A message that is on the screen already is no news, and must not ask for frames for ever.
        if self.error.as_ref() != Some(&error) {
            (self.observer)(Err(&error));
            self.error = Some(error);
            env.request_redraw();
        }
    }

    fn draw_banner(&self, journal: &mut Journal, message: &str) {
        let (screen, margin) = (journal.size(), 12.0);
        let text = self.style.with_max_width(screen.x - 2.0 * margin).layout(message);
        let height = text.size().y + 2.0 * margin;
        let banner = Rect::new(0.0, screen.y - height, screen.x, height);
        journal.draw_rect(banner, Color::hex(0x991b1b));
        journal.draw_text(&text, banner.min + Vec2::splat(margin), Color::WHITE);
    }
}

impl MainLoopItem for LiveScene {
    fn prepare(&mut self, env: &mut Env) -> Result<(), FrameError> {
        env.set_title(&self.scene.title());
        if let Some(reloader) = self.reloader.take() {
            let (waker, thread) = (env.waker(), std::thread::Builder::new());
            let spawned = thread.name("daybook reload".into()).spawn(move || reloader.run(&waker));
            spawned.map_err(FrameError::other)?;
        }
        self.root.prepare(env)
    }

    fn execute(&mut self, env: &mut Env, journal: &mut Journal) -> Result<(), FrameError> {
        while let Ok(loaded) = self.loads.try_recv() {
            self.show(env, loaded).unwrap_or_else(|error| self.fail(env, error));
        }
        journal.clear(self.scene.background());
        if self.scene.is_drawing() {
            draw_chequers(journal);
        }
        if let Err(error) = self.root.execute(env, journal) {
            self.fail(env, self.scene.graph().output().error(SceneErrorKind::Build, error));
        }
        if let Some(error) = &self.error {
            self.draw_banner(journal, &error.to_string());
        }
        Ok(())
    }

    fn handle_event(&mut self, env: &mut Env, event: &Event) -> Response {
        let Event::DrawFailed(reason) = event else { return self.root.handle_event(env, event) };
        // A mistake in the files is the more pressing.
        if self.error.is_none() {
            self.fail(env, self.scene.graph().output().error(SceneErrorKind::Build, reason));
        }
        Response::Consumed
    }
}

impl fmt::Debug for LiveScene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LiveScene").field("error", &self.error).finish_non_exhaustive()
    }
}

struct Reloader {
    path: PathBuf,
    loader: Loader,
    watch: Watch,
    loads: Sender<Result<Scene>>,
}

impl Reloader {
    fn follow(&mut self) {
        self.watch.follow(self.loader.stamps.paths());
    }

    fn run(mut self, waker: &Waker) {
        let mut is_broken = false;
        loop {
            // This comes after watching has begun, so no save falls between the two.
            if self.loader.stamps.are_current() {
                let wake = self.watch.wait();
                if wake == Wake::End {
                    return;
                }
                self.follow();
                // A model that fails does not say what it looked for, so then any change is tried.
                let tries_anyway = is_broken && wake == Wake::Event;
                if !tries_anyway && self.loader.stamps.are_current() {
                    continue;
                }
            }
            let loaded =
                self.loader.load(&self.path).and_then(|scene| scene.check().map(|()| scene));
            is_broken = loaded.is_err();
            self.follow();
            if self.loads.send(loaded).is_err() {
                return;
            }
            waker.wake_by_ref();
        }
    }
}

/// A window is opaque, so this stands for a transparent background, as in an editor of pictures.
fn draw_chequers(journal: &mut Journal) {
    const SIDE: f32 = 16.0;
    journal.clear(Color::WHITE);
    let count = (journal.size() / SIDE).ceil().as_uvec2();
    for y in 0..count.y {
        for x in (y % 2..count.x).step_by(2) {
            journal.draw_rect(
                Rect::new(x as f32 * SIDE, y as f32 * SIDE, SIDE, SIDE),
                Color::hex(0xd8d8d8),
            );
        }
    }
}
