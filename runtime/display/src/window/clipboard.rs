//! The X server's CLIPBOARD selection, as text. It has a connection and a thread of its own, so it
//! needs no visible window and answers other clients while the program computes or is paused.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ConnectionExt, CreateWindowAux, EventMask, GetPropertyReply, PropMode, Property,
    SELECTION_NOTIFY_EVENT, SelectionNotifyEvent, SelectionRequestEvent, Window, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{COPY_DEPTH_FROM_PARENT, COPY_FROM_PARENT, CURRENT_TIME, NONE};

use super::{Result, connect_with_timeout};
use crate::sys::signals;

/// Text that is longer in UTF-8 is not exchanged with other clients.
pub const MAX_CLIPBOARD_BYTES: usize = 8 << 20;
/// How long the selection's owner may take to send its text.
const TRANSFER_TIMEOUT: Duration = Duration::from_secs(1);

x11rb::atom_manager! {
    Atoms: AtomsCookie { CLIPBOARD, INCR, TARGETS, UTF8_STRING, }
}

struct Selection {
    connection: RustConnection,
    window: Window,
    atoms: Atoms,
    /// The text, while this client owns the selection.
    offered_text: Mutex<Option<String>>,
}

pub struct Clipboard {
    selection: Arc<Selection>,
    transfers: Receiver<Vec<u8>>,
}

impl Clipboard {
    /// `None` if the display that `DISPLAY` names cannot be reached.
    pub fn open() -> Option<Self> {
        let selection = Arc::new(connect_with_timeout(Selection::open).ok()?);
        let ((sender, transfers), served) = (mpsc::channel(), selection.clone());
        signals::spawn(move || _ = served.run_event_loop(&sender)).ok()?;
        Some(Self { selection, transfers })
    }

    pub fn set_text(&self, text: String) {
        let Selection { connection, window, atoms, .. } = &*self.selection;
        *self.selection.lock_text() = Some(text);
        // With a broken connection the text stays private to the program.
        _ = connection.set_selection_owner(*window, atoms.CLIPBOARD, CURRENT_TIME);
        _ = connection.flush();
    }

    /// The text that was set, unless another client has replaced it.
    pub fn get_own_text(&self) -> Option<String> {
        self.selection.lock_text().clone()
    }

    /// Returns UTF-8, which is empty if the clipboard holds no text.
    pub fn get_text(&self) -> Vec<u8> {
        self.get_own_text()
            .map_or_else(|| self.request_text().unwrap_or_default(), String::into_bytes)
    }

    fn request_text(&self) -> Result<Vec<u8>> {
        let Selection { connection, window, atoms, .. } = &*self.selection;
        // A transfer that timed out may have ended since.
        self.transfers.try_iter().for_each(drop);
        let (selection, target) = (atoms.CLIPBOARD, atoms.UTF8_STRING);
        connection.convert_selection(*window, selection, target, selection, CURRENT_TIME)?;
        connection.flush()?;
        Ok(self.transfers.recv_timeout(TRANSFER_TIMEOUT)?)
    }
}

impl Selection {
    fn open(connection: RustConnection, screen_index: usize) -> Result<Self> {
        let (window, root) =
            (connection.generate_id()?, connection.setup().roots[screen_index].root);
        let values = CreateWindowAux::new().event_mask(EventMask::PROPERTY_CHANGE);
        let (depth, class) = (COPY_DEPTH_FROM_PARENT, WindowClass::INPUT_ONLY);
        connection.create_window(
            depth,
            window,
            root,
            0,
            0,
            1,
            1,
            0,
            class,
            COPY_FROM_PARENT,
            &values,
        )?;
        let atoms = Atoms::new(&connection)?.reply()?;
        Ok(Self { connection, window, atoms, offered_text: Mutex::new(None) })
    }

    fn lock_text(&self) -> MutexGuard<'_, Option<String>> {
        self.offered_text.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Serves other clients, and sends each text that arrives to `transfers`.
    fn run_event_loop(&self, transfers: &Sender<Vec<u8>>) -> Result<()> {
        // What has arrived of an incremental transfer.
        let mut received: Option<Vec<u8>> = None;
        loop {
            match self.connection.wait_for_event()? {
                Event::SelectionRequest(request) => self.answer_request(&request)?,
                Event::SelectionClear(_) => {
                    // The program may have taken the selection again since.
                    let mut text = self.lock_text();
                    let reply =
                        self.connection.get_selection_owner(self.atoms.CLIPBOARD)?.reply()?;
                    text.take_if(|_| reply.owner != self.window);
                }
                Event::SelectionNotify(_) => {
                    let reply = self.take_property()?;
                    received = (reply.type_ == self.atoms.INCR).then(Vec::new);
                    if received.is_none() {
                        transfers.send(if reply.bytes_after == 0 {
                            reply.value
                        } else {
                            vec![]
                        })?;
                    }
                }
                Event::PropertyNotify(event) if event.state == Property::NEW_VALUE => {
                    let Some(mut text) = received.take() else { continue };
                    let part = self.take_property()?.value;
                    text.extend(&part);
                    if text.len() > MAX_CLIPBOARD_BYTES {
                        transfers.send(Vec::new())?;
                    } else if part.is_empty() {
                        transfers.send(text)?;
                    } else {
                        received = Some(text);
                    }
                }
                _ => {}
            }
        }
    }

    /// Reads and deletes the property in which text arrives.
    fn take_property(&self) -> Result<GetPropertyReply> {
        let (property, word_count) = (self.atoms.CLIPBOARD, (MAX_CLIPBOARD_BYTES / 4) as u32);
        let cookie = self.connection.get_property(
            true,
            self.window,
            property,
            AtomEnum::ANY,
            0,
            word_count,
        )?;
        Ok(cookie.reply()?)
    }

    fn answer_request(&self, request: &SelectionRequestEvent) -> Result<()> {
        let &SelectionRequestEvent { time, requestor, selection, target, .. } = request;
        let Self { connection, atoms, .. } = self;
        // An obsolete client names no property.
        let mut property = if request.property == NONE { target } else { request.property };
        let (mode, string) = (PropMode::REPLACE, AtomEnum::STRING.into());
        match self.lock_text().as_ref().filter(|text| text.len() <= MAX_CLIPBOARD_BYTES) {
            Some(_) if target == atoms.TARGETS => {
                let targets = [atoms.TARGETS, atoms.UTF8_STRING, string];
                connection.change_property32(
                    mode,
                    requestor,
                    property,
                    AtomEnum::ATOM,
                    &targets,
                )?;
            }
            Some(text) if target == atoms.UTF8_STRING => {
                connection.change_property8(mode, requestor, property, target, text.as_bytes())?;
            }
            Some(text) if target == string => {
                let latin1: Vec<_> =
                    text.chars().map(|it| u8::try_from(it).unwrap_or(b'?')).collect();
                connection.change_property8(mode, requestor, property, target, &latin1)?;
            }
            _ => property = NONE,
        }
        let (response_type, sequence) = (SELECTION_NOTIFY_EVENT, 0);
        let reply = SelectionNotifyEvent {
            response_type,
            sequence,
            time,
            requestor,
            selection,
            target,
            property,
        };
        connection.send_event(false, requestor, EventMask::NO_EVENT, reply)?;
        Ok(connection.flush()?)
    }
}
