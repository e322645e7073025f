//! `shapeseek indexes`.

use anyhow::Result;
use indicatif::HumanCount;
use shapeseek::Options;
use shapeseek::formats::escape_path;
use shapeseek::indexes::{KeptIndex, Presence};

use super::Outcome;
use crate::Context;
use crate::output::{Column, Row, bytes};

/// List the indexes in your data folder
#[derive(clap::Args)]
pub struct Arguments {
    /// Delete those whose library has been deleted or moved. One that may just be unmounted is kept
    #[arg(long)]
    prune: bool,
}

#[derive(serde::Serialize)]
struct Line {
    library: Option<String>,
    state: &'static str,
    models: u64,
    bytes: u64,
    index: String,
}

impl Row for Line {
    const COLUMNS: &[Column<'_>] = &[
        Column::right("models"),
        Column::right("size"),
        Column::left("state"),
        Column::left("library"),
    ];

    fn cells(&self) -> Vec<String> {
        let name = self.library.clone().unwrap_or_else(|| format!("(see {})", self.index));
        vec![HumanCount(self.models).to_string(), bytes(self.bytes), self.state.into(), name]
    }
}

pub fn run(Arguments { prune }: Arguments, context: &Context) -> Result<Outcome> {
    let mut lines = Vec::new();
    for kept in KeptIndex::all(&Options::default()) {
        let state = match kept.presence {
            Presence::Gone if prune && kept.delete()? => "deleted",
            Presence::Gone => "gone",
            Presence::Offline => "offline",
            Presence::Present => "present",
            Presence::Unknown => "unknown",
        };
        let (library, index) =
            (kept.library.as_deref().map(escape_path), escape_path(&kept.folder));
        lines.push(Line { library, state, models: kept.models, bytes: kept.bytes, index });
    }
    context.print(&lines)?;
    if lines.is_empty() {
        context.note("There are no indexes yet.");
    } else if !prune && lines.iter().any(|line| line.state == "gone") {
        context.note("--prune deletes the indexes of libraries that are gone.");
    }
    Ok(Outcome::Done)
}
