//! Calls of C functions, by the System V convention and the rules in `docs/extending.md`.
//!
//! A string is always passed as a temporary copy, since no variable has space for a NUL terminator.

use std::hash::{DefaultHasher, Hash, Hasher};

use qbide_abi::Kind;
use qbide_abi::functions::native::{C_TEMPORARY, C_TEXT, CALL_C, ENTER_C, LEAVE_C};
use qbide_abi::functions::storage;
use qbide_abi::tables::Fault;

use super::Lowerer;
use super::numbers::{number_type, register_type};
use super::places::{Location, Operand};
use super::runtime_calls::RUNTIME_EFFECTS;
use super::strings::{StringValue, StringView};
use crate::hir::{Argument, ArrayId, Expr, Native, Place, Type};
use crate::mir::{AliasSet, Call, Comparison, Effects, Range, Symbol, Ty, Value, Values};

/// An argument whose expressions have been evaluated.
enum EvaluatedArgument<'e> {
    Word(Value),
    /// The address of a copy that a NUL ends, and the length without that.
    StringValue([Value; 2]),
    Place(&'e Place, Values),
    Array(ArrayId, Values),
}

/// What a call passes.
#[derive(Default)]
struct NativeArguments {
    /// One for each parameter.
    words: Vec<Value>,
    /// The lengths of the string arguments. These follow the parameters, where C may ignore them.
    lengths: Vec<Value>,
    /// The string of each string variable, and then of its copy.
    copies: Vec<[Value; 4]>,
}

impl Lowerer<'_> {
    pub(super) fn lower_native_call(
        &mut self,
        call: &Expr,
        native: &Native,
        arguments: &[Argument],
    ) -> Option<Operand> {
        let pairs = arguments.iter().zip(&native.by_value);
        let evaluated: Vec<_> =
            pairs.map(|(it, &by_value)| self.evaluate_c_argument(it, by_value)).collect();
        let mut passed = NativeArguments::default();
        evaluated.into_iter().for_each(|argument| self.pass_to_c(argument, &mut passed));

        let effects = self.summarize_call(call).effects | RUNTIME_EFFECTS;
        self.enter_c(native);
        let result = self.call_c(&[passed.words, passed.lengths].concat(), call.ty, effects);
        // C's custom is to put the destination first, so that wins if a variable is passed twice.
        for copy in passed.copies.iter().rev() {
            let words = [copy.as_slice(), &[self.builder.int(0)]].concat();
            self.call_runtime(&storage::OVERWRITE, &words, effects);
        }
        self.call_runtime(&LEAVE_C, &[], Effects::default());
        (call.ty != Type::Void).then(|| self.convert_c_result(result, call.ty))
    }

    fn evaluate_c_argument<'e>(
        &mut self,
        argument: &'e Argument,
        by_value: bool,
    ) -> EvaluatedArgument<'e> {
        match argument {
            Argument::Place(place) => EvaluatedArgument::Place(place, self.lower_subscripts(place)),
            Argument::Tail(array, subscripts) => EvaluatedArgument::Array(
                *array,
                subscripts.iter().map(|it| self.lower_subscript(it)).collect(),
            ),
            Argument::Value(value) if value.ty == Type::String => {
                let string = self.lower_string(value);
                EvaluatedArgument::StringValue(self.emit_c_string(string))
            }
            Argument::Value(value) => {
                let number = self.lower_number(value);
                let number = self.canonicalize_zero(number);
                if by_value {
                    return EvaluatedArgument::Word(number);
                }
                self.mark_scratch_stack();
                let cell = self.call_runtime(&C_TEMPORARY, &[], Effects::default()).0;
                self.store_operand(
                    Location::indirect(cell, AliasSet::STRING_DATA),
                    value.ty,
                    Operand::Number(number),
                );
                EvaluatedArgument::Word(cell)
            }
            Argument::Array(_) | Argument::Label(_) | Argument::Omitted => {
                unreachable!("{argument:?} is not for C")
            }
        }
    }

    /// Addresses are taken last, since a call among the arguments may move an array.
    fn pass_to_c(&mut self, argument: EvaluatedArgument, passed: &mut NativeArguments) {
        let word = match argument {
            EvaluatedArgument::Word(word) => word,
            EvaluatedArgument::StringValue([start, length]) => {
                passed.lengths.push(length);
                start
            }
            EvaluatedArgument::Place(place, subscripts) => {
                let own = self.emit_place_words(place, &subscripts, Kind::Bytes);
                if !matches!(place.ty, Type::String | Type::FixedString(_)) {
                    return passed.words.push(own[0]);
                }
                let view = StringView { start: own[0], length: own[1], alias_set: AliasSet::NONE };
                let [start, length] = self.emit_c_string(StringValue::StringView(view));
                passed.lengths.push(length);
                passed.copies.push([own[0], length, start, length]);
                start
            }
            EvaluatedArgument::Array(array, subscripts) => {
                let [start, size] = self.emit_array_tail(array, &subscripts);
                let has_elements = self.builder.compare_imm(Comparison::NotEqual, size, 0);
                self.require(has_elements, Fault::NotDimensioned);
                start
            }
        };
        passed.words.push(word);
    }

    fn emit_c_string(&mut self, string: StringValue) -> [Value; 2] {
        self.mark_scratch_stack();
        let nul = StringValue::Character(self.builder.int(0));
        [self.copy_to_scratch(&[string, nul]).start, self.emit_length(string)]
    }

    fn enter_c(&mut self, native: &Native) {
        let mut key = DefaultHasher::new();
        (&native.library, &native.name).hash(&mut key);
        let mut words = vec![self.builder.int(key.finish() as i64)];
        for string in [native.library.as_deref(), Some(&native.name)] {
            words.extend(match string {
                Some(string) => {
                    let start =
                        self.builder.symbol_address(Symbol::Literal(string.as_bytes().into()));
                    [start, self.builder.int(string.len() as i64)]
                }
                None => [0, -1].map(|word| self.builder.int(word)),
            });
        }
        self.call_runtime(&ENTER_C, &words, Effects::default());
    }

    fn call_c(&mut self, words: &[Value], result: Type, effects: Effects) -> Value {
        let ty = if let Type::Num(_) = result { register_type(result) } else { Ty::Int };
        let call = Call {
            // A symbol has one signature, so each call needs its own.
            callee: self.builder.add_symbol(Symbol::RuntimeFunction(&CALL_C)),
            preserves_registers: false,
            results: [ty].into_iter().collect(),
            range: Range::any(ty),
            effects,
            site: None,
        };
        self.builder.emit_call(call, words)
    }

    fn convert_c_result(&mut self, result: Value, ty: Type) -> Operand {
        if ty == Type::String {
            self.mark_scratch_stack();
            let (start, length) = self.call_runtime(&C_TEXT, &[result], Effects::default());
            return Operand::StringValue(StringValue::StringView(StringView {
                start,
                length,
                alias_set: AliasSet::NONE,
            }));
        }
        Operand::Number(match number_type(ty) {
            // C leaves the rest of the register as it likes.
            integer if integer.is_integer() => self.emit_wrap(result, integer),
            float => self.emit_narrowing(result, float),
        })
    }
}
