//! What an index holds.

use std::collections::BTreeMap;

use shapeseek_index::Totals;

use crate::descriptor::Columns;
use crate::{Descriptor, Library, Result, Skipped};

/// A summary of a library's index.
#[derive(Clone, Debug, PartialEq)]
pub struct Status {
    /// Whole models, counting each copy.
    pub models: u64,
    /// Their parts.
    pub parts: u64,
    /// How many models there are in each format, commonest first.
    pub formats: Vec<(String, u64)>,
    /// The descriptors that any model has been described by.
    pub descriptors: Vec<Coverage>,
    /// The files that could not be read, in order of path.
    pub skipped: Vec<Skipped>,
    /// How many files there are in each model format that has no reader.
    pub unsupported: BTreeMap<String, u64>,
    /// The space that the index takes, caches aside.
    pub index_bytes: u64,
}

/// How much of a library one descriptor covers. Models with the same bytes count once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Coverage {
    /// The descriptor.
    pub descriptor: Descriptor,
    /// The whole models that have been described by it.
    pub described: u64,
    /// Those that a refresh with it has yet to describe.
    pub pending: u64,
}

impl Library {
    /// Sums up the index.
    pub fn status(&self) -> Result<Status> {
        let coverage =
            Descriptor::ALL.map(|descriptor| self.with_descriptor(descriptor).coverage());
        let mut descriptors = coverage.into_iter().collect::<Result<Vec<_>>>()?;
        descriptors.retain(|coverage| coverage.described > 0);
        let (skipped, unsupported) = split_unsupported(self.skipped()?);
        let snapshot = self.snapshot()?;
        let Totals { models, parts } = snapshot.totals()?;
        let (formats, index_bytes) = (snapshot.formats()?, self.shared.index.bytes());
        Ok(Status { models, parts, formats, descriptors, skipped, unsupported, index_bytes })
    }

    /// How much of the library the descriptor in use covers.
    pub fn coverage(&self) -> Result<Coverage> {
        self.mending(|snapshot| {
            let descriptor = self.descriptor();
            let pending =
                Columns::of(descriptor, snapshot)?.lacking_wholes(snapshot).count_ones(..);
            let described = snapshot.wholes().count_ones(..) - pending;
            Ok(Coverage { descriptor, described: described as u64, pending: pending as u64 })
        })
    }

    /// Every file and archive member that cannot be searched, in order of path.
    pub fn skipped(&self) -> Result<Vec<Skipped>> {
        let problems = self.snapshot()?.problems()?.into_iter();
        let mut skipped: Vec<_> =
            problems.map(|(path, problem)| self.skipped_from(&path, problem)).collect();
        skipped.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(skipped)
    }
}

/// The files that failed, and a count by format of those that have no reader.
pub(crate) fn split_unsupported(
    mut skipped: Vec<Skipped>,
) -> (Vec<Skipped>, BTreeMap<String, u64>) {
    let mut unsupported = BTreeMap::new();
    for file in skipped.extract_if(.., |file| file.is_unsupported) {
        *unsupported.entry(file.cause).or_default() += 1;
    }
    (skipped, unsupported)
}
