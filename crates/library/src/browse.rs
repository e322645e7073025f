//! Listing a library's models.

use std::cmp::Reverse;
use std::ops::Range;

use shapeseek_index::Snapshot;

use crate::filter::Sieve;
use crate::{Address, Filter, Library, Model, ModelId, Result};

/// What to sort a list by. Ties go by path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Order {
    /// By path, in either case.
    #[default]
    Name,
    /// Most lately modified first.
    Newest,
    /// Largest [`Model::size`] first.
    Size,
    /// Most triangles first.
    Triangles,
}

/// A stretch of a list.
#[derive(Clone, Debug, PartialEq)]
pub struct Page {
    /// How long the whole list is.
    pub total: usize,
    /// The models in the stretch.
    pub models: Vec<Model>,
}

impl Library {
    /// The whole models that pass `filter`, in order of path.
    pub fn models(&self, filter: &Filter) -> Result<Vec<Model>> {
        self.with_parts(false).models_and_parts(filter)
    }

    /// The whole models that pass `filter`, and the parts that do unless the library is without
    /// parts, in order of path.
    pub fn models_and_parts(&self, filter: &Filter) -> Result<Vec<Model>> {
        let mut models = Vec::new();
        self.visit_models(filter, |model| models.push(model))?;
        models.sort_unstable_by(|a, b| a.location.cmp(&b.location));
        Ok(models)
    }

    /// Visits what [`Self::models_and_parts`] gives, in no set order, holding one at a time.
    pub fn visit_models(&self, filter: &Filter, mut visit: impl FnMut(Model)) -> Result<()> {
        Sieve::new(self, filter, None)?.visit(self, &self.snapshot()?, |model| {
            if self.has_parts() || !model.is_part() {
                visit(model);
            }
        })
    }

    /// The model or part that `path` leads to, or else whose location it is, if it is indexed.
    pub fn find(&self, path: &Address) -> Result<Option<Model>> {
        let real = crate::home::real_path(&path.file);
        let file = real.strip_prefix(self.root()).ok().filter(|_| real.exists());
        let location = Address { file: file.unwrap_or(&path.file).into(), ..path.clone() };
        let filter = Filter { folder: Some(location.file.clone()), ..Filter::default() };
        let mut found = None;
        self.with_parts(true).visit_models(&filter, |model| {
            if model.location == location {
                found = Some(model);
            }
        })?;
        Ok(found)
    }

    /// The stretch `range` of the whole models that pass `filter`.
    pub fn browse(&self, filter: &Filter, order: Order, range: Range<usize>) -> Result<Page> {
        self.browse_as_of(self.generation()?, filter, order, range)
    }

    /// As [`Self::browse`], but a list that was made at `generation` is good enough.
    ///
    /// A refresh commits every second or two, and a large library takes about as long to sort.
    pub fn browse_as_of(
        &self,
        generation: u64,
        filter: &Filter,
        order: Order,
        range: Range<usize>,
    ) -> Result<Page> {
        let snapshot = self.snapshot()?;
        let key = (generation, filter.clone(), order);
        let ids = self.shared.sorted.get_or_make(key, || self.sorted(&snapshot, filter, order))?;
        let mut models = Vec::new();
        for &id in ids.iter().take(range.end).skip(range.start) {
            models.extend(snapshot.listing(id)?.map(|row| self.model_from(row)).transpose()?);
        }
        Ok(Page { total: ids.len(), models })
    }

    fn sorted(&self, snapshot: &Snapshot, filter: &Filter, order: Order) -> Result<Vec<ModelId>> {
        let mut keyed = Vec::new();
        Sieve::new(self, filter, None)?.visit(self, snapshot, |model| {
            let amount = match order {
                Order::Name => 0,
                Order::Newest => model.modified,
                // Positive floats sort as their bits do.
                Order::Size => model.size().to_bits() as i64,
                Order::Triangles => model.triangles as i64,
            };
            if !model.is_part() {
                // A folder comes before those whose names begin with its own: `MK2/`, `MK2.5/`.
                let name = model.location.to_string().to_lowercase().replace(['/', '!'], "\0");
                keyed.push((Reverse(amount), name, model.id));
            }
        })?;
        keyed.sort_unstable();
        Ok(keyed.into_iter().map(|(_, _, id)| id).collect())
    }
}
