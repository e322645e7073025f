//! Finds a large segment's likely nearest codes without looking at most of them.
//!
//! Each pose's codes are sorted into about √n cells, which hold a sketch of each. A query ranks the
//! cells by their centres, and scans the nearest. Codes need no canonical variant, since every
//! comparison covers all 48. The file lies beside its segment, and holds nothing that cannot be made
//! from it again.

mod centres;
mod file;
mod probe;
mod sketch;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

pub use file::Shortlist;
use shapeseek_descriptor::code::Prefix;

/// Up to this many codes, measuring them all takes about as long as re-ranking.
pub const FEWEST_ROWS: usize = 20_000;

/// The part of each pose's code that the cells hold and are chosen by.
static PREFIX: LazyLock<Prefix> = LazyLock::new(|| Prefix::within(sketch::NUMBERS));
