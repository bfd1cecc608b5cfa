//! The input that the settings supply. Its keys are released one at a time as the program asks for
//! one, and its other steps as soon as the program asks for any input.

use std::collections::VecDeque;
use std::time::Duration;

use qbide_abi::settings::parse_seconds;
use qbide_display::decode::{Decoder, TerminalEvent};
use qbide_machine::devices::MouseEvent;
use qbide_machine::input::{Input, Key, KeyCode, ModifierDirection, ModifierKeyCode, Stroke};

/// Programs drain the keyboard buffer before they wait, which must not consume the script.
const EMPTY_POLLS_BEFORE_KEY: u32 = 2;
/// How long a click holds the button, and then pauses, so that a game sees both states.
const CLICK_DURATION: Duration = Duration::from_millis(100);

const KEY_NAMES: &[(&str, KeyCode)] = &[
    ("left", KeyCode::Left),
    ("right", KeyCode::Right),
    ("up", KeyCode::Up),
    ("down", KeyCode::Down),
    ("space", KeyCode::Char(' ')),
    ("enter", KeyCode::Enter),
    ("esc", KeyCode::Esc),
    ("tab", KeyCode::Tab),
    ("backspace", KeyCode::Backspace),
    ("insert", KeyCode::Insert),
    ("delete", KeyCode::Delete),
    ("home", KeyCode::Home),
    ("end", KeyCode::End),
    ("pageup", KeyCode::PageUp),
    ("pagedown", KeyCode::PageDown),
    ("shift", KeyCode::Modifier(ModifierKeyCode::Shift, ModifierDirection::Left)),
    ("ctrl", KeyCode::Modifier(ModifierKeyCode::Control, ModifierDirection::Left)),
    ("alt", KeyCode::Modifier(ModifierKeyCode::Alt, ModifierDirection::Left)),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Step {
    /// A key that is typed when the program waits for one.
    Type(Key),
    Input(Input),
    /// To a pixel counted from 0, or on a text screen to a cell counted from 1.
    MoveMouse(u16, u16),
    /// The bit of a mouse button, and whether it goes down.
    Button(u8, bool),
    Wait(Duration),
}

#[derive(Default)]
pub(super) struct KeyScript {
    steps: VecDeque<Step>,
    /// How many consecutive polls have found no key.
    empty_poll_count: u32,
    /// When the first step ends, if it is a wait that has begun.
    wait_end: Option<Duration>,
    /// The position and the buttons that the steps so far have left.
    pub mouse: MouseEvent,
}

impl KeyScript {
    /// The error names the step that is invalid.
    pub fn parse(text: Option<&str>) -> Result<Self, String> {
        let steps = text.map(parse_script).transpose()?.unwrap_or_default();
        Ok(Self { steps, ..Self::default() })
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    pub fn is_key_next(&self) -> bool {
        matches!(self.steps.front(), Some(Step::Type(_)))
    }

    pub fn record_empty_poll(&mut self) {
        self.empty_poll_count += u32::from(self.is_key_next());
    }

    /// Whether a program that polls should now receive the next key.
    pub fn is_key_due(&self) -> bool {
        self.empty_poll_count > EMPTY_POLLS_BEFORE_KEY
    }

    pub fn pop_key(&mut self) -> Option<Key> {
        let Some(&Step::Type(key)) = self.steps.front() else { return None };
        self.steps.pop_front();
        self.empty_poll_count = 0;
        Some(key)
    }

    /// The next step, unless it is a key to type or a wait that has not ended at `now`.
    pub fn pop_due_step(&mut self, now: Duration) -> Option<Step> {
        match *self.steps.front()? {
            Step::Type(_) => return None,
            Step::Wait(length)
                if now < *self.wait_end.get_or_insert(now.saturating_add(length)) =>
            {
                return None;
            }
            _ => self.wait_end = None,
        }
        self.steps.pop_front()
    }

    pub fn get_wait_end(&self) -> Option<Duration> {
        self.wait_end
    }
}

/// Expands `\n`, `\r`, `\t`, `\e` and `\\`, and parses each `\{step}`.
fn parse_script(text: &str) -> Result<VecDeque<Step>, String> {
    let (mut steps, mut typed, mut rest) = (VecDeque::new(), String::new(), text);
    while let Some((plain, escape)) = rest.split_once('\\') {
        typed += plain;
        if let Some(step) = escape.strip_prefix('{') {
            let (step, after) =
                step.split_once('}').ok_or("a step that starts with \\{ lacks its }")?;
            steps.extend(decode_keys(&std::mem::take(&mut typed)));
            steps.extend(parse_step(step).ok_or_else(|| {
                let expected =
                    "press KEY, release KEY, wait SECONDS, mouse X Y, click, wheel STEPS or close";
                format!("\\{{{step}}} is not a step: expected {expected}")
            })?);
            rest = after;
            continue;
        }
        let escapes = [('n', '\n'), ('r', '\r'), ('t', '\t'), ('e', '\x1B'), ('\\', '\\')];
        let expand =
            |&(letter, character): &(char, char)| Some((character, escape.strip_prefix(letter)?));
        let character;
        (character, rest) = escapes.iter().find_map(expand).unwrap_or(('\\', escape));
        typed.push(character);
    }
    steps.extend(decode_keys(&(typed + rest)));
    Ok(steps)
}

fn parse_step(text: &str) -> Option<Vec<Step>> {
    let step = match text.split_whitespace().collect::<Vec<_>>()[..] {
        ["press", name] => parse_stroke(name, true)?,
        ["release", name] => parse_stroke(name, false)?,
        ["wait", seconds] => Step::Wait(parse_seconds(seconds).ok()?),
        ["mouse", x, y] => Step::MoveMouse(x.parse().ok()?, y.parse().ok()?),
        ["wheel", count] => Step::Input(Input::Wheel { right: 0, down: count.parse().ok()? }),
        ["close"] => Step::Input(Input::Closed),
        ["click"] => {
            let pause = Step::Wait(CLICK_DURATION);
            return Some(vec![Step::Button(1, true), pause, Step::Button(1, false), pause]);
        }
        _ => return None,
    };
    Some(vec![step])
}

fn parse_stroke(name: &str, is_down: bool) -> Option<Step> {
    if let Some(index) = ["button1", "button2", "button3"].iter().position(|&it| it == name) {
        return Some(Step::Button(1 << index, is_down));
    }
    let named = KEY_NAMES.iter().find(|row| row.0 == name).map(|row| row.1);
    let function_number = name.strip_prefix('f').and_then(|number| number.parse().ok());
    let function_key = function_number.filter(|number| (1..=12).contains(number)).map(KeyCode::F);
    let key = named.or(function_key).or_else(|| name.parse().ok().map(KeyCode::Char))?.into();
    Some(Step::Input(Input::Key { key, stroke: if is_down { Stroke::Down } else { Stroke::Up } }))
}

/// Decodes `text` as terminal input.
fn decode_keys(text: &str) -> Vec<Step> {
    // A script has no timing to distinguish Escape and a letter from Alt and that letter, so the
    // decoder is flushed after each lone Escape.
    let mut rest = text;
    let (mut decoder, mut reports) = (Decoder::default(), Vec::new());
    while let Some(escape) =
        rest.match_indices('\x1B').find(|(index, _)| !rest[index + 1..].starts_with(['[', 'O']))
    {
        let part;
        (part, rest) = rest.split_at(escape.0 + 1);
        reports.extend(decoder.decode(part.as_bytes()));
        reports.extend(decoder.flush());
    }
    reports.extend(decoder.decode(rest.as_bytes()));
    reports.extend(decoder.flush());
    let to_step =
        |report| if let TerminalEvent::Key(key, _) = report { Some(Step::Type(key)) } else { None };
    reports.into_iter().filter_map(to_step).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use qbide_machine::input::KeyCode::{Char, Enter, Esc, Up};

    #[test]
    fn a_script_has_escapes_and_a_terminals_sequences() {
        let codes = [Char('a'), Enter, Esc, Char('q'), Up, Char('\\'), Char('n'), Enter, Esc];
        let expected = codes.map(|code| Step::Type(code.into()));
        assert_eq!(parse_script("a\\n\\eq\\e[A\\\\n\r\x1B").unwrap(), expected);
    }

    #[test]
    fn a_wait_holds_back_the_steps_after_it() {
        let mut script = KeyScript::parse(Some("\\{wait 2}\\{mouse 3 4}x")).unwrap();
        let steps =
            [1, 2, 3, 3, 3].map(|seconds| script.pop_due_step(Duration::from_secs(seconds)));
        let wait = Step::Wait(Duration::from_secs(2));
        assert_eq!(steps, [None, None, Some(wait), Some(Step::MoveMouse(3, 4)), None]);
        assert_eq!(script.pop_key(), Some(Char('x').into()));
    }

    #[test]
    fn an_invalid_step_is_named() {
        assert!(
            parse_script("\\{press f13}").unwrap_err().starts_with("\\{press f13} is not a step")
        );
        assert!(parse_script("\\{wait 1").is_err());
    }
}
