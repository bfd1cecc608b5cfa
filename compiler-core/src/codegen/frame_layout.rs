//! The frame layout of a compiled function, which the debugger needs to inspect and deoptimize it.

use cranelift_codegen::CompiledCode;
use cranelift_codegen::isa::unwind::UnwindInst;

/// Offsets count from the frame pointer.
#[derive(Default)]
pub struct FrameLayout {
    /// The offset of the function's locals.
    pub variables: i32,
    /// The callee-saved registers, by their hardware encodings, and the offset of each.
    pub saved: Vec<(u8, i32)>,
}

impl FrameLayout {
    pub fn of(code: &CompiledCode) -> Self {
        let mut layout = Self::default();
        if let Some(frame) = code.buffer.frame_layout() {
            let slot = frame.stackslots.values().next().map_or(0, |slot| slot.offset);
            layout.variables = slot as i32 - frame.frame_to_fp_offset as i32;
        }
        let mut clobbers = 0;
        for (_, instruction) in code.buffer.unwind_info() {
            match *instruction {
                UnwindInst::DefineNewFrame { offset_downward_to_clobbers: below, .. } => {
                    clobbers = -(below as i32);
                }
                UnwindInst::SaveReg { clobber_offset, reg } => {
                    layout.saved.push((reg.hw_enc(), clobbers + clobber_offset as i32));
                }
                _ => {}
            }
        }
        layout
    }
}
