//! Turns STEP and IGES boundary models into meshes.
//!
//! STEP is read here: `exchange` parses the text, `product` finds the bodies and their places,
//! `body` cuts their edges into chords, and `face` fills each face, on the curves and surfaces of
//! `geometry`. IGES, and STEP that loses faces here, goes to [`OpenCascade`] if it is installed.

mod assembly;
mod body;
mod error;
mod exchange;
mod face;
mod geometry;
mod limits;
mod opencascade;
mod parts;
mod product;
mod reader;

pub use assembly::{Assembly, Instance, Solid};
pub use error::Error;
pub use opencascade::{Format, OpenCascade};
pub use parts::fetch_parts;
use reader::Reader;

/// Rises whenever a file would give another mesh than before.
pub const VERSION: u32 = 2;

/// Fetches a file that an assembly names, by its path from the assembly's folder, or says why not.
///
/// The path is relative and has `/` between its names. It may begin with `..`.
pub type Siblings<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>, String>;

/// Reads a STEP file, with OpenCASCADE's help where that is needed and installed.
pub fn read_step(bytes: &[u8], siblings: Siblings) -> Result<Assembly, Error> {
    read_step_with(bytes, siblings, OpenCascade::shared())
}

/// Reads a STEP file, with the help of this `helper` where that is needed.
pub fn read_step_with(
    bytes: &[u8],
    siblings: Siblings,
    helper: &OpenCascade,
) -> Result<Assembly, Error> {
    Reader::read(bytes, siblings, Some(helper))
}

/// Reads a STEP file without starting any other program.
pub fn read_step_natively(bytes: &[u8], siblings: Siblings) -> Result<Assembly, Error> {
    Reader::read(bytes, siblings, None)
}

/// Reads an IGES file through OpenCASCADE.
pub fn read_iges(bytes: &[u8]) -> Result<Assembly, Error> {
    OpenCascade::shared().read(bytes, Format::Iges)
}
