//! Lowering of FOR and NEXT, as a rotated loop: one test before it, and one at its latch.

use super::Lowerer;
use super::numbers::{number_type, register_type};
use super::places::Location;
use crate::analysis::is_literal;
use crate::hir::{Expr, LabelId, LoopId, NumType, Op, Place};
use crate::mir::{Binary, Block, Comparison, Terminator, Value};

struct Loop<'p> {
    id: LoopId,
    counter: &'p Place,
    start: &'p Expr,
    /// The end and the step.
    limits: [&'p Expr; 2],
    exit: LabelId,
}

impl<'a> Lowerer<'a> {
    fn get_loop(&self, node_index: usize) -> Loop<'a> {
        match self.info.cfg.nodes[node_index].op {
            Op::For { id, counter, start, end, step, exit } => {
                Loop { id: *id, counter, start, limits: [end, step], exit: *exit }
            }
            other => unreachable!("{other:?} starts no loop"),
        }
    }

    pub(super) fn lower_for(&mut self, node_index: usize) {
        let Loop { id, counter, start, limits, exit } = self.get_loop(node_index);
        let ty = number_type(start.ty);
        let start = self.lower_number(start);
        let values = limits.map(|limit| self.lower_number(limit));
        for ((object, limit), value) in
            self.info.objects.loop_limits(id).into_iter().zip(limits).zip(values)
        {
            if !is_literal(limit) {
                let location = self.get_location(object);
                self.store_number(location, ty, value);
            }
        }
        let location = self.locate(counter);
        self.store_counter(location, counter, start, ty);
        self.free_temporaries();

        let (entry, exit) = (self.builder.create_block(), self.get_label_block(exit));
        self.emit_loop_test(start, values, entry, exit);
        self.builder.switch_to(entry);
        self.emit_loop_cost(node_index, start, values);
        self.jump_to_node(node_index + 1);
    }

    /// A counter that has not passed its end fits its type, so only the last iteration is checked.
    pub(super) fn lower_next(&mut self, id: LoopId, node_index: usize) {
        let first = self.info.cfg.loops[id];
        let Loop { counter, start, limits, .. } = self.get_loop(first);
        let (ty, location) = (number_type(start.ty), self.locate(counter));
        let objects = self.info.objects.loop_limits(id);
        let values @ [_, step] = [0, 1].map(|which| match is_literal(limits[which]) {
            true => self.lower_number(limits[which]),
            false => {
                let location = self.get_location(objects[which]);
                self.load_number(location, ty)
            }
        });
        let before = self.load_number(location, number_type(counter.ty));
        let before = self.emit_to_float(before, self.builder.ty(step));
        let after = self.emit_without_wrapping(Binary::Add, before, step, ty);
        let (again, done) = (self.builder.create_block(), self.builder.create_block());
        self.emit_loop_test(after, values, again, done);
        for (block, to) in [(again, first + 1), (done, node_index + 1)] {
            self.builder.switch_to(block);
            let value = if block == done { self.emit_narrowing(after, ty) } else { after };
            self.store_counter(location, counter, value, ty);
            self.jump_to_node(to);
        }
    }

    /// Stores `value`, whose type `ty` may be wider than that of `counter`.
    fn store_counter(&mut self, location: Location, counter: &Place, value: Value, ty: NumType) {
        let own_type = number_type(counter.ty);
        let value = match own_type {
            _ if own_type == ty => value,
            _ if own_type.is_integer() => self.emit_wrap(value, own_type),
            _ => self.emit_to_float(value, register_type(counter.ty)),
        };
        self.store_number(location, own_type, value);
    }

    fn emit_loop_test(
        &mut self,
        counter: Value,
        [end, step]: [Value; 2],
        body: Block,
        exit: Block,
    ) {
        let test = |this: &mut Self, comparison| {
            let is_inside = this.builder.compare(comparison, counter, end);
            this.builder.terminate(Terminator::branch(is_inside, body, exit));
        };
        let counts_up = match (self.builder.as_int(step), self.builder.as_float(step)) {
            (Some(step), _) => step >= 0,
            (_, Some(step)) => step >= 0.0,
            _ => {
                let (counts_up, down) = (
                    self.builder.compare_imm(Comparison::GreaterOrEqual, step, 0),
                    self.builder.create_block(),
                );
                self.builder.continue_if(counts_up, down);
                test(self, Comparison::LessOrEqual);
                self.builder.switch_to(down);
                false
            }
        };
        test(self, if counts_up { Comparison::LessOrEqual } else { Comparison::GreaterOrEqual });
    }
}
