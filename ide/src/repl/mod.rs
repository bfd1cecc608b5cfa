//! The REPL: GW-BASIC's direct mode, with its Ok prompt.
//!
//! The listing lives here and the variables live in a debuggee, which also owns the screen. So a
//! debuggee that dies costs the variables, and never a line of the program. The listing is compiled
//! only when something is to run.

mod disk;
mod execute_command;
mod execute_line;
mod listing;
mod runnable;
mod session;
mod signals;

use std::io::Write;
use std::path::Path;

use anyhow::{Context, anyhow};
use qbide_abi::BasicError;
use qbide_compiler_core::services;
use qbide_compiler_core::source::Format;
use qbide_host::console_protocol::{CommandInput, InitialText, ScreenSize};
use rustix::stdio::{stdin, stdout};
use rustix::termios::isatty;

use self::listing::{ALL, LAST_NUMBER, Listing, split_number};
use self::session::Session;
use crate::debugger::SessionLauncher;

const BANNER: &str = concat!("qbide ", env!("CARGO_PKG_VERSION"), ". Type SYSTEM to leave.");
const UNSAVED: &str = "The program is not saved. Press Ctrl+D again to leave.";

/// Why the rest of an input line is not executed. A line number is that of the program's line.
#[derive(Debug)]
enum Halt {
    /// The program has ended, by END or at its last line.
    Ended,
    /// STOP or Ctrl+C.
    Break(Option<u16>),
    /// The program has come to this command.
    Command(String, Option<u16>),
    /// A command cannot be executed.
    Refused(BasicError),
    /// BASIC code has failed, with this message.
    Failed(String, Option<u16>),
    /// It is time to leave, with this status.
    Exit(u8),
    /// The debuggee has gone, and why if that was not meant.
    Lost(Option<String>),
}

impl From<BasicError> for Halt {
    fn from(error: BasicError) -> Self {
        Self::Refused(error)
    }
}

type Done<T = ()> = Result<T, Halt>;

#[derive(Clone, Copy)]
struct Auto {
    next: u16,
    step: u16,
}

struct Prompt<'a> {
    launcher: &'a SessionLauncher,
    session: Session,
    listing: Listing,
    /// Of the file that was loaded, for saving it as text.
    format: Format,
    /// The line that a dot stands for.
    current: u16,
    auto: Option<Auto>,
    /// The line to offer at the next prompt.
    to_edit: Option<u16>,
    /// The debuggee has yet to get the listing as it stands, and to forget its variables.
    must_replace: bool,
    must_clear: bool,
    /// TRON has been typed.
    is_traced: bool,
    /// Ctrl+D would lose lines, and has not just been refused.
    must_warn: bool,
    /// Something has been typed since the debuggee started.
    has_served: bool,
}

/// Serves the prompt, after loading `file`, until SYSTEM or the end of input. Returns the exit
/// status.
pub fn run(
    launcher: &SessionLauncher,
    size: ScreenSize,
    file: Option<&Path>,
) -> anyhow::Result<u8> {
    let (listing, format) = file.map_or(Ok(Default::default()), |file| {
        let loaded = disk::load(file, launcher.project.encoding);
        loaded.map_err(|reason| anyhow!("cannot load {}: {reason}", file.display()))
    })?;
    signals::start_forwarding()?;
    let mut prompt = Prompt::new(launcher, Session::start(launcher, size)?, listing, format);
    if isatty(stdin()) && isatty(stdout()) {
        prompt.session.print(BANNER);
    }
    let mut halt = Halt::Ended;
    loop {
        match halt {
            Halt::Exit(status) => {
                prompt.session.quit();
                return Ok(status);
            }
            Halt::Lost(ref reason) => prompt
                .restart(size, reason.as_deref())
                .or_else(|reason| prompt.save_to_temporary_file(reason))?,
            _ => {}
        }
        prompt.report(&halt);
        halt = prompt.serve();
    }
}

impl<'a> Prompt<'a> {
    fn new(
        launcher: &'a SessionLauncher,
        session: Session,
        listing: Listing,
        format: Format,
    ) -> Self {
        Self {
            launcher,
            session,
            listing,
            format,
            current: 0,
            auto: None,
            to_edit: None,
            must_replace: true,
            must_clear: false,
            is_traced: false,
            must_warn: false,
            has_served: false,
        }
    }

    fn restart(&mut self, size: ScreenSize, reason: Option<&str>) -> anyhow::Result<()> {
        anyhow::ensure!(self.has_served, "the program keeps dying: {}", reason.unwrap_or_default());
        self.session = Session::start(self.launcher, size)?;
        (self.must_replace, self.must_clear, self.has_served) = (true, false, false);
        Ok(())
    }

    /// With no debuggee there is no prompt to SAVE at.
    fn save_to_temporary_file(&self, reason: anyhow::Error) -> anyhow::Result<()> {
        if self.listing.is_empty() {
            return Err(reason);
        }
        let file = tempfile::Builder::new().prefix("qbide-").suffix(".bas").tempfile();
        let (mut file, path) = file?.keep()?;
        file.write_all(self.listing.text(ALL).as_bytes())?;
        Err(reason).with_context(|| format!("your lines are saved in {}", path.display()))
    }

    /// Says why control is back at the prompt.
    fn report(&mut self, halt: &Halt) {
        let location_suffix =
            |line: &Option<u16>| line.map(|line| format!(" in {line}")).unwrap_or_default();
        let wording = |error: &BasicError| error.worded(self.launcher.dialect);
        let message = match halt {
            Halt::Ended | Halt::Command(..) | Halt::Exit(_) | Halt::Lost(None) => String::new(),
            Halt::Break(line) => format!("Break{}\n", location_suffix(line)),
            Halt::Refused(error) => wording(error) + "\n",
            Halt::Failed(message, line) => {
                self.current = line.unwrap_or(self.current);
                self.to_edit = line.filter(|_| *message == wording(&BasicError::SYNTAX_ERROR));
                format!("{message}{}\n", location_suffix(line))
            }
            Halt::Lost(Some(reason)) => {
                format!(
                    "The program died ({reason}).\nIts lines are kept, but its variables are gone.\n"
                )
            }
        };
        self.auto = None;
        self.session.print(&(message + "Ok"));
    }

    /// Reads lines until one of them ends with an Ok prompt.
    fn serve(&mut self) -> Halt {
        loop {
            if let Err(halt) = self.read_line() {
                return halt;
            }
        }
    }

    fn read_line(&mut self) -> Done {
        let offer = self.offer();
        let typed = self.session.read(offer)?;
        self.has_served = true;
        match typed {
            CommandInput::Line(line) => self.enter(&line),
            CommandInput::TooLong => Err(BasicError::LINE_BUFFER_OVERFLOW.into()),
            CommandInput::Break if self.auto.is_some() => Err(Halt::Ended),
            CommandInput::Break => Ok(()),
            CommandInput::Quit if std::mem::take(&mut self.must_warn) => {
                Err(Halt::Failed(UNSAVED.into(), None))
            }
            CommandInput::Quit | CommandInput::EndOfInput => Err(Halt::Exit(0)),
        }
    }

    /// AUTO puts a star after a number that is taken.
    fn offer(&mut self) -> InitialText {
        if let Some(line) = self.to_edit.take().and_then(|number| self.listing.get(number)) {
            let statements = split_number(line).and_then(Result::ok).map_or(line, |it| it.1);
            return InitialText::Line(line.into(), line.len() - statements.trim_start().len());
        }
        self.auto.map_or(InitialText::Empty, |Auto { next, .. }| {
            InitialText::LineNumber(format!(
                "{next}{}",
                if self.listing.get(next).is_some() { '*' } else { ' ' }
            ))
        })
    }

    fn enter(&mut self, line: &str) -> Done {
        // A text file that is piped in may begin and end with these.
        let line = line.trim_matches(['\u{FEFF}', '\x1A']).trim_end();
        match (split_number(line).transpose()?, self.auto) {
            (Some((number, statements)), Some(Auto { step, .. })) => {
                let statements = statements.strip_prefix('*').unwrap_or(statements);
                if !statements.is_empty() {
                    self.store(number, statements)?;
                }
                let next = number.checked_add(step).filter(|&next| next <= LAST_NUMBER);
                self.auto = Some(Auto { next: next.ok_or(Halt::Ended)?, step });
                Ok(())
            }
            (Some((number, statements)), None) => self.store(number, statements),
            (None, _) if line.is_empty() => Ok(()),
            (None, _) => {
                self.auto = None;
                self.execute_line(line)?;
                if self.auto.is_some() || self.to_edit.is_some() {
                    Ok(())
                } else {
                    Err(Halt::Ended)
                }
            }
        }
    }

    /// A number alone deletes its line.
    fn store(&mut self, number: u16, statements: &str) -> Done {
        if !statements.is_empty() {
            let line = format!("{number} {}", statements.strip_prefix(' ').unwrap_or(statements));
            self.listing.insert(number, services::format_as_listed(&line, self.launcher.dialect));
        } else if !self.listing.remove(number..=number) {
            return Err(BasicError::LABEL_NOT_DEFINED.into());
        }
        self.current = number;
        self.mark_edited();
        Ok(())
    }

    /// As in GW-BASIC, any edit clears the variables and disables CONT.
    fn mark_edited(&mut self) {
        (self.must_replace, self.must_clear) = (true, true);
        self.must_warn = !self.listing.is_empty();
    }
}
