use crate::common::Sandbox;
use crate::outcome;

const PROJECT: &str = r#"
[project]
main = "src/main.bas"
modules = ["src/greet.bas"]
include = ["inc"]
[build]
output = "greeter"
[run]
args = ["1", "2"]
"#;

fn project() -> Sandbox {
    Sandbox::with(&[
        ("basic.toml", PROJECT),
        ("src/main.bas", "'$INCLUDE: 'greet.bi'\nGreet COMMAND$"),
        ("src/greet.bas", "SUB Greet (who$)\nPRINT \"to \"; who$\nEND SUB"),
        ("src/other.bas", "PRINT LEN(COMMAND$)"),
        ("inc/greet.bi", "DECLARE SUB Greet (who$)"),
    ])
}

#[test]
fn a_new_project_runs_and_builds() {
    let sandbox = Sandbox::new();
    assert!(sandbox.ask("new stars --dialect basic64").status.success());
    let inside = |command| outcome(sandbox.qbide().current_dir(sandbox.path("stars")).arg(command));
    inside("check").prints("");
    inside("run").prints("Hello, world!\n");
    sandbox.ask("run stars").prints("Hello, world!\n");
    inside("build").prints("");
    sandbox.start("stars/stars").prints("Hello, world!\n");
    sandbox.write("stars/stars.bas", "PRINT LEN(n%)");
    inside("run").prints(" 4 \n");
}

#[test]
fn a_new_project_in_an_interpreters_dialect_has_line_numbers() {
    let sandbox = Sandbox::new();
    assert!(sandbox.ask("new old --dialect gw").status.success());
    assert!(sandbox.read("old/old.bas").starts_with(b"10 "));
    sandbox.ask("run old").prints("Hello, world!\n");
}

#[test]
fn new_replaces_nothing() {
    let sandbox = Sandbox::with(&[("stars/stars.bas", "mine")]);
    sandbox.ask("new stars").fails_with(&["it has a stars.bas already"]);
    assert_eq!(sandbox.read("stars/stars.bas"), b"mine");
}

#[test]
fn the_project_is_found_from_a_folder_below() {
    let sandbox = project();
    outcome(sandbox.qbide().current_dir(sandbox.path("inc")).arg("run")).prints("to 1 2\n");
    outcome(sandbox.qbide().current_dir(sandbox.path("inc")).arg("build")).prints("");
    sandbox.start("greeter").prints("to \n");
}

#[test]
fn the_command_line_overrides_the_arguments() {
    project().ask("run -- 3").prints("to 3\n");
}

#[test]
fn another_program_in_the_folder_has_its_own_arguments_and_output() {
    let sandbox = project();
    sandbox.ask("run src/other.bas").prints(" 0 \n");
    sandbox.ask("build src/other.bas").prints("");
    sandbox.start("src/other").prints(" 0 \n");
}

#[test]
fn the_first_of_option_line_project_and_user_chooses_the_dialect() {
    let (narrow, wide) = (" 2 \n", " 4 \n");
    let sandbox = Sandbox::with(&[("a.bas", "PRINT LEN(n%)")]);
    sandbox.ask("run a.bas").prints(narrow);
    sandbox.write("../config/qbide/settings.toml", "project.dialect = 'basic64'");
    sandbox.ask("run a.bas").prints(wide);
    sandbox.write("basic.toml", "project.dialect = 'qb45'").ask("run a.bas").prints(narrow);
    sandbox.write("a.bas", "'$DIALECT: basic64\nPRINT LEN(n%)").ask("run a.bas").prints(wide);
    sandbox.ask("--dialect QB45 run a.bas").prints(narrow);
    sandbox.write("basic.toml", "project.dialect = 'QBasic'");
    sandbox.ask("--dialect QBasic run a.bas").prints(narrow);
}

#[test]
fn a_mistake_in_the_settings_stops_every_command_at_its_line() {
    let sandbox = Sandbox::with(&[("basic.toml", "[run]\nsped = 'xt'"), ("a.bas", "CLS")]);
    for command in ["run", "build", "check", "fmt"] {
        let outcome = sandbox.ask(&format!("{command} a.bas"));
        outcome.fails_with(&["basic.toml:2:1", "did you mean `speed`?"]);
    }
}

#[test]
fn a_path_may_start_at_the_home_folder() {
    let sandbox = Sandbox::with(&[("a.bas", "'$INCLUDE: 'b.bi'"), ("../lib/b.bi", "PRINT 1")]);
    sandbox.write("../config/qbide/settings.toml", "project.include = ['~/lib']");
    sandbox.ask("run a.bas").prints(" 1 \n");
}

#[test]
fn settings_that_are_not_utf8_are_refused_at_the_place() {
    let sandbox = Sandbox::with(&[("a.bas", "CLS")]);
    sandbox.write("basic.toml", b"[run]\n# Gr\xF6\xDFe\n");
    sandbox.ask("run a.bas").fails_with(&["basic.toml:2:5: this is not UTF-8"]);
}
