//! `shapeseek duplicates`.

mod command;
mod dismissing;
mod groups;
mod spare;

pub use command::{Arguments, run};
