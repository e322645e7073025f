//! The folder that holds an index.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rusqlite::Connection;

use crate::catalogue::{self, FILE_NAME};
use crate::snapshot::State;
use crate::{Error, Result, Snapshot, Writer};

/// Tells one catalogue file from another that has since taken its place.
pub(crate) type Identity = Option<u64>;

/// An index on disk. Any number of threads and programs may read it while one writes.
pub struct Index {
    folder: PathBuf,
    /// Connections that no snapshot is using.
    idle: Mutex<Vec<(Connection, Identity)>>,
    /// The last generation seen, so that its segments are mapped only once.
    pub(crate) latest: Mutex<Option<Arc<State>>>,
}

impl Index {
    /// The index in `folder`. Nothing is read or made until it is first used.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), idle: Mutex::default(), latest: Mutex::default() }
    }

    /// Where the index is.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Whether anything has been written here.
    pub fn exists(&self) -> bool {
        self.folder.join(FILE_NAME).exists()
    }

    /// The index as it is now. One that does not exist yet is made, empty.
    pub fn snapshot(&self) -> Result<Snapshot<'_>> {
        Snapshot::take(self)
    }

    /// The right to write, or `None` while some other writer has it.
    pub fn try_writer(&self) -> Result<Option<Writer<'_>>> {
        // Connecting first refuses an index that is not ours before a lock file is put in it.
        let (db, identity) = self.connection()?;
        let lock = self.try_lock()?.filter(|_| identity == self.identity());
        lock.map(|lock| Writer::new(self, db, lock)).transpose()
    }

    /// Deletes a damaged catalogue with its segments. Gives `false` while a writer is at work.
    pub fn discard(&self) -> Result<bool> {
        let Some(_lock) = self.try_lock()? else { return Ok(false) };
        locked(&self.idle).clear();
        *locked(&self.latest) = None;
        // The next writer sweeps the segments away. The log goes first, lest it outlive its database.
        for suffix in ["-wal", "-shm", ""] {
            let path = self.folder.join(format!("{FILE_NAME}{suffix}"));
            match fs::remove_file(&path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                other => other.map_err(Error::at(&path))?,
            }
        }
        Ok(true)
    }

    /// The space that the catalogue and segments take.
    pub fn bytes(&self) -> u64 {
        let segments = fs::read_dir(self.segments()).into_iter().flatten().flatten();
        let catalogue = ["", "-wal"].map(|suffix| self.folder.join(format!("{FILE_NAME}{suffix}")));
        let files = segments.map(|entry| entry.path()).chain(catalogue);
        files.filter_map(|path| path.metadata().ok()).map(|metadata| metadata.len()).sum()
    }

    pub(crate) fn segments(&self) -> PathBuf {
        self.folder.join("segments")
    }

    /// A connection to the catalogue that is there now, which another program may have rebuilt.
    pub(crate) fn connection(&self) -> Result<(Connection, Identity)> {
        let identity = self.identity();
        let mut idle = locked(&self.idle);
        idle.retain(|&(_, opened)| opened == identity);
        if let Some(connection) = idle.pop() {
            return Ok(connection);
        }
        drop(idle);
        fs::create_dir_all(&self.folder).map_err(Error::at(&self.folder))?;
        Ok((catalogue::connect(&self.folder)?, identity.or_else(|| self.identity())))
    }

    pub(crate) fn release(&self, db: Connection, identity: Identity) {
        locked(&self.idle).push((db, identity));
    }

    fn identity(&self) -> Identity {
        let metadata = self.folder.join(FILE_NAME).metadata().ok();
        #[cfg(unix)]
        return metadata.as_ref().map(std::os::unix::fs::MetadataExt::ino);
        // Elsewhere an open database cannot be deleted.
        #[cfg(not(unix))]
        return metadata.map(|_| 0);
    }

    /// The system frees the lock when its holder ends, however it ends.
    fn try_lock(&self) -> Result<Option<File>> {
        fs::create_dir_all(&self.folder).map_err(Error::at(&self.folder))?;
        let path = self.folder.join("writer.lock");
        let file = File::create(&path).map_err(Error::at(&path))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(Error::at(&path)(error)),
        }
    }
}

/// These mutexes guard caches, which a panic elsewhere cannot leave half changed.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
