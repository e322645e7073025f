//! Re-ranking follows chains of likeness, and is not upset by copies.

use shapeseek_descriptor::rerank::{self, Pairwise};
use shapeseek_mesh::glam::Vec2;

const COPY: f32 = 0.01;

fn reranked(points: &[Vec2]) -> Vec<f32> {
    let plain: Vec<f32> = points.iter().map(|point| point.distance(points[0])).collect();
    rerank::reranked(&plain, COPY, |order| {
        Pairwise(move |a: usize, b: usize| points[order[a]].distance(points[order[b]]))
    })
}

/// The query and 29 more along one line, then 30 along another beside it.
fn two_chains() -> Vec<Vec2> {
    (0..60).map(|at| Vec2::new((at % 30) as f32 * 0.1, (at / 30) as f32 * 0.55)).collect()
}

#[test]
fn a_chain_of_relatives_comes_before_a_nearer_stranger() {
    let (points, relative, stranger) = (two_chains(), 6, 30);
    assert!(points[stranger].length() < points[relative].length());
    let shown = reranked(&points);
    assert!(shown[relative] < shown[stranger]);
}

#[test]
fn copies_count_once_and_those_of_the_query_stay_first() {
    let mut points = two_chains();
    let alone = reranked(&points);
    points.extend([points[5]; 40]);
    points.push(Vec2::new(0.005, 0.0));
    let shown = reranked(&points);
    assert_eq!(shown[..60], alone);
    assert!(shown[60..100].iter().all(|&distance| distance == shown[5]));
    assert!(shown[1..100].iter().all(|&distance| distance > shown[100]));
}

#[test]
fn a_handful_of_models_keep_their_plain_distances() {
    assert_eq!(reranked(&[Vec2::ZERO, Vec2::X, Vec2::Y * 0.5]), [0.0, 1.0, 0.5]);
}

#[test]
fn a_near_copy_comes_before_the_rest_of_its_kind() {
    let mut points = two_chains();
    points.push(Vec2::new(-0.015, 0.0));
    let shown = reranked(&points);
    assert!(shown[1..60].iter().all(|&distance| distance > shown[60]));
}
