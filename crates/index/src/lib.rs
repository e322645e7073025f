//! Stores shape codes and finds the nearest.
//!
//! An [`Index`] is a folder that holds a SQLite catalogue and immutable segments of codes. The
//! catalogue lists *files*; a file has an *entry* for each model in it; an entry points to a
//! *shape*, which entries with the same bytes share. A shape has one code in each [`Column`].
//!
//! Readers take a [`Snapshot`], which never changes. The one [`Writer`] commits beside them.

mod catalogue;
mod column;
mod compaction;
mod error;
mod index;
mod nearest;
mod segment;
mod shortlist;
mod snapshot;
mod writer;

pub use catalogue::{
    Content, Criteria, FORMAT_VERSION, FileState, Hash, KnownFile, Listing, ModelId, Problem,
    Shape, ShapeId, Stored, Totals,
};
pub use column::{Column, ColumnSpec};
pub use error::{Error, Result};
pub use index::Index;
pub use nearest::{Neighbour, Thoroughness};
pub use snapshot::Snapshot;
pub use writer::{Changes, Writer};

/// A set of shapes, as one bit for each [`ShapeId`].
pub type ShapeSet = fixedbitset::FixedBitSet;
