//! Array allocation: DIM, REDIM, ERASE, and freeing the local arrays of a procedure.
//!
//! Local arrays and records are registered on a stack, so that a non-local jump can free those of the frames
//! that it discards. Addresses that FIELD or VARPTR retained are invalidated before elements move.

use qbide_abi::functions::storage::DimMode;
use qbide_abi::layout::{Dimension, MAX_RANK};
use qbide_abi::type_descriptor::TypeDescriptor;
use qbide_abi::{BasicError, Result};

use super::state::exec_state;
use super::typed_value::{
    Dimensions, TypedArray, TypedValue, free_array, invalidate_storage, release_elements,
};
use crate::library::Runtime;
use crate::value::{Array, count_elements, translate_index, vm_context};

/// A local variable that has heap blocks to free.
pub(super) enum LocalOwner {
    Array(Array),
    /// A record that owns storage, or an array of those.
    Typed(TypedValue<'static>),
}

fn check_bounds(lower: i64, upper: i64) -> Result<Dimension> {
    if i32::try_from(lower).is_err() || i32::try_from(upper).is_err() {
        Err(BasicError::OUT_OF_MEMORY.because("the array is too large"))
    } else if lower > upper {
        Err(BasicError::SUBSCRIPT_OUT_OF_RANGE
            .because(format_args!("bounds {lower} TO {upper} hold nothing")))
    } else {
        Ok(Dimension::from_to(lower, upper))
    }
}

/// DIM and REDIM, with the first `rank` bounds of the VM context. `mode` is a [`DimMode`].
pub fn dimension(runtime: &mut Runtime, array: Array, rank: i64, mode: i64) -> Result<()> {
    dimension_records(runtime, array, rank, mode, TypeDescriptor::PLAIN.0)
}

/// As [`dimension`], for elements whose type descriptor is `element`.
pub fn dimension_records(
    runtime: &mut Runtime,
    array: Array,
    rank: i64,
    mode: i64,
    element: &[u8],
) -> Result<()> {
    let mut dimensions = Dimensions::new();
    for [lower, upper] in &vm_context().bounds[..rank as usize] {
        dimensions.push(check_bounds(lower.get(), upper.get())?);
    }
    resize(runtime, array, &dimensions, DimMode::ALL[mode as usize], TypeDescriptor(element))
}

fn resize(
    runtime: &mut Runtime,
    mut array: Array,
    dimensions: &[Dimension],
    mode: DimMode,
    element: TypeDescriptor,
) -> Result<()> {
    match mode {
        _ if !array.is_dimensioned() => {}
        DimMode::IfMissing => return Ok(()),
        _ if mode == DimMode::Dim || array.header().fixed => {
            return Err(
                BasicError::DUPLICATE_DEFINITION.because("the array is already dimensioned")
            );
        }
        DimMode::Dim | DimMode::Redim => free_array(runtime, &mut array, element),
        DimMode::Preserve | DimMode::KeepPositions => {
            if mode == DimMode::Preserve {
                check_preservable(array.dimensions(), dimensions)?;
            }
            let count = array.compute_size(dimensions)? / array.header().element_size as usize;
            release_elements(runtime, &array, count, element);
            invalidate_storage(runtime, array.storage());
        }
        DimMode::KeepSubscripts => {
            return array.resize_by_subscripts(dimensions, |old| {
                release_elements(runtime, old, 0, element);
                invalidate_storage(runtime, old.storage());
            });
        }
    }
    array.resize(dimensions)
}

/// `bounds` holds the lower and the upper bound of each dimension, as 64-bit integers.
fn decode_dimensions(bounds: &[u8]) -> Result<Dimensions> {
    let pairs = bounds.as_chunks().0.as_chunks().0;
    if pairs.len() > MAX_RANK {
        return Err(BasicError::SUBSCRIPT_OUT_OF_RANGE.because("wrong number of dimensions"));
    }
    let decode = |&[lower, upper]: &[_; 2]| {
        check_bounds(i64::from_le_bytes(lower), i64::from_le_bytes(upper))
    };
    pairs.iter().map(decode).collect()
}

/// `_ARRAYCOPY`. `ranges` is as for [`decode_dimensions`], and `starts` holds 64-bit subscripts.
pub fn copy_region(
    runtime: &mut Runtime,
    target: TypedArray,
    source: TypedArray,
    ranges: &[u8],
    starts: &[u8],
) -> Result<()> {
    let (target_bounds, source_bounds) = (target.dimensions(), source.dimensions());
    let from = if ranges.is_empty() { source_bounds.clone() } else { decode_dimensions(ranges)? };
    let (mut to, starts) = (from.clone(), starts.as_chunks().0);
    to.iter_mut().zip(starts).for_each(|(range, &start)| range.lower = i64::from_le_bytes(start));
    let is_inside = |region: &[Dimension], bounds: &[Dimension]| {
        let contains = |(range, bounds): (&Dimension, &Dimension)| {
            (bounds.lower..=bounds.upper() + 1 - range.count).contains(&range.lower)
        };
        !bounds.is_empty()
            && region.len() == bounds.len()
            && region.iter().zip(bounds).all(contains)
    };
    if ![0, from.len()].contains(&starts.len())
        || !is_inside(&from, &source_bounds)
        || !is_inside(&to, &target_bounds)
    {
        return Err(BasicError::SUBSCRIPT_OUT_OF_RANGE.because("a region is not inside its array"));
    }
    let locate = |index| {
        let pair = translate_index(index, &to, &target_bounds).zip(translate_index(
            index,
            &from,
            &source_bounds,
        ));
        pair.expect("both regions are inside their arrays")
    };
    // Within one array every element moves the same distance, so one direction is safe.
    let (count, is_backwards) = (count_elements(&from), locate(0).0 > locate(0).1);
    (0..count).try_for_each(|index| {
        let (to, from) = locate(if is_backwards { count - 1 - index } else { index });
        target.get_element(to).copy_from(runtime, source.get_element(from))
    })
}

/// REDIM of a member array. `bounds` is as for [`decode_dimensions`].
/// A member with constant bounds can only be given those again.
pub fn redimension_member(
    runtime: &mut Runtime,
    member: TypedArray,
    bounds: &[u8],
    mode: i64,
) -> Result<()> {
    let (mode, dimensions) = (DimMode::ALL[mode as usize], decode_dimensions(bounds)?);
    match member.descriptor().filter(Array::is_dimensioned) {
        Some(array) if mode.keeps_elements() => {
            resize(runtime, array, &dimensions, mode, member.ty.element)
        }
        None if member.is_fixed() && member.dimensions() == dimensions => {
            if !mode.keeps_elements() {
                member.erase(runtime);
            }
            Ok(())
        }
        _ => member.reallocate(runtime, &dimensions),
    }
}

/// LBOUND or UBOUND. `dimension` counts from 1.
pub fn get_bound(dimensions: &[Dimension], dimension: i64, upper: bool) -> Result<i64> {
    let detail = if dimensions.is_empty() {
        "the array is not dimensioned"
    } else {
        "the array has no such dimension"
    };
    let found = dimensions.get((dimension as usize).wrapping_sub(1));
    let found = found.ok_or_else(|| BasicError::SUBSCRIPT_OUT_OF_RANGE.because(detail))?;
    Ok(if upper { found.upper() } else { found.lower })
}

fn check_preservable(old: &[Dimension], new: &[Dimension]) -> Result<()> {
    match (old.split_last(), new.split_last()) {
        (Some((old, old_rest)), Some((new, new_rest)))
            if old_rest == new_rest && old.lower == new.lower =>
        {
            Ok(())
        }
        _ => Err(BasicError::SUBSCRIPT_OUT_OF_RANGE
            .because("REDIM PRESERVE can change only the last upper bound")),
    }
}

pub fn erase(runtime: &mut Runtime, mut array: Array) {
    if array.header().fixed { array.clear() } else { free(runtime, &mut array) }
}

pub(super) fn free(runtime: &mut Runtime, array: &mut Array) {
    free_array(runtime, array, TypeDescriptor::PLAIN);
}

pub fn register_local(array: Array) {
    exec_state().local_owners.borrow_mut().push(LocalOwner::Array(array));
}

pub fn register_owner(variable: TypedValue<'static>) {
    exec_state().local_owners.borrow_mut().push(LocalOwner::Typed(variable));
}

pub(super) fn count_locals() -> usize {
    exec_state().local_owners.borrow().len()
}

/// Frees the `count` innermost local arrays and records.
pub fn release_locals(runtime: &mut Runtime, count: usize) {
    let mut locals = exec_state().local_owners.borrow_mut();
    let kept_count = locals.len() - count;
    locals.drain(kept_count..).for_each(|local| match local {
        LocalOwner::Array(mut array) => free(runtime, &mut array),
        LocalOwner::Typed(variable) => variable.release(runtime),
    });
}

/// Frees the local arrays and records that are on the stack below `frame_pointer`.
pub(super) fn release_locals_below(runtime: &mut Runtime, frame_pointer: usize) {
    let is_below = |local: &&LocalOwner| match local {
        LocalOwner::Array(array) => std::ptr::from_ref(array.header()).addr() < frame_pointer,
        LocalOwner::Typed(variable) => variable.address() < frame_pointer,
    };
    let count = exec_state().local_owners.borrow().iter().rev().take_while(is_below).count();
    release_locals(runtime, count);
}
