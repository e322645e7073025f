//! `shapeseek generate`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use rayon::prelude::*;
use shapeseek_shapes::{Encoding, Family, ModelFile, samples};

use super::Outcome;
use crate::Context;
use crate::output::{bytes, count};

const EXAMPLES: &str = "\
Examples:
  shapeseek generate samples/                                  The sample library
  shapeseek generate big/ --count 100000 --extension ply       A large library, for timing
  shapeseek generate parts/ --count 300 --family gear,bolt,nut";

/// Make a library of generated shapes to try things on
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Where to put it: a new or empty folder
    folder: PathBuf,
    /// Make this many models, each turned at random [default: the sample library]
    #[arg(long, value_name = "N")]
    count: Option<u64>,
    /// Make only these kinds of shape
    #[arg(long, requires = "count", value_delimiter = ',', value_parser = family_parser())]
    family: Vec<Family>,
    /// Write only this format [default: a mix]
    #[arg(long, requires = "count", value_parser = ["stl", "obj", "off", "ply"])]
    extension: Option<String>,
    /// The same seed makes the same models
    #[arg(long, requires = "count", value_name = "N", default_value_t = 0)]
    seed: u64,
}

fn family_parser() -> impl TypedValueParser<Value = Family> {
    PossibleValuesParser::new(Family::ALL.iter().map(|family| family.name()))
        .try_map(|name| name.parse())
}

pub fn run(arguments: Arguments, context: &Context) -> Result<Outcome> {
    let folder = &arguments.folder;
    let entries = fs::create_dir_all(folder).and_then(|()| fs::read_dir(folder));
    let is_empty = entries.with_context(|| folder.display().to_string())?.next().is_none();
    ensure!(is_empty, "{}: not empty; name a new folder", folder.display());

    let Some(total) = arguments.count else {
        let samples = samples();
        return write_all(folder, samples.len() as u64, |i| samples[i as usize].clone(), context);
    };
    let families = if arguments.family.is_empty() { Family::ALL } else { &arguments.family };
    let encodings = match arguments.extension {
        Some(extension) => Vec::from_iter(Encoding::for_extension(&extension)),
        None => Encoding::ALL.to_vec(),
    };
    write_all(
        folder,
        total,
        |i| ModelFile::numbered(families, &encodings, arguments.seed, i),
        context,
    )
}

fn write_all(
    folder: &Path,
    total: u64,
    model: impl Fn(u64) -> ModelFile + Sync,
    context: &Context,
) -> Result<Outcome> {
    let bar = context.progress("Generating", total);
    let write_one = |number| {
        let model = model(number);
        let (path, contents) = (folder.join(&model.path), model.encoding.encode(&model.mesh));
        write_new(&path, &contents).with_context(|| path.display().to_string())?;
        bar.inc(1);
        Ok(contents.len() as u64)
    };
    let size = (0..total).into_par_iter().map(write_one).sum::<Result<u64>>()?;
    drop(bar);
    context.note(format_args!(
        "Wrote {} ({}) to {}",
        count(total, "model"),
        bytes(size),
        folder.display()
    ));
    Ok(Outcome::Done)
}

fn write_new(path: &Path, contents: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(path)?.write_all(contents)
}
