//! Calls of C functions, and the state behind the `BASIC_*` functions by which C calls back.
//!
//! Generated code passes the arguments itself, by the C ABI. Around the call it calls
//! [`begin_call`] and [`end_call`], which resolve the function and keep BASIC's output and C's in
//! order. After the first call, resolving is one probe of a direct-mapped cache. The runtime is
//! never borrowed while C code runs, and that includes a library's constructors.

mod exit_hooks;
mod symbols;

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_char};
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use qbide_abi::{BasicError, Result};
use rustc_hash::{FxBuildHasher, FxHashMap};

pub(super) use self::exit_hooks::report_crash;
use super::instance::{with_runtime, with_runtime_unchecked};
use super::program;
use super::state::exec_state;
use crate::library::Runtime;
use crate::sys::{c_library, memory, tick_timer, trampolines};
use crate::value::{RawBytes, View, scratch};

const CACHE_SIZE: usize = 64;

pub(super) struct NativeState {
    is_initialized: Cell<bool>,
    /// The resolved functions, by key.
    functions: RefCell<FxHashMap<i64, CFunction>>,
    /// Keys and addresses, indexed by the low bits of the key.
    cache: [Cell<(i64, usize)>; CACHE_SIZE],
    /// C code is running, so nothing borrows the runtime. Crash handlers read it.
    is_in_c: AtomicBool,
    /// While it is false, `callback_error` and `returned_strings` are empty.
    has_callback_results: Cell<bool>,
    /// The first error of a `BASIC_*` function.
    callback_error: RefCell<Option<BasicError>>,
    /// The strings that `BASIC_*` functions have returned.
    returned_strings: RefCell<Vec<Vec<u8>>>,
    /// The coarse clock when a call last serviced the console.
    last_tick: Cell<i64>,
}

impl NativeState {
    pub const fn new() -> Self {
        Self {
            is_initialized: Cell::new(false),
            functions: RefCell::new(FxHashMap::with_hasher(FxBuildHasher)),
            cache: [const { Cell::new((0, 0)) }; CACHE_SIZE],
            is_in_c: AtomicBool::new(false),
            has_callback_results: Cell::new(false),
            callback_error: RefCell::new(None),
            returned_strings: RefCell::new(Vec::new()),
            last_tick: Cell::new(0),
        }
    }
}

struct CFunction {
    address: usize,
    name: Box<[u8]>,
}

#[inline(always)]
fn native_state() -> &'static NativeState {
    &exec_state().native
}

/// Makes a function the target of `CALL_C`. `key` identifies the pair of `library` and `name`.
///
/// # Safety
/// Generated code is the caller, so the runtime is initialised and unborrowed.
#[inline]
pub unsafe fn begin_call(key: i64, library: Option<&[u8]>, name: &[u8]) -> Result<()> {
    let cached = &native_state().cache[key as usize % CACHE_SIZE];
    if cached.get().0 != key {
        cached.set((key, resolve_function(key, library, name)?));
    }
    trampolines::set_c_call_target(cached.get().1);
    if native_state().has_callback_results.replace(false) {
        free_returned_strings();
    }
    // SAFETY: guaranteed by the caller.
    unsafe { with_runtime_unchecked(enter_c) };
    Ok(())
}

#[cold]
fn resolve_function(key: i64, library: Option<&[u8]>, name: &[u8]) -> Result<usize> {
    if let Some(function) = native_state().functions.borrow().get(&key) {
        return Ok(function.address);
    }
    initialize();
    // A library may print as it loads.
    with_runtime(|runtime| runtime.console.flush_output());
    let address = match library {
        Some(library) => symbols::find_in_libraries(library, name)?,
        None => symbols::find_in_executable(name)?,
    };
    native_state().functions.borrow_mut().insert(key, CFunction { address, name: name.into() });
    Ok(address)
}

/// The C function has returned. Fails with the error of a `BASIC_*` function that it called.
#[inline]
pub fn end_call() -> Result<()> {
    leave_c();
    if !native_state().has_callback_results.get() {
        return Ok(());
    }
    take_callback_error().map_or(Ok(()), Err)
}

/// Copies the string that a C function returned. A null `pointer` is the empty string.
///
/// # Safety
/// Any other `pointer` is to a NUL-terminated string.
pub unsafe fn copy_c_string(pointer: *const c_char) -> Result<View> {
    if pointer.is_null() {
        return Ok(&[]);
    }
    // SAFETY: guaranteed by the caller.
    scratch().copy(unsafe { CStr::from_ptr(pointer) }.to_bytes())
}

/// Returns the address of an aligned slot for any number, valid until the statement ends.
pub fn allocate_argument_slot() -> Result<i64> {
    const SIZE: usize = size_of::<i64>();
    let bytes = scratch().allocate(2 * SIZE)?;
    Ok(bytes.as_mut_ptr().expose_provenance().next_multiple_of(SIZE) as i64)
}

/// Runs the `body` of a `BASIC_*` function that needs the runtime.
///
/// # Safety
/// C code on the program's thread is the caller, and `body` does not borrow the runtime again.
pub unsafe fn run_callback<T>(body: impl FnOnce(&mut Runtime) -> T) -> T {
    program::initialize_for_c_main();
    initialize();
    leave_c();
    // SAFETY: no borrow is in use while C code runs. An exit handler of C's may run on top of the
    // borrow that called `exit`, but that one is never used again.
    unsafe {
        with_runtime_unchecked(|runtime| {
            let result = body(runtime);
            enter_c(runtime);
            result
        })
    }
}

/// Keeps `error` for [`end_call`], unless an earlier one is kept.
pub fn record_callback_error(error: BasicError) {
    native_state().has_callback_results.set(true);
    native_state().callback_error.borrow_mut().get_or_insert(error);
}

pub fn take_callback_error() -> Option<BasicError> {
    native_state().callback_error.take()
}

/// Appends a NUL to `text`, and keeps it alive until the next call or [`free_returned_strings`].
pub fn retain_string(mut text: Vec<u8>) -> RawBytes {
    let length = text.len();
    text.push(0);
    let start = text.as_mut_ptr();
    native_state().has_callback_results.set(true);
    native_state().returned_strings.borrow_mut().push(text);
    RawBytes { start, length }
}

#[cold]
pub fn free_returned_strings() {
    native_state().returned_strings.borrow_mut().clear();
}

/// Whether a C function may have returned `addresses`: one has been called, and they are mapped.
pub fn may_be_c_memory(addresses: Range<usize>) -> bool {
    native_state().is_initialized.get() && memory::is_mapped(addresses)
}

/// The one-time setup that precedes any C code.
fn initialize() {
    if !native_state().is_initialized.replace(true) {
        tick_timer::switch_to_cpu_time();
        exit_hooks::install();
    }
}

/// Flushes BASIC's output, because C may print. C may also block, which the tick timer does not
/// count, so the console is serviced once for each tick of the kernel's clock that has a call.
#[inline]
fn enter_c(runtime: &mut Runtime) {
    runtime.console.flush_output();
    if tick_timer::is_running() {
        let tick = tick_timer::read_coarse_clock();
        if native_state().last_tick.replace(tick) != tick {
            runtime.console.handle_tick();
        }
    }
    native_state().is_in_c.store(true, Relaxed);
}

/// Flushes C's output, and returns whether C code was running.
#[inline]
fn leave_c() -> bool {
    c_library::flush_stdout();
    // Not `swap`, which is a locked instruction.
    let was_in_c = native_state().is_in_c.load(Relaxed);
    native_state().is_in_c.store(false, Relaxed);
    was_in_c
}
