//! An array: a descriptor that generated code reads directly, and the elements that it points to.
//!
//! Elements are in column-major order, as in QuickBASIC. An array that is not dimensioned has a
//! count of 0 in every dimension, so the bounds check rejects it too.

use std::ptr::{self, NonNull};

use qbide_abi::layout::{ArrayHeader, Dimension};
use qbide_abi::{BasicError, Result};

use super::{RawBytes, Str, heap};

/// A borrowed array, for the duration of one call of a runtime function.
pub struct Array(NonNull<ArrayHeader>);

impl Array {
    /// # Safety
    /// `descriptor` points to a header and its dimensions, which nothing else uses meanwhile.
    pub(crate) unsafe fn from_raw(descriptor: *mut u8) -> Self {
        // SAFETY: guaranteed by the caller.
        Self(unsafe { NonNull::new_unchecked(descriptor.cast()) })
    }

    pub fn header(&self) -> &ArrayHeader {
        // SAFETY: see `from_raw`.
        unsafe { self.0.as_ref() }
    }

    pub fn dimensions(&self) -> &[Dimension] {
        // SAFETY: `rank` dimensions follow the header.
        unsafe {
            std::slice::from_raw_parts(self.0.add(1).cast().as_ptr(), self.header().rank.into())
        }
    }

    pub fn is_dimensioned(&self) -> bool {
        !self.header().elements.is_null()
    }

    /// The bytes of the elements, whatever their type.
    pub fn storage(&self) -> RawBytes {
        let count = count_elements(self.dimensions());
        RawBytes {
            start: self.header().elements,
            length: count * self.header().element_size as usize,
        }
    }

    /// The elements of an array of numbers, records or fixed strings; otherwise empty.
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: the elements are live, and any bytes are valid for them.
        if self.header().holds_strings { &mut [] } else { unsafe { self.storage().as_slice() } }
    }

    /// The elements of an array of variable-length strings; otherwise empty.
    pub fn strings_mut(&mut self) -> &mut [Str] {
        if !self.header().holds_strings || !self.is_dimensioned() {
            return &mut [];
        }
        // SAFETY: the elements are that many strings.
        unsafe {
            std::slice::from_raw_parts_mut(
                self.header().elements.cast(),
                count_elements(self.dimensions()),
            )
        }
    }

    /// Makes every element zero or empty.
    pub fn clear(&mut self) {
        self.strings_mut().fill_with(Str::new);
        self.bytes_mut().fill(0);
    }

    /// Frees the elements. A fixed array must have had them from [`Self::resize`].
    pub fn free(&mut self) {
        if self.is_dimensioned() {
            self.strings_mut().fill_with(Str::new);
            let storage = self.storage();
            // SAFETY: the elements came from the heap, and the descriptor is cleared.
            unsafe {
                heap::free(storage.start, storage.length);
                self.set_storage(ptr::null_mut(), std::iter::repeat(Dimension::default()));
            }
        }
    }

    /// Gives the array new bounds. Elements keep their linear indexes and new ones are zero,
    /// so only the last dimension may change if their subscripts are to stay the same.
    /// A fixed array must not be dimensioned yet.
    pub fn resize(&mut self, dimensions: &[Dimension]) -> Result<()> {
        let element_size = self.header().element_size as usize;
        let (old, size) = (self.storage(), self.compute_size(dimensions)?);
        let elements = if self.is_dimensioned() {
            self.strings_mut()
                .iter_mut()
                .skip(size / element_size)
                .for_each(|text| *text = Str::new());
            // SAFETY: the elements came from the heap with that size; the new tail is then zeroed.
            unsafe {
                let block = heap::reallocate_with_slack(old.start, old.length, size)
                    .ok_or_else(build_size_error)?;
                block.add(old.length.min(size)).write_bytes(0, size.saturating_sub(old.length));
                block
            }
        } else {
            heap::allocate_zeroed(size).ok_or_else(build_size_error)?
        };
        // SAFETY: the block has the size of these dimensions.
        unsafe { self.set_storage(elements.as_ptr(), dimensions.iter().copied()) };
        Ok(())
    }

    /// Gives a dimensioned array that is not fixed new bounds, within which elements keep their
    /// subscripts. `release_rest` is called once those have been moved out and left as zeros.
    pub fn resize_by_subscripts(
        &mut self,
        dimensions: &[Dimension],
        release_rest: impl FnOnce(&Self),
    ) -> Result<()> {
        let (size, element_size) =
            (self.compute_size(dimensions)?, self.header().element_size as usize);
        let elements = heap::allocate_zeroed(size).ok_or_else(build_size_error)?.as_ptr();
        let old_elements = self.header().elements;
        for old_index in 0..count_elements(self.dimensions()) {
            if let Some(index) = translate_index(old_index, self.dimensions(), dimensions) {
                // SAFETY: each index is inside its own block.
                unsafe {
                    let old = old_elements.add(old_index * element_size);
                    ptr::swap_nonoverlapping(old, elements.add(index * element_size), element_size);
                }
            }
        }
        release_rest(self);
        self.free();
        // SAFETY: the block has the size of these dimensions.
        unsafe { self.set_storage(elements, dimensions.iter().copied()) };
        Ok(())
    }

    /// The size of the elements, if the array had these `dimensions`.
    pub fn compute_size(&self, dimensions: &[Dimension]) -> Result<usize> {
        if dimensions.len() != self.dimensions().len() {
            return Err(BasicError::SUBSCRIPT_OUT_OF_RANGE.because("wrong number of dimensions"));
        }
        let element_size = self.header().element_size as usize;
        let size = dimensions
            .iter()
            .try_fold(element_size, |size, it| size.checked_mul(it.count as usize));
        size.filter(|&size| size > 0).ok_or_else(build_size_error)
    }

    /// Points the descriptor at its elements.
    ///
    /// # Safety
    /// `elements` is large enough for `dimensions`, and came from the heap unless the array is fixed.
    pub(crate) unsafe fn set_storage(
        &mut self,
        elements: *mut u8,
        dimensions: impl Iterator<Item = Dimension>,
    ) {
        // SAFETY: see `from_raw`; no more than `rank` dimensions are written.
        unsafe {
            self.0.as_mut().elements = elements;
            for (index, dimension) in dimensions.take(self.header().rank.into()).enumerate() {
                self.0.add(1).cast::<Dimension>().add(index).write(dimension);
            }
        }
    }
}

fn build_size_error() -> BasicError {
    BasicError::OUT_OF_MEMORY.because("the array is too large")
}

/// The linear index under the `new` dimensions of the subscripts that have `index` under the `old`.
pub fn translate_index(mut index: usize, old: &[Dimension], new: &[Dimension]) -> Option<usize> {
    let (mut translated, mut stride) = (0, 1);
    for (old, new) in old.iter().zip(new) {
        let position = (index % old.count as usize) as i64 + old.lower - new.lower;
        translated += stride * (0..new.count).contains(&position).then_some(position as usize)?;
        (index, stride) = (index / old.count as usize, stride * new.count as usize);
    }
    Some(translated)
}

pub fn count_elements(dimensions: &[Dimension]) -> usize {
    dimensions.iter().map(|dimension| dimension.count as usize).product()
}
