//! Real windows under Xvfb, driven by xdotool, on each backend.

#![cfg(target_os = "linux")]

mod desktop;

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use daybook::frame::{
    BackendKind, Camera, Env, Event, FrameError, Headless, Key, Node, Redraw, Response, Window,
    draw, group, on_event, on_key, render, switch,
};
use daybook::glam::{Vec2, Vec3, vec2};
use daybook::ir::Batches;
use daybook::mesh::cube;
use daybook::{
    Backend, Color, Cull, DrawError, Limits, Material, Msaa, Pixels, Rect, RenderTarget, Vertex,
};

use self::desktop::{Desktop, WINDOW_SIZE, drive, program_command};
use crate::support::Driver;

fn window() -> Window {
    Window::new("Test").with_size(WINDOW_SIZE).with_redraw(Redraw::OnDemand)
}

/// Prints each frame's number and each event, and quits at Escape.
fn reporting(scene: Node) -> Node {
    let events = on_event(|_, event| {
        println!("{event:?}");
        Response::Ignored
    });
    let frames = draw(|env, _| println!("frame {}", env.frame_count()));
    group([scene, on_key(Key::Escape, Env::quit), events, frames])
}

/// Shows a flip, a stale size, an sRGB surface, a moved edge, a wrong clip, winding or depth test.
/// Space changes its corner mark.
fn test_card() -> Node {
    let marks = [Color::RED, Color::GREEN].map(|color| {
        draw(move |env, journal| {
            journal.draw_rect(Rect::new(0.0, 0.0, 8.0, 6.0), color);
            journal.draw_rect(Rect::spanning(env.size() - 4.0, env.size()), Color::BLUE);
            journal.draw_rect(Rect::new(0.0, 10.5, 12.0, 3.0), Color::GRAY);
            journal.draw_rect(Rect::new(4.0, 0.0, 8.0, 12.0), Color::WHITE.with_alpha(0.5));
        })
    });
    let clipped =
        draw(|_, journal| journal.draw_rect(Rect::new(0.0, 0.0, 99.0, 99.0), Color::CYAN));
    let culled = draw(|_, journal| {
        for cull in [Cull::Back, Cull::Front] {
            journal.set_material(&Material::new().with_cull(cull));
            let corners = [vec2(0.0, 30.0), vec2(0.0, 38.0), vec2(7.0, 30.0)];
            journal.draw_triangles(&corners.map(Vertex::from), Color::YELLOW);
            journal.translate(Vec2::X * 10.0);
        }
    });
    let hidden = cube().translate(Vec3::new(0.5, 0.3, -1.0)).color(Color::MAGENTA);
    let solids = render(cube().join(hidden)).camera(Camera::default());
    group([solids, switch(Key::Space, marks), clipped.clip(Rect::new(1.0, 21.0, 5.0, 3.0)), culled])
}

/// What the headless runner makes of the test card.
fn card(desktop: &Desktop, size_px: [u32; 2], scale: f32, msaa: Msaa, pressed: bool) -> Pixels {
    let driver = if desktop.backend == BackendKind::Gl { Driver::Gl } else { Driver::Wgpu };
    let mut app = Headless::new(size_px, test_card())
        .with_scale_factor(scale)
        .with_backend(driver.backend(msaa))
        .with_script(pressed.then_some((Duration::ZERO, Event::key_down(Key::Space))));
    app.advance(Duration::ZERO).unwrap();
    app.read_back().unwrap()
}

#[test]
fn a_window_answers_a_key_and_a_resize_with_the_right_pixels() {
    let program = || window().run(reporting(test_card())).unwrap();
    drive(1.0, program, |desktop| {
        let first = card(desktop, WINDOW_SIZE, 1.0, Msaa::Off, false);
        assert_eq!(
            [first.pixel(0, 0), first.pixel(143, 127)],
            [[255, 0, 0, 255], [0, 0, 255, 255]]
        );
        desktop.expect_picture(first);
        desktop.xdotool("key space");
        for [width, height] in [
            WINDOW_SIZE,
            [201, 133],
            if desktop.is_wayland { [128, 128] } else { [1, 1] },
            [130, 170],
        ] {
            desktop.xdotool(&format!("windowsize WINDOW {width} {height}"));
            desktop.expect_picture(card(desktop, [width, height], 1.0, Msaa::Off, true));
        }
        desktop.quit();
    });
}

#[test]
fn a_scaled_multisampled_window_that_redraws_continuously_is_exact() {
    let window = window().with_redraw(Redraw::Continuous).with_msaa(Msaa::X4).with_vsync(false);
    drive(
        1.5,
        || window.run(reporting(test_card())).unwrap(),
        |desktop| {
            let scale = desktop.scale_factor;
            desktop.expect_picture(card(
                desktop,
                WINDOW_SIZE.map(|side| (side as f32 * scale) as u32),
                scale,
                Msaa::X4,
                false,
            ));
            desktop.xdotool(&format!("mousemove {} {}", 20.0 * scale, 10.0 * scale));
            desktop.expect("PointerMoved { position: Vec2(20.0, 10.0) }");
            (0..20).for_each(|_| _ = desktop.expect("frame"));
            desktop.quit();
        },
    );
}

#[test]
fn a_window_copies_and_pastes_and_takes_its_own_picture() {
    let program = || {
        let requests = on_key(Key::F1, |env| {
            println!("before {:?}", env.clipboard_text().unwrap());
            env.set_clipboard_text("żółw").unwrap();
            println!("after {:?}", env.clipboard_text().unwrap());
            env.request_screenshot();
        });
        let pictures = on_event(|_, event| {
            if let Event::Screenshot(image) = event {
                println!("shot {} {:?}", image.size_px(), &image.rgba()[..4]);
            }
            Response::Ignored
        });
        window().run(reporting(group([test_card(), requests, pictures]))).unwrap();
    };
    drive(1.0, program, |desktop| {
        desktop.xdotool("key F1");
        for line in ["before None", "after Some(\"żółw\")", "shot [144, 128] [255, 0, 0, 255]"] {
            desktop.expect(line);
        }
        desktop.quit();
    });
}

#[test]
fn input_arrives_in_order_and_requests_reach_the_window() {
    let program = || {
        let requests = on_key(Key::F1, |env| {
            // A NUL cannot be part of a title.
            env.set_title("Re\0named");
            env.set_pointer_grabbed(true);
        });
        window().run(reporting(requests)).unwrap();
    };
    drive(1.0, program, |desktop| {
        // Weston sends no click to a window that it has not shown yet.
        desktop.xdotool("mousemove 10 20");
        desktop.expect("PointerMoved { position: Vec2(10.0, 20.0) }");
        desktop.xdotool("click 3 click 4 key shift+a key ctrl+z");
        for event in [
            "PointerDown { button: Right, position: Vec2(10.0, 20.0) }",
            "PointerUp { button: Right",
            "Wheel { delta: Vec2(0.0, 48.0)",
            "KeyDown { key: A, character: Some('a'), repeat: false }",
            "Text(\"A\")",
            "KeyDown { key: Z, character: Some('z')",
        ] {
            desktop.expect(event);
        }
        desktop.xdotool("key alt+f");
        let after_shortcut = desktop.expect("KeyUp { key: F }");
        assert!(!after_shortcut.concat().contains("Text"), "{after_shortcut:?}");

        let letters = "abcdefghijklmnopqrstuvwxyz".repeat(4);
        desktop.xdotool(&format!("type --delay 0 {letters}"));
        desktop.xdotool("key F1");
        let lines = desktop.expect("key: F1");
        let typed =
            lines.iter().filter_map(|line| line.strip_prefix("Text(\"")?.strip_suffix("\")"));
        assert_eq!(typed.collect::<String>(), letters);

        // Requests are applied before the frame that follows them.
        desktop.expect("frame");
        if desktop.is_wayland {
            // X cannot see into Weston.
            return desktop.quit();
        }
        desktop.xdotool("search --sync --name ^Renamed$");
        desktop.xdotool("mousemove_relative 200 0");
        desktop.expect("RawMotion");
        assert!(desktop.xdotool("getmouselocation").starts_with("x:143 y:20 "));
        desktop.quit();
    });
}

#[test]
fn an_idle_window_draws_nothing_until_another_thread_wakes_it() {
    let program = || {
        let sleeper = on_key(Key::W, |env| {
            let waker = env.waker();
            std::thread::spawn(move || {
                std::thread::sleep(Duration::from_secs(1));
                waker.wake();
            });
        });
        window().run(reporting(sleeper)).unwrap();
    };
    drive(1.0, program, |desktop| {
        desktop.xdotool("key w");
        desktop.expect("key: W");
        let meanwhile = desktop.expect("Wake");
        let frames = meanwhile.iter().filter(|line| line.starts_with("frame")).count();
        assert!(frames <= 2, "one for the press and one for the release: {meanwhile:?}");
        desktop.expect("frame");
        desktop.quit();
    });
}

/// A backend that reports its context lost when it is told to.
struct Fragile(Box<dyn Backend>, Rc<Cell<bool>>);

impl Backend for Fragile {
    fn limits(&self) -> Limits {
        self.0.limits()
    }

    fn draw(&mut self, batches: &Batches) -> Result<(), DrawError> {
        if self.1.take() {
            Err(DrawError::ContextLost("reset".into()))
        } else {
            self.0.draw(batches)
        }
    }

    fn read_back(&mut self, target: Option<&RenderTarget>) -> Result<Pixels, DrawError> {
        self.0.read_back(target)
    }

    fn present(&mut self) -> Result<(), DrawError> {
        self.0.present()
    }
}

#[test]
fn a_window_goes_on_with_a_new_backend_after_a_lost_context() {
    let program = || {
        let (kind, lost) = (BackendKind::from_env().unwrap(), Rc::new(Cell::new(false)));
        let lose = Rc::clone(&lost);
        let root = reporting(group([test_card(), on_key(Key::L, move |_| lose.set(true))]));
        let open = |window, options| {
            Ok(Box::new(Fragile(kind.windowed(window, options)?, Rc::clone(&lost))) as _)
        };
        window().run_with(open, root).unwrap();
    };
    drive(1.0, program, |desktop| {
        desktop.xdotool("key l");
        desktop.expect("Resumed");
        desktop.xdotool("key space");
        desktop.expect_picture(card(desktop, WINDOW_SIZE, 1.0, Msaa::Off, true));
        desktop.quit();
    });
}

#[test]
fn no_display_is_a_typed_error() {
    let Some(mut program) = program_command() else {
        let error = window().run(Node::empty()).unwrap_err();
        return assert!(matches!(error, FrameError::NoDisplay(_)), "{error}");
    };
    let output = program.output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
}

#[test]
fn an_empty_or_oversized_window_is_refused_before_it_opens() {
    let error = |size: [u32; 2]| window().with_size(size).run(Node::empty()).unwrap_err();
    assert!(matches!(error([800, 0]), FrameError::Draw(DrawError::ZeroSize { .. })));
    assert!(matches!(error([1, 1 << 20]), FrameError::Draw(DrawError::LimitExceeded { .. })));
}

#[test]
fn a_gpu_is_chosen_by_a_part_of_its_name() {
    if program_command().is_none() {
        for kind in BackendKind::ALL {
            println!(
                "{:?}",
                kind.headless(Default::default()).map(|backend| backend.description())
            );
        }
        return;
    }
    let names = [Driver::Gl, Driver::Wgpu].map(|driver| driver.backend(Msaa::Off).description());
    let printed = |variable, name: &str| {
        String::from_utf8(program_command().unwrap().env(variable, name).output().unwrap().stdout)
            .unwrap()
    };
    let own = names[1].split_once(", ").unwrap().1.to_uppercase();
    assert!(printed("DAYBOOK_GPU", &own).contains(&format!("Ok({:?})", names[1])));
    assert_eq!(printed("DAYBOOK_GPU", "abacus").matches("in its name; there are [").count(), 3);
    assert_eq!(
        printed("WGPU_ADAPTER_NAME", "abacus").matches("in its name; there are [").count(),
        1
    );
}
