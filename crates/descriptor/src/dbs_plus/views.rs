//! Draws a model from nine directions in each of two poses.

use glam::Mat3;
use rayon::prelude::*;
use shapeseek_mesh::Mesh;
use shapeseek_raster::{Relief, ReliefImages};

use crate::{Contour, DescribeError, Poses, View};

/// The principal pose and the normal-aligned one.
pub const POSES: usize = 2;
/// The axes, then the diagonals.
pub const VIEWS: usize = View::AXES.len() + View::DIAGONALS.len();
/// The pixels along one side of a view.
pub const SIDE: usize = 96;
/// How far a view reaches from the centre of the posed model.
pub const REACH: f32 = 2.3;

/// In pixels. Past a half, so that a wire shows wherever it falls.
const MARGIN: f32 = 0.95;
/// In samples along the outline.
const SMOOTHING: f32 = 1.5;

/// How far a model is stretched towards equal moments, from 0 to 1. Things of one kind differ much
/// in proportion, and a thin model then fills more of its views.
const EVENING: f32 = 0.45;
/// Added to each moment's share, so that a sheet's roughness is not stretched into shape.
const THINNEST: f32 = 0.02;

/// Poses whose axes agree within this cosine (a third of a degree) give the same views.
const SAME_POSE: f32 = 0.999_983;

/// With more triangles than this, most are far smaller than a pixel, and priming a view pays.
const DENSE: usize = 40_000;

/// Calls `job` on every view, on all cores. The answers come pose by pose, and there is only one
/// pose where the two agree.
pub fn map_views<T: Send>(
    mesh: &Mesh,
    job: impl Fn(ReliefImages) -> T + Sync,
) -> Result<Vec<T>, DescribeError> {
    let poses = DescribeError::check(Poses::of(mesh))?;
    let between = poses.normal_aligned * poses.principal.transpose();
    let agree = (0..3).all(|axis| between.col(axis).abs().max_element() > SAME_POSE);
    let frames = [poses.principal, poses.normal_aligned].map(|frame| frame * stretch(&poses));
    let cameras = frames[..if agree { 1 } else { POSES }].iter().flat_map(|&frame| {
        View::AXES
            .into_iter()
            .chain(View::DIAGONALS)
            .map(move |view| view.camera(frame, SIDE, REACH))
    });

    // A view exists only from its first block to its last: for most models, one at a time.
    let mut views: Vec<_> = cameras.map(|camera| (camera, None::<Relief>)).collect();
    let empty = || Relief::new(SIDE, MARGIN);
    let surface = poses.surface(mesh);
    if mesh.triangles().len() > DENSE {
        for block in surface.blocks() {
            views.par_iter_mut().for_each(|(camera, relief)| {
                relief.get_or_insert_with(empty).prime(&block, camera);
            });
        }
    }
    let mut blocks = surface.blocks();
    let last = blocks.next_back().unwrap_or_default();
    for block in blocks {
        views.par_iter_mut().for_each(|(camera, relief)| {
            relief.get_or_insert_with(empty).draw(&block, camera);
        });
    }
    let answers = views.into_par_iter().map(|(camera, relief)| {
        let mut relief = relief.unwrap_or_else(empty);
        relief.draw(&last, &camera);
        job(relief.images())
    });
    Ok(answers.collect())
}

/// The outline of a view.
pub fn outline(images: &ReliefImages) -> Contour {
    Contour::of_cover(&images.cover, REACH, SMOOTHING)
}

/// A power of the covariance, so it stays firm where the principal axes do not. It keeps the radius.
fn stretch(poses: &Poses) -> Mat3 {
    let moments = poses.moments.as_vec3();
    let factors = (moments + THINNEST).powf(-EVENING / 2.0);
    let factors = factors / (factors * factors).dot(moments).sqrt();
    poses.principal.transpose() * Mat3::from_diagonal(factors) * poses.principal
}
