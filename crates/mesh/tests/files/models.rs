//! What a model keeps besides its faces, and what of that a GLB brings back.

use daybook_mesh::ModelFormat::{Glb, Gltf, Obj, Ply, Stl};
use daybook_mesh::glam::{Affine2, DVec3, Mat4, Vec2, Vec3};
use daybook_mesh::*;
use serde_json::json;

use crate::gltf::{Document, SQUARE};
use crate::{positions, read, strip, warnings};

fn elements(model: &Model) -> Vec<(Elements, usize)> {
    model
        .shown()
        .map(|(_, it)| it.geometry.bake().unwrap())
        .filter(|it| it.index_count() > 0)
        .map(|it| (it.elements(), it.index_count()))
        .collect()
}

#[test]
fn a_glb_keeps_names_materials_instances_skins_clips_cameras_and_lights() {
    let map = Map::from(&strip(&[Color::RED, Color::BLUE]))
        .with_transform(Affine2::from_scale(Vec2::splat(2.0)));
    let mut pbr = Pbr::new(Color::WHITE)
        .with_metallic(0.25)
        .with_clearcoat(0.5, 0.125)
        .with_sheen(Color::RED, 0.75)
        .with_ior(1.25);
    pbr = pbr
        .with_transmission(0.5)
        .with_volume(2.0, Color::GREEN, 4.0)
        .with_emissive(Color::BLUE, 8.0)
        .with_map(MapKind::Emissive, map);
    pbr.name = "\"odd\" one".into();
    let mut data = ModelData::of_mesh(cube());
    data.meshes[0].primitives[0].material = Some(0);
    data.meshes
        .push(ModelMesh::new("limb", [Primitive::new(cube().skin(|_| [(0, 1.0)]), Some(0))]));
    data.nodes.extend([
        ModelNode::new("joint", Some(0), Vec3::X),
        ModelNode::new("arm", None, Vec3::ZERO),
    ]);
    data.nodes[0].instances = [Vec3::X, Vec3::Y].map(Mat4::from_translation).into();
    data.nodes[1].camera = Some(ModelCamera::Perspective {
        radians: 0.5,
        aspect: None,
        near: 0.25,
        far: f32::INFINITY,
    });
    data.nodes[1].light =
        Some(ModelLight { shape: LightShape::Point, color: Vec3::X, intensity: 3.0, range: 9.0 });
    (data.nodes[2].mesh, data.nodes[2].skin) = (Some(1), Some(0));
    (data.materials, data.skins) =
        (vec![pbr], vec![Skin::new([(1, Mat4::from_translation(Vec3::Z))])]);
    data.clips.push(Clip::new(
        "grow",
        [Track::new(1, Property::Scale, [0.0, 2.0], [1.0, 1.0, 1.0, 3.0, 3.0, 3.0])],
    ));

    let model = Model::new(data).unwrap();
    let again = read(Glb, model.encode(Glb).unwrap());
    assert_eq!((&again.materials, again.warnings()), (&model.materials, &[][..]));
    assert_eq!(
        format!("{:?}", (&again.nodes, &again.skins, &again.clips)),
        format!("{:?}", (&model.nodes, &model.skins, &model.clips))
    );
    assert_eq!(positions(&again), positions(&model));
}

#[test]
fn the_mesh_has_the_default_weights_of_all_morph_targets() {
    let mut document = Document::new();
    let [up, out] =
        [[0.0, 4.0, 0.0], [0.0, 0.0, 4.0]].map(|step| document.floats("VEC3", &[step; 4]));
    document.primitive()["targets"] = json!([{ "POSITION": up }, { "POSITION": out }]);
    document.0["meshes"][0]["weights"] = json!([0.25, 0.5]);
    assert_eq!(positions(&document.read())[0], [0.0, 1.0, 2.0]);
}

#[test]
fn an_extension_that_changes_the_picture_and_is_left_out_is_named() {
    let mut document = Document::new();
    document.0["extensionsUsed"] = json!(["KHR_materials_iridescence"]);
    document.0["materials"] =
        json!([{ "extensions": { "KHR_materials_iridescence": { "iridescenceFactor": 1 } } }]);
    document.primitive()["material"] = 0.into();
    assert!(warnings(&document.read()).concat().contains("KHR_materials_iridescence"));
}

#[test]
fn a_model_from_bytes_is_given_its_side_files() {
    let mut document = Document::new();
    document.0["buffers"][1]["uri"] = "parts/my%20data.bin".into();
    let text = document.0.to_string();
    let model =
        Model::from_bytes_with(text.as_bytes(), Gltf, [("parts/my data.bin", [2, 1, 0])]).unwrap();
    assert_eq!(positions(&model), [SQUARE[2], SQUARE[1], SQUARE[0]]);
}

#[test]
fn lines_and_point_clouds_are_kept() {
    let obj = read(Obj, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nl 1 2 3\np 1\n");
    assert_eq!(
        elements(&obj),
        [(Elements::Triangles, 3), (Elements::Lines, 4), (Elements::Points, 1)]
    );
    assert_eq!(elements(&read(Glb, obj.encode(Glb).unwrap())), elements(&obj));
    let header = "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\nproperty float z\nend_header\n";
    assert_eq!(elements(&read(Ply, format!("{header}0 0 0\n1 1 1\n"))), [(Elements::Points, 2)]);
}

#[test]
fn survey_coordinates_keep_their_digits() {
    let model = read(
        Obj,
        "v 500000.001 4649776.002 10\nv 500000.011 4649776.002 10\nv 500000.001 4649776.022 10\nf 1 2 3\n",
    );
    for model in
        [&model, &read(Glb, model.encode(Glb).unwrap()), &read(Obj, model.encode(Obj).unwrap())]
    {
        let bounds = model.local_mesh().bounds().unwrap().unwrap();
        assert!(bounds.size().abs_diff_eq(Vec3::new(0.01, 0.02, 0.0), 1e-4), "{bounds:?}");
        assert!(
            (model.origin + bounds.min.as_dvec3())
                .abs_diff_eq(DVec3::new(500_000.001, 4_649_776.002, 10.0), 1e-4)
        );
    }
}

#[test]
fn an_stl_with_more_triangles_than_it_counts_loads_with_a_warning() {
    let mut bytes = cube().encode(Stl).unwrap();
    bytes[80] = 5;
    let model = read(Stl, bytes);
    assert_eq!((positions(&model).len(), model.warnings().len()), (36, 1));
}
