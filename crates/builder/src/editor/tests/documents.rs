//! Edits on the text, in every way that TOML can spell a scene.

use std::collections::BTreeSet;
use std::rc::Rc;

use egui::{pos2, vec2};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::Registry;
use crate::editor::document::{Document, Edit, Plug, Refusal, Sketch};
use crate::editor::text::{Data, address};

/// One scene, spelled in four ways.
const SPELLINGS: [&str; 4] = [
    r#"# Top
version = 1
params = { r = 2 }

[nodes]
# About a
a = { kind = "cylinder", radius = "r" } # After a
b = { kind = "translate", mesh = "a", by = [1, 2, 3] }
all = { kind = "join", meshes = [
    "b", # First
    { kind = "flip", mesh = { kind = "cube" } },
    "a"
] }
odd = { kind = "unheard_of", of = ["all"] }
"#,
    "version = 1\r\n[nodes.a] # Top\r\n  kind = 'cylinder'\r\n  radius = 'r'\r\n[params]\r\nr = 2\r\n[nodes.b]\r\nkind = 'translate'\r\nmesh = 'a'\r\nby = [1,2,3,]\r\n\
     [nodes.all]\r\nkind = 'join'\r\nmeshes = ['b', {kind='flip',mesh.kind='cube'}, 'a']\r\n[nodes.odd]\r\nkind = 'unheard_of'\r\nof = ['all']",
    "version = 1 # Top\nparams.r = 2\nnodes.a.kind = 'cylinder'\nnodes.b.kind = 'translate'\nnodes.a.radius = 'r'\nnodes . 'b' . mesh = 'a'\nnodes.b.by = [1, 2, 3]\n\
     nodes.all = { kind = 'join', meshes = ['b', { kind = 'flip', mesh = { kind = 'cube' } }, 'a'] }\nnodes.odd.kind = 'unheard_of'\nnodes.odd.of = ['all']\n",
    "version = 1 # Top\nparams = {r=2}\nlayout = {}\nnodes = {\n a = { kind = 'cylinder', radius = 'r' }, b = { kind = 'translate', mesh = 'a', by = [1, 2, 3] },\n\
     all.kind = 'join', all.meshes = ['b', { kind = 'flip', mesh = { kind = 'cube' } }, 'a'],\n odd = { kind = 'unheard_of', of = ['all'] } }",
];

/// One more, with lists of `[[tables]]`.
const HEADERS: &str = "version = 1\n[nodes.all]\nkind = 'join'\n[[nodes.all.meshes]]\nkind = 'flip'\n[nodes.all.meshes.mesh]\nkind = 'cube'\n[[nodes.all.meshes]]\nkind = 'cone'\n";

fn document(text: &str) -> Document {
    thread_local!(static REGISTRY: Rc<Registry> = Rc::default());
    Document::new(text, REGISTRY.with(Rc::clone))
}

fn edited(text: &str, change: impl FnOnce(&mut Edit) -> Result<(), Refusal>) -> String {
    let mut edit = document(text).edit();
    change(&mut edit).unwrap();
    edit.sketch.text.to_string()
}

fn plug(node: &str, socket: usize) -> Plug {
    Plug { node: node.to_owned(), socket }
}

#[test]
fn an_edit_touches_only_its_own_bytes() {
    let text = SPELLINGS[0];
    let by = Data::List([1.0, 2.5, 3.0].map(Data::Number).into());
    assert_eq!(
        edited(text, |edit| edit.set("b", "by", Some(&by))),
        text.replace("1, 2, 3", "1, 2.5, 3")
    );
    assert_eq!(
        edited(text, |edit| edit.set("b", "by", None)),
        text.replace(", by = [1, 2, 3]", "")
    );
    assert_eq!(
        edited(text, |edit| edit.link("b", &plug("all", 3))),
        text.replace("\"a\"\n]", "\"a\",\n    \"b\"\n]")
    );
    assert_eq!(
        edited(text, |edit| edit.rename("a", "c")),
        text.replace("\"a\"", "\"c\"").replace("\na =", "\nc =")
    );
    let text = SPELLINGS[1];
    assert_eq!(
        edited(text, |edit| edit.set("a", "height", Some(&Data::Number(2.0)))),
        text.replace("'r'\r\n", "'r'\r\n  height = 2\r\n")
    );
}

#[test]
fn a_copy_is_a_scene_with_the_parameters_that_it_needs() {
    let copy = document(SPELLINGS[2]).edit().copy(&BTreeSet::from(["a".to_owned()])).unwrap();
    assert!(copy.starts_with("version = 1\n\n[params]\nr = 2\n\n[nodes]\na = { kind = 'cylinder', radius = 'r' }\n\n[layout]\n"), "{copy}");
    for text in [&*copy, "a = { kind = 'cylinder' }"] {
        assert!(
            edited(HEADERS, |edit| edit.paste(text, pos2(0.0, 0.0)).map(drop))
                .contains("\na = { kind = 'cylinder'")
        );
    }
}

#[test]
fn a_file_without_positions_runs_from_left_to_right_and_nothing_overlaps() {
    for text in SPELLINGS.into_iter().chain([include_str!("../starters/part.toml")]) {
        let cards = &document(text).sketch.cards;
        for (index, card) in cards.iter().enumerate() {
            assert!(card.inputs().all(|input| cards[input].rect.right() < card.rect.left()));
            assert!(cards[..index].iter().all(|other| !other.rect.intersects(card.rect)));
        }
    }
}

/// What a scene says, in an order that does not depend on its spelling.
fn meaning(data: &Data) -> String {
    let mut entries = Vec::from_iter(
        data.entries()
            .iter()
            .filter(|it| it.0 != "layout")
            .map(|(key, value)| format!("{key:?}={}", meaning(value))),
    );
    entries.sort();
    match data {
        Data::Table(_) => entries.join(","),
        Data::List(items) => format!("{:?}", Vec::from_iter(items.iter().map(meaning))),
        other => other.to_string(),
    }
}

fn random_edit(
    document: &Document,
    edit: &mut Edit,
    [choice, a, b, c]: [usize; 4],
) -> Result<(), Refusal> {
    let sketch = &document.sketch;
    let names =
        Vec::from_iter(BTreeSet::from_iter(sketch.cards.iter().map(|card| card.name.clone())));
    let kind = |name: usize| {
        document.registry.kind(["join", "flip", "render", "spin", "torus"][name % 5]).unwrap()
    };
    let Some(count) = Some(names.len()).filter(|&count| count > 0 && choice % 13 > 0) else {
        return edit.add(kind(a), pos2(b as f32, 0.0)).map(drop);
    };
    let (first, second) = (&names[a % count], &names[b % count]);
    let socket =
        |number: usize| plug(second, number % sketch.card(second).unwrap().sockets.len().max(1));
    let both = BTreeSet::from([first.clone(), second.clone()]);
    match choice % 13 {
        1 | 2 => edit.link(first, &socket(c)),
        3 => edit.unlink(&socket(c)),
        4 => edit.move_link(&socket(a), &socket(c)),
        5 => edit.insert(first, &socket(c)),
        6 => edit.delete(&both),
        7 => edit.rename(first, ["x", "y z", "\"\n#", "a"][c % 4]),
        8 => edit.shift(&both, vec2(5.0, 7.0)),
        9 => edit.paste(&document.edit().copy(&both)?, pos2(9.0, 9.0)).map(drop),
        10 => edit.set(
            first,
            "by",
            Some(&Data::List(vec![Data::Number(c as f64); b % 4])).filter(|_| c % 3 > 0),
        ),
        11 => edit.write(
            &address(["params", ["r", "s"][a % 2]]),
            Some(&Data::Number(c as f64)).filter(|_| c % 3 > 0),
        ),
        _ => edit.set_output(first),
    }
}

fn has_no_loose_link(sketch: &Sketch) -> bool {
    sketch
        .cards
        .iter()
        .flat_map(|card| &card.sockets)
        .all(|socket| socket.link.is_some() == socket.source.is_some())
}

proptest! {
    #![proptest_config(Config {
        cases: 150,
        rng_seed: RngSeed::Fixed(18),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn random_edits_mean_the_same_in_every_spelling_and_are_undone_to_the_byte(steps in prop::collection::vec(prop::array::uniform4(0..1000usize), 1..14)) {
        let mut meanings = Vec::new();
        for text in SPELLINGS.into_iter().chain([HEADERS]) {
            let mut document = document(text);
            for &step in &steps {
                let mut edit = document.edit();
                match random_edit(&document, &mut edit, step).and_then(|()| edit.settle_output(&document.sketch)) {
                    Ok(()) => document.commit(edit, None),
                    Err(refusal) => prop_assert!(!refusal.contains("no place") && !refusal.contains("no node"), "{refusal}\n{}\n{}", document.text(), edit.sketch.text),
                }
                prop_assert!(has_no_loose_link(&document.sketch), "{}", document.text());
            }
            let last = document.text().clone();
            prop_assert_eq!(last.contains('\r'), text.contains('\r'));
            meanings.push(document.sketch.data.get("nodes").map(meaning).unwrap_or_default());
            steps.iter().for_each(|_| document.undo());
            prop_assert_eq!(&**document.text(), text);
            steps.iter().for_each(|_| document.redo());
            prop_assert_eq!(document.text(), &last);
        }
        prop_assert!(
            meanings[..SPELLINGS.len()].windows(2).all(|pair| pair[0] == pair[1]),
            "{meanings:#?}"
        );
    }
}
