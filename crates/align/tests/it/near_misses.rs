//! Small real changes, none of which may pass for a copy.

use glam::{DAffine3, DVec2, DVec3};
use shapeseek_align::Relation::{SameShape, Variant};
use shapeseek_align::{Tolerance, compare};
use shapeseek_shapes::{Family, primitive};

use crate::parts::{assert_near, bracket, circle, disguised, expect, extruded, together};

#[test]
fn a_pinhole_is_found_and_measured_even_in_a_sheet() {
    for (thickness, diameter, deviation) in [(6.0, 1.0, 3.0), (0.2, 1.0, 0.5), (0.0, 0.2, 0.1)] {
        let mut loops = bracket(8.0, 32);
        let plain = extruded(&loops, thickness);
        loops.push(circle(DVec2::new(83.0, 11.0), diameter / 2.0, 32));
        assert_near(expect(Variant, &plain, &extruded(&loops, thickness)).max_deviation, deviation);
    }
}

#[test]
fn a_boss_or_a_hidden_cavity_makes_a_variant() {
    let (plain, pip) = (extruded(&bracket(8.0, 32), 6.0), primitive::cuboid(DVec3::ONE));
    for (height, deviation) in [(6.4, 0.9), (3.0, 3.0)] {
        let changed = together([(&plain, [0.0; 3]), (&pip, [83.0, 11.0, height])]);
        assert_near(expect(Variant, &plain, &changed).max_deviation, deviation);
    }
}

#[test]
fn the_largest_difference_is_placed_whichever_model_has_it() {
    let plain = extruded(&bracket(8.0, 32), 6.0);
    let pin = primitive::cone(0.5, 4.0);
    let (pinned, tip) =
        (together([(&plain, [0.0; 3]), (&pin, [83.0, 11.0, 7.0])]), DVec3::new(83.0, 11.0, 9.0));
    for (a, b) in [(&plain, &pinned), (&pinned, &plain)] {
        let found = compare(&disguised(a, 1), b, Tolerance::Facets);
        assert!(tip.distance(found.furthest.into()) < 0.1, "{found:?}");
    }
}

#[test]
fn a_perforated_panel_is_aligned_hole_for_hole_after_a_flange_moves_its_centre() {
    let outline = [[0.0, 0.0], [210.0, 0.0], [210.0, 150.0], [0.0, 150.0]].map(DVec2::from);
    let place = |at: u32| DVec2::new(f64::from(at % 20), f64::from(at / 20)) * 10.0 + 10.0;
    let holes = (0..280).map(|at| circle(place(at), 4.0, 12));
    let panel = extruded(&std::iter::once(outline.to_vec()).chain(holes).collect::<Vec<_>>(), 4.0);
    let flange = primitive::cuboid(DVec3::new(30.0, 100.0, 4.0));
    let revised = together([(&panel, [0.0; 3]), (&flange, [224.0, 50.0, 2.0])]);
    assert_near(expect(Variant, &panel, &revised).max_deviation, 29.0);
}

#[test]
fn a_wider_bore_is_not_put_down_to_faceting() {
    // Twelve sides sag by 0.34 mm here, which is more than the change.
    for (bore, wider, sides) in
        [(20.0, 20.5, [12, 12]), (20.0, 20.5, [24, 50]), (3.0, 3.1, [16, 16]), (3.0, 3.2, [24, 32])]
    {
        expect(
            Variant,
            &extruded(&bracket(bore, sides[0]), 6.0),
            &extruded(&bracket(wider, sides[1]), 6.0),
        );
    }
}

#[test]
fn a_shallow_bend_in_the_design_excuses_nothing_near_it() {
    // Each bend of the outline looks like 2 mm of sag.
    let disc = extruded(&[circle(DVec2::ZERO, 100.0, 12)], 80.0);
    let on_side = DVec2::from_angle(15_f64.to_radians()) * 96.6;
    let stud = together([
        (&disc, [0.0; 3]),
        (&primitive::cuboid(DVec3::ONE), [on_side.x, on_side.y, 30.0]),
    ]);
    expect(Variant, &disc, &stud);
    let pierced = |bore: f64, sides| {
        extruded(&[circle(DVec2::ZERO, 100.0, 12), circle(DVec2::X * 90.0, bore, sides)], 5.0)
    };
    expect(Variant, &pierced(2.0, 24), &pierced(2.25, 32));
}

#[test]
fn a_flat_face_must_agree_closely_however_coarse_the_curves() {
    let found =
        expect(Variant, &extruded(&bracket(20.0, 16), 6.0), &extruded(&bracket(20.0, 48), 6.05));
    assert!(found.max_deviation < 0.25);
}

#[test]
fn a_stretch_of_two_percent_is_never_the_same() {
    let round =
        [primitive::sphere(10.0), primitive::cylinder(10.0, 3.0), primitive::cylinder(1.0, 80.0)];
    let families = Family::ALL.iter().flat_map(|family| (0..6).map(|seed| family.mesh(seed)));
    let mut variants = 0;
    for (number, mesh) in families.chain(round).enumerate() {
        let mut factors = DVec3::ONE;
        factors[mesh.bounds().extents().max_position()] = 1.02;
        let stretched = disguised(&mesh.transformed(DAffine3::from_scale(factors)).unwrap(), 1);
        let relation = compare(&mesh, &stretched, Tolerance::Facets).relation;
        assert!(!relation.is_exact(), "shape {number} is {relation}");
        variants += usize::from(relation == Variant);
    }
    assert!(variants >= 6 * Family::ALL.len(), "only {variants} are variants");
}

#[test]
fn a_fixed_tolerance_is_a_plain_threshold() {
    let [a, b] = [20.0, 20.5].map(|bore| extruded(&bracket(bore, 64), 6.0));
    for (tolerance, relation) in [(0.26, SameShape), (0.24, Variant), (0.0, Variant)] {
        let found = compare(&a, &disguised(&b, 1), Tolerance::Fixed(tolerance));
        assert_eq!(found.relation, relation);
        assert_near(found.max_deviation, 0.25);
    }
}
