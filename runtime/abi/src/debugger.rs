//! The wire protocol between the debugger and a debuggee.
//!
//! The debuggee sends an event, and then executes commands until one resumes it. It holds no
//! policy: the debugger, which alone knows the statements, decides where to stop and what a step is.

use serde::{Deserialize, Serialize};

use crate::error::Report;
use crate::tables::{Sites, StaticArray, StaticVariable};

/// The environment variable that selects how a debuggable program starts: [`RUN`] or [`HOLD`].
pub const VARIABLE: &str = "QBIDE_LIVE";
pub const RUN: &str = "run";
/// The debuggee stops before its first statement.
pub const HOLD: &str = "hold";

/// SIGUSR1, which stops the debuggee at its next safepoint without interrupting a wait.
pub const ATTENTION: i32 = 10;

/// The value that generated code uses for a label: the address of a label record in AOT code, and
/// an odd number in JIT code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ProgramPoint(pub usize);

impl ProgramPoint {
    /// The point of a program that has ended.
    pub const ENDED: Self = Self(Self::JIT | Self::IMMEDIATE);
    const JIT: usize = 1;
    const IMMEDIATE: usize = 2;

    /// An immediate statement is not part of the program: it has no error handler, and ends when it
    /// jumps into the program.
    pub fn new(number: usize, is_immediate: bool) -> Self {
        Self((number + 1) << 2 | if is_immediate { Self::ENDED.0 } else { Self::JIT })
    }

    /// The `number` that [`Self::new`] was given, unless this is a point in AOT code.
    pub fn number(self) -> Option<usize> {
        (self.0 >> 2).checked_sub(1).filter(|_| self.0 & Self::JIT != 0)
    }

    pub fn is_immediate(self) -> bool {
        self.0 & Self::ENDED.0 == Self::ENDED.0
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum DebuggeeEvent {
    /// The first event. It takes no reply.
    Hello(Addresses),
    /// Code has trapped. The reply is [`DebuggerCommand::Resume`] for a fragment, and
    /// [`DebuggerCommand::Deoptimize`] for AOT code.
    Trapped {
        offset: u32,
        frame: usize,
        resume_point: ResumePoint,
    },
    Stopped(StopEvent),
    /// The reply to [`DebuggerCommand::FlushAndBacktrace`], innermost entry first.
    Stack(Vec<StackEntry>),
    /// CHAIN or RUN has replaced the program. It takes no reply.
    Replaced,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Addresses {
    pub process: u32,
    /// The base of all code offsets.
    pub code: usize,
    pub data: usize,
    pub labels: usize,
    /// The address of [`START`](crate::functions::flow::START), which locates every runtime function.
    pub start: usize,
}

/// Where execution continues, relative to the operation whose check trapped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ResumePoint {
    Here,
    Retry,
    Skip,
}

/// The debuggee is between two operations, and has either no code for the next or a reason to stop.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StopEvent {
    pub point: ProgramPoint,
    /// The procedure that owns the current frame.
    pub procedure: Option<u32>,
    /// Increases with each active call, GOSUB and handler.
    pub call_depth: i64,
    /// The number of active immediate statements.
    pub immediate_depth: usize,
    pub reason: Option<StopReason>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum StopReason {
    Break,
    Stop,
    Error(Report),
    Ended {
        status: u8,
        is_system: bool,
    },
    /// A guard triggered, by its index in the point's [`DispatchEntry`].
    Guard(usize, Option<Report>),
    /// An immediate statement has finished, and has produced these watch values.
    ImmediateFinished {
        values: Vec<WatchValue>,
        has_jumped: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum WatchValue {
    Integer(i64),
    Float(String),
    /// Of an array; empty if it is not dimensioned.
    Bounds(Vec<(i64, i64)>),
    Text {
        start: String,
        length: usize,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub enum StackEntry {
    /// A function that is suspended at a call or a check.
    Code { offset: u32, frame: usize },
    /// The dispatch loop that the preceding functions run in.
    DispatchFrame {
        kind: DispatchKind,
        /// `None` while it runs AOT code.
        point: Option<ProgramPoint>,
        frame: Option<usize>,
        /// The return points of its GOSUBs, innermost first.
        gosubs: Vec<ProgramPoint>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DispatchKind {
    Body,
    Handler,
    Event,
    Immediate,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum DebuggerCommand {
    /// Loads a fragment, whose one function starts at `offset`.
    Load {
        offset: u32,
        bytes: serde_bytes::ByteBuf,
        sites: Sites,
    },
    Declare(Declarations),
    SetDispatchEntry(ProgramPoint, DispatchEntry),
    /// A fragment that is suspended in a call then also exits at the end of its operation.
    InvalidateDispatchEntries,
    ClearBreak,
    /// Keeps alive the strings and arrays that suspended statements may point into.
    Pin,
    /// Flushes pending text and graphics, and reports the stack.
    FlushAndBacktrace,
    /// Continues at `point`, in `code` if there is any. Until the next `Resume`, the debuggee stops
    /// at each point whose call depth is at most `step_depth`.
    Resume {
        point: ProgramPoint,
        code: Option<u32>,
        step_depth: i64,
    },
    Deoptimize(Deoptimization),
    /// Runs an immediate statement on top of the suspended frames. With `is_watch` it is a watch
    /// evaluation, and error handlers are disabled in all that it calls.
    RunImmediate {
        point: ProgramPoint,
        scope: Scope,
        is_watch: bool,
    },
    /// Aborts the innermost immediate statement.
    AbortImmediate,
    /// Aborts everything that is running.
    AbortAll,
    Quit,
}

/// The code for a program point. It is `fn(frame, epoch) -> label`, and so is each guard, which
/// runs before it and may stop the debuggee.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DispatchEntry {
    pub guards: Vec<u32>,
    pub code: u32,
    /// Whose frame it needs.
    pub procedure: Option<u32>,
}

/// The storage that an edit or an immediate statement has added to the program.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Declarations {
    pub arrays: Vec<StaticArray>,
    pub variables: Vec<StaticVariable>,
    /// Slots to append to each procedure's frame, by procedure number.
    pub slots: Vec<(u32, LocalSlot)>,
    /// Sent once, before any JIT code runs.
    pub conversions: Vec<Conversion>,
    /// An encoded [`Manifest`](crate::manifest::Manifest).
    pub manifest: Option<serde_bytes::ByteBuf>,
}

/// A static variable or array that AOT code stores in an optimised representation.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Conversion {
    pub offset: u32,
    pub is_array: bool,
    /// It holds floats of this many bytes as integers of the same size.
    pub float_size: Option<u32>,
    /// It is row-major.
    pub is_row_major: bool,
}

/// A local variable. A fragment's frame is an array of the addresses of these.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum LocalSlot {
    /// A parameter or a result, whose storage the caller provides.
    Argument,
    Bytes(u32),
    String,
    /// A record that owns storage, with its type descriptor.
    Record(Vec<u8>),
    Array {
        descriptor_size: u32,
        shape: u64,
        bounds: Vec<(i32, i32)>,
        /// Its type descriptor, if its elements are records that own storage.
        owner_type: Option<Vec<u8>>,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Scope {
    Module,
    /// A frame that JIT code has run in, as a [`StackEntry::DispatchFrame`] names it.
    Frame(usize),
    /// An AOT frame, with the location of each of its slots.
    Aot {
        procedure: u32,
        frame: usize,
        locations: Vec<Option<LocalLocation>>,
    },
}

/// Where AOT code stores a local. Frame offsets are relative to the frame pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LocalLocation {
    Data(i32),
    Frame(i32),
    /// At `offset` from the address that the frame holds at `saved`.
    Indirect {
        saved: i32,
        offset: i32,
    },
}

/// How to finish an AOT function in JIT code.
#[derive(Debug, Serialize, Deserialize)]
pub struct Deoptimization {
    /// The function's own frame, then each procedure that is inlined in the previous one.
    pub frames: Vec<DeoptFrame>,
    /// The callee-saved registers to restore: x86-64 register number and frame offset.
    pub saved: Vec<(u8, i32)>,
    /// Where its string variables start, if it has any.
    pub strings: Option<LocalLocation>,
    pub result: Option<(LocalLocation, ReturnType)>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct DeoptFrame {
    pub scope: Scope,
    /// The words to push on the GOSUB stack: any marker, and the return points of inlined GOSUBs.
    pub pushed: Vec<ProgramPoint>,
    /// The operation that is suspended in the call of the next frame.
    pub call_point: ProgramPoint,
    /// If that operation uses the call's result: code that completes it and returns the next label.
    pub continuation: Option<u32>,
    pub resume_point: ProgramPoint,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum ReturnType {
    /// Of 1, 2, 4 or 8 bytes.
    Integer {
        size: u8,
        is_unsigned: bool,
    },
    F32,
    F64,
    String,
}
