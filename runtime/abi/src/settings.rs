//! How one run is to go. A launcher passes these in the environment, so that a built executable
//! takes them just as `qbide run` and the IDE's child do.

use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The environment variable that holds the descriptor of the side channel.
pub const CHANNEL: &str = "QBIDE_CHANNEL";
const SPEED: &str = "QBIDE_SPEED";
const DISPLAY: &str = "QBIDE_DISPLAY";
const KEYS: &str = "QBIDE_KEYS";
const STOP_AFTER: &str = "QBIDE_STOP_AFTER";
const SCREENSHOT: &str = "QBIDE_SCREENSHOT";
const RECORD_SOUND: &str = "QBIDE_RECORD_SOUND";
const SERIAL_PORTS: [&str; 4] = ["QBIDE_COM1", "QBIDE_COM2", "QBIDE_COM3", "QBIDE_COM4"];

/// The variables that concern one run alone, which the commands that it starts must not inherit.
pub const PRIVATE_VARIABLES: [&str; 5] = [KEYS, STOP_AFTER, SCREENSHOT, RECORD_SOUND, CHANNEL];

macro_rules! choices {
    ($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $variant:ident $text:literal)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        pub enum $name {
            $($(#[$about])* #[serde(rename = $text)] $variant,)*
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),*];
            pub const NAMES: &[&str] = &[$($text),*];
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str(Self::NAMES[*self as usize])
            }
        }

        impl FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                let found = Self::NAMES.iter().position(|name| name.eq_ignore_ascii_case(text));
                let expected = || format!("expected one of {}", Self::NAMES.join(", "));
                found.map(|index| Self::ALL[index]).ok_or_else(expected)
            }
        }
    };
}

choices! {
    /// The machine whose pace a program keeps.
    Speed {
        /// Games and delay loops keep a period pace; everything else runs at full speed.
        #[default]
        Auto "auto"
        Full "full"
        Xt "xt"
        I386 "386"
        I486 "486"
    }
}

choices! {
    /// Where graphics are shown.
    Display {
        /// The best that the terminal or the desktop offers.
        #[default]
        Auto "auto"
        Cells "cells"
        Kitty "kitty"
        Sixel "sixel"
        Iterm2 "iterm2"
        Window "window"
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// `None` stands for the dialect's default.
    pub speed: Option<Speed>,
    pub display: Display,
    /// Keys to type, each when the program next waits for one.
    pub keys: Option<String>,
    /// Run with no display, skip every wait, and end when the program's clock reads this.
    pub stop_after: Option<Duration>,
    /// A PNG file for the last screen.
    pub screenshot: Option<PathBuf>,
    /// A WAV file for all that was played.
    pub record_sound: Option<PathBuf>,
    /// The devices that COM1: to COM4: stand for.
    pub serial_ports: [Option<PathBuf>; 4],
}

impl Settings {
    /// Whether the run is a test's, with no display and no keyboard.
    pub fn is_unattended(&self) -> bool {
        let files = self.screenshot.is_some() || self.record_sound.is_some();
        self.keys.is_some() || self.stop_after.is_some() || files
    }

    /// The variables that give a program these settings. What is left at its default has none.
    pub fn to_env(&self) -> Vec<(&'static str, OsString)> {
        let variables = [
            (SPEED, self.speed.map(|speed| speed.to_string().into())),
            (DISPLAY, (self.display != Display::Auto).then(|| self.display.to_string().into())),
            (KEYS, self.keys.clone().map(OsString::from)),
            (STOP_AFTER, self.stop_after.map(|time| time.as_secs_f64().to_string().into())),
            (SCREENSHOT, self.screenshot.clone().map(OsString::from)),
            (RECORD_SOUND, self.record_sound.clone().map(OsString::from)),
        ];
        let ports = self.serial_ports.clone().map(|path| path.map(OsString::from));
        let variables = variables.into_iter().chain(SERIAL_PORTS.into_iter().zip(ports));
        variables.filter_map(|(name, value)| Some((name, value?))).collect()
    }

    /// Reads the settings through `variable`, which looks a name up in the environment.
    pub fn from_env(variable: impl Fn(&str) -> Option<OsString>) -> Result<Self, String> {
        let variable = |name| variable(name).filter(|value| !value.is_empty());
        let text = |name| variable(name).map(|value| value.to_string_lossy().into_owned());
        // The program may change its folder before it ends and writes these.
        let path = |name| variable(name).and_then(|path| std::path::absolute(path).ok());
        Ok(Self {
            speed: parse(SPEED, text(SPEED), str::parse)?,
            display: parse(DISPLAY, text(DISPLAY), str::parse)?.unwrap_or_default(),
            keys: text(KEYS),
            stop_after: parse(STOP_AFTER, text(STOP_AFTER), parse_seconds)?,
            screenshot: path(SCREENSHOT),
            record_sound: path(RECORD_SOUND),
            serial_ports: SERIAL_PORTS.map(path),
        })
    }
}

fn parse<T>(
    name: &str,
    text: Option<String>,
    parser: impl Fn(&str) -> Result<T, String>,
) -> Result<Option<T>, String> {
    text.map(|text| parser(&text).map_err(|why| format!("{name} is {text:?}: {why}"))).transpose()
}

pub fn parse_seconds(text: &str) -> Result<Duration, String> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or_else(|| "expected a number of seconds, 0 or more".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(variables: &[(&str, OsString)]) -> Result<Settings, String> {
        Settings::from_env(|name| variables.iter().find(|v| v.0 == name).map(|v| v.1.clone()))
    }

    #[test]
    fn settings_survive_the_environment() {
        let settings = Settings {
            speed: Some(Speed::I386),
            display: Display::Sixel,
            keys: Some("a\n".into()),
            stop_after: Some(Duration::from_millis(1500)),
            screenshot: Some("/out.png".into()),
            record_sound: None,
            serial_ports: [None, Some("/port".into()), None, None],
        };
        assert_eq!(read(&settings.to_env()), Ok(settings));
        assert_eq!(Settings::default().to_env(), []);
    }

    #[test]
    fn a_bad_value_names_its_variable() {
        let message = read(&[(SPEED, "286".into())]).unwrap_err();
        assert_eq!(message, r#"QBIDE_SPEED is "286": expected one of auto, full, xt, 386, 486"#);
        assert!(read(&[(STOP_AFTER, "-1".into())]).is_err());
    }
}
