//! Each mistake names its file, line and cause.

use daybook_builder::SceneErrorKind::{self, *};
use daybook_builder::{Scene, SceneError};

use crate::support::{Folder, assert_mentions, load};

#[track_caller]
fn check(loaded: Result<Scene, SceneError>, kind: SceneErrorKind, place: &str, cause: &str) {
    let error = loaded.expect_err(cause);
    assert_mentions(&error.to_string(), &[&format!("{place}: "), cause]);
    assert_eq!(error.kind(), kind, "{error}");
    let line = error.line().map(|line| format!(":{line}")).unwrap_or_default();
    assert!(format!("{}{line}", error.path().display()).ends_with(place), "{error}");
}

/// The mistake is on the last line of `nodes`, which follow a cube named `box`.
#[track_caller]
fn check_nodes(nodes: &str, kind: SceneErrorKind, cause: &str) {
    let place = format!("scene.toml:{}", 3 + nodes.lines().count());
    check(load(&format!("box = {{ kind = 'cube' }}\n{nodes}")), kind, &place, cause);
}

#[test]
fn in_the_file_as_a_whole() {
    for (text, kind, line, cause) in [
        (&b""[..], Version, 1, "must begin with `version = 1`"),
        (b"\nversion = 2\nfuture = true", Version, 2, "is `2`, but this release reads only"),
        (b"version = '1'", Version, 1, "the text `1`"),
        (b"version = 1", Output, 1, "no nodes"),
        (b"version = 1\nouptut = 'a'", UnknownParam, 2, "did you mean `output`?"),
        (b"version = 1\n[ball]\nkind = 'cube'", UnknownParam, 2, "`[nodes.NAME]`"),
        (b"version = 1\n[[nodes]]\nkind = 'cube'", WrongType, 2, "must be a table"),
        (b"version = 1\noutput = 'boxx'\nnodes.box.kind = 'cube'", MissingLink, 2, "`box`?"),
        (b"version = 1\n[nodes]\n# caf\xe9", Syntax, 3, "not UTF-8"),
        (b"version = 1\n[nodes]\na = {\n\n", Syntax, 3, "in `a = {`"),
        (b"version = 1\n[nodes]\na.kind = 'cube'\nb.kind = 'cube'", Output, 3, "`a`, `b`; choose"),
        (b"version = 1\n[nodes]\na.kind = 'material'", Output, 3, "but this is a material"),
    ] {
        let loaded = Scene::load(Folder::new().write("a.toml", text));
        check(loaded, kind, &format!("a.toml:{line}"), cause);
    }
}

#[test]
fn in_names() {
    for (nodes, kind, cause) in [
        ("a = { kind = sphere }", Syntax, "in `a = { kind = sphere }`"),
        ("box = { kind = 'cube' }", Syntax, "duplicate key"),
        ("a = { kind = 'shpere' }", UnknownKind, "no kind `shpere`; did you mean `sphere`?"),
        ("a = { kind = 'Torus' }", UnknownKind, "did you mean `torus`?"),
        ("a = { kind = \"\\u001b[2J\" }", UnknownKind, "`\\u{1b}[2J`"),
        ("a = { size = 1 }", MissingParam, "`a` needs a `kind`"),
        ("a = { kind = 'flip' }", MissingParam, "needs `mesh`"),
        ("[nodes.a]\nkind = 'sphere'\nsegmnets = 8", UnknownParam, "did you mean `segments`?"),
        ("a = { kind = 'sphere', x = 1 }", UnknownParam, "the choices are `segments`, `rings`"),
        ("[nodes.a]\nkind = 'join'\nmeshes = ['box',\n'bxo']", MissingLink, "did you mean `box`?"),
        ("a = { kind = 'flip', mesh = 'a' }", Cycle, "`a` -> `a`"),
        (
            "a = { kind = 'flip', mesh = 'b' }\nb = { kind = 'flip', mesh = 'a' }",
            Cycle,
            "`a` -> `b` -> `a`",
        ),
        ("output = 'box'", WrongType, "written above `[nodes]`"),
    ] {
        check_nodes(nodes, kind, cause);
    }
}

#[test]
fn in_types() {
    for (node, cause) in [
        ("kind = 7", "`kind` must be a name in quotes"),
        ("kind = 'sphere', rings = 2.5", "`rings` of `a` must be a whole number"),
        ("kind = 'sphere', rings = -1", "but is `-1`"),
        ("kind = 'sphere', rings = 1e12", "from 0 to 4294967295"),
        ("kind = 'disc', radius = true", "must be a finite number, but is `true`"),
        ("kind = 'disc', radius = nan", "must be a finite number"),
        ("kind = 'disc', radius = 1e39", "must be a finite number"),
        ("kind = 'cuboid', size = [1, 2]", "must be a list of 3"),
        ("kind = 'cuboid', size = [1, true, 2]", "an item in `size`"),
        ("kind = 'color', mesh = 'box', color = 'red'", "a colour such as"),
        ("kind = 'spin', seconds = -1", "a number of seconds"),
        ("kind = 'tween', easing = 'bounse'", "did you mean `bounce`?"),
        ("kind = 'join', meshes = 'box'", "a list in brackets"),
        ("kind = 'flip', mesh = 7", "the name of a mesh, but is `7`"),
        (
            "kind = 'group', nodes = ['box']",
            "must be a frame node, but `box` is a mesh; a `render`",
        ),
        ("kind = 'render', mesh = 'box', material = 'box'", "must be a material"),
    ] {
        check_nodes(&format!("a = {{ {node} }}"), WrongType, cause);
    }
}

#[test]
fn in_building() {
    for (nodes, cause) in [
        (
            "all = { kind = 'join', meshes = ['box', 'a'] }\na = { kind = 'disc', radius = -1 }",
            "in `a`: disc: radius must be positive",
        ),
        (
            "b = { kind = 'flip', mesh = 'a' }\na = { kind = 'mirror', mesh = 'box', normal = [0, 0, 0] }",
            "in `a`: mirror",
        ),
        (
            "b = { kind = 'join', meshes = ['box', 'a'] }\n[nodes.a]\nkind = 'model'\nfile = 'gone.obj'",
            "gone.obj",
        ),
        (
            "t = { kind = 'target' }\n[nodes.a]\nkind = 'texture'\nmesh = 'box'\ntexture = 't'",
            "must be an image",
        ),
        (
            "s = { kind = 'pose', scale = 10 }\na = { kind = 'repeat', mesh = 'box', count = 99, step = 's' }",
            "after 39 steps",
        ),
        (
            "r = { kind = 'render', mesh = 'box' }\na = { kind = 'sequence', nodes = ['r'], seconds = [1, 2] }",
            "2 times",
        ),
        (
            "r = { kind = 'render', mesh = 'box' }\na = { kind = 'camera', node = 'r', depth_range = [0, 1] }",
            "above 0",
        ),
    ] {
        check_nodes(nodes, Build, cause);
    }
}

#[test]
fn in_other_files() {
    let folder = Folder::new();
    let importing = |file: &str| format!("a = {{ kind = 'import', file = '{file}' }}");
    let load = |nodes: &str| Scene::load(folder.scene("main.toml", nodes));

    check(Scene::load(folder.path("gone.toml")), Io, "gone.toml", "");
    check(load(&importing("gone.toml")), Io, "main.toml:3", "gone.toml");
    check(load(&importing(".")), Io, "main.toml:3", "not a regular file");
    check(load(&importing("main.toml")), Cycle, "main.toml:3", "form a cycle");
    folder.scene("sub/other.toml", &format!("\n{}", importing("../main.toml")));
    check(load(&importing("sub/other.toml")), Cycle, "other.toml:4", "other.toml -> ");
    folder.scene("typo.toml", "\n\na = { kind = 'cub' }");
    check(load(&importing("typo.toml")), UnknownKind, "typo.toml:5", "`cube`?");

    folder.scene("paint.toml", "gloss = { kind = 'material' }");
    let nodes = format!("{}\nb = {{ kind = 'flip', mesh = 'a' }}", importing("paint.toml"));
    check(load(&nodes), WrongType, "main.toml:4", "`a` is a material");
    let nodes = "a = { kind = 'import', file = 'paint.toml', node = 'glos' }";
    check(load(nodes), MissingLink, "main.toml:3", "`gloss`?");

    let broken = folder.write("broken.obj", "v 0 0 0\nv 1 0 x\n");
    check(
        load("a = { kind = 'model', file = 'broken.obj' }"),
        Build,
        "main.toml:3",
        "broken.obj:2",
    );
    check(Scene::load(broken), Build, "broken.obj:2", "not a number");
    folder.write("hook.wgsl", "\nfn fragment(f: Fragment) -> vec4f { return nothing; }");
    let nodes = "s = { kind = 'shader', file = 'hook.wgsl' }
        g = { kind = 'group', nodes = [] }
        u = { kind = 'uniform', node = 'g', shader = 's', name = 'x' }";
    check(load(nodes), Build, "main.toml:3", "hook.wgsl: line 2");
}

#[test]
fn a_node_that_is_not_used_is_still_checked() {
    let text =
        "version = 1\noutput = 'a'\nnodes.a.kind = 'cube'\nnodes.b = { kind = 'flip', mesh = 'c' }";
    check(Scene::load(Folder::new().write("a.toml", text)), MissingLink, "a.toml:4", "`c`");
}

#[test]
fn checking_finds_what_only_a_frame_shows() {
    let scene = load(
        "t = { kind = 'target' }
         r = { kind = 'rectangle', rect = [0, 0, 9, 9], texture = 't' }
         a = { kind = 'render_to', node = 'r', target = 't' }",
    );
    let scene = scene.unwrap();
    check(scene.check().map(|()| scene), Build, "scene.toml:5", "target");
}
