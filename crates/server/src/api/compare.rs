//! Two models, aligned.

use axum::Json;
use axum::extract::State;
use serde::Serialize;
use shapeseek::duplicates::{self, Overlay, deviation_scale};
use shapeseek::mesh::glam::{DAffine3, DMat4};
use utoipa::ToSchema;

use super::Shared;
use super::mesh::encoded;
use super::params::{Pair, Params};
use super::shown::Binary;
use crate::refusal::Result;

/// About how wide each of two models is shown. The triangles of its map grow with the square.
const PIXELS: usize = 480;

/// How a model B stands to a model A. Lengths are in millimetres where B states its unit, and
/// otherwise in its own numbers.
#[derive(Serialize, ToSchema)]
pub(super) struct Comparison {
    /// `identical`, `same-shape`, `scaled`, `mirrored`, `variant`, `contains` or `different`.
    relation: String,
    /// The size of B over that of A.
    scale: f64,
    mirrored: bool,
    max_deviation: f64,
    mean_deviation: f64,
    /// The rows of the matrix that lays A over B.
    transform: [[f64; 4]; 4],
}

impl From<&duplicates::Comparison> for Comparison {
    fn from(found: &duplicates::Comparison) -> Self {
        Self {
            relation: found.relation.to_string(),
            scale: found.scale,
            mirrored: found.mirrored,
            max_deviation: found.max_deviation,
            mean_deviation: found.mean_deviation,
            transform: DMat4::from(found.transform).transpose().to_cols_array_2d(),
        }
    }
}

#[derive(Serialize, ToSchema)]
pub(super) struct Compared {
    #[serde(flatten)]
    comparison: Comparison,
    /// The deviations that `/api/deviation` paints grey and red.
    colour_scale: [f64; 2],
}

/// Align two models and name their relation
#[utoipa::path(
    get, path = "/api/compare", params(Pair),
    responses((status = 200, description = "How B stands to A", body = Compared)),
)]
pub(super) async fn compare(
    State(app): Shared,
    Params(Pair { a, b }): Params<Pair>,
) -> Result<Json<Compared>> {
    let pass = app.gates.meshes.enter().await?;
    pass.run(move || {
        let ([a, b], comparison) = app.compare(&a, &b)?;
        let colour_scale = deviation_scale([&a, &b], &comparison);
        Ok(Json(Compared { comparison: (&comparison).into(), colour_scale }))
    })
    .await
}

/// Both models, each coloured by its distance from the other
///
/// A's mesh and then B's, each in its own coordinates and laid out as for `/api/models/{id}/mesh`.
#[utoipa::path(
    get, path = "/api/deviation", params(Pair),
    responses((status = 200, description = "The meshes", body = Binary, content_type = "application/octet-stream")),
)]
pub(super) async fn deviation(
    State(app): Shared,
    Params(Pair { a, b }): Params<Pair>,
) -> Result<Binary> {
    let pass = app.gates.meshes.enter().await?;
    pass.run(move || {
        let (models, comparison) = app.compare(&a, &b)?;
        let overlay = Overlay::new(models.each_ref().map(|model| &**model), &comparison, PIXELS);
        let [a, b] = overlay.objects();
        let a = encoded(a, comparison.transform.inverse());
        Ok(Binary([a, encoded(b, DAffine3::IDENTITY)].concat()))
    })
    .await
}
