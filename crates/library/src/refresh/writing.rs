//! What refreshes and merges share: taking the writer, knowing what is lacking, and summing up.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rustc_hash::FxHashSet;
use shapeseek_index::{Changes, Totals, Writer};

use super::progress::{OnProgress, TICK};
use super::{Progress, Refreshed, Stage};
use crate::descriptor::Columns;
use crate::home::ROOT_NOTE;
use crate::status::split_unsupported;
use crate::{Descriptor, Error, Library, Result, embedding, paths};

impl Library {
    pub(crate) fn wait_for_writer(
        &self,
        cancel: &AtomicBool,
        report: OnProgress,
    ) -> Result<Writer<'_>> {
        wait_for(cancel, report, || Ok(self.shared.index.try_writer()?))
    }

    /// Drops the codes of earlier recipes, and notes whose index this is.
    pub(crate) fn begin_writing(&self, writer: &mut Writer) -> Result<()> {
        let descriptor = self.descriptor();
        let deep = (descriptor == Descriptor::Deep).then(embedding::column);
        for column in [descriptor.wholes_column(), descriptor.parts_column()].iter().chain(&deep) {
            writer.retire_other_recipes(column)?;
        }
        Ok(writer.set_note(ROOT_NOTE, &paths::to_bytes(self.place()))?)
    }

    pub(crate) fn refreshed(&self, changes: Changes, described: u64) -> Result<Refreshed> {
        let Changes { added, changed, removed } = changes;
        let Totals { models, parts } = self.snapshot()?.totals()?;
        let (skipped, unsupported) = split_unsupported(self.skipped()?);
        Ok(Refreshed { models, parts, added, changed, removed, described, skipped, unsupported })
    }
}

/// Repeats `attempt` until it gives something.
pub fn wait_for<T>(
    cancel: &AtomicBool,
    report: OnProgress,
    attempt: impl Fn() -> Result<Option<T>>,
) -> Result<T> {
    while !cancel.load(Relaxed) {
        if let Some(got) = attempt()? {
            return Ok(got);
        }
        report(Progress::at(Stage::Waiting));
        std::thread::sleep(TICK);
    }
    Err(Error::Cancelled)
}

/// The files with a model that lacks something which `library` needs.
pub fn lacking_paths(library: &Library) -> Result<FxHashSet<Vec<u8>>> {
    let snapshot = library.snapshot()?;
    let columns = Columns::of(library.descriptor(), &snapshot)?;
    let mut lacking = columns.lacking_wholes(&snapshot);
    if library.has_parts() {
        lacking.union_with(&columns.parts.lacking(snapshot.parts()));
        lacking.union_with(&snapshot.unsplit()?);
    }
    let mut paths = FxHashSet::default();
    for shape in lacking.ones() {
        paths.extend(snapshot.listings_of(shape as u32)?.into_iter().map(|listing| listing.path));
    }
    Ok(paths)
}
