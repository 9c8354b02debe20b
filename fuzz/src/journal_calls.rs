#![no_main]

#[path = "../../tests/suite/stress/dice.rs"]
mod dice;
#[path = "../../tests/suite/stress/journal_calls.rs"]
mod journal_calls;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| journal_calls::run(bytes, &Default::default(), |_| ()));
