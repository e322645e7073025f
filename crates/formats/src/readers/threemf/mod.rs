//! 3MF: a zip of XML parts, with the production extension and slicers' projects.

mod build;
mod mesh;
mod objects;
mod package;
mod slicer;

pub(crate) use build::read;
