//! The implementation of each runtime function, grouped as in `qbide_abi::functions`.

pub mod extended;
pub mod files;
pub mod flow;
pub mod graphics;
pub mod input;
pub mod interpreted;
pub mod machine;
pub mod maths;
pub mod memory;
pub mod native;
pub mod print;
pub mod qb64;
pub mod screen;
pub mod sound;
pub mod storage;
pub mod system;
pub mod text;
pub mod throttle;
