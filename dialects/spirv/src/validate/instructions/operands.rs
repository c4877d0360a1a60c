//! What holds for any id that an instruction of a function refers to.

use super::{image_processing, is_named, pointers};
use crate::binary::{Inst, Piece};
use crate::grammar::{Class, Opcode, StorageClass, op};
use crate::validate::facts::storage_class;
use crate::validate::findings::Result;
use crate::validate::site::{Reference, Site};

/// `written` is the instruction as the binary has it.
#[inline]
pub(super) fn check(site: &mut Site<'_>, written: Inst<'_>) -> Result {
    if site.uses.function == 0 || site.opcode().is_non_semantic() {
        return Ok(());
    }
    // An access has no other ids but scopes, and its value has the type that its pointer asks for.
    if site.opcode() == op::Load
        || site.opcode() == op::Store && site.operand(1).numeric().is_some()
    {
        return check_id(site, site.facts.definition(site.word(0)));
    }
    let index = site.facts.index;
    let mut outcome = Ok(());
    index.for_each_piece(written, &mut |piece| {
        if let (Piece::Id(id), Ok(())) = (piece, &outcome) {
            outcome = check_id(site, site.facts.definition(id));
        }
        Ok(())
    })?;
    outcome
}

#[inline]
fn check_id(site: &mut Site<'_>, used: Inst<'_>) -> Result {
    let reference = Reference {
        target: used.id,
        offset: site.inst.offset,
    };
    match used.opcode {
        op::Function if site.opcode() == op::FunctionCall => site.uses.calls.push(reference),
        op::Variable | op::UntypedVariableKHR if storage_class(used) != StorageClass::Function => {
            let is_first_use = site.uses.variable_ids.insert(used.id);
            if is_first_use {
                site.uses.variables.push(reference);
            }
        }
        op::SpecConstantOp | op::SpecConstantComposite => {
            site.uses.spec_constants.insert(used.id);
        }
        op::SampledImage => {
            let is_allowed = !matches!(
                site.opcode(),
                op::Phi | op::Select | op::ReturnValue | op::FunctionCall
            );
            site.require(
                is_allowed
                    || site
                        .facts
                        .has(crate::grammar::Capability::BindlessTextureNV),
                "cannot take the result of an `OpSampledImage`",
            )?;
            image_processing::check_use(site, used)?;
        }
        op::Load => image_processing::check_use(site, used)?,
        opcode if opcode.row().class == Class::Type => {
            site.require(
                takes_types(site.opcode()),
                "needs a value where it has a type",
            )?;
        }
        _ => {}
    }
    if site.facts.is_logical()
        && site.facts.ty(used.type_id).is_logical_pointer()
        && used.opcode != op::Function
    {
        pointers::check_logical_operand(site, used)?;
    }
    Ok(())
}

fn takes_types(opcode: Opcode) -> bool {
    let is_of_the_core = opcode.import().is_none() && opcode.number() <= op::PtrDiff.number();
    if is_of_the_core {
        return opcode == op::Function || opcode == op::SizeOf;
    }
    let takes_only_values = opcode.import().is_some() || is_named(opcode, "RayQuery");
    !takes_only_values
}
