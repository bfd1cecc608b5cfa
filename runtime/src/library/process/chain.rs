//! CHAIN and RUN "file", and the COMMON values that CHAIN passes.
//!
//! In QuickBASIC, items are matched by position, whatever their names. A program may list fewer
//! than it was sent, or more, which then have their initial values. Between two GW-BASIC programs
//! they are matched by [name](super::named).
//!
//! Each `prepare_*` function finds or compiles the next program, loads it with the caller's
//! [`ImageLoader`] and updates the library's state. The caller then starts the image.

use std::collections::VecDeque;
use std::mem;
use std::path::PathBuf;

use qbide_abi::error::check_range;
use qbide_abi::layout::Dimension;
use qbide_abi::{BasicError, Result};
use qbide_host::launch::{ChainEntryPoint, Merge, Sources};
use qbide_host::paths::Case;
use qbide_host::relocations::Relocations;
use qbide_host::{launch, paths};

use super::system;
use crate::library::Runtime;
use crate::library::strings::text::to_host;
use crate::sys::tick_timer;
use crate::value::{Array, Str};

#[derive(Default)]
pub struct ChainState {
    /// For the CHAIN that is about to run.
    sent: VecDeque<SavedVariable>,
    received: VecDeque<SavedVariable>,
    /// The items were also sent by name, which is how some dialects receive them.
    is_also_named: bool,
    /// What the running program was compiled from, unless it is the first.
    sources: Option<Sources>,
}

impl ChainState {
    fn deliver(&mut self, sent: VecDeque<SavedVariable>, is_also_named: bool) {
        (self.received, self.is_also_named) = (sent, is_also_named);
    }
}

/// A copy of a variable.
pub enum SavedVariable {
    Bytes(Vec<u8>),
    String(Vec<u8>),
    Array(Option<SavedArray>),
}

/// A dimensioned array. It has either bytes or strings.
pub struct SavedArray {
    dimensions: Vec<Dimension>,
    pub element_size: u32,
    pub bytes: Vec<u8>,
    pub strings: Vec<Vec<u8>>,
}

impl SavedArray {
    /// The linear index of the element with these `subscripts`, if they are in bounds.
    pub fn to_linear_index(&self, subscripts: &[i64]) -> Option<usize> {
        let mut pairs = subscripts.iter().zip(&self.dimensions);
        let index = pairs.try_rfold(0, |index, (subscript, &Dimension { lower, count })| {
            (0..count).contains(&(subscript - lower)).then(|| index * count + subscript - lower)
        });
        (subscripts.len() == self.dimensions.len()).then_some(index? as usize)
    }
}

impl SavedVariable {
    pub fn from_bytes(variable: &[u8]) -> Self {
        Self::Bytes(variable.into())
    }

    pub fn from_string(variable: &Str) -> Self {
        Self::String(variable.as_bytes().into())
    }

    pub fn from_array(mut array: Array) -> Self {
        Self::Array(array.is_dimensioned().then(|| SavedArray {
            dimensions: array.dimensions().to_vec(),
            element_size: array.header().element_size,
            bytes: array.bytes_mut().to_vec(),
            strings: array.strings_mut().iter().map(|text| text.as_bytes().to_vec()).collect(),
        }))
    }

    pub fn restore_bytes(self, variable: &mut [u8]) -> Result<()> {
        match self {
            Self::Bytes(bytes) if bytes.len() == variable.len() => variable.copy_from_slice(&bytes),
            _ => return Err(build_mismatch_error()),
        }
        Ok(())
    }

    pub fn restore_string(self, variable: &mut Str) -> Result<()> {
        if let Self::String(text) = self {
            variable.set(&text)
        } else {
            Err(build_mismatch_error())
        }
    }

    /// A dynamic array takes the bounds that it had. A static one takes as many elements as fit.
    pub fn restore_array(self, mut array: Array) -> Result<()> {
        let is_compatible = |elements: &SavedArray| {
            let header = array.header();
            elements.element_size == header.element_size
                && elements.bytes.is_empty() == header.holds_strings
        };
        let elements = match self {
            Self::Array(Some(elements)) if is_compatible(&elements) => elements,
            Self::Array(None) => return Ok(()),
            _ => return Err(build_mismatch_error()),
        };
        if !array.header().fixed {
            array.resize(&elements.dimensions)?;
        }
        let count = elements.bytes.len().min(array.bytes_mut().len());
        array.bytes_mut()[..count].copy_from_slice(&elements.bytes[..count]);
        array
            .strings_mut()
            .iter_mut()
            .zip(&elements.strings)
            .try_for_each(|(target, text)| target.set(text))
    }
}

fn build_mismatch_error() -> BasicError {
    BasicError::TYPE_MISMATCH.because("COMMON differs from that of the program which chained here")
}

pub fn send_common(runtime: &mut Runtime, item: SavedVariable) {
    runtime.library.common.sent.push_back(item);
}

/// Passes the next received item to `store`, if there is one.
pub fn receive_common(
    runtime: &mut Runtime,
    store: impl FnOnce(SavedVariable) -> Result<()>,
) -> Result<()> {
    let matches_by_name = runtime.dialect().receives_common_by_name;
    let common = &mut runtime.library.common;
    let is_skipped = common.is_also_named && matches_by_name;
    common.received.pop_front().filter(|_| !is_skipped).map_or(Ok(()), store)
}

/// Maps the bytes of an executable, without starting it.
pub type ImageLoader<Image> = fn(&[u8]) -> Result<Image>;

/// QuickBASIC's CHAIN.
pub fn prepare_chain<Image>(
    runtime: &mut Runtime,
    name: &[u8],
    load_image: ImageLoader<Image>,
) -> Result<Image> {
    let sent = mem::take(&mut runtime.library.common.sent);
    let image = load_program(runtime, name, None, load_image)?;
    runtime.library.common.deliver(sent, false);
    runtime.library.named_variables = Default::default();
    Ok(image)
}

/// The clauses of GW-BASIC's CHAIN.
pub struct ChainOptions {
    /// MERGE: the file's lines are added to the running program's, less the deleted range.
    pub is_merge: bool,
    /// ALL: every variable is passed.
    pub passes_all: bool,
    pub start_line: Option<i64>,
    pub first_deleted: Option<i64>,
    pub last_deleted: Option<i64>,
}

/// GW-BASIC's CHAIN.
pub fn prepare_chain_with<Image>(
    runtime: &mut Runtime,
    name: &[u8],
    options: ChainOptions,
    load_image: ImageLoader<Image>,
) -> Result<Image> {
    let check_line = |line: Option<i64>| {
        line.map(|line| check_range::<u16>("a line number", line, 0..=u16::MAX.into())).transpose()
    };
    let sent = mem::take(&mut runtime.library.common.sent);
    let entry_point = ChainEntryPoint { line: check_line(options.start_line)? };
    let image = if options.is_merge {
        let deleted = check_line(options.first_deleted)?.zip(check_line(options.last_deleted)?);
        load_merged(runtime, name, deleted, entry_point, load_image)
    } else {
        load_program(runtime, name, Some(entry_point), load_image)
    }?;
    runtime.library.common.deliver(sent, true);
    runtime.library.named_variables.pass_to_next_program(options.passes_all);
    Ok(image)
}

/// RUN, or with `keeps_files` GW-BASIC's `LOAD name, R`.
pub fn prepare_run<Image>(
    runtime: &mut Runtime,
    name: &[u8],
    keeps_files: bool,
    load_image: ImageLoader<Image>,
) -> Result<Image> {
    let image = load_program(runtime, name, None, load_image)?;
    runtime.library.common.received.clear();
    runtime.library.named_variables = Default::default();
    if !keeps_files {
        system::reset_for_run(runtime)?;
    }
    Ok(image)
}

/// Returns `name` in the host's encoding, and a function that searches for a file: in the current
/// directory, and then in the first program's.
fn prepare_search(
    runtime: &mut Runtime,
    name: &[u8],
) -> Result<(String, impl Fn(&str) -> Option<PathBuf> + use<>)> {
    // The running program may have just written the next one.
    runtime.console.files.flush()?;
    let drives = runtime.library.drives().clone_resolver();
    let find_file = move |name: &str| {
        let (drive, path) = (drives.root(), drives.resolve(name.as_ref(), Case::Insensitive));
        let has_drive = paths::split_drive(name.as_bytes()).0.is_some();
        let beside_program = (!has_drive).then(|| paths::resolve(name, drive, drive));
        let mut candidates = [drives.find_stored(&path)].into_iter().chain(beside_program);
        let found = candidates.find(|path| path.is_file());
        let found = found.or_else(|| {
            Relocations::load(drive).find_written(&path).filter(|_| path.is_absolute())
        });
        std::path::absolute(found.or_else(|| paths::find_installed(name, drive))?).ok()
    };
    Ok((to_host(runtime, name).to_string_lossy().trim().into(), find_file))
}

fn load_program<Image>(
    runtime: &mut Runtime,
    name: &[u8],
    entry_point: Option<ChainEntryPoint>,
    load_image: ImageLoader<Image>,
) -> Result<Image> {
    let (name, find_file) = prepare_search(runtime, name)?;
    let image = load_image(&tick_timer::run_paused(|| {
        launch::find_executable(&name, &find_file, entry_point)
    })?)?;
    let base = launch::find_source(&name, find_file);
    runtime.library.common.sources = Some(Sources { base, merges: Vec::new() });
    Ok(image)
}

fn load_merged<Image>(
    runtime: &mut Runtime,
    name: &[u8],
    deleted: Option<(u16, u16)>,
    entry_point: ChainEntryPoint,
    load_image: ImageLoader<Image>,
) -> Result<Image> {
    let (name, find_file) = prepare_search(runtime, name)?;
    let file =
        launch::find_source(&name, find_file).ok_or(BasicError::FILE_NOT_FOUND.because(name))?;
    let mut sources =
        runtime.library.common.sources.clone().unwrap_or_else(Sources::for_initial_program);
    sources.add_merge(Merge { deleted, file });
    let image = load_image(&tick_timer::run_paused(|| sources.compile(Some(entry_point)))?)?;
    runtime.library.common.sources = Some(sources);
    Ok(image)
}
