#![no_main]

#[path = "../../tests/suite/stress/booleans.rs"]
mod booleans;
#[expect(dead_code, reason = "the other targets use the rest")]
#[path = "../../tests/suite/stress/dice.rs"]
mod dice;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = booleans::run(bytes);
});
