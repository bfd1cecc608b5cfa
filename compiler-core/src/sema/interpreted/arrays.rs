//! DIM, ERASE and OPTION BASE as executable statements.
//!
//! Every array starts as allocated on demand. After the body is checked, one scan of its operations
//! makes an array static if it has no DIM, or a single DIM with constant bounds that precedes all
//! uses.

use std::collections::BTreeSet;

use cranelift_entity::{EntityRef, SecondaryMap};
use qbide_abi::BasicError;
use qbide_abi::layout::MAX_RANK;
use rustc_hash::FxHashMap;

use super::InterpretedState;
use super::reaching_declarations::StateVariable;
use crate::builtins::{Meaning, Special, SpecialStatement};
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::dialect::DialectConfig;
use crate::hir::{ArrayId, Comparison, DimMode, Expr, Op, Place, Root};
use crate::sema::expr::fold;
use crate::sema::resolve::array_table::Allocation;
use crate::sema::resolve::scope::{ScopeLevel, significant_prefix};
use crate::sema::types::{integer_constant, load};
use crate::sema::{Checker, Phase};
use crate::source::Span;
use crate::syntax::ast::{
    self, ActualValue, Bounds, DeclarationKind, Name, Scalar, Setting, StmtKind, Word,
};

const UNALLOCATED: usize = 0;
const ALLOCATED: usize = 1;
/// The states of OPTION BASE are unset, 0 and 1.
const BASE_ONE: usize = 2;

/// The maximum number of arrays for which OPTION BASE tests that they are not allocated yet.
const MAX_EARLY_ARRAYS: usize = 64;

/// A summary of the DIM and ERASE statements for one name and type.
#[derive(Clone, Copy)]
struct ArraySummary {
    variable: StateVariable,
    /// The rank in the first DIM.
    rank: Option<usize>,
    /// It has an ERASE, several DIMs, or a DIM whose type is ambiguous.
    varies: bool,
}

/// The run-time state of OPTION BASE, in a program that sets it to 1.
#[derive(Clone)]
struct BaseState {
    variable: StateVariable,
    /// The lower bound.
    hidden: Place,
    is_set: Place,
    /// The arrays that may be allocated before OPTION BASE runs.
    early: BTreeSet<ArrayId>,
}

#[derive(Default)]
pub struct ArrayDeclarations<'a> {
    summaries: FxHashMap<(Word<'a>, Scalar), ArraySummary>,
    known: SecondaryMap<ArrayId, Option<ArraySummary>>,
    /// For an array that is redeclared with another rank, a separate array for each rank.
    rank_variants: SecondaryMap<ArrayId, Vec<ArrayId>>,
    base: Option<BaseState>,
}

impl ArrayDeclarations<'_> {
    pub fn truncate(&mut self, arrays: usize) {
        self.base.iter_mut().for_each(|base| base.early.retain(|array| array.index() < arrays));
        self.rank_variants.resize(arrays);
        self.rank_variants
            .values_mut()
            .for_each(|rank_variants| rank_variants.retain(|variant| variant.index() < arrays));
    }
}

impl<'a> Checker<'a> {
    pub fn collect_array_declarations(&mut self) {
        let (mut bases, mut images) = (Vec::new(), Vec::new());
        for (index, statement) in self.interpreted.statements.iter().enumerate() {
            match statement.kind {
                StmtKind::Declare(it) if matches!(it.kind, DeclarationKind::Dim) => {
                    for (name, bounds) in
                        it.items.iter().filter_map(|it| Some((it.name, it.bounds?)))
                    {
                        self.interpreted.add_array_declaration(
                            self.config,
                            index,
                            &name,
                            Some(bounds.len()),
                        );
                    }
                }
                StmtKind::Builtin(call) => {
                    const ERASE: Special = Special::Statement(SpecialStatement::Erase);
                    let erases = matches!(call.row.builtin.meaning, Meaning::Special(ERASE));
                    for actual in call.actuals {
                        let ActualValue::Expr(ast::Expr {
                            kind: ast::ExprKind::Path(path), ..
                        }) = actual.value
                        else {
                            continue;
                        };
                        if erases {
                            self.interpreted.add_array_declaration(
                                self.config,
                                index,
                                &path.name,
                                None,
                            );
                        } else if actual.slot.is_array {
                            images.push((index, path.name));
                        }
                    }
                }
                StmtKind::Setting(Setting::Base(base)) => bases.push((index, usize::from(base))),
                _ => {}
            }
        }
        for (index, name) in images {
            self.interpreted.track_allocation(self.config, index, &name);
        }
        if bases.iter().any(|&(_, base)| base == 1) {
            let variable = self.interpreted.declarations.add_variable(3);
            bases.iter().for_each(|&(index, base)| {
                self.interpreted.declarations.add_change(index, variable, 1 + base, true)
            });
            self.interpreted.arrays.base = Some(BaseState {
                variable,
                hidden: self.new_hidden_variable("base"),
                is_set: self.new_hidden_variable("base is set"),
                early: BTreeSet::new(),
            });
        }
    }

    /// Associates a new array with the DIM and ERASE statements for its name.
    pub fn link_array_declarations(&mut self, array: ArrayId, name: &Name<'a>) {
        let scalar = self.exprs.scalar_of(self.hir.array(array).element).unwrap_or(Scalar::Single);
        let key = (significant_prefix(self.config, name.word), scalar);
        let summary = self.interpreted.arrays.summaries.get(&key).copied();
        self.interpreted.arrays.known[array] = summary;
        if let Some(rank) = summary.and_then(|summary| summary.rank) {
            self.hir.set_array_rank(array, rank.min(MAX_RANK) as u8);
            self.arrays.set_rank_span(array, Some(name.span));
        }
    }

    fn may_be_unallocated(&self, array: ArrayId) -> bool {
        let is_missing = |summary: ArraySummary| {
            self.interpreted
                .declarations
                .states_at(self.interpreted.index, summary.variable)
                .any(|state| state == UNALLOCATED)
        };
        let has_fixed_base = self.interpreted.arrays.base.is_none() && self.phase == Phase::Program;
        self.entrance.is_some()
            || !self.interpreted.arrays.rank_variants[array].is_empty()
            || self.interpreted.arrays.known[array].map_or(!has_fixed_base, is_missing)
    }

    /// The array with the name of `array` and with `rank` dimensions.
    fn array_with_rank(
        &mut self,
        array: ArrayId,
        name: &Name<'a>,
        rank: usize,
        span: Span,
    ) -> Option<ArrayId> {
        let has_rank = |id: &ArrayId| usize::from(self.hir.array(*id).rank) == rank;
        let varies = self.interpreted.arrays.known[array].is_some_and(|summary| summary.varies);
        if !varies || has_rank(&array) || !self.arrays.has_rank(array) {
            return self.check_rank(array, rank, span).then_some(array);
        }
        let rank_variants = self.interpreted.arrays.rank_variants[array].iter().copied();
        rank_variants.clone().find(has_rank).or_else(|| {
            let variant = self.new_array(ScopeLevel::Module, name, self.hir.array(array).element);
            self.arrays.set_rank_span(variant, None);
            self.interpreted.arrays.rank_variants[array].push(variant);
            self.interpreted.arrays.rank_variants[variant].push(array);
            self.check_rank(variant, rank, span).then_some(variant)
        })
    }

    pub fn check_interpreted_element(
        &mut self,
        array: ArrayId,
        path: &ast::Path<'a>,
        span: Span,
    ) -> Option<Root> {
        let syntax = path.subscripts.unwrap_or_default();
        if syntax.is_empty() {
            self.report(
                Diagnostic::error(DiagnosticCode::SyntaxError, span).detail("expected a subscript"),
            );
            return None;
        }
        let subscripts = syntax.iter().map(|subscript| self.check_subscript(subscript)).collect();
        self.require_closed(syntax.last(), span);
        let array = self.array_with_rank(array, &path.name, syntax.len(), span)?;
        self.reject_other_ranks(array, &BasicError::SUBSCRIPT_OUT_OF_RANGE);
        if self.may_be_unallocated(array) {
            let lower = self.lower_bound(array);
            self.emit_implicit_dim(array, lower);
        }
        Some(Root::Element(array, subscripts))
    }

    /// A subscript beyond the range of an INTEGER is an overflow. Only a statement that fails
    /// anyway pays for telling that from error 9 at run time.
    fn check_subscript(&mut self, subscript: &ast::Expr<'a>) -> Expr {
        let value = self.check_integer(subscript);
        if self.is_stepwise() || fold::is_constant(&value) {
            let short = self.convert_to_short(value.clone());
            self.finish_step(short);
        }
        value
    }

    /// Raises `error` if an array of the same name and another rank is allocated.
    fn reject_other_ranks(&mut self, array: ArrayId, error: &BasicError) {
        for variant in self.interpreted.arrays.rank_variants[array].clone() {
            self.raise_if(self.exprs.compare_array_size(Comparison::NotEqual, variant), error);
        }
    }

    /// The lower bound of `array` if the current statement allocates it.
    fn lower_bound(&mut self, array: ArrayId) -> Expr {
        let Some(base) = &mut self.interpreted.arrays.base else {
            return integer_constant(self.symbols.context().array_base.into());
        };
        let mut states =
            self.interpreted.declarations.states_at(self.interpreted.index, base.variable);
        if states.all(|state| state == BASE_ONE) {
            return integer_constant(1);
        }
        base.early.extend((base.early.len() < MAX_EARLY_ARRAYS).then_some(array));
        load(base.hidden.clone())
    }

    pub fn check_interpreted_dim(
        &mut self,
        array: ArrayId,
        name: &Name<'a>,
        bounds: &[Bounds<'a>],
    ) {
        let uppers = bounds.iter().map(|bounds| {
            let upper = self.check_number(&bounds.upper);
            self.require_range(upper, 0..=i16::MAX.into())
        });
        let uppers: Vec<_> = uppers.collect();
        let Some(array) = self.array_with_rank(array, name, bounds.len(), name.span) else {
            return;
        };
        self.reject_other_ranks(array, &BasicError::DUPLICATE_DEFINITION);
        let lower = self.lower_bound(array);
        let bounds = uppers.into_iter().map(|upper| (lower.clone(), upper)).collect();
        if *self.arrays.allocation(array) == Allocation::OnDemand {
            self.hir.emit(Op::Dim { array, bounds, mode: DimMode::Dim });
        } else {
            self.report(self.arrays.already_dimensioned_error(array, name, DimMode::Dim));
        }
    }

    /// Raises error 5 unless `array` is allocated.
    pub fn require_allocated(&mut self, array: ArrayId) {
        if self.may_be_unallocated(array) && self.interpreted.arrays.rank_variants[array].is_empty()
        {
            let error = BasicError::ILLEGAL_FUNCTION_CALL.because("the array is not dimensioned");
            self.raise_if(self.exprs.compare_array_size(Comparison::Equal, array), &error);
        }
    }

    pub fn check_interpreted_erase(&mut self, array: ArrayId) {
        self.require_allocated(array);
        self.hir.emit(Op::Erase(array));
    }

    /// The base cannot change once OPTION BASE or an array allocation has fixed it.
    pub fn check_option_base(&mut self, base: u8) {
        let Some(BaseState { hidden, is_set, early, .. }) = self.interpreted.arrays.base.clone()
        else {
            return;
        };
        let error = BasicError::DUPLICATE_DEFINITION.because("the arrays' base is set already");
        let agrees = self.emit_jump_unless_equal(load(hidden.clone()), (1 - base).into());
        self.raise_if(load(is_set.clone()), &error);
        for array in early {
            self.raise_if(self.exprs.compare_array_size(Comparison::NotEqual, array), &error);
        }
        self.hir.emit(Op::Label(agrees));
        self.emit_set_hidden(&hidden, base.into());
        self.emit_set_hidden(&is_set, 1);
    }

    /// Makes arrays static where possible, and extends each ERASE to the array's rank variants.
    pub fn finalize_interpreted_arrays(&mut self) {
        let (mut dims, mut declaring) = (SecondaryMap::<ArrayId, usize>::new(), Vec::new());
        for (index, statement) in self.hir.statements_mut().iter_mut().enumerate() {
            let mut rank_variants = Vec::new();
            for op in &statement.ops {
                match *op {
                    Op::Dim { array, .. } => {
                        dims[array] += 1;
                        declaring.push(index);
                    }
                    Op::Erase(array) => {
                        rank_variants.extend(&self.interpreted.arrays.rank_variants[array])
                    }
                    _ => {}
                }
            }
            statement.ops.extend(rank_variants.into_iter().map(Op::Erase));
        }
        if self.entrance.is_some() || self.phase != Phase::Program {
            return;
        }
        for array in self.arrays.unfinalized(&self.hir) {
            if self.interpreted.arrays.known[array].is_none_or(|it| !it.varies) && dims[array] == 0
            {
                self.arrays.set_allocation(array, Allocation::Unknown);
            }
        }
        declaring.dedup();
        let pending_ops = self.hir.replace_ops(Vec::new());
        for index in declaring {
            for op in std::mem::take(&mut self.hir.statements_mut()[index].ops) {
                match op {
                    Op::Dim { array, ref bounds, mode: DimMode::Dim }
                        if dims[array] == 1 && self.try_make_static(array, bounds) => {}
                    op => self.hir.emit(op),
                }
            }
            self.hir.statements_mut()[index].ops = self.hir.replace_ops(Vec::new());
        }
        self.hir.replace_ops(pending_ops);
    }

    /// If the only DIM of `array` has constant bounds, replaces it by a check that it runs only
    /// once.
    fn try_make_static(&mut self, array: ArrayId, bounds: &[(Expr, Expr)]) -> bool {
        let is_steady = self.interpreted.arrays.known[array].is_some_and(|summary| !summary.varies);
        let constants = fold::as_bounds(bounds).filter(|_| is_steady);
        let Some(bounds) =
            constants.and_then(|it| self.arrays.reserve_static(&self.hir, array, &it))
        else {
            return false;
        };
        self.hir.set_array_bounds(array, bounds);
        self.arrays.set_allocation(array, Allocation::Static);

        let name = self.hir.array(array).name.clone();
        let is_allocated = self.new_hidden_variable(format_args!("DIM {name}"));
        let detail = format!("`{name}` is already dimensioned");
        self.raise_if(
            load(is_allocated.clone()),
            &BasicError::DUPLICATE_DEFINITION.because(detail),
        );
        self.emit_set_hidden(&is_allocated, 1);
        true
    }
}

impl<'a> InterpretedState<'a> {
    /// GET and PUT need an array that exists, so one with no DIM is allocated by its first use.
    fn track_allocation(&mut self, config: &DialectConfig, index: usize, name: &Name<'a>) {
        for scalar in self.possible_types(name, index) {
            let key = (significant_prefix(config, name.word), scalar);
            self.arrays.summaries.entry(key).or_insert_with(|| ArraySummary {
                variable: self.declarations.add_variable(2),
                rank: None,
                varies: true,
            });
        }
    }

    /// Records a DIM with `rank` subscripts, or an ERASE if `rank` is `None`.
    fn add_array_declaration(
        &mut self,
        config: &DialectConfig,
        index: usize,
        name: &Name<'a>,
        rank: Option<usize>,
    ) {
        let scalars = self.possible_types(name, index);
        let is_certain = scalars.len() == 1 && self.statements[index].parse_error.is_none();
        for scalar in scalars {
            let key = (significant_prefix(config, name.word), scalar);
            let (arrays, states) = (&mut self.arrays, &mut self.declarations);
            let first = || ArraySummary {
                variable: states.add_variable(2),
                rank,
                varies: rank.is_none() || !is_certain,
            };
            let summary =
                arrays.summaries.entry(key).and_modify(|it| it.varies = true).or_insert_with(first);
            summary.rank = summary.rank.or(rank);
            states.add_change(
                index,
                summary.variable,
                rank.map_or(UNALLOCATED, |_| ALLOCATED),
                is_certain,
            );
        }
    }
}
