//! Finds the PulseAudio server as libpulse does.
//!
//! The rules are those of pulse-client.conf(5) and PulseAudio's "Server Strings" page. The
//! `pulseaudio` crate's own lookup accepts only one `unix:` address, and misreads
//! `PULSE_RUNTIME_PATH`.

use std::ffi::{CString, OsString};
use std::fs;
use std::path::{Path, PathBuf};

const DEFAULT_PORT: u16 = 4713;
const SYSTEM_SOCKET: &str = "/var/run/pulse/native";
const SYSTEM_CONFIG: &str = "/etc/pulse/client.conf";
/// The files that hold the names by which a `{name}` prefix can mean this machine.
const MACHINE_NAME_FILES: [&str; 3] =
    ["/etc/machine-id", "/var/lib/dbus/machine-id", "/proc/sys/kernel/hostname"];
const COOKIE_LENGTH: usize = 256;

#[derive(Debug, PartialEq, Eq)]
pub enum Address {
    Unix(PathBuf),
    Tcp { host: String, port: u16 },
}

pub struct ClientConfig {
    /// In the order in which to try them.
    pub addresses: Vec<Address>,
    pub cookie: Vec<u8>,
    pub sink_name: Option<CString>,
}

impl ClientConfig {
    /// `get_variable` looks a name up in the environment.
    pub fn load(get_variable: impl Fn(&str) -> Option<OsString>) -> Self {
        let get_path = |name| get_variable(name).filter(|it| !it.is_empty()).map(PathBuf::from);
        let in_home = |name| Some(get_path("HOME")?.join(name));
        let config_home = get_path("XDG_CONFIG_HOME").or_else(|| in_home(".config"));
        let in_config = |name: &str| Some(config_home.as_ref()?.join("pulse").join(name));

        let user_files = [in_home(".pulse/client.conf"), in_config("client.conf")];
        let user_file = || user_files.into_iter().flatten().find(|path| path.is_file());
        let config_file = get_path("PULSE_CLIENTCONFIG").or_else(user_file);
        let config = read_config(&config_file.unwrap_or(SYSTEM_CONFIG.into()));
        let get_setting = |variable, key| {
            let value = get_path(variable).map(|value| value.to_string_lossy().into_owned());
            value.or_else(|| find_value(&config, key).map(str::to_owned))
        };

        let addresses = match get_setting("PULSE_SERVER", "default-server") {
            Some(servers) => servers.split_whitespace().filter_map(parse_address).collect(),
            None => {
                let runtime_directory = get_path("PULSE_RUNTIME_PATH")
                    .or_else(|| Some(get_path("XDG_RUNTIME_DIR")?.join("pulse")));
                let sockets = runtime_directory.map(|it| it.join("native")).into_iter();
                let sockets = sockets.chain([SYSTEM_SOCKET.into()]);
                sockets.filter(|path| path.exists()).map(Address::Unix).collect()
            }
        };
        // A relative path is relative to the configuration directory.
        let named_cookie = get_setting("PULSE_COOKIE", "cookie-file")
            .map(|name| in_config(&name).unwrap_or(name.into()));
        let cookie_files = [named_cookie, in_config("cookie"), in_home(".pulse-cookie")];
        let mut cookie =
            cookie_files.iter().flatten().find_map(|it| fs::read(it).ok()).unwrap_or_default();
        // A server that trusts this user accepts any cookie of the right length.
        cookie.resize(COOKIE_LENGTH, 0);
        let sink_name = get_setting("PULSE_SINK", "default-sink");
        Self { addresses, cookie, sink_name: sink_name.and_then(|name| CString::new(name).ok()) }
    }
}

/// The text of `path`, followed by that of its drop-in files in alphabetical order.
fn read_config(path: &Path) -> String {
    let entries = fs::read_dir(path.with_added_extension("d")).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "conf"));
    paths.sort_unstable();
    paths.insert(0, path.to_owned());
    paths.iter().filter_map(|path| Some(fs::read_to_string(path).ok()? + "\n")).collect()
}

/// The last value that `config` assigns to `key`, unless it is empty.
fn find_value<'a>(config: &'a str, key: &str) -> Option<&'a str> {
    let mut assignments =
        config.lines().filter_map(|it| it.split([';', '#']).next()?.split_once('='));
    let (_, value) = assignments.rfind(|(name, _)| name.trim() == key)?;
    Some(value.trim()).filter(|value| !value.is_empty())
}

/// `None` if `text` is malformed, or restricted to another machine.
fn parse_address(mut text: &str) -> Option<Address> {
    if let Some(restricted) = text.strip_prefix('{') {
        let machine;
        (machine, text) = restricted.split_once('}')?;
        let mut names = MACHINE_NAME_FILES.iter().filter_map(|path| fs::read_to_string(path).ok());
        names.find(|name| name.trim() == machine)?;
    }
    if let Some(path) = text.strip_prefix("unix:").or(text.starts_with('/').then_some(text)) {
        return Some(Address::Unix(path.into()));
    }
    let text =
        ["tcp:", "tcp4:", "tcp6:"].iter().find_map(|it| text.strip_prefix(it)).unwrap_or(text);
    let (host, port) = match text.strip_prefix('[') {
        Some(bracketed) => {
            bracketed.split_once(']').map(|(host, rest)| (host, rest.strip_prefix(':')))?
        }
        None => text.rsplit_once(':').map_or((text, None), |(host, port)| (host, Some(port))),
    };
    let port = port.map_or(Ok(DEFAULT_PORT), str::parse).ok()?;
    Some(Address::Tcp { host: host.to_owned(), port })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn server_strings_have_every_documented_form() {
        let hostname = fs::read_to_string("/proc/sys/kernel/hostname").unwrap();
        let servers = format!(
            "/a unix:/b {{other-machine}}unix:/c {{{}}}unix:/d tcp:e:1 tcp6:[::1]:2 f g:x",
            hostname.trim()
        );
        let config = ClientConfig::load(|name| (name == "PULSE_SERVER").then(|| (&servers).into()));
        let unix = |path: &str| Address::Unix(path.into());
        let tcp = |host: &str, port| Address::Tcp { host: host.into(), port };
        let expected =
            [unix("/a"), unix("/b"), unix("/d"), tcp("e", 1), tcp("::1", 2), tcp("f", 4713)];
        assert_eq!(config.addresses, expected);
    }

    #[test]
    fn a_drop_in_file_overrides_client_conf() {
        let directory = tempfile::tempdir().unwrap();
        let write =
            |name, text| fs::write(directory.path().join("pulse").join(name), text).unwrap();
        fs::create_dir_all(directory.path().join("pulse/client.conf.d")).unwrap();
        write("client.conf", "default-server = /a\ncookie-file = key\n; default-sink = b");
        write("client.conf.d/1.conf", "default-server = /c # comment");
        write("key", "k");
        let config =
            ClientConfig::load(|name| (name == "XDG_CONFIG_HOME").then(|| directory.path().into()));
        assert_eq!(config.addresses, [Address::Unix("/c".into())]);
        assert_eq!((config.cookie[0], config.cookie.len(), config.sink_name), (b'k', 256, None));
    }
}
