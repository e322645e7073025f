//! All that an index keeps of one model's bytes.

use shapeseek_index::{Content, Hash, Shape, ShapeId, Snapshot, Writer};

use crate::descriptor::Columns;
use crate::{Descriptor, Result, embedding};

/// Names some bytes as one version of their reader sees them.
pub type Key = (Hash, u32);

/// A model, described.
pub struct Description {
    pub content: Content,
    pub whole: Coded,
    /// `None` if they were not sought.
    pub parts: Option<Vec<Coded>>,
    pub embedding: Option<Vec<u8>>,
}

/// A shape with its code.
pub struct Coded {
    pub shape: Shape,
    pub code: Vec<u8>,
}

impl Description {
    /// What `snapshot` has under `key`, if it has at least the code of the whole.
    pub fn stored(snapshot: &Snapshot, columns: &Columns, key: &Key) -> Result<Option<Self>> {
        let Some(stored) = snapshot.stored(&key.0, key.1)? else { return Ok(None) };
        let embedding = columns.embedding(stored.shapes[0].0)?.map(<[u8]>::to_vec);
        let mut coded = stored.shapes.into_iter().map(|(id, shape)| {
            Ok(columns.code(id)?.map(|code| Coded { shape, code: code.to_vec() }))
        });
        let Some(whole) = coded.next().transpose()?.flatten() else { return Ok(None) };
        let parts = coded.collect::<Result<Option<Vec<_>>>>()?.filter(|_| stored.is_split);
        Ok(Some(Self { content: stored.content, whole, parts, embedding }))
    }

    /// Whether it has all that a library with this `descriptor`, with or without `parts`, needs.
    pub fn suffices(&self, descriptor: Descriptor, parts: bool) -> bool {
        (self.parts.is_some() || !parts)
            && (self.embedding.is_some() || descriptor != Descriptor::Deep)
    }

    /// Adds to the index whatever it lacks of this, and gives the shape of the whole.
    pub fn store(self, descriptor: Descriptor, writer: &mut Writer) -> Result<ShapeId> {
        let Self { content, whole, parts, embedding } = self;
        let shapes: Option<Vec<Shape>> =
            parts.as_ref().map(|parts| parts.iter().map(|part| part.shape.clone()).collect());
        let (id, part_ids) = writer.put_shapes(&content, &whole.shape, shapes.as_deref())?;
        writer.put_code(&descriptor.wholes_column(), id, whole.code);
        for Coded { shape, code } in parts.into_iter().flatten() {
            if let Some(&id) = shape.part.and_then(|name| part_ids.get(&name)) {
                writer.put_code(&descriptor.parts_column(), id, code);
            }
        }
        if let Some(embedding) = embedding {
            writer.put_code(&embedding::column(), id, embedding);
        }
        Ok(id)
    }
}
