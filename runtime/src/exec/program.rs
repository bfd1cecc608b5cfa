//! Program start-up: the stacks, the static variables and the compiler's tables.
//!
//! One reservation holds the call stack, the stack of string variables and the GOSUB stack, in
//! that order. It is reused after CHAIN. Site and variable tables are decoded only on demand.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::ptr::NonNull;
use std::sync::atomic::Ordering::{AcqRel, Acquire};

use qbide_abi::layout::{ArrayHeader, Dimension, Label, LabelRecord, VmContext};
use qbide_abi::manifest::Manifest;
use qbide_abi::tables::{Program, Sites, StaticArray, StaticVariable};
use qbide_abi::{BasicError, Result, tables};

use super::instance::with_runtime;
use super::state::exec_state;
use super::typed_value::TypedValue;
use super::{arrays, debuggee, dispatcher, errors, instance, signals};
use crate::sys::{memory, stack};
use crate::value::{Array, Str, blocks, has_vm_context, scratch, vm_context};

/// The bytes that calls may use before "Out of stack space".
const STACK_SIZE: usize = 128 << 20;
/// The bytes below the limit, for the last frames, the error handler and the runtime itself.
pub(super) const STACK_RESERVE: usize = 32 << 20;
const MAX_GOSUB_DEPTH: usize = 1 << 20;
const GUARD_SIZE: usize = 64 << 10;

/// The program that this process is running.
pub(super) struct LoadedProgram {
    pub tables: Program<'static>,
    /// The base of all code offsets.
    pub code: usize,
    pub stack_bottom: usize,
    data: *mut u8,
    labels: *const LabelRecord,
    sites: OnceCell<Sites>,
    /// The static storage that the debugger has declared since the program was compiled.
    added_arrays: RefCell<Vec<StaticArray>>,
    added_variables: RefCell<Vec<StaticVariable>>,
}

/// Async-signal-safe.
pub(super) fn try_current_program() -> Option<&'static LoadedProgram> {
    // SAFETY: a program is freed only after every frame that could borrow it is discarded.
    unsafe { exec_state().program.load(Acquire).as_ref() }
}

pub(super) fn current_program() -> &'static LoadedProgram {
    try_current_program().expect("the program has started")
}

impl LoadedProgram {
    pub fn sites(&self) -> &Sites {
        self.sites.get_or_init(|| tables::decode(self.tables.sites))
    }

    /// The first label, at which the program starts.
    pub fn entry_label(&self) -> Label {
        Label(NonNull::new(self.labels.cast_mut()).expect("the label table is not null"))
    }

    /// The offset of `address`, if it is in generated code.
    pub fn find_code_offset(&self, address: usize) -> Option<u32> {
        let is_code = self.code_ranges().iter().any(|code| code.contains(&address));
        is_code.then(|| (address - self.code) as u32)
    }

    /// The addresses of the AOT code and of the JIT code.
    pub fn code_ranges(&self) -> [Range<usize>; 2] {
        let jit_code = if debuggee::is_attached() { debuggee::get_jit_code_range() } else { 0..0 };
        [self.code..self.code + self.tables.code_size as usize, jit_code]
    }

    pub fn stack_top(&self) -> usize {
        self.stack_bottom + STACK_RESERVE + STACK_SIZE
    }

    pub fn data_pointer<T>(&self, offset: u32) -> *mut T {
        self.data.wrapping_add(offset as usize).cast()
    }

    fn initialize_descriptor(&self, array: &StaticArray) {
        let shape = self.data_pointer::<u64>(array.descriptor + ArrayHeader::SHAPE as u32);
        // SAFETY: the compiler allocated the descriptor, and any elements that `array` names.
        unsafe {
            shape.write(array.shape);
            if let Some((elements, bounds)) = &array.elements {
                let dimensions = bounds.iter().copied().map(Dimension::from);
                Array::from_raw(self.data_pointer(array.descriptor))
                    .set_storage(self.data_pointer(*elements), dimensions);
            }
        }
    }
}

/// Lays out the three stacks, and returns the bottom and the top of the call stack.
///
/// A frame is at least as large as its string variables, so the check on calls covers those too.
fn create_stacks(context: &'static VmContext) -> Result<(*mut u8, *mut u8)> {
    let call_stack_size = STACK_RESERVE + STACK_SIZE;
    let total_size = 2 * call_stack_size + 2 * MAX_GOSUB_DEPTH * size_of::<usize>();
    let bottom = match try_current_program() {
        Some(previous) => previous.stack_bottom as *mut u8,
        None => memory::reserve_with_guard(total_size, GUARD_SIZE)
            .map_err(|_| BasicError::OUT_OF_MEMORY)?,
    };
    let top = bottom.wrapping_add(call_stack_size);
    let gosub_stack = top.wrapping_add(call_stack_size).cast::<usize>();
    context.stack_limit.set(bottom.addr() + STACK_RESERVE);
    context.strings_top.set(top.cast());
    context.gosub_top.set(gosub_stack.wrapping_add(1));
    context.gosub_limit.set(gosub_stack.wrapping_add(MAX_GOSUB_DEPTH));
    attach_scratch(context)?;
    blocks::publish_table();
    Ok((bottom, top))
}

fn attach_scratch(context: &'static VmContext) -> Result<()> {
    // SAFETY: the word is in the program's data, and generated code only restores earlier values.
    unsafe { scratch().attach(context.scratch_top.as_ptr()) }
}

/// Starts a program. `start_address` is that of the `START` shim, from which a debugger locates
/// every runtime function.
///
/// # Safety
/// The other arguments are the compiler's output for one program, and no other is running.
pub unsafe fn run(
    data: *mut u8,
    code: usize,
    labels: *const LabelRecord,
    tables: &'static [u8],
    start_address: usize,
) {
    let tables: Program = postcard::from_bytes(tables).expect("the compiler encoded this table");
    // SAFETY: guaranteed by the caller.
    unsafe { instance::install(data.cast(), tables.manifest.clone()) };
    let (bottom, top) =
        create_stacks(vm_context()).unwrap_or_else(|error| errors::fail_fatally(&error));
    let program = Box::new(LoadedProgram {
        tables,
        code,
        stack_bottom: bottom.addr(),
        data,
        labels,
        sites: OnceCell::new(),
        added_arrays: RefCell::default(),
        added_variables: RefCell::default(),
    });
    let previous = exec_state().program.swap(Box::into_raw(program), AcqRel);
    if !previous.is_null() {
        // SAFETY: it was boxed here, and no code of its program runs again.
        drop(unsafe { Box::from_raw(previous) });
    }
    let program = current_program();
    program.tables.arrays.iter().for_each(|array| program.initialize_descriptor(array));
    signals::install_handlers();
    debuggee::attach(previous.is_null(), start_address);
    // SAFETY: the stack was made for this. If it is the current one, nothing on it is used again.
    unsafe { stack::run_on_stack(top, || dispatcher::run_program(current_program().entry_label())) }
}

/// Initializes the runtime for a C `main`, unless it is initialized.
pub(super) fn initialize_for_c_main() {
    if has_vm_context() {
        return;
    }
    // SAFETY: a VM context starts as zeros, and no program has run.
    unsafe { instance::install(Box::leak(Box::new(std::mem::zeroed())), Manifest::default()) };
    attach_scratch(vm_context()).unwrap_or_else(|error| errors::fail_fatally(&error));
}

/// Adds static storage to a debuggee.
pub(super) fn declare_statics(arrays: Vec<StaticArray>, variables: Vec<StaticVariable>) {
    let program = current_program();
    arrays.iter().for_each(|array| program.initialize_descriptor(array));
    program.added_arrays.borrow_mut().extend(arrays);
    program.added_variables.borrow_mut().extend(variables);
}

/// CLEAR's effect on the state of generated code: static variables, GOSUBs and error handling.
pub fn clear_variables() {
    let program = current_program();
    let compiled_variables: Vec<StaticVariable> = tables::decode(program.tables.variables);
    for variable in compiled_variables.iter().chain(&*program.added_variables.borrow()) {
        let address = program.data_pointer::<u8>(variable.offset);
        // SAFETY: the table lists the program's variables.
        unsafe {
            if variable.is_string {
                address.cast::<Str>().drop_in_place();
            } else if let Some(descriptor) = &variable.owner_type {
                with_runtime(|runtime| TypedValue::new(address, descriptor).release(runtime));
            }
            address.write_bytes(0, variable.size as usize);
        }
    }
    for array in program.tables.arrays.iter().chain(&*program.added_arrays.borrow()) {
        let address = program.data_pointer(array.descriptor);
        // SAFETY: the table lists the program's descriptors.
        with_runtime(|runtime| unsafe {
            match &array.owner_type {
                Some(descriptor) => TypedValue::new(address, descriptor).as_array().erase(runtime),
                None => arrays::erase(runtime, Array::from_raw(address)),
            }
        });
    }
    dispatcher::clear_gosubs();
    errors::reset();
}
