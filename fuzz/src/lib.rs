//! What the fuzz targets share. A finding is a panic, a hang or excessive memory use.

use std::time::Duration;

use qbide_abi::dialect::{self, Dialect};
use qbide_abi::manifest::Manifest;
use qbide_compiler_core::source::{Encoding, NoIncludes, SourceFile, decode};
use qbide_compiler_core::{Request, analyze};
use qbide_runtime::library::Runtime;
use qbide_runtime::library::graphics::screen::set_screen;

/// The dialect that `selector`, a byte of the input, selects.
pub fn select_dialect(selector: u8) -> Dialect {
    dialect::ALL[usize::from(selector) % dialect::ALL.len()].dialect
}

/// Decodes `file` as the binary format whose first byte is `signature`, and analyzes the listing.
pub fn analyze_binary(signature: u8, file: &[u8]) {
    let file = [&[signature], file.get(1..).unwrap_or_default()].concat();
    if let Ok(document) = decode(&file, None) {
        let source = SourceFile::from_text("main.bas", document.text, Encoding::Utf8);
        analyze(Request::new(source), &NoIncludes);
    }
}

/// A runtime that skips every wait, in the dialect and the screen mode that `selector` selects.
pub fn create_runtime(selector: u8) -> Runtime {
    let mut runtime =
        Runtime::new(Manifest { dialect: select_dialect(selector), ..Manifest::default() });
    runtime.set_stop_after(Duration::from_secs(u32::MAX.into()));
    // A mode that the dialect lacks leaves the text screen.
    let _ = set_screen(&mut runtime, Some(i32::from(selector >> 4)), None, None, None);
    runtime
}
