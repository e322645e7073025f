//! Finding, dismissing and exporting duplicates.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use shapeseek::duplicates::Dismissal;
use utoipa::{IntoParams, ToSchema};

use super::Shared;
use super::compare::Comparison;
use super::params::{Paging, Pair, Params};
use super::shown::{Binary, Model, Page, attachment};
use crate::progress::Progress;
use crate::refusal::{Refusal, Result};

#[derive(Serialize, ToSchema)]
pub(super) struct Duplicates {
    /// Present while a search runs.
    progress: Option<Progress>,
    /// Why the last search failed.
    error: Option<String>,
    /// The library's generation that the groups were found in. None until a search has ended.
    generation: Option<u64>,
    /// The bytes of all spare copies.
    saving: u64,
    /// How many models could not be read to be verified.
    unread: usize,
    /// The largest saving first.
    groups: Page<Group>,
}

#[derive(Serialize, ToSchema)]
struct Group {
    /// The richest file, which each copy was verified against.
    reference: Model,
    copies: Vec<Member>,
    /// The bytes of the spare copies.
    saving: u64,
}

#[derive(Serialize, ToSchema)]
struct Member {
    model: Model,
    /// How it, as B, stands to the reference.
    comparison: Comparison,
    /// Whether, as far as geometry tells, it holds nothing that the reference lacks.
    spare: bool,
    /// The bytes on disk that would be freed without it: none inside an archive that must stay.
    saving: u64,
    /// Whether the pair has been dismissed since the search.
    dismissed: bool,
}

/// The groups that the last search for duplicates found
#[utoipa::path(
    get, path = "/api/duplicates", params(Paging),
    responses((status = 200, description = "The groups, or progress", body = Duplicates)),
)]
pub(super) async fn duplicates(
    State(app): Shared,
    Params(paging): Params<Paging>,
) -> Result<Json<Duplicates>> {
    let pass = app.gates.lookups.enter().await?;
    pass.run(move || {
        let findings = app.review.findings();
        let groups = &findings.found.groups;
        let show = |group: &shapeseek::duplicates::Group| {
            let copies = group.members.iter().map(|member| Member {
                model: Model::indexed(&member.file, &app.library),
                comparison: (&member.comparison).into(),
                spare: member.spare,
                saving: member.saving(),
                dismissed: findings.is_dismissed(group, member),
            });
            let reference = Model::indexed(&group.reference, &app.library);
            Group { reference, copies: copies.collect(), saving: findings.saving(group) }
        };
        Ok(Json(Duplicates {
            progress: findings.progress,
            error: findings.error.clone(),
            generation: findings.generation,
            saving: groups.iter().map(|group| findings.saving(group)).sum(),
            unread: findings.found.unread.len(),
            groups: Page::of(groups, &paging, show),
        }))
    })
    .await
}

/// Start a search for duplicates, unless one is running
#[utoipa::path(
    post, path = "/api/duplicates",
    responses((status = 202, description = "`GET` tells how far it has come")),
)]
pub(super) async fn find_duplicates(State(app): Shared) -> StatusCode {
    app.review.start(&app.library);
    StatusCode::ACCEPTED
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Export {
    #[param(inline)]
    format: ExportFormat,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum ExportFormat {
    Csv,
    Json,
}

/// The pairs that have not been dismissed, as `shapeseek duplicates` prints them
#[utoipa::path(
    get, path = "/api/duplicates/export", params(Export),
    responses((status = 200, description = "CSV, or one JSON object a line", body = Binary, content_type = "application/octet-stream")),
)]
pub(super) async fn export(
    State(app): Shared,
    Params(Export { format }): Params<Export>,
) -> Result<Response> {
    let pass = app.gates.downloads.enter().await?;
    pass.run(move || {
        let findings = app.review.findings();
        if findings.generation.is_none() {
            return Err(Refusal::unusable("no search for duplicates has ended yet"));
        }
        let rows = findings.standing().rows();
        drop(findings);
        let (name, file) = match format {
            ExportFormat::Csv => ("duplicates.csv", shapeseek::rows::to_csv(&rows)),
            ExportFormat::Json => ("duplicates.jsonl", shapeseek::rows::to_json_lines(&rows)),
        };
        Ok(attachment(name, file.map_err(Refusal::internal)?.into()))
    })
    .await
}

/// Dismiss a pair, here and on the command line
#[utoipa::path(
    put, path = "/api/dismissals", params(Pair),
    responses((status = 204, description = "Later searches leave it out")),
)]
pub(super) async fn dismiss(app: Shared, Params(pair): Params<Pair>) -> Result<StatusCode> {
    set_dismissed(app, pair, true).await
}

/// Take back the dismissal of a pair
#[utoipa::path(
    delete, path = "/api/dismissals", params(Pair),
    responses((status = 204, description = "It is not dismissed")),
)]
pub(super) async fn restore(app: Shared, Params(pair): Params<Pair>) -> Result<StatusCode> {
    set_dismissed(app, pair, false).await
}

async fn set_dismissed(State(app): Shared, pair: Pair, dismissed: bool) -> Result<StatusCode> {
    let pass = app.gates.lookups.enter().await?;
    pass.run(move || {
        let (a, b) = (app.model(&pair.a)?, app.model(&pair.b)?);
        let (dismissals, pair) = (app.library.dismissals()?, Dismissal::of(&a, &b));
        match dismissed {
            true => dismissals.dismiss(&pair)?,
            false => drop(dismissals.restore(&pair)?),
        }
        app.review.findings().set_dismissed(&a, &b, dismissed);
        Ok(StatusCode::NO_CONTENT)
    })
    .await
}
