//! The steps of indexing and of finding duplicates, apart. What passes between machines is bytes.

mod indexing;
mod messages;
mod verifying;

pub use indexing::{Worker, failed_report, merge_shards, stamps};
pub use verifying::{Finder, unread_verdict, verify};
