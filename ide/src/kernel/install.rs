//! The kernel spec, by which Jupyter finds and starts the kernel.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use jupyter_protocol::JupyterKernelspec;
use qbide_compiler_core::dialect::Dialect;
use serde_json::{Map, Value, json};

use crate::atomic;
use crate::project::create_private_directory;

/// Writes the spec for this user, or under a `prefix` such as a Python environment's. Each dialect
/// that is asked for is a kernel of its own. Returns the spec's directory.
pub fn install(dialect: Option<Dialect>, prefix: Option<&Path>) -> Result<PathBuf> {
    let dialect = dialect.map(|dialect| dialect.config().name);
    let qbide = env::current_exe().context("cannot find qbide's own path")?;
    let qbide = qbide.to_str().context("Jupyter needs qbide's path to be UTF-8")?;
    let options = dialect.into_iter().flat_map(|name| ["--dialect", name]);
    let argv = [qbide, "kernel"].into_iter().chain(options).chain(["{connection_file}"]);
    let spec = JupyterKernelspec {
        argv: argv.map(String::from).collect(),
        display_name: format!("BASIC ({})", dialect.unwrap_or("qbide")),
        language: "basic".into(),
        interrupt_mode: Some("message".into()),
        metadata: Some(Default::default()),
        env: Some(Default::default()),
    };
    let name = dialect.map_or("qbide".into(), |dialect| format!("qbide-{dialect}"));
    let directory = find_data_directory(prefix)?.join("kernels").join(name);
    let path = directory.join("kernel.json");
    let json = serde_json::to_string_pretty(&merge_spec(&path, json!(spec)))? + "\n";
    let created = match prefix {
        Some(_) => fs::create_dir_all(&directory),
        None => create_private_directory(&directory),
    };
    created
        .and_then(|()| atomic::install(&path, json.as_bytes()))
        .with_context(|| format!("cannot write to {}", directory.display()))?;
    Ok(directory)
}

/// Users edit a spec's `env` and `display_name`, so an installed one changes only its `argv`.
fn merge_spec(path: &Path, mut spec: Value) -> Value {
    let bytes = fs::read(path).unwrap_or_default();
    let installed: Map<String, Value> = serde_json::from_slice(&bytes).unwrap_or_default();
    for (key, value) in installed.into_iter().filter(|(key, _)| key != "argv") {
        spec[key] = value;
    }
    spec
}

fn find_data_directory(prefix: Option<&Path>) -> Result<PathBuf> {
    let configured = env::var_os("JUPYTER_DATA_DIR").filter(|directory| !directory.is_empty());
    let explicit = prefix.map(|it| it.join("share/jupyter")).or(configured.map(PathBuf::from));
    let find_default = || Some(xdg::BaseDirectories::new().data_home?.join("jupyter"));
    explicit.or_else(find_default).context("there is no home directory")
}
