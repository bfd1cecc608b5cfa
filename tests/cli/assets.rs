//! QB64's sound files, embedded files and the runtime image that holds the codecs.

use std::fs;

use crate::common::Sandbox;
use crate::outcome;

/// Writes `level.wav`: one second of a constant half of full scale, mono at 8 kHz.
fn write_level_sound(sandbox: &Sandbox) {
    let sample_format = hound::SampleFormat::Int;
    let spec =
        hound::WavSpec { channels: 1, sample_rate: 8000, bits_per_sample: 16, sample_format };
    let mut writer = hound::WavWriter::create(sandbox.path("level.wav"), spec).unwrap();
    (0..8000).for_each(|_| writer.write_sample(16384i16).unwrap());
    writer.finalize().unwrap();
}

/// Runs `program`, and returns its output and the stereo frames that it played.
fn record_frames(program: &str) -> (String, Vec<[i16; 2]>) {
    let sandbox = Sandbox::with(&[("game.bas", program)]);
    write_level_sound(&sandbox);
    let outcome = sandbox.ask("run game.bas --dialect qb64 --stop-after 60 --record-sound mix.wav");
    assert!(outcome.status.success(), "{}", outcome.stderr);
    let mut reader = hound::WavReader::open(sandbox.path("mix.wav")).unwrap();
    assert_eq!((reader.spec().channels, reader.spec().sample_rate), (2, 44_100));
    let samples: Vec<i16> = reader.samples().map(Result::unwrap).collect();
    (String::from_utf8(outcome.stdout).unwrap(), samples.as_chunks().0.to_vec())
}

fn count_frames(frames: &[[i16; 2]], expected: [i16; 2]) -> usize {
    frames.iter().filter(|&&frame| frame == expected).count()
}

#[test]
fn a_sound_plays_for_its_length_at_its_volume_and_position() {
    let (output, frames) = record_frames(
        "h = _SNDOPEN(\"LEVEL.WAV\"): _SNDVOL h, .25: _SNDBAL h, 1: _SNDPLAY h\n\
         PRINT _SNDLEN(h); _SNDPLAYING(h);: SLEEP 2: PRINT _SNDPLAYING(h); _SNDOPEN(\"game.bas\"): SYSTEM",
    );
    assert_eq!(output, " 1 -1  0  0 \n");
    assert_eq!(count_frames(&frames, [0, 8192]), 44_100);
    assert_eq!(count_frames(&frames, [0, 0]), frames.len() - 44_100);
}

#[test]
fn loops_raw_samples_and_notes_are_mixed() {
    let (_, frames) = record_frames(
        "_SNDLOOP _SNDOPEN(\"level.wav\"): SLEEP 2\n\
         DIM samples(199): FOR i = 0 TO 199: samples(i) = (i MOD 2) / 4: NEXT\n\
         _SNDRAWBATCH samples(), 2: SLEEP 1\n\
         SOUND 100, 18.2, .25, -1: SLEEP 1: SYSTEM",
    );
    assert_eq!(count_frames(&frames, [16384, 24576]), 100);
    // Half of the second that the note lasts, to within half a cycle.
    for level in [8192, 24576] {
        assert!((21_800..22_300).contains(&count_frames(&frames, [level, 16384])));
    }
}

#[test]
fn an_executable_holds_its_embedded_files_and_starts_in_its_directory() {
    let program = "$CONSOLE:ONLY\n$EMBED:'level.wav','level'\n\
                   PRINT _SNDLEN(_SNDOPEN(_EMBEDDED$(\"level\"), \"memory\")); _FILEEXISTS(\"game\");\n\
                   PRINT _CWD$ = _STARTDIR$ + \"bin/\"";
    let sandbox = Sandbox::with(&[("game.bas", program), ("bin/keep", "")]);
    write_level_sound(&sandbox);
    assert!(sandbox.ask("build game.bas -o bin/game").status.success());
    fs::remove_file(sandbox.path("level.wav")).unwrap();
    assert_eq!(sandbox.start("bin/game").stdout, b" 1 -1 -1 \n");
    assert!(sandbox.ask("check game.bas").stderr.contains("File not found"));
}

#[test]
fn only_a_program_that_needs_codecs_holds_them_and_chain_crosses_the_images() {
    let sandbox = Sandbox::with(&[
        ("menu.bas", "$CONSOLE:ONLY\nPRINT _TRIM$(\" menu \"): RUN \"plain\""),
        ("plain.bas", "PRINT \"plain\": RUN \"sound\""),
        ("sound.bas", "$CONSOLE:ONLY\nPRINT _SNDOPEN(\"missing\")"),
        ("silent.bas", "$CONSOLE:ONLY\nPRINT _SNDLEN(0)"),
    ]);
    assert_eq!(outcome(sandbox.qbide().args(["run", "menu.bas"])).stdout, b"menu\nplain\n 0 \n");
    assert!(sandbox.ask("run plain.bas").stderr.contains("only a qb64 program can chain"));
    let [silent_size, sound_size] = ["silent", "sound"].map(|name| {
        assert!(sandbox.ask(&format!("build {name}.bas")).status.success());
        fs::metadata(sandbox.path(name)).unwrap().len()
    });
    assert!(silent_size + 200_000 < sound_size, "{silent_size}, {sound_size}");
}
