//! The editor without a terminal, threads or real timers. `tests/ide` has the tests that need those.

mod debugging;
mod editing;
mod files;
mod harness;
mod help;
mod language;
mod line_numbers;
mod mouse;
mod notices;
mod settings;
