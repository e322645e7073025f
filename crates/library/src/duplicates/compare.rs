//! Comparing models as their files give them: with units, lost faces and negative volumes.

use std::borrow::Cow;

use rayon::prelude::*;
use shapeseek_align::{Comparison, Relation, Surface, Tolerance};

use crate::formats::{Model, Reader};
use crate::{Address, Hit, Library, Mesh, Result};

/// Two models that were read and compared.
#[derive(Clone, Debug)]
pub struct Compared {
    /// The first.
    pub a: Model,
    /// The second.
    pub b: Model,
    /// How the second stands to the first.
    pub comparison: Comparison,
}

/// Reads two models or parts and compares them. Files with the same bytes are identical.
///
/// ```
/// use shapeseek::Address;
/// use shapeseek::duplicates::{Relation, Tolerance, compare_files};
///
/// # std::env::set_current_dir("../../samples")?;
/// let [a, b] = ["mug/mug-01.off", "mug/coffee-cup.stl"].map(Address::parse);
/// let compared = compare_files(&Default::default(), &a, &b, Tolerance::Facets)?;
/// assert_eq!(compared.comparison.relation, Relation::SameShape);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn compare_files(
    reader: &Reader,
    a: &Address,
    b: &Address,
    tolerance: Tolerance,
) -> Result<Compared> {
    let (a, b) = rayon::join(|| read(reader, a), || read(reader, b));
    let ((a, a_hash), (b, b_hash)) = (a?, b?);
    let is_identical = a_hash.is_some() && a_hash == b_hash;
    let comparison =
        if is_identical { Comparison::IDENTICAL } else { compare_models(&a, &b, tolerance) };
    Ok(Compared { a, b, comparison })
}

impl Library {
    /// How each of `hits`, as B, stands to the model that was searched for. A search tells only
    /// what looks alike; this reads the files, and tells what is the same.
    pub fn compare_hits(
        &self,
        query: &Address,
        hits: &[Hit],
        tolerance: Tolerance,
    ) -> Result<Vec<Result<Comparison>>> {
        let (a, hash) = read(&self.reader_of(query), query)?;
        let prepared = surface(&a);
        let compare = |Hit { model, .. }: &Hit| {
            if hash == Some(model.hash) && !model.is_part() {
                return Ok(Comparison::IDENTICAL);
            }
            let b = self.read(model)?;
            Ok(qualified(prepared.compare(&surface(&b), tolerance), &a, &b, tolerance))
        };
        Ok(hits.par_iter().map(compare).collect())
    }
}

/// A model with the hash of its bytes, or a part with none.
fn read(reader: &Reader, address: &Address) -> Result<(Model, Option<[u8; 32]>)> {
    if address.part.is_some() {
        return Ok((reader.open(address)?, None));
    }
    let source = reader.load(address)?;
    Ok((source.read()?, Some(source.content().hash)))
}

/// Aligns two models and names their relation, converting stated units first.
///
/// They are variants at best if either lost surface in reading, or their negative volumes differ.
pub fn compare_models(a: &Model, b: &Model, tolerance: Tolerance) -> Comparison {
    qualified(surface(a).compare(&surface(b), tolerance), a, b, tolerance)
}

pub(super) fn surface(model: &Model) -> Surface<'_> {
    Surface::with_unit(&model.mesh, model.millimetres())
}

/// The comparison of two models, given that of their meshes.
pub(super) fn qualified(
    meshes: Comparison,
    a: &Model,
    b: &Model,
    tolerance: Tolerance,
) -> Comparison {
    if !meshes.relation.is_exact() {
        return meshes;
    }
    let mut found = meshes;
    if a.negatives.is_some() || b.negatives.is_some() {
        let (whole_a, whole_b) = (with_negatives(a), with_negatives(b));
        let whole_a = Surface::with_unit(&whole_a, a.millimetres());
        found = whole_a.compare(&Surface::with_unit(&whole_b, b.millimetres()), tolerance);
    }
    if !found.relation.is_exact() || a.lost_surface() || b.lost_surface() {
        let aligned = if found.relation <= Relation::Variant { found } else { meshes };
        return Comparison { relation: Relation::Variant, ..aligned };
    }
    found
}

/// The surface together with what a slicer would cut from it.
pub(super) fn with_negatives(model: &Model) -> Cow<'_, Mesh> {
    let join = |negatives| {
        Mesh::joined([&model.mesh, negatives].map(|mesh| (mesh, Default::default()))).ok()
    };
    model.negatives.as_ref().and_then(join).map_or(Cow::Borrowed(&model.mesh), Cow::Owned)
}
