//! Primitives compressed with Draco.

use std::collections::BTreeSet;

use draco_core::{DecodeLimits, DecoderBuffer, DracoError, ErrorKind, Mesh, MeshDecoder};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::accessor::normalising_scale;
use super::buffers::Buffers;
use crate::error::{Cause, Result};

/// Roughly what the decoder holds for each face while it works.
const BYTES_PER_FACE: usize = 64;

pub(super) struct Decoded(Mesh);

/// Decodes the streams of all meshes on all cores, each within its share of what may be unpacked.
///
/// One that fails is left to be tried alone, should the scene need it.
pub(super) fn decode_ahead(buffers: &Buffers) -> FxHashMap<usize, Decoded> {
    let primitives = buffers.document.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let views: BTreeSet<_> =
        primitives.filter_map(|p| Some(p.extensions.draco.as_ref()?.buffer_view)).collect();
    if views.len() < 2 {
        return FxHashMap::default();
    }
    let streams: Vec<_> =
        views.into_iter().filter_map(|view| Some((view, buffers.view(view).ok()?.0))).collect();
    let packed: u64 = streams.iter().map(|(_, bytes)| bytes.len() as u64).sum();
    let ratio = buffers.allowance.bytes_left() / packed.max(1);
    let decoded = |(view, bytes): (usize, &[u8])| {
        Some((view, decode(bytes, ratio * bytes.len() as u64).ok()?))
    };
    streams.into_par_iter().filter_map(decoded).collect()
}

fn decode(bytes: &[u8], most_bytes: u64) -> Result<Decoded, DracoError> {
    let faces = most_bytes / BYTES_PER_FACE as u64;
    let limits = DecodeLimits::default()
        .with_max_faces(faces)
        .with_max_points(3 * faces)
        .with_max_decoded_bytes(most_bytes);
    let mut mesh = Mesh::new();
    MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh)?;
    Ok(Decoded(mesh))
}

impl Decoded {
    pub fn from_view(buffers: &Buffers, view: usize) -> Result<Self> {
        let (bytes, ready) =
            (buffers.view(view)?.0, buffers.decoded_ahead.borrow_mut().remove(&view));
        let outcome = ready.map_or_else(|| decode(bytes, buffers.allowance.bytes_left()), Ok);
        let decoded = outcome.map_err(|error| match error.kind() {
            ErrorKind::LimitExceeded => buffers.allowance.refusal(),
            _ => Cause::malformed(format!(
                "the Draco data in buffer view {view} is damaged: {error}"
            )),
        })?;
        buffers.charge(decoded.0.num_faces(), BYTES_PER_FACE)?;
        Ok(decoded)
    }

    pub fn triangles(&self) -> Vec<[u32; 3]> {
        self.0.faces().iter().map(|face| face.map(|corner| corner.0)).collect()
    }

    /// The attribute with `id` in the stream, which `accessor` describes.
    pub fn vectors<const N: usize>(
        &self,
        buffers: &Buffers,
        id: usize,
        accessor: usize,
    ) -> Result<Vec<[f64; N]>> {
        let missing = || Cause::malformed(format!("the Draco data lacks attribute {id}"));
        let attribute = self.0.attribute_by_unique_id(id as u32).ok_or_else(missing)?;
        buffers.charge(self.0.num_points(), size_of::<[f64; N]>())?;
        let scale = normalising_scale(buffers.accessor(accessor)?);
        let values = attribute.read_f32s(self.0.num_points(), N);
        Ok(values
            .as_chunks()
            .0
            .iter()
            .map(|v: &[f32; N]| v.map(|x| f64::from(x) * scale))
            .collect())
    }
}
