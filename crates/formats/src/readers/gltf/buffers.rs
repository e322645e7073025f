//! Buffers and their views, fetched and decompressed when first needed.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT as BASE64;
use draco_gltf::meshopt::{MeshoptFilter, MeshoptMode, decode_buffer_view};
use percent_encoding::percent_decode_str;
use rustc_hash::{FxHashMap, FxHashSet};

use super::document::{Document, View, entry, split};
use super::draco::{Decoded, decode_ahead};
use crate::allowance::Allowance;
use crate::bytes::Bytes;
use crate::error::{Cause, Result};
use crate::siblings::Siblings;

/// Fetches every file that the model's buffers name.
pub(crate) fn fetch_buffers(bytes: &[u8], siblings: &Siblings) -> Result<()> {
    let json = split(bytes)?.0;
    let buffers = Document::parse(&json)?.buffers;
    for uri in buffers.iter().filter_map(|buffer| buffer.uri.as_ref()) {
        if !uri.0.starts_with("data:") {
            _ = fetch(&uri.0, siblings);
        }
    }
    Ok(())
}

fn fetch(uri: &str, siblings: &Siblings) -> Result<Arc<Bytes>> {
    if uri.starts_with("data:") {
        return Ok(Arc::new(inline_bytes(uri)?.into()));
    }
    // Some writers do not escape a `%` in a name.
    let unescaped: Vec<_> = percent_decode_str(uri).collect();
    siblings.fetch(&unescaped).or_else(|cause| siblings.fetch(uri.as_bytes()).or(Err(cause)))
}

/// The bytes of a `data:` URI. Base64 may be wrapped in lines, or lack its padding.
fn inline_bytes(uri: &str) -> Result<Vec<u8>> {
    let (kind, data) = uri.split_once(',').unwrap_or_default();
    if !kind.to_ascii_lowercase().ends_with(";base64") {
        return Ok(percent_decode_str(data).collect());
    }
    let unwrapped = |_| BASE64.decode(data.split_ascii_whitespace().collect::<String>());
    let fault = |error| Cause::malformed(format_args!("a buffer's base64 is damaged: {error}"));
    BASE64.decode(data).or_else(unwrapped).map_err(fault)
}

pub(super) struct Buffers<'a> {
    pub document: &'a Document<'a>,
    pub allowance: &'a Allowance,
    /// Draco meshes by their view.
    pub decoded_ahead: RefCell<FxHashMap<usize, Decoded>>,
    siblings: &'a Siblings,
    chunk: &'a [u8],
    fetched: Vec<OnceCell<Arc<Bytes>>>,
    decompressed: Vec<OnceCell<Vec<u8>>>,
    files: RefCell<FxHashSet<*const Bytes>>,
}

impl<'a> Buffers<'a> {
    pub fn new(
        document: &'a Document,
        chunk: &'a [u8],
        siblings: &'a Siblings,
        allowance: &'a Allowance,
    ) -> Self {
        let buffers = Self {
            document,
            decoded_ahead: RefCell::default(),
            allowance,
            siblings,
            chunk,
            files: RefCell::default(),
            fetched: vec![OnceCell::new(); document.buffers.len()],
            decompressed: vec![OnceCell::new(); document.buffer_views.len()],
        };
        buffers.decoded_ahead.replace(decode_ahead(&buffers));
        buffers
    }

    /// Accounts for `count` values of `size` bytes. Accessors can be compressed, overlap or have no
    /// data at all, so a small file could ask for any amount.
    pub fn charge(&self, count: usize, size: usize) -> Result<()> {
        self.allowance.charge((count as u64).saturating_mul(size as u64))
    }

    /// The bytes of a view, and its stride, which is 0 if it states none.
    pub fn view(&self, index: usize) -> Result<(&[u8], usize)> {
        let view = entry(&self.document.buffer_views, index, "buffer view")?;
        let (khr, ext) = (&view.extensions.khr_meshopt, &view.extensions.ext_meshopt);
        let bytes = match (khr.as_ref().or(ext.as_ref()), self.decompressed[index].get()) {
            (None, _) => self.stored_bytes(view)?,
            (Some(_), Some(bytes)) => bytes,
            (Some(stream), None) => {
                let bytes = self.decompress(stream)?;
                self.decompressed[index].get_or_init(|| bytes)
            }
        };
        Ok((bytes, view.byte_stride))
    }

    fn decompress(&self, stream: &View) -> Result<Vec<u8>> {
        let packed = self.stored_bytes(stream)?;
        self.charge(stream.count, stream.byte_stride)?;
        let mut bytes = vec![0; stream.count * stream.byte_stride];
        let mut decode = || {
            let mode = MeshoptMode::from_name(&stream.mode)?;
            let filter = MeshoptFilter::from_name(stream.filter.as_deref().unwrap_or("NONE"))?;
            decode_buffer_view(&mut bytes, packed, mode, filter, stream.count, stream.byte_stride)
        };
        decode().map_err(Cause::malformed)?;
        Ok(bytes)
    }

    fn stored_bytes(&self, view: &View) -> Result<&[u8]> {
        let buffer = match (
            &entry(&self.document.buffers, view.buffer, "buffer")?.uri,
            self.fetched[view.buffer].get(),
        ) {
            (None, _) => self.chunk,
            (Some(_), Some(bytes)) => bytes,
            (Some(uri), None) => {
                let bytes = fetch(&uri.0, self.siblings)?;
                // Many buffers may name one file, which counts once.
                if !uri.0.starts_with("data:")
                    && self.files.borrow_mut().insert(Arc::as_ptr(&bytes))
                {
                    self.allowance.add_stored(bytes.len() as u64);
                }
                self.fetched[view.buffer].get_or_init(|| bytes)
            }
        };
        let end = view.byte_offset.saturating_add(view.byte_length);
        buffer.get(view.byte_offset..end).ok_or_else(|| {
            let (index, length) = (view.buffer, buffer.len());
            Cause::malformed(format!(
                "cut short: buffer {index} has {length} bytes, and {end} are due"
            ))
        })
    }
}
