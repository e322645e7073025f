//! How much one file may unpack to.

use std::io::Read;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::Limits;
use crate::bytes::Bytes;
use crate::error::{Cause, Result};
use crate::limits::check;

/// What a file has used of its limits. All that is packed within it draws on the same allowance.
pub(crate) struct Allowance {
    pub limits: Limits,
    /// The bytes that there are to unpack, and those that have been made of them.
    stored: AtomicU64,
    made: AtomicU64,
    /// Bytes that entries have had beyond the ratio to their own packed sizes.
    excess: AtomicU64,
    entries: AtomicU64,
    is_spent: AtomicBool,
}

impl Allowance {
    pub fn new(limits: &Limits, stored: u64) -> Self {
        let [stored, made, excess, entries] = [stored, 0, 0, 0].map(AtomicU64::new);
        Self { limits: *limits, stored, made, excess, entries, is_spent: false.into() }
    }

    /// Counts a further file of `size` bytes as part of this one.
    pub fn add_stored(&self, size: u64) {
        self.stored.fetch_add(size, Relaxed);
    }

    pub fn bytes_left(&self) -> u64 {
        self.limits.most_unpacked(self.stored.load(Relaxed)).saturating_sub(self.made.load(Relaxed))
    }

    /// Whether the file as a whole has passed a limit, so that nothing more of it will be read.
    pub fn is_spent(&self) -> bool {
        self.is_spent.load(Relaxed)
    }

    pub fn count_entry(&self) -> Result<()> {
        if self.is_spent() {
            return Err(self.refusal());
        }
        let entries = self.entries.fetch_add(1, Relaxed) + 1;
        check(entries, self.limits.archive_entries, "entries in an archive")
            .inspect_err(|_| self.is_spent.store(true, Relaxed))
    }

    /// Pays for unpacking `size` bytes.
    pub fn charge(&self, size: u64) -> Result<()> {
        if add_within(&self.made, size, self.limits.most_unpacked(self.stored.load(Relaxed))) {
            return Ok(());
        }
        self.is_spent.store(true, Relaxed);
        Err(self.refusal())
    }

    /// Pays for unpacking `size` bytes from `packed` bytes that serve no other entry.
    pub fn charge_entry(&self, size: u64, packed: u64) -> Result<()> {
        match add_within(&self.excess, self.beyond_ratio(size, packed), self.limits.free_expansion)
        {
            true => self.charge(size),
            false => Err(self.refusal()),
        }
    }

    /// Pays for a `member` that was read to a mesh of `mesh_bytes`, so that small bombs add up.
    ///
    /// An ordinary model keeps within the ratio, and costs nothing.
    pub fn charge_member(&self, member: &Self, mesh_bytes: u64) {
        let made = member.made.load(Relaxed).max(mesh_bytes);
        _ = self.charge(self.beyond_ratio(made, member.stored.load(Relaxed)));
    }

    fn beyond_ratio(&self, size: u64, packed: u64) -> u64 {
        size.saturating_sub(packed.saturating_mul(self.limits.expansion_ratio))
    }

    #[cold]
    pub fn refusal(&self) -> Cause {
        let ratio = self.limits.expansion_ratio;
        Cause::OverLimit(format!("it unpacks to over {ratio} times its size, which is the limit"))
    }
}

/// Adds `amount` to `total`, unless that would take it past `most`.
fn add_within(total: &AtomicU64, amount: u64, most: u64) -> bool {
    let add = |sum: u64| sum.checked_add(amount).filter(|&sum| sum <= most);
    total.fetch_update(Relaxed, Relaxed, add).is_ok()
}

/// Reads an entry that is stated to hold `size` bytes, and no more than that.
pub(crate) fn read_entry(mut entry: impl Read, size: u64, limits: &Limits) -> Result<Bytes> {
    limits.check_bytes(size)?;
    let bytes = Bytes::read_exact(&mut entry, size)?;
    // Reading on to the end is what makes a decompressor test its checksum.
    match entry.read(&mut [0])? {
        0 => Ok(bytes),
        _ => Err(Cause::damaged(format_args!("it holds more than the stated {size} bytes"))),
    }
}
