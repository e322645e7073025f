//! Results as a table, JSON lines or CSV.

mod file;
mod format;
mod table;
mod text;

pub use file::{check_folder, check_output, save};
pub use format::{Format, Row};
pub use table::{Column, Table};
pub use text::{bytes, count, extents, number, significant, terminal_safe};
