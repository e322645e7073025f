//! The state of the index.

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use serde::Serialize;
use shapeseek::formats::escape_path;
use utoipa::ToSchema;

use super::Shared;
use super::params::{Paging, Params};
use super::shown::{Page, Tally};
use crate::progress::Progress;
use crate::refusal::{Refusal, Result};

#[derive(Serialize, ToSchema)]
pub(super) struct Status {
    /// The name of the library's folder.
    name: String,
    path: String,
    /// It rises whenever the index changes.
    generation: u64,
    models: u64,
    /// How many files cannot be searched.
    skipped: u64,
    formats: Vec<Tally>,
    /// The descriptor of a search that names none.
    descriptor: &'static str,
    /// How many distinct models each descriptor has described.
    descriptors: Vec<Tally>,
    /// Present while the index is being brought up to date.
    progress: Option<Progress>,
    /// Why the index could not be brought up to date.
    error: Option<String>,
    max_upload_bytes: usize,
}

/// What is indexed, and how far indexing has come
#[utoipa::path(get, path = "/api/status", responses((status = 200, description = "The status", body = Status)))]
pub(super) async fn status(State(app): Shared) -> Result<Json<Status>> {
    let pass = app.gates.lookups.enter().await?;
    pass.run(move || {
        // Progress comes first: once it is over, the counts that follow are final.
        let (progress, error) = app.watcher.as_ref().map(|it| it.report()).unwrap_or_default();
        let (summary, root) = (app.summary()?, app.library.place());
        let (generation, status) = (summary.generation, &summary.status);
        let tally = |name: &str, models| Tally { name: name.to_owned(), models };
        let descriptors = status.descriptors.iter();
        Ok(Json(Status {
            name: escape_path(root.file_name().map_or(root, AsRef::as_ref)),
            path: escape_path(root),
            generation,
            models: status.models,
            skipped: status.skipped.len() as u64 + status.unsupported.values().sum::<u64>(),
            formats: status.formats.iter().map(|(name, models)| tally(name, *models)).collect(),
            descriptor: app.library.descriptor().name(),
            descriptors: descriptors.map(|it| tally(it.descriptor.name(), it.described)).collect(),
            progress,
            error,
            max_upload_bytes: app.max_upload_bytes,
        }))
    })
    .await
}

#[derive(Serialize, ToSchema)]
pub(super) struct Skipped {
    path: String,
    cause: String,
}

/// The files that cannot be searched, and why
#[utoipa::path(
    get, path = "/api/skipped", params(Paging),
    responses((status = 200, description = "Faulty files, then unsupported ones", body = Page<Skipped>)),
)]
pub(super) async fn skipped(
    State(app): Shared,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<Skipped>>> {
    let pass = app.gates.lists.enter().await?;
    pass.run(move || {
        let mut skipped = app.library.skipped()?;
        skipped.sort_by_key(|file| file.is_unsupported);
        Ok(Json(Page::of(&skipped, &paging, |file| {
            let tail = if file.is_unsupported { " files cannot be read" } else { "" };
            Skipped { path: file.path.to_string(), cause: format!("{}{tail}", file.cause) }
        })))
    })
    .await
}

/// Add a descriptor to the index
///
/// The work goes on in the background. For `deep`, the network's weights are downloaded if need be.
#[utoipa::path(
    put, path = "/api/descriptors/{name}",
    params(("name" = String, Path, description = "`dbs`, `dbs-plus` or `deep`")),
    responses((status = 202, description = "The status tells how far it has come")),
)]
pub(super) async fn add_descriptor(
    State(app): Shared,
    Path(name): Path<String>,
) -> Result<StatusCode> {
    let frozen = || Refusal::unusable("the index cannot change: the server has --no-refresh");
    app.watcher.as_ref().ok_or_else(frozen)?.keep_up(name.parse()?);
    Ok(StatusCode::ACCEPTED)
}
