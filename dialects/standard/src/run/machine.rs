//! The state of a run, and how control moves through functions, regions and blocks.

use super::array::volume;
use super::code::{Code, Step};
use super::datum::defined_int;
use super::memory::Liveness;
use super::{Array, Datum, Fault, MemRef, Point, runner};
use crate::scalar::Scalar;
use koine_ir::analysis::SymbolTable;
use koine_ir::definition::Traits;
use koine_ir::limits::with_stack;
use koine_ir::{
    Block, Context, Diagnostic, Location, Module, Op, Region, Text, Value, ValueId, Values,
    closest_name,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::Cell;
use std::io::Write;
use std::rc::Rc;

/// Calls nest no deeper than this.
pub const MOST_CALLS: usize = 10_000;

/// An error shows no more of the call stack than this.
const MOST_CALLS_SHOWN: usize = 12;

/// Making a value takes a step for each element past this many.
const FREE_ELEMENTS: usize = 128;

/// What passes between ops, regions and functions.
pub(super) type Data = SmallVec<[Datum; 2]>;

/// Runs the functions of one verified module. Its globals last from one call to the next.
pub struct Machine<'m> {
    top: Op<'m>,
    symbols: SymbolTable<'m>,
    functions: FxHashMap<Text, Rc<Code<'m>>>,
    pub(super) globals: FxHashMap<Text, Rc<MemRef>>,
    /// The buffers that have been asked for their addresses.
    pub(super) addressed: Vec<MemRef>,
    /// The point that each structured op which is running has reached, innermost last.
    pub(super) points: Vec<Point>,
    /// The mask of the `vector.mask` that is running.
    pub(super) mask: Option<Rc<Array>>,
    output: &'m mut dyn Write,
    frame: Frame<'m>,
    depth: usize,
    steps_left: u64,
}

/// One call.
#[derive(Default)]
struct Frame<'m> {
    code: Rc<Code<'m>>,
    /// By value.
    values: Vec<Datum>,
    /// Shared by what is on the stack.
    stack: Liveness,
    /// Where the terminator that has just run goes.
    target: Option<Block<'m>>,
}

impl<'m> Machine<'m> {
    /// A machine whose program prints to `output`.
    pub fn new(module: &'m Module, output: &'m mut dyn Write) -> Self {
        Self {
            top: module.top(),
            symbols: SymbolTable::of(module.top()),
            functions: FxHashMap::default(),
            globals: FxHashMap::default(),
            addressed: Vec::new(),
            points: Vec::new(),
            mask: None,
            output,
            frame: Frame::default(),
            depth: 0,
            steps_left: u64::MAX,
        }
    }

    /// Makes it an error to take more than `steps` further steps. There is no limit at first.
    ///
    /// An op is one step, and more if it makes a large vector, tensor or buffer.
    pub fn limit_steps(&mut self, steps: u64) {
        self.steps_left = steps;
    }

    /// The function of this name in the module.
    pub fn function(&self, name: &str) -> Result<Op<'m>, Diagnostic> {
        let context = self.context();
        if let Some(function) = self.symbols.get(Text::new(context, name))
            && function.has(Traits::FUNCTION)
        {
            return Ok(function);
        }
        let error = Diagnostic::error(
            Location::Unknown,
            format!("the module has no function `@{name}`"),
        );
        let functions = self.top.children().filter(|op| op.has(Traits::FUNCTION));
        let names = functions
            .filter_map(Op::symbol_name)
            .map(|name| name.as_str(context));
        Err(match closest_name(name, names) {
            Some(near) => error.with_help(format!("did you mean `{near}`?")),
            None => error,
        })
    }

    /// Calls a function, and gives its results. An error has the calls that led to it as its labels.
    pub fn call(&mut self, name: &str, arguments: Vec<Datum>) -> Result<Vec<Datum>, Diagnostic> {
        let function = self.function(name)?;
        let results = self
            .enter(function, arguments.into())
            .map_err(|fault| fault.at(function))?;
        Ok(results.into_vec())
    }
}

/// For an [`Action`](super::Action).
impl<'m> Machine<'m> {
    /// The context of the module.
    pub fn context(&self) -> &'m Context {
        self.top.context()
    }

    /// What a value of the current function holds.
    #[inline]
    pub fn get(&self, value: Value<'_>) -> &Datum {
        self.by_id(value.id())
    }

    /// Sets what a result or an argument holds.
    #[inline]
    pub fn set(&mut self, value: Value<'_>, datum: impl Into<Datum>) {
        self.frame.values[value.id().index()] = datum.into();
    }

    /// Sets each of `values`.
    #[inline]
    pub fn set_all(&mut self, values: Values<'_>, data: impl IntoIterator<Item = Datum>) {
        for (value, datum) in values.zip(data) {
            self.set(value, datum);
        }
    }

    /// Runs a region with these arguments, and gives the operands of the terminator that leaves it.
    pub fn run_region(
        &mut self,
        region: Region<'m>,
        arguments: impl IntoIterator<Item = Datum>,
    ) -> Result<SmallVec<[Datum; 2]>, Fault> {
        match self.run_to_exit(region, arguments)? {
            Some(exit) => Ok(self.take_operands(exit, exit.operands())),
            None => Ok(Data::new()),
        }
    }

    /// For a branch: has control go to `target` next, with what these operands of `op` hold.
    pub fn jump(&mut self, op: Op<'_>, target: Block<'m>, operands: Values<'_>) {
        let arguments = self.take_operands(op, operands);
        self.set_all(target.arguments(), arguments);
        self.frame.target = Some(target);
    }

    /// Prints as the program.
    pub fn print(&mut self, text: impl AsRef<[u8]>) -> Result<(), Fault> {
        self.output
            .write_all(text.as_ref())
            .map_err(|error| format!("cannot print: {error}").into())
    }
}

impl<'m> Machine<'m> {
    #[inline]
    pub(super) fn by_id(&self, value: ValueId) -> &Datum {
        &self.frame.values[value.index()]
    }

    /// The signed integer that a value holds.
    #[inline]
    pub(super) fn index(&self, value: Value<'_>) -> Result<i64, Fault> {
        Ok(self.get(value).int()?.signed())
    }

    #[inline]
    pub(super) fn indices(&self, values: Values<'_>) -> Result<Point, Fault> {
        let mut point = Point::new();
        for value in values {
            point.push(self.index(value)?);
        }
        Ok(point)
    }

    /// Whether any of these numbers is poison.
    #[inline]
    pub(super) fn has_poison(&self, mut values: Values<'_>) -> bool {
        values.any(|value| matches!(self.get(value), Datum::Scalar(Scalar::Poison)))
    }

    /// The signed integers in a vector, tensor or memref.
    pub(super) fn listed_indices(&self, value: Value<'_>) -> Result<Point, Fault> {
        let mut point = Point::new();
        for &element in self.get(value).contents()?.elements() {
            point.push(defined_int(element)?.signed());
        }
        Ok(point)
    }

    pub(super) fn is_true(&self, condition: Value<'_>) -> Result<bool, Fault> {
        Ok(self.get(condition).int()?.unsigned() != 0)
    }

    pub(super) fn array(&self, value: Value<'_>) -> Result<Rc<Array>, Fault> {
        self.get(value).array().cloned()
    }

    pub(super) fn memref(&self, value: Value<'_>) -> Result<Rc<MemRef>, Fault> {
        self.get(value).memref().cloned()
    }

    pub(super) fn set_index(&mut self, value: Value<'_>, index: i64) {
        self.set(value, Scalar::index(index));
    }

    /// What an operand of `op` holds. The machine lets go of it if nothing later needs it, so that a
    /// tensor can be changed without a copy.
    #[inline]
    pub(super) fn take(&mut self, op: Op<'_>, operand: Value<'_>) -> Datum {
        let index = operand.id().index();
        if self.frame.code.last_users[index] == Some(op.id()) {
            std::mem::replace(&mut self.frame.values[index], Datum::UNSET)
        } else {
            self.frame.values[index].clone()
        }
    }

    #[inline]
    pub(super) fn take_operands(&mut self, op: Op<'_>, operands: Values<'_>) -> Data {
        let mut data = Data::new();
        for operand in operands {
            data.push(self.take(op, operand));
        }
        data
    }

    pub(super) fn symbol(&self, name: Text) -> Result<Op<'m>, Fault> {
        let missing = || {
            format!(
                "refers to `@{}`, which is not in the top module",
                name.as_str(self.context())
            )
        };
        Ok(self.symbols.get(name).ok_or_else(missing)?)
    }

    pub(super) fn stack(&self) -> Liveness {
        self.frame.stack.clone()
    }

    /// Runs `work`, and then frees what it has put on the stack.
    pub(super) fn with_own_stack<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame.stack, Rc::new(Cell::new(true)));
        let result = work(self);
        std::mem::replace(&mut self.frame.stack, outer).set(false);
        result
    }

    /// Counts work that is not an op of its own.
    #[inline]
    pub(super) fn spend(&mut self, steps: usize) -> Result<(), Fault> {
        match self.steps_left.checked_sub(steps as u64) {
            Some(left) => self.steps_left = left,
            None => return Err("is still running when the steps run out".into()),
        }
        Ok(())
    }

    /// Counts the making of a value, before it is made, so that a limit on steps bounds memory too.
    #[inline]
    pub(super) fn spend_on(&mut self, shape: &[i64]) -> Result<(), Fault> {
        // Anything larger is refused for its size, which is the plainer error.
        let elements = volume(shape)?.min(u32::MAX as usize);
        self.spend(elements.saturating_sub(FREE_ELEMENTS))
    }

    /// Calls a function from `call`.
    pub(super) fn call_from(
        &mut self,
        call: Op<'_>,
        callee: Text,
        arguments: Data,
    ) -> Result<Data, Fault> {
        let function = self.symbol(callee)?;
        if self.depth == MOST_CALLS {
            return Err(format!("makes calls nest more than {MOST_CALLS} deep").into());
        }
        self.depth += 1;
        let results = self.enter(function, arguments);
        self.depth -= 1;
        results.map_err(|fault| {
            let mut error = fault.at(call);
            if error.place().location != call.location() && error.labels().len() < MOST_CALLS_SHOWN
            {
                error = error.with_label(call.location(), "called from here");
            }
            error.into()
        })
    }

    fn enter(&mut self, function: Op<'m>, arguments: Data) -> Result<Data, Fault> {
        let name = function.symbol_name().ok_or("calls what has no name")?;
        let Some(entry) = function.regions().next().and_then(Region::entry) else {
            return runner::call(self, function, &arguments);
        };
        if arguments.len() != entry.arguments().len() {
            return Err(format!(
                "takes {} arguments, not {}",
                entry.arguments().len(),
                arguments.len()
            )
            .into());
        }
        let code = self
            .functions
            .entry(name)
            .or_insert_with(|| Rc::new(Code::of(function, entry.body())));
        let frame = Frame {
            code: code.clone(),
            values: vec![Datum::UNSET; entry.body().value_capacity()],
            ..Frame::default()
        };
        let caller = std::mem::replace(&mut self.frame, frame);
        let results =
            self.with_own_stack(|machine| machine.run_region(function.region(0), arguments));
        self.frame = caller;
        results
    }

    /// Runs a region, and gives the terminator that leaves it.
    pub(super) fn run_to_exit(
        &mut self,
        region: Region<'m>,
        arguments: impl IntoIterator<Item = Datum>,
    ) -> Result<Option<Op<'m>>, Fault> {
        let Some(mut block) = region.entry() else {
            return Ok(None);
        };
        self.set_all(block.arguments(), arguments);
        loop {
            let steps = self.steps_of(block);
            self.run_steps(&steps, block.first_op().unwrap_or(self.top))?;
            match self.frame.target.take() {
                Some(target) => block = target,
                None => return Ok(block.last_op()),
            }
        }
    }

    /// The ops of a block of the current function, ready to run.
    #[inline]
    pub(super) fn steps_of(&self, block: Block<'m>) -> Rc<[Step<'m>]> {
        self.frame.code.steps(block).clone()
    }

    /// Runs the ops of a block. If there are too few steps left, that is an error at `place`.
    #[inline]
    pub(super) fn run_steps(&mut self, steps: &[Step<'m>], place: Op<'_>) -> Result<(), Fault> {
        self.spend(steps.len() + 1)
            .map_err(|fault| fault.at(place))?;
        with_stack(|| {
            for step in steps {
                if let Err(fault) = (step.action)(self) {
                    return Err(fault.at(step.op).into());
                }
            }
            Ok(())
        })
    }
}
