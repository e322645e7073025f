//! All that requests share: the library, the work in the background, the caches and the gates.

use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use shapeseek::duplicates::{Comparison, Tolerance, compare_models};
use shapeseek::pictures::Whole;
use shapeseek::status::Status;
use shapeseek::{Library, Model, ModelId, formats};

use crate::Settings;
use crate::api::Tally;
use crate::gate::Gate;
use crate::recent::Recent;
use crate::refusal::{Refusal, Result};
use crate::review::Review;
use crate::subject::{BYTES_PER_TRIANGLE, Content, Subject, UPLOAD_MARK, Upload};
use crate::watcher::Watcher;

const MEGABYTE: usize = 1_000_000;

/// During a refresh, a summary stands for a second for each so many models.
const MODELS_A_SECOND: f64 = 20_000.0;

type Pair = [([u8; 32], Option<String>); 2];

pub(crate) struct App {
    pub library: Library,
    pub max_upload_bytes: usize,
    pub gates: Gates,
    /// There is none where the index is to be used as it stands.
    pub watcher: Option<Arc<Watcher>>,
    pub review: Arc<Review>,
    pub uploads: Recent<String, Upload>,
    /// The folders in a folder, at a generation of the library.
    pub folders: Recent<(u64, String), Vec<Tally>>,
    summary: Mutex<Option<Arc<Summary>>>,
    wholes: Recent<[u8; 32], Whole>,
    comparisons: Recent<Pair, Comparison>,
}

/// The library at one generation, which clients and cached lists go by.
pub(crate) struct Summary {
    pub generation: u64,
    pub status: Status,
    made: Instant,
}

/// Each kind of work has a gate of its own, so that slow kinds do not hold up quick ones.
pub(crate) struct Gates {
    pub lookups: Gate,
    pub lists: Gate,
    pub searches: Gate,
    pub thumbnails: Gate,
    pub meshes: Gate,
    pub uploads: Gate,
    pub downloads: Gate,
}

impl App {
    pub fn start(library: Library, settings: &Settings) -> Arc<Self> {
        let watcher = settings.refresh.then(|| Arc::new(Watcher::new()));
        if let Some(watcher) = watcher.clone() {
            let library = library.clone();
            std::thread::spawn(move || watcher.run(&library));
        }
        let threads = rayon::current_num_threads();
        let gates = Gates {
            lookups: Gate::new("requests", 4, 1024),
            lists: Gate::new("lists", 2, 256),
            searches: Gate::new("searches", threads, 128),
            thumbnails: Gate::new("thumbnails", threads, 256),
            meshes: Gate::new("meshes and comparisons", 2, 64),
            uploads: Gate::new("uploads", 2, 32),
            downloads: Gate::new("downloads", 4, 64),
        };
        Arc::new(Self {
            library,
            max_upload_bytes: settings.max_upload_bytes,
            gates,
            watcher,
            review: Arc::default(),
            uploads: Recent::new(256 * MEGABYTE, Upload::memory),
            folders: Recent::new(8 * MEGABYTE, |folders| 64 * folders.len()),
            summary: Mutex::default(),
            wholes: Recent::new(128 * MEGABYTE, |whole| whole.triangles() * BYTES_PER_TRIANGLE),
            comparisons: Recent::new(MEGABYTE, size_of_val),
        })
    }

    /// The latest summary. During a refresh it lags a little, or else every commit would have all
    /// the lists made again, and a large library would leave time for nothing else.
    pub fn summary(&self) -> Result<Arc<Summary>> {
        let is_refreshing = self.watcher.as_ref().is_some_and(|it| it.report().0.is_some());
        let mut latest = self.summary.lock();
        let generation = self.library.generation()?;
        let stands = |summary: &Arc<Summary>| {
            let lifetime = summary.status.models as f64 / MODELS_A_SECOND;
            summary.generation == generation
                || (is_refreshing && summary.made.elapsed().as_secs_f64() < lifetime)
        };
        if let Some(summary) = latest.clone().filter(stands) {
            return Ok(summary);
        }
        let summary = Summary { generation, status: self.library.status()?, made: Instant::now() };
        Ok(latest.insert(Arc::new(summary)).clone())
    }

    pub fn model(&self, id: &str) -> Result<Model> {
        let unknown = |_| Refusal::not_found(format!("there is no model `{id}` in the library"));
        Ok(self.library.model(ModelId(id.parse().map_err(unknown)?))?)
    }

    pub fn subject(&self, id: &str) -> Result<Subject> {
        if !id.starts_with(UPLOAD_MARK) {
            return Ok(Subject::Indexed(Box::new(self.model(id)?)));
        }
        let gone = || Refusal::not_found("uploads are kept only for a while: send the file again");
        self.uploads.get(&id.to_owned()).map(Subject::Upload).ok_or_else(gone)
    }

    pub fn whole(&self, model: &Model) -> shapeseek::Result<Arc<Whole>> {
        self.wholes.get_or_make(model.hash, || self.library.read_whole(model))
    }

    pub fn read(&self, subject: &Subject) -> Result<Arc<formats::Model>> {
        match subject {
            Subject::Indexed(model) => Ok(self.whole(model)?.piece(model)?),
            Subject::Upload(upload) => match &upload.content {
                Content::Model(model) => Ok(model.clone()),
                Content::Picture(_) => Err(Refusal::unusable("a picture has no surface")),
            },
        }
    }

    /// Reads two subjects and compares them.
    pub fn compare(&self, a: &str, b: &str) -> Result<([Arc<formats::Model>; 2], Comparison)> {
        let subjects = [self.subject(a)?, self.subject(b)?];
        let (a, b) = rayon::join(|| self.read(&subjects[0]), || self.read(&subjects[1]));
        let (a, b) = (a?, b?);
        let pair = subjects.each_ref().map(Subject::content);
        let comparison = match &pair {
            [(first, None), (second, None)] if first == second => Comparison::IDENTICAL,
            _ => {
                let compare = || Ok::<_, Refusal>(compare_models(&a, &b, Tolerance::Facets));
                *self.comparisons.get_or_make(pair, compare)?
            }
        };
        Ok(([a, b], comparison))
    }
}
