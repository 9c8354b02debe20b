//! `daybook view` on a virtual X server, while its scene is edited.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use daybook::frame::BackendKind;

use crate::support::{Folder, PATIENCE};

const WIDTH: usize = 640;
const HEIGHT: usize = 400;

/// A process that is ended with the test, and the lines that it writes to stdout or stderr.
struct Running(Child, Receiver<String>);

impl Running {
    fn start(command: &mut Command) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let child = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn();
        let child = child.unwrap_or_else(|error| panic!("{command:?}: {error}"));
        // The command must let go of its ends of the pipe, or the lines would never end.
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let (sender, lines) = channel();
        let mut written = BufReader::new(reader).lines().map_while(Result::ok);
        std::thread::spawn(move || written.try_for_each(|line| sender.send(line)));
        Self(child, lines)
    }

    #[track_caller]
    fn line_that(&self, is_it: impl Fn(&str) -> bool) -> String {
        let mut others = Vec::new();
        while let Ok(line) = self.1.recv_timeout(PATIENCE) {
            if is_it(&line) {
                return line;
            }
            others.push(line);
        }
        panic!("it wrote only {others:#?}");
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

/// Waits until the top left and the bottom left of the screen have these colours.
#[track_caller]
fn await_screen(folder: &Folder, expected: [u32; 2]) {
    let look = || {
        // The server's file ends with the screen, as rows of little-endian `0x00RRGGBB`.
        let file = std::fs::read(folder.path("screen/Xvfb_screen0")).unwrap();
        let pixels = file[file.len() - 4 * WIDTH * HEIGHT..].as_chunks().0;
        [2, HEIGHT - 3].map(|row| u32::from_le_bytes(pixels[row * WIDTH + 2]) & 0xff_ffff)
    };
    let start = Instant::now();
    while look() != expected && start.elapsed() < PATIENCE {
        std::thread::sleep(Duration::from_millis(25));
    }
    assert_eq!(look(), expected, "{:06x?}", look());
}

#[test]
fn the_viewer_follows_edits_and_survives_a_mistake() {
    for backend in BackendKind::ALL {
        let folder = Folder::new();
        let save = |kind: &str, background: &str| {
            let nodes = format!(
                "shape = {{ kind = '{kind}' }}
                 shown = {{ kind = 'render', mesh = 'shape' }}
                 window = {{ kind = 'window', node = 'shown', background = '{background}' }}"
            );
            folder.scene("a.toml", &nodes);
        };
        save("cube", "#0000ff");

        std::fs::create_dir(folder.path("screen")).unwrap();
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-fbdir"]).arg(folder.path("screen"));
        let server = Running::start(xvfb.args(["-screen", "0", &format!("{WIDTH}x{HEIGHT}x24")]));
        let display = format!(":{}", server.line_that(|line| line.parse::<u32>().is_ok()));
        let mut view =
            folder.command(&format!("view a.toml --size {WIDTH}x{HEIGHT} --backend {backend}"));
        let mut viewer =
            Running::start(view.env("DISPLAY", display).env("WINIT_X11_SCALE_FACTOR", "1"));
        await_screen(&folder, [0x0000ff; 2]);

        save("cube", "#00ff00");
        viewer.line_that(|line| line == "a.toml: reloaded, building 1 of 3 nodes");
        await_screen(&folder, [0x00ff00; 2]);

        save("tours", "#ffff00");
        viewer.line_that(|line| line.starts_with("error: a.toml:3: there is no kind `tours`"));
        await_screen(&folder, [0x00ff00, 0x991b1b]);

        save("torus", "#ffff00");
        viewer.line_that(|line| line == "a.toml: reloaded, building 3 of 3 nodes");
        await_screen(&folder, [0xffff00; 2]);
        assert_eq!(viewer.0.try_wait().unwrap(), None);
    }
}

#[test]
fn without_a_display_the_viewer_says_so() {
    let folder = Folder::new();
    folder.scene("a.toml", "a.kind = 'cube'");
    assert!(folder.fail("view a.toml").starts_with("error: no display"));
}
