//! Source text through to optimised MIR, which is verified after every pass.
#![no_main]

use qbide_compiler_core::backend::{Backend, Emit, Options};
use qbide_compiler_core::source::{NoIncludes, SourceFile};
use qbide_compiler_core::{Request, analyze};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let request = Request::new(SourceFile::from_bytes("main.bas", file, None));
    if let Some(program) = analyze(request, &NoIncludes).program {
        let mut backend = Backend::default();
        backend.is_debuggable = file.len().is_multiple_of(3);
        backend.build(&program, Options { emit: Emit::Mir, ..Options::default() });
    }
});
