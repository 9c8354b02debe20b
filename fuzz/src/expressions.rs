//! Any text, as an expression, has a finite value or is refused on its own line.

#![no_main]

use std::sync::LazyLock;

use daybook_builder::{Graph, Registry, Value};

static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::new);

libfuzzer_sys::fuzz_target!(|text: &str| {
    let text = text.replace(|character: char| character == '\'' || character.is_control(), " ");
    let scene =
        format!("version = 1\n[params]\na = '{text}'\nb = 2\n[nodes]\nc = {{ kind = 'cube' }}");
    let path = std::env::temp_dir().join(format!("daybook-expression-{}.toml", std::process::id()));
    std::fs::write(&path, scene).unwrap();
    let graph = Graph::read(&path, &REGISTRY);
    std::fs::remove_file(path).unwrap();
    match graph {
        Ok(graph) => {
            assert!(matches!(graph.params()[0].value, Value::Number(it) if it.is_finite()))
        }
        Err(error) => assert_eq!(error.line(), Some(3), "{error}"),
    }
});
