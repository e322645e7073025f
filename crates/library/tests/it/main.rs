//! Tests of the public API, on libraries of generated shapes.

mod damage;
mod duplicates;
mod fixture;
mod records;
mod refresh;
mod search;
mod shelf;
mod spare;
