//! What one function does that others must know before they are lifted.

use crate::lift::handles::Usage;
use crate::lift::opcodes::without_residency;
use koine_ir::{Op, OpId, Text, Value};
use koine_spirv::grammar::{Opcode, op};
use koine_spirv::instruction::{Instructions, Operand};
use koine_spirv::ops::{AddressOf, Merge};

/// What a pointer or a handle comes from.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    Global(Text),
    Parameter(usize),
}

pub(super) struct Call {
    pub(super) op: OpId,
    pub(super) callee: Text,
    pub(super) arguments: Vec<Option<Origin>>,
}

#[derive(Default)]
pub(super) struct Survey {
    pub(super) calls: Vec<Call>,
    pub(super) usages: Vec<(Origin, Usage)>,
    /// Each global that it names, and whether it does more with the whole of it than to index it.
    pub(super) globals: Vec<(Text, bool)>,
    pub(super) kills: bool,
    pub(super) asks_for_helper: bool,
    pub(super) demotes: bool,
    pub(super) uses_subgroups: bool,
}

/// A pointer or a handle that an instruction gives comes from where its first operand does.
fn passes_on(opcode: Opcode) -> bool {
    is_access_chain(opcode)
        || matches!(
            opcode,
            op::Load | op::CopyObject | op::CompositeExtract | op::SampledImage | op::Image
        )
}

fn is_access_chain(opcode: Opcode) -> bool {
    matches!(opcode, op::AccessChain | op::InBoundsAccessChain)
}

pub(super) fn compares(opcode: Opcode) -> bool {
    matches!(
        opcode,
        op::ImageSampleDrefImplicitLod
            | op::ImageSampleDrefExplicitLod
            | op::ImageSampleProjDrefImplicitLod
            | op::ImageSampleProjDrefExplicitLod
            | op::ImageDrefGather
    )
}

pub(super) fn is_subgroup_instruction(opcode: Opcode) -> bool {
    opcode.name().starts_with("GroupNonUniform") || opcode.name().starts_with("Subgroup")
}

/// Whether a shader means the same without the instruction.
pub(super) fn is_non_semantic(opcode: Opcode, op: Op<'_>) -> bool {
    let unknown = || {
        op.attr("set")?
            .as_str(op.context())
            .filter(|_| opcode == op::ExtInst)
    };
    opcode
        .import()
        .or_else(unknown)
        .is_some_and(|set| set.starts_with("NonSemantic.") || set.contains("DebugInfo"))
}

impl Survey {
    pub(super) fn of(instructions: &mut Instructions<'_>, function: Op<'_>) -> Self {
        let mut survey = Self::default();
        let Some(entry) = function.region(0).entry() else {
            return survey;
        };
        let mut origins = vec![None; entry.body().value_capacity()];
        for (at, value) in entry.arguments().enumerate() {
            origins[value.id().index()] = Some(Origin::Parameter(at));
        }
        for op in entry.body().all_ops() {
            survey.visit(
                instructions,
                &mut origins,
                entry.body().op(function.context(), op),
            );
        }
        survey
    }

    fn visit(
        &mut self,
        instructions: &mut Instructions<'_>,
        origins: &mut [Option<Origin>],
        op: Op<'_>,
    ) {
        let origin = |value: Value<'_>| origins[value.id().index()];
        let (first, Some(opcode)) = (
            op.operands().next().and_then(origin),
            instructions.opcode(op),
        ) else {
            return self.visit_structural(instructions, origins, op);
        };
        let opcode = without_residency(opcode).unwrap_or(opcode);
        let usage = Usage {
            compares: compares(opcode),
            reads: matches!(opcode, op::ImageRead | op::ImageTexelPointer),
            writes: matches!(opcode, op::ImageWrite | op::ImageTexelPointer),
            is_volatile: false,
        };
        match opcode {
            op::Kill | op::TerminateInvocation => self.kills = true,
            op::IsHelperInvocationEXT => self.asks_for_helper = true,
            op::DemoteToHelperInvocation => self.demotes = true,
            op::FunctionCall => {
                let callee =
                    instructions
                        .decode(op)
                        .and_then(|call| match *call.operands.first()? {
                            Operand::Reference(callee) => callee.as_symbol(op.context()),
                            _ => None,
                        });
                let arguments = op.operands().map(origin).collect();
                self.calls.extend(callee.map(|callee| Call {
                    op: op.id(),
                    callee,
                    arguments,
                }));
            }
            _ if passes_on(opcode) => {
                for result in op.results() {
                    origins[result.id().index()] = first;
                }
            }
            _ if usage != Usage::default() => self.usages.extend(first.zip(Some(usage))),
            _ => self.uses_subgroups |= is_subgroup_instruction(opcode),
        }
    }

    fn visit_structural(
        &mut self,
        instructions: &mut Instructions<'_>,
        origins: &mut [Option<Origin>],
        op: Op<'_>,
    ) {
        if let Some(address) = AddressOf::of(op) {
            let mut only_indexes = |user| {
                instructions
                    .opcode(user)
                    .is_some_and(|opcode| is_access_chain(opcode) || is_non_semantic(opcode, user))
            };
            self.globals.push((
                address.variable(),
                !address.pointer().users().all(&mut only_indexes),
            ));
            origins[address.pointer().id().index()] = Some(Origin::Global(address.variable()));
        } else if let Some(construct) = Merge::of(op).and_then(|_| op.parent()) {
            for (result, value) in construct.results().zip(op.operands()) {
                origins[result.id().index()] = origins[value.id().index()];
            }
        } else if op.successors().len() > 0 {
            // Only a phi with one predecessor can carry a handle.
            for (block, values) in op
                .successors()
                .zip(op.successor_operands().unwrap_or_default())
            {
                for (phi, value) in block.arguments().zip(values) {
                    origins[phi.id().index()] = origins[value.id().index()];
                }
            }
        }
    }
}
