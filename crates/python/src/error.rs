//! Rust's errors as the package's exceptions.

use std::io::ErrorKind;

use pyo3::prelude::*;
use shapeseek::formats::{self, Cause};

mod class {
    pyo3::import_exception!(shapeseek.errors, Error);
    pyo3::import_exception!(shapeseek.errors, InputError);
    pyo3::import_exception!(shapeseek.errors, LibraryError);
    pyo3::import_exception!(shapeseek.errors, MissingFileError);
    pyo3::import_exception!(shapeseek.errors, ReadError);
    pyo3::import_exception!(shapeseek.errors, WeightsError);
}

pub type Result<T> = std::result::Result<T, Raised>;

/// The results of a batch and, by place, its failures.
pub type Batch<T> = (Vec<T>, Vec<(usize, PyErr)>);

/// An exception. Any thread can make one without the GIL.
pub struct Raised(pub PyErr);

impl Raised {
    /// An argument makes no sense.
    pub fn input(message: impl ToString) -> Self {
        Self(class::InputError::new_err(message.to_string()))
    }

    pub fn other(message: impl ToString) -> Self {
        Self(class::Error::new_err(message.to_string()))
    }
}

impl From<shapeseek::Error> for Raised {
    fn from(error: shapeseek::Error) -> Self {
        use shapeseek::Error::*;

        let message = error.to_string();
        match error {
            Read(error) => error.into(),
            Query { .. } | Invalid(_) | NoSuchModel(_) => Self::input(message),
            Unavailable { .. } | NotIndexed(_) | Index(_) | Io { .. } => {
                Self(class::LibraryError::new_err(message))
            }
            Weights(_) => Self(class::WeightsError::new_err(message)),
            _ => Self::other(message),
        }
    }
}

impl From<formats::Error> for Raised {
    fn from(error: formats::Error) -> Self {
        Self(match error.cause {
            Cause::Io { kind: ErrorKind::NotFound, .. } => {
                class::MissingFileError::new_err(error.to_string())
            }
            _ => class::ReadError::new_err(error.to_string()),
        })
    }
}

impl From<PyErr> for Raised {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Raised> for PyErr {
    fn from(raised: Raised) -> Self {
        raised.0
    }
}

pub fn sift<T>(outcomes: Vec<Result<T>>) -> Batch<T> {
    let (mut results, mut failures) = (Vec::with_capacity(outcomes.len()), Vec::new());
    for (at, outcome) in outcomes.into_iter().enumerate() {
        match outcome {
            Ok(result) => results.push(result),
            Err(Raised(error)) => failures.push((at, error)),
        }
    }
    (results, failures)
}
