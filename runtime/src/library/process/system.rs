//! CLEAR, ERROR, TRON, FRE and IOCTL, and the library's part of RUN.

use qbide_abi::error::check_range;
use qbide_abi::{BasicError, Result};

use crate::library::graphics::images;
use crate::library::numbers::random::Generator;
use crate::library::{Runtime, data};
use crate::value::{View, get_free_bytes};

/// The maximum results of FRE. Programs size their buffers by them, and expect what DOS could have.
const DOS_NEAR_MEMORY: usize = 60_000;
const DOS_FAR_MEMORY: usize = 512 << 10;

/// Changes to the program's directory if the dialect starts there, and records the previous one.
pub fn enter_start_directory(runtime: &mut Runtime) {
    if !runtime.dialect().files.starts_in_program_directory {
        return;
    }
    let directory = std::env::current_dir().unwrap_or_default();
    if let Some(path) = &mut runtime.console.settings.screenshot {
        *path = directory.join(&*path);
    }
    // A directory that has been removed leaves the program where it started.
    _ = std::env::set_current_dir(runtime.library.program_directory());
    runtime.library.start_directory = Some(directory);
}

/// ERROR
pub fn raise_error(number: i32) -> Result<()> {
    Err(BasicError::numbered(check_range("an error number", number, 1..=255)?))
}

pub fn clear(runtime: &mut Runtime) -> Result<()> {
    data::rewind_all(runtime);
    if runtime.dialect().random.resets_on_clear {
        runtime.library.generator = Generator::new(runtime.manifest.dialect);
    }
    runtime.restart();
    if runtime.console.machine.images.is_enabled() {
        images::get_machine(runtime).free_all_images()?;
    }
    runtime.console.files.close_all()
}

/// RUN does what CLEAR does, and also reseeds the random number generator. Where the screen is an
/// image, it first restores the initial one, so that the others can be freed.
pub fn reset_for_run(runtime: &mut Runtime) -> Result<()> {
    if runtime.console.machine.images.is_enabled() {
        images::screen::restore_initial_screen(runtime)?;
    }
    runtime.library.generator = Generator::new(runtime.manifest.dialect);
    clear(runtime)
}

/// Prints the line `number` while TRON is on.
#[inline]
pub fn trace_line(runtime: &mut Runtime, number: i64) -> Result<()> {
    if runtime.library.is_tracing {
        runtime.console.print(format!("[{number}]").as_bytes())?;
    }
    Ok(())
}

/// FRE and SETMEM, for strings or with `is_far` for arrays.
pub fn get_free_memory(is_far: bool) -> i64 {
    get_free_bytes().min(if is_far { DOS_FAR_MEMORY } else { DOS_NEAR_MEMORY }) as i64
}

/// IOCTL and IOCTL$, which DOS also rejected unless the device's driver supported them.
pub fn control_device(runtime: &mut Runtime, file: i32) -> Result<View> {
    runtime.console.files.get(file)?;
    Err(BasicError::ILLEGAL_FUNCTION_CALL.because("the device takes no IOCTL"))
}

/// Fails for a statement that needs hardware which is not emulated.
pub fn raise_unavailable(detail: &[u8]) -> Result<()> {
    Err(BasicError::FEATURE_UNAVAILABLE.because(String::from_utf8_lossy(detail)))
}
