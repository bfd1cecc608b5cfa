//! GW-BASIC's tokenized files.
#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| qbide_fuzz::analyze_binary(0xFF, file));
