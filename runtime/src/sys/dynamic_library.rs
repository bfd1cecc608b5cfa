//! Shared libraries, through `dlopen` and `dlsym`.

use std::ffi::{CStr, c_void};
use std::ptr::NonNull;

/// A library that stays loaded until the process exits.
pub struct DynamicLibrary(NonNull<c_void>);

impl DynamicLibrary {
    /// Binds every symbol now, because a lazy binding that failed would terminate the process.
    /// The error is the dynamic linker's message.
    ///
    /// # Safety
    /// The library's constructors run, and may call any exported function of this process.
    pub unsafe fn open(path: &CStr) -> Result<Self, String> {
        // SAFETY: guaranteed by the caller. `dlerror` returns a C string after a failure.
        unsafe {
            let handle = NonNull::new(libc::dlopen(path.as_ptr(), libc::RTLD_NOW));
            handle.map(Self).ok_or_else(|| CStr::from_ptr(libc::dlerror()).to_string_lossy().into())
        }
    }

    /// Returns the address of the symbol `name`.
    pub fn find_symbol(&self, name: &CStr) -> Option<usize> {
        // SAFETY: the handle is never closed.
        let address = unsafe { libc::dlsym(self.0.as_ptr(), name.as_ptr()) };
        (!address.is_null()).then(|| address.expose_provenance())
    }
}
