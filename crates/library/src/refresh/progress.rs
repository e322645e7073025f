//! What a refresh tells its caller.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use crate::Skipped;

/// Progress is reported about this often.
pub(super) const TICK: Duration = Duration::from_millis(50);

pub(crate) type OnProgress<'a> = &'a mut dyn FnMut(Progress);

/// What a refresh is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    /// Waiting for another refresh of the same index to end.
    Waiting,
    /// Listing the folder. The total is not known.
    Listing,
    /// Reading and describing files.
    Describing,
    /// Downloading the deep descriptor's network, counted in bytes.
    Downloading,
    /// Reading files to show their models to the network.
    Embedding,
    /// Reclaiming space and preparing for quick searches.
    Compacting,
}

/// How far a refresh has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    /// What it is doing.
    pub stage: Stage,
    /// The files done in this stage.
    pub done: u64,
    /// The files to do in this stage, or 0 if that is not known.
    pub total: u64,
    /// The models met in this stage, which archives can make far more than the files.
    pub models: u64,
    /// The file begun last, inside the library.
    pub path: Option<&'a Path>,
}

impl Progress<'_> {
    pub(super) fn at(stage: Stage) -> Self {
        Self { stage, done: 0, total: 0, models: 0, path: None }
    }
}

/// What a refresh did, and what the index holds after it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Refreshed {
    /// The whole models in the index.
    pub models: u64,
    /// Their parts.
    pub parts: u64,
    /// The models at paths that had none.
    pub added: u64,
    /// The models whose content is new.
    pub changed: u64,
    /// The models that are gone from their paths.
    pub removed: u64,
    /// How many times a model had to be described. Moved files and copies need not be.
    pub described: u64,
    /// All the files that cannot be read, found now or before.
    pub skipped: Vec<Skipped>,
    /// How many files there are in each model format that has no reader.
    pub unsupported: BTreeMap<String, u64>,
}
