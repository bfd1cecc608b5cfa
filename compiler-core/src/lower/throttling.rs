//! The code that tells the runtime's throttle about loops and statements, and the inline test that
//! makes INKEY$ free while no key is waiting.

use std::mem::offset_of;

use qbide_abi::functions::{machine, throttle};
use qbide_abi::layout::VmContext;

use super::Lowerer;
use super::places::Operand;
use super::strings::{StringValue, StringView};
use crate::analysis::LoopClass;
use crate::mir::{AliasSet, Binary, Comparison, Edge, Effects, Op, Terminator, Ty, Unary, Value};

/// Keeps the cost of a loop from wrapping. A frame's time has a far lower limit.
const MAX_CHARGED_TRIP_COUNT: i64 = 1 << 20;

impl Lowerer<'_> {
    /// The hook before the node with that index.
    pub(super) fn emit_throttling(&mut self, node_index: usize) {
        if let Some(&cost) = self.info.throttling.block_costs.get(&node_index) {
            let cost = self.builder.int(cost.into());
            self.add_statement_cost(cost);
        }
        let Some(&class) = self.info.throttling.classes.get(&node_index) else { return };
        let (function, flags) = match class {
            LoopClass::Wait { is_for_input } => (&throttle::WAIT_ITERATION, &[is_for_input][..]),
            LoopClass::CountedWait => (&throttle::COUNTED_WAIT_ITERATION, &[][..]),
            LoopClass::Frame { is_game, is_counted } => {
                (&throttle::FRAME_ITERATION, &[is_game, is_counted][..])
            }
            LoopClass::Computation => (&throttle::COMPUTATION_ITERATION, &[][..]),
        };
        let words = Vec::from_iter(flags.iter().map(|&flag| self.builder.int(flag.into())));
        self.call_runtime(function, &words, Effects::default());
    }

    /// The hook on entering the FOR loop at that node, given its start, end and step.
    pub(super) fn emit_loop_cost(&mut self, node_index: usize, start: Value, limits: [Value; 2]) {
        if self.info.cfg.is_empty_loop(node_index) {
            // Old programs use empty loops as delays.
            let trip_count = self.emit_trip_count(start, limits);
            self.call_runtime(&machine::EMPTY_LOOP, &[trip_count], Effects::default());
        } else if let Some(&cost) = self.info.throttling.iteration_costs.get(&node_index) {
            let trip_count = self.emit_trip_count(start, limits);
            let trip_count =
                self.builder.binary_imm(Binary::Min, trip_count, MAX_CHARGED_TRIP_COUNT);
            let cost = self.builder.binary_imm(Binary::Multiply, trip_count, cost.into());
            self.add_statement_cost(cost);
        }
    }

    fn emit_trip_count(&mut self, start: Value, [end, step]: [Value; 2]) -> Value {
        let [start, end, step] = [start, end, step].map(|value| self.emit_to_float(value, Ty::F64));
        let distance = self.builder.binary(Binary::Subtract, end, start);
        let step_count = self.builder.binary(Binary::Divide, distance, step);
        let (step_count, one) =
            (self.builder.unary(Unary::Floor, step_count), self.builder.number(1.0, Ty::F64));
        let trip_count = self.builder.binary(Binary::Add, step_count, one);
        self.builder.emit(Op::Unary(Unary::Saturate), Ty::Int, &[trip_count])
    }

    fn add_statement_cost(&mut self, cost: Value) {
        let total = self.load_context(offset_of!(VmContext, statement_cost));
        let total = self.builder.binary(Binary::Add, total, cost);
        self.store_context(offset_of!(VmContext, statement_cost), total);
    }

    /// INKEY$, which calls the runtime only if `VmContext::has_no_key` is 0.
    pub(super) fn emit_inline_key_poll(&mut self) -> Operand {
        self.mark_scratch_stack();
        let flag =
            self.builder.emit(Op::Volatile(offset_of!(VmContext, has_no_key) as i32), Ty::Int, &[]);
        let has_no_key = self.builder.compare_imm(Comparison::NotEqual, flag, 0);
        let (join, cold) = (self.builder.create_block(), self.builder.create_cold_block());
        let jump = |words: [Value; 2]| {
            Terminator::jump(Edge { to: join, args: words.into_iter().collect() })
        };
        self.builder.continue_if(has_no_key, cold);
        let empty = self.emit_literal(b"");
        self.builder.terminate(jump([empty.start, empty.length]));
        self.builder.switch_to(cold);
        let key = self.call_runtime(&machine::INKEY, &[], Effects::default());
        self.builder.terminate(jump(key.into()));
        self.builder.switch_to(join);
        let [start, length] = [Ty::Int; 2].map(|ty| self.builder.add_block_parameter(join, ty));
        Operand::StringValue(StringValue::StringView(StringView {
            start,
            length,
            alias_set: AliasSet::NONE,
        }))
    }
}
