//! The steps of a refresh.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Instant;

use rayon::ThreadPool;
use shapeseek_index::{FileState, Index};

use super::intake::Intake;
use super::plan::{FOLDERS_NOTE, Known, Plan};
use super::progress::{OnProgress, TICK};
use super::walk::{File, TARGET_DELETED, Walk};
use super::worker::{Message, Workers};
use super::writing::{lacking_paths, wait_for};
use super::{Progress, Refreshed, Stage};
use crate::describer::Failure;
use crate::descriptor::Columns;
use crate::indexes::{ABOVE_NOTE, marks_above};
use crate::{Descriptor, Error, Library, Result};

/// What a refresh does beyond the usual.
#[derive(Clone, Copy, Debug, Default)]
pub struct Refresh {
    /// Check every stored code, and make again any that is damaged.
    pub verify: bool,
    /// Remove the models that cannot be seen, even where their folder seems to be unmounted.
    pub prune: bool,
    /// Throw the index away and describe everything again.
    pub rebuild: bool,
}

impl Library {
    /// Brings the index up to date, reading only the files that are new or have changed.
    pub fn refresh(&self) -> Result<Refreshed> {
        self.refresh_with(Refresh::default(), &AtomicBool::new(false), |_| {})
    }

    /// Refreshes, calling `report` on this thread several times a second. Soon after `cancel` is
    /// set, it commits what is finished and gives [`Error::Cancelled`].
    ///
    /// ```
    /// # use std::sync::atomic::AtomicBool;
    /// # use shapeseek::{Library, Options, Refresh};
    /// # let home = tempfile::tempdir()?;
    /// # let options = Options { home: Some(home.path().into()), ..Options::default() };
    /// # let library = Library::open("../../samples/gear", &options)?;
    /// let cancel = AtomicBool::new(false);
    /// let refreshed = library.refresh_with(Refresh::default(), &cancel, |progress| {
    ///     eprintln!("{:?}: {} of {}", progress.stage, progress.done, progress.total);
    /// })?;
    /// assert!(refreshed.added > 0 && refreshed.skipped.is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn refresh_with(
        &self,
        refresh: Refresh,
        cancel: &AtomicBool,
        mut report: impl FnMut(Progress),
    ) -> Result<Refreshed> {
        use shapeseek_index::Error::{DamagedCatalogue, DamagedSegment};

        self.check_folder()?;
        let mut attempt = |refresh: Refresh| {
            // With threads of its own, a refresh cannot keep searches waiting for one.
            let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads());
            let pool = pool.build().map_err(|error| Error::Other(error.to_string()))?;
            Run { library: self, refresh, pool, cancel, report: &mut report }.run()
        };
        match attempt(refresh) {
            Err(Error::Index(DamagedSegment(_))) => attempt(Refresh { verify: true, ..refresh }),
            Err(Error::Index(DamagedCatalogue)) => attempt(Refresh { rebuild: true, ..refresh }),
            outcome => outcome,
        }
    }
}

struct Run<'a> {
    library: &'a Library,
    refresh: Refresh,
    pool: ThreadPool,
    cancel: &'a AtomicBool,
    report: OnProgress<'a>,
}

impl Run<'_> {
    fn run(mut self) -> Result<Refreshed> {
        let (library, shared) = (self.library, &*self.library.shared);
        if self.refresh.rebuild {
            wait_for(self.cancel, self.report, || Ok(shared.index.discard()?.then_some(())))?;
        }
        let mut intake = Intake::new(library.wait_for_writer(self.cancel, self.report)?);
        let Plan { mut changed, mut unchanged, gone, blocked, marks } = self.plan()?;
        if self.refresh.verify {
            intake.writer.heal()?;
        }
        library.begin_writing(&mut intake.writer)?;

        // Shapes come first, so that the library is searchable long before the network is through.
        let is_deep = library.descriptor() == Descriptor::Deep;
        let shapes = if is_deep { &library.with_descriptor(Descriptor::DbsPlus) } else { library };
        changed.extend(take_lacking(shapes, &mut unchanged)?);
        self.read(shapes, Stage::Describing, &mut changed, &mut intake)?;

        // Only now are files forgotten, so that a search never misses one that has merely moved.
        for path in gone {
            intake.changes += intake.writer.remove_file(&path)?;
        }
        for (path, cause) in blocked {
            let keep = !self.refresh.prune && cause != TARGET_DELETED;
            let problems = vec![Failure::Passing(cause).problem(None)];
            let state = FileState { path, problems, ..FileState::default() };
            intake.changes += intake.writer.put_file(&state, &[], keep)?;
        }
        intake.writer.set_note(FOLDERS_NOTE, &marks)?;
        intake.writer.set_note(ABOVE_NOTE, &marks_above(library.place()))?;
        intake.commit()?;

        if is_deep {
            unchanged.append(&mut changed);
            let mut lacking = take_lacking(library, &mut unchanged)?;
            self.read(library, Stage::Embedding, &mut lacking, &mut intake)?;
        }
        (self.report)(Progress::at(Stage::Compacting));
        intake.writer.finish()?;
        library.refreshed(intake.changes, intake.described)
    }

    fn plan(&mut self) -> Result<Plan> {
        let (library, count) = (self.library, AtomicU64::new(0));
        let follow_links = library.reader().follow_outside;
        let walk = Walk { root: library.place(), follow_links, cancel: self.cancel, count: &count };
        let (done, listing) = mpsc::channel();
        let (known, listing) = self.pool.in_place_scope(|scope| {
            scope.spawn(move |_| drop(done.send(walk.run())));
            let known = library.snapshot().and_then(|snapshot| Known::load(&snapshot));
            loop {
                (self.report)(Progress {
                    done: count.load(Relaxed),
                    ..Progress::at(Stage::Listing)
                });
                match listing.recv_timeout(TICK) {
                    Err(RecvTimeoutError::Timeout) => {}
                    listing => break (known, listing.expect("the walk sends its result")),
                }
            }
        });
        if self.cancel.load(Relaxed) {
            return Err(Error::Cancelled);
        }
        let (known, listing) = (known?, listing.map_err(Error::at(library.folder()))?);
        let prune = self.refresh.prune;
        self.pool.install(|| known.plan(library, listing, prune))
    }

    /// Reads `files` on the pool, and commits the results on this thread.
    fn read(
        &mut self,
        library: &Library,
        stage: Stage,
        files: &mut [File],
        intake: &mut Intake,
    ) -> Result<()> {
        if files.is_empty() {
            return Ok(());
        }
        if stage == Stage::Embedding {
            let report = std::cell::RefCell::new(&mut self.report);
            library.describer.embedder.load(&|done, total| {
                report.borrow_mut()(Progress { done, total, ..Progress::at(Stage::Downloading) });
            })?;
        }
        files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        let donors = self.donors();
        let columns = Columns::of(library.descriptor(), &library.snapshot()?)?;
        let (counts, stop, admission, claimed) = Default::default();
        let workers =
            &Workers { library, files, columns, donors: &donors, counts, stop, admission, claimed };
        let (out, messages) = mpsc::channel();
        self.pool.in_place_scope(|scope| {
            scope.spawn_broadcast(move |_, _| workers.work(&out));
            let (mut done, mut reported) = (0, None::<Instant>);
            let mut receive = || loop {
                if reported.is_none_or(|time| time.elapsed() >= TICK) {
                    reported = Some(Instant::now());
                    workers.report(stage, done, self.report);
                    workers.stop.fetch_or(self.cancel.load(Relaxed), Relaxed);
                    intake.commit_if_due()?;
                }
                match messages.recv_timeout(TICK) {
                    Ok(message) => {
                        done += u64::from(matches!(message, Message::File(_)));
                        intake.take(message, library.descriptor())?;
                    }
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return intake.commit(),
                }
            };
            receive().inspect_err(|_| workers.stop.store(true, Relaxed))
        })?;
        if workers.stop.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    fn donors(&self) -> Vec<Index> {
        let shared = &self.library.shared;
        if !shared.is_at_home || self.refresh.rebuild {
            return Vec::new();
        }
        let mut donors = shared.home.neighbours(&shared.index);
        donors.retain(|donor| donor.snapshot().is_ok());
        donors
    }
}

/// Takes out those of `files` with a model that lacks something which `library` needs.
fn take_lacking(library: &Library, files: &mut Vec<File>) -> Result<Vec<File>> {
    let paths = lacking_paths(library)?;
    Ok(files.extract_if(.., |file| paths.contains(&file.path)).collect())
}
