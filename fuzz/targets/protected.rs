//! GW-BASIC's protected files.
#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| qbide_fuzz::analyze_binary(0xFE, file));
