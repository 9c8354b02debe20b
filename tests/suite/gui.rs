//! egui as a node: its picture beside `egui_glow`'s, and what passes between it and the window.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use daybook::frame::{Button, Cursor, Event, Headless, Key, Pane, Response, draw, group, on_event};
use daybook::glam::{Vec2, vec2};
use daybook::gui::egui::{self, Color32, ColorImage, TextureOptions};
use daybook::gui::{Painter, gui};
use daybook::{Color, GlApi, Journal, Msaa, Rect};

use crate::conformance::gl_host::context::Host;
use crate::support::Driver;

const SIZE_PX: [u32; 2] = [480, 360];
const FRAME: Duration = Duration::from_millis(100);

fn widgets(ui: &mut egui::Ui, images: &[egui::TextureHandle]) {
    egui::Panel::left("side").show(ui, |ui| {
        ui.heading("Heading");
        _ = (
            ui.button("Button"),
            ui.checkbox(&mut true, "Box"),
            ui.add(egui::Slider::new(&mut 0.3, 0.0..=1.0)),
        );
        // Its stripes add light.
        egui::Grid::new("grid").striped(true).show(ui, |ui| {
            for row in 0..4 {
                ui.colored_label(
                    Color32::from_rgba_unmultiplied(255, 160, 0, 60 * row + 40),
                    "Row",
                );
                ui.end_row();
            }
        });
        let twice = egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(2.0, 2.0));
        images.iter().for_each(|image| {
            _ = ui.add(egui::Image::new((image.id(), egui::vec2(48.0, 48.0))).uv(twice));
        });
    });
    egui::Window::new("Window").default_pos([120.0, 30.0]).max_height(90.0).vscroll(true).show(
        ui,
        |ui| {
            ui.add(egui::ProgressBar::new(0.4).show_percentage());
            ui.label(
                egui::RichText::new("Slanted text that is cut off by the scroll area. ".repeat(9))
                    .italics(),
            );
        },
    );
}

#[test]
fn the_picture_is_that_of_egui_glow_in_a_quarter_of_the_draws() {
    for scale in [1.0, 1.5] {
        let context = egui::Context::default();
        let image = ColorImage::from_gray([2, 2], &[0, 255, 128, 30]);
        let images = [TextureOptions::LINEAR, TextureOptions::NEAREST_REPEAT]
            .map(|options| context.load_texture("", image.clone(), options));
        let mut all = egui::FullOutput::default();
        for second in 0..3 {
            let screen = egui::Rect::from_min_size(
                egui::Pos2::ZERO,
                egui::vec2(SIZE_PX[0] as f32, SIZE_PX[1] as f32) / scale,
            );
            let mut input = egui::RawInput {
                screen_rect: Some(screen),
                time: Some(second.into()),
                ..Default::default()
            };
            input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point =
                Some(scale);
            all.append(context.run_ui(input, |ui| widgets(ui, &images)));
        }
        let primitives = context.tessellate(std::mem::take(&mut all.shapes), scale);

        let expected = {
            let host = Host::new(GlApi::Desktop);
            let framebuffer = host.framebuffer(SIZE_PX, egui_glow::glow::RGBA8, 0);
            let mut painter = host.egui_painter();
            painter.clear(SIZE_PX, [0.2, 0.2, 0.2, 1.0]);
            painter.paint_and_update_textures(
                SIZE_PX,
                scale,
                &primitives,
                &mut all.textures_delta.clone(),
            );
            painter.destroy();
            host.pixels(framebuffer)
        };
        for driver in Driver::ALL {
            let (mut journal, mut backend) = (Journal::new(SIZE_PX), driver.backend(Msaa::Off));
            journal.resize(SIZE_PX, scale);
            journal.clear(Color::rgb(51, 51, 51));
            Painter::default()
                .paint(&mut journal, &primitives, &mut all.textures_delta.clone(), scale)
                .unwrap();
            let draw_calls = journal.flush(&mut *backend).unwrap().draw_calls;
            assert!(draw_calls <= 3, "{draw_calls} for {}", primitives.len());
            let found = backend.read_back(None).unwrap();
            let worst = found.rgba().iter().zip(expected.rgba()).map(|(a, b)| a.abs_diff(*b)).max();
            assert!(worst <= Some(2), "{driver:?} at {scale}: {worst:?}");
        }
        all.drop_without_applying_deltas();
    }
}

fn click(app: &mut Headless, position: Vec2) -> Response {
    app.send(Event::PointerMoved { position });
    app.advance(FRAME).unwrap();
    let response = app.send(Event::PointerDown { button: Button::Left, position });
    app.send(Event::PointerUp { button: Button::Left, position });
    app.advance(FRAME).unwrap();
    response
}

fn shortcut(app: &mut Headless, key: Key) {
    let command = if cfg!(target_vendor = "apple") { Key::SuperLeft } else { Key::ControlLeft };
    for event in [
        Event::key_down(command),
        Event::key_down(key),
        Event::KeyUp { key },
        Event::KeyUp { key: command },
    ] {
        app.send(event);
    }
}

#[test]
fn a_text_field_has_the_cursor_the_input_method_and_the_clipboard() {
    let text = Rc::new(RefCell::new(String::new()));
    let edited = Rc::clone(&text);
    let root = gui(move |ui, _| {
        _ = egui::Panel::top("top")
            .show(ui, |ui| ui.text_edit_singleline(&mut *edited.borrow_mut()));
    });
    let mut app = Headless::new([800, 400], root).with_scale_factor(2.0);
    (0..3).for_each(|_| _ = app.advance(FRAME).unwrap());
    assert_eq!(app.env().next_redraw(), None);

    assert_eq!(click(&mut app, vec2(50.0, 10.0)), Response::Consumed);
    assert_eq!(app.env().cursor(), Cursor::Text);
    let composed = |text: &str| Event::Composition { text: text.into(), caret: None };
    for (event, expected) in
        [(composed("ka"), "ka"), (composed(""), ""), (Event::Text("か!".into()), "か!")]
    {
        assert_eq!(app.send(event), Response::Consumed);
        app.advance(FRAME).unwrap();
        assert_eq!(*text.borrow(), expected);
    }
    assert!(app.env().ime_caret().is_some_and(|caret| caret.max.y < 30.0));
    // All four come within one slow frame.
    [Key::A, Key::X, Key::V, Key::V].into_iter().for_each(|key| shortcut(&mut app, key));
    (0..4).for_each(|_| _ = app.advance(FRAME).unwrap());
    assert_eq!(*text.borrow(), "か!か!");

    assert_eq!(click(&mut app, vec2(50.0, 150.0)), Response::Ignored);
    app.advance(FRAME).unwrap();
    assert_eq!((app.env().cursor(), app.env().ime_caret()), (Cursor::Arrow, None));
}

#[test]
fn a_pane_is_a_window_to_its_nodes() {
    for driver in Driver::ALL {
        let presses = Rc::new(RefCell::new(Vec::new()));
        let log = Rc::clone(&presses);
        let listen = on_event(move |env, event| {
            log.borrow_mut().extend(event.aim().map(|aim| (aim, env.size())));
            Response::Ignored
        });
        let corner = draw(|env, journal| {
            journal.draw_rect(Rect { min: env.size() - 10.0, max: env.size() }, Color::RED);
        });
        let mut pane = Pane::new(group([corner, listen]));
        pane.set_background(Color::BLUE);
        let root = gui(move |ui, host| {
            egui::Panel::left("side").exact_size(60.0).resizable(false).show(ui, |_| ());
            egui::CentralPanel::no_frame().show(ui, |ui| host.pane(ui, &mut pane));
        });
        let mut app = Headless::new([400, 200], root)
            .with_scale_factor(2.0)
            .with_backend(driver.backend(Msaa::Off));
        app.advance(FRAME).unwrap();
        click(&mut app, vec2(20.0, 50.0));
        click(&mut app, vec2(90.0, 50.0));
        assert_eq!(*presses.borrow(), [(vec2(30.0, 50.0), vec2(140.0, 100.0))]);
        let pixels = app.read_back().unwrap();
        assert_eq!(
            [pixels.pixel(380, 180), pixels.pixel(379, 180)],
            [[255, 0, 0, 255], [0, 0, 255, 255]]
        );
    }
}

#[test]
fn what_is_typed_within_one_slow_frame_goes_to_the_right_fields() {
    let texts = Rc::new(RefCell::new([String::new(), String::new()]));
    let edited = Rc::clone(&texts);
    let mut app = Headless::new(
        [400, 200],
        gui(move |ui, _| {
            edited.borrow_mut().iter_mut().for_each(|text| _ = ui.text_edit_singleline(text));
        }),
    );
    app.advance(FRAME).unwrap();
    for text in ["one", "two"] {
        [Event::key_down(Key::Tab), Event::KeyUp { key: Key::Tab }, Event::Text(text.into())]
            .into_iter()
            .for_each(|event| _ = app.send(event));
    }
    while app.env().next_redraw() == Some(Duration::ZERO) {
        app.advance(FRAME).unwrap();
    }
    assert_eq!(*texts.borrow(), ["one", "two"]);
}
