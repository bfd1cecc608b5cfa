//! DOS's DIR, in the columns that programs which read its output expect.

use std::fs::Metadata;
use std::io::Write;
use std::os::unix::fs::MetadataExt;

use qbide_abi::{BasicError, Result};
use qbide_host::paths::split_extension;

use super::dos::CommandLine;
use crate::console::clock::{Date, to_local_date_and_time};
use crate::library::Runtime;
use crate::library::files::directories;
use crate::library::files::directories::DirectoryEntry;
use crate::library::process::time::split_time;
use crate::library::strings::text::from_host;
use crate::sys::fs::get_free_space;

/// The number of names on each line with `/W`.
const WIDE_COLUMN_COUNT: usize = 5;

pub fn print_listing(
    runtime: &mut Runtime,
    line: &CommandLine,
    output: &mut Vec<u8>,
) -> Result<()> {
    let mut pattern = line.names.first().copied().unwrap_or_default().to_vec();
    // To DIR alone, a name with no extension means every extension.
    if pattern.ends_with(b"*") && !pattern.contains(&b'.') {
        pattern.extend(b".*");
    }
    let (directory, mut entries) = directories::list_entries(runtime, &pattern, true)?;
    line.switches.iter().try_for_each(|switch| apply_switch(switch, &mut entries))?;
    if line.has_switch("B") {
        entries.iter().for_each(|entry| output.extend(entry.name.iter().chain(b"\r\n")));
        return Ok(());
    }
    output.extend(b"\r\n Volume in drive C has no label\r\n Volume Serial Number is 0000-0000");
    output.extend(b"\r\n Directory of ".iter().chain(&from_host(runtime, directory.as_os_str())));
    output.extend(b"\r\n\r\n");
    let column_count = if line.has_switch("W") { WIDE_COLUMN_COUNT } else { 1 };
    for row in entries.chunks(column_count) {
        for entry in row {
            output.extend(entry.format_name(if column_count > 1 { b'.' } else { b' ' }));
            output.extend(
                if column_count > 1 { "   ".into() } else { format_details(&entry.metadata) }
                    .bytes(),
            );
        }
        output.extend(b"\r\n");
    }
    let files = entries.iter().filter(|entry| entry.metadata.is_file());
    let total: u64 = files.map(|entry| entry.metadata.len()).sum();
    write!(output, "{:9} file(s) {total:10} bytes\r\n", entries.len())?;
    Ok(write!(output, "{:28} bytes free\r\n", get_free_space(&directory))?)
}

/// Filters or sorts `entries` as `switch` specifies. They start in order of name.
fn apply_switch(switch: &[u8], entries: &mut Vec<DirectoryEntry>) -> Result<()> {
    let letters: Vec<_> = switch.iter().copied().filter(|&byte| byte != b':').collect();
    match &*letters {
        b"B" | b"W" | b"P" | b"A" => {}
        b"AD" => entries.retain(|entry| entry.metadata.is_dir()),
        b"A-D" => entries.retain(|entry| !entry.metadata.is_dir()),
        b"L" => entries.iter_mut().for_each(|entry| entry.name.make_ascii_lowercase()),
        b"O" => sort_entries(entries, b'G'),
        [b'O', keys @ ..] => keys.iter().rev().for_each(|&key| sort_entries(entries, key)),
        _ => {
            let reason = format!("DIR has no switch /{}", switch.escape_ascii());
            return Err(BasicError::FEATURE_UNAVAILABLE.because(reason));
        }
    }
    Ok(())
}

fn sort_entries(entries: &mut [DirectoryEntry], key: u8) {
    match key {
        b'-' => entries.reverse(),
        b'D' => entries.sort_by_key(|entry| entry.metadata.mtime()),
        b'E' => entries.sort_by_key(|entry| split_extension(&entry.name).1.to_ascii_lowercase()),
        b'G' => entries.sort_by_key(|entry| !entry.metadata.is_dir()),
        b'S' => entries.sort_by_key(|entry| entry.metadata.len()),
        _ => entries.sort_by_key(|entry| entry.name.to_ascii_lowercase()),
    }
}

/// The size, the date and the time.
fn format_details(metadata: &Metadata) -> String {
    let (Date { year, month, day }, time) = to_local_date_and_time(metadata.mtime());
    let [hour, minute, _] = split_time(time);
    let size = if metadata.is_dir() { "<DIR>    ".into() } else { metadata.len().to_string() };
    let (hour, meridiem) = ((hour + 11) % 12 + 1, if hour < 12 { 'a' } else { 'p' });
    format!(" {size:>9} {month:02}-{day:02}-{:02}  {hour:2}:{minute:02}{meridiem}", year % 100)
}
