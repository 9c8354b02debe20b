//! Scenes on both backends.

use std::collections::HashSet;

use daybook::frame::{BackendKind, Event, Key};
use daybook_builder::Scene;

use crate::support::{frame, in_package, load, runner, share_differing};

#[test]
fn each_example_scene_gives_one_rich_picture_on_both_backends() {
    let entries = std::fs::read_dir(in_package("../../scenes")).unwrap();
    let paths: Vec<_> =
        entries.map(|entry| entry.unwrap().path()).filter(|it| it.is_file()).collect();
    let mut animated = 0;
    for path in &paths {
        let scene = Scene::load(path).unwrap();
        assert_eq!(scene.warnings(), [""; 0]);
        assert_eq!(scene.built().count(), scene.graph().nodes().len(), "{path:?} has idle nodes");
        let [gl, wgpu] = [BackendKind::Gl, BackendKind::Wgpu].map(|backend| {
            let app = runner([256, 144], scene.view().unwrap(), backend);
            let mut app = app.with_background(scene.background());
            [0.0, 1.3].map(|delta| frame(&mut app, delta))
        });
        for (gl, wgpu) in gl.iter().zip(&wgpu) {
            let colors: HashSet<_> = gl.rgba().chunks(4).collect();
            assert!(colors.len() > 1000, "{path:?} has {} colours", colors.len());
            let share = share_differing(gl.rgba(), wgpu.rgba(), 2);
            assert!(share < 0.005, "{path:?}: {share} of the pixels differ");
        }
        animated += usize::from(gl[0] != gl[1]);
    }
    assert!(paths.len() >= 5 && (1..paths.len()).contains(&animated));
}

/// The middle pixel of each of a scene's frames, a second apart, on each backend.
#[track_caller]
fn check(nodes: &str, expected: &[u32]) {
    let scene = load(nodes).unwrap();
    for &backend in BackendKind::ALL {
        let mut app = runner([16, 16], scene.view().unwrap(), backend);
        for (second, expected) in expected.iter().enumerate() {
            let pixel = frame(&mut app, second.min(1) as f32).pixel(8, 8);
            let share = share_differing(&pixel, &(expected << 8 | 0xff).to_be_bytes(), 1);
            assert_eq!(share, 0.0, "{backend}, {second} s: {pixel:02x?}, not {expected:06x}");
        }
    }
}

const RED_AND_BLUE: &str = "red = { kind = 'rectangle', rect = [0, 0, 16, 16], color = '#f00' }
    blue = { kind = 'rectangle', rect = [0, 0, 16, 16], color = '#00f' }";

#[test]
fn a_sequence_takes_turns() {
    let nodes = "all = { kind = 'sequence', nodes = ['red', 'blue'], seconds = [1.5, 1] }";
    check(&format!("{RED_AND_BLUE}\n{nodes}"), &[0xff0000, 0xff0000, 0x0000ff, 0xff0000]);
}

#[test]
fn materials_blend_and_combine() {
    let adding = "glow = { kind = 'material', lit = false, blend = 'Add', cull = 'none' }
        lit_up = { kind = 'bind', node = 'blue', material = 'glow' }
        all = { kind = 'group', nodes = ['red', 'lit_up'] }";
    check(&format!("{RED_AND_BLUE}\n{adding}"), &[0xff00ff]);
    check(
        "gray = { kind = 'gradient', colors = ['#404040'], size = [1, 1] }
         base = { kind = 'layer', texture = 'gray' }
         more = { kind = 'layer', texture = 'gray', combine = ['add', 'add'] }
         both = { kind = 'material', lit = false, layers = ['base', 'more'] }
         box.kind = 'cube'
         all = { kind = 'render', mesh = 'box', color = '#f00', material = 'both' }",
        &[0x804040],
    );
}

#[test]
fn a_target_shows_what_was_drawn_into_it() {
    let nodes = "t = { kind = 'target', size = [4, 4] }
        hidden = { kind = 'render_to', node = 'red', target = 't' }
        shown = { kind = 'backdrop', texture = 't' }
        all = { kind = 'group', nodes = ['hidden', 'blue', 'shown'] }";
    check(&format!("{RED_AND_BLUE}\n{nodes}"), &[0xff0000]);
}

#[test]
fn each_use_of_a_node_has_its_own_state() {
    let nodes = "all = { kind = 'switch', nodes = ['red', 'blue'], key = 'n' }";
    let scene = load(&format!("{RED_AND_BLUE}\n{nodes}")).unwrap();
    let mut apps = [(); 2].map(|()| runner([16, 16], scene.node().unwrap(), BackendKind::Gl));
    apps[0].send(Event::key_down(Key::N));
    assert_eq!(
        apps.map(|mut app| frame(&mut app, 0.0).pixel(8, 8)),
        [[0, 0, 255, 255], [255, 0, 0, 255]]
    );
}

#[test]
fn effects_and_masks_change_a_node() {
    let shapes = r##"red = { kind = "rectangle", rect = [0, 0, 16, 16], color = "#ff0000" }
        grey = { kind = "rectangle", rect = [0, 0, 16, 16], color = "#808080" }"##;
    let faded = r#"both = { kind = "group", nodes = ["grey", "red"] }
        faded = { kind = "effects", node = "both", fade_in = 2, saturation = 0 }"#;
    check(&format!("{shapes}\n{faded}"), &[0x000000, 0x1b1b1b, 0x363636]);
    let masked = r#"masked = { kind = "mask", node = "red", mask = "grey", mode = "luminance" }"#;
    check(&format!("{shapes}\n{masked}"), &[0x800000]);
}
