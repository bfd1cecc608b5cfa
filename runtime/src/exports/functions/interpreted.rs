//! The semantics of the interpreted dialects that cannot be resolved at compile time.

use qbide_abi::functions::interpreted::FileUse;
use qbide_abi::mbf::LARGEST;
use qbide_abi::{BasicError, Result};

use crate::exports::shim::export_functions;
use crate::library::files::directories;
use crate::library::numbers::conversion;
use crate::library::{Runtime, data, loops};

qbide_abi::interpreted_functions!(export_functions {
    RAISE_DEFERRED_ERROR = |number, detail: &[u8]| {
        let error = BasicError::numbered(number as u8);
        Err(if detail.is_empty() { error } else { error.because(String::from_utf8_lossy(detail)) })
    };
    REQUIRE_FILE = |runtime: &mut Runtime, file, file_use: i32| {
        runtime.console.files.check_use(file, FileUse::ALL[file_use as usize])
    };
    REQUIRE_PATH = directories::require_existing;
    DATA_IS_MALFORMED = |runtime: &mut Runtime| data::find_malformed_number(runtime).is_some();
    DATA_PREFIX = data::parse_malformed_number;

    BOUNDED_SINGLE = |runtime, value: f32| match value.abs() <= LARGEST {
        true => Ok(value),
        false => conversion::saturate(runtime, BasicError::OVERFLOW, value.into()),
    };

    LOOP_OPEN = |runtime: &mut Runtime, key, site, end, step| runtime.library.loops.open(key, site, end, step);
    LOOP_FIND =
        |runtime: &mut Runtime, key, missing| runtime.library.loops.unwind_to(key).ok_or(BasicError::numbered(missing as u8));
    LOOP_STEP = |runtime: &mut Runtime| runtime.library.loops.step();
    LOOP_CONTINUES = |runtime: &mut Runtime, counter| runtime.library.loops.test_counter(counter);
    LOOP_CLOSE = |runtime: &mut Runtime| runtime.library.loops.close();
    LOOP_CALL = |runtime: &mut Runtime, site| runtime.library.loops.push_call(site);
    LOOP_RETURN = |runtime: &mut Runtime, site| runtime.library.loops.pop_call(site);
    LOOP_RESET = |runtime: &mut Runtime| runtime.library.loops = loops::LoopStack::default();
});
