//! Lowering of calls of runtime functions.
//!
//! Nothing unwinds: a function that can fail returns a status, which the caller checks.

use qbide_abi as abi;
use qbide_abi::Kind;
use qbide_abi::RuntimeFunction;
use qbide_abi::functions::qb64::memory;
use qbide_abi::functions::{input, interpreted, maths, storage};
use qbide_abi::layout::StringDescriptor;
use qbide_abi::tables::Fault;
use smallvec::SmallVec;

use super::Lowerer;
use super::places::{Operand, STRING_LENGTHS};
use super::strings::{StringValue, StringView};
use crate::analysis::Mode;
use crate::hir::{Argument, Expr, Place, Type};
use crate::layout::size_of_type;
use crate::mir::{
    AliasSet, Call, Comparison, Effects, MAX_EXACT_SINGLE, Op, Range, SiteId, Symbol, Terminator,
    Ty, Value, Values, Width,
};

/// What any call that is not a pure function of its arguments may do.
pub const RUNTIME_EFFECTS: Effects =
    Effects::changing(AliasSet::RUNTIME.union(AliasSet::STRING_DATA));

fn register_type(kind: Option<Kind>) -> Ty {
    match kind {
        Some(Kind::Single) => Ty::F32,
        Some(Kind::Double) => Ty::F64,
        _ => Ty::Int,
    }
}

/// Whether `runtime_function` is SIN or the like, whose results for the two zeros are equal.
fn is_unary_math_function(runtime_function: &RuntimeFunction) -> bool {
    runtime_function.effects == abi::Effects::Pure
        && runtime_function.parameters.len() == 1
        && register_type(runtime_function.result) != Ty::Int
}

fn result_range(runtime_function: &RuntimeFunction, data: Option<Range>) -> Range {
    let reads =
        [&input::READ_INTEGER, &input::READ_SINGLE, &input::READ_DOUBLE, &interpreted::DATA_PREFIX]
            .contains(&runtime_function);
    if let Some(range) = data.filter(|range| reads && range.magnitude() <= MAX_EXACT_SINGLE) {
        // These bounds are exact in every type.
        return Range {
            low: range.low.floor(),
            high: range.high.ceil(),
            is_integral: range.is_integral || runtime_function.result == Some(Kind::Long),
        };
    }
    match runtime_function.result {
        _ if *runtime_function == maths::RND => Range::real(0.0, 1.0_f32.next_down().into()),
        _ if *runtime_function == storage::FIND => STRING_LENGTHS,
        Some(Kind::Flag) => Range::integral(-1.0, 0.0),
        Some(Kind::Integer) => Range::of_width(Width::I32),
        Some(Kind::UnsignedInteger) => Range::of_width(Width::U32),
        kind => Range::any(register_type(kind)),
    }
}

impl Lowerer<'_> {
    /// A built-in statement or function. If the function does not return, this terminates the
    /// block.
    pub(super) fn lower_runtime_call(
        &mut self,
        call: &Expr,
        runtime_function: &'static RuntimeFunction,
        arguments: &[Argument],
    ) -> Option<Operand> {
        if [&memory::LOAD_NUMBER, &memory::STORE_NUMBER].contains(&runtime_function) {
            return self.lower_block_access(call, arguments);
        }
        if let Some(operand) = self.try_lower_fast_path(runtime_function, arguments) {
            return Some(operand);
        }
        let mut effects = self.summarize_call(call).effects;
        effects.reads |= AliasSet::DESCRIPTORS;
        let (words, viewed) =
            self.lower_runtime_arguments(runtime_function, arguments, effects.writes);
        if runtime_function.effects == abi::Effects::Exits {
            self.call_noreturn(runtime_function, &words, effects);
            return None;
        }
        if runtime_function.result == Some(Kind::Text) {
            self.mark_scratch_stack();
        }
        let (value, length) = self.call_runtime(runtime_function, &words, effects);
        Some(match (runtime_function.result?, call.ty) {
            (Kind::Text, _) => Operand::StringValue(StringValue::StringView(StringView {
                start: value,
                length,
                alias_set: viewed,
            })),
            (Kind::Single | Kind::Double | Kind::Flag, _) | (_, Type::Void) => {
                Operand::Number(value)
            }
            (_, ty) => Operand::Number(self.require_fits(value, super::numbers::number_type(ty))),
        })
    }

    /// The argument words, and the alias set of the variables that string arguments may point into.
    fn lower_runtime_arguments(
        &mut self,
        runtime_function: &RuntimeFunction,
        arguments: &[Argument],
        writes: AliasSet,
    ) -> (Vec<Value>, AliasSet) {
        let mut viewed = AliasSet::NONE;
        let evaluated = arguments.iter().enumerate().map(|(index, argument)| match argument {
            Argument::Value(value) if value.ty == Type::String => {
                let later = self
                    .collect_writes(arguments[index + 1..].iter().flat_map(Argument::expressions));
                let string = self.lower_strings([value], writes | later)[0];
                viewed |= string.alias_set();
                self.emit_string_words([string]).into_iter().collect()
            }
            Argument::Value(value) => {
                let number = self.lower_number(value);
                let is_observable = !is_unary_math_function(runtime_function);
                SmallVec::from([if is_observable {
                    self.canonicalize_zero(number)
                } else {
                    number
                }])
            }
            _ => argument
                .expressions()
                .iter()
                .map(|subscript| self.lower_subscript(subscript))
                .collect(),
        });
        let evaluated: Vec<Values> = evaluated.collect();

        let mut words = Vec::new();
        for ((parameter, argument), values) in
            runtime_function.parameters.iter().zip(arguments).zip(evaluated)
        {
            match argument {
                Argument::Value(_) => words.extend(values),
                Argument::Place(place) => {
                    words.extend(self.emit_place_words(place, &values, parameter.kind))
                }
                Argument::Array(array) => words.push(self.emit_descriptor_argument(*array).0),
                Argument::Tail(array, _) => words.extend(self.emit_array_tail(*array, &values)),
                Argument::Label(label) => words.push(self.emit_label(self.info.cfg.labels[*label])),
                Argument::Omitted => words.extend(self.emit_omitted_argument(parameter.kind)),
            }
        }
        (words, viewed)
    }

    pub(super) fn emit_place_words(
        &mut self,
        place: &Place,
        subscripts: &[Value],
        kind: Kind,
    ) -> Values {
        let location = self.locate_with(place, subscripts);
        match (kind, place.ty) {
            (Kind::String | Kind::Array, _) => SmallVec::from([self.emit_address(location)]),
            (_, Type::String) => SmallVec::from([
                self.load_word(location.plus(StringDescriptor::START)),
                self.load_length(location),
            ]),
            (_, ty) => SmallVec::from([
                self.emit_address(location),
                self.builder.int(size_of_type(self.info.program, ty).into()),
            ]),
        }
    }

    fn emit_omitted_argument(&mut self, kind: Kind) -> Values {
        match kind {
            Kind::Single | Kind::Double => {
                SmallVec::from([self.builder.number(f64::NAN, register_type(Some(kind)))])
            }
            Kind::Text | Kind::Bytes => SmallVec::from([self.builder.int(0), self.builder.int(-1)]),
            Kind::Label | Kind::String | Kind::Array => SmallVec::from([self.builder.int(0)]),
            Kind::Integer
            | Kind::Long
            | Kind::UnsignedInteger
            | Kind::UnsignedLong
            | Kind::Flag => SmallVec::from([self.builder.int(i64::MIN)]),
        }
    }

    /// The result and the status, which for string is its length. A failure is raised.
    pub(super) fn call_runtime(
        &mut self,
        runtime_function: &'static RuntimeFunction,
        words: &[Value],
        mut effects: Effects,
    ) -> (Value, Value) {
        let has_status = runtime_function.can_fail || runtime_function.result == Some(Kind::Text);
        let is_function = runtime_function.effects == abi::Effects::Pure
            && runtime_function.result.is_some_and(|it| it != Kind::Text);
        effects |=
            if is_function { Effects::reading(AliasSet::STRING_DATA) } else { RUNTIME_EFFECTS };
        let ty = register_type(runtime_function.result);
        let results = [ty].into_iter().chain(has_status.then_some(Ty::Int)).collect();
        let (callee, range) = (
            self.builder.intern_symbol(Symbol::RuntimeFunction(runtime_function)),
            result_range(runtime_function, self.info.data_range),
        );
        let call = Call { callee, preserves_registers: false, results, range, effects, site: None };
        let value = self.builder.emit_call(call, words);
        let status =
            if has_status { self.builder.emit(Op::SecondResult, Ty::Int, &[value]) } else { value };
        if runtime_function.can_fail {
            let succeeded = self.builder.compare_imm(Comparison::GreaterOrEqual, status, 0);
            self.require(succeeded, Fault::Pending);
        }
        (value, status)
    }

    /// Calls a runtime function that returns only if it fails, and terminates the block.
    pub(super) fn call_noreturn(
        &mut self,
        runtime_function: &'static RuntimeFunction,
        words: &[Value],
        effects: Effects,
    ) {
        // A debuggee keeps its variables after its end.
        let effects = effects | Effects::reading(AliasSet::ALL.when(self.info.mode != Mode::Plain));
        self.call_without_result(Symbol::RuntimeFunction(runtime_function), words, effects, None);
        if runtime_function.can_fail {
            self.emit_raise(Fault::Pending)
        } else {
            self.builder.terminate(Terminator::default())
        }
    }

    pub(super) fn call_preserving(
        &mut self,
        runtime_function: &'static RuntimeFunction,
        words: &[Value],
        effects: Effects,
        site: Option<SiteId>,
    ) {
        self.call_without_result(
            Symbol::PreservingRuntimeFunction(runtime_function),
            words,
            effects,
            site,
        );
    }

    fn call_without_result(
        &mut self,
        symbol: Symbol,
        words: &[Value],
        effects: Effects,
        site: Option<SiteId>,
    ) {
        let preserves = matches!(symbol, Symbol::PreservingRuntimeFunction(_));
        let (callee, effects) = (self.builder.intern_symbol(symbol), effects | RUNTIME_EFFECTS);
        let call = Call {
            callee,
            preserves_registers: preserves,
            results: SmallVec::new(),
            range: Range::EMPTY,
            effects,
            site,
        };
        self.builder.emit_call(call, words);
    }
}
