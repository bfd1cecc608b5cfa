//! The `extern "C"` boundary: the shims that generated code calls, and the C API.
//!
//! Raw arguments become Rust values here. An error is returned as a status; nothing unwinds.

mod c_api;
pub mod functions;
mod marshal;
mod shim;
