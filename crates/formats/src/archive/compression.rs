//! Compression of a whole file, which may hold a model or a tar archive.

use std::cell::Cell;
use std::io::{self, Read};

use crate::allowance::Allowance;
use crate::error::{Cause, Result};

/// Above the dictionary of `xz -9`, which is 64 MiB.
const XZ_MEMORY_KIB: u32 = 512 << 10;

#[derive(Clone, Copy)]
pub(crate) enum Compression {
    Gzip,
    Xz,
    Bzip2,
    Zstandard,
}

impl Compression {
    pub fn of(start: &[u8]) -> Option<Self> {
        match start {
            [0x1F, 0x8B, 8, ..] => Some(Self::Gzip),
            [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => Some(Self::Bzip2),
            [0x28, 0xB5, 0x2F, 0xFD, ..] => Some(Self::Zstandard),
            _ => None,
        }
    }

    pub(super) fn decoder<'a>(self, input: impl Read + 'a) -> Result<Box<dyn Read + 'a>> {
        Ok(match self {
            Self::Gzip => Box::new(flate2::read::MultiGzDecoder::new(input)),
            Self::Xz => Box::new(lzma_rust2::XzReader::new_mem_limit(input, true, XZ_MEMORY_KIB)),
            Self::Bzip2 => Box::new(bzip2::read::MultiBzDecoder::new(input)),
            Self::Zstandard => {
                Box::new(ruzstd::decoding::StreamingDecoder::new(input).map_err(Cause::damaged)?)
            }
        })
    }

    /// No stated size can be trusted, so the ratio is watched as the bytes unpack.
    pub fn unpack(self, packed: &[u8], allowance: &Allowance) -> Result<Vec<u8>> {
        const STEP: usize = 8 << 20;
        let (rest, mut bytes) = (Cell::new(packed), Vec::new());
        let mut decoder = self.decoder(Watched(&rest))?;
        loop {
            bytes.try_reserve(STEP.min(packed.len() * 8))?;
            let length = decoder.by_ref().take(STEP as u64).read_to_end(&mut bytes)?;
            allowance.charge(length as u64)?;
            allowance.limits.check_bytes(bytes.len() as u64)?;
            let consumed = packed.len() - rest.get().len();
            if bytes.len() as u64 > allowance.limits.most_unpacked(consumed as u64) {
                return Err(allowance.refusal());
            } else if length < STEP {
                return Ok(bytes);
            }
        }
    }
}

/// Bytes whose owner can see how many are left while a decoder reads them.
struct Watched<'a>(&'a Cell<&'a [u8]>);

impl Read for Watched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut rest = self.0.get();
        rest.read(buffer).inspect(|_| self.0.set(rest))
    }
}
