//! STL, binary and text.

mod binary;
mod text;

pub(crate) use self::binary::{consume_binary, has_binary_facet, has_binary_length};
pub(crate) use self::text::has_facets;
use crate::error::Result;
use crate::text::decoded;
use crate::{Limits, Model};

pub(crate) fn read(bytes: &[u8], limits: &Limits) -> Result<Model> {
    if is_binary(bytes) { binary::read(bytes, limits) } else { text::read(&decoded(bytes), limits) }
}

/// A binary file's header may well begin `solid`, but its count and numbers are never all text.
pub(crate) fn is_binary(bytes: &[u8]) -> bool {
    has_binary_length(bytes) || has_binary_facet(bytes) || {
        let start = decoded(&bytes[..bytes.len().min(1024)]);
        start.iter().any(|byte| matches!(byte, 0..9)) && !has_facets(&start)
    }
}
