//! Reads 3D model files and the archives that hold them.
//!
//! An [`Address`] names a model, a [`Reader`] fetches its bytes as a [`Source`], and reading those
//! gives a [`Model`]: one mesh for the whole, and [`Part`]s on request.
//!
//! ```no_run
//! use shapeseek_formats::{Address, Reader};
//!
//! let model = Reader::default().open(&Address::parse("pack.zip!plates/1.3mf#bracket"))?;
//! println!("{} square {:?}", model.mesh.area(), model.unit);
//! # Ok::<(), shapeseek_formats::Error>(())
//! ```

mod address;
mod allowance;
mod archive;
mod binary;
mod bytes;
mod error;
mod format;
mod kind;
mod limits;
mod model;
mod names;
mod parts;
mod polygon;
mod reader;
mod readers;
mod scene;
mod siblings;
mod sniff;
mod source;
mod surface;
mod text;
mod xml;

pub use address::{Address, escape_path, unescape_path};
pub use archive::{Member, Packed};
pub use error::{Cause, Error, Place};
pub use format::Format;
pub use kind::{Kind, classify};
pub use limits::Limits;
pub use model::{Model, Unit};
pub use parts::Part;
pub use reader::{Reader, read};
pub use readers::cad::has_opencascade;
pub use source::{Content, Source};
