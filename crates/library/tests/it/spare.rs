//! Telling which files can be deleted.

use std::f64::consts::TAU;
use std::fs;
use std::ops::ControlFlow;

use shapeseek::duplicates::{Duplicates, Options, SpareFile};
use shapeseek::mesh::glam::{DVec2, DVec3};
use shapeseek::{Filter, Library, Mesh, Search};
use shapeseek_shapes::{Encoding, edit};

use crate::shelf::{Shelf, shape, stl, tar};

fn found(library: &Library, against: Option<&Library>) -> Duplicates {
    let options = Options { against, ..Options::default() };
    library.duplicates(&options, |_, _| ControlFlow::Continue(())).unwrap()
}

/// Each spare file, followed by whatever is in it alone.
fn spare(shelf: &Shelf) -> Vec<String> {
    spare_in(shelf, &shelf.indexed())
}

fn spare_in(shelf: &Shelf, library: &Library) -> Vec<String> {
    let line = |file: &SpareFile| {
        let name = file.path.file.strip_prefix(shelf.path("")).unwrap().display();
        format!("{name} {}", file.what_is_unmatched()).trim().to_owned()
    };
    found(library, None).spare_files.iter().map(line).collect()
}

/// An archive of the shapes with these numbers, and of other files that hold their own names.
fn pack(shapes: &[usize], others: &[&str]) -> Vec<u8> {
    let names: Vec<_> = shapes.iter().map(|number| format!("pack/stl/{number}.stl")).collect();
    let models = names.iter().zip(shapes).map(|(name, &number)| (&name[..], stl(&shape(number))));
    tar(&Vec::from_iter(models.chain(others.iter().map(|&name| (name, name.into())))))
}

#[test]
fn a_second_download_and_a_bundled_pack_are_spare_by_their_size_on_disk() {
    let shelf = Shelf::of(0);
    let (twice, bundled) = (pack(&[0, 1], &["pack/a.pdf"]), pack(&[2, 3], &["pack/b.pdf"]));
    shelf.write("a.tar", &twice);
    shelf.write("a (1).tar", &twice);
    shelf.write("b.tar", &bundled);
    shelf.write("bundle.tar", tar(&[("b.tar", bundled.clone()), ("4.stl", stl(&shape(4)))]));
    assert_eq!(spare(&shelf), ["a (1).tar", "b.tar"]);
    assert_eq!(found(&shelf.indexed(), None).saving(), (twice.len() + bundled.len()) as u64);
}

#[test]
fn an_archive_that_must_stay_keeps_the_copies_and_saves_nothing() {
    let shelf = Shelf::of(1);
    shelf.write("old.tar", pack(&[0, 1], &[]));
    shelf.write("new.tar", pack(&[0, 2], &[]));
    assert_eq!(spare(&shelf), ["0.stl"]);
    assert_eq!(found(&shelf.indexed(), None).saving(), stl(&shape(0)).len() as u64);
}

#[test]
fn an_extracted_archive_can_go_only_if_its_other_files_were_extracted_too() {
    let shelf = Shelf::of(0);
    shelf.write("a.tar", pack(&[0, 1], &["pack/guide.pdf", "pack/source.blend"]));
    shelf.write("a (1).tar", fs::read(shelf.path("a.tar")).unwrap());
    (0..2).for_each(|number| shelf.save(format!("renamed/stl/{number}.stl"), &shape(number)));
    shelf.write("renamed/guide.pdf", "pack/guide.pdf");
    shelf.write("renamed/source.blend", "pack/edited.blend");
    assert_eq!(spare(&shelf), ["a (1).tar", "a.tar pack/source.blend"]);
    shelf.write("renamed/source.blend", "pack/source.blend");
    assert_eq!(spare(&shelf), ["a (1).tar", "a.tar"]);
}

#[test]
fn a_copy_that_may_hold_colours_or_that_an_assembly_needs_is_not_spare() {
    let shelf = Shelf::of(1);
    shelf.save("red.ply", &edit::turned(&shape(0), 1));
    shelf.save("blue.ply", &edit::turned(&shape(0), 2));
    assert_eq!(spare(&shelf), ["0.stl"]);

    let shelf = Shelf::of(1);
    let gltf = crate::refresh::GLTF.replace("corners.bin", "0.stl");
    shelf.save("deeper/0.stl", &shape(0));
    shelf.write("deeper/scene.gltf", gltf);
    assert_eq!(spare(&shelf), ["0.stl"]);
}

#[test]
fn a_copy_is_not_spare_once_the_one_to_keep_has_gone() {
    let (shelf, downloads) = (Shelf::of(2), Shelf::of(0));
    downloads.write("a.tar", pack(&[0, 1], &[]));
    let (kept, library) = (shelf.indexed(), downloads.indexed());
    assert_eq!(found(&library, Some(&kept)).spare_files[0].models, 2);
    fs::remove_file(shelf.path("1.stl")).unwrap();
    assert_eq!(found(&library, Some(&kept)).spare_files, []);
}

#[test]
fn deleting_every_spare_file_loses_no_shape_and_leaves_none_spare() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..10 {
        let shelf = Shelf::of(4);
        for number in 0..6 {
            let shapes = random.choose_multiple(0..9, 1 + number % 3);
            shelf.write(format!("{number}.tar"), pack(&shapes, &[]));
        }
        let contents = || {
            let models = shelf.indexed().models(&Filter::default()).unwrap();
            std::collections::BTreeSet::from_iter(models.iter().map(|model| model.hash))
        };
        let (before, files) = (contents(), found(&shelf.indexed(), None).spare_files);
        assert!(!files.is_empty());
        files.iter().for_each(|file| fs::remove_file(&file.path.file).unwrap());
        assert_eq!((contents(), spare(&shelf)), (before, Vec::new()));
    }
}

#[test]
fn an_archive_in_volumes_is_read_once_they_are_all_there_and_is_never_spare() {
    let (shelf, whole) = (Shelf::of(0), pack(&[0, 1], &[]));
    let (first, second) = whole.split_at(2000);
    shelf.write("a.tar.001", first);
    crate::refresh::settle();
    assert_eq!(shelf.open().refresh().unwrap().models, 0);
    shelf.write("a.tar.002", second);
    shelf.write("whole.tar", &whole);
    assert_eq!(spare(&shelf), ["whole.tar"]);
}

#[test]
fn a_copy_with_other_facets_is_not_spare_as_they_could_hide_a_mark() {
    let prism = |sides: u32| {
        let corner = |at: u32| {
            let around = DVec2::from_angle(TAU * f64::from(at / 2) / f64::from(sides));
            (20.0 * around).extend(30.0 * f64::from(at % 2))
        };
        let side = |at: u32| {
            let [a, b, c, d] = [0, 1, 2, 3].map(|step| (2 * at + step) % (2 * sides));
            [[a, c, b], [b, c, d], [0, c, a], [1, b, d]]
        };
        let corners = Vec::from_iter((0..2 * sides).map(corner));
        Mesh::from_points(&corners, (0..sides).flat_map(side).collect()).unwrap()
    };
    let shelf = Shelf::of(0);
    shelf.save("preview.obj", &prism(48));
    shelf.save("coarse.stl", &prism(48));
    shelf.save("fine.stl", &prism(192));
    assert_eq!(found(&shelf.indexed(), None).counts(), [2, 0]);
    assert_eq!(spare(&shelf), ["coarse.stl"]);
    fs::remove_file(shelf.path("preview.obj")).unwrap();
    assert_eq!(found(&shelf.indexed(), None).counts(), [1, 0]);
    assert_eq!(spare(&shelf), [""; 0]);
}

#[test]
fn no_volume_of_a_rar_set_is_spare() {
    let shelf = Shelf::of(1);
    // The content tells an archive's format, so the names alone make these a set.
    for name in ["a.part1.rar", "b.rar", "c.rar"] {
        shelf.write(name, pack(&[0], &[]));
    }
    shelf.write("b.r00", "");
    assert_eq!(spare(&shelf), ["0.stl", "c.rar"]);
}

#[test]
fn a_stale_index_lists_only_what_the_disk_bears_out() {
    let shelf = Shelf::of(4);
    (0..4).for_each(|number| shelf.save(format!("{number} (1).stl"), &shape(number)));
    shelf.write("a.tar", pack(&[4, 5], &[]));
    shelf.write("a (1).tar", pack(&[4, 5], &[]));
    crate::refresh::settle();
    let library = shelf.indexed();
    assert_eq!(spare_in(&shelf, &library).len(), 5);
    shelf.save("0.stl", &shape(6));
    shelf.save("1 (1).stl", &shape(7));
    shelf.save("2.stl", &shape(2));
    shelf.write("a.tar", pack(&[4], &[]));
    assert_eq!(spare_in(&shelf, &library), ["2 (1).stl", "3 (1).stl"]);
}

#[test]
fn a_twin_is_kept_in_its_twin_and_not_in_a_richer_copy() {
    let shelf = Shelf::of(0);
    shelf.save("scene.obj", &edit::subdivided(&shape(0)));
    ["red.ply", "red (1).ply"].iter().for_each(|name| shelf.save(name, &shape(0)));
    let library = shelf.indexed();
    let file = found(&library, None).spare_files.remove(0);
    assert_eq!(file.kept_in, [shelf.path("red.ply").into()]);
    fs::remove_file(shelf.path("red.ply")).unwrap();
    assert_eq!(spare_in(&shelf, &library), [""; 0]);
}

#[test]
fn the_placed_pieces_of_a_set_are_not_spare() {
    let shelf = Shelf::of(0);
    shelf.save("owl/left-eye.stl", &edit::subdivided(&shape(0)));
    shelf.save("owl/right-eye.stl", &edit::moved(&shape(0), DVec3::X));
    shelf.write("owl/text.stl", Encoding::StlText.encode(&shape(0)));
    shelf.save("turned.stl", &edit::turned(&shape(0), 1));
    assert_eq!(spare(&shelf), ["owl/text.stl", "turned.stl"]);
}

#[test]
fn a_painted_copy_is_not_spare() {
    let shelf = Shelf::of(0);
    shelf.save("scene.obj", &shape(0));
    ["plain.stl", "plain.off"].iter().for_each(|name| shelf.save(name, &shape(0)));
    let mut painted = stl(&shape(0));
    painted[132] = 31;
    shelf.write("painted.stl", painted);
    let off = fs::read_to_string(shelf.path("plain.off")).unwrap();
    shelf.write("painted.off", format!("{} 255 0 0\n", off.trim_end()));
    assert_eq!(spare(&shelf), ["plain.off", "plain.stl"]);
}

#[test]
fn a_copy_that_a_script_or_a_material_depends_on_is_not_spare() {
    let shelf = Shelf::of(0);
    for name in ["a/Link.stl", "robots/arm/meshes/Link.stl", "cad/box/lid 2.stl", "b/Link.stl"] {
        shelf.save(name, &shape(0));
    }
    shelf.write("robots/arm/urdf/arm.urdf", r#"<mesh filename="package://arm/meshes/link.STL"/>"#);
    shelf.write("cad/box/box.scad", r#"import("lid 2.stl");"#);
    for colour in ["red", "blue"] {
        shelf.save(format!("{colour}/chair.obj"), &shape(1));
        shelf.write(format!("{colour}/chair.mtl"), colour);
    }
    assert_eq!(spare(&shelf), ["a/Link.stl", "b/Link.stl"]);
}

#[cfg(unix)]
#[test]
fn no_link_is_left_leading_to_nothing() {
    let (shelf, favourites) = (Shelf::of(1), Shelf::of(0));
    shelf.save("linked.stl", &shape(0));
    std::os::unix::fs::symlink("linked.stl", shelf.path("link.stl")).unwrap();
    assert_eq!(spare(&shelf), ["0.stl"]);

    std::os::unix::fs::symlink(shelf.path("0.stl"), favourites.path("a.stl")).unwrap();
    let options = shapeseek::Options { follow_links: true, ..favourites.options() };
    let other = Library::open(favourites.path(""), &options).unwrap();
    other.refresh().unwrap();
    assert_eq!(found(&shelf.indexed(), Some(&other)).spare_files, []);
}

#[test]
fn a_copy_in_the_bin_is_not_one_that_is_kept() {
    let shelf = Shelf::of(1);
    shelf.save(".local/share/Trash/files/0.stl", &shape(0));
    assert_eq!(spare(&shelf), [""; 0]);
}

#[test]
fn a_history_or_a_guide_keeps_an_archive_whatever_its_name() {
    let shelf = Shelf::of(1);
    shelf.write("mac.tar", pack(&[0], &["__MACOSX/._0.stl", "pack/.DS_Store"]));
    shelf.write("project.tar", pack(&[0], &["pack/.git/HEAD"]));
    shelf.write("misnamed.stl", pack(&[0], &["guide.pdf"]));
    assert_eq!(spare(&shelf), ["mac.tar", "misnamed.stl guide.pdf", "project.tar pack/.git/HEAD"]);
}

#[test]
fn a_lone_archive_is_a_library() {
    let shelf = Shelf::of(2);
    shelf.write("a.tar", pack(&[1, 2], &[]));
    shelf.write("b.tar", pack(&[0], &[]));
    let [a, b] =
        ["a.tar", "b.tar"].map(|it| Library::open(shelf.path(it), &shelf.options()).unwrap());
    assert_eq!([&a, &b].map(|library| library.refresh().unwrap().models), [2, 1]);
    let best = a.search(&shape(2), &Search::top(1)).unwrap().remove(0).model;
    assert_eq!(best.path.to_string(), format!("{}!pack/stl/2.stl", shelf.path("a.tar").display()));
    assert_eq!(a.read(&best).unwrap().mesh.triangles().len(), shape(2).triangles().len());
    assert_eq!(found(&a, Some(&b)).counts(), [0, 0]);
    assert_eq!(found(&a, Some(&shelf.indexed())).spare_files, []);
    assert_eq!(
        found(&b, Some(&shelf.indexed())).spare_files[0].kept_in,
        [shelf.path("0.stl").into()]
    );
}
