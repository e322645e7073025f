//! A vectorised triangle rasteriser, for descriptors and pictures alike.
//!
//! Triangles are set up sixteen at a time, and painted in tiles of 4 × 4 pixels. Pixel `(x, y)` has
//! its centre at `(x + 0.5, y + 0.5)`, and a larger `z` is nearer. Winding does not matter.

mod batch;
mod canvas;
mod frame;
mod relief;
mod scan;
mod setup;
mod sieve;
mod stencil;

pub use batch::{Batch, LANES, total};
pub use frame::Frame;
pub use relief::{Relief, ReliefImages};
pub use stencil::Stencil;
