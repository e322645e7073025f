//! A model's code hardly depends on where it lies, how large it is or how it is meshed.

use shapeseek_descriptor::{DescribeError, Descriptor, Poses};
use shapeseek_mesh::Mesh;
use shapeseek_mesh::glam::{DAffine3, DVec3};
use shapeseek_shapes::{Family, asymmetric, edit, primitive};

const BOTH: [Descriptor; 2] = [Descriptor::Dbs, Descriptor::DbsPlus];

fn distance(descriptor: Descriptor, a: &Mesh, b: &Mesh) -> f32 {
    descriptor.matcher(&descriptor.describe(a).unwrap()).distance(&descriptor.describe(b).unwrap())
}

fn sheet(corners: &[[f64; 2]]) -> Mesh {
    let points: Vec<DVec3> = corners.iter().map(|&[x, y]| DVec3::new(x, y, 0.0)).collect();
    Mesh::from_points(&points, (2..points.len() as u32).map(|i| [0, i - 1, i]).collect()).unwrap()
}

fn wire_cube() -> Mesh {
    let bars = DVec3::AXES.map(|axis| primitive::cuboid(axis * 2.0 + 0.004));
    let placed = (0..12).map(|edge| {
        let (axis, side) = (edge / 4, |bit: usize| if edge >> bit & 1 == 1 { 1.0 } else { -1.0 });
        let place = DVec3::AXES[(axis + 1) % 3] * side(0) + DVec3::AXES[(axis + 2) % 3] * side(1);
        (&bars[axis], DAffine3::from_translation(place))
    });
    Mesh::joined(placed).unwrap()
}

#[test]
fn a_box_has_the_known_moments() {
    let mesh = edit::moved(&primitive::cuboid(DVec3::splat(2.0)), DVec3::splat(5.0));
    let poses = Poses::of(&edit::turned(&mesh, 3));
    assert!((poses.area - 24.0).abs() < 1e-4);
    assert!((poses.radius - (5.0f64 / 3.0).sqrt()).abs() < 1e-5);
    assert!(Poses::of(&mesh).centroid.abs_diff_eq(mesh.bounds().centre(), 1e-5));
}

#[test]
fn moving_turning_scaling_mirroring_and_subdividing_make_a_copy() {
    let mesh = asymmetric();
    let copies = [
        edit::moved(&mesh, DVec3::new(3e9, -1e8, 7.0)),
        edit::turned(&mesh, 5),
        edit::scaled(&mesh, 1e-6),
        edit::scaled(&mesh, 1e9),
        edit::mirrored(&mesh),
        edit::shuffled(&mesh, 1),
        edit::subdivided(&edit::subdivided(&mesh)),
    ];
    for descriptor in BOTH {
        assert_eq!(distance(descriptor, &mesh, &mesh), 0.0);
        for (case, copy) in copies.iter().enumerate() {
            let gap = distance(descriptor, &mesh, copy);
            assert!(gap < descriptor.copy_distance(), "{descriptor:?} {case}: {gap}");
        }
        assert!(
            distance(descriptor, &mesh, &Family::Mug.mesh(1)) > 5.0 * descriptor.copy_distance()
        );
    }
}

#[test]
fn shapes_with_equal_moments_or_no_thickness_are_found_at_any_turn() {
    let pentagon =
        [0.0, 1.0, 2.0, 3.0, 4.0].map(|i: f64| (i * 0.4 * std::f64::consts::PI).sin_cos().into());
    let shapes = [
        ("cube", primitive::cuboid(DVec3::ONE)),
        ("cylinder", primitive::cylinder(1.0, 4.0)),
        ("sphere", primitive::sphere(1.0)),
        ("gear", Family::Gear.mesh(2)),
        ("nut", Family::Nut.mesh(2)),
        ("square", sheet(&[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]])),
        ("pentagon", sheet(&pentagon)),
        ("triangle", sheet(&[[0.0, 0.0], [3.0, 0.0], [1.0, 1.0]])),
        ("wire frame", wire_cube()),
    ];
    let descriptor = Descriptor::DbsPlus;
    for (name, shape) in &shapes {
        for seed in 1..6 {
            let gap = distance(descriptor, shape, &edit::turned(shape, seed));
            assert!(gap < descriptor.copy_distance(), "{name} {seed}: {gap}");
        }
        for (other_name, other) in shapes.iter().filter(|other| other.0 != *name) {
            let gap = distance(descriptor, shape, other);
            assert!(gap > 2.0 * descriptor.copy_distance(), "{name} and {other_name}: {gap}");
        }
    }
}

#[test]
fn a_sixteenth_of_the_faces_still_finds_the_original() {
    let families = [Family::Animal, Family::Vase, Family::Aeroplane, Family::Mug];
    let library: Vec<Mesh> = families
        .iter()
        .flat_map(|family| (0..4).map(|seed| edit::subdivided(&family.mesh(seed))))
        .collect();
    let coarse: Vec<Mesh> =
        library.iter().map(|mesh| edit::simplified(mesh, mesh.triangles().len() / 16)).collect();
    for descriptor in BOTH {
        let codes: Vec<Vec<u8>> =
            library.iter().map(|mesh| descriptor.describe(mesh).unwrap()).collect();
        let codes: Vec<&[u8]> = codes.iter().map(Vec::as_slice).collect();
        for (original, query) in coarse.iter().enumerate() {
            let distances =
                descriptor.matcher(&descriptor.describe(query).unwrap()).distances(&codes);
            assert!(
                distances.iter().all(|&d| d >= distances[original]),
                "{descriptor:?} {original}"
            );
        }
    }
}

#[test]
fn a_plain_block_stays_near_when_its_edges_move_among_the_pixels() {
    for size in [[40.0, 25.0, 10.0], [60.0, 20.0, 4.0], [30.0, 22.0, 17.0]].map(DVec3::from) {
        let stretched =
            |percent: f64| primitive::cuboid(size.with_y(size.y * (1.0 + percent / 100.0)));
        let gap = |percent| distance(Descriptor::DbsPlus, &stretched(0.0), &stretched(percent));
        let (slight, large) = ([0.5, 1.0, 2.0, 3.0].map(gap), gap(15.0));
        assert!(slight.iter().all(|&gap| gap < 0.6 * large), "{slight:?} and {large}");
    }
}

#[test]
fn a_line_is_refused_but_a_hair_is_not() {
    let line = edit::turned(&sheet(&[[0.0, 0.0], [1.0, 0.0], [0.4, 1e-7]]), 1);
    let hair = primitive::cylinder(1e-4, 1.0);
    for descriptor in BOTH {
        assert_eq!(descriptor.describe(&line), Err(DescribeError::Line));
        assert!(descriptor.describe(&hair).unwrap().iter().any(|&byte| byte != 0));
    }
}

#[test]
fn a_mesh_of_many_blocks_has_one_code_on_any_number_of_threads() {
    let coarse = Family::Chair.mesh(3);
    let mut fine = coarse.clone();
    while fine.triangles().len() < 150_000 {
        fine = edit::subdivided(&fine);
    }
    for descriptor in BOTH {
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| descriptor.describe(&fine).unwrap())
        });
        assert_eq!(one, three);
        let gap = descriptor.matcher(&one).distance(&descriptor.describe(&coarse).unwrap());
        assert!(gap < descriptor.copy_distance(), "{descriptor:?}: {gap}");
    }
}
