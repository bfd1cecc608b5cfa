//! The full-screen IDE, as a model with a controller and views around it.
//!
//! Imports point one way: `app` → `frame`, `controller`, `workers` → `views` → `commands` → `model`
//! → `widgets` → `config`, `text`. Only `app` and `workers` have threads, write files or use the
//! terminal, so everything below them runs in tests with a fake clock.

mod app;
mod commands;
mod config;
mod controller;
mod frame;
mod model;
#[cfg(test)]
mod tests;
mod text;
mod views;
mod widgets;
mod workers;

pub use app::{Launch, run};
