use shapeseek::pictures::{Colour, portrait};
use shapeseek::{Format, ModelId, Search, formats};
use shapeseek_shapes::{Encoding, Family, edit};

use crate::site::{Site, each, text};

#[test]
fn results_are_those_of_the_library() {
    let site = Site::of_three_kinds();
    let (query, good, bad) = (site.id("gear/1"), site.id("mug/1"), site.id("gear/2"));
    let id = |text: &str| ModelId(text.parse().unwrap());
    let refined = Search { good: vec![id(&good)], bad: vec![id(&bad)], ..Search::top(6) };
    // No model has the id 7, and a mark on one that has gone is ignored.
    for (marks, search) in
        [(String::new(), Search::top(6)), (format!("&good={good},7&bad={bad}"), refined)]
    {
        let hits = site.library.search(id(&query), &search).unwrap();
        let ranking = site.json(&format!("/api/search?query={query}&k=6{marks}"));
        let paths: Vec<_> = hits.iter().map(|hit| hit.model.path.to_string()).collect();
        assert_eq!(each(&ranking["results"], "/model/path"), paths);
        assert_eq!(ranking["results"][5]["distance"].as_f64().unwrap() as f32, hits[5].distance);
        assert_eq!(each(&ranking["good"], "/id").len(), search.good.len());
    }
    let filtered = site.json(&format!("/api/search?query={query}&format=stl"));
    assert_eq!(each(&filtered["results"], "/model/folder"), ["chair"; 3]);
}

#[test]
fn an_upload_finds_its_original_and_can_be_compared_with_it() {
    let site = Site::of_three_kinds();
    let turned = edit::turned(&Family::Chair.sibling(1, 2, 0.15), 5);
    let upload = site.upload("mine.off", &Encoding::Off.encode(&turned)).json();
    assert_eq!(upload["geometry"]["triangles"], turned.triangles().len());
    let id = text(&upload["id"]);

    let best = &site.json(&format!("/api/search?query={id}"))["results"][0]["model"];
    assert!(text(&best["path"]).ends_with("chair/2.stl"), "{best}");
    let comparison = site.json(&format!("/api/compare?a={id}&b={}", text(&best["id"])));
    assert_eq!(comparison["relation"], "same-shape");
    assert!(site.get(text(&upload["thumbnail"])).body.starts_with(b"\x89PNG"));
    assert_eq!(site.json("/api/status")["models"], 9);
}

#[test]
fn results_can_be_kept_to_the_size_of_the_query() {
    let nut = Family::Nut.mesh(1);
    let files = [("large.stl", edit::scaled(&nut, 2.0)), ("same.stl", edit::turned(&nut, 1))];
    let site = Site::of(files, Default::default());
    let upload = site.upload("mine.off", &Encoding::Off.encode(&nut)).json();
    let found = site.json(&format!("/api/search?query={}&size_within=0.1", text(&upload["id"])));
    assert_eq!(each(&found["results"], "/model/name"), ["same.stl"]);
}

#[test]
fn a_search_never_adds_a_descriptor_but_a_request_for_it_does() {
    let site = Site::of_three_kinds();
    let search = format!("/api/search?query={}&descriptor=dbs", site.id("mug"));
    assert_eq!(site.get(&search).refusal().0, 409);

    assert_eq!(site.send("PUT", "/api/descriptors/dbs", &[], &[]).status, 202);
    let is_complete = |tally: &serde_json::Value| tally["name"] == "dbs" && tally["models"] == 9;
    site.wait_for("/api/status", |it| {
        it["descriptors"].as_array().unwrap().iter().any(is_complete)
    });
    let ranking = site.json(&search);
    assert_eq!(ranking["descriptor"], "dbs");
    assert_eq!(each(&ranking["results"], "/model/folder")[..2], ["mug"; 2]);
}

#[test]
fn a_picture_is_taken_but_needs_the_deep_descriptor() {
    let site = Site::of_three_kinds();
    let picture = portrait(&formats::Model::new(Family::Mug.mesh(1), Format::Stl), Colour::GREY);
    let upload = site.upload("photo.png", &picture.to_png()).json();
    assert_eq!(upload["format"], "picture");

    let id = text(&upload["id"]);
    let (status, cause) = site.get(&format!("/api/search?query={id}")).refusal();
    assert!(status == 409 && cause.contains("deep"), "{cause}");
    assert_eq!(site.get(&format!("/api/models/{id}/mesh")).refusal().0, 422);
}
