//! The strings of PLAY, in up to three voices.
#![no_main]

use qbide_runtime::library::sound::play;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let [selector, tunes @ ..] = input {
        let mut voices = tunes.splitn(3, |&byte| byte == b'\n');
        let first = voices.next().unwrap_or_default();
        let _ = play(
            &mut qbide_fuzz::create_runtime(*selector),
            &[Some(first), voices.next(), voices.next()],
        );
    }
});
