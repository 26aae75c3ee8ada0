#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| corbel::fuzzing::expression(input));
