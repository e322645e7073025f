//! The pairs that are not to be shown again.

use std::ffi::OsString;

use anyhow::{Result, ensure};
use clap::ValueHint::FilePath;
use shapeseek::duplicates::Dismissal;
use shapeseek::{Address, Library};

use crate::Context;
use crate::output::{Column, Row};

#[derive(clap::Args)]
#[command(next_help_heading = "Dismissing")]
#[group(id = "dismissing", multiple = false, conflicts_with_all = ["report", "spare"])]
pub struct Dismissing {
    /// Never show this pair again, wherever its files move
    #[arg(long, num_args = 2, value_names = ["A", "B"], value_hint = FilePath)]
    dismiss: Vec<OsString>,
    /// Show a dismissed pair again
    #[arg(long, num_args = 2, value_names = ["A", "B"], value_hint = FilePath)]
    restore: Vec<OsString>,
    /// List the dismissed pairs
    #[arg(long)]
    dismissed: bool,
}

impl Dismissing {
    pub fn is_asked_for(&self) -> bool {
        self.dismissed || !self.dismiss.is_empty() || !self.restore.is_empty()
    }

    pub fn run(&self, library: &Library, context: &Context) -> Result<()> {
        let dismissals = library.dismissals()?;
        for [a, b] in pairs(&self.dismiss) {
            ensure!(a != b, "a pair is two different files");
            dismissals.dismiss(&Dismissal::of_files(&a, &b)?)?;
            context.note(format_args!("Dismissed {a} and {b}"));
        }
        for [a, b] in pairs(&self.restore) {
            let was_dismissed = dismissals.restore(&Dismissal::of_files(&a, &b)?)?;
            ensure!(was_dismissed, "{a} and {b} are not a dismissed pair");
            context.note(format_args!("Restored {a} and {b}"));
        }
        if self.dismissed {
            context.print(&dismissals.list()?)?;
        }
        Ok(())
    }
}

fn pairs(paths: &[OsString]) -> impl Iterator<Item = [Address; 2]> {
    paths.as_chunks().0.iter().map(|pair| pair.each_ref().map(Address::parse))
}

impl Row for Dismissal {
    const COLUMNS: &[Column<'_>] = &[Column::left("a"), Column::left("b")];

    fn cells(&self) -> Vec<String> {
        vec![self.a.clone(), self.b.clone()]
    }
}
