//! Scene files of the first release must go on meaning what they meant.

use std::fs;

use daybook::Image;
use daybook::frame::BackendKind;
use daybook_builder::{Graph, Registry, Scene};

use crate::support::{frame, in_package, runner, share_differing};

#[test]
fn every_kind_is_in_a_fixture() {
    let registry = Registry::new();
    let files = fs::read_dir(in_package("tests/version_1")).unwrap().map(|it| it.unwrap().path());
    let scenes =
        files.filter(|path| path.file_name().unwrap().to_string_lossy().starts_with("scene"));
    let scenes = scenes.filter(|path| path.extension().unwrap() == "toml");
    let graphs: Vec<_> = scenes.map(|path| Graph::read(path, &registry).unwrap()).collect();
    for kind in registry.kinds() {
        let mut nodes = graphs.iter().flat_map(Graph::nodes);
        assert!(nodes.any(|node| node.kind().name() == kind.name()), "no fixture has {kind:?}");
    }
}

#[test]
fn every_parameter_keeps_its_type_and_default() {
    let now: Vec<_> = Registry::new()
        .kinds()
        .iter()
        .flat_map(|kind| {
            let help = kind.to_string();
            let signatures =
                help.lines().filter(|line| line.starts_with("  ") && !line.starts_with("   "));
            signatures.map(|line| format!("{}.{}", kind.name(), line.trim())).collect::<Vec<_>>()
        })
        .collect();
    let released = fs::read_to_string(in_package("tests/version_1/parameters.txt")).unwrap();
    assert!(released.lines().count() > 200);
    for line in released.lines() {
        // A parameter may come to take a link as well.
        assert!(
            now.iter().any(|now| now.replace(" or outline", "") == line),
            "`{line}` has changed"
        );
    }
}

#[test]
fn the_scene_of_every_kind_gives_the_same_mesh_and_picture() {
    let scene = Scene::load(in_package("tests/version_1/scene.toml")).unwrap();
    // All but the spare part in the imported file.
    assert_eq!(scene.built().count(), scene.graph().nodes().len() - 1);
    let mesh = scene.mesh();
    assert_eq!(mesh.bake().unwrap().triangle_count(), 970);
    let area = mesh.area().unwrap();
    assert!((area - 184.1).abs() < 0.01, "{area}");

    let released = Image::load(in_package("tests/version_1/at_one_second.png")).unwrap();
    for &backend in BackendKind::ALL {
        let mut app = runner(scene.size().to_array(), scene.view().unwrap(), backend);
        frame(&mut app, 0.0);
        // Drivers may differ along edges.
        let share = share_differing(frame(&mut app, 1.0).rgba(), released.rgba(), 4);
        assert!(share < 0.01, "{backend}: {share}");
    }
}

#[test]
fn the_scene_of_solids_gives_the_same_volume() {
    let mesh = Scene::load(in_package("tests/version_1/scene_solids.toml")).unwrap().mesh();
    let volume = mesh.volume().unwrap();
    assert!(mesh.is_closed().unwrap() && (volume - 3.249).abs() < 0.001, "{volume}");
}
