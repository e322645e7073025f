//! Printing the files that can be deleted.

use std::io::{self, Write};

use serde::Serialize;
use shapeseek::duplicates::{Duplicates, Relation, SpareFile};

use crate::Context;
use crate::output::{Column, Format, Row, bytes, count};

#[derive(Serialize)]
struct Line<'a> {
    path: String,
    bytes: u64,
    models: usize,
    relation: Relation,
    kept_in: Vec<String>,
    #[serde(skip)]
    file: &'a SpareFile,
}

impl<'a> From<&'a SpareFile> for Line<'a> {
    fn from(file: &'a SpareFile) -> Self {
        let SpareFile { bytes, models, relation, .. } = *file;
        let kept_in = file.kept_in.iter().map(ToString::to_string).collect();
        Self { path: file.path.to_string(), bytes, models, relation, kept_in, file }
    }
}

impl Row for Line<'_> {
    const COLUMNS: &'static [Column<'static>] = &[
        Column::right("size"),
        Column::right("models"),
        Column::left("relation"),
        Column::left("path"),
        Column::left("kept in"),
        Column::left("only in it"),
    ];

    fn cells(&self) -> Vec<String> {
        vec![
            bytes(self.bytes),
            self.models.to_string(),
            self.relation.to_string(),
            self.path.clone(),
            self.file.where_kept(),
            self.file.what_is_unmatched(),
        ]
    }
}

/// Archives that hold something unique are never among the results that a script would act on.
pub fn print(found: &Duplicates, null: bool, context: &Context) -> io::Result<()> {
    let lines = found.spare_files.iter().map(Line::from);
    let (spare, others): (Vec<_>, Vec<_>) = lines.partition(|line| line.file.can_go());
    if null {
        let paths = spare.iter().map(|line| line.file.path.file.as_os_str().as_encoded_bytes());
        io::stdout().write_all(&Vec::from_iter(paths.flat_map(|path| [path, b"\0"])).concat())?;
    } else {
        context.print(&spare)?;
    }
    if null || context.format != Format::Table {
        context.note(summary(found));
        return Ok(());
    }
    if !spare.is_empty() {
        context.prose("")?;
    }
    context.prose(summary(found))?;
    if !others.is_empty() {
        context.prose("")?;
    }
    context.print(&others)
}

pub fn summary(found: &Duplicates) -> String {
    let tally = |can_go: bool| {
        let files = found.spare_files.iter().filter(|file| file.can_go() == can_go);
        files.fold((0, 0), |(files, size), file| (files + 1, size + file.bytes))
    };
    let mut text = match tally(true) {
        (0, _) => "No file can be deleted with nothing lost.".to_owned(),
        (files, size) => {
            format!("{} ({}) can be deleted.", count(files, "spare file"), bytes(size))
        }
    };
    if let (archives @ 1.., size) = tally(false) {
        let (archives, size) = (count(archives, "archive"), bytes(size));
        text +=
            &format!(" In {archives} ({size}), the models are all spare but other files are not.");
    }
    text
}
