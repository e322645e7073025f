//! Reading text formats straight from their bytes.

mod cursor;
mod digits;
mod line;
mod number;
mod records;
mod stretches;

pub(crate) use cursor::{Text, decoded};
pub(crate) use line::{Line, find_letter};
pub(crate) use number::plain_float;
pub(crate) use records::{read_records, read_run_on};
pub(crate) use stretches::{append, read_stretches};
