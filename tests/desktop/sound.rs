//! Finding the sound server, finding it again, and what it plays while a program is paused.

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::net::UnixListener;
use std::process::Stdio;
use std::time::{Duration, Instant};

use rustix::process::Signal;

use crate::common::Sandbox;
use crate::common::terminal::Terminal;
use crate::{ChildGuard, build_program, run_command, wait_until};

const ENDLESS_TONE: &str = "DO: SOUND 440, 5: LOOP";

/// Starts a server that listens on `pulse/native`, and plays into the FIFO `samples`.
fn start_sound_server(sandbox: &Sandbox) -> ChildGuard {
    let [socket, fifo] = ["pulse/native", "samples"].map(|name| sandbox.path(name));
    fs::create_dir_all(sandbox.path("pulse")).unwrap();
    _ = fs::remove_file(&socket);
    _ = fs::remove_file(&fifo);
    let mut command = sandbox.command("pulseaudio");
    command.args(["-n", "--use-pid-file=no", "--exit-idle-time=-1", "--disable-shm"]);
    command.arg(format!("--load=module-pipe-sink file={}", fifo.display()));
    command.arg(format!("--load=module-native-protocol-unix socket={}", socket.display()));
    command.env("PULSE_RUNTIME_PATH", sandbox.path("server"));
    let server = ChildGuard::spawn_silently(&mut command);
    wait_until("the server's socket", || socket.exists());
    server
}

/// Each call of the result reads the server's next samples, and says whether any is audible.
fn create_sound_probe(sandbox: &Sandbox) -> impl FnMut() -> bool {
    let (mut fifo, mut samples) = (File::open(sandbox.path("samples")).unwrap(), vec![0; 1 << 16]);
    move || {
        let count = fifo.read(&mut samples).unwrap();
        samples[..count].iter().any(|&byte| byte != 0)
    }
}

#[track_caller]
fn wait_for_sound(sandbox: &Sandbox) {
    wait_until("sound", create_sound_probe(sandbox));
}

#[track_caller]
fn wait_for_silence(sandbox: &Sandbox) {
    let (mut is_audible, mut last_sound_time) = (create_sound_probe(sandbox), Instant::now());
    wait_until("a second of silence", || {
        if is_audible() {
            last_sound_time = Instant::now();
        }
        last_sound_time.elapsed() > Duration::from_secs(1)
    });
}

#[test]
#[ignore = "needs pulseaudio"]
fn music_is_muted_in_the_ide_during_a_pause_and_after_end() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.bas",
        "DIM block AS _MEM: music& = _SNDNEW(4800): block = _MEMSOUND(music&, 0)\n\
         _MEMFILL block, block.OFFSET, block.SIZE, .25 AS SINGLE: _SNDLOOP music&\n\
         DO: _LIMIT 60: LOOP UNTIL INKEY$ = \"q\"",
    );
    let _server = start_sound_server(&sandbox);
    let mut command = sandbox.qbide();
    command.arg("a.bas").env("PULSE_SERVER", sandbox.path("pulse/native"));
    let mut ide = Terminal::start(&command, 120, 40);
    ide.wait_for("_SNDLOOP");
    for (key, expected_status) in [("\x03", "Paused"), ("q", "exit status")] {
        ide.send("\x1B[15~").wait_for("Ctrl+C=Pause");
        wait_for_sound(&sandbox);
        ide.send(key).wait_for(expected_status);
        wait_for_silence(&sandbox);
    }
    ide.signal(Signal::TERM).finish();
}

#[test]
#[ignore = "needs pulseaudio"]
fn the_server_is_found_as_libpulse_finds_it() {
    for (variable, value) in [
        ("PULSE_SERVER", "@/pulse/native"),
        ("PULSE_SERVER", "unix:@/missing {other-machine}unix:@/other unix:@/pulse/native"),
        ("PULSE_RUNTIME_PATH", "@/pulse"),
        ("XDG_RUNTIME_DIR", "@"),
        ("PULSE_CLIENTCONFIG", "@/client.conf"),
    ] {
        let sandbox = Sandbox::new();
        let expand = |text: &str| text.replace('@', sandbox.path("").to_str().unwrap());
        sandbox
            .write("empty.conf", "")
            .write("client.conf", expand("default-server = @/pulse/native"));
        let _server = start_sound_server(&sandbox);
        let mut command = build_program(&sandbox, ENDLESS_TONE);
        command.env_remove("PULSE_SERVER").env("PULSE_CLIENTCONFIG", sandbox.path("empty.conf"));
        let _program = ChildGuard::spawn(command.env(variable, expand(value)));
        wait_for_sound(&sandbox);
    }
}

#[test]
#[ignore = "needs pulseaudio"]
fn sound_resumes_when_the_server_restarts() {
    let sandbox = Sandbox::new();
    // One long note, so that nothing but the lost connection prompts a new one.
    let mut command = build_program(&sandbox, "SOUND 440, 30000");
    let address = format!("unix:{}", sandbox.path("pulse/native").display());
    let server = start_sound_server(&sandbox);
    let _program = ChildGuard::spawn(command.env("PULSE_SERVER", address));
    wait_for_sound(&sandbox);
    drop(server);
    let _server = start_sound_server(&sandbox);
    wait_for_sound(&sandbox);
}

#[test]
fn a_server_that_never_replies_blocks_nothing_and_the_next_one_is_tried() {
    let sandbox = Sandbox::new();
    let paths = ["first", "second"].map(|name| sandbox.path(name));
    let [_first, second] = paths.each_ref().map(|path| UnixListener::bind(path).unwrap());
    let servers = format!("unix:{} unix:{}", paths[0].display(), paths[1].display());
    let mut command = build_program(&sandbox, "BEEP: PRINT \"done\"");
    assert_eq!(run_command(command.env("PULSE_SERVER", &servers)), "done\n");

    let mut command = build_program(&sandbox, ENDLESS_TONE);
    let _program = ChildGuard::spawn(command.env("PULSE_SERVER", servers).stdout(Stdio::null()));
    second.set_nonblocking(true).unwrap();
    wait_until("a connection to the second server", || second.accept().is_ok());
}
