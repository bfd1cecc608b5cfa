//! Resolves a C function: in a shared library, or among the objects that `cc` linked in.

use std::ffi::{CString, OsStr};
use std::os::unix::ffi::{OsStrExt, OsStringExt};

use qbide_abi::{BasicError, Result};

use crate::exec::instance::with_runtime;
use crate::sys::dynamic_library::DynamicLibrary;
use crate::sys::executable::find_linked_function;

pub fn find_in_executable(name: &[u8]) -> Result<usize> {
    find_linked_function(name).ok_or_else(|| {
        let name = String::from_utf8_lossy(name);
        BasicError::FEATURE_UNAVAILABLE
            .because(format_args!("the program is not linked with the C function `{name}`"))
    })
}

/// `libraries` has one file name on each line, which are tried in order. The error is the first's.
pub fn find_in_libraries(libraries: &[u8], name: &[u8]) -> Result<usize> {
    let results =
        libraries.split(|&byte| byte == b'\n').map(|library| find_in_library(library, name));
    let mut first_error = None;
    for result in results {
        match result {
            Ok(address) => return Ok(address),
            Err(error) => _ = first_error.get_or_insert(error),
        }
    }
    Err(first_error.expect("`split` yields at least one name"))
}

/// A `library` in the program's directory takes precedence over the system's search path.
fn find_in_library(library: &[u8], name: &[u8]) -> Result<usize> {
    let local = with_runtime(|runtime| {
        runtime.library.program_directory().join(OsStr::from_bytes(library))
    });
    let path = if local.is_file() { local.into_os_string().into_vec() } else { library.to_vec() };
    let (Ok(path), Ok(symbol)) = (CString::new(path), CString::new(name)) else {
        return Err(BasicError::BAD_FILE_NAME);
    };
    // SAFETY: the program asks for this library. The runtime is unborrowed, so its constructors
    // may call `BASIC_*` functions.
    let handle = unsafe { DynamicLibrary::open(&path) }
        .map_err(|message| BasicError::FILE_NOT_FOUND.because(message))?;
    handle.find_symbol(&symbol).ok_or_else(|| {
        let [library, name] = [library, name].map(String::from_utf8_lossy);
        BasicError::SUBPROGRAM_NOT_DEFINED
            .because(format_args!("{library} has no function `{name}`"))
    })
}
