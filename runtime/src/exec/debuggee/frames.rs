//! The local variables of the procedures that run in JIT code.
//!
//! A frame is an array of addresses, one for each slot that the procedure has ever had. The
//! indirection lets it alias an AOT frame, wherever that stores its locals, and an edit only ever
//! appends to it.

use std::ptr;

use qbide_abi::debugger::{LocalLocation, LocalSlot, Scope};
use qbide_abi::layout::{ArrayHeader, Dimension, Label};
use qbide_abi::type_descriptor::TypeDescriptor;
use qbide_abi::{BasicError, Result};

use super::dispatch_frame::DispatchFrame;
use super::{debuggee_state, dispatch_frame};
use crate::exec::dispatcher::ActivationKind;
use crate::exec::instance::with_runtime;
use crate::exec::program::current_program;
use crate::exec::typed_value::{TypedValue, invalidate_storage};
use crate::exec::{arrays, dispatcher, errors};
use crate::library::Runtime;
use crate::value::{Array, RawBytes, Str};

/// The limit on the storage of all frames, as the stack size is for AOT code.
const MAX_WORDS: usize = 32 << 20;
const WORD_SIZE: usize = size_of::<u64>();

/// Its buffers are reused by the next call at the same depth.
#[derive(Default)]
struct Frame {
    procedure: u32,
    /// The address of each local.
    slots: Vec<*mut u8>,
    /// The storage of the slots that it allocated last.
    storage: Vec<u64>,
    /// Its `slots` and `storage` before each edit, which a suspended fragment may still use.
    retired: Vec<(Vec<*mut u8>, Vec<u64>)>,
    /// The indexes of the string, record and array slots that it must free.
    owned_slots: Vec<usize>,
}

pub(super) struct FrameStack {
    /// The slots of each procedure.
    layouts: Vec<Vec<LocalSlot>>,
    /// The live frames, innermost last, and then the unused ones.
    frames: Vec<Frame>,
    live_count: usize,
    word_count: usize,
}

/// Appends each slot to the layout of its procedure.
pub(super) fn declare_slots(slots: Vec<(u32, LocalSlot)>) {
    let layouts = &mut debuggee_state().frames.borrow_mut().layouts;
    for (procedure, slot) in slots {
        layouts.resize(layouts.len().max(procedure as usize + 1), Vec::new());
        layouts[procedure as usize].push(slot);
    }
}

pub(super) fn count_frames() -> usize {
    debuggee_state().frames.borrow().live_count
}

pub(super) fn get_procedure(frame_index: usize) -> u32 {
    debuggee_state().frames.borrow().frames[frame_index].procedure
}

/// The address of every slot of every live frame.
pub(super) fn collect_slot_addresses() -> Vec<usize> {
    let stack = debuggee_state().frames.borrow();
    let slots = stack.frames[..stack.live_count].iter().flat_map(|frame| &frame.slots);
    slots.map(|slot| slot.addr()).collect()
}

/// The array that a fragment takes as its frame, extended with any slots that an edit has added.
pub(super) fn get_slots(frame_index: usize) -> *const *mut u8 {
    let slots = debuggee_state().frames.borrow_mut().update_slots(frame_index);
    slots.unwrap_or_else(|error| errors::fail_fatally(&error))
}

/// Returns the index of the frame for `scope`. For AOT code it pushes one that aliases its locals.
pub(super) fn enter_scope(scope: Scope) -> Option<usize> {
    match scope {
        Scope::Module => None,
        Scope::Frame(frame_index) => Some(frame_index),
        Scope::Aot { procedure, frame, locations } => {
            let addresses = locations
                .into_iter()
                .map(|it| it.map_or(ptr::null_mut(), |location| resolve_location(location, frame)));
            let pushed = debuggee_state().frames.borrow_mut().push_frame(procedure, addresses);
            Some(pushed.unwrap_or_else(|error| errors::fail_fatally(&error)))
        }
    }
}

/// Calls a procedure from JIT code. `arguments` has the address of each parameter and then that of
/// the result, and its length counts addresses.
pub fn call_procedure(procedure: i64, entry: Label, arguments: RawBytes) -> Result<()> {
    dispatcher::check_gosub_capacity()?;
    // SAFETY: the caller has stored that many addresses in its stack frame.
    let addresses: &[*mut u8] =
        unsafe { std::slice::from_raw_parts(arguments.start.cast(), arguments.length) };
    let caller_count = count_frames();
    let pushed = debuggee_state()
        .frames
        .borrow_mut()
        .push_frame(procedure as u32, addresses.iter().copied());
    if let Ok(frame_index) = pushed {
        let run_body = |current: &DispatchFrame| current.run_fragments(entry.0.addr().get());
        dispatcher::with_own_gosubs(|| {
            dispatch_frame::with_new_frame(ActivationKind::Program, Some(frame_index), run_body);
        });
    }
    truncate_frames(caller_count);
    pushed.map(drop)
}

/// Invalidates the addresses of the locals of a frame that aliases AOT code, once its body has
/// ended. The storage of an inlined procedure is only released with that of its caller.
pub(super) fn invalidate_locals(frame_index: usize) {
    let stack = debuggee_state().frames.borrow();
    let frame = &stack.frames[frame_index];
    for (slot, &start) in get_layout(&stack.layouts, frame.procedure).iter().zip(&frame.slots) {
        let storage = match slot {
            LocalSlot::Argument => continue,
            LocalSlot::Bytes(size) => RawBytes { start, length: *size as usize },
            LocalSlot::String => RawBytes { start, length: size_of::<Str>() },
            LocalSlot::Record(ty) => RawBytes { start, length: TypeDescriptor(ty).size() },
            // SAFETY: the slot holds an array descriptor, and the frame is live.
            LocalSlot::Array { .. } => unsafe { Array::from_raw(start) }.storage(),
        };
        with_runtime(|runtime| invalidate_storage(runtime, storage));
    }
}

/// Releases every frame but the outermost `count`.
pub(super) fn truncate_frames(count: usize) {
    let FrameStack { layouts, frames, live_count, word_count } =
        &mut *debuggee_state().frames.borrow_mut();
    for frame in frames[count..std::mem::replace(live_count, count)].iter_mut().rev() {
        let layout = get_layout(layouts, frame.procedure);
        *word_count -= with_runtime(|runtime| frame.release(runtime, layout));
    }
}

impl FrameStack {
    pub const fn new() -> Self {
        Self { layouts: Vec::new(), frames: Vec::new(), live_count: 0, word_count: 0 }
    }

    /// Allocates each slot for which `addresses` has null or nothing. Even on failure the frame is
    /// pushed, and must be released.
    fn push_frame(
        &mut self,
        procedure: u32,
        addresses: impl Iterator<Item = *mut u8>,
    ) -> Result<usize> {
        let index = self.live_count;
        self.live_count += 1;
        self.frames.resize_with(self.frames.len().max(self.live_count), Frame::default);
        let frame = &mut self.frames[index];
        frame.procedure = procedure;
        frame.storage.clear();
        frame.slots.clear();
        frame.slots.extend(addresses);
        frame.allocate_slots(get_layout(&self.layouts, procedure), &mut self.word_count)?;
        Ok(index)
    }

    fn update_slots(&mut self, frame_index: usize) -> Result<*const *mut u8> {
        let frame = &mut self.frames[frame_index];
        let layout = get_layout(&self.layouts, frame.procedure);
        if frame.slots.len() < layout.len() {
            let (copy, storage) = (frame.slots.clone(), std::mem::take(&mut frame.storage));
            frame.retired.push((std::mem::replace(&mut frame.slots, copy), storage));
            frame.allocate_slots(layout, &mut self.word_count)?;
        }
        Ok(frame.slots.as_ptr())
    }
}

fn get_layout(layouts: &[Vec<LocalSlot>], procedure: u32) -> &[LocalSlot] {
    layouts.get(procedure as usize).map_or(&[], Vec::as_slice)
}

impl Frame {
    /// Allocates the slots of `layout` that have no address. `storage` must be empty.
    fn allocate_slots(&mut self, layout: &[LocalSlot], total_words: &mut usize) -> Result<()> {
        self.slots.resize(layout.len(), ptr::null_mut());
        let missing = layout.iter().zip(&self.slots).filter(|(_, address)| address.is_null());
        let word_count: usize = missing.map(|(slot, _)| get_word_count(slot)).sum();
        if *total_words + word_count > MAX_WORDS {
            return Err(BasicError::OUT_OF_STACK_SPACE);
        }
        *total_words += word_count;
        self.storage.resize(word_count, 0);
        let mut next = self.storage.as_mut_ptr();
        for (index, (slot, address)) in layout.iter().zip(&mut self.slots).enumerate() {
            if address.is_null() {
                (*address, next) = (next.cast(), next.wrapping_add(get_word_count(slot)));
                self.owned_slots.extend(
                    (!matches!(slot, LocalSlot::Argument | LocalSlot::Bytes(_))).then_some(index),
                );
                if let LocalSlot::Array { shape, bounds, .. } = slot {
                    // SAFETY: that is the slot's storage, and it is zeroed.
                    unsafe { create_array(*address, *shape, bounds)? };
                }
            }
        }
        Ok(())
    }

    /// Frees its strings and arrays, and returns how many words of storage it had.
    fn release(&mut self, runtime: &mut Runtime, layout: &[LocalSlot]) -> usize {
        for index in self.owned_slots.drain(..) {
            let address = self.slots[index];
            // SAFETY: the slot holds what `layout` says, and its procedure has ended.
            unsafe {
                match &layout[index] {
                    LocalSlot::String => address.cast::<Str>().drop_in_place(),
                    LocalSlot::Record(descriptor)
                    | LocalSlot::Array { owner_type: Some(descriptor), .. } => {
                        TypedValue::new(address, descriptor).release(runtime)
                    }
                    _ => arrays::free(runtime, &mut Array::from_raw(address)),
                }
            }
        }
        let mut word_count = 0;
        for block in self.retired.iter().map(|(_, storage)| storage).chain([&self.storage]) {
            runtime.invalidate(block.as_ptr().addr()..block.as_ptr_range().end.addr());
            word_count += block.len();
        }
        self.retired.clear();
        word_count
    }
}

/// # Safety
/// `descriptor` is aligned, zeroed storage for an array descriptor of that `shape`.
unsafe fn create_array(descriptor: *mut u8, shape: u64, bounds: &[(i32, i32)]) -> Result<()> {
    // SAFETY: guaranteed by the caller.
    let mut array = unsafe {
        descriptor.offset(ArrayHeader::SHAPE as isize).cast::<u64>().write(shape);
        Array::from_raw(descriptor)
    };
    let dimensions = Vec::from_iter(bounds.iter().copied().map(Dimension::from));
    if bounds.is_empty() { Ok(()) } else { array.resize(&dimensions) }
}

fn get_word_count(slot: &LocalSlot) -> usize {
    match *slot {
        LocalSlot::Bytes(size) | LocalSlot::Array { descriptor_size: size, .. } => {
            (size as usize).div_ceil(WORD_SIZE)
        }
        LocalSlot::Record(ref descriptor) => TypeDescriptor(descriptor).size().div_ceil(WORD_SIZE),
        LocalSlot::Argument | LocalSlot::String => size_of::<Str>() / WORD_SIZE,
    }
}

/// The address of `location` in the AOT function that has `frame_pointer`.
pub(super) fn resolve_location(location: LocalLocation, frame_pointer: usize) -> *mut u8 {
    let in_frame = |offset: i32| (frame_pointer as *mut u8).wrapping_offset(offset as isize);
    match location {
        LocalLocation::Data(offset) => current_program().data_pointer(offset as u32),
        LocalLocation::Frame(offset) => in_frame(offset),
        // SAFETY: the function is live, and has saved an address there.
        LocalLocation::Indirect { saved, offset } => unsafe {
            in_frame(saved).cast::<*mut u8>().read().wrapping_offset(offset as isize)
        },
    }
}
