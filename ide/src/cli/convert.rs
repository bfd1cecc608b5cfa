//! `qbide convert`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, ensure};
use qbide_abi::manifest::CodePage;
use qbide_compiler_core::source::{self, Document, Encoding};

use crate::project::{Project, is_same_file};
use crate::{atomic, driver};

#[derive(clap::Args)]
pub struct Convert {
    /// A tokenized, protected or fast-load file, or GW-BASIC text
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file to write
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// The form to write [default: text if IN is binary, else tokenized]
    #[arg(long, value_name = "FORM")]
    to: Option<Form>,
    /// Replace OUT if it exists
    #[arg(long)]
    force: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Form {
    Text,
    Tokenized,
}

impl Convert {
    pub fn execute(self) -> Result<ExitCode> {
        let (input, output) = (&self.input, &self.output);
        let (bytes, named) = (driver::read(input)?, Project::of_file(input)?.encoding);
        let cannot = || format!("cannot convert {}", input.display());
        ensure!(!is_same_file(input, output), "{}: OUT must be another file", cannot());
        let document = source::decode(&bytes, named).with_context(cannot)?;
        let converted = match (self.to, document.format.binary) {
            (Some(Form::Text), _) | (None, Some(_)) => text(document, named),
            (Some(Form::Tokenized), _) | (None, None) => tokenized(document, named),
        };
        self.write(&converted.with_context(cannot)?)
            .with_context(|| format!("cannot write {}", output.display()))?;
        Ok(ExitCode::SUCCESS)
    }

    /// With IN and OUT the wrong way round, or two names from a wildcard, OUT is somebody's source.
    fn write(&self, bytes: &[u8]) -> Result<()> {
        let would_be_lost = |old: Vec<u8>| !old.is_empty() && old != bytes;
        let is_safe =
            self.force || !self.output.is_file() || !would_be_lost(driver::read(&self.output)?);
        ensure!(is_safe, "it exists already; --force replaces it");
        Ok(atomic::write(&self.output, bytes)?)
    }
}

/// In the file's own code page, as its BASIC would have saved it, unless that would be read back
/// as UTF-8.
fn text(Document { text, mut format }: Document, named: Option<Encoding>) -> Result<Vec<u8>> {
    let reads_back =
        |bytes: &[u8]| source::decode(bytes, named).is_ok_and(|read| read.text == text);
    let mut bytes = format.encode(&text)?;
    if !reads_back(&bytes) {
        format.encoding = Encoding::Utf8;
        bytes = format.encode(&text)?;
    }
    ensure!(reads_back(&bytes), "it holds a Ctrl-Z that would end a text file too soon");
    Ok(bytes)
}

fn tokenized(document: Document, named: Option<Encoding>) -> Result<Vec<u8>> {
    let mut pages = [Some(document.format.encoding), named].into_iter().flatten();
    let page = pages.find(|&page| page != Encoding::Utf8).unwrap_or(Encoding::Dos(CodePage::Cp437));
    let mut plain = source::Format::default();
    plain.encoding = page;
    source::tokenize(&plain.encode(&document.text)?)
        .map_err(|why| anyhow!("line {} cannot be tokenized: {why}", why.line))
}
