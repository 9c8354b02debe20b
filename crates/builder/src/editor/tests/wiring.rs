//! The canvas and the panel, worked with the pointer and the keys.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use daybook::Mesh;
use daybook::frame::{Button, Event, Key};
use daybook::glam::Vec2;

use super::user::{COMMAND, User, scene_in};
use crate::{Editor, Loader, Registry, Scene, kinds};

const CHAIN: &str = r#"ball = { kind = "sphere" }
moved = { kind = "translate", mesh = "ball" }
box = { kind = "cube" }
both = { kind = "join", meshes = ["moved", "box"] }"#;

#[test]
fn a_wrong_link_and_a_cycle_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let mut user =
        User::open(&scene_in(folder.path(), &format!("{CHAIN}\ndots = {{ kind = \"checker\" }}")));
    let before = user.text();
    for (from, why) in
        [("dots", "`mesh` takes a mesh, and not a texture"), ("both", "would make a cycle")]
    {
        user.drag(user.output(from), user.socket("moved", 0));
        assert!(user.sees(why), "{:?}", user.words());
    }
    user.drag(user.output("dots"), user.canvas(0.02, 0.1));
    assert!(user.sees("height_field") && !user.sees("cuboid"));
    user.press(&[Key::Escape]);
    assert_eq!(user.text(), before);
}

#[test]
fn links_are_reordered_lifted_and_split_and_a_deleted_node_leaves_its_chain() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::open(&scene_in(folder.path(), CHAIN));
    user.drag(user.socket("both", 1), user.socket("both", 0));
    assert_eq!(user.nodes()[3], "both join meshes [box moved]");
    user.select("moved");
    user.press(&[Key::Delete]);
    assert_eq!(user.nodes(), ["ball sphere", "box cube", "both join meshes [box ball]"]);
    assert!(!user.text().contains("layout"));

    user.add("twist", user.canvas(0.02, 0.05));
    user.drag(user.card("twist"), user.output("ball").midpoint(user.socket("both", 1)));
    assert_eq!(user.nodes()[2..], ["both join meshes [box twist]", "twist twist mesh ball"]);
    user.drag(user.socket("both", 0), user.canvas(0.02, 0.9));
    assert_eq!(user.nodes()[2], "both join meshes [twist]");
    user.press(&[COMMAND, Key::S]);
    assert_eq!(
        Scene::load(folder.path().join("scene.toml")).unwrap().graph().output().name(),
        "both"
    );
}

#[test]
fn nodes_are_renamed_boxed_duplicated_and_pasted_as_toml() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::open(&scene_in(folder.path(), CHAIN));
    user.select("ball");
    user.press(&[Key::F2]);
    user.enter("the \"sun\"");
    assert!(user.text().contains(r#"mesh = "the \"sun\"""#), "{}", user.text());
    user.press(&[COMMAND, Key::Z]);

    user.drag(user.canvas(0.02, 0.05), user.card("moved"));
    user.press(&[COMMAND, Key::D]);
    assert_eq!(user.nodes()[4..], ["ball_2 sphere", "moved_2 translate mesh ball_2"]);
    user.press(&[COMMAND, Key::X]);
    assert_eq!(user.nodes().len(), 4);
    user.click_on("Edit");
    user.click_on("Paste");
    assert_eq!(user.nodes()[4..], ["ball_2 sphere", "moved_2 translate mesh ball_2"]);
}

#[test]
fn a_parameter_is_a_slider_and_a_drag_is_one_step() {
    let folder = tempfile::tempdir().unwrap();
    let nodes = "ball = { kind = \"icosphere\", levels = \"floor(fine)\" }\n[params]\nfine = { value = 0, min = 0, max = 2 } # Keep";
    let mut user = User::open(&scene_in(folder.path(), nodes));
    let before = user.text();
    assert!(user.sees("20 triangles, "));
    user.drag(user.field("fine"), user.field("fine") + Vec2::X * 190.0);
    user.drag(user.field("fine"), user.field("fine") + Vec2::X * 190.0);
    assert!(
        user.text().contains("fine = { value = 2, min = 0, max = 2 } # Keep")
            && user.sees("320 triangles, ")
    );
    (0..2).for_each(|_| user.press(&[COMMAND, Key::Z]));
    assert_eq!(user.text(), before);
    (0..2).for_each(|_| user.press(&[COMMAND, Key::Y]));
    assert!(user.sees("320 triangles, "));

    (0..3).for_each(|_| _ = user.app.advance(Duration::from_secs(10)).unwrap());
    assert_eq!(user.app.env().next_redraw(), None);
}

#[test]
fn a_press_counts_in_the_frame_after_a_dialog_has_closed() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::open(&scene_in(folder.path(), CHAIN));
    let position = user.card("box");
    user.point(position);
    user.press(&[Key::ShiftLeft, Key::A]);
    user.send(Event::key_down(Key::Escape));
    user.send(Event::PointerDown { button: Button::Left, position });
    assert_eq!(user.session().active.as_deref(), Some("box"));
}

#[test]
fn a_model_is_exported_from_any_node_and_dropped_back_in() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::open(&scene_in(folder.path(), CHAIN));
    user.select("box");
    user.press(&[COMMAND, Key::E]);
    user.press(&[Key::Enter]);
    user.send(Event::FileDropped(folder.path().join("box.glb")));
    user.wait();
    assert_eq!(user.nodes()[4], "model model file box.glb");
    assert_eq!(user.session().builds.survey.notes["model"].triangles, Some(12));

    user.press(&[COMMAND, Key::E]);
    user.enter("box.glb");
    assert!(user.sees("That file exists."));
    user.click_on("Replace");
    assert!(user.sees("this is an input"), "{:?}", user.words());
}

#[test]
fn a_programs_own_kind_is_edited_while_it_builds_and_may_panic() {
    let (folder, mut registry, gate) =
        (tempfile::tempdir().unwrap(), Registry::new(), Arc::new(std::sync::Mutex::new(())));
    let (door, builds) = (Arc::clone(&gate), Arc::new(AtomicU32::new(0)));
    let count = Arc::clone(&builds);
    let own = kinds! {
        /// Waits for the test.
        sluggish(
            /// At most 9.
            size: f32 = 1,
        ) -> Mesh {
            count.fetch_add(1, Ordering::SeqCst);
            drop(door.lock());
            assert!(size < 10.0);
            daybook::mesh::cube()
        }
    };
    registry.register(own).unwrap();
    let editor = Editor::open(folder.path().join("new.toml"), Loader::new(registry)).unwrap();
    let mut user = User::of(editor, folder.path(), |app| app);
    user.add("waits for the", user.canvas(0.1, 0.1));
    user.click(user.field("size"));

    let closed = gate.lock().unwrap();
    user.send(Event::Text("2".into()));
    user.wait_until(|_| builds.load(Ordering::SeqCst) == 2);
    [".", "1", "2", "3"].into_iter().for_each(|key| user.send(Event::Text(key.into())));
    assert_eq!(user.nodes(), ["sluggish sluggish size 2.123"]);
    drop(closed);
    user.wait();
    assert_eq!(builds.load(Ordering::SeqCst), 3);
    user.enter("e5");
    assert!(user.sees("its code panicked"));
}

#[test]
fn every_starting_point_is_sound() {
    for title in ["A part to print", "An animated scene", "A poster"] {
        let folder = tempfile::tempdir().unwrap();
        let mut user = User::of(Editor::new(Loader::default()), folder.path(), |app| app);
        user.click_on(title);
        assert!(
            user.session().builds.picture.is_some() && !user.sees("⚠"),
            "{title}: {:?}",
            user.words()
        );
    }
}
