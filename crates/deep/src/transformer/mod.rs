//! The forward pass of DINOv2-small (Oquab et al., "DINOv2: Learning Robust Visual Features
//! without Supervision", 2023), on any subset of a grey image's patches.
//!
//! Tokens lie across the vector lanes, sixteen to a block. Every step is then the same arithmetic
//! in each lane, and no step sums across lanes.

mod attention;
mod checkpoint;
mod layer;
mod linear;
mod model;
mod patches;
mod products;
mod row;

pub use model::Transformer;
pub use patches::{PATCH, Patch, Patches};
pub use row::LANES;
