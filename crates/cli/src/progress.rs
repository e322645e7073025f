//! Progress bars.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use shapeseek::{Progress, Stage};

use crate::Context;
use crate::output::count;

const STEPS: &str = "{msg} {wide_bar:.cyan/dim} {human_pos}/{human_len}, {eta} left";
const BYTES: &str = "{msg} {wide_bar:.cyan/dim} {decimal_bytes}/{decimal_total_bytes}, {eta} left";
const ENDLESS: &str = "{spinner:.cyan} {msg}";

/// Work that ends sooner than this shows nothing.
const FLICKER: Duration = Duration::from_millis(200);

/// A bar on standard error, labelled `doing`.
pub fn bar(doing: &str, total: u64) -> ProgressBar {
    ProgressBar::new(total)
        .with_style(style(STEPS))
        .with_message(doing.to_owned())
        .with_finish(ProgressFinish::AndClear)
}

/// A sign of life on standard error, for work whose length is not known.
pub fn spinner(context: &Context, doing: &str) -> ProgressBar {
    let spinner = context.progress(doing, 0).with_style(style(ENDLESS));
    spinner.enable_steady_tick(FLICKER);
    spinner
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid").progress_chars("━╸─")
}

/// Shows each stage of a refresh in turn.
pub struct RefreshBar<'a> {
    context: &'a Context,
    began: Instant,
    shown: Option<(Stage, ProgressBar)>,
}

impl<'a> RefreshBar<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self { context, began: Instant::now(), shown: None }
    }

    pub fn show(&mut self, &Progress { stage, done, total, models, .. }: &Progress) {
        if self.began.elapsed() < FLICKER {
            return;
        }
        let (template, doing) = match stage {
            Stage::Waiting => (ENDLESS, "Waiting".to_owned()),
            Stage::Listing => (ENDLESS, format!("Listing: {}", count(done, "file"))),
            Stage::Describing => (STEPS, format!("Indexing: {}", count(models, "model"))),
            Stage::Downloading => (BYTES, "Downloading the network".to_owned()),
            Stage::Embedding => (STEPS, format!("Running the network: {}", count(models, "model"))),
            Stage::Compacting => (ENDLESS, "Compacting the index".to_owned()),
        };
        self.shown.take_if(|(shown, _)| *shown != stage);
        let (_, bar) = self.shown.get_or_insert_with(|| {
            if stage == Stage::Waiting {
                self.context
                    .note("Another program is refreshing this index. Waiting for it to end.");
            }
            (stage, self.context.progress(&doing, total).with_style(style(template)))
        });
        bar.set_position(done);
        bar.set_message(doing);
        bar.tick();
    }
}
