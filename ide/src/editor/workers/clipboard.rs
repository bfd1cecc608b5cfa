//! Copies text to the system clipboard: by OSC 52, which works over SSH, and by the desktop's tool.

use std::io::Write;
use std::process::{Command, Stdio};
use std::{env, thread};

use crossterm::clipboard::CopyToClipboard;

/// For terminals that ignore OSC 52: the variable that shows each tool applies, and its command.
const TOOLS: [(&str, &[&str]); 3] = [
    ("TMUX", &["tmux", "load-buffer", "-w", "-"]),
    ("WAYLAND_DISPLAY", &["wl-copy"]),
    ("DISPLAY", &["xclip", "-selection", "clipboard"]),
];

/// Runs the tools on a thread, and returns the escape sequence for the terminal.
pub fn copy_to_system_clipboard(text: String) -> Vec<u8> {
    let mut escape = Vec::new();
    let _ = crossterm::queue!(escape, CopyToClipboard::to_clipboard_from(&text));
    thread::spawn(move || {
        let tools = TOOLS.iter().filter(|(variable, _)| env::var_os(variable).is_some());
        tools.for_each(|(_, command)| _ = pipe_to(command, &text));
    });
    escape
}

fn pipe_to(command: &[&str], text: &str) -> Option<()> {
    let mut tool = Command::new(command[0]);
    let mut child = tool
        .args(&command[1..])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    let written = child.stdin.take().map(|mut input| input.write_all(text.as_bytes()));
    child.wait().ok()?;
    written?.ok()
}
