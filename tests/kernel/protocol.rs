//! What the messaging specification requires beyond what Jupyter's own clients send.

use std::fs;
use std::os::unix::fs::MetadataExt;

use jupyter_protocol::{JupyterMessage, JupyterMessageContent as Content, UnknownMessage};
use serde_json::{Value, json};
use zeromq::{SocketRecv, SocketSend};

use crate::client::Client;
use crate::common::{Sandbox, finish};

async fn send_request(client: &mut Client, message_type: &str, content: Value) -> Value {
    let message = UnknownMessage { msg_type: message_type.into(), content };
    client.ask(JupyterMessage::new(Content::UnknownMessage(message), None)).await
}

#[tokio::test]
async fn the_heartbeat_echoes_its_payload() {
    let client = Client::start(&[]).await;
    let connection = jupyter_zmq_client::create_client_heartbeat_connection(&client.info).await;
    let mut socket = connection.unwrap().socket;
    socket.send("hello-42".into()).await.unwrap();
    assert_eq!(String::try_from(socket.recv().await.unwrap()).unwrap(), "hello-42");
}

#[tokio::test]
async fn omitted_fields_take_their_defaults_and_a_malformed_request_gets_a_reply() {
    let mut client = Client::start(&[]).await;
    let reply = send_request(&mut client, "execute_request", json!({ "code": "x = 1" })).await;
    assert_eq!((&reply["status"], &reply["execution_count"]), (&json!("ok"), &json!(1)));
    let reply = send_request(&mut client, "complete_request", json!({ "code": "LOCA" })).await;
    assert_eq!((&reply["matches"][0], &reply["cursor_end"]), (&json!("LOCATE"), &json!(4)));
    let tail = json!({ "hist_access_type": "tail", "n": 5 });
    assert_eq!(send_request(&mut client, "history_request", tail).await["history"], json!([]));
    let reply = send_request(&mut client, "execute_request", json!({ "code": 5 })).await;
    assert_eq!(reply["status"], "error");
}

#[tokio::test]
async fn user_expressions_are_evaluated_after_the_cell() {
    let mut client = Client::start(&[]).await;
    let cell = json!({ "code": "x = 6", "user_expressions": { "good": "x * 7", "bad": "x +" } });
    let results = &send_request(&mut client, "execute_request", cell).await["user_expressions"];
    assert_eq!(results["good"]["data"]["text/plain"], "42");
    assert_eq!(results["bad"]["status"], "error");
}

#[test]
fn installing_again_keeps_the_users_changes() {
    let sandbox = Sandbox::new();
    let install = || finish(sandbox.qbide().args(["kernel", "--install"]).spawn().unwrap());
    assert!(install().status.success());
    assert_eq!(sandbox.path("../.local/share").metadata().unwrap().mode() & 0o777, 0o700);
    let path = sandbox.path("../.local/share/jupyter/kernels/qbide/kernel.json");
    fs::write(&path, r#"{ "argv": ["moved"], "env": { "A": "1" } }"#).unwrap();
    assert!(install().status.success());
    let spec: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    assert_eq!((&spec["argv"][1], &spec["env"]), (&json!("kernel"), &json!({ "A": "1" })));
}
