//! Decoding a request whose signature has been verified.
//!
//! `jupyter_protocol` requires fields that the messaging specification gives defaults for, so those
//! are filled in first. A request that is still malformed gets an error reply: a client that gets
//! no reply waits for ever.

use anyhow::Result;
use jupyter_protocol::{Header, JupyterMessage, JupyterMessageContent as Content, UnknownMessage};
use jupyter_zmq_client::RawMessage;
use serde_json::{Map, Value, json};

/// A request that cannot be decoded has [`Content::UnknownMessage`], which holds the reason.
pub fn parse_request(raw: RawMessage) -> Result<JupyterMessage> {
    let header_defaults = json!({ "username": "", "session": "", "version": "5.0" });
    let header: Header = serde_json::from_value(apply_defaults(&raw.jparts[0], header_defaults)?)?;
    let message_type = &header.msg_type;
    let content = apply_defaults(&raw.jparts[3], get_defaults(message_type))
        .and_then(|content| Content::from_type_and_content(message_type, content));
    let content = match content {
        Ok(Content::UnknownMessage(_)) => Err("this kernel does not support it".to_owned()),
        content => content.map_err(|error| error.to_string()),
    };
    let content = content.unwrap_or_else(|reason| {
        let msg_type = message_type.clone();
        Content::UnknownMessage(UnknownMessage { msg_type, content: reason.into() })
    });
    let message = JupyterMessage::new(content, None).with_zmq_identities(raw.zmq_identities);
    Ok(JupyterMessage { header, ..message })
}

/// The error reply to a message that [`parse_request`] could not decode, if it is a request.
pub fn build_error_reply(request: &UnknownMessage, execution_count: usize) -> Option<Content> {
    let name = request.msg_type.strip_suffix("_request")?;
    let mut content = json!({
        "status": "error",
        "ename": format!("Invalid {}", request.msg_type),
        "evalue": request.content,
        "traceback": [],
    });
    if name == "execute" {
        content["execution_count"] = execution_count.into();
    }
    Some(Content::UnknownMessage(UnknownMessage { msg_type: format!("{name}_reply"), content }))
}

fn get_defaults(message_type: &str) -> Value {
    match message_type {
        "execute_request" => json!({ "silent": false, "store_history": true }),
        // The cursor is clamped to the end of the code.
        "complete_request" | "inspect_request" => json!({ "cursor_pos": u32::MAX }),
        "shutdown_request" => json!({ "restart": false }),
        "history_request" => json!({
            "hist_access_type": "range", "output": false, "raw": true,
            "start": 0, "stop": 0, "n": 0, "pattern": "*", "unique": false,
        }),
        "comm_open" | "comm_msg" | "comm_close" => json!({ "data": {} }),
        _ => json!({}),
    }
}

/// Parses a JSON object. A key that is absent or null takes its value from `defaults`.
fn apply_defaults(bytes: &[u8], mut defaults: Value) -> serde_json::Result<Value> {
    let fields: Map<String, Value> = serde_json::from_slice(bytes)?;
    for (key, value) in fields.into_iter().filter(|(_, value)| !value.is_null()) {
        defaults[key] = value;
    }
    Ok(defaults)
}
