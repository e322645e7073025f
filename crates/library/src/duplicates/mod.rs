//! Finding copies, and proving what kind each is.
//!
//! Candidates come from the index. Each is then verified on the geometry, against the reference of
//! the group that it would join. Only geometry is compared, and no model is ever changed.
//!
//! [`Library::duplicates`](crate::Library::duplicates) does all of it. To share the work out, drive
//! a [`Finder`] and send its pairs to [`verify`] elsewhere.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use shapeseek::duplicates::Options;
//!
//! # let home = tempfile::tempdir()?;
//! # let options = shapeseek::Options { home: Some(home.path().into()), ..Default::default() };
//! # let library = shapeseek::Library::open("../../samples/mug", &options)?;
//! library.refresh()?;
//! let found = library.duplicates(&Options::default(), |_done, _total| ControlFlow::Continue(()))?;
//! for group in &found.groups {
//!     for member in &group.members {
//!         println!("{} {} {}", group.reference.path, member.comparison.relation, member.file.path);
//!     }
//! }
//! let can_go: Vec<_> = found.spare_files.iter().filter(|file| file.can_go()).collect();
//! assert_eq!(can_go.iter().map(|file| file.bytes).sum::<u64>(), found.saving());
//! assert!(found.saving() > 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod candidates;
mod compare;
mod dependants;
mod disk;
mod dismissals;
mod extras;
mod finder;
mod groups;
mod keepers;
mod neighbours;
mod picture;
mod report;
mod shapes;
mod spare;
mod verdicts;
mod verify;

pub use compare::{Compared, compare_files, compare_models};
pub use dismissals::{Dismissal, Dismissals};
pub use finder::{Finder, Options};
pub use groups::{Duplicates, Group, Member, Row};
pub use picture::{Overlay, deviation_scale, overlay_picture};
pub use report::html_report;
pub use shapeseek_align::{Comparison, Relation, Tolerance};
pub use spare::SpareFile;
pub use verify::{Pair, Verdict, verify};
