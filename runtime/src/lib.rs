//! What a compiled BASIC program runs on.
//!
//! Imports point one way: `sys` <- `value` <- `console` <- `library` <- `exec` <- `exports`.
//!
//! qbide never links this crate. The compiler's build script builds it once, as the image that
//! every program is added to, and depends on it without the `library` feature only to locate it.

#![deny(unsafe_code)]

cfg_select! {
    feature = "library" => {
        mod console;
        #[allow(unsafe_code)]
        pub mod exec;
        #[allow(unsafe_code)]
        pub mod exports;
        #[cfg(feature = "fuzz")]
        pub mod library;
        #[cfg(not(feature = "fuzz"))]
        mod library;
        #[allow(unsafe_code)]
        mod sys;
        #[allow(unsafe_code)]
        pub mod value;
    }
    _ => {
        /// The directory of this crate's sources, on the machine that builds it.
        pub const SOURCE_DIRECTORY: &str = env!("CARGO_MANIFEST_DIR");
    }
}
