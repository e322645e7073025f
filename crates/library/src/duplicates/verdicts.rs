//! Verdicts, kept by content so that no pair is verified twice.

use std::path::{Path, PathBuf};

use rusqlite::{Connection, ErrorCode, OptionalExtension};
use rustc_hash::FxHashMap;
use shapeseek_align::{Comparison, Tolerance};

use crate::{Library, Model};

/// Raise this when a change to comparing could change a verdict.
const REVISION: u32 = 2;

const SCHEMA: &str = "CREATE TABLE IF NOT EXISTS verdicts (pair BLOB PRIMARY KEY, comparison TEXT NOT NULL) WITHOUT ROWID";

/// Names everything that a verdict depends on.
pub type Key = [u8; 16];

pub fn key(a: &Model, b: &Model, tolerance: Tolerance) -> Key {
    let mut hasher = blake3::Hasher::new();
    for model in [a, b] {
        hasher.update(&model.hash).update(&model.format.reader_version().to_le_bytes());
    }
    let distance = if let Tolerance::Fixed(distance) = tolerance { distance } else { -1.0 };
    hasher.update(&distance.to_le_bytes()).update(&REVISION.to_le_bytes());
    let mut key = Key::default();
    hasher.finalize_xof().fill(&mut key);
    key
}

/// The verdicts of this run, over those of earlier ones. `None` stands for different models.
///
/// The file is only a cache, so a run goes on without it where the index is read-only or full.
pub struct Verdicts {
    known: FxHashMap<Key, Option<Box<Comparison>>>,
    path: Option<PathBuf>,
}

impl Verdicts {
    pub fn open(library: &Library) -> Self {
        let path = library.cache_dir().ok().map(|folder| folder.join("verdicts.sqlite"));
        Self { known: FxHashMap::default(), path }
    }

    /// Fetches what earlier runs found for `keys`.
    pub fn recall(&mut self, keys: impl Iterator<Item = Key>) {
        in_cache(self.path.as_deref(), |db| {
            let mut select = db.prepare("SELECT comparison FROM verdicts WHERE pair = ?")?;
            for key in keys {
                let text: Option<String> = select.query_row([key], |row| row.get(0)).optional()?;
                self.known
                    .extend(text.and_then(|text| Some((key, serde_json::from_str(&text).ok()?))));
            }
            Ok(())
        });
    }

    /// `None` if the pair has no verdict yet.
    pub fn get(&self, key: &Key) -> Option<Option<&Comparison>> {
        self.known.get(key).map(Option::as_deref)
    }

    /// Keeps verdicts for this run and later ones.
    pub fn keep(&mut self, verdicts: &[(Key, Option<Comparison>)]) {
        self.known.extend(verdicts.iter().map(|(key, found)| (*key, found.map(Box::new))));
        in_cache(self.path.as_deref(), |db| {
            let mut insert = db.prepare("INSERT OR REPLACE INTO verdicts VALUES (?, ?)")?;
            for (key, found) in verdicts {
                insert.execute((key, serde_json::to_string(found).ok()))?;
            }
            Ok(())
        });
    }

    /// Leaves a pair out of this run alone.
    pub fn pass_over(&mut self, key: Key) {
        self.known.insert(key, None);
    }
}

/// Does `work` in one transaction if it can. A damaged file is deleted, to be made afresh.
fn in_cache(path: Option<&Path>, work: impl FnOnce(&Connection) -> rusqlite::Result<()>) {
    let Some(path) = path else { return };
    let done = Connection::open(path).and_then(|mut db| {
        db.execute_batch(SCHEMA)?;
        let transaction = db.transaction()?;
        work(&transaction)?;
        transaction.commit()
    });
    let code = done.err().and_then(|error| error.sqlite_error_code());
    if matches!(code, Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)) {
        let _ = std::fs::remove_file(path);
    }
}
