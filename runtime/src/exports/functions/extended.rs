//! SORT and USING$.

use qbide_abi::Result;
use qbide_abi::functions::extended::ElementKind;

use crate::exports::shim::export_functions;
use crate::library::strings::{sort, using_text};
use crate::value::{Array, View};

qbide_abi::extended_functions!(export_functions {
    SORT =
        |_, array, kind, descending, first, last| sort::sort(array, ElementKind::ALL[kind as usize], descending, first, last);

    USING = using_text::format;
    PACK_INTEGER = using_text::pack_integer;
    PACK_SINGLE = using_text::pack_single;
    PACK_DOUBLE = using_text::pack_double;
    PACK_TEXT = using_text::pack_text;
});
