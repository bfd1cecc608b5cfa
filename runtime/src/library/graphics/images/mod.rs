//! QB64's statements of images, colours and fonts, and its versions of the drawing statements.
//!
//! The first of them to run makes the screen an image. Only `files` and `font_files` use the
//! decoders, so an executable that calls neither does not contain them.

pub mod colors;
pub mod composition;
mod direct_access;
pub mod files;
pub mod font_files;
pub mod handles;
pub mod screen;
pub mod shapes;
pub mod text;
pub mod turtle;
pub mod view;

use qbide_abi::{BasicError, Result};
use qbide_machine::Machine;
use qbide_machine::graphics::kernels::install_kernels;
use qbide_machine::images::{ImageId, MemoryHooks};

use crate::library::Runtime;
use crate::sys::pixel_kernels;
use crate::value::heap;

/// The machine, with its images enabled.
#[inline(always)]
pub fn get_machine(runtime: &mut Runtime) -> &mut Machine {
    #[cold]
    fn enable_images(machine: &mut Machine) {
        install_kernels(pixel_kernels::select_kernels);
        let hooks = MemoryHooks {
            reserve: heap::reserve,
            release: heap::release,
            revoke: direct_access::revoke_pixels,
        };
        machine.enable_images(hooks);
    }

    let machine = &mut runtime.console.machine;
    if !machine.images.is_enabled() {
        enable_images(machine);
    }
    direct_access::apply_plotted_point(machine);
    machine
}

/// The image of `handle`, which may be a hardware image, or else the destination.
#[inline]
fn select_any_image(runtime: &mut Runtime, handle: Option<i32>) -> Result<(&mut Machine, ImageId)> {
    let machine = get_machine(runtime);
    let id = handle.map_or(Ok(machine.images.destination), |it| machine.resolve_handle(it))?;
    Ok((machine, id))
}

/// The software image of `handle`, or else the destination.
#[inline]
fn select_image(runtime: &mut Runtime, handle: Option<i32>) -> Result<(&mut Machine, ImageId)> {
    let (machine, id) = select_any_image(runtime, handle)?;
    if machine.images[id].is_hardware() {
        let reason = format_args!("{} is a hardware image", id.to_handle());
        return Err(BasicError::INVALID_HANDLE.because(reason));
    }
    Ok((machine, id))
}

/// As [`select_image`], but the default is the source.
fn select_source(runtime: &mut Runtime, handle: Option<i32>) -> Result<(&mut Machine, ImageId)> {
    let default = get_machine(runtime).images.source.to_handle();
    select_image(runtime, handle.or(Some(default)))
}

/// Whether a requirements string has `word`, which is in upper case.
fn has_requirement(requirements: Option<&[u8]>, word: &str) -> bool {
    let mut windows = requirements.unwrap_or_default().windows(word.len());
    windows.any(|window| window.eq_ignore_ascii_case(word.as_bytes()))
}

fn reject<T>(reason: impl std::fmt::Display) -> Result<T> {
    Err(BasicError::ILLEGAL_FUNCTION_CALL.because(reason))
}
