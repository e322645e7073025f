//! What every command prints through.

use std::fmt::Display;
use std::io::{self, Write};

use console::style;
use indicatif::ProgressBar;
use serde::Serialize;
use shapeseek::rows::{to_csv, to_json_lines};

use crate::output::{Column, Format, Row, Table, terminal_safe};
use crate::progress;

/// The general options, and the ways to standard output and standard error that honour them.
pub struct Context {
    pub format: Format,
    pub quiet: bool,
}

impl Context {
    /// Prints `rows` on standard output in the format asked for.
    pub fn print<R: Row>(&self, rows: &[R]) -> io::Result<()> {
        match self.format {
            Format::Table => self.table(R::COLUMNS, rows.iter().map(R::cells)),
            Format::Json | Format::Csv => self.print_fields(rows),
        }
    }

    /// Prints a table on standard output, whatever the format. No rows give no output.
    pub fn table(
        &self,
        columns: &[Column],
        rows: impl Iterator<Item = Vec<String>>,
    ) -> io::Result<()> {
        io::stdout().write_all(Table::new(columns, rows).to_string().as_bytes())
    }

    /// Prints `rows` as JSON or CSV, and nothing where a table was asked for.
    pub fn print_fields(&self, rows: &[impl Serialize]) -> io::Result<()> {
        match self.format {
            Format::Table => Ok(()),
            Format::Json => io::stdout().write_all(&to_json_lines(rows)?),
            Format::Csv => io::stdout().write_all(&to_csv(rows)?),
        }
    }

    /// Prints a line of prose on standard output beside a table, and nothing beside JSON or CSV.
    pub fn prose(&self, line: impl Display) -> io::Result<()> {
        match self.format {
            Format::Table => writeln!(io::stdout(), "{}", terminal_safe(&line.to_string())),
            Format::Json | Format::Csv => Ok(()),
        }
    }

    /// Tells something in passing on standard error, unless asked to be quiet.
    pub fn note(&self, line: impl Display) {
        if !self.quiet {
            tell("", line);
        }
    }

    /// Tells of something that went wrong without ending the command.
    pub fn warn(&self, line: impl Display) {
        tell(style("warning: ").for_stderr().yellow().bold(), line);
    }

    /// Tells of something that ended the command.
    pub fn error(&self, line: impl Display) {
        tell(style("error: ").for_stderr().red().bold(), line);
    }

    /// A bar for `total` steps of work. It shows only on a terminal, and clears itself when dropped.
    pub fn progress(&self, doing: &str, total: u64) -> ProgressBar {
        if self.quiet { ProgressBar::hidden() } else { progress::bar(doing, total) }
    }
}

fn tell(label: impl Display, line: impl Display) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{label}{}", terminal_safe(&line.to_string()));
}
