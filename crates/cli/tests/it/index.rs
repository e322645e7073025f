//! `shapeseek index` and `shapeseek status`.

use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};
use shapeseek_shapes::{Family, save};

use crate::sandbox::Sandbox;
use crate::search::stocked;

fn add_vases(sandbox: &Sandbox, seeds: std::ops::Range<u64>) {
    for seed in seeds {
        save(&Family::Vase.mesh(seed), sandbox.path(format!("models/vase/{seed}.ply"))).unwrap();
    }
}

fn ranking(sandbox: &Sandbox, options: &[&str]) -> Vec<Value> {
    sandbox.json(&[&["search", "query.obj", "models", "-k", "999"], options].concat())
}

fn models_indexed(sandbox: &Sandbox) -> u64 {
    sandbox.json(&["status", "models", "--no-refresh"])[0]["models"].as_u64().unwrap()
}

#[test]
fn index_counts_and_status_explains() {
    let sandbox = stocked();
    sandbox.write("models/empty.stl", "");
    sandbox.write("models/scene.blend", "");
    let first = &sandbox.json(&["index", "models", "--rebuild"])[0];
    let counts = ["models", "added", "changed", "removed", "skipped"].map(|name| &first[name]);
    assert_eq!(json!(counts), json!([6, 6, 0, 0, 1]));

    let status = sandbox.run(["status", "models"]);
    assert_eq!(status.status, 1);
    for expected in ["6 stl", "dbs-plus", "1 Blender file", "models/empty.stl"] {
        assert!(status.stdout.contains(expected), "{status:?}");
    }
    assert_eq!(std::fs::read_dir(sandbox.path("models")).unwrap().count(), 4);
}

#[test]
fn results_do_not_depend_on_the_thread_count() {
    let sandbox = stocked();
    add_vases(&sandbox, 0..40);
    let with = |threads| ranking(&sandbox, &["--threads", threads, "--index", threads]);
    assert_eq!(with("1"), with("5"));
}

#[test]
fn programs_that_start_together_share_one_index() {
    let sandbox = stocked();
    let start =
        |_| sandbox.command().args(["index", "models"]).stdout(Stdio::null()).spawn().unwrap();
    let children: Vec<_> = (0..6).map(start).collect();
    assert!(children.into_iter().all(|mut child| child.wait().unwrap().success()));
    assert_eq!(models_indexed(&sandbox), 6);
}

#[test]
fn kills_lose_nothing_that_was_committed() {
    let sandbox = stocked();
    sandbox.json(&["index", "models"]);
    let (mut random, mut indexed) = (fastrand::Rng::with_seed(2), 6);
    for round in 0..20 {
        add_vases(&sandbox, 2 * round..2 * round + 2);
        let mut child =
            sandbox.command().args(["index", "models"]).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(random.u64(..60)));
        child.kill().unwrap();
        child.wait().unwrap();
        let now = models_indexed(&sandbox);
        assert!(now >= indexed);
        indexed = now;
    }
    assert_eq!(ranking(&sandbox, &[]), ranking(&sandbox, &["--index", "clean"]));
}

#[test]
#[cfg(unix)]
fn a_write_that_fails_leaves_the_index_as_it_was() {
    let sandbox = stocked();
    let before = ranking(&sandbox, &["--index", "index"]);
    add_vases(&sandbox, 0..100);
    // A limit on the size of files fails writes part of the way through, as a full disk does.
    let script = r#"trap '' XFSZ; ulimit -f 70; exec "$0" index models --index index"#;
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", script, env!("CARGO_BIN_EXE_shapeseek")]).current_dir(sandbox.path(""));
    let output = limited.output().unwrap();
    assert_eq!(output.status.code(), Some(2), "{output:?}");

    let kept = ranking(&sandbox, &["--index", "index", "--no-refresh"]);
    assert!(before.iter().all(|old| kept.iter().any(|row| row["path"] == old["path"])));
    assert_eq!(ranking(&sandbox, &["--index", "index"]), ranking(&sandbox, &["--index", "clean"]));
}

#[test]
fn only_the_indexes_of_deleted_libraries_are_pruned() {
    let sandbox = stocked();
    for number in 0..2 {
        save(&Family::Vase.mesh(number), sandbox.path(format!("nas/models/{number}.stl"))).unwrap();
    }
    save(&Family::Vase.mesh(0), sandbox.path("gone/vase.stl")).unwrap();
    ["gone", "nas/models", "models"].iter().for_each(|it| drop(sandbox.json(&["index", it])));
    std::fs::remove_dir_all(sandbox.path("gone")).unwrap();
    // Unmounting uncovers another folder at the same path.
    std::fs::rename(sandbox.path("nas"), sandbox.path("elsewhere")).unwrap();
    std::fs::create_dir(sandbox.path("nas")).unwrap();
    let states = |args: &[&str]| {
        let mut rows = sandbox.json(args);
        rows.sort_by_key(|row| row["models"].as_u64());
        json!(Vec::from_iter(rows.iter().map(|row| &row["state"])))
    };
    assert_eq!(states(&["indexes"]), json!(["gone", "offline", "present"]));
    assert_eq!(states(&["indexes", "--prune"]), json!(["deleted", "offline", "present"]));
    assert_eq!(states(&["indexes"]), json!(["offline", "present"]));
}
