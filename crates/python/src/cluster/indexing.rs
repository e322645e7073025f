//! Workers report on files, and the caller merges the reports.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyIterator;
use shapeseek::bulk::{Describer, Report};
use shapeseek::formats::{Kind, Reader, classify};

use super::messages::{pack, unpack_all};
use crate::error::Result;
use crate::job::{Progress, Threads, quickly, run};
use crate::library::Library;
use crate::rows::{self, RefreshedRow};
use crate::settings::Options;

/// Describes files on one thread.
#[pyclass(frozen, module = "shapeseek._native")]
pub struct Worker(Describer);

#[pymethods]
impl Worker {
    /// References may lead anywhere under `root`, or without one in a model's own folder.
    #[new]
    fn new(options: Options, root: Option<PathBuf>) -> Result<Self> {
        Ok(Self(Describer::within(root, &options.parse()?)))
    }

    /// The files in `folder` that a refresh would read.
    fn files_in(&self, py: Python, folder: PathBuf) -> Result<Vec<OsString>> {
        let describer = self.0.clone();
        quickly(py, move || Ok(describer.files_in(folder)?.0.into_iter().map(Into::into).collect()))
    }

    /// A report for each path, name and stamp.
    fn reports(
        &self,
        py: Python,
        files: Vec<(PathBuf, PathBuf, Option<i64>)>,
    ) -> Result<Vec<Vec<u8>>> {
        let describer = self.0.clone();
        run(py, Threads::One, None, move |_| {
            files
                .iter()
                .map(|(path, name, stamp)| pack(&describer.report(path, name, *stamp)?))
                .collect()
        })
    }

    #[staticmethod]
    fn stamps_of(py: Python, paths: Vec<PathBuf>) -> Vec<Option<i64>> {
        py.detach(|| paths.iter().map(|path| Report::stamp_of(path)).collect())
    }

    /// The files that the model at `path` refers to, there or not, as far as those that are tell.
    #[staticmethod]
    fn references(py: Python, path: PathBuf) -> Vec<PathBuf> {
        py.detach(|| match classify(&path) {
            Kind::Model(_) => {
                let source = Reader::default().load(&path.into());
                source.map(|source| source.content().siblings).unwrap_or_default()
            }
            _ => Vec::new(),
        })
    }
}

/// The stamp of each file that the index has finished with.
#[pyfunction]
pub fn stamps(py: Python, library: &Library) -> Result<HashMap<OsString, i64>> {
    library.with(py, |library| {
        Ok(library.stamps()?.into_iter().map(|(name, stamp)| (name.into(), stamp)).collect())
    })
}

#[pyfunction]
pub fn failed_report(name: PathBuf, cause: String, stamp: Option<i64>) -> Result<Vec<u8>> {
    pack(&Report::failed(&name, cause, stamp))
}

/// Commits each list of reports as it comes.
#[pyfunction]
pub fn merge_shards(
    py: Python,
    library: &Library,
    shards: Py<PyIterator>,
    progress: Progress,
) -> Result<RefreshedRow> {
    let library = library.0.clone();
    run(py, Threads::Own, progress, move |job| {
        let mut fault = None;
        let merged = job.pulling::<Vec<Vec<u8>>, _>("describing", &shards, |shards| {
            let shards = shards.filter(|shard| !shard.is_empty());
            library.merge_shards(
                shards.map_while(|shard| unpack_all(&shard).map_err(|it| fault = Some(it)).ok()),
            )
        });
        fault.map_or(merged, Err).map(rows::refreshed)
    })
}
