//! A search from start to end.

use rayon::prelude::*;
use shapeseek_descriptor::rerank::Ranking;
use shapeseek_index::{ShapeSet, Snapshot};

use super::lens::{Field, Lens};
use super::query::{Described, Query, Subject};
use super::results::Results;
use crate::descriptor::Columns;
use crate::filter::Sieve;
use crate::{Error, Filter, Library, Model, ModelId, Result};

/// Each example costs as much as a search.
const MOST_EXAMPLES: usize = 64;

/// How to search.
#[derive(Clone, Debug, PartialEq)]
pub struct Search {
    /// The most results to give. The first ones do not depend on it.
    pub k: usize,
    /// What a result must pass. It applies before the cut to `k`, and changes no distance.
    pub filter: Filter,
    /// The share by which a result's real size may differ from the query's, such as 0.1.
    /// The size compared is one that no pose changes.
    pub size_within: Option<f64>,
    /// The greatest distance to list.
    pub max_distance: Option<f32>,
    /// Whether to re-rank. If not, the distances are the descriptor's plain ones.
    pub rerank: bool,
    /// Whether to measure every model, even where there is a shortlist.
    pub exact: bool,
    /// Models that results should also be like.
    pub good: Vec<ModelId>,
    /// Models that results should be unlike. They are left out themselves.
    pub bad: Vec<ModelId>,
}

impl Search {
    /// A search for the best `k`.
    pub fn top(k: usize) -> Self {
        let (filter, size_within, max_distance, good, bad) = Default::default();
        Self { k, filter, size_within, max_distance, rerank: true, exact: false, good, bad }
    }
}

impl Default for Search {
    fn default() -> Self {
        Self::top(10)
    }
}

/// A result of a search.
#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    /// The model or part.
    pub model: Model,
    /// How unlike the query it is. It is near 0 for a copy, and never falls down the list.
    pub distance: f32,
    /// The descriptor's own distance, which does not depend on what else is in the library.
    pub plain_distance: f32,
}

impl Library {
    /// The models most like `query`, best first. The index is searched as it stands.
    ///
    /// ```
    /// # use shapeseek::{Address, Filter, Format, Library, Options, Search};
    /// # let home = tempfile::tempdir()?;
    /// # let options = Options { home: Some(home.path().into()), ..Options::default() };
    /// # let library = Library::open("../../samples/mug", &options)?;
    /// # library.refresh()?;
    /// // Is there an STL of this very mug, at its real size?
    /// let mug = library.find(&Address::parse("mug-01.off"))?.expect("it is in the library");
    /// let filter = Filter { formats: vec![Format::Stl], ..Filter::default() };
    /// let search = Search { filter, size_within: Some(0.01), ..Search::top(1) };
    /// let hits = library.search(mug.id, &search)?;
    /// assert_eq!(hits[0].model.location.to_string(), "coffee-cup.stl");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn search<'a>(&self, query: impl Into<Query<'a>>, search: &Search) -> Result<Vec<Hit>> {
        let query = self.describe(query)?;
        let library = self.with_descriptor(query.descriptor);
        library.mending(|snapshot| library.search_in(snapshot, &query, search))
    }

    /// The results of each of `queries`, searched on all threads. One that fails spoils no other.
    pub fn search_many(&self, queries: &[Query], search: &Search) -> Vec<Result<Vec<Hit>>> {
        // A failure to load the network is met again, and reported, by each query that needs it.
        let is_deep = self.descriptor() == crate::Descriptor::Deep;
        let is_new = |query: &Query| !matches!(query, Query::Model(_) | Query::Described(_));
        if queries.iter().any(|query| is_new(query) && (is_deep || query.is_picture())) {
            let _ = self.load_network(|_, _| {});
        }
        let attempt = |&query: &Query| {
            let query = self.describe_unmended(query)?;
            self.with_descriptor(query.descriptor).search_in(&self.snapshot()?, &query, search)
        };
        // Mending waits for other writers, so no thread of the pool may do it amid other searches.
        let attempts: Vec<_> = queries.par_iter().map(attempt).collect();
        let mended = attempts.into_iter().zip(queries).map(|(attempt, &query)| match attempt {
            Err(error) if error.is_damage() => self.search(query, search),
            outcome => outcome,
        });
        mended.collect()
    }

    fn search_in(
        &self,
        snapshot: &Snapshot,
        query: &Described,
        search: &Search,
    ) -> Result<Vec<Hit>> {
        let columns = Columns::of(self.descriptor(), snapshot)?;
        let needed = columns.embeddings.as_ref().unwrap_or(&columns.wholes);
        if snapshot.generation() == 0 || (needed.is_empty() && !snapshot.wholes().is_clear()) {
            return Err(Error::NotIndexed(self.descriptor()));
        }
        let sieve = Sieve::new(self, &search.filter, radius_range(query, search)?)?;
        let (good, bad) =
            (self.examples(snapshot, &search.good)?, self.examples(snapshot, &search.bad)?);
        let lens = |example| Lens::new(snapshot, &columns, example, search);
        let (liked, disliked) = (good.iter().map(|(_, it)| it), bad.iter().map(|(_, it)| it));
        let liked: Vec<Lens> =
            std::iter::once(query).chain(liked).map(lens).collect::<Result<_, _>>()?;
        let disliked: Vec<Lens> = disliked.map(lens).collect::<Result<_, _>>()?;

        let (hits, parts_listed) = Default::default();
        let (seen, query) =
            (bad.iter().map(|(model, _)| model.shape).collect(), query.location.as_ref());
        let mut results = Results {
            library: self,
            snapshot,
            search,
            sieve: &sieve,
            query,
            hits,
            seen,
            parts_listed,
        };
        let mut parts = if self.has_parts() { snapshot.parts().clone() } else { ShapeSet::new() };
        let (mut wholes, mut count) = (None, Ranking::USUAL_CANDIDATES);
        while !results.extend(field(&liked, &disliked, count, wholes.as_ref(), &parts)?)? {
            if wholes.is_none() && !sieve.passes_all() {
                // Too few of the nearest passed, so it pays to find all that pass.
                let passing = sieve.shapes(self, snapshot)?;
                parts.intersect_with(&passing);
                wholes.insert(snapshot.wholes().clone()).intersect_with(&passing);
            } else {
                wholes.get_or_insert_with(|| snapshot.wholes().clone());
                count *= 8;
            }
        }
        Ok(results.hits)
    }

    fn examples(&self, snapshot: &Snapshot, ids: &[ModelId]) -> Result<Vec<(Model, Described)>> {
        if ids.len() > MOST_EXAMPLES {
            let fault =
                format!("at most {MOST_EXAMPLES} models can be marked good, and as many bad");
            return Err(Error::Invalid(fault));
        }
        let example = |&id: &ModelId| {
            let model = self.model_from(snapshot.listing(id)?.ok_or(Error::NoSuchModel(id))?)?;
            self.describe_stored(snapshot, &model).map(|described| (model, described))
        };
        ids.iter().map(example).collect()
    }
}

fn radius_range(
    query: &Described,
    search: &Search,
) -> Result<Option<std::ops::RangeInclusive<f64>>> {
    match (search.size_within, &query.subject) {
        (None, _) => Ok(None),
        (Some(share), Subject::Shape { radius, .. }) if share >= 0.0 => {
            // Sizes are stored as `f32`, and a copy of the query must pass however small the share.
            let slack = radius * (share + 1e-5);
            Ok(Some(radius - slack..=radius + slack))
        }
        (Some(share), Subject::Shape { .. }) => {
            Err(Error::Invalid(format!("a size cannot be within {share} of another")))
        }
        (Some(_), Subject::Picture(_)) => {
            Err(Error::Invalid("a picture has no size to match".into()))
        }
    }
}

/// The candidates near any of the `liked` examples, of which the query is the first.
///
/// With feedback, a candidate's distance is midway between its least and its mean distance from
/// those. If a `disliked` example is nearer than that, the difference is added.
fn field(
    liked: &[Lens],
    disliked: &[Lens],
    count: usize,
    wholes: Option<&ShapeSet>,
    parts: &ShapeSet,
) -> Result<Field> {
    let mut field = liked[0].field(count, wholes, parts)?;
    if liked.len() + disliked.len() == 1 {
        return Ok(field);
    }
    for lens in &liked[1..] {
        let more = lens.field(count, wholes, parts)?;
        field.candidates.extend(more.candidates);
        field.horizon = field.horizon.min(more.horizon);
    }
    let views = |lenses: &[Lens]| {
        lenses.iter().map(|lens| lens.view(&field.candidates)).collect::<Result<Vec<_>, _>>()
    };
    let (good, bad) = (views(liked)?, views(disliked)?);
    for (at, candidate) in field.candidates.iter_mut().enumerate() {
        *candidate = good[0][at];
        if !liked[0].is_copy(candidate) {
            let nearest = |views: &[Vec<super::lens::Candidate>]| {
                views.iter().map(|view| view[at].shown).fold(f32::INFINITY, f32::min)
            };
            let mean = good.iter().map(|view| view[at].shown).sum::<f32>() / good.len() as f32;
            let distance = nearest(&good).midpoint(mean);
            candidate.shown = distance + (distance - nearest(&bad)).max(0.0);
        }
    }
    Ok(field)
}
