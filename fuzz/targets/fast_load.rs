//! QuickBASIC's fast-load files.
#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| qbide_fuzz::analyze_binary(0xFC, file));
