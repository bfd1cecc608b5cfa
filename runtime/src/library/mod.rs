//! The semantics of each statement and function, in safe Rust.
//!
//! This layer makes no raw system call and never tests a dialect's identity: it reads the
//! properties of [`Runtime::dialect`].

pub mod console;
pub mod data;
pub mod desktop;
pub mod events;
pub mod files;
pub mod graphics;
pub mod loops;
mod macro_language;
pub mod numbers;
pub mod pc;
pub mod process;
mod runtime;
pub mod sound;
pub mod strings;

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use qbide_abi::dialect::DialectConfig;
use qbide_abi::layout::Label;
use qbide_abi::manifest::Strings;
use qbide_host::drives::Drives;
use qbide_host::launch;
use qbide_machine::address::Address;

use self::console::input;
use self::numbers::random;
use self::pc::{interrupts, ports};
use self::process::{chain, environment, named_variables};
pub use self::runtime::Runtime;
use crate::value::address_space::AddressSpace;

/// The state of the statements, apart from the virtual machine. Creating it makes no system call.
#[derive(Default)]
pub struct Library {
    pub memory: AddressSpace,
    /// The offset in the manifest's data of the next item for READ.
    pub data_offset: usize,
    data_modules: data::ModuleOffsets,
    /// The value of ERL for the error being raised, if that is not the line of its statement.
    pub error_line: Option<u16>,
    /// The target of ON ERROR GOTO, which the exec layer maintains.
    pub error_handler: Option<Label>,
    pub loops: loops::LoopStack,
    pub is_tracing: bool,
    generator: random::Generator,
    input_items: VecDeque<input::InputItem>,
    /// The output buffer of PRINT USING, reused to avoid an allocation.
    format_buffer: Vec<u8>,
    ports: ports::Ports,
    dos: interrupts::Dos,
    /// Interrupt vector 1Fh, once the program has set it.
    glyph_vector: Option<Address>,
    /// The stack arguments of the next CALL ABSOLUTE.
    pub call_arguments: Vec<u16>,
    common: chain::ChainState,
    pub named_variables: named_variables::NamedVariables,
    /// DEF USR has been given an address.
    has_user_routine: bool,
    /// The frame count at which the Color Computer's TIMER was 0.
    timer_origin: i64,
    environment: Option<environment::Variables>,
    program_directory: OnceCell<PathBuf>,
    /// The current directory at start-up, if the program has left it for its own.
    start_directory: Option<PathBuf>,
    drives: Option<Drives>,
    /// The names that `_FILES$` has yet to return.
    file_search: Option<std::vec::IntoIter<Vec<u8>>>,
    background_commands: process::shell::BackgroundCommands,
    sounds: sound::handles::Sounds,
}

impl Library {
    /// The program's directory.
    pub fn program_directory(&self) -> &Path {
        self.program_directory.get_or_init(launch::get_program_directory)
    }

    pub fn drives(&mut self) -> &mut Drives {
        self.drives.get_or_insert_with(|| Drives::new(&launch::get_program_directory()))
    }
}

impl Runtime {
    #[inline]
    pub fn dialect(&self) -> &'static DialectConfig {
        self.manifest.dialect.config()
    }

    #[inline]
    pub fn integer_bits(&self) -> u32 {
        self.dialect().integer_bits
    }

    #[inline]
    pub fn strings_are_utf8(&self) -> bool {
        self.manifest.strings == Strings::Utf8
    }
}
