//! Units, placements and parts in other files.

use glam::DVec3;
use shapeseek_step::{Assembly, Error, fetch_parts, read_step_natively};

use crate::draft::{Draft, brick};
use crate::measure::{assert_bounds, read};

/// A file that places each of `paths` ten further along x than the last.
fn naming(paths: &[&str]) -> String {
    let mut draft = Draft::default();
    let top = draft.product("top", &[], 1.0);
    for (i, path) in paths.iter().enumerate() {
        let part = draft.external(path);
        draft.place(&top, &part, DVec3::X * 10.0 * i as f64);
    }
    draft.text()
}

/// Reads the first of `files`, and checks that listing its parts fetches what reading does.
fn read_folder(files: &[(&str, String)]) -> Result<Assembly, Error> {
    let fetch = |path: &str, fetched: &mut Vec<String>| {
        fetched.push(path.to_owned());
        let found = files.iter().find(|file| file.0 == path);
        found.map(|file| file.1.clone().into_bytes()).ok_or("no such file".to_owned())
    };
    let (mut listed, mut fetched) = (Vec::new(), Vec::new());
    fetch_parts(files[0].1.as_bytes(), &mut |path| fetch(path, &mut listed));
    let assembly = read_step_natively(files[0].1.as_bytes(), &mut |path| fetch(path, &mut fetched));
    assert_eq!(listed, fetched);
    assembly
}

#[test]
fn a_part_in_inches_is_meshed_once_and_placed_in_an_assembly_in_centimetres() {
    let mut draft = Draft::default();
    let solid = draft.brick();
    let (part, pair, top) = (
        draft.product("brick", &[&solid], 25.4),
        draft.product("pair", &[], 10.0),
        draft.product("top", &[], 1.0),
    );
    draft.place(&pair, &part, DVec3::ZERO);
    draft.place(&pair, &part, DVec3::X * 5.0);
    draft.place(&top, &pair, DVec3::Y * 7.0);
    let assembly = read(draft.text()).unwrap();
    assert_eq!((assembly.solids.len(), assembly.instances.len()), (1, 2));
    assert_eq!(assembly.solids[0].name, "brick");
    assert_bounds(&assembly, [0.0, 7.0, 0.0], [75.4, 57.8, 76.2]);
}

#[test]
fn a_relation_may_be_written_in_any_order() {
    for (swaps_shapes, swaps_frames) in [(false, false), (true, true), (false, true), (true, false)]
    {
        let mut draft = Draft::default();
        let (from, to) = (draft.frame(DVec3::X, DVec3::Z), draft.frame(DVec3::Z * 10.0, -DVec3::Z));
        let solid = draft.brick();
        let (part, top) =
            (draft.product("", &[&solid, &from], 1.0), draft.product("", &[&to], 1.0));
        let (mut shapes, mut frames) = ([&*part.shape, &*top.shape], [&*from, &*to]);
        shapes.rotate_left(swaps_shapes.into());
        frames.rotate_left(swaps_frames.into());
        draft.relate(&top, &part, shapes, frames);
        assert_bounds(&read(draft.text()).unwrap(), [-1.0, -2.0, 7.0], [0.0, 0.0, 10.0]);
    }
}

#[test]
fn a_mapped_item_may_scale_and_mirror() {
    let mut draft = Draft::default();
    let (solid, origin) = (draft.brick(), draft.frame(DVec3::ZERO, DVec3::Z));
    let part = draft.product("", &[&solid], 1.0);
    let map = draft.add(format!("REPRESENTATION_MAP({origin},{})", part.shape));
    let (y, shift) = (draft.direction(-DVec3::Y), draft.point(DVec3::X));
    let target =
        draft.add(format!("CARTESIAN_TRANSFORMATION_OPERATOR_3D('','','',$,{y},{shift},2.,$)"));
    let item = draft.add(format!("MAPPED_ITEM('',{map},{target})"));
    let top = draft.product("", &[&item], 1.0);
    draft.usage(&top, &part);
    assert_bounds(&read(draft.text()).unwrap(), [1.0, -4.0, 0.0], [3.0, 0.0, 6.0]);
}

#[test]
fn a_tessellation_is_dropped_only_if_it_repeats_an_exact_body() {
    for (x, solids) in [(1.0, 1), (9.0, 2)] {
        let mut draft = Draft::default();
        let list =
            draft.add(format!("COORDINATES_LIST('',3,((0.,0.,0.),({x:?},0.,0.),(0.,2.,0.)))"));
        let sheet = draft.add(format!("TRIANGULATED_SURFACE_SET('',{list},3,(),(),((1,2,3)))"));
        let solid = draft.brick();
        draft.product("", &[&solid, &sheet], 1.0);
        assert_eq!(read(draft.text()).unwrap().solids.len(), solids);
    }
}

#[test]
fn parts_are_found_from_the_file_that_names_them_and_read_once() {
    let assembly = read_folder(&[
        ("top.stp", naming(&[r"C:\\old\\brick.stp", r"sub\\pair.STEP"])),
        ("sub/pair.STEP", naming(&["../brick.stp", "./../brick.stp"])),
        ("brick.stp", brick("brick")),
    ])
    .unwrap();
    assert_eq!((assembly.solids.len(), assembly.instances.len()), (1, 3));
    assert_bounds(&assembly, [0.0; 3], [21.0, 2.0, 3.0]);
}

#[test]
fn a_missing_part_is_named() {
    let error =
        read_folder(&[("top.stp", naming(&["a.stp", "b.stp"])), ("a.stp", brick(""))]).unwrap_err();
    assert_eq!(error.to_string(), "its part b.stp cannot be read: no such file");
    assert!(error.is_passing());
}

#[test]
fn cycles_are_refused() {
    let mut draft = Draft::default();
    let solid = draft.brick();
    let (a, b) = (draft.product("a", &[&solid], 1.0), draft.product("b", &[], 1.0));
    draft.place(&a, &b, DVec3::X);
    draft.place(&b, &a, DVec3::X);
    let across_files =
        read_folder(&[("a.stp", naming(&["b.stp"])), ("b.stp", naming(&["x/../a.stp"]))]);
    for outcome in [read(draft.text()), across_files] {
        assert!(outcome.unwrap_err().to_string().contains("contains itself"));
    }
}

#[test]
fn bombs_and_endless_nesting_are_refused() {
    for (copies, levels, cause) in
        [(10, 12, "more than 1000000 solids"), (1, 200, "more than 64 deep")]
    {
        let mut draft = Draft::default();
        let solid = draft.brick();
        let mut child = draft.product("", &[&solid], 1.0);
        for _ in 0..levels {
            let parent = draft.product("", &[], 1.0);
            (0..copies).for_each(|_| draft.place(&parent, &child, DVec3::X));
            child = parent;
        }
        let level = |n: usize| naming(&vec![format!("{n}.stp").as_str(); copies]).into_bytes();
        let across_files = read_step_natively(&level(1), &mut |path| {
            let n: usize = path.trim_end_matches(".stp").parse().unwrap();
            Ok(if n < levels { level(n + 1) } else { brick("").into_bytes() })
        });
        for outcome in [read(draft.text()), across_files] {
            assert!(matches!(outcome, Err(Error::TooLarge(text)) if text.contains(cause)));
        }
    }
}

#[test]
fn a_wide_assembly_is_within_the_budget() {
    let mut draft = Draft::default();
    let (solid, origin) = (draft.brick(), draft.frame(DVec3::ZERO, DVec3::Z));
    let frames: Vec<_> =
        (0..20_000).map(|i| draft.frame(DVec3::X * f64::from(i), DVec3::Z)).collect();
    let (part, top) =
        (draft.product("", &[&solid, &origin], 1.0), draft.product("", &[&frames.join(",")], 1.0));
    for frame in &frames {
        draft.relate(&top, &part, [&part.shape, &top.shape], [&origin, frame]);
    }
    assert_eq!(read(draft.text()).unwrap().instances.len(), frames.len());
}

#[test]
fn a_body_given_as_an_aspect_of_a_part_is_placed_with_it() {
    let mut draft = Draft::default();
    let (first, faces) = (draft.brick(), draft.box_faces(DVec3::splat(5.0), DVec3::splat(6.0)));
    let (second, context) = (draft.solid(&faces), draft.context(1.0));
    let (part, top) = (draft.product("", &[&first], 1.0), draft.product("", &[], 1.0));
    let shape = draft.add(format!("PRODUCT_DEFINITION_SHAPE('','',{})", part.definition));
    let aspect = draft.add(format!("SHAPE_ASPECT('','',{shape},.F.)"));
    let property = draft.add(format!("PROPERTY_DEFINITION('','',{aspect})"));
    let bodies =
        draft.add(format!("FACETED_BREP_SHAPE_REPRESENTATION('',({first},{second}),{context})"));
    draft.add(format!("SHAPE_DEFINITION_REPRESENTATION({property},{bodies})"));
    draft.place(&top, &part, DVec3::X * 10.0);
    let assembly = read(draft.text()).unwrap();
    assert_eq!(assembly.instances.len(), 2);
    assert_bounds(&assembly, [10.0, 0.0, 0.0], [16.0, 6.0, 6.0]);
}
