//! Tar archives, plain or compressed.

use std::io::Read;

use super::container::{Entry, Visit, unpacked};
use super::{Compression, Input};
use crate::allowance::{Allowance, read_entry};
use crate::error::Result;

pub(super) const BLOCK: usize = 512;

pub(super) fn is_header(start: &[u8]) -> bool {
    matches!(start.get(257..263), Some(b"ustar\0" | b"ustar ")) || is_old_header(start)
}

/// The oldest kind has no signature, only a checksum.
fn is_old_header(start: &[u8]) -> bool {
    start.get(..BLOCK).filter(|block| block.contains(&0)).is_some_and(|block| {
        let mut header = tar::Header::from_byte_slice(block).clone();
        header.cksum().is_ok_and(|stated| {
            header.set_cksum();
            header.cksum().is_ok_and(|found| found == stated)
        })
    })
}

/// Whether `input` unpacks to a tar archive.
pub(super) fn is_in(input: &Input, compression: Compression) -> Result<bool> {
    let mut start = Vec::with_capacity(BLOCK);
    compression.decoder(input.clone()).take(BLOCK as u64).read_to_end(&mut start)?;
    Ok(is_header(&start))
}

pub(super) fn for_each(
    input: &Input,
    compression: Option<Compression>,
    allowance: &Allowance,
    visit: Visit,
) -> Result<()> {
    let Some(compression) = compression else {
        return visit_all(tar::Archive::new(input.clone()).entries_with_seek()?, allowance, visit);
    };
    // Long names are unpacked before any size is known, so the stream itself is capped too.
    let stream = compression.decoder(input.clone()).take(allowance.bytes_left());
    visit_all(tar::Archive::new(stream).entries()?, allowance, visit)
}

fn visit_all(entries: tar::Entries<impl Read>, allowance: &Allowance, visit: Visit) -> Result<()> {
    for entry in entries {
        let mut entry = entry?;
        let size = entry.size();
        allowance.charge(size)?;
        if entry.header().entry_type().is_file() {
            let name = &entry.path_bytes().into_owned();
            let take = &mut || read_entry(&mut entry, size, &allowance.limits).map(unpacked);
            if visit(Entry { name, size, take }).is_break() {
                break;
            }
        }
    }
    Ok(())
}
