//! Opening and refreshing a library, as every command that takes one does.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use shapeseek::{Descriptor, Error, Library, Options, Refresh, Refreshed, Skipped, Stage};

use crate::Context;
use crate::commands::Outcome;
use crate::output::count;
use crate::progress::RefreshBar;

/// How long a search waits for another program's refresh before it uses the index as it stands.
const PATIENCE: Duration = Duration::from_secs(2);
/// How many skipped files a command names, unless naming them is its job.
const NAMED: usize = 10;
/// The same where the library has not changed, so that they have been named before.
const NAMED_AGAIN: usize = 2;

/// Where the deep descriptor's network comes from.
#[derive(clap::Args, Clone)]
pub struct WeightsOption {
    /// A folder with the weights for --descriptor deep [default: download them once]
    #[arg(
        long,
        env = "SHAPESEEK_WEIGHTS",
        hide_env_values = true,
        value_name = "FOLDER",
        help_heading = "Index"
    )]
    pub weights: Option<PathBuf>,
}

/// How a library is indexed.
#[derive(clap::Args, Clone)]
pub struct LibraryOptions {
    /// How to describe shapes: dbs is the paper's way; deep is the most accurate, but slow to index
    #[arg(long, default_value_t, value_parser = descriptors(), help_heading = "Index")]
    pub descriptor: Descriptor,
    /// The folder to keep the index in [default: one in your data folder]
    #[arg(long, value_name = "PATH", help_heading = "Index")]
    pub index: Option<PathBuf>,
    /// Use the index as it stands, without looking for changes in the library
    #[arg(long, help_heading = "Index")]
    pub no_refresh: bool,
    /// Take whole models only, and not the parts in them
    #[arg(long, help_heading = "Index")]
    pub no_parts: bool,
    /// Follow links and references that lead out of the library
    #[arg(long, help_heading = "Index")]
    pub follow_links: bool,
    #[command(flatten)]
    pub weights: WeightsOption,
}

pub fn descriptors() -> impl TypedValueParser<Value = Descriptor> {
    PossibleValuesParser::new(Descriptor::ALL.map(Descriptor::name)).try_map(|name| name.parse())
}

/// What to do while another program is refreshing the index.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IfBusy {
    Wait,
    /// Wait a moment, then use what has been indexed so far, if anything has.
    GoOn,
}

impl LibraryOptions {
    /// These options as the library takes them.
    pub fn options(&self) -> Options {
        Options {
            index: self.index.clone(),
            home: None,
            descriptor: self.descriptor,
            parts: !self.no_parts,
            follow_links: self.follow_links,
            weights: self.weights.weights.clone(),
        }
    }

    /// Opens the library in `folder`, brings its index up to date, and warns of what it skips.
    pub fn open(&self, folder: &Path, context: &Context) -> Result<(Library, Outcome)> {
        let library = Library::open(folder, &self.options())?;
        let outcome = self.make_ready(&library, IfBusy::Wait, context)?;
        Ok((library, outcome))
    }

    /// Brings the index of `library` up to date, and warns of what it skips.
    pub fn make_ready(
        &self,
        library: &Library,
        busy: IfBusy,
        context: &Context,
    ) -> Result<Outcome> {
        let before = library.generation().ok();
        let Some(refreshed) = self.refresh(library, Refresh::default(), busy, context)? else {
            let coverage = library.coverage()?;
            if coverage.pending > 0 && coverage.described > 0 {
                let pending = count(coverage.pending, "model");
                context
                    .warn(format_args!("{pending} not yet described by {}", coverage.descriptor));
            }
            return Ok(Outcome::Done);
        };
        let most = if library.generation().ok() == before { NAMED_AGAIN } else { NAMED };
        warn_of_skipped(&refreshed.skipped, most, context);
        if !refreshed.unsupported.is_empty() {
            context.note(unsupported(&refreshed.unsupported));
        }
        Ok(Outcome::with_unread(refreshed.skipped.len() as u64))
    }

    /// Refreshes with a progress bar. Gives `None` if the index is to be used as it stands.
    pub fn refresh(
        &self,
        library: &Library,
        refresh: Refresh,
        busy: IfBusy,
        context: &Context,
    ) -> Result<Option<Refreshed>> {
        if self.no_refresh {
            if library.generation().is_ok_and(|generation| generation == 0) {
                bail!("{} has no index yet: leave out --no-refresh", library.folder().display());
            }
            return Ok(None);
        }
        let (began, cancel) = (Instant::now(), AtomicBool::new(false));
        let mut bar = RefreshBar::new(context);
        let refreshed = library.refresh_with(refresh, &cancel, |progress| {
            let may_go_on = progress.stage == Stage::Waiting && busy == IfBusy::GoOn;
            if may_go_on && began.elapsed() > PATIENCE {
                cancel.store(library.coverage().is_ok_and(|it| it.described > 0), Relaxed);
            }
            bar.show(&progress);
        });
        drop(bar);
        match refreshed {
            Err(Error::Cancelled) => {
                context.warn("another refresh is under way, so only what it has indexed is used");
                Ok(None)
            }
            Err(error @ (Error::Unavailable { .. } | Error::Index(_)))
                if library.generation().is_ok_and(|generation| generation > 0) =>
            {
                bail!("{error}. With --no-refresh, the index is used as it stands")
            }
            refreshed => Ok(Some(refreshed?)),
        }
    }
}

/// Names the first `most` of `skipped`, and counts the rest.
pub fn warn_of_skipped(skipped: &[Skipped], most: usize, context: &Context) {
    // A line that counts one file might as well name it.
    let most = if skipped.len() - most.min(skipped.len()) == 1 { most + 1 } else { most };
    skipped.iter().take(most).for_each(|file| context.warn(format_args!("skipped {file}")));
    if skipped.len() > most {
        let rest = count((skipped.len() - most) as u64, "more file");
        context.warn(format_args!("skipped {rest}: `shapeseek status` lists them"));
    }
}

/// A sentence that counts the files in formats that have no reader.
pub fn unsupported(formats: &BTreeMap<String, u64>) -> String {
    let counts: Vec<_> =
        formats.iter().map(|(name, &n)| count(n, &format!("{name} file"))).collect();
    format!("Not searched, as their formats cannot be read: {}", counts.join(", "))
}
