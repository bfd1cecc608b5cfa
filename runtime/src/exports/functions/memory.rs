//! Memory, ports, interrupts and machine code.

use qbide_abi::Result;
use qbide_machine::address::DATA_SEGMENT;

use crate::exports::marshal::{wrap_bytes, wrap_string};
use crate::exports::shim::export_functions;
use crate::library::pc::memory::{get_address, get_string_address, to_signed};
use crate::library::pc::{interrupts, machine_code, memory, ports};
use crate::value::address_space::AddressOperand;
use crate::value::{RawBytes, Str, View};

fn wrap_operand(whole: RawBytes, part: RawBytes, is_array: bool) -> AddressOperand {
    AddressOperand { whole: wrap_bytes(whole), part: wrap_bytes(part), is_array }
}

qbide_abi::memory_functions!(export_functions {
    DEF_SEG = memory::define_segment;
    PEEK = memory::peek;
    POKE = memory::poke;
    BSAVE = memory::save_file;
    BLOAD = memory::load_file;

    VARPTR = |runtime, whole, part, is_array| Ok(to_signed(get_address(runtime, wrap_operand(whole, part, is_array))?.offset));
    VARSEG = |runtime, whole, part, is_array| Ok(to_signed(get_address(runtime, wrap_operand(whole, part, is_array))?.segment));
    MAP_RECORD = |runtime, record| memory::map_record(runtime, wrap_bytes(record));
    VARPTR_STRING = |runtime, variable| Ok(to_signed(get_string_address(runtime, wrap_string(variable))?.offset));
    VARSEG_STRING = |_, _| to_signed(DATA_SEGMENT);
    SADD = |runtime, variable| memory::get_text_offset(runtime, wrap_string(variable));
    SADD_TEXT = |runtime, text| memory::store_temporary(runtime, text).map(to_signed);
    VARPTR_TEXT = |runtime, whole, part, is_array, kind| memory::get_pointer_text(runtime, wrap_operand(whole, part, is_array), kind);
    VARPTR_TEXT_STRING = |runtime, variable| memory::get_string_pointer_text(runtime, wrap_string(variable));

    INP = ports::read;
    OUT = ports::write;
    WAIT = ports::wait;

    INTERRUPT =
        |runtime, number, before, after| interrupts::call_interrupt(runtime, number, wrap_bytes(before), wrap_bytes(after), false);
    INTERRUPTX =
        |runtime, number, before, after| interrupts::call_interrupt(runtime, number, wrap_bytes(before), wrap_bytes(after), true);

    ABSOLUTE_VALUE = machine_code::push_value;
    ABSOLUTE_VARIABLE = |runtime, whole, part, is_array| machine_code::push_variable(runtime, wrap_operand(whole, part, is_array));
    ABSOLUTE_STRING = |runtime, variable| machine_code::push_string(runtime, wrap_string(variable));
    ABSOLUTE_TEMPORARY = machine_code::push_temporary;
    ABSOLUTE = machine_code::call_absolute;
    DEF_USR = machine_code::define_user_routine;
    USR_NUMBER = |runtime, _| machine_code::call_user_routine(runtime);
    USR_TEXT = |runtime, _| machine_code::call_user_routine(runtime);
});
