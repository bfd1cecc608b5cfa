//! A Jupyter client, and the kernel that it has started on sockets in its own folder.

use std::process::Child;
use std::time::Duration;

use jupyter_protocol::{
    ConnectionInfo, ExecuteRequest, ExecutionState, InputReply, InterruptRequest, JupyterMessage,
    JupyterMessageContent as Content, KernelInfoRequest, Transport,
};
use jupyter_zmq_client::{self as zmq, ClientIoPubConnection, ClientShellConnection};
use tokio::time::{sleep, timeout};

use crate::common::{Sandbox, TIMEOUT};

const SESSION: &str = "test";
const GLANCE: Duration = Duration::from_millis(50);

pub struct Client {
    pub kernel: Child,
    pub shell: ClientShellConnection,
    pub control: ClientShellConnection,
    stdin: ClientShellConnection,
    iopub: ClientIoPubConnection,
    pub info: ConnectionInfo,
    pub sandbox: Sandbox,
}

/// What a cell has put in the notebook.
#[derive(Debug, Default)]
pub struct Shown {
    /// With each prompt in square brackets.
    pub text: String,
    pub pictures: Vec<serde_json::Value>,
    pub traceback: Vec<String>,
}

impl Client {
    pub async fn start(arguments: &[&str]) -> Self {
        let sandbox = Sandbox::new();
        let info = ConnectionInfo {
            ip: sandbox.path("socket").to_str().unwrap().into(),
            transport: Transport::IPC,
            shell_port: 1,
            iopub_port: 2,
            stdin_port: 3,
            control_port: 4,
            hb_port: 5,
            key: "a key for this test".into(),
            signature_scheme: "hmac-sha256".into(),
            kernel_name: None,
        };
        sandbox.write("connection.json", serde_json::to_vec(&info).unwrap());
        let mut kernel =
            sandbox.qbide().args(["kernel", "connection.json"]).args(arguments).spawn().unwrap();
        while !sandbox.path("socket-1").exists() {
            assert_eq!(kernel.try_wait().unwrap(), None);
            sleep(GLANCE).await;
        }
        let identity = || zmq::peer_identity_for_session(SESSION).unwrap();
        let mut client = Self {
            iopub: zmq::create_client_iopub_connection(&info, "", SESSION).await.unwrap(),
            stdin: zmq::create_client_stdin_connection_with_identity(&info, SESSION, identity())
                .await
                .unwrap(),
            shell: zmq::create_client_shell_connection_with_identity(&info, SESSION, identity())
                .await
                .unwrap(),
            control: zmq::create_client_control_connection(&info, SESSION).await.unwrap(),
            kernel,
            info,
            sandbox,
        };
        // Nothing is published to a subscriber until its subscription has arrived.
        while timeout(GLANCE, client.iopub.read()).await.is_err() {
            client.ask(KernelInfoRequest {}).await;
        }
        client
    }

    pub async fn reply(&mut self) -> serde_json::Value {
        let reply = timeout(TIMEOUT, self.shell.read()).await.unwrap().unwrap();
        serde_json::to_value(reply.content).unwrap()
    }

    pub async fn ask(&mut self, request: impl Into<JupyterMessage>) -> serde_json::Value {
        self.shell.send(request.into()).await.unwrap();
        self.reply().await
    }

    pub async fn run(&mut self, code: &str) -> Shown {
        self.answer(code, &[]).await
    }

    /// Gives `answers` to the prompts. A prompt after those, or the line `interrupt`, is answered
    /// by an interrupt.
    pub async fn answer(&mut self, code: &str, answers: &[&str]) -> Shown {
        let cell = ExecuteRequest {
            allow_stdin: true,
            stop_on_error: false,
            ..ExecuteRequest::new(code.into())
        };
        self.execute(cell, answers).await
    }

    pub async fn execute(&mut self, cell: ExecuteRequest, answers: &[&str]) -> Shown {
        let (request, mut shown, mut answers) =
            (JupyterMessage::from(cell), Shown::default(), answers.iter());
        self.shell.send(request.clone()).await.unwrap();
        loop {
            let message = self.next_about(&request).await;
            let mut interrupts = false;
            match message.content {
                Content::StreamContent(stream) => {
                    interrupts = stream.text.contains("interrupt\n");
                    shown.text += &stream.text;
                }
                Content::InputRequest(question) => {
                    shown.text += &format!("[{}]", question.prompt);
                    match answers.next() {
                        Some(&value) => {
                            let reply = InputReply { value: value.into(), ..Default::default() };
                            self.stdin.send(reply.into()).await.unwrap();
                        }
                        None => interrupts = true,
                    }
                }
                Content::DisplayData(it) => {
                    shown.pictures.push(serde_json::to_value(it.data).unwrap())
                }
                Content::UpdateDisplayData(it) => {
                    shown.pictures.push(serde_json::to_value(it.data).unwrap())
                }
                Content::ErrorOutput(error) => shown.traceback = error.traceback,
                Content::Status(status) if status.execution_state == ExecutionState::Idle => break,
                _ => {}
            }
            if interrupts {
                self.control.send(InterruptRequest {}.into()).await.unwrap();
            }
        }
        assert_eq!(self.reply().await["status"] == "ok", shown.traceback.is_empty());
        shown
    }

    pub async fn next_about(&mut self, request: &JupyterMessage) -> JupyterMessage {
        loop {
            let message = tokio::select! {
                message = self.iopub.read() => message.unwrap(),
                message = self.stdin.read() => message.unwrap(),
                () = sleep(TIMEOUT) => panic!("the cell hangs"),
            };
            if message.parent_header.as_ref().is_some_and(|it| it.msg_id == request.header.msg_id) {
                return message;
            }
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.kernel.kill().and_then(|()| self.kernel.wait());
    }
}
