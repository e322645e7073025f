//! `shapeseek duplicates`.

use std::fs;

use shapeseek_mesh::Mesh;
use shapeseek_mesh::glam::{DAffine3, DVec3};
use shapeseek_shapes::{Family, edit, primitive, save};

use crate::sandbox::Sandbox;

fn put(sandbox: &Sandbox, name: &str, mesh: &Mesh) {
    save(mesh, sandbox.path(name)).unwrap();
}

/// Each pair as `group a relation b`, with a `$` if B is spare.
fn pairs(sandbox: &Sandbox, args: &[&str]) -> Vec<String> {
    let rows = sandbox.json(&[&["duplicates"], args].concat());
    let line = |row: &serde_json::Value| {
        let [a, relation, b] = ["a", "relation", "b"].map(|field| row[field].as_str().unwrap());
        format!("{} {a} {relation} {b}{}", row["group"], if row["saving"] == 0 { "" } else { " $" })
    };
    rows.iter().map(line).collect()
}

fn beside(a: &Mesh, b: &Mesh, step: DVec3) -> Mesh {
    Mesh::joined([(a, DAffine3::IDENTITY), (b, DAffine3::from_translation(step))]).unwrap()
}

#[test]
fn copies_come_before_relatives_and_only_they_are_spare() {
    let (sandbox, part, mug) = (Sandbox::new(), primitive::asymmetric(), Family::Mug.mesh(1));
    put(&sandbox, "m/part.stl", &part);
    put(&sandbox, "m/part (1).stl", &part);
    put(&sandbox, "m/turned.stl", &edit::shuffled(&edit::turned(&part, 1), 1));
    put(&sandbox, "m/large.stl", &edit::scaled(&part, 10.0));
    put(&sandbox, "m/left.stl", &edit::mirrored(&part));
    let stretch = DAffine3::from_scale(DVec3::new(1.02, 1.0, 1.0));
    put(&sandbox, "m/longer.stl", &part.transformed(stretch).unwrap());
    put(&sandbox, "m/plate.stl", &beside(&Family::Vase.mesh(1), &part, DVec3::X * 20.0));
    put(&sandbox, "m/mug.stl", &edit::turned(&mug, 1));
    put(&sandbox, "m/mug.obj", &mug);
    put(&sandbox, "m/chair.stl", &Family::Chair.mesh(1));
    let expected = [
        "1 m/part.stl identical m/part (1).stl $",
        "1 m/part.stl same-shape m/turned.stl",
        "1 m/part.stl scaled m/large.stl",
        "1 m/part.stl mirrored m/left.stl",
        "1 m/part.stl variant m/longer.stl",
        "1 m/part.stl contains m/plate.stl",
        "2 m/mug.obj same-shape m/mug.stl $",
    ];
    assert_eq!(pairs(&sandbox, &["m"]), expected);
    assert_eq!(pairs(&sandbox, &["m", "--copies-only"]), [&expected[..2], &expected[6..]].concat());
    assert_eq!(pairs(&sandbox, &["m", "--no-parts"]), [&expected[..5], &expected[6..]].concat());
    assert!(sandbox.run(["duplicates", "m"]).stdout.contains("Only geometry was compared"));
}

#[test]
fn groups_do_not_chain() {
    let sandbox = Sandbox::new();
    for (name, length) in [("m/a.stl", 30.0), ("m/b.stl", 30.15), ("m/c.stl", 30.6)] {
        put(&sandbox, name, &primitive::cuboid(DVec3::new(10.0, 20.0, length)));
    }
    let found = pairs(&sandbox, &["m", "--tolerance", "0.25"]);
    assert_eq!(found, ["1 m/a.stl same-shape m/b.stl", "1 m/a.stl variant m/c.stl"]);
}

#[cfg(unix)]
#[test]
fn links_to_one_file_are_one_file() {
    let sandbox = Sandbox::new();
    put(&sandbox, "m/real.stl", &primitive::asymmetric());
    fs::hard_link(sandbox.path("m/real.stl"), sandbox.path("m/second.stl")).unwrap();
    std::os::unix::fs::symlink("real.stl", sandbox.path("m/a.stl")).unwrap();
    assert!(pairs(&sandbox, &["m"]).is_empty());
    put(&sandbox, "m/true-copy.stl", &primitive::asymmetric());
    assert_eq!(pairs(&sandbox, &["m"]), ["1 m/real.stl identical m/true-copy.stl $"]);
}

#[test]
fn against_pairs_only_across_even_where_one_folder_is_in_the_other() {
    let (sandbox, part, mug) = (Sandbox::new(), primitive::asymmetric(), Family::Mug.mesh(1));
    put(&sandbox, "m/part.stl", &part);
    put(&sandbox, "m/part-again.stl", &part);
    put(&sandbox, "m/new/a.stl", &part);
    put(&sandbox, "m/new/b.ply", &edit::turned(&part, 2));
    put(&sandbox, "m/new/mug.stl", &mug);
    put(&sandbox, "m/new/mug.off", &mug);
    let expected = ["1 m/part.stl identical m/new/a.stl $", "1 m/part.stl same-shape m/new/b.ply"];
    assert_eq!(pairs(&sandbox, &["m/new", "--against", "m"]), expected);
    assert_eq!(sandbox.run(["duplicates", "m", "--against", "./m"]).status, 2);
}

#[test]
fn a_dismissal_outlives_moves_and_rebuilds() {
    let (sandbox, part) = (Sandbox::new(), primitive::asymmetric());
    put(&sandbox, "m/a.stl", &part);
    put(&sandbox, "m/b.stl", &part);
    put(&sandbox, "m/c.stl", &part);
    put(&sandbox, "m/turned.stl", &edit::turned(&part, 1));
    for other in ["m/turned.stl", "m/b.stl"] {
        assert_eq!(sandbox.run(["duplicates", "m", "--dismiss", other, "m/a.stl"]).status, 0);
    }
    fs::rename(sandbox.path("m/turned.stl"), sandbox.path("m/renamed.stl")).unwrap();
    fs::rename(sandbox.path("m"), sandbox.path("n")).unwrap();
    assert_eq!(pairs(&sandbox, &["n", "--index", "fresh"]), ["1 n/a.stl identical n/c.stl $"]);
    assert_eq!(sandbox.json(&["duplicates", "n", "--dismissed"]).len(), 2);

    let restore = ["duplicates", "n", "--restore", "n/a.stl", "n/renamed.stl"];
    assert_eq!([sandbox.run(restore).status, sandbox.run(restore).status], [0, 2]);
    assert_eq!(pairs(&sandbox, &["n"]).len(), 2);
}

#[test]
fn verdicts_are_cached_and_a_changed_file_is_never_judged() {
    let (sandbox, part) = (Sandbox::new(), primitive::asymmetric());
    put(&sandbox, "m/a.stl", &part);
    put(&sandbox, "m/b.stl", &edit::turned(&part, 1));
    let first = pairs(&sandbox, &["m", "--index", "i"]);
    put(&sandbox, "m/b.stl", &edit::turned(&part, 2));
    assert_eq!(pairs(&sandbox, &["m", "--index", "i", "--no-refresh"]), first);

    sandbox.write("i/cache/verdicts.sqlite", "This is no database, but it is only a cache.");
    let run = sandbox.run(["duplicates", "m", "--index", "i", "--no-refresh"]);
    assert!(run.status == 1 && run.stderr.contains("b.stl: it has changed"), "{run:?}");
    assert_eq!(pairs(&sandbox, &["m", "--index", "i"]), first);
}

#[cfg(unix)]
#[test]
fn names_stay_text_in_the_report_and_the_spreadsheet() {
    let (sandbox, part) = (Sandbox::new(), primitive::asymmetric());
    put(&sandbox, "=m/<script>.stl", &part);
    put(&sandbox, "=m/mirror-image.stl", &edit::mirrored(&part));
    let run = sandbox.run(["duplicates", "=m", "--format", "csv", "--report", "out.html"]);
    assert!(
        run.stdout.lines().nth(1).unwrap().starts_with("1,'=m/<script>.stl,'=m/mirror"),
        "{run:?}"
    );
    let page = fs::read_to_string(sandbox.path("out.html")).unwrap();
    assert!(page.contains("&lt;script&gt;.stl") && !page.contains("<script"));
    assert_eq!(page.matches("src=\"data:image/png").count(), 2);
}

#[test]
fn spare_files_are_listed_for_people_and_for_scripts() {
    let (sandbox, part) = (Sandbox::new(), primitive::asymmetric());
    put(&sandbox, "m/a.stl", &part);
    put(&sandbox, "m/a (1).stl", &part);
    put(&sandbox, "m/left.stl", &edit::mirrored(&part));
    let bytes = sandbox.path("m/a.stl").metadata().unwrap().len();
    let expected = serde_json::json!({
        "path": "m/a (1).stl", "bytes": bytes, "models": 1, "relation": "identical",
        "kept_in": ["m/a.stl"],
    });
    assert_eq!(sandbox.json(&["duplicates", "m", "--spare"]), [expected]);
    assert_eq!(sandbox.run(["duplicates", "m", "--spare", "-0"]).stdout, "m/a (1).stl\0");
    assert!(sandbox.run(["duplicates", "m"]).stdout.contains("1 spare file"));
}

#[test]
fn a_search_can_tell_how_each_result_is_related() {
    let (sandbox, part) = (Sandbox::new(), primitive::asymmetric());
    put(&sandbox, "m/part.stl", &part);
    put(&sandbox, "m/turned.stl", &edit::turned(&part, 1));
    put(&sandbox, "m/large.stl", &edit::scaled(&part, 2.0));
    put(&sandbox, "m/mug.stl", &Family::Mug.mesh(1));
    let rows = sandbox.json(&["search", "m/part.stl", "m", "--compare", "--no-parts"]);
    let row = |name: &str| rows.iter().find(|row| row["path"] == format!("m/{name}.stl")).unwrap();
    let relations = ["part", "turned", "large", "mug"].map(|name| row(name)["relation"].clone());
    assert_eq!(relations, ["identical", "same-shape", "scaled", "different"]);
    assert!((row("large")["scale"].as_f64().unwrap() - 2.0).abs() < 1e-4);
}

#[test]
fn a_report_does_not_overwrite_another_kind_of_file() {
    let sandbox = Sandbox::new();
    put(&sandbox, "m/a.stl", &primitive::asymmetric());
    sandbox.write("notes.txt", "mine");
    assert_eq!(sandbox.run(["duplicates", "m", "--report", "notes.txt"]).status, 2);
    assert_eq!(fs::read_to_string(sandbox.path("notes.txt")).unwrap(), "mine");
}
