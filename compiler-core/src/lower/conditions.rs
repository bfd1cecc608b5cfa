//! Lowering of comparisons, conditional branches and conditional expressions.
//!
//! BASIC evaluates both operands of AND and OR, since either may fail or call. So all operands are
//! evaluated first, and only the comparisons themselves are short-circuited.

use qbide_abi::functions::storage;

use super::Lowerer;
use super::numbers::number_type;
use super::places::{Location, Operand};
use super::strings::{StringValue, StringView};
use crate::analysis::visit::visit_expr;
use crate::hir::{BinaryOp, Expr, ExprKind, Type};
use crate::mir::{
    AliasSet, Binary, Block, Comparison, Edge, Effects, Terminator, Ty, Value, Width,
};

enum Condition<'e> {
    /// 1 or 0.
    Flag(Value),
    /// The bytes are the second view's, if it is a literal.
    SameString(StringView, StringView, Option<&'e [u8]>),
    Not(Box<Condition<'e>>),
    Both(Box<[Condition<'e>; 2]>),
}

impl Condition<'_> {
    fn negated(self) -> Self {
        Self::Not(Box::new(self))
    }
}

/// Whether an integer can only be -1 or 0.
fn is_boolean(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Compare(..) => true,
        ExprKind::Not(operand) => is_boolean(operand),
        ExprKind::Convert(operand) => {
            let ty = number_type(expr.ty);
            ty.is_integer() && !ty.is_unsigned() && is_boolean(operand)
        }
        ExprKind::Binary(BinaryOp::And | BinaryOp::Or, left, right) => {
            is_boolean(left) && is_boolean(right)
        }
        _ => false,
    }
}

fn as_string_literal(expr: &Expr) -> Option<&[u8]> {
    if let ExprKind::String(string) = &expr.kind { Some(string) } else { None }
}

impl Lowerer<'_> {
    pub(super) fn lower_branch(&mut self, condition: &Expr, yes: Block, no: Block) {
        let tree = if is_boolean(condition) {
            // A later call could change a string that an earlier comparison has yet to read.
            let is_stable = self.collect_writes([condition]) == AliasSet::NONE;
            self.lower_condition(condition, is_stable)
        } else {
            let value = self.lower_number(condition);
            Condition::Flag(self.builder.compare_imm(Comparison::NotEqual, value, 0))
        };
        self.free_temporaries();
        self.emit_branches(tree, yes, no);
    }

    /// A comparison as 1 or 0.
    pub(super) fn lower_flag(&mut self, comparison: &Expr) -> Value {
        match self.lower_condition(comparison, true) {
            Condition::Flag(flag) => flag,
            tree => {
                let [yes, no, join] = [(); 3].map(|()| self.builder.create_block());
                self.emit_branches(tree, yes, no);
                for (block, flag) in [(yes, 1), (no, 0)] {
                    let flag = self.builder.int(flag);
                    self.builder.switch_to(block);
                    self.builder.jump_with_value(join, flag);
                }
                self.builder.switch_to(join);
                self.builder.add_block_parameter(join, Ty::Int)
            }
        }
    }

    fn lower_condition<'e>(&mut self, expr: &'e Expr, may_defer: bool) -> Condition<'e> {
        match &expr.kind {
            ExprKind::Compare(comparison, left, right) if left.ty != Type::String => {
                let operands = [left, right].map(|operand| self.lower_number(operand));
                Condition::Flag(self.emit_comparison(*comparison, operands, number_type(left.ty)))
            }
            ExprKind::Compare(..) if !may_defer => Condition::Flag(self.lower_flag(expr)),
            ExprKind::Compare(comparison, left, right) if as_string_literal(left).is_some() => {
                self.lower_string_comparison(comparison.swapped(), right, left)
            }
            ExprKind::Compare(comparison, left, right) => {
                self.lower_string_comparison(*comparison, left, right)
            }
            ExprKind::Not(operand) => self.lower_condition(operand, may_defer).negated(),
            ExprKind::Convert(operand) => self.lower_condition(operand, may_defer),
            ExprKind::Binary(op, left, right) => {
                let sides = [left, right].map(|side| self.lower_condition(side, may_defer));
                match op {
                    BinaryOp::And => Condition::Both(Box::new(sides)),
                    _ => Condition::Both(Box::new(sides.map(Condition::negated))).negated(),
                }
            }
            _ => unreachable!("{expr:?} is not a truth value"),
        }
    }

    fn lower_string_comparison<'e>(
        &mut self,
        comparison: Comparison,
        left: &Expr,
        right: &'e Expr,
    ) -> Condition<'e> {
        let strings = self.lower_strings([left, right], AliasSet::NONE);
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        let [left_key, right_key] = match (strings[0], strings[1]) {
            (StringValue::Character(left), StringValue::Character(right)) => [left, right],
            (left, _) if as_string_literal(right) == Some(&[]) => {
                [self.emit_length(left), self.builder.int(0)]
            }
            (left, other) if is_equality && self.is_hot() => {
                let same = Condition::SameString(
                    self.emit_view(left),
                    self.emit_view(other),
                    as_string_literal(right),
                );
                return if comparison == Comparison::Equal { same } else { same.negated() };
            }
            (left @ StringValue::Character(_), right)
            | (left, right @ StringValue::Character(_))
                if self.is_hot() =>
            {
                [left, right].map(|string| self.emit_sort_key(string))
            }
            (left, right) => {
                let words = self.emit_string_words([left, right]);
                [
                    self.call_runtime(&storage::COMPARE, &words, Effects::default()).0,
                    self.builder.int(0),
                ]
            }
        };
        Condition::Flag(self.builder.compare(comparison, left_key, right_key))
    }

    /// A key that orders any string correctly against a single character.
    fn emit_sort_key(&mut self, string: StringValue) -> Value {
        let code = self.emit_first_code(string);
        let (doubled, length) =
            (self.builder.binary(Binary::Add, code, code), self.emit_length(string));
        let is_longer = self.builder.compare_imm(Comparison::Greater, length, 1);
        self.builder.binary(Binary::Add, doubled, is_longer)
    }

    fn emit_branches(&mut self, tree: Condition, yes: Block, no: Block) {
        match tree {
            Condition::Flag(flag) => self.builder.terminate(Terminator::branch(flag, yes, no)),
            Condition::Not(tree) => self.emit_branches(*tree, no, yes),
            Condition::Both(sides) => {
                let ([first, second], between) = (*sides, self.builder.create_block());
                self.emit_branches(first, between, no);
                self.builder.switch_to(between);
                self.emit_branches(second, yes, no);
            }
            Condition::SameString(left, right, literal) => {
                let same_length =
                    self.builder.compare(Comparison::Equal, left.length, right.length);
                self.builder.continue_if(same_length, no);
                match literal {
                    Some(bytes) if bytes.len() <= 16 => {
                        self.emit_literal_comparison(left.start, bytes, no)
                    }
                    _ => {
                        let words =
                            self.emit_string_words([left, right].map(StringValue::StringView));
                        let same = self.call_runtime(&storage::EQUAL, &words, Effects::default()).0;
                        self.builder.continue_if(same, no);
                    }
                }
                self.builder.terminate(Terminator::jump(yes));
            }
        }
    }

    /// Two loads, which may overlap, cover any literal up to twice their width.
    fn emit_literal_comparison(&mut self, start: Value, bytes: &[u8], otherwise: Block) {
        let width = Width::largest_within(bytes.len() as u32);
        let size = width.bytes() as usize;
        for offset in (0..bytes.len()).step_by(size).map(|offset| offset.min(bytes.len() - size)) {
            let expected = self.bytes_as_number(&bytes[offset..], width);
            let found = self
                .load(Location::indirect(start, AliasSet::STRING_DATA).plus(offset as i32), width);
            let is_same = self.builder.compare(Comparison::Equal, found, expected);
            self.builder.continue_if(is_same, otherwise);
        }
    }
}

/// Whether evaluating `expr` may leave a temporary on the scratch stack.
fn may_use_scratch(expr: &Expr) -> bool {
    let mut is_found = false;
    visit_expr(expr, &mut |part| {
        is_found |= match part.kind {
            ExprKind::Call(..) | ExprKind::Native(..) | ExprKind::Runtime(..) => true,
            _ => !matches!(part.ty, Type::Num(_)),
        }
    });
    is_found
}

impl Lowerer<'_> {
    /// Evaluates only the value that the condition selects.
    pub(super) fn lower_conditional(&mut self, operands: &[Expr; 3]) -> Operand {
        let [condition, values @ ..] = operands;
        // What a node keeps until its end must be defined before the paths divide.
        if values.iter().any(may_use_scratch) {
            self.mark_scratch_stack();
        }
        let condition = self.lower_number(condition);
        let flag = self.builder.compare_imm(Comparison::NotEqual, condition, 0);
        let [first, second, join] = [(); 3].map(|()| self.builder.create_block());
        self.builder.terminate(Terminator::branch(flag, first, second));
        let (mut alias_set, mut ty) = (AliasSet::NONE, Ty::Int);
        for (block, value) in [first, second].into_iter().zip(values) {
            self.builder.switch_to(block);
            self.record_unspillable_read();
            let args = if value.ty == Type::String {
                let string = self.lower_string(value);
                alias_set |= string.alias_set();
                self.emit_string_words([string]).into_iter().collect()
            } else {
                let number = self.lower_number(value);
                ty = self.builder.ty(number);
                [number].into_iter().collect()
            };
            self.builder.terminate(Terminator::jump(Edge { to: join, args }));
        }
        self.builder.switch_to(join);
        let result = self.builder.add_block_parameter(join, ty);
        if values[0].ty != Type::String {
            return Operand::Number(result);
        }
        let length = self.builder.add_block_parameter(join, Ty::Int);
        Operand::StringValue(StringValue::StringView(StringView {
            start: result,
            length,
            alias_set,
        }))
    }
}
