//! `shapeseek compare`.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use shapeseek::Address;
use shapeseek::duplicates::{self, Compared, Relation, Tolerance, compare_files, overlay_picture};
use shapeseek::formats::Reader;

use super::Outcome;
use crate::Context;
use crate::output::{Format, check_output, number, save};

const EXAMPLES: &str = "\
Examples:
  shapeseek compare bracket.step bracket.stl
  shapeseek compare old.stl new.stl --picture changes.png
  shapeseek compare clip.stl 'pack.zip!plate.3mf' --tolerance 0.2";

/// Align two models and name their relation
///
/// It is one of identical, same-shape, scaled, mirrored, variant, contains and different.
/// Only geometry is compared, interiors included.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The first model
    #[arg(value_hint = clap::ValueHint::FilePath)]
    a: OsString,
    /// The second model, whose units the deviations are in
    #[arg(value_hint = clap::ValueHint::FilePath)]
    b: OsString,
    #[command(flatten)]
    tolerance: ToleranceOption,
    /// Draw the two overlaid, coloured by deviation
    #[arg(long, value_name = "OUT.png")]
    picture: Option<PathBuf>,
    /// Follow references that lead out of a model's folder
    #[arg(long)]
    follow_links: bool,
}

/// How closely copies must agree.
#[derive(clap::Args)]
pub struct ToleranceOption {
    /// The largest deviation between copies, in millimetres or the files' own numbers
    /// [default: close on flat faces, and what the facets allow on curved ones]
    #[arg(long, value_name = "DISTANCE", value_parser = distance, allow_negative_numbers = true)]
    tolerance: Option<f64>,
}

impl ToleranceOption {
    pub fn get(&self) -> Tolerance {
        self.tolerance.map_or(Tolerance::Facets, Tolerance::Fixed)
    }
}

fn distance(text: &str) -> Result<f64, &'static str> {
    let distance = text.parse().ok().filter(|distance| (0.0..f64::INFINITY).contains(distance));
    distance.ok_or("it must be a number, 0 or more, such as 0.05")
}

pub fn run(arguments: Arguments, context: &Context) -> Result<Outcome> {
    arguments.picture.iter().try_for_each(|path| check_output(path, "png"))?;
    let addresses = [&arguments.a, &arguments.b].map(Address::parse);
    let reader = Reader { follow_outside: arguments.follow_links, ..Reader::default() };
    let compared = compare_files(&reader, &addresses[0], &addresses[1], arguments.tolerance.get())?;
    let row = duplicates::Row::new(&addresses[0], &addresses[1], compared.comparison);
    for (model, name) in [(&compared.a, &row.a), (&compared.b, &row.b)] {
        if model.lost_surface() && compared.comparison.relation != Relation::Identical {
            context.warn(format_args!(
                "{name} lost some surface in reading, so it cannot be called the same"
            ));
        }
    }
    if let Some(path) = &arguments.picture {
        let picture =
            overlay_picture([&compared.a, &compared.b], [&row.a, &row.b], &row.comparison);
        save(path, picture.to_png())?;
    }
    match context.format {
        Format::Table => {
            explain(&row, &compared).iter().try_for_each(|line| context.prose(line))?
        }
        Format::Json | Format::Csv => context.print_fields(&[row])?,
    }
    Ok(Outcome::Done)
}

fn explain(row: &duplicates::Row, compared: &Compared) -> Vec<String> {
    let comparison = &row.comparison;
    let meaning = match comparison.relation {
        Relation::Identical => return vec!["identical: the files have the same bytes".into()],
        Relation::SameShape => "the same surface and size",
        Relation::Scaled => "the same surface at another size",
        Relation::Mirrored => "mirror images, which no rotation fits",
        Relation::Variant => "they align, but differ somewhere",
        Relation::Contains => {
            let [a, b] = [&compared.a, &compared.b]
                .map(|model| model.mesh.area() * model.millimetres().powi(2));
            if a < b { "A is a part of B" } else { "B is a part of A" }
        }
        Relation::Different => return vec!["different: no placement makes them agree".into()],
    };
    let unit = if compared.b.unit.is_some() { " mm" } else { "" };
    let mix_up =
        row.unit_mix_up.as_ref().map(|units| format!(", likely a mix-up of units: {units}"));
    let (largest, mean) = (number(comparison.max_deviation), number(comparison.mean_deviation));
    let mut lines = vec![
        format!("{}: {meaning}", comparison.relation),
        format!("  A          {}", row.a),
        format!("  B          {}", row.b),
        format!("  scale      {}{}", number(comparison.scale), mix_up.unwrap_or_default()),
        format!("  mirrored   {}", if comparison.mirrored { "yes" } else { "no" }),
        format!("  deviation  {largest}{unit} at most, {mean}{unit} on average"),
    ];
    if comparison.relation == Relation::Variant && comparison.max_deviation > comparison.tolerance {
        // Finer steps would show only the fit's noise.
        let step = 10_f64.powf((compared.b.mesh.bounds().extents().length() / 1e3).log10().floor());
        let place = comparison.furthest.map(|at| number((at / step).round() * step)).join(", ");
        lines.push(format!("  largest    near {place} in B's coordinates"));
    }
    lines.push("Only geometry was compared.".into());
    lines
}
