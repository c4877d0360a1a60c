//! Variables, pointers, loads and stores.

use super::Lowerer;
use super::addresses::alignment;
use super::emit::{Ids, origin};
use crate::lower::{Lowered, globals, types};
use koine_core::ops::{
    Access, AddressOf, Constant, Global, LoadElement, StoreElement, Var, VolatileLoad,
    VolatileStore,
};
use koine_core::types::{
    AddressSpace, CoreType, Pointer, Scalar, Shape, Struct, element, element_count,
};
use koine_ir::{InsertPoint, Type, Value, ValueId};
use koine_spirv::attributes::ConstantValue;
use koine_spirv::grammar::{Decoration, MemoryAccess, StorageClass, op};
use koine_spirv::instruction::Operand;
use koine_spirv::ops as spirv;

pub(super) fn pointer_of(value: Value<'_>) -> Pointer {
    Pointer::of(value.context(), value.ty()).expect("the op takes a pointer")
}

impl Lowerer<'_, '_> {
    /// Declares a variable at the start of the function. `initial` builds the constant that it starts as.
    fn declare(
        &mut self,
        ty: Type,
        initial: impl FnOnce(&mut Self) -> Lowered<Option<ValueId>>,
    ) -> Lowered<ValueId> {
        let here = self.builder.point();
        let class = Operand::Literal(StorageClass::Function.0);
        self.builder.at(self.variables);
        let operands: Vec<_> = [class]
            .into_iter()
            .chain(initial(self)?.map(Operand::Value))
            .collect();
        let variable = self.insert(
            op::Variable,
            Some(types::pointer(self.context, ty, AddressSpace::Function)),
            &operands,
        );
        self.variables = InsertPoint::After(variable);
        self.builder.at(here);
        Ok(self.builder.body().result(variable, 0))
    }

    /// The variable is declared once, but starts afresh each time that the op runs.
    pub(super) fn var(&mut self, source: Var<'_>) -> Lowered<ValueId> {
        let ty = self.ty(pointer_of(source.pointer()).pointee)?;
        let variable = self.declare(ty, |_| Ok(None))?;
        let initial = match source.initial() {
            Some(initial) => self.value(initial)?,
            None if source.uninitialized() => return Ok(variable),
            None => self.materialize(ConstantValue::null(self.context), ty),
        };
        self.act(op::Store, &[variable.into(), initial.into()]);
        Ok(variable)
    }

    pub(super) fn address_of(&mut self, source: AddressOf<'_>) -> Lowered<ValueId> {
        let ty = self.result_type()?;
        let global = self.bench.surroundings.symbols.symbol(source.global());
        let Some(words) = global
            .and_then(Global::of)
            .and_then(globals::sample_mask_type)
        else {
            return Ok(spirv::AddressOf::build(
                &mut self.builder,
                ty,
                source.global(),
            ));
        };
        let words = spirv::AddressOf::build(&mut self.builder, words, source.global());
        Ok(self.emit(op::AccessChain, ty, &[words.into(), self.unsigned(0)]))
    }

    fn accesses_lane(&self) -> bool {
        self.op.is(LoadElement::DEF) || self.op.is(StoreElement::DEF)
    }

    /// Adds the memory operands that a load or store needs. One through an address must say how it is aligned.
    fn add_memory_operands(&self, operands: &mut Vec<Operand>) {
        let pointer = self.op.operand(0);
        let mut flags = MemoryAccess::None;
        if self.op.is(VolatileLoad::DEF) || self.op.is(VolatileStore::DEF) {
            flags = MemoryAccess::Volatile;
        }
        if pointer_of(pointer).space == AddressSpace::Device {
            let align = match Shape::of(self.context, pointer_of(pointer).pointee) {
                Some(vector) if self.accesses_lane() => vector.scalar.size(),
                _ => alignment(pointer),
            };
            operands.extend([
                Operand::Literal((flags | MemoryAccess::Aligned).0),
                Operand::Literal(align),
            ]);
        } else if flags != MemoryAccess::None {
            operands.push(Operand::Literal(flags.0));
        }
    }

    /// The pointer that a load or store goes through: its first operand, or a lane of that.
    fn place(&mut self) -> Lowered<ValueId> {
        let source = self.op.operand(0);
        let whole = self.value(source)?;
        if !self.accesses_lane() {
            return Ok(whole);
        }
        let pointer = pointer_of(source);
        let lane = element(self.context, pointer.pointee, 0)
            .expect("it points to a vector")
            .ty;
        let ty = self.ty(pointer.to(lane).ty(self.context))?;
        let index = self.index(self.op.operand(1))?;
        let lane = self.apply(op::AccessChain, ty, &[whole, index]);
        Ok(self.inherit_non_uniform(lane, &[whole]))
    }

    pub(super) fn load(&mut self) -> Lowered<ValueId> {
        let place = self.place()?;
        let ty = self.result_type()?;
        let mut operands = vec![place.into()];
        self.add_memory_operands(&mut operands);
        let value = self.emit(op::Load, ty, &operands);
        let is_handle = pointer_of(self.op.operand(0)).space == AddressSpace::Handle;
        Ok(if is_handle {
            self.inherit_non_uniform(value, &[place])
        } else {
            value
        })
    }

    pub(super) fn store(&mut self) -> Lowered {
        let place = self.place()?;
        let value = self.value(self.op.operand(self.op.operands().len() - 1))?;
        let mut operands = vec![place.into(), value.into()];
        self.add_memory_operands(&mut operands);
        self.act(op::Store, &operands);
        Ok(())
    }

    /// SPIR-V reads an index as signed, wants 32 bits for a member's, and refuses a negative constant.
    fn index(&mut self, source: Value<'_>) -> Lowered<ValueId> {
        match (
            Scalar::of(self.context, source.ty()),
            Constant::number(origin(source)),
        ) {
            (Some(Scalar::U32 | Scalar::I32), known)
                if known.is_none_or(|index| index.as_int() >= 0) =>
            {
                self.value(source)
            }
            (_, Some(number)) => Ok(self.splat(Scalar::U32.lanes(1), number.as_int())),
            _ => self.converted(source, Scalar::U32),
        }
    }

    pub(super) fn access(&mut self, source: Access<'_>) -> Lowered<ValueId> {
        let context = self.context;
        let ty = self.result_type()?;
        let Some(pointer) = Pointer::of(context, source.base().ty()) else {
            return self.access_value(source, ty);
        };
        let base = self.value(source.base())?;
        let chain = self.chain(base, source, ty)?;
        let is_resource = matches!(
            CoreType::of(context, pointer.pointee),
            Some(CoreType::BindingArray(_))
        );
        if is_resource && Constant::number(source.operand(1)).is_none() {
            self.decorate(chain, Decoration::NonUniform);
        }
        Ok(self.inherit_non_uniform(chain, &[base]))
    }

    fn chain(&mut self, base: ValueId, source: Access<'_>, ty: Type) -> Lowered<ValueId> {
        let mut operands = Ids::from_slice(&[base]);
        for index in source.indices() {
            operands.push(self.index(index)?);
        }
        Ok(self.apply(op::AccessChain, ty, &operands))
    }

    /// Only a vector can be indexed dynamically as a value. Anything else goes through a variable.
    fn access_value(&mut self, source: Access<'_>, ty: Type) -> Lowered<ValueId> {
        let context = self.context;
        let base = self.value(source.base())?;
        if let Some(path) = fixed_path(source) {
            return self.at_path(op::CompositeExtract, &[0], &path);
        }
        if source.base().ty().as_vector(context).is_some() {
            let index = self.index(source.operand(1))?;
            return Ok(self.apply(op::VectorExtractDynamic, ty, &[base, index]));
        }
        let variable = match Constant::defining(origin(source.base())) {
            Some(constant) => self.table(constant, self.type_of(base))?,
            None => {
                let variable = self.declare(self.type_of(base), |_| Ok(None))?;
                self.act(op::Store, &[variable.into(), base.into()]);
                variable
            }
        };
        let element = self.chain(
            variable,
            source,
            types::pointer(context, ty, AddressSpace::Function),
        )?;
        Ok(self.apply(op::Load, ty, &[element]))
    }

    fn table(&mut self, constant: Constant<'_>, ty: Type) -> Lowered<ValueId> {
        if let Some(&variable) = self.tables.get(&(constant.value(), ty)) {
            return Ok(variable);
        }
        let variable = self.declare(ty, |lowerer| lowerer.constant(constant).map(Some))?;
        self.tables.insert((constant.value(), ty), variable);
        Ok(variable)
    }

    /// `OpArrayLength` takes the struct that ends in the array.
    pub(super) fn array_length(&mut self) -> Lowered<ValueId> {
        let rule = "can be lowered to SPIR-V only where its buffer is known, and nothing calls this function";
        let access =
            Access::defining(origin(self.op.operand(0))).ok_or_else(|| self.op.error(rule))?;
        let context = self.context;
        let last = access.indices().len() - 1;
        let owner = Access::result_type(context, access.base().ty(), access.indices().take(last))
            .expect("the access verifies");
        let members =
            Pointer::of(context, owner).and_then(|owner| Struct::of(context, owner.pointee));
        let member = members.ok_or_else(|| self.op.error(rule))?.member_count() - 1;
        let mut buffer = self.value(access.base())?;
        if last > 0 {
            let ty = self.ty(owner)?;
            let index = self.index(access.operand(1))?;
            buffer = self.apply(op::AccessChain, ty, &[buffer, index]);
            self.inherit_non_uniform(buffer, &[self.value(access.result())?]);
        }
        Ok(self.emit(
            op::ArrayLength,
            Type::I32,
            &[buffer.into(), Operand::Literal(member)],
        ))
    }
}

/// The indices, if all are constants and in bounds.
fn fixed_path(access: Access<'_>) -> Option<Vec<u32>> {
    let context = access.context();
    let mut ty = access.base().ty();
    let step = |index| {
        let index = u32::try_from(Constant::number(origin(index))?.as_int())
            .ok()
            .filter(|&index| Some(index) < element_count(context, ty))?;
        ty = element(context, ty, index)?.ty;
        Some(index)
    };
    access.indices().map(step).collect()
}
