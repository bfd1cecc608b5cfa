//! What a running program shares with the qbide that builds or starts it: the side channel, DOS
//! paths and drives, and the lookup of CHAIN targets.

#![forbid(unsafe_code)]

pub mod bundle;
pub mod channel;
pub mod console_protocol;
pub mod drives;
pub mod launch;
pub mod paths;
pub mod relocations;
