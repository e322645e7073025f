//! How much a file may ask for.

use crate::error::{Cause, Result};

/// Bounds on the input. The defaults lie above real files; what passes one is refused at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Bytes in one model file, once unpacked.
    pub file_bytes: u64,
    /// Triangles in one model.
    pub triangles: u64,
    /// Triangles that a scene adds by placing its meshes more than 50 times over.
    pub repeated_triangles: u64,
    /// Nodes in a scene, counting each once for every place that it is used.
    pub instances: u64,
    /// Levels in a scene's tree.
    pub scene_depth: usize,
    /// Archives within archives.
    pub archive_depth: usize,
    /// Entries in an archive, with those of the archives in it.
    pub archive_entries: u64,
    /// How many times its own size compressed data may unpack to, beyond [`Self::free_expansion`].
    pub expansion_ratio: u64,
    /// Bytes that compressed data may unpack to, however small it is.
    pub free_expansion: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            file_bytes: 16 << 30,
            triangles: 500_000_000,
            repeated_triangles: 30_000_000,
            instances: 1_000_000,
            scene_depth: 256,
            archive_depth: 8,
            archive_entries: 5_000_000,
            expansion_ratio: 200,
            free_expansion: 128 << 20,
        }
    }
}

impl Limits {
    pub(crate) fn check_bytes(&self, bytes: u64) -> Result<()> {
        check(bytes, self.file_bytes, "bytes")
    }

    /// The most that `packed` bytes may unpack to.
    pub(crate) fn most_unpacked(&self, packed: u64) -> u64 {
        packed.saturating_mul(self.expansion_ratio).saturating_add(self.free_expansion)
    }

    pub(crate) fn check_triangles(&self, triangles: u64) -> Result<()> {
        // Three corners for each triangle must be countable in a `u32`.
        check(triangles, self.triangles.min(u64::from(u32::MAX) / 3), "triangles")
    }
}

/// Refuses a `count` of `things` above `limit`.
pub(crate) fn check(count: u64, limit: u64, things: &str) -> Result<()> {
    match count > limit {
        true => Err(Cause::OverLimit(format!("{count} {things}, and the limit is {limit}"))),
        false => Ok(()),
    }
}
