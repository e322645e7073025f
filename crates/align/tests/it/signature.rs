//! What a signature ignores, and what it does not.

use glam::DVec3;
use shapeseek_align::Signature;
use shapeseek_mesh::area_vector;
use shapeseek_shapes::{edit, primitive};

use crate::parts::{assert_near, disguised};

fn distance(a: Signature, b: Signature) -> f32 {
    a.form.iter().zip(b.form).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}

#[test]
fn only_size_tells_a_scaled_mirrored_and_remeshed_copy() {
    let mesh = primitive::asymmetric();
    let copy = disguised(&edit::subdivided(&edit::mirrored(&edit::scaled(&mesh, 0.5))), 1);
    let (own, other) = (Signature::of(&mesh, 1.0), Signature::of(&copy, 25.4));
    assert!(distance(own, other) < 1e-5);
    assert_near(other.spread() / own.spread(), 12.7);
    assert_near(own.area(), mesh.area());
}

#[test]
fn the_integrals_agree_with_a_plain_sum_over_many_points() {
    let mesh = primitive::asymmetric();
    let fine = (0..5).fold(mesh.clone(), |mesh, _| edit::subdivided(&mesh));
    let spots: Vec<(DVec3, DVec3)> = (fine.triangles().iter().map(|t| fine.corners(t)))
        .map(|[a, b, c]| (((a + b + c) / 3.0).as_dvec3(), area_vector([a, b, c])))
        .collect();
    let area = mesh.area();
    let centroid: DVec3 = spots.iter().map(|(p, across)| p * across.length() / area).sum();
    let mean = |of: &dyn Fn(DVec3, DVec3) -> f64| -> f64 {
        spots.iter().map(|(p, n)| of(p - centroid, n.normalize()) * n.length() / area).sum()
    };
    let spread = mean(&|p, _| p.length_squared()).sqrt();
    let skew = DVec3::from([0, 1, 2].map(|axis| mean(&|p, _| p.length_squared() * p[axis])));
    let plain = [
        (7, mean(&|p, n| p.dot(n).powi(2)).sqrt() / spread),
        (8, skew.length() / spread.powi(3)),
        (10, (mean(&|p, _| p.length().powi(4)).sqrt() / spread.powi(2)).ln()),
    ];
    let signature = Signature::of(&mesh, 1.0);
    for (at, plain) in plain {
        assert!((f64::from(signature.form[at]) - plain).abs() < 1e-3, "number {at} is not {plain}");
    }
}

#[test]
fn a_longer_box_has_another_form() {
    let [a, b] = [3.0, 3.1]
        .map(|length| Signature::of(&primitive::cuboid(DVec3::new(1.0, 2.0, length)), 1.0));
    assert!(distance(a, b) > 5e-3);
}
