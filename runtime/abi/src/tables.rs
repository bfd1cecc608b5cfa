//! What the compiler tells the runtime about the code and data that it made.
//!
//! Compiled code names no line and no error. A failed check is an illegal instruction, or a call
//! if RESUME may go on after it, and its address is looked up here.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::manifest::Manifest;

/// The dispatcher stops at this in place of a label: the body has ended.
pub const LABEL_FINISHED: usize = 1;
/// Stands on the GOSUB stack under an event trap's routine, for its RETURN to find.
pub const LABEL_EVENT_DONE: usize = LABEL_FINISHED + 1;

/// Read when the program starts. The parts that few runs need stay encoded until then.
#[derive(Serialize, Deserialize)]
pub struct Program<'a> {
    #[serde(borrow)]
    pub manifest: Manifest<'a>,
    pub code_size: u32,
    /// It can be paused and given new code.
    pub is_debuggable: bool,
    pub arrays: Vec<StaticArray>,
    /// A `Vec<StaticVariable>`.
    pub variables: &'a [u8],
    /// A [`Sites`].
    pub sites: &'a [u8],
}

/// Offsets are into the program's data.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StaticArray {
    pub descriptor: u32,
    /// The second word of its [`Header`](crate::layout::Header).
    pub shape: u64,
    /// Where the elements are and what their bounds are, if they are part of the data.
    pub elements: Option<(u32, Vec<(i32, i32)>)>,
    /// Its type descriptor, if its elements are records that own storage.
    pub owner_type: Option<Vec<u8>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StaticVariable {
    pub offset: u32,
    pub size: u32,
    pub is_string: bool,
    /// Its type descriptor, if it is a record that owns storage.
    pub owner_type: Option<Vec<u8>>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Sites {
    pub files: Vec<String>,
    pub labels: Vec<String>,
    pub procedures: Vec<String>,
    pub arrays: Vec<String>,
    pub sites: Vec<Site>,
    /// By address.
    pub functions: Vec<Function>,
}

/// A statement, or one of its subscripts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Site {
    pub file: u32,
    pub line: u32,
    pub column: u32,
    pub number: u32,
    pub label: Option<u32>,
    pub procedure: Option<u32>,
    /// The call that this statement's procedure was inlined into.
    pub caller: Option<u32>,
    pub subscript: Option<Subscript>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Subscript {
    pub array: u32,
    pub position: u8,
    pub rank: u8,
    /// Unless they are constant, they are in [`VmContext::subscript`](crate::layout::VmContext::subscript).
    pub bounds: Option<(i32, i32)>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Function {
    pub start: u32,
    /// By address.
    pub points: Vec<TrapOrCallSite>,
}

/// A check, or with no fault a call of a procedure.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct TrapOrCallSite {
    /// From the start of the function, to an illegal instruction or the last byte of a call.
    pub offset: u32,
    pub site: u32,
    pub fault: Option<Fault>,
}

/// What a check found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Fault {
    /// A runtime function has failed, and has left its error with the runtime.
    Pending,
    Subscript,
    WrongRank,
    NoSuchDimension,
    NotDimensioned,
    OverflowI16,
    OverflowI32,
    OverflowI64,
    OverflowSingle,
    OverflowDouble,
    DivisionByZero,
    NegativeRoot,
    NegativeCount,
    BadPosition,
    EmptyString,
    BadCharacterCode,
    BadSelector,
    BadArgument,
    StringTooLong,
    OutOfStack,
    ReturnWithoutGosub,
    /// This and the next two are not errors: a debuggee continues in JIT code. This one is the
    /// safepoint before an operation.
    Safepoint,
    /// A fragment must repeat the operation: it has a breakpoint, or a check has failed in a
    /// function inlined into it.
    Repeat,
    /// The safepoint after RESUME has returned to the operation that failed.
    Resumed,
    /// The STOP statement.
    Stop,
}

pub fn encode(table: &impl Serialize) -> Vec<u8> {
    postcard::to_vec(table).expect("tables hold only plain data")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> T {
    postcard::from_bytes(bytes).expect("the compiler encoded this table")
}
