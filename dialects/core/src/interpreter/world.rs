//! What the invocations of one run share: memory, overrides, and the budget of steps.

use super::dispatch::Position;
use super::evaluate::{evaluate, unsupported};
use super::memory::{Address, Memory, VARIABLE_BYTES};
use super::{Datum, HostSlot, Interpreter, Weakness, subgroup};
use crate::Number;
use crate::builtins::Builtin;
use crate::ops::{CoreOp, Global, Initializer, Override};
use crate::types::{AddressSpace, Array, Layout, Length};
use koine_ir::analysis::SymbolTable;
use koine_ir::limits::with_stack;
use koine_ir::{Diagnostic, Op, Text, Type};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use smallvec::smallvec;

/// How large one value may be.
const VALUE_BYTES: u32 = 4 << 20;

pub(super) type Variables = FxHashMap<Text, Address>;
pub(super) type Results = SmallVec<[Datum; 2]>;

pub(super) struct World<'w, 'a> {
    pub(super) symbols: &'w SymbolTable<'a>,
    pub(super) memory: Memory<'w>,
    pub(super) weakness: Weakness,
    /// The variables of the workgroup that is running.
    pub(super) workgroup: Variables,
    overrides: FxHashMap<Text, Number>,
    steps: u64,
    step_limit: u64,
}

impl<'w, 'a> World<'w, 'a> {
    pub(super) fn new(interpreter: &'w mut Interpreter<'a>) -> Self {
        Self {
            symbols: &interpreter.symbols,
            memory: Memory::new(&mut interpreter.host),
            weakness: interpreter.weakness,
            workgroup: Variables::default(),
            overrides: interpreter.overrides.clone(),
            steps: 0,
            step_limit: interpreter.step_limit,
        }
    }

    pub(super) fn spend(&mut self, op: Op<'_>, steps: u64) -> Result<(), Diagnostic> {
        self.steps = self.steps.saturating_add(steps);
        op.require(
            self.steps <= self.step_limit,
            format_args!("is past the limit of {} steps", self.step_limit),
        )
    }

    /// Pays for a value of the type `ty`. Beyond the size of a matrix, each byte is a step.
    pub(super) fn spend_on(&mut self, op: Op<'_>, ty: Type) -> Result<(), Diagnostic> {
        let size = Layout::of(op.context(), ty).size;
        op.require(
            size <= VALUE_BYTES,
            format_args!(
                "has a value of more than {VALUE_BYTES} bytes, which cannot be interpreted"
            ),
        )?;
        self.spend(op, size.saturating_sub(128).into())
    }

    /// Runs an op that touches no memory.
    pub(super) fn pure(
        &mut self,
        op: Op<'a>,
        kind: CoreOp<'a>,
        operands: &[Datum],
    ) -> Result<Results, Diagnostic> {
        match kind {
            CoreOp::OverrideValue(user) => {
                return Ok(smallvec![self.override_value(op, user.source())?.into()]);
            }
            CoreOp::Builtin(Builtin::Subgroup(function)) => {
                return Ok(smallvec![subgroup::alone(op, function, operands)?]);
            }
            CoreOp::Constant(_) | CoreOp::Construct(_) | CoreOp::Insert(_) => {
                self.spend_on(op, op.result(0).ty())?
            }
            _ => {}
        }
        evaluate(op, kind, operands, self.weakness)
    }

    pub(super) fn override_value(
        &mut self,
        user: Op<'_>,
        name: Text,
    ) -> Result<Number, Diagnostic> {
        if let Some(&known) = self.overrides.get(&name) {
            return Ok(known);
        }
        let source = self
            .symbols
            .get(name)
            .and_then(Override::of)
            .ok_or_else(|| user.error("refers to no override"))?;
        let start = source
            .start()
            .ok_or_else(|| source.error("has no default, and is not given a value"))?;
        let value = with_stack(|| self.initial_value(*source, start, source.value_type()))?
            .number(*source)?;
        self.overrides.insert(name, value);
        Ok(value)
    }

    fn initial_value(
        &mut self,
        owner: Op<'a>,
        start: Initializer<'a>,
        ty: Type,
    ) -> Result<Datum, Diagnostic> {
        let block = match start {
            Initializer::Computed(block) => block,
            Initializer::Constant(value) => {
                self.spend_on(owner, ty)?;
                return Datum::of_constant(owner.context(), value, ty)
                    .ok_or_else(|| unsupported(owner));
            }
        };
        let mut values = vec![Datum::from(false); block.body().value_capacity()];
        for op in block.ops() {
            self.spend(op, 1)?;
            let operands: Vec<_> = op
                .operands()
                .map(|operand| values[operand.id().index()].clone())
                .collect();
            match CoreOp::of(op).ok_or_else(|| unsupported(op))? {
                CoreOp::Yield(_) => return Ok(operands[0].clone()),
                kind => {
                    for (result, value) in op.results().zip(self.pure(op, kind, &operands)?) {
                        values[result.id().index()] = value;
                    }
                }
            }
        }
        Err(owner.error("has an initializer that yields nothing"))
    }

    /// How many elements the array at `address` has.
    pub(super) fn length(
        &mut self,
        op: Op<'_>,
        array: Array,
        address: Address,
    ) -> Result<u32, Diagnostic> {
        match array.length {
            Length::Fixed(length) => Ok(length),
            Length::Runtime => {
                self.memory.check_bound(op, address)?;
                let count = self.memory.tail(address).len() / array.stride.max(1) as usize;
                Ok(u32::try_from(count).unwrap_or(u32::MAX))
            }
            Length::Override(name) => self.extent(op, name),
        }
    }

    /// The value of an override that sizes something.
    pub(super) fn extent(&mut self, op: Op<'_>, name: Text) -> Result<u32, Diagnostic> {
        let value = self.override_value(op, name)?.as_int();
        if let Ok(extent @ 1..) = u32::try_from(value) {
            return Ok(extent);
        }
        let name = name.as_str(op.context());
        Err(op.error(format_args!(
            "cannot be sized by `@{name}`, which is {value}"
        )))
    }

    pub(super) fn variable(
        &mut self,
        op: Op<'_>,
        ty: Type,
        initial: Option<&Datum>,
    ) -> Result<Address, Diagnostic> {
        let size = match Array::of(op.context(), ty) {
            Some(Array {
                length: Length::Override(name),
                stride,
                ..
            }) => u64::from(self.extent(op, name)?) * u64::from(stride),
            _ => Layout::of(op.context(), ty).size.into(),
        };
        let Some(address) = self.memory.allocate(size) else {
            return Err(op.error(format_args!(
                "takes the variables past {VARIABLE_BYTES} bytes"
            )));
        };
        self.spend(op, size / 256)?;
        if let Some(value) = initial {
            self.store(op, address, ty, value)?;
        }
        Ok(address)
    }

    /// The address of a global, which is made when it is first asked for.
    pub(super) fn global(
        &mut self,
        user: Op<'_>,
        name: Text,
        private: &mut Variables,
        position: Position,
    ) -> Result<Address, Diagnostic> {
        if let Some(&known) = private.get(&name).or(self.workgroup.get(&name)) {
            return Ok(known);
        }
        let global = self
            .symbols
            .get(name)
            .and_then(Global::of)
            .ok_or_else(|| user.error("refers to no global"))?;
        let pointer = global.pointer();
        if pointer.space.is_host_shared() || pointer.space == AddressSpace::Handle {
            // A resource that is not bound is an error only once it is accessed.
            let buffer = global.binding().map(|binding| HostSlot::Buffer {
                group: binding.group,
                number: binding.number,
            });
            return Ok(Address::host(buffer.unwrap_or(HostSlot::PushConstants)));
        }
        let initial = if pointer.space == AddressSpace::In {
            let value = position.input(global.context(), global.io(), pointer.pointee);
            Some(value.ok_or_else(|| global.error("is an input that cannot be interpreted"))?)
        } else if let Some(start) = global.start() {
            Some(self.initial_value(*global, start, pointer.pointee)?)
        } else {
            None
        };
        let address = self.variable(*global, pointer.pointee, initial.as_ref())?;
        let variables = if pointer.space == AddressSpace::Workgroup {
            &mut self.workgroup
        } else {
            private
        };
        variables.insert(name, address);
        Ok(address)
    }

    pub(super) fn load(
        &mut self,
        op: Op<'_>,
        address: Address,
        ty: Type,
    ) -> Result<Datum, Diagnostic> {
        self.spend_on(op, ty)?;
        self.memory
            .read(op.context(), address, ty)
            .ok_or_else(|| self.memory.fault(op, address, ty))
    }

    pub(super) fn store(
        &mut self,
        op: Op<'_>,
        address: Address,
        ty: Type,
        value: &Datum,
    ) -> Result<(), Diagnostic> {
        self.spend_on(op, ty)?;
        self.memory
            .write(op.context(), address, ty, value.defined(op)?)
            .ok_or_else(|| self.memory.fault(op, address, ty))
    }
}
