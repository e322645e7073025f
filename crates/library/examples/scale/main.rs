//! Measures search in a large index of generated models mixed with real ones. `bench/scale.py`
//! runs it, and times FAISS on the codes and queries that it leaves in FOLDER.
//!
//! `scale FOLDER MODELS [REAL_FOLDER...]`

mod stock;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{env, fs};

use rayon::prelude::*;
use shapeseek::bulk::{Describer, Record};
use shapeseek::{Library, Options, Search};
use shapeseek_descriptor::code::{Basis, POSE_LEN};
use shapeseek_descriptor::rerank::Ranking;
use shapeseek_descriptor::{Descriptor, SYMMETRIES};
use shapeseek_index::{ColumnSpec, Index, Thoroughness};
use shapeseek_mesh::Mesh;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Of each kind, real and generated. None of them is in the index.
const QUERIES: usize = 100;

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [folder, models, real @ ..] = &arguments[..] else {
        return Err("usage: scale FOLDER MODELS [REAL_FOLDER...]".into());
    };
    let (folder, models) = (Path::new(folder), models.parse::<usize>()?);
    let (root, index) = (folder.join("library"), folder.join(format!("{models}.index")));
    fs::create_dir_all(&root)?;
    let options = Options {
        index: Some(index.clone()),
        home: Some(folder.into()),
        parts: false,
        ..Options::default()
    };

    let mut files = Vec::new();
    for folder in real {
        files.extend(Describer::new(&options).files_in(folder)?.0);
    }
    files.sort();
    let every = files.len().div_ceil(QUERIES);
    let held_back: Vec<PathBuf> = files.iter().step_by(every.max(1)).cloned().collect();
    files.retain(|file| !held_back.contains(file));
    let library = Library::open(&root, &options)?;
    // Written last, so a fill that was interrupted is done again.
    if !folder.join(format!("{models}.codes")).exists() {
        fill(&library, &options, folder, models, &files)?;
    }

    let real = held_back.iter().map(|file| Ok(shapeseek::formats::read(file)?.mesh));
    let generated = (0..QUERIES as u64).map(|seed| shapeseek_shapes::varied(u64::MAX - seed).1);
    for (kind, meshes) in
        [("real", real.collect::<Result<Vec<_>>>()?), ("generated", generated.collect())]
    {
        measure(
            &library,
            &Index::new(&index),
            kind,
            &meshes,
            &folder.join(format!("{models}.{kind}")),
        )?;
    }
    Ok(())
}

fn fill(
    library: &Library,
    options: &Options,
    folder: &Path,
    models: usize,
    files: &[PathBuf],
) -> Result<()> {
    let describer = Describer::new(options);
    let described = files
        .par_iter()
        .enumerate()
        .map(|(at, file)| describer.report(file, format!("real/{at}").as_ref(), None));
    let real: Vec<Record> =
        described.flat_map_iter(|report| report.unwrap_or_default().into_records()).collect();
    let rows =
        stock::rows(&folder.join("generated.bin"), models.saturating_sub(real.len()) as u64)?;
    let generated = rows.iter().enumerate().map(|(seed, row)| row.record(seed));
    library.merge(real.iter().cloned().chain(generated))?;
    let codes =
        real.iter().map(|record| &record.code[..]).chain(rows.iter().map(|row| &row.code[..]));
    fs::write(folder.join(format!("{models}.codes")), codes.collect::<Vec<_>>().concat())?;
    Ok(())
}

/// Prints one line of figures, and writes the queries' variants and true tenth distances for FAISS.
fn measure(
    library: &Library,
    index: &Index,
    kind: &str,
    meshes: &[Mesh],
    out: &Path,
) -> Result<()> {
    let descriptor = Descriptor::DbsPlus;
    let snapshot = index.snapshot()?;
    let column = snapshot.column(&ColumnSpec {
        name: descriptor.name().into(),
        recipe: descriptor.recipe().into(),
    })?;
    let (mut figures, mut dumped) = (Vec::new(), Vec::new());
    for mesh in meshes {
        let query = library.describe(mesh)?;
        let code = query.code().ok_or("a mesh has a code")?;
        let nearest = |count, how| column.nearest(descriptor, code, count, snapshot.wholes(), how);
        let (exact, exact_ms) = timed(1, || nearest(10, Thoroughness::Exact));
        let tenth = exact?.last().ok_or("the index is empty")?.distance;
        let (found, shortlist_ms) =
            timed(3, || nearest(Ranking::USUAL_CANDIDATES, Thoroughness::Shortlist));
        let recall = found?.iter().take(10).filter(|found| found.distance <= tenth).count();
        let (hits, search_ms) = timed(3, || library.search(&query, &Search::top(10)));
        let exact_hits = library.search(&query, &Search { exact: true, ..Search::top(10) })?;
        let same = hits?
            .iter()
            .filter(|hit| exact_hits.iter().any(|it| it.model.id == hit.model.id))
            .count();
        figures.push([10.0 * recall as f64, 10.0 * same as f64, shortlist_ms, search_ms, exact_ms]);
        dumped.push(tenth);
        for pose in code.chunks(POSE_LEN) {
            dumped.extend(
                (0..SYMMETRIES).flat_map(|symmetry| Basis::shipped().variant(pose, symmetry)),
            );
        }
    }
    let names = ["recall", "same_as_exact", "shortlist_ms", "search_ms", "exact_ms"];
    let mut line = serde_json::json!({ "queries": kind });
    for (at, name) in names.into_iter().enumerate() {
        line[name] = (figures.iter().map(|row| row[at]).sum::<f64>() / figures.len() as f64).into();
    }
    println!("{line}");
    Ok(fs::write(out, bytemuck::cast_slice(&dumped))?)
}

/// The answer, and the shortest of some runs in milliseconds.
fn timed<T>(runs: usize, job: impl Fn() -> T) -> (T, f64) {
    let run = |_| {
        let start = Instant::now();
        (job(), start.elapsed().as_secs_f64() * 1e3)
    };
    (0..runs).map(run).min_by(|a, b| a.1.total_cmp(&b.1)).expect("there is a run")
}
