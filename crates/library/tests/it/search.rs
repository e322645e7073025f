//! Results that make sense to a person.

use std::sync::LazyLock;

use shapeseek::browse::Order;
use shapeseek::mesh::glam::{DAffine3, DVec3};
use shapeseek::{Address, Filter, Format, Hit, Library, Mesh, Query, Search};
use shapeseek_shapes::edit::{scaled, turned};
use shapeseek_shapes::{Family, primitive};

use crate::shelf::{Shelf, ranked, shape, stl};

const LARGE: usize = 640;

/// A library with more models than a search looks at first.
fn large() -> &'static Library {
    static SHARED: LazyLock<Library> = LazyLock::new(|| {
        let shelf = Shelf::in_folder(concat!(env!("CARGO_TARGET_TMPDIR"), "/large-library"));
        shelf.save("plate.stl", &plate(&[primitive::ring(20.0, 3.0), primitive::cone(9.0, 30.0)]));
        for number in 0..LARGE - 1 {
            let extension = if number % 50 == 49 { "ply" } else { "stl" };
            shelf.save(format!("{}/{number}.{extension}", number % 40), &shape(number));
        }
        shelf.indexed()
    });
    &SHARED
}

fn all(library: &Library, query: &Mesh, search: Search) -> Vec<Hit> {
    library.search(query, &Search { k: usize::MAX, ..search }).unwrap()
}

fn plate(pieces: &[Mesh]) -> Mesh {
    let place = |at: usize| DAffine3::from_translation(DVec3::X * 500.0 * at as f64);
    Mesh::joined(pieces.iter().enumerate().map(|(at, piece)| (piece, place(at)))).unwrap()
}

#[test]
fn a_copy_is_first_and_distances_rise_in_a_library_of_any_size() {
    for size in [1, 5, 50] {
        let shelf = Shelf::of(size);
        let query = scaled(&turned(&shape(size - 1), 3), 7.0);
        let hits = all(&shelf.indexed().with_parts(false), &query, Search::default());
        assert_eq!(hits.len(), size);
        assert_eq!(hits[0].model.location.to_string(), format!("{}.stl", size - 1));
        assert!(hits.is_sorted_by_key(|hit| hit.distance));
    }
}

#[test]
fn the_first_results_do_not_depend_on_k() {
    let everything = all(large(), &shape(3), Search::default());
    assert_eq!(everything.iter().filter(|hit| !hit.model.is_part()).count(), LARGE);
    assert!(everything.is_sorted_by_key(|hit| hit.distance));
    assert!(!everything.is_sorted_by_key(|hit| hit.plain_distance));
    for k in [0, 1, 10, 300, 600] {
        assert_eq!(large().search(&shape(3), &Search::top(k)).unwrap(), everything[..k]);
    }
}

#[test]
fn without_reranking_the_distances_are_plain() {
    let hits = all(large(), &shape(3), Search { rerank: false, ..Search::default() });
    assert!(hits.iter().all(|hit| hit.distance == hit.plain_distance));
    assert!(hits.is_sorted_by_key(|hit| hit.distance));
}

#[test]
fn filters_apply_before_the_cut_and_change_no_distance() {
    let library = large().with_parts(false);
    let everything = all(&library, &shape(3), Search::default());
    let check = |filter: Filter, passes: &dyn Fn(&shapeseek::Model) -> bool| {
        let expected: Vec<Hit> =
            everything.iter().filter(|hit| passes(&hit.model)).cloned().collect();
        assert!((1..LARGE).contains(&expected.len()), "{filter:?}");
        let search = Search { filter, ..Search::top(expected.len()) };
        assert_eq!(ranked(&library.search(&shape(3), &search).unwrap()), ranked(&expected));
    };
    let (any, typical) = (Filter::default, everything[0].model.size());
    check(Filter { folder: Some("./1/".into()), ..any() }, &|m| m.location.file.starts_with("1"));
    check(Filter { formats: vec![Format::Ply], ..any() }, &|m| m.format == Format::Ply);
    check(Filter { max_triangles: Some(100), ..any() }, &|m| m.triangles <= 100);
    check(Filter { max_size: Some(typical), ..any() }, &|m| m.size() <= typical);
    let name =
        |model: &shapeseek::Model| model.location.file.file_name().unwrap().display().to_string();
    let globs = vec!["1?.STL".to_owned(), "!*7.stl".to_owned()];
    check(Filter { globs, ..any() }, &|m| {
        (10..20).any(|number| number != 17 && name(m) == format!("{number}.stl"))
    });
    let globs = vec!["!*.stl".to_owned(), "!*1*".to_owned()];
    check(Filter { globs, ..any() }, &|m| {
        !name(m).ends_with(".stl") && !m.location.to_string().contains('1')
    });
    check(Filter { name: Some("PLY 99".into()), ..any() }, &|m| name(m).ends_with("99.ply"));
}

#[test]
fn real_size_is_matched_in_any_pose() {
    let shelf = Shelf::of(0);
    for (seed, factor) in (0..).zip([0.85, 0.95, 1.08, 1.15]) {
        shelf.save(format!("{factor}.stl"), &turned(&scaled(&shape(0), factor), seed));
    }
    let search = Search { size_within: Some(0.1), ..Search::default() };
    let mut hits = ranked(&all(&shelf.indexed().with_parts(false), &shape(0), search));
    hits.sort_by_key(|(name, _)| name.clone());
    assert_eq!(hits.iter().map(|(name, _)| name).collect::<Vec<_>>(), ["0.95.stl", "1.08.stl"]);
}

#[test]
fn three_hundred_copies_leave_the_rest_in_order() {
    let shelf = Shelf::of(60);
    let (query, crowded) = (Family::Gear.mesh(900), Family::Gear.mesh(901));
    shelf.save("copies/0.stl", &crowded);
    let library = shelf.indexed().with_parts(false);
    let others = |hits: Vec<Hit>| -> Vec<String> {
        let names = ranked(&hits).into_iter().map(|(name, _)| name);
        names.filter(|name| !name.starts_with("copies")).take(20).collect()
    };
    let before = others(all(&library, &query, Search::default()));
    for number in 1..300 {
        // Another header makes other bytes, so that each copy is described.
        let header = format!("{number:80}");
        shelf.write(
            format!("copies/{number}.stl"),
            [header.as_bytes(), &stl(&crowded)[80..]].concat(),
        );
    }
    library.refresh().unwrap();
    assert_eq!(others(all(&library, &query, Search::default())), before);

    let one = Address::from(shelf.path("copies/77.stl"));
    let hits = library.search(&one, &Search::top(301)).unwrap();
    assert_eq!(hits[0].model.path, one);
    assert!(hits[..300].iter().all(|hit| hit.model.location.file.starts_with("copies")));
}

#[test]
fn a_loose_piece_finds_its_plate_and_the_plate_does_not_flood() {
    let shelf = Shelf::of(12);
    let rings: Vec<Mesh> = (0..8).map(|n| primitive::ring(20.0, 2.0 + f64::from(n))).collect();
    shelf.save("plate.stl", &plate(&rings));
    let library = shelf.indexed();
    let hits = library.search(&turned(&rings[3], 1), &Search::top(10)).unwrap();
    let found = &hits[0].model;
    assert!(found.is_part() && found.location.file.ends_with("plate.stl"));
    assert!((library.read(found).unwrap().mesh.area() / rings[3].area() - 1.0).abs() < 1e-3);
    assert!(hits.iter().filter(|hit| hit.model.id.whole() == found.id.whole()).count() <= 3);
    assert_eq!(library.search(found.id, &Search::top(1)).unwrap()[0].model, *found);
}

#[test]
fn whole_models_rank_the_same_with_parts_as_without() {
    let query = primitive::ring(20.0, 4.0);
    let mut with_parts = all(large(), &query, Search::default());
    assert!(with_parts.iter().any(|hit| hit.model.is_part()));
    with_parts.retain(|hit| !hit.model.is_part());
    assert_eq!(with_parts, all(&large().with_parts(false), &query, Search::default()));
}

#[test]
fn feedback_draws_results_towards_the_good_and_away_from_the_bad() {
    let library = large().with_parts(false);
    let plain = all(&library, &shape(3), Search::default());
    let rank = |hits: &[Hit], of: &Hit| hits.iter().position(|hit| hit.model.id == of.model.id);
    let marked = &plain[200];
    let its_neighbour = &library.search(marked.model.id, &Search::top(2)).unwrap()[1];

    let liking =
        all(&library, &shape(3), Search { good: vec![marked.model.id], ..Search::default() });
    assert!(rank(&liking, its_neighbour) < rank(&plain, its_neighbour));
    assert!(liking[0] == plain[0] && liking.is_sorted_by_key(|hit| hit.distance));

    let disliking =
        all(&library, &shape(3), Search { bad: vec![marked.model.id], ..Search::default() });
    assert!(rank(&disliking, its_neighbour) > rank(&plain, its_neighbour));
    assert_eq!(rank(&disliking, marked), None);
}

#[test]
fn each_kind_of_query_agrees_and_a_bad_one_spoils_no_batch() {
    let model = large().models(&Filter::default()).unwrap().remove(0);
    let bytes = stl(&shape(0));
    let queries = [
        Query::Address(&model.path),
        Query::Model(model.id),
        Query::Bytes { name: "a.stl", bytes: &bytes },
        Query::Bytes { name: "empty.stl", bytes: &[] },
    ];
    let mut results = large().search_many(&queries, &Search::default());
    assert!(results.pop().unwrap().unwrap_err().to_string().starts_with("empty.stl: "));
    let results: Vec<Vec<Hit>> = results.into_iter().map(Result::unwrap).collect();
    assert!(results[0][0].model == model && results.iter().all(|hits| *hits == results[0]));
}

#[test]
fn pages_make_up_the_sorted_list() {
    let page = |range| large().browse(&Filter::default(), Order::Triangles, range).unwrap();
    let whole = page(0..usize::MAX);
    assert_eq!((whole.total, whole.models.len()), (LARGE, LARGE));
    assert!(whole.models.is_sorted_by(|a, b| a.triangles >= b.triangles));
    assert_eq!(page(100..120).models, whole.models[100..120]);
    assert_eq!(page(LARGE + 5..LARGE + 9).models, []);
}
