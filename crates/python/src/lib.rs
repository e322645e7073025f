//! `shapeseek._native`: the library crate and the command, as Python functions.
//!
//! This half converts values and runs work away from the GIL. The package in `python/` wraps it in
//! the classes that users see, and `python/shapeseek/_native.pyi` gives its types.

mod array;
mod cluster;
mod codes;
mod duplicates;
mod error;
mod gathering;
mod input;
mod job;
mod library;
mod records;
mod rows;
mod settings;

use std::ffi::OsString;
use std::io::Write;

use pyo3::prelude::*;

/// As in the command. Python's own memory is not affected.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Runs the command line and gives its exit status.
#[pyfunction]
fn main(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| {
        let status = shapeseek_cli::run(arguments);
        // Rust flushes at exit only in a program of its own.
        let _ = std::io::stdout().flush();
        status
    })
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        cluster::{Finder, Worker, failed_report, merge_shards, stamps, unread_verdict, verify},
        codes::{code_lengths, describe, distances, score},
        duplicates::{compare, duplicates},
        gathering::gather,
        input::read,
        job::set_threads,
        library::Library,
        main,
        records::{export, merge, unescape_path},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
