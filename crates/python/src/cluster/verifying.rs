//! The caller chooses pairs, and workers verify them.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use shapeseek::duplicates::{self, Pair, Verdict};
use shapeseek::formats::escape_path;

use super::messages::{pack, unpack, unpack_all};
use crate::duplicates::Wanted;
use crate::error::{Raised, Result};
use crate::job::{Threads, locked, quickly, run};
use crate::library::Library;
use crate::rows::{self, DuplicatesRow};

/// A search for duplicates whose pairs are verified elsewhere.
#[pyclass(frozen, module = "shapeseek._native")]
pub struct Finder(Arc<Mutex<Option<duplicates::Finder>>>);

#[pymethods]
impl Finder {
    #[new]
    fn new(py: Python, library: &Library, wanted: Wanted) -> Result<Self> {
        library.with(py, move |library| {
            Ok(Self(Arc::new(Mutex::new(Some(duplicates::Finder::new(
                library,
                &wanted.options(),
            )?)))))
        })
    }

    /// Each pair to verify next, with its two files.
    fn pending(&self, py: Python) -> Result<Vec<(Vec<u8>, OsString, OsString)>> {
        self.with(py, |finder| {
            let with_files = |pair: &Pair| {
                let [a, b] = pair.addresses().map(|address| address.file.into());
                Ok((pack(pair)?, a, b))
            };
            finder.as_mut().ok_or_else(finished)?.pending().iter().map(with_files).collect()
        })
    }

    fn record(&self, py: Python, verdicts: Vec<Vec<u8>>) -> Result<()> {
        self.with(py, move |finder| {
            finder.as_mut().ok_or_else(finished)?.record(unpack_all::<Verdict>(&verdicts)?);
            Ok(())
        })
    }

    fn finish(&self, py: Python) -> Result<DuplicatesRow> {
        self.with(py, |finder| Ok(rows::duplicates(finder.take().ok_or_else(finished)?.finish()?)))
    }
}

impl Finder {
    fn with<T: Send + 'static>(
        &self,
        py: Python,
        work: impl FnOnce(&mut Option<duplicates::Finder>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let finder = self.0.clone();
        quickly(py, move || work(&mut locked(&finder)))
    }
}

fn finished() -> Raised {
    Raised::other("this search for duplicates is finished")
}

/// The verdict on each pair. The files named in `copies` are read from the paths beside them.
#[pyfunction]
pub fn verify(
    py: Python,
    pairs: Vec<Vec<u8>>,
    copies: HashMap<OsString, PathBuf>,
) -> Result<Vec<Vec<u8>>> {
    run(py, Threads::One, None, move |_| {
        let mut pairs: Vec<Pair> = unpack_all(&pairs)?;
        pairs.iter_mut().for_each(|pair| pair.relocate(|file| copies.get(file).cloned()));
        let rename = |cause: String, (name, copy): (&OsString, &PathBuf)| {
            cause.replace(&escape_path(copy), &escape_path(name.as_ref()))
        };
        let packed = |(verdict, pair): (Verdict, &Pair)| match verdict.unread_cause() {
            Some(cause) => pack(&pair.unread(copies.iter().fold(cause.to_owned(), rename))),
            None => pack(&verdict),
        };
        duplicates::verify(&pairs).into_iter().zip(&pairs).map(packed).collect()
    })
}

#[pyfunction]
pub fn unread_verdict(pair: &[u8], cause: String) -> Result<Vec<u8>> {
    pack(&unpack::<Pair>(pair)?.unread(cause))
}
