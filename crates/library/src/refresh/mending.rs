//! Healing an index when a reader meets damage in it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use shapeseek_index::Snapshot;

use super::{Progress, Refresh, Stage};
use crate::{Error, Library, Result};

/// How long a search that meets damage waits for another writer before it gives up.
const PATIENCE: Duration = Duration::from_secs(10);

impl Library {
    /// Does `work` on a snapshot. If it meets damage, mends the index and does it again.
    pub(crate) fn mending<T>(&self, work: impl Fn(&Snapshot) -> Result<T>) -> Result<T> {
        let attempt = || work(&self.snapshot()?);
        let damage = match attempt() {
            Err(error) if error.is_damage() => error,
            outcome => return outcome,
        };
        let rebuild = matches!(damage, Error::Index(shapeseek_index::Error::DamagedCatalogue));
        let (cancel, began) = (AtomicBool::new(false), Instant::now());
        let give_up = |progress: Progress| {
            cancel.store(progress.stage == Stage::Waiting && began.elapsed() > PATIENCE, Relaxed);
        };
        match self.refresh_with(Refresh { verify: true, rebuild, prune: false }, &cancel, give_up) {
            Ok(_) => attempt(),
            Err(Error::Cancelled) => Err(damage),
            Err(error) => Err(Error::Other(format!("{damage}, and cannot be rebuilt: {error}"))),
        }
    }
}
