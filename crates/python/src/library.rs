//! Opening, refreshing, listing and searching a library.

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use rayon::prelude::*;
use shapeseek::{Address, ModelId, Query, Refresh, Stage, formats};

use crate::error::{Batch, Result, sift};
use crate::input::Input;
use crate::job::{Progress, Threads, quickly, run};
use crate::rows::{self, HitRow, ModelRow, RefreshedRow, SkippedRow};
use crate::settings::{Filter, Options, Search};

/// A batch of searches looks for Ctrl-C, and reports, after this many for each thread.
const QUERIES_A_THREAD: usize = 32;

#[pyclass(frozen, module = "shapeseek._native")]
pub struct Library(pub shapeseek::Library);

#[pymethods]
impl Library {
    #[new]
    fn new(py: Python, folder: PathBuf, options: Options) -> Result<Self> {
        quickly(py, move || Ok(Self(shapeseek::Library::open(folder, &options.parse()?)?)))
    }

    #[getter]
    fn place(&self) -> PathBuf {
        self.0.place().into()
    }

    #[getter]
    fn root(&self) -> PathBuf {
        self.0.root().into()
    }

    #[getter]
    fn index(&self) -> PathBuf {
        self.0.index_dir().into()
    }

    fn refresh(
        &self,
        py: Python,
        prune: bool,
        rebuild: bool,
        progress: Progress,
    ) -> Result<RefreshedRow> {
        let (library, refresh) = (self.0.clone(), Refresh { prune, rebuild, ..Refresh::default() });
        run(py, Threads::Own, progress, move |job| {
            let report =
                |now: shapeseek::Progress| job.report(stage(now.stage), now.done, now.total);
            Ok(rows::refreshed(library.refresh_with(refresh, &job.cancel, report)?))
        })
    }

    fn count(&self, py: Python) -> Result<u64> {
        self.with(py, |library| Ok(library.status()?.models))
    }

    fn models(&self, py: Python, filter: Filter, parts: bool) -> Result<Vec<ModelRow>> {
        self.with(py, move |library| {
            let models = library.with_parts(parts).models_and_parts(&filter.parse()?)?;
            Ok(models.into_iter().map(rows::model).collect())
        })
    }

    fn find(&self, py: Python, path: OsString) -> Result<Option<ModelRow>> {
        self.with(py, |library| Ok(library.find(&Address::parse(path))?.map(rows::model)))
    }

    fn skipped(&self, py: Python) -> Result<Vec<SkippedRow>> {
        self.with(py, |library| Ok(rows::skipped(library.skipped()?)))
    }

    /// The codes of the models with `ids`, or else of all.
    fn codes<'py>(
        &self,
        py: Python<'py>,
        ids: Option<Vec<u64>>,
    ) -> Result<Bound<'py, PyByteArray>> {
        let codes = self.with(py, |library| {
            let models = match ids {
                Some(ids) => ids.into_par_iter().map(|id| library.model(ModelId(id))).collect(),
                None => library.models(&Default::default()),
            };
            Ok(library.full_codes(&models?)?)
        })?;
        Ok(PyByteArray::new(py, &codes))
    }

    /// The PNG file of each model, and the failures.
    fn thumbnails(&self, py: Python, ids: Vec<u64>) -> Result<Batch<Vec<u8>>> {
        self.with(py, |library| {
            let draw = |id| Ok(library.thumbnail(&library.model(ModelId(id))?)?);
            Ok(sift(ids.into_par_iter().map(draw).collect()))
        })
    }

    /// The hits of each query, and the failures. Unless it is to `go_on`, it stops at the first.
    fn search(
        &self,
        py: Python,
        queries: Vec<Input>,
        first: Option<usize>,
        search: Search,
        go_on: bool,
        progress: Progress,
    ) -> Result<Batch<Vec<HitRow>>> {
        let (library, search) = (self.0.clone(), search.parse()?);
        run(py, Threads::Shared, progress, move |job| {
            let (mut outcomes, step) = (Vec::new(), job.counter("searching", queries.len()));
            for chunk in queries.chunks(QUERIES_A_THREAD * rayon::current_num_threads()) {
                job.check()?;
                let done = outcomes.len();
                let own = |(at, input): (usize, _)| {
                    Owned::of(input, &library, Input::name(input, first.map(|it| it + done + at)))
                };
                let owned: Vec<_> = chunk.par_iter().enumerate().map(own).collect();
                let sound: Vec<_> = owned.iter().flatten().map(Owned::query).collect();
                let mut found = library.search_many(&sound, &search).into_iter();
                outcomes.extend(owned.into_iter().map(|query| {
                    let hits =
                        query.map(|_| found.next().expect("each sound query has a result"))??;
                    Ok(hits.into_iter().map(rows::hit).collect())
                }));
                if !go_on && outcomes[done..].iter().any(Result::is_err) {
                    break;
                }
                step(chunk.len());
            }
            Ok(sift(outcomes))
        })
    }
}

impl Library {
    pub fn with<T: Send + 'static>(
        &self,
        py: Python,
        work: impl FnOnce(&shapeseek::Library) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let library = self.0.clone();
        quickly(py, move || work(&library))
    }
}

/// What a [`Query`] borrows.
enum Owned<'a> {
    Address(Address),
    Model(ModelId),
    Loaded(Box<formats::Model>),
    Bytes(String, &'a [u8]),
}

impl<'a> Owned<'a> {
    fn of(input: &'a Input, library: &shapeseek::Library, name: String) -> Result<Self> {
        Ok(match input {
            Input::Stored(home, id) if home.get().0.index_dir() == library.index_dir() => {
                Self::Model(ModelId(*id))
            }
            Input::Bytes(bytes) => Self::Bytes(name, bytes),
            _ => match input.address()? {
                Some(address) => Self::Address(address),
                None => Self::Loaded(input.read(&name)?.into()),
            },
        })
    }

    fn query(&self) -> Query<'_> {
        match self {
            Self::Address(address) => address.into(),
            Self::Model(id) => (*id).into(),
            Self::Loaded(model) => Query::Loaded(model),
            Self::Bytes(name, bytes) => Query::Bytes { name, bytes },
        }
    }
}

fn stage(stage: Stage) -> &'static str {
    match stage {
        Stage::Waiting => "waiting",
        Stage::Listing => "listing",
        Stage::Describing => "describing",
        Stage::Downloading => "downloading",
        Stage::Embedding => "embedding",
        Stage::Compacting => "compacting",
    }
}
