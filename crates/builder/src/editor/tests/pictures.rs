//! The editor on a real driver.

use std::time::Duration;

use daybook::frame::{BackendKind, Headless, Key};
use daybook::glam::{Vec2, vec2};
use daybook::{BackendOptions, Image, Msaa};

use super::user::{COMMAND, User, scene_in};
use crate::{Editor, Loader, Scene};

fn on(backend: BackendKind, msaa: Msaa) -> impl FnOnce(Headless) -> Headless {
    let mut options = BackendOptions::default();
    options.msaa = msaa;
    move |app| app.with_backend(backend.headless(options).unwrap())
}

#[test]
fn a_scene_that_is_built_from_nothing_renders_as_its_preview() {
    for backend in [BackendKind::Gl, BackendKind::Wgpu] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("made.toml");
        let mut user = User::of(
            Editor::new(Loader::default()).with_backend(backend),
            folder.path(),
            on(backend, Msaa::Off),
        );
        user.click_on("Blank scene");
        user.add("torus", user.canvas(0.05, 0.1));
        user.drag(user.output("torus"), user.canvas(0.4, 0.1));
        user.enter("color");
        user.click(user.field("color") + Vec2::X * 80.0);
        user.enter("#ff0000");
        user.select("torus");
        user.click(user.field("tube_radius"));
        user.enter("1 / 3");
        user.drag(user.field("radius"), user.field("radius") + Vec2::X * 80.0);
        assert!(
            user.nodes()[0].starts_with("torus torus tube_radius 1 / 3 radius 2"),
            "{}",
            user.text()
        );
        user.press(&[COMMAND, Key::Z]);
        assert_eq!(
            user.nodes(),
            ["torus torus tube_radius 1 / 3", "color color mesh torus color #ff0000"]
        );
        user.press(&[COMMAND, Key::S]);
        user.enter(path.with_extension("").to_str().unwrap());
        user.select("color");
        user.click_on("Fit");

        let (scene, rect) = (Scene::load(&path).unwrap(), user.session().preview.rect);
        let ([left, top], size) = (
            [rect.left(), rect.top()].map(|it| it.round() as u32),
            [rect.width(), rect.height()].map(|it| it.round() as u32),
        );
        let mut app = on(backend, scene.msaa())(
            Headless::new(size, scene.view().unwrap()).with_background(scene.background()),
        );
        app.advance(Duration::ZERO).unwrap();
        let (window, expected) = (user.app.read_back().unwrap(), app.read_back().unwrap());
        // The caption is at the far left.
        let pixels = || (100..size[0]).flat_map(|x| (0..size[1]).map(move |y| (x, y)));
        let differs = |&(x, y): &(u32, u32)| {
            window
                .pixel(left + x, top + y)
                .iter()
                .zip(expected.pixel(x, y))
                .any(|(a, b)| a.abs_diff(b) > 1)
        };
        assert!(
            pixels().filter(differs).count() < 10,
            "{backend:?}: {}",
            pixels().filter(differs).count()
        );
        assert!(pixels().filter(|&(x, y)| expected.pixel(x, y)[0] > 100).count() > 10_000);

        user.press(&[COMMAND, Key::ShiftLeft, Key::E]);
        user.enter("ring");
        assert_eq!(Image::load(folder.path().join("ring.png")).unwrap().size_px(), scene.size());
    }
}

#[test]
fn every_type_has_a_picture_and_the_last_good_one_stays() {
    let folder = tempfile::tempdir().unwrap();
    let nodes = r##"a = { kind = "checker", colors = ["#f00", "#f00"] }
        b = { kind = "layer", texture = { kind = "checker", colors = ["#0f0", "#0f0"] } }
        c = { kind = "physical", color = "#00f", unlit = true }
        d = { kind = "directional_light", color = "#f00", direction = [0, 0, -1] }
        e = { kind = "color", mesh = { kind = "sphere" }, color = "#0f0" }
        broken = { kind = "translate", mesh = "e", by = "up" }"##;
    let editor = Editor::open(scene_in(folder.path(), nodes), Loader::default()).unwrap();
    let mut user = User::of(editor, folder.path(), on(BackendKind::Gl, Msaa::Off));
    let assert_shows = |user: &mut User, name: &str, channel: usize| {
        user.select(name);
        let middle = user.session().preview.rect.center();
        let pixel = user.app.read_back().unwrap().pixel(middle.x as u32, middle.y as u32);
        assert!(
            (0..3).all(|other| other == channel || pixel[other] < pixel[channel] / 2),
            "{name}: {pixel:?}"
        );
    };
    for (name, channel) in [("a", 0), ("b", 1), ("c", 2), ("d", 0), ("e", 1), ("broken", 1)] {
        assert_shows(&mut user, name, channel);
    }
    assert!(user.sees("broken: `by` of `broken` must be a list of 3"));

    user.select("c");
    user.press(&[Key::P]);
    assert_shows(&mut user, "a", 2);

    let middle = user.session().preview.rect.center();
    user.drag(vec2(middle.x, middle.y), vec2(middle.x + 90.0, middle.y));
    let eye = user.session().preview.poses()[0].1.eye();
    user.select("e");
    user.press(&[Key::P]);
    assert_shows(&mut user, "e", 1);
    assert!(user.session().preview.poses()[0].1.eye().abs_diff_eq(eye, 1e-4));
}
