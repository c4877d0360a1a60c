//! Encodes one function or graph on its own, with ids that mean something only to it.

mod block_names;
mod branches;
mod control_flow;
mod encoder;
mod flow;
mod function;
mod instructions;
mod roles;
mod signature_attrs;
mod strays;
mod values;
mod variables;

pub(super) use function::encode;
pub(super) use roles::Roles;
