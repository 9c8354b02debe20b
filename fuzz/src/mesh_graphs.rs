#![no_main]

#[path = "../../tests/suite/stress/dice.rs"]
mod dice;
#[path = "../../tests/suite/stress/mesh_graphs.rs"]
mod mesh_graphs;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = mesh_graphs::run(bytes);
});
