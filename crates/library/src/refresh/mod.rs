//! Bringing an index up to date with its folder.
//!
//! The folder is walked and compared with the catalogue. Workers read the files that differ and
//! describe the contents that are new, while the calling thread commits what they send.

mod admission;
mod intake;
mod mending;
mod plan;
mod progress;
mod run;
mod stamp;
mod walk;
mod worker;
mod writing;

pub(crate) use intake::COMMIT_EVERY;
pub(crate) use plan::Known;
pub use progress::{Progress, Refreshed, Stage};
pub use run::Refresh;
pub(crate) use stamp::Stamp;
pub(crate) use walk::{LEADS_OUT, Walk};
pub(crate) use writing::lacking_paths;
