//! Conservative stack scanning, which keeps alive the blocks that suspended statements point into.
//!
//! Generated code holds the address of a string's text, or of an element, across a call that is
//! known not to move it. An immediate statement or an edit invalidates that analysis. So every word
//! on the stack is treated as an address, and a heap block that one points into is never freed.

use super::frames;
use crate::exec::program::current_program;
use crate::sys::stack::read_frame_pointer;
use crate::value::pin_blocks;

pub fn pin_reachable_blocks() {
    let stack = read_frame_pointer()..current_program().stack_top();
    // SAFETY: this part of the stack is mapped. Volatile, as padding may never have been written.
    let words = stack
        .clone()
        .step_by(size_of::<usize>())
        .map(|address| unsafe { (address as *const usize).read_volatile() });
    let mut addresses = frames::collect_slot_addresses();
    addresses.extend(words.filter(|word| *word > u32::MAX as usize && !stack.contains(word)));
    pin_blocks(addresses);
}
