//! Keeps the index up to date while the server runs.
//!
//! It lists the folder again and again, since network shares tell of no changes. The rest between
//! listings grows with their cost, and is far longer while nobody asks, so that disks can sleep.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use shapeseek::{Descriptor, Error, Library, Refresh, Stage};

use crate::progress::Progress;

const LEAST_REST: Duration = Duration::from_secs(2);
/// The rest, as a multiple of the time that a listing takes.
const REST_IN_USE: u32 = 10;
const REST_UNUSED: u32 = 200;
/// Embedding takes hours, so it breaks off this often at most, to list the folder again.
const LEAST_SPELL: Duration = Duration::from_secs(30);
/// Shorter work is not shown, so that the page does not flicker.
const NOTICEABLE: Duration = Duration::from_millis(400);

const LISTING: &str = "Listing files";

pub(crate) struct Watcher {
    state: Mutex<State>,
    wake: Condvar,
}

#[derive(Default)]
struct State {
    progress: Option<Progress>,
    /// Why the last refresh failed.
    error: Option<String>,
    /// The descriptors to keep up to date besides the library's own, and why one was given up.
    others: Vec<Descriptor>,
    others_error: Option<String>,
    /// Whether a client has been heard from since the last refresh began.
    in_use: bool,
    /// Whether to refresh without resting.
    urgent: bool,
}

impl State {
    fn rest(&self, listing: Duration) -> Duration {
        LEAST_REST.max(listing * if self.in_use { REST_IN_USE } else { REST_UNUSED })
    }
}

impl Watcher {
    pub fn new() -> Self {
        let state = State { progress: Some(Progress::begun(LISTING)), ..State::default() };
        Self { state: Mutex::new(state), wake: Condvar::new() }
    }

    /// What it is doing, and what has gone wrong.
    pub fn report(&self) -> (Option<Progress>, Option<String>) {
        let state = self.state.lock();
        (state.progress, state.error.clone().or(state.others_error.clone()))
    }

    pub fn note_use(&self) {
        if !std::mem::replace(&mut self.state.lock().in_use, true) {
            self.wake.notify_one();
        }
    }

    /// Describes every model by `descriptor` too, from now on.
    pub fn keep_up(&self, descriptor: Descriptor) {
        let mut state = self.state.lock();
        if !state.others.contains(&descriptor) {
            state.others.push(descriptor);
            (state.urgent, state.others_error) = (true, None);
            self.wake.notify_one();
        }
    }

    pub fn run(&self, library: &Library) -> ! {
        let mut listing = self.refresh_all(library);
        // Thumbnails that are left over cost only space.
        let _ = library.prune_thumbnails();
        loop {
            self.rest(listing);
            listing = self.refresh_all(library);
        }
    }

    fn rest(&self, listing: Duration) {
        let (began, mut state) = (Instant::now(), self.state.lock());
        while !state.urgent {
            let end = began + state.rest(listing);
            if self.wake.wait_until(&mut state, end).timed_out() {
                break;
            }
        }
        (state.in_use, state.urgent) = (false, false);
    }

    /// Gives the time that listing the folder took.
    fn refresh_all(&self, library: &Library) -> Duration {
        let listing = self.refresh(library);
        self.state.lock().error = listing.as_ref().err().map(ToString::to_string);
        let others = self.state.lock().others.clone();
        for descriptor in others {
            let library = library.with_descriptor(descriptor);
            if library.coverage().is_ok_and(|coverage| coverage.pending > 0)
                && let Err(error) = self.refresh(&library)
            {
                let mut state = self.state.lock();
                state.others.retain(|&other| other != descriptor);
                state.others_error = Some(error.to_string());
            }
        }
        self.state.lock().progress = None;
        listing.unwrap_or_default()
    }

    fn refresh(&self, library: &Library) -> shapeseek::Result<Duration> {
        let mut embedded = 0;
        loop {
            match self.spell(library, &mut embedded) {
                Err(Error::Cancelled) => self.state.lock().in_use = false,
                outcome => return outcome,
            }
        }
    }

    /// Refreshes, unless it is still embedding when the folder is due to be listed again.
    /// `embedded` counts the files of all spells.
    fn spell(&self, library: &Library, embedded: &mut u64) -> shapeseek::Result<Duration> {
        let (began, cancel, earlier) = (Instant::now(), AtomicBool::new(false), *embedded);
        let mut listed = None;
        let refreshed = library.refresh_with(Refresh::default(), &cancel, |mut now| {
            if now.stage == Stage::Listing {
                return;
            }
            let (listing, mut state) = (*listed.get_or_insert(began.elapsed()), self.state.lock());
            if now.stage == Stage::Embedding {
                // A spell that has finished no file goes on, or a vast archive would never end.
                let is_due = began.elapsed() > state.rest(listing).max(LEAST_SPELL);
                cancel.fetch_or(is_due && now.done > 0, Relaxed);
                (now.done, now.total) = (earlier + now.done, earlier + now.total);
                *embedded = now.done;
            }
            if began.elapsed() > listing + NOTICEABLE {
                state.progress = Some(in_words(&now));
            }
        });
        refreshed.map(|_| listed.unwrap_or_else(|| began.elapsed()))
    }
}

fn in_words(progress: &shapeseek::Progress) -> Progress {
    let (doing, unit) = match progress.stage {
        Stage::Waiting => ("Waiting for another refresh", 1),
        Stage::Listing => (LISTING, 1),
        Stage::Describing => ("Indexing", 1),
        Stage::Downloading => ("Downloading weights, MB", 1_000_000),
        Stage::Embedding => ("Adding deep", 1),
        Stage::Compacting => ("Tidying the index", 1),
    };
    Progress { doing, done: progress.done / unit, total: progress.total / unit }
}
