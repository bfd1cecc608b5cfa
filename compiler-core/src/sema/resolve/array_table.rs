//! Infers each array's rank and allocation strategy.
//!
//! An array is static, with bounds fixed at compile time and no `Op::Dim`, if its only DIM has
//! constant bounds or it has no DIM, and it fits the size limits. Others are allocated at run time.

use cranelift_entity::{EntityRef, SecondaryMap};
use qbide_abi::layout::MAX_RANK;

use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::hir::{Array, ArrayId, DimMode, Expr, Op, Storage};
use crate::sema::diagnostic_sink::DiagnosticSink;
use crate::sema::expr::fold;
use crate::sema::hir_builder::HirBuilder;
use crate::source::Span;
use crate::syntax::ast::Name;

pub const IMPLICIT_UPPER_BOUND: i32 = 10;
/// A larger array is allocated when its DIM runs, where "Out of memory" can be trapped.
const MAX_STATIC_ARRAY_BYTES: u64 = 64 << 20;
const MAX_TOTAL_STATIC_BYTES: u64 = 512 << 20;

#[derive(Clone, Default, PartialEq, Eq)]
pub enum Allocation {
    /// No DIM or element access so far. Becomes `Implicit` at the end.
    #[default]
    Unknown,
    /// Accessed before any DIM, so every upper bound is 10.
    Implicit,
    Static,
    /// Static in the language, but too large, so its DIM allocates it.
    Deferred(Vec<(i64, i64)>),
    /// A procedure's array with constant bounds, which are fixed at compile time unless it escapes.
    Local(Vec<(i32, i32)>),
    Dynamic,
    /// Listed in COMMON before its DIM: dynamic, and possibly filled by CHAIN.
    Common,
    /// Allocated by whichever runs first: a DIM, or an access, with upper bounds of 10.
    OnDemand,
}

#[derive(Clone, Default)]
struct ArrayInfo {
    allocation: Allocation,
    /// The occurrence that determined the rank.
    rank_span: Option<Span>,
    /// The lower bound if there is no DIM.
    implicit_base: u8,
    /// It is erased, or passed to a procedure, which may erase or redimension it.
    escapes: bool,
}

#[derive(Default)]
pub struct ArrayTable {
    arrays: SecondaryMap<ArrayId, ArrayInfo>,
    static_bytes: u64,
    /// The arrays with a lower index have their final rank and bounds.
    finalized_count: usize,
}

impl ArrayTable {
    pub fn add(&mut self, array: ArrayId, allocation: Allocation, implicit_base: u8) {
        self.arrays[array] = ArrayInfo { allocation, implicit_base, ..ArrayInfo::default() };
    }

    pub fn allocation(&self, array: ArrayId) -> &Allocation {
        &self.arrays[array].allocation
    }

    pub fn set_allocation(&mut self, array: ArrayId, allocation: Allocation) {
        self.arrays[array].allocation = allocation;
    }

    pub fn has_rank(&self, array: ArrayId) -> bool {
        self.arrays[array].rank_span.is_some()
    }

    /// With `None`, the next occurrence determines the rank.
    pub fn set_rank_span(&mut self, array: ArrayId, span: Option<Span>) {
        self.arrays[array].rank_span = span;
    }

    pub fn mark_escaping(&mut self, array: ArrayId) {
        self.arrays[array].escapes = true;
    }

    /// Records that the array has `rank` dimensions at `span`, or returns the error.
    pub fn unify_rank(
        &mut self,
        hir: &mut HirBuilder,
        id: ArrayId,
        rank: usize,
        span: Span,
    ) -> Option<Diagnostic> {
        let (array, info) = (hir.array(id), &mut self.arrays[id]);
        match info.rank_span {
            _ if rank > MAX_RANK => {
                let error = Diagnostic::error(DiagnosticCode::TooManyDimensions, span);
                Some(error.detail(format!("an array may have {MAX_RANK}")))
            }
            Some(first) if rank != array.rank.into() && array.storage != Storage::Parameter => {
                let error = Diagnostic::error(DiagnosticCode::WrongNumberOfDimensions, span);
                let error = error.detail(format!("here `{}` has {rank}", array.name));
                Some(error.label(first, format!("here it has {}", array.rank)))
            }
            _ => {
                hir.set_array_rank(id, rank as u8);
                info.rank_span.get_or_insert(span);
                None
            }
        }
    }

    /// Chooses the allocation at a DIM or REDIM. Returns the mode of the `Op::Dim` to emit, if any.
    pub fn allocate(
        &mut self,
        hir: &mut HirBuilder,
        id: ArrayId,
        bounds: &[(Expr, Expr)],
        mode: DimMode,
        is_dynamic: bool,
    ) -> Option<DimMode> {
        let is_first = *self.allocation(id) == Allocation::Unknown && mode == DimMode::Dim;
        let constants = fold::as_bounds(bounds).filter(|_| is_first && !is_dynamic);
        let Array { storage, owner, .. } = *hir.array(id);
        let is_in_own_body = owner == hir.current_procedure();
        let reserved = constants.as_deref().and_then(|bounds| self.reserve_static(hir, id, bounds));
        let (allocation, mode) = match (constants, reserved, storage) {
            (_, Some(bounds), Storage::Local) => (Allocation::Local(bounds), Some(mode)),
            (_, Some(bounds), Storage::Static) if is_in_own_body => {
                hir.set_array_bounds(id, bounds);
                (Allocation::Static, None)
            }
            (Some(bounds), _, Storage::Static) if is_in_own_body => {
                (Allocation::Deferred(bounds), Some(DimMode::IfMissing))
            }
            _ if matches!(self.allocation(id), Allocation::Common | Allocation::OnDemand) => {
                return Some(mode);
            }
            _ => (Allocation::Dynamic, Some(mode)),
        };
        self.set_allocation(id, allocation);
        mode
    }

    /// Reserves static storage for `array` and returns its bounds, unless it exceeds a size limit.
    pub fn reserve_static(
        &mut self,
        hir: &HirBuilder,
        array: ArrayId,
        bounds: &[(i64, i64)],
    ) -> Option<Vec<(i32, i32)>> {
        let mut bytes = hir.storage_size(hir.array(array).element);
        let narrow = |&(lower, upper): &(i64, i64)| {
            let narrowed = (i32::try_from(lower).ok()?, i32::try_from(upper).ok()?);
            bytes = bytes.checked_mul(u64::try_from(upper - lower).ok()? + 1)?;
            (bytes <= MAX_STATIC_ARRAY_BYTES).then_some(narrowed)
        };
        let bounds = bounds.iter().map(narrow).collect::<Option<_>>()?;
        self.static_bytes += bytes;
        (self.static_bytes <= MAX_TOTAL_STATIC_BYTES).then_some(bounds)
    }

    pub fn already_dimensioned_error(
        &self,
        array: ArrayId,
        name: &Name,
        mode: DimMode,
    ) -> Diagnostic {
        let error = Diagnostic::error(DiagnosticCode::ArrayAlreadyDimensioned, name.span);
        let (label, hint) = match (self.allocation(array), mode) {
            (Allocation::Implicit, _) => {
                ("this use gave it bounds of up to 10", "move the DIM above the first use")
            }
            (_, DimMode::Dim) => ("it is dimensioned here", "to make it anew, write REDIM in both"),
            _ => ("constant bounds make it static", "write REDIM there too, or '$DYNAMIC above it"),
        };
        let error = error.detail(format!("`{name}` has its bounds already")).hint(hint);
        self.arrays[array].rank_span.into_iter().fold(error, |error, span| error.label(span, label))
    }

    /// Fixes the bounds of the current procedure's non-escaping arrays, and removes their DIMs.
    pub fn finalize_local(&self, hir: &mut HirBuilder) {
        let mut statements = std::mem::take(hir.statements_mut());
        let is_needed = &mut |op: &Op| match *op {
            Op::Dim { array, .. } if !self.arrays[array].escapes => {
                let Allocation::Local(bounds) = self.allocation(array) else { return true };
                hir.set_array_bounds(array, bounds.clone());
                false
            }
            _ => true,
        };
        statements.iter_mut().for_each(|statement| statement.ops.retain(&mut *is_needed));
        *hir.statements_mut() = statements;
    }

    /// The arrays added since the last [`Self::finalize_implicit`].
    pub fn unfinalized(&self, hir: &HirBuilder) -> impl Iterator<Item = ArrayId> + use<> {
        (self.finalized_count..hir.array_count()).map(ArrayId::new)
    }

    /// Gives the default bounds to each new array that has no DIM.
    pub fn finalize_implicit(&mut self, hir: &mut HirBuilder, diagnostics: &mut DiagnosticSink) {
        for array in self.unfinalized(hir) {
            let rank = hir.array(array).rank.max(1);
            hir.set_array_rank(array, rank);
            if !matches!(self.allocation(array), Allocation::Unknown | Allocation::Implicit) {
                continue;
            }
            self.set_allocation(array, Allocation::Implicit);
            let ArrayInfo { implicit_base, rank_span, .. } = self.arrays[array];
            let bounds = vec![(implicit_base.into(), IMPLICIT_UPPER_BOUND.into()); rank.into()];
            if let Some(bounds) = self.reserve_static(hir, array, &bounds) {
                hir.set_array_bounds(array, bounds);
            } else if let Some(span) = rank_span {
                let error = Diagnostic::error(DiagnosticCode::OutOfMemory, span);
                diagnostics.add(error.detail("with so many subscripts, an array needs a DIM"));
            }
        }
        self.finalized_count = hir.array_count();
    }

    pub fn truncate(&mut self, array_count: usize) {
        self.arrays.resize(array_count);
        self.finalized_count = array_count;
    }
}
