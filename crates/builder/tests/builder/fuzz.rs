//! Seeded random scenes. Whatever a file holds, it draws or gives an error with a place.

use std::fs;
use std::ops::Range;
use std::path::Path;

use daybook::mesh::FaceCollection;
use daybook_builder::{Graph, Kind, Loader, ParamType, Registry, SceneParam, Type, Value};

use crate::support::{Folder, in_package, scene_text};

/// More make a longer search: `DAYBOOK_FUZZ_CASES=100000 cargo test -p daybook-builder fuzz`.
fn seeds() -> Range<u64> {
    0..std::env::var("DAYBOOK_FUZZ_CASES").map_or(300, |cases| cases.parse().unwrap())
}

/// Knuth's linear congruential generator, of which the high bits are good enough.
struct Random(u64);

impl Random {
    fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % end
    }

    fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    /// Mostly one of the `usual` words.
    fn word(&mut self, usual: &str, odd: &str) -> String {
        let words: Vec<_> = if self.below(12) == 0 { odd } else { usual }.split(' ').collect();
        (*self.pick(&words)).to_owned()
    }
}

fn fixture_folder() -> Folder {
    let folder = Folder::new();
    for name in ["dot.svg", "dots.png", "fade.wgsl", "parts.toml", "wedge.obj"] {
        folder.write(name, fs::read(in_package("tests/version_1").join(name)).unwrap());
    }
    folder
}

/// Whether the scene got as far as a frame.
fn survives(loader: &mut Loader, path: &Path) -> bool {
    let outcome = loader.load(path).and_then(|scene| {
        // A large scene is slow, not wrong.
        if scene.mesh().face_count() < 20_000 {
            scene.check()?;
            drop(scene.mesh().bake());
        }
        Ok(())
    });
    outcome.inspect_err(|error| assert!(error.line().is_some(), "{error}")).is_ok()
}

/// Says which scene it was, if a test panics.
struct Witness<'a>(&'a [u8]);

impl Drop for Witness<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", String::from_utf8_lossy(self.0));
        }
    }
}

#[test]
fn damaged_text() {
    let original = fs::read(in_package("tests/version_1/scene.toml")).unwrap();
    let scraps = ["\"", "[", "]", "{", "}", ",", "=", "\n", "-", ".", "e9", "0", "\\", "é", "\0"];
    let (folder, mut loader) = (fixture_folder(), Loader::default());
    let survivors = seeds().filter(|&seed| {
        let (mut random, mut text) = (Random(seed), original.clone());
        for _ in 0..=random.below(2) {
            let [at, from] = [(); 2].map(|()| random.below(text.len()));
            let insert = match random.below(4) {
                0 => Vec::new(),
                1 => vec![random.below(256) as u8],
                2 => text[from..].iter().copied().take(random.below(20)).collect(),
                _ => random.pick(&scraps).as_bytes().to_vec(),
            };
            text.splice(at..text.len().min(at + random.below(3)), insert);
        }
        let _witness = Witness(&text);
        survives(&mut loader, &folder.write("a.toml", &text))
    });
    assert!((1..seeds().count() / 2).contains(&survivors.count()));
}

fn expression(random: &mut Random, atoms: &str, depth: usize) -> String {
    let [a, b] = [(); 2].map(|()| match depth {
        0 => random.word(atoms, "0 1e308 . nobody"),
        _ => expression(random, atoms, depth - 1),
    });
    match random.below(5) {
        0 => format!("{}({a})", random.word("abs sin -", "sqrt log asin tan exp !")),
        1 => format!("{}({a}, {b})", random.word("min max hypot", "if pow mod atan2")),
        2 => format!("({a}) {} {b}", random.word("+ - * <", "/ % ^ && == , )")),
        _ => a,
    }
}

#[test]
fn random_expressions() {
    let (folder, registry) = (Folder::new(), Registry::new());
    let sound = seeds().filter(|&seed| {
        let random = &mut Random(seed);
        let [a, b] = ["1 2.5 b", "3 pi"].map(|atoms| expression(random, atoms, 3));
        let text = format!(
            "version = 1\n[params]\na = '{a}'\nb = '{b}'\n[nodes]\nc = {{ kind = 'cube' }}"
        );
        let _witness = Witness(text.as_bytes());
        let graph = Graph::read(folder.write("a.toml", &text), &registry);
        let is_finite =
            |param: &SceneParam| matches!(param.value, Value::Number(number) if number.is_finite());
        graph
            .inspect(|graph| assert!(graph.params().iter().all(is_finite)))
            .inspect_err(|error| assert!(matches!(error.line(), Some(3 | 4)), "{error}"))
            .is_ok()
    });
    assert!((seeds().count() / 4..seeds().count()).contains(&sound.count()));
}

/// Writes nodes of any kind that have the right types, and so get past the checks.
struct Author<'a> {
    random: Random,
    kinds: &'a [Kind],
    nodes: Vec<(Type, String)>,
}

impl Author<'_> {
    fn node(&mut self, wanted: Type, depth: usize) -> String {
        let earlier = self.nodes.iter().rposition(|node| node.0 == wanted);
        if let Some(index) = earlier.filter(|_| self.random.below(4) == 0) {
            return format!("'n{index}'");
        }
        let links = |kind: &Kind| {
            kind.params().iter().any(|it| it.is_required() && it.param_type().linked().is_some())
        };
        let fits = |kind: &&Kind| {
            kind.output() == Some(wanted) && (depth > 0 || !links(kind) || wanted == Type::Layer)
        };
        let kinds: Vec<_> = self.kinds.iter().filter(fits).collect();
        let kind = *self.random.pick(&kinds);
        let mut text = format!("kind = '{}'", kind.name());
        for param in kind.params() {
            let value = match (param.name(), kind.name()) {
                ("file", "model") => "'wedge.obj'".to_owned(),
                ("file", "image") => "'dots.png'".to_owned(),
                ("file", "svg" | "svg_outline") => "'dot.svg'".to_owned(),
                ("file", "environment") | ("font", _) => continue,
                ("cell", _) => self.random.word("0.5 1", "0 -1 1e-20 3e38"),
                ("file", _) => "'fade.wgsl'".to_owned(),
                // The default size of a texture is slow without optimisation.
                (name, _) if param.is_required() || name == "size" || self.random.below(3) == 0 => {
                    self.value(param.param_type(), depth.saturating_sub(1))
                }
                _ => continue,
            };
            text += &format!(", {} = {value}", param.name());
        }
        self.nodes.push((wanted, text));
        format!("'n{}'", self.nodes.len() - 1)
    }

    fn value(&mut self, wanted: &ParamType, depth: usize) -> String {
        let random = &mut self.random;
        let (item, len) = match wanted {
            ParamType::Array(item, len) => (item, *len),
            ParamType::List(item) => (item, random.below(5)),
            ParamType::OrLink(written, _) if random.below(2) == 0 => {
                return self.value(written, depth);
            }
            ParamType::Link(linked) | ParamType::OrLink(_, linked) => {
                return self.node(*linked, depth);
            }
            ParamType::Formula => return format!("'{}'", expression(random, "x y z 1", 3)),
            ParamType::Number if random.below(8) == 0 => {
                return format!("'{}'", expression(random, "1 2 0.5 pi", 2));
            }
            ParamType::Choice(words) => return format!("'{}'", random.pick(words)),
            ParamType::Bool => return random.word("true false", "true"),
            ParamType::Count => return random.word("3 4 5", "0 1 2 4294967295"),
            ParamType::Seconds => return random.word("1 0.5", "0 1e-12 1e9"),
            ParamType::Color => return random.word("'#fff' '#36c'", "'#0000' '#f008'"),
            ParamType::Text => return random.word("'gain'", "'' \"\\u0000\\n\\u202e\""),
            _ => return random.word("0.1 0.4 1 2 3", "0 -0.0 -1 1e-44 1e-20 1e20 3e38 -3e38"),
        };
        format!("[{}]", (0..len).map(|_| self.value(item, depth)).collect::<Vec<_>>().join(", "))
    }
}

#[test]
fn random_graphs() {
    let (folder, registry, mut loader) = (fixture_folder(), Registry::new(), Loader::default());
    let survivors = seeds().filter(|&seed| {
        let mut author =
            Author { random: Random(seed), kinds: registry.kinds(), nodes: Vec::new() };
        author.node([Type::Mesh, Type::Frame, Type::Window][seed as usize % 3], 4);
        let lines =
            author.nodes.iter().enumerate().map(|(n, node)| format!("n{n} = {{ {} }}\n", node.1));
        let text = scene_text(&lines.collect::<String>());
        let _witness = Witness(text.as_bytes());
        survives(&mut loader, &folder.write("a.toml", &text))
    });
    assert!((seeds().count() / 3..seeds().count()).contains(&survivors.count()));
}
