//! Instruction selection for loads and stores.

use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData, types};

use super::translate::{Translator, memory_type, register_type};
use crate::mir::{Constant, Ty, Value, Width};

/// Fields of records are packed, but no scalar instruction minds that. A vector instruction would,
/// and Cranelift makes a load part of one only if it is said to be aligned.
fn memory_flags(ty: Ty) -> MemFlagsData {
    match ty {
        Ty::Vector(_) => MemFlagsData::new().with_notrap(),
        Ty::Int | Ty::F32 | Ty::F64 => MemFlagsData::trusted(),
    }
}

impl Translator<'_> {
    pub fn emit_load(&mut self, ty: Ty, width: Width, base: Value, offset: i32) -> ir::Value {
        let base = self.emit_value(base);
        let (out, flags) = (self.out.ins(), memory_flags(ty));
        match (ty, width) {
            (Ty::Int, Width::U8) => out.uload8(types::I64, flags, base, offset),
            (Ty::Int, Width::I8) => out.sload8(types::I64, flags, base, offset),
            (Ty::Int, Width::U16) => out.uload16(types::I64, flags, base, offset),
            (Ty::Int, Width::U32) => out.uload32(flags, base, offset),
            (Ty::Int, Width::I16) => out.sload16(types::I64, flags, base, offset),
            (Ty::Int, Width::I32) => out.sload32(flags, base, offset),
            _ => out.load(register_type(ty), flags, base, offset),
        }
    }

    pub fn emit_store(&mut self, value: Value, width: Width, base: Value, offset: i32) {
        let (base, ty, narrow) = (self.emit_value(base), self.f.ty(value), memory_type(width));
        // A float's bits are stored at once, with no trip through a register for floats.
        let value = match (self.f.as_int(value), self.f.as_float(value)) {
            (_, Some(float)) if ty == Ty::F32 => {
                self.out.ins().iconst(types::I32, i64::from((float as f32).to_bits()))
            }
            (_, Some(float)) => self.out.ins().iconst(types::I64, float.to_bits() as i64),
            _ if width == Width::widest(ty) => self.emit_value(value),
            (Some(int), _) => self.out.ins().iconst(narrow, int & ((1 << narrow.bits()) - 1)),
            (None, _) => {
                let wide = self.emit_value(value);
                self.out.ins().ireduce(narrow, wide)
            }
        };
        self.out.ins().store(memory_flags(ty), value, base, offset);
    }

    /// Loads the `VmContext` field at `offset`.
    pub fn load_context(&mut self, offset: usize) -> ir::Value {
        let data = self.emit_constant(Constant::Data, Ty::Int);
        self.out.ins().load(types::I64, memory_flags(Ty::Int), data, offset as i32)
    }

    pub fn store_context(&mut self, offset: usize, word: ir::Value) {
        let data = self.emit_constant(Constant::Data, Ty::Int);
        self.out.ins().store(memory_flags(Ty::Int), word, data, offset as i32);
    }
}
