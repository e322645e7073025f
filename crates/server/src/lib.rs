//! The shapeseek web app and its JSON API: a thin front over [`shapeseek::Library`].
//!
//! ```text
//! request ─► guard ─┬─► assets
//!                   └─► api ─► gate ─► library ◄─ watcher, review
//! ```
//!
//! One thread speaks HTTP. Whatever touches the library runs on another, behind a gate.

mod api;
mod app;
mod assets;
mod caller;
mod gate;
mod guard;
mod progress;
mod recent;
mod refusal;
mod review;
mod server;
mod subject;
mod token;
mod watcher;

pub use server::{Server, Settings};
pub use token::Token;
