//! A folder to write scenes in, and ways to look at what they make.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Duration;

use daybook::frame::{BackendKind, Headless, Node};
use daybook::glam::UVec2;
use daybook::{BackendOptions, Color, Image, Pixels};
use daybook_builder::{Scene, SceneError};

/// Only a failing test waits this long.
pub(crate) const PATIENCE: Duration = Duration::from_secs(120);

/// The nodes of a scene, which start on line 3.
pub(crate) fn scene_text(nodes: &str) -> String {
    format!("version = 1\n[nodes]\n{nodes}\n")
}

pub(crate) fn in_package(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub(crate) struct Folder(tempfile::TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Saves as editors do: under another name, and then by a rename.
    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let (path, draft) = (self.path(name), self.path("draft~"));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&draft, contents).unwrap();
        fs::rename(draft, &path).unwrap();
        path
    }

    pub(crate) fn scene(&self, name: &str, nodes: &str) -> PathBuf {
        self.write(name, scene_text(nodes))
    }

    pub(crate) fn png(&self, name: &str, color: Color) {
        self.write(name, Image::from_fn(UVec2::ONE, |_, _| color).unwrap().encode_png().unwrap());
    }

    pub(crate) fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> =
            entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The command with these words, in this folder and with no display.
    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_daybook"));
        command.args(line.split_whitespace()).current_dir(&self.0);
        for variable in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "DAYBOOK_BACKEND"] {
            command.env_remove(variable);
        }
        command
    }

    /// What the command prints, when it succeeds.
    #[track_caller]
    pub(crate) fn run(&self, line: &str) -> String {
        let Output { status, stdout, stderr } = self.command(line).output().unwrap();
        assert!(status.success(), "{line}: {}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    /// What the command says, when it fails with no result and no panic.
    #[track_caller]
    pub(crate) fn fail(&self, line: &str) -> String {
        let Output { status, stdout, stderr } = self.command(line).output().unwrap();
        assert!(matches!(status.code(), Some(1 | 2)), "{line}: {status}");
        assert_eq!(stdout, b"", "{line}");
        String::from_utf8(stderr).unwrap()
    }
}

pub(crate) fn load(nodes: &str) -> Result<Scene, SceneError> {
    Scene::load(Folder::new().scene("scene.toml", nodes))
}

pub(crate) fn triangles(scene: &Scene) -> usize {
    scene.mesh().bake().unwrap().triangle_count()
}

pub(crate) fn runner(size_px: [u32; 2], root: impl Into<Node>, backend: BackendKind) -> Headless {
    let mut options = BackendOptions::default();
    options.validation = true;
    Headless::new(size_px, root).with_backend(backend.headless(options).unwrap())
}

pub(crate) fn frame(app: &mut Headless, delta_seconds: f32) -> Pixels {
    app.advance(Duration::from_secs_f32(delta_seconds)).unwrap();
    app.read_back().unwrap()
}

/// The share of the pixels in which some channel differs by more than `tolerance`.
pub(crate) fn share_differing(a: &[u8], b: &[u8], tolerance: u8) -> f32 {
    assert_eq!(a.len(), b.len());
    let pairs = a.chunks(4).zip(b.chunks(4));
    let differs =
        |(a, b): &(&[u8], &[u8])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > tolerance);
    pairs.filter(differs).count() as f32 / (a.len() / 4) as f32
}

#[track_caller]
pub(crate) fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in {text:?}");
    }
}
