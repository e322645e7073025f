//! The choice of output format.

use serde::Serialize;

use super::Column;

/// How results are printed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Table,
    Json,
    Csv,
}

/// One result. JSON and CSV hold its serialised fields; a table shows its cells.
pub trait Row: Serialize {
    /// The table's columns. One that is empty in every row is left out.
    const COLUMNS: &[Column<'_>];

    /// The text under each of [`Self::COLUMNS`].
    fn cells(&self) -> Vec<String>;
}
