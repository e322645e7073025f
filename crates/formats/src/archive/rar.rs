//! RAR archives.

use std::cell::RefCell;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::rc::Rc;

use rars::{Archive, ArchiveMemberMeta, ArchiveReadOptions, ErrorKind, ExtractionDecision};

use super::Input;
use super::container::{Entry, Unpack, Visit, encrypted, split, unpacked};
use crate::allowance::Allowance;
use crate::error::{Cause, Result};

pub(super) const MAGIC: &[u8] = b"Rar!\x1A\x07";
const DICTIONARY_BYTES: u64 = 1 << 30;

pub(super) fn for_each(input: Input, allowance: &Allowance, visit: Visit) -> Result<()> {
    let options = ArchiveReadOptions::new()
        .with_max_header_count(allowance.limits.archive_entries)
        .with_max_member_output_bytes(allowance.limits.file_bytes.min(allowance.bytes_left()))
        .with_rar50_dictionary_size_limit(DICTIONARY_BYTES);
    let size = input.size();
    let archive = rars::ArchiveReader::read_reader_with_options(input, options)?;
    if archive.member_refs().any(|member| member.is_solid()) {
        return for_each_solid(&archive, options, allowance, visit);
    }
    for (index, member) in archive.members().enumerate() {
        let take = &mut || {
            check_whole(&member.meta)?;
            allowance.charge_entry(member.meta.unpacked_size, member.meta.packed_size.min(size))?;
            Ok(unpacked(archive.read_member_at_with_options(index, options)?.unwrap_or_default()))
        };
        if offer(&member.meta, take, visit).is_break() {
            break;
        }
    }
    Ok(())
}

/// Each member needs those before it. The library pushes their bytes, so a member is visited when
/// the next one begins.
fn for_each_solid(
    archive: &Archive,
    options: ArchiveReadOptions,
    allowance: &Allowance,
    visit: Visit,
) -> Result<()> {
    let (sink, mut last, mut refusal) = (Sink::default(), None, Ok(()));
    let mut hand_over = |meta: Option<ArchiveMemberMeta>| match meta {
        Some(meta) => offer(&meta, &mut || Ok(unpacked(sink.0.take())), visit),
        None => ControlFlow::Continue(()),
    };
    archive.extract_with_control(options, |member| {
        if hand_over(last.take()).is_break() {
            return Ok(ExtractionDecision::Stop);
        }
        if member.meta.is_directory || member.meta.is_redirection {
            return Ok(ExtractionDecision::Skip);
        }
        refusal =
            check_whole(&member.meta).and_then(|()| allowance.charge(member.meta.unpacked_size));
        if refusal.is_err() {
            return Ok(ExtractionDecision::Stop);
        }
        sink.0.borrow_mut().clear();
        last = Some(member.meta.clone());
        Ok(ExtractionDecision::Extract(Box::new(sink.clone())))
    })?;
    _ = hand_over(last);
    refusal
}

fn offer(
    meta: &ArchiveMemberMeta,
    take: &mut dyn FnMut() -> Result<Unpack>,
    visit: Visit,
) -> ControlFlow<()> {
    match meta.is_directory || meta.is_redirection {
        true => ControlFlow::Continue(()),
        false => visit(Entry { name: &meta.name, size: meta.unpacked_size, take }),
    }
}

fn check_whole(meta: &ArchiveMemberMeta) -> Result<()> {
    if meta.is_split_before || meta.is_split_after {
        return Err(split());
    }
    if meta.is_encrypted { Err(encrypted()) } else { Ok(()) }
}

#[derive(Clone, Default)]
struct Sink(Rc<RefCell<Vec<u8>>>);

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().try_reserve(bytes.len())?;
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl From<rars::Error> for Cause {
    fn from(error: rars::Error) -> Self {
        let message = error.to_string();
        match error.kind() {
            ErrorKind::PasswordRequired | ErrorKind::BadPassword => encrypted(),
            ErrorKind::UnsupportedFeature if message.contains("encrypt") => encrypted(),
            ErrorKind::UnsupportedFormat | ErrorKind::UnsupportedFeature => {
                Self::Unsupported(message)
            }
            ErrorKind::ResourceLimit => Self::OverLimit(message),
            ErrorKind::Io | ErrorKind::SourceChanged => {
                Self::Io { kind: io::ErrorKind::Other, message }
            }
            _ => Self::damaged(message),
        }
    }
}
