//! The pairs that the user does not want to be shown again.

use std::path::PathBuf;

use rusqlite::Connection;
use serde::Serialize;

use crate::formats::Reader;
use crate::home::real_path;
use crate::{Address, Error, Library, Model, Result};

const FILE: &str = "dismissed.sqlite";

const SCHEMA: &str = "CREATE TABLE IF NOT EXISTS dismissed (
    a_hash BLOB NOT NULL, b_hash BLOB NOT NULL, a TEXT NOT NULL, b TEXT NOT NULL,
    PRIMARY KEY (a_hash, b_hash, a, b))";

/// The user's dismissed pairs, for all libraries.
///
/// A pair is known by the bytes of its two files. So it stays dismissed when they are moved or
/// renamed, and comes back if either is edited. The list is kept apart from every index.
pub struct Dismissals(PathBuf);

/// A pair of models, as it is dismissed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Dismissal {
    /// Where one model was at the time.
    pub a: String,
    /// Where the other was.
    pub b: String,
    /// Their content, in ascending order.
    #[serde(skip)]
    pub(super) hashes: [[u8; 32]; 2],
}

impl Library {
    /// The pairs that [`Self::duplicates`] leaves out.
    pub fn dismissals(&self) -> Result<Dismissals> {
        Ok(Dismissals(self.user_data_dir()?.join(FILE)))
    }

    /// Reads the list without making a folder or a file for it.
    pub(super) fn dismissed(&self) -> Result<Vec<Dismissal>> {
        let exists = self.shared.home.join("user").is_ok_and(|folder| folder.join(FILE).exists());
        if exists { self.dismissals()?.list() } else { Ok(Vec::new()) }
    }
}

impl Dismissal {
    /// The pair of two indexed models. A part stands for its whole.
    pub fn of(a: &Model, b: &Model) -> Self {
        Self::new([a, b].map(|model| (model.hash, &model.path)))
    }

    /// The pair of two files, which are read to know them.
    pub fn of_files(a: &Address, b: &Address) -> Result<Self> {
        let reader = Reader { follow_outside: true, ..Reader::default() };
        let hash =
            |address: &Address| reader.load(&address.whole()).map(|source| source.content().hash);
        Ok(Self::new([(hash(a)?, a), (hash(b)?, b)]))
    }

    fn new(sides: [([u8; 32], &Address); 2]) -> Self {
        let absolute = |path: &Address| Address { file: real_path(&path.file), ..path.whole() };
        let mut sides = sides.map(|(hash, path)| (hash, absolute(path).to_string()));
        sides.sort();
        let [(a_hash, a), (b_hash, b)] = sides;
        Self { a, b, hashes: [a_hash, b_hash] }
    }
}

impl Dismissals {
    /// Dismisses a pair.
    pub fn dismiss(&self, pair: &Dismissal) -> Result<()> {
        let row = (pair.hashes[0], pair.hashes[1], &pair.a, &pair.b);
        let insert = "INSERT OR IGNORE INTO dismissed VALUES (?, ?, ?, ?)";
        self.run(|connection| connection.execute(insert, row).map(drop))
    }

    /// Brings a pair back. Tells whether it had been dismissed.
    pub fn restore(&self, pair: &Dismissal) -> Result<bool> {
        let delete = "DELETE FROM dismissed WHERE a_hash = ? AND b_hash = ?";
        self.run(|connection| Ok(connection.execute(delete, pair.hashes)? > 0))
    }

    /// Every dismissed pair, oldest first.
    pub fn list(&self) -> Result<Vec<Dismissal>> {
        self.run(|connection| {
            let mut select = connection.prepare("SELECT * FROM dismissed ORDER BY rowid")?;
            let rows = select.query_map([], |row| {
                Ok(Dismissal { hashes: [row.get(0)?, row.get(1)?], a: row.get(2)?, b: row.get(3)? })
            })?;
            rows.collect()
        })
    }

    fn run<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        let done = Connection::open(&self.0).and_then(|connection| {
            connection.execute_batch(SCHEMA)?;
            work(&connection)
        });
        done.map_err(|error| Error::Other(format!("{}: {error}", self.0.display())))
    }
}
