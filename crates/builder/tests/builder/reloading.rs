//! Loading again builds only what changed, and a live scene follows its files.

use std::fs;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use daybook::frame::{BackendKind, Event, Headless};
use daybook::glam::Vec2;
use daybook::{Color, Pixels};
use daybook_builder::{LiveScene, Loader, Scene};

use crate::support::{Folder, PATIENCE, assert_mentions, frame, runner, scene_text};

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n";

fn built(scene: &Scene) -> String {
    scene.built().map(|node| node.name()).collect::<Vec<_>>().join(" ")
}

#[test]
fn only_what_changed_is_built_again() {
    let (folder, mut loader) = (Folder::new(), Loader::default());
    folder.write("m.obj", format!("mtllib m.mtl\n{TRIANGLE}"));
    folder.scene("part.toml", "inner = { kind = 'cube' }");
    let mut load = |ball: &str| {
        let nodes = format!(
            "ball = {{ kind = 'sphere' {ball} }}
             model = {{ kind = 'model', file = 'm.obj' }}
             part = {{ kind = 'import', file = 'part.toml' }}
             all = {{ kind = 'join', meshes = ['ball', 'model', 'part'] }}"
        );
        loader.load(folder.scene("a.toml", &nodes)).map(|scene| built(&scene))
    };
    assert_eq!(load("").unwrap(), "ball model inner part all");
    assert_eq!(load(",\n\n rings = 24.0").unwrap(), "");
    assert_eq!(load(", rings = 5").unwrap(), "ball all");
    load(", rings = 0").unwrap_err();
    assert_eq!(load(", rings = 6").unwrap(), "ball all");
    folder.write("m.mtl", "newmtl m\nKd 1 0 0\n");
    assert_eq!(load(", rings = 6").unwrap(), "model all");
    folder.scene("part.toml", "inner = { kind = 'disc' }");
    assert_eq!(load(", rings = 6").unwrap(), "inner part all");
}

/// A live scene, 200 pixels square.
struct Viewer {
    app: Headless,
    news: Receiver<String>,
}

impl Viewer {
    fn open(folder: &Folder, name: &str) -> Self {
        let (sender, news) = channel();
        let live = LiveScene::open(folder.path(name), Loader::default()).unwrap();
        let live = live.on_reload(move |loaded| {
            let news = loaded.map_or_else(ToString::to_string, |it| format!("built {}", built(it)));
            sender.send(news).unwrap();
        });
        let mut app = runner([200, 200], live, BackendKind::Gl);
        frame(&mut app, 0.0);
        Self { app, news }
    }

    /// The first frame after a reload that says `text`.
    #[track_caller]
    fn after(&mut self, text: &str) -> Pixels {
        let (start, mut heard) = (Instant::now(), String::new());
        loop {
            let pixels = frame(&mut self.app, 0.0);
            heard.extend(self.news.try_iter().map(|news| news + "\n"));
            if heard.contains(text) || start.elapsed() > PATIENCE {
                assert_mentions(&heard, &[text]);
                return pixels;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}

#[test]
fn a_live_scene_follows_every_file_however_it_is_saved() {
    let folder = Folder::new();
    let showing = |file: &str| {
        scene_text(&format!(
            "sky = {{ kind = 'image', file = '{file}' }}\nall = {{ kind = 'backdrop', texture = 'sky' }}"
        ))
    };
    let corners = |pixels: Pixels| [pixels.pixel(1, 1), pixels.pixel(1, 198)];
    let [red, green, blue] = [Color::RED, Color::GREEN, Color::BLUE].map(Color::to_array);
    let banner = Color::hex(0x991b1b).to_array();
    folder.png("sky.png", Color::RED);
    folder.write("a.toml", showing("sky.png"));
    let mut viewer = Viewer::open(&folder, "a.toml");
    assert_eq!(corners(frame(&mut viewer.app, 0.0)), [red, red]);

    folder.png("sky.png", Color::GREEN);
    assert_eq!(corners(viewer.after("built sky all")), [green, green]);

    // Saved in place, and naming a file in a folder that is not there yet.
    fs::write(folder.path("a.toml"), showing("new/deep/sky.png")).unwrap();
    assert_eq!(corners(viewer.after("a.toml:3: in `sky`")), [green, banner]);
    folder.png("new/deep/sky.png", Color::BLUE);
    assert_eq!(corners(viewer.after("built sky all")), [blue, blue]);

    fs::remove_dir_all(folder.path("new")).unwrap();
    assert_eq!(corners(viewer.after("sky.png")), [blue, banner]);
    folder.png("new/deep/sky.png", Color::RED);
    assert_eq!(corners(viewer.after("built sky all")), [red, red]);

    fs::remove_file(folder.path("a.toml")).unwrap();
    assert_eq!(corners(viewer.after("a.toml: ")), [red, banner]);
    folder.write("a.toml", showing("sky.png"));
    assert_eq!(corners(viewer.after("built sky all")), [green, green]);
}

#[cfg(unix)]
#[test]
fn a_live_scene_follows_a_link_to_another_folder() {
    let folder = Folder::new();
    let real = folder.scene("elsewhere/real.toml", "a.kind = 'cube'");
    fs::create_dir(folder.path("here")).unwrap();
    std::os::unix::fs::symlink(real, folder.path("here/link.toml")).unwrap();
    let mut viewer = Viewer::open(&folder, "here/link.toml");
    folder.scene("elsewhere/real.toml", "b.kind = 'sphere'");
    viewer.after("built b");
}

#[test]
fn a_camera_that_was_moved_keeps_its_place_until_its_settings_change() {
    let folder = Folder::new();
    let write = |name: &str, camera: &str| {
        let nodes = format!(
            "box.kind = 'cube'
             {name} = {{ kind = 'render', mesh = 'box' }}
             view = {{ kind = 'camera', node = '{name}' {camera} }}"
        );
        folder.scene("a.toml", &nodes);
    };
    write("first", "");
    let mut viewer = Viewer::open(&folder, "a.toml");
    let start = frame(&mut viewer.app, 0.0);
    let (position, delta) = (Vec2::splat(100.0), Vec2::Y * -4.0 * Event::WHEEL_NOTCH);
    viewer.app.send(Event::Wheel { position, delta });
    let zoomed = frame(&mut viewer.app, 0.0);
    assert!(zoomed != start);

    write("second", "");
    assert!(viewer.after("built second view") == zoomed);
    write("second", ", control = 'fixed'");
    assert!(viewer.after("built view") == start);
}
