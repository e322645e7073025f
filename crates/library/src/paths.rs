//! Paths as the index stores them: bytes, with `/` between folders.

use std::borrow::Cow;
use std::fs::Metadata;
use std::path::Path;

use bstr::{ByteSlice, ByteVec};

pub fn to_bytes(path: &Path) -> Vec<u8> {
    let bytes = Vec::from_path_lossy(path);
    if cfg!(windows) { bytes.replace(b"\\", b"/") } else { bytes.into_owned() }
}

pub fn from_bytes(path: &[u8]) -> Cow<'_, Path> {
    path.to_path_lossy()
}

/// Whether `path` is a URL or absolute, as merged records can be. No refresh touches such a file.
pub fn is_external(path: &[u8]) -> bool {
    path.contains_str("://") || from_bytes(path).has_root()
}

/// Where there are no such numbers, all folders have the same.
pub fn inode_and_device(metadata: &Metadata) -> (u64, u64) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        (metadata.ino(), metadata.dev())
    }
    #[cfg(not(unix))]
    (u64::from(metadata.is_dir()), 0)
}

/// `path` itself, then each folder above it, but for the library's own.
pub fn ancestors(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::successors(Some(path), |path| Some(&path[..path.rfind_byte(b'/')?]))
}
