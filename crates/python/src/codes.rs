//! Codes, distance matrices and scores, with no library.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use rayon::prelude::*;
use shapeseek::Descriptor;
use shapeseek::bulk::{Describer, Gallery};
use shapeseek_eval::{Evaluation, Labels, Matrix};

use crate::array::Array;
use crate::error::{Raised, Result, sift};
use crate::input::Input;
use crate::job::{Progress, Threads, locked, quickly, run};
use crate::settings::Options;

/// The describer last used, with what it was made for. Loading a network anew takes a while.
type Kept = ((Descriptor, Option<std::path::PathBuf>), Arc<Describer>);
static LAST: Mutex<Option<Kept>> = Mutex::new(None);

/// The bytes in a code of each descriptor.
#[pyfunction]
pub fn code_lengths() -> BTreeMap<&'static str, usize> {
    Descriptor::ALL.into_iter().map(|it| (it.name(), it.full_code_len())).collect()
}

/// Fills a row of `codes` for each of `inputs`, which follow `first` others, and gives the failures.
/// Unless it is to `go_on`, the first is raised.
#[pyfunction]
pub fn describe(
    py: Python,
    inputs: Vec<Input>,
    first: Option<usize>,
    options: Options,
    mut codes: Array,
    go_on: bool,
    progress: Progress,
) -> Result<Vec<(usize, PyErr)>> {
    let options = options.parse()?;
    let describer = describer(&options);
    run(py, Threads::Shared, progress, move |job| {
        describer.prepare()?;
        let step = job.counter("describing", inputs.len());
        let fill = |(at, (input, row)): (usize, (&Input, &mut [u8]))| -> Result<()> {
            job.check()?;
            let name = input.name(first.map(|first| first + at));
            let code = input.read(&name).and_then(|it| Ok(describer.full_code(&name, &it.mesh)?));
            step(1);
            code.map(|code| row.copy_from_slice(&code))
        };
        let rows = codes.as_mut_slice()?.par_chunks_exact_mut(options.descriptor.full_code_len());
        let outcomes = inputs.par_iter().zip(rows).enumerate().with_max_len(1).map(fill);
        if go_on {
            Ok(sift(outcomes.collect()).1)
        } else {
            outcomes.try_for_each(|it| it).map(|()| Vec::new())
        }
    })
}

fn describer(options: &shapeseek::Options) -> Arc<Describer> {
    let (mut last, key) = (locked(&LAST), (options.descriptor, options.weights.clone()));
    last.take_if(|(made_for, _)| *made_for != key);
    last.get_or_insert_with(|| (key, Describer::new(options).into())).1.clone()
}

/// Fills a row of `matrix` for each of `queries`.
#[pyfunction]
pub fn distances(
    py: Python,
    descriptor: &str,
    queries: Array,
    gallery: Array,
    rerank: bool,
    mut matrix: Array,
    progress: Progress,
) -> Result<()> {
    let descriptor: Descriptor = descriptor.parse()?;
    run(py, Threads::Shared, progress, move |job| {
        let (length, gallery) = (descriptor.full_code_len(), gallery.as_slice()?);
        let (columns, gallery) = (gallery.len() / length, Gallery::new(descriptor, gallery));
        let queries = queries.as_slice()?.par_chunks_exact(length);
        let step = job.counter("comparing", queries.len());
        let rows = matrix.as_mut_slice::<f32>()?.par_chunks_exact_mut(columns);
        Ok(queries.zip(rows).try_for_each(|(query, row)| {
            job.check()?;
            row.copy_from_slice(&gallery.distances(query, rerank));
            step(1);
            shapeseek::Result::<()>::Ok(())
        })?)
    })
}

type Scored = ([f64; 6], usize, Vec<f64>, Vec<(String, [f64; 6])>);

/// The mean scores, the number of queries, the precision at each recall, and each class's scores.
#[pyfunction]
pub fn score(
    py: Python,
    matrix: Array,
    rows: Vec<String>,
    columns: Option<Vec<String>>,
) -> Result<Scored> {
    quickly(py, move || {
        let rows = rows.iter().map(String::as_str);
        let labels = match &columns {
            Some(columns) => Labels::with_gallery(rows, columns.iter().map(String::as_str)),
            None => Labels::new(rows),
        };
        let ((rows, columns), cells) = (labels.shape(), matrix.as_slice::<f32>()?);
        let fill = |row, to: &mut [f32]| to.copy_from_slice(&cells[row * columns..][..columns]);
        let found = Evaluation::new(&Matrix::from_rows(rows, columns, fill), &labels);
        let found = found.map_err(Raised::input)?;
        let classes = found.by_class().into_iter().map(|it| (it.class, it.scores.to_array()));
        Ok((
            found.micro().to_array(),
            found.queries(),
            found.precision_recall().into(),
            classes.collect(),
        ))
    })
}
