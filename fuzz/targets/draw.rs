//! The strings of DRAW.
#![no_main]

use qbide_runtime::library::graphics::draw;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let [selector, commands @ ..] = input {
        let _ = draw(&mut qbide_fuzz::create_runtime(*selector), commands);
    }
});
