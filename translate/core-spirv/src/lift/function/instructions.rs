//! Sends each instruction to the code that lifts it.

use super::items::Item;
use super::{Current, Lifter};
use crate::lift::refusal::lacks_named;
use crate::lift::survey::is_non_semantic;
use crate::lift::{Lifted, opcodes};
use koine_ir::{Op, Type, ValueId};
use koine_spirv::grammar::{glsl, op};
use koine_spirv::ops::{AddressOf, Constant, Decorate, IdOf, ReferenceOf, SpecConstantOperation};

impl<'a> Lifter<'a, '_> {
    /// Whether `op` has no bearing on what the shader does.
    pub(super) fn is_ignored(&mut self, op: Op<'_>) -> bool {
        let opcode = self.bench.instructions.opcode(op);
        opcode.map_or(op.is(Decorate::DEF) || op.is(IdOf::DEF), |opcode| {
            is_non_semantic(opcode, op)
        })
    }

    /// Makes `op` the current one. Returns whether it stands for an instruction.
    pub(super) fn enter(&mut self, op: Op<'a>) -> bool {
        self.builder.set_location(op.location());
        self.current.op = op;
        let Some(found) = self.bench.instructions.decode(op) else {
            return false;
        };
        self.current = Current {
            op,
            opcode: found.opcode,
            ty: found.result_type.unwrap_or(Type::NONE),
            operands: found.operands,
        };
        true
    }

    /// Lifts the current op, which is an instruction that does not end its block.
    pub(super) fn instruction(&mut self) -> Lifted {
        let source = self.current.op;
        let item = match self.current.opcode {
            op::Variable => self.variable()?,
            op::Load => self.lift_load()?,
            op::Store => return self.lift_store(),
            op::CopyMemory => return self.copy_memory(),
            op::AccessChain | op::InBoundsAccessChain => self.access_chain()?,
            op::PtrAccessChain | op::InBoundsPtrAccessChain => self.pointer_access_chain()?,
            op::CompositeExtract => self.extract()?,
            op::CopyObject | op::ExpectKHR => self.item(0)?,
            op::FunctionCall => self.call()?,
            op::SampledImage => Item::Sampled(self.image_place(0)?, self.place_id(1)?),
            op::Image => Item::Place(self.image_place(0)?),
            op::ImageTexelPointer => Item::Texel(source.id()),
            op::ImageWrite => return self.image_write(),
            op::AtomicStore => return self.atomic_store(),
            op::ControlBarrier => return self.control_barrier(),
            op::MemoryBarrier => return self.memory_barrier(),
            op::DemoteToHelperInvocation => return self.demote(),
            // The whole of an interlocked entry point is the critical section.
            op::BeginInvocationInterlockEXT | op::EndInvocationInterlockEXT => return Ok(()),
            op::Nop | op::AssumeTrueKHR | op::LifetimeStart | op::LifetimeStop => return Ok(()),
            opcode if is_non_semantic(opcode, source) => return Ok(()),
            _ => Item::Value(self.action()?),
        };
        for result in source.results() {
            self.define(result, item);
        }
        self.check_budget()
    }

    /// Lifts the current op, which is neither an instruction nor control flow.
    pub(super) fn structural(&mut self) -> Lifted {
        let source = self.current.op;
        let item = if let Some(constant) = Constant::stood_for_by(source) {
            // A debug instruction may have a constant that cannot be lifted.
            let item = self.constant(constant.value, constant.ty);
            if item.is_err() && source.result(0).users().all(|user| self.is_ignored(user)) {
                Item::Missing
            } else {
                item?
            }
        } else if let Some(address) = AddressOf::of(source) {
            self.address_of(address)?
        } else if let Some(reference) = ReferenceOf::of(source) {
            let is_idle = reference
                .reference()
                .users()
                .all(|user| self.is_ignored(user));
            if is_idle {
                Item::Missing
            } else {
                self.symbol(reference.spec_const())?.0
            }
        } else if let Some(wrapped) =
            SpecConstantOperation::of(source).and_then(|_| source.children().next())
        {
            self.enter(wrapped);
            Item::Value(self.computation()?)
        } else if self.is_ignored(source) {
            return Ok(());
        } else {
            return Err(source.error("is not SPIR-V that can be lifted"));
        };
        for result in source.results() {
            self.define(result, item);
        }
        Ok(())
    }

    /// An instruction that gives a value, and may depend on more than its operands.
    pub(super) fn action(&mut self) -> Lifted<ValueId> {
        if let Some(plain) = opcodes::without_residency(self.current.opcode) {
            return self.sparse_read(plain);
        }
        match self.current.opcode {
            op::ArrayLength => self.array_length(),
            op::IsHelperInvocationEXT => self.is_helper(),
            glsl::InterpolateAtCentroid | glsl::InterpolateAtSample | glsl::InterpolateAtOffset => {
                self.interpolate()
            }
            glsl::Modf | glsl::Frexp => self.split_to_pointer(),
            op::ImageFetch | op::ImageRead => self.image_read(),
            op::ImageQuerySize | op::ImageQuerySizeLod => self.image_size(),
            op::ImageQueryLevels | op::ImageQuerySamples => self.image_count(),
            op::ImageQueryLod => self.query_lod(),
            op::ImageGather | op::ImageDrefGather => self.gather(),
            op::ImageSampleImplicitLod
            | op::ImageSampleExplicitLod
            | op::ImageSampleDrefImplicitLod
            | op::ImageSampleDrefExplicitLod => self.sample(false),
            op::ImageSampleProjImplicitLod
            | op::ImageSampleProjExplicitLod
            | op::ImageSampleProjDrefImplicitLod
            | op::ImageSampleProjDrefExplicitLod => self.sample(true),
            _ => self.computation(),
        }
    }

    /// An instruction that takes and gives only values.
    pub(super) fn computation(&mut self) -> Lifted<ValueId> {
        let opcode = self.current.opcode;
        match opcode {
            op::CompositeConstruct => self.construct(),
            op::CompositeConstructReplicateEXT => self.replicate(),
            op::CompositeExtract => self.extract().and_then(|item| self.materialize(item)),
            op::CompositeInsert => self.insert(),
            op::VectorShuffle => self.shuffle(),
            op::VectorExtractDynamic => self.extract_dynamic(),
            op::VectorInsertDynamic => self.insert_dynamic(),
            op::Select => self.select(),
            op::CopyLogical => {
                let (_, from) = self.typed(0)?;
                let value = self.value(0)?;
                self.copy_logical(value, from, self.current.ty)
            }
            _ => match (self.arithmetic()?, opcodes::builtin(opcode)) {
                (Some(value), _) => Ok(value),
                (None, Some((builtin, reading))) => self.direct(builtin, reading),
                (None, None) => self.rare(),
            },
        }
    }

    fn rare(&mut self) -> Lifted<ValueId> {
        let opcode = self.current.opcode;
        if let Some((function, reading)) = opcodes::atomic(opcode) {
            return self.atomic(function, reading);
        }
        let value = match self.math()? {
            Some(value) => Some(value),
            None => self.subgroup()?,
        };
        value.ok_or_else(|| self.error(lacks_named("instruction", opcode)))
    }
}
