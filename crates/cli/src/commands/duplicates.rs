//! `shapeseek duplicates`.

use std::ffi::OsString;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use shapeseek::duplicates::{Dismissal, Duplicates, Group, Member, Options, Relation, html_report};
use shapeseek::{Address, Library};

use super::Outcome;
use super::compare::ToleranceOption;
use crate::Context;
use crate::library::LibraryOptions;
use crate::output::{Column, Format, Row, Table, bytes, count, number, refuse_model, save};

const EXAMPLES: &str = "\
Examples:
  shapeseek duplicates ~/models
  shapeseek duplicates ~/models --report copies.html
  shapeseek duplicates ~/Downloads --against ~/models
  shapeseek duplicates ~/models --dismiss ~/models/left.stl ~/models/right.stl";

/// Find copies, in groups, and tell what kind each is
///
/// Each model is verified on its geometry against its group's reference, the richest file.
/// Nothing is deleted or changed.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The folder of models
    library: PathBuf,
    /// Find only the models that this other library has too
    #[arg(long, value_name = "OTHER")]
    against: Option<PathBuf>,
    #[command(flatten)]
    tolerance: ToleranceOption,
    /// Find true copies only, leaving out scaled, mirrored and variant models and plates
    #[arg(long)]
    copies_only: bool,
    /// Write one self-contained page with pictures
    #[arg(long, value_name = "OUT.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    dismissing: Dismissing,
    #[command(flatten)]
    options: LibraryOptions,
    /// The folder to keep the index of OTHER in [default: one in your data folder]
    #[arg(long, value_name = "PATH", requires = "against", help_heading = "Index")]
    against_index: Option<PathBuf>,
}

#[derive(clap::Args)]
#[group(id = "dismissing", multiple = false, conflicts_with = "report")]
struct Dismissing {
    /// Never show this pair again, wherever its files move
    #[arg(long, num_args = 2, value_names = ["A", "B"], help_heading = "Dismissing")]
    dismiss: Vec<OsString>,
    /// Show a dismissed pair again
    #[arg(long, num_args = 2, value_names = ["A", "B"], help_heading = "Dismissing")]
    restore: Vec<OsString>,
    /// List the dismissed pairs
    #[arg(long, help_heading = "Dismissing")]
    dismissed: bool,
}

pub fn run(arguments: Arguments, context: &Context) -> Result<Outcome> {
    let Dismissing { dismiss, restore, dismissed } = &arguments.dismissing;
    if *dismissed || !dismiss.is_empty() || !restore.is_empty() {
        return arguments
            .dismissing
            .run(&Library::open(&arguments.library, &arguments.options.options())?, context);
    }
    arguments.report.as_deref().map(refuse_model).transpose()?;
    let (library, opened) = arguments.options.open(&arguments.library, context)?;
    let (mut against, mut is_all_read) = (None, opened == Outcome::Done);
    if let Some(folder) = &arguments.against {
        let options =
            LibraryOptions { index: arguments.against_index.clone(), ..arguments.options.clone() };
        let (other, opened) = options.open(folder, context)?;
        against = Some(other);
        is_all_read &= opened == Outcome::Done;
    }

    let options = Options {
        tolerance: arguments.tolerance.get(),
        against: against.as_ref(),
        relatives: !arguments.copies_only,
    };
    let bar = context.progress("Verifying", 0);
    let found = library.duplicates(&options, |done, total| {
        bar.set_length(total);
        bar.set_position(done);
        ControlFlow::Continue(())
    })?;
    drop(bar);
    found.unread.iter().for_each(|cause| context.warn(format_args!("could not verify {cause}")));

    if let Some(path) = &arguments.report {
        save(path, html_report(&found, &library, against.as_ref()))?;
    }
    match context.format {
        Format::Table => show(&found, context)?,
        Format::Json | Format::Csv => {
            context.print(&found.rows())?;
            context.note(summary(&found));
        }
    }
    Ok(if is_all_read && found.unread.is_empty() { Outcome::Done } else { Outcome::SomeUnread })
}

impl Dismissing {
    fn run(&self, library: &Library, context: &Context) -> Result<Outcome> {
        let dismissals = library.dismissals()?;
        for [a, b] in
            self.dismiss.as_chunks().0.iter().map(|pair| pair.each_ref().map(Address::parse))
        {
            ensure!(a != b, "a pair is two different files");
            dismissals.dismiss(&Dismissal::of_files(&a, &b)?)?;
            context.note(format_args!("Dismissed {a} and {b}"));
        }
        for [a, b] in
            self.restore.as_chunks().0.iter().map(|pair| pair.each_ref().map(Address::parse))
        {
            let was_dismissed = dismissals.restore(&Dismissal::of_files(&a, &b)?)?;
            ensure!(was_dismissed, "{a} and {b} are not a dismissed pair");
            context.note(format_args!("Restored {a} and {b}"));
        }
        if self.dismissed {
            context.print(&dismissals.list()?)?;
        }
        Ok(Outcome::Done)
    }
}

impl Row for Dismissal {
    const COLUMNS: &[Column<'_>] = &[Column::left("a"), Column::left("b")];

    fn cells(&self) -> Vec<String> {
        vec![self.a.clone(), self.b.clone()]
    }
}

fn show(found: &Duplicates, context: &Context) -> io::Result<()> {
    let columns = [
        Column::right("group"),
        Column::left("relation"),
        Column::right("spare"),
        Column::right("scale"),
        Column::right("deviation"),
        Column::left("path"),
    ];
    let rows = found.groups.iter().zip(1..).flat_map(|(group, number)| group_rows(group, number));
    write!(io::stdout(), "{}", Table::new(&columns, rows))?;
    context.prose(summary(found))
}

/// The reference, its true copies, its relatives (marked `~`) and a blank row.
fn group_rows(group: &Group, group_number: usize) -> impl Iterator<Item = Vec<String>> {
    let member = |member: &Member| {
        let comparison = &member.comparison;
        let shown = |is_shown: bool, text: String| if is_shown { text } else { String::new() };
        let mark = if comparison.relation.is_copy() { "" } else { "~ " };
        let mirrored = comparison.mirrored && comparison.relation != Relation::Mirrored;
        let mix_up =
            comparison.unit_mix_up().map(|[reference, own]| format!("{own} for {reference}? "));
        vec![
            String::new(),
            format!("{mark}{}{}", comparison.relation, shown(mirrored, ", mirrored".into())),
            shown(member.spare, bytes(member.saving())),
            shown(comparison.scale != 1.0, mix_up.unwrap_or_default() + &number(comparison.scale)),
            shown(
                comparison.max_deviation > comparison.tolerance,
                number(comparison.max_deviation),
            ),
            member.file.path.to_string(),
        ]
    };
    let reference =
        [&group_number.to_string(), "reference", "", "", "", &group.reference.path.to_string()];
    [reference.map(String::from).to_vec()]
        .into_iter()
        .chain(group.members.iter().map(member))
        .chain([Vec::new()])
}

fn summary(found: &Duplicates) -> String {
    if found.groups.is_empty() {
        return "No duplicates were found.".into();
    }
    let [copies, relatives] = found.counts();
    format!(
        "{}: {copies} true {} and {}. Spare copies take {}. Only geometry was compared.",
        count(found.groups.len() as u64, "group"),
        if copies == 1 { "copy" } else { "copies" },
        count(relatives as u64, "relative"),
        bytes(found.saving()),
    )
}
