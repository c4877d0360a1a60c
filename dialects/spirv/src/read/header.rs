//! Reads what a module says of itself.

use crate::attributes::{Requirements, Version};
use crate::binary::{Fault, Index, Item, Origin, for_each_piece};
use crate::grammar::{AddressingModel, Capability, MemoryModel, op};
use crate::ops::SpirvModule;
use koine_ir::{Context, NewOp, Text};
/// The `spirv.module`, from the header, the capabilities, the extensions and the memory model.
pub(super) fn module_op<'c>(
    context: &'c Context,
    origin: Origin<'_>,
    index: &Index<'_>,
) -> Result<NewOp<'c>, Fault> {
    let version = match index.words[1].to_be_bytes() {
        [0, 1, minor, 0] => Version::from_value(minor.into()),
        _ => None,
    };
    let version = version.ok_or_else(|| {
        Fault::new(
            1,
            format!(
                "{:#010x} is not a version of SPIR-V from 1.0 to 1.6",
                index.words[1]
            ),
        )
    })?;
    let mut requirements = Requirements {
        version,
        capabilities: Vec::new(),
        extensions: Vec::new(),
    };
    let mut models = None;
    for item in &index.items {
        let Item::Global(inst, _) = *item else {
            continue;
        };
        if matches!(
            inst.opcode,
            op::Capability | op::Extension | op::MemoryModel
        ) {
            for_each_piece(inst, inst.opcode.operands(), inst.operands, &mut |_| Ok(()))?;
        }
        match inst.opcode {
            op::Capability => requirements.capabilities.push(Capability(inst.operands[0])),
            op::Extension => requirements
                .extensions
                .push(Text::new(context, inst.string(inst.operands)?)),
            op::MemoryModel if models.replace(inst.operands).is_some() => {
                return Err(inst.fault("the module already has one"));
            }
            _ => {}
        }
    }
    let models =
        models.ok_or_else(|| Fault::new(index.words.len(), "the module has no OpMemoryModel"))?;
    let mut op = NewOp::new(context, SpirvModule::DEF, origin.location(0));
    SpirvModule::ADDRESSING_MODEL_KEY.set_on(&mut op, AddressingModel(models[0]));
    SpirvModule::MEMORY_MODEL_KEY.set_on(&mut op, MemoryModel(models[1]));
    SpirvModule::VCE_TRIPLE_KEY.set_on(&mut op, Some(requirements.to_attr(context)));
    Ok(op)
}
