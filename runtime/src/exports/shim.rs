//! Generates the `extern "C"` shim of each runtime function.

/// Pairs the rows of one list in `qbide_abi::functions` with their implementations, in order:
/// `NAME = function;`.
///
/// `function` takes `&mut Runtime` first, and must not borrow the runtime again. The exceptions are
/// `Pure`, `Reentrant` and `Exits` rows and implementations marked `#[without_runtime]`, which call
/// `with_runtime` themselves if they need it. One marked `#[uses_codecs]` is only in the largest
/// image, along with all code that only such functions reach.
macro_rules! export_functions {
    ($rows:tt $implementations:tt) => {
        $crate::exports::shim::export_functions!(base $rows $implementations);
    };
    (
        $image:ident
        [$($effects:ident $name:ident($($arg:ident: $ty:ty),*) -> $ret:ty;)*]
        {$($(#[$marker:ident])? $implemented:ident = $function:expr;)*}
    ) => {$(
        #[allow(non_snake_case, non_camel_case_types, clippy::upper_case_acronyms, clippy::redundant_closure_call, clippy::too_many_arguments)]
        pub mod $implemented {
            #[allow(unused_imports)]
            use super::*;

            // Fails to resolve if the implementations are not in the order of the rows.
            enum Row { $name }
            const _: Row = Row::$implemented;

            /// # Safety
            /// Only generated code may call this, with the arguments that its row declares.
            #[cfg_attr(feature = "image", unsafe(export_name = concat!("qb_", stringify!($name))))]
            pub unsafe extern "C" fn shim(
                $($arg: <$ty as $crate::exports::marshal::FromAbi>::Raw),*
            ) -> $crate::exports::marshal::RawResult<<$ret as $crate::exports::marshal::IntoAbi>::Raw> {
                // SAFETY: the compiler builds its calls from the same row as this shim.
                $(let $arg = unsafe { <$ty as $crate::exports::marshal::FromAbi>::from_raw($arg) };)*
                let result: $ret = $crate::exports::shim::invoke!($($marker)? $effects, $function, $($arg),*);
                $crate::exports::marshal::IntoAbi::into_raw(result)
            }

            $crate::sys::trampolines::add_to_function_table!($image $($marker)?; stringify!($name), shim);
        }
    )*};
}

/// As `export_functions!`, for QB64's images, window and sound, which the base image leaves out.
macro_rules! export_graphics_functions {
    ($rows:tt $implementations:tt) => {
        $crate::exports::shim::export_functions!(graphics $rows $implementations);
    };
}

macro_rules! invoke {
    (uses_codecs $effects:ident, $($rest:tt)*) => { $crate::exports::shim::invoke!($effects, $($rest)*) };
    (Pure, $function:expr, $($arg:ident),*) => { ($function)($($arg),*) };
    (Reentrant, $function:expr, $($arg:ident),*) => { ($function)($($arg),*) };
    (Exits, $function:expr, $($arg:ident),*) => { ($function)($($arg),*) };
    (without_runtime $effects:ident, $function:expr, $($arg:ident),*) => { ($function)($($arg),*) };
    ($effects:ident, $function:expr, $($arg:ident),*) => {{
        // `identity` is there because a closure can have an attribute only as an argument.
        let body = std::convert::identity(
            #[inline(always)]
            move |runtime: &mut $crate::library::Runtime| ($function)(runtime, $($arg),*),
        );
        // SAFETY: generated code is the caller, so the runtime is initialised and unborrowed.
        unsafe { $crate::exec::instance::with_runtime_unchecked(body) }
    }};
}

pub(super) use export_functions;
pub(super) use export_graphics_functions;
pub(super) use invoke;
