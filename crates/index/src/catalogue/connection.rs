//! Opening the catalogue, and making it where there is none.

use std::path::Path;
use std::time::{Duration, Instant};

use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
use rusqlite::{Connection, ErrorCode, TransactionBehavior};

use crate::{Error, Result};

/// The version of the catalogue and segment layout that this program writes.
pub const FORMAT_VERSION: u32 = 1;

pub const FILE_NAME: &str = "catalogue.sqlite";
const APPLICATION_ID: u32 = u32::from_be_bytes(*b"SSKI");

/// How long to wait for a lock that another program holds.
const PATIENCE: Duration = Duration::from_secs(60);

/// Connects to the catalogue in `folder`.
pub fn connect(folder: &Path) -> Result<Connection> {
    let had_log = folder.join(format!("{FILE_NAME}-wal")).exists();
    let mut db = Connection::open(folder.join(FILE_NAME))?;
    // A database that we go on to refuse must be left with just the files that it had.
    db.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, had_log)?;
    create_if_blank(&mut db)?;
    if pragma(&db, "application_id")? != APPLICATION_ID {
        return Err(Error::Foreign);
    }
    match pragma(&db, "user_version")? {
        FORMAT_VERSION => {}
        0 => return Err(Error::DamagedCatalogue),
        newer => return Err(Error::Newer(newer)),
    }
    // With the log's files left in place, reading needs neither free space nor write permission.
    db.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    db.execute_batch("PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL")?;
    db.set_prepared_statement_cache_capacity(64);
    Ok(db)
}

fn pragma(db: &Connection, name: &str) -> Result<u32> {
    Ok(db.pragma_query_value(None, name, |row| row.get::<_, i64>(0))? as u32)
}

fn is_blank(db: &Connection) -> rusqlite::Result<bool> {
    db.pragma_query_value(None, "schema_version", |row| Ok(row.get::<_, i64>(0)? == 0))
}

/// Whoever wins a race to create the catalogue may go on to write for hours, so the loser must not
/// wait for the lock, but look again.
fn create_if_blank(db: &mut Connection) -> Result<()> {
    let began = Instant::now();
    db.busy_timeout(Duration::ZERO)?;
    while let Err(error) = is_blank(db).and_then(|blank| if blank { create(db) } else { Ok(()) }) {
        if error.sqlite_error_code() != Some(ErrorCode::DatabaseBusy) || began.elapsed() > PATIENCE
        {
            return Err(error.into());
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    Ok(db.busy_timeout(PATIENCE)?)
}

fn create(db: &mut Connection) -> rusqlite::Result<()> {
    db.pragma_update(None, "journal_mode", "WAL")?;
    let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    if is_blank(&transaction)? {
        transaction.execute_batch(include_str!("schema.sql"))?;
        transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
        transaction.pragma_update(None, "user_version", FORMAT_VERSION)?;
    }
    transaction.commit()
}
