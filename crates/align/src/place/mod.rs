//! Laying one surface over another.

mod fit;
mod landmarks;
mod overlay;
mod shared;
mod starts;

pub(crate) use fit::{Effort, Fit, Sizing, refine};
pub(crate) use landmarks::{in_order_turn, landmark_turns};
pub(crate) use overlay::{Overlay, Placement, Side};
pub(crate) use starts::{Guess, promising};
