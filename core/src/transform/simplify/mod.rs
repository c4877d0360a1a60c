//! The steps of `--canonicalize` that look at a whole body. Each says whether it changed anything.

mod blocks;
mod constants;
mod dead;
mod regions;
mod sole_sources;

pub(super) use blocks::simplify_blocks;
pub(super) use constants::share_constants;
pub(super) use dead::is_unused;
pub(super) use regions::take_chosen_region;
