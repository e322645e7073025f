//! What is worked out about one mesh before it meets another.

mod facet;
mod faceting;
mod prepared;
mod samples;
mod tree;
mod twins;

pub(crate) use facet::{Facet, dot};
pub(crate) use faceting::{Curvature, Faceting};
pub(crate) use prepared::Axes;
pub use prepared::Surface;
pub(crate) use samples::{Samples, Spot, scatter};
pub(crate) use tree::{Hit, Tree};
pub(crate) use twins::{Twins, apart, centre};
