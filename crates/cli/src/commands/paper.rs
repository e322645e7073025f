//! `shapeseek paper`.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context as _, Result, ensure};
use shapeseek::{Address, Descriptor};
use shapeseek_eval::paper::{self, Study};
use shapeseek_eval::{OutsideMatrix, normalised_dcg};
use shapeseek_formats::Reader;

use super::Outcome;
use super::eval::{Labelled, LabelledOptions, Method, MethodOptions, NamedPath, ScoreRow};
use crate::Context;
use crate::library::WeightsOption;

const EXAMPLES: &str = "\
Examples:
  shapeseek paper psb/                                The Princeton Shape Benchmark's test split
  shapeseek paper samples/ --out report/              Any folder with a sub-folder for each class
  shapeseek paper psb/ --distances mine=mine.matrix   Put another descriptor beside the paper's";

/// Repeat the experiments of the paper behind dbs, and write a report
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A copy of the Princeton Shape Benchmark, or any labelled models
    folder: PathBuf,
    /// The folder to write the report in
    #[arg(long, value_name = "FOLDER", default_value = "paper-report")]
    out: PathBuf,
    /// Add another program's distance matrix [default: each .matrix file in the folder that fits]
    #[arg(long, value_name = "[NAME=]FILE")]
    distances: Vec<NamedPath>,
    /// The model for Figures 2 and 3 [default: a dense animal, or another dense model]
    #[arg(long, value_name = "MODEL")]
    figure: Option<OsString>,
    /// Add the deep descriptor, which is slow
    #[arg(long)]
    deep: bool,
    #[command(flatten)]
    labelled: LabelledOptions,
    #[command(flatten)]
    weights: WeightsOption,
}

pub fn run(mut arguments: Arguments, context: &Context) -> Result<Outcome> {
    let classes =
        arguments.labelled.classes.take().or_else(|| paper::test_classes(&arguments.folder));
    let coarser = classes.as_deref().map(paper::coarser_classifications).transpose()?;
    arguments.labelled.classes = classes;
    let read = |address: Address| {
        Reader::default().open(&address).map(|it| (address.to_string(), it.mesh))
    };
    let subject = arguments.figure.as_ref().map(Address::parse).map(read).transpose()?;

    let mut labelled = Labelled::open(Some(&arguments.folder), &arguments.labelled, context)?;
    let outside = if arguments.distances.is_empty() {
        found_outside(&arguments, &labelled)
    } else {
        labelled.read_outside(&arguments.distances)?
    };
    let mut models = labelled.models()?;
    fs::create_dir_all(&arguments.out).with_context(|| arguments.out.display().to_string())?;

    let mut study = Study::run(&mut models, coarser.unwrap_or_default(), subject)?;
    let options = MethodOptions::usual(arguments.weights);
    for descriptor in
        [Descriptor::DbsPlus].into_iter().chain(arguments.deep.then_some(Descriptor::Deep))
    {
        let start = Instant::now();
        let distances = Method::Product(descriptor).distances(&mut models, &options, context)?;
        study.add(descriptor.name(), Some(start), &distances, &models)?;
    }
    for (name, matrix) in outside {
        // A saved matrix of one of our own descriptors would only repeat its row.
        let is_new = study.scored(&name).is_none();
        ensure!(
            is_new || arguments.distances.is_empty(),
            "{name} is taken: name the matrix as NAME=FILE"
        );
        if let Some(distances) = matrix.arranged(models.collection()).filter(|_| is_new) {
            study.add(&name, None, &distances, &models)?;
        }
    }
    let count = models.collection().members().count();
    let outcome = labelled.finish();

    let page = study.write(&arguments.folder.display().to_string(), &arguments.out)?;
    context.print(&rows(&study, count))?;
    context.note(format_args!("The report is {}", page.display()));
    Ok(outcome)
}

/// The matrices in the folder that were made for its models. One for another split is passed over.
fn found_outside(arguments: &Arguments, labelled: &Labelled) -> Vec<(String, OutsideMatrix)> {
    let read = |(name, path)| Some((name, OutsideMatrix::read(path, &labelled.collection).ok()?));
    paper::outside_matrices(&arguments.folder).into_iter().filter_map(read).collect()
}

fn rows(study: &Study, models: usize) -> Vec<ScoreRow> {
    let compared = study.compared_dcgs();
    let rows = study.descriptors.iter().map(|scored| ScoreRow {
        descriptor: scored.descriptor.clone(),
        class: None,
        models,
        queries: scored.queries,
        scores: scored.micro,
        ndcg: Some(normalised_dcg(scored.micro.dcg, &compared)),
    });
    rows.collect()
}
