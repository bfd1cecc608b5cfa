//! A Jupyter kernel. All cells run in one debuggee, so their variables and the screen persist.

mod assist;
mod execute;
mod failure;
mod install;
mod output;
mod program;
mod request;
mod session;
mod sockets;

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use jupyter_protocol::{
    CommClose, CommInfoReply, ConnectionInfo, ExecuteReply, ExecutionCount, HistoryReply,
    InterruptReply, JupyterMessage, JupyterMessageContent as Content, ReplyStatus, ShutdownReply,
    Status,
};
use qbide_compiler_core::dialect::Dialect;
use qbide_compiler_core::source::Encoding;
use rustix::process::{Pid, getppid};
use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio::time::{sleep, timeout};

pub use self::install::install;
use self::program::Declared;
use self::session::Session;
use self::sockets::{Channel, Sockets};
use crate::debugger::SessionLauncher;
use crate::project::Project;

/// Lets the last replies leave the sockets.
const SHUTDOWN_DELAY: Duration = Duration::from_millis(50);
/// How long a failed cell waits for requests in flight, which it aborts.
const QUEUE_TIMEOUT: Duration = Duration::from_millis(10);

struct Kernel {
    launcher: SessionLauncher,
    sockets: Sockets,
    /// Clients may interrupt by a signal as well as by a message.
    interrupts: Signal,
    /// Started by the first cell that needs it.
    session: Option<Session>,
    declared: Declared,
    execution_count: usize,
    is_shut_down: bool,
}

/// Serves the clients of a connection file until one of them shuts the kernel down.
pub fn serve(connection: &Path, project: Project, dialect: Option<Dialect>) -> Result<()> {
    let read = || -> Result<ConnectionInfo> { Ok(serde_json::from_slice(&fs::read(connection)?)?) };
    let info = read().with_context(|| format!("cannot read {}", connection.display()))?;
    let dialect = dialect.or(project.dialect).unwrap_or_default();
    // Strings must mean the same in every cell, whichever characters it uses.
    let project = Project { encoding: Some(Encoding::Utf8), ..project };
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let kernel = Kernel {
            launcher: SessionLauncher { name: "Notebook", project, dialect },
            interrupts: signal(SignalKind::interrupt())?,
            sockets: Sockets::bind(&info).await?,
            session: None,
            declared: Declared::default(),
            execution_count: 0,
            is_shut_down: false,
        };
        tokio::select! {
            () = kernel.run() => sleep(SHUTDOWN_DELAY).await,
            () = wait_for_parent_exit(getppid()), if std::env::var_os("JPY_PARENT_PID").is_some() => {}
        }
        Ok(())
    })
}

/// Waits for the Jupyter that started the kernel to die.
async fn wait_for_parent_exit(parent: Option<Pid>) {
    while getppid() == parent {
        sleep(Duration::from_secs(1)).await;
    }
}

impl Kernel {
    async fn run(mut self) {
        while !self.is_shut_down {
            tokio::select! {
                biased;
                _ = self.interrupts.recv() => {}
                (channel, request) = self.sockets.receive(false) => self.dispatch_request(channel, request).await,
            }
        }
        if let Some(session) = self.session.take() {
            session.quit().await;
        }
    }

    /// If a cell fails, those that were sent before its reply are not run.
    async fn dispatch_request(&mut self, channel: Channel, request: JupyterMessage) {
        let Content::ExecuteRequest(cell) = &request.content else {
            return self.handle_request(channel, &request).await;
        };
        self.sockets.publish(Status::busy(), &request).await;
        let (reply, mut queued) = (self.execute(cell, &request).await, Vec::new());
        if reply.error.is_some() && cell.stop_on_error && !cell.silent {
            while let Ok(message) = timeout(QUEUE_TIMEOUT, self.sockets.receive(false)).await {
                queued.push(message);
            }
        }
        self.sockets.send(channel, reply, &request).await;
        self.sockets.publish(Status::idle(), &request).await;
        for (channel, request) in queued {
            self.handle_request(channel, &request).await;
        }
    }

    /// Serves a request without running any code.
    async fn handle_request(&mut self, channel: Channel, request: &JupyterMessage) {
        if channel == Channel::Stdin {
            return;
        }
        self.sockets.publish(Status::busy(), request).await;
        match self.build_reply(&request.content) {
            Some(reply @ Content::CommClose(_)) => self.sockets.publish(reply, request).await,
            Some(reply) => self.sockets.send(channel, reply, request).await,
            None => {}
        }
        self.sockets.publish(Status::idle(), request).await;
    }

    fn build_reply(&mut self, request: &Content) -> Option<Content> {
        Some(match request {
            Content::ExecuteRequest(_) => {
                let execution_count = ExecutionCount::new(self.execution_count);
                let status = ReplyStatus::Aborted;
                ExecuteReply { status, execution_count, ..Default::default() }.into()
            }
            Content::KernelInfoRequest(_) => assist::kernel_info(self.launcher.dialect).into(),
            Content::CompleteRequest(it) => self.complete(&it.code, it.cursor_pos).into(),
            Content::InspectRequest(it) => self.inspect(&it.code, it.cursor_pos).into(),
            Content::IsCompleteRequest(cell) => self.is_complete(&cell.code).into(),
            Content::HistoryRequest(_) => HistoryReply::new(Vec::new()).into(),
            Content::CommInfoRequest(_) => CommInfoReply::default().into(),
            Content::InterruptRequest(_) => InterruptReply::new().into(),
            Content::ShutdownRequest(shutdown) => {
                self.is_shut_down = true;
                ShutdownReply { restart: shutdown.restart, ..Default::default() }.into()
            }
            // The kernel has no comm targets, and the protocol requires an immediate close.
            Content::CommOpen(open) => {
                CommClose { comm_id: open.comm_id.clone(), ..Default::default() }.into()
            }
            Content::UnknownMessage(it) => request::build_error_reply(it, self.execution_count)?,
            _ => return None,
        })
    }
}
