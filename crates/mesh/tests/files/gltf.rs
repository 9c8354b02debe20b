//! glTF files. Each test changes one thing in a small document.

use daybook_mesh::ModelFormat::{Glb, Gltf};
use daybook_mesh::glam::{Vec2, Vec3};
use daybook_mesh::{AlphaMode, Color, Filter, Model, ModelErrorKind, Wrap, cube};
use serde_json::{Value, json};

use crate::{Folder, assert_refused, each, positions, read, strip, warnings};

pub(crate) const SQUARE: [[f32; 3]; 4] =
    [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]];
const BYTE: u32 = 5121;
const SHORT: u32 = 5122;
const FLOAT: u32 = 5126;

pub(crate) struct Document(pub Value);

impl Document {
    /// One node with one triangle. Accessor 0 has the corners of a square, and 1 the indices.
    pub(crate) fn new() -> Self {
        let mut document = Self(json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }],
            "buffers": [], "bufferViews": [], "accessors": [],
        }));
        document.floats("VEC3", &SQUARE);
        document.accessor(BYTE, "SCALAR", 3, &[0, 1, 2]);
        document
    }

    pub(crate) fn push(&mut self, list: &str, item: Value) -> usize {
        let items = self.0[list].as_array_mut().unwrap();
        items.push(item);
        items.len() - 1
    }

    pub(crate) fn view(&mut self, bytes: &[u8]) -> usize {
        let buffer =
            self.push("buffers", json!({ "uri": data_uri(bytes), "byteLength": bytes.len() }));
        self.push("bufferViews", json!({ "buffer": buffer, "byteLength": bytes.len() }))
    }

    pub(crate) fn accessor(
        &mut self,
        component: u32,
        shape: &str,
        count: usize,
        bytes: &[u8],
    ) -> usize {
        let view = self.view(bytes);
        let accessor = json!({ "bufferView": view, "componentType": component, "type": shape, "count": count });
        self.push("accessors", accessor)
    }

    pub(crate) fn floats<const N: usize>(&mut self, shape: &str, vectors: &[[f32; N]]) -> usize {
        self.accessor(FLOAT, shape, vectors.len(), &float_bytes(vectors.as_flattened()))
    }

    pub(crate) fn primitive(&mut self) -> &mut Value {
        &mut self.0["meshes"][0]["primitives"][0]
    }

    /// Makes an accessor sparse, with the vector at `element` replaced.
    pub(crate) fn replace(&mut self, accessor: usize, element: u8, vector: [f32; 3]) {
        self.0["accessors"][accessor]["sparse"] = json!({
            "count": 1,
            "indices": { "bufferView": self.view(&[element]), "componentType": BYTE },
            "values": { "bufferView": self.view(&float_bytes(&vector)) },
        });
    }

    /// Gives the triangle a texture, with this image.
    pub(crate) fn texture(&mut self, uri: &str) {
        self.primitive()["attributes"]["TEXCOORD_0"] = self.floats("VEC2", &[[1.0, 0.0]; 4]).into();
        self.primitive()["material"] = 0.into();
        self.0["materials"] =
            json!([{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }]);
        self.0["textures"] = json!([{ "source": 0 }]);
        self.0["images"] = json!([{ "uri": uri }]);
    }

    pub(crate) fn read(&self) -> Model {
        read(Gltf, self.0.to_string())
    }
}

pub(crate) fn float_bytes(floats: &[f32]) -> Vec<u8> {
    floats.iter().flat_map(|float| float.to_le_bytes()).collect()
}

pub(crate) fn data_uri(bytes: &[u8]) -> String {
    bytes.iter().fold("data:,".into(), |uri, byte| format!("{uri}%{byte:02x}"))
}

#[test]
fn transforms_apply_from_the_leaf_to_the_root_and_meshes_repeat() {
    let mut document = Document::new();
    document.0["scenes"] = json!([{}, { "nodes": [0, 2] }]);
    document.0["scene"] = 1.into();
    document.0["nodes"] = json!([
        { "children": [1], "matrix": [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 5, 1] },
        { "mesh": 0, "translation": [10, 0, 0], "rotation": [0, 0, 1, 0], "scale": [3, 1, 1] },
        { "mesh": 0 },
    ]);
    let moved = [[20.0, 0.0, 5.0], [14.0, 0.0, 5.0], [20.0, -2.0, 5.0]];
    assert_eq!(positions(&document.read()), [&moved, &SQUARE[..3]].concat());
    document.0.as_object_mut().unwrap().retain(|key, _| !key.starts_with("scene"));
    assert_eq!(positions(&document.read()), [&moved, &SQUARE[..3]].concat());
}

#[test]
fn a_mirrored_node_still_faces_outward() {
    let mut document = Document::new();
    document.0["nodes"][0]["scale"] = json!([-1, 1, 1]);
    let model = document.read();
    let [a, b, c] = each(&model, |c| c.position).try_into().unwrap();
    assert_eq!((b - a).cross(c - a), Vec3::Z);
    assert_eq!(each(&model, |c| c.normal), [Vec3::Z; 3]);
}

#[test]
fn a_node_that_is_scaled_to_nothing_keeps_usable_normals() {
    let mut document = Document::new();
    document.0["nodes"][0]["scale"] = json!([0, 0, 0]);
    let model = document.read();
    assert_eq!(each(&model, |c| (c.position, c.normal.is_normalized())), [(Vec3::ZERO, true); 3]);
}

#[test]
fn a_long_chain_of_nodes_with_one_texture_bakes_to_one_part() {
    const NODES: usize = 10_000;
    let mut document = Document::new();
    document.texture(&data_uri(&strip(&[Color::RED]).encode_png().unwrap()));
    let node = |next| json!({ "mesh": 0, "translation": [0, 0, 1], "children": [next] });
    document.0["nodes"] = (1..=NODES).map(node).chain([json!({})]).collect();
    let baked = document.read().mesh().bake().unwrap();
    assert_eq!((baked.triangle_count(), baked.parts().len()), (NODES, 1));
    assert_eq!(baked.bounds().unwrap().max.z, NODES as f32);
}

#[test]
fn a_small_file_cannot_repeat_itself_past_the_limit() {
    let mut document = Document::new();
    document.primitive()["indices"] = document.accessor(BYTE, "SCALAR", 3000, &[0; 3000]).into();
    document.0["meshes"][0]["primitives"] = vec![document.primitive().clone(); 1000].into();
    document.0["nodes"] = vec![json!({ "mesh": 0 }); 1000].into();
    document.0["scenes"][0]["nodes"] = (0..1000).collect();
    let error = Model::from_bytes(document.0.to_string().as_bytes(), Gltf).unwrap_err();
    assert!(matches!(error.kind(), ModelErrorKind::TooLarge { count: 1_000_000_000, .. }));
}

#[test]
fn strips_and_fans_keep_their_winding() {
    for (mode, indices) in [(5, [0, 1, 2, 3]), (6, [0, 1, 3, 2])] {
        let mut document = Document::new();
        document.primitive()["indices"] = document.accessor(BYTE, "SCALAR", 4, &indices).into();
        document.primitive()["mode"] = mode.into();
        let model = document.read();
        assert_eq!(each(&model, |c| c.normal), [Vec3::Z; 6]);
        assert_eq!(model.mesh().area().unwrap(), 1.0);
    }
}

#[test]
fn sparse_accessors_replace_stored_elements_or_zeros() {
    let mut document = Document::new();
    document.replace(0, 1, [5.0, 0.0, 0.0]);
    let zeros = json!({ "componentType": FLOAT, "type": "VEC3", "count": 4 });
    let moves = document.push("accessors", zeros);
    document.replace(moves, 2, [0.0, 0.0, 7.0]);
    document.primitive()["targets"] = json!([{ "POSITION": moves }, { "POSITION": 0 }]);
    let model = document.read();
    assert_eq!(positions(&model), [SQUARE[0], [5.0, 0.0, 0.0], SQUARE[2]]);
    assert_eq!(each(&model, |c| (c.end_position - c.position).z), [0.0, 0.0, 7.0]);
}

#[test]
fn quantised_interleaved_positions_are_read() {
    let mut document = Document::new();
    let shorts: [i16; 12] = [0, 0, 0, 9, -32767, 0, 0, 9, 0, 32767, 0, 9];
    let index = document.accessor(SHORT, "VEC3", 3, shorts.map(i16::to_le_bytes).as_flattened());
    document.0["bufferViews"][index]["byteStride"] = 8.into();
    document.0["accessors"][index]["normalized"] = true.into();
    document.0["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    document.primitive()["attributes"]["POSITION"] = index.into();
    assert_eq!(positions(&document.read()), [SQUARE[0], [-1.0, 0.0, 0.0], SQUARE[2]]);
}

#[test]
fn linear_vertex_colours_are_multiplied_by_the_base_colour() {
    let metallic = json!({ "pbrMetallicRoughness": { "baseColorFactor": [0.216, 1, 1, 0.2] } });
    let glossy = json!({ "extensions": {
        "KHR_materials_pbrSpecularGlossiness": { "diffuseFactor": [0.216, 1, 1, 0.2] },
    } });
    for material in [metallic, glossy] {
        let mut document = Document::new();
        document.0["materials"] = json!([material]);
        document.primitive()["material"] = 0.into();
        assert_eq!(each(&document.read(), |c| c.color), [Color::rgba(128, 255, 255, 51); 3]);
        let colors = document.accessor(BYTE, "VEC3", 4, &[255, 55, 0].repeat(4));
        document.primitive()["attributes"]["COLOR_0"] = colors.into();
        assert_eq!(each(&document.read(), |c| c.color), [Color::rgba(128, 128, 0, 51); 3]);
    }
}

#[test]
fn a_material_sets_the_texture_the_sampler_and_the_alpha_mode() {
    let image = strip(&[Color::RED, Color::TRANSPARENT]);
    let mut document = Document::new();
    document.texture(&data_uri(&image.encode_png().unwrap()));
    document.0["textures"][0]["sampler"] = 0.into();
    document.0["samplers"] = json!([{ "magFilter": 9728, "minFilter": 9729, "wrapT": 33648 }]);
    document.0["materials"][0]["alphaMode"] = "MASK".into();
    let part = document.read().mesh().bake().unwrap().parts()[0].clone();
    let (surface, sampler) = part.surface.map(|surface| (surface, surface.sampler)).unwrap();
    assert_eq!(part.image, Some(image));
    assert_eq!((surface.alpha_mode, surface.double_sided), (AlphaMode::Mask(128), false));
    assert_eq!((sampler.mag, sampler.min, sampler.mipmap), (Filter::Nearest, Filter::Linear, None));
    assert_eq!((sampler.wrap_u, sampler.wrap_v), (Wrap::Repeat, Wrap::Mirror));
}

#[test]
fn a_texture_chooses_and_moves_its_coordinates() {
    let mut document = Document::new();
    document.texture(&data_uri(&strip(&[Color::RED]).encode_png().unwrap()));
    document.primitive()["attributes"]["TEXCOORD_1"] =
        document.floats("VEC2", &[[2.0, 0.0]; 4]).into();
    let quarter_turn = std::f32::consts::FRAC_PI_2;
    let moved =
        json!({ "offset": [0, 1], "rotation": quarter_turn, "scale": [0.25, 1], "texCoord": 1 });
    let info = &mut document.0["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"];
    info["extensions"]["KHR_texture_transform"] = moved;
    assert!(each(&document.read(), |c| c.uv)[0].abs_diff_eq(Vec2::new(0.0, 0.5), 1e-6));
}

#[test]
fn a_missing_texture_is_a_warning_but_a_missing_buffer_is_an_error() {
    let folder = Folder::new();
    let mut document = Document::new();
    document.texture("gone.png");
    document.0["buffers"][1]["uri"] = "my%20data.bin".into();
    let path = folder.write("a.gltf", format!("\u{feff}{:#}", document.0));
    let error = Model::load(&path).unwrap_err().to_string();
    assert!(error.contains("a.gltf: ") && error.contains("my data.bin was not found"));

    folder.write("my data.bin", [0, 1, 2]);
    let model = Model::load(&path).unwrap();
    assert_eq!(positions(&model), SQUARE[..3]);
    assert_eq!(warnings(&model), [format!("{} was not found", folder.path("gone.png").display())]);
    assert_eq!(model.files(), ["a.gltf", "my data.bin", "gone.png"].map(|name| folder.path(name)));
}

#[test]
fn what_is_not_read_need_not_be_understood() {
    let mut document = Document::new();
    document.0["extensionsUsed"] = json!(["KHR_animation_pointer"]);
    document.0["animations"] = json!([{ "channels": [{ "target": { "path": "pointer" } }] }]);
    document.0["extensionsRequired"] = json!(["KHR_lights_punctual"]);
    document.0["nodes"][0]["extras"] = "any value".into();
    document.primitive()["extras"] = json!([1, 2]);
    document.primitive()["attributes"]["_TEMPERATURE"] = 0.into();
    let lines = json!({ "attributes": { "POSITION": 0 }, "mode": 1 });
    document.0["meshes"][0]["primitives"].as_array_mut().unwrap().push(lines);
    let model = document.read();
    assert_eq!(positions(&model), SQUARE[..3]);
    assert!(
        matches!(&warnings(&model)[..], [extension, clip] if extension.contains("pointer") && clip.contains("animation"))
    );
}

#[test]
fn an_integer_may_be_written_with_a_point() {
    let mut document = Document::new();
    document.0["nodes"][0]["mesh"] = 0.0.into();
    document.0["accessors"][0]["componentType"] = f64::from(FLOAT).into();
    document.0["accessors"][0]["count"] = 4.0.into();
    assert_eq!(positions(&document.read()), SQUARE[..3]);
    document.0["accessors"][0]["count"] = 3.5.into();
    assert_refused(Gltf, document.0.to_string(), "3.5");
}

#[test]
fn a_required_extension_that_is_lacking_is_named() {
    let mut document = Document::new();
    document.0["extensionsRequired"] = json!(["KHR_texture_basisu"]);
    let error = Model::from_bytes(document.0.to_string().as_bytes(), Gltf).unwrap_err();
    assert!(
        matches!(error.kind(), ModelErrorKind::Unsupported(why) if why.contains("KHR_texture_basisu"))
    );
}

#[test]
fn broken_documents_are_refused_with_the_cause() {
    for (pointer, value, cause) in [
        ("/asset/version", json!("1.0"), "glTF version \"1.0\""),
        ("/nodes/0", json!({ "children": [0] }), "node 0 has two parents, or is its own ancestor"),
        ("/nodes/0", json!({ "scale": [1e30, 1e99, 1] }), "transform of node 0 is not finite"),
        ("/nodes/0", json!({ "matrix": vec![0; 16] }), "the matrix of node 0 is not affine"),
        (
            "/nodes/0",
            json!({ "mesh": 0, "scale": [3e38, 1, 1], "translation": [3e38, 0, 0] }),
            "moves mesh 0 out of the range of floats",
        ),
        ("/nodes/0/mesh", json!(5), "there is no mesh 5"),
        ("/accessors/0/count", json!(2), "uses vertex 2, but there are only 2"),
        ("/accessors/0/count", json!(5), "accessor 0 claims 5 elements"),
        ("/accessors/0/count", json!(u64::MAX), "more than its data"),
        ("/accessors/0/type", json!("VEC2"), "accessor 0 cannot hold 4 positions"),
        ("/accessors/1/count", json!(2), "2 corners do not make triangles"),
        ("/accessors/1/count", json!(12_000_000_000_u64), "4000000000 triangles, and the limit"),
        ("/bufferViews/0/byteLength", json!(49), "runs past the 48 bytes of buffer 0"),
        ("/buffers/0/uri", json!("data:;base64,?"), "is damaged"),
    ] {
        let mut document = Document::new();
        *document.0.pointer_mut(pointer).unwrap() = value;
        assert_refused(Gltf, document.0.to_string(), cause);
    }
    assert_refused(Gltf, "{\n\"asset\": ", "line 2");
}

#[test]
fn a_glb_must_be_as_long_as_it_claims() {
    let mut bytes = cube().encode(Glb).unwrap();
    assert_refused(Glb, &bytes[..100], "but the file has 100");
    bytes[8..12].fill(0);
    assert_refused(Glb, &bytes, "the header claims 0 bytes");
}
