//! COMMAND$ and ENVIRON.
//!
//! The program changes a copy of the environment, because changing the process's own is unsound
//! once it has threads.

use std::env;
use std::ffi::{OsStr, OsString};

use qbide_abi::error::check_range;
use qbide_abi::settings::PRIVATE_VARIABLES;
use qbide_abi::{BasicError, Result};
use qbide_host::launch;

use crate::library::Runtime;
use crate::library::strings::text::{from_host, to_host};

pub type Variables = Vec<(OsString, OsString)>;

pub fn get_variables(runtime: &mut Runtime) -> &mut Variables {
    let is_public = |name: &OsString| {
        PRIVATE_VARIABLES.iter().chain(&launch::VARIABLES).all(|private| name != private)
    };
    let inherited = || env::vars_os().filter(|(name, _)| is_public(name)).collect();
    runtime.library.environment.get_or_insert_with(inherited)
}

/// DOS names were upper case, so the search falls back to ignoring letter case.
fn find_variable(variables: &Variables, name: &OsStr) -> Option<usize> {
    let exact = variables.iter().position(|(other, _)| other == name);
    exact.or_else(|| variables.iter().position(|(other, _)| other.eq_ignore_ascii_case(name)))
}

pub fn get_value(runtime: &mut Runtime, name: &OsStr) -> Option<OsString> {
    let variables = get_variables(runtime);
    find_variable(variables, name).map(|index| variables[index].1.clone())
}

/// Argument 0 is the program's name. One that is absent is empty.
pub fn get_argument(runtime: &mut Runtime, index: i32) -> Vec<u8> {
    let argument = usize::try_from(index).ok().and_then(|index| env::args_os().nth(index));
    from_host(runtime, &argument.unwrap_or_default())
}

pub fn get_command_line(runtime: &mut Runtime) -> Vec<u8> {
    from_host(runtime, &env::args_os().skip(1).collect::<Vec<_>>().join(OsStr::new(" ")))
}

/// `name=value` or `name value`. No value, or a semicolon, removes the variable.
pub fn set_variable(runtime: &mut Runtime, setting: &[u8]) -> Result<()> {
    let setting = setting.trim_ascii_start();
    let split = memchr::memchr(b'=', setting).or_else(|| memchr::memchr(b' ', setting));
    let Some(split) = split.filter(|&split| split > 0 && !setting.contains(&0)) else {
        return Err(BasicError::ILLEGAL_FUNCTION_CALL.because("ENVIRON takes \"name=value\""));
    };
    let name = to_host(runtime, setting[..split].trim_ascii_end());
    let value = to_host(runtime, &setting[split + 1..]);
    let variables = get_variables(runtime);
    variables.retain(|(other, _)| *other != name);
    if !value.is_empty() && value != ";" {
        variables.push((name, value));
    }
    Ok(())
}

pub fn get_by_name(runtime: &mut Runtime, name: &[u8]) -> Result<Vec<u8>> {
    if name.is_empty() && runtime.dialect().requires_environ_name {
        return Err(BasicError::ILLEGAL_FUNCTION_CALL.because("ENVIRON$ needs a name"));
    }
    let name = to_host(runtime, name);
    let value = get_value(runtime, &name);
    Ok(from_host(runtime, &value.unwrap_or_default()))
}

pub fn get_by_number(runtime: &mut Runtime, number: i32) -> Result<Vec<u8>> {
    let number: usize = check_range("a variable's number", number, 1..=i64::MAX)?;
    let found = get_variables(runtime).get(number - 1);
    let setting = found.map(|(name, value)| [&**name, value].join(OsStr::new("=")));
    Ok(from_host(runtime, &setting.unwrap_or_default()))
}
