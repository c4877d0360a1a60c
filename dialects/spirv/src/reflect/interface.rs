//! Describes what passes between stages: inputs, outputs, built-ins and payloads.

use super::schema::{Interface, Member};
use super::shapes::{Shapes, sum};
use crate::binary::{Fault, Inst};
use crate::grammar::StorageClass;

/// Adds `variable` to the list that it belongs in, if there is one.
pub(super) fn add<'w>(
    shapes: &mut Shapes<'w>,
    variable: Inst<'w>,
    interface: &mut Interface,
) -> Result<(), Fault> {
    let class = StorageClass(variable.word(0));
    let (located, built_ins) = match class {
        StorageClass::Input => (&mut interface.inputs, &mut interface.built_in_inputs),
        StorageClass::Output => (&mut interface.outputs, &mut interface.built_in_outputs),
        StorageClass::RayPayloadKHR
        | StorageClass::IncomingRayPayloadKHR
        | StorageClass::CallableDataKHR
        | StorageClass::IncomingCallableDataKHR
        | StorageClass::HitAttributeKHR
        | StorageClass::TaskPayloadWorkgroupEXT => {
            let mut payload = describe(shapes, variable)?;
            payload.storage_class = StorageClass::DEF.name_of(class.0);
            interface.payloads.push(payload);
            return Ok(());
        }
        _ => return Ok(()),
    };
    let mut described = describe(shapes, variable)?;
    let members = &mut described.shape.members;
    if described.built_in.is_some() {
        built_ins.push(described);
    } else if members.iter().any(|member| member.built_in.is_some()) {
        built_ins.append(members);
    } else {
        number_members(&mut described);
        located.push(described);
    }
    Ok(())
}

fn describe<'w>(shapes: &mut Shapes<'w>, variable: Inst<'w>) -> Result<Member, Fault> {
    let lookup = shapes.lookup;
    let mut described = shapes.describe(variable, lookup.data_type(variable))?;
    described.name = lookup.variable_name(variable);
    described.shape.size = None;
    Ok(described)
}

/// A member without a location follows the one before it, and a block without one is where its first member is.
fn number_members(whole: &mut Member) {
    let mut next = whole.location;
    for member in &mut whole.shape.members {
        member.location = member.location.or(next);
        number_members(member);
        next = sum(member.location, member.shape.locations);
    }
    if let (None, Some(first)) = (whole.location, whole.shape.members.first()) {
        whole.location = first.location;
    }
}
