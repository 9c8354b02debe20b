//! Models under the command: how they are seen, listed and exported.

use daybook::glam::{Quat, Vec3, vec3};
use daybook::mesh::{
    self, Clip, Model, ModelData, ModelMesh, ModelNode, Pbr, Primitive, Property, Track,
};
use daybook::{Color, Image, Mesh};

use crate::support::{Folder, assert_mentions};

/// Saves a model with a node for each mesh, and a clip that takes the first node out of view.
fn save(folder: &Folder, parts: impl IntoIterator<Item = (Mesh, Pbr)>) {
    let mut data = ModelData::default();
    for (index, (mesh, mut pbr)) in parts.into_iter().enumerate() {
        let mut node = ModelNode::new(&format!("node{index}"), None, Vec3::ZERO);
        (node.mesh, pbr.name) = (Some(index), format!("paint{index}"));
        data.nodes.push(node);
        data.meshes.push(ModelMesh::new("", [Primitive::new(mesh, Some(index))]));
        data.materials.push(pbr);
    }
    data.clips.push(Clip::new(
        "leave",
        [Track::new(0, Property::Translation, [0.0, 2.0], [0.0, 0.0, 0.0, 50.0, 0.0, 0.0])],
    ));
    Model::new(data).unwrap().save(folder.path("a.glb")).unwrap();
}

/// The middle pixel.
fn seen(folder: &Folder, file_and_options: &str) -> [u8; 3] {
    folder.run(&format!("render {file_and_options} -o out.png --size 15x15 --background #000"));
    let image = Image::load(folder.path("out.png")).unwrap();
    image.rgba()[4 * 112..][..3].try_into().unwrap()
}

fn pane(z: f32, color: Color) -> (Mesh, Pbr) {
    (mesh::grid(1, 1).translate(Vec3::Z * z), Pbr::new(color).unlit())
}

#[test]
fn the_options_place_the_camera_and_play_a_clip() {
    let folder = Folder::new();
    save(&folder, [pane(0.1, Color::RED), pane(0.0, Color::BLUE)]);
    assert_eq!(seen(&folder, "a.glb --eye=0,0,3 --target=0,0,0"), [255, 0, 0]);
    assert_eq!(seen(&folder, "a.glb --eye=0,0,-3"), [0, 0, 0], "backs are not drawn");
    assert_eq!(seen(&folder, "a.glb --eye=0,-1,3 --up z --fov 20"), [255, 0, 0]);
    assert_eq!(seen(&folder, "a.glb --eye=0,0,3 --target=3,0,0"), [0, 0, 0]);
    for clip in ["leave", "0"] {
        assert_eq!(
            seen(&folder, &format!("a.glb --eye=0,0,3 --target=0,0,0 --animation {clip} --time 1")),
            [0, 0, 255]
        );
    }
    assert_mentions(
        &folder.fail("render a.glb -o b.png --animation leaf"),
        &["`leaf`", "did you mean `leave`"],
    );
    assert_mentions(&folder.fail("render a.glb -o b.png --eye=1,2"), &["three numbers"]);
    assert_mentions(&folder.fail("render a.glb -o b.png --environment a.glb"), &["a.glb"]);
}

#[test]
fn with_an_environment_there_is_no_other_light() {
    let folder = Folder::new();
    save(&folder, [(mesh::cube(), Pbr::default().with_specular(0.0, Color::WHITE))]);
    folder.write("green.hdr", b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\0\x80\0\x80");
    assert_eq!(seen(&folder, "a.glb --environment green.hdr --shadows"), [0, 188, 0]);
}

#[test]
fn close_layers_and_faces_that_are_back_to_back_do_not_fight() {
    let folder = Folder::new();
    save(&folder, [pane(1e-5, Color::GREEN), pane(0.0, Color::RED)]);
    assert_eq!(seen(&folder, "a.glb"), [0, 255, 0]);
    let face = mesh::grid(1, 1).rotate(Quat::from_rotation_x(0.3));
    face.color(Color::GREEN)
        .join(face.flip().color(Color::RED))
        .save(folder.path("b.ply"))
        .unwrap();
    folder.scene(
        "b.toml",
        "b = { kind = 'model', file = 'b.ply' }\nc = { kind = 'render', mesh = 'b' }",
    );
    for file in ["b.ply", "b.toml"] {
        let [red, green, _] = seen(&folder, file);
        assert!(green / 2 > red, "{file}");
    }
}

#[test]
fn info_lists_nodes_materials_and_clips() {
    let folder = Folder::new();
    save(&folder, [pane(0.0, Color::RED), pane(1.0, Color::RED)]);
    assert_mentions(&folder.run("info a.glb"), &["node1", "paint0", "leave (2 s)"]);
    assert_mentions(
        &folder.run("info a.glb --json"),
        &[r#""nodes":["node0","node1"]"#, r#""materials":["paint0","paint1"]"#],
    );
}

#[test]
fn an_exported_scene_keeps_names_materials_and_instances() {
    let folder = Folder::new();
    save(&folder, [pane(0.0, Color::RED)]);
    let nodes = "box.kind = 'cube'
        gold = { kind = 'physical', metallic = 1 }
        bar = { kind = 'render', mesh = 'box', material = 'gold' }
        bars = { kind = 'instances_at', node = 'bar', points = [[0, 0, 0], [0, 5, 0]] }
        file = { kind = 'model', file = 'a.glb' }
        guest = { kind = 'actor', mesh = 'file', animation = 'leave' }
        all = { kind = 'group', nodes = ['bars', 'guest'] }";
    folder.scene("a.toml", nodes);
    folder.run("export a.toml -o b.glb");
    let model = Model::load(folder.path("b.glb")).unwrap();
    let nodes = Vec::from_iter(model.nodes.iter().map(|node| (&*node.name, node.mesh)));
    assert_eq!(nodes, [("bar", Some(0)), ("bar", Some(0)), ("guest", None), ("node0", Some(1))]);
    assert_eq!(
        Vec::from_iter(model.materials.iter().map(|it| (&*it.name, it.metallic))),
        [("gold", 1.0), ("paint0", 0.0)]
    );
    assert_eq!(
        (model.clips[0].tracks[0].node, model.mesh().bounds().unwrap().unwrap().max),
        (3, vec3(0.5, 5.5, 0.5))
    );
}
