//! The error and the hint for each kind of failed check.

use qbide_abi::BasicError;
use qbide_abi::dialect::Dialect;
use qbide_abi::tables::{Fault, Sites, Subscript};

use super::program::current_program;
use super::state::exec_state;
use super::traceback::CodeSite;
use crate::value::vm_context;

pub fn build_error(fault: Fault, CodeSite { site, sites, .. }: CodeSite) -> BasicError {
    let illegal = |detail| BasicError::ILLEGAL_FUNCTION_CALL.because(detail);
    let out_of_range = BasicError::SUBSCRIPT_OUT_OF_RANGE;
    match fault {
        Fault::Pending => exec_state().pending_error.take().unwrap_or(BasicError::INTERNAL_ERROR),
        Fault::Subscript => {
            site.subscript.map_or(out_of_range, |it| build_subscript_error(it, sites))
        }
        Fault::WrongRank => out_of_range.because("wrong number of dimensions"),
        Fault::NoSuchDimension => out_of_range.because("the array has no such dimension"),
        Fault::NotDimensioned => out_of_range.because("the array is not dimensioned"),
        Fault::OverflowI16
        | Fault::OverflowI32
        | Fault::OverflowI64
        | Fault::OverflowSingle
        | Fault::OverflowDouble => BasicError::OVERFLOW,
        Fault::DivisionByZero => BasicError::DIVISION_BY_ZERO,
        Fault::NegativeRoot => illegal("SQR of a negative number"),
        Fault::NegativeCount => illegal("a count of characters is negative"),
        Fault::BadPosition => illegal("a position is outside the string, which starts at 1"),
        Fault::EmptyString => illegal("ASC of an empty string"),
        Fault::BadCharacterCode => illegal("CHR$ takes 0 to 255"),
        Fault::BadSelector => illegal("ON takes 0 to 255"),
        Fault::BadArgument => illegal("an argument is out of range"),
        Fault::StringTooLong => BasicError::STRING_TOO_LONG,
        Fault::OutOfStack if is_interpreted() => BasicError::OUT_OF_MEMORY,
        Fault::OutOfStack => BasicError::OUT_OF_STACK_SPACE,
        Fault::ReturnWithoutGosub => BasicError::RETURN_WITHOUT_GOSUB,
        Fault::Safepoint | Fault::Repeat | Fault::Resumed | Fault::Stop => {
            BasicError::INTERNAL_ERROR
        }
    }
}

pub fn is_interpreted() -> bool {
    current_program().tables.manifest.dialect.config().is_interpreted()
}

/// The detail reads `score(11), bounds 0 TO 10`, with `_` for the other subscripts.
fn build_subscript_error(subscript: Subscript, sites: &Sites) -> BasicError {
    let name = &sites.arrays[subscript.array as usize];
    let [offset, lower, count] = vm_context().subscript.each_ref().map(std::cell::Cell::get);
    let constant_bounds = subscript.bounds.map(|(lower, upper)| (lower.into(), upper.into()));
    let (lower, upper): (i64, i64) = constant_bounds.unwrap_or((lower, lower + count - 1));
    if upper < lower {
        return BasicError::SUBSCRIPT_OUT_OF_RANGE
            .because(format_args!("{name}() is not dimensioned"));
    }
    // Rounding a float that is this large does not keep its value.
    let value = Some(offset.wrapping_add(lower)).filter(|value| value.unsigned_abs() < 1 << 51);
    let mut subscripts = vec![String::from("_"); subscript.rank.into()];
    subscripts[usize::from(subscript.position)] =
        value.map_or("a huge number".into(), |value| value.to_string());
    // The interpreters converted a subscript to INTEGER, and rejected a negative one.
    let error = match value.and_then(|value| i16::try_from(value).ok()) {
        None if is_interpreted() => BasicError::OVERFLOW,
        Some(..0) if is_interpreted() => BasicError::ILLEGAL_FUNCTION_CALL,
        _ => BasicError::SUBSCRIPT_OUT_OF_RANGE,
    };
    error.because(format_args!("{name}({}), bounds {lower} TO {upper}", subscripts.join(", ")))
}

pub fn get_hint(fault: Fault, dialect: Dialect) -> Option<&'static str> {
    Some(match (fault, dialect.config().integer_bits == 32) {
        (Fault::OverflowI16 | Fault::OverflowI32, _) if dialect.config().has_sized_types => {
            "CINT and CLNG check the range of their type; _ROUND gives an _INTEGER64"
        }
        (Fault::OverflowI16, _) => {
            "an INTEGER (%) holds -32768 to 32767, also within an expression; use a LONG (&), or the basic64 dialect"
        }
        (Fault::OverflowI32, false) => {
            "a LONG (&) holds about 2.1 billion either side of 0; use a DOUBLE (#), or the basic64 dialect"
        }
        (Fault::OverflowI32, true) => {
            "an INTEGER (%) holds about 2.1 billion either side of 0; use a LONG (&)"
        }
        (Fault::OverflowI64, _) => {
            "a LONG (&) holds about 9.2E+18 either side of 0; use a DOUBLE (#)"
        }
        (Fault::OverflowSingle, _) => "a SINGLE (!) holds up to 3.4E+38; use a DOUBLE (#)",
        (Fault::OutOfStack, _) => {
            "look for a procedure that calls itself without end, or a GOSUB that never RETURNs"
        }
        (Fault::ReturnWithoutGosub, _) => {
            "if the program ran on into a subroutine, put END before it"
        }
        _ => return None,
    })
}
