//! The arguments of `shapeseek eval`, and its course.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use shapeseek::Descriptor;
use shapeseek_eval::{Collection, Evaluation, Matrix, plot};
use shapeseek_formats::{Kind, classify};

use super::rows::{Average, rows};
use super::{Labelled, LabelledOptions, Method, MethodOptions, NamedPath};
use crate::Context;
use crate::commands::Outcome;
use crate::output::{check_folder, save};

const EXAMPLES: &str = "\
Examples:
  shapeseek eval samples/                                   Each sub-folder is a class
  shapeseek eval psb/ --classes test.cla --descriptor dbs,sil,dbf --plot curves.svg
  shapeseek eval ModelNet40/ --queries test --gallery train --average macro
  shapeseek eval --classes test.cla --distances mine.matrix     Score another program's distances

Scores are in percent. A matrix is 32-bit floats, row by row, of the models that are present: in the
order of the class file, or sorted by path where there is none.";

/// Score retrieval on labelled models
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The models. Only --distances with --classes can do without them
    #[arg(required_unless_present_all = ["distances", "classes"])]
    folder: Option<PathBuf>,
    /// The descriptors to score [default: dbs-plus]
    #[arg(long, requires = "folder", value_delimiter = ',', value_parser = Method::parser())]
    descriptor: Vec<Method>,
    /// Score a distance matrix that another program made
    #[arg(long, value_name = "[NAME=]FILE")]
    distances: Vec<NamedPath>,
    /// Write the distances that were ranked by
    #[arg(long, value_name = "OUT")]
    matrix: Option<PathBuf>,
    /// Draw precision against recall
    #[arg(long, value_name = "OUT.svg")]
    plot: Option<PathBuf>,
    /// What to average over
    #[arg(long, value_enum, default_value_t)]
    average: Average,
    #[command(flatten)]
    labelled: LabelledOptions,
    #[command(flatten)]
    method: MethodOptions,
}

pub fn run(mut arguments: Arguments, context: &Context) -> Result<Outcome> {
    if arguments.descriptor.is_empty() && arguments.distances.is_empty() {
        arguments.descriptor.push(Method::Product(Descriptor::default()));
    }
    let is_one = arguments.descriptor.len() + arguments.distances.len() == 1;
    ensure!(
        is_one || arguments.matrix.is_none(),
        "--matrix holds the distances of one descriptor only"
    );
    arguments.matrix.iter().chain(&arguments.plot).try_for_each(|path| check_output(path))?;

    let mut labelled = Labelled::open(arguments.folder.as_deref(), &arguments.labelled, context)?;
    let outside = labelled.read_outside(&arguments.distances)?;
    let mut evaluations = Vec::new();
    let mut score = |name: &str, distances: Matrix, collection: &Collection| -> Result<()> {
        let evaluation = Evaluation::new(&distances, &collection.labels())?;
        evaluations.push((name.to_owned(), collection.members().count(), evaluation));
        Ok(arguments.matrix.iter().try_for_each(|path| distances.write(path))?)
    };
    let mut collection = labelled.collection.clone();
    if arguments.folder.is_some() {
        let mut models = labelled.models()?;
        for method in &arguments.descriptor {
            let distances = method.distances(&mut models, &arguments.method, context)?;
            score(method.name(), distances, models.collection())?;
        }
        collection = models.collection().clone();
    }
    for (name, matrix) in &outside {
        let distances = matrix.arranged(&collection);
        score(name, distances.with_context(|| format!("{name} is of other sets"))?, &collection)?;
    }
    let outcome = labelled.finish();

    if let Some(path) = &arguments.plot {
        let curves: Vec<_> =
            evaluations.iter().map(|(name, _, all)| (&**name, all.precision_recall())).collect();
        save(path, plot::precision_recall(&curves))?;
    }
    context.print(&rows(&evaluations, arguments.average))?;
    Ok(outcome)
}

/// Fails before the long work if `path` cannot be written, or is input that a slip would destroy.
fn check_output(path: &Path) -> Result<()> {
    let is_input = classify(path) != Kind::Other || path.extension().is_some_and(|it| it == "cla");
    ensure!(
        !(is_input && path.exists()),
        "{}: not overwritten, as it is no result",
        path.display()
    );
    check_folder(path)
}
