//! The mutable state of the `exec` layer.
//!
//! It is a constant-initialised static, so it costs nothing at start-up. It is separate from the
//! [`Runtime`](crate::library::Runtime) and has interior mutability, because it is used while
//! generated code re-enters the runtime. No `RefCell` here stays borrowed while generated code
//! runs. What an asynchronous signal handler accesses is atomic.

use std::cell::{Cell, RefCell};
use std::ptr;
use std::sync::atomic::{AtomicPtr, AtomicU32};

use qbide_abi::BasicError;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::arrays::LocalOwner;
use super::debuggee::DebuggeeState;
use super::dispatcher::Activation;
use super::loader::LoadedImage;
use super::native::NativeState;
use super::program::LoadedProgram;
use super::temporary_records::TemporaryRecord;
use crate::value::MainThreadOnly;

pub struct ExecState {
    /// Null until a program starts. CHAIN replaces it once every frame of the old one is discarded.
    pub program: AtomicPtr<LoadedProgram>,
    /// The images of the running program and of its predecessor, whose data another thread may
    /// still be writing a poll request to. The first program has none.
    pub images: RefCell<[Option<LoadedImage>; 2]>,
    pub innermost_activation: Cell<*const Activation>,
    /// The heap-allocated arrays and the owning records of the active procedures, innermost last.
    pub local_owners: RefCell<Vec<LocalOwner>>,
    /// By the address of a slot of the string stack.
    pub temporary_records: RefCell<FxHashMap<i64, TemporaryRecord>>,
    /// The error of the runtime function that has just failed, until generated code raises it.
    pub pending_error: Cell<Option<BasicError>>,
    /// The error whose ON ERROR handler is running.
    pub active_error: RefCell<Option<BasicError>>,
    /// How many times a termination signal has been redelivered.
    pub redelivery_count: AtomicU32,
    pub native: NativeState,
    pub debuggee: DebuggeeState,
}

static STATE: MainThreadOnly<ExecState> = MainThreadOnly(ExecState {
    program: AtomicPtr::new(ptr::null_mut()),
    images: RefCell::new([None, None]),
    innermost_activation: Cell::new(ptr::null()),
    local_owners: RefCell::new(Vec::new()),
    temporary_records: RefCell::new(FxHashMap::with_hasher(FxBuildHasher)),
    pending_error: Cell::new(None),
    active_error: RefCell::new(None),
    redelivery_count: AtomicU32::new(0),
    native: NativeState::new(),
    debuggee: DebuggeeState::new(),
});

#[inline(always)]
pub fn exec_state() -> &'static ExecState {
    &STATE.0
}
