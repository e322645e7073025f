//! A whole file in memory.

use std::fs::File;
use std::io::Read;
use std::ops::Deref;

use memmap2::MmapMut;

use crate::Limits;
use crate::error::Result;

/// From this size on, filling ordinary pages takes longer than parsing them.
const LARGE: u64 = 4 << 20;

/// Files are copied and never mapped, since a user's file can shrink under a map.
pub(crate) enum Bytes {
    Heap(Vec<u8>),
    /// Anonymous memory, in huge pages where the system gives them.
    Large(MmapMut),
}

impl Bytes {
    /// Reads exactly `size` bytes. Memory is only touched as they arrive, so `size` may be a lie.
    pub fn read_exact(mut from: impl Read, size: u64) -> Result<Self> {
        if size < LARGE {
            let mut bytes = vec![0; size as usize];
            from.read_exact(&mut bytes)?;
            return Ok(Self::Heap(bytes));
        }
        let mut memory = MmapMut::map_anon(size as usize)?;
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        from.read_exact(&mut memory)?;
        Ok(Self::Large(memory))
    }

    pub fn of_file(file: File, limits: &Limits) -> Result<Self> {
        let size = file.metadata()?.len();
        limits.check_bytes(size)?;
        if size >= LARGE {
            return Self::read_exact(file, size);
        }
        // Pipes state no size. The spare byte lets the end be seen without the buffer growing.
        let mut bytes = Vec::with_capacity(size as usize + 1);
        file.take(limits.file_bytes.saturating_add(1)).read_to_end(&mut bytes)?;
        limits.check_bytes(bytes.len() as u64)?;
        Ok(Self::Heap(bytes))
    }

    /// Gives the system back the memory of about the first `length` bytes, which may then read as 0.
    #[allow(unsafe_code)]
    pub fn release_start(&mut self, length: usize) {
        #[cfg(unix)]
        if let Self::Large(memory) = self {
            const HUGE_PAGE: usize = 2 << 20;
            let length = length.min(memory.len()) / HUGE_PAGE * HUGE_PAGE;
            // SAFETY: on a private, anonymous map this at most writes zeros, and nothing borrows it.
            let _ = unsafe {
                memory.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, 0, length)
            };
        }
    }
}

impl From<Vec<u8>> for Bytes {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Heap(bytes)
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Heap(bytes) => bytes,
            Self::Large(memory) => memory,
        }
    }
}
