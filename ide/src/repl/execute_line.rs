//! Executing an unnumbered line: commands go to the listing, and statements to the debuggee.

use qbide_abi::BasicError;
use qbide_compiler_core::services::direct_mode::{self, DirectCommand};

use super::listing::ALL;
use super::runnable::Runnable;
use super::{Done, Halt, Prompt};

impl Prompt<'_> {
    pub(super) fn execute_line(&mut self, line: &str) -> Done {
        let mut done = self.execute_parts(line);
        while let Err(Halt::Command(statement, line)) = done {
            done = self.execute_program_command(&statement, line);
        }
        done
    }

    fn execute_parts(&mut self, mut line: &str) -> Done {
        while !line.trim().is_empty() {
            let split = direct_mode::split_command(line, self.current, self.launcher.dialect);
            if !split.statements.trim().is_empty() {
                self.execute(split.statements)?;
            }
            split
                .command
                .map(|command| self.execute_command(command.map_err(|_| BasicError::SYNTAX_ERROR)?))
                .transpose()?;
            line = split.rest;
        }
        Ok(())
    }

    /// Any command but SAVE ends the program. A file that cannot be loaded is left to the compiled
    /// statement, whose error can be trapped.
    fn execute_program_command(&mut self, statement: &str, line: Option<u16>) -> Done {
        let command =
            direct_mode::split_command(statement, self.current, self.launcher.dialect).command;
        let Some(Ok(command)) = command else { return self.session.resume() };
        let (saves, loads) = (
            matches!(command, DirectCommand::Save { .. }),
            matches!(command, DirectCommand::Load { .. }),
        );
        match self.execute_command(command) {
            Ok(()) if saves => self.session.resume(),
            Err(Halt::Refused(_)) if loads => self.session.resume(),
            Err(Halt::Refused(error)) => {
                Err(Halt::Failed(error.worded(self.launcher.dialect), line))
            }
            done => done,
        }
    }

    /// A line that cannot reach the program does not wait for it to compile, and one that does not
    /// enter it runs even if it has an error.
    pub(super) fn execute(&mut self, statements: &str) -> Done {
        let dialect = self.launcher.dialect;
        if direct_mode::contains_command(statements, dialect) {
            return Err(BasicError::FEATURE_UNAVAILABLE
                .because("a typed command cannot follow IF")
                .into());
        }
        if !self.is_traced && direct_mode::starts_tracing(statements, dialect) {
            (self.is_traced, self.must_replace) = (true, true);
        }
        self.apply_pending_clear()?;
        if direct_mode::reaches_program(statements, dialect) {
            match self.replace() {
                Err(Halt::Failed(..)) if !direct_mode::enters_program(statements, dialect) => {}
                replaced => replaced?,
            }
        }
        self.session.execute(statements)
    }

    pub(super) fn resume(&mut self) -> Done {
        self.apply_pending_clear()?;
        self.session.check_paused()?;
        self.replace()?;
        self.session.resume()
    }

    /// Clears the variables if the listing has been edited.
    fn apply_pending_clear(&mut self) -> Done {
        if std::mem::take(&mut self.must_clear) { self.session.clear() } else { Ok(()) }
    }

    fn replace(&mut self) -> Done {
        if self.must_replace {
            let (text, dialect) = (self.listing.text(ALL), self.launcher.dialect);
            let program = Runnable::new(&text, self.is_traced, dialect, self.format.encoding);
            self.session.replace(program, self.launcher)?;
            self.must_replace = false;
        }
        Ok(())
    }
}
