#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| corbel::fuzzing::pattern(input));
