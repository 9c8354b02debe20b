//! A virtual X server, and a window on it in a process of its own, since a process can run only
//! one.
//!
//! For Wayland, Weston runs on that server and gives the window all of its output. Its own headless
//! backend has no keyboard or pointer.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use daybook::Pixels;
use daybook::frame::BackendKind;
use daybook::glam::UVec2;

use crate::support::{Picture, Pictures};

const SOCKET: &str = "wayland";

/// Set in the process that is to be the program under test.
const PROGRAM: &str = "DAYBOOK_TEST_PROGRAM";

/// The least that Weston allows is 128 a side.
pub(super) const WINDOW_SIZE: [u32; 2] = [144, 128];

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

pub(super) const SCREEN_PX: UVec2 = UVec2::new(400, 300);

/// Runs `test` for each window system and backend, while another process runs `program` with those.
/// Weston rounds the scale factor up.
///
/// That process is the calling test once more, so call this first.
pub(super) fn drive(scale_factor: f32, program: impl FnOnce(), test: impl Fn(&mut Desktop)) {
    if std::env::var_os(PROGRAM).is_some() {
        return program();
    }
    for &backend in BackendKind::ALL {
        test(&mut Desktop::start(backend, scale_factor, false));
        test(&mut Desktop::start(backend, scale_factor.ceil(), true));
    }
}

/// This test binary, set to run the current test alone as the program, with no display.
pub(super) fn program_command() -> Option<Command> {
    let thread = std::thread::current();
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args([thread.name().expect("a test's thread has its name"), "--exact", "--nocapture"]);
    command.env(PROGRAM, "1").env_remove("DISPLAY");
    command.env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    std::env::var_os(PROGRAM).is_none().then_some(command)
}

/// A process that ends with the test.
struct Process(Child);

impl Process {
    fn spawn(command: &mut Command) -> (Self, impl Iterator<Item = String> + use<>) {
        let spawned = command.stdout(Stdio::piped()).spawn();
        let mut child = spawned.unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        (Self(child), lines)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

fn start_weston(display: &str, folder: &Path, scale_factor: f32) -> Process {
    let mut weston = Command::new("weston");
    weston.args(
        "--backend=x11-backend.so --use-pixman --shell=kiosk-shell.so --no-config --idle-time=0"
            .split(' '),
    );
    weston.args([format!("--socket={SOCKET}"), format!("--scale={scale_factor}")]);
    weston.args([format!("--width={}", WINDOW_SIZE[0]), format!("--height={}", WINDOW_SIZE[1])]);
    weston.env("DISPLAY", display).env("XDG_RUNTIME_DIR", folder).env_remove("WAYLAND_DISPLAY");
    let (process, deadline) =
        (Process::spawn(weston.stderr(Stdio::null())).0, Instant::now() + PATIENCE);
    while !folder.join(SOCKET).exists() {
        assert!(Instant::now() < deadline, "Weston does not start");
        std::thread::sleep(Duration::from_millis(10));
    }
    process
}

pub(super) struct Desktop {
    pub(super) backend: BackendKind,
    pub(super) is_wayland: bool,
    pub(super) scale_factor: f32,
    program: Process,
    _compositor: Option<Process>,
    _server: Process,
    display: String,
    /// Holds the file that the server keeps its screen in.
    folder: PathBuf,
    printed: Receiver<String>,
    window: String,
}

impl Desktop {
    /// Returns once the program's window is at the top left and has the focus.
    fn start(backend: BackendKind, scale_factor: f32, is_wayland: bool) -> Self {
        let (process, thread) = (std::process::id(), std::thread::current().id());
        // The path of a socket has to be short.
        let folder = std::env::temp_dir().join(format!("daybook-{process}-{thread:?}"));
        std::fs::create_dir_all(&folder).unwrap();
        let mut xvfb = Command::new("Xvfb");
        xvfb.args("-displayfd 1 -nolisten tcp -noreset -nocursor -screen 0".split(' '));
        xvfb.arg(format!("{}x{}x24", SCREEN_PX.x, SCREEN_PX.y)).arg("-fbdir").arg(&folder);
        let (server, mut lines) = Process::spawn(xvfb.stderr(Stdio::null()));
        let display = format!(":{}", lines.next().expect("Xvfb starts"));

        let mut command = program_command().expect("this is the test, not the program");
        command.env("DISPLAY", &display).env("DAYBOOK_BACKEND", backend.to_string());
        command.env("WINIT_X11_SCALE_FACTOR", scale_factor.to_string());
        let compositor = is_wayland.then(|| {
            command.env("WAYLAND_DISPLAY", folder.join(SOCKET)).env("XDG_RUNTIME_DIR", &folder);
            // With no cursors to find, Weston draws none over the picture.
            command.env("XCURSOR_PATH", &folder);
            start_weston(&display, &folder, scale_factor)
        });
        let (program, lines) = Process::spawn(&mut command);
        let (sender, printed) = mpsc::channel();
        std::thread::spawn(move || lines.for_each(|line| _ = sender.send(line)));

        let window = String::new();
        let mut desktop = Self {
            backend,
            is_wayland,
            scale_factor,
            program,
            _compositor: compositor,
            _server: server,
            display,
            folder,
            printed,
            window,
        };
        desktop.expect("frame 0");
        let query = if is_wayland { "--class weston" } else { "--name ^Test$" };
        desktop.window = desktop.xdotool(&format!("search --sync --onlyvisible {query}"));
        // Weston learns where the pointer is only when it comes in from outside.
        desktop.xdotool(&format!("mousemove {} {}", SCREEN_PX.x - 1, SCREEN_PX.y - 1));
        desktop.xdotool("windowfocus --sync WINDOW");
        desktop.expect("Focused(true)");
        desktop
    }

    /// Runs xdotool, with the window's id in place of `WINDOW`, and returns what it prints.
    pub(super) fn xdotool(&self, line: &str) -> String {
        // With `--sync` it would wait for ever.
        let mut command = Command::new("timeout");
        command.args([&PATIENCE.as_secs().to_string(), "xdotool"]);
        command.args(line.replace("WINDOW", &self.window).split(' ')).env("DISPLAY", &self.display);
        let output = command.output().expect("xdotool is installed");
        assert!(output.status.success(), "{command:?}: {output:?}");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    /// Waits until the program prints `text`, and returns the lines before that one.
    #[track_caller]
    pub(super) fn expect(&self, text: &str) -> Vec<String> {
        let (deadline, mut before) = (Instant::now() + PATIENCE, Vec::new());
        loop {
            match self.printed.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(line) if line.contains(text) => return before,
                Ok(line) => before.push(line),
                Err(error) => panic!(
                    "{}, Wayland {}: no {text:?} ({error}) in {before:#?}",
                    self.backend, self.is_wayland
                ),
            }
        }
    }

    /// Waits until the top left of the screen shows `expected`.
    #[track_caller]
    pub(super) fn expect_picture(&self, expected: Pixels) {
        let shows_it = |screen: &Pixels| {
            screen.rgba().iter().zip(expected.rgba()).all(|(a, b)| a.abs_diff(*b) <= 1)
        };
        let deadline = Instant::now() + PATIENCE;
        let mut screen = self.screenshot(expected.size_px());
        while !shows_it(&screen) && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(20));
            screen = self.screenshot(expected.size_px());
        }
        let picture = |pixels| Pictures::from(Picture::new(self.backend.to_string(), pixels));
        picture(screen).assert_match(&picture(expected), 1);
    }

    /// The file is an X Window Dump, which ends with the rows of the screen as BGRX.
    fn screenshot(&self, size_px: UVec2) -> Pixels {
        let dump = std::fs::read(self.folder.join("Xvfb_screen0")).unwrap();
        let screen = &dump[dump.len() - 4 * SCREEN_PX.element_product() as usize..];
        let rows = screen.as_chunks().0.chunks(SCREEN_PX.x as usize).take(size_px.y as usize);
        let pixels = rows.flat_map(|row| &row[..size_px.x as usize]);
        Pixels::new(size_px, pixels.flat_map(|&[b, g, r, _]| [r, g, b, 255]).collect()).unwrap()
    }

    /// Presses Escape, and checks that the program ends well.
    #[track_caller]
    pub(super) fn quit(&mut self) {
        self.xdotool("key Escape");
        self.expect("test result: ok");
        assert!(self.program.0.wait().unwrap().success());
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        _ = std::fs::remove_dir_all(&self.folder);
    }
}
