//! Printing the groups.

use std::io;

use shapeseek::duplicates::{Duplicates, Group, Member, Relation};

use super::spare;
use crate::Context;
use crate::output::{Column, Format, bytes, count, number};

const COLUMNS: &[Column] = &[
    Column::right("group"),
    Column::left("relation"),
    Column::right("saves"),
    Column::right("scale"),
    Column::right("deviation"),
    Column::left("path"),
];

pub fn print(found: &Duplicates, context: &Context) -> io::Result<()> {
    if context.format != Format::Table {
        context.print_fields(&found.rows())?;
        context.note(format_args!("{} {}", summary(found), spare::summary(found)));
        return Ok(());
    }
    let rows = found.groups.iter().zip(1..).flat_map(|(group, number)| group_rows(group, number));
    context.table(COLUMNS, rows)?;
    context.prose(summary(found))?;
    if !found.spare_files.is_empty() {
        context.prose(format_args!("{} --spare lists them.", spare::summary(found)))?;
    }
    Ok(())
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
            shown(member.saving() > 0, bytes(member.saving())),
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
        "{}: {copies} true {} and {}. Only geometry was compared.",
        count(found.groups.len() as u64, "group"),
        if copies == 1 { "copy" } else { "copies" },
        count(relatives as u64, "relative"),
    )
}
