//! The `daybook` command, as a user runs it.

use std::fs;

use daybook::{Color, Image};
use serde_json::{Value, json};

use crate::support::{Folder, assert_mentions, share_differing};

const BRICK: &str = "a = { kind = 'cuboid', size = [1, 2, 0.2] }";

/// A white square that crosses a black 40 by 10 picture in a second.
const SLIDE: &str = "square = { kind = 'rectangle', rect = [0, 0, 10, 10] }
    slide = { kind = 'tween', translate = [30, 0, 0] }
    moved = { kind = 'place', node = 'square', movement = 'slide' }
    window = { kind = 'window', node = 'moved', size = [40, 10], background = '#000' }";

/// The figures, without the lists of a model's parts.
fn info(folder: &Folder, file: &str) -> Value {
    let mut all: Value = serde_json::from_str(&folder.run(&format!("info {file} --json"))).unwrap();
    all.as_object_mut()
        .unwrap()
        .retain(|key, _| !["nodes", "materials", "clips"].contains(&&**key));
    all
}

#[test]
fn info_gives_the_figures() {
    let folder = Folder::new();
    folder.scene(
        "a.toml",
        "a = { kind = 'quad', corners = [[0, 0, 0.1], [2, 0, 0.1], [2, 3, 0.1], [0, 3, 0.1]] }",
    );
    let (min, max) = ([0.0, 0.0, 0.1], [2.0, 3.0, 0.1]);
    let expected = json!({
        "triangles": 2, "area": 6.0, "volume": null, "closed": false,
        "min": min, "max": max, "params": [], "warnings": [],
    });
    assert_eq!(info(&folder, "a.toml"), expected);
    assert_mentions(
        &folder.run("info a.toml"),
        &["triangles  2\n", "area       6\n", "[2, 3, 0.1]"],
    );

    folder.scene("none.toml", "a = { kind = 'join', meshes = [] }");
    let expected = json!({
        "triangles": 0, "area": 0.0, "volume": 0.0, "closed": true,
        "min": null, "max": null, "params": [], "warnings": [],
    });
    assert_eq!(info(&folder, "none.toml"), expected);

    folder.write("a.obj", "mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    assert_eq!(info(&folder, "a.obj")["warnings"], json!(["a.obj: gone.mtl was not found"]));

    let morph = "b = { kind = 'scale', mesh = 'a', by = 9 }\nc = { kind = 'morph_to', mesh = 'a', target = 'b' }";
    folder.scene("morph.toml", &format!("{BRICK}\n{morph}"));
    assert_eq!(info(&folder, "morph.toml")["max"], json!([0.5, 1.0, 0.1]));
}

#[test]
fn export_writes_each_format() {
    let folder = Folder::new();
    folder.scene("a.toml", BRICK);
    for name in ["a.glb", "a.obj", "a.STL", "a.ply"] {
        assert_eq!(folder.run(&format!("export a.toml -o {name}")), "");
        assert_eq!(info(&folder, name), info(&folder, "a.toml"), "{name}");
    }
}

#[test]
fn render_draws_the_frames_at_their_times() {
    let folder = Folder::new();
    folder.scene("a.toml", SLIDE);
    let left_edge = |name: &str| {
        let image = Image::load(folder.path(name)).unwrap();
        assert_eq!(image.size_px().to_array(), [40, 10]);
        (0..40).find(|&x| image.pixel(x, 5) == Color::WHITE).unwrap()
    };
    folder.run("render a.toml -o still.png --time 0.5");
    folder.run("render a.toml -o out.png --time 0.2 --frames 3 --fps 10 --backend wgpu");
    let names = ["out-0000.png", "out-0001.png", "out-0002.png", "still.png"];
    assert_eq!(folder.names()[1..], names);
    assert_eq!(names.map(left_edge), [6, 9, 12, 15]);
}

#[test]
fn a_bare_model_is_fitted_and_lit_wherever_it_is() {
    let folder = Folder::new();
    folder.write("far.obj", "v 9000 0 0\nv 9000 0 0.5\nv 9000 0.5 0\nf 1 2 3\n");
    let picture = |options: &str| {
        folder.run(&format!("render far.obj -o out.png --size 64x48 {options}"));
        Image::load(folder.path("out.png")).unwrap()
    };
    let image = picture("");
    let background = Color::hex(0x20242c);
    let share = share_differing(image.rgba(), &background.to_array().repeat(64 * 48), 40);
    assert!((0.04..0.5).contains(&share), "{share}");
    assert!((0..64).all(|x| image.pixel(x, 0) == background && image.pixel(x, 47) == background));
    for options in ["--batching unbatched", "--batching three-level --backend wgpu"] {
        assert!(share_differing(image.rgba(), picture(options).rgba(), 2) < 0.02, "{options}");
    }
}

#[test]
fn a_failure_leaves_the_output_as_it_was() {
    let folder = Folder::new();
    folder.scene("good.toml", SLIDE);
    folder.scene("broken.toml", "a = { kind = 'disc', radius = 0 }");
    let endless =
        "b = { kind = 'scale', mesh = 'a', by = 3e38 }\nc = { kind = 'scale', mesh = 'b', by = 9 }";
    folder.scene("endless.toml", &format!("{BRICK}\n{endless}"));
    folder.scene(
        "later.toml",
        "t.kind = 'target'
         fine = { kind = 'rectangle', rect = [0, 0, 9, 9], texture = 't' }
         feedback = { kind = 'render_to', node = 'fine', target = 't' }
         nothing = { kind = 'group', nodes = [] }
         all = { kind = 'sequence', nodes = ['nothing', 'feedback'] }",
    );
    let outputs = ["old.png", "old-0000.png", "old.glb"].map(|name| folder.write(name, "precious"));
    let before = folder.names();
    for line in [
        "render broken.toml -o old.png",
        "render good.toml -o old.png --size 32768x1",
        "render later.toml -o old.png --size 8x8 --time 1",
        "export good.toml -o old.glb",
        "render good.toml -o nowhere/old.png",
        "export broken.toml -o old.glb",
        "export endless.toml -o old.glb",
    ] {
        assert_mentions(&folder.fail(line), &["error: "]);
        assert!(outputs.iter().all(|path| fs::read(path).unwrap() == b"precious"), "{line}");
        assert_eq!(folder.names(), before, "{line}");
    }
}

#[test]
fn an_input_is_never_replaced() {
    let folder = Folder::new();
    folder.png("sky.png", Color::RED);
    folder.scene(
        "a.toml",
        "a = { kind = 'image', file = 'sky.png' }\nb = { kind = 'backdrop', texture = 'a' }",
    );
    assert_mentions(&folder.fail("render a.toml -o ./sky.png"), &["this is an input"]);
    folder.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    assert_mentions(&folder.fail("export a.obj -o a.obj"), &["this is an input"]);

    // The files that go with an OBJ count too, and so does a map that is named but never read.
    for (library, texture) in [("chair.mtl", "other.png"), ("other.mtl", "chair-0.png")] {
        folder.png(texture, Color::BLUE);
        folder.write(library, format!("newmtl a\nmap_Kd sky.png\nbump {texture}\n"));
        folder.write(
            "old.obj",
            format!(
                "mtllib {library}\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n"
            ),
        );
        let before = folder.names();
        assert_mentions(&folder.fail("export old.obj -o chair.obj"), &["this is an input"]);
        assert_eq!(folder.names(), before);
    }
}

#[test]
fn batches_shows_the_tree_and_the_reasons() {
    let folder = Folder::new();
    folder.scene(
        "a.toml",
        "square = { kind = 'rectangle', rect = [0, 0, 10, 10] }
         row = { kind = 'instances_at', node = 'square', points = [[0, 0, 0], [20, 0, 0], [40, 0, 0]] }",
    );
    let merged = folder.run("batches a.toml");
    assert_mentions(&merged, &["layout", "material", "ended by flush: 1\n"]);
    assert_mentions(
        &folder.run("batches a.toml --batching three-level"),
        &["ended by modelview: 2\n"],
    );
}

#[test]
fn check_and_nodes_answer_on_stdout_and_complain_on_stderr() {
    let folder = Folder::new();
    folder.scene("a.toml", BRICK);
    folder.scene("b.toml", "a = { kind = 'cuboid', sise = 1 }");
    assert_eq!(folder.run("check a.toml"), "a.toml: ok\n");
    let expected = "error: b.toml:3: `cuboid` has no parameter `sise`; did you mean `size`?\n";
    assert_eq!(folder.fail("check b.toml"), expected);
    assert_mentions(&folder.run("nodes"), &["Mesh:\n", "  torus ", "Frame node:\n"]);
    assert_mentions(&folder.run("nodes torus"), &["torus -> mesh", "tube_radius: number = 0.25"]);
    assert_mentions(&folder.fail("nodes tours"), &["did you mean `torus`?"]);
}

#[test]
fn bad_arguments_say_what_is_expected() {
    let folder = Folder::new();
    for (line, advice) in [
        ("", "Usage"),
        ("render a.toml -o a.png --size 0x5", "as in 1280x720"),
        ("render a.toml -o a.png --time -1", "not negative"),
        ("render a.toml -o a.png --time nan", "not negative"),
        ("render a.toml -o a.png --frames 0", "--frames"),
        ("render a.toml -o a.png --backend metal", "gl, wgpu"),
        ("render a.toml -o a.jpg", "must end in .png"),
        ("export a.toml -o a.fbx", "must end in .glb, .obj"),
        ("info gone.obj", "error: gone.obj: "),
    ] {
        assert_mentions(&folder.fail(line), &[advice]);
    }
    for command in ["", "view", "render", "export", "info", "batches", "check", "nodes"] {
        assert_mentions(&folder.run(&format!("{command} --help")), &["Example"]);
    }
}

#[test]
fn a_model_reaches_further_with_a_root() {
    let folder = Folder::new();
    folder.write("a.mtl", "newmtl a\n");
    folder.write("far/away/a.obj", "mtllib ../../a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    assert_mentions(
        &info(&folder, "far/away/a.obj")["warnings"].to_string(),
        &["outside", "--root"],
    );
    assert_eq!(info(&folder, "far/away/a.obj --root .")["warnings"], json!([]));
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_the_finished_frames_and_no_draft() {
    let folder = Folder::new();
    folder.scene("a.toml", SLIDE);
    let mut child = folder.command("render a.toml -o out.png --frames 100000").spawn().unwrap();
    let start = std::time::Instant::now();
    while !folder.path("out-00020.png").exists() && start.elapsed() < crate::support::PATIENCE {
        std::thread::yield_now();
    }
    let kill = format!("kill -TERM {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    assert_eq!(child.wait().unwrap().code(), None);
    let frames = &folder.names()[1..];
    assert!(frames.len() > 20);
    for (number, name) in frames.iter().enumerate() {
        assert_eq!(*name, format!("out-{number:05}.png"));
        Image::load(folder.path(name)).unwrap();
    }
}

#[test]
fn text_under_a_camera_is_a_label_on_the_picture() {
    let folder = Folder::new();
    let picture = |nodes: &str| {
        folder.scene(
            "a.toml",
            &format!("word = {{ kind = 'text', text = 'Label', anchor = [0.5, 0.5] }}\n{nodes}"),
        );
        folder.run("render a.toml -o a.png --size 96x48");
        Image::load(folder.path("a.png")).unwrap()
    };
    let plain = picture("");
    assert!(plain.rgba().as_chunks().0.contains(&[255; 4]));
    assert_eq!(picture("view = { kind = 'camera', node = 'word' }"), plain);
    let placed = "away = { kind = 'pose', translate = [0, 0, -3] }
        moved = { kind = 'place', node = 'word', movement = 'away' }
        view = { kind = 'camera', node = 'moved', eye = [0, 0, 5] }";
    assert_eq!(picture(placed), plain);
}

#[test]
fn an_svg_is_rendered_at_its_own_size_or_fitted_on_a_transparent_background() {
    let folder = Folder::new();
    folder.write(
        "flag.svg",
        "<svg width='4' height='2'><rect width='9' height='9' fill='red'/></svg>",
    );
    let render = |options: &str| {
        folder.run(&format!("render flag.svg -o flag.png {options}"));
        daybook::Image::load(folder.path("flag.png")).unwrap()
    };
    assert_eq!(render("").rgba(), [255, 0, 0, 255].repeat(8));
    assert_eq!(
        render("--size 4x1").rgba(),
        [[0; 4], [255, 0, 0, 255], [255, 0, 0, 255], [0; 4]].concat()
    );
    folder.write("broken.svg", "<svg>\n<g></svg>");
    assert_mentions(&folder.fail("check broken.svg"), &["broken.svg:2: "]);
}
