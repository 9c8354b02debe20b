//! Nothing is lost.

use std::fs;

use daybook::frame::{Event, Key};

use super::user::{COMMAND, User, scene_in};
use crate::Scene;

fn set_radius(user: &mut User, radius: &str) {
    user.select("can");
    user.click(user.field("radius"));
    user.enter(radius);
}

const CAN: &str = r#"can = { kind = "cylinder" }"#;

#[test]
fn saving_changes_only_what_was_edited_in_any_encoding() {
    let text = "# Mine\r\nversion = 1.0\r\n[nodes.can]\r\n  kind='cylinder'\r\n  radius   = 0x2 # Wide\r\n\r\n[nodes]\r\nodd = { kind = \"unheard_of\", of = \"can\", when = 2020-01-01 }";
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for encode in encodings {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("scene.toml");
        fs::write(&path, encode(text)).unwrap();
        let mut user = User::open(&path);
        assert!(user.sees("there is no kind `unheard_of`"));
        user.press(&[COMMAND, Key::S]);
        assert_eq!(fs::read(&path).unwrap(), encode(text));
        set_radius(&mut user, "3");
        user.press(&[COMMAND, Key::S]);
        assert_eq!(fs::read(&path).unwrap(), encode(&text.replace("0x2", "3")));
    }
}

#[test]
fn text_that_is_not_toml_opens_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let path = scene_in(folder.path(), "can = { kind = \"cylinder\"");
    let mut user = User::open(&path);
    assert!(user.sees("line "));
    user.click(daybook::glam::vec2(600.0, 800.0));
    user.press(&[COMMAND, Key::End]);
    user.enter("}");
    user.press(&[COMMAND, Key::S]);
    assert_eq!(Scene::load(path).unwrap().graph().output().name(), "can");
}

#[test]
fn an_edit_from_outside_is_followed_or_asked_about() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::open(&scene_in(folder.path(), "can = { kind = \"cube\" }"));
    let path = scene_in(folder.path(), CAN);
    user.wait_until(|user| user.nodes() == ["can cylinder"]);
    assert!(!user.session().is_changed());

    set_radius(&mut user, "2");
    for (kind, answer, expected) in
        [("cone", "Keep mine", "can cylinder radius 2"), ("capsule", "Load theirs", "can capsule")]
    {
        scene_in(folder.path(), &CAN.replace("cylinder", kind));
        user.wait_until(|user| user.sees("The file has changed"));
        user.click_on(answer);
        assert_eq!(user.nodes(), [expected]);
        assert!(fs::read_to_string(&path).unwrap().contains(kind));
    }
    user.press(&[COMMAND, Key::Z]);
    assert_eq!(user.nodes(), ["can cylinder radius 2"]);
}

#[test]
fn closing_asks_and_a_failed_save_keeps_the_window_open() {
    let folder = tempfile::tempdir().unwrap();
    let path = scene_in(folder.path(), CAN);
    let mut user = User::open(&path);
    set_radius(&mut user, "2");
    let close = |user: &mut User, answer| {
        user.send(Event::CloseRequested);
        user.wait();
        user.click_on(answer);
        user.app.env().is_quitting()
    };
    assert!(!close(&mut user, "Cancel"));
    fs::remove_file(&path).unwrap();
    fs::create_dir(&path).unwrap();
    assert!(!close(&mut user, "Save") && user.sees("not a regular file"));
    fs::remove_dir(&path).unwrap();
    assert!(close(&mut user, "Save"));
    drop(user);
    assert!(fs::read_to_string(&path).unwrap().contains("radius = 2"));
    assert_eq!(fs::read_dir(folder.path().join("unsaved")).unwrap().count(), 0);
}

#[test]
fn work_is_offered_again_after_a_crash_but_not_while_its_editor_runs() {
    let folder = tempfile::tempdir().unwrap();
    let path = scene_in(folder.path(), CAN);
    let mut first = User::open(&path);
    set_radius(&mut first, "2");
    first.wait_until(|_| {
        fs::read_dir(folder.path().join("unsaved")).is_ok_and(|files| files.count() >= 2)
    });
    assert!(!User::open(&path).sees("Unsaved work"));
    drop(first);

    User::open(&path).click_on("Later");
    let mut second = User::open(&path);
    second.click_on("Restore");
    assert_eq!(second.nodes(), ["can cylinder radius 2"]);
    second.press(&[COMMAND, Key::S]);
    drop(second);
    assert!(!User::open(&path).sees("Unsaved work"));
}

#[test]
fn a_scene_that_is_saved_elsewhere_keeps_its_files_and_follows_them() {
    let folder = tempfile::tempdir().unwrap();
    let part = |kind: &str| {
        fs::write(
            folder.path().join("part.toml"),
            format!("version = 1\nnodes.it.kind = '{kind}'"),
        )
        .unwrap();
    };
    part("cube");
    fs::create_dir(folder.path().join("below")).unwrap();
    let mut user =
        User::open(&scene_in(folder.path(), "part = { kind = \"import\", file = \"part.toml\" }"));
    user.select("part");
    user.press(&[Key::Delete]);
    user.press(&[COMMAND, Key::ShiftLeft, Key::S]);
    user.click_on("below/");
    user.click_on("Save");
    user.press(&[COMMAND, Key::Z]);
    assert_eq!(user.nodes(), ["part import file ../part.toml"]);
    assert!(user.sees("12 triangles"));
    part("cubic");
    user.wait_until(|user| user.sees("part.toml:2: there is no kind `cubic`"));
}
