//! Keeping an index up to date.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use shapeseek::browse::Order;
use shapeseek::{Address, Descriptor, Error, Filter, Library, Options, Refresh, Stage};
use shapeseek_shapes::edit::scaled;

use crate::shelf::{Shelf, counts, locations, ranking, shape, stl, tar};

const PRUNE: Refresh = Refresh { prune: true, verify: false, rebuild: false };

/// One triangle, whose corners are in `corners.bin`.
pub const GLTF: &str = r#"{
    "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "buffers": [{"uri": "corners.bin", "byteLength": 36}]
}"#;

fn refreshed(library: &Library) -> [u64; 5] {
    counts(library.refresh().unwrap())
}

/// A file written in the last moment is always read again, in case it is still being written.
pub fn settle() {
    std::thread::sleep(Duration::from_millis(30));
}

fn pruned(library: &Library) -> [u64; 5] {
    counts(library.refresh_with(PRUNE, &AtomicBool::new(false), |_| {}).unwrap())
}

#[test]
fn only_new_contents_are_described() {
    let shelf = Shelf::of(4);
    let library = shelf.open();
    assert_eq!(refreshed(&library), [4, 4, 0, 0, 4]);
    assert_eq!(refreshed(&library), [4, 0, 0, 0, 0]);

    fs::rename(shelf.path("0.stl"), shelf.path("renamed.stl")).unwrap();
    fs::copy(shelf.path("1.stl"), shelf.path("copy.stl")).unwrap();
    assert_eq!(refreshed(&library), [5, 2, 0, 1, 0]);

    shelf.save("2.stl", &shape(3));
    shelf.save("3.stl", &shape(2));
    assert_eq!(refreshed(&library), [5, 0, 2, 0, 0]);

    shelf.save("1.stl", &shape(9));
    fs::remove_file(shelf.path("copy.stl")).unwrap();
    assert_eq!(refreshed(&library), [4, 0, 1, 1, 1]);
    assert_eq!(ranking(&library), ranking(&shelf.indexed_at("clean")));
}

#[test]
fn an_unchanged_library_is_neither_read_nor_written() {
    let shelf = Shelf::of(3);
    shelf.write("broken.stl", "solid x\nfacet normal");
    shelf.write("pack.tar", tar(&[("bare.gltf", GLTF.into())]));
    // It needs OpenCASCADE, which finds nothing in it where it is installed.
    shelf.write("cad.tar", tar(&[("part.igs", format!("{:72}S      1\n", "").into())]));
    settle();
    let library = shelf.indexed();
    let generation = library.generation().unwrap();
    let never_reads = |progress: shapeseek::Progress| assert_ne!(progress.stage, Stage::Describing);
    let again = library.refresh_with(Refresh::default(), &AtomicBool::new(false), never_reads);
    assert_eq!(again.unwrap().skipped.len(), 3);
    assert_eq!(library.generation().unwrap(), generation);
}

#[test]
fn an_edit_that_keeps_size_and_time_is_seen_and_keeps_the_id() {
    let shelf = Shelf::of(1);
    let library = shelf.indexed();
    let before = library.models(&Filter::default()).unwrap().remove(0);
    let modified = shelf.path("0.stl").metadata().unwrap().modified().unwrap();
    shelf.save("0.stl", &scaled(&shape(0), 2.0));
    fs::File::open(shelf.path("0.stl")).unwrap().set_modified(modified).unwrap();
    assert_eq!(refreshed(&library), [1, 0, 1, 0, 1]);
    assert!((library.model(before.id).unwrap().size() / before.size() - 2.0).abs() < 1e-4);
}

#[test]
fn a_model_follows_the_files_that_it_refers_to() {
    let shelf = Shelf::of(0);
    shelf.write("a.gltf", GLTF);
    let library = shelf.open();
    assert!(library.refresh().unwrap().skipped[0].cause.contains("corners.bin"));
    for (width, expected) in [(1.0, [1, 1, 0, 0, 1]), (2.0, [1, 0, 1, 0, 1])] {
        let corners = [0.0, 0.0, 0.0, width, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes);
        shelf.write("corners.bin", corners.concat());
        settle();
        assert_eq!(refreshed(&library), expected);
    }
}

#[test]
fn bad_files_are_remembered_and_clutter_is_not() {
    let shelf = Shelf::of(1);
    for name in ["__MACOSX/a.stl", "._0.stl", ".git/b.stl", "notes.txt", "a.blend", "b.BLEND"] {
        shelf.write(name, "?");
    }
    shelf.write("empty.obj", "");
    let library = shelf.indexed();
    let status = library.status().unwrap();
    assert_eq!((status.models, status.skipped.len()), (1, 1));
    assert!(status.skipped[0].path.file.ends_with("empty.obj"));
    assert_eq!(status.unsupported, [("Blender".to_owned(), 2)].into());

    shelf.save("empty.obj", &shape(1));
    let mended = library.refresh().unwrap();
    assert_eq!((mended.models, mended.skipped.len()), (2, 0));
}

#[test]
fn archives_are_refreshed_member_by_member() {
    let shelf = Shelf::of(1);
    let member = |name, number| (name, stl(&shape(number)));
    let others = [("bad.stl", b"?".to_vec()), ("part.sldprt", Vec::new())];
    let members = [member("a.stl", 0), member("in/b.stl", 1), member("c.stl", 2)];
    shelf.write("pack.tar", tar(&[&members[..], &others].concat()));
    let library = shelf.open();
    let first = library.refresh().unwrap();
    assert!(first.skipped[0].path.to_string().ends_with("pack.tar!bad.stl"));
    assert_eq!(first.unsupported["SolidWorks"], 1);
    assert_eq!(counts(first), [4, 4, 0, 0, 3]);

    shelf.write("pack.tar", tar(&[member("a.stl", 0), member("in/b.stl", 5)]));
    assert_eq!(refreshed(&library), [3, 0, 1, 1, 1]);
    let model = library.find(&Address::parse(shelf.path("pack.tar!in/b.stl"))).unwrap().unwrap();
    assert_eq!(library.source(&model).unwrap().bytes(), stl(&shape(5)));
}

#[test]
fn a_descriptor_or_parts_can_be_added_later() {
    let shelf = Shelf::of(20);
    let library = shelf.open();
    assert_eq!(library.with_parts(false).refresh().unwrap().parts, 0);
    assert!(library.refresh().unwrap().parts > 0);
    let clean = shelf.indexed_at("clean");
    assert_eq!(ranking(&library), ranking(&clean));

    let dbs = library.with_descriptor(Descriptor::Dbs);
    assert!(matches!(dbs.search(&shape(0), &Default::default()), Err(Error::NotIndexed(_))));
    assert_eq!(refreshed(&dbs), [20, 0, 0, 0, 20]);
    assert_eq!(ranking(&dbs)[0].0, "0.stl");
    assert_eq!(refreshed(&library), [20, 0, 0, 0, 0]);
    assert_eq!(library.status().unwrap().descriptors.len(), 2);
}

#[test]
fn a_missing_or_bare_library_keeps_its_index() {
    let shelf = Shelf::of(3);
    let before = ranking(&shelf.indexed());
    fs::rename(shelf.beside("models"), shelf.beside("away")).unwrap();
    assert!(matches!(shelf.open().refresh(), Err(Error::Unavailable { .. })));
    shelf.write("NOT-MOUNTED", "");
    assert!(matches!(shelf.open().refresh(), Err(Error::Unavailable { .. })));
    assert_eq!(ranking(&shelf.open()), before);
    assert_eq!(pruned(&shelf.open()), [0, 0, 0, 3, 0]);
}

#[test]
#[cfg(unix)]
fn an_unmounted_folder_is_kept_but_an_emptied_one_is_not() {
    let shelf = Shelf::of(1);
    for (number, folder) in (1..).zip(["mounted/deep", "emptied", "deleted"]) {
        shelf.save(format!("{folder}/a.stl"), &shape(number));
    }
    let library = shelf.indexed();
    fs::rename(shelf.path("mounted"), shelf.beside("away")).unwrap();
    fs::create_dir(shelf.path("mounted")).unwrap();
    fs::remove_file(shelf.path("emptied/a.stl")).unwrap();
    fs::remove_dir_all(shelf.path("deleted")).unwrap();
    for _ in 0..2 {
        assert!(library.refresh().unwrap().skipped[0].cause.contains("not mounted"));
        assert_eq!(locations(&library), ["0.stl", "mounted/deep/a.stl"]);
    }
    fs::rename(shelf.beside("away"), shelf.path("mounted")).unwrap();
    assert_eq!(refreshed(&library), [2, 0, 0, 0, 0]);
    assert_eq!(library.skipped().unwrap(), []);
}

#[test]
fn a_moved_or_reorganised_library_is_not_described_again() {
    let shelf = Shelf::of(3);
    let old_index = shelf.indexed().index_dir().to_owned();
    fs::rename(shelf.beside("models"), shelf.beside("moved")).unwrap();
    let moved = Library::open(shelf.beside("moved"), &shelf.options()).unwrap();
    assert_eq!(refreshed(&moved), [3, 0, 0, 0, 0]);
    assert!(!old_index.exists());

    shelf.save("other/name.stl", &shape(2));
    assert_eq!(refreshed(&shelf.open()), [1, 1, 0, 0, 0]);
    assert_eq!(locations(&moved).len(), 3);
}

#[test]
fn the_index_of_another_library_is_not_overwritten() {
    let (shelf, other) = (Shelf::of(2), Shelf::of(0));
    other.save("else.stl", &shape(7));
    let library = shelf.indexed_at("index");
    let options = Options { index: Some(shelf.beside("index")), ..other.options() };
    let error = Library::open(other.path(""), &options).unwrap().refresh().unwrap_err();
    assert!(error.to_string().contains("another library"), "{error}");
    assert_eq!(locations(&library).len(), 2);
}

#[test]
#[cfg(unix)]
fn links_neither_loop_nor_lead_out() {
    use std::os::unix::fs::symlink;

    let (shelf, outside) = (Shelf::of(2), Shelf::of(1));
    symlink(".", shelf.path("loop")).unwrap();
    symlink("1.stl", shelf.path("alias.stl")).unwrap();
    symlink(outside.path(""), shelf.path("out")).unwrap();
    symlink(".", outside.path("loop")).unwrap();
    let library = shelf.indexed();
    assert_eq!(locations(&library), ["0.stl", "1.stl", "alias.stl"]);
    assert!(library.skipped().unwrap()[0].cause.contains("--follow-links"));

    fs::remove_file(shelf.path("1.stl")).unwrap();
    let options = Options { follow_links: true, ..shelf.options() };
    Library::open(shelf.path(""), &options).unwrap().refresh().unwrap();
    assert_eq!(locations(&library), ["0.stl", "out/0.stl"]);
    assert!(library.read(&library.models(&Filter::default()).unwrap()[1]).is_err());
}

#[test]
fn the_space_of_removed_models_is_reclaimed() {
    let shelf = Shelf::of(120);
    let library = shelf.indexed();
    (10..120).for_each(|number| fs::remove_file(shelf.path(format!("{number}.stl"))).unwrap());
    library.refresh().unwrap();
    let bytes = |library: &Library| library.status().unwrap().index_bytes;
    assert_eq!(bytes(&library), bytes(&shelf.indexed_at("clean")));
}

#[test]
fn searches_go_on_during_a_refresh_and_a_second_writer_waits() {
    let shelf = Shelf::of(3);
    let library = shelf.indexed();
    let before = ranking(&library);
    shelf.save("new.stl", &shape(3));
    let waited = AtomicBool::new(false);
    let meanwhile = |progress: shapeseek::Progress| {
        if progress.stage == Stage::Listing && !waited.load(Relaxed) {
            assert_eq!(ranking(&shelf.open()), before);
            let second = shelf.open().refresh_with(Refresh::default(), &waited, |progress| {
                waited.store(progress.stage == Stage::Waiting, Relaxed);
            });
            assert!(matches!(second, Err(Error::Cancelled)));
        }
    };
    library.refresh_with(Refresh::default(), &AtomicBool::new(false), meanwhile).unwrap();
    assert!(waited.load(Relaxed));
    assert_eq!(locations(&library).len(), 4);
}

#[test]
fn a_cancelled_refresh_goes_on_from_where_it_was() {
    let shelf = Shelf::of(40);
    let (library, cancel) = (shelf.open(), AtomicBool::new(false));
    let stopped = library.refresh_with(Refresh::default(), &cancel, |progress| {
        cancel.fetch_or(progress.stage == Stage::Describing, Relaxed);
    });
    assert!(matches!(stopped, Err(Error::Cancelled)));
    let kept = locations(&library).len() as u64;
    let [models, added, _, _, described] = refreshed(&library);
    assert!(models == 40 && added == 40 - kept && described <= added);
    assert_eq!(ranking(&library), ranking(&shelf.indexed_at("clean")));
}

#[test]
fn the_members_read_before_a_cancel_are_searchable_and_not_described_again() {
    let (shelf, count) = (Shelf::of(0), 400);
    let names: Vec<String> = (0..count).map(|number| format!("{number}.stl")).collect();
    let member = |(number, name)| (name, stl(&scaled(&shape(1), 1.0 + number as f64)));
    let members: Vec<_> = names.iter().map(String::as_str).enumerate().map(member).collect();
    shelf.write("pack.tar", tar(&members));
    let (library, cancel) = (shelf.open(), AtomicBool::new(false));
    let _ = library.refresh_with(Refresh::default(), &cancel, |progress| {
        cancel.fetch_or(progress.models > 0, Relaxed);
    });
    let kept = ranking(&library.with_parts(false)).len() as u64;
    assert!(kept > 0);
    assert_eq!(refreshed(&library), [count, count - kept, 0, 0, count - kept]);
}

#[test]
fn other_files_in_the_folder_of_an_index_are_left_alone() {
    let shelf = Shelf::of(1);
    let others = ["../data/segments/20240101.csv", "../data/cache/thumbnails/cat.png"];
    others.iter().for_each(|name| shelf.write(name, "mine"));
    shelf.indexed_at("data").prune_thumbnails().unwrap();
    assert!(others.iter().all(|name| shelf.path(name).exists()));
}

#[test]
fn a_folder_is_listed_before_one_whose_name_begins_with_it() {
    let shelf = Shelf::of(0);
    ["MK2.5/a.stl", "MK2/a.stl"].iter().for_each(|name| shelf.save(name, &shape(0)));
    let page = shelf.indexed().browse(&Filter::default(), Order::Name, 0..1).unwrap();
    assert_eq!(page.models[0].location.to_string(), "MK2/a.stl");
}
