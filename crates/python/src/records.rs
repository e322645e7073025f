//! An index's records as dictionaries, which the package writes and reads as Parquet.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyIterator;
use shapeseek::Address;
use shapeseek::bulk::Record;
use shapeseek::formats::{self, escape_path};

use crate::error::{Raised, Result};
use crate::job::{Progress, Threads, run};
use crate::library::Library;
use crate::rows::{self, RefreshedRow};
use crate::settings::Filter;

/// The rows in one group of a Parquet file.
const GROUP: usize = 8192;

/// A [`Record`] without its stamp, which means nothing on another machine.
#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
struct Row {
    /// For people to join by. The next three are what is read back.
    #[pyo3(default)]
    location: String,
    file: String,
    member: Option<String>,
    part: Option<String>,
    modified: i64,
    hash: [u8; 32],
    format: String,
    reader: u32,
    bytes: u64,
    unit: Option<String>,
    millimetres: f64,
    is_master: bool,
    is_split: bool,
    triangles: u64,
    extents: [f64; 3],
    signature: Vec<u8>,
    recipe: String,
    code: Vec<u8>,
    embedding: Option<Vec<u8>>,
}

/// Builds one of [`Row`] and [`Record`] from the other, given the fields in which they differ.
macro_rules! convert {
    ($from:ident => $to:ident { $($own:tt)* }) => {
        convert!($from => $to { $($own)* } member part modified hash format reader bytes unit
            millimetres is_master is_split triangles extents signature recipe code embedding)
    };
    ($from:ident => $to:ident { $($own:tt)* } $($shared:ident)+) => {
        $to { $($own)*, $($shared: $from.$shared),+ }
    };
}

fn row(record: Record) -> Row {
    let (member, part) = (record.member.clone(), record.part.clone());
    let location = Address { file: record.file.clone(), member, part }.to_string();
    convert!(record => Row { location, file: escape_path(&record.file) })
}

fn record(row: Row) -> Record {
    convert!(row => Record { file: unescape_path(&row.file), stamp: None })
}

/// The path that a `file` column spells.
#[pyfunction]
pub fn unescape_path(printed: &str) -> PathBuf {
    formats::unescape_path(printed)
}

/// Calls `write` with lists of rows, and gives how many there were.
#[pyfunction]
pub fn export(py: Python, library: &Library, filter: Filter, write: Py<PyAny>) -> Result<usize> {
    let (library, filter) = (library.0.clone(), filter.parse()?);
    run(py, Threads::Own, None, move |job| {
        let (mut group, mut count, mut raised) = (Vec::new(), 0, None);
        let flush = |group: Vec<Row>| {
            let written = Python::try_attach(|py| write.call1(py, (group,)).map(drop));
            written.unwrap_or(Ok(())).map_err(Raised)
        };
        let exported = library.export(&filter, |found| {
            count += 1;
            if group.len() == GROUP {
                raised = flush(std::mem::take(&mut group)).err();
            }
            group.push(row(found));
            if raised.is_some() { Err(shapeseek::Error::Cancelled) } else { job.check() }
        });
        raised.map_or_else(|| Ok(exported?), Err)?;
        flush(group).map(|()| count)
    })
}

/// Adds the rows of `batches` to the index.
#[pyfunction]
pub fn merge(
    py: Python,
    library: &Library,
    batches: Py<PyIterator>,
    progress: Progress,
) -> Result<RefreshedRow> {
    let library = library.0.clone();
    run(py, Threads::Own, progress, move |job| {
        let merged = job.pulling::<Vec<Row>, _>("importing", &batches, |batches| {
            library.merge(batches.flatten().map(record))
        });
        merged.map(rows::refreshed)
    })
}
