//! Filling a temporary library with models from anywhere.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use pyo3::prelude::*;
use rayon::prelude::*;
use shapeseek::bulk::{Describer, Report};
use shapeseek::{Address, formats};

use crate::error::{Batch, Raised, Result, sift};
use crate::input::Input;
use crate::job::{Progress, Threads, run};
use crate::library::Library;

/// Indexes `inputs`, which follow `first` others. Gives the hashes of the models in each.
///
/// Whole files stay where they are. The rest are written into the library, since duplicates are
/// verified from files, and a data set need not fit in memory.
#[pyfunction]
pub fn gather(
    py: Python,
    library: &Library,
    inputs: Vec<Input>,
    first: usize,
    progress: Progress,
) -> Result<Batch<Vec<[u8; 32]>>> {
    let library = library.0.clone();
    run(py, Threads::Own, progress, move |job| {
        let describer = Describer::new(&shapeseek::Options::default());
        let step = job.counter("describing", inputs.len());
        let report = |(at, input): (usize, &Input)| -> Result<Report> {
            job.check()?;
            step(1);
            let name = match input.address()? {
                Some(Address { file, member: None, part: None }) if file.is_file() => {
                    std::path::absolute(file).map_err(Raised::other)?
                }
                _ => {
                    let model = input.read(&input.name(Some(first + at)))?;
                    let name = format!("{}.ply", first + at);
                    write_ply(&model, &library.root().join(&name)).map_err(|error| {
                        Raised::other(format!("{}: {error}", library.root().display()))
                    })?;
                    name.into()
                }
            };
            Ok(describer.report(&library.root().join(&name), &name, None)?)
        };
        let outcomes = inputs.par_iter().enumerate().with_max_len(1).map(report);
        let (reports, failures) = sift(outcomes.collect());
        let hashes = |report: &Report| report.clone().into_records().map(|it| it.hash).collect();
        let hashes = reports.iter().map(hashes).collect();
        library.merge_shards([reports])?;
        Ok((hashes, failures))
    })
}

/// In millimetres and double precision, so that nothing is lost.
fn write_ply(model: &formats::Model, path: &Path) -> io::Result<()> {
    let (mesh, mut file) = (&model.mesh, BufWriter::new(File::create(path)?));
    write!(
        file,
        "ply\nformat binary_little_endian 1.0\n\
         element vertex {}\nproperty double x\nproperty double y\nproperty double z\n\
         element face {}\nproperty list uchar uint vertex_indices\nend_header\n",
        mesh.points().len(),
        mesh.triangles().len()
    )?;
    for point in mesh.points().map(|point| point * model.millimetres()) {
        file.write_all(point.to_array().map(f64::to_le_bytes).as_flattened())?;
    }
    for triangle in mesh.triangles() {
        file.write_all(&[3])?;
        file.write_all(triangle.map(u32::to_le_bytes).as_flattened())?;
    }
    file.flush()
}
