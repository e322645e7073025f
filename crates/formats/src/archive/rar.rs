//! RAR archives, whole or in volumes. A file belongs to the volume that its unpacking starts in.

use std::cell::RefCell;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rars::{Archive, ArchiveMemberMeta, ArchiveReadOptions, ErrorKind, rar15_40, rar50};

use super::Input;
use super::container::{Entry, Unpack, Visit, encrypted, split, unpacked};
use crate::allowance::Allowance;
use crate::error::{Cause, Result};

pub(super) const MAGIC: &[u8] = b"Rar!\x1A\x07";
const DICTIONARY_BYTES: u64 = 1 << 30;

/// The volumes that follow one, for as long as they go on with its work.
struct Later<'a> {
    path: Option<PathBuf>,
    allowance: &'a Allowance,
}

pub(super) fn for_each(input: Input, allowance: &Allowance, visit: Visit) -> Result<()> {
    let (size, path) = (input.size(), input.path().map(Path::to_owned));
    let has_earlier = path.as_deref().and_then(|path| volume_beside(path, -1)).is_some();
    let mut later = Later { path, allowance };
    let archive = open(input, allowance)?;
    if archive.is_solid() {
        return match archive.members().next().filter(|_| is_continuation(&archive)) {
            Some(_) if !has_earlier => Err(split()),
            Some(first) => {
                _ = offer_rest(&first.meta, has_earlier, visit);
                Ok(())
            }
            None => for_each_solid(archive, later, visit),
        };
    }
    for (meta, alone) in singly(archive) {
        let take = &mut || {
            if meta.is_encrypted {
                return Err(encrypted());
            }
            let (mut pieces, mut packed) = (vec![alone.clone()], meta.packed_size.min(size));
            while pieces.last().is_some_and(is_unfinished) {
                let next = later.next()?.and_then(|volume| singly(volume).next());
                let (next, piece) = next.ok_or_else(|| later.missing())?;
                packed = packed.saturating_add(next.packed_size);
                pieces.push(piece);
            }
            allowance.charge_entry(meta.unpacked_size, packed)?;
            let options = options(allowance).with_max_member_output_bytes(meta.unpacked_size);
            allowance.limits.check_bytes(meta.unpacked_size)?;
            Ok(Box::new(move || {
                let bytes = rars::read_volume_member_at_with_options(&pieces, 0, options)?;
                Ok(bytes.unwrap_or_default().into())
            }) as Unpack)
        };
        let flow = match meta.is_split_before {
            true => offer_rest(&meta, has_earlier, visit),
            false => offer(&meta, take, visit),
        };
        if flow.is_break() {
            break;
        }
    }
    Ok(())
}

/// Each member needs those before it. The library pushes their bytes, so a member is visited when
/// the next one begins.
fn for_each_solid(first: Archive, mut later: Later, visit: Visit) -> Result<()> {
    let (allowance, mut volumes) = (later.allowance, vec![first]);
    while let Some(next) = later.next()? {
        volumes.push(next);
    }
    if volumes.last().is_some_and(is_unfinished) {
        return Err(later.missing());
    }
    let members = rars::volume_members(&volumes)?.into_iter().map(|member| member.meta);
    let mut members = members.filter(|meta| !meta.is_redirection);
    let (sink, mut last, mut ending) = (Sink::default(), None, None);
    let mut hand_over = |meta: Option<ArchiveMemberMeta>| match meta {
        Some(meta) => offer(&meta, &mut || Ok(unpacked(sink.0.take())), visit),
        None => ControlFlow::Continue(()),
    };
    let extracted = rars::extract_volumes_to_with_options(&volumes, options(allowance), |_| {
        let flow = hand_over(std::mem::replace(&mut last, members.next()));
        let size = last.as_ref().map_or(0, |meta| meta.unpacked_size);
        ending = if flow.is_break() { Some(Ok(())) } else { allowance.charge(size).err().map(Err) };
        sink.0.borrow_mut().clear();
        match ending {
            // An error is the only way to stop it.
            Some(_) => Err(io::Error::from(io::ErrorKind::Interrupted).into()),
            None => Ok(Box::new(sink.clone())),
        }
    });
    ending.unwrap_or_else(|| Ok(extracted.map(|()| _ = hand_over(last))?))
}

impl Later<'_> {
    fn next(&mut self) -> Result<Option<Archive>> {
        let Some(path) = self.path.as_deref().and_then(|path| volume_beside(path, 1)) else {
            return Ok(None);
        };
        let input = Input::disk(&path)?;
        self.allowance.add_stored(input.size());
        self.path = Some(path);
        Ok(Some(open(input, self.allowance)?).filter(is_continuation))
    }

    fn missing(&self) -> Cause {
        match self.path {
            Some(_) => Cause::Lacking("it goes on in a volume that is missing".to_owned()),
            None => split(),
        }
    }
}

/// The volume `step` places on from the one at `path`, if it is there.
///
/// They are named `pack.part1.rar`, `pack.part2.rar`, or else `pack.rar`, `pack.r00`, `pack.r01`.
fn volume_beside(path: &Path, step: i32) -> Option<PathBuf> {
    let (stem, extension) = (path.with_extension(""), path.extension()?.to_str()?);
    let stepped = |digits: &str| digits.parse::<u32>().ok()?.checked_add_signed(step);
    let by_part = || {
        let (word, digits) = stem.extension()?.to_str()?.split_at_checked("part".len())?;
        let part = format!("{word}{:01$}", stepped(digits)?, digits.len());
        let other = stem.with_extension(part).with_added_extension(extension);
        word.eq_ignore_ascii_case("part").then_some(other)
    };
    let by_extension = || {
        let (letter, digits) =
            extension.split_at_checked(1).filter(|e| matches!(e.0, "r" | "R"))?;
        Some(path.with_extension(match (digits, step) {
            ("ar" | "AR", 1) => format!("{letter}00"),
            ("00", -1) => if letter == "r" { "rar" } else { "RAR" }.to_owned(),
            _ => format!("{letter}{:02}", stepped(digits)?),
        }))
    };
    [by_part(), by_extension()].into_iter().flatten().find(|other| other.is_file())
}

fn options(allowance: &Allowance) -> ArchiveReadOptions<'static> {
    ArchiveReadOptions::new()
        .with_max_header_count(allowance.limits.archive_entries)
        .with_max_member_output_bytes(allowance.limits.file_bytes.min(allowance.bytes_left()))
        .with_rar50_dictionary_size_limit(DICTIONARY_BYTES)
}

fn open(input: Input, allowance: &Allowance) -> Result<Archive> {
    Ok(rars::ArchiveReader::read_reader_with_options(input, options(allowance))?)
}

fn is_continuation(volume: &Archive) -> bool {
    volume.member_refs().next().is_some_and(|first| first.is_split_before() || first.is_solid())
}

fn is_unfinished(volume: &Archive) -> bool {
    volume.members().last().is_some_and(|last| last.meta.is_split_after)
}

/// Each member with an archive of it alone, since the library passes all others to reach one.
fn singly(mut archive: Archive) -> impl Iterator<Item = (ArchiveMemberMeta, Archive)> {
    let (old, new) = match &mut archive {
        Archive::Rar15To40(old) => (std::mem::take(&mut old.blocks), Vec::new()),
        Archive::Rar50Plus(new) => (Vec::new(), std::mem::take(&mut new.blocks)),
        _ => Default::default(),
    };
    let mut old = old.into_iter().filter(|block| matches!(block, rar15_40::Block::File(_)));
    let mut new = new.into_iter().filter(|block| matches!(block, rar50::Block::File(_)));
    std::iter::from_fn(move || {
        let mut alone = archive.clone();
        match &mut alone {
            Archive::Rar15To40(alone) => alone.blocks.push(old.next()?),
            Archive::Rar50Plus(alone) => alone.blocks.push(new.next()?),
            _ => return None,
        }
        let meta = alone.members().next()?.meta;
        Some((meta, alone))
    })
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

/// Offers the end of what an earlier volume began. If that is there, this is no model of its own.
fn offer_rest(meta: &ArchiveMemberMeta, has_earlier: bool, visit: Visit) -> ControlFlow<()> {
    let name = [&meta.name[..], if has_earlier { b".continued" } else { b"" }].concat();
    visit(Entry { name: &name, size: meta.unpacked_size, take: &mut || Err(split()) })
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
