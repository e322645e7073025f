//! Searches a folder of 3D models by shape.
//!
//! A [`Library`] is a folder of models, which is never written to, with an index kept elsewhere.
//!
//! ```
//! use shapeseek::{Address, Library, Options, Search};
//!
//! # let home = tempfile::tempdir()?;
//! # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
//! let options = Options::default();
//! # let options = Options { home: Some(home.path().into()), ..options };
//! let library = Library::open("samples", &options)?;
//! library.refresh()?;
//!
//! let chair = Address::parse("samples/chair/chair-01.off");
//! let hits = library.search(&chair, &Search::top(3))?;
//! for hit in &hits {
//!     println!("{:.3} {}", hit.distance, hit.model.path);
//! }
//! assert!(hits.iter().all(|hit| hit.model.location.file.starts_with("chair")));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Build or update the index | [`Library::refresh`], [`Library::refresh_with`] |
//! | Search | [`Library::search`], [`Query`], [`Search`], [`Filter`] |
//! | List and load models | [`Library::models`], [`Library::browse`], [`Library::read`] |
//! | Describe a query once, for many searches | [`Library::describe`] |
//! | Compare two models | [`duplicates::compare_files`], [`Library::compare_hits`] |
//! | Find copies, and the files that can go | [`duplicates`] |
//! | Draw models | [`pictures`] |
//! | Tell what is indexed | [`Library::status`], [`indexes`] |
//! | Index on many machines, export an index, or measure codes with none | [`bulk`] |

pub mod browse;
pub mod bulk;
mod describer;
mod description;
mod descriptor;
pub mod duplicates;
mod embedding;
mod error;
mod filter;
mod home;
pub mod indexes;
mod library;
mod listing;
mod memo;
mod model;
mod paths;
pub mod pictures;
mod records;
mod refresh;
mod reports;
pub mod rows;
mod search;
pub mod status;

pub use descriptor::Descriptor;
pub use error::{Error, Result};
pub use filter::Filter;
pub use library::{Library, Options};
pub use model::{Model, Skipped};
pub use refresh::{Progress, Refresh, Refreshed, Stage};
pub use search::{Described, Hit, Query, Search};
pub use shapeseek_formats::{self as formats, Address, Format};
pub use shapeseek_index::ModelId;
pub use shapeseek_mesh::{self as mesh, Mesh};
