//! `shapeseek eval`, and what `shapeseek paper` shares with it.

mod command;
mod labelled;
mod method;
mod rows;

pub use command::{Arguments, run};
pub use labelled::{Labelled, LabelledOptions, NamedPath};
pub use method::{Method, MethodOptions};
pub use rows::ScoreRow;
