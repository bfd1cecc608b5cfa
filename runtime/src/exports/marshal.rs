//! Converts the machine words that generated code passes to Rust values, and results back.

use arrayvec::{ArrayString, ArrayVec};
use qbide_abi::layout::Label;
use qbide_abi::{BasicError, Result};

use crate::exec::errors;
use crate::exec::typed_value::TypedValue;
use crate::value;
use crate::value::{Array, RawBytes, RawValue, Str, StringVariable, VariableBytes, View};

/// What every shim returns, in two registers.
#[repr(C)]
pub struct RawResult<T> {
    value: T,
    /// Negative after an error; otherwise the length of a text result.
    status: isize,
}

pub trait FromAbi: Sized {
    type Raw;

    /// # Safety
    /// `raw` must be what generated code passes for this kind.
    unsafe fn from_raw(raw: Self::Raw) -> Self;
}

macro_rules! impl_from_abi {
    ($($ty:ty: $raw:ident: $raw_ty:ty => $value:expr $(, absent if $absent:expr)?;)*) => {$(
        impl FromAbi for $ty {
            type Raw = $raw_ty;

            #[inline(always)]
            unsafe fn from_raw($raw: $raw_ty) -> Self {
                $value
            }
        }

        $(impl FromAbi for Option<$ty> {
            type Raw = $raw_ty;

            #[inline(always)]
            unsafe fn from_raw($raw: $raw_ty) -> Self {
                // SAFETY: an argument that is present is passed as if it were required.
                (!$absent).then(|| unsafe { <$ty>::from_raw($raw) })
            }
        })?
    )*};
}

impl_from_abi! {
    i32: raw: i64 => raw as i32, absent if raw == i64::MIN;
    i64: raw: i64 => raw, absent if raw == i64::MIN;
    u32: raw: i64 => raw as u32, absent if raw == i64::MIN;
    u64: raw: i64 => raw as u64;
    f32: raw: f32 => raw, absent if raw.is_nan();
    f64: raw: f64 => raw, absent if raw.is_nan();
    bool: raw: i64 => raw != 0, absent if raw == i64::MIN;
    RawBytes: raw: RawBytes => raw, absent if raw.length == usize::MAX;
    RawValue: raw: RawValue => raw;
    Label: raw: Option<Label> => raw.expect("a required label is not null"), absent if raw.is_none();
    // SAFETY: text does not move until the statement ends, and the compiler copies it first if the
    // same call can change a variable.
    &[u8]: raw: RawBytes => unsafe { raw.as_text() }, absent if raw.length == usize::MAX;
    // SAFETY: a runtime function takes at most one such variable, and text that is part of it is copied.
    &mut [u8]: raw: RawBytes => unsafe { raw.as_slice() };
    // SAFETY: as for bytes.
    &mut Str: raw: *mut Str => unsafe { &mut *raw };
    // SAFETY: the compiler passes the address of a descriptor that it has set up.
    Array: raw: *mut u8 => unsafe { Array::from_raw(raw) };
}

#[inline(always)]
pub fn wrap_bytes(bytes: RawBytes) -> VariableBytes {
    // SAFETY: generated code passes live plain data, and invalidates a retained variable before
    // freeing it.
    unsafe { VariableBytes::new(bytes) }
}

#[inline(always)]
pub fn wrap_string(variable: &mut Str) -> StringVariable {
    // SAFETY: generated code invalidates a retained variable before freeing it, and copies text that
    // a call may change.
    unsafe { StringVariable::new(variable) }
}

#[inline(always)]
pub fn wrap_value(value: RawValue, descriptor: View) -> TypedValue<'static> {
    // SAFETY: generated code passes a live value with the descriptor of its type.
    unsafe { TypedValue::new(value.0, descriptor) }
}

pub trait IntoAbi {
    type Raw: Default;

    fn into_raw(self) -> RawResult<Self::Raw>;
}

macro_rules! impl_into_abi {
    ($($ty:ty: $this:pat => $raw_ty:ty, $value:expr, $status:expr;)*) => {$(
        impl IntoAbi for $ty {
            type Raw = $raw_ty;

            #[inline(always)]
            fn into_raw(self) -> RawResult<$raw_ty> {
                let $this = self;
                RawResult { value: $value, status: $status }
            }
        }
    )*};
}

impl_into_abi! {
    (): () => i64, 0, 0;
    i32: value => i64, value.into(), 0;
    i64: value => i64, value, 0;
    u32: value => i64, value.into(), 0;
    u64: value => i64, value as i64, 0;
    // The whole register is filled, or it is stored in part and loaded in full, which stalls.
    f32: value => f64, f64::from_bits(value.to_bits().into()), 0;
    f64: value => f64, value, 0;
    bool: value => i64, -i64::from(value), 0;
    View: text => usize, text.as_ptr() as usize, text.len() as isize;
}

/// Owned text is copied to the scratch stack.
macro_rules! impl_into_abi_by_copy {
    ($([$($generics:tt)*] $ty:ty, $bytes:ident;)*) => {$(
        impl<$($generics)*> IntoAbi for $ty {
            type Raw = usize;

            #[inline]
            fn into_raw(self) -> RawResult<usize> {
                value::scratch().copy(self.$bytes()).into_raw()
            }
        }
    )*};
}

impl_into_abi_by_copy! {
    [] Vec<u8>, as_slice;
    [] String, as_bytes;
    [const N: usize] ArrayVec<u8, N>, as_slice;
    [const N: usize] ArrayString<N>, as_bytes;
}

impl<T: IntoAbi> IntoAbi for Result<T> {
    type Raw = T::Raw;

    #[inline(always)]
    fn into_raw(self) -> RawResult<T::Raw> {
        #[cold]
        #[inline(never)]
        fn store_error(error: BasicError) {
            errors::set_pending(error);
        }

        self.map_or_else(
            |error| {
                store_error(error);
                RawResult { value: T::Raw::default(), status: -1 }
            },
            T::into_raw,
        )
    }
}
