//! A model reads only files that are near it, unless the caller says otherwise.

use daybook_mesh::{AlphaMode, Color, FaceCollection, Model, ModelWarning};
use serde_json::json;

use crate::{Folder, strip};

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n";

fn gltf_with_buffer(uri: &str) -> String {
    json!({
        "asset": { "version": "2.0" },
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "buffers": [{ "byteLength": 36, "uri": uri }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
    })
    .to_string()
}

#[test]
fn a_buffer_outside_the_folder_is_refused_unless_a_root_allows_it() {
    let folder = Folder::new();
    let private = folder.write("home/notes.bin", [0; 36]);
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut names = vec!["../notes.bin".to_owned(), private.display().to_string()];
    folder.write("home/chair/inner/data.bin", [0; 36]);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&private, folder.path("home/chair/link.bin")).unwrap();
        names.push("link.bin".into());
    }
    for name in names {
        let model = folder.write("home/chair/a.gltf", gltf_with_buffer(&name));
        let message = Model::load(&model).unwrap_err().to_string();
        assert!(message.contains("is outside") && message.contains("wider root"), "{message}");
        assert_eq!(Model::load_within(&model, folder.path("home")).unwrap().mesh().face_count(), 1);
    }
    folder.load("home/chair/a.gltf", gltf_with_buffer("inner/../inner/data.bin"));
}

#[test]
fn a_texture_may_be_beside_the_folder_and_one_further_off_is_looked_for_beside_the_model() {
    let folder = Folder::new();
    let png = |color| strip(&[color]).encode_png().unwrap();
    folder.write("private.png", png(Color::RED));
    folder.write("pack/textures/wood.png", png(Color::GREEN));
    let load = |texture: &str| {
        folder.write("pack/models/a.mtl", format!("newmtl a\nmap_Kd {texture}\n"));
        folder.load("pack/models/a.obj", format!("mtllib a.mtl\n{TRIANGLE}"))
    };
    let color = |model: &Model| model.mesh().texture_image(0).ok().map(|image| image.pixel(0, 0));
    assert_eq!(color(&load("../textures/wood.png")), Some(Color::GREEN));

    let refused = load("../../private.png");
    assert_eq!(color(&refused), None);
    assert!(matches!(refused.warnings(), [ModelWarning::OutsideRoot { .. }]));

    folder.write("pack/models/private.png", png(Color::BLUE));
    assert_eq!(color(&load("../../private.png")), Some(Color::BLUE));
}

#[test]
fn a_primitive_without_a_material_is_opaque_and_one_sided() {
    let folder = Folder::new();
    folder.write("a.bin", [0; 36]);
    let surface = folder.load("a.gltf", gltf_with_buffer("a.bin")).mesh().face_surface(0).unwrap();
    assert_eq!((surface.alpha_mode, surface.double_sided), (AlphaMode::Opaque, false));
}
