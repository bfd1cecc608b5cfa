//! The files of BLOAD, which may name any address.
#![no_main]

use qbide_runtime::library::pc::memory::load_image;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let [selector, file @ ..] = input {
        let _ = load_image(&mut qbide_fuzz::create_runtime(*selector), file, None);
    }
});
