//! Distances among codes that are in no index.
//!
//! A *full code* is a model's code, followed under [`Descriptor::Deep`] by its embedding.

use shapeseek_deep::Embedding;
use shapeseek_descriptor::rerank::reranked;

use super::lens::Between;
use crate::bulk::Describer;
use crate::descriptor::Columns;
use crate::{Descriptor, Error, Library, Mesh, Model, Result, embedding};

/// Full codes that queries are measured against, as a search measures a library.
pub struct Gallery<'a> {
    descriptor: Descriptor,
    codes: Vec<&'a [u8]>,
    embeddings: Vec<Option<&'a [u8]>>,
}

impl<'a> Gallery<'a> {
    /// The gallery of the full codes that lie end to end in `bytes`.
    pub fn new(descriptor: Descriptor, bytes: &'a [u8]) -> Self {
        let rows = bytes.chunks_exact(descriptor.full_code_len());
        let (codes, embeddings) = rows.map(|row| descriptor.split(row)).unzip();
        Self { descriptor, codes, embeddings }
    }

    /// The distance from the full code `query` to each in the gallery, which may hold it too.
    pub fn distances(&self, query: &[u8], rerank: bool) -> Vec<f32> {
        let geometric = self.descriptor.geometric();
        let (code, ours) = self.descriptor.split(query);
        let mut distances = geometric.matcher(code).distances(&self.codes);
        for (distance, &theirs) in distances.iter_mut().zip(&self.embeddings) {
            *distance = embedding::joined(ours, theirs, *distance);
        }
        if !rerank || self.descriptor == Descriptor::Dbs {
            return distances;
        }
        reranked(&distances, geometric.copy_distance(), |order| {
            let (codes, embeddings) =
                order.iter().map(|&at| (self.codes[at], self.embeddings[at])).unzip();
            Between { geometric, codes, embeddings }
        })
    }
}

impl Descriptor {
    /// The bytes in a code and any embedding together. No two descriptors have the same.
    pub fn full_code_len(self) -> usize {
        self.geometric().code_len() + if self == Self::Deep { size_of::<Embedding>() } else { 0 }
    }

    fn split(self, full_code: &[u8]) -> (&[u8], Option<&[u8]>) {
        let (code, embedding) = full_code.split_at(self.geometric().code_len());
        (code, (self == Self::Deep).then_some(embedding))
    }
}

impl Describer {
    /// The code of `mesh` followed by any embedding. Errors call it `name`.
    pub fn full_code(&self, name: &str, mesh: &Mesh) -> Result<Vec<u8>> {
        let code = self.descriptor.geometric().describe(mesh);
        let mut code =
            code.map_err(|e| Error::Query { name: name.into(), cause: e.to_string() })?;
        code.extend(self.embedding(mesh)?.into_iter().flatten());
        Ok(code)
    }

    /// Loads the network, if the descriptor has one. Do it before describing on many threads.
    pub fn prepare(&self) -> Result<()> {
        if self.descriptor == Descriptor::Deep {
            self.embedder.load(&|_, _| {})?;
        }
        Ok(())
    }
}

impl Library {
    /// The code and any embedding of each of the whole `models`, end to end.
    pub fn full_codes(&self, models: &[Model]) -> Result<Vec<u8>> {
        let (descriptor, length) = (self.descriptor(), self.descriptor().full_code_len());
        self.mending(|snapshot| {
            let columns = Columns::of(descriptor, snapshot)?;
            let mut bytes = Vec::with_capacity(models.len() * length);
            for model in models {
                bytes.extend_from_slice(columns.code(model.shape)?.unwrap_or_default());
                bytes.extend_from_slice(columns.embedding(model.shape)?.unwrap_or_default());
            }
            (bytes.len() == models.len() * length)
                .then_some(bytes)
                .ok_or(Error::NotIndexed(descriptor))
        })
    }
}
