//! qbide among other Unix tools.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::common::Sandbox;
use crate::outcome;

#[test]
fn the_version_and_the_help_go_to_standard_output() {
    let sandbox = Sandbox::new();
    sandbox.ask("--version").prints(concat!("qbide ", env!("CARGO_PKG_VERSION"), "\n"));
    let help = sandbox.ask("--help");
    assert!(
        help.status.success() && String::from_utf8_lossy(&help.stdout).contains("Usage: qbide")
    );
    assert_eq!(sandbox.ask("--no-such-option").status.code(), Some(2));
}

#[test]
fn the_man_pages_and_the_completions_know_the_commands() {
    let sandbox = Sandbox::new();
    sandbox.ask("extras share").prints("");
    let holds = |name, text| String::from_utf8_lossy(&sandbox.read(name)).contains(text);
    assert!(holds("share/man/man1/qbide.1", "qbide\\-build"));
    assert!(holds("share/man/man1/qbide-run.1", "screenshot"));
    assert!(holds("share/bash-completion/completions/qbide", "--emit"));
    assert!(!holds("share/bash-completion/completions/qbide", "compile-for-chain"));
    assert!(holds("share/fish/vendor_completions.d/qbide.fish", "runtime-lib"));
    assert!(holds("share/zsh/site-functions/_qbide", "basic64"));
    assert!(holds("share/zsh/site-functions/_qbide", "{_qbide_commands; _files}"));
    assert!(holds("share/zsh/site-functions/_qbide", "case $line[1] in\n(*.*) _files"));
}

#[test]
fn a_script_gets_all_of_its_arguments() {
    let text = "#!/usr/bin/env -S qbide run --dialect basic64\nn% = 70000: PRINT n%; COMMAND$\n";
    let sandbox = Sandbox::with(&[("greet", text)]);
    std::fs::set_permissions(sandbox.path("greet"), PermissionsExt::from_mode(0o755)).unwrap();
    let folder = Path::new(env!("CARGO_BIN_EXE_qbide")).parent().unwrap();
    for arguments in ["", "one two", "--help --watch -- x"] {
        let mut script = sandbox.command(sandbox.path("greet"));
        script.env("PATH", folder).args(arguments.split_whitespace());
        outcome(&mut script).prints(&format!(" 70000 {arguments}\n"));
    }
    sandbox.ask("run --dialect basic64 greet -- x").prints(" 70000 x\n");
}
