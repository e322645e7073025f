//! `shapeseek search`.

use std::process::Stdio;

use serde_json::Value;
use shapeseek_shapes::{Encoding, Family, edit, save};

use crate::sandbox::Sandbox;

/// A sandbox with three mugs and three gears in `models`, and the first mug, turned, as `query.obj`.
pub fn stocked() -> Sandbox {
    let sandbox = Sandbox::new();
    for (family, seed) in
        [Family::Mug, Family::Gear].into_iter().flat_map(|f| (0..3).map(move |s| (f, s)))
    {
        let name = format!("models/{}/{seed}.stl", family.name());
        save(&family.mesh(seed), sandbox.path(name)).unwrap();
    }
    save(&edit::turned(&Family::Mug.mesh(0), 1), sandbox.path("query.obj")).unwrap();
    sandbox
}

fn paths(rows: &[Value]) -> Vec<&str> {
    rows.iter().map(|row| row["path"].as_str().unwrap()).collect()
}

#[test]
fn results_come_in_each_format_under_the_path_as_typed() {
    let sandbox = stocked();
    let rows = sandbox.json(&["search", "query.obj", "./models/", "-k", "2"]);
    assert_eq!((rows.len(), paths(&rows)[0]), (2, "./models/mug/0.stl"));
    assert_eq!((&rows[0]["rank"], &rows[1]["rank"]), (&1.into(), &2.into()));
    assert!(rows[0]["distance"].as_f64() < rows[1]["distance"].as_f64());
    assert_eq!(rows[0]["extents"], sandbox.json(&["inspect", "models/mug/0.stl"])[0]["extents"]);

    let table = sandbox.run(["search", "query.obj", "models"]);
    assert_eq!((table.status, &*table.stderr), (0, ""));
    assert!(table.stdout.lines().nth(1).unwrap().ends_with("  models/mug/0.stl"), "{table:?}");
    let csv = sandbox.run(["search", "query.obj", "models", "--format", "csv"]).stdout;
    assert!(
        csv.starts_with("rank,path,distance,") && csv.contains("\n1,models/mug/0.stl,"),
        "{csv}"
    );
}

#[test]
fn filters_and_feedback_take_paths_as_printed() {
    let sandbox = stocked();
    let search = |more: &[&str]| {
        sandbox.json(&[&["search", "query.obj", "models", "--no-parts"], more].concat())
    };
    for folder in ["gear", "models/gear"] {
        assert_eq!(search(&["--in", folder]).len(), 3);
    }
    assert_eq!(search(&["-g", "1.stl", "--type", "stl,obj"]).len(), 2);
    assert_eq!(paths(&search(&["--size-within", "0.1%"])), ["models/mug/0.stl"]);
    assert_eq!(search(&["--bad", "models/mug/1.stl"]).len(), 5);
    assert_eq!(sandbox.run(["search", "query.obj", "models", "--good", "query.obj"]).status, 2);
}

#[test]
fn a_bad_query_is_one_line_and_spares_the_others() {
    let sandbox = stocked();
    sandbox.write("empty.stl", "");
    sandbox.write("line.obj", "v 0 0 0\nv 1 1 1\nv 2 2 2\nf 1 2 3\n");
    for query in ["missing.stl", "empty.stl", "line.obj", "models"] {
        let run = sandbox.run(["search", query, "models"]);
        assert_eq!((run.status, run.stderr.lines().count(), &*run.stdout), (2, 1, ""), "{run:?}");
        assert!(run.stderr.starts_with(&format!("error: {query}: ")), "{run:?}");
    }
    let queries = ["query.obj", "empty.stl", "models/gear/1.stl"];
    let run = sandbox.run([&["search"], &queries[..], &["models", "-k1", "--format=csv"]].concat());
    assert_eq!((run.status, run.stdout.lines().count()), (1, 3), "{run:?}");
}

#[test]
fn a_bad_library_is_status_2_and_a_bad_file_in_it_status_1() {
    let sandbox = stocked();
    sandbox.write("bare/notes.txt", "");
    for library in ["missing", "query.obj", "bare"] {
        let run = sandbox.run(["search", "query.obj", library]);
        assert!(run.status == 2 && run.stderr.contains(library), "{run:?}");
    }
    assert_eq!(sandbox.run(["search", "query.obj", "models", "--no-refresh"]).status, 2);
    sandbox.write("models/cut.off", "OFF\n8 12 0\n0 0");
    for _ in 0..2 {
        let run = sandbox.run(["search", "query.obj", "models"]);
        assert!(run.status == 1 && run.stderr.contains("skipped models/cut.off: "), "{run:?}");
        assert!(run.stdout.contains("models/mug/0.stl"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_printed_path_is_taken_back_whatever_its_name() {
    use std::os::unix::ffi::OsStrExt;

    let sandbox = Sandbox::new();
    let names: [&[u8]; 3] = [b"caf\xe9.stl", b"a!b#c.stl", b"esc\x1b[2J\n.STL"];
    for (seed, name) in (0..).zip(names) {
        let path = std::path::Path::new("models").join(std::ffi::OsStr::from_bytes(name));
        sandbox.write(path, Encoding::StlBinary.encode(&Family::Vase.mesh(seed)));
    }
    let rows = sandbox.json(&["search", "models/a!b#c.stl", "models"]);
    assert_eq!(rows.len(), 3);
    for path in paths(&rows) {
        let table = sandbox.run(["search", path, "models", "-k1"]).stdout;
        assert!(table.trim_end().ends_with(path) && !table.contains('\x1b'), "{table}");
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let sandbox = stocked();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = sandbox.command();
    command.args(["search", "query.obj", "models"]).stdout(writer).stderr(Stdio::piped());
    let output = command.output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}
