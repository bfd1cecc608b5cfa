//! Materialization of constants and addresses.
//!
//! Each is rematerialized at its use, which is cheaper than keeping it in a register, except in a
//! tight loop: an innermost one with no calls.

use cranelift_codegen::cursor::Cursor;
use cranelift_codegen::ir::immediates::{Ieee32, Ieee64};
use cranelift_codegen::ir::{self, ExternalName, GlobalValueData, InstBuilder, types};
use rustc_hash::FxHashMap;

use super::Target;
use super::translate::Translator;
use crate::mir::{Block, Constant, Ty};

/// The constants that have been hoisted to the preheader of a tight loop.
pub struct TightLoop {
    pub preheader: Block,
    /// The jump into the loop, once it has been emitted.
    pub entry: Option<ir::Inst>,
    emitted: FxHashMap<ConstantKey, ir::Value>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum ConstantKey {
    Address(Target),
    F32(Ieee32),
    F64(Ieee64),
}

impl TightLoop {
    pub fn new(preheader: Block) -> Self {
        Self { preheader, entry: None, emitted: FxHashMap::default() }
    }
}

impl Translator<'_> {
    pub fn emit_constant(&mut self, constant: Constant, ty: Ty) -> ir::Value {
        match constant {
            Constant::Int(int) => self.out.ins().iconst(types::I64, int),
            Constant::Float(bits) => self.emit_float(f64::from_bits(bits), ty),
            Constant::Address(symbol) => {
                self.materialize(ConstantKey::Address(Target::Symbol(symbol)))
            }
            Constant::Data => {
                let data = ConstantKey::Address(Target::Data);
                let data = self
                    .hoist_to_preheader(data)
                    .or(self.data)
                    .unwrap_or_else(|| self.materialize(data));
                *self.data.insert(data)
            }
            Constant::Frame => self.out.ins().stack_addr(types::I64, self.frame, 0),
            Constant::Strings => {
                self.strings.unwrap_or_else(|| self.emit_constant(Constant::Int(0), ty))
            }
        }
    }

    pub fn emit_float(&mut self, value: f64, ty: Ty) -> ir::Value {
        self.emit_float_bits(
            if ty == Ty::F32 { (value as f32).to_bits().into() } else { value.to_bits() },
            ty,
        )
    }

    pub fn emit_float_bits(&mut self, bits: u64, ty: Ty) -> ir::Value {
        let float = match ty {
            Ty::F32 => ConstantKey::F32(Ieee32::with_bits(bits as u32)),
            _ => ConstantKey::F64(Ieee64::with_bits(bits)),
        };
        // A zero takes no time to make.
        let early = (bits != 0).then(|| self.hoist_to_preheader(float)).flatten();
        early.unwrap_or_else(|| self.materialize(float))
    }

    pub fn declare_name(&mut self, target: Target) -> ExternalName {
        ExternalName::user(self.out.func.declare_imported_user_function(target.to_external_name()))
    }

    fn hoist_to_preheader(&mut self, key: ConstantKey) -> Option<ir::Value> {
        let header = self.loop_info.innermost(self.current)?;
        let natural_loop =
            self.tight_loops.get(&header).filter(|_| !self.f.blocks[self.current].is_cold)?;
        if let Some(&emitted) = natural_loop.emitted.get(&key) {
            return Some(emitted);
        }
        let position = self.out.position();
        self.out.goto_inst(natural_loop.entry?);
        let emitted = self.materialize(key);
        self.out.set_position(position);
        self.tight_loops.get_mut(&header)?.emitted.insert(key, emitted);
        Some(emitted)
    }

    fn materialize(&mut self, key: ConstantKey) -> ir::Value {
        match key {
            ConstantKey::F32(float) => self.out.ins().f32const(float),
            ConstantKey::F64(float) => self.out.ins().f64const(float),
            ConstantKey::Address(target) => {
                let name = self.declare_name(target);
                let symbol =
                    GlobalValueData::Symbol { name, offset: 0.into(), colocated: true, tls: false };
                let create = || self.out.func.create_global_value(symbol);
                let global = *self.addresses.entry(target).or_insert_with(create);
                self.out.ins().symbol_value(types::I64, global)
            }
        }
    }
}
