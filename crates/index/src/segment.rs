//! An immutable file of codes.
//!
//! The layout is a [`Header`], the shape ids in rising order, a checksum for each code, padding to
//! a cache line, and the codes. Opening checks only the header and ids. A code is checked each time
//! that it is read, so a search pays for no more than it touches.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use bytemuck::{Pod, Zeroable};
use memmap2::Mmap;

use crate::index::locked;
use crate::shortlist::{FEWEST_ROWS, Shortlist};
use crate::{Error, FORMAT_VERSION, Result, ShapeId};

const MAGIC: [u8; 8] = *b"SSKCODES";
const CACHE_LINE: usize = 64;

const _: () = assert!(cfg!(target_endian = "little"), "segments are mapped as little-endian");

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: u32,
    id: u32,
    rows: u32,
    code_len: u32,
}

impl Header {
    fn ids_end(&self) -> usize {
        size_of::<Self>() + 4 * self.rows as usize
    }

    fn checksums_end(&self) -> usize {
        self.ids_end() + 4 * self.rows as usize
    }

    fn codes_start(&self) -> usize {
        self.checksums_end().next_multiple_of(CACHE_LINE)
    }

    fn file_len(&self) -> u64 {
        self.codes_start() as u64 + u64::from(self.rows) * u64::from(self.code_len)
    }
}

/// The codes of some shapes, mapped from disk.
pub struct Segment {
    header: Header,
    map: Mmap,
    checksum: u32,
    shortlist_path: PathBuf,
    shortlist: Mutex<Option<Arc<Shortlist>>>,
}

impl Segment {
    /// Writes `codes`, which rise by shape and are all one length, and waits until they are on disk.
    /// Gives the checksum that [`Self::open`] asks for.
    pub fn write(folder: &Path, id: u32, codes: &[(ShapeId, &[u8])]) -> Result<u32> {
        let code_len = codes.first().map_or(0, |(_, code)| code.len());
        debug_assert!(codes.is_sorted_by(|a, b| a.0 < b.0 && b.1.len() == code_len));
        let (rows, code_len) = (codes.len() as u32, code_len as u32);
        let header = Header { magic: MAGIC, version: FORMAT_VERSION, id, rows, code_len };
        let mut front = bytemuck::bytes_of(&header).to_vec();
        front.extend(codes.iter().flat_map(|(shape, _)| shape.to_le_bytes()));
        let front_checksum = crc32fast::hash(&front);
        front.extend(codes.iter().flat_map(|&(shape, code)| checksum(shape, code).to_le_bytes()));
        front.resize(header.codes_start(), 0);

        let path = Self::path_in(folder, id);
        let pieces = std::iter::once(&front[..]).chain(codes.iter().map(|&(_, code)| code));
        write_durably(&path, pieces).map_err(Error::at(&path))?;
        Ok(front_checksum)
    }

    /// Maps segment `id`, whose header and ids must have the checksum `expected`.
    pub fn open(folder: &Path, id: u32, expected: u32) -> Result<Self> {
        let path = Self::path_in(folder, id);
        let map = match map(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Err(Error::DamagedSegment(id));
            }
            other => other.map_err(Error::at(&path))?,
        };
        let header = map.get(..size_of::<Header>()).map(bytemuck::pod_read_unaligned::<Header>);
        let header = header
            .filter(|header| header.file_len() == map.len() as u64)
            .filter(|header| crc32fast::hash(&map[..header.ids_end()]) == expected)
            .ok_or(Error::DamagedSegment(id))?;
        let shortlist_path = path.with_extension("cells");
        Ok(Self { header, map, checksum: expected, shortlist_path, shortlist: Mutex::default() })
    }

    fn path_in(folder: &Path, id: u32) -> PathBuf {
        folder.join(format!("{id:08}.codes"))
    }

    /// The segment that the file at `path` belongs to: all of its files share one stem.
    pub fn owning(path: &Path) -> Option<u32> {
        // The user may have chosen a folder for the index that holds other things too.
        path.extension()
            .filter(|it| ["codes", "cells", "partial"].iter().any(|ours| it == ours))?;
        path.file_stem()?.to_str().filter(|stem| stem.len() >= 8)?.parse().ok()
    }

    pub fn id(&self) -> u32 {
        self.header.id
    }

    /// The checksum of its header and ids.
    pub fn checksum(&self) -> u32 {
        self.checksum
    }

    /// Its shortlist, if it has a sound one by now.
    pub fn shortlist(&self) -> Option<Arc<Shortlist>> {
        let mut shortlist = locked(&self.shortlist);
        if shortlist.is_none() && self.shapes().len() >= FEWEST_ROWS {
            *shortlist = Shortlist::open(&self.shortlist_path, self).map(Arc::new);
        }
        shortlist.clone()
    }

    /// Gives a segment of `dbs-plus` codes its shortlist, if it is large enough and has none.
    pub fn ensure_shortlist(&self) -> Result<()> {
        if self.shapes().len() < FEWEST_ROWS || self.shortlist().is_some() {
            return Ok(());
        }
        Shortlist::write(&self.shortlist_path, self)
    }

    /// Throws away a damaged shortlist. Searches measure every code until a refresh makes another.
    pub fn discard_shortlist(&self) {
        // In a read-only index it stays, and is passed over again each time.
        let _ = fs::remove_file(&self.shortlist_path);
        *locked(&self.shortlist) = None;
    }

    /// The shape in each row, in rising order.
    pub fn shapes(&self) -> &[ShapeId] {
        bytemuck::cast_slice(&self.map[size_of::<Header>()..self.header.ids_end()])
    }

    pub fn row_of(&self, shape: ShapeId) -> Option<usize> {
        self.shapes().binary_search(&shape).ok()
    }

    /// Touches the codes in `rows`, so that the waits for their memory overlap.
    pub fn warm(&self, rows: &[u32]) {
        let (codes, len) = (&self.map[self.header.codes_start()..], self.header.code_len as usize);
        let lines = rows
            .iter()
            .flat_map(|&row| codes[row as usize * len..][..len].iter().step_by(CACHE_LINE));
        std::hint::black_box(lines.fold(0, |sum, byte| sum ^ byte));
    }

    /// The code in `row`, if it is as it was written.
    pub fn code(&self, row: usize) -> Result<&[u8]> {
        let len = self.header.code_len as usize;
        let code = &self.map[self.header.codes_start() + row * len..][..len];
        let checksums: &[u32] =
            bytemuck::cast_slice(&self.map[self.header.ids_end()..self.header.checksums_end()]);
        if checksum(self.shapes()[row], code) == checksums[row] {
            Ok(code)
        } else {
            Err(Error::DamagedSegment(self.id()))
        }
    }
}

/// Starting from the shape ties a code to its row.
fn checksum(shape: ShapeId, code: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(shape);
    hasher.update(code);
    hasher.finalize()
}

/// Maps one of the index's own files.
#[allow(unsafe_code)]
pub fn map(path: &Path) -> io::Result<Mmap> {
    let file = File::open(path)?;
    // SAFETY: the index's files are written once, before the catalogue names them, and after that
    // are only ever unlinked, which leaves a map valid.
    unsafe { Mmap::map(&file) }
}

/// Makes a file of `pieces` that outlasts a power cut, or leaves no file.
pub fn write_durably<'a>(
    path: &Path,
    mut pieces: impl Iterator<Item = &'a [u8]>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 20, File::create_new(path)?);
    let written = pieces
        .try_for_each(|piece| out.write_all(piece))
        .and_then(|()| out.into_inner()?.sync_all());
    if written.is_err() {
        let _ = fs::remove_file(path);
    } else if let Some(folder) = path.parent() {
        // Not every system can sync a folder. A name that is lost counts as damage, and is healed.
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
    }
    written
}
