//! Executing the commands that act on the listing, such as LIST, RENUM and SAVE.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use qbide_abi::BasicError;
use qbide_compiler_core::dialect::Vocabulary;
use qbide_compiler_core::services::direct_mode::{DirectCommand, SaveFormat};
use qbide_compiler_core::services::{self, Renumbering};
use qbide_compiler_core::source::Format;

use super::listing::{ALL, Listing};
use super::{Auto, Done, Halt, Prompt, disk};

/// AUTO's first number, and its step.
const DEFAULT_AUTO_NUMBER: u16 = 10;

impl Prompt<'_> {
    pub(super) fn execute_command(&mut self, command: DirectCommand) -> Done {
        match command {
            DirectCommand::Auto { first, step } => self.start_auto(first, step),
            DirectCommand::Cont => self.resume(),
            DirectCommand::Delete(lines) => self.delete(lines),
            DirectCommand::Edit(number) => self.edit(number),
            DirectCommand::List { lines, file: None } => self.list(lines),
            DirectCommand::List { lines, file: Some(file) } => self.list_to(lines, file),
            DirectCommand::Llist(lines) => self.session.lprint(&self.listing.text(lines)),
            DirectCommand::Load { file, run } => {
                let path = self.locate(file)?;
                let (listing, format) = disk::load(&path, self.launcher.project.encoding)?;
                self.replace_listing(listing, format);
                if run { self.execute("RUN") } else { Ok(()) }
            }
            DirectCommand::Merge(file) => self.merge(file),
            DirectCommand::New => {
                self.replace_listing(Listing::default(), Format::default());
                Ok(())
            }
            DirectCommand::Renum { first, from, step } => self.renumber(first, from, step),
            DirectCommand::Save { file, form } => self.save(file, form),
            DirectCommand::System => Err(Halt::Exit(0)),
        }
    }

    fn start_auto(&mut self, first: Option<u16>, step: Option<u16>) -> Done {
        if step == Some(0) {
            return Err(BasicError::ILLEGAL_FUNCTION_CALL.into());
        }
        self.auto = Some(Auto {
            next: first.unwrap_or(DEFAULT_AUTO_NUMBER),
            step: step.unwrap_or(DEFAULT_AUTO_NUMBER),
        });
        Ok(())
    }

    fn delete(&mut self, lines: RangeInclusive<u16>) -> Done {
        if !self.listing.remove(lines) {
            return Err(BasicError::ILLEGAL_FUNCTION_CALL.into());
        }
        self.mark_edited();
        Ok(())
    }

    fn edit(&mut self, number: u16) -> Done {
        self.listing.get(number).ok_or(BasicError::LABEL_NOT_DEFINED)?;
        (self.to_edit, self.current) = (Some(number), number);
        Ok(())
    }

    fn list(&mut self, lines: RangeInclusive<u16>) -> Done {
        if let Some((last, _)) = self.listing.range(lines.clone()).next_back() {
            self.current = last;
        }
        self.session.print(&self.listing.text(lines));
        Ok(())
    }

    fn list_to(&mut self, lines: RangeInclusive<u16>, file: &str) -> Done {
        let name = self.session.evaluate_string(file)?;
        match name.trim().to_ascii_uppercase().as_str() {
            "SCRN:" => self.list(lines),
            "LPT1:" | "LPT2:" | "LPT3:" => self.session.lprint(&self.listing.text(lines)),
            _ => {
                let bytes = disk::as_text(&self.listing.text(lines), &self.format);
                Ok(disk::write(&self.resolve_name(&name)?, &bytes)?)
            }
        }
    }

    fn locate(&mut self, file: &str) -> Done<PathBuf> {
        let name = self.session.evaluate_string(file)?;
        self.resolve_name(&name)
    }

    fn resolve_name(&self, name: &str) -> Done<PathBuf> {
        Ok(disk::locate(name, &self.session.get_directory(), Path::new("."))?)
    }

    fn replace_listing(&mut self, listing: Listing, format: Format) {
        (self.listing, self.format) = (listing, format);
        self.mark_edited();
        self.must_warn = false;
    }

    fn merge(&mut self, file: &str) -> Done {
        let document = disk::read(&self.locate(file)?, self.launcher.project.encoding)?;
        self.listing = self.listing.clone().merged(&document.text)?;
        self.mark_edited();
        Ok(())
    }

    /// Only GW-BASIC has tokens, so other dialects are always saved as text.
    fn save(&mut self, file: &str, form: SaveFormat) -> Done {
        let (path, text) = (self.locate(file)?, self.listing.text(ALL));
        let bytes = match form {
            SaveFormat::Protected => {
                let reason = "protected files are loaded, but never written; leave out the ,P";
                return Err(BasicError::FEATURE_UNAVAILABLE.because(reason).into());
            }
            SaveFormat::Tokenized
                if self.launcher.dialect.config().vocabulary == Vocabulary::GwBasic =>
            {
                disk::as_tokens(&text, self.format.encoding)?
            }
            SaveFormat::Tokenized | SaveFormat::Text => disk::as_text(&text, &self.format),
        };
        disk::write(&path, &bytes)?;
        self.must_warn = false;
        Ok(())
    }

    fn renumber(&mut self, first: Option<u16>, from: Option<u16>, step: Option<u16>) -> Done {
        let default = Renumbering::default();
        let renumbering = Renumbering {
            first: first.unwrap_or(default.first),
            from: from.unwrap_or(default.from),
            step: step.unwrap_or(default.step),
        };
        let renumbered =
            services::renumber(&self.listing.text(ALL), self.launcher.dialect, renumbering)
                .map_err(|_| BasicError::ILLEGAL_FUNCTION_CALL)?;
        self.listing = Listing::default().merged(&renumbered.text)?;
        self.mark_edited();
        for undefined in renumbered.undefined {
            let location_suffix =
                undefined.in_line.map(|line| format!(" in {line}")).unwrap_or_default();
            self.session.print(&format!("Undefined line {}{location_suffix}", undefined.number));
        }
        Ok(())
    }
}
