//! Searching by shape.

use axum::Json;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use shapeseek::{Descriptor, Error, Filter, Search};
use utoipa::{IntoParams, ToSchema};

use super::Shared;
use super::params::{Filters, MOST_ITEMS, Params, listed};
use super::shown::Model;
use crate::app::App;
use crate::refusal::{Refusal, Result};
use crate::subject::Subject;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Request {
    /// The id of a model, a part or an upload.
    query: String,
    /// How many results to give: 10 by default, and never more than 1,000.
    k: Option<usize>,
    /// `dbs`, `dbs-plus` or `deep`. By default the server's own. A picture always takes `deep`.
    #[param(value_type = Option<String>)]
    descriptor: Option<Descriptor>,
    /// The share by which a result's real size may differ from the query's, such as 0.1.
    size_within: Option<f64>,
    /// The ids, between commas, of models that results should also be like.
    good: Option<String>,
    /// The ids, between commas, of models that results should be unlike.
    bad: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Ranking {
    descriptor: &'static str,
    /// The marked models that are still in the library.
    good: Vec<Model>,
    bad: Vec<Model>,
    results: Vec<Hit>,
}

#[derive(Serialize, ToSchema)]
struct Hit {
    /// Counted from 1.
    rank: usize,
    /// Near 0 for a copy.
    distance: f32,
    model: Model,
}

/// Rank the library by likeness to a query
///
/// While the index is being built, what it holds so far is searched.
#[utoipa::path(
    get, path = "/api/search", params(Request, Filters),
    responses((status = 200, description = "The best first", body = Ranking)),
)]
pub(super) async fn search(
    State(app): Shared,
    Params(request): Params<Request>,
    Params(filters): Params<Filters>,
) -> Result<Json<Ranking>> {
    let filter = filters.into_filter()?;
    app.gates.searches.enter().await?.run(move || rank(&app, request, filter).map(Json)).await
}

fn rank(app: &App, request: Request, filter: Filter) -> Result<Ranking> {
    let subject = app.subject(&request.query)?;
    let descriptor = match &subject {
        Subject::Upload(upload) if upload.is_picture() => Descriptor::Deep,
        _ => request.descriptor.unwrap_or(app.library.descriptor()),
    };
    let is_usual = descriptor == app.library.descriptor();
    if !is_usual {
        require(app, descriptor)?;
    }
    let (good, bad) = (marked(app, &request.good)?, marked(app, &request.bad)?);
    let ids = |models: &[shapeseek::Model]| models.iter().map(|model| model.id).collect();
    let k = request.k.unwrap_or(10).min(MOST_ITEMS);
    let size_within = request.size_within;
    let search = Search { filter, size_within, good: ids(&good), bad: ids(&bad), ..Search::top(k) };

    let library = app.library.with_descriptor(descriptor);
    let hits = match &subject {
        Subject::Indexed(model) => library.search(model.id, &search),
        Subject::Upload(upload) => library.search(&upload.described(&library)?, &search),
    };
    let hits = match hits {
        // The first refresh has committed nothing yet.
        Err(Error::NotIndexed(_)) if is_usual && app.watcher.is_some() => Vec::new(),
        hits => hits?,
    };
    let show = |model| Model::indexed(model, &library);
    let results = (1..).zip(&hits);
    Ok(Ranking {
        descriptor: descriptor.name(),
        good: good.iter().map(show).collect(),
        bad: bad.iter().map(show).collect(),
        results: results
            .map(|(rank, hit)| Hit { rank, distance: hit.distance, model: show(&hit.model) })
            .collect(),
    })
}

/// Keeps `descriptor` up to date if the index has it. A search alone never adds one, since that
/// can mean a download and hours of work.
fn require(app: &App, descriptor: Descriptor) -> Result<()> {
    if !app.summary()?.status.descriptors.iter().any(|coverage| coverage.descriptor == descriptor) {
        return Err(Error::NotIndexed(descriptor).into());
    }
    app.watcher.iter().for_each(|watcher| watcher.keep_up(descriptor));
    Ok(())
}

/// A bookmarked search still works when a model that it marks has gone.
fn marked(app: &App, ids: &Option<String>) -> Result<Vec<shapeseek::Model>> {
    let is_gone = |refusal: &Refusal| refusal.status == axum::http::StatusCode::NOT_FOUND;
    let models = listed(ids).map(|id| app.model(id));
    models.filter(|model| !model.as_ref().is_err_and(is_gone)).collect()
}
