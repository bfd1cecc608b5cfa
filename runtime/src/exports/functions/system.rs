//! Exit, restart, CHAIN, subprocesses and the environment.

use qbide_abi::Result;

use crate::exec::exit::end_program;
use crate::exec::loader::{LoadedImage, replace_program};
use crate::exports::shim::export_functions;
use crate::library::Runtime;
use crate::library::process::chain::{ChainOptions, SavedVariable};
use crate::library::process::{chain, environment, named_variables, shell, system};
use crate::value::{Array, Str, View};

qbide_abi::system_functions!(export_functions {
    END = |status| end_program(status, false);
    STOP = |status| end_program(status, false);
    SYSTEM = |status| end_program(status, true);
    ERROR = system::raise_error;
    UNAVAILABLE = system::raise_unavailable;
    CLEAR = system::clear;
    RUN_AGAIN = system::reset_for_run;
    RUN_FILE = |name| replace_program(|runtime| chain::prepare_run(runtime, name, false, LoadedImage::load));
    LOAD_RUN = |name| replace_program(|runtime| chain::prepare_run(runtime, name, true, LoadedImage::load));
    CHAIN = |name| replace_program(|runtime| chain::prepare_chain(runtime, name, LoadedImage::load));
    COMMON_SEND_BYTES = |runtime, item: &mut [u8]| chain::send_common(runtime, SavedVariable::from_bytes(item));
    COMMON_SEND_STRING = |runtime, item: &mut Str| chain::send_common(runtime, SavedVariable::from_string(item));
    COMMON_SEND_ARRAY = |runtime, item| chain::send_common(runtime, SavedVariable::from_array(item));
    COMMON_TAKE_BYTES = |runtime, to| chain::receive_common(runtime, |it| it.restore_bytes(to));
    COMMON_TAKE_STRING = |runtime, to| chain::receive_common(runtime, |it| it.restore_string(to));
    COMMON_TAKE_ARRAY = |runtime, to| chain::receive_common(runtime, |it| it.restore_array(to));

    CHAIN_WITH = |name, is_merge, passes_all, start_line, first_deleted, last_deleted| {
        let options = ChainOptions { is_merge, passes_all, start_line, first_deleted, last_deleted };
        replace_program(|runtime| chain::prepare_chain_with(runtime, name, options, LoadedImage::load))
    };
    SEND_BYTES = |runtime, name, item: &mut [u8]| named_variables::send(runtime, name, SavedVariable::from_bytes(item));
    SEND_STRING = |runtime, name, item: &mut Str| named_variables::send(runtime, name, SavedVariable::from_string(item));
    SEND_ARRAY = |runtime, name, item| named_variables::send(runtime, name, SavedVariable::from_array(item));
    TAKE_BYTES = named_variables::take_bytes;
    TAKE_STRING = named_variables::take_string;
    TAKE_ARRAY = named_variables::take_array;

    TRACE_SWITCH = |runtime: &mut Runtime, on| runtime.library.is_tracing = on;
    TRACE = system::trace_line;

    COMMAND = environment::get_command_line;
    ENVIRON_SET = environment::set_variable;
    ENVIRON_BY_NAME = environment::get_by_name;
    ENVIRON_BY_NUMBER = environment::get_by_number;
    SHELL = |runtime, command| shell::run(runtime, command, false).map(drop);

    FRE_NUMBER = |_, number| system::get_free_memory(number == -1.0);
    FRE_STRING = |_, _| system::get_free_memory(false);
    MEM = |_| system::get_free_memory(false) as f32;
    SETMEM = |_, _| system::get_free_memory(true);
    IOCTL_SEND = |runtime, file, _| system::control_device(runtime, file).map(drop);
    IOCTL_RECEIVE = system::control_device;
    IDLE_DEVICE = |_, _| ();
    ERDEV_CODE = || 0;
    EXTERR = |_| 0;
    ERDEV_NAME = View::default;
});
