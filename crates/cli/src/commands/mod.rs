//! The commands, one file each.

mod compare;
mod duplicates;
mod eval;
mod generate;
mod index;
mod indexes;
mod inspect;
mod manual;
mod paper;
mod search;
mod serve;
mod status;

use anyhow::Result;

use crate::Context;

/// How a command ended, as its exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Done = 0,
    SomeUnread = 1,
    Failed = 2,
}

impl Outcome {
    /// The outcome of a command that did its job but could not read `unread` files.
    pub fn with_unread(unread: u64) -> Self {
        if unread == 0 { Self::Done } else { Self::SomeUnread }
    }
}

#[derive(clap::Subcommand)]
pub enum Command {
    Search(search::Arguments),
    Duplicates(duplicates::Arguments),
    Compare(compare::Arguments),
    Serve(serve::Arguments),
    Index(index::Arguments),
    Status(status::Arguments),
    Indexes(indexes::Arguments),
    Inspect(inspect::Arguments),
    Eval(eval::Arguments),
    Paper(paper::Arguments),
    Generate(generate::Arguments),
    Completions(manual::Completions),
    Man(manual::Man),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Outcome> {
        match self {
            Self::Search(arguments) => search::run(arguments, context),
            Self::Duplicates(arguments) => duplicates::run(arguments, context),
            Self::Compare(arguments) => compare::run(arguments, context),
            Self::Serve(arguments) => serve::run(arguments, context),
            Self::Index(arguments) => index::run(arguments, context),
            Self::Status(arguments) => status::run(arguments, context),
            Self::Indexes(arguments) => indexes::run(arguments, context),
            Self::Inspect(arguments) => inspect::run(arguments, context),
            Self::Eval(arguments) => eval::run(arguments, context),
            Self::Paper(arguments) => paper::run(arguments, context),
            Self::Generate(arguments) => generate::run(arguments, context),
            Self::Completions(arguments) => manual::completions(arguments),
            Self::Man(arguments) => manual::man(arguments),
        }
    }
}
