//! The query for the terminal's graphics capabilities. Its reply arrives among the keys, through
//! the [`Decoder`](crate::decode::Decoder).

use std::env;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::sys::tty;

/// Asks for kitty's graphics protocol and the terminal's name, requests 256 sixel colour registers
/// and reads their count, and asks for the cell size and kitty's keyboard protocol. Every terminal
/// answers the last query, for its primary device attributes, so that answer ends the reply.
const QUERY: &[u8] =
    b"\x1B_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1B\\\x1B[>0q\x1B[?1;3;256S\x1B[?1;1;0S\x1B[16t\x1B[?u\x1B[c";

/// How long the first frame waits for the reply.
pub const REPLY_TIMEOUT: Duration = Duration::from_millis(500);
/// How long after the query the terminal stays in raw mode, so that the shell does not read the
/// reply.
pub const DRAIN_TIMEOUT: Duration = Duration::from_secs(2);
/// After this, a missing reply no longer delays the Esc key.
const EXPIRY: Duration = Duration::from_secs(10);

static SENT_AT: Mutex<Option<Instant>> = Mutex::new(None);

fn lock_sent_at() -> MutexGuard<'static, Option<Instant>> {
    SENT_AT.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Returns whether the query was sent. A multiplexer is not asked: it answers for itself rather
/// than for the terminal that it runs in, and may take the first query for a window title.
pub fn send() -> bool {
    let terminal = env::var("TERM").unwrap_or_default();
    if ["tmux", "screen", "linux", "dumb"].iter().any(|name| terminal.starts_with(name))
        || ["TMUX", "STY", "ZELLIJ"].iter().any(|name| env::var_os(name).is_some())
    {
        return false;
    }
    *lock_sent_at() = Some(Instant::now());
    tty::write(QUERY).is_ok()
}

/// When `timeout` ends, counted from the query; `None` if no reply is outstanding.
pub fn get_deadline(timeout: Duration) -> Option<Instant> {
    lock_sent_at().map(|sent_at| sent_at + timeout)
}

/// Whether a reply is outstanding and still expected.
pub(super) fn is_recent() -> bool {
    get_deadline(EXPIRY).is_some_and(|deadline| Instant::now() < deadline)
}

/// Returns whether a reply was outstanding.
pub(super) fn mark_answered() -> bool {
    lock_sent_at().take().is_some()
}

/// Runs `body` if a reply is outstanding. One that arrives meanwhile is reported after it.
pub fn run_if_unanswered(body: impl FnOnce()) {
    let sent_at = lock_sent_at();
    if sent_at.is_some() {
        body();
    }
}
