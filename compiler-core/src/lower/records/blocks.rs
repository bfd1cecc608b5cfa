//! Lowering of `_MEMGET` and `_MEMPUT` of a number.
//!
//! The access is checked against the runtime's table of blocks, which only a call can change. So
//! in a loop without calls the lookup is invariant, and the range check is like a subscript's.

use std::mem::offset_of;

use qbide_abi::functions::qb64::memory;
use qbide_abi::layout::{BlockEntry, VmContext};

use crate::analysis::Mode;
use crate::hir::{Argument, Expr, Type};
use crate::layout::size_of_type;
use crate::lower::Lowerer;
use crate::lower::places::{Location, Operand};
use crate::mir::{AliasSet, Binary, Comparison, Constant, Effects, Range, Test, Ty, Value, Width};

const ADDRESSES: Range = Range::integral(0.0, memory::MAX_ADDRESS as f64);

impl Lowerer<'_> {
    /// A `call` of `LOAD_NUMBER` or `STORE_NUMBER`.
    pub(in crate::lower) fn lower_block_access(
        &mut self,
        call: &Expr,
        arguments: &[Argument],
    ) -> Option<Operand> {
        let operands = Vec::from_iter(arguments.iter().flat_map(Argument::expressions));
        let values = Vec::from_iter(operands.iter().map(|operand| self.lower_number(operand)));
        let Some(&stored) = values.get(2) else {
            let location = self.locate_in_block(values[0], values[1], call.ty);
            return Some(self.load_operand(location, call.ty));
        };
        let stored = self.canonicalize_zero(stored);
        let location = self.locate_in_block(values[0], values[1], operands[2].ty);
        self.store_operand(location, operands[2].ty, Operand::Number(stored));
        None
    }

    /// Checks that a value of type `ty` at `offset` is inside the block that has `key`.
    fn locate_in_block(&mut self, key: Value, offset: Value, ty: Type) -> Location {
        let context = Location::indirect(
            self.builder.constant(Constant::Data, Ty::Int),
            AliasSet::BLOCK_TABLE,
        );
        let [table, mask] = [offset_of!(VmContext, block_table), offset_of!(VmContext, block_mask)]
            .map(|field| self.load_word(context.plus(field as i32)));
        let index = self.builder.binary(Binary::And, key, mask);
        let skipped =
            self.builder.binary_imm(Binary::Multiply, index, size_of::<BlockEntry>() as i64);
        let entry = Location::indirect(
            self.builder.binary(Binary::Add, table, skipped),
            AliasSet::BLOCK_TABLE,
        );
        let live_key = self.load_word(entry.plus(offset_of!(BlockEntry, key) as i32));
        let [start, size] = [offset_of!(BlockEntry, start), offset_of!(BlockEntry, size)]
            .map(|field| self.load_ranged(entry.plus(field as i32), Width::I64, ADDRESSES));

        let width = i64::from(size_of_type(self.info.program, ty));
        let excluded = self.builder.binary_imm(Binary::Min, size, width - 1);
        let count = self.builder.binary(Binary::Subtract, size, excluded);
        let report = |this: &mut Self| {
            let words = [key, offset, this.builder.int(width)];
            this.call_noreturn(&memory::REPORT_ACCESS, &words, Effects::default());
        };
        let is_live = self.builder.compare(Comparison::Equal, live_key, key);
        self.require_or(is_live, report);
        let position = self.builder.binary(Binary::Subtract, offset, start);
        let is_inside = self.builder.test(Test::Below, &[position, count]);
        self.require_or(is_inside, report);

        // A fragment does not know which variables the runtime keeps the addresses of.
        let lent = AliasSet::ESCAPES
            | AliasSet::STRING_DATA
            | AliasSet::ALL.when(self.info.mode == Mode::Fragment);
        Location::indirect(offset, lent)
    }
}
