//! Running as the interpreter that a `#!` line names.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;

/// Puts a `--` after the script in `qbide run [OPTION]... SCRIPT ARG...`, which is how the kernel
/// starts one, so that no argument of the script's is taken for an option of qbide's.
pub fn separate_arguments(mut words: Vec<OsString>) -> Vec<OsString> {
    const FIRST: usize = 2;
    if words.get(FIRST - 1).is_some_and(|command| command == "run") {
        let mut pairs = words[FIRST..].windows(2).take_while(|pair| pair[1] != "--");
        if let Some(at) = pairs.position(|pair| is_script(&pair[0])) {
            words.insert(FIRST + at + 1, "--".into());
        }
    }
    words
}

fn is_script(path: &OsString) -> bool {
    let mut start = [0; 2];
    std::fs::metadata(path).is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0)
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *b"#!"
}
