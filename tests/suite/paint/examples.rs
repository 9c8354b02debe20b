//! The 2D examples, run as their users would run them, but on a scripted clock.

#[expect(dead_code, reason = "its `main` opens a window")]
#[path = "../../../examples/dashboard.rs"]
mod dashboard;
#[expect(dead_code, reason = "its `main` opens a window")]
#[path = "../../../examples/game.rs"]
mod game;
#[expect(dead_code, reason = "its `main` opens a window")]
#[path = "../../../examples/tiles.rs"]
mod tiles;

use std::time::Duration;

use daybook::frame::{Button, Event, Headless, Key, Node};
use daybook::glam::{Vec2, vec2};
use daybook::{Msaa, Pixels, Rect};

use self::dashboard::Dashboard;
use self::game::Game;
use crate::support::{Driver, Picture, Pictures};

fn run(driver: Driver, size_px: [u32; 2], root: impl Into<Node>) -> Headless {
    Headless::new(size_px, root).with_backend(driver.backend(Msaa::Off))
}

/// The picture after `events`, with no time passing.
fn after(app: &mut Headless, events: impl IntoIterator<Item = Event>) -> Pixels {
    events.into_iter().for_each(|event| _ = app.send(event));
    app.advance(Duration::ZERO).unwrap();
    app.read_back().unwrap()
}

/// The pixels in which two pictures differ.
fn changes(a: &Pixels, b: &Pixels) -> Vec<Vec2> {
    let positions = (0..a.size_px().y).flat_map(|y| (0..a.size_px().x).map(move |x| (x, y)));
    let changed = positions.filter(|&(x, y)| a.pixel(x, y) != b.pixel(x, y));
    changed.map(|(x, y)| super::center_of(x, y)).collect()
}

#[test]
fn the_dashboard_draws_a_thousand_widgets_in_at_most_five_calls() {
    for scale in [1.0, 1.5, 2.0] {
        let size_px = (vec2(1280.0, 720.0) * scale).as_uvec2();
        let mut app = Headless::new(size_px, Dashboard::new().unwrap()).with_scale_factor(scale);
        for _ in 0..3 {
            let stats = app.advance(Duration::from_secs(1)).unwrap();
            assert!(stats.entries - stats.culled >= 1000 && stats.skipped == 0, "{stats:?}");
            assert!(stats.draw_calls <= 5, "{stats:?}");
            app.send(Event::Wheel { delta: vec2(0.0, -17.3), position: vec2(1000.0, 500.0) });
        }
    }
}

#[test]
fn the_examples_look_the_same_on_every_driver() {
    let roots: [fn() -> Node; 3] =
        [|| tiles::meadow().unwrap(), || Dashboard::new().unwrap().into(), || Game::new().into()];
    for root in roots {
        let picture = |driver| {
            Picture::new(format!("{driver:?}"), after(&mut run(driver, [800, 480], root()), []))
        };
        let pictures = Pictures::from_iter(Driver::ALL.map(picture));
        pictures.assert_match_off_edges(&pictures.first(), 2);
    }
}

#[test]
fn the_dashboard_scrolls_one_panel_within_its_clip() {
    let app = &mut run(Driver::Gl, [800, 480], Dashboard::new().unwrap());
    let wheel = |y| [Event::Wheel { delta: vec2(0.0, y), position: vec2(600.0, 400.0) }];
    let start = after(app, []);
    let changed = changes(&start, &after(app, wheel(-100.0)));
    let panel = Rect::new(415.0, 355.0, 361.0, 90.0);
    assert!(changed.len() > 1000 && changed.iter().all(|&at| panel.contains(at)));
    assert_eq!(changes(&start, &after(app, wheel(1e6))), []);
}

#[test]
fn the_dashboards_field_is_edited_by_whole_characters() {
    let app = &mut run(Driver::Gl, [800, 480], Dashboard::new().unwrap());
    let typed = |text: &str| Event::Text(text.into());
    let start = after(app, []);
    let filtered = after(app, [typed("αθ")]);
    assert!(changes(&start, &filtered).len() > 10_000);
    assert_eq!(changes(&start, &after(app, [Event::key_down(Key::Escape)])), []);

    let click = Event::PointerDown { button: Button::Left, position: vec2(205.0, 36.0) };
    let [backspace, end] = [Key::Backspace, Key::End].map(Event::key_down);
    let edited = after(app, [typed("θe\u{301}"), backspace, click, typed("α"), end]);
    assert_eq!(changes(&filtered, &edited), []);
}

#[test]
fn the_dashboards_dialog_fades_in_and_its_name_is_pasted_into_the_field() {
    let app = &mut run(Driver::Gl, [800, 480], Dashboard::new().unwrap());
    let click = || Event::PointerDown { button: Button::Left, position: vec2(600.0, 390.0) };
    let shortcut = |key, character| {
        let press = Event::KeyDown { key, character: Some(character), repeat: false };
        [Event::key_down(Key::ControlLeft), press, Event::KeyUp { key: Key::ControlLeft }]
    };
    let start = after(app, []);
    assert_eq!(changes(&start, &after(app, [click()])), []);
    let [half, whole] = [(); 2].map(|()| {
        app.advance(Duration::from_millis(100)).unwrap();
        app.read_back().unwrap()
    });
    // The stem of the title's first letter is blurred away.
    let [before, between, blurred] =
        [&start, &half, &whole].map(|it| i32::from(it.pixel(24, 36)[0]));
    assert!(before > 200 && blurred < 100 && (before + blurred - 2 * between).abs() <= 3);

    let pasted =
        after(app, shortcut(Key::C, 'c').into_iter().chain([click()]).chain(shortcut(Key::V, 'v')));
    let typed = after(app, [Event::key_down(Key::Escape), Event::Text("oslo-001".into())]);
    assert_eq!(changes(&pasted, &typed), []);
}

#[test]
fn the_game_is_served_scored_lost_and_begun_again() {
    let app = &mut run(Driver::Gl, [200, 150], Game::new());
    let play = |app: &mut Headless, seconds: u32, event: Event| {
        app.send(event);
        (0..seconds * 4).for_each(|_| _ = app.advance(Duration::from_millis(250)).unwrap());
        app.read_back().unwrap()
    };
    let start = play(app, 1, Event::PointerMoved { position: vec2(0.0, 75.0) });
    for _life in 0..3 {
        let changed = changes(&start, &play(app, 8, Event::key_down(Key::Space)));
        let touches = |rect: Rect| changed.iter().any(|&at| rect.contains(at));
        let [score, hearts] = [0.0, 170.0].map(|x| Rect::new(x, 0.0, 30.0, 14.0));
        assert!(touches(score) && touches(hearts));
    }
    assert_eq!(changes(&start, &play(app, 1, Event::key_down(Key::Space))), []);
}

#[test]
fn the_meadow_is_two_draw_calls_and_its_tiles_leave_no_gap() {
    let mut app = run(Driver::Gl, [800, 600], tiles::meadow().unwrap()).with_scale_factor(1.3);
    assert_eq!(app.advance(Duration::from_secs(1)).unwrap().draw_calls, 2);
    let pixels = app.read_back().unwrap();
    assert!(pixels.rgba().chunks(4).all(|pixel| pixel[1] >= 0x4e));
}
