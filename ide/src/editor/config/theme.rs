//! A style for each role on the screen. `menu.selected` is drawn over `menu`, so a theme says only
//! what differs.

use std::collections::HashMap;
use std::path::Path;

use ratatui::style::{Modifier, Style};

use super::layers::Kind;
use super::palette::{Depth, Shade};
use crate::project::{SettingsError, nearest};

pub const THEMES: Kind = Kind {
    noun: "theme",
    directory: "themes",
    built_in: &[
        ("quickbasic", include_str!("../../../../themes/quickbasic.toml")),
        ("turbo", include_str!("../../../../themes/turbo.toml")),
        ("dark", include_str!("../../../../themes/dark.toml")),
        ("light", include_str!("../../../../themes/light.toml")),
        ("high-contrast", include_str!("../../../../themes/high-contrast.toml")),
        (MONOCHROME, include_str!("../../../../themes/monochrome.toml")),
    ],
    sections: &["palette", "styles"],
};

/// The theme for a terminal without colours.
const MONOCHROME: &str = "monochrome";

macro_rules! roles {
    ($($role:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Role { $($role,)* }
        const ROLE_NAMES: &[&str] = &[$($name,)*];
    };
}

roles! {
    Editor = "editor",
    Keyword = "editor.keyword",
    Function = "editor.function",
    String = "editor.string",
    Number = "editor.number",
    Comment = "editor.comment",
    Label = "editor.label",
    Control = "editor.control",
    Gutter = "editor.gutter",
    Bookmark = "editor.bookmark",
    Error = "editor.error",
    Warning = "editor.warning",
    Selection = "editor.selection",
    Breakpoint = "editor.breakpoint",
    NextStatement = "editor.next-statement",
    Caller = "editor.next-statement.caller",
    Bracket = "editor.bracket",
    Frame = "editor.frame",
    ActiveTitle = "editor.title",
    ScrollBar = "scroll-bar",
    Menu = "menu",
    MenuKey = "menu.key",
    MenuDisabled = "menu.disabled",
    MenuSelected = "menu.selected",
    MenuSelectedKey = "menu.selected.key",
    Dialog = "dialog",
    DialogKey = "dialog.key",
    DialogSelected = "dialog.selected",
    Shadow = "shadow",
    Status = "status",
    StatusStrong = "status.strong",
    Help = "help",
    HelpStrong = "help.strong",
    HelpCode = "help.code",
    HelpLink = "help.link",
    HelpSelected = "help.selected",
    Output = "output",
}

pub struct Theme {
    styles: Vec<Style>,
    pub depth: Depth,
}

impl Theme {
    pub fn load(
        name: &str,
        config_directory: Option<&Path>,
        depth: Depth,
    ) -> (Self, Vec<SettingsError>) {
        let layers =
            THEMES.load(if depth == Depth::None { MONOCHROME } else { name }, config_directory);
        let mut errors = layers.errors;
        let section =
            |name| layers.files.iter().flatten().filter(move |entry| entry.section == name);

        let mut palette = HashMap::new();
        for entry in section("palette") {
            match Shade::parse(&entry.value) {
                Some(shade) => drop(palette.insert(entry.key.as_str(), shade)),
                None => errors.push(entry.error(not_a_color(&entry.value))),
            }
        }
        let mut own = HashMap::new();
        for entry in section("styles") {
            let role = *nearest(&entry.key, ROLE_NAMES, |role| role);
            let style = match role == entry.key {
                true => parse_style(&entry.value, &palette, depth),
                false => Err(format!("unknown role `{}`; did you mean `{role}`?", entry.key)),
            };
            match style {
                Ok(style) => drop(own.insert(role, style)),
                Err(message) => errors.push(entry.error(message)),
            }
        }
        let inherit = |name: &&str| {
            let lineage = name.match_indices('.').map(|(dot, _)| &name[..dot]).chain([*name]);
            lineage
                .filter_map(|role| own.get(role))
                .fold(Style::reset(), |below, own| below.patch(*own))
        };
        (Self { styles: ROLE_NAMES.iter().map(inherit).collect(), depth }, errors)
    }
}

impl std::ops::Index<Role> for Theme {
    type Output = Style;

    fn index(&self, role: Role) -> &Style {
        &self.styles[role as usize]
    }
}

/// `[COLOR] [on COLOR] [bold] [dim] [italic] [underline] [reverse] [plain]`
fn parse_style(text: &str, palette: &HashMap<&str, Shade>, depth: Depth) -> Result<Style, String> {
    let color = |word: &str| {
        let shade = palette.get(word).copied().or_else(|| Shade::parse(word));
        shade.map(|shade| shade.at(depth)).ok_or_else(|| not_a_color(word))
    };
    let mut style = Style::new();
    let mut words = text.split_whitespace();
    while let Some(word) = words.next() {
        style = match word {
            "on" => style.bg(color(words.next().unwrap_or_default())?),
            "bold" => style.add_modifier(Modifier::BOLD),
            "dim" => style.add_modifier(Modifier::DIM),
            "italic" => style.add_modifier(Modifier::ITALIC),
            "underline" => style.add_modifier(Modifier::UNDERLINED),
            "reverse" => style.add_modifier(Modifier::REVERSED),
            "plain" => style.remove_modifier(Modifier::all()),
            _ => style.fg(color(word)?),
        };
    }
    Ok(style)
}

fn not_a_color(word: &str) -> String {
    format!(
        "`{word}` is not a colour: write #RRGGBB, a name from [palette], or one like `light-cyan`"
    )
}

#[cfg(test)]
mod tests {
    use ratatui::style::Color;

    use super::*;

    #[test]
    fn every_built_in_theme_is_legible_at_every_depth() {
        for (name, _) in THEMES.built_in {
            for depth in [Depth::None, Depth::Sixteen, Depth::Indexed, Depth::True] {
                let (theme, errors) = Theme::load(name, None, depth);
                assert_eq!(errors, []);
                for (role, style) in ROLE_NAMES.iter().zip(&theme.styles) {
                    let legible = style.fg != style.bg || style.fg == Some(Color::Reset);
                    assert!(legible, "{role} of {name} at {depth:?}");
                }
                for (selected, rest) in [
                    (Role::Selection, Role::Editor),
                    (Role::Breakpoint, Role::Editor),
                    (Role::NextStatement, Role::Breakpoint),
                    (Role::NextStatement, Role::Editor),
                    (Role::MenuSelected, Role::Menu),
                    (Role::DialogSelected, Role::Dialog),
                    (Role::HelpSelected, Role::HelpLink),
                ] {
                    assert_ne!(theme[selected], theme[rest], "{selected:?} of {name} at {depth:?}");
                }
            }
        }
    }

    fn load_own(files: &[(&str, &str)]) -> (Theme, Vec<SettingsError>) {
        let directory = tempfile::tempdir().unwrap();
        std::fs::create_dir(directory.path().join("themes")).unwrap();
        for (name, text) in files {
            std::fs::write(directory.path().join(format!("themes/{name}.toml")), text).unwrap();
        }
        Theme::load(files[0].0, Some(directory.path()), Depth::True)
    }

    #[test]
    fn a_mistake_costs_only_its_own_line() {
        let (theme, errors) =
            load_own(&[("mine", "[styles]\nmenus = 'red'\n'editor.string' = '#010203'")]);
        assert_eq!(theme[Role::String].fg, Some(Color::Rgb(1, 2, 3)));
        assert_eq!(theme[Role::String].bg, Some(Color::Rgb(0, 0, 0xAA)));
        assert_eq!(errors[0].position, Some((2, 1)));
        assert_eq!(errors[0].message, "unknown role `menus`; did you mean `menu`?");
    }

    #[test]
    fn themes_that_extend_each_other_are_a_mistake_not_a_hang() {
        let (_, errors) = load_own(&[("a", "extends = 'b'"), ("b", "extends = 'a'")]);
        assert_eq!(errors.len(), 1);
    }
}
