//! The fields of kitty's keyboard protocol that terminput drops: base layout key and text.

use qbide_machine::input::{Key, KeyCode, KeyModifiers};
use terminput::{Event, KeyEventKind, KeyEventState};

/// Parses the `parameters` of `CSI key:shifted:base ; modifiers:kind ; text u`. An input method's
/// text gives a key for each character.
pub fn parse_keys(parameters: &str) -> Option<(Vec<Key>, KeyEventKind)> {
    let mut fields = parameters.split(';');
    let [codes, modifiers, text] = std::array::from_fn(|_| fields.next().unwrap_or_default());
    let mut codes = codes.split(':');
    let sequence = format!("\x1B[{};{modifiers}u", codes.next()?);
    let Event::Key(event) = Event::parse_from(sequence.as_bytes()).ok()?? else { return None };
    let mut key = Key::new(event.code, event.modifiers);
    let KeyCode::Char(unshifted) = event.code else { return Some((vec![key], event.kind)) };

    let [shifted, base] = std::array::from_fn(|_| codes.next().and_then(parse_character));
    key = base.map_or(key, |base| key.with_base_key(base));
    if key.is_shortcut() {
        return Some((vec![key], event.kind));
    }
    let mut characters: Vec<_> = text.split(':').filter_map(parse_character).collect();
    if characters.is_empty() && !unshifted.is_control() {
        let has_shift = key.modifiers.contains(KeyModifiers::SHIFT);
        let has_caps_lock =
            event.state.contains(KeyEventState::CAPS_LOCK) && unshifted.is_lowercase();
        characters.push(match shifted {
            _ if has_shift == has_caps_lock => unshifted,
            Some(shifted) => shifted,
            None => unshifted.to_uppercase().to_string().parse().unwrap_or(unshifted),
        });
    }
    let to_key = |character| Key { code: KeyCode::Char(character), ..key };
    Some((characters.into_iter().map(to_key).collect(), event.kind))
}

fn parse_character(code_point: &str) -> Option<char> {
    char::from_u32(code_point.parse().ok()?).filter(|character| !character.is_control())
}
