//! `shapeseek index`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use shapeseek::status::Status;
use shapeseek::{Library, Refresh, Refreshed};

use super::Outcome;
use crate::Context;
use crate::library::{IfBusy, LibraryOptions, unsupported, warn_of_skipped};
use crate::output::{Column, Row};

const EXAMPLES: &str = "\
Examples:
  shapeseek index my-models/                      Build the index, or bring it up to date
  shapeseek index my-models/ --descriptor deep    Add the deep descriptor to it
  shapeseek index /mnt/nas --index ~/nas-index    Keep it in a place of your choice

It is safe to interrupt: the next run goes on from there.";

/// Build or refresh a library's index, and check it for damage
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A folder of models, or an archive
    #[arg(value_hint = clap::ValueHint::DirPath)]
    library: PathBuf,
    /// Remove the models that are not there, even where their folder seems to be unmounted
    #[arg(long, conflicts_with = "no_refresh")]
    prune: bool,
    /// Throw the index away and describe everything again
    #[arg(long, conflicts_with = "no_refresh")]
    rebuild: bool,
    #[command(flatten)]
    options: LibraryOptions,
}

#[derive(serde::Serialize)]
struct Summary<'a> {
    models: u64,
    added: u64,
    changed: u64,
    removed: u64,
    skipped: u64,
    parts: u64,
    described: u64,
    unsupported: &'a BTreeMap<String, u64>,
}

impl Row for Summary<'_> {
    const COLUMNS: &'static [Column<'static>] = &[
        Column::right("models"),
        Column::right("parts"),
        Column::right("added"),
        Column::right("changed"),
        Column::right("removed"),
        Column::right("skipped"),
    ];

    fn cells(&self) -> Vec<String> {
        let Self { models, parts, added, changed, removed, skipped, .. } = *self;
        [models, parts, added, changed, removed, skipped]
            .map(|count| indicatif::HumanCount(count).to_string())
            .into()
    }
}

pub fn run(arguments: Arguments, context: &Context) -> Result<Outcome> {
    let Arguments { library, prune, rebuild, options } = arguments;
    let library = Library::open(library, &options.options())?;
    let refresh = Refresh { verify: true, prune, rebuild };
    let refreshed = match options.refresh(&library, refresh, IfBusy::Wait, context)? {
        Some(refreshed) => refreshed,
        None => {
            let Status { models, parts, skipped, unsupported, .. } = library.status()?;
            Refreshed { models, parts, skipped, unsupported, ..Refreshed::default() }
        }
    };
    warn_of_skipped(&refreshed.skipped, usize::MAX, context);
    let Refreshed { models, parts, added, changed, removed, described, .. } = refreshed;
    let (skipped, others) = (refreshed.skipped.len() as u64, &refreshed.unsupported);
    let summary =
        Summary { models, added, changed, removed, skipped, parts, described, unsupported: others };
    context.print(&[summary])?;
    if !others.is_empty() {
        context.prose(unsupported(others))?;
    }
    Ok(Outcome::with_unread(skipped))
}
