//! Ends the process: closes files, restores the terminal, prints the last message and sets the exit
//! status.

use std::io::Write;
use std::time::Duration;

use qbide_abi::error::Report;

use super::{Console, OpenFiles};

/// Why a program stops.
pub enum ExitReason {
    /// END, STOP, SYSTEM or the last line, with the exit status.
    Normal(u8),
    /// STOP in an interpreter, which names the line.
    Stopped { line: u32 },
    /// An error that no handler trapped.
    Failed(Report),
    /// Ctrl+C or another fatal signal, by number.
    Interrupted(i32),
}

impl<F: OpenFiles> Console<F> {
    /// Flushes buffered output, restores the terminal and ends the process.
    pub fn exit(&mut self, reason: ExitReason) -> ! {
        std::process::exit(self.shut_down(reason))
    }

    /// Ends a run that has reached the `limit` of `--stop-after`.
    pub fn exit_at_time_limit(&mut self, limit: Duration) -> ! {
        let status = self.shut_down(ExitReason::Normal(0));
        print_error(&format!(
            "note: --stop-after stopped the program after {} s",
            limit.as_secs_f64()
        ));
        std::process::exit(status)
    }

    /// Returns the exit status.
    fn shut_down(&mut self, reason: ExitReason) -> i32 {
        let close_error = self.files.close_at_exit().and(self.close_console(&reason)).err();
        match (reason, close_error) {
            (ExitReason::Failed(report), _) => {
                print_error(&report.to_string());
                1
            }
            (_, Some(error)) => {
                print_error(&format!("error {}: {error}", error.number));
                1
            }
            (ExitReason::Normal(status), None) => status.into(),
            (ExitReason::Stopped { line }, None) => {
                print_error(&format!("Break in {line}"));
                0
            }
            (ExitReason::Interrupted(signal), None) => 128 + signal,
        }
    }
}

/// Prints `message` on standard error. Control characters are replaced, because it may quote a
/// file's name or contents.
pub(super) fn print_error(message: &str) {
    let is_control_code = |character: char| character.is_control() && character != '\n';
    // There is nowhere left to report a failure.
    let _ = writeln!(std::io::stderr(), "{}", message.replace(is_control_code, "\u{FFFD}"));
}
