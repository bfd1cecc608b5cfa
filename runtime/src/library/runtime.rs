//! The state of a running program, and the hooks that the exec layer calls during its life cycle.

use std::ops::Range;

use qbide_abi::layout::Label;
use qbide_abi::manifest::Manifest;
use qbide_machine::charset::Charset;

use super::files::Files;
use super::numbers::random::Generator;
use super::process::diagnostics::ErrorHistory;
use super::{Library, data};
use crate::console::{Console, OpenFiles};
use crate::value::blocks;

/// Everything that statements act on. A process has one, made before the first statement runs.
pub struct Runtime {
    pub manifest: Manifest<'static>,
    pub(crate) library: Library,
    pub(crate) console: Console<Files>,
    pub(crate) errors: ErrorHistory,
}

impl Runtime {
    pub fn new(manifest: Manifest<'static>) -> Self {
        let console = Console::new(&manifest, Files::default());
        let (library, errors) = (Library::default(), ErrorHistory::default());
        let mut runtime = Self { library, console, errors, manifest };
        runtime.apply_dialect();
        runtime
    }

    /// Configures the parts that cannot reach the manifest, and seeds RND.
    fn apply_dialect(&mut self) {
        let config = self.dialect();
        self.console.machine.dialect = config.dialect;
        self.console.throttle.set_dialect(config);
        self.console.files.rules = &config.files;
        self.library.memory.layout = config.variable_layout;
        self.library.generator = Generator::new(config.dialect);
    }

    /// Sets the `--stop-after` limit, under which waits advance a virtual clock and return at once.
    #[cfg(feature = "fuzz")]
    pub fn set_stop_after(&mut self, limit: std::time::Duration) {
        self.console.settings.stop_after = Some(limit);
    }

    /// Resets the state that RUN, CHAIN and CLEAR discard. The screen is unchanged.
    pub fn restart(&mut self) {
        self.console.machine.restart();
        self.library.memory.invalidate(&(0..usize::MAX));
        blocks::revoke(0..usize::MAX);
    }

    /// Called after CHAIN or RUN has loaded the program that `manifest` describes.
    pub(crate) fn reinitialize(&mut self, manifest: Manifest<'static>) {
        self.restart();
        self.invalidate(0..usize::MAX);
        self.console.machine.charset = Charset::new(manifest.code_page, manifest.strings);
        let previous = std::mem::replace(&mut self.manifest, manifest);
        if previous.dialect != self.manifest.dialect {
            self.apply_dialect();
        }
        data::rewind_all(self);
    }

    /// Abandons the state of a statement that failed, before the error handler runs.
    pub fn abandon_statement(&mut self) {
        self.library.call_arguments.clear();
        self.library.named_variables.sent.clear();
    }

    /// The handler of a pending event trap. Called at poll points, while
    /// [`VmContext::poll`](qbide_abi::layout::VmContext::poll) is set.
    pub fn take_event_handler(&mut self) -> Option<Label> {
        self.console.service_pending();
        self.console.files.poll_serial_ports(&mut self.console.machine.events);
        self.console.machine.events.take_due_handler()
    }

    /// The handler that [`Self::take_event_handler`] last returned has finished.
    pub fn finish_event(&mut self) {
        self.console.machine.events.finish_handler();
    }

    /// Drops the FIELD bindings, VARPTR windows and `_MEM` blocks of the variables at these host
    /// addresses. Call before they are freed.
    pub fn invalidate(&mut self, addresses: Range<usize>) {
        self.console.files.invalidate(&addresses);
        self.library.memory.invalidate(&addresses);
        blocks::revoke(addresses);
    }
}
