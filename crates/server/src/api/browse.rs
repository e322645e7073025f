//! Lists of models and folders.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use serde::Deserialize;
use shapeseek::browse::Order;
use shapeseek::formats::{escape_path, unescape_path};
use shapeseek::{Filter, Library};
use utoipa::IntoParams;

use super::Shared;
use super::params::{Filters, Paging, Params};
use super::shown::{Model, Page, Tally};
use crate::app::App;
use crate::refusal::Result;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Sorting {
    /// `name` (the default), `newest`, `size` or `triangles`.
    #[param(value_type = Option<String>)]
    order: Option<Order>,
}

/// The library's whole models
#[utoipa::path(
    get, path = "/api/models", params(Filters, Sorting, Paging),
    responses((status = 200, description = "Those that pass the filters", body = Page<Model>)),
)]
pub(super) async fn models(
    State(app): Shared,
    Params(filters): Params<Filters>,
    Params(Sorting { order }): Params<Sorting>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<Model>>> {
    let (filter, range) = (filters.into_filter()?, paging.range());
    let generation = generation(&app).await?;
    let pass = app.gates.lists.enter().await?;
    pass.run(move || {
        let page = app.library.browse_as_of(
            generation,
            &filter,
            order.unwrap_or_default(),
            range.clone(),
        )?;
        let items = page.models.iter().map(|model| Model::indexed(model, &app.library)).collect();
        Ok(Json(Page { total: page.total, offset: range.start, items }))
    })
    .await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Parent {
    /// A folder inside the library. By default, its top.
    folder: Option<String>,
}

/// The folders and archives that lie directly in a folder and hold models
#[utoipa::path(
    get, path = "/api/folders", params(Parent, Paging),
    responses((status = 200, description = "In order of name", body = Page<Tally>)),
)]
pub(super) async fn folders(
    State(app): Shared,
    Params(Parent { folder }): Params<Parent>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<Tally>>> {
    let folder = folder.unwrap_or_default();
    let generation = generation(&app).await?;
    let pass = app.gates.lists.enter().await?;
    pass.run(move || {
        let key = (generation, folder.clone());
        let all =
            app.folders.get_or_make(key, || folders_in(&app.library, &unescape_path(&folder)))?;
        Ok(Json(Page::of(&all, &paging, Tally::clone)))
    })
    .await
}

/// Asked before queueing, so that all who wait for one list are content with it.
async fn generation(app: &Arc<App>) -> Result<u64> {
    let (pass, app) = (app.gates.lookups.enter().await?, app.clone());
    pass.run(move || Ok(app.summary()?.generation)).await
}

fn folders_in(library: &Library, folder: &Path) -> Result<Vec<Tally>> {
    let mut counts = BTreeMap::new();
    let filter = Filter { folder: Some(folder.to_owned()), ..Filter::default() };
    library.with_parts(false).visit_models(&filter, |shapeseek::Model { location, .. }| {
        let mut steps = location.file.strip_prefix(folder).into_iter().flatten();
        if let Some(child) = steps.next()
            && (steps.next().is_some() || location.member.is_some())
        {
            *counts.entry(escape_path(child.as_ref())).or_default() += 1;
        }
    })?;
    let mut all: Vec<_> = counts.into_iter().map(|(name, models)| Tally { name, models }).collect();
    all.sort_by_cached_key(|tally| tally.name.to_lowercase());
    Ok(all)
}
