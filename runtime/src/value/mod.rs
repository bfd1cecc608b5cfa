//! BASIC's values in memory: strings, arrays, temporaries, and their heap.

pub mod address_space;
mod array;
pub mod blocks;
pub mod field_buffers;
mod globals;
pub(crate) mod heap;
mod raw_bytes;
mod scratch;
mod string;
pub mod text;

pub use self::array::{Array, count_elements, translate_index};
pub use self::globals::request_poll;
pub(crate) use self::globals::{
    MainThreadOnly, has_vm_context, scratch, set_has_no_key, set_vm_context, take_statement_cost,
    vm_context,
};
pub use self::heap::{get_free_bytes, pin_blocks};
pub use self::raw_bytes::{RawBytes, RawValue, StringVariable, VariableBytes, View};
pub use self::scratch::Scratch;
pub use self::string::{Str, check_length};
