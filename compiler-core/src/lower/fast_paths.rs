//! Inline fast paths for VAL, UCASE$ and LCASE$ of a single character, and for INKEY$.

mod pixels;

use qbide_abi::Kind;
use qbide_abi::RuntimeFunction;
use qbide_abi::functions::{machine, text};

use super::Lowerer;
use super::places::Operand;
use super::strings::{StringValue, StringView};
use crate::hir::Argument;
use crate::mir::{AliasSet, Binary, Effects, Test, Ty, Value};

const CASE_GAP: i64 = (b'a' - b'A') as i64;

impl Lowerer<'_> {
    /// Returns `None`, without evaluating anything, unless the function has a fast path.
    pub(super) fn try_lower_fast_path(
        &mut self,
        runtime_function: &'static RuntimeFunction,
        arguments: &[Argument],
    ) -> Option<Operand> {
        if *runtime_function == machine::INKEY && self.is_hot() {
            return Some(self.emit_inline_key_poll());
        }
        if let Some(operand) = self.try_lower_pixel_call(runtime_function, arguments) {
            return Some(operand);
        }
        let [Argument::Value(argument)] = arguments else { return None };
        if ![
            &text::VAL,
            &qbide_abi::functions::qb64::numbers::VAL_UNBOUNDED,
            &text::VAL_GW,
            &text::UCASE,
            &text::LCASE,
        ]
        .contains(&runtime_function)
            || !self.is_hot()
        {
            return None;
        }
        Some(match self.lower_string(argument) {
            StringValue::Character(code) if runtime_function.result == Some(Kind::Double) => {
                Operand::Number(self.emit_digit_value(code))
            }
            StringValue::Character(code) if *runtime_function == text::UCASE => {
                self.emit_case_conversion(code, b'a', -CASE_GAP)
            }
            StringValue::Character(code) => self.emit_case_conversion(code, b'A', CASE_GAP),
            longer => self.call_with_string(runtime_function, longer),
        })
    }

    fn emit_digit_value(&mut self, code: Value) -> Value {
        let (value, zero) = (self.builder.add_imm(code, -i64::from(b'0')), self.builder.int(0));
        let is_digit = self.builder.test(Test::Within(0, 9), &[value]);
        let value = self.emit_fast_and_slow_paths(&[is_digit], |_| value, |_| zero);
        self.emit_to_float(value, Ty::F64)
    }

    /// Adds `by` to `code` if it is one of the 26 letters from `first`.
    fn emit_case_conversion(&mut self, code: Value, first: u8, by: i64) -> Operand {
        let is_letter =
            self.builder.test(Test::Within(first.into(), i32::from(first) + 25), &[code]);
        let change = self.builder.binary_imm(Binary::Multiply, is_letter, by);
        Operand::StringValue(StringValue::Character(self.builder.binary(Binary::Add, code, change)))
    }

    fn call_with_string(
        &mut self,
        runtime_function: &'static RuntimeFunction,
        string: StringValue,
    ) -> Operand {
        let words = self.emit_string_words([string]);
        if runtime_function.result == Some(Kind::Double) {
            return Operand::Number(
                self.call_runtime(runtime_function, &words, Effects::default()).0,
            );
        }
        self.mark_scratch_stack();
        let (start, length) = self.call_runtime(runtime_function, &words, Effects::default());
        Operand::StringValue(StringValue::StringView(StringView {
            start,
            length,
            alias_set: AliasSet::NONE,
        }))
    }
}
