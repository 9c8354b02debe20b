//! What a sound file means.

use std::time::Duration;

use daybook::frame::Headless;
use daybook::glam::Vec3;
use daybook::{Bounds, Color};
use daybook_builder::{Graph, ParamType, Registry, Scene, Type, Value};

use crate::support::{Folder, assert_mentions, in_package, load, scene_text, triangles};

#[track_caller]
fn assert_bounds(scene: &Scene, min: [f32; 3], max: [f32; 3]) {
    let Bounds { min: low, max: high } = scene.mesh().bounds().unwrap().unwrap();
    let is_near = |a: Vec3, b: [f32; 3]| a.abs_diff_eq(b.into(), 1e-5);
    assert!(is_near(low, min) && is_near(high, max), "{low} to {high}");
}

#[test]
fn every_spelling_of_a_number_is_that_number() {
    for number in ["16", "16.0", "+16", "1_6", "1.6e1", "0x10", "0b10000"] {
        let nodes = format!("a = {{ kind = 'disc', radius = {number}, segments = {number} }}");
        let scene = load(&nodes).unwrap();
        assert_eq!(triangles(&scene), 16);
        assert_bounds(&scene, [-16.0, -16.0, 0.0], [16.0, 16.0, 0.0]);
    }
}

#[test]
fn files_as_people_save_them_read_alike() {
    let clean = scene_text("# Größe\n'würfel' = { kind = 'cuboid', size = [2, 4, 6] }");
    let utf16 = |order: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{feff}{clean}").encode_utf16().flat_map(order).collect()
    };
    for bytes in [
        clean.replace('\n', "\r\n").into(),
        clean.replace(' ', "\t").into(),
        clean.replace("version = 1", "\n\n  version=1.0  ").into(),
        clean.replace("{ ", "{\n").replace(" }", ",\n}").into(),
        clean.trim_end().into(),
        format!("\u{feff}{clean}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ] {
        let scene = Scene::load(Folder::new().write("My Scene.TOML", bytes)).unwrap();
        assert_eq!(scene.graph().output().name(), "würfel");
        assert_bounds(&scene, [-1.0, -2.0, -3.0], [1.0, 2.0, 3.0]);
    }
}

#[test]
fn paths_are_relative_to_the_file_that_has_them() {
    let folder = Folder::new();
    folder.write("lib/models/a b.OBJ", "mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    folder.scene("lib/parts.toml", r"a = { kind = 'model', file = 'models\a b.OBJ' }");
    let path = folder.scene("app/main.toml", "a = { kind = 'import', file = '../lib/parts.toml' }");
    let scene = Scene::load(path).unwrap();
    assert_eq!(triangles(&scene), 1);
    assert_eq!(scene.warnings().len(), 1);
    assert_mentions(&scene.warnings()[0], &["parts.toml:3: ", "gone.mtl was not found"]);
    for name in ["main.toml", "parts.toml", "a b.OBJ", "gone.mtl"] {
        assert!(scene.files().iter().any(|file| file.ends_with(name)), "{name}");
    }
}

#[test]
fn a_pose_scales_then_turns_about_x_y_and_z_then_moves() {
    let scene = load(
        "a = { kind = 'quad', corners = [[0, 0, 0], [1, 0, 0], [1, 2, 0], [0, 2, 0]] }
         p = { kind = 'pose', scale = [3, 1, 1], rotate = [90, 90, 0], translate = [0, 5, 0] }
         b = { kind = 'transform', mesh = 'a', movement = 'p' }",
    );
    assert_bounds(&scene.unwrap(), [0.0, 5.0, -3.0], [2.0, 5.0, 0.0]);
}

#[test]
fn a_frame_as_a_mesh_is_what_it_draws_at_time_zero() {
    let scene = load(
        "box = { kind = 'cube' }
         right = { kind = 'pose', translate = [2, 0, 0] }
         rise = { kind = 'tween', translate = [0, 9, 0] }
         both = { kind = 'chain', movements = ['right', 'rise'] }
         one = { kind = 'render', mesh = 'box', color = '#ff8000', movement = 'both' }
         row = { kind = 'instances', node = 'one', count = 3, step = 'right', colors = ['#fff', '#0ff'] }
         show = { kind = 'sequence', nodes = ['row', 'one'] }
         window = { kind = 'window', node = 'show' }",
    )
    .unwrap();
    assert_eq!(triangles(&scene), 36);
    assert_bounds(&scene, [1.5, -0.5, -0.5], [6.5, 0.5, 0.5]);
    let colors = scene.mesh().bake().unwrap().data().unwrap().colors.clone();
    assert_eq!([colors[0], colors[colors.len() - 1]], [Color::hex(0xff8000), Color::hex(0x008000)]);
}

#[test]
fn a_mesh_that_two_nodes_draw_is_baked_once_and_so_is_one_draw_call() {
    let scene = load(
        "box = { kind = 'cube' }
         one = { kind = 'render', mesh = 'box' }
         other = { kind = 'render', mesh = 'box' }
         all = { kind = 'group', nodes = ['one', 'one', 'other'] }",
    );
    let stats =
        Headless::new([64, 64], scene.unwrap().view().unwrap()).advance(Duration::ZERO).unwrap();
    assert_eq!((stats.entries, stats.draw_calls), (3, 1));
}

#[test]
fn a_scene_without_a_window_has_the_defaults_of_one() {
    let settings = |nodes: &str| {
        let scene = load(&format!("g = {{ kind = 'group', nodes = [] }}\n{nodes}")).unwrap();
        (scene.title(), scene.size(), scene.background(), scene.msaa())
    };
    assert_eq!(settings(""), settings("w = { kind = 'window', node = 'g' }"));
    assert_eq!(settings("").0, "scene.toml");
}

#[test]
fn the_graph_can_be_inspected_without_building_it() {
    let folder = Folder::new();
    let nodes =
        "big = { kind = 'scale', mesh = 'm', by = 2 }\nm = { kind = 'model', file = 'no.obj' }";
    let graph = Graph::read(folder.scene("a.toml", nodes), &Registry::new()).unwrap();
    let [model, big] = graph.nodes() else { panic!("{graph:?}") };
    assert_eq!((graph.output().name(), big.line(), big.output()), ("big", Some(3), Type::Mesh));
    assert_eq!((big.inputs(), model.inputs()), (&[0][..], &[][..]));
    assert_eq!(big.value("mesh"), Some(&Value::Link("m".into())));
    assert_eq!(big.value("by"), Some(&Value::List(vec![Value::Number(2.0); 3])));
    assert_eq!(model.value("file"), Some(&Value::File("no.obj".into())));
    assert_eq!(big.kind().params()[0].param_type(), &ParamType::Link(Type::Mesh));
}

#[test]
fn the_reference_page_is_the_registry() {
    let page = std::fs::read_to_string(in_package("../../docs/nodes.md")).unwrap();
    let advice = "cargo run -p daybook-builder -- nodes --markdown > docs/nodes.md";
    assert!(page.lines().eq(Registry::new().reference().lines()), "run `{advice}`");
}

#[test]
fn the_scenes_in_the_manual_load() {
    let manual = std::fs::read_to_string(in_package("../../docs/scenes.md")).unwrap();
    let blocks = manual.split("```toml").skip(1).filter_map(|rest| rest.split("```").next());
    let folder = Folder::new();
    let scenes: Vec<_> = blocks.filter(|block| block.contains("version = 1")).collect();
    for text in &scenes {
        // Each begins with a comment that is its name, so a later one can import an earlier.
        let name = text.trim_start().lines().next().unwrap().trim_start_matches("# ");
        Scene::load(folder.write(name, text)).and_then(|scene| scene.check()).unwrap();
    }
    assert_eq!(scenes.len(), 3);
}
