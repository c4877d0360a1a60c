//! Makes pointers: variables, casts and `getelementptr`.

use super::{Lowerer, Num, Val};
use crate::lower::Lowered;
use crate::lower::constants::{is_part_of_generic, word};
use crate::lower::steps::{Step, steps};
use crate::tree::{Instruction, Sign};
use crate::types::Ty;
use koine_ir::{Attr, InsertPoint, Type, ValueId};
use koine_spirv::attributes::{ConstantValue, decoration_key};
use koine_spirv::grammar::{Decoration, StorageClass, op};
use koine_spirv::instruction::Operand;
use koine_spirv::ops::Constant;
use koine_spirv::types::{Array, Pointer};

impl<'a> Lowerer<'_, 'a> {
    pub(super) fn pointer_type(&self, value: Val) -> Lowered<Pointer> {
        Pointer::of(self.context, self.type_of(value.id))
            .ok_or_else(|| self.mismatch(value.ty, "a pointer"))
    }

    /// The value of `value`, if it is `null` or `undef`, which can have any type.
    fn blank(&self, value: Val) -> Option<Attr> {
        let constant = Constant::stood_for_by(self.builder.value(value.id).defining_op()?)?;
        matches!(
            ConstantValue::of(self.context, constant.value)?,
            ConstantValue::Null | ConstantValue::Undef
        )
        .then_some(constant.value)
    }

    /// `value` as `ty`, which differs from its own type at most in what it points to.
    pub(super) fn coerce(&mut self, value: Val, ty: Type) -> ValueId {
        if self.type_of(value.id) == ty {
            return value.id;
        }
        match self.blank(value) {
            Some(blank) => self.constant(blank, ty),
            None => self.emit(op::Bitcast, ty, &[value.id.into()]),
        }
    }

    /// `pointer`, cast to point to a `pointee`.
    pub(super) fn pointing_to(&mut self, pointer: Val, pointee: Type) -> Lowered<Val> {
        let ty = self
            .shared
            .pointer(pointee, self.pointer_type(pointer)?.storage_class);
        Ok(Val {
            id: self.coerce(pointer, ty),
            ..pointer
        })
    }

    /// Like [`Self::pointing_to`], for memory that is written.
    pub(super) fn writable(&mut self, pointer: Val, pointee: Type) -> Lowered<Val> {
        let is_constant =
            self.pointer_type(pointer)?.storage_class == StorageClass::UniformConstant;
        self.shared
            .require(!is_constant, "constant memory cannot be written")?;
        self.pointing_to(pointer, pointee)
    }

    pub(super) fn address_bits(&mut self, pointer: Val) -> Num {
        self.emit_number(op::ConvertPtrToU, self.types.size, &[pointer.id.into()])
    }

    /// `addrspacecast`. SPIR-V casts only to and from the generic space.
    pub(super) fn move_pointer(&mut self, pointer: Val, class: StorageClass) -> Lowered<Val> {
        let Pointer {
            pointee,
            storage_class: from,
            ..
        } = self.pointer_type(pointer)?;
        let ty = self.shared.pointer(pointee, class);
        let generic = self.shared.pointer(pointee, StorageClass::Generic);
        let mut id = pointer.id;
        if from == class || self.blank(pointer).is_some() {
            return Ok(Val {
                id: self.coerce(pointer, ty),
                ty: Ty::Pointer(class),
            });
        }
        let is_allowed = [from, class]
            .into_iter()
            .all(|class| class == StorageClass::Generic || is_part_of_generic(class));
        self.shared.require(
            is_allowed,
            "SPIR-V cannot cast a pointer to or from constant memory",
        )?;
        if from != StorageClass::Generic {
            id = self.emit(op::PtrCastToGeneric, generic, &[id.into()]);
        }
        if class != StorageClass::Generic {
            id = self.emit(op::GenericCastToPtr, ty, &[id.into()]);
        }
        Ok(Val {
            id,
            ty: Ty::Pointer(class),
        })
    }

    /// A variable of the function.
    pub(super) fn variable(&mut self, pointee: Type) -> Lowered<Val> {
        self.variable_count += 1;
        self.shared
            .limit(self.variable_count, 524_287, "variables in a function")?;
        let class = StorageClass::Function;
        self.builder.at(InsertPoint::Before(self.anchor));
        let id = self.emit(
            op::Variable,
            self.shared.pointer(pointee, class),
            &[Operand::Literal(class.0)],
        );
        self.builder.at(InsertPoint::End(self.block));
        Ok(Val {
            id,
            ty: Ty::Pointer(class),
        })
    }

    pub(super) fn alloca(&mut self, instruction: &'a Instruction) -> Lowered<Val> {
        self.shared
            .require(!self.flow.may_repeat, "SPIR-V cannot allocate in a loop")?;
        let count = instruction
            .operands
            .first()
            .map_or(Some(1), |count| u32::try_from(count.bits()?).ok());
        let count = count.ok_or_else(|| {
            self.error("SPIR-V can allocate only a constant number of elements, below 2^32")
        })?;
        let element = self
            .shared
            .deduced_contents(instruction.ty, self.node(instruction))?;
        let variable = self.variable(if count > 1 {
            Array::new(self.context, element, count, None).to_type(self.context)
        } else {
            element
        })?;
        // A driver turns such a variable into values, and a read before any write into an undefined one.
        if self.shared.has_freeze
            && count == 1
            && matches!(instruction.ty, Ty::Number(_) | Ty::Pointer(_))
        {
            let zero = self.constant(self.shared.undefined(instruction.ty), element);
            self.act(op::Store, &[variable.id.into(), zero.into()]);
            self.newest = Some(variable.id);
        }
        if let Some(align) = instruction.access.align {
            self.annotate(
                variable.id,
                decoration_key(Decoration::Alignment),
                word(self.context, align),
            );
        }
        Ok(variable)
    }

    /// `pointer`, moved by `count` of what it points to.
    pub(super) fn advance(&mut self, pointer: Val, count: Num) -> Val {
        Val {
            id: self.emit(
                op::PtrAccessChain,
                self.type_of(pointer.id),
                &[pointer.id.into(), count.id.into()],
            ),
            ..pointer
        }
    }

    pub(super) fn element_pointer(&mut self, instruction: &'a Instruction) -> Lowered<Val> {
        let base = self.address(&instruction.operands[0])?;
        let class = self.pointer_type(base)?.storage_class;
        let source = self.shared.ty(instruction.ty)?;
        let (steps, ty) = steps(self.types, instruction).map_err(|message| self.error(message))?;
        self.shared.limit(steps.len(), 255, "indices")?;
        if steps.is_empty() {
            return Ok(base);
        }
        if !self.types.layout(instruction.ty).is_exact {
            return self.offset_in_bytes(base, &steps);
        }
        let mut operands = vec![self.pointing_to(base, source)?.id.into()];
        for step in &steps {
            let index = match *step {
                Step::Member { index, .. } => self.word(index),
                Step::Element { index, .. } => self
                    .int(index)
                    .map(|index| self.native(index, Sign::Signed))?,
            };
            operands.push(index.id.into());
        }
        let opcode = if instruction.access.is_in_bounds {
            op::InBoundsPtrAccessChain
        } else {
            op::PtrAccessChain
        };
        let pointee = self.shared.ty(ty)?;
        Ok(Val {
            id: self.emit(opcode, self.shared.pointer(pointee, class), &operands),
            ..base
        })
    }

    /// Takes `steps` through a type that SPIR-V would lay out otherwise.
    fn offset_in_bytes(&mut self, base: Val, steps: &[Step<'a>]) -> Lowered<Val> {
        let size = self.types.size;
        let mut sum = self.splat(
            size,
            steps
                .iter()
                .filter_map(Step::offset)
                .fold(0, u64::wrapping_add),
        );
        for step in steps.iter().filter(|step| step.offset().is_none()) {
            if let Step::Element { index, stride } = *step {
                let index = self
                    .int(index)
                    .map(|index| self.resize(index, size.width(), Sign::Signed))?;
                let bytes = self.arithmetic_with(op::IMul, index, stride);
                sum = self.arithmetic(op::IAdd, sum, bytes);
            }
        }
        self.pointing_to(base, Type::I8)
            .map(|bytes| self.advance(bytes, sum))
    }
}
