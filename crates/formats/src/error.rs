//! Why a model could not be read.

use std::{fmt, io};

use shapeseek_mesh::MeshError;

use crate::Address;

pub(crate) type Result<T, E = Cause> = std::result::Result<T, E>;

/// A model that could not be read, and why. It prints as one line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{address}: {cause}")]
pub struct Error {
    /// The file, archive member or part.
    pub address: Address,
    /// What went wrong.
    pub cause: Cause,
}

/// What went wrong in reading.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    /// The system could not give the bytes.
    #[error("{message}")]
    Io {
        /// The kind of failure.
        kind: io::ErrorKind,
        /// The system's words for it.
        message: String,
    },
    /// The file is sound, but holds no triangle with any area.
    #[error("no surface")]
    NoSurface,
    /// The file breaks its format's rules.
    #[error("{what}{}", place.map(|place| format!(" ({place})")).unwrap_or_default())]
    Malformed {
        /// The fault.
        what: String,
        /// Where it is, if it has one place.
        place: Option<Place>,
    },
    /// The file is past one of the [`Limits`](crate::Limits).
    #[error("too large: {0}")]
    OverLimit(String),
    /// The file is of a kind that cannot be read.
    #[error("{0}")]
    Unsupported(String),
    /// Something beside the file is lacking: a file that it refers to, or a program.
    #[error("{0}")]
    Lacking(String),
    /// The address names nothing in its file, or more than one model.
    #[error("{0}")]
    NoSuchModel(String),
}

/// A position in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// A line of text, counted from 1.
    Line(usize),
    /// A byte, counted from 0.
    Byte(usize),
}

impl Cause {
    /// Whether the same bytes might be read on another day, so that the failure is worth retrying.
    pub fn is_passing(&self) -> bool {
        matches!(self, Self::Io { .. } | Self::Lacking(_))
    }

    pub(crate) fn malformed(what: impl fmt::Display) -> Self {
        Self::Malformed { what: what.to_string(), place: None }
    }

    /// The fault of compressed data that its decoder gave up on.
    pub(crate) fn damaged(why: impl fmt::Display) -> Self {
        Self::malformed(format_args!("damaged or cut short: {why}"))
    }

    pub(crate) fn not_an_archive() -> Self {
        Self::malformed("not an archive, or a damaged one")
    }

    pub(crate) fn malformed_at(what: impl fmt::Display, place: Place) -> Self {
        Self::Malformed { what: what.to_string(), place: Some(place) }
    }

    /// Says which `file` of a package a fault is in.
    pub(crate) fn inside(self, file: &str) -> Self {
        match self {
            Self::Malformed { what, place } => {
                Self::Malformed { what: format!("{file}: {what}"), place }
            }
            other => other,
        }
    }

    pub(crate) fn in_model(mut self, address: &Address) -> Error {
        // Decoders quote the file in their messages, line ends and all.
        if let Self::Malformed { what: text, .. }
        | Self::Unsupported(text)
        | Self::Lacking(text)
        | Self::OverLimit(text) = &mut self
        {
            *text = text.replace(char::is_control, " ");
        }
        Error { address: address.clone(), cause: self }
    }
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        if let Some(cause) = error.get_ref().and_then(|inner| inner.downcast_ref::<Self>()) {
            return cause.clone();
        }
        let message = match error.kind() {
            io::ErrorKind::NotFound => "no such file".to_owned(),
            io::ErrorKind::IsADirectory => "a folder, not a model".to_owned(),
            io::ErrorKind::PermissionDenied => "permission denied".to_owned(),
            io::ErrorKind::OutOfMemory => "not enough memory".to_owned(),
            // Only decompressors fail without a system code, and they will fail the same way again.
            _ if error.raw_os_error().is_none() => return Self::damaged(error),
            _ => error.to_string(),
        };
        Self::Io { kind: error.kind(), message }
    }
}

impl From<std::collections::TryReserveError> for Cause {
    fn from(_: std::collections::TryReserveError) -> Self {
        io::Error::from(io::ErrorKind::OutOfMemory).into()
    }
}

impl From<MeshError> for Cause {
    fn from(error: MeshError) -> Self {
        match error {
            MeshError::NoSurface => Self::NoSurface,
            MeshError::IndexOutOfRange { .. } => Self::malformed(error),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "line {line}"),
            Self::Byte(byte) => write!(f, "byte {byte}"),
        }
    }
}

/// The words for a face that names a vertex which is not there.
#[cold]
pub(crate) fn out_of_range(index: i64, vertices: usize) -> String {
    format!("vertex index {index} is out of range: there are {vertices} vertices")
}

/// Runs `work`, so that a panic in some decoder costs one file and not the whole run.
pub(crate) fn without_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Cause::malformed("damaged: it made its reader fail")))
}
