//! 7z archives.

use std::io::Read;

use sevenz_rust2::{Archive, ArchiveEntry, BlockDecoder, Error, Password};

use super::Input;
use super::container::{Entry, Visit, encrypted, unpacked};
use crate::allowance::{Allowance, read_entry};
use crate::error::{Cause, Result};

pub(super) const MAGIC: &[u8] = b"7z\xBC\xAF\x27\x1C";
/// Above the largest dictionary that 7-Zip offers, which is 1.5 GiB, with its tables.
const DECODER_KIB: usize = 2 << 20;
const HEADER_KIB: usize = 512 << 10;

pub(super) fn for_each(mut input: Input, allowance: &Allowance, visit: Visit) -> Result<()> {
    let password = Password::empty();
    let archive = Archive::read_with_memory_limit(&mut input, &password, HEADER_KIB)?;
    for block in 0..archive.blocks.len() {
        let decoder = BlockDecoder::new_with_memory_limit(
            1,
            DECODER_KIB,
            block,
            &archive,
            &password,
            &mut input,
        );
        // A block is one stream. What is passed over is still unpacked, unless nothing follows it.
        let entries = &archive.files[archive.stream_map.block_first_file_index[block]..];
        let mut left = entries[..decoder.entry_count()].iter();
        let mut ending = None;
        let decoded = decoder.for_each_entries(&mut |entry: &ArchiveEntry, data: &mut dyn Read| {
            let (name, size) = (entry.name.as_bytes(), entry.size);
            let take = &mut || read_entry(&mut *data, size, &allowance.limits).map(unpacked);
            if let Err(refusal) = allowance.charge(size) {
                ending = Some(Err(refusal));
            } else if is_file(entry) && visit(Entry { name, size, take }).is_break() {
                ending = Some(Ok(()));
            }
            left.next();
            Ok(ending.is_none() && left.len() > 0)
        });
        if let Some(ending) = ending {
            return ending;
        }
        // A block that is locked or damaged takes its own files with it, and no others.
        let Err(cause) = decoded.map_err(Cause::from) else { continue };
        for entry in left.filter(|entry| is_file(entry)) {
            let take = &mut || Err(cause.clone());
            if visit(Entry { name: entry.name.as_bytes(), size: entry.size, take }).is_break() {
                return Ok(());
            }
        }
    }
    Ok(())
}

/// Unix file modes ride in the upper half of the attributes.
fn is_file(entry: &ArchiveEntry) -> bool {
    const LINK: u32 = 0o120_000;
    !entry.is_directory && entry.windows_attributes >> 16 & 0o170_000 != LINK
}

impl From<Error> for Cause {
    fn from(error: Error) -> Self {
        match error {
            Error::Io(error, _) | Error::FileOpen(error, _) => error.into(),
            Error::PasswordRequired => encrypted(),
            Error::UnsupportedCompressionMethod(method) if method.contains("AES") => encrypted(),
            Error::UnsupportedCompressionMethod(method) => {
                Self::Unsupported(format!("the 7z method {method} cannot be read"))
            }
            Error::MaxMemLimited { .. } => Self::OverLimit(error.to_string()),
            Error::Other(why) => Self::damaged(why),
            other => Self::damaged(other),
        }
    }
}
