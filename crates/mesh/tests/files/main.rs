//! Model files, through the public API. Every sample is written out in the test that uses it.

mod compression;
mod damage;
mod gltf;
mod images;
mod materials;
mod models;
mod obj;
mod ply;
mod reach;
mod saving;
mod stl;

use std::path::PathBuf;

use daybook_mesh::glam::{UVec2, Vec2, Vec3};
use daybook_mesh::{Color, Image, Mesh, Model, ModelFormat};
use proptest::test_runner::{Config, RngSeed};

/// A corner of a baked triangle, with neutral values for the channels that it lacks.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Corner {
    position: Vec3,
    end_position: Vec3,
    normal: Vec3,
    color: Color,
    uv: Vec2,
}

fn corners(mesh: &Mesh) -> Vec<Corner> {
    let data = mesh.bake().unwrap().data().unwrap();
    let corner = |vertex: usize| Corner {
        position: data.positions[vertex],
        end_position: *data.end_positions.get(vertex).unwrap_or(&data.positions[vertex]),
        normal: data.normals.get(vertex).copied().unwrap_or_default(),
        color: data.colors.get(vertex).copied().unwrap_or(Color::WHITE),
        uv: data.uvs.get(vertex).copied().unwrap_or_default(),
    };
    data.indices.iter().map(|&vertex| corner(vertex as usize)).collect()
}

/// One value for each corner of the model's triangles.
fn each<T>(model: &Model, value: impl Fn(Corner) -> T) -> Vec<T> {
    corners(&model.mesh()).into_iter().map(value).collect()
}

fn positions(model: &Model) -> Vec<[f32; 3]> {
    each(model, |corner| corner.position.into())
}

fn warnings(model: &Model) -> Vec<String> {
    model.warnings().iter().map(ToString::to_string).collect()
}

#[track_caller]
fn read(format: ModelFormat, bytes: impl AsRef<[u8]>) -> Model {
    Model::from_bytes(bytes.as_ref(), format).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn assert_refused(format: ModelFormat, bytes: impl AsRef<[u8]>, cause: &str) {
    let message = Model::from_bytes(bytes.as_ref(), format).expect_err(cause).to_string();
    assert!(message.contains(cause), "{message:?} should mention {cause:?}");
}

/// Asserts that `text` reads the same however an editor saves it.
#[track_caller]
fn assert_reads_however_saved(format: ModelFormat, text: &str) {
    let expected = corners(&read(format, text).mesh());
    assert!(!expected.is_empty());
    let marked = format!("\u{feff}{text}");
    let variants: [(&str, Vec<u8>); 10] = [
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("tabs", text.replace(' ', "\t").into()),
        ("wide spaces", text.replace(' ', "  \u{a0}").into()),
        ("blank lines and indents", text.replace('\n', " \n\n  ").into()),
        ("no last line end", text.trim_end().into()),
        ("padding", format!("{text}\0\0\x1a").into()),
        ("UTF-16LE", marked.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("UTF-16BE", marked.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("UTF-8 mark", marked.into()),
    ];
    for (name, bytes) in variants {
        let model = Model::from_bytes(&bytes, format).unwrap_or_else(|e| panic!("{name}: {e}"));
        assert_eq!(corners(&model.mesh()), expected, "{name}");
        assert_eq!(model.warnings(), [], "{name}");
    }
}

/// The same cases on every run.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() }
}

/// An image one pixel high.
fn strip(pixels: &[Color]) -> Image {
    Image::from_fn(UVec2::new(pixels.len() as u32, 1), |x, _| pixels[x as usize]).unwrap()
}

/// A temporary folder.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
        path
    }

    fn load(&self, name: &str, bytes: impl AsRef<[u8]>) -> Model {
        Model::load(self.write(name, bytes)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|e| e.unwrap().file_name().display().to_string()).collect();
        names.sort();
        names
    }
}
