//! Values as the bytes that Dask carries.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Raised, Result};

pub fn pack(value: &impl Serialize) -> Result<Vec<u8>> {
    postcard::to_allocvec(value).map_err(Raised::other)
}

pub fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let fault =
        |error| Raised::other(format!("a message from the cluster makes no sense: {error}"));
    postcard::from_bytes(bytes).map_err(fault)
}

pub fn unpack_all<T: DeserializeOwned>(all: &[Vec<u8>]) -> Result<Vec<T>> {
    all.iter().map(|bytes| unpack(bytes)).collect()
}
