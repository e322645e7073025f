//! `shapeseek status`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use indicatif::HumanCount;
use shapeseek::status::{Coverage, Status};
use shapeseek::{Address, Library, Refresh, Skipped};

use super::Outcome;
use crate::Context;
use crate::library::{IfBusy, LibraryOptions, unsupported};
use crate::output::{Column, Format, Row, bytes, count};

const EXAMPLES: &str = "\
Examples:
  shapeseek status my-models/
  shapeseek status my-models/ --no-refresh --format csv > skipped.csv";

/// Tell what is indexed, and what was skipped and why
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A folder of models, or an archive
    #[arg(value_hint = clap::ValueHint::DirPath)]
    library: PathBuf,
    #[command(flatten)]
    options: LibraryOptions,
}

#[derive(serde::Serialize)]
struct SkippedRow<'a> {
    path: String,
    error: &'a str,
}

impl<'a> From<&'a Skipped> for SkippedRow<'a> {
    fn from(skipped: &'a Skipped) -> Self {
        Self { path: skipped.path.to_string(), error: &skipped.cause }
    }
}

impl Row for SkippedRow<'_> {
    const COLUMNS: &'static [Column<'static>] = &[Column::left("skipped"), Column::left("cause")];

    fn cells(&self) -> Vec<String> {
        vec![self.path.clone(), self.error.to_owned()]
    }
}

/// The one object that JSON gives.
#[derive(serde::Serialize)]
struct Report<'a> {
    library: String,
    index: String,
    index_bytes: u64,
    models: u64,
    parts: u64,
    formats: indexmap::IndexMap<&'a str, u64>,
    descriptors: &'a [Coverage],
    unsupported: &'a BTreeMap<String, u64>,
    skipped: usize,
    skipped_files: &'a [SkippedRow<'a>],
}

pub fn run(Arguments { library, options }: Arguments, context: &Context) -> Result<Outcome> {
    let library = Library::open(library, &options.options())?;
    options.refresh(&library, Refresh::default(), IfBusy::GoOn, context)?;
    let status = library.status()?;
    let skipped: Vec<SkippedRow> = status.skipped.iter().map(SkippedRow::from).collect();
    let report = report(&library, &status, &skipped);
    match context.format {
        Format::Json => context.print_fields(&[report])?,
        Format::Table | Format::Csv => {
            summary(&report).into_iter().try_for_each(|line| context.prose(line))?;
            context.print(&skipped)?;
        }
    }
    Ok(Outcome::with_unread(skipped.len() as u64))
}

fn report<'a>(library: &Library, status: &'a Status, skipped: &'a [SkippedRow]) -> Report<'a> {
    Report {
        library: Address::from(library.place()).to_string(),
        index: Address::from(library.index_dir()).to_string(),
        index_bytes: status.index_bytes,
        models: status.models,
        parts: status.parts,
        formats: status.formats.iter().map(|(name, count)| (name.as_str(), *count)).collect(),
        descriptors: &status.descriptors,
        unsupported: &status.unsupported,
        skipped: skipped.len(),
        skipped_files: skipped,
    }
}

fn summary(report: &Report) -> Vec<String> {
    let list = |items: Vec<String>| if items.is_empty() { "none".into() } else { items.join(", ") };
    let formats = report.formats.iter().map(|(name, &n)| format!("{} {name}", HumanCount(n)));
    let descriptors = report.descriptors.iter().map(|coverage| match coverage.pending {
        0 => coverage.descriptor.to_string(),
        pending => format!("{} ({} to go)", coverage.descriptor, count(pending, "model")),
    });
    let mut lines = vec![
        format!("Library      {}", report.library),
        format!("Index        {} ({})", report.index, bytes(report.index_bytes)),
        format!("Models       {}, with {}", HumanCount(report.models), count(report.parts, "part")),
        format!("Formats      {}", list(formats.collect())),
        format!("Descriptors  {}", list(descriptors.collect())),
        format!("Skipped      {}", count(report.skipped as u64, "file")),
    ];
    lines.extend((!report.unsupported.is_empty()).then(|| unsupported(report.unsupported)));
    lines.extend((report.skipped > 0).then(String::new));
    lines
}
