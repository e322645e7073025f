//! Compression of a whole file, which may hold a model or a tar archive.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Read};

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use crate::allowance::Allowance;
use crate::error::Result;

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
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50, 0x2A, 0x4D, 0x18, ..] => Some(Self::Zstandard),
            _ => None,
        }
    }

    pub(super) fn decoder<'a>(self, input: impl Read + 'a) -> Box<dyn Read + 'a> {
        match self {
            Self::Gzip => Box::new(flate2::read::MultiGzDecoder::new(input)),
            Self::Xz => Box::new(lzma_rust2::XzReader::new_mem_limit(input, true, XZ_MEMORY_KIB)),
            Self::Bzip2 => Box::new(bzip2::read::MultiBzDecoder::new(input)),
            Self::Zstandard => Box::new(Frames(BufReader::new(input), FrameDecoder::new())),
        }
    }

    /// No stated size can be trusted, so the ratio is watched as the bytes unpack.
    pub fn unpack(self, packed: &[u8], allowance: &Allowance) -> Result<Vec<u8>> {
        const STEP: usize = 8 << 20;
        let (rest, mut bytes) = (Cell::new(packed), Vec::new());
        let mut decoder = self.decoder(Watched(&rest));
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

/// All the frames of a Zstandard stream. The library's own reader stops after the first.
struct Frames<R>(BufReader<R>, FrameDecoder);

impl<R: Read> Read for Frames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self(input, frame) = self;
        while frame.can_collect() == 0 {
            let step = if !frame.is_finished() {
                frame.decode_blocks(&mut *input, BlockDecodingStrategy::UptoBlocks(1)).map(drop)
            } else if input.fill_buf()?.is_empty() {
                return Ok(0);
            } else {
                frame.reset(&mut *input)
            };
            match step {
                Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                    length,
                    ..
                })) => _ = io::copy(&mut input.take(length.into()), &mut io::sink())?,
                other => other.map_err(io::Error::other)?,
            }
        }
        frame.read(buffer)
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
