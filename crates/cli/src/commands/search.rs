//! `shapeseek search`.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context as _, Result};
use rayon::prelude::*;
use shapeseek::duplicates::{Comparison, Relation, Tolerance};
use shapeseek::{
    Address, Described, Descriptor, Filter, Format, Hit, Library, ModelId, Progress, Query, Search,
    Stage,
};

use super::Outcome;
use crate::Context;
use crate::library::{IfBusy, LibraryOptions};
use crate::output::{self, Column, Row, check_output, number, save};
use crate::progress::RefreshBar;

const EXAMPLES: &str = "\
Examples:
  shapeseek search chair.stl my-models/
  shapeseek search bracket.step parts/ --size-within 10% --compare
  shapeseek search 'pack.zip!plate.3mf#lid' my-models/ -k 30 --in boxes
  shapeseek search photo.jpg my-models/ --picture results.png
  shapeseek search downloads/*.stl my-models/ -k 1 --format csv";

/// Rank a library by likeness to a model or a picture
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A model, or a PNG, JPEG or WebP picture. Give several to search for each
    #[arg(required = true, value_name = "QUERY", value_hint = clap::ValueHint::FilePath)]
    queries: Vec<OsString>,
    /// A folder of models, or an archive
    #[arg(value_hint = clap::ValueHint::DirPath)]
    library: PathBuf,
    /// How many results to give
    #[arg(short = 'k', long = "top", value_name = "N", default_value = "10")]
    k: std::num::NonZeroUsize,
    /// Align each result with the query, to tell whether it is the same shape, a variant, and so on
    #[arg(long)]
    compare: bool,
    /// A model of the library that results should also be like
    #[arg(long, value_name = "MODEL", value_hint = clap::ValueHint::FilePath)]
    good: Vec<OsString>,
    /// A model of the library that results should be unlike
    #[arg(long, value_name = "MODEL", value_hint = clap::ValueHint::FilePath)]
    bad: Vec<OsString>,
    /// Give the descriptor's plain distances, in their order
    #[arg(long)]
    no_rerank: bool,
    /// Measure every model, even in a library large enough for a shortlist
    #[arg(long)]
    exact: bool,
    /// Also draw the query and its results, on a contact sheet
    #[arg(long, value_name = "OUT.png")]
    picture: Option<PathBuf>,
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    options: LibraryOptions,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Filters")]
struct Filters {
    /// Only models in this sub-folder or archive
    #[arg(long = "in", value_name = "FOLDER")]
    folder: Option<PathBuf>,
    /// Only paths that end like this, as in '*bolt*'; with a leading !, only those that do not
    #[arg(long, short, value_name = "PATTERN")]
    glob: Vec<String>,
    /// Only models in these formats, as in stl,3mf
    #[arg(long = "type", short = 't', value_name = "FORMAT", value_delimiter = ',')]
    formats: Vec<Format>,
    /// Only models with at least this many triangles
    #[arg(long, value_name = "N")]
    min_triangles: Option<u64>,
    /// Only models with at most this many triangles
    #[arg(long, value_name = "N")]
    max_triangles: Option<u64>,
    /// Only models whose longest extent is at least this many millimetres
    #[arg(long, value_name = "MM", value_parser = amount)]
    min_size: Option<f64>,
    /// Only models whose longest extent is at most this many millimetres
    #[arg(long, value_name = "MM", value_parser = amount)]
    max_size: Option<f64>,
    /// Only models whose real size is within this much of the query's, however they are turned
    #[arg(long, value_name = "PERCENT", value_parser = |text: &str| amount(text.trim_end_matches('%')))]
    size_within: Option<f64>,
    /// Only results at this distance or nearer
    #[arg(long, value_name = "D", value_parser = amount)]
    max_distance: Option<f64>,
}

fn amount(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&amount| amount >= 0.0).ok_or("expected a number, 0 or more")
}

#[derive(serde::Serialize)]
struct Found<'a> {
    rank: usize,
    path: String,
    distance: f32,
    extents: [f64; 3],
    unit: Option<&'a str>,
    format: &'static str,
    triangles: u64,
    query: String,
    #[serde(flatten)]
    comparison: Option<Comparison>,
}

impl Row for Found<'_> {
    const COLUMNS: &'static [Column<'static>] = &[
        Column::right("rank"),
        Column::right("distance"),
        Column::left("relation"),
        Column::right("deviation"),
        Column::left("size"),
        Column::left("path"),
    ];

    fn cells(&self) -> Vec<String> {
        let size = format!("{} {}", output::extents(self.extents), self.unit.unwrap_or_default());
        let (rank, distance) = (self.rank.to_string(), format!("{:.3}", self.distance));
        let relation = self.comparison.map(|it| it.relation.to_string()).unwrap_or_default();
        let variant = self.comparison.filter(|it| it.relation == Relation::Variant);
        let deviation = variant.map(|it| number(it.max_deviation)).unwrap_or_default();
        vec![rank, distance, relation, deviation, size.trim_end().to_owned(), self.path.clone()]
    }
}

pub fn run(arguments: Arguments, context: &Context) -> Result<Outcome> {
    let addresses: Vec<Address> = arguments.queries.iter().map(Address::parse).collect();
    if let Some(path) = &arguments.picture {
        check_output(path, "png")?;
        let is_it = |query: &Address| {
            path.exists() && query.file.canonicalize().ok() == path.canonicalize().ok()
        };
        anyhow::ensure!(
            !addresses.iter().any(is_it),
            "{} is the query, so it is not written to",
            path.display()
        );
    }
    let mut library = Library::open(&arguments.library, &arguments.options.options())?;
    // Queries come first, so that a mistyped one is not found out after an hour of indexing.
    let queries = described(&library, &addresses, context)?;
    if queries.is_empty() {
        return Ok(Outcome::Failed);
    }
    let has_picture = queries.iter().any(|(_, query)| Query::from(query).is_picture());
    anyhow::ensure!(!(arguments.compare && has_picture), "--compare needs a model, not a picture");
    if queries.iter().any(|(_, query)| query.descriptor() == Descriptor::Deep) {
        library = library.with_descriptor(Descriptor::Deep);
    }
    let outcome = arguments.options.make_ready(&library, IfBusy::GoOn, context)?;

    let batch: Vec<Query> = queries.iter().map(|(_, query)| query.into()).collect();
    let hits = library.search_many(&batch, &arguments.search(&library)?);
    let hits = hits.into_iter().collect::<Result<Vec<_>, _>>()?;
    let results: Vec<_> = queries.iter().map(|(address, _)| *address).zip(hits).collect();
    if let Some(path) = &arguments.picture {
        save(path, library.contact_sheet(&results).to_png())?;
    }
    let mut lists: Vec<_> = results.iter().map(|(query, hits)| rows(query, hits)).collect();
    let mut is_all_read = queries.len() == addresses.len();
    for ((query, hits), rows) in results.iter().zip(&mut lists).filter(|_| arguments.compare) {
        for (row, compared) in
            rows.iter_mut().zip(library.compare_hits(query, hits, Tolerance::Facets)?)
        {
            row.comparison = compared.inspect_err(|error| context.warn(error)).ok();
            is_all_read &= row.comparison.is_some();
        }
    }
    if context.format == output::Format::Table && addresses.len() > 1 {
        for ((query, _), rows) in results.iter().zip(lists) {
            context.prose(format_args!("{query}:"))?;
            context.print(&rows)?;
            context.prose("")?;
        }
    } else {
        context.print(&Vec::from_iter(lists.into_iter().flatten()))?;
    }
    if results.iter().all(|(_, hits)| hits.is_empty()) {
        context.note(why_none(&library, arguments.filters.folder)?);
    }
    Ok(if is_all_read { outcome } else { Outcome::SomeUnread })
}

/// Why a search of `library`, or of a `folder` in it, found nothing.
fn why_none(library: &Library, folder: Option<PathBuf>) -> Result<String> {
    let name = library.folder().display();
    anyhow::ensure!(library.coverage()?.described > 0, "{name} has no models that can be read");
    let filter = Filter { folder: folder.clone(), ..Filter::default() };
    Ok(match folder {
        Some(folder) if library.models(&filter)?.is_empty() => {
            format!("{name} has no models in {}.", folder.display())
        }
        _ => "No model passes the filters.".into(),
    })
}

impl Arguments {
    fn search(&self, library: &Library) -> Result<Search> {
        let ids = |paths: &[OsString]| -> Result<Vec<ModelId>> {
            let find = |path: Address| {
                let model = library.find(&path)?;
                Ok(model.with_context(|| format!("{path} is not a model of the library"))?.id)
            };
            paths.iter().map(Address::parse).map(find).collect()
        };
        let Filters { min_triangles, max_triangles, min_size, max_size, .. } = self.filters;
        let filter = Filter {
            folder: self.filters.folder.clone(),
            globs: self.filters.glob.clone(),
            name: None,
            formats: self.filters.formats.clone(),
            min_triangles,
            max_triangles,
            min_size,
            max_size,
        };
        Ok(Search {
            k: self.k.get(),
            filter,
            size_within: self.filters.size_within.map(|percent| percent / 100.0),
            max_distance: self.filters.max_distance.map(|distance| distance as f32),
            rerank: !self.no_rerank,
            exact: self.exact,
            good: ids(&self.good)?,
            bad: ids(&self.bad)?,
        })
    }
}

/// The queries that can be read. Each of the others is reported.
fn described<'a>(
    library: &Library,
    addresses: &'a [Address],
    context: &Context,
) -> Result<Vec<(&'a Address, Described)>> {
    let is_picture = |address| Query::from(address).is_picture();
    if library.descriptor() == Descriptor::Deep || addresses.iter().any(is_picture) {
        let bar = std::cell::RefCell::new(RefreshBar::new(context));
        library.load_network(|done, total| {
            let stage = Stage::Downloading;
            bar.borrow_mut().show(&Progress { stage, done, total, models: 0, path: None });
        })?;
    }
    let outcomes: Vec<_> = addresses.par_iter().map(|address| library.describe(address)).collect();
    let readable = addresses.iter().zip(outcomes).filter_map(|(address, outcome)| {
        Some((address, outcome.inspect_err(|error| context.error(error)).ok()?))
    });
    Ok(readable.collect())
}

fn rows<'a>(query: &Address, hits: &'a [Hit]) -> Vec<Found<'a>> {
    let found = (1..).zip(hits).map(|(rank, Hit { model, distance, .. })| Found {
        rank,
        path: model.path.to_string(),
        distance: *distance,
        extents: model.extents.map(output::significant),
        unit: model.unit.as_deref(),
        format: model.format.name(),
        triangles: model.triangles,
        query: query.to_string(),
        comparison: None,
    });
    found.collect()
}
