//! Ending, starting over, other programs and the environment.

use crate::function::prelude::*;

declare_functions! {
    system_functions:
    Exits END(status: Option<i32>) -> ();
    Exits STOP(status: Option<i32>) -> ();
    Exits SYSTEM(status: Option<i32>) -> ();
    Exits ERROR(number: i32) -> Result<()>;
    Exits UNAVAILABLE(what: &[u8]) -> Result<()>;
    /// What CLEAR does besides clearing variables.
    Memory CLEAR() -> Result<()>;
    /// What RUN does besides clearing variables and jumping.
    Memory RUN_AGAIN() -> Result<()>;
    Exits RUN_FILE(name: &[u8]) -> Result<()>;
    /// As RUN, but files stay open.
    Exits LOAD_RUN(name: &[u8]) -> Result<()>;
    Exits CHAIN(name: &[u8]) -> Result<()>;
    /// One call for each COMMON item, in order, before CHAIN.
    State COMMON_SEND_BYTES(item: &mut [u8]) -> ();
    State COMMON_SEND_STRING(item: &mut Str) -> ();
    State COMMON_SEND_ARRAY(item: Array) -> ();
    /// One call for each COMMON item, in order, as the program starts.
    State COMMON_TAKE_BYTES(item: &mut [u8]) -> Result<()>;
    State COMMON_TAKE_STRING(item: &mut Str) -> Result<()>;
    State COMMON_TAKE_ARRAY(item: Array) -> Result<()>;

    /// GW-BASIC's CHAIN. `first` and `last` are the lines of DELETE.
    Exits CHAIN_WITH(name: &[u8], merge: bool, all: bool, line: Option<i64>, first: Option<i64>, last: Option<i64>) -> Result<()>;
    /// These give the next such CHAIN, DRAW or PLAY a variable by its name, in capitals.
    State SEND_BYTES(name: &[u8], item: &mut [u8]) -> ();
    State SEND_STRING(name: &[u8], item: &mut Str) -> ();
    State SEND_ARRAY(name: &[u8], item: Array) -> ();
    State TAKE_BYTES(name: &[u8], item: &mut [u8]) -> Result<()>;
    State TAKE_STRING(name: &[u8], item: &mut Str) -> Result<()>;
    State TAKE_ARRAY(name: &[u8], item: Array) -> Result<()>;

    State TRACE_SWITCH(on: bool) -> ();
    State TRACE(number: i64) -> Result<()>;

    State COMMAND() -> Vec<u8>;
    State ENVIRON_SET(setting: &[u8]) -> Result<()>;
    State ENVIRON_BY_NAME(name: &[u8]) -> Result<Vec<u8>>;
    State ENVIRON_BY_NUMBER(number: i32) -> Result<Vec<u8>>;
    State SHELL(command: Option<&[u8]>) -> Result<()>;

    State FRE_NUMBER(number: f64) -> i64;
    State FRE_STRING(string: &[u8]) -> i64;
    State MEM() -> f32;
    State SETMEM(change: i64) -> i64;
    State IOCTL_SEND(file: i32, text: &[u8]) -> Result<()>;
    State IOCTL_RECEIVE(file: i32) -> Result<View>;
    /// MOTOR and LCOPY, which did nothing on a PC with no cassette.
    State IDLE_DEVICE(state: Option<i32>) -> ();
    Pure ERDEV_CODE() -> i32;
    Pure EXTERR(what: i32) -> i32;
    Pure ERDEV_NAME() -> View;
}
