//! However a file is damaged, reading it gives an error or a mesh that bakes, and never panics.

use daybook_mesh::ModelFormat::{Glb, Gltf, Obj, Ply, Stl};
use daybook_mesh::{Color, Model, ModelFormat, cube};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::gltf::{Document, data_uri};
use crate::{assert_refused, ply, seeded, stl, strip};

/// Whether the file loads. If it does, the mesh must be sound.
fn loads(format: ModelFormat, bytes: &[u8]) -> bool {
    let Ok(model) = Model::from_bytes(bytes, format) else { return false };
    let data = model.mesh().bake().unwrap().data().unwrap();
    assert!(data.positions.iter().all(|position| position.is_finite()));
    assert!(data.normals.iter().all(|normal| normal.is_normalized()));
    true
}

#[test]
fn an_empty_file_and_a_pointer_to_one_are_refused() {
    for format in [Obj, Stl, Ply, Gltf, Glb] {
        assert_refused(format, "", "the file is empty");
        assert_refused(format, "version https://git-lfs.github.com/spec/v1\n", "git lfs pull");
    }
}

#[test]
fn a_binary_file_cut_anywhere_is_refused() {
    for format in [Stl, Ply, Glb] {
        let bytes = cube().encode(format).unwrap();
        for length in 0..bytes.len() {
            assert!(!loads(format, &bytes[..length]), "{format} cut to {length} bytes");
        }
    }
}

#[test]
fn any_byte_may_be_wrong() {
    for format in [Obj, Stl, Ply, Glb] {
        let bytes = cube().color(Color::RED).encode(format).unwrap();
        let mut refused = 0;
        for at in 0..bytes.len() {
            let mut damaged = bytes.clone();
            damaged[at] = b"\xff\x7f9-\n\\/\0 "[at % 9];
            refused += usize::from(!loads(format, &damaged));
        }
        assert!((1..bytes.len()).contains(&refused), "{format}: {refused} refused");
    }
}

/// A sound file in each form that is read.
fn samples() -> Vec<(ModelFormat, Vec<u8>)> {
    let obj = "mtllib a.mtl\nv 0 0 0\nv 2 0 0 1 0 0\nv 2 2 0\nv 1 1 0\nv 0 2 0\nvt 0 1\nvn 0 0 1\n\
               usemtl a\ns 1\nf 1 2 3 \\\n4 5\nf -1/1/1 -2/-1/1 -4/1/-1\n";
    let ply = ply::triangle(("float s, float t", "0 1"), ("list uchar float texcoord", "2 0 1"));
    let texts = [
        (Obj, obj.to_owned()),
        (Stl, format!("solid a\n{}endsolid a\n", stl::FACET)),
        (Ply, ply),
        (Gltf, Document::new().0.to_string()),
    ];
    let binaries = [Stl, Ply, Glb].map(|format| (format, cube().encode(format).unwrap()));
    texts.into_iter().map(|(format, text)| (format, text.into())).chain(binaries).collect()
}

/// What to put in place of a few bytes: nothing, syntax, an extreme number or noise.
fn patches() -> impl Strategy<Value = Vec<u8>> {
    let words = ["", " ", "\n", "\\\n", "/", "#", "-", "0", "4294967295", "1e38", "nan", "é"];
    prop_oneof![3 => select(words.to_vec()).prop_map(Vec::from), 1 => vec(any::<u8>(), 1..5)]
}

proptest! {
    #![proptest_config(seeded(4096))]

    #[test]
    fn any_few_runs_of_bytes_may_be_wrong(
        (format, mut bytes) in select(samples()),
        edits in vec((any::<Index>(), 0..5_usize, patches()), 1..4),
    ) {
        for (at, length, patch) in edits {
            let start = at.index(bytes.len());
            bytes.splice(start..bytes.len().min(start + length), patch);
        }
        // `loads` asserts that a mesh is sound.
        loads(format, &bytes);
    }
}

#[test]
fn the_samples_load_until_they_are_damaged() {
    for (format, bytes) in samples() {
        assert!(loads(format, &bytes), "{format}");
    }
}

#[test]
fn any_value_in_a_gltf_document_may_be_wrong() {
    fn pointers(value: &Value, here: String, all: &mut Vec<String>) {
        for (key, child) in value.as_object().into_iter().flatten() {
            pointers(child, format!("{here}/{key}"), all);
        }
        for (index, child) in value.as_array().into_iter().flatten().enumerate() {
            pointers(child, format!("{here}/{index}"), all);
        }
        all.push(here);
    }
    let mut document = Document::new();
    document.texture(&data_uri(&strip(&[Color::RED]).encode_png().unwrap()));
    document.replace(0, 1, [2.0, 0.0, 0.0]);
    document.0["nodes"][0]["scale"] = json!([1, 1, 1]);
    document.0["accessors"][0]["byteOffset"] = 0.into();
    document.0["bufferViews"][0]["byteOffset"] = 0.into();
    document.0["bufferViews"][0]["byteStride"] = 12.into();
    assert!(loads(Gltf, document.0.to_string().as_bytes()));

    let mut all = Vec::new();
    pointers(&document.0, String::new(), &mut all);
    let values = json!([0, 1, 3, 5125, u32::MAX, u64::MAX, -1, null, "", "MAT4", [], {}]);
    let mut refused = 0;
    for pointer in &all {
        for value in values.as_array().unwrap() {
            let mut damaged = document.0.clone();
            *damaged.pointer_mut(pointer).unwrap() = value.clone();
            refused += usize::from(!loads(Gltf, damaged.to_string().as_bytes()));
        }
    }
    assert!(refused > all.len(), "{refused} refused");
}
