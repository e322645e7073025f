//! `shapeseek inspect`.

use std::ffi::OsString;
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context as _, Result, bail};
use indicatif::HumanCount;
use rayon::prelude::*;
use serde::Serialize;
use shapeseek::Descriptor;
use shapeseek::pictures::explanation;
use shapeseek_formats::{Address, Cause, Error, Kind, Member, Model, Reader};

use super::Outcome;
use crate::Context;
use crate::library::descriptors;
use crate::output::{Column, Format, Row, check_output, count, extents, number, save, significant};

const EXAMPLES: &str = "\
Examples:
  shapeseek inspect bracket.step chair.glb
  shapeseek inspect plate.3mf --parts
  shapeseek inspect chair.off --explain chair.png
  shapeseek inspect pack.zip
  shapeseek inspect 'pack.zip!plates/plate.3mf#bracket' --format json";

/// Tell what is read from model files
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Models, archives, archive members (pack.zip!part.stl) or parts (plate.3mf#name)
    #[arg(required = true, value_name = "FILE")]
    files: Vec<OsString>,
    /// Also list the parts of each model
    #[arg(long, overrides_with = "no_parts")]
    parts: bool,
    /// List whole models only (the default)
    #[arg(long)]
    no_parts: bool,
    /// Follow a model's references to files outside its own folder
    #[arg(long)]
    follow_links: bool,
    /// Draw how one model is described: its views, outlines and densities
    #[arg(long, value_name = "OUT.png")]
    explain: Option<PathBuf>,
    /// The descriptor to explain
    #[arg(long, default_value_t, value_parser = descriptors())]
    descriptor: Descriptor,
}

#[derive(Serialize)]
struct Line {
    path: String,
    #[serde(flatten)]
    facts: Option<Facts>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

#[derive(Serialize)]
struct Facts {
    format: &'static str,
    /// As the file has them, with those that were left out.
    triangles: usize,
    area: f64,
    extents: [f64; 3],
    unit: Option<&'static str>,
    millimetres_per_unit: Option<f64>,
    degenerate_triangles: usize,
    non_finite_triangles: usize,
    lost_faces: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    loss: Option<String>,
    has_negative_volumes: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    instances: Option<usize>,
}

pub fn run(arguments: Arguments, context: &Context) -> Result<Outcome> {
    let reader = Reader { follow_outside: arguments.follow_links, ..Reader::default() };
    if let Some(path) = &arguments.explain {
        let [file] = &arguments.files[..] else { bail!("--explain takes one model at a time") };
        check_output(path, "png")?;
        let address = Address::parse(file);
        let picture = explanation(&reader.open(&address)?.mesh, arguments.descriptor);
        save(path, picture.with_context(|| address.to_string())?.to_png())?;
    }
    let bar = context.progress("Reading", arguments.files.len() as u64);
    let addresses = arguments.files.par_iter().map(Address::parse);
    let each = addresses.map(|address| inspect(&reader, &address, arguments.parts));
    let lines: Vec<_> = each.inspect(|_| bar.inc(1)).flatten_iter().collect();
    drop(bar);

    let unread = lines.iter().filter(|line| line.error.is_some()).count();
    let outcome =
        if unread == lines.len() { Outcome::Failed } else { Outcome::with_unread(unread as u64) };
    if context.format != Format::Table {
        context.print(&lines)?;
        return Ok(outcome);
    }
    let (read, failed): (Vec<_>, Vec<_>) = lines.into_iter().partition(|line| line.error.is_none());
    context.print(&read)?;
    for Line { path, error, .. } in failed {
        context.error(format_args!("{path}: {}", error.unwrap_or_default()));
    }
    Ok(outcome)
}

/// The lines for a model, or for each model in an archive.
fn inspect(reader: &Reader, address: &Address, with_parts: bool) -> Vec<Line> {
    let is_whole_file = address.member.is_none() && address.part.is_none();
    let mut lines = Vec::new();
    let mut add = |read: Result<(Address, Model), Error>| match read {
        Ok((address, model)) => {
            lines.push(Line::of(&address, &model, None));
            for part in if with_parts { model.parts() } else { Vec::new() } {
                let (address, instances) = (address.with_part(&part.name), Some(part.instances));
                lines.push(Line::of(&address, &model.part_model(part), instances));
            }
        }
        Err(error) => lines.push(error.into()),
    };
    if !is_whole_file || address.kind() != Kind::Archive {
        add(reader.open(address).map(|model| (address.clone(), model)));
        return lines;
    }
    let walked = reader.walk(&address.file, |member| {
        let source = member.and_then(Member::load);
        add(source.and_then(|source| Ok((source.address().clone(), source.into_model()?))));
        ControlFlow::Continue(())
    });
    lines.extend(walked.err().map(Line::from));
    if lines.is_empty() {
        let cause = Cause::NoSuchModel("an archive with no model in it".to_owned());
        lines.push(Error { address: address.clone(), cause }.into());
    }
    lines
}

impl Line {
    fn of(address: &Address, model: &Model, instances: Option<usize>) -> Self {
        let dropped = model.mesh.dropped();
        let facts = Facts {
            format: model.format.name(),
            triangles: model.mesh.triangles().len() + dropped.degenerate + dropped.non_finite,
            area: significant(model.mesh.area()),
            extents: model.mesh.bounds().extents().to_array().map(significant),
            unit: model.unit.map(|unit| unit.name),
            millimetres_per_unit: model.unit.map(|unit| unit.millimetres),
            degenerate_triangles: dropped.degenerate,
            non_finite_triangles: dropped.non_finite,
            lost_faces: model.lost_faces,
            loss: model.loss.clone(),
            has_negative_volumes: model.negatives.is_some(),
            instances,
        };
        Self { path: address.to_string(), facts: Some(facts), error: None }
    }
}

impl From<Error> for Line {
    fn from(error: Error) -> Self {
        Self { path: error.address.to_string(), facts: None, error: Some(error.cause.to_string()) }
    }
}

impl Row for Line {
    const COLUMNS: &'static [Column<'static>] = &[
        Column::left("model"),
        Column::left("format"),
        Column::right("triangles"),
        Column::right("area"),
        Column::left("extents"),
        Column::left("unit"),
        Column::left("notes"),
    ];

    fn cells(&self) -> Vec<String> {
        let Some(facts) = &self.facts else { return vec![self.path.clone()] };
        vec![
            self.path.clone(),
            facts.format.to_owned(),
            HumanCount(facts.triangles as u64).to_string(),
            number(facts.area),
            extents(facts.extents),
            match (facts.unit, facts.millimetres_per_unit) {
                (Some("custom"), Some(millimetres)) => format!("{} mm", number(millimetres)),
                (unit, _) => unit.unwrap_or_default().to_owned(),
            },
            facts.notes().join("; "),
        ]
    }
}

impl Facts {
    fn notes(&self) -> Vec<String> {
        let some =
            |n: usize, noun, fate| (n > 0).then(|| format!("{} {fate}", count(n as u64, noun)));
        let notes = [
            self.instances.filter(|&n| n > 1).map(|n| count(n as u64, "instance")),
            some(self.degenerate_triangles, "triangle", "of no area left out"),
            some(self.non_finite_triangles, "triangle", "with a NaN or infinite corner left out"),
            some(self.lost_faces, "face", "lost"),
            self.loss.clone(),
            self.has_negative_volumes.then(|| "negative volumes left out".to_owned()),
        ];
        notes.into_iter().flatten().collect()
    }
}
