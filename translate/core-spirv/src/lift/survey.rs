//! What one function does that others must know before they are lifted.

use crate::lift::handles::Usage;
use crate::lift::opcodes::without_residency;
use koine_ir::{Op, OpId, Text, Value};
use koine_spirv::grammar::{Opcode, op};
use koine_spirv::instruction::{Instructions, Operand, is_non_semantic};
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

/// A global that a function names.
pub(super) struct Mention {
    pub(super) name: Text,
    /// Whether the function does more with the whole of it than to index it.
    pub(super) is_used_whole: bool,
}

#[derive(Default)]
pub(super) struct Survey {
    pub(super) calls: Vec<Call>,
    pub(super) usages: Vec<(Origin, Usage)>,
    pub(super) globals: Vec<Mention>,
    pub(super) kills: bool,
    pub(super) asks_for_helper: bool,
    pub(super) demotes: bool,
    pub(super) uses_subgroups: bool,
}

/// By the index of a value.
struct Origins(Vec<Option<Origin>>);

impl Origins {
    fn get(&self, value: Value<'_>) -> Option<Origin> {
        self.0[value.id().index()]
    }

    fn set(&mut self, value: Value<'_>, origin: Option<Origin>) {
        self.0[value.id().index()] = origin;
    }
}

impl Survey {
    pub(super) fn of(decoder: &mut Instructions<'_>, function: Op<'_>) -> Self {
        let mut survey = Self::default();
        let Some(entry) = function.region(0).entry() else {
            return survey;
        };
        let body = entry.body();
        let mut origins = Origins(vec![None; body.value_capacity()]);
        for (index, parameter) in entry.arguments().enumerate() {
            origins.set(parameter, Some(Origin::Parameter(index)));
        }
        for op in body.all_ops() {
            let op = body.op(function.context(), op);
            match decoder.opcode(op) {
                Some(op::FunctionCall) => survey.visit_call(decoder, &origins, op),
                Some(opcode) => survey.visit_instruction(&mut origins, op, opcode),
                None => survey.visit_structural(decoder, &mut origins, op),
            }
        }
        survey
    }

    fn visit_call(&mut self, decoder: &mut Instructions<'_>, origins: &Origins, op: Op<'_>) {
        if let Some(call) = decoder.decode(op)
            && let Some(Operand::Reference(callee)) = call.operands.first()
            && let Some(callee) = callee.as_symbol(op.context())
        {
            let arguments = op
                .operands()
                .map(|argument| origins.get(argument))
                .collect();
            self.calls.push(Call {
                op: op.id(),
                callee,
                arguments,
            });
        }
    }

    fn visit_instruction(&mut self, origins: &mut Origins, op: Op<'_>, opcode: Opcode) {
        let opcode = without_residency(opcode).unwrap_or(opcode);
        let first = op.operands().next().and_then(|value| origins.get(value));
        let usage = Usage {
            compares: compares(opcode),
            reads: matches!(opcode, op::ImageRead | op::ImageTexelPointer),
            writes: matches!(opcode, op::ImageWrite | op::ImageTexelPointer),
            is_volatile: false,
        };
        if let Some(origin) = first
            && usage != Usage::default()
        {
            self.usages.push((origin, usage));
        }
        match opcode {
            op::Kill | op::TerminateInvocation => self.kills = true,
            op::IsHelperInvocationEXT => self.asks_for_helper = true,
            op::DemoteToHelperInvocation => self.demotes = true,
            _ if passes_on(opcode) => {
                for result in op.results() {
                    origins.set(result, first);
                }
            }
            _ => self.uses_subgroups |= is_subgroup_instruction(opcode),
        }
    }

    fn visit_structural(
        &mut self,
        decoder: &mut Instructions<'_>,
        origins: &mut Origins,
        op: Op<'_>,
    ) {
        if let Some(address) = AddressOf::of(op) {
            let name = address.variable();
            let is_used_whole = !address
                .pointer()
                .users()
                .all(|user| only_indexes(decoder, user));
            self.globals.push(Mention {
                name,
                is_used_whole,
            });
            origins.set(address.pointer(), Some(Origin::Global(name)));
        } else if op.is(Merge::DEF)
            && let Some(construct) = op.parent()
        {
            for (result, value) in construct.results().zip(op.operands()) {
                origins.set(result, origins.get(value));
            }
        } else if op.successors().len() > 0 {
            // Only a phi with one predecessor can carry a handle.
            let arguments = op.successor_operands().unwrap_or_default();
            for (block, values) in op.successors().zip(arguments) {
                for (phi, value) in block.arguments().zip(values) {
                    origins.set(phi, origins.get(value));
                }
            }
        }
    }
}

fn only_indexes(decoder: &mut Instructions<'_>, user: Op<'_>) -> bool {
    decoder
        .opcode(user)
        .is_some_and(|opcode| is_access_chain(opcode) || is_non_semantic(opcode, user))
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
