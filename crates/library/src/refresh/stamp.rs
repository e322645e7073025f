//! Telling that a file is unchanged without reading it.

use std::fs::Metadata;
use std::sync::OnceLock;
use std::time::{SystemTime, UNIX_EPOCH};

use crate::{Format, formats};

const SECOND: i64 = 1_000_000_000;

/// What the file system says of a file. The default stands for one that is missing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stamp {
    pub size: u64,
    /// In seconds since 1970.
    pub modified: i64,
    /// When its bytes, and when anything about it, last changed, in nanoseconds. A program can put
    /// the first back, as `cp -p` does, but not the second.
    times: [i64; 2],
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        let modified = metadata.modified().map_or(0, nanoseconds);
        #[cfg(unix)]
        let changed = {
            use std::os::unix::fs::MetadataExt;
            metadata.ctime().wrapping_mul(SECOND).wrapping_add(metadata.ctime_nsec())
        };
        #[cfg(not(unix))]
        let changed = modified;
        let seconds = modified.div_euclid(SECOND);
        Self { size: metadata.len(), modified: seconds, times: [modified, changed] }
    }

    /// Whether a write from now on would change the stamp. Within one tick of the file system's
    /// clock it need not, and on some the tick is two seconds.
    pub fn is_settled(&self) -> bool {
        self.was_settled_at(SystemTime::now())
    }

    pub fn was_settled_at(&self, time: SystemTime) -> bool {
        let changed = self.times[1];
        let tick = if changed % (SECOND / 100) == 0 { 2 * SECOND } else { SECOND / 100 };
        // Far in the future is a server's clock that is out, which waiting will not cure.
        !(-60 * SECOND..tick).contains(&nanoseconds(time).wrapping_sub(changed))
    }

    /// Whether the stamp all but names its file: no copy has the same change time, unless the file
    /// system keeps none or keeps it coarsely.
    pub fn is_telling(&self) -> bool {
        cfg!(unix) && self.times[1] % (SECOND / 100) != 0
    }

    /// One number for this stamp, those of the file's `siblings`, and the readers' versions.
    pub fn with_siblings(&self, siblings: &[Stamp]) -> i64 {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&Format::ALL.map(Format::reader_version).iter().sum::<u32>().to_le_bytes());
        for stamp in std::iter::once(self).chain(siblings) {
            hasher.update(&stamp.size.to_le_bytes()).update(bytemuck::bytes_of(&stamp.times));
        }
        bytemuck::pod_read_unaligned(&hasher.finalize().as_bytes()[..8])
    }
}

/// Marks the stamp of a file with a CAD model that lacked something. The mark changes when
/// OpenCASCADE is installed, which is the one way for such a file to become readable unchanged.
#[derive(Default)]
pub struct LackingMark(OnceLock<bool>);

impl LackingMark {
    pub fn mark(&self, stamp: i64) -> i64 {
        stamp ^ if *self.0.get_or_init(formats::has_opencascade) { 2 } else { 1 }
    }

    /// Whether a file that was stamped `old` would be read as it was. Looking for OpenCASCADE starts
    /// a program, so it is done only for a marked stamp.
    pub fn agrees(&self, old: i64, now: i64) -> bool {
        old == now || (Self::is_all_that_differs(old, now) && old == self.mark(now))
    }

    pub fn is_all_that_differs(old: i64, now: i64) -> bool {
        matches!(old ^ now, 0..=2)
    }
}

fn nanoseconds(time: SystemTime) -> i64 {
    match time.duration_since(UNIX_EPOCH) {
        Ok(after) => after.as_nanos() as i64,
        Err(before) => (before.duration().as_nanos() as i64).wrapping_neg(),
    }
}
