//! Calls of C functions.

use qbide_abi::Result;

use crate::exec::native;
use crate::exports::shim::export_functions;
use crate::sys::trampolines::add_to_function_table;
pub use crate::sys::trampolines::call_c_function;
use crate::value::View;

qbide_abi::native_functions!(export_functions {
    // Loading a library runs its constructors, which may call `BASIC_*` functions.
    #[without_runtime]
    ENTER_C = |key, library, name| {
        // SAFETY: generated code is the caller.
        unsafe { native::begin_call(key, library, name) }
    };
    LEAVE_C = |_| native::end_call();
    C_TEXT = |_, pointer| {
        // SAFETY: the DECLARE says that the function returns a C string.
        unsafe { native::copy_c_string(pointer as *const _) }
    };
    C_TEMPORARY = |_| native::allocate_argument_slot();
});

add_to_function_table!(base; "CALL_C", call_c_function);
