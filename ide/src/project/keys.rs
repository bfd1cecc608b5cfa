//! Every key of `basic.toml`, a row each.

use qbide_abi::settings::{Display, Speed};
use qbide_compiler_core::dialect;
use qbide_compiler_core::source::Encoding;

use super::Project;
use super::read::{Mistake, Value};

pub struct Key {
    pub section: &'static str,
    pub name: &'static str,
    /// It describes one program, so it has no place in the user's settings.
    pub project_only: bool,
    pub set: Setter,
}

type Setter = fn(&mut Project, Value) -> Result<(), Mistake>;

const fn key(section: &'static str, name: &'static str, set: Setter) -> Key {
    Key { section, name, project_only: false, set }
}

const fn project_key(section: &'static str, name: &'static str, set: Setter) -> Key {
    Key { section, name, project_only: true, set }
}

pub const KEYS: &[Key] = &[
    project_key("project", "name", |p, v| v.text().map(|v| p.name = Some(v))),
    project_key("project", "main", |p, v| v.path().map(|v| p.main = Some(v))),
    project_key("project", "modules", |p, v| v.list(Value::path).map(|v| p.modules = v)),
    key("project", "dialect", |p, v| {
        let by_any_name = v.text().ok().and_then(|name| dialect::Dialect::from_name(&name));
        let choice = || v.choice(dialect::ALL, |row| row.name).map(|row| row.dialect);
        by_any_name.map_or_else(choice, Ok).map(|v| p.dialect = Some(v))
    }),
    // The project's folders are searched before the user's.
    key("project", "include", |p, v| v.list(Value::path).map(|v| drop(p.include.splice(..0, v)))),
    key("project", "encoding", |p, v| {
        v.choice(&Encoding::ALL, |it| it.name()).map(|&v| p.encoding = Some(v))
    }),
    project_key("build", "output", |p, v| v.path().map(|v| p.output = Some(v))),
    project_key("run", "args", |p, v| v.list(|arg| arg.text().map(Into::into)).map(|v| p.args = v)),
    key("run", "speed", |p, v| {
        v.choice(Speed::ALL, Speed::to_string).map(|&v| p.settings.speed = Some(v))
    }),
    key("run", "display", |p, v| {
        v.choice(Display::ALL, Display::to_string).map(|&v| p.settings.display = v)
    }),
    key("devices", "com1", |p, v| v.path().map(|v| p.settings.serial_ports[0] = Some(v))),
    key("devices", "com2", |p, v| v.path().map(|v| p.settings.serial_ports[1] = Some(v))),
    key("devices", "com3", |p, v| v.path().map(|v| p.settings.serial_ports[2] = Some(v))),
    key("devices", "com4", |p, v| v.path().map(|v| p.settings.serial_ports[3] = Some(v))),
    key("editor", "theme", |p, v| v.text().map(|v| p.editor.theme = v)),
    key("editor", "keymap", |p, v| v.text().map(|v| p.editor.keymap = v)),
    key("editor", "tab-width", |p, v| v.number(1..=16).map(|v| p.editor.tab_width = v)),
    key("editor", "line-numbers", |p, v| v.switch().map(|v| p.editor.line_numbers = v)),
    key("editor", "scroll-bars", |p, v| v.switch().map(|v| p.editor.scroll_bars = v)),
    key("editor", "auto-indent", |p, v| v.switch().map(|v| p.editor.auto_indent = v)),
    key("editor", "tidy", |p, v| v.switch().map(|v| p.editor.tidy = v)),
    key("editor", "syntax-check", |p, v| v.switch().map(|v| p.editor.syntax_check = v)),
    key("editor", "auto-complete", |p, v| v.switch().map(|v| p.editor.auto_complete = v)),
    key("editor", "procedure-view", |p, v| v.switch().map(|v| p.editor.procedure_view = v)),
    key("editor", "auto-number", |p, v| v.switch().map(|v| p.editor.auto_number = v)),
];
