//! A graph that asks for too much is refused before the work starts. Were it not, these tests would
//! never end.

use daybook_builder::{Scene, SceneErrorKind};

use crate::support::{Folder, assert_mentions, load, triangles};

/// `first` is node 0, and each of `count` more is `next` with the one before in place of `$`.
fn chain(first: &str, next: &str, count: usize) -> String {
    let link = |n: usize| format!("\nn{} = {{ {} }}", n + 1, next.replace('$', &format!("'n{n}'")));
    format!("n0 = {{ {first} }}{}", (0..count).map(link).collect::<String>())
}

#[track_caller]
fn refused(nodes: &str, what: &str, limit: u64) {
    let error = load(nodes).unwrap_err();
    assert_eq!(error.kind(), SceneErrorKind::TooLarge, "{error}");
    assert_mentions(error.message(), &[&format!("{what}, and the limit is {limit}")]);
    assert!(error.line().is_some());
}

#[test]
fn too_many_faces() {
    let (cube, double) = ("kind = 'cube'", "kind = 'join', meshes = [$, $]");
    let costly = "big = { kind = 'sphere', segments = 8000, rings = 8000 }\n".to_owned()
        + &chain("kind = 'smooth_normals', mesh = 'big'", double, 60);
    for nodes in [
        "a = { kind = 'sphere', segments = 1_000_000, rings = 1_000_000 }",
        "a = { kind = 'grid', columns = 4294967295, rows = 4294967295 }",
        "a = { kind = 'cylinder', segments = 4e9 }",
        "a = { kind = 'icosphere', levels = 20 }",
        &chain(cube, double, 60),
        &chain(cube, "kind = 'morph_to', mesh = $, target = $", 60),
        &chain(cube, "kind = 'subdivide', mesh = $, levels = 4294967295", 1),
        &chain(cube, "kind = 'repeat_at', mesh = $, points = [[0, 0, 0], [1, 0, 0]]", 60),
        &costly,
    ] {
        refused(nodes, "faces", Scene::MAX_FACES);
    }
}

#[test]
fn too_much_in_a_frame() {
    let empty = "kind = 'group', nodes = []";
    refused(&chain(empty, "kind = 'group', nodes = [$, $]", 60), "in each frame", Scene::MAX_RUNS);
    refused(&chain(empty, "kind = 'tint', node = $", 300), "nesting", Scene::MAX_DEPTH);
    let movements = chain("kind = 'spin'", "kind = 'chain', movements = [$, $]", 60)
        + &format!("\ng = {{ {empty} }}\np = {{ kind = 'place', node = 'g', movement = 'n60' }}");
    refused(&movements, "nesting", Scene::MAX_DEPTH);
    let nested = chain(empty, "kind = 'instances', node = $, count = 1000, step = 's'", 4);
    refused(&format!("s = {{ kind = 'pose' }}\n{nested}"), "in each frame", Scene::MAX_RUNS);
}

#[test]
fn too_much_memory() {
    let copies = "e = { kind = 'join', meshes = [] }\ns = { kind = 'pose' }
        a = { kind = 'repeat', mesh = 'e', count = 4e9, step = 's' }";
    refused(copies, "copies in the scene", Scene::MAX_COPIES);
    let textures = "a = { kind = 'noise', size = [16000, 16000] }
        b = { kind = 'noise', size = [16000, 16000] }
        c = { kind = 'backdrop', texture = 'a' }
        d = { kind = 'backdrop', texture = 'b' }
        e = { kind = 'group', nodes = ['c', 'd'] }";
    refused(textures, "generated textures", Scene::MAX_PIXELS);

    let path = Folder::new();
    let file = std::fs::File::create(path.path("huge.toml")).unwrap();
    file.set_len(Scene::MAX_BYTES + 1).unwrap();
    assert_eq!(Scene::load(path.path("huge.toml")).unwrap_err().kind(), SceneErrorKind::TooLarge);
}

#[test]
fn imports_count_towards_the_limits_and_are_read_once() {
    let folder = Folder::new();
    folder.scene("0.toml", "a = { kind = 'cube' }");
    for n in 0..=Scene::MAX_IMPORT_DEPTH {
        let import = format!("{{ kind = 'import', file = '{n}.toml' }}");
        let nodes =
            format!("a = {import}\nb = {import}\nc = {{ kind = 'join', meshes = ['a', 'b'] }}");
        folder.scene(&format!("{}.toml", n + 1), &nodes);
    }
    let load = |depth: usize| Scene::load(folder.path(&format!("{depth}.toml")));
    assert_eq!(load(10).unwrap().graph().nodes().len(), 31);
    assert_mentions(load(Scene::MAX_IMPORT_DEPTH).unwrap_err().message(), &["faces"]);
    assert_mentions(load(Scene::MAX_IMPORT_DEPTH + 1).unwrap_err().message(), &["nested past"]);
}

#[test]
fn scenes_just_within_the_limits_work() {
    let long = load(&chain("kind = 'cube'", "kind = 'flip', mesh = $", 20_000)).unwrap();
    assert_eq!(triangles(&long), 12);

    let doubled_nothing = chain("kind = 'join', meshes = []", "kind = 'join', meshes = [$, $]", 60);
    assert_eq!(triangles(&load(&doubled_nothing).unwrap()), 0);

    let levels = Scene::MAX_DEPTH as usize - 1;
    let deep = chain("kind = 'render', mesh = 'box'", "kind = 'camera', node = $", levels);
    let deep = load(&format!("box = {{ kind = 'cube' }}\n{deep}")).unwrap();
    deep.check().unwrap();
    assert_eq!(triangles(&deep), 12);
}

#[test]
fn deeply_nested_toml_is_an_error() {
    let nodes = format!("a = {{ kind = 'join', meshes = {} }}", "[".repeat(100_000));
    assert_eq!(load(&nodes).unwrap_err().kind(), SceneErrorKind::Syntax);
}
