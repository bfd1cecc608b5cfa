//! Lowering of SUB and FUNCTION calls, and their calling convention.
//!
//! Arguments are evaluated left to right and addresses are taken last, since evaluating an argument
//! may resize an array.

use qbide_abi as abi;
use qbide_abi::functions::{memory, storage};
use qbide_abi::tables::Fault;

use super::Lowerer;
use super::arrays::ArrayStorage;
use super::inline::Candidate;
use super::numbers::register_type;
use super::places::{Location, Operand};
use super::runtime_calls::RUNTIME_EFFECTS;
use super::strings::{StringValue, StringView};
use crate::analysis::{ModRefSummary, Mode, Passing, Usage, summarize_arguments, visit};
use crate::hir::{Argument, Expr, ExprKind, Parameter, Place, ProcId, Root, Type};
use crate::layout::{is_owning_record, size_of_type};
use crate::mir::{
    AliasSet, Call, Effects, FunctionId, ObjectId, Op, Range, SiteId, Symbol, Test, Ty, Value,
    Values,
};

/// A larger copy of a record continues the scratch stack, so that no frame outgrows the stack's
/// reserve.
const MAX_FRAME_COPY_SIZE: u32 = 2048;

/// What a parameter is bound to. A variable that is passed by reference is [`Operand::Memory`].
#[derive(Clone, Copy)]
pub enum BoundArgument {
    Operand(Operand),
    Array(ArrayStorage),
}

/// An argument whose expressions have been evaluated.
enum EvaluatedArgument<'e> {
    Ready(BoundArgument),
    Place(&'e Place, Values),
}

/// A variable that was made for one call.
struct Temporary<'e> {
    location: Location,
    ty: Type,
    /// Where its value goes afterwards.
    copy_back: Option<(&'e Place, Values)>,
}

impl Lowerer<'_> {
    pub(super) fn summarize_call(&self, call: &Expr) -> ModRefSummary {
        let own = summarize_arguments(self.info.program, &self.info.objects, call, |it| {
            self.get_alias_set(it)
        });
        match call.kind {
            ExprKind::Call(callee, _) => own | self.info.summaries.procedure(callee),
            // A fragment does not know which variables the runtime keeps the addresses of.
            ExprKind::Runtime(abi::RuntimeFunction { effects: abi::Effects::Memory, .. }, _)
            | ExprKind::Native(..)
                if self.info.mode == Mode::Fragment =>
            {
                ModRefSummary { effects: Effects::changing(AliasSet::ALL), ..own }
            }
            _ => own,
        }
    }

    /// The variables that calls inside some expressions may change.
    pub(super) fn collect_writes<'e>(&self, exprs: impl IntoIterator<Item = &'e Expr>) -> AliasSet {
        let mut writes = AliasSet::NONE;
        if self
            .node
            .index
            .is_some_and(|node_index| !self.info.cfg.nodes[node_index].calls.is_empty())
        {
            let mut record = |expr: &Expr| writes |= self.summarize_call(expr).effects.writes;
            exprs.into_iter().for_each(|expr| visit::visit_expr(expr, &mut record));
        }
        writes
    }

    /// The variables that some expressions name.
    pub(super) fn collect_reads(&self, exprs: &[Expr]) -> AliasSet {
        let mut reads = AliasSet::NONE;
        let mut record = |expr: &Expr| {
            if let ExprKind::Load(place) = &expr.kind {
                reads |= self.get_alias_set(self.info.objects.root(&place.root));
            }
        };
        exprs.iter().for_each(|expr| visit::visit_expr(expr, &mut record));
        reads
    }

    pub(super) fn lower_procedure_call(
        &mut self,
        call: &Expr,
        id: ProcId,
        arguments: &[Argument],
    ) -> Option<Operand> {
        let parameters = &self.info.program.procedures[id].parameters;
        let (summary, before) = (self.summarize_call(call), self.checkpoint_operands());
        let writes = summary.effects.writes
            | self.collect_writes(arguments.iter().flat_map(Argument::expressions));
        let mut temporaries = Vec::new();
        let evaluated: Vec<_> = (parameters.iter().zip(arguments))
            .map(|(&parameter, argument)| {
                self.evaluate_argument(parameter, argument, writes, &mut temporaries)
            })
            .collect();
        let passed =
            parameters.iter().zip(evaluated).map(|(&parameter, evaluated)| match evaluated {
                EvaluatedArgument::Ready(passed) => passed,
                EvaluatedArgument::Place(place, subscripts) => BoundArgument::Operand(
                    self.pass_place(parameter, place, subscripts, summary, &mut temporaries),
                ),
            });
        let passed: Vec<_> = passed.collect();

        let copies_back = temporaries.iter().any(|it| it.copy_back.is_some());
        let candidate = Candidate { call, callee: id, before, copies_back };
        let result = if self.info.mode == Mode::Fragment {
            self.call_from_fragment(id, &passed)
        } else if self.should_inline(&candidate) {
            self.inline_call(&candidate, passed)
        } else {
            let writes = temporaries
                .iter()
                .fold(summary.effects.writes, |all, it| all | it.location.alias_set);
            self.call_out_of_line(id, &passed, writes)
        };
        let copied_to = temporaries.iter().filter_map(|temporary| temporary.copy_back.as_ref());
        let changed = copied_to.fold(AliasSet::NONE, |alias_set, it| {
            alias_set | self.get_alias_set(self.info.objects.root(&it.0.root))
        });
        let result = result.map(|result| self.protect_operand(result, changed));
        for Temporary { location, ty, copy_back } in temporaries {
            self.invalidate_address(location, size_of_type(self.info.program, ty));
            if let Some((place, subscripts)) = copy_back {
                let (value, target) =
                    (self.load_operand(location, ty), self.locate_with(place, &subscripts));
                self.store_operand(target, place.ty, value);
            }
        }
        result
    }

    fn protect_operand(&mut self, operand: Operand, writes: AliasSet) -> Operand {
        if let Operand::StringValue(string) = operand {
            Operand::StringValue(self.copy_if_clobbered(string, writes))
        } else {
            operand
        }
    }

    fn evaluate_argument<'e>(
        &mut self,
        parameter: Parameter,
        argument: &'e Argument,
        writes: AliasSet,
        temporaries: &mut Vec<Temporary<'e>>,
    ) -> EvaluatedArgument<'e> {
        let value = match argument {
            Argument::Place(place) => {
                return EvaluatedArgument::Place(place, self.lower_subscripts(place));
            }
            Argument::Array(array) => {
                return EvaluatedArgument::Ready(BoundArgument::Array(
                    self.get_array_storage(*array),
                ));
            }
            Argument::Value(value) => self.lower_operand(value),
            _ => unreachable!("{argument:?} is for an entry"),
        };
        EvaluatedArgument::Ready(BoundArgument::Operand(match self.info.passing(parameter) {
            Passing::Pointer => self.pass_copy(parameter, value, None, temporaries),
            Passing::Number | Passing::View => self.protect_operand(value, writes),
        }))
    }

    /// A fixed string, and an element of an array that the call may move, are copied in and out.
    fn pass_place<'e>(
        &mut self,
        parameter: Parameter,
        place: &'e Place,
        subscripts: Values,
        summary: ModRefSummary,
        temporaries: &mut Vec<Temporary<'e>>,
    ) -> Operand {
        let objects = &self.info.objects;
        if self.info.passing(parameter) != Passing::Pointer {
            let value = self.load_place(place, &subscripts);
            return self.protect_operand(value, summary.effects.writes);
        }
        let object = objects.root(&place.root);
        let (program, alias_set) = (self.info.program, self.get_alias_set(object));
        let is_in_dynamic_array = matches!(*place.root.outermost(), Root::Element(array, _) if program.arrays[array].bounds.is_none());
        let may_move = is_in_dynamic_array && summary.resizes.overlaps(alias_set)
            || program.is_in_dynamic_member(place) && summary.effects.writes.overlaps(alias_set);
        let is_reference = matches!(parameter, Parameter::Reference(_));
        if is_reference
            && place.ty == self.info.program.parameter_type(parameter)
            && self.is_in_memory(object)
            && !may_move
        {
            if objects[objects.parameter(parameter)].usage.contains(Usage::ESCAPES) {
                self.map_enclosing_record(place);
            }
            // Slots must not overlap, as the fields of a record that is passed AS ANY may.
            let location = self.locate_with(place, &subscripts);
            let is_direct = location.is_direct && self.info.program.is_as_declared(place);
            return Operand::Memory(Location { is_direct, ..location });
        }
        let value = self.load_place(place, &subscripts);
        let is_written =
            is_reference && objects[objects.parameter(parameter)].usage.contains(Usage::WRITTEN);
        self.pass_copy(parameter, value, is_written.then_some((place, subscripts)), temporaries)
    }

    /// If `place` is a field of a variable, gives that variable an emulated address, so that VARPTR
    /// of the parameter lies inside it.
    fn map_enclosing_record(&mut self, place: &Place) {
        let Root::Variable(variable) = place.root else { return };
        let ty = self.info.program.variables[variable].ty;
        if matches!(ty, Type::Record(_))
            && ty != place.ty
            && !is_owning_record(self.info.program, ty)
        {
            let record = Place { root: Root::Variable(variable), offset: 0, ty };
            let words = self.emit_place_words(&record, &[], abi::Kind::Bytes);
            self.call_runtime(&memory::MAP_RECORD, &words, Effects::changing(AliasSet::ESCAPES));
        }
    }

    fn pass_copy<'e>(
        &mut self,
        parameter: Parameter,
        value: Operand,
        copy_back: Option<(&'e Place, Values)>,
        temporaries: &mut Vec<Temporary<'e>>,
    ) -> Operand {
        let ty = self.info.program.parameter_type(parameter);
        let (object, size) =
            (self.info.objects.parameter(parameter), size_of_type(self.info.program, ty));
        let location = match (value, ty) {
            (Operand::Memory(record), Type::Record(id))
                if is_owning_record(self.info.program, ty) =>
            {
                let own = self.allocate_bytes(object, 0);
                let base = self.copy_to_temporary_record(record, id, own.alias_set);
                Location { base, offset: 0, is_direct: false, ..own }
            }
            (Operand::Memory(record), _) if size > MAX_FRAME_COPY_SIZE => {
                self.copy_record_to_scratch(object, record, size)
            }
            _ => {
                let location = self.allocate_local(object, ty);
                self.store_operand(location, ty, value);
                location
            }
        };
        temporaries.push(Temporary { location, ty, copy_back });
        Operand::Memory(location)
    }

    fn copy_record_to_scratch(
        &mut self,
        object: ObjectId,
        record: Location,
        size: u32,
    ) -> Location {
        self.mark_scratch_stack();
        let words = [self.emit_address(record), self.builder.int(size.into())];
        let (base, _) =
            self.call_runtime(&storage::COPY, &words, Effects::reading(record.alias_set));
        let own = self.allocate_bytes(object, 0);
        Location {
            base,
            offset: 0,
            alias_set: own.alias_set | AliasSet::STRING_DATA,
            is_direct: false,
            ..own
        }
    }

    pub(super) fn load_result(&mut self, id: ProcId) -> Option<Operand> {
        let variable = self.info.program.procedures[id].result?;
        let place = Place {
            root: Root::Variable(variable),
            offset: 0,
            ty: self.info.program.variables[variable].ty,
        };
        Some(self.load_place(&place, &[]))
    }

    /// A string result goes back as a temporary of the caller's statement.
    pub(super) fn emit_result_words(&mut self, id: ProcId) -> Values {
        match self.load_result(id) {
            Some(Operand::StringValue(StringValue::Character(word)) | Operand::Number(word))
                if self.result_types(id).len() == 1 =>
            {
                [word].into_iter().collect()
            }
            Some(Operand::StringValue(string)) => {
                let view = self.copy_to_scratch(&[string]);
                [view.start, view.length].into_iter().collect()
            }
            _ => Values::new(),
        }
    }

    fn returns_character(&self, id: ProcId) -> bool {
        self.info.program.procedures[id].result.is_some_and(|result| self.info.is_character(result))
    }

    fn result_types(&self, id: ProcId) -> Vec<Ty> {
        match self.info.program.procedures[id]
            .result
            .map(|result| self.info.program.variables[result].ty)
        {
            None => vec![],
            Some(ty @ Type::Num(_)) => vec![register_type(ty)],
            Some(_) => vec![Ty::Int; if self.returns_character(id) { 1 } else { 2 }],
        }
    }

    pub(super) fn parameter_word_types(&self, id: ProcId) -> Vec<Ty> {
        let parameters = self.info.program.procedures[id].parameters.iter();
        let types = parameters.flat_map(|&parameter| match self.info.passing(parameter) {
            Passing::Number => vec![register_type(self.info.program.parameter_type(parameter))],
            Passing::View => vec![Ty::Int; 2],
            Passing::Pointer => vec![Ty::Int],
        });
        types.collect()
    }

    /// The inverse of [`Self::call_out_of_line`]: binds the incoming `words` to parameters.
    pub(super) fn bind_parameter_words(
        &mut self,
        id: ProcId,
        words: &[Value],
    ) -> Vec<BoundArgument> {
        let mut words = words.iter().copied();
        let mut next = || words.next().expect("a word for each parameter");
        let received = self.info.program.procedures[id].parameters.iter().map(|&parameter| {
            let object = self.info.objects.parameter(parameter);
            BoundArgument::Operand(match (parameter, self.info.passing(parameter)) {
                (Parameter::Array(array), _) => {
                    return BoundArgument::Array(self.locate_array_at(
                        self.locate_at(next(), object),
                        array,
                        false,
                    ));
                }
                (_, Passing::Number) => Operand::Number(next()),
                (_, Passing::View) => Operand::StringValue(StringValue::StringView(StringView {
                    start: next(),
                    length: next(),
                    alias_set: AliasSet::NONE,
                })),
                (_, Passing::Pointer) => Operand::Memory(self.locate_at(next(), object)),
            })
        });
        received.collect()
    }

    fn call_out_of_line(
        &mut self,
        id: ProcId,
        arguments: &[BoundArgument],
        writes: AliasSet,
    ) -> Option<Operand> {
        let mut effects = Effects { writes, ..self.info.summaries.procedure(id).effects };
        let mut words = Vec::new();
        for &argument in arguments {
            match argument {
                BoundArgument::Operand(Operand::Number(value)) => words.push(value),
                BoundArgument::Operand(Operand::StringValue(string)) => {
                    words.extend(self.emit_string_words([string]))
                }
                BoundArgument::Operand(Operand::Memory(location)) => {
                    effects.reads |= location.alias_set;
                    words.push(self.emit_address(location));
                }
                BoundArgument::Array(storage) => {
                    effects.reads |= AliasSet::DESCRIPTORS | storage.elements.alias_set;
                    words.push(self.emit_address(storage.descriptor));
                }
            }
        }
        let has_capacity = self.builder.test(Test::HasStackSpace, &[]);
        self.require(has_capacity, Fault::OutOfStack);
        let (results, site) = (self.result_types(id), Some(self.builder.current_site()));
        if results.len() == 2 {
            self.mark_scratch_stack();
        }
        let first = self.call_function(FunctionId::Procedure(id), &words, &results, effects, site);
        self.record_call();
        Some(match results.len() {
            0 => return None,
            1 if self.returns_character(id) => Operand::StringValue(StringValue::Character(first)),
            1 => Operand::Number(first),
            _ => {
                let length = self.builder.emit(Op::SecondResult, Ty::Int, &[first]);
                Operand::StringValue(StringValue::StringView(StringView {
                    start: first,
                    length,
                    alias_set: AliasSet::NONE,
                }))
            }
        })
    }

    pub(super) fn call_function(
        &mut self,
        function_id: FunctionId,
        words: &[Value],
        results: &[Ty],
        effects: Effects,
        site: Option<SiteId>,
    ) -> Value {
        let (callee, ty) = (
            self.builder.intern_symbol(Symbol::FunctionId(function_id)),
            results.first().copied().unwrap_or(Ty::Int),
        );
        let (effects, range) = (effects | RUNTIME_EFFECTS, Range::any(ty));
        let call = Call {
            callee,
            preserves_registers: false,
            results: results.into(),
            range,
            effects,
            site,
        };
        self.builder.emit_call(call, words)
    }
}
