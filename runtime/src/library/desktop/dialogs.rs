//! Message boxes, input boxes, and the dialogs that ask for a colour or a path.

use std::path::PathBuf;

use qbide_abi::Result;
use qbide_host::drives::Intent;

use crate::console::{DialogField, DialogRequest};
use crate::library::Runtime;
use crate::library::files::names;
use crate::library::strings::text::from_host;

type Text<'a> = Option<&'a [u8]>;

const OK_CANCEL: &[&str] = &["OK", "Cancel"];
const YES_NO: &[&str] = &["Yes", "No"];
/// Each kind of message box, with its buttons and their results.
const MESSAGE_BOXES: [(&str, &[&str], &[i32]); 4] = [
    ("ok", &["OK"], &[1]),
    ("okcancel", OK_CANCEL, &[1, 0]),
    ("yesno", YES_NO, &[1, 0]),
    ("yesnocancel", &["Yes", "No", "Cancel"], &[1, 2, 0]),
];
const OPAQUE: u32 = 0xFF00_0000;
/// Separates the patterns of a filter, and the paths of a result.
const SEPARATOR: u8 = b'|';

/// `title`, after the name of an `icon` that asks for attention.
fn label_title(title: Text, icon: Text) -> Vec<u8> {
    let is_named =
        |label: &&str| icon.is_some_and(|icon| icon.eq_ignore_ascii_case(label.as_bytes()));
    let (title, label) =
        (title.unwrap_or_default(), ["Warning", "Error"].into_iter().find(is_named));
    match label.map(str::as_bytes) {
        Some(label) if title.is_empty() => label.to_vec(),
        Some(label) if !title.eq_ignore_ascii_case(label) => [label, b": ", title].concat(),
        _ => title.to_vec(),
    }
}

/// `_NOTIFYPOPUP`
pub fn notify(runtime: &mut Runtime, title: Text, message: Text, icon: Text) {
    runtime.console.notify(&label_title(title, icon), message.unwrap_or_default());
}

/// `_MESSAGEBOX`. `default` is the result of the button that is selected at first.
pub fn show_message(
    runtime: &mut Runtime,
    title: Text,
    message: Text,
    kind: Text,
    icon: Text,
    default: Option<i32>,
) -> Result<i32> {
    let is_named = |name: &str| kind.is_some_and(|kind| kind.eq_ignore_ascii_case(name.as_bytes()));
    let (_, buttons, results) =
        MESSAGE_BOXES.into_iter().find(|row| is_named(row.0)).unwrap_or(MESSAGE_BOXES[0]);
    let answer = runtime.console.run_dialog(DialogRequest {
        title: &label_title(title, icon),
        message: message.unwrap_or_default(),
        field: None,
        buttons,
        selected_button: results.iter().position(|&result| Some(result) == default).unwrap_or(0),
    })?;
    Ok(results[answer.map_or(results.len() - 1, |(index, _)| index)])
}

/// `None` if the user cancels.
fn ask_for_text(
    runtime: &mut Runtime,
    title: &[u8],
    message: &[u8],
    field: DialogField,
) -> Result<Option<Vec<u8>>> {
    let request = DialogRequest {
        title,
        message,
        field: Some(field),
        buttons: OK_CANCEL,
        selected_button: 0,
    };
    Ok(runtime.console.run_dialog(request)?.filter(|&(index, _)| index == 0).map(|(_, text)| text))
}

/// `_INPUTBOX$`. A `default` that is given but empty asks for a password.
pub fn show_input_box(
    runtime: &mut Runtime,
    title: Text,
    message: Text,
    default: Text,
) -> Result<Vec<u8>> {
    let field =
        DialogField { initial_text: default.unwrap_or_default(), is_secret: default == Some(b"") };
    let text =
        ask_for_text(runtime, title.unwrap_or_default(), message.unwrap_or_default(), field)?;
    Ok(text.unwrap_or_default())
}

/// Asks until `parse` accepts the answer, or says why it does not. An empty answer cancels.
fn ask_until_valid<T>(
    runtime: &mut Runtime,
    title: Text,
    prompt: &[u8],
    default: Text,
    mut parse: impl FnMut(&mut Runtime, &[u8]) -> Result<std::result::Result<T, &'static str>>,
) -> Result<Option<T>> {
    let (mut message, mut text) = (prompt.to_vec(), default.unwrap_or_default().to_vec());
    loop {
        let field = DialogField { initial_text: &text, is_secret: false };
        let answer = ask_for_text(runtime, title.unwrap_or_default(), &message, field)?;
        let Some(answer) = answer.filter(|answer| !answer.is_empty()) else { return Ok(None) };
        match parse(runtime, &answer)? {
            Ok(value) => return Ok(Some(value)),
            Err(problem) => {
                (message, text) = ([problem.as_bytes(), b"\n", prompt].concat(), answer)
            }
        }
    }
}

/// `_COLORCHOOSERDIALOG`: an opaque colour, or 0 if the user cancels.
pub fn choose_color(runtime: &mut Runtime, title: Text, default: Option<u32>) -> Result<u32> {
    let default = format!("#{:06X}", default.unwrap_or(0) & !OPAQUE);
    let prompt = b"Colour, as #RRGGBB or as red, green, blue from 0 to 255";
    let parse = |_: &mut Runtime, text: &[u8]| Ok(parse_color(text).ok_or("That is not a colour."));
    let color = ask_until_valid(runtime, title, prompt, Some(default.as_bytes()), parse)?;
    Ok(color.map_or(0, |color| color | OPAQUE))
}

fn parse_color(text: &[u8]) -> Option<u32> {
    let text = str::from_utf8(text).ok()?.trim();
    if let Some(digits) = text.strip_prefix('#') {
        let is_valid = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        return u32::from_str_radix(digits, 16).ok().filter(|_| is_valid);
    }
    let levels: Option<Vec<u8>> = text.split(',').map(|level| level.trim().parse().ok()).collect();
    let [red, green, blue] = levels?.try_into().ok()?;
    Some(u32::from_be_bytes([0, red, green, blue]))
}

/// `prompt`, with the `description` and the `patterns` of the expected files.
fn describe_filter(prompt: &str, patterns: Text, description: Text) -> Vec<u8> {
    let patterns =
        patterns.unwrap_or_default().iter().map(|&it| if it == SEPARATOR { b' ' } else { it });
    let parts = [prompt.as_bytes(), description.unwrap_or_default(), &patterns.collect::<Vec<_>>()];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(&b"\n"[..])
}

/// The absolute path for `name`, and whether it is a directory; `None` if it does not exist.
fn inspect_path(
    runtime: &mut Runtime,
    name: &[u8],
    intent: Intent,
) -> Option<(PathBuf, Option<bool>)> {
    let path = names::resolve(runtime, name, intent).ok()?;
    let drives = runtime.library.drives();
    let is_directory = drives.exists(&path).then(|| drives.is_directory(&path));
    Some((std::path::absolute(path).ok()?, is_directory))
}

fn find_existing(runtime: &mut Runtime, name: &[u8], is_directory: bool) -> Option<Vec<u8>> {
    let (path, _) =
        inspect_path(runtime, name, Intent::Read).filter(|it| it.1 == Some(is_directory))?;
    Some(from_host(runtime, path.as_os_str()))
}

/// `_OPENFILEDIALOG$`
pub fn choose_files(
    runtime: &mut Runtime,
    title: Text,
    default: Text,
    patterns: Text,
    description: Text,
    allows_several: bool,
) -> Result<Vec<u8>> {
    let prompt = if allows_several { "Files to open, separated by |" } else { "File to open" };
    let parse = |runtime: &mut Runtime, text: &[u8]| {
        let names = text.split(|&byte| allows_several && byte == SEPARATOR);
        let paths: Option<Vec<_>> = names.map(|name| find_existing(runtime, name, false)).collect();
        Ok(paths.map(|paths| paths.join(&SEPARATOR)).ok_or("There is no such file."))
    };
    let prompt = describe_filter(prompt, patterns, description);
    Ok(ask_until_valid(runtime, title, &prompt, default, parse)?.unwrap_or_default())
}

/// `_SAVEFILEDIALOG$`. The user must agree to replace a file.
pub fn choose_new_file(
    runtime: &mut Runtime,
    title: Text,
    default: Text,
    patterns: Text,
    description: Text,
) -> Result<Vec<u8>> {
    let parse = |runtime: &mut Runtime, name: &[u8]| {
        let Some((path, is_directory @ (None | Some(false)))) =
            inspect_path(runtime, name, Intent::Replace)
        else {
            return Ok(Err("That is not a name for a file."));
        };
        let message = [name, b" exists. Replace it?"].concat();
        let is_agreed = is_directory.is_none()
            || show_message(runtime, title, Some(&message), Some(b"yesno"), None, Some(0))? == 1;
        Ok(is_agreed.then(|| from_host(runtime, path.as_os_str())).ok_or("The file has been kept."))
    };
    let prompt = describe_filter("File to save", patterns, description);
    Ok(ask_until_valid(runtime, title, &prompt, default, parse)?.unwrap_or_default())
}

/// `_SELECTFOLDERDIALOG$`
pub fn choose_directory(runtime: &mut Runtime, title: Text, default: Text) -> Result<Vec<u8>> {
    let parse = |runtime: &mut Runtime, name: &[u8]| {
        Ok(find_existing(runtime, name, true).ok_or("There is no such directory."))
    };
    Ok(ask_until_valid(runtime, title, b"Directory", default, parse)?.unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_colour_is_hexadecimal_or_three_levels() {
        let texts = ["#ff8000", " 1, 2,3 ", "#+f8000", "1,2", "1,2,256"];
        let expected = [Some(0xFF_8000), Some(0x01_0203), None, None, None];
        assert_eq!(texts.map(|text| parse_color(text.as_bytes())), expected);
    }
}
