//! Loop alignment: pads each call-free loop so that it spans as few cache lines as possible, which
//! is worth up to a quarter of its time.
//!
//! Cranelift cannot align a block. So zero-size instructions precede each loop, and once the
//! offsets are known, some become one-byte traps and the function is compiled again. Register
//! allocation is unchanged, and the traps are then overwritten with no-ops.

use std::iter::successors;

use cranelift_codegen::cursor::FuncCursor;
use cranelift_codegen::ir::{self, DebugTag, InstBuilder};
use cranelift_codegen::{CompiledCode, Context};

/// Functions must be aligned to this.
pub const CACHE_LINE_SIZE: usize = 64;
const MAX_PADDING: usize = 48;
/// A longer loop seldom runs all its code, so only its first line's worth counts.
const MAX_LOOP_SIZE: usize = 4 * CACHE_LINE_SIZE;
const TRAP: u8 = 0xCC;
/// The no-ops of one to eight bytes.
const NO_OPS: [&[u8]; 8] = [
    &[0x90],
    &[0x66, 0x90],
    &[0x0F, 0x1F, 0x00],
    &[0x0F, 0x1F, 0x40, 0x00],
    &[0x0F, 0x1F, 0x44, 0x00, 0x00],
    &[0x66, 0x0F, 0x1F, 0x44, 0x00, 0x00],
    &[0x0F, 0x1F, 0x80, 0x00, 0x00, 0x00, 0x00],
    &[0x0F, 0x1F, 0x84, 0x00, 0x00, 0x00, 0x00, 0x00],
];

/// Emits placeholders for padding, before a loop.
pub fn reserve_padding(out: &mut FuncCursor) {
    emit_marker(out);
    (0..MAX_PADDING).for_each(|_| _ = out.ins().sequence_point());
}

/// Records the offset of the next instruction. The first marker after the placeholders starts their
/// loop.
pub fn emit_marker(out: &mut FuncCursor) {
    let inst = out.ins().sequence_point();
    out.func.debug_tags.set(inst, [DebugTag::User(inst.as_u32())]);
}

/// Compiles a function with `compile`, twice if need be, and returns its machine code.
pub fn compile(context: &mut Context, compile: impl Fn(&mut Context)) -> Vec<u8> {
    compile(context);
    let pads = compute_padding(&context.func, get_compiled_code(context));
    if pads.is_empty() {
        return get_compiled_code(context).code_buffer().to_vec();
    }
    let slots = pads.iter().flat_map(|&(mark, length)| {
        successors(Some(mark), |&it| context.func.layout.next_inst(it)).skip(1).take(length)
    });
    let slots = Vec::from_iter(slots);
    slots.iter().for_each(|&slot| _ = context.func.replace(slot).debugtrap());
    compile(context);
    replace_traps_with_no_ops(get_compiled_code(context), &pads).unwrap_or_else(|| {
        slots.iter().for_each(|&slot| _ = context.func.replace(slot).sequence_point());
        compile(context);
        get_compiled_code(context).code_buffer().to_vec()
    })
}

/// None if the register allocator has put a move among the traps, as it is free to.
fn replace_traps_with_no_ops(code: &CompiledCode, pads: &[(ir::Inst, usize)]) -> Option<Vec<u8>> {
    let mut bytes = code.code_buffer().to_vec();
    for (offset, mark) in list_markers(code) {
        let length = pads.iter().find(|pad| pad.0 == mark).map_or(0, |pad| pad.1);
        let traps =
            Some(&mut bytes[offset..][..length]).filter(|it| it.iter().all(|&it| it == TRAP))?;
        traps.chunks_mut(NO_OPS.len()).for_each(|it| it.copy_from_slice(NO_OPS[it.len() - 1]));
    }
    Some(bytes)
}

fn get_compiled_code(context: &Context) -> &CompiledCode {
    context.compiled_code().expect("the function has been compiled")
}

fn list_markers(code: &CompiledCode) -> impl Iterator<Item = (usize, ir::Inst)> {
    code.buffer.debug_tags().filter_map(|list| match *list.tags {
        [DebugTag::User(inst)] => Some((list.offset as usize, ir::Inst::from_u32(inst))),
        _ => None,
    })
}

/// The marks that need padding after them, and how much.
fn compute_padding(func: &ir::Function, code: &CompiledCode) -> Vec<(ir::Inst, usize)> {
    let (marks, mut pads, mut added) = (Vec::from_iter(list_markers(code)), Vec::new(), 0);
    for pair in marks.windows(2) {
        let [(padding_start, mark), (first, _)] = *pair else { continue };
        let is_empty = |it| {
            func.dfg.insts[it].opcode() == ir::Opcode::SequencePoint && !func.debug_tags.has(it)
        };
        let has_padding = func.layout.next_inst(mark).is_some_and(is_empty);
        let (start, end) = find_loop_extent(code.code_buffer(), padding_start, first)
            .unwrap_or((first, first + CACHE_LINE_SIZE));
        let (into_line, length) = ((start + added) % CACHE_LINE_SIZE, end - start);
        let spans_more =
            (into_line + length).div_ceil(CACHE_LINE_SIZE) > length.div_ceil(CACHE_LINE_SIZE);
        if has_padding && spans_more && CACHE_LINE_SIZE - into_line <= MAX_PADDING {
            pads.push((mark, CACHE_LINE_SIZE - into_line));
            added += CACHE_LINE_SIZE - into_line;
        }
    }
    pads
}

/// From the target to the end of the first jump back to between `padding_start` and `first`.
fn find_loop_extent(bytes: &[u8], padding_start: usize, first: usize) -> Option<(usize, usize)> {
    (first + 6..=bytes.len().min(first + MAX_LOOP_SIZE)).find_map(|end| {
        let ([.., 0xE9, a, b, c, d] | [.., 0x0F, 0x80..=0x8F, a, b, c, d]) = bytes[..end] else {
            return None;
        };
        let target = end.checked_add_signed(i32::from_le_bytes([a, b, c, d]) as isize)?;
        (padding_start..=first).contains(&target).then_some((target, end))
    })
}
