//! What a run with no display records: its last screen and its sound.

use std::fs::File;
use std::io::BufReader;

use crate::common::Sandbox;

/// Each stretch of sound as its start and its length in milliseconds, then its pitch in hertz.
fn tones(program: &str, more_arguments: &str) -> Vec<[f64; 3]> {
    let sandbox = Sandbox::with(&[("tune.bas", program)]);
    let outcome = sandbox.ask(&format!("run tune.bas --record-sound tune.wav {more_arguments}"));
    assert!(outcome.status.success(), "{}", outcome.stderr);
    let mut wav = hound::WavReader::open(sandbox.path("tune.wav")).unwrap();
    let rate = f64::from(wav.spec().sample_rate);
    let samples = wav.samples::<i16>().map(Result::unwrap).enumerate();
    let heard: Vec<_> = samples.filter(|&(_, sample)| sample != 0).collect();
    let measure = |tone: &[(usize, i16)]| {
        let seconds = (tone[tone.len() - 1].0 - tone[0].0) as f64 / rate;
        let half_waves = tone.chunk_by(|a, b| (a.1 > 0) == (b.1 > 0)).count();
        [
            (tone[0].0 - heard[0].0) as f64 / rate * 1000.0,
            seconds * 1000.0,
            half_waves as f64 / 2.0 / seconds,
        ]
    };
    heard.chunk_by(|a, b| b.0 - a.0 < 10).map(measure).collect()
}

#[track_caller]
fn assert_near(found: &[[f64; 3]], expected: &[[f64; 3]]) {
    let near =
        found.as_flattened().iter().zip(expected.as_flattened()).all(|(a, b)| (a - b).abs() < 4.0);
    assert!(near && found.len() == expected.len(), "{found:?}");
}

#[test]
fn sound_and_beep_have_their_pitch_and_length() {
    assert_near(&tones("SOUND 523, 9.1", "--stop-after 600"), &[[0.0, 500.0, 523.0]]);
    assert_near(&tones("BEEP", "--stop-after 600"), &[[0.0, 250.0, 800.0]]);
}

#[test]
fn play_keeps_tempo_octave_dots_rests_and_styles() {
    let found = tones(r#"PLAY "MB T120 O2 A4 P4 MS > A2. ML N37""#, "--stop-after 600");
    assert_near(&found, &[[0.0, 437.5, 440.0], [1000.0, 1125.0, 880.0], [2500.0, 500.0, 523.3]]);
}

#[test]
fn a_recording_ends_where_the_run_is_stopped() {
    let found = tones("SOUND 440, 65535", "--stop-after 20");
    assert!(found.len() == 1 && found[0][1] <= 20_000.0, "{found:?}");
}

#[test]
fn a_screenshot_has_the_pixels_of_the_mode_in_its_palette() {
    let program = "SCREEN 13: PALETTE 200, 63 + 256 * 21: PSET (319, 199), 200";
    let sandbox = Sandbox::with(&[("dot.bas", program)]);
    assert!(sandbox.ask("run dot.bas --screenshot dot.png").status.success());
    let mut decoder =
        png::Decoder::new(BufReader::new(File::open(sandbox.path("dot.png")).unwrap()));
    decoder.set_transformations(png::Transformations::EXPAND);
    let (mut reader, mut pixels) = (decoder.read_info().unwrap(), vec![0; 320 * 200 * 3]);
    reader.next_frame(&mut pixels).unwrap();
    assert_eq!(reader.info().size(), (320, 200));
    assert_eq!(pixels[pixels.len() - 6..], [0, 0, 0, 255, 85, 0]);
}
