//! Conflicts between the OPENs of one file, in this program and in others.

use std::path::Path;
use std::{fs, io};

use qbide_abi::dialect::OpenPolicy;
use qbide_abi::{BasicError, Result};

use super::file::{File, Mode};
use super::open::{Request, get_identity};
use super::{Files, PRINTER_SLOT, names};
use crate::sys::file_locks;
use crate::sys::file_locks::Access;

pub(super) fn get_sharing_error(path: &Path) -> BasicError {
    let reason = "another program has it open for writing";
    names::add_path(BasicError::PERMISSION_DENIED.because(reason), path)
}

/// The rule of [`OpenPolicy::MatchClauses`] for a file that is open as `other`. Without an ACCESS
/// clause, the earlier OPEN counts as reading and writing, and the later one as neither.
fn check_clauses(request: Request, other: &File) -> Result<()> {
    const ALL: Access = Access { read: true, write: true };
    let overlaps = |a: Access, b: Access| a.read && b.read || a.write && b.write;
    let reason = match (request.denies, other.denies) {
        (None, None) => return Ok(()),
        (Some(denies), Some(denied)) => {
            let conflicts = overlaps(denies, other.stated_access.unwrap_or(ALL))
                || request.access.map_or(denied == ALL, |access| overlaps(access, denied));
            if !conflicts {
                return Ok(());
            }
            "the LOCK of one OPEN of the file excludes the ACCESS of the other"
        }
        _ => "either every OPEN of a file says SHARED or LOCK, or none does",
    };
    Err(BasicError::PERMISSION_DENIED.because(reason))
}

impl Files {
    /// Checks `request` against the other open files with the same `identity`. Returns whether the
    /// file must be unbuffered, which is so if it is open twice and written. The printer's file is
    /// closed first, in case it is the same one.
    pub(super) fn share_with_open_files(
        &mut self,
        identity: Option<(u64, u64)>,
        request: Request,
        access: Access,
    ) -> Result<bool> {
        self.close_slot(PRINTER_SLOT)?;
        let (mut shared, must_match) = (false, self.rules.open_policy == OpenPolicy::MatchClauses);
        let is_exclusive = request.is_sequential_output()
            && !self.rules.can_replace_open_files
            && (must_match || request.denies.is_none());
        for other in self.iter_mut().filter(|other| other.identity == identity) {
            if is_exclusive {
                return Err(BasicError::FILE_ALREADY_OPEN);
            }
            if must_match {
                check_clauses(request, other)?;
            }
            if access.write || other.access.write {
                other.get_disk()?.mark_shared()?;
                shared = true;
            }
        }
        Ok(shared)
    }

    /// With no lock clause a file is buffered, so a second program that wrote to it would lose
    /// updates. APPEND is exempt, since each write goes to the end.
    pub(super) fn exclude_other_writers(
        &mut self,
        host: &fs::File,
        identity: Option<(u64, u64)>,
        request: Request,
    ) -> io::Result<()> {
        let is_sole_writer = request.denies.is_none() && request.mode != Mode::Append;
        if is_sole_writer {
            file_locks::mark_sole_writer(host);
        }
        match self.iter_mut().any(|other| other.identity == identity && other.access.write) {
            true => Ok(()),
            false if is_sole_writer => file_locks::check_no_writer(host),
            false => file_locks::check_no_sole_writer(host),
        }
    }

    pub(super) fn is_open_as_inherited(&mut self, path: &Path) -> bool {
        self.iter_mut().any(|file| file.overlay_path.as_deref() == Some(path))
    }

    /// Moves each file that an overlay drive inherited to the drive's own copy, if it now has one.
    pub(super) fn switch_to_overlay_copies(&mut self) -> Result<()> {
        for file in self.iter_mut() {
            if let Some(path) = file.overlay_path.take_if(|path| path.is_file()) {
                file.get_disk()?.replace_file(fs::File::open(&path)?);
                file.identity = get_identity(&path);
            }
        }
        Ok(())
    }

    /// Fails if `path` is open, unless the dialect allows that. Call before it is deleted, renamed
    /// or replaced.
    pub fn check_closed(&mut self, path: &Path) -> Result<()> {
        self.close_slot(PRINTER_SLOT)?;
        let identity = get_identity(path);
        let is_open = identity.is_some() && self.iter_mut().any(|file| file.identity == identity);
        if is_open && self.rules.can_replace_open_files {
            return self.synchronize();
        }
        if is_open || self.is_open_as_inherited(path) {
            return Err(names::add_path(BasicError::FILE_ALREADY_OPEN, path));
        }
        match identity.and_then(|_| fs::File::open(path).ok()) {
            Some(file) => file_locks::check_no_writer(&file).map_err(|_| get_sharing_error(path)),
            None => Ok(()),
        }
    }
}
