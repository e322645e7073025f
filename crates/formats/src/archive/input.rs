//! The bytes of an archive, on disk or in memory.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use crate::bytes::Bytes;
use crate::kind::is_first_volume;

/// A seekable reader whose clones share the bytes, each with a position of its own.
pub(crate) enum Input {
    Disk(BufReader<SharedFile>),
    Memory(Cursor<SharedBytes>),
}

/// One file, or the volumes that one was cut into.
#[derive(Clone)]
pub(crate) struct SharedFile {
    path: Arc<Path>,
    /// Each with the place where it starts.
    volumes: Arc<[(u64, Mutex<File>)]>,
    size: u64,
    at: u64,
}

#[derive(Clone)]
pub(crate) struct SharedBytes(Arc<Bytes>);

/// Large enough that a network share is not asked for crumbs.
const BUFFER_BYTES: usize = 64 << 10;

impl Input {
    /// Opens `path`, and after `a.7z.001` also `a.7z.002` and so on.
    pub fn disk(path: &Path) -> io::Result<Self> {
        let later = (2..).map(|number| path.with_extension(format!("{number:03}")));
        let later = later.take_while(|next| is_first_volume(path) && next.is_file());
        let (mut volumes, mut size) = (Vec::new(), 0);
        for path in [path.to_owned()].into_iter().chain(later) {
            let (start, file) = (size, File::open(path)?);
            size += file.metadata()?.len();
            volumes.push((start, Mutex::new(file)));
        }
        let file = SharedFile { path: path.into(), volumes: volumes.into(), size, at: 0 };
        Ok(Self::Disk(BufReader::with_capacity(BUFFER_BYTES, file)))
    }

    pub fn memory(bytes: Arc<Bytes>) -> Self {
        Self::Memory(Cursor::new(SharedBytes(bytes)))
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Disk(reader) => Some(&reader.get_ref().path),
            Self::Memory(_) => None,
        }
    }

    pub fn size(&self) -> u64 {
        match self {
            Self::Disk(reader) => reader.get_ref().size,
            Self::Memory(cursor) => cursor.get_ref().0.len() as u64,
        }
    }
}

/// A clone starts at the beginning.
impl Clone for Input {
    fn clone(&self) -> Self {
        match self {
            Self::Disk(reader) => {
                let file = SharedFile { at: 0, ..reader.get_ref().clone() };
                Self::Disk(BufReader::with_capacity(BUFFER_BYTES, file))
            }
            Self::Memory(cursor) => Self::Memory(Cursor::new(cursor.get_ref().clone())),
        }
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Disk(reader) => reader.read(buffer),
            Self::Memory(cursor) => cursor.read(buffer),
        }
    }
}

impl Seek for Input {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        match (self, to) {
            // A relative seek keeps what is buffered.
            (Self::Disk(reader), SeekFrom::Start(at)) if at <= reader.get_ref().size => {
                let now = reader.stream_position()?;
                reader.seek_relative(at.wrapping_sub(now) as i64).map(|()| at)
            }
            (Self::Disk(reader), SeekFrom::Current(0)) => reader.stream_position(),
            (Self::Disk(reader), _) => reader.seek(to),
            (Self::Memory(cursor), _) => cursor.seek(to),
        }
    }
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let at = self.at.min(self.size);
        let (start, file) = &self.volumes[self.volumes.partition_point(|v| v.0 <= at) - 1];
        let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(at - start))?;
        file.read(buffer).inspect(|&length| self.at += length as u64)
    }
}

impl Seek for SharedFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let at = match to {
            SeekFrom::Start(at) => Some(at),
            SeekFrom::End(offset) => self.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.at.checked_add_signed(offset),
        };
        self.at = at.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.at)
    }
}

impl AsRef<[u8]> for SharedBytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}
