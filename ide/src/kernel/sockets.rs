//! The kernel's five sockets. Every message is signed, and one whose signature is wrong is dropped.

use anyhow::{Context, Result, ensure};
use jupyter_protocol::{ConnectionInfo, JupyterMessage, JupyterMessageContent, Status};
use jupyter_zmq_client::{
    self as zmq, KernelControlConnection, KernelIoPubConnection, KernelShellConnection,
    KernelStdinConnection, RawMessage,
};
use zeromq::{RepSocket, SocketRecv, SocketSend};

use super::request::parse_request;

const SIGNATURE_SCHEME: &str = "hmac-sha256";

/// A socket that takes requests and answers them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Channel {
    Shell,
    /// Served even while a cell runs.
    Control,
    /// Answers to INPUT.
    Stdin,
}

pub struct Sockets {
    shell: KernelShellConnection,
    control: KernelControlConnection,
    stdin: KernelStdinConnection,
    iopub: KernelIoPubConnection,
}

impl Sockets {
    pub async fn bind(info: &ConnectionInfo) -> Result<Self> {
        let scheme = &info.signature_scheme;
        ensure!(
            info.key.is_empty() || scheme == SIGNATURE_SCHEME,
            "the signature scheme is {scheme:?}, and only {SIGNATURE_SCHEME} is supported"
        );
        let session = JupyterMessage::from(Status::starting()).header.session;
        let bind = async {
            let heartbeat = zmq::create_kernel_heartbeat_connection(info).await?;
            tokio::spawn(echo_heartbeats(heartbeat.socket));
            zmq::Result::Ok(Self {
                iopub: zmq::create_kernel_iopub_connection(info, &session).await?,
                stdin: zmq::create_kernel_stdin_connection(info, &session).await?,
                control: zmq::create_kernel_control_connection(info, &session).await?,
                shell: zmq::create_kernel_shell_connection(info, &session).await?,
            })
        };
        bind.await.with_context(|| format!("cannot listen at {}", info.ip))
    }

    /// The next sound message. While the kernel `is_busy`, shell requests wait their turn.
    pub async fn receive(&mut self, is_busy: bool) -> (Channel, JupyterMessage) {
        loop {
            let (channel, message) = tokio::select! {
                biased;
                message = receive_request(&mut self.control) => (Channel::Control, message),
                message = receive_request(&mut self.stdin) => (Channel::Stdin, message),
                message = receive_request(&mut self.shell), if !is_busy => (Channel::Shell, message),
            };
            match message {
                Ok(message) => return (channel, message),
                Err(why) => log(&why),
            }
        }
    }

    /// Sends to the client that made a request. It may have gone, which stops nothing.
    pub async fn send(
        &mut self,
        channel: Channel,
        content: impl Into<JupyterMessageContent>,
        request: &JupyterMessage,
    ) {
        let socket = match channel {
            Channel::Shell => &mut self.shell,
            Channel::Control => &mut self.control,
            Channel::Stdin => &mut self.stdin,
        };
        socket
            .send(JupyterMessage::new(content, Some(request)))
            .await
            .unwrap_or_else(|why| log(&why));
    }

    /// Sends to every client.
    pub async fn publish(
        &mut self,
        content: impl Into<JupyterMessageContent>,
        request: &JupyterMessage,
    ) {
        let message = JupyterMessage::new(content, Some(request)).with_zmq_identities(Vec::new());
        self.iopub.send(message).await.unwrap_or_else(|why| log(&why));
    }
}

/// Sends each message back unchanged. The library's own function always answers `pong`.
async fn echo_heartbeats(mut socket: RepSocket) {
    loop {
        // An error concerns one client, which has gone.
        if let Ok(message) = socket.recv().await {
            let _ = socket.send(message).await;
        }
        tokio::task::yield_now().await;
    }
}

async fn receive_request(connection: &mut KernelShellConnection) -> Result<JupyterMessage> {
    parse_request(RawMessage::from_multipart(connection.socket.recv().await?, &connection.mac)?)
}

/// Jupyter keeps a kernel's standard error in its log.
fn log(why: &impl ToString) {
    use std::io::Write;
    let why = why.to_string();
    let _ = writeln!(
        std::io::stderr(),
        "qbide: dropped a message: {}",
        crate::printable::printable(&why)
    );
}
