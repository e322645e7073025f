//! Descriptions that can travel: made on one machine, or exported, and merged on another.

use std::path::{Path, PathBuf};

use shapeseek_align::Signature;
use shapeseek_index::{Content, Shape};

use crate::bulk::Describer;
use crate::description::{Coded, Description};
use crate::descriptor::Columns;
use crate::{Address, Descriptor, Error, Filter, Format, Library, Result};

/// All that an index holds of one model or part, as one flat row.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Record {
    /// The file's path inside the library, or a URL or absolute path, which no refresh touches.
    pub file: PathBuf,
    /// Its path inside that file, if the file is an archive.
    pub member: Option<String>,
    /// Its name, if it is a part. Parts follow their whole.
    pub part: Option<String>,
    /// When the file was modified, in seconds since 1970.
    pub modified: i64,
    /// Lets a refresh see that the file is unchanged without reading it.
    pub stamp: Option<i64>,
    /// See [`crate::Model::hash`].
    pub hash: [u8; 32],
    /// The name of its format.
    pub format: String,
    /// The version of that format's reader.
    pub reader: u32,
    /// See [`crate::Model::bytes`].
    pub bytes: u64,
    /// See [`crate::Model::unit`].
    pub unit: Option<String>,
    /// See [`crate::Model::millimetres`].
    pub millimetres: f64,
    /// See [`crate::Model::is_master`].
    pub is_master: bool,
    /// Whether the model's parts were sought.
    pub is_split: bool,
    /// See [`crate::Model::triangles`].
    pub triangles: u64,
    /// See [`crate::Model::extents`].
    pub extents: [f64; 3],
    /// The bytes of [`crate::Model::signature`].
    pub signature: Vec<u8>,
    /// The [`Descriptor::recipe`] that made the code and embedding.
    pub recipe: String,
    /// Its code.
    pub code: Vec<u8>,
    /// A whole model's embedding, under [`Descriptor::Deep`].
    pub embedding: Option<Vec<u8>>,
}

impl Library {
    /// Visits the record of each described model that passes `filter`, and those of its parts,
    /// in order of path.
    pub fn export(
        &self,
        filter: &Filter,
        mut visit: impl FnMut(Record) -> Result<()>,
    ) -> Result<()> {
        for models in self.models(filter)?.chunks(1024) {
            let records = self.mending(|snapshot| {
                let columns = Columns::of(self.descriptor(), snapshot)?;
                let mut records = Vec::new();
                for model in models {
                    let Some(listing) = snapshot.listing(model.id)? else { continue };
                    let key = (listing.content.hash, listing.content.reader);
                    let stored = Description::stored(snapshot, &columns, &key)?;
                    if let Some(found) = stored.filter(|d| d.suffices(self.descriptor(), false)) {
                        records.extend(flatten(
                            found,
                            &self.describer,
                            &model.location,
                            model.modified,
                        ));
                    }
                }
                Ok(records)
            })?;
            records.into_iter().try_for_each(&mut visit)?;
        }
        Ok(())
    }
}

pub(crate) fn flatten(
    found: Description,
    by: &Describer,
    address: &Address,
    modified: i64,
) -> Vec<Record> {
    let Description { content, whole, parts, mut embedding } = found;
    let parts = parts.filter(|_| by.parts);
    let is_split = parts.is_some();
    let record = |Coded { shape, code }| Record {
        file: address.file.clone(),
        member: address.member.clone(),
        part: shape.part,
        modified,
        stamp: None,
        hash: content.hash,
        format: content.format.clone(),
        reader: content.reader,
        bytes: content.bytes,
        unit: content.unit.clone(),
        millimetres: content.millimetres,
        is_master: content.is_master,
        is_split,
        triangles: shape.triangles,
        extents: shape.extents,
        signature: shape.signature,
        recipe: by.descriptor.recipe(),
        code,
        embedding: embedding.take(),
    };
    std::iter::once(whole).chain(parts.into_iter().flatten()).map(record).collect()
}

/// Undoes [`flatten`], trusting nothing.
pub(crate) fn gather(
    file: &Path,
    mut whole: Record,
    parts: Vec<Record>,
    by: Descriptor,
    recipe: &str,
) -> Result<Description> {
    let check = |holds: bool, fault: &str| match holds {
        true => Ok(()),
        false => Err(Error::Invalid(format!("the record of {} {fault}", file.display()))),
    };
    check(whole.part.is_none(), "has a part that does not follow its whole")?;
    check(whole.format.parse::<Format>().is_ok(), "has an unknown format")?;
    check(whole.millimetres.is_normal() && whole.millimetres > 0.0, "has a unit of no length")?;
    let embedding_len = (by == Descriptor::Deep).then_some(size_of::<shapeseek_deep::Embedding>());
    let coded = |record: Record| {
        check(record.recipe == recipe, &format!("was made by {}, not {recipe}", record.recipe))?;
        check(record.code.len() == by.geometric().code_len(), "has a code of the wrong length")?;
        check(record.signature.len() == size_of::<Signature>(), "has no signature")?;
        let radius = bytemuck::pod_read_unaligned::<Signature>(&record.signature).spread() as f32;
        let is_finite = !radius.is_nan() && record.extents.iter().all(|extent| extent.is_finite());
        check(is_finite, "has a size that is not finite")?;
        let Record { part, triangles, extents, signature, code, .. } = record;
        Result::<_>::Ok(Coded {
            shape: Shape { part, triangles, extents, radius, signature },
            code,
        })
    };
    let content = Content {
        hash: whole.hash,
        reader: whole.reader,
        format: whole.format.clone(),
        bytes: whole.bytes,
        unit: whole.unit.take(),
        millimetres: whole.millimetres,
        is_master: whole.is_master,
    };
    let (is_split, embedding) = (whole.is_split || !parts.is_empty(), whole.embedding.take());
    let (whole, parts) = (coded(whole)?, parts.into_iter().map(coded).collect::<Result<Vec<_>>>()?);
    check(embedding.as_ref().map(Vec::len) == embedding_len, "has the wrong embedding")?;
    Ok(Description { content, whole, parts: is_split.then_some(parts), embedding })
}
