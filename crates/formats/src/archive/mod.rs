//! Models inside archives, read without unpacking to disk.

mod compression;
mod container;
mod input;
mod naming;
mod rar;
mod seven_zip;
mod shelf;
mod tar;
mod walk;
mod zip;

pub(crate) use compression::Compression;
pub(crate) use container::{Archive, unpacked};
pub(crate) use input::Input;
pub(crate) use shelf::Shelf;
pub use walk::{Member, Packed};
pub(crate) use walk::{Walk, find};
pub(crate) use zip::Zip;
