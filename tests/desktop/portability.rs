//! What a built program needs of the C library, the CPU, the kernel and its own file.

use std::fs;
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::common::Sandbox;
use crate::{ChildGuard, build_program, read_text, run_command};

/// Applies `PR_SET_MDWE`, which Linux has from 6.3, to the process and its descendants.
fn deny_write_execute(command: &mut Command) -> &mut Command {
    let flags = libc::c_ulong::from(libc::PR_MDWE_REFUSE_EXEC_GAIN);
    // SAFETY: `prctl` is async-signal-safe, and these arguments are not pointers.
    unsafe {
        command.pre_exec(move || match libc::prctl(libc::PR_SET_MDWE, flags, 0_u64, 0_u64, 0_u64) {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        })
    }
}

#[test]
#[ignore = "needs Linux 6.3"]
fn event_traps_and_chain_work_under_write_xor_execute() {
    let sandbox = Sandbox::new();
    let busy_loop = "ON TIMER(1) GOSUB tick: TIMER ON\n\
                     DO: a$ = STR$(RND): LOOP UNTIL ticks\n";
    let handler = "tick: ticks = 1: RETURN";
    sandbox.write("b.bas", format!("{busy_loop}PRINT \"chained\": END\n{handler}"));
    let source = format!(
        "OPEN \"log.txt\" FOR OUTPUT AS 1: PRINT #1, \"kept\";\n{busy_loop}CHAIN \"b\"\n{handler}"
    );
    assert_eq!(run_command(deny_write_execute(&mut build_program(&sandbox, &source))), "chained\n");
    assert_eq!(read_text(&sandbox, "log.txt"), "kept");
}

#[test]
#[ignore = "needs Linux 6.3"]
fn the_debugger_loads_code_under_write_xor_execute() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.qbide();
    let mut direct =
        ChildGuard::spawn(deny_write_execute(command.arg("repl").stdin(Stdio::piped())));
    direct.get_child().stdin.take().unwrap().write_all(b"a = 6\nPRINT a * 7\n").unwrap();
    let outcome = direct.wait_for_exit();
    assert!(String::from_utf8_lossy(&outcome.stdout).contains(" 42 "), "{}", outcome.stderr);
}

#[test]
#[ignore = "needs qemu-x86_64"]
fn a_cpu_below_x86_64_v2_gets_a_message() {
    let sandbox = Sandbox::new();
    build_program(&sandbox, "PRINT INT(RND * 100)");
    for model in ["qemu64", "core2duo", "Penryn"] {
        let mut command = sandbox.command("qemu-x86_64");
        let outcome = ChildGuard::spawn(command.args(["-cpu", model, "./a"])).wait_for_exit();
        assert_eq!(outcome.status.code(), Some(1), "{model}");
        assert!(outcome.stderr.contains("needs an x86-64-v2 CPU"), "{}", outcome.stderr);
    }
    let output = run_command(sandbox.command("qemu-x86_64").args(["-cpu", "Nehalem", "./a"]));
    assert_eq!(output, " 70 \n");
}

#[test]
#[ignore = "needs binutils"]
fn embedded_programs_survive_strip_and_share_the_runtime() {
    let sandbox = Sandbox::new();
    build_program(&sandbox, "END");
    let get_size = || fs::metadata(sandbox.path("a")).unwrap().len();
    let single_size = get_size();
    sandbox.write("b.bas", "COMMON n\nPRINT n;\nCHAIN \"a\"");
    let mut command = build_program(&sandbox, "COMMON n\nn = n + 1\nIF n < 3 THEN CHAIN \"b\"");
    assert!(get_size() < single_size * 3 / 2);
    for name in ["a.bas", "b.bas"] {
        fs::remove_file(sandbox.path(name)).unwrap();
    }
    assert_eq!(run_command(&mut command), " 1  2 ");
    run_command(sandbox.command("strip").arg("a"));
    assert_eq!(run_command(&mut command), " 1  2 ");
}

#[test]
#[ignore = "needs binutils"]
fn a_program_needs_no_newer_glibc_than_qbide() {
    let sandbox = Sandbox::new();
    build_program(&sandbox, "END");
    let get_minor_version = |executable: &Path| {
        let versions = run_command(sandbox.command("readelf").arg("-V").arg(executable));
        let parse = |rest: &str| rest.split(['.', ' ']).next()?.parse::<u32>().ok();
        versions.split("Name: GLIBC_2.").filter_map(parse).max().unwrap()
    };
    let qbide = Path::new(env!("CARGO_BIN_EXE_qbide"));
    assert!(get_minor_version(&sandbox.path("a")) <= get_minor_version(qbide));
}
