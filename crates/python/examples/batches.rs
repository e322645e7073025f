//! The Rust side of `bench/python.py`: the batches that it times in Python, with no Python.
//!
//! It takes an indexed library and its index. For each job named on standard input, it does the job
//! and prints a line.

use std::hint::black_box;

use rayon::prelude::*;
use shapeseek::bulk::{Describer, Gallery};
use shapeseek::{Filter, Library, Options, Query, Search};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args_os().skip(1);
    let folder = arguments.next().ok_or("usage: batches LIBRARY INDEX")?;
    let options = Options { index: arguments.next().map(Into::into), ..Options::default() };
    let (library, describer) = (Library::open(folder, &options)?, Describer::new(&options));
    let models = library.models(&Filter::default())?;
    let meshes = models.par_iter().map(|model| Ok(library.read(model)?.mesh));
    let meshes = meshes.collect::<shapeseek::Result<Vec<_>>>()?;
    let codes = library.full_codes(&models)?;
    let search =
        |queries: Vec<Query>| drop(black_box(library.search_many(&queries, &Search::top(10))));

    for job in std::io::stdin().lines() {
        match job?.as_str() {
            "describe files" => models.par_iter().try_for_each(|model| {
                describer
                    .full_code("", &library.read(model)?.mesh)
                    .map(|code| drop(black_box(code)))
            })?,
            "describe arrays" => meshes.par_iter().try_for_each(|mesh| {
                describer.full_code("", mesh).map(|code| drop(black_box(code)))
            })?,
            "search by files" => search(models.iter().map(|model| (&model.path).into()).collect()),
            "search by stored models" => {
                search(models.iter().map(|model| model.id.into()).collect())
            }
            "distance matrix" => {
                let gallery = Gallery::new(options.descriptor, &codes);
                let rows = codes.par_chunks(options.descriptor.full_code_len());
                black_box(rows.map(|row| gallery.distances(row, true)).collect::<Vec<_>>());
            }
            job => return Err(format!("no job is called `{job}`").into()),
        }
        println!("done");
    }
    Ok(())
}
