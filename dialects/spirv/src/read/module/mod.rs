//! Reads all that stands outside functions.

mod constants;
mod cycles;
mod declarations;
mod entry_points;
mod graph_types;
mod opcodes;
mod resolver;
mod signatures;
mod structs;
mod type_operands;
mod types;
mod used_globals;

pub(super) use cycles::cyclic_types;
pub(super) use resolver::Resolver;
