//! Working with codes outside a refresh, as clusters and array libraries do.
//!
//! | To | See |
//! |---|---|
//! | Index on many machines | [`Describer`], [`Report`], [`merge_shards`](crate::Library::merge_shards) |
//! | Move an index's content | [`export`](crate::Library::export), [`Record`], [`merge`](crate::Library::merge) |
//! | Measure codes with no index | [`Describer::full_code`], [`Gallery`] |

pub use crate::describer::Describer;
pub use crate::records::Record;
pub use crate::reports::Report;
pub use crate::search::Gallery;
