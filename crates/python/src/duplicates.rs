//! Comparing two models, and finding the copies in a library.

use std::ops::ControlFlow;

use pyo3::prelude::*;
use shapeseek::duplicates::{Options, compare_files, compare_models};
use shapeseek::formats::Reader;

use crate::error::Result;
use crate::input::Input;
use crate::job::{Progress, Threads, quickly, run};
use crate::library::Library;
use crate::rows::{self, ComparisonRow, DuplicatesRow};
use crate::settings;

/// What to look for in a library.
#[derive(FromPyObject)]
pub struct Wanted(Option<Py<Library>>, Option<f64>, bool);

impl Wanted {
    pub fn options(&self) -> Options<'_> {
        let Self(against, tolerance, relatives) = self;
        let against = against.as_ref().map(|library| &library.get().0);
        let (tolerance, relatives) = (settings::tolerance(*tolerance), *relatives);
        // What a user once dismissed must not hide a leak, or make a split differ between machines.
        Options { against, tolerance, relatives, dismissals: false }
    }
}

#[pyfunction]
pub fn compare(py: Python, a: Input, b: Input, tolerance: Option<f64>) -> Result<ComparisonRow> {
    let tolerance = settings::tolerance(tolerance);
    quickly(py, move || {
        // Only files can be identical. But a library's model may refer to files that its own reader
        // alone may reach, so a failure here is not the last word.
        if let Some((a, b)) = a.address()?.zip(b.address()?)
            && let Ok(compared) = compare_files(&Reader::default(), &a, &b, tolerance)
        {
            return Ok(rows::comparison(compared.comparison));
        }
        let (a, b) = rayon::join(|| a.read("the first model"), || b.read("the second model"));
        Ok(rows::comparison(compare_models(&a?, &b?, tolerance)))
    })
}

#[pyfunction]
pub fn duplicates(
    py: Python,
    library: &Library,
    wanted: Wanted,
    progress: Progress,
) -> Result<DuplicatesRow> {
    let library = library.0.clone();
    run(py, Threads::Own, progress, move |job| {
        let report = |done, total| {
            job.report("verifying", done, total);
            job.check().map_or(ControlFlow::Break(()), ControlFlow::Continue)
        };
        Ok(rows::duplicates(library.duplicates(&wanted.options(), report)?))
    })
}
