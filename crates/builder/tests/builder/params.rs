//! `[params]`, expressions, arguments and nodes that are written in place.

use daybook::glam::{Vec3, vec3};
use daybook_builder::{Graph, Loader, Registry, Scene, SceneError, SceneErrorKind, Value};

use crate::support::{Folder, assert_mentions};

/// The parameters start on line 3.
fn text(params: &str, nodes: &str) -> String {
    format!("version = 1\n[params]\n{params}\n[nodes]\n{nodes}\n")
}

fn load(params: &str, nodes: &str) -> Result<Scene, SceneError> {
    Scene::load(Folder::new().write("scene.toml", text(params, nodes)))
}

fn size(scene: &Scene) -> Vec3 {
    scene.mesh().bounds().unwrap().unwrap().size()
}

const BOX: &str = "box = { kind = 'cuboid', size = ['width - 2 * wall', 20, 40] }";

#[test]
fn expressions_follow_the_usual_rules() {
    let cases = [
        ("1 + 2 * 3 - 4 / 8", 6.5),
        ("-2 ^ 2", -4.0),
        ("2 ^ 3 ^ 2", 512.0),
        ("2 ^ -1", 0.5),
        ("10 - 3 - 2", 5.0),
        ("-7 % 3", 2.0),
        ("1.5e2 + .5", 150.5),
        ("1e-1*10", 1.0),
        ("(a + 1) * (a - 1)", 8.0),
        ("max(1, a, 2) + min(a, 0)", 3.0),
        ("sin(90) + cos(90) + sin(180)", 1.0),
        ("atan2(1, 0)", 90.0),
        ("degrees(pi)", 180.0),
        ("hypot(a, 4)", 5.0),
        ("clamp(9, 0, a) + mix(0, 10, 0.5)", 8.0),
        ("floor(2.5) + ceil(2.5) + round(2.5)", 8.0),
        ("sqrt(abs(-16))", 4.0),
        ("if(a > 3, 1 / 0, 7)", 7.0),
        ("a <= 3 && !(a != 3) || 1 / 0", 1.0),
        ("true + (a == 3)", 2.0),
    ];
    for (expression, expected) in cases {
        let scene = load(&format!("b = '{expression}'\na = 3"), "box = { kind = 'cube' }").unwrap();
        assert_eq!(scene.graph().params()[0].value, Value::Number(expected), "{expression}");
    }
}

#[test]
fn a_mistake_names_its_line_and_cause() {
    use SceneErrorKind::*;
    let (deep, long) =
        (format!("a = '{}1'", "(".repeat(100)), format!("a = '{}1'", "1+".repeat(3000)));
    let cases = [
        (
            "width = 9\nwal = 1",
            BOX,
            Expression,
            6,
            "there is no `wall` in `[params]`; did you mean `wal`?",
        ),
        ("width = 'wall'\nwall = 'width'", BOX, Cycle, 3, "`width` -> `wall` -> `width`"),
        ("width = 9\nwall = '1 / (width - 9)'", BOX, Expression, 4, "division by zero"),
        ("width = { value = 9, min = 10 }\nwall = 1", BOX, OutOfRange, 3, "at least 10, but is 9"),
        ("a = 'sqrt(-1)'", BOX, Expression, 3, "`sqrt` has no value"),
        ("a = '10 ^ 999'", BOX, Expression, 3, "too large"),
        ("a = '2 +'", BOX, Expression, 3, "missing at the end"),
        ("a = '80mm'", BOX, Expression, 3, "`80mm` is not a number"),
        ("a = 'sqr(4)'", BOX, Expression, 3, "did you mean `sqrt`?"),
        ("a = 'min(4)'", BOX, Expression, 3, "two numbers or more"),
        ("a = { valeu = 1 }", BOX, UnknownParam, 3, "did you mean `value`?"),
        ("a-b = 1", BOX, Syntax, 3, "cannot be a parameter's name"),
        (&deep, BOX, TooLarge, 3, "limit of 64"),
        (&long, BOX, TooLarge, 3, "limit is 4096"),
        ("a = 7", "s = { kind = 'sphere', rings = 'a / 2' }", WrongType, 5, "that is 3.5"),
        (
            "a = 1",
            "s = { kind = 'flip', mesh = { kind = 'cub' } }",
            UnknownKind,
            5,
            "did you mean `cube`?",
        ),
        (
            "a = 1",
            "s = { kind = 'union', meshes = [{ kind = 'cube' }, 'd'] }\nd = { kind = 'disc' }",
            Build,
            5,
            "`d` is not a closed solid",
        ),
    ];
    for (params, nodes, kind, line, cause) in cases {
        let error = load(params, nodes).unwrap_err();
        assert_eq!((error.kind(), error.line()), (kind, Some(line)), "{error}");
        assert_mentions(&error.to_string(), &["scene.toml", cause]);
    }
}

#[test]
fn only_what_depends_on_a_value_is_built_again() {
    let (folder, mut loader) = (Folder::new(), Loader::default());
    let nodes = format!(
        "{BOX}\nball = {{ kind = 'sphere' }}\nall = {{ kind = 'join', meshes = ['box', 'ball'] }}"
    );
    let path = folder.write("a.toml", text("width = 80\nwall = 'width / 40'", &nodes));
    assert_eq!(size(&loader.load(&path).unwrap()), vec3(76.0, 20.0, 40.0));
    loader.set_param("width", 40);
    let scene = loader.load(&path).unwrap();
    assert_eq!(size(&scene).x, 38.0);
    assert_eq!(Vec::from_iter(scene.built().map(|node| node.name())), ["box", "all"]);
    loader.set_param("widht", 1);
    assert_mentions(&loader.load(&path).unwrap_err().to_string(), &["did you mean `width`?"]);
}

#[test]
fn a_file_is_a_part_that_takes_arguments() {
    let folder = Folder::new();
    folder.write("part.toml", text("width = { value = 80, max = 100 }\nwall = 0", BOX));
    let uses = |second: &str| {
        let nodes = format!(
            "a = {{ kind = 'import', file = 'part.toml' }}
            b = {{ kind = 'import', file = 'part.toml', args = {{ {second} }} }}
            all = {{ kind = 'join', meshes = ['a', 'b'] }}"
        );
        Scene::load(folder.write("all.toml", text("width = 5", &nodes)))
    };
    assert_eq!(uses("width = '2 * width'").unwrap().mesh().volume().unwrap(), 90.0 * 800.0);
    for (args, cause) in [
        ("width = 101", "at most 100"),
        ("depth = 1", "has no `depth`"),
        ("width = 'wall'", "no `wall`"),
    ] {
        assert_mentions(&uses(args).unwrap_err().to_string(), &["all.toml:6", cause]);
    }
}

#[test]
fn arguments_that_multiply_are_refused() {
    let folder = Folder::new();
    folder.write("0.toml", text("n = 0", "a = { kind = 'cube' }"));
    for level in 1..=30 {
        let part = |n| {
            format!(
                "{{ kind = 'import', file = '{}.toml', args = {{ n = '2 * n + {n}' }} }}",
                level - 1
            )
        };
        folder.write(
            &format!("{level}.toml"),
            text("n = 0", &format!("a = {{ kind = 'join', meshes = [{}, {}] }}", part(0), part(1))),
        );
    }
    assert_eq!(Scene::load(folder.path("30.toml")).unwrap_err().kind(), SceneErrorKind::TooLarge);
}

#[test]
fn parameters_fill_in_text_and_other_braces_stay() {
    let folder = Folder::new();
    let path = folder.write(
        "a.toml",
        text(
            "who = { text = '{n}' }\nn = 2.5",
            "a = { kind = 'text', text = '{{n} {who} {x} }{' }",
        ),
    );
    let graph = Graph::read(path, &Registry::new()).unwrap();
    assert_eq!(graph.output().value("text"), Some(&Value::Text("{2.5 {n} {x} }{".into())));
}

#[test]
fn a_link_may_be_a_node_written_in_place() {
    let nodes =
        "a = { kind = 'join', meshes = [{ kind = 'scale', by = 'n', mesh = { kind = 'cube' } }] }";
    let scene = load("n = 3", nodes).unwrap();
    assert_eq!(size(&scene), Vec3::splat(3.0));
    assert_eq!(
        Vec::from_iter(scene.built().map(|node| node.name())),
        ["a.meshes[0].mesh", "a.meshes[0]", "a"]
    );
}

#[test]
fn the_command_sets_parameters_and_reports_solids() {
    let folder = Folder::new();
    folder.write(
        "a.toml",
        text("width = 80\nwall = 0", &format!("{BOX}\nsheet = {{ kind = 'grid' }}")),
    );
    let info = |line: &str| {
        serde_json::from_str::<serde_json::Value>(&folder.run(&format!("info --json {line}")))
            .unwrap()
    };
    let solid = info("a.toml --node box --set width=10 --set wall=width/10");
    assert_eq!((solid["volume"].as_f64(), solid["closed"].as_bool()), (Some(6400.0), Some(true)));
    let open = info("a.toml --node sheet");
    assert_eq!((open["volume"].as_f64(), open["closed"].as_bool()), (None, Some(false)));
    assert_mentions(&folder.fail("check a.toml --set width"), &["width=120"]);

    for (file, unit, half_width) in
        [("a.glb", "mm", 0.04), ("a.stl", "mm", 40.0), ("a.stl", "cm", 400.0)]
    {
        folder.run(&format!("export a.toml --node box -o {file} --unit {unit}"));
        assert!((info(file)["max"][0].as_f64().unwrap() / half_width - 1.0).abs() < 1e-6, "{file}");
    }
    let said = |node: &str| {
        folder.command(&format!("export a.toml --node {node} -o a.stl")).output().unwrap().stderr
    };
    assert_eq!(said("box"), b"");
    assert_mentions(&String::from_utf8(said("sheet")).unwrap(), &["not closed"]);
}

#[test]
fn each_part_of_the_enclosure_is_closed_at_its_smallest() {
    for part in ["box", "lid"] {
        let mut loader = Loader::default().with_output(part);
        for (name, value) in [("width", 50), ("depth", 40), ("height", 18)] {
            loader.set_param(name, value);
        }
        let scene = loader.load(crate::support::in_package("../../scenes/enclosure.toml")).unwrap();
        assert!(scene.mesh().is_closed().unwrap());
        assert!(size(&scene).truncate().abs_diff_eq([50.0, 40.0].into(), 1e-4));
    }
}
