//! Writing what the workers send.

use std::time::{Duration, Instant};

use rustc_hash::{FxHashMap, FxHashSet};
use shapeseek_index::{Changes, Writer};

use super::stamp::LackingMark;
use super::worker::{Message, ReadFile};
use crate::describer::Failure;
use crate::description::Key;
use crate::{Descriptor, Result};

/// An interruption loses no more work than this.
pub const COMMIT_EVERY: Duration = Duration::from_millis(1500);

/// Takes in the messages of one refresh.
pub struct Intake<'a> {
    pub writer: Writer<'a>,
    pub changes: Changes,
    pub described: u64,
    /// Files that may hold a content which some other file's worker is still describing, in the
    /// order that they came, each with whether it was read to its end.
    waiting: Vec<(ReadFile, bool)>,
    failures: FxHashMap<Key, Failure>,
    lacking: LackingMark,
    committed: Instant,
}

impl<'a> Intake<'a> {
    pub fn new(writer: Writer<'a>) -> Self {
        let (changes, described, waiting, failures, lacking) = Default::default();
        Self { writer, changes, described, waiting, failures, lacking, committed: Instant::now() }
    }

    pub fn take(&mut self, message: Message, descriptor: Descriptor) -> Result<()> {
        match message {
            Message::Content(description, was_made) => {
                self.described += u64::from(was_made);
                description.store(descriptor, &mut self.writer)?;
            }
            Message::Failed(key, failure) => drop(self.failures.insert(key, failure)),
            Message::Members(file) if file.models.is_empty() => {}
            Message::Members(file) => self.waiting.push((file, false)),
            Message::File(file) => self.waiting.push((file, true)),
            Message::Stop(error) => return Err(error),
        }
        Ok(())
    }

    pub fn commit_if_due(&mut self) -> Result<()> {
        if self.committed.elapsed() < COMMIT_EVERY { Ok(()) } else { self.commit() }
    }

    pub fn commit(&mut self) -> Result<()> {
        for (file, is_whole) in std::mem::take(&mut self.waiting) {
            if !self.put(&file, is_whole)? {
                self.waiting.push((file, is_whole));
            }
        }
        self.writer.commit()?;
        self.committed = Instant::now();
        Ok(())
    }

    /// Records `file` and gives `true`, if the fate of each of its contents is known.
    fn put(&mut self, file: &ReadFile, is_whole: bool) -> Result<bool> {
        let (mut state, mut models) = (file.state.clone(), Vec::new());
        let (mut keep_others, mut names) = (!is_whole, FxHashSet::default());
        let mut lacks_something = false;
        for (member, content) in &file.models {
            let failure = match content {
                Ok(key) if self.failures.contains_key(key) => &self.failures[key],
                Ok((hash, reader)) => {
                    let Some(shape) = self.writer.find(hash, *reader)? else { return Ok(false) };
                    // An address names the first member of its name.
                    models.extend(names.insert(member).then(|| (member.clone(), shape)));
                    continue;
                }
                Err(failure) => failure,
            };
            state.problems.push(failure.problem(member.clone()));
            lacks_something |= matches!(failure, Failure::Lacking(_));
            state.stamp.take_if(|_| failure.is_passing());
            keep_others |= failure.hides_content();
        }
        if lacks_something {
            state.stamp = state.stamp.map(|stamp| self.lacking.mark(stamp));
        }
        self.changes += self.writer.put_file(&state, &models, keep_others)?;
        Ok(true)
    }
}
