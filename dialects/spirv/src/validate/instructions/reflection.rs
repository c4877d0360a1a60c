//! The instructions of `NonSemantic.ClspvReflection`, which describe kernels to their host.

use crate::grammar::{clspv, op};
use crate::validate::findings::Result;
use crate::validate::shape::U32;
use crate::validate::site::Site;

pub(super) fn check(site: &Site<'_>) -> Result {
    for position in 0..site.inst.operands.len() {
        let name = site.name(position);
        let found = site.facts.definition(site.word(position));
        let (holds, wanted) = match name {
            "kernel" if site.opcode() == clspv::Kernel => (
                site.facts
                    .entry_points
                    .iter()
                    .any(|entry| entry.function == found.id),
                "an entry point's function",
            ),
            "kernel" | "decl" => (is_instruction(site, found.id, clspv::Kernel), "a `Kernel`"),
            "variable" => (found.opcode.is_variable(), "a variable"),
            "arg_info" => (
                is_instruction(site, found.id, clspv::ArgumentInfo),
                "an `ArgumentInfo`",
            ),
            "name" | "type_name" | "attributes" | "data" | "format_string" => {
                (found.opcode == op::String, "a string")
            }
            _ => (
                found.opcode == op::Constant && U32.has(site.operand(position)),
                "a 32-bit unsigned constant",
            ),
        };
        site.require(holds, format_args!("needs `{name}` to be {wanted}"))?;
    }
    Ok(())
}

fn is_instruction(site: &Site<'_>, id: u32, opcode: crate::grammar::Opcode) -> bool {
    site.facts
        .index
        .resolve(site.facts.definition(id))
        .is_ok_and(|found| found.opcode == opcode)
}
