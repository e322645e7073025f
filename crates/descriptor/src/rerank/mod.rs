//! Re-ranking: models that have the same others near them are drawn together.

mod diffusion;
mod ranking;

pub use ranking::{Distances, Pairwise, Ranking, reranked};
