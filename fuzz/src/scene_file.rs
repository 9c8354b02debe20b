//! Any bytes, read as a scene, are refused or get as far as a frame.

#![no_main]

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use daybook::mesh::FaceCollection;
use daybook_builder::Scene;

/// A larger scene is slow, not wrong.
const MAX_FACES: u64 = 20_000;

/// A folder with the files that the seeds name.
static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let package = PathBuf::from(env!("CARGO_MANIFEST_DIR"));
    let folder = package.join(format!("artifacts/scene_file/{}", std::process::id()));
    fs::create_dir_all(&folder).unwrap();
    for file in fs::read_dir(package.join("../crates/builder/tests/version_1")).unwrap().flatten() {
        fs::copy(file.path(), folder.join(file.file_name())).unwrap();
    }
    folder
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = FOLDER.join("input.toml");
    fs::write(&path, bytes).unwrap();
    if let Ok(scene) = Scene::load(path)
        && scene.mesh().face_count() <= MAX_FACES
    {
        _ = scene.check();
    }
});
