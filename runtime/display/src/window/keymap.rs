//! Translates X keycodes by the server's keyboard map, as the X Keyboard Extension specifies.
//!
//! An event's state selects a group (a layout). The key's type in that group maps the modifiers to
//! a shift level, which covers Shift, Caps Lock, Num Lock and AltGr wherever they are bound.

use qbide_machine::input::{Key, KeyCode, KeyModifiers, ModifierDirection, ModifierKeyCode};
use x11rb::connection::Connection;
use x11rb::protocol::xkb::{
    BoolCtrl, ConnectionExt, EventType, GetMapRequest, ID, KeySymMap, KeyType, MapPart,
    PerClientFlag, SelectEventsAux,
};
use x11rb::protocol::xproto::{KeyButMask, Keycode, ModMask};
use xkeysym::{Keysym, key};

use super::Result;
use super::compose::{DeadKey, to_single_uppercase};

/// The position of the two bits of an event's state that hold the group.
const GROUP_SHIFT: u16 = 13;
/// The flags of `KeySymMap::group_info` for a group that the key lacks. With neither, it wraps.
const CLAMP_INTO_RANGE: u8 = 0x40;
const REDIRECT_INTO_RANGE: u8 = 0x80;
/// The rows of a US keyboard, each with the keycode of its first key.
const US_ROWS: [(Keycode, &str); 4] =
    [(10, "1234567890-="), (24, "qwertyuiop[]"), (38, "asdfghjkl;'`"), (51, "\\zxcvbnm,./")];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    Key(Key),
    Dead(DeadKey),
}

pub struct Keymap {
    first_keycode: Keycode,
    keys: Vec<KeySymMap>,
    types: Vec<KeyType>,
    /// The modifiers that the Alt keys set.
    alt_mask: u16,
}

/// Subscribes to changes of the keyboard map, and asks that auto-repeat send no release events.
pub fn enable_xkb(connection: &impl Connection) -> Result<()> {
    if !connection.xkb_use_extension(1, 0)?.reply()?.supported {
        return Err("the server does not support version 1.0 of the XKEYBOARD extension".into());
    }
    let (device, parts) = (ID::USE_CORE_KBD.into(), get_map_parts());
    let events = EventType::NEW_KEYBOARD_NOTIFY | EventType::MAP_NOTIFY;
    let details = SelectEventsAux::new();
    connection.xkb_select_events(device, EventType::default(), events, parts, parts, &details)?;
    let (flag, none) = (PerClientFlag::DETECTABLE_AUTO_REPEAT, BoolCtrl::default());
    connection.xkb_per_client_flags(device, flag, flag, none, none, none)?.reply()?;
    Ok(())
}

/// Whether Caps Lock and Num Lock are on.
pub fn read_locks(connection: &impl Connection) -> Result<[bool; 2]> {
    let locked = connection.xkb_get_state(ID::USE_CORE_KBD.into())?.reply()?.locked_mods;
    Ok([ModMask::LOCK, ModMask::M2].map(|mask| locked.contains(mask)))
}

fn get_map_parts() -> MapPart {
    MapPart::KEY_TYPES | MapPart::KEY_SYMS | MapPart::MODIFIER_MAP
}

impl Keymap {
    /// Requires [`enable_xkb`].
    pub fn read(connection: &impl Connection) -> Result<Self> {
        let (device_spec, full) = (ID::USE_CORE_KBD.into(), get_map_parts());
        let request = GetMapRequest { device_spec, full, ..GetMapRequest::default() };
        let reply = connection.send_trait_request_with_reply(request)?.reply()?;
        let mut keymap = Self {
            first_keycode: reply.first_key_sym,
            keys: reply.map.syms_rtrn.unwrap_or_default(),
            types: reply.map.types_rtrn.unwrap_or_default(),
            alt_mask: 0,
        };
        for binding in reply.map.modmap_rtrn.unwrap_or_default() {
            if let Some(Keysym::Alt_L | Keysym::Alt_R) = keymap.get_keysym(binding.keycode, 0, 0) {
                keymap.alt_mask |= u16::from(binding.mods);
            }
        }
        Ok(keymap)
    }

    /// `state` is that of the key event.
    pub fn translate(&self, keycode: Keycode, state: KeyButMask) -> Option<Symbol> {
        let state = u16::from(state);
        let masks = [
            (ModMask::SHIFT.into(), KeyModifiers::SHIFT),
            (ModMask::CONTROL.into(), KeyModifiers::CTRL),
            (self.alt_mask, KeyModifiers::ALT),
        ];
        let held = masks.into_iter().filter(|&(mask, _)| state & mask != 0);
        let modifiers: KeyModifiers = held.map(|(_, modifier)| modifier).collect();
        let group = (state >> GROUP_SHIFT & 3) as u8;
        // Shift would otherwise turn Alt into Meta.
        let modifier_key = self.get_keysym(keycode, group, 0).filter(|it| it.is_modifier_key());
        let keysym = modifier_key.or_else(|| self.get_keysym(keycode, group, state))?;
        if let Some(dead_key) = DeadKey::from_keysym(keysym) {
            return Some(Symbol::Dead(dead_key));
        }
        let key = Key::new(to_key_code(keysym)?, modifiers);
        let base_key = self.find_ascii_character(keycode);
        Some(Symbol::Key(base_key.map_or(key, |base_key| key.with_base_key(base_key))))
    }

    /// The key's character in the first Latin layout, or else on a US keyboard.
    fn find_ascii_character(&self, keycode: Keycode) -> Option<char> {
        let mut characters =
            (0..4).filter_map(|group| self.get_keysym(keycode, group, 0)?.key_char());
        characters.find(char::is_ascii_graphic).or_else(|| {
            let mut rows = US_ROWS.iter();
            rows.find_map(|(first, row)| row.chars().nth(keycode.checked_sub(*first)?.into()))
        })
    }

    fn get_keysym(&self, keycode: Keycode, group: u8, modifiers: u16) -> Option<Keysym> {
        let key = self.keys.get(usize::from(keycode.checked_sub(self.first_keycode)?))?;
        let group = usize::from(normalize_group(group, key.group_info)?);
        let key_type = self.types.get(usize::from(*key.kt_index.get(group)?))?;
        let relevant = modifiers & u16::from(key_type.mods_mask);
        let entry =
            key_type.map.iter().position(|it| it.active && u16::from(it.mods_mask) == relevant);
        let level = entry.map_or(0, |index| usize::from(key_type.map[index].level));
        let keysym = Keysym::new(*key.syms.get(group * usize::from(key.width) + level)?);

        // Caps Lock capitalizes unless the key type has consumed it.
        let preserved = entry.and_then(|index| key_type.preserve.get(index));
        let consumed = relevant & !preserved.map_or(0, |it| u16::from(it.mask));
        let capitalizes = modifiers & !consumed & u16::from(ModMask::LOCK) != 0;
        let letter = keysym.key_char().filter(|letter| capitalizes && letter.is_lowercase());
        Some(letter.and_then(to_single_uppercase).map_or(keysym, Keysym::from_char))
    }
}

/// Maps `group` to one that the key has. `None` if it has no symbols.
fn normalize_group(group: u8, group_info: u8) -> Option<u8> {
    let group_count = group_info & 0x0F;
    let last_group = group_count.checked_sub(1)?;
    Some(if group <= last_group {
        group
    } else if group_info & REDIRECT_INTO_RANGE != 0 {
        Some(group_info >> 4 & 3).filter(|&target| target <= last_group).unwrap_or(0)
    } else if group_info & CLAMP_INTO_RANGE != 0 {
        last_group
    } else {
        group % group_count
    })
}

fn to_key_code(symbol: Keysym) -> Option<KeyCode> {
    Some(match symbol.raw() {
        key::BackSpace => KeyCode::Backspace,
        key::Tab | key::ISO_Left_Tab => KeyCode::Tab,
        key::Return | key::KP_Enter => KeyCode::Enter,
        key::Escape => KeyCode::Esc,
        key::Home | key::KP_Home => KeyCode::Home,
        key::End | key::KP_End => KeyCode::End,
        key::Left | key::KP_Left => KeyCode::Left,
        key::Right | key::KP_Right => KeyCode::Right,
        key::Up | key::KP_Up => KeyCode::Up,
        key::Down | key::KP_Down => KeyCode::Down,
        key::Page_Up | key::KP_Page_Up => KeyCode::PageUp,
        key::Page_Down | key::KP_Page_Down => KeyCode::PageDown,
        key::Insert | key::KP_Insert => KeyCode::Insert,
        key::Delete | key::KP_Delete => KeyCode::Delete,
        key::KP_Begin => KeyCode::KeypadBegin,
        key::Caps_Lock => KeyCode::CapsLock,
        key::Num_Lock => KeyCode::NumLock,
        key::Scroll_Lock => KeyCode::ScrollLock,
        function @ key::F1..=key::F12 => KeyCode::F((function - key::F1) as u8 + 1),
        key::Pause | key::Break => KeyCode::Pause,
        key::Shift_L => KeyCode::Modifier(ModifierKeyCode::Shift, ModifierDirection::Left),
        key::Shift_R => KeyCode::Modifier(ModifierKeyCode::Shift, ModifierDirection::Right),
        key::Control_L => KeyCode::Modifier(ModifierKeyCode::Control, ModifierDirection::Left),
        key::Control_R => KeyCode::Modifier(ModifierKeyCode::Control, ModifierDirection::Right),
        key::Alt_L => KeyCode::Modifier(ModifierKeyCode::Alt, ModifierDirection::Left),
        key::Alt_R => KeyCode::Modifier(ModifierKeyCode::Alt, ModifierDirection::Right),
        _ => KeyCode::Char(symbol.key_char().filter(|character| !character.is_control())?),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_group_that_a_key_lacks_wraps_clamps_or_redirects() {
        let infos = [0, 4, 2, CLAMP_INTO_RANGE | 2, REDIRECT_INTO_RANGE | 0x10 | 2];
        let expected = [None, Some(2), Some(0), Some(1), Some(1)];
        assert_eq!(infos.map(|info| normalize_group(2, info)), expected);
    }
}
