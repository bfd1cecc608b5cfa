//! C in both directions: shared libraries, objects and the runtime's library.

use std::path::Path;
use std::process::Command;

use crate::common::terminal::Terminal;
use crate::common::{Outcome, Sandbox};
use crate::outcome;

/// Calls `native/part.rs`, once `HOW` says where that is.
const CALLER: &str = r#"
DECLARE SUB twice HOW (n%)
DECLARE FUNCTION root# HOW (BYVAL x#)
DECLARE FUNCTION Both$ HOW ALIAS "ends" (pattern$)
n% = 21: twice n%: PRINT n%; root(16)
PRINT Both("d")
ON ERROR GOTO report
PRINT root(-1)
report: PRINT ERR
END
"#;
const CALLERS_OUTPUT: &str = " 42  4 \nbcd<C> 6  4  5 \naabcdef\n 5 \n";

impl Sandbox {
    fn compile_part(&self, flags: &[&str]) {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/native/part.rs");
        let mut rustc = Command::new("rustc");
        rustc.args(["--edition=2024", "--crate-type=lib", "--emit=obj", "-O", "-Cpanic=abort"]);
        rustc.args(flags).arg(source).arg("-o").arg(self.path("part.o"));
        assert!(rustc.status().unwrap().success());
    }

    fn cc(&self, arguments: &str) -> Outcome {
        let path = std::env::var_os("PATH").unwrap();
        outcome(self.command("cc").env("PATH", path).args(arguments.split_whitespace()))
    }

    fn answer(&self, command: &mut Command) -> Outcome {
        outcome(command.stdin(self.input("abcdef\n")))
    }
}

#[test]
fn a_library_beside_the_program_is_found_from_any_folder() {
    let sandbox = Sandbox::with(&[("src/a.bas", &CALLER.replace("HOW", "LIB \"./libpart.so\""))]);
    sandbox.ask("check src/a.bas").prints("");
    sandbox.ask("run src/a.bas").fails_with(&["File not found", "libpart.so", "a.bas:5"]);
    sandbox.compile_part(&[]);
    sandbox.cc("-shared part.o -o src/libpart.so").prints("");
    sandbox.answer(sandbox.qbide().args(["run", "src/a.bas"])).prints(CALLERS_OUTPUT);
    sandbox.ask("build src/a.bas").prints("");
    sandbox.answer(&mut sandbox.command(sandbox.path("src/a"))).prints(CALLERS_OUTPUT);
}

#[test]
fn cc_links_an_object_with_c_and_the_runtime() {
    let sandbox = Sandbox::with(&[("a.bas", &CALLER.replace("HOW", "CDECL"))]);
    sandbox.ask("run a.bas").fails_with(&["C function not linked", "error 73", "`twice`"]);
    sandbox.ask("build a.bas --emit obj").prints("");
    sandbox.ask("runtime-lib new/lib").prints("");
    sandbox.cc("a.o new/lib/libqbrt.a -lm").fails_with(&["twice"]);
    sandbox.compile_part(&[]);
    sandbox.cc("a.o part.o new/lib/libqbrt.a -lm").prints("");
    sandbox.answer(&mut sandbox.command(sandbox.path("a.out"))).prints(CALLERS_OUTPUT);
}

#[test]
fn c_with_a_main_of_its_own_can_use_the_runtime() {
    let sandbox = Sandbox::new();
    sandbox.compile_part(&["--cfg=has_main"]);
    sandbox.ask("runtime-lib .").prints("");
    sandbox.cc("part.o libqbrt.a -lm").prints("");
    sandbox
        .answer(&mut sandbox.command(sandbox.path("a.out")))
        .prints("bcd<C> 6  4  5 \naabcdef\n");
}

#[test]
fn an_object_links_only_with_the_runtime_of_its_own_qbide() {
    let sandbox = Sandbox::with(&[("a.bas", "DIM a(3): i = 4: PRINT 1: a(i) = 1")]);
    sandbox.ask("build a.bas --emit obj").prints("");
    sandbox.ask("runtime-lib .").prints("");
    sandbox.cc("a.o libqbrt.a -lm").prints("");
    sandbox.start("a.out").fails_with(&["Subscript out of range: a(4)", "a.bas:1"]);

    let (mut object, name) = (sandbox.read("a.o"), b"libqbrt_of_qbide_");
    let at = object.windows(name.len()).position(|bytes| bytes == name).unwrap();
    object[at + name.len()] = b'X';
    sandbox.write("a.o", object).cc("a.o libqbrt.a -lm").fails_with(&["libqbrt_of_qbide_X"]);
}

#[test]
#[ignore = "needs a C compiler"]
fn the_header_and_the_example_compile() {
    let example = |name| {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/lcd");
        std::fs::read(folder.join(name)).unwrap()
    };
    let sandbox = Sandbox::new();
    for name in ["lcd.c", "lcd.bi", "lcd.bas"] {
        sandbox.write(name, example(name));
    }
    sandbox.ask("runtime-lib .").prints("");
    sandbox
        .cc("-Wall -Wextra -pedantic -include qbrt.h -shared -fPIC -o liblcd.so lcd.c")
        .prints("");
    let shown = String::from_utf8(sandbox.ask("run lcd.bas").stdout).unwrap();
    assert!(shown.contains("|Hello           |\n| 42             |\n"), "{shown}");
}

#[test]
fn keeping_the_screen_up_does_not_cut_a_wait_in_c_short() {
    let text = "DECLARE FUNCTION usleep& LIB \"libc.so.6\" (BYVAL time&)\n\
                LOCATE 2, 2: PRINT \"waiting\"\n\
                FOR i = 1 TO 4: failed = failed - usleep(40000): NEXT\n\
                PRINT \"interrupted\"; failed; \"times\"";
    let sandbox = Sandbox::with(&[("a.bas", text)]);
    Terminal::start(sandbox.qbide().args(["run", "a.bas"]), 80, 25).wait_for("interrupted 0 times");
}

#[test]
fn files_are_written_though_c_ends_the_program() {
    let text = "DECLARE SUB Quit LIB \"libc.so.6\" ALIAS \"exit\" (BYVAL status&)\n\
                OPEN \"data\" FOR OUTPUT AS #1: PRINT #1, \"kept\";: Quit 7";
    let sandbox = Sandbox::with(&[("a.bas", text)]);
    assert_eq!(sandbox.ask("run a.bas").status.code(), Some(7));
    assert_eq!(sandbox.read("data"), b"kept");
}

#[test]
fn a_crash_in_c_names_the_function_and_gives_the_terminal_back() {
    for (declaration, call) in
        [("strlen LIB \"libc.so.6\" (BYVAL n&)", "strlen 0"), ("abort LIB \"libc.so.6\"", "abort")]
    {
        let text = format!("DECLARE SUB {declaration}\nLOCATE 2, 2: PRINT \"before\": {call}");
        let sandbox = Sandbox::with(&[("a.bas", &text)]);
        let mut terminal = Terminal::start(sandbox.qbide().args(["run", "a.bas"]), 80, 25);
        assert_eq!(terminal.wait_for("` crashed").finish().code(), None);
        assert!(!terminal.screen().alternate_screen() && terminal.text().contains("before"));
    }
}

#[test]
fn what_cannot_cross_is_refused() {
    let cases = [
        ("(a$())", "", "an array of strings"),
        ("(BYVAL a AS T)", "", "leave BYVAL out"),
        ("(a AS ANY)", "F 6 * 7", "BYVAL and AS ANY"),
        ("(BYVAL a AS ANY)", "F r", "Type mismatch"),
        ("(a AS T)", "F (r)", "Variable required"),
        ("(a%)", "F x#", "Parameter type mismatch"),
        ("", "F 1", "Argument-count mismatch"),
        ("ALIAS \"\"", "", "is empty"),
        ("", "SUB F\nEND SUB", "Duplicate definition"),
    ];
    for (rest, code, message) in cases {
        let text = format!(
            "TYPE T\nn AS LONG\nEND TYPE\nDECLARE SUB F LIB \"x\" {rest}\nDIM r AS T\n{code}"
        );
        Sandbox::with(&[("a.bas", &text)]).ask("check a.bas").fails_with(&[message]);
    }
}
