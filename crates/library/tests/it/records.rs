//! Describing in one place and merging in another.

use shapeseek::bulk::{Describer, Record, Report};
use shapeseek::{Descriptor, Error, Filter, Library};

use crate::shelf::{Shelf, counts, locations, ranking, shape, stl, tar};

fn exported(library: &Library) -> Vec<Record> {
    let mut records = Vec::new();
    let keep = |record| {
        records.push(record);
        Ok(())
    };
    library.export(&Filter::default(), keep).unwrap();
    records
}

#[test]
fn merged_reports_make_the_index_that_a_refresh_would() {
    let shelf = Shelf::of(20);
    shelf.write("pack.tar", tar(&[("a.stl", stl(&shape(30))), ("b.stl", stl(&shape(31)))]));
    shelf.write("empty.stl", "");
    let (describer, library) = (Describer::new(&shelf.options()), shelf.open());
    for file in describer.files_in(shelf.path("")).unwrap().0 {
        let (name, stamp) = (file.file_name().unwrap().as_ref(), Report::stamp_of(&file));
        library.merge_shards([vec![describer.report(&file, name, stamp).unwrap()]]).unwrap();
    }
    let clean = shelf.indexed_at("clean");
    assert_eq!(ranking(&library), ranking(&clean));
    assert_eq!(library.skipped().unwrap(), clean.skipped().unwrap());
    assert_eq!(counts(library.refresh().unwrap()), [22, 0, 0, 0, 0]);
    assert_eq!(describer.models_in(shelf.path("")).unwrap().0.len(), 23);
}

#[test]
fn exported_records_come_back_the_same_and_urls_outlast_a_refresh() {
    let shelf = Shelf::of(20);
    let mut records = exported(&shelf.indexed());
    for record in &mut records {
        record.file = format!("s3://bucket/{}", record.file.display()).into();
    }
    let elsewhere = Shelf::of(0);
    let library = elsewhere.open();
    library.merge(records.clone()).unwrap();
    library.refresh().unwrap();
    assert_eq!(locations(&library)[0], "s3://bucket/0.stl");
    assert!(exported(&library) == records);
}

#[test]
fn unsound_records_are_refused() {
    let shelf = Shelf::of(1);
    let library = shelf.indexed();
    let sound = exported(&library).remove(0);
    let unsound = [
        Record { code: vec![0; 3], ..sound.clone() },
        Record { recipe: format!("not {}", Descriptor::DbsPlus.recipe()), ..sound.clone() },
        Record { file: "../out.stl".into(), ..sound.clone() },
        Record { part: Some("orphan".into()), ..sound.clone() },
        Record { extents: [f64::NAN; 3], ..sound },
    ];
    for record in unsound {
        assert!(matches!(library.merge([record]), Err(Error::Invalid(_))));
    }
}

#[test]
fn merging_drops_the_members_that_left_an_archive_in_whatever_order_they_come() {
    let shelf = Shelf::of(1);
    let member = |name, number| (name, stl(&shape(number)));
    shelf.write("pack.tar", tar(&[member("a.stl", 1), member("b.stl", 2), member("c.stl", 3)]));
    let library = shelf.indexed().with_parts(false);
    let records = exported(&library);
    library.merge([1, 0, 3].map(|at| records[at].clone())).unwrap();
    assert_eq!(locations(&library), ["0.stl", "pack.tar!a.stl", "pack.tar!c.stl"]);
}
