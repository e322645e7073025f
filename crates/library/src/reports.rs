//! Indexing on many machines: workers report on whole files, and one writer takes the reports in.
//!
//! The index itself records what is finished. A job that starts again sends each file out with its
//! stamp from [`Library::stamps`], and a worker passes over those that still match.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use shapeseek_index::{Changes, FileState, Problem, Writer};

use crate::bulk::{Describer, Record};
use crate::describer::Failure;
use crate::records::{flatten, gather};
use crate::refresh::{COMMIT_EVERY, Stamp, lacking_paths};
use crate::{Address, Error, Library, Refreshed, Result, paths};

/// Merging holds no more than about this many records of one file at once.
const MOST_RECORDS: usize = 50_000;

/// All that one file gave. It can be serialised, whatever bytes the file's name holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    name: Vec<u8>,
    modified: i64,
    stamp: Option<i64>,
    /// Their own `file` is left empty.
    models: Vec<Record>,
    problems: Vec<Problem>,
}

impl Report {
    /// The report on a file that gave nothing. With a `stamp`, it is not tried until it changes.
    pub fn failed(name: &Path, cause: String, stamp: Option<i64>) -> Self {
        let problems = vec![Failure::Lasting(cause).problem(None)];
        Self { name: paths::to_bytes(name), stamp, problems, ..Self::default() }
    }

    /// The stamp that a refresh would give the file at `path`, unless it is missing or being written.
    pub fn stamp_of(path: &Path) -> Option<i64> {
        let stamp = Stamp::of(&path.metadata().ok()?);
        stamp.is_settled().then(|| stamp.with_siblings(&[]))
    }

    /// The record of each of its models, followed by those of its parts.
    pub fn into_records(self) -> impl Iterator<Item = Record> {
        let Self { name, stamp, models, .. } = self;
        let file = paths::from_bytes(&name).into_owned();
        models.into_iter().map(move |record| Record { file: file.clone(), stamp, ..record })
    }
}

impl Describer {
    /// Reports on the file at `path`, which the index is to know as `name`: see [`Record::file`].
    /// `stamp` was taken before now, from this file or from what it is a copy of.
    ///
    /// A file that cannot be read is no error: the report tells why.
    pub fn report(&self, path: &Path, name: &Path, stamp: Option<i64>) -> Result<Report> {
        self.prepare()?;
        let Stamp { size, modified, .. } =
            path.metadata().map(|it| Stamp::of(&it)).unwrap_or_default();
        let mut report =
            Report { name: paths::to_bytes(name), modified, stamp, ..Report::default() };
        self.visit(path, size, |met| {
            let described = met.loader.and_then(|take| take()?.load()).and_then(|source| {
                let content = source.content();
                // The stamp would not tell of a change in them.
                report.stamp.take_if(|_| !content.siblings.is_empty());
                self.describe(source, content.hash)
            });
            match described {
                Ok(found) => {
                    let address = Address { member: met.member, ..Address::default() };
                    report.models.extend(flatten(found, self, &address, modified));
                }
                Err(failure) => {
                    report.stamp.take_if(|_| {
                        failure.is_passing() || matches!(failure, Failure::Lacking(_))
                    });
                    report.problems.push(failure.problem(met.member));
                }
            }
            ControlFlow::Continue(())
        });
        Ok(report)
    }
}

impl Library {
    /// The stamp of each file that needs no more work unless it has changed.
    pub fn stamps(&self) -> Result<FxHashMap<PathBuf, i64>> {
        let mut stamps = FxHashMap::default();
        if self.generation()? > 0 {
            let lacking = lacking_paths(self)?;
            self.snapshot()?.visit_files(|file| {
                let stamp = file.stamp.filter(|_| !lacking.contains(file.path));
                stamps.extend(stamp.map(|stamp| (paths::from_bytes(file.path).into(), stamp)));
            })?;
        }
        Ok(stamps)
    }

    /// Puts each report in place of what the index has of its file, and commits after each shard.
    pub fn merge_shards(&self, shards: impl IntoIterator<Item = Vec<Report>>) -> Result<Refreshed> {
        let mut writer = self.writer_for_merging()?;
        let (mut changes, mut described) = (Changes::default(), 0);
        for shard in shards {
            for report in shard {
                described += report.models.iter().filter(|it| it.part.is_none()).count() as u64;
                // A file that could not be reached may well be what it was.
                let keep_others = report.models.is_empty() && report.stamp.is_none();
                changes += self.put_report(report, keep_others, &mut writer)?;
            }
            writer.commit()?;
        }
        writer.finish()?;
        self.refreshed(changes, described)
    }

    /// Puts `records` in place of all that the index has of their files.
    pub fn merge(&self, records: impl IntoIterator<Item = Record>) -> Result<Refreshed> {
        let mut writer = self.writer_for_merging()?;
        let (mut changes, mut committed) = (Changes::default(), Instant::now());
        let (mut records, mut met) = (records.into_iter().peekable(), FxHashSet::default());
        while let Some(first) = records.next() {
            let (name, modified, stamp) =
                (paths::to_bytes(&first.file), first.modified, first.stamp);
            let mut models = vec![first];
            while let Some(next) = records.next_if(|next| {
                next.file == models[0].file && (models.len() < MOST_RECORDS || next.part.is_some())
            }) {
                models.push(next);
            }
            let keep_others = !met.insert(name.clone());
            let report = Report { name, modified, stamp, models, problems: Vec::new() };
            changes += self.put_report(report, keep_others, &mut writer)?;
            if committed.elapsed() > COMMIT_EVERY {
                writer.commit()?;
                committed = Instant::now();
            }
        }
        writer.finish()?;
        self.refreshed(changes, 0)
    }

    fn writer_for_merging(&self) -> Result<Writer<'_>> {
        let mut writer = self.wait_for_writer(&AtomicBool::new(false), &mut |_| {})?;
        self.begin_writing(&mut writer)?;
        Ok(writer)
    }

    fn put_report(
        &self,
        report: Report,
        keep_others: bool,
        writer: &mut Writer,
    ) -> Result<Changes> {
        let Report { name, modified, stamp, models: records, problems } = report;
        check_name(&name)?;
        let (file, recipe) = (paths::from_bytes(&name), self.descriptor().recipe());
        let (mut models, mut members) = (Vec::new(), FxHashSet::default());
        let mut records = records.into_iter().peekable();
        while let Some(whole) = records.next() {
            let member = whole.member.clone();
            let is_its_part = |record: &Record| record.part.is_some() && record.member == member;
            let parts = std::iter::from_fn(|| records.next_if(is_its_part)).collect();
            let description = gather(&file, whole, parts, self.descriptor(), &recipe)?;
            let shape = description.store(self.descriptor(), writer)?;
            // An address names the first member of its name.
            models.extend(members.insert(member.clone()).then_some((member, shape)));
        }
        let state = FileState { path: name, modified, stamp, siblings: Vec::new(), problems };
        Ok(writer.put_file(&state, &models, keep_others)?)
    }
}

fn check_name(name: &[u8]) -> Result<()> {
    let is_inside =
        name.split(|&byte| byte == b'/').all(|name| !matches!(name, b"" | b"." | b".."));
    if is_inside || paths::is_external(name) {
        return Ok(());
    }
    let fault = "is neither a plain path inside the library, nor absolute, nor a URL";
    Err(Error::Invalid(format!("`{}` {fault}", paths::from_bytes(name).display())))
}
