//! Reading files, and describing the contents that no index has.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Sender};
use std::time::{Instant, SystemTime};

use rustc_hash::FxHashSet;
use shapeseek_formats::Source;
use shapeseek_index::{FileState, Index};

use super::admission::Admission;
use super::intake::COMMIT_EVERY;
use super::plan::stamps_of;
use super::walk::File;
use crate::bulk::Describer;
use crate::describer::{Failure, Taken, surviving};
use crate::description::{Description, Key};
use crate::descriptor::Columns;
use crate::{Error, Library, Progress, Result, Stage, paths};

/// What workers send to the writer, in no set order.
pub enum Message {
    /// The description of a content, and whether it had to be made.
    Content(Box<Description>, bool),
    /// A content that has none.
    Failed(Key, Failure),
    /// More of the members of an archive that is still being read.
    Members(ReadFile),
    /// A file that was read to its end.
    File(ReadFile),
    /// The index could not be read.
    Stop(Error),
}

/// A file, and the content of each model in it by member name.
pub struct ReadFile {
    pub state: FileState,
    pub models: Vec<(Option<String>, Result<Key, Failure>)>,
}

/// A model's place in its file, its member name, and its content with the siblings that it read.
type Examined = (usize, Option<String>, Result<(Key, Vec<PathBuf>), Failure>);

impl ReadFile {
    /// Some of the models of `file`. With no stamp, the next refresh reads it again.
    fn unfinished(file: &File, some: &[Examined]) -> Self {
        let (path, modified) = (file.path.clone(), file.stamp.modified);
        let key = |(_, member, examined): &Examined| {
            Some((member.clone(), Ok(examined.as_ref().ok()?.0)))
        };
        let models = some.iter().filter_map(key).collect();
        Self { state: FileState { path, modified, ..FileState::default() }, models }
    }
}

/// What the threads that read one list of files share.
pub struct Workers<'a> {
    pub library: &'a Library,
    pub files: &'a [File],
    /// The codes that the index had at the start.
    pub columns: Columns,
    /// Other indexes, whose codes save describing the same bytes again.
    pub donors: &'a [Index],
    pub counts: Counts,
    pub stop: AtomicBool,
    pub admission: Admission,
    /// The contents that some worker has taken on.
    pub claimed: Mutex<FxHashSet<Key>>,
}

#[derive(Default)]
pub struct Counts {
    files_begun: AtomicUsize,
    models: AtomicUsize,
}

impl Workers<'_> {
    /// Takes files until there are no more. Each thread of a pool runs this once.
    pub fn work(&self, out: &Sender<Message>) {
        while let Some(file) = self.files.get(self.counts.files_begun.fetch_add(1, Relaxed)) {
            let began = SystemTime::now();
            let examined = self.read(file, out);
            if self.stop.load(Relaxed) {
                let _ = out.send(Message::Members(ReadFile::unfinished(file, &examined)));
                return;
            }
            if out.send(Message::File(self.finished(file, examined, began))).is_err() {
                return;
            }
        }
    }

    pub fn report(&self, stage: Stage, done: u64, report: &mut dyn FnMut(Progress)) {
        let begun = self.counts.files_begun.load(Relaxed).min(self.files.len());
        let path = self.files[..begun].last().map(|file| paths::from_bytes(&file.path));
        let (total, models) = (self.files.len() as u64, self.counts.models.load(Relaxed) as u64);
        report(Progress { stage, done, total, models, path: path.as_deref() });
    }

    fn read(&self, file: &File, out: &Sender<Message>) -> Vec<Examined> {
        let (found, results) = mpsc::channel();
        let (mut order, mut examined, mut sent) = (0, Vec::new(), Instant::now());
        rayon::in_place_scope(|scope| {
            let path = self.library.root().join(paths::from_bytes(&file.path));
            self.library.describer.visit(&path, file.stamp.size, |met| {
                let mut permit = self.admission.admit(met.memory);
                let (taken, member, found) =
                    (met.loader.and_then(|take| take()), met.member, found.clone());
                let is_member = member.is_some();
                order += 1;
                let job = move || {
                    let source = taken.and_then(Taken::load);
                    // Only now is it known how far a compressed file unpacks.
                    permit.raise_to(source.as_ref().map_or(0, Source::memory_needed));
                    let examined = source.and_then(|source| self.examine(source, out));
                    self.counts.models.fetch_add(1, Relaxed);
                    let _ = found.send((order, member, examined));
                    drop(permit);
                };
                // An archive is walked on one thread, and others that are idle take its members.
                if is_member && self.admission.permits() <= 2 * rayon::current_num_threads() {
                    scope.spawn(|_| job());
                } else {
                    job();
                }
                // Each batch has the writer go through those before it, so batches must grow.
                let old = examined.len();
                if is_member && sent.elapsed() > COMMIT_EVERY && order > old + old / 16 {
                    examined.extend(results.try_iter());
                    let _ =
                        out.send(Message::Members(ReadFile::unfinished(file, &examined[old..])));
                    sent = Instant::now();
                }
                if self.stop.load(Relaxed) {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
        });
        examined.extend(results.try_iter());
        examined
    }

    /// The state of `file`, which was read to its end from the time `began`.
    fn finished(&self, file: &File, mut examined: Vec<Examined>, began: SystemTime) -> ReadFile {
        examined.sort_unstable_by_key(|&(order, ..)| order);
        let (root, mut models) = (self.library.root(), Vec::new());
        let mut siblings = later_volumes(root, &file.path);
        for (_, member, examined) in examined {
            let key = examined.map(|(key, others)| {
                let inside = others.iter().map(|path| path.strip_prefix(root).unwrap_or(path));
                siblings.extend(inside.map(paths::to_bytes));
                key
            });
            models.push((member, key));
        }
        siblings.sort_unstable();
        siblings.dedup();
        let stamps = stamps_of(self.library, &siblings);
        let is_settled =
            stamps.iter().chain([&file.stamp]).all(|stamp| stamp.was_settled_at(began));
        let stamp = is_settled.then(|| file.stamp.with_siblings(&stamps));
        let (path, modified) = (file.path.clone(), file.stamp.modified);
        ReadFile {
            state: FileState { path, modified, stamp, siblings, problems: Vec::new() },
            models,
        }
    }

    /// Sees to it that the content of `source` gets described. Gives its key and its siblings.
    fn examine(
        &self,
        source: Source,
        out: &Sender<Message>,
    ) -> Result<(Key, Vec<PathBuf>), Failure> {
        let content = surviving(|| Ok(source.content()))?;
        let key = (content.hash, source.format().reader_version());
        let is_first = self.claimed.lock().expect("no holder panics").insert(key);
        if is_first && let Some(message) = self.describe(source, key).transpose() {
            let _ = out.send(message.unwrap_or_else(Message::Stop));
        }
        Ok((key, content.siblings))
    }

    fn describe(&self, source: Source, key: Key) -> Result<Option<Message>> {
        let describer = &self.library.describer;
        let suffices = |found: &Description| found.suffices(describer.descriptor, describer.parts);
        let stored = Description::stored(&self.library.snapshot()?, &self.columns, &key)?;
        if stored.as_ref().is_some_and(suffices) {
            return Ok(None);
        }
        let donated = |donor: &Index| {
            let snapshot = donor.snapshot().ok()?;
            let columns = Columns::of(describer.descriptor, &snapshot).ok()?;
            Description::stored(&snapshot, &columns, &key).ok()?.filter(suffices)
        };
        if let Some(mut found) = self.donors.iter().find_map(donated) {
            found.parts.take_if(|_| !describer.parts);
            return Ok(Some(Message::Content(Box::new(found), false)));
        }
        let parts = describer.parts && stored.is_none_or(|stored| stored.parts.is_none());
        Ok(Some(match (Describer { parts, ..describer.clone() }).describe(source, key.0) {
            Ok(description) => Message::Content(Box::new(description), true),
            Err(failure) => Message::Failed(key, failure),
        }))
    }
}

/// For `pack.7z.001`, the paths of its other volumes, and of the next that may yet come.
fn later_volumes(root: &Path, path: &[u8]) -> Vec<Vec<u8>> {
    let Some(stem) = path.strip_suffix(b".001") else { return Vec::new() };
    let volume = |number: u32| [stem, format!(".{number:03}").as_bytes()].concat();
    let missing = (2..).find(|&number| !root.join(paths::from_bytes(&volume(number))).exists());
    (2..=missing.unwrap_or_default()).map(volume).collect()
}
