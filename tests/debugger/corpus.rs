//! The test programs print the same as AOT code under the debugger, and as JIT-compiled fragments.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use qbide::debugger::{BreakpointSet, Command, Event, ResumeMode, Start};
use qbide_compiler_core::dialect;

use crate::session::Session;

fn list_directory(directory: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(directory).into_iter().flatten().map(|entry| entry.unwrap().path())
}

fn run_program(path: &Path, source: &str, is_stepped: bool) -> String {
    let subject = path.parent().and_then(Path::file_name).unwrap().to_str().unwrap();
    let start = if is_stepped { Start::Paused } else { Start::Run };
    let mut session = Session::start_in(dialect::Dialect::from_name(subject), source, |_| {
        start(BreakpointSet::default())
    });
    let input = fs::read(path.with_extension("in")).unwrap_or_default();
    session.input.take().unwrap().write_all(&input).unwrap();
    if is_stepped && matches!(session.receive_event(), Event::Paused(_)) {
        session.send(Command::Resume(ResumeMode::Run));
        session.receive_event();
    } else if !is_stepped {
        session.receive_event();
    }
    session.send(Command::Quit);
    session.debuggee.process().wait();
    session.read_output()
}

/// Those that need nothing but their source and their input.
#[test]
fn every_plain_program() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs");
    let is_plain = |path: &PathBuf| {
        path.extension().is_some_and(|it| it == "bas")
            && !["", "args", "err"].iter().any(|it| path.with_extension(it).exists())
    };
    let programs =
        list_directory(&root).flat_map(|subject| list_directory(&subject)).filter(is_plain);
    let programs = programs.filter_map(|path| Some((fs::read_to_string(&path).ok()?, path)));
    let programs = Vec::from_iter(programs);
    assert!(!programs.is_empty(), "no program was found in {}", root.display());
    let differing = programs.into_iter().filter(|(source, path)| {
        let expected = fs::read(path.with_extension("out")).unwrap();
        [false, true]
            .iter()
            .any(|&it| run_program(path, source, it) != String::from_utf8_lossy(&expected))
    });
    assert_eq!(Vec::from_iter(differing.map(|(_, path)| path)), [""; 0].map(PathBuf::from));
}
