//! Workgroup memory starts as zero in core, and as anything on a target.
//!
//! So each entry point begins by clearing what it reaches. The invocations share the arrays among them.

use super::support::{Symbols, check_expansion, check_input, parameter_values};
use crate::attributes::{BuiltinValue, Capabilities, Io};
use crate::builtins::{Atomic, Barrier, Binary, Compare};
use crate::ops::{Func, Global, OverrideValue, Store, WorkgroupExtent};
use crate::transforms::support::add_parameter;
use crate::types::{AddressSpace, CoreType, Length, Scalar};
use crate::{Build, FunctionParameter, NewGlobal, References};
use koine_ir::limits::with_stack;
use koine_ir::transform::{Pass, PassOptions};
use koine_ir::{Builder, Diagnostic, Module, OpId, Text, Type, ValueId};
use rustc_hash::FxHashMap;

/// `--zero-workgroup-memory`
pub static ZERO_WORKGROUP_MEMORY: Pass = Pass::new(
    "zero-workgroup-memory",
    "Clears workgroup variables at the start of each entry point.",
    run,
);

const INDEX: Io = Io::builtin(BuiltinValue::LocalInvocationIndex);

/// Where an entry point gets its local invocation index.
enum IndexSource {
    Parameter {
        position: usize,
        member: Option<u32>,
    },
    Global(NewGlobal),
}

struct Entry {
    op: OpId,
    size: Vec<WorkgroupExtent>,
    index: Option<IndexSource>,
    variables: Vec<NewGlobal>,
}

fn needs_zero(global: &Global<'_>) -> bool {
    global.pointer().space == AddressSpace::Workgroup && !global.uninitialized()
}

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    let found = check_input(module, Capabilities::LOCAL_GLOBALS)?;
    let variables: Vec<_> = found
        .globals()
        .filter(needs_zero)
        .map(|global| global.id())
        .collect();
    if variables.is_empty() {
        return Ok(());
    }
    let references = References::of(found)?;
    let mut entries = Vec::new();
    let mut cleared = Vec::new();
    for function in found.functions() {
        let Some(size) = function.workgroup_size() else {
            continue;
        };
        let reached = references.globals_of(function);
        let mut variables = Vec::new();
        for global in reached.iter().copied().filter(needs_zero) {
            variables.push(NewGlobal::like(global));
            cleared.push((*global, global.pointer_type()));
        }
        if !variables.is_empty() {
            entries.push(Entry {
                op: function.id(),
                size,
                index: find_index(function, &reached),
                variables,
            });
        }
    }
    check_expansion(found, cleared)?;
    let clearer = Clearer {
        overrides: found
            .overrides()
            .map(|found| (found.sym_name(), found.value_type()))
            .collect(),
    };
    let mut symbols = Symbols::of(module)?;
    for entry in entries {
        clearer.start(&mut symbols, entry);
    }
    for variable in variables {
        symbols.set(variable, Global::UNINITIALIZED_KEY, true);
    }
    Ok(())
}

/// The input or the variable among `reached` that has the local invocation index, if one does.
fn find_index(entry: Func<'_>, reached: &[Global<'_>]) -> Option<IndexSource> {
    let is_index = |io: Option<Io>| io.is_some_and(|io| io.builtin == INDEX.builtin);
    for input in entry.inputs() {
        if is_index(input.io) {
            let member = input.member.map(|(index, _)| index);
            return Some(IndexSource::Parameter {
                position: input.position,
                member,
            });
        }
    }
    let global = reached.iter().find(|global| is_index(global.io()))?;
    Some(IndexSource::Global(NewGlobal::like(*global)))
}

fn add_index_parameter(symbols: &mut Symbols<'_>, entry: OpId) -> IndexSource {
    let position = symbols.function(entry).parameter_types().len();
    add_parameter(&mut symbols.edit(entry), "local_index", Type::UI32);
    let parameter = FunctionParameter::with_io(symbols.context, Type::UI32, Some(INDEX));
    symbols.extend_signature(entry, &[parameter]);
    IndexSource::Parameter {
        position,
        member: None,
    }
}

/// The arrays and the other values that some variables are made of.
#[derive(Default)]
struct Pieces {
    arrays: Vec<(ValueId, Length)>,
    leaves: Vec<(ValueId, Type)>,
}

impl Pieces {
    fn add(&mut self, builder: &mut Builder<'_>, pointer: ValueId) {
        let ty = builder.pointee(pointer);
        match CoreType::of(builder.context(), ty) {
            Some(CoreType::Array(array)) => self.arrays.push((pointer, array.length)),
            Some(CoreType::Struct(structure)) => {
                for index in 0..structure.member_count() {
                    let member = builder.element(pointer, index);
                    with_stack(|| self.add(builder, member));
                }
            }
            _ => self.leaves.push((pointer, ty)),
        }
    }

    fn clear_leaves(&self, builder: &mut Builder<'_>) {
        for &(pointer, ty) in &self.leaves {
            if let Some(CoreType::Atomic(scalar)) = CoreType::of(builder.context(), ty) {
                let zero = builder.splat_int(scalar.lanes(1), 0);
                builder.builtin_op(Atomic::Store, &[pointer, zero]);
            } else {
                let zero = builder.zero(ty);
                Store::build(builder, pointer, zero);
            }
        }
    }
}

struct Clearer {
    overrides: FxHashMap<Text, Type>,
}

impl Clearer {
    fn start(&self, symbols: &mut Symbols<'_>, entry: Entry) {
        let source = match entry.index {
            Some(source) => source,
            None => add_index_parameter(symbols, entry.op),
        };
        let mut function = symbols.edit(entry.op);
        let index = match source {
            IndexSource::Parameter { position, member } => {
                let parameter = parameter_values(&function)[position];
                match member {
                    Some(member) => function.element(parameter, member),
                    None => parameter,
                }
            }
            IndexSource::Global(global) => global.load(&mut function),
        };
        let mut pieces = Pieces::default();
        for variable in entry.variables {
            let address = variable.address(&mut function);
            pieces.add(&mut function, address);
        }
        if !pieces.leaves.is_empty() {
            let is_first = function.apply_int(Compare::Eq, index, 0);
            function.if_then(is_first, |builder| pieces.clear_leaves(builder));
        }
        if !pieces.arrays.is_empty() {
            let invocations = self.invocations(&mut function, &entry.size);
            self.clear_arrays(&mut function, &pieces, index, invocations);
        }
        function.builtin_op(Barrier::Workgroup, &[]);
    }

    fn invocations(&self, builder: &mut Builder<'_>, size: &[WorkgroupExtent]) -> ValueId {
        let mut fixed = 1_u32;
        let mut factors = Vec::new();
        for &extent in size {
            match extent {
                WorkgroupExtent::Fixed(extent) => fixed = fixed.saturating_mul(extent),
                WorkgroupExtent::Override(name) => factors.push(self.read(builder, name)),
            }
        }
        let mut product = builder.constant(fixed);
        for factor in factors {
            product = builder.apply(Binary::Mul, product, factor);
        }
        product
    }

    fn read(&self, builder: &mut Builder<'_>, name: Text) -> ValueId {
        let value = OverrideValue::build(builder, self.overrides[&name], name);
        builder.convert(value, Scalar::U32)
    }

    fn clear_arrays(
        &self,
        builder: &mut Builder<'_>,
        pieces: &Pieces,
        start: ValueId,
        step: ValueId,
    ) {
        for &(array, length) in &pieces.arrays {
            let end = match length {
                Length::Override(name) => self.read(builder, name),
                _ => builder.constant(length.fixed().unwrap_or(0)),
            };
            builder.counted_loop(start, end, step, |builder, index| {
                let element = builder.access(array, &[index]);
                let mut inner = Pieces::default();
                inner.add(builder, element);
                inner.clear_leaves(builder);
                if !inner.arrays.is_empty() {
                    let [start, step] = [0_u32, 1].map(|number| builder.constant(number));
                    with_stack(|| self.clear_arrays(builder, &inner, start, step));
                }
            });
        }
    }
}
