//! Faces that cannot be meshed are counted, and nothing panics.

use glam::DVec3;
use shapeseek_step::Error;

use crate::draft::Draft;
use crate::measure::read;

/// Checks that the face from `build` is lost for `cause`, and takes no other with it.
#[track_caller]
fn assert_lost(cause: &str, build: impl Fn(&mut Draft) -> String) {
    let mut draft = Draft::default();
    let mut faces = draft.box_faces(DVec3::ZERO, DVec3::ONE);
    faces.push(build(&mut draft));
    let assembly = read(draft.part(&faces)).unwrap();
    assert_eq!((assembly.lost_faces, assembly.solids[0].mesh.area()), (1, 6.0));
    assert!(assembly.first_loss.as_ref().unwrap().contains(cause), "{:?}", assembly.first_loss);
}

fn flat_face(draft: &mut Draft, path: &[[f64; 3]]) -> String {
    let edges: Vec<_> = path.windows(2).map(|pair| draft.edge("$", pair[0], pair[1])).collect();
    let uses: Vec<_> = edges.iter().map(|edge| (edge.as_str(), true)).collect();
    let plane = draft.upright("PLANE", 0.0, &[]);
    draft.face(&plane, true, &[&uses])
}

#[test]
fn a_face_that_makes_no_sense_is_lost() {
    assert_lost("which is missing", |_| "#999999".into());
    assert_lost("do not lie on its surface", |draft| {
        let ring = draft.ring(5.0, 3.0, 0.0);
        draft.lid(&ring, 0.0, true)
    });
    assert_lost("do not enclose it", |draft| {
        let (tube, ring) =
            (draft.upright("CYLINDRICAL_SURFACE", 0.0, &[3.0]), draft.ring(0.0, 3.0, 0.0));
        draft.face(&tube, true, &[&[(&ring, true)]])
    });
    assert_lost("rest on itself", |draft| {
        let next = draft.add("PLANE('',$)")[1..].parse::<usize>().unwrap() + 1;
        let surface = draft.add(format!("OFFSET_SURFACE('',#{next},1.,.F.)"));
        draft.face(&surface, true, &[])
    });
    assert_lost("too far", |draft| {
        // So far out that its points are rounded to an eighth.
        let ball = draft.upright("SPHERICAL_SURFACE", 1e15, &[5.0]);
        draft.face(&ball, true, &[])
    });
    let [a, b, c, d] = [[0.0, 0.0, 0.0], [9.0, 0.0, 0.0], [0.0, 9.0, 0.0], [9.0, 9.0, 0.0]];
    assert_lost("do not close up", |draft| flat_face(draft, &[a, b, c]));
    assert_lost("edges cross", |draft| flat_face(draft, &[a, b, c, d, a]));
}

/// The far vertex loosens the tolerance until the rim counts as the tip, in a corner of the chart.
#[test]
fn a_boundary_may_meet_a_corner_of_its_chart() {
    let mut draft = Draft::default();
    let cone = draft.upright("CONICAL_SURFACE", 0.0, &[6.0, 0.3]);
    let rim = draft.ring(0.0, 6.0, 0.0);
    let seam = draft.edge("$", [6.0, 0.0, 0.0], [0.0, 0.0, -6e10]);
    let mut faces = draft.box_faces(DVec3::ZERO, DVec3::ONE);
    faces.push(draft.face(&cone, true, &[&[(&seam, false), (&rim, true), (&seam, true)]]));
    assert_eq!(read(draft.part(&faces)).unwrap().solids[0].mesh.area(), 6.0);
}

#[test]
fn a_face_that_is_listed_over_and_over_runs_out_of_budget() {
    let mut draft = Draft::default();
    let surface = draft.add(format!("UNKNOWN_SURFACE({})", "0,".repeat(50_000)));
    let face = draft.face(&surface, true, &[]);
    assert!(matches!(read(draft.part(&vec![face; 5000])), Err(Error::TooLarge(_))));
}

#[test]
fn changed_numbers_and_references_never_panic() {
    let files = [
        include_str!("../files/rounded-box.step"),
        include_str!("../files/spline-bead.step"),
        include_str!("../files/tessellated.step"),
    ];
    let odd = ["0.", "-1.", "1E-300", "1E29", "1E308", "$", "#1", "()", "4000000000", ".F."];
    let mut random = fastrand::Rng::with_seed(1);
    let mut harmed = 0;
    for text in files.iter().cycle().take(300) {
        let mut tokens: Vec<&str> = text
            .split_inclusive([',', '(', ')'])
            .flat_map(|token| <[_; 2]>::from(token.split_at(token.len() - 1)))
            .collect();
        let fields: Vec<usize> = (0..tokens.len())
            .filter(|&i| tokens[i].starts_with(|c: char| "#-".contains(c) || c.is_ascii_digit()))
            .collect();
        for _ in 0..3 {
            let [to, from] = [0; 2].map(|_| fields[random.usize(..fields.len())]);
            tokens[to] = if random.bool() { tokens[from] } else { odd[random.usize(..odd.len())] };
        }
        harmed +=
            usize::from(!read(tokens.concat()).is_ok_and(|assembly| assembly.lost_faces == 0));
    }
    assert!(harmed > 100, "only {harmed} changes reached anything that matters");
}
